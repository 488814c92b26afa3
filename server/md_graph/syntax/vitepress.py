"""VitePress's ways to take in other files: `<!--@include: a.md-->` and `<<< a.js`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from md_graph.syntax.containers import EVERY_BLOCK, first_character
from md_graph.syntax.dialect import BlockRule, InlineRule
from md_graph.syntax.found import block_link, push_found, push_inline_link

# After the path may come a region, a range of lines and a title: `a.js#setup{1,3} [Setup]`.
_PATH = r"([^\s#{\[<>]++(?: [^\s#{\[<>]++)*+)"
_INCLUDE = re.compile(r"<!--\s*@include:[ \t]*((?:(?!\s*-->)[^\n#{<>])++)[^\n<>]*?-->")
_INCLUDE_ALONE = re.compile(_INCLUDE.pattern + r"[ \t]*")
_SNIPPET_LINE = re.compile(rf"<<<[ \t]*{_PATH}.*")
_REGION = re.compile(r"#([\w-]+)")
_LINE_NUMBERS = re.compile(r"\{([0-9]{0,9}),([0-9]{0,9})\}")


def _whole_line(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
    start, end = first_character(state, line), state.eMarks[line]
    found = _INCLUDE_ALONE.fullmatch(state.src, start, end) or _SNIPPET_LINE.fullmatch(state.src, start, end)
    if found is None or state.is_code_block(line):
        return False
    if not silent:
        push_found(state, line, line + 1, [block_link(state, "include", line, *found.span(1))])
        state.line = line + 1
    return True


def _in_text(state: StateInline, silent: bool) -> bool:
    found = _INCLUDE.match(state.src, state.pos, state.posMax)
    if found is None:
        return False
    if not silent:
        push_inline_link(state, "include", found.span(), found.span(1))
    state.pos = found.end()
    return True


def included_lines(options: str, lines: Sequence[str]) -> range | None:
    """`#name` takes the lines between `#region name` and `#endregion name`, and `{3,5}` takes those lines."""
    if region := _REGION.match(options):
        marker = re.compile(rf"#(?:end)?region {re.escape(region[1])}(?![\w-])")
        marked = [number for number, line in enumerate(lines) if marker.search(line)]
        return range(marked[0] + 1, marked[1]) if len(marked) > 1 else None
    numbers = _LINE_NUMBERS.match(options)
    return range(int(numbers[1] or 1) - 1, int(numbers[2] or len(lines))) if numbers else None


INCLUDE_LINE = BlockRule("include_line", "<", _whole_line, EVERY_BLOCK, before="html_block")
INLINE_INCLUDE = InlineRule("include", "<", _in_text, before="html_inline")
