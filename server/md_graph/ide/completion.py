"""Completion. A link that is still being typed is not one to the parser, so its line is read here."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal, NamedTuple
from urllib.parse import unquote

from md_graph.ide.cursor import is_in_code
from md_graph.links.destination import is_external, name_key, split
from md_graph.links.spelling import Style, spell_path, wiki_fragment
from md_graph.model import Form, Match, Span, is_markdown, without_suffix
from md_graph.paths import is_outside, join
from md_graph.query.view import View
from md_graph.syntax.document import Document
from md_graph.text import caseless, has_in_order

MAX_ITEMS = 100
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".bmp", ".ico")
_WIKI = re.compile(r"(!?)\[\[([^\[\]|]*)$")
_INLINE = re.compile(r"(?:(!)\[[^\[\]]*)?\]\( *(?:<([^<>]*)|([^\s()<]*))$")
_DEFINITION = re.compile(r"^[ >]*\[[^\^\]][^\]]*\]:() *(?:<([^<>]*)|(\S*))$")
_ATTRIBUTE = re.compile(r"""<\w[^<>]*\s(?:href|(src))=["']([^"'<>]*)$""")
_LABEL = re.compile(r"(?:\]\[|\[(\^))([^\[\]]*)$")


class Item(NamedTuple):
    label: str
    kind: Literal["file", "folder", "anchor", "label"]
    detail: str
    text: str
    span: Span


def complete(view: View, path: str, document: Document, line: int, column: int) -> list[Item]:
    before = document.lines[line][max(0, column - 500) : column] if line < len(document.lines) else ""
    if is_in_code(document, line) or before.count("`") % 2:
        return []
    at = Span(line, column, line, column)
    items: Iterator[Item] = iter(())
    if match := _WIKI.search(before):
        items = _Completer(view, path, document, Style("wiki"), at, bool(match[1])).items(match[2])
    elif match := _INLINE.search(before) or _DEFINITION.search(before):
        typed = match[3] if match[2] is None else match[2]
        items = _Completer(
            view, path, document, Style("inline", typed, match[2] is not None), at, bool(match[1])
        ).items(typed)
    elif match := _ATTRIBUTE.search(before):
        items = _Completer(view, path, document, Style("html", match[2]), at, False).items(match[2])
    elif match := _LABEL.search(before):
        items = _labels(document, match[2], at, footnotes=bool(match[1]))
    return list({item.text: item for item in islice(items, MAX_ITEMS)}.values())


def _labels(document: Document, typed: str, at: Span, *, footnotes: bool) -> Iterator[Item]:
    for (is_footnote, _), link in reversed(document.definitions.items()):
        if is_footnote == footnotes and _fits(link.text, typed):
            yield Item(link.text, "label", link.destination, link.text, at.part(-len(typed), 0))


def _fits(name: str, typed: str) -> bool:
    return has_in_order(caseless(name), caseless(typed))


class _Completer:
    def __init__(
        self, view: View, path: str, document: Document, style: Style, at: Span, is_image: bool
    ) -> None:
        self._view, self._path, self._document = view, path, document
        self._style, self._at, self._is_image = style, at, is_image

    def items(self, typed: str) -> Iterator[Item]:
        if is_external(self._style.kind, typed):
            return iter(())
        if "#" in typed:
            return self._anchors(typed)
        return self._notes(typed) if self._style.kind == "wiki" else self._paths(typed)

    def _anchors(self, typed: str) -> Iterator[Item]:
        view, kind = self._view, self._style.kind
        path, fragment = split(kind, typed)
        target = view.resolver.resolve_path(self._path, kind, path)
        anchors = view.documents.anchors(target.path) if target.is_file and is_markdown(target.path) else None
        by_title = view.resolver.goes_by_name(self._path, kind)
        habits = [link.written for link in self._document.content.links if "#%" in link.written]
        style = self._style._replace(written=habits[0].partition("#")[2]) if habits else self._style
        span = self._at.part(-len(typed.partition("#")[2]), 0)
        heading_lines = {anchor.line for anchor in anchors or () if anchor.kind == "heading"}
        for anchor in anchors or ():
            name = wiki_fragment(anchor) if by_title else anchor.name
            is_usable = anchor.kind == "heading" or anchor.kind == ("block" if by_title else "id")
            is_usable = is_usable and (anchor.kind == "heading" or anchor.line not in heading_lines)
            if name and is_usable and (_fits(name, fragment) or _fits(anchor.title, fragment)):
                yield Item(name, "anchor", anchor.title, style.encode(name), span)

    def _by_name(self, typed: str, *, assets: bool) -> list[str]:
        return self._view.reader.names_like(name_key(typed), 2 * MAX_ITEMS, assets=assets)

    def _notes(self, typed: str) -> Iterator[Item]:
        view, span = self._view, self._at.part(-len(typed), 0)
        assets = self._by_name(typed, assets=True) if self._is_image or typed else []
        notes = self._by_name(typed, assets=False)
        aliased = view.reader.aliases_like(caseless(typed), MAX_ITEMS) if typed else []
        for path in chain(assets, notes, aliased) if self._is_image else chain(notes, aliased, assets):
            name = spell_path(
                view.resolver, self._path, "wiki", path, without_suffix(typed), Match("", form="name")
            )
            if name and (path in aliased or _fits(name, typed)):
                yield Item(name, "file", path, name, span)

    def _paths(self, typed: str) -> Iterator[Item]:
        view, span = self._view, self._at.part(-len(typed), 0)
        written_folder = typed[: typed.rfind("/") + 1]
        folder, name = unquote(written_folder), unquote(typed[len(written_folder) :])
        like, form = self._habit()
        style = self._style._replace(written=typed or like)
        start = folder or ("/" if like.startswith("/") else "")
        prefix = written_folder or start or ("./" if like.startswith("./") else "")
        if folder or not start:
            yield from self._in_folder(start, name, prefix, form, style, span)
        if folder in ("", "/", "./"):
            for path in self._by_name(name, assets=self._is_image):
                spelled = spell_path(
                    view.resolver, self._path, style.kind, path, prefix + "_", Match("", form=form)
                )
                if spelled and self._is_wanted(path) and path != self._path:
                    yield Item(spelled, "file", self._detail(path), style.encode_path(spelled), span)

    def _in_folder(
        self, start: str, typed: str, prefix: str, form: Form, style: Style, span: Span
    ) -> Iterator[Item]:
        finder, site = self._view.resolver.finder, self._view.tree.site(self._path)
        places = (
            finder.locate(join(base, start))
            for base in site.starts(
                self._view.resolver.finder_for(site), self._path, style.kind, start + "_._"
            )
        )
        folder = next((place.path for place in places if place and place.is_folder), "..")
        children = {} if is_outside(folder) else self._view.tree.children(folder)
        names = [name for name in children if _fits(name, typed) and (name[0] != "." or typed[:1] == ".")]
        for name in sorted(names, key=lambda name: (not caseless(name).startswith(caseless(typed)), name)):
            path = join(folder, name)
            if children[name] == "folder":
                if not self._view.scope.rules.skips_folder(path):
                    yield Item(name + "/", "folder", "", f"{prefix}{style.encode(name)}/", span)
            elif self._is_wanted(name) and path != self._path:
                if is_markdown(name) and form != "exact":
                    name = without_suffix(name) + (".html" if form == "html" else "")
                yield Item(name, "file", self._detail(path), prefix + style.encode(name), span)

    def _is_wanted(self, name: str) -> bool:
        return not self._is_image or name.lower().endswith(_IMAGE_SUFFIXES)

    def _detail(self, path: str) -> str:
        return self._view.documents.title(path) if is_markdown(path) else ""

    def _habit(self) -> tuple[str, Form]:
        """How this document's links to other documents usually start and end."""
        starts: Counter[str] = Counter()
        forms: Counter[Form] = Counter()
        local = (link for link in self._document.content.links if link.kind in ("inline", "definition"))
        for link in islice((link for link in local if not is_external(link.kind, link.destination)), 30):
            match = self._view.resolver.resolve_path(
                self._path, link.kind, split(link.kind, link.destination)[0]
            ).match
            if match and not link.destination.startswith("../"):
                starts[next((start for start in ("/", "./") if link.destination.startswith(start)), "")] += 1
            if match and is_markdown(match.path) and match.form in ("exact", "suffix", "html"):
                forms[match.form] += 1
        return max(starts, key=starts.__getitem__, default=""), max(
            forms, key=forms.__getitem__, default="exact"
        )
