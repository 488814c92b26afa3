"""Which paths are left out. The scan and the watcher ask the same questions."""

from __future__ import annotations

import contextlib
import functools
import os
from pathlib import Path
from typing import TYPE_CHECKING

from md_graph.text import LINE_BREAK, decode, nfc

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

SKIPPED_FOLDERS = frozenset({"node_modules", "vendor", "venv", "dist", "build", "target"})

# Each spec with the absolute folder that its patterns start from, innermost first.
Chain = tuple[tuple[str, "GitIgnoreSpec"], ...]


@functools.lru_cache(maxsize=256)
def compile_patterns(lines: tuple[str, ...]) -> GitIgnoreSpec | None:
    """Like git, pass over a line that is no pattern."""
    from pathspec import GitIgnoreSpec

    patterns = []
    for line in lines:
        with contextlib.suppress(ValueError):
            spec = GitIgnoreSpec.from_lines([nfc(line)])
            patterns += [pattern for pattern in spec.patterns if pattern.include is not None]
    return GitIgnoreSpec(patterns) if patterns else None


def repository_root(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if os.path.exists(parent / ".git")), None)


def outer_ignore_files(root: Path) -> list[tuple[Path, Path]]:
    """The files outside the watched tree that git would consult, each with its base, outermost first."""
    top = repository_root(root)
    if top is None:
        return []
    user_config = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
    between = [parent for parent in reversed(root.parents) if parent.is_relative_to(top)]
    return [
        (top, user_config / "git" / "ignore"),
        (top, top / ".git" / "info" / "exclude"),
        *((parent, parent / ".gitignore") for parent in between),
    ]


class IgnoreRules:
    """Reads each ignore file once, so make a new one when they may have changed."""

    def __init__(self, root: Path, include: tuple[str, ...], exclude: tuple[str, ...]) -> None:
        self._root = _prefix(root)
        self._include = compile_patterns(include) if include else None
        self._exclude = compile_patterns(exclude) if exclude else None
        self._chains: dict[str, Chain] = {}
        self._outer: Chain = ()
        for base, file in outer_ignore_files(root):
            self._outer = _extend(self._outer, _prefix(base), str(file))
        if _ignored(self._outer, self._root):
            self._outer = ()  # The user chose an ignored folder as the project.

    def skips_folder(self, path: str) -> bool:
        """Judges the folder alone: its parents are taken as admitted."""
        name = path.rpartition("/")[2]
        return name.startswith(".") or name in SKIPPED_FOLDERS or self._matches(path, "/")

    def skips_file(self, path: str, is_document: bool) -> bool:
        if is_document and self._include and not self._include.match_file(nfc(path)):
            return True
        return self._matches(path, "")

    def skips_parent(self, path: str) -> bool:
        parts = path.split("/")
        return any(self.skips_folder("/".join(parts[:depth])) for depth in range(1, len(parts)))

    def _matches(self, path: str, suffix: str) -> bool:
        if self._exclude and self._exclude.match_file(nfc(path) + suffix):
            return True
        chain = self._chain(path.rpartition("/")[0])
        return bool(chain) and _ignored(chain, self._root + path + suffix)

    def _chain(self, folder: str) -> Chain:
        if folder not in self._chains:
            inherited = self._chain(folder.rpartition("/")[0]) if folder else self._outer
            base = f"{self._root}{folder}/" if folder else self._root
            self._chains[folder] = _extend(inherited, base, base + ".gitignore")
        return self._chains[folder]


def _prefix(folder: Path) -> str:
    return folder.as_posix().rstrip("/") + "/"


def _extend(chain: Chain, base: str, file: str) -> Chain:
    if not os.path.isfile(file) or os.path.islink(file) or not os.access(file, os.R_OK):
        return chain
    spec = compile_patterns(tuple(LINE_BREAK.split(decode(Path(file).read_bytes()))))
    return ((base, spec), *chain) if spec else chain


def _ignored(chain: Chain, absolute: str) -> bool:
    for base, spec in chain:
        verdict = spec.check_file(nfc(absolute[len(base) :])).include
        if verdict is not None:
            return verdict
    return False
