"""The change history, in batches."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from md_graph.index.reader import Change
from md_graph.links.destination import split
from md_graph.links.resolver import Resolver
from md_graph.links.tree import ChangedTree
from md_graph.model import Problem
from md_graph.query.arguments import clamp, parse_time
from md_graph.query.check import problems_in
from md_graph.query.graph import Reference
from md_graph.query.keywords import keywords
from md_graph.query.view import View
from md_graph.sync.history import Hunk
from md_graph.text import caseless

BATCH_SECONDS = 30 * 60
MAX_BATCHES = 20
MAX_FILES = 500
_KEYWORD_FILES = 50
_KEYWORD_TITLES = 250


class Lines(NamedTuple):
    """Lines as the file has them now. Where `last` is before `first`, lines were removed there."""

    first: int
    last: int
    headings: list[str]


@dataclass
class FileChange:
    path: str
    kind: str  # found (at first indexing), added, changed, moved or deleted
    title: str
    at: float
    old_path: str | None = None
    lines: list[Lines] = field(default_factory=list)
    details: list[dict[str, Any]] = field(default_factory=list)


class Batch(NamedTuple):
    newest: float
    oldest: float
    total: int
    files: list[FileChange]


class Changes(NamedTuple):
    file_count: int
    batches: list[Batch]
    has_older: bool
    keywords: list[str]
    broken: list[Problem]


def changes(view: View, batches: int = 3, since: str | None = None, limit: int = 50) -> Changes:
    earliest = parse_time(since) if since else -math.inf
    groups: list[list[Change]] = []
    until = math.inf
    while (newest := view.reader.changes_before(until, earliest, 1)) and len(groups) < clamp(
        batches, 1, MAX_BATCHES
    ):
        groups.append(view.reader.changes_before(until, max(earliest, newest[0].at - BATCH_SECONDS)))
        until = groups[-1][-1].at
    folded = fold(groups)
    shown = [
        Batch(group[0].at, group[-1].at, len(files), files[: clamp(limit, 1, MAX_FILES)])
        for group, files in zip(groups, folded, strict=True)
    ]
    everything = [file for files in folded for file in files]
    real = [file for file in everything if file.kind != "found"]
    if real or len(everything) <= _KEYWORD_FILES:
        texts = [_new_text(view, file) for file in (real or everything)[:_KEYWORD_FILES]]
    else:  # A large first indexing is best described by titles from all over the project.
        texts = ["\n".join(file.title for file in everything[:: 1 + len(everything) // _KEYWORD_TITLES])]
    return Changes(
        view.reader.totals().files, shown, bool(newest), keywords(view, texts), _broken_by(view, real)
    )


def fold(groups: list[list[Change]]) -> list[list[FileChange]]:
    """One entry for each file of each group, newest first."""
    histories: dict[str, dict[int, FileChange]] = defaultdict(dict)
    ordered = sorted((change.id, index, change) for index, group in enumerate(groups) for change in group)
    for _, index, change in ordered:
        if change.old_path and (earlier := histories[change.old_path].pop(index, None)):
            histories[change.path][index] = earlier
        history = histories[change.path]
        hunks = change.details.get("hunks", ())
        for file in history.values() if hunks else ():
            file.lines = _carried(file.lines, [Hunk(*hunk["hunk"]) for hunk in hunks])
        if index not in history:
            history[index] = FileChange(change.path, change.kind, change.title, change.at)
        file = history[index]
        if change.kind != "changed" or file.kind == "found":
            file.kind = change.kind
        if change.kind in ("added", "deleted"):
            file.lines, file.old_path = [], None
        file.path, file.title, file.at = change.path, change.title, change.at
        file.old_path = file.old_path or change.old_path
        if hunks:
            file.details.append(change.details)
            edited = [Lines(hunk["lines"][0], hunk["lines"][1], hunk["headings"]) for hunk in hunks]
            file.lines = _merged(file.lines + edited)
    folded: list[list[FileChange]] = [[] for _ in groups]
    for history in histories.values():
        for index, file in history.items():
            folded[index].append(file)
    return [sorted(files, key=lambda file: (file.kind == "found", -file.at, file.path)) for files in folded]


def _carried(ranges: list[Lines], hunks: list[Hunk]) -> list[Lines]:
    """Where lines are after a later edit. Those that it replaced are its own to report."""

    def moved(line: int, is_last: bool) -> int:
        shift = 0
        for hunk in hunks:
            if hunk.old_start <= line < hunk.old_end:
                return hunk.start - 1 if is_last else hunk.end
            if line >= hunk.old_end:
                shift = hunk.end - hunk.old_end
        return line + shift

    carried = []
    for lines in ranges:
        first = moved(lines.first, False)
        last = first - 1 if lines.last < lines.first else moved(lines.last, True)
        if last >= first or lines.last < lines.first:
            carried.append(Lines(first, last, lines.headings))
    return carried


def _merged(ranges: list[Lines]) -> list[Lines]:
    merged: list[Lines] = []
    for lines in sorted(ranges):
        if merged and lines.first <= merged[-1].last + 1:
            first, last, headings = merged.pop()
            lines = Lines(first, max(last, lines.last), list(dict.fromkeys([*headings, *lines.headings])))
        merged.append(lines)
    return merged


def _new_text(view: View, file: FileChange) -> str:
    record = view.reader.file(file.path)
    if record is None:
        return ""
    if file.kind in ("changed", "moved"):
        return "\n".join(details["text"] for details in file.details[-5:]) or file.title
    nodes = view.reader.nodes(record.first_node, min(record.node_count, 30))
    return "\n".join([file.title, *(node.text for node in nodes if node.type != "code_block")])[:2000]


def _broken_by(view: View, files: list[FileChange]) -> list[Problem]:
    """Links that are broken now, and lead to what was removed or stand in what was written."""
    suspects: list[Reference] = []
    gone = [file.old_path or file.path for file in files if file.kind in ("deleted", "moved")]
    as_before = Resolver(ChangedTree(view.tree, restored=gone))
    for path in gone:
        for source, edge, _ in view.graph.inbound(path, as_before):
            suspects.append(
                Reference(source, edge, view.resolver.resolve(source, edge.kind, edge.destination))
            )
    for file in files:
        if file.kind == "deleted":
            continue
        lost = {
            caseless(name)
            for details in file.details
            for anchor, (title, _) in details["lost_anchors"].items()
            for name in (anchor, title)
        }
        for reference in view.graph.inbound(file.path) if lost or file.kind == "added" else ():
            if (
                file.kind == "added"
                or caseless(split(reference.edge.kind, reference.edge.destination)[1]) in lost
            ):
                suspects.append(reference)
        for reference in view.graph.outbound(file.path):
            places = (reference.edge.span.line, reference.edge.written_at.line)
            if file.kind != "changed" or any(
                first <= at <= last for first, last, _ in file.lines for at in places
            ):
                suspects.append(reference)
    return problems_in(view, [reference for reference in suspects if reference.target.is_broken])
