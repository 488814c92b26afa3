"""Jekyll. A link is an address, unless a Liquid tag or the relative-links plugin looks up a file."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

from md_graph.model import Doubt, LinkKind, Match, Name, without_suffix
from md_graph.paths import file_name, has_suffix, is_outside, is_within, join, parent, relative
from md_graph.publishers import jekyll_settings as reading
from md_graph.publishers.addresses import as_base, host_and_base, is_same_address, without_ending
from md_graph.publishers.finder import Finder
from md_graph.publishers.jekyll_routes import Entry, Routing
from md_graph.publishers.npm.redirects import host_redirects
from md_graph.publishers.settings import Settings, as_flag, as_table, as_text
from md_graph.publishers.site import OUTSIDE_SITE, Miss
from md_graph.publishers.templated import GENERATED, PARTIAL, TemplatedSite
from md_graph.publishers.walking import files_below
from md_graph.syntax.dialect import Dialect
from md_graph.syntax.document import Document
from md_graph.syntax.front_matter import FrontMatter, read_front_matter
from md_graph.syntax.kramdown import KRAMDOWN
from md_graph.syntax.template_text import body_start

_GENERATED_FILE = re.compile(
    r"(?:feed|atom)(?:/.*)?\.xml|sitemap\.xml|robots\.txt|redirects\.json|(?:.*/)?page/?\d+/?"
)
_REPOSITORY_FILES = (
    "README",
    "LICENSE",
    "LICENCE",
    "COPYING",
    "CODE_OF_CONDUCT",
    "CONTRIBUTING",
    "ISSUE_TEMPLATE",
)
_OTHER_PAGES = (".html", ".xml", ".json", ".txt")
_COMPILED = {".css": (".scss", ".sass"), ".js": (".coffee",)}
_THEME = Doubt("plugin", "The theme may supply this file.")
_UNREADABLE_PAGE = Doubt("unreadable-page", "An HTML page of this name is empty or too large to read.")
_COMPUTED_DEFINITION = re.compile(r"\[[^\[\]\n]*\}\}[^\[\]\n]*\]:")
_COMPUTED = Doubt("template", "Liquid fills in the destination.", "")
_LIQUID = Doubt("template", "Liquid writes reference definitions on this page.")
_TAG_KINDS = ("file_ref", "name_ref", "base_ref", "include")


@dataclass(frozen=True, kw_only=True)
class Jekyll(TemplatedSite):
    publisher = "jekyll"
    markers = ("_config.yml", "_config.yaml", "_config.toml")

    routing: Routing = field(default_factory=Routing)
    plugins: tuple[str, ...] = ()
    includes: str = "_includes"  # From the source folder.
    rewrites_in_collections: bool = False
    has_theme: bool = False
    is_base_known: bool = True  # GitHub Pages takes it from the repository's name.

    @classmethod
    def read(cls, settings: Settings) -> Self | None:
        if settings.marker and not reading.is_jekyll(settings):
            return None
        table = settings.table(settings.marker or "_config.yml")
        source, includes = as_text(table.get("source"), "."), as_text(table.get("includes_dir"), "_includes")
        domain = settings.text(join(source, "CNAME")).strip()
        host, base = host_and_base(as_text(table.get("url"), f"//{domain}"))
        plugins = reading.plugins(settings, table)
        return cls(
            root=settings.folder,
            sources=(settings.path(source),),
            public=(settings.path(source),),
            host=host,
            base=as_base(base + as_text(table.get("baseurl")).strip("/")),
            doubts=tuple(reading.doubts(settings, plugins)),
            layouts=(join(source, as_text(table.get("layouts_dir"), "_layouts")), join(source, includes)),
            host_redirects=tuple(host_redirects(settings, [settings.path(source)])),
            routing=Routing.read(table),
            plugins=tuple(plugins),
            includes=includes,
            rewrites_in_collections=as_flag(as_table(table.get("relative_links")).get("collections"), False),
            has_theme=bool(table.keys() & {"theme", "remote_theme"}),
            is_base_known="baseurl" in table
            or bool(domain)
            or not reading.is_on_github_pages(settings, table),
        )

    def with_base(self, base: str) -> Self:
        return dataclasses.replace(super().with_base(base), is_base_known=True)

    def syntax(self, path: str) -> Dialect:
        return KRAMDOWN

    def _in_source(self, path: str) -> str:
        return relative(path, self.sources[0])

    def _entry(self, path: str) -> Entry | None:
        return self.routing.entry(self._in_source(path)) if is_within(path, self.sources[0]) else None

    def names(self, path: str, document: Document) -> Iterator[Name]:
        entry, matter, own_path = self._entry(path), document.content.front_matter, self._in_source(path)
        if entry is None:
            return
        is_index = self._is_readme_index(entry, matter)
        if is_index:
            entry = entry._replace(path=join(parent(entry.path), "index.md"))
        elif matter.last_line < 0 and not self._needs_no_front_matter(entry):
            return
        route = self.base + self.routing.address(own_path, entry, matter)
        is_draft = not as_flag(self.routing.setting(own_path, entry, matter, "published"), True)
        if is_draft or not self.routing.has_output(entry):
            yield Name("redirect", route)
        else:
            yield Name("route", route)
        if entry.collection == "posts":
            yield Name("id", without_suffix(file_name(path)))
            yield Name("id", without_suffix(join("/".join(entry.categories), entry.path)))
        for old in matter.all("redirect_from") if "jekyll-redirect-from" in self.plugins else ():
            is_complete = old.endswith("/") or has_suffix(old)
            yield Name("redirect", self.base + old.lstrip("/") + ("" if is_complete else ".html"))

    def _is_readme_index(self, entry: Entry, matter: FrontMatter) -> bool:
        is_readme = without_suffix(file_name(entry.path)).upper() == "README"
        return is_readme and matter.last_line < 0 and "jekyll-readme-index" in self.plugins

    def _needs_no_front_matter(self, entry: Entry) -> bool:
        if entry.collection:
            return entry.collection in ("posts", "drafts")
        is_for_repository = without_suffix(entry.path).upper() in _REPOSITORY_FILES
        if is_for_repository and entry.path not in self.routing.included:
            return False
        return "jekyll-optional-front-matter" in self.plugins

    def starts(self, find: Finder, source: str, kind: LinkKind, path: str) -> Iterator[str]:
        if kind == "include":
            yield from (join(self.sources[0], self.includes), parent(source))
        elif kind == "file_ref":
            yield from (self.sources[0], join(self.sources[0], self.routing.collections_folder))
        else:
            yield from super().starts(find, source, kind, path)

    def locate(self, find: Finder, source: str, kind: LinkKind, path: str) -> Match | Miss:
        if "{{" in path:
            return Miss(_COMPUTED)
        if find.route_of(source) is not None:
            return self._on_site(find, source, kind, path)
        # The site has no such page. People read it on the code host, or as part of another page.
        if kind not in _TAG_KINDS and not is_within(source, join(self.sources[0], self.includes)):
            for base in ("", self.root) if path.startswith("/") else (parent(source),):
                if match := find.page(base, path):
                    return match
        if kind in _TAG_KINDS or path.startswith("/"):
            found = self._on_site(find, source, kind, path)
            is_rendered = kind not in _TAG_KINDS or "/_" in "/" + self._in_source(source)
            return found if isinstance(found, Match) or is_rendered else Miss(PARTIAL)
        is_plain_file = "/_" not in "/" + self._in_source(source)
        if is_plain_file and is_outside(join(parent(source), path)) and not find.is_document(path):
            return Miss(OUTSIDE_SITE)
        return Miss() if is_plain_file else find.page(parent(source), path) or Miss(PARTIAL)

    def _on_site(self, find: Finder, source: str, kind: LinkKind, path: str) -> Match | Miss:
        if kind == "name_ref":
            post = find.named("id", path.lstrip("/")) or Miss(why=f"No post is named '{path}'.")
            return self.checked(find, source, post)
        if kind in ("file_ref", "include"):
            files = (find.file(base, path) for base in self.starts(find, source, kind, path))
            match = next(filter(None, files), None)
            if match is None:
                expected = join(next(self.starts(find, source, kind, path)), path)
                is_from_theme = self.has_theme and (
                    kind == "include" or path.lstrip("/").startswith("assets/")
                )
                return Miss(_THEME if is_from_theme else next(iter(self.doubts), None), expected=expected)
            return match if kind == "include" else self.checked(find, source, match)
        if kind not in ("html", "base_ref") and (match := self._relative_link(find, source, path)):
            return self.checked(find, source, match)
        found = super().locate(find, source, kind, path)
        if isinstance(found, Miss) and not self.is_base_known and path.startswith("/") and kind != "base_ref":
            below_base = "/" + path[1:].partition("/")[2]
            if without_ending(below_base) != "/":
                found = self.served(find, below_base) or found
        if isinstance(found, Miss) and find.is_document(path) and not path.startswith("/"):
            exists = find.file(parent(source), path) is not None
            found = Miss(found.doubt, f"Jekyll does not publish or rewrite '{path}' here." if exists else "")
        return self.checked(find, source, found)

    def _relative_link(self, find: Finder, source: str, path: str) -> Match | None:
        entry = self._entry(source)
        if "jekyll-relative-links" not in self.plugins or entry is None:
            return None
        if entry.collection and not self.rewrites_in_collections:
            return None
        # The plugin knows a collection's files without the folder that holds all collections.
        shelf = join(self.sources[0], self.routing.collections_folder)
        folder = relative(parent(source), shelf if entry.collection else self.sources[0])
        for top in (self.sources[0], shelf):
            match = find.file(top if path.startswith("/") else join(top, folder), path)
            if match and self._entry(match.path):
                return match
        return None

    def is_published(self, find: Finder, page: str) -> bool:
        return super().is_published(find, page) or self._is_copied(find, page)

    def _is_copied(self, find: Finder, file: str) -> bool:
        entry = self._entry(file)
        if entry is None or not self.routing.has_output(entry) or entry.collection == "posts":
            return False
        if not file.endswith(".html") and not find.is_document(file):
            return True
        return find.route_of(file) is None and not body_start(find.text(file) or "")

    def served(self, find: Finder, url: str) -> Match | None:
        if page := find.route(url):
            return page
        if not url.startswith(self.base):
            return None
        path = url.removeprefix(self.base)
        for name in (path, join(path, "index.html"), path + ".html"):
            match = find.file(self.sources[0], name)
            if match and self._is_copied(find, match.path):
                return match._replace(form="route")
        others = find.remember("other pages", lambda: self._other_pages(find))
        route, file = others.get(without_ending(url), ("", ""))
        return (
            Match(file, form="route")
            if file and is_same_address(url, route)
            else self._in_collection(find, path)
        )

    def _in_collection(self, find: Finder, path: str) -> Match | None:
        """A file that is copied from a collection's folder."""
        names = path.split("/")
        for collection in self.routing.collections if has_suffix(path) else ():
            folder = join(self.sources[0], join(self.routing.collections_folder, f"_{collection.name}"))
            for start in range(len(names)):
                match = find.file(folder, "/".join(names[start:]))
                entry = self._entry(match.path) if match and self._is_copied(find, match.path) else None
                if match and entry and self.routing.static_address(entry) == path:
                    return match._replace(form="route")
        return None

    def _other_pages(self, find: Finder) -> dict[str, tuple[str, str]]:
        """The address and the file of each page that is not Markdown, by the address without its ending."""
        pages = {}
        for file in files_below(find, self.sources[0], _OTHER_PAGES):
            entry = self._entry(file)
            text = find.text(file) or "" if entry else ""
            if entry and body_start(text):
                matter, _, _ = read_front_matter(
                    text[: body_start(text) - 3].partition("\n")[2], "---", 0, False
                )
                suffix = "." + file.rpartition(".")[2]
                route = self.base + self.routing.address(self._in_source(file), entry, matter, suffix)
                for address in (*(self.base + old.lstrip("/") for old in matter.all("redirect_from")), route):
                    pages[without_ending(address)] = address, file
        return pages

    def not_served(self, find: Finder, url: str) -> Miss:
        miss = super().not_served(find, url)
        if miss.doubt or not url.startswith(self.base):
            return miss
        path = url.removeprefix(self.base)
        stem, dot, suffix = path.rpartition(".")
        sources = (find.file(self.sources[0], stem + each) for each in _COMPILED.get(dot + suffix, ()))
        if _GENERATED_FILE.fullmatch(path) or any(sources):
            return miss._replace(doubt=GENERATED)
        if self.has_theme and path.startswith("assets/") and dot + suffix in _COMPILED:
            return miss._replace(doubt=_THEME)
        unreadable = find.remember("unreadable pages", lambda: self._unreadable_pages(find))
        name = file_name(without_ending("/" + path)) or "index"
        return miss._replace(doubt=_UNREADABLE_PAGE) if f"{name}.html" in unreadable else miss

    def _unreadable_pages(self, find: Finder) -> set[str]:
        pages = files_below(find, self.sources[0], (".html",))
        return {file_name(file) for file in pages if self._entry(file) and not find.text(file)}

    def reference_doubt(self, find: Finder, source: str) -> Doubt | None:
        return _LIQUID if _COMPUTED_DEFINITION.search(find.text(source) or "") else None

    def anchor_doubt(self, find: Finder, page: str, fragment: str) -> Doubt | None:
        return GENERATED if fragment == "markdown-toc" else super().anchor_doubt(find, page, fragment)
