"""The opening text of what a link leads to."""

from __future__ import annotations

from typing import NamedTuple

from md_graph.ide.cursor import link_at, target_of
from md_graph.model import Span, is_markdown
from md_graph.query.view import View
from md_graph.syntax.document import Document
from md_graph.text import one_line

_LENGTH = 500


class Preview(NamedTuple):
    span: Span
    title: str
    place: str
    paragraphs: list[str]


def hover(view: View, path: str, document: Document, line: int, column: int) -> Preview | None:
    link = link_at(document, line, column)
    if link is None:
        return None
    if link.kind == "footnote" and (note := document.definition_of(link)):
        return Preview(link.span, f"[^{link.written}]", "", _opening(document, note.span.line)[:1])
    target = target_of(view, path, link)
    if link.kind == "reference" and target.status == "external":
        return Preview(link.span, one_line(link.destination), "", [])
    if not target.is_file or target.is_broken:
        return None
    other = view.documents.get(target.path) if is_markdown(target.path) else None
    if other is None:
        return Preview(link.span, target.path, "", [])
    start = target.line or 0
    opening = next((block for block in other.content.blocks if block.last_line >= start), None)
    is_section = target.line is not None and opening is not None and opening.type == "heading"
    title = opening.text if opening and is_section else view.documents.title(target.path)
    place = target.path if target.line is None else f"{target.path}:{start + 1}"
    return Preview(link.span, title, place, _opening(other, start))


def _opening(document: Document, line: int) -> list[str]:
    paragraphs: list[str] = []
    for block in document.content.blocks:
        room = _LENGTH - sum(map(len, paragraphs))
        if room < 40 or (paragraphs and block.type == "heading"):
            break
        if block.last_line >= line and block.type != "heading":
            paragraphs.append(one_line(block.text, room))
    return paragraphs
