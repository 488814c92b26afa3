"""Rename: a heading, an anchor, a label, a URL, or a file from a link to it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from md_graph.errors import RefusedEditError
from md_graph.ide.cursor import heading_at, link_at, target_of
from md_graph.ide.move import move_edits
from md_graph.ide.references import same_label
from md_graph.ide.relink import Relinker
from md_graph.links.destination import split
from md_graph.model import Anchor, Link, Match, Span, TextEdit, destination_spans, is_markdown
from md_graph.paths import join, parent
from md_graph.query.view import View
from md_graph.syntax.document import Document
from md_graph.text import caseless


class Changes(NamedTuple):
    edits: dict[str, list[TextEdit]]
    moves: dict[str, str]


class Subject(NamedTuple):
    span: Span
    name: str
    rename: Callable[[str], Changes]


def subject_at(view: View, path: str, document: Document, line: int, column: int) -> Subject | None:
    link, heading = link_at(document, line, column), heading_at(document, line)
    place = link and link.destination_span
    if link and place and (place.contains(line, column) or not (heading or link.label)):
        return _destination_subject(view, path, document, link, place, column)
    if link and link.label_span and (link.label_span.contains(line, column) or not heading):
        span = link.label_span
        return Subject(span, _text(document, span), partial(_rename_label, path, document, link))
    if heading:
        span = heading.title_span
        return Subject(span, _text(document, span), partial(_rename_anchor, view, path, span))
    return None


def rename(subject: Subject, name: str) -> Changes:
    if not name.strip() or "\n" in name or "\r" in name:
        raise RefusedEditError("The new name must be one line of text.")
    return Changes({}, {}) if name == subject.name else subject.rename(name.strip())


def _text(document: Document, span: Span) -> str:
    lines = document.lines[span.line : span.end_line + 1]
    lines[-1] = lines[-1][: span.end_column]
    lines[0] = lines[0][span.column :]
    return " ".join(line.strip() for line in lines)


def _destination_subject(
    view: View, path: str, document: Document, link: Link, place: Span, column: int
) -> Subject | None:
    target = target_of(view, path, link)
    if target.status == "external":
        return Subject(place, link.written, partial(_rename_url, path, document, link))
    path_span, fragment_span = destination_spans(link.kind, link.written, place)
    written = split(link.kind, link.destination)[0]
    if fragment_span and (not written or path_span.end_column < column <= place.end_column):
        other = view.documents.get(target.path)
        if target.anchor is None or other is None:
            return None
        span = _anchor_span(other, target.anchor)
        return span and Subject(
            fragment_span, _text(other, span), partial(_rename_anchor, view, target.path, span)
        )
    if target.status == "found" and target.match:
        return Subject(path_span, written, partial(_rename_file, view, path, target.match, written))
    return None


def _anchor_span(document: Document, anchor: Anchor) -> Span | None:
    """The text that an anchor is made from: a heading's title, or an id where it is written."""
    heading = heading_at(document, anchor.line)
    if heading and anchor.kind == "heading" and not heading.custom_id:
        return heading.title_span
    name = anchor.name.removeprefix("^")
    written = re.compile(rf"""(?:(?:id|name)\s*=\s*["']?|\{{[^{{}}]*#|\^)({re.escape(name)})(?![\w-])""")
    for line in range(anchor.line, min(anchor.line + 100, len(document.lines))):
        if found := written.search(document.lines[line]):
            return Span(line, found.start(1), line, found.end(1))
    return heading and heading.title_span


def _rename_anchor(view: View, path: str, span: Span, name: str) -> Changes:
    relinker = Relinker(view)
    relinker.replace(path, span, name, changes_anchors=True)
    relinker.mend_fragments()
    return Changes(relinker.edits(), {})


def _rename_label(path: str, document: Document, link: Link, name: str) -> Changes:
    is_footnote = link.kind.startswith("footnote")
    if re.search(r"[\[\]\s]" if is_footnote else r"[\[\]]|^\^|\\$", name):
        raise RefusedEditError("A label cannot hold brackets, nor a footnote's label spaces. Choose another.")
    for (is_note, label), other in document.definitions.items():
        if (
            is_note == is_footnote
            and label != link.label
            and caseless(other.text).split() == caseless(name).split()
        ):
            raise RefusedEditError(f"The label '{name}' is defined already. Choose another.")
    uses = same_label(document, link)
    return Changes({path: [TextEdit(use.label_span, name) for use in uses if use.label_span]}, {})


def _rename_url(path: str, document: Document, link: Link, name: str) -> Changes:
    same = [other for other in document.content.links if other.destination == link.destination]
    text = name.replace(" ", "%20")
    return Changes(
        {path: [TextEdit(other.destination_span, text) for other in same if other.destination_span]}, {}
    )


def _rename_file(view: View, source: str, match: Match, written: str, name: str) -> Changes:
    """The new name is read as the link's own path is."""
    old = parent(match.path) if match.form == "index" else match.path
    if match.form in ("name", "alias") and not name.startswith(("./", "../")):
        base = view.tree.site(source).root if "/" in name else parent(old)
    elif name.startswith("/") == written.startswith("/") and match.form not in ("name", "alias"):
        base = match.base
    else:
        base = view.tree.site(source).root if name.startswith("/") else parent(source)
    new = join(base, name.removesuffix(".html") if match.form == "html" else name)
    suffix = "" if match.is_folder or match.form == "index" else posixpath.splitext(old)[1]
    if not (is_markdown(new) if is_markdown(old) else posixpath.splitext(new)[1]):
        new += suffix
    return Changes(move_edits(view, {old: new}), {old: new})
