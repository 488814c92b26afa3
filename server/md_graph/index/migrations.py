"""Bringing a database to the current format, in place and in one transaction."""

from __future__ import annotations

import sqlite3
from pathlib import Path

from md_graph.errors import NewerFormatError

FORMAT = 1


def read_format(connection: sqlite3.Connection) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise NewerFormatError(
            f"The index has format {version}, which is newer than the format {FORMAT} of this md-graph, "
            "and is left untouched. Upgrade md-graph."
        )
    return version


def migrate(connection: sqlite3.Connection) -> None:
    """Format 0 is an empty database, or the TypeScript tool's, which the files give back in full."""
    if read_format(connection) == FORMAT:
        return
    tables = connection.execute(
        "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'"
        " ORDER BY sql LIKE 'CREATE VIRTUAL%' DESC"
    ).fetchall()
    for kind, name in tables:
        connection.execute(f'DROP {kind} IF EXISTS "{name.replace(chr(34), chr(34) * 2)}"')
    # `executescript` would end the transaction.
    for statement in Path(__file__).with_name("schema.sql").read_text("utf-8").split(";\n"):
        connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT}")
