"""The link graph. No edge stores its target: a key narrows the candidates, and the resolver decides."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator
from typing import NamedTuple

from md_graph.index.reader import Reader
from md_graph.links.destination import SAME_FILE, keys_of_names, keys_on_host, link_key, target_keys
from md_graph.links.resolver import Resolver, Target
from md_graph.model import Edge
from md_graph.query.documents import Documents
from md_graph.text import caseless


class Reference(NamedTuple):
    source: str
    edge: Edge
    target: Target


class LinkGraph:
    def __init__(self, reader: Reader, documents: Documents, resolver: Resolver) -> None:
        self._reader = reader
        self._documents = documents
        self._resolver = resolver
        self._tree = resolver.tree

    def link_files(self) -> list[str]:
        """The sites' settings files that hold links, such as a `nav`."""
        return sorted({path for site in self._tree.sites() for path in site.link_files})

    def outbound(self, path: str, *, needs_web: bool = True) -> list[Reference]:
        resolve = self._resolver.resolve
        return [
            Reference(path, edge, resolve(path, edge.kind, edge.destination))
            for edge in self._documents.edges(path, needs_web=needs_web)
        ]

    @functools.cached_property
    def _unindexed_edges(self) -> dict[str | None, list[tuple[str, Edge]]]:
        by_key: dict[str | None, list[tuple[str, Edge]]] = {}
        for path in {*self._documents.overridden, *self.link_files()}:
            for edge in self._documents.edges(path):
                by_key.setdefault(link_key(edge.kind, edge.destination), []).append((path, edge))
        return by_key

    def edges_with_keys(self, keys: Collection[str]) -> Iterator[tuple[str, Edge]]:
        overridden = self._documents.overridden
        yield from (found for found in self._reader.edges_with_keys(keys) if found[0] not in overridden)
        for key in keys:
            yield from self._unindexed_edges.get(key, ())

    def keys_to(self, path: str, resolver: Resolver | None = None) -> set[str]:
        """The keys of all links from other files that may lead to this one, in the tree of `resolver`."""
        tree = (resolver or self._resolver).tree
        keys = keys_of_names(tree.names(path)).union(*map(target_keys, [path, *self._symlinks.get(path, ())]))
        hosts = {site.host for site in tree.sites() if site.host}
        return keys.union(*(keys_on_host(host, keys) for host in hosts)) - {SAME_FILE}

    @functools.cached_property
    def _symlinks(self) -> dict[str | None, list[str]]:
        links: dict[str | None, list[str]] = {}
        for link in self._reader.linked_documents():
            links.setdefault(self._tree.real_path(link), []).append(link)
        return links

    def _fragment_links(self, path: str) -> Iterator[tuple[str, Edge]]:
        """`#fragment` in the file itself, and in the files that it includes."""
        includes = (edge for edge in self._documents.edges(path) if edge.kind == "include")
        included = (self._resolver.resolve(path, edge.kind, edge.destination) for edge in includes)
        for source in {path, *(target.path for target in included if target.is_file)}:
            edges = self._documents.edges(source)
            yield from ((source, edge) for edge in edges if edge.destination.startswith(("#", "?")))

    def _label_links(self, path: str) -> list[tuple[str, Edge]]:
        """`#label` in another page, where labels are global."""
        labels = {"#" + caseless(name.text) for name in self._tree.names(path) if name.kind == "label"}
        if not labels:
            return []
        overridden = self._documents.overridden
        indexed = [found for found in self._reader.fragment_links() if found[0] not in overridden]
        found = [*indexed, *self._unindexed_edges.get(SAME_FILE, ())]
        return [
            (source, edge)
            for source, edge in found
            if source != path and caseless(edge.destination) in labels
        ]

    def inbound(self, path: str, resolver: Resolver | None = None) -> list[Reference]:
        """The links that lead to a file, its own included, in the order of their sources."""
        resolve = (resolver or self._resolver).resolve
        candidates = {*self._fragment_links(path), *self._label_links(path)}
        candidates.update(self.edges_with_keys(self.keys_to(path, resolver)))
        references = []
        for source, edge in candidates:
            target = resolve(source, edge.kind, edge.destination)
            if target.path == path and target.status == "found":
                references.append(Reference(source, edge, target))
        return sorted(references, key=lambda reference: (reference.source, reference.edge.span))
