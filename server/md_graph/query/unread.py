"""The documents that could not be read whole."""

from __future__ import annotations

from md_graph.index.reader import FileRecord
from md_graph.query.view import View


def unread_files(view: View) -> list[FileRecord]:
    return view.reader.warnings()
