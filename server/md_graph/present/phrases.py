"""Saying a phrase in the project's language."""

from __future__ import annotations

from md_graph.present.phrase_book import PHRASES
from md_graph.project.config import LANGUAGES


class _Count(int):
    """Its format specification is a noun, which it puts in the plural where needed."""

    def __format__(self, noun: str) -> str:
        if not noun:
            return str(int(self))
        return f"1 {noun}" if self == 1 else f"{int(self)} {noun}s"


class Phrases:
    def __init__(self, language: str) -> None:
        self._column = LANGUAGES.index(language)

    def __call__(self, key: str, **values: object) -> str:
        counted = {name: _Count(value) if isinstance(value, int) else value for name, value in values.items()}
        return PHRASES[key][self._column].format(**counted)
