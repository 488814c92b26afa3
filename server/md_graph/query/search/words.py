"""The terms of a query, and where a text holds them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from md_graph.index import terms
from md_graph.index.fulltext import FullText
from md_graph.query import stop_words
from md_graph.query.search.expression import Piece

_MAX_TERMS = 48
_MAX_OCCURRENCES = 200
_SENTENCE_MARKS = ".,;:?!'\"` "
_CONTRACTION = re.compile(r"['’](?:s|t|re|ve|ll|d|m)$")
_PART_WEIGHT = 0.7
_PAIR_WEIGHT = 0.7  # About half of the pairs in a sentence straddle two words.
_RUN_WEIGHT = 0.5  # Its pairs count as well.

Found = list[tuple[int, int]]


@dataclass
class Term:
    """`exact` is an identifier, phrase or unspaced word as it was typed, punctuation and all."""

    kind: Literal["word", "prefix", "unspaced", "exact"]
    text: str  # Folded.
    match: str  # For FTS5.
    origin: str  # The part of the query that it came from.
    weight: float = 1.0
    frequency: int = 0
    stem: str = ""

    def find(self, folded: str, original: str) -> Found:
        """`original` shows where a camelCase name has its parts."""
        needle = self.stem if self.kind == "word" else self.text
        if (
            self.kind == "word"
            and len(needle) > 2
            and (needle[-1] in "ie" or not self.text.startswith(needle))
        ):
            needle = needle[:-1]  # "retri" is the stem of "retry", and "use" of "using".
        found: Found = []
        start = folded.find(needle) if needle else -1
        while start >= 0 and len(found) < _MAX_OCCURRENCES:
            end = start + len(needle) if self.kind == "unspaced" else self._end(folded, original, start)
            if end:
                found.append((start, end))
            start = folded.find(needle, start + 1)
        return found

    def _end(self, folded: str, original: str, start: int) -> int:
        word = terms.WORD.match(folded, start)
        inside_word = bool(word and start and terms.WORD.match(folded, start - 1, start))
        if self.kind == "exact":
            end = start + len(self.text)
            goes_on = (after := terms.WORD.match(folded, end - 1)) and after.end() > end
            return 0 if inside_word or goes_on else end
        if word is None:
            return 0
        if not inside_word and (self.kind == "prefix" or terms.stem(word[0]) == self.stem):
            return word.end()
        part = terms.NAME_PART.match(original, start) if len(folded) == len(original) else None
        if part and (not inside_word or part[0].istitle()) and terms.stem(part[0].lower()) == self.stem:
            return part.end()
        return 0


class Sought(NamedTuple):
    terms: list[Term]  # In the order of the query, each weighed by its rarity.
    verbatim: Term  # All of it, as it was typed.


def sought_by(pieces: Sequence[Piece], fulltext: FullText) -> Sought:
    found = [term for piece in pieces for term in _terms_in(piece)]
    telling = [term for term in found if term.weight]
    if not telling:  # The query is all stop words.
        telling = [Term(term.kind, term.text, term.match, term.origin, 1.0, 0, term.stem) for term in found]
    unique: dict[tuple[str, str], Term] = {}
    for term in telling:
        unique.setdefault((term.kind, term.stem or term.text), term)
    chosen = list(unique.values())[:_MAX_TERMS]
    total = fulltext.section_total()
    for term in chosen:
        term.frequency = fulltext.count_sections(term.match)
        # The root of BM25's rarity: a question's rarest word is often only its asker's way to put it.
        term.weight *= math.sqrt(math.log(1 + (total - term.frequency + 0.5) / (term.frequency + 0.5)))
    typed = terms.composed(" ".join(piece.text for piece in pieces)).strip(_SENTENCE_MARKS)
    return Sought(chosen, _exact(typed, ""))


def _word(text: str, origin: str, weight: float = 1.0) -> Term:
    weight = 0.0 if text in stop_words.ENGLISH else weight
    return Term("word", text, f'"{text}"', origin, weight, stem=terms.stem(text))


def _exact(text: str, origin: str, match: str = "", weight: float = 1.0) -> Term:
    return Term("exact", " ".join(terms.fold(text).split()), match or terms.phrase(text), origin, weight)


def _terms_in(piece: Piece) -> Iterator[Term]:
    text = terms.composed(piece.text)
    if piece.is_phrase and terms.phrase(text):
        yield _exact(text, text)
    for index, stretch in enumerate(terms.PAIRED_RUN.split(text)):
        if index % 2:
            yield from _unspaced_terms(terms.fold(stretch), is_alone=stretch == text)
            continue
        for name in re.split(r"[\s，。？！、：；]+", stretch):
            name = _CONTRACTION.sub("", name.strip(_SENTENCE_MARKS))
            is_prefix = piece.is_prefix and text.endswith(name)
            yield from _spaced_terms(name, is_prefix)


def _spaced_terms(name: str, is_prefix: bool) -> Iterator[Term]:
    folded = terms.fold(name)
    words = terms.WORD.findall(folded)
    if is_prefix and words:
        last = words.pop()
        yield Term("prefix", last, f'"{last}"*', name)
    elif signed := terms.signed_names(name):
        yield _exact(name, name, f'"{signed[0][1]}"')
    elif words and folded.strip("()") != words[0] and not re.search(terms.PAIRED_RUN, folded):
        yield _exact(name if "(" in name[1:] else name.strip("()"), name)
    yield from (_word(word, name) for word in words)
    parts = terms.NAME_PART.findall(name) if terms.extra_words(name) and not is_prefix else []
    yield from (_word(part.lower(), "", _PART_WEIGHT) for part in parts if part.lower() not in words)


def _unspaced_terms(run: str, *, is_alone: bool) -> Iterator[Term]:
    stretches = [stretch for stretch in stop_words.CHINESE.split(run) if len(stretch) > 1]
    if len(run) == 1 or not stretches:
        match = terms.phrase(run)
        yield Term("unspaced", run, match, run, 1.0 if is_alone else 0.0)
    if 2 < len(run) <= 12:
        yield _exact(run, "", weight=_RUN_WEIGHT)
    for stretch in stretches:
        yield from (
            Term("unspaced", pair, f'"{pair}"', stretch, _PAIR_WEIGHT) for pair in terms.pairs(stretch)[:-1]
        )
