"""Renaming a file by giving a link to it a new path, which is read as the link's own path is."""

from __future__ import annotations

import posixpath

from md_graph.errors import RefusedEditError
from md_graph.ide.move import plan_move
from md_graph.ide.plan import Plan
from md_graph.links.resolver import Resolver
from md_graph.links.tree import ChangedTree, moved_path
from md_graph.model import LinkKind, Match
from md_graph.paths import file_name, join, parent, relative
from md_graph.publishers.addresses import without_ending
from md_graph.query.view import View


def rename_file(view: View, source: str, kind: LinkKind, match: Match, written: str, name: str) -> Plan:
    if match.form not in ("route", "id") or view.documents.is_document(name):
        old, new = _by_path(view, source, match, written, name)
        return plan_move(view, {old: new})
    old, new = _by_address(view, match, written, name)
    moves = {old: new}
    after = Resolver(ChangedTree(view.tree, moves))
    if not after.resolve_path(source, kind, name).reaches(moved_path(match.path, moves)):
        raise RefusedEditError(
            f"Moving {old} to {new} would not publish it at '{name}'. "
            "Change its front matter or the site's settings instead."
        )
    return plan_move(view, moves)


def _by_path(view: View, source: str, match: Match, written: str, name: str) -> tuple[str, str]:
    old = parent(match.path) if match.form == "index" else match.path
    site_root = view.tree.site(source).root
    if match.form == "name" and not name.startswith(("./", "../")):
        base = site_root if "/" in name else parent(old)
    elif match.form not in ("name", "route", "id") and name.startswith("/") == written.startswith("/"):
        base = match.base
    else:
        base = site_root if name.startswith("/") else parent(source)
    new = join(base, name.removesuffix(".html") if match.form == "html" else name)
    is_folder = match.is_folder or match.form == "index"
    return old, new if is_folder else _with_suffix_of(view, old, new)


def _by_address(view: View, match: Match, written: str, name: str) -> tuple[str, str]:
    """The file takes the same steps among the folders as its address does."""
    old_address, new_address = (without_ending(each).strip("/") for each in (written, name))
    steps = relative(new_address, parent(old_address))
    stem = posixpath.splitext(file_name(match.path))[0]
    if stem.lower() in view.tree.site(match.path).index_stems:
        return parent(match.path), join(parent(parent(match.path)), steps)
    new = join(parent(match.path), steps)
    # A number or a date before the name is no part of the address, and stays.
    prefix = stem.removesuffix(file_name(old_address)) if stem.endswith(file_name(old_address)) else ""
    return match.path, _with_suffix_of(view, match.path, join(parent(new), prefix + file_name(new)))


def _with_suffix_of(view: View, old: str, new: str) -> str:
    is_document = view.documents.is_document
    has_suffix = is_document(new) if is_document(old) else posixpath.splitext(new)[1] != ""
    return new if has_suffix else new + posixpath.splitext(old)[1]
