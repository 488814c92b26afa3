"""The edits that go with moving files and folders."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping

from md_graph.errors import RefusedEditError
from md_graph.ide.relink import Relinker
from md_graph.links.destination import is_placeholder, split, target_keys
from md_graph.links.resolver import Resolver
from md_graph.links.spelling import spell_path
from md_graph.links.tree import ChangedTree, moved_path
from md_graph.model import Edge, TextEdit, is_markdown
from md_graph.paths import is_outside, is_within, join, parent, relative
from md_graph.project.root import STORE
from md_graph.query.view import View


def check_move(view: View, old: str, new: str) -> None:
    for path in (old, new):
        real_folder = os.path.realpath(view.root / parent(path))
        if not path or is_outside(path) or not (view.root / real_folder).is_relative_to(view.root):
            raise RefusedEditError(f"{path or '.'} is not inside the project {view.root}. Move it by hand.")
        if path.split("/")[0] in (STORE, ".git"):
            raise RefusedEditError(f"{path} is not a document of the project. Move it by hand.")
    if is_within(new, old):
        raise RefusedEditError(f"{old} cannot be moved onto or into itself. Choose another place.")
    folder, _, name = new.rpartition("/")
    is_respelled = old.casefold() == new.casefold() and name not in view.tree.children(folder)
    if os.path.lexists(view.root / new) and not is_respelled:
        raise RefusedEditError(f"{new} exists already. Remove it first, or choose another name.")


def move_edits(view: View, moves: Mapping[str, str]) -> dict[str, list[TextEdit]]:
    """Files are named by their old paths."""
    for old, new in moves.items():
        check_move(view, old, new)
    relinker, after = Relinker(view, moves), Resolver(ChangedTree(view.tree, moves))
    for source, edge in sorted(set(_affected_links(view, moves))):
        if (path := _new_path(view, after, moves, source, edge)) is not None:
            relinker.set_path(source, edge, path)
    relinker.mend_fragments()
    return relinker.edits()


def _affected_links(view: View, moves: Mapping[str, str]) -> Iterator[tuple[str, Edge]]:
    """Links in what moves, links to it, and links that its new name might capture."""
    keys: set[str] = set()
    pending = list(moves)
    for path in pending:
        folder, _, name = path.rpartition("/")
        is_folder = view.tree.children(folder).get(name) == "folder"
        keys |= target_keys(path, is_folder=is_folder) | target_keys(
            moved_path(path, moves), is_folder=is_folder
        )
        if is_folder:
            pending += [f"{path}/{child}" for child in view.tree.children(path)]
        elif is_markdown(path):
            keys |= view.graph.keys_to(path)
            yield from ((path, edge) for edge in view.documents.edges(path))
    yield from view.graph.edges_with_keys(keys)


def _new_path(view: View, after: Resolver, moves: Mapping[str, str], source: str, edge: Edge) -> str | None:
    written = split(edge.kind, edge.destination)[0]
    was = view.resolver.resolve(source, edge.kind, edge.destination)
    new_source = moved_path(source, moves)
    if was.status == "undecided" and was.path and not written.startswith("/") and not is_placeholder(written):
        # A route of the site that no file backs keeps its place too.
        folder = parent(new_source)
        return (
            None
            if join(folder, written) == was.path
            else relative(was.path, folder) + "/" * written.endswith("/")
        )
    if was.match is None:
        return None
    wanted = moved_path(was.path, moves)
    now = after.resolve_path(new_source, edge.kind, written)
    # Not every tool follows a title, so a link that gave the file's name goes on doing so.
    is_by_title_now = now.match is not None and now.match.form == "title" != was.match.form
    if now.reaches(wanted) and now.problem in (None, was.problem) and not is_by_title_now:
        return None
    spelling = spell_path(after, new_source, edge.kind, wanted, written, was.match)
    if spelling is None:
        raise RefusedEditError(
            f"The link at {source}:{edge.span.line + 1} could not name {wanted}. Choose a plainer name."
        )
    return spelling
