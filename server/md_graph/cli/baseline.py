"""A file of accepted problems, so that an old project can fail on new ones only."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from md_graph.errors import MdGraphError
from md_graph.model import Problem
from md_graph.paths import relative
from md_graph.text import decode

_FORMAT = 1


class Accepted(NamedTuple):
    """Without the line, so that a problem stays accepted when text moves."""

    path: str
    code: str
    target: str


def read(path: Path) -> list[Accepted]:
    try:
        document = json.loads(decode(path.read_bytes()))
        if document.get("format", _FORMAT) > _FORMAT:
            raise MdGraphError(f"The baseline {path} is from a newer md-graph. Upgrade md-graph.")
        entries = document["problems"]
        return [Accepted(*(str(entry[field]) for field in Accepted._fields)) for entry in entries]
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise MdGraphError(
            f"Cannot read the baseline {path}: {error}. Make one with --write-baseline."
        ) from error


def write(path: Path, problems: Iterable[Problem]) -> list[Accepted]:
    accepted = sorted(Accepted(problem.path, problem.code, problem.target) for problem in problems)
    document = {"format": _FORMAT, "problems": [entry._asdict() for entry in accepted]}
    path.write_bytes(json.dumps(document, ensure_ascii=False, indent=2).encode() + b"\n")
    return accepted


def not_accepted(problems: Iterable[Problem], accepted: Iterable[Accepted], folder: str) -> list[Problem]:
    """A baseline's paths may also start from `folder`, the one that is checked."""
    remaining = Counter(accepted)
    new = []
    for problem in problems:
        paths = (problem.path, relative(problem.path, folder))
        entries = (Accepted(path, problem.code, problem.target) for path in paths)
        if entry := next((entry for entry in entries if remaining[entry]), None):
            remaining[entry] -= 1
        else:
            new.append(problem)
    return new
