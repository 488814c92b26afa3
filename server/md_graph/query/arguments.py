"""From what a caller typed to a file, a place or a node."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Collection
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from md_graph.errors import MdGraphError, OutdatedNodeError, UnknownPathError
from md_graph.index.reader import Node
from md_graph.links.destination import name_key
from md_graph.links.resolver import Target
from md_graph.model import is_markdown
from md_graph.paths import file_name, is_outside, join, parent
from md_graph.project.ignore import compile_patterns
from md_graph.query.view import View
from md_graph.text import nfc, well_formed

MAX_ARGUMENT_LENGTH = 1000
_CHECK_DIGITS = 10_000


class Place(NamedTuple):
    """A file, or the lines of a section or block in it."""

    path: str
    lines: tuple[int, int] | None = None
    name: str = ""


def clamp(number: int, least: int, most: int) -> int:
    return max(least, min(most, number))


def checked_text(name: str, text: str) -> str:
    if len(text) > MAX_ARGUMENT_LENGTH:
        raise MdGraphError(
            f"`{name}` is longer than the limit of {MAX_ARGUMENT_LENGTH} characters. Shorten it."
        )
    return well_formed(text).replace("\0", " ")


def parse_time(text: str) -> float:
    """A time without a zone is UTC, like every time in a reply."""
    try:
        moment = datetime.fromisoformat(text.strip().replace("z", "Z"))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        raise MdGraphError(
            f"`since` is not an ISO 8601 time: {text[:60]!r}. Write it as 2026-12-25 or 2026-12-25T10:00:00Z."
        ) from None


def nearest(wanted: str, choices: Collection[str], limit: int = 3, cutoff: int = 55) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(wanted, list(choices), scorer=fuzz.ratio, processor=str.lower, limit=limit)
    return [choice for choice, score, _ in found if score >= cutoff]


def nearest_paths(wanted: str, paths: Collection[str], limit: int = 3) -> list[str]:
    """A file of the same name elsewhere is likelier than a similar name."""
    name = "/" + file_name(wanted).lower()
    namesakes = [path for path in paths if f"/{path}".lower().endswith((name, name + ".md"))]
    found = [*nearest(wanted, namesakes, limit, 0), *nearest(wanted, paths, limit, 65)]
    if not found:
        by_name = {"/" + file_name(path): path for path in paths}
        found = [by_name[close] for close in nearest(name, by_name, limit, 70)]
    return list(dict.fromkeys(found))[:limit]


def project_path(view: View, written: str) -> str:
    """Relative to the root, whether or not anything is there."""
    path = checked_text("path", written).strip()
    if not os.path.lexists(view.root / path):
        path = path.replace("\\", "/")
    if os.path.isabs(path) and (real := Path(os.path.realpath(path))).is_relative_to(view.root):
        path = real.relative_to(view.root).as_posix()
    path = join("", path)
    if is_outside(path):
        raise MdGraphError(f"{written} is outside the project. Give a path relative to {view.root}.")
    return path


def unknown_path(view: View, path: str) -> UnknownPathError:
    files = view.documents.paths()
    folders = {parent(file) for file in files} - {""}
    record = view.reader.file(path)
    is_ignored = is_markdown(path) and not view.scope.admits(path) and os.path.exists(view.root / path)
    reason = record.warning if record else "it is ignored or excluded" if is_ignored else ""
    return UnknownPathError(path, nearest_paths(path, [*files, *folders]), reason)


def find_folder(view: View, path: str) -> str | None:
    """As the disk spells it."""
    match = view.resolver.finder.locate(path)
    return match.path if match and match.is_folder and not is_outside(match.path) else None


def find_file(view: View, path: str) -> str | None:
    """An indexed document, or a file of another kind."""
    match = view.resolver.finder.complete(path)
    if match is None or match.is_folder or is_outside(match.path):
        return None
    record = view.reader.file(match.path)
    return match.path if not is_markdown(match.path) or (record and not record.skipped) else None


def find_place(view: View, written: str) -> Place:
    path, fragment = project_path(view, written), ""
    if "#" in path and not find_file(view, path):
        file, _, fragment = well_formed(written).strip().partition("#")
        path = project_path(view, file)
    found = find_file(view, path)
    if found is None:
        raise unknown_path(view, path)
    record = view.reader.file(found)
    if not fragment or record is None:
        return Place(found)
    target = view.resolver.resolve_fragment(found, "wiki", Target("found", found), unquote(fragment))
    if target.problem:
        names = [anchor.name for anchor in view.documents.anchors(found) or () if anchor.kind != "pattern"]
        close = nearest(fragment, names, cutoff=0)
        raise UnknownPathError(f"{found}#{fragment}", [f"{found}#{name}" for name in close])
    if target.line is None:
        return Place(found)
    sections = [stored.section for stored in view.reader.sections_of(record)]
    if section := next((each for each in sections if each.level and each.line == target.line), None):
        return Place(found, (section.line, section.tree_last_line), section.title)
    blocks = view.reader.nodes(record.first_node + 1, record.node_count - 1)
    block = next((node for node in blocks if node.last_line >= target.line), None)
    if block and block.type == "heading":  # An HTML anchor just above a heading stands for it.
        section = next(each for each in sections if each.level and each.line == block.line)
        return Place(found, (target.line, section.tree_last_line), section.title)
    return Place(
        found, (min(target.line, block.line), block.last_line) if block else (target.line,) * 2, fragment
    )


def public_id(node: Node, path: str) -> int:
    """Row ids start again when the database is deleted. Check digits tell an old id from its heir."""
    return node.id * _CHECK_DIGITS + zlib.crc32(f"{path}\n{node.line}\n{node.text}".encode()) % _CHECK_DIGITS


def find_node(view: View, node_id: int) -> Place:
    for node in view.reader.nodes(clamp(node_id // _CHECK_DIGITS, 0, 2**62), 1):
        stored = view.reader.sections([node.section_id])[node.section_id]
        if public_id(node, stored.path) != node_id:
            break
        if node.type == "document":
            return Place(stored.path)
        last_line = stored.section.tree_last_line if node.type == "heading" else node.last_line
        return Place(stored.path, (node.line, last_line), stored.section.title)
    raise OutdatedNodeError(node_id)


def is_glob(pattern: str) -> bool:
    return re.search(r"[*?\[]", pattern) is not None


def _as_ignore_pattern(written: str, path: str) -> str:
    """As in .gitignore, `*.md` matches in every folder, and `./*.md` only at the top."""
    start = "/" if written.lstrip().startswith(("./", "/")) else "\\" * (path[0] in "!#")
    return start + path.replace("[[]", "\\[")


def matching_paths(view: View, written: str) -> list[str]:
    """The indexed files that a file, a folder or a glob means."""
    path = project_path(view, written)
    if (folder := find_folder(view, path)) is not None:
        paths = [row[0] for row in view.reader.listing(folder)]
    elif file := find_file(view, path):
        paths = [file]
    elif is_glob(path) and (spec := compile_patterns((_as_ignore_pattern(written, path),))):
        paths = [file for file in view.documents.paths() if spec.match_file(nfc(file))]
    else:
        paths = [file for file in view.reader.named(name_key(path)) if file.endswith("/" + path)]
    if not paths:
        raise unknown_path(view, path)
    return paths
