"""The project as one request sees it: an index snapshot, the disk, and the asker's open documents."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from md_graph.index.reader import Reader
from md_graph.index.rows import display_title
from md_graph.links.destination import SAME_FILE, link_key, name_key, target_keys
from md_graph.links.paths import is_outside, without_suffix
from md_graph.links.resolver import Resolver, Target
from md_graph.links.tree import EntryKind
from md_graph.model import Anchor, Edge, Flavor, is_markdown
from md_graph.project.ignore import repository_root
from md_graph.project.sites import Site
from md_graph.project.walk import ABSENT, stamp_of
from md_graph.sync.loading import read_bytes
from md_graph.sync.scope import Scope
from md_graph.syntax.document import Document, parse, split_lines
from md_graph.text import decode, well_formed

_parse_recent = functools.lru_cache(maxsize=4)(parse)


class OpenDocument(Protocol):
    @property
    def is_new(self) -> bool:
        """It has never been on disk."""

    def document(self, flavor: Flavor) -> Document: ...


class Reference(NamedTuple):
    source: str
    edge: Edge
    target: Target


class View:
    """`saved=True` looks past drafts to the files as saved: an editor's positions refer to those."""

    def __init__(
        self,
        scope: Scope,
        reader: Reader,
        opened: Mapping[str, OpenDocument] | None = None,
        *,
        saved: bool = False,
        is_complete: bool = True,
    ) -> None:
        self.scope = scope
        self.root = scope.root
        self.reader = reader
        self.is_complete = is_complete
        self.resolver = Resolver(self)
        self.opened = opened or {}
        self.drafts = reader.drafts()
        self._saved = saved
        self.overridden = self.opened.keys() | (self.drafts if saved else ())
        self._unwritten = {path for path, document in self.opened.items() if document.is_new}
        self._unwritten.update(() if saved else self.drafts)
        self._children: dict[str, dict[str, EntryKind]] = {}
        self._documents: dict[str, Document | None] = {}
        self._named: Callable[[str], list[str]] = functools.cache(reader.named)

    @functools.cached_property
    def mount(self) -> str:
        top = repository_root(self.root)
        return "" if top in (None, self.root) else self.root.relative_to(top or self.root).as_posix()

    def children(self, folder: str) -> Mapping[str, EntryKind]:
        if folder not in self._children:
            prefix = f"{folder}/" if folder else ""
            below = [path[len(prefix) :] for path in self._unwritten if path.startswith(prefix)]
            children: dict[str, EntryKind] = {
                rest.split("/")[0]: "folder" if "/" in rest else "file" for rest in below
            }
            self._children[folder] = children | _list_folder(self.root / folder)
        return self._children[folder]

    def real_path(self, path: str) -> str | None:
        if not os.path.exists(self.root / path):
            return None
        real = Path(os.path.realpath(self.root / path))
        return Path(os.path.relpath(real, self.root)).as_posix() if real.anchor == self.root.anchor else None

    def named(self, key: str) -> Sequence[str]:
        indexed = [
            path for path in self._named(key) if path not in self.drafts or os.path.exists(self.root / path)
        ]
        return sorted({*indexed, *(path for path in self._unwritten if name_key(path) == key)})

    def aliased(self, key: str) -> Sequence[str]:
        indexed = [path for path in self.reader.aliased(key) if path not in self.overridden]
        return indexed + [path for path in self.overridden if key in self._aliases(path)]

    def _aliases(self, path: str) -> list[str]:
        if path not in self.overridden:
            return self.reader.aliases(path)
        document = self.document(path)
        return [name_key(alias) for alias in document.content.front_matter.aliases] if document else []

    def anchors(self, path: str) -> Sequence[Anchor] | None:
        record = self.reader.file(path) if self.is_complete and path not in self.overridden else None
        if record:
            return None if record.skipped else self.reader.anchors(record)
        document = self.document(path)
        return document.anchors if document and not document.refusal else None

    def site(self, path: str) -> Site:
        return self.scope.sites.of(path)

    def text(self, path: str) -> str | None:
        """A file that is not indexed is read from disk, but never one outside the project."""
        if is_outside(path) or not is_markdown(path):
            return None
        if self.is_complete and (record := self.reader.file(path)) and not record.skipped:
            return self.reader.source(record, saved=self._saved)
        stamp = stamp_of(self.root, path)
        if stamp is ABSENT or stamp.obstacle or stamp.size > self.scope.config.max_file_size:
            return None
        try:
            return decode(read_bytes(self.root, path, stamp.size)) if self.real_path(path) == path else None
        except OSError:
            return None

    def document(self, path: str) -> Document | None:
        if path in self.opened:
            return self.opened[path].document(self.scope.flavor(path))
        if path not in self._documents:
            text = self.text(path)
            self._documents[path] = None if text is None else _parse_recent(text, self.scope.flavor(path))
        return self._documents[path]

    def lines(self, path: str) -> list[str]:
        document = self.document(path) if path in self.opened else None
        return document.lines if document else split_lines(self.text(path) or "")

    def title(self, path: str) -> str:
        if path in self.overridden and (document := self.document(path)):
            return display_title(path, document)
        record = self.reader.file(path)
        return (record.title if record else "") or without_suffix(path.rpartition("/")[2])

    def edges_from(self, path: str) -> list[Edge]:
        if path not in self.overridden:
            return self.reader.edges_from(path)
        document = self.document(path)
        return document.edges if document else []

    def outbound(self, path: str) -> list[Reference]:
        resolve = self.resolver.resolve
        return [
            Reference(path, edge, resolve(path, edge.kind, edge.destination))
            for edge in self.edges_from(path)
        ]

    def edges_with_keys(self, keys: Collection[str]) -> Iterator[tuple[str, Edge]]:
        yield from (found for found in self.reader.edges_with_keys(keys) if found[0] not in self.overridden)
        for path in self.overridden:
            edges = self.edges_from(path)
            yield from ((path, edge) for edge in edges if link_key(edge.kind, edge.destination) in keys)

    def keys_to(self, path: str) -> set[str]:
        """The keys of all links from other files that may lead to this one."""
        names = [path, *self._symlinks.get(path, ())]
        return set(self._aliases(path)).union(*map(target_keys, names)) - {SAME_FILE}

    @functools.cached_property
    def _symlinks(self) -> dict[str | None, list[str]]:
        links: dict[str | None, list[str]] = {}
        for link in self.reader.linked_documents():
            links.setdefault(self.real_path(link), []).append(link)
        return links

    def inbound(self, path: str, resolver: Resolver | None = None) -> list[Reference]:
        """The links that lead to a file, its own included, in the order of their sources."""
        resolve = (resolver or self.resolver).resolve
        own = [
            (path, edge)
            for edge in self.edges_from(path)
            if link_key(edge.kind, edge.destination) == SAME_FILE
        ]
        keys = self.keys_to(path)
        references = [
            Reference(source, edge, target)
            for source, edge in [*own, *self.edges_with_keys(keys)]
            if (target := resolve(source, edge.kind, edge.destination)).path == path
            and target.status == "found"
        ]
        return sorted(references, key=lambda reference: (reference.source, reference.edge.span))


def _list_folder(folder: Path) -> dict[str, EntryKind]:
    try:
        with os.scandir(folder) as entries:
            return {
                entry.name: "symlink" if entry.is_symlink() else "folder" if entry.is_dir() else "file"
                for entry in entries
                if entry.name.isascii() or well_formed(entry.name) == entry.name
            }
    except (OSError, ValueError):
        return {}
