"""What the resolver needs to know of a project, and the same project after a move."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, Protocol

from md_graph.links.destination import name_key
from md_graph.model import Anchor
from md_graph.project.sites import Site, is_within

EntryKind = Literal["file", "folder", "symlink"]


class Tree(Protocol):
    """Paths are relative to the project, with `/`. One outside it starts with `..`."""

    @property
    def mount(self) -> str:
        """Where the project lies in its repository."""

    def children(self, folder: str) -> Mapping[str, EntryKind]: ...

    def real_path(self, path: str) -> str | None:
        """With symbolic links followed; None if nothing is there."""

    def named(self, key: str) -> Sequence[str]: ...

    def aliased(self, key: str) -> Sequence[str]: ...

    def anchors(self, path: str) -> Sequence[Anchor] | None:
        """None if the file cannot be read."""

    def site(self, path: str) -> Site: ...


def moved_path(path: str, moves: Mapping[str, str]) -> str:
    folder = path
    while folder and folder not in moves:
        folder = folder.rpartition("/")[0]
    return moves[folder] + path[len(folder) :] if folder else path


class ChangedTree:
    """A tree as it would be with files or folders moved, with files back, or with other anchors."""

    def __init__(
        self,
        base: Tree,
        moves: Mapping[str, str] | None = None,
        anchors: Mapping[str, Sequence[Anchor]] | None = None,
        restored: Sequence[str] = (),
    ) -> None:
        self._base = base
        self._moves = moves or {}
        self._origins = {new: old for old, new in self._moves.items()}
        self._anchors = anchors or {}
        self._arrivals: dict[str, dict[str, EntryKind]] = {}
        self._arrived_names: dict[str, list[str]] = {}
        self._children: dict[str, Mapping[str, EntryKind]] = {}
        for old, new in self._moves.items():
            folder, _, name = old.rpartition("/")
            self._arrive(new, base.children(folder).get(name, "file"))
        for path in restored:
            self._arrive(path, "file")

    def _arrive(self, path: str, kind: EntryKind) -> None:
        if kind != "folder":
            self._arrived_names.setdefault(name_key(path), []).append(path)
        while path:
            path, _, name = path.rpartition("/")
            self._arrivals.setdefault(path, {})[name] = kind
            kind = "folder"

    @property
    def mount(self) -> str:
        return self._base.mount

    def children(self, folder: str) -> Mapping[str, EntryKind]:
        if folder not in self._children:
            origin = moved_path(folder, self._origins)
            has_left = origin == folder and any(is_within(folder, old) for old in self._moves)
            prefix = f"{origin}/" if origin else ""
            before = {} if has_left else self._base.children(origin)
            stayed = {name: kind for name, kind in before.items() if prefix + name not in self._moves}
            self._children[folder] = stayed | self._arrivals.get(folder, {})
        return self._children[folder]

    def real_path(self, path: str) -> str | None:
        """A symbolic link does not follow a move, so none is trusted that one touches."""
        real = self._base.real_path(path)
        return real if real is not None and moved_path(real, self._moves) == real else None

    def named(self, key: str) -> Sequence[str]:
        paths = {moved_path(path, self._moves) for path in self._base.named(key)}
        return sorted(
            {path for path in paths if name_key(path) == key}.union(self._arrived_names.get(key, ()))
        )

    def aliased(self, key: str) -> Sequence[str]:
        return [moved_path(path, self._moves) for path in self._base.aliased(key)]

    def anchors(self, path: str) -> Sequence[Anchor] | None:
        origin = moved_path(path, self._origins)
        return self._anchors[origin] if origin in self._anchors else self._base.anchors(origin)

    def site(self, path: str) -> Site:
        site = self._base.site(moved_path(path, self._origins))
        root = moved_path(site.root, self._moves)
        return site._replace(root=root) if site.root and is_within(path, root) else self._base.site(path)
