"""`.md-graph/config.toml`."""

from __future__ import annotations

import difflib
import os
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from md_graph.errors import ConfigError
from md_graph.model import FLAVORS, PROBLEM_CODES, Flavor, ProblemCode, Severity
from md_graph.project.ignore import compile_patterns
from md_graph.project.root import CONFIG, STORE, checked_store
from md_graph.text import decode

LANGUAGES = ("en", "zh")
KEYS = ("include", "exclude", "language", "flavor", "max_file_size", "share_unsaved", "diagnostics")


@dataclass(frozen=True)
class Config:
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    language: str = "en"
    flavor: Flavor | None = None
    max_file_size: int = 10 * 1024 * 1024
    share_unsaved: bool = True
    severities: Mapping[ProblemCode, Severity] = field(default_factory=dict)
    ignored_targets: tuple[str, ...] = ()

    def severity(self, code: ProblemCode) -> Severity:
        return self.severities.get(code, "warning")

    def reply_language(self) -> str:
        chosen = os.environ.get("MD_GRAPH_LANGUAGE", "").lower()[:2]
        return chosen if chosen in LANGUAGES else self.language


def config_stamp(root: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file does."""
    try:
        stat = os.stat(f"{root}/{STORE}/{CONFIG}")
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size


def load_config(root: Path) -> Config:
    if not os.path.isfile(root / STORE / CONFIG):
        return Config()
    try:
        return _read(tomllib.loads(decode((checked_store(root) / CONFIG).read_bytes())))
    except (OSError, ValueError) as error:
        raise ConfigError(f"{STORE}/{CONFIG}: {error}. Correct that file, and save it as UTF-8.") from error


def _read(table: dict[str, Any]) -> Config:
    _check_keys(table, KEYS)
    diagnostics = table.get("diagnostics", {})
    _require(isinstance(diagnostics, dict), "diagnostics", diagnostics, "a table")
    _check_keys(diagnostics, ("ignore", *PROBLEM_CODES), "diagnostics.")
    size = table.get("max_file_size", Config.max_file_size)
    _require(type(size) is int and size > 0, "max_file_size", size, "a positive number of bytes")
    share = table.get("share_unsaved", True)
    _require(isinstance(share, bool), "share_unsaved", share, "true or false")
    flavor = _choice("flavor", table.get("flavor", "auto"), ("auto", *FLAVORS))
    return Config(
        include=_patterns("include", table.get("include", [])),
        exclude=_patterns("exclude", table.get("exclude", [])),
        language=_choice("language", table.get("language", "en"), LANGUAGES),
        flavor=None if flavor == "auto" else flavor,
        max_file_size=size,
        share_unsaved=share,
        severities={
            code: _choice(f"diagnostics.{code}", diagnostics[code], get_args(Severity))
            for code in PROBLEM_CODES
            if code in diagnostics
        },
        ignored_targets=_strings("diagnostics.ignore", diagnostics.get("ignore", [])),
    )


def _require(holds: bool, key: str, value: object, expected: str) -> None:
    if not holds:
        raise ValueError(f"`{key}` must be {expected}, not {value!r}")


def _check_keys(table: dict[str, Any], known: Sequence[str], prefix: str = "") -> None:
    for key in table:
        if key not in known:
            hint = " or ".join(difflib.get_close_matches(key, known, 1) or known)
            raise ValueError(f"unknown key {prefix + key!r} (use {hint})")


def _choice(key: str, value: Any, choices: Sequence[str]) -> Any:
    _require(value in choices, key, value, "one of " + ", ".join(choices))
    return value


def _strings(key: str, value: Any) -> tuple[str, ...]:
    is_strings = isinstance(value, list) and all(isinstance(item, str) for item in value)
    _require(is_strings, key, value, "a list of patterns")
    return tuple(item.strip() for item in value)


def _patterns(key: str, value: Any) -> tuple[str, ...]:
    patterns = tuple(
        pattern.removeprefix(".") if pattern[:2] == "./" else pattern for pattern in _strings(key, value)
    )
    for pattern in patterns:
        _require(compile_patterns((pattern,)) is not None, key, pattern, "patterns as in .gitignore")
    return patterns
