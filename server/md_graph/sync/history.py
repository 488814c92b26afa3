"""Recording what changed in a saved file."""

from __future__ import annotations

import time
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from md_graph.index.reader import FileRecord
from md_graph.index.rows import Rows, unpack
from md_graph.index.writer import Version, Writer
from md_graph.model import Anchor
from md_graph.syntax.dialect import Dialect
from md_graph.syntax.document import parse

_MOVE_WINDOW = 60.0  # A deletion and an addition this many seconds apart can still be one move.
_MAX_DIFFED_LINES = 20_000
_MAX_HUNKS = 200
_MAX_NEW_TEXT = 2000


class Hunk(NamedTuple):
    """Half-open line ranges, before and after."""

    old_start: int
    old_end: int
    start: int
    end: int


def diff(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    from rapidfuzz.distance import Indel, Postfix, Prefix

    numbers: dict[str, int] = {}
    before, after = ([numbers.setdefault(line, len(numbers)) for line in lines] for lines in (old, new))
    head = Prefix.similarity(before, after)
    tail = Postfix.similarity(before[head:], after[head:])
    whole = Hunk(head, len(old) - tail, head, len(new) - tail)
    if min(whole.old_end, whole.end) - head > _MAX_DIFFED_LINES:
        return [whole]
    hunks: list[Hunk] = []
    for tag, old_start, old_end, start, end in Indel.opcodes(before, after).as_list():
        if tag == "equal":
            continue
        # Blank lines match by chance, and would cut one edit into many.
        if hunks and not any(line.strip() for line in new[hunks[-1].end : start]):
            old_start, _, start, _ = hunks.pop()
        hunks.append(Hunk(old_start, old_end, start, end))
    return hunks if len(hunks) <= _MAX_HUNKS else [whole]


def record_version(
    writer: Writer, old: FileRecord | None, new: Version, dialect: Dialect, is_first_build: bool
) -> None:
    """Call it before `new` replaces `old`."""
    if new.rows is None or (old and old.digest == new.digest):
        return
    now, title = time.time(), new.rows.title
    # Moving or copying keeps a file's mtime, but not its ctime.
    at = min(now, max(new.stamp.mtime_ns, new.stamp.ctime_ns) / 1e9) if new.stamp.ctime_ns else now
    if old and old.skipped:
        writer.add_change(at, new.path, "changed", title)
    elif old and old.size >= 0:
        if details := _details(writer, old, unpack(new.saved), new.rows, dialect):
            writer.add_change(at, new.path, "changed", title, details=details)
    elif is_first_build:
        writer.add_change(min(now, new.stamp.mtime_ns / 1e9), new.path, "found", title)
    elif new.stamp.size and (origin := writer.take_deletion(new.path, new.digest, title, now - _MOVE_WINDOW)):
        writer.add_change(at, new.path, "moved", title, old_path=origin)
    else:
        writer.add_change(at, new.path, "added", title)


def record_deletion(writer: Writer, old: FileRecord) -> None:
    if old.size >= 0 and not old.skipped:
        writer.add_change(time.time(), old.path, "deleted", old.title, digest=old.digest)


def _details(
    writer: Writer, old: FileRecord, text: str, rows: Rows, dialect: Dialect
) -> dict[str, Any] | None:
    old_text = writer.source(old, saved=True)
    lines = text.split("\n")
    hunks = diff(old_text.split("\n"), lines)
    if not hunks:
        return None
    old_anchors = parse(old_text, dialect).anchors if old.draft_owner else writer.anchors(old)
    section_lines = [section[4] for section in rows.sections]
    described, new_text = [], []
    for hunk in hunks:
        filled = [line for line in range(hunk.start, hunk.end) if lines[line].strip()]
        first, last = (filled[0], filled[-1]) if filled else (hunk.start, hunk.end - 1)
        first_section = max(0, bisect_right(section_lines, min(first, last)) - 1)
        touched = rows.sections[first_section : max(first_section + 1, bisect_right(section_lines, last))]
        headings = [section[3].rpartition("\n")[2] for section in touched[:3] if section[2]]
        described.append({"hunk": hunk, "lines": [first, last], "headings": headings})
        new_text += lines[first : last + 1]
    return {
        "hunks": described,
        "lost_anchors": _lost_anchors(old_anchors, [Anchor(*row) for row in rows.anchors], hunks),
        "text": "\n".join(new_text)[:_MAX_NEW_TEXT],
    }


def _lost_anchors(
    old: Sequence[Anchor], new: Sequence[Anchor], hunks: Sequence[Hunk]
) -> dict[str, list[str]]:
    """Each anchor that is gone, with its title and the anchor that took its place, if one did."""
    old_names, new_names = {anchor.name for anchor in old}, {anchor.name for anchor in new}
    lost = [anchor for anchor in old if anchor.name not in new_names]
    gained = [anchor for anchor in new if anchor.name not in old_names]
    successors: dict[str, str] = {}
    for hunk in hunks if lost else ():
        gone = [anchor.name for anchor in lost if hunk.old_start <= anchor.line < hunk.old_end]
        come = [anchor.name for anchor in gained if hunk.start <= anchor.line < hunk.end]
        successors.update(zip(gone, come, strict=False))
    return {anchor.name: [anchor.title, successors.get(anchor.name, "")] for anchor in lost}
