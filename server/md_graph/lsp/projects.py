"""Which project each workspace folder and each document belongs to."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from md_graph.errors import StorageError
from md_graph.lsp.buffers import Buffer
from md_graph.lsp.uris import to_path, to_uri
from md_graph.project.ignore import repository_root
from md_graph.project.root import can_store, create_store, has_store, nearest_project
from md_graph.sync.syncer import Storage
from md_graph.text import well_formed
from md_graph.workspace import LiveWorkspace


class Project:
    def __init__(
        self, root: Path, spelled: Path, storage: Storage, on_change: Callable[[Project], None]
    ) -> None:
        self.root = root
        self.storage = storage
        self.folders: set[str] = set()  # The URIs of the workspace folders that it serves.
        self.buffers: dict[str, Buffer] = {}
        self._spelled = spelled  # The root as the editor knows it, perhaps through a symbolic link.
        self.workspace = LiveWorkspace(root, storage, lambda: on_change(self))

    def uri(self, path: str) -> str:
        buffer = self.buffers.get(path)
        return buffer.uri if buffer else to_uri(self._spelled / path)

    def relative(self, real: Path) -> str:
        return well_formed(real.relative_to(self.root).as_posix())


class Projects:
    def __init__(self, on_change: Callable[[Project], None]) -> None:
        self._on_change = on_change
        self._projects: dict[tuple[Path, Storage], Project] = {}
        self._open: dict[str, tuple[Project, str]] = {}

    def __iter__(self) -> Iterator[Project]:
        return iter(list(self._projects.values()))

    def add_folder(self, uri: str) -> None:
        given = to_path(uri)
        folder = given and Path(os.path.realpath(given))
        if given is None or folder is None or not os.path.isdir(folder):
            return
        root = nearest_project(folder)
        if root is None or _is_too_wide(root):
            root = folder
        if _is_too_wide(root):
            return
        if not has_store(root) and can_store(root):
            with contextlib.suppress(StorageError):  # The index is then kept in memory.
                create_store(root)
        self._project(root, given, folder, "editor").folders.add(uri)

    def remove_folder(self, uri: str) -> None:
        for project in self:
            project.folders.discard(uri)

    def locate(self, uri: str) -> tuple[Project, str]:
        """A document's project and its path there. A file outside the workspace gets one for itself."""
        if uri in self._open:
            return self._open[uri]
        given = to_path(uri)
        if given is None:
            nowhere = Path(os.path.abspath(os.devnull))
            return self._project(nowhere, nowhere, nowhere, "documents"), f"untitled-{abs(hash(uri))}.md"
        real = Path(os.path.realpath(given))
        if found := self.holding(real):
            return found
        root = nearest_project(real.parent)
        if root and not _is_too_wide(root):
            project = self._project(root, given.parent, real.parent, "editor")
        else:
            root = repository_root(real.parent) or real.parent
            project = self._project(root, given.parent, real.parent, "documents")
        return project, project.relative(real)

    def holding(self, real: Path) -> tuple[Project, str] | None:
        serving = [project for project in self if project.folders and real.is_relative_to(project.root)]
        project = max(serving, key=lambda project: len(project.root.parts), default=None)
        return (project, project.relative(real)) if project else None

    def belongs_elsewhere(self, uri: str) -> bool:
        """Whether a change of workspace folders has given an open document another project."""
        path = to_path(uri)
        found = path and self.holding(Path(os.path.realpath(path)))
        return found is not None and found != self._open[uri]

    def open(self, buffer: Buffer) -> tuple[Project, str]:
        project, path = self._open[buffer.uri] = self.locate(buffer.uri)
        project.buffers[path] = buffer
        return project, path

    def buffer(self, uri: str) -> Buffer | None:
        project, path = self._open.get(uri, (None, ""))
        return project.buffers.get(path) if project else None

    def close(self, uri: str) -> None:
        if uri in self._open:
            project, path = self._open.pop(uri)
            project.buffers.pop(path, None)
            project.workspace.withdraw_draft(path)

    def retire_unused(self) -> None:
        for key, project in list(self._projects.items()):
            if not project.folders and not project.buffers:
                del self._projects[key]
                project.workspace.close(0)

    def _project(self, root: Path, given: Path, real: Path, storage: Storage) -> Project:
        if (root, storage) not in self._projects:
            spelled = Path(os.path.normpath(given / os.path.relpath(root, real)))
            spelled = spelled if Path(os.path.realpath(spelled)) == root else root
            self._projects[root, storage] = Project(root, spelled, storage, self._on_change)
        return self._projects[root, storage]


def _is_too_wide(folder: Path) -> bool:
    return folder in (Path(os.path.realpath(os.path.expanduser("~"))), Path(folder.anchor))
