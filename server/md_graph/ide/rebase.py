"""Keeping a relative link on a target that no file shows, when the link itself moves."""

from __future__ import annotations

from collections.abc import Mapping

from md_graph.links.destination import is_placeholder, split
from md_graph.links.resolver import Resolver
from md_graph.links.tree import moved_path
from md_graph.paths import has_suffix, is_outside, join, parent, relative
from md_graph.query.check import problem_of
from md_graph.query.graph import Reference
from md_graph.query.view import View


def rebased(
    view: View, after: Resolver, reference: Reference, new_source: str, moves: Mapping[str, str]
) -> str | None:
    """The new path of a link to something generated or undecided. None if it stays as it is.

    A link that is reported as broken stays: where it was meant to lead is unknown.
    """
    source, edge, target = reference
    written = split(edge.kind, edge.destination)[0]
    if source == new_source or not _is_relative(reference, written) or problem_of(view, reference):
        return None
    old_route, new_route = _route(view.resolver, source), _route(after, new_source)
    is_address = edge.kind != "include" and (not has_suffix(written) or written.endswith(".html"))
    if is_address and old_route and new_route and edge.kind != "file_ref":
        if moved_path(target.path, moves) != target.path:  # The target goes along, in the same folder.
            return None
        wanted, base = join(parent(old_route).strip("/"), written), parent(new_route).strip("/")
    elif target.path == join(parent(source), written):
        wanted, base = moved_path(target.path, moves), parent(new_source)
    else:  # It starts from a folder of the site, wherever the page is.
        return None
    if join(base, written) == wanted:
        return None
    path = relative(wanted, base)
    if written.startswith("./") and not is_outside(path):
        path = f"./{path}"
    return f"{path}/" if written.endswith("/") else path


def _is_relative(reference: Reference, written: str) -> bool:
    _, edge, target = reference
    if target.status not in ("missing", "undecided") or not target.path or is_placeholder(written):
        return False
    if edge.kind in ("wiki", "component"):  # Without dots, these may be names.
        return written.startswith(("./", "../"))
    return bool(written) and not written.startswith("/") and edge.kind not in ("name_ref", "base_ref")


def _route(resolver: Resolver, page: str) -> str | None:
    return resolver.finder_for(resolver.tree.site(page)).route_of(page)
