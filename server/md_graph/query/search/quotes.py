"""Lines of a document, as a reply quotes them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from md_graph.index import terms
from md_graph.query.search.snippets import densest, occurrences
from md_graph.query.search.words import Term

LINE_OVERHEAD = 8  # Bytes for the indent, the number, the bar and the line end.


class QuotedLine(NamedTuple):
    line: int
    text: str

    @property
    def size(self) -> int:
        return len(self.text.encode()) + LINE_OVERHEAD


def quote(line: int, text: str, query: Sequence[Term], max_bytes: int) -> QuotedLine:
    """A line that is too long is cut around its densest matches."""
    text = text.rstrip()
    size = len(text.encode())
    if size <= max_bytes:
        return QuotedLine(line, text)
    text = terms.composed(text)
    width = max(1, len(text) * max_bytes // size)
    middle = densest(occurrences(text, query), query, width)
    first = max(0, min(middle - width // 2, len(text) - width))
    opening = "…" if first else ""
    closing = "…" if first + width < len(text) else ""
    return QuotedLine(line, opening + text[first : first + width] + closing)
