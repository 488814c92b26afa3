"""Edits that keep links leading where they did. Only a path or a fragment is ever rewritten."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from md_graph.errors import RefusedEditError
from md_graph.links.destination import split
from md_graph.links.resolver import Resolver, Target
from md_graph.links.spelling import Style, fragments_for
from md_graph.links.tree import ChangedTree, moved_path
from md_graph.model import Anchor, Edge, Span, TextEdit, destination_spans
from md_graph.query.graph import Reference
from md_graph.query.view import View
from md_graph.syntax.document import parse
from md_graph.text import caseless

_MAX_ROUNDS = 4


def apply_edits(lines: Sequence[str], edits: Iterable[TextEdit]) -> str:
    edited = list(lines)
    for span, text in sorted(edits, reverse=True):
        joined = edited[span.line][: span.column] + text + edited[span.end_line][span.end_column :]
        edited[span.line : span.end_line + 1] = [joined]
    return "\n".join(edited)


class Relinker:
    """Collects edits, by the path that each file has before `moves`."""

    def __init__(self, view: View, moves: Mapping[str, str] | None = None) -> None:
        self._view = view
        self._moves = moves or {}
        self._lines = functools.lru_cache(maxsize=8)(view.documents.lines)
        self._edits: dict[str, dict[Span, str]] = {}
        self._retitled: dict[str, list[Span]] = {}  # Edits that may change a file's anchors.

    def edits(self) -> dict[str, list[TextEdit]]:
        return {path: self._edits_of(path) for path in sorted(self._edits)}

    def _edits_of(self, path: str) -> list[TextEdit]:
        return [TextEdit(*edit) for edit in sorted(self._edits[path].items())]

    def replace(self, path: str, span: Span, text: str, *, changes_anchors: bool = False) -> None:
        outer = self._retitled.get(path, ())
        if any(other != span and other.contains(*span[:2]) and other.contains(*span[2:]) for other in outer):
            return  # The user has rewritten the heading that holds this link.
        self._edits.setdefault(path, {})[span] = text
        if changes_anchors and span not in outer:
            self._retitled.setdefault(path, []).append(span)

    def _style(self, source: str, edge: Edge) -> Style:
        line, column = edge.written_at[:2]
        is_angled = edge.kind != "html" and self._lines(source)[line][column - 1 : column] == "<"
        return Style(edge.kind, edge.written, is_angled)

    def _rewrite(self, source: str, edge: Edge, span: Span, text: str) -> None:
        # A wiki link's target is part of its text, and so of the anchor of a heading that holds it.
        anchors = self._view.documents.anchors(source) if edge.kind == "wiki" else None
        in_heading = any(anchor.kind == "heading" and anchor.line == span.line for anchor in anchors or ())
        self.replace(source, span, text, changes_anchors=in_heading)

    def set_path(self, source: str, edge: Edge, path: str) -> None:
        span = destination_spans(edge.kind, edge.written, edge.written_at)[0]
        self._rewrite(source, edge, span, self._style(source, edge).encode_path(path))

    def set_fragment(self, resolver: Resolver, reference: Reference, wanted: Anchor) -> None:
        """`reference.target.anchor`, if there is one, shows the style that the link had."""
        source, edge, target = reference
        new_source, new_path = moved_path(source, self._moves), moved_path(target.path, self._moves)
        by_title = self._names_title(reference)
        for fragment in fragments_for(resolver, new_source, new_path, wanted, by_title):
            reached = resolver.resolve_fragment(new_source, edge.kind, Target("found", new_path), fragment)
            span = destination_spans(edge.kind, edge.written, edge.written_at)[1]
            if fragment and span and reached.line == wanted.line and not reached.problem:
                self._rewrite(source, edge, span, self._style(source, edge).encode(fragment))
                return
        raise RefusedEditError(
            f"The link at {source}:{edge.span.line + 1} could not name that heading. Choose a distinct name."
        )

    def _names_title(self, reference: Reference) -> bool:
        source, edge, target = reference
        fragment, anchor = split(edge.kind, edge.destination)[1], target.anchor
        is_slug = anchor and "-" in fragment and fragment == anchor.name != caseless(anchor.title)
        return not is_slug and self._view.resolver.goes_by_name(source, edge.kind)

    def mend_fragments(self) -> None:
        """Follow every anchor that the edits so far have changed, numbered repeats included."""
        for _ in range(_MAX_ROUNDS):
            before = self.edits()
            anchors = {path: self._anchors_after(path) for path in self._retitled}
            after = Resolver(ChangedTree(self._view.tree, self._moves, anchors))
            for path, new in anchors.items():
                self._mend_links_to(path, _heirs(self._view.documents.anchors(path) or (), new), after)
            if self.edits() == before:
                return

    def _anchors_after(self, path: str) -> list[Anchor]:
        text = apply_edits(self._lines(path), self._edits_of(path))
        return parse(text, self._view.scope.dialect(path)).anchors

    def _mend_links_to(self, path: str, heirs: dict[Anchor, Anchor], after: Resolver) -> None:
        file = Target("found", moved_path(path, self._moves))
        for reference in self._view.graph.inbound(path):
            source, edge, target = reference
            if target.anchor is None or (wanted := heirs.get(target.anchor)) is None:
                continue
            fragment = split(edge.kind, edge.destination)[1]
            reached = after.resolve_fragment(moved_path(source, self._moves), edge.kind, file, fragment)
            is_retitled = self._names_title(reference) and wanted.title != target.anchor.title
            if reached.line != wanted.line or reached.problem not in (None, target.problem) or is_retitled:
                self.set_fragment(after, reference, wanted)


def _heirs(old: Sequence[Anchor], new: Sequence[Anchor]) -> dict[Anchor, Anchor]:
    """Edits change the names of anchors, not their order."""
    old_counts, new_counts = (Counter(anchor.kind for anchor in anchors) for anchors in (old, new))
    if old_counts["heading"] != new_counts["heading"]:
        raise RefusedEditError("With that text the line would be a heading no longer. Choose another name.")
    heirs: dict[Anchor, Anchor] = {}
    for kind in old_counts:
        before, after = ([anchor for anchor in anchors if anchor.kind == kind] for anchors in (old, new))
        if len(before) == len(after):
            heirs.update(zip(before, after, strict=True))
        else:  # An anchor was added or dropped with the old text: its links go to the heading there.
            places = {anchor.line: anchor for anchor in new if anchor.kind == "heading"}
            names = {anchor.name: anchor for anchor in after}
            heirs.update(
                (was, heir) for was in before if (heir := names.get(was.name) or places.get(was.line))
            )
    return heirs
