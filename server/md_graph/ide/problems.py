"""What an editor lists after a check: what `md-graph check` reports."""

from __future__ import annotations

from typing import NamedTuple

from md_graph.query.view import View


class SkippedFile(NamedTuple):
    path: str
    message: str


def skipped_files(view: View) -> list[SkippedFile]:
    """Those that are not indexed, or only in part. Each makes `check` fail."""
    return [
        SkippedFile(
            file.path, f"This file is not checked{'' if file.skipped else ' in full'}: {file.warning}"
        )
        for file in view.reader.warnings()
    ]
