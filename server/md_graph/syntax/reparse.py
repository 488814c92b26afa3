"""Parsing an edited document again by parsing only the region around the edit."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import compress, count
from operator import ne
from typing import TypeVar

from md_graph.model import Anchor, Block, Heading, Link, Span
from md_graph.syntax.document import Document, parse, split_lines
from md_graph.syntax.limits import MAX_LINES, MAX_LINKS, TooComplexError
from md_graph.syntax.reader import Content, read_content

Item = TypeVar("Item")
_MAX_REGION_SIZE = MAX_LINKS  # Smaller than any count that the limits refuse.


def reparse(old: Document, text: str) -> Document:
    """Gives the same result as `parse(text)`."""
    lines = split_lines(text)
    if lines == old.lines:
        return old
    try:
        content = None if old.refusal or len(lines) > MAX_LINES else _patched(old, lines)
    except (TooComplexError, RecursionError):
        content = None
    return parse(text, old.flavor) if content is None else Document(lines, old.flavor, content)


def _patched(old: Document, lines: list[str]) -> Content | None:
    """None where the edit may reach beyond its region."""
    before = old.content
    shorter = min(len(lines), len(old.lines))
    same_head = next(compress(count(), map(ne, lines, old.lines)), shorter)
    same_tail = next(compress(count(), map(ne, reversed(lines), reversed(old.lines))), shorter)
    changed_end = len(old.lines) - min(same_tail, shorter - same_head)
    growth = len(lines) - len(old.lines)

    # After a blank line, a top-level block owes nothing to what came before it.
    restarts = [line for line in before.starts if line > 0 and not old.lines[line - 1].strip(" \t")]
    first = bisect_left(restarts, same_head) - 2
    last = bisect_right(restarts, changed_end)
    if first < 0 or (lines[0].startswith(("---", "+++")) and before.front_matter.last_line < 0):
        return None
    start = restarts[first]
    end = restarts[last] if last < len(restarts) else len(old.lines)
    # One more block is parsed, to see that it still starts where it did.
    lookahead = restarts[last + 1] if last + 1 < len(restarts) else len(old.lines)
    region = lines[start - 1 : lookahead + growth]
    both = "\n".join([*region, *old.lines[start:lookahead]])
    if "$$" in both or len(both) > _MAX_REGION_SIZE:
        return None  # Such a marker can pair with one anywhere.
    if "%%" in both or ("[[" in both and any("%%" in line for line in lines)):
        return None  # So can this, and a wiki link decides whether the pair is a comment.

    found = read_content(region, old.flavor, True, before.references)
    offset, region_end = start - 1, end + growth - start + 1
    if end < len(old.lines) and region_end not in found.starts:
        return None
    was_defined = _definitions(before.links, start, end)
    if was_defined != _definitions(found.links, 0, region_end) or len(found.references) > len(
        before.references
    ):
        return None

    def splice(
        items: list[Item], new: list[Item], line_of: Callable[[Item], int], moved: Callable[[Item, int], Item]
    ) -> list[Item]:
        tail = items[bisect_left(items, end, key=line_of) :]
        return [
            *items[: bisect_left(items, start, key=line_of)],
            *(moved(item, offset) for item in new if line_of(item) < region_end),
            *([moved(item, growth) for item in tail] if growth else tail),
        ]

    return Content(
        splice(before.blocks, found.blocks, lambda block: block.line, _moved_block),
        splice(before.headings, found.headings, lambda heading: heading.line, _moved_heading),
        splice(before.links, found.links, lambda link: link.span.line, _moved_link),
        splice(before.marks, found.marks, lambda mark: mark.line, _moved_mark),
        splice(
            before.folds, found.folds, lambda fold: fold[0], lambda fold, by: (fold[0] + by, fold[1] + by)
        ),
        splice(before.starts, found.starts, lambda line: line, lambda line, by: line + by),
        before.front_matter,
        before.references,
    )


def _definitions(links: list[Link], start: int, end: int) -> list[tuple[str, str]]:
    return [
        (link.label, link.destination)
        for link in links
        if link.kind == "definition" and start <= link.span.line < end
    ]


def _moved_span(span: Span, by: int) -> Span:
    return Span(span[0] + by, span[1], span[2] + by, span[3])


def _moved_block(block: Block, by: int) -> Block:
    return Block(block.type, block.line + by, block.last_line + by, block.text)


def _moved_heading(heading: Heading, by: int) -> Heading:
    span = _moved_span(heading.title_span, by)
    return heading._replace(line=heading.line + by, last_line=heading.last_line + by, title_span=span)


def _moved_mark(mark: Anchor, by: int) -> Anchor:
    return mark._replace(line=mark.line + by)


def _moved_link(link: Link, by: int) -> Link:
    text, destination, label = (span and _moved_span(span, by) for span in link[6:9])
    return Link(*link[:5], _moved_span(link.span, by), text, destination, label)
