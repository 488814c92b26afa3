"""Blanking the parts of a text that can hold no link and no anchor, for a parse that needs nothing else."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable

from md_graph.syntax.dialect import Dialect

# After a blank line, a line without indentation ends every list, quote, table and paragraph before it.
_BETWEEN_PARTS = re.compile(r"(?<=\n\n)(?=[^\s])")
# What starts a link or an anchor, and what may open or close something that spans several parts.
_MATTERS = r"[\[<>^{$%#]|```|~~~|^[ \t*+\d.)-]*(?:=+|-+)[ \t]*$"


@functools.lru_cache(maxsize=64)
def _matters(dialect: Dialect) -> Callable[[str], object] | None:
    """None for a dialect whose rules may start anywhere, or look at the blocks beside theirs."""
    starts = [rule.starts for rule in (*dialect.block_rules, *dialect.inline_rules)]
    if dialect.finish or not dialect.is_local or None in starts:
        return None
    return re.compile(
        "|".join([_MATTERS, *map(re.escape, "".join(filter(None, starts)))]), re.MULTILINE
    ).search


def skim(text: str, dialect: Dialect) -> str:
    """Every line keeps its number."""
    matters = _matters(dialect)
    # Where text comes before the first heading, the number of blocks decides whether that is the title.
    if matters is None or not _opens_with_heading(text):
        return text
    parts = _BETWEEN_PARTS.split(text)
    return "".join(
        part if index == 0 or matters(part) else "\n" * part.count("\n") for index, part in enumerate(parts)
    )


def _opens_with_heading(text: str) -> bool:
    if text.startswith("---\n"):
        front_matter, _, text = text.partition("\n---\n")
        if "\n\n" in front_matter:
            return False
    return text.lstrip("\n").startswith(("# ", "## "))
