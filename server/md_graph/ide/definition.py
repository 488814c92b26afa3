"""Go-to-link, and the same targets as clickable links."""

from __future__ import annotations

import os
from collections.abc import Iterator

from md_graph.ide.cursor import link_at, target_of, whole_line
from md_graph.links.resolver import Target
from md_graph.model import Link, Location, Span
from md_graph.query.view import View
from md_graph.syntax.document import Document


def leads_to_file(view: View, target: Target) -> bool:
    return target.is_file or (target.status == "outside" and os.path.isfile(view.root / target.path))


def location_of(view: View, target: Target) -> Location:
    if target.line is None:
        return Location(target.path, Span(0, 0, 0, 0))
    return Location(target.path, whole_line(view.documents.lines(target.path), target.line))


def definition(view: View, path: str, document: Document, line: int, column: int) -> Location | None:
    link = link_at(document, line, column)
    if link is None:
        return None
    if link.kind != "footnote":
        target = target_of(view, path, link)
        if leads_to_file(view, target) and not (target.is_broken and target.path == path):
            return location_of(view, target)
    # A reference that leads to no file still has the line where it is defined.
    defined = document.definition_of(link) if link.kind in ("footnote", "reference") else None
    if defined is None or (link.kind == "reference" and target_of(view, path, link).is_broken):
        return None
    return Location(path, defined.span)


def document_links(view: View, path: str, document: Document) -> Iterator[tuple[Span, Link, Target]]:
    for link in document.content.links:
        span = link.destination_span or link.label_span
        if span and link.destination:
            target = target_of(view, path, link)
            if leads_to_file(view, target) or (
                target.status == "external" and link.destination[:5] != "data:"
            ):
                yield span, link, target
