"""Bounds that keep one file from taking all the time or memory. Each is far above real use."""

from __future__ import annotations

MAX_NESTING = 100
MAX_LINES = 200_000
MAX_BRACKETS = 200_000
MAX_MARKUP = 1_000_000
MAX_LINKS = 50_000
MAX_TOKENS = 1_000_000


class TooComplexError(Exception):
    """Never leaves the syntax package: a parse turns it into the document's `refusal`."""


def check_counts(text: str) -> None:
    """Refuse by counting, before any parsing."""
    if len(text) < MAX_LINKS:
        return
    counts = [
        (text.count("\n"), MAX_LINES, "lines"),
        (text.count("](") + text.count("]]"), MAX_LINKS, "links"),
        (text.count("[") + text.count("<"), MAX_BRACKETS, "opening brackets"),
        (sum(map(text.count, "*_~`&\\$!]%")) + 4 * text.count("|"), MAX_MARKUP, "markup characters"),
    ]
    for count, limit, what in counts:
        if count > limit:
            raise TooComplexError(f"more than {limit:,} {what}")
