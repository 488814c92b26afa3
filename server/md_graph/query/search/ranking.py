"""Scoring a section, and choosing its best block."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from md_graph.index import terms
from md_graph.index.reader import Node, StoredSection
from md_graph.index.rows import context_text
from md_graph.query.search.words import Found, Sought

# What a term counts for in each place, against one occurrence in a text of the usual length.
HEADING_WEIGHT = 4.0
FILE_WEIGHT = 4.0
TRAIL_WEIGHT = 1.5
# BM25's k1, b and average length, the last in bytes.
SATURATION = 1.2
LENGTH_EFFECT = 0.6
USUAL_LENGTH = 500

BLOCK_BONUS = 0.2
NEARNESS_BONUS = 0.3
NEAR = 12  # Characters between two terms.
VERBATIM_BONUS = 1.0
WHOLE_HEADING_BONUS = 0.05
BACKLINK_BONUS = 0.03
SAME_FILE_DECAY = 0.97


class Ranked(NamedTuple):
    score: float
    section: StoredSection
    blocks: list[Node]  # Those that match, best first.
    covered: set[int]  # Which terms the section or its context holds.


def rank(
    section: StoredSection, nodes: Sequence[Node], sought: Sought, allowed: Collection[int] | None
) -> Ranked:
    texts = [terms.composed(node.text) for node in nodes]
    folded = [terms.fold(text) for text in texts]
    original, body = "\n".join(texts), "\n".join(folded)
    starts = [0, *accumulate(len(text) + 1 for text in folded)]
    context = terms.composed(context_text(section.path, section.file_title, section.section.trail))
    folded_context = terms.fold(context)
    file_end = len("\n".join(folded_context.split("\n")[:2]))
    length = 1 - LENGTH_EFFECT + LENGTH_EFFECT * len(body.encode()) / USUAL_LENGTH
    heading = next((block for block, node in enumerate(nodes[:2]) if node.type == "heading"), None)

    score, covered, places, matched_of_heading = 0.0, set(), [], set[int]()
    block_scores = [0.0] * len(nodes)
    for index, term in enumerate(sought.terms):
        found = term.find(body, original) if term.frequency else []
        counts: dict[int | None, int] = {}
        for start, end in found:
            block = bisect_right(starts, start) - 1
            counts[block] = count = counts.get(block, 0) + 1
            # The first occurrence counts whole, and all the others a tenth together.
            block_scores[block] += term.weight * (1 if count == 1 else 0.1 / (count * (count - 1)))
            if block == heading:
                matched_of_heading.update(range(start, end))
        in_heading = counts.get(heading, 0)
        strength = (len(found) - in_heading) / length + HEADING_WEIGHT * bool(in_heading)
        if in_context := term.frequency and term.find(folded_context, context):
            strength += FILE_WEIGHT if in_context[0][0] < file_end else TRAIL_WEIGHT
        if strength:
            covered.add(index)
            score += term.weight * strength * (SATURATION + 1) / (strength + SATURATION)
        if term.kind != "exact":
            places.append((term, found))
    score += BLOCK_BONUS * max(block_scores)
    for (before, first), (after, second) in pairwise(places):
        if first and second and _follows(first, second):
            score += NEARNESS_BONUS * (before.weight + after.weight) / 2
    if heading is not None and matched_of_heading:
        score *= 1 + WHOLE_HEADING_BONUS * len(matched_of_heading) / len(folded[heading])
    verbatim = {bisect_right(starts, start) - 1 for start, _ in sought.verbatim.find(body, original)}
    score *= 1 + VERBATIM_BONUS * bool(verbatim)

    def preference(block: int) -> tuple[bool, float, bool, bool, int]:
        is_document = nodes[block].type == "document"
        return is_document, -block_scores[block], block == heading, block not in verbatim, block

    matching = [
        block
        for block, node in enumerate(nodes)
        if (block_scores[block] if allowed is None else node.id in allowed)
    ]
    return Ranked(score, section, [nodes[block] for block in sorted(matching, key=preference)], covered)


def _follows(first: Found, second: Found) -> bool:
    starts = [start for start, _ in second]
    for start, end in first:
        after = bisect_right(starts, start)
        if after < len(starts) and starts[after] - end <= NEAR:
            return True
    return False


def order(candidates: Sequence[Ranked], backlinks: Mapping[str, int]) -> list[Ranked]:
    """A file that many link to counts a little more, and each further section of a file a little less."""
    seen: Counter[str] = Counter()
    weighed = []
    for ranked in sorted(candidates, key=_by_score):
        path = ranked.section.path
        prior = 1 + BACKLINK_BONUS * math.log1p(backlinks[path])
        weighed.append(ranked._replace(score=ranked.score * prior * SAME_FILE_DECAY ** min(seen[path], 6)))
        seen[path] += 1
    return sorted(weighed, key=_by_score)


def _by_score(ranked: Ranked) -> tuple[float, str, int]:
    return -ranked.score, ranked.section.path, ranked.section.section.line
