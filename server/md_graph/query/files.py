"""The file tree, folded to a size, and a file's outline."""

from __future__ import annotations

import glob
import math
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from md_graph.links.anchors import LINE_FRAGMENT
from md_graph.model import Section, is_markdown
from md_graph.query.arguments import (
    find_file,
    find_folder,
    find_place,
    is_glob,
    matching_paths,
    project_path,
    unknown_path,
)
from md_graph.query.changes import BATCH_SECONDS, fold
from md_graph.query.view import View

_TREE_BYTES = 17_000
_MARKS = {"found": "added", "added": "added", "moved": "added", "changed": "changed", "deleted": "deleted"}


class File(NamedTuple):
    path: str
    title: str
    link_count: int
    change: str | None  # added, changed or deleted, in the last 30 minutes


@dataclass
class Group:
    """A folder, or those files of a crowded folder whose names start alike."""

    kind: Literal["folder", "pattern"]
    path: str  # What opens it.
    files: list[File]
    children: list[Group | File] = field(default_factory=list)  # Empty while it is folded.

    @property
    def count(self) -> int:
        return sum(file.change != "deleted" for file in self.files)

    @property
    def changes(self) -> Counter[str]:
        return Counter(file.change for file in self.files if file.change)


class Outline(NamedTuple):
    file: File
    line_count: int
    is_unsaved: bool
    sections: list[tuple[Section, str]]  # Each with its anchor.


def files(view: View, path: str | None = None, rows: int = 150) -> Group | Outline:
    changed = fold([view.reader.changes_before(math.inf, time.time() - BATCH_SECONDS)])[0]
    marks = {file.path: _MARKS[file.kind] for file in changed}
    gone = {file.old_path or file.path: file.title for file in changed if file.kind in ("deleted", "moved")}
    wanted = project_path(view, path or "")
    folder = find_folder(view, wanted)
    if folder is None and (find_file(view, wanted) or not is_glob(wanted.partition("#")[0])):
        return _outline(view, path or "", marks)
    chosen = None if folder is not None else set(matching_paths(view, path or ""))
    if folder is None:
        parents = wanted.split("/")[:-1]
        folder = "/".join(
            parents[: next((at for at, part in enumerate(parents) if is_glob(part)), len(parents))]
        )
    prefix = f"{folder}/" if folder else ""
    found = {row[0]: File(row[0], row[1], row[2], marks.get(row[0])) for row in view.reader.listing(folder)}
    for old_path, title in gone.items():
        if old_path.startswith(prefix) and old_path not in found:
            found[old_path] = File(old_path, title, 0, "deleted")
    members = [found[path] for path in sorted(found) if chosen is None or path in chosen]
    if folder and not members:
        raise unknown_path(view, folder)
    top = Group("folder", prefix, members)
    # Long names and titles make for fewer rows.
    sample = members[:: 1 + len(members) // 200]
    row_size = 30 + sum(len(f"{file.path}{file.title[:60]}".encode()) for file in sample) // (
        len(sample) or 1
    )
    _unfold(top, min(rows, _TREE_BYTES // row_size))
    return top


def _unfold(top: Group, rows: int) -> None:
    """Open folders level by level while the rows last."""
    top.children = _children(top)
    if len(top.children) > rows:
        top.children = _by_first_letters(top, rows)
    rows -= len(top.children)
    queue = [child for child in top.children if isinstance(child, Group) and child.kind == "folder"]
    for group in queue:
        children = _children(group) if rows > 0 else []
        if len(children) <= rows:
            group.children = children
            rows -= len(children)
            queue += [child for child in children if isinstance(child, Group)]


def _children(group: Group) -> list[Group | File]:
    folders: dict[str, list[File]] = defaultdict(list)
    own: list[File] = []
    for file in group.files:
        end = file.path.find("/", len(group.path))
        (own if end < 0 else folders[file.path[: end + 1]]).append(file)
    return [*own, *(Group("folder", path, files) for path, files in folders.items())]


def _by_first_letters(top: Group, rows: int) -> list[Group | File]:
    """Folders stay in view where they fit. Names part after what they share, so each step narrows."""
    folders = [child for child in top.children if isinstance(child, Group)]
    kept = folders if len(folders) <= rows // 2 else []
    loose = [child for child in top.children if isinstance(child, File)] if kept else top.files
    shared = next(
        (
            at
            for at, pair in enumerate(zip(loose[0].path, loose[-1].path, strict=False))
            if len(set(pair)) > 1
        ),
        0,
    )
    groups: dict[str, list[File]] = defaultdict(list)
    for file in loose:
        groups[file.path[: max(shared, len(top.path)) + 1]].append(file)
    suffix = "*.*" if kept else "*"
    folded = [
        files[0]
        if len(files) == 1
        else Group("pattern", "./" * ("/" not in start) + glob.escape(start) + suffix, files)
        for start, files in groups.items()
    ]
    return [*kept, *folded]


def _outline(view: View, written: str, marks: dict[str, str]) -> Outline:
    place = find_place(view, written)
    record = view.reader.file(place.path)
    if record is None or not is_markdown(place.path):
        raise unknown_path(view, place.path)
    first, last = place.lines or (0, math.inf)
    if LINE_FRAGMENT.fullmatch(written.rpartition("#")[2]):
        last = math.inf  # `#L120` goes on from that line.
    anchors = {anchor.line: anchor.name for anchor in view.reader.anchors(record) if anchor.kind == "heading"}
    sections = [stored.section for stored in view.reader.sections_of(record)]
    shown = [
        (section, anchors[section.line])
        for section in sections
        if section.level and first <= section.line <= last
    ]
    file = File(record.path, record.title, record.link_count, marks.get(record.path))
    return Outline(file, sections[-1].last_line + 1, record.draft_owner is not None, shown)
