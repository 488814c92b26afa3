"""`#tags` in running text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from md_graph.syntax.templates import MASKED_CHARACTERS

if TYPE_CHECKING:
    from markdown_it.rules_inline import StateInline

# Letters of any script, emoji, `_`, `-`, and `/` for nesting. Not ASCII or CJK punctuation.
_PUNCTUATION = r"!-/:-@\[-`{-~\u00a0-\u00bf\u2010-\u206f\u3000-\u303f\uff00-\uff0f\uff1a-\uff20"
_LETTER = rf"[^\s{_PUNCTUATION}{MASKED_CHARACTERS}]"
_TAG = re.compile(rf"#([_-]*+{_LETTER}++(?:[_/-]++{_LETTER}++)*+)(?![^{{}}\n]{{0,80}}\}})")
_NUMBER = re.compile(r"[\d/_-]+")
_HEXADECIMAL = re.compile(r"[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8}", re.IGNORECASE)
_REPEATED_DIGITS = re.compile(r"(.)\1+|(?:(.)\2){3,4}|(..)\3+")


def is_tag_name(name: str) -> bool:
    """`#123` is an issue, and `#ff0000` and `#fff` are colours. `#cafe` is a tag."""
    if _NUMBER.fullmatch(name) or not _TAG.fullmatch("#" + name):
        return False
    return not (_HEXADECIMAL.fullmatch(name) and (not name.isalpha() or _REPEATED_DIGITS.fullmatch(name)))


def tag(state: StateInline, silent: bool) -> bool:
    """Notes a tag, and consumes nothing: its text is read as any other."""
    start = state.pos
    if silent or state.linkLevel > 0 or (start > 0 and not state.src[start - 1].isspace()):
        return False
    found = _TAG.match(state.src, start, state.posMax)
    if found and is_tag_name(found[1]):
        state.push("tag", "", 0).meta["name_at"] = found.span(1)
    return False
