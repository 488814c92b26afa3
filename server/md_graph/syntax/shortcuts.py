"""Ways to skip work that cannot change markdown-it's result. A property test holds them to that."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, Literal, TypeVar

from markdown_it import MarkdownIt, helpers
from markdown_it.common.utils import asciiTrim
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

from md_graph.syntax.dialect import BlockRule, InlineRule
from md_graph.syntax.limits import MAX_TOKENS, TooComplexError

Rule = TypeVar("Rule", bound=Callable[..., bool])
PlainTest = Callable[[str], object]

# The characters that markdown-it's own rules can start at. A rule that is not listed is tried everywhere.
_BLOCK_STARTS = {
    "fence": "`~",
    "blockquote": ">",
    "hr": "*-_",
    "list": "*+-0123456789",
    "reference": "[",
    "html_block": "<",
    "heading": "#",
}
_INLINE_STARTS = {
    "escape": "\\",
    "backticks": "`",
    "strikethrough": "~",
    "emphasis": "*_",
    "link": "[",
    "image": "!",
    "autolink": "<",
    "html_inline": "<",
    "entity": "&",
}
# Common uses of a start character that change nothing, as long as only these rules start at it.
_HARMLESS_USES = {
    "_": ({"emphasis"}, r"(?<=[^\W_])_++(?=[^\W_])"),
    "`": ({"backticks"}, r"`[^`\s][^`\n]*+`(?!`)"),
    "!": ({"image", "wiki"}, r"!(?!\[)"),
    "%": ({"comment"}, r"%(?!%)"),
    "#": ({"tag"}, r"(?<=\S)#"),
}

# No escape, no character reference, and parentheses at most one deep.
_DESTINATION = r"(?:[^\x00-\x20\x7f()<\\&]++|&(?![#\w]++;)|\([^\x00-\x20\x7f()\\&]*+\))++"
_SIMPLE_LINK = re.compile(rf"\[([^\[\]\n]*+)\]\(({_DESTINATION})\)")
_SIMPLE_DESTINATION = re.compile(rf"{_DESTINATION}(?=[)\s]|\Z)", re.ASCII)


class _BlockToken(Token):
    """Making markdown-it's own tokens takes a tenth of a parse. This one sets only what differs."""

    map = None
    content = markup = info = ""
    block = True

    def __init__(self, kind: str, tag: str, level: int) -> None:
        self.type, self.tag, self.level, self.meta = kind, tag, level, {}


class _BlockState(StateBlock):
    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        token = _BlockToken(ttype, tag, self.level - 1 if nesting < 0 else self.level)
        self.level += nesting
        self.tokens.append(token)
        return token


def _parse_blocks(source: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> None:
    state = _BlockState(source, md, env, tokens)
    md.block.tokenize(state, 0, state.lineMax)


def add_shortcuts(md: MarkdownIt, blocks: Sequence[BlockRule], inlines: Sequence[InlineRule]) -> PlainTest:
    """Try only the rules that can start at a character, instead of every rule everywhere.

    This replaces attributes that markdown-it does not promise to keep, so pyproject.toml bounds its version.
    """
    block_starts = _BLOCK_STARTS | {rule.name: rule.starts for rule in blocks if rule.starts}
    inline_starts = _INLINE_STARTS | {rule.name: rule.starts for rule in inlines}
    block_chains = {
        chain: [_block_dispatcher(*_by_first_character(md.block.ruler, chain, block_starts))]
        for chain in ("", "paragraph", "reference", "blockquote", "list")
    }
    block_chains[""] = [_with_one_line_paragraphs(block_chains[""][0], block_starts, blocks)]
    inline_rules, text_rules = _by_first_character(md.inline.ruler, "", inline_starts)
    for character, rules in inline_rules.items():
        inline_rules[character] = [rule for rule in rules if rule not in text_rules]
    is_plain = _plain_test(inline_starts)
    link_rule = dict(zip(md.inline.ruler.get_active_rules(), md.inline.ruler.getRules(""), strict=True))[
        "link"
    ]
    inline_rules["["].insert(inline_rules["["].index(link_rule), _simple_link(is_plain))
    inline_chains = {"": [_inline_dispatcher(inline_rules, text_rules[0])]}
    delimiter_chains = {"": [_delimiter_pass(md.inline.ruler2.getRules(""))]}
    vars(md.block.ruler)["getRules"] = block_chains.__getitem__
    vars(md.inline.ruler)["getRules"] = inline_chains.__getitem__
    vars(md.inline.ruler2)["getRules"] = delimiter_chains.__getitem__
    vars(md.block)["parse"] = _parse_blocks
    vars(md.options)["get"] = dict(md.options).get
    md.inline.terminator_re = re.compile(f"[{re.escape(''.join(inline_rules) + ']')}]")
    vars(md)["helpers"] = SimpleNamespace(
        parseLinkDestination=parse_destination,
        parseLinkLabel=helpers.parseLinkLabel,
        parseLinkTitle=helpers.parseLinkTitle,
    )
    return is_plain


def _plain_test(starts: dict[str, str]) -> PlainTest:
    """Matches text in which no inline rule would do anything."""
    options = [f"[^{re.escape(''.join(sorted(set(''.join(starts.values())))))}]++"]
    for character, (known_rules, pattern) in _HARMLESS_USES.items():
        if {name for name, characters in starts.items() if character in characters} <= known_rules:
            options.append(pattern)
    return re.compile(f"(?:{'|'.join(options)})*+").fullmatch


def _simple_link(is_plain: PlainTest) -> Callable[[StateInline, bool], bool]:
    """Most links are `[plain text](path)`, whose text markdown-it would scan three times."""

    def rule(state: StateInline, silent: bool) -> bool:
        found = _SIMPLE_LINK.match(state.src, state.pos, state.posMax)
        if found is None or not is_plain(found[1]):
            return False
        if not silent:
            opener = state.push("link_open", "a", 1)
            opener.attrs = {"href": found[2]}
            opener.meta = {"at": found.span(), "text_end": found.end(1)}
            for index, piece in enumerate(found[1].split("`")):
                if piece:
                    state.push("code_inline" if index % 2 else "text", "", 0).content = piece
            state.push("link_close", "a", -1)
        state.pos = found.end()
        return True

    return rule


def parse_destination(source: str, start: int, end: int) -> Any:
    """markdown-it goes character by character, which takes seconds on an embedded image."""
    simple = _SIMPLE_DESTINATION.match(source, start, end)
    if simple is None:
        return helpers.parseLinkDestination(source, start, end)
    return SimpleNamespace(ok=True, pos=simple.end(), str=simple[0])


def _by_first_character(
    ruler: Ruler[Rule], chain: str, starts: dict[str, str]
) -> tuple[dict[str, list[Rule]], list[Rule]]:
    names = dict(zip(ruler.getRules(""), ruler.get_active_rules(), strict=True))
    rules = [(rule, starts.get(names[rule])) for rule in ruler.getRules(chain)]
    characters = {character for _, first in rules for character in first or ""}
    table = {
        character: [rule for rule, first in rules if first is None or character in first]
        for character in characters
    }
    return table, [rule for rule, first in rules if first is None]


def _block_dispatcher(table: dict[str, list[Rule]], anywhere: list[Rule]) -> Callable[..., bool]:
    def dispatch(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        if len(state.tokens) > MAX_TOKENS:
            raise TooComplexError(f"more than {MAX_TOKENS:,} structural elements")
        start = state.bMarks[line] + state.tShift[line]
        for rule in table.get(state.src[start : start + 1], anywhere):
            if rule(state, line, end_line, silent):
                return True
        return False

    return dispatch


def _with_one_line_paragraphs(
    dispatch: Callable[..., bool], starts: dict[str, str], rules: Sequence[BlockRule]
) -> Callable[..., bool]:
    """A line that starts no other block, before a blank line, needs no look for tables or underlines."""
    if any(rule.starts is None for rule in rules):
        return dispatch
    special = set("".join(starts.values()))

    def rule(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        if not state.isEmpty(line + 1) or state.src[start] in special or state.is_code_block(line):
            return dispatch(state, line, end_line, silent)
        state.line = line + 1
        state.push("paragraph_open", "p", 1).map = [line, line + 1]
        text = state.push("inline", "", 0)
        text.content, text.map = asciiTrim(state.src[start : state.eMarks[line]]), [line, line + 1]
        state.push("paragraph_close", "p", -1)
        return True

    return rule


def _delimiter_pass(rules: list[Callable[[StateInline], None]]) -> Callable[[StateInline], None]:
    """These rules pair emphasis marks and tidy up after them, and most text has none."""

    def run(state: StateInline) -> None:
        if "*" in state.src or "_" in state.src or "~" in state.src:
            for rule in rules:
                rule(state)

    return run


def _inline_dispatcher(table: dict[str, list[Rule]], text: Rule) -> Callable[..., bool]:
    def dispatch(state: StateInline, silent: bool) -> bool:
        rules = table.get(state.src[state.pos])
        if rules is None:
            return text(state, silent)
        for rule in rules:  # noqa: SIM110 - any() is slower
            if rule(state, silent):
                return True
        return False

    return dispatch
