"""Backlinks: as references, as counts above headings, and as a tree."""

from __future__ import annotations

from bisect import bisect_left

from md_graph.ide.cursor import heading_at, link_at, target_of, whole_line
from md_graph.model import Heading, Link, Location, Span
from md_graph.query.arguments import Place
from md_graph.query.navigate import backlinks, backlinks_among
from md_graph.query.view import View
from md_graph.syntax.document import Document


def heading_place(path: str, document: Document, heading: Heading) -> Place:
    """With the HTML anchors just above the heading, which stand for it."""
    blocks = document.content.blocks
    index = bisect_left(blocks, heading.line, key=lambda block: block.line)
    return Place(path, (blocks[index - 1].last_line + 1 if index else 0, heading.last_line), heading.title)


def place_at(view: View, path: str, document: Document, line: int, column: int) -> Place:
    """A link stands for its target, a heading or an anchored line for itself, and the rest for the file."""
    link, heading = link_at(document, line, column), heading_at(document, line)
    if link and (target := target_of(view, path, link)).is_file:
        if target.line is None:
            return Place(target.path)
        other = view.documents.get(target.path)
        if other and (heading := heading_at(other, target.line)):
            return heading_place(target.path, other, heading)
        return Place(target.path, (target.line, target.line))
    if heading:
        return heading_place(path, document, heading)
    is_anchored = line > 0 and any(mark.line == line for mark in document.content.marks)
    return Place(path, (line, line) if is_anchored else None)


def references(
    view: View, path: str, document: Document, line: int, column: int, *, with_declaration: bool
) -> list[Location]:
    link = link_at(document, line, column)
    if link and link.label and (link.kind != "reference" or not target_of(view, path, link).is_file):
        on_destination = link.destination_span and link.destination_span.contains(line, column)
        if not (on_destination and target_of(view, path, link).is_file):
            uses = same_label(document, link)
            wanted = [use for use in uses if with_declaration or not use.kind.endswith("definition")]
            return [Location(path, use.label_span or use.span) for use in wanted]
    place = place_at(view, path, document, line, column)
    found = [Location(reference.source, reference.edge.span) for reference in backlinks(view, place)]
    if with_declaration and place.lines and place.name:
        headings = (view.documents.get(place.path) or document).content.headings
        declared = next(heading.line for heading in headings if heading.last_line == place.lines[1])
        found.insert(0, Location(place.path, whole_line(view.documents.lines(place.path), declared)))
    return found


def same_label(document: Document, link: Link) -> list[Link]:
    is_footnote = link.kind.startswith("footnote")
    links = document.content.links
    return [
        other
        for other in links
        if other.label == link.label and other.kind.startswith("footnote") == is_footnote
    ]


def backlink_counts(view: View, path: str, document: Document) -> list[tuple[int, int]]:
    """Each line whose references are not empty, with their number."""
    inbound = view.graph.inbound(path)
    headings = document.content.headings
    # Links to the file count at its title, or on the first line where no heading holds that.
    places = {} if view.documents.title(path) in (heading.title for heading in headings) else {0: Place(path)}
    places |= {heading.line: heading_place(path, document, heading) for heading in headings}
    return [
        (line, count)
        for line, place in places.items()
        if (count := len(backlinks_among(view, inbound, place)))
    ]


def callers(view: View, place: Place) -> dict[str, list[Span]]:
    """The linking files, each with where its links stand."""
    found: dict[str, list[Span]] = {}
    for reference in backlinks(view, place):
        found.setdefault(reference.source, []).append(reference.edge.span)
    return found


def callees(view: View, place: Place) -> dict[str, list[Span]]:
    """The other files that a file or a section links to, each with where those links stand."""
    document = view.documents.get(place.path)
    sections = (
        document.sections
        if document and place.lines and place.name != view.documents.title(place.path)
        else []
    )
    section = next(
        (each for each in sections if each.level and place.lines and each.line >= place.lines[0]), None
    )
    found: dict[str, list[Span]] = {}
    for _, edge, target in view.graph.outbound(place.path):
        is_inside = section is None or section.line <= edge.span.line <= section.tree_last_line
        if is_inside and target.is_file and target.path != place.path:
            found.setdefault(target.path, []).append(edge.span)
    return found
