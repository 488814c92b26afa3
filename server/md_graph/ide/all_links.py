"""The links of every document in the project, also of those that the index leaves out."""

from __future__ import annotations

import codecs
import functools
from collections.abc import Collection, Iterable, Iterator, Sequence

from md_graph.links.destination import link_key
from md_graph.model import Edge
from md_graph.project.survey import Survey, survey
from md_graph.query.graph import Reference
from md_graph.query.view import View
from md_graph.syntax.document import Document, parse


class AllLinks:
    def __init__(self, view: View, also_folders: Iterable[str] = ()) -> None:
        """`also_folders` are read even where a survey would not enter."""
        self._view = view
        self._also_folders = also_folders
        self._indexed_lines = functools.lru_cache(maxsize=8)(view.documents.lines)

    @functools.cached_property
    def survey(self) -> Survey:
        return survey(self._view.root, self._also_folders)

    @functools.cached_property
    def _utf16_documents(self) -> dict[str, Document]:
        """The index holds no text of these. Their links cannot be mended, but they can be named."""
        found = {}
        for path in self._unindexed_paths | {file.path for file in self._view.reader.warnings()}:
            if path not in self._view.documents.opened and (text := self._utf16_text(path)):
                found[path] = parse(text, self._view.scope.dialect(path))
        return found

    def _utf16_text(self, path: str) -> str:
        if path not in self.survey.files:
            return ""
        try:
            with (self._view.root / path).open("rb") as file:
                mark = file.read(2)
                if mark not in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                    return ""
                return (mark + file.read(self._view.scope.config.max_file_size)).decode("utf-16", "replace")
        except OSError:
            return ""

    @functools.cached_property
    def _unindexed_paths(self) -> set[str]:
        documents = self._view.documents
        paths = set(filter(documents.is_document, self.survey.files))
        return paths - set(documents.paths()) - documents.overridden

    @functools.cached_property
    def _unindexed_edges(self) -> dict[str | None, list[tuple[str, Edge]]]:
        by_key: dict[str | None, list[tuple[str, Edge]]] = {}
        for path in self._unindexed_paths | self._utf16_documents.keys():
            for edge in self.edges(path):
                by_key.setdefault(link_key(edge.kind, edge.destination), []).append((path, edge))
        return by_key

    def edges(self, path: str) -> list[Edge]:
        document = self._utf16_documents.get(path)
        return document.edges if document else self._view.documents.edges(path)

    def lines(self, path: str) -> Sequence[str]:
        document = self._utf16_documents.get(path)
        return document.lines if document else self._indexed_lines(path)

    def outbound(self, path: str) -> list[Reference]:
        return list(self._resolved((path, edge) for edge in self.edges(path)))

    def with_keys(self, keys: Collection[str]) -> list[Reference]:
        return [*self._resolved(self._view.graph.edges_with_keys(keys)), *self._unindexed_with_keys(keys)]

    def inbound(self, path: str) -> list[Reference]:
        unindexed = self._unindexed_with_keys(self._view.graph.keys_to(path))
        return self._view.graph.inbound(path) + [
            each for each in unindexed if each.target.status == "found" and each.target.path == path
        ]

    def _unindexed_with_keys(self, keys: Collection[str]) -> Iterator[Reference]:
        return self._resolved(found for key in keys for found in self._unindexed_edges.get(key, ()))

    def _resolved(self, edges: Iterable[tuple[str, Edge]]) -> Iterator[Reference]:
        for source, edge in edges:
            yield Reference(source, edge, self._view.resolver.resolve(source, edge.kind, edge.destination))
