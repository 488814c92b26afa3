"""Walking the link graph, breadth first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Any, Literal, NamedTuple

from md_graph.errors import MdGraphError
from md_graph.model import ProblemCode, is_markdown
from md_graph.query.arguments import Place, clamp, find_node, find_place
from md_graph.query.graph import Reference
from md_graph.query.view import View

DIRECTIONS = ("inbound", "outbound", "both")
MAX_DEPTH = 30
MAX_RESULTS = 100


class Occurrence(NamedTuple):
    path: str
    line: int
    text: str
    target: str  # As written.
    target_line: int | None
    problem: ProblemCode | None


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


@dataclass
class Navigation:
    start: Place
    title: str
    direction: str
    depth: int
    offset: int
    totals: Counter[str]  # By direction.
    entries: list[Entry]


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
    if node_id is None and not path:
        raise MdGraphError("Give `path` (a file, which may end in #anchor) or `nodeId` (from a search).")
    start = find_place(view, path or "") if node_id is None else find_node(view, node_id)
    depth, offset = clamp(depth, 1, MAX_DEPTH), max(0, offset)
    walks = [
        _levels(view, start, way, depth) for way in ("outbound", "inbound") if direction in (way, "both")
    ]
    # The directions take turns, so that neither fills the first page.
    entries = [
        entry
        for levels in zip_longest(*walks, fillvalue=[])
        for entry in chain.from_iterable(zip_longest(*levels))
        if entry is not None
    ]
    page = entries[offset : offset + clamp(max_results, 1, MAX_RESULTS)]
    for entry in page:
        entry.title = (
            view.documents.title(entry.path) if entry.status == "found" and is_markdown(entry.path) else ""
        )
        entry.is_unsaved = entry.links[0].path in view.documents.drafts
    totals = Counter(entry.direction for entry in entries)
    return Navigation(start, view.documents.title(start.path), direction, depth, offset, totals, page)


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


def _neighbours(view: View, place: Place, direction: str) -> Iterator[tuple[str, Reference]]:
    if direction == "inbound":
        yield from ((reference.source, reference) for reference in backlinks(view, place))
        return
    first, last = place.lines or (0, float("inf"))
    for reference in view.graph.outbound(place.path):
        _, edge, target = reference
        if first <= edge.span.line <= last and (edge.destination or target.problem):
            is_local = target.status == "found" or (target.status == "missing" and edge.kind != "wiki")
            yield (target.path if is_local and target.path else edge.written), reference


def _levels(view: View, start: Place, direction: str, max_depth: int) -> Iterator[list[Entry]]:
    seen = {start.path}
    frontier = [start]
    for depth in range(1, max_depth + 1):
        level: dict[tuple[str, str], Entry] = {}
        for place in frontier:
            for other, (source, edge, target) in _neighbours(view, place, direction):
                if depth > 1 and target.status not in ("found", "missing"):
                    continue
                if depth > 1 and other in seen and not (target.is_broken and direction == "outbound"):
                    continue
                entry = Entry(direction, other, target.status, depth, place.path)
                entry = level.setdefault((other, place.path if other in seen else ""), entry)
                entry.links.append(
                    Occurrence(source, edge.span.line, edge.text, edge.written, target.line, target.problem)
                )
        entries = sorted(level.values(), key=lambda entry: entry.status not in ("found", "missing"))
        frontier = [
            Place(entry.path) for entry in entries if entry.status == "found" and entry.path not in seen
        ]
        seen.update(place.path for place in frontier)
        yield entries
        if not frontier:
            return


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
            filter(is_markdown, targets), (source for source, _, _ in view.graph.inbound(path))
        ):
            if other not in distances:
                if len(distances) == limit:
                    return distances, True
                distances[other] = distances[path] + 1
                queue.append(other)
    return distances, False
