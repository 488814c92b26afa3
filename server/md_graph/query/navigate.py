"""Walking the link graph, breadth first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Any, Literal, NamedTuple

from md_graph.errors import MdGraphError, UnknownPathError
from md_graph.model import Doubt, ProblemCode
from md_graph.query.arguments import Place, clamp, find_node, find_place
from md_graph.query.graph import Reference
from md_graph.query.mentions import Mentions
from md_graph.query.records import records_among
from md_graph.query.vanished import Vanished, find_vanished
from md_graph.query.view import View

DIRECTIONS = ("inbound", "outbound", "both")
MAX_DEPTH = 30
MAX_RESULTS = 100
# A walk deeper than this stops at the level where it has enough entries, and its totals are lower bounds.
_ALWAYS_WALKED, _ENOUGH_ENTRIES = 3, 200


class Occurrence(NamedTuple):
    path: str
    line: int
    text: str
    target: str  # As written.
    kind: str  # That of the link, or `mention`.
    target_line: int | None = None
    problem: ProblemCode | None = None
    doubt: Doubt | None = None


@dataclass
class Entry:
    direction: str
    path: str  # The other file; for a link that leaves the project, its destination.
    status: Literal["found", "missing", "outside", "external", "undecided"]
    depth: int
    via: str
    title: str = ""
    is_unsaved: bool = False
    links: list[Occurrence] = field(default_factory=list)

    @property
    def is_mention(self) -> bool:
        return self.links[0].kind == "mention"


@dataclass
class Navigation:
    start: Place
    title: str
    direction: str
    depth: int
    offset: int
    totals: Counter[str]  # Links by direction, and `mention`.
    entries: list[Entry]
    is_total_exact: bool
    is_document: bool
    vanished: Vanished | None


def navigate(
    view: View,
    path: str | None = None,
    node_id: int | None = None,
    direction: str = "both",
    depth: int = 1,
    max_results: int = 20,
    offset: int = 0,
) -> Navigation:
    if direction not in DIRECTIONS:
        raise MdGraphError(f"`direction` cannot be {direction[:40]!r}. Use inbound, outbound or both.")
    start, vanished = _start(view, path, node_id)
    depth, offset = clamp(depth, 1, MAX_DEPTH), max(0, offset)
    page = slice(offset, offset + clamp(max_results, 1, MAX_RESULTS))
    ways = [way for way in ("outbound", "inbound") if direction in (way, "both")]
    walks = [_levels(view, start, way, depth, vanished) for way in ways]
    entries: list[Entry] = []
    is_total_exact = True
    for reached, levels in enumerate(zip_longest(*walks, fillvalue=[]), 1):
        # The directions take turns, so that neither fills the first page.
        entries += [entry for entry in chain.from_iterable(zip_longest(*levels)) if entry is not None]
        if reached == 1:
            entries += [entry for way in ways for entry in _mentions(view, start, way, vanished)]
        if depth > max(reached, _ALWAYS_WALKED) and len(entries) > max(page.stop, _ENOUGH_ENTRIES):
            is_total_exact = False
            break
    documents = view.documents
    for entry in entries[page]:
        is_file = entry.direction == "inbound" or entry.status == "found"
        entry.title = documents.title(entry.path) if is_file and documents.is_document(entry.path) else ""
        entry.is_unsaved = entry.links[0].path in documents.drafts
    return Navigation(
        start=start,
        title=vanished.title if vanished else documents.title(start.path),
        direction=direction,
        depth=depth,
        offset=offset,
        totals=Counter("mention" if entry.is_mention else entry.direction for entry in entries),
        entries=entries[page],
        is_total_exact=is_total_exact,
        is_document=documents.is_document(start.path),
        vanished=vanished,
    )


def _start(view: View, path: str | None, node_id: int | None) -> tuple[Place, Vanished | None]:
    # Some clients fill an unused number with 0 or -1.
    if node_id is not None and (node_id > 0 or not path):
        return find_node(view, node_id), None
    if not path:
        raise MdGraphError("Give `path` (a file, which may end in #anchor) or `nodeId` (from a search).")
    try:
        return find_place(view, path), None
    except UnknownPathError:
        if vanished := find_vanished(view, path):
            return Place(vanished.path), vanished
        raise


def backlinks(view: View, place: Place) -> list[Reference]:
    """Links from other files to a file, or from anywhere to some of its lines."""
    return backlinks_among(view, view.graph.inbound(place.path), place)


def backlinks_among(view: View, inbound: list[Reference], place: Place) -> list[Reference]:
    if place.lines is None:
        return [reference for reference in inbound if reference.source != place.path]
    first, last = place.lines
    is_title = bool(place.name) and place.name == view.documents.title(place.path)

    def lands_there(reference: Reference) -> bool:
        if reference.target.line is None:  # A link to the file is a link to its title.
            return is_title and reference.source != place.path and not reference.target.is_broken
        return first <= reference.target.line <= last

    return list(filter(lands_there, inbound))


def _is_within(place: Place, line: int) -> bool:
    first, last = place.lines or (line, line)
    return first <= line <= last


def _neighbours(view: View, place: Place, direction: str) -> Iterator[tuple[str, Reference]]:
    """Each link with the file, or else the destination, at its other end."""
    if direction == "inbound":
        yield from ((reference.source, reference) for reference in backlinks(view, place))
        return
    for reference in view.graph.outbound(place.path):
        _, edge, target = reference
        if _is_within(place, edge.span.line) and (edge.destination or target.problem or target.doubt):
            is_local = target.status == "found" or (target.status == "missing" and edge.kind != "wiki")
            yield (target.path if is_local and target.path else edge.written), reference


def _levels(
    view: View, start: Place, direction: str, max_depth: int, vanished: Vanished | None
) -> Iterator[list[Entry]]:
    seen = {start.path}
    frontier = [start]
    for depth in range(1, max_depth + 1):
        level: dict[tuple[str, str], Entry] = {}
        for place in frontier:
            if vanished and depth == 1:
                neighbours = [(link.source, link) for link in vanished.links if direction == "inbound"]
            else:
                neighbours = list(_neighbours(view, place, direction))
            for other, (source, edge, target) in neighbours:
                is_news = other not in seen or (target.is_broken and direction == "outbound")
                if depth > 1 and not (is_news and target.status in ("found", "missing")):
                    continue
                # A file that was reached before comes up again once for each file with a broken link to it.
                key = (other, place.path if other in seen else "")
                if key not in level:
                    status = "found" if direction == "inbound" else target.status
                    level[key] = Entry(direction, other, status, depth, place.path)
                level[key].links.append(
                    Occurrence(
                        source,
                        edge.span.line,
                        edge.text,
                        edge.written,
                        edge.kind,
                        target.line,
                        target.problem,
                        target.doubt,
                    )
                )
        entries = sorted(level.values(), key=lambda entry: entry.status not in ("found", "missing"))
        frontier = [
            Place(entry.path) for entry in entries if entry.status == "found" and entry.path not in seen
        ]
        seen.update(place.path for place in frontier)
        yield entries
        if not frontier:
            return


def _mentions(view: View, start: Place, direction: str, vanished: Vanished | None) -> list[Entry]:
    """They are listed for the start alone, and not followed. Records of the past come last."""
    if vanished:
        found = vanished.mentions if direction == "inbound" else []
    elif direction == "inbound":
        found = Mentions(view).of_files([start.path]) if start.lines is None else []
    else:
        found = [each for each in Mentions(view).made_in(start.path) if _is_within(start, each.span.line)]
    entries: dict[str, Entry] = {}
    for source, span, written, target in found:
        other = source if direction == "inbound" else target
        entry = entries.setdefault(other, Entry(direction, other, "found", 1, start.path))
        entry.links.append(Occurrence(source, span.line, written, written, "mention"))
    records = records_among(view.reader, entries)
    return sorted(entries.values(), key=lambda entry: (entry.path in records, -len(entry.links)))


def link_graph(view: View, paths: list[str]) -> dict[str, Any]:
    """These documents and the links among them."""
    members = set(paths)
    counts = Counter(
        (path, target.path)
        for path in paths
        for _, _, target in view.graph.outbound(path)
        if target.status == "found" and target.path in members and target.path != path
    )
    return {
        "nodes": [{"id": path, "title": view.documents.title(path)} for path in paths],
        "edges": [
            {"source": source, "target": target, "count": count} for (source, target), count in counts.items()
        ],
    }


def neighbourhood(view: View, start: str, depth: int, limit: int) -> tuple[dict[str, int], bool]:
    """The nearest documents in either direction with their distances, and whether there are more."""
    distances = {start: 0}
    queue = [start]
    for path in queue:
        if distances[path] >= clamp(depth, 1, MAX_DEPTH):
            break
        targets = (target.path for _, _, target in view.graph.outbound(path) if target.is_file)
        for other in chain(
            filter(view.documents.is_document, targets), (source for source, _, _ in view.graph.inbound(path))
        ):
            if other not in distances:
                if len(distances) == limit:
                    return distances, True
                distances[other] = distances[path] + 1
                queue.append(other)
    return distances, False
