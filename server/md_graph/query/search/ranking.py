"""Scoring a section, and choosing its best block."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from md_graph.index import terms
from md_graph.index.reader import Node, StoredSection
from md_graph.index.rows import context_text
from md_graph.query.search.words import Found, Term

HEADING_WEIGHT = 3.0
CONTEXT_WEIGHT = 1.5
SATURATION = 1.2
LENGTH_EFFECT = 0.6
USUAL_LENGTH = 1000  # Bytes of a section's text.
BLOCK_BONUS = 0.3
NEARNESS_BONUS = 0.3
NEAR = 12
EXACT_BONUS = 1.0
SAME_FILE_DECAY = 0.95


class Ranked(NamedTuple):
    score: float
    section: StoredSection
    blocks: list[Node]  # Those that match, best first.
    covered: set[int]  # Which terms the section or its context holds.


def rank(
    section: StoredSection, nodes: Sequence[Node], query: Sequence[Term], allowed: Collection[int] | None
) -> Ranked:
    texts = [terms.composed(node.text) for node in nodes]
    folded = [terms.fold(text) for text in texts]
    original, body = "\n".join(texts), "\n".join(folded)
    starts = [0, *accumulate(len(text) + 1 for text in folded)]
    context = terms.composed(context_text(section.path, section.file_title, section.section.trail))
    folded_context = terms.fold(context)
    length = 1 - LENGTH_EFFECT + LENGTH_EFFECT * len(body.encode()) / USUAL_LENGTH

    score, covered, places = 0.0, set(), []
    block_scores = [0.0] * len(nodes)
    for index, term in enumerate(query):
        found = term.find(body, original) if term.frequency else []
        by_block = Counter(bisect_right(starts, start) - 1 for start, _ in found)
        in_heading = any(nodes[block].type == "heading" for block in by_block)
        in_context = bool(term.frequency and term.find(folded_context, context))
        strength = (
            (len(found) - in_heading) / length + HEADING_WEIGHT * in_heading + CONTEXT_WEIGHT * in_context
        )
        if strength:
            covered.add(index)
            weight = term.weight * (EXACT_BONUS if term.kind == "exact" else 1)
            score += weight * strength * (SATURATION + 1) / (strength + SATURATION)
        for block, count in by_block.items():
            block_scores[block] += term.weight * (1.1 - 0.1 / count)
        if term.kind != "exact":
            places.append((term, found))
    score += BLOCK_BONUS * max(block_scores)
    for (before, first), (after, second) in pairwise(places):
        if _follows(first, second):
            score += NEARNESS_BONUS * (before.weight + after.weight) / 2

    def preference(block: int) -> tuple[bool, float, bool, int]:
        kind = nodes[block].type
        return kind == "document", -block_scores[block], kind == "heading", block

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


def order(candidates: Sequence[Ranked]) -> list[Ranked]:
    """By score, with each further section of a file counting a little less."""
    seen: Counter[str] = Counter()
    decayed = []
    for ranked in sorted(candidates, key=_by_score):
        decayed.append(
            ranked._replace(score=ranked.score * SAME_FILE_DECAY ** min(seen[ranked.section.path], 6))
        )
        seen[ranked.section.path] += 1
    return sorted(decayed, key=_by_score)


def _by_score(ranked: Ranked) -> tuple[float, str, int]:
    return -ranked.score, ranked.section.path, ranked.section.section.line
