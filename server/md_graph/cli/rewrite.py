"""The only code that writes users' files."""

from __future__ import annotations

import codecs
import contextlib
import os
import shutil
import tempfile
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from pathlib import Path

from md_graph.errors import RefusedEditError
from md_graph.model import TextEdit
from md_graph.syntax.document import split_lines
from md_graph.text import decode


def edited_bytes(root: Path, path: str, expected: Sequence[str], edits: Sequence[TextEdit]) -> bytes:
    """Works on bytes, so that a BOM, line ends and whatever is not UTF-8 stay as they are."""
    data = (root / path).read_bytes()
    if split_lines(decode(data)) != expected:
        raise RefusedEditError(f"{path} changed while the move was planned. Run the command again.")
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    lines = data[len(bom) :].splitlines(keepends=True)
    for span, text in sorted(edits, reverse=True):
        line = lines[span.line]
        lines[span.line] = (
            line[: _offset(line, span.column)] + text.encode() + line[_offset(line, span.end_column) :]
        )
    return bom + b"".join(lines)


def _offset(line: bytes, column: int) -> int:
    """The longest prefix that decodes to `column` characters."""
    return (
        bisect_right(
            range(len(line) + 1), column, key=lambda size: len(line[:size].decode("utf-8", "replace"))
        )
        - 1
    )


def move_and_write(root: Path, old: str, new: str, contents: Mapping[str, bytes]) -> None:
    """All or nothing. `contents` is by the paths before the move."""
    try:
        with contextlib.ExitStack() as clean_up:
            staged = {path: _stage(root / path, data, clean_up) for path, data in contents.items()}
            with contextlib.ExitStack() as undo:
                for path, (replacement, original) in staged.items():
                    os.replace(replacement, root / path)
                    undo.callback(os.replace, original, root / path)
                for folder in reversed((root / new).parents):
                    if not folder.exists():
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                os.rename(root / old, root / new)
                undo.pop_all()
            for _, original in staged.values():  # Those inside a moved folder went along with it.
                if original.is_relative_to(root / old):
                    clean_up.callback(os.unlink, root / new / original.relative_to(root / old))
    except OSError as error:
        raise RefusedEditError(f"Cannot move {old}: {error}. Nothing was changed.") from error


def _stage(path: Path, data: bytes, clean_up: contextlib.ExitStack) -> tuple[Path, Path]:
    """The new content and a copy of the old, beside the file: renaming them then needs no space."""
    staged = []
    for _ in range(2):
        descriptor, name = tempfile.mkstemp(".tmp", ".md-graph-", path.parent)
        os.close(descriptor)
        staged.append(Path(name))
        clean_up.callback(staged[-1].unlink, missing_ok=True)
    replacement, original = staged
    shutil.copy2(path, original)
    with replacement.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    shutil.copymode(path, replacement)
    return replacement, original
