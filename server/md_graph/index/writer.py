"""Writes, within one transaction."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Collection
from typing import Any, NamedTuple

from md_graph.index.reader import FileRecord, Reader
from md_graph.index.rows import Row, Rows, search_terms
from md_graph.links.destination import name_key
from md_graph.model import is_markdown
from md_graph.project.walk import Stamp

MAX_CHANGES = 100_000


class Version(NamedTuple):
    """One version of a file, ready to be stored. Without `rows`, the file is skipped."""

    path: str
    stamp: Stamp
    site: str  # Its fingerprint.
    digest: bytes = b""
    warning: str = ""
    saved: bytes = b""
    rows: Rows | None = None
    draft: bytes | None = None
    draft_owner: str | None = None


class Writer(Reader):
    def __init__(self, connection: sqlite3.Connection, searchable: bool) -> None:
        super().__init__(connection)
        self._searchable = searchable
        self._first_free = self._next_node = self.meta("next_node") or 1
        self._section_total = self.section_total()
        self._changes_at_start = connection.total_changes
        # FTS5 writes a segment whenever ids go backwards, so its rows wait here, to go in sorted.
        self._old_terms: dict[str, list[Row]] = {"nodes_fts": [], "sections_fts": []}
        self._new_terms: dict[str, list[Row]] = {"nodes_fts": [], "sections_fts": []}

    def set_meta(self, key: str, value: object) -> None:
        self._connection.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))

    def restamp(self, file: FileRecord, stamp: Stamp) -> None:
        self.rows("UPDATE files SET mtime_ns = ?, size = ?, ctime_ns = ? WHERE id = ?", *stamp[:3], file.id)

    def store(self, version: Version, replaced: FileRecord | None) -> None:
        if replaced:
            self.remove(replaced)
        rows, base = version.rows, self._next_node
        counts = (rows.title, base, len(rows.nodes), rows.link_count) if rows else ("", base, 0, 0)
        state = (version.site, version.digest, rows is None, version.warning, version.draft_owner)
        file_id = self._connection.execute(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (version.path, *version.stamp, *state, *counts, name_key(version.path)),
        ).lastrowid
        if rows is None:
            return
        self._next_node += len(rows.nodes)
        self._section_total += len(rows.sections)
        self._insert("sources", [(file_id, version.saved, version.draft)])
        self._insert(
            "doc_nodes", [(at, base + node[0], *node[1:]) for at, node in enumerate(rows.nodes, base)]
        )
        self._insert("doc_node_content", list(enumerate(rows.texts, base)))
        self._insert("sections", [(base + section[0], file_id, *section[1:]) for section in rows.sections])
        self._insert("symbols", [(base + symbol[0], *symbol[1:]) for symbol in rows.symbols])
        self._insert("anchors", [(file_id, ordinal, *anchor) for ordinal, anchor in enumerate(rows.anchors)])
        self._insert("edges", [(file_id, ordinal, *edge) for ordinal, edge in enumerate(rows.edges)])
        for table in ("names", "properties", "tags", "mentions"):
            self._insert(
                table, [(file_id, ordinal, *row) for ordinal, row in enumerate(getattr(rows, table))]
            )
        _queue_terms(self._new_terms, base, rows.node_terms, rows.section_terms)

    def remove(self, file: FileRecord) -> None:
        first, last = file.first_node, file.first_node + file.node_count - 1
        if self._searchable and file.node_count:
            if first >= self._first_free:
                self._flush_terms()
            texts = [node.text for node in self.nodes(first, file.node_count)]
            sql = "SELECT id - ?1, node_count, level, trail FROM sections WHERE id BETWEEN ?1 AND ?2"
            old_terms = search_terms(file.path, file.title, texts, self.rows(sql, first, last))
            _queue_terms(self._old_terms, first, *old_terms)
        deleted = self._connection.execute("DELETE FROM sections WHERE id BETWEEN ? AND ?", (first, last))
        self._section_total -= deleted.rowcount
        for table in ("doc_nodes", "doc_node_content", "symbols"):
            self.rows(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", first, last)
        for table in ("sources", "anchors", "edges", "names", "properties", "tags", "mentions"):
            self.rows(f"DELETE FROM {table} WHERE file_id = ?", file.id)
        self.rows("DELETE FROM files WHERE id = ?", file.id)

    def update_assets(self, added: Collection[str], removed: Collection[str]) -> None:
        rows = [(path, name_key(path), is_markdown(path)) for path in added]
        self._connection.executemany("REPLACE INTO assets VALUES (?, ?, ?)", rows)
        self._connection.executemany("DELETE FROM assets WHERE path = ?", [(path,) for path in removed])

    def add_change(
        self,
        at: float,
        path: str,
        kind: str,
        title: str,
        *,
        old_path: str | None = None,
        digest: bytes | None = None,
        details: dict[str, Any] | None = None,
    ) -> None:
        encoded = json.dumps(details, ensure_ascii=False) if details else None
        self._insert("changes", [(None, at, path, kind, title, old_path, digest, encoded)])

    def take_deletion(self, path: str, digest: bytes, title: str, since: float) -> str | None:
        """Withdraw the recent deletion that a new file is the other half of, and return its path."""
        sql = """SELECT id, path, digest FROM changes WHERE kind = 'deleted' AND at >= ?1 AND {} = ?2
            AND path != ?3 AND path NOT IN (SELECT path FROM files) LIMIT 200"""
        same_bytes = self.rows(sql.format("digest"), since, digest, path)
        same_title = self.rows(sql.format("title"), since, title, path)
        same_name = [row for row in [*same_bytes, *same_title] if name_key(row[1]) == name_key(path)]
        for change_id, old_path, _ in [
            *(row for row in same_name if row[2] == digest),
            *same_bytes,
            *same_name,
        ]:
            self.rows("DELETE FROM changes WHERE id = ?", change_id)
            return str(old_path)
        return None

    def flush(self) -> None:
        if self._connection.total_changes == self._changes_at_start:
            return
        self._flush_terms()
        self.set_meta("next_node", self._next_node)
        self.set_meta("sections", self._section_total)
        self.set_meta("last_indexed", time.time())
        self.rows("DELETE FROM changes WHERE id <= (SELECT max(id) FROM changes) - ?", MAX_CHANGES)

    def _flush_terms(self) -> None:
        for table, columns in (("nodes_fts", "content"), ("sections_fts", "heading, context, body")):
            values = ", ".join("?" * (columns.count(",") + 2))
            delete = f"INSERT INTO {table} ({table}, rowid, {columns}) VALUES ('delete', {values})"
            self._connection.executemany(delete, sorted(self._old_terms[table]))
            self._connection.executemany(
                f"INSERT INTO {table} (rowid, {columns}) VALUES ({values})", self._new_terms[table]
            )
            self._old_terms[table], self._new_terms[table] = [], []

    def _insert(self, table: str, rows: list[Row]) -> None:
        if rows:
            self._connection.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )


def _queue_terms(queues: dict[str, list[Row]], base: int, nodes: list[str], sections: list[Row]) -> None:
    queues["nodes_fts"] += enumerate(nodes, base)
    queues["sections_fts"] += [(base + section[0], *section[1:]) for section in sections]
