"""Completion of what a link finds by name: notes, notes that do not exist yet, and a generator's labels."""

from __future__ import annotations

from collections.abc import Iterator

from md_graph.ide.habits import habit_of
from md_graph.ide.suggestion import MAX_ITEMS, Suggestion, fits
from md_graph.index.lookups import Lookups
from md_graph.links.destination import link_key, lookup_text, name_key, split
from md_graph.model import LinkKind, NameKind
from md_graph.query.view import View
from md_graph.text import caseless

_MAX_CANDIDATES = 2 * MAX_ITEMS


def notes(view: View, source: str, typed: str, *, is_embed: bool) -> Iterator[Suggestion]:
    habit = habit_of(view, source, "wiki")
    named = view.reader.names_like(name_key(typed), _MAX_CANDIDATES)
    assets = (
        view.reader.names_like(name_key(typed), _MAX_CANDIDATES, assets=True) if is_embed or typed else []
    )
    called = [*_called(view, "alias", typed), *_called(view, "title", typed)] if typed else []
    paths = [*assets, *named, *called] if is_embed else [*named, *called, *assets]
    for path in dict.fromkeys(paths):
        name = habit.spell(view, source, "wiki", path, typed)
        if name and (path in called or path in named or fits(name, typed)) and _is_in_folder(name, typed):
            yield Suggestion(name, "file", path, name, typed)


def _is_in_folder(name: str, typed: str) -> bool:
    return "/" not in typed or fits(name, typed)


def _called(view: View, kind: NameKind, typed: str) -> list[str]:
    found = Lookups(view.reader, ()).names_holding([kind], lookup_text(kind, typed), MAX_ITEMS)
    return [path for path, _ in found]


def unwritten_notes(view: View, source: str, typed: str, line: int) -> Iterator[Suggestion]:
    """The names that other wiki links give, and that no note has yet."""
    read_anew = view.documents.overridden | {source}
    destinations = Lookups(view.reader, read_anew).wiki_destinations(link_key("wiki", typed) or "")
    for path in sorted(read_anew):
        for edge in view.documents.edges(path):
            is_being_typed = path == source and edge.span.line == line and edge.written.startswith(typed)
            if edge.kind == "wiki" and not is_being_typed:
                destinations.append(edge.destination)
    seen = set()
    for destination in destinations:
        name = split("wiki", destination)[0]
        if name and caseless(name) not in seen and fits(name, typed):
            seen.add(caseless(name))
            if view.resolver.resolve_path(source, "wiki", name).match is None:
                yield Suggestion(name, "file", "Does not exist yet", name, typed)


def site_labels(
    view: View, source: str, kind: LinkKind, typed: str, prefix: str = ""
) -> Iterator[Suggestion]:
    """The labels and ids that a link of this kind reaches when it is written `prefix` + name."""
    overridden = view.documents.overridden
    found = [(path, name) for path in sorted(overridden) for name in view.documents.names(path)]
    found += Lookups(view.reader, overridden).names_holding(("label", "id"), caseless(typed), _MAX_CANDIDATES)
    for path, name in found:
        if name.kind in ("label", "id") and fits(name.text, typed):
            target = view.resolver.resolve(source, kind, prefix + name.text)
            if target.path == path and target.is_file and not target.is_broken:
                yield Suggestion(name.text, "label", path, name.text, typed)
