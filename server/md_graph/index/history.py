"""Reads of the change history."""

from __future__ import annotations

from md_graph.index.reader import Change, Reader
from md_graph.index.rows import Row


class History:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def rows(self, sql: str, *parameters: object) -> list[Row]:
        """A query of the table `changes`, which cannot be joined with the index's tables."""
        return self._reader.rows(sql, *parameters)

    def changes_before(self, until: float, since: float, limit: int = -1) -> list[Change]:
        return self._reader.changes_before(until, since, limit)

    def changes_of(self, path: str) -> list[Change]:
        return self._reader.changes_of(path)

    def moves(self) -> list[Row]:
        return self._reader.moves()
