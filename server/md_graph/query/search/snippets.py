"""The stretch of a block where the matches are densest, in the block's own words."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from md_graph.index import terms
from md_graph.query.search.words import Term


class Snippet(NamedTuple):
    parts: list[str]  # Plain and matched text in turn, starting with plain.

    def marked(self, mark: str = "**") -> str:
        return mark.join(self.parts)


def snippet(block_text: str, query: Sequence[Term], radius: int) -> Snippet:
    text = " ".join(terms.composed(block_text).split())
    folded = terms.fold(text)
    found = sorted((*place, index) for index, term in enumerate(query) for place in term.find(folded, text))
    if found and len(folded) != len(text):
        origins = [at for at, character in enumerate(text) for _ in terms.fold(character)] + [len(text)]
        found = [
            (origins[start], max(origins[end], origins[end - 1] + 1), index) for start, end, index in found
        ]
    starts = [start for start, _, _ in found]
    best, centre = 0.0, 0
    for at, start in enumerate(starts):
        window = found[at : bisect_left(starts, start + radius + radius // 2)]
        weight = sum(query[index].weight for index in {index for _, _, index in window})
        if weight > best:
            best, centre = weight, (start + max(end for _, end, _ in window)) // 2
    first, last = _whole_words(
        text, max(0, centre - radius), max(centre, radius if not found else 0) + radius
    )

    parts, position = ["…" if first else ""], first
    for start, end, _ in found:
        start, end = max(start, first), min(end, last)
        if start >= end or end <= position:
            continue
        if start > position or len(parts) == 1:
            parts[-1] += text[position:start]
            parts += [text[start:end], ""]
        else:
            parts[-2] += text[position:end]
        position = end
    parts[-1] += text[position:last] + ("…" if last < len(text) else "")
    return Snippet(parts)


def _whole_words(text: str, first: int, last: int) -> tuple[int, int]:
    if first and (space := text.find(" ", first - 1, first + 15)) >= 0:
        first = space + 1
    if last < len(text) and (space := text.rfind(" ", last - 15, last + 1)) >= 0:
        last = space
    return first, min(last, len(text))
