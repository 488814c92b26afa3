"""Words of a text that would make good searches."""

from __future__ import annotations

import functools
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from md_graph.index import terms
from md_graph.index.fulltext import FullText
from md_graph.query import stop_words
from md_graph.query.view import View

_NOISE = re.compile(r"\]\([^)]*\)|\w+://\S+|<[^>]*>")
_NAME = re.compile(rf"[^\W\d_{terms.PAIRED}][^\W{terms.PAIRED}]{{2,39}}")
_CANDIDATES = 40
_SAMPLE_SIZE = 6000
_LONGEST_UNSPACED = 4


def keywords(view: View, texts: Sequence[str], limit: int = 10) -> list[str]:
    """Frequent in these texts, weighed by how rare they are in the project."""
    fulltext = FullText(view.reader)
    frequency = functools.cache(lambda word: fulltext.count_sections(terms.phrase(word)))
    share = _SAMPLE_SIZE // max(1, len(texts))
    sample = terms.composed("\n".join(_NOISE.sub(" ", text)[:share] for text in texts))
    counts = Counter(word for word in _NAME.findall(sample.lower()) if word not in stop_words.ENGLISH)
    runs = [piece for run in terms.PAIRED_RUN.findall(sample) for piece in stop_words.CHINESE.split(run)]
    for run, times in Counter(runs).most_common(2 * _CANDIDATES):
        for word in _segments(run[:40], frequency):
            counts[word] += times
    total = fulltext.section_total()
    scores = {
        word: count * math.log(1 + total / frequency(word))
        for word, count in counts.most_common(_CANDIDATES)
        if terms.phrase(word) and frequency(word)
    }
    by_stem = {terms.stem(word): word for word in sorted(scores, key=lambda word: (scores[word], word))}
    return sorted(by_stem.values(), key=lambda word: (-scores[word], word))[:limit]


def _segments(run: str, frequency: Callable[[str], int]) -> Iterator[str]:
    """There is no dictionary, but a pair that spans two words is rarer than the pairs beside it."""
    if not "\u3400" <= run[:1] <= "\u9fff":  # Hangul has spaces, and kana or Thai pairs are not words.
        yield from [run] if 2 <= len(run) <= 12 else []
        return
    strengths = [frequency(run[at : at + 2]) for at in range(len(run) - 1)]
    start = 0
    for at, strength in enumerate([*strengths, 0]):
        beside = max(strengths[max(0, at - 1) : at + 2], default=0)
        if strength * 4 < beside or at + 1 - start == _LONGEST_UNSPACED or at == len(strengths):
            if at > start:
                yield run[start : at + 1]
            start = at + 1
