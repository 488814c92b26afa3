"""From a query to a page of hits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from md_graph.errors import MdGraphError
from md_graph.index.fulltext import FullText
from md_graph.index.reader import Node, StoredSection
from md_graph.index.terms import stem
from md_graph.model import NODE_TYPES
from md_graph.query.arguments import checked_text, clamp, matching_paths, public_id
from md_graph.query.search.expression import parse_query
from md_graph.query.search.ranking import Ranked, order, rank
from md_graph.query.search.snippets import Snippet, snippet
from md_graph.query.search.words import Sought, Term, sought_by
from md_graph.query.view import View

MAX_RESULTS = 50
SNIPPET_RADIUS = 80
# A late hit that lacks some of the words is seldom the answer, so it gets less of the reader's context.
WEAK_HIT_RADIUS, LEADING_HITS = 40, 5
POOL = 30  # Sections whose text is read to order them. The rest keep FTS5's order.
FIRST_TIER = 1500  # BM25 costs time for each row, so it starts with the rows of the rarer terms.


class Hit(NamedTuple):
    node: Node
    node_id: int
    section: StoredSection
    snippet: Snippet
    more_matches: int
    is_partial: bool

    @property
    def lines(self) -> tuple[int, int]:
        """The section to read. One that is only a heading goes with its subsections."""
        section = self.section.section
        last = section.last_line if section.last_line - section.line > 1 else section.tree_last_line
        return min(section.line, self.node.line), last


class Results(NamedTuple):
    query: str
    is_strict: bool
    total: int
    offset: int
    hits: list[Hit]
    unmatched: dict[str, list[str]]  # Words found nowhere, each with spellings that are.
    has_words: bool = True


def search(
    view: View,
    query: str,
    max_results: int = 20,
    node_type: str | None = None,
    file: str | None = None,
    offset: int = 0,
) -> Results:
    if not query.strip():
        raise MdGraphError("`query` is empty. Give the words to look for.")
    if node_type and node_type not in NODE_TYPES:
        raise MdGraphError(f"`type` cannot be {node_type[:40]!r}. Use one of {', '.join(NODE_TYPES)}.")
    query, offset = checked_text("query", query), clamp(offset, 0, 2**31)
    page = slice(offset, offset + clamp(max_results, 1, MAX_RESULTS))
    everywhere = FullText(view.reader)
    fulltext = FullText(view.reader, everywhere.id_ranges(matching_paths(view, file))) if file else everywhere
    parsed = parse_query(query)
    sought = sought_by(parsed.pieces, everywhere)
    terms = sought.terms
    known = [term for term in terms if term.frequency]
    total, found = 0, list[Ranked]()
    if parsed.strict or (known and node_type):
        match = parsed.strict or " OR ".join(form for term in known for form in _forms(term, everywhere))
        blocks = fulltext.blocks(match, node_type or None)
        total, found = _from_blocks(view, blocks, sought, page, every_block=bool(parsed.strict))
    elif known:
        total, found = _from_sections(view, fulltext, sought, page, is_restricted=bool(file))
    wanted = {index for index, term in enumerate(terms) if term.origin and term.kind != "exact"}
    hits = []
    for place, (_, section, (best, *others), covered) in enumerate(found, offset):
        is_partial = not parsed.strict and not wanted <= covered
        radius = WEAK_HIT_RADIUS if is_partial and place >= LEADING_HITS else SNIPPET_RADIUS
        excerpt = snippet(best.text, terms, radius)
        hits.append(Hit(best, public_id(best, section.path), section, excerpt, len(others), is_partial))
    return Results(
        query, bool(parsed.strict), total, offset, hits, _unmatched(terms, everywhere), bool(terms)
    )


def _ranked(view: View, ids: Sequence[int], sought: Sought, allowed: Collection[int] | None) -> list[Ranked]:
    sections = view.reader.sections(ids)
    results = []
    for section in (sections[section_id] for section_id in ids):
        nodes = view.reader.nodes(section.id, section.node_count)
        ranked = rank(section, nodes, sought, allowed)
        # FTS5 also finds an identifier where it is spelled with other punctuation.
        results.append(ranked if ranked.blocks else ranked._replace(blocks=nodes[-1:]))
    return results


def _best_first(
    view: View, ids: Sequence[int], sought: Sought, allowed: Collection[int] | None
) -> list[Ranked]:
    candidates = _ranked(view, ids, sought, allowed)
    paths = {candidate.section.path for candidate in candidates}
    return order(candidates, {path: view.reader.links_to_name(path) for path in paths})


def _from_sections(
    view: View, fulltext: FullText, sought: Sought, page: slice, *, is_restricted: bool
) -> tuple[int, list[Ranked]]:
    known = sorted((term for term in sought.terms if term.frequency), key=lambda term: term.frequency)
    # The context helps a section, but is not enough to make it a hit.
    own = f"{{heading body}}: ({' OR '.join(term.match for term in known)})"
    rare, rows = list[str](), 0
    for term in known:
        rows += term.frequency
        if not rare or rows <= FIRST_TIER or is_restricted:
            rare.append(term.match)
    needed = max(POOL, page.stop)
    ids = fulltext.best_sections(f"({' OR '.join(rare)}) AND {own}", needed)
    if len(ids) < needed and len(rare) < len(known):
        ids += fulltext.best_sections(f"{own} NOT ({' OR '.join(rare)})", needed - len(ids))
    pool = _best_first(view, ids[:POOL], sought, None)[page] if page.start < POOL else []
    rest = _ranked(view, ids[max(POOL, page.start) : page.stop], sought, None)
    return len(ids) if len(ids) < needed else fulltext.count_sections(own), pool + rest


def _from_blocks(
    view: View, blocks: Sequence[tuple[int, ...]], sought: Sought, page: slice, *, every_block: bool
) -> tuple[int, list[Ranked]]:
    """A strict query lists every block, each section's best one before any section's second."""
    by_section: dict[int, list[int]] = defaultdict(list)
    for node_id, section_id in blocks:
        by_section[section_id].append(node_id)
    allowed, ids = {node_id for node_id, _ in blocks}, list(by_section)
    ranked = {each.section.id: each for each in _best_first(view, ids[:POOL], sought, allowed)}
    ids[:POOL] = ranked
    slots = [(section_id, 0) for section_id in ids]
    if every_block:
        slots += [(section_id, nth) for section_id in ids for nth in range(1, len(by_section[section_id]))]
    missing = list({section_id for section_id, _ in slots[page]} - ranked.keys())
    ranked.update((each.section.id, each) for each in _ranked(view, missing, sought, allowed))
    return len(slots), [
        ranked[section_id]._replace(blocks=ranked[section_id].blocks[nth : nth + 1 if nth else None])
        for section_id, nth in slots[page]
    ]


def _forms(term: Term, fulltext: FullText) -> list[str]:
    """Blocks are indexed without stemming, so that phrases and prefixes are exact."""
    if term.kind != "word" or len(term.stem) < 3:
        return [term.match]
    root = term.stem[:-1]
    return [term.match, *(f'"{word}"' for word in fulltext.words_from(root) if stem(word) == term.stem)]


def _unmatched(terms: Sequence[Term], fulltext: FullText) -> dict[str, list[str]]:
    unmatched: dict[str, list[str]] = {}
    for term in terms:
        if term.frequency or not term.origin:
            continue
        if term.kind == "word":
            unmatched[term.text] = _spellings(term.text, fulltext) if len(unmatched) < 3 else []
        elif term.kind != "unspaced" or not any(
            other.frequency for other in terms if other.origin == term.origin
        ):
            unmatched.setdefault(term.origin, [])
    return unmatched


def _spellings(word: str, fulltext: FullText) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(word) < 3:
        return []
    # A typo seldom hits both of the first two letters, and reading every word of a large index is slow.
    counts = fulltext.words_from(word[0]) | fulltext.words_from(word[1:3])
    close = process.extract(
        word, list(counts), scorer=OSA.distance, score_cutoff=1 + (len(word) > 5), limit=None
    )
    return [spelling for spelling, *_ in sorted(close, key=lambda found: (found[1], -counts[found[0]]))[:3]]
