"""Hugo. A link is an address, unless `ref` or a render hook looks it up in the content tree."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from md_graph.model import Doubt, LinkKind, Match, Name
from md_graph.paths import ancestors, file_name, has_suffix, is_within, join, parent
from md_graph.publishers import hugo_settings as reading
from md_graph.publishers.addresses import as_base, follow, host_and_base, without_ending
from md_graph.publishers.finder import Finder
from md_graph.publishers.hugo_content import OTHER_FORMATS, ContentTree, mounted_file, places
from md_graph.publishers.hugo_routes import Page, Routing, front_matter_values, is_hidden
from md_graph.publishers.hugo_settings import LinkHook, Mount, at
from md_graph.publishers.npm.redirects import host_redirects
from md_graph.publishers.settings import Settings, as_flag, as_table, as_text
from md_graph.publishers.site import OUTSIDE_SITE, Edition, Miss
from md_graph.publishers.templated import GENERATED, PARTIAL, UNREADABLE, TemplatedSite
from md_graph.syntax.dialect import Dialect
from md_graph.syntax.document import Document
from md_graph.syntax.goldmark import goldmark
from md_graph.syntax.shortcodes import shortcodes

_GENERATED_FILE = re.compile(
    r"(?:.*/)?(?:index\.(?:xml|json)|sitemap\.xml|page/\d+/?)|robots\.txt|llms.*|404\.html"
)
_MAKES_ANCHORS = re.compile(
    r"\b(?:id|name)=|<h[1-6]|^#+ |\.Content\b|RenderShortcodes|readFile", re.MULTILINE
)
_SHORTCODE = Doubt("shortcode", "A shortcode's template decides this target.")
_HOOK = Doubt("hook", "The link render hook treats this destination in its own way.")
_MODULE = Doubt("plugin", "A theme, a module or a content adapter may supply this target.")


@dataclass(frozen=True, kw_only=True)
class Hugo(TemplatedSite):
    publisher = "hugo"
    markers = (
        *(f"{stem}.{suffix}" for stem in ("hugo", "config") for suffix in reading.SUFFIXES),
        *(f"config/_default/{stem}.{suffix}" for stem in ("hugo", "config") for suffix in reading.SUFFIXES),
    )
    index_stems = ("_index", "index")

    content: ContentTree = field(default_factory=ContentTree)
    routing: Routing = field(default_factory=Routing)
    hook: LinkHook = field(default_factory=LinkHook)
    static: tuple[Mount, ...] = ()
    assets: tuple[Mount, ...] = ()
    taxonomies: tuple[str, ...] = ()
    imported_sections: tuple[str, ...] = ()
    lacks_theme: bool = False
    has_aliases: bool = True
    canonifies: bool = False  # Links from the root get the base path.
    id_type: str = "github"
    has_term_ids: bool = False

    @classmethod
    def read(cls, settings: Settings) -> Self | None:
        table = reading.read_table(settings)
        content = reading.mounts(settings, table, "content")
        if settings.marker.startswith("config.") and not reading.is_hugo(settings, table):
            return None
        themes, lacks_theme = reading.themes(settings, table)
        layouts = [as_text(table.get("layoutdir"), "layouts"), *(join(theme, "layouts") for theme in themes)]
        static = reading.mounts(settings, table, "static")
        static += [Mount(settings.path(join(theme, "static"))) for theme in themes]
        public = tuple(mount.source for mount in static if not mount.target)
        host, base = host_and_base(as_text(table.get("baseurl")))
        routing = Routing.read(table)
        parser = at(table, "markup.goldmark.parser")
        taxonomies = as_table(table.get("taxonomies", {"tag": "tags", "category": "categories"}))
        # With a `_redirects` output, the host serves the aliases that Hugo is told not to write.
        outputs = [at(each, "basename") for each in as_table(table.get("outputformats")).values()]
        return cls(
            root=settings.folder,
            sources=tuple(dict.fromkeys(mount.source for mount in content)),
            public=public,
            host=host,
            base=base,
            doubts=(UNREADABLE,) if settings.unreadable else (),
            layouts=tuple(layouts),
            host_redirects=tuple(host_redirects(settings, public)),
            content=ContentTree(tuple(content), routing.languages, tuple(reading.ignored_files(table))),
            routing=routing,
            hook=reading.link_hook(settings, table, layouts, lacks_theme),
            static=tuple(static),
            assets=tuple(reading.mounts(settings, table, "assets")),
            taxonomies=tuple(as_text(plural).lower() for plural in taxonomies.values()),
            imported_sections=tuple(reading.imported_sections(table)),
            lacks_theme=lacks_theme,
            has_aliases=not as_flag(table.get("disablealiases"), False) or "_redirects" in outputs,
            canonifies=any(as_flag(table.get(key), False) for key in ("canonifyurls", "relativeurls")),
            id_type=as_text(at(parser, "autoidtype") or at(parser, "autoheadingidtype"), "github"),
            has_term_ids=as_flag(at(parser, "autodefinitiontermid"), False),
        )

    def relocated(self, moved: Callable[[str], str]) -> Self:
        def relocate(mounts: tuple[Mount, ...]) -> tuple[Mount, ...]:
            return tuple(mount._replace(source=moved(mount.source)) for mount in mounts)

        return dataclasses.replace(
            super().relocated(moved),
            content=self.content._replace(mounts=relocate(self.content.mounts)),
            static=relocate(self.static),
            assets=relocate(self.assets),
        )

    @cached_property
    def _tree(self) -> ContentTree:
        """With the source folders that config.toml names."""
        mounted = {mount.source for mount in self.content.mounts}
        named = tuple(Mount(folder) for folder in self.sources if folder not in mounted)
        return self.content._replace(mounts=named + self.content.mounts)

    def syntax(self, path: str) -> Dialect:
        return goldmark(self.id_type, has_term_ids=self.has_term_ids)

    def edition(self, path: str) -> Edition:
        page = self._tree.page(path)
        return Edition(page.language if page and page.language != self.routing.languages[0] else "")

    def names(self, path: str, document: Document) -> Iterator[Name]:
        page = self._tree.page(path)
        if page is None:
            return
        matter = document.content.front_matter
        values = front_matter_values(matter)
        route = self.base + self.routing.address(page, values)
        is_draft = is_hidden(values) or any(each.is_hidden for each in self.routing.cascaded(page))
        yield Name("redirect" if is_draft else "route", route)
        logical = page.path.replace(" ", "-")
        yield from (Name("id", text) for text in ("/" + logical, file_name(logical)))
        if not page.path and page.language == self.routing.languages[0]:
            yield from (Name("redirect", self.base + folder) for folder in ("", f"{page.language}/"))
        elif page.kind == "section" and self.routing.is_ugly(page):
            yield Name("redirect", route.rstrip("/") + ".html")
        for alias in matter.all("aliases", "Aliases") if self.has_aliases else ():
            rooted = (self.base, self.base + self.routing.prefix(page.language))
            for start in rooted if alias.startswith("/") else (parent(route.rstrip("/")),):
                address = join(start.strip("/"), alias)
                yield Name("redirect", "/" + address if address.endswith(".html") else as_base(address))

    def wiki_aliases(self, document: Document) -> tuple[()]:
        """Hugo's `aliases` are addresses."""
        return ()

    def is_published(self, find: Finder, page: str) -> bool:
        if self.source_of(page) is None:
            return True  # A file of `static`, which is copied.
        return super().is_published(find, page) and not self._tree.is_hidden_from_above(find, page)

    def starts(self, find: Finder, source: str, kind: LinkKind, path: str) -> Iterator[str]:
        if not path.startswith("/"):
            yield parent(source)
        page = self._tree.page(source)
        yield from self.public if not find.is_document(path) and has_suffix(path) else ()
        yield from (mount.source for mount in self._tree.of_language(page.language if page else ""))
        yield from (mount.source for mount in self.assets)
        yield from (self.root,) if kind == "include" else ()

    def locate(self, find: Finder, source: str, kind: LinkKind, path: str) -> Match | Miss:
        page = self._tree.page(source)
        if page is None:
            return find.page(parent(source), path) or Miss(PARTIAL)
        if kind == "include":
            file = self._file(find, source, kind, path) or self._get_page(find, source, page, path)
            return file or Miss(_SHORTCODE)
        if kind in ("file_ref", "name_ref"):
            return self.checked(find, source, self._ref(find, source, page, kind, path))
        match = None
        if kind == "component" or (kind != "html" and self.hook.finds_pages):
            match = self._get_page(find, source, page, path) or self._resource(find, source, path)
        found = match or self._by_address(find, source, page, path)
        if isinstance(found, Miss) and kind == "component":
            return found._replace(doubt=_SHORTCODE) if self._template(find, "figure") is not None else found
        if isinstance(found, Miss) and kind != "html" and path.rstrip("/") in self.hook.words:
            return Miss(_HOOK)
        return self.checked(find, source, found)

    def _file(self, find: Finder, source: str, kind: LinkKind, path: str) -> Match | None:
        return next(
            filter(None, (find.file(base, path) for base in self.starts(find, source, kind, path))), None
        )

    def _get_page(
        self, find: Finder, source: str, page: Page, path: str, by_name: bool = False
    ) -> Match | None:
        """The match has the form in which a move should spell the link again."""
        match = self._tree.get_page(find, page, path, by_name=by_name)
        if match is None:
            return None
        for base in self.starts(find, source, "file_ref", path):
            if find.is_document(path) and join(base, path) == match.path:
                return match._replace(form="exact", base=base)
        if path.endswith("/") and find.route_of(match.path) == path:
            return match._replace(form="route")
        return match

    def _ref(self, find: Finder, source: str, page: Page, kind: LinkKind, path: str) -> Match | Miss:
        if kind == "name_ref":
            page = page._replace(language=_language_of_ref(find.text(source) or "", path) or page.language)
        if match := self._get_page(find, source, page, path, by_name=True):
            return match
        logical = join("", path).removesuffix(".md").removesuffix("/_index")
        doubt = self._generated(find, logical) or next(iter(self.doubts), None)
        why = f"No page, or more than one, has the path or name '{path}'."
        return Miss(doubt, why, join(self.sources[0] if path.startswith("/") else parent(source), path))

    def _resource(self, find: Finder, source: str, path: str) -> Match | None:
        """A file of the page's bundle or of `assets`. A custom hook may also find a page as a file."""
        if find.is_document(path) and not self.hook.is_custom:
            return None
        beside = None if path.startswith("/") else find.file(parent(source), path)
        if beside and self.source_of(beside.path) is not None:
            return beside
        return mounted_file(find, self.assets, join("", path))

    def _by_address(self, find: Finder, source: str, page: Page, path: str) -> Match | Miss:
        if path.startswith("/"):
            url = follow("/", self.base + path[1:] if self.canonifies else path)
        elif self.is_published(find, source):
            url = follow(find.route_of(source) or "/", path)
        else:
            document = find.document(source)
            values = front_matter_values(document.content.front_matter) if document else {}
            url = follow(self.base + self.routing.address(page, values), path)
            return (
                (self.served(find, url) if url else None) or find.file(parent(source), path) or Miss(PARTIAL)
            )
        if url is None:
            return Miss(OUTSIDE_SITE)
        if match := self.served(find, url):
            return match
        miss = self.not_served(find, url)
        if not find.is_document(path) or path.startswith("/"):
            return miss
        is_page = self._tree.get_page(find, page, path) is not None
        why = f"Hugo does not rewrite '{path}' without a link render hook. Use relref." if is_page else ""
        return Miss(miss.doubt, why)

    def served(self, find: Finder, url: str) -> Match | None:
        if page := find.route(url):
            return page
        if not url.startswith(self.base):
            return None
        path = url.removeprefix(self.base)
        for name in (path, join(path, "index.html")):
            if match := mounted_file(find, self.static, name):
                return match
        return self._content_file(find, url) if has_suffix(path) and not find.is_document(path) else None

    def _content_file(self, find: Finder, url: str) -> Match | None:
        """A file of a bundle is published below its page's address, and any other at its own path."""
        for folder in ancestors(url):
            owner = find.route(folder + "/") or find.route(folder + ".html")
            page = self._tree.page(owner.path) if owner else None
            is_bundle = page is not None and page.stem in self.index_stems
            if owner and is_bundle and (match := find.file(parent(owner.path), url.removeprefix(folder))):
                return match._replace(form="route")
        match = mounted_file(find, self._tree.mounts, self._below_language(url))
        return match._replace(form="route") if match else None

    def _below_language(self, url: str) -> str:
        path = url.removeprefix(self.base)
        language, _, rest = path.partition("/")
        return rest if language in self.routing.languages and self.routing.prefix(language) else path

    def not_served(self, find: Finder, url: str) -> Miss:
        miss = super().not_served(find, url)
        if miss.doubt or not url.startswith(self.base):
            return miss
        path = self._below_language(url)
        if _GENERATED_FILE.fullmatch(path) or mounted_file(find, self.assets, path):
            return miss._replace(doubt=GENERATED)
        if self.lacks_theme and path.endswith((".css", ".js")):
            return miss._replace(doubt=_MODULE)
        return miss._replace(doubt=self._generated(find, without_ending("/" + path)[1:], is_address=True))

    def _generated(self, find: Finder, path: str, *, is_address: bool = False) -> Doubt | None:
        """Why there may be a page without a Markdown file at this path."""
        top = path.partition("/")[0]
        if not path or top in self.taxonomies or self.routing.moves_list_to(path, self.taxonomies):
            return GENERATED
        for folder, rest in places(self._tree.mounts, path):
            children = find.children(join(folder, rest))
            # A top folder is a section even without a file of its own.
            if (
                path == top
                and children
                and not any(name.startswith(("_index.", "index.")) for name in children)
            ):
                return GENERATED
            stems = (rest, join(rest, "index"), join(rest, "_index"))
            if is_address and any(
                find.file(folder, stem + suffix) for stem in stems for suffix in OTHER_FORMATS
            ):
                return GENERATED
            if any("_content.gotmpl" in find.children(join(folder, each)) for each in ancestors(rest)):
                return _MODULE
        return _MODULE if any(is_within(path, section) for section in self.imported_sections) else None

    def _template(self, find: Finder, shortcode: str) -> str | None:
        folders = (
            join(self.root, join(each, name))
            for each in self.layouts
            for name in ("_shortcodes", "shortcodes")
        )
        files = (find.file(folder, shortcode + suffix) for folder in folders for suffix in (".html", ".md"))
        return next((find.text(file.path) or "" for file in files if file), None)

    def anchor_doubt(self, find: Finder, page: str, fragment: str) -> Doubt | None:
        text = find.text(page) or ""
        calls = list(shortcodes(text))
        wrappers = {call.name for call in calls if call.is_closing}
        for call in calls:
            if call.is_closing or call.included or call.name in ("ref", "relref"):
                continue
            template = self._template(find, call.name)
            if template:
                may_add = bool(_MAKES_ANCHORS.search(template)) or (
                    call.gives_markdown and "range" in template
                )
            else:
                is_alone = text[call.start - 1 : call.start] == "\n" and text[call.end : call.end + 1] in "\n"
                is_named = fragment.replace("-", " ") in text[call.start : call.end].lower().replace("-", " ")
                may_add = is_named or (call.gives_markdown and is_alone and call.name not in wrappers)
            if may_add:
                return _SHORTCODE
        return super().anchor_doubt(find, page, fragment)


def _language_of_ref(text: str, path: str) -> str:
    for call in shortcodes(text):
        written, language = call.argument("path"), call.argument("lang")
        if written and language and text[slice(*written)].partition("#")[0] == path:
            return text[slice(*language)].lower()
    return ""
