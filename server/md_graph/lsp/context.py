"""What a request works with, and the conversion of its positions."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from lsprotocol import types

from md_graph.errors import MdGraphError
from md_graph.lsp.buffers import BOM, Buffer
from md_graph.lsp.positions import from_units, to_units
from md_graph.lsp.projects import Project
from md_graph.model import Location, Problem, Span, TextEdit
from md_graph.query.view import View
from md_graph.syntax.document import Document, parse

SEVERITIES = {"error": 1, "warning": 2, "information": 3, "hint": 4}


class Context:
    def __init__(
        self, project: Project, path: str, view: View, buffers: Mapping[str, Buffer], encoding: str
    ) -> None:
        self.project = project
        self.path = path
        self.view = view
        self.buffers = buffers
        self._encoding = encoding
        self.lines = functools.lru_cache(maxsize=4)(view.documents.lines)

    @property
    def document(self) -> Document:
        return self.view.documents.get(self.path) or parse("")

    def require_whole_graph(self) -> None:
        if not self.view.is_complete and self.project.storage != "documents":
            raise self.project.workspace.error or MdGraphError("The index is being rebuilt. Try again.")

    def _line(self, path: str, line: int) -> tuple[str, int]:
        """The line as the client has it, and how many characters it has before ours begins."""
        lines = self.lines(path)
        text = lines[line] if line < len(lines) else ""
        return (
            (BOM + text, 1)
            if line == 0 and path in self.buffers and self.buffers[path].has_bom
            else (text, 0)
        )

    def cursor(self, position: types.Position) -> tuple[int, int]:
        text, hidden = self._line(self.path, position.line)
        return position.line, max(0, from_units(text, position.character, self._encoding) - hidden)

    def _position(self, path: str, line: int, column: int) -> types.Position:
        if column == 0 and line > 0:
            return types.Position(line, 0)
        text, hidden = self._line(path, line) if column or path in self.buffers else ("", 0)
        return types.Position(line, to_units(text, column + hidden, self._encoding))

    def range(self, span: Span, path: str | None = None) -> types.Range:
        path = path or self.path
        return types.Range(self._position(path, *span[:2]), self._position(path, *span[2:]))

    def location(self, location: Location) -> types.Location:
        return types.Location(self.project.uri(location.path), self.range(location.span, location.path))

    def text_edit(self, edit: TextEdit, path: str | None = None) -> types.TextEdit:
        buffer = self.buffers.get(path or self.path)
        return types.TextEdit(
            self.range(edit.span, path), edit.text.replace("\n", buffer.line_end if buffer else "\n")
        )

    def diagnostic(self, problem: Problem) -> types.Diagnostic:
        return types.Diagnostic(
            range=self.range(problem.span, problem.path),
            message=problem.message,
            severity=types.DiagnosticSeverity(SEVERITIES[problem.severity]),
            code=problem.code,
            source="md-graph",
        )
