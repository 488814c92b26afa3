"""Sphinx with MyST. A link names a source file, a document or a label, and labels are global."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from md_graph.model import Doubt, LinkKind, Match, Name
from md_graph.paths import ancestors, is_within, join, parent, relative
from md_graph.publishers.addresses import host_and_base
from md_graph.publishers.finder import Finder
from md_graph.publishers.settings import Settings, as_list, as_text
from md_graph.publishers.site import OUTSIDE_SITE, Miss, Site
from md_graph.publishers.sphinx_settings import literal_values
from md_graph.publishers.walking import files_below
from md_graph.syntax.dialect import Dialect
from md_graph.syntax.document import Document
from md_graph.syntax.myst import myst
from md_graph.syntax.myst_directives import RST_LABEL

_SUFFIXES = (".md", ".rst", ".ipynb")
_BUILT_IN = ("genindex", "modindex", "py-modindex", "search")
_WRITES_PAGES = re.compile(r"autosummary|autodoc2|autoapi|apidoc|gallery|exhale|sphinx_tags|ablog")
_API_NAME = re.compile(r"~?[A-Za-z_]\w*(?:\.\w+)+|module-.+")
_IDENTIFIER = re.compile(r"\w*(?:_|[A-Z])\w*")
_FILE_SUFFIX = re.compile(
    r"\.(?:md|rst|ipynb|html|txt|png|jpe?g|gif|svg|webp|pdf|py|zip|csv|ya?ml|toml)$", re.I
)
_RST_TITLE = re.compile(r"^(\S.*)\n([=~^\"'`#*+-])\2{2,}[ \t]*$", re.MULTILINE)
_GLOB_PARTS = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
_TYPO_SIMILARITY = 85  # Of 100.

_MADE_BY_SPHINX = Doubt("generated", "Sphinx or an extension makes this target.")
_API_OBJECT = Doubt("plugin", "The name may be an object that autodoc or intersphinx knows.")
_INTERSPHINX = Doubt("plugin", "Intersphinx may find this label in another project.")
_OTHER_FORMAT = Doubt("other-format", "The target is a label or a page that is not a Markdown anchor.", "")
_UNREADABLE = Doubt("unreadable-settings", "conf.py could not be parsed.")


@dataclass(frozen=True, kw_only=True)
class Sphinx(Site):
    publisher = "sphinx"
    markers = ("conf.py",)
    index_stems = ("index",)

    extensions: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    slug_depth: int = 0
    labels_sections: bool = False
    prefixes_section_labels: bool = False
    reads_html_images: bool = False
    all_links_external: bool = False
    static: tuple[str, ...] = ()  # From `root`.

    @classmethod
    def read(cls, settings: Settings) -> Self | None:
        source = settings.text("conf.py")
        if settings.marker and not re.search(r"myst[_-](?:parser|nb)", source):
            return None
        found = literal_values(source)
        values = found or {}

        def texts(key: str) -> tuple[str, ...]:
            return tuple(filter(None, map(as_text, as_list(values.get(key)))))

        host, base = host_and_base(as_text(values.get("html_baseurl")))
        depth = values.get("myst_heading_anchors", 0)
        return cls(
            root=settings.folder,
            sources=(settings.folder,),
            public=tuple(map(settings.path, texts("html_extra_path"))),
            host=host,
            base=base,
            doubts=(_UNREADABLE,) if found is None else (),
            extensions=texts("extensions"),
            excluded=texts("exclude_patterns"),
            slug_depth=min(depth, 6) if isinstance(depth, int) and found is not None else 6,
            labels_sections="sphinx.ext.autosectionlabel" in texts("extensions"),
            prefixes_section_labels=values.get("autosectionlabel_prefix_document") is True,
            reads_html_images="html_image" in texts("myst_enable_extensions"),
            all_links_external=values.get("myst_all_links_external") is True,
            static=texts("html_static_path"),
        )

    def syntax(self, path: str) -> Dialect:
        return myst(self.slug_depth)

    def _uses(self, word: str) -> bool:
        return any(word in extension for extension in self.extensions)

    def _document_name(self, path: str) -> str:
        return relative(path, self.sources[0]).rpartition(".")[0]

    def _is_built(self, path: str) -> bool:
        if not is_within(path, self.sources[0]):
            return False
        own_path = relative(path, self.sources[0])
        paths = (own_path, *ancestors(own_path))
        return not any(_fits(glob.rstrip("/"), each) for glob in self.excluded for each in paths if each)

    def names(self, path: str, document: Document) -> Iterator[Name]:
        name = self._document_name(path)
        if self._is_built(path):
            yield Name("route", f"{self.base}{name}.html")
            yield Name("redirect", f"{self.base}{name}/")  # As the dirhtml builder has it.
        # An excluded file's labels count too, since a page may include it.
        yield from (
            Name("label", mark.name, mark.line) for mark in document.content.marks if mark.kind == "label"
        )
        for heading in document.content.headings if self.labels_sections else ():
            yield Name("label", self._section_label(name, heading.title), heading.line)

    def _section_label(self, document_name: str, title: str) -> str:
        return f"{document_name}:{title}" if self.prefixes_section_labels else title

    def starts(self, find: Finder, source: str, kind: LinkKind, path: str) -> Iterator[str]:
        yield self.sources[0] if path.startswith("/") else parent(source)

    def locate(self, find: Finder, source: str, kind: LinkKind, path: str) -> Match | Miss:
        if kind == "name_ref":
            return self._label(find, path) or Miss(
                self._unknown(find, source, path), f"No label is named '{path}'."
            )
        base = next(self.starts(find, source, kind, path))
        if kind == "html":
            image = find.file(base, path) if self.reads_html_images and not path.endswith(_SUFFIXES) else None
            return image or self._by_address(find, source, path)
        file = None if kind == "file_ref" else find.file(base, path)
        if file and (kind == "include" or not file.path.endswith(_SUFFIXES)):
            return file
        if page := file or self._document(find, base, path):
            if self._is_built(page.path) or not self._is_built(source):
                return page
            return Miss(
                why=f"'{page.path}' is not among the documents that Sphinx builds.", expected=page.path
            )
        doubt = self._page_doubt(find, join(base, path))
        if kind not in ("file_ref", "nav", "include"):
            # MyST leaves a link that it cannot resolve as it is written.
            found = self._label(find, path) or self._by_address(find, source, path)
            if isinstance(found, Match) or path.endswith(".html"):
                return found
            is_external = self.all_links_external or f"{path}){{.external" in (find.text(source) or "")
            doubt = OUTSIDE_SITE if is_external else doubt or self._unknown(find, source, path)
        elif path in _BUILT_IN:
            doubt = _MADE_BY_SPHINX
        why = (
            ""
            if kind == "include" or _FILE_SUFFIX.search(path)
            else f"No document or label is named '{path}'."
        )
        if kind == "file_ref" and find.file(base, path):
            why = f"The doc role takes '{path}' without its suffix."
        return Miss(doubt, why, join(base, path))

    def _document(self, find: Finder, base: str, name: str) -> Match | None:
        files = (find.file(base, name + suffix) for suffix in _SUFFIXES)
        return next((file._replace(form="suffix") for file in files if file), None)

    def _by_address(self, find: Finder, source: str, path: str) -> Match | Miss:
        found = super().locate(find, source, "html", path)
        if isinstance(found, Miss) and re.search(r"(?:^|/)_(?:images|downloads|modules|sources)/", path):
            return Miss(_MADE_BY_SPHINX)
        return found

    def served(self, find: Finder, url: str) -> Match | None:
        path = url.removeprefix(self.base)
        if path.startswith("_static/"):
            files = (
                find.file(join(self.root, folder), path.removeprefix("_static/")) for folder in self.static
            )
            return next((file._replace(form="route") for file in files if file), None)
        return super().served(find, url)

    def not_served(self, find: Finder, url: str) -> Miss:
        miss = super().not_served(find, url)
        name = url.removeprefix(self.base).removesuffix(".html")
        if name in _BUILT_IN or any(find.file(self.sources[0], name + suffix) for suffix in _SUFFIXES[1:]):
            return miss._replace(doubt=_OTHER_FORMAT)
        return miss._replace(doubt=miss.doubt or self._page_doubt(find, miss.expected))

    def _label(self, find: Finder, name: str) -> Match | None:
        return find.named("label", " ".join(name.split()))

    def _other_labels(self, find: Finder) -> set[str]:
        """Those of the pages in reStructuredText, in lower case."""

        def read() -> Iterator[str]:
            for file in files_below(find, self.sources[0], (".rst",)):
                text = find.text(file) or ""
                yield from (label[1] or label[2] for label in RST_LABEL.finditer(text))
                for title, _ in _RST_TITLE.findall(text) if self.labels_sections else ():
                    yield self._section_label(self._document_name(file), title)

        return find.remember("other labels", lambda: {label.strip().lower() for label in read()})

    def _name_doubt(self, find: Finder, name: str) -> Doubt | None:
        if name in _BUILT_IN:
            return _MADE_BY_SPHINX
        if name.lower() in self._other_labels(find):
            return _OTHER_FORMAT
        knows_objects = self._uses("auto") or self._uses("intersphinx") or self._uses("breathe")
        is_object = _API_NAME.fullmatch(name) or (knows_objects and _IDENTIFIER.fullmatch(name))
        if is_object and not _FILE_SUFFIX.search(name):
            return _API_OBJECT
        return next(iter(self.doubts), None)

    def label_doubt(self, find: Finder, source: str, name: str) -> Doubt | None:
        return (
            _OTHER_FORMAT if self._document(find, parent(source), name) else self._unknown(find, source, name)
        )

    def _unknown(self, find: Finder, source: str, name: str) -> Doubt | None:
        if doubt := self._name_doubt(find, name):
            return doubt
        may_be_foreign = self._uses("intersphinx") and not _FILE_SUFFIX.search(name) and name[0] not in "./"
        return _INTERSPHINX if may_be_foreign and not self._looks_mistyped(find, source, name) else None

    def _looks_mistyped(self, find: Finder, source: str, name: str) -> bool:
        """Whether it is nearly one of the project's own labels or documents, or an anchor of its page."""
        from rapidfuzz import fuzz

        def read() -> Iterator[str]:
            for file in files_below(find, self.sources[0], (".md",)):
                yield self._document_name(file)
                page = find.document(file)
                yield from (mark.name for mark in page.content.marks if mark.kind == "label") if page else ()

        own = find.document(source)
        known = {*find.remember("own names", lambda: list(read())), *self._other_labels(find)}
        if own:
            known.update(anchor.name for anchor in own.anchors)
        name = name.lower()
        return ":" not in name and any(
            fuzz.ratio(name, each) >= _TYPO_SIMILARITY or (len(each) > 5 and name.startswith(each))
            for each in map(str.lower, known)
        )

    def _page_doubt(self, find: Finder, expected: str) -> Doubt | None:
        """Extensions write their pages into folders that the repository lacks or ignores."""
        writes_pages = any(map(_WRITES_PAGES.search, self.extensions))
        is_in_new_folder = (
            writes_pages and not find.children(parent(expected)) and not find.is_document(expected)
        )
        is_ignored = any(find.is_generated(expected + suffix) for suffix in ("", *_SUFFIXES))
        return _MADE_BY_SPHINX if is_in_new_folder or is_ignored else None

    def anchor_doubt(self, find: Finder, page: str, fragment: str) -> Doubt | None:
        is_numbered = re.fullmatch(r"id\d+|equation-.+", fragment)
        return _MADE_BY_SPHINX if is_numbered else self._name_doubt(find, fragment)


def _fits(glob: str, path: str) -> bool:
    """In Sphinx's patterns `*` stays within one folder, and `**` does not."""
    parts = re.split(r"(\*\*|\*|\?)", glob, maxsplit=6)
    return re.fullmatch("".join(_GLOB_PARTS.get(part) or re.escape(part) for part in parts), path) is not None
