"""From a target back to a destination, in the style that a link already has."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import quote, unquote

from md_graph.links.destination import INDEX_STEMS, name_key, web_address
from md_graph.links.resolver import Resolver
from md_graph.model import Anchor, LinkKind, Match, is_markdown, without_suffix
from md_graph.paths import file_name, is_outside, is_within, parent, relative
from md_graph.publishers.addresses import follow, without_ending
from md_graph.syntax.slugs import github_slug
from md_graph.text import nfc

# The generator reads these as they stand, and does not decode them.
_LITERAL_KINDS = ("wiki", "file_ref", "name_ref", "include", "nav")
_UNSAFE = re.compile(r"""[\x00-\x1f\x7f%#?<>|\\"`]|&(?=#?\w+;)""")
_NOT_IN_WIKI = re.compile(r"[#|^\[\]\n]")


class Style(NamedTuple):
    """How a link is written."""

    kind: LinkKind
    written: str = ""
    is_angled: bool = False

    def encode(self, text: str) -> str:
        if self.kind in _LITERAL_KINDS:
            return text
        text = _UNSAFE.sub(lambda unsafe: quote(unsafe[0]), text)
        if not self.is_angled or "%20" in self.written:
            text = text.replace(" ", "%20")
        if self.kind in ("html", "component", "base_ref"):
            text = text.replace("'", "%27")
        is_balanced = not re.search("[()]", re.sub(r"\([^()]*\)", "", text))
        if "%28" in self.written or not (self.is_angled or is_balanced):
            text = text.replace("(", "%28").replace(")", "%29")
        if re.search("%[89A-Fa-f][0-9A-Fa-f]", self.written) and self.written.isascii():
            text = re.sub(r"[^\x00-\x7f]+", lambda run: quote(run[0]), text)
        return text

    def encode_path(self, path: str) -> str:
        """Names that the link already has keep their spelling."""
        if self.kind in _LITERAL_KINDS:
            return path
        kept = {nfc(unquote(name)): name for name in re.split("[#?]", self.written)[0].split("/")}
        first, *rest = [kept.get(nfc(name)) or self.encode(name) for name in path.split("/")]
        return "/".join([first if web_address(path) else first.replace(":", "%3A"), *rest])


def spell_path(
    resolver: Resolver, source: str, kind: LinkKind, wanted: str, like: str, was: Match
) -> str | None:
    """A decoded path that leads from `source` to `wanted`, as close to the earlier path `like` as can be.

    Spellings are only proposed here. The resolver confirms one, so no publisher needs rules for the way back.
    """
    for spelling in _spellings(resolver, source, kind, wanted, like, was):
        target = resolver.resolve_path(source, kind, spelling)
        if spelling and target.reaches(wanted) and not target.problem:
            return spelling
    return None


def _spellings(
    resolver: Resolver, source: str, kind: LinkKind, wanted: str, like: str, was: Match
) -> Iterator[str]:
    if was.form in ("name", "alias", "title"):
        names = _note_names(resolver, source, wanted, like, was)
        yield from (name for name in names if kind != "wiki" or not _NOT_IN_WIKI.search(name))
        return
    if was.form in ("label", "id"):
        others = [name.text for name in resolver.tree.names(wanted) if name.kind == was.form]
        yield from sorted(others, key=lambda text: (text != like, abs(text.count("/") - like.count("/"))))
    if was.form == "route":
        yield from _addresses(resolver, source, kind, wanted, like)
    yield from _file_paths(resolver, source, kind, wanted, like, was)
    # The file has moved between a generated site and plain files, where links take another form.
    yield from _addresses(resolver, source, kind, wanted, like)
    yield relative(wanted, parent(source))


def _styled(path: str, like: str) -> str:
    """A relative path with the `./` that `like` has."""
    return "./" + path if like.startswith("./") and not is_outside(path) and path not in (".", "./") else path


def _file_paths(
    resolver: Resolver, source: str, kind: LinkKind, wanted: str, like: str, was: Match
) -> Iterator[str]:
    site, suffixes = resolver.tree.site(source), resolver.tree.suffixes
    is_rooted = like.startswith("/")
    for form in _forms(wanted, like, was, suffixes):
        starts = list(site.starts(resolver.finder_for(site), source, kind, "/" + form if is_rooted else form))
        starts.sort(key=lambda base: base != was.base)
        paths = [relative(form, base) for base in starts]
        # A translation may name a file of the default language as if it were its own.
        if not is_rooted and site.source_of(source) != site.source_of(wanted):
            paths.sort(key=lambda path: path.count("../"))
        for path in paths:
            if like.endswith("/") and not is_markdown(path, suffixes):
                path += "/"
            if not is_rooted:
                # To a bundler, an import without `./` names a package.
                is_import = kind == "include" and like.startswith((".", "@", "~")) and source.endswith(".mdx")
                yield _styled(path, "./" if is_import else like)
            elif not is_outside(path):
                path = "" if path in (".", "./") else path
                yield from dict.fromkeys(("/" + path, site.base + path))


def _forms(wanted: str, like: str, was: Match, suffixes: tuple[str, ...]) -> Iterator[str]:
    folder, stem = parent(wanted), without_suffix(wanted, suffixes)
    is_index = name_key(stem) in INDEX_STEMS
    if was.form == "html":
        if is_index and like.endswith("index.html"):
            yield posixpath.join(folder, "index.html")
        yield stem + ".html"
        if is_index:
            yield posixpath.join(folder, "index.html")
    if was.form == "index" and is_index:
        yield folder
    if was.form in ("suffix", "id"):
        yield stem
    yield wanted
    if is_index:
        yield posixpath.join(folder, "index.md")


def _addresses(resolver: Resolver, source: str, kind: LinkKind, wanted: str, like: str) -> Iterator[str]:
    site = resolver.tree.site(source)
    own_route = resolver.finder_for(site).route_of(source)
    address = web_address(like)
    like_url = address[1] if address else like
    if not like_url.startswith("/"):
        like_url = follow(own_route or "/", like) or "/"
    # Of several, the one that starts like the old link keeps its language.
    routes = sorted(_routes(resolver, wanted, like_url), key=lambda route: -_shared_folders(route, like_url))
    for url in (url for route in routes for url in _endings(route, like)):
        if address:
            yield like.removesuffix(address[1]) + url
        elif like.startswith("/") or kind == "base_ref":
            below_base = "/" + url.removeprefix(site.base)
            has_base = like.startswith(site.base) and kind != "base_ref"
            spellings = (url, below_base) if has_base else (below_base, url)
            yield from spellings if like.startswith("/") else [below_base[1:]]
        elif own_route:
            path = relative(url.strip("/"), parent(own_route).strip("/"))
            if url.endswith("/"):
                path += "/"
            elif path == "." or path.endswith(".."):  # It would be read as a folder.
                path = relative(parent(url).strip("/"), parent(own_route).strip("/")) + "/" + file_name(url)
            yield _styled(path, like)


def _shared_folders(first: str, second: str) -> int:
    pairs = zip(first.split("/"), second.split("/"), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _routes(resolver: Resolver, wanted: str, like_url: str) -> list[str]:
    """A page's own addresses. For another file, those at which its site may serve it."""
    tree = resolver.tree
    if is_markdown(wanted, tree.suffixes):
        return [name.text for name in tree.names(wanted) if name.kind in ("route", "fallback")]
    routes = []
    for site in dict.fromkeys((tree.site(wanted), *tree.sites())):
        # The part after the base may be a locale, below which the same files are served again.
        locale = like_url.removeprefix(site.base).partition("/")[0]
        for folder in (*site.public, *site.sources) if site.is_generator else ():
            if is_within(wanted, folder):
                routes += [
                    site.base + relative(wanted, folder),
                    f"{site.base}{locale}/{relative(wanted, folder)}",
                ]
    # A file beside a page may be served below that page's route.
    for page in tree.children(parent(wanted)):
        if name_key(page) in INDEX_STEMS:
            names = tree.names(posixpath.join(parent(wanted), page))
            routes += [f"{parent(name.text)}/{file_name(wanted)}" for name in names if name.kind == "route"]
    return routes


def _endings(route: str, like: str) -> Iterator[str]:
    """The route as it ends in the old link, then as it is."""
    bare = without_ending(route)
    is_folder = route.endswith(("/", "/index.html"))
    if like.endswith(("/", "/.", "/..")) or like in (".", ".."):
        yield bare.rstrip("/") + "/"
    elif like.endswith(".html"):
        yield bare.rstrip("/") + "/index.html" if is_folder else bare + ".html"
    else:
        yield bare
    yield route


def _note_names(resolver: Resolver, source: str, wanted: str, like: str, was: Match) -> Iterator[str]:
    site, suffixes = resolver.tree.site(source), resolver.tree.suffixes
    if was.form == "title":
        titles = [name.text for name in resolver.tree.names(wanted) if name.kind == "title"]
        yield from map(github_slug, titles) if like == github_slug(like) else titles
    vault = site.root if site.finds_by_name and is_within(wanted, site.root) else ""
    for path in dict.fromkeys(
        (wanted if is_markdown(like, suffixes) else without_suffix(wanted, suffixes), wanted)
    ):
        from_vault, from_source = relative(path, vault), relative(path, parent(source))
        if "/" not in like:
            if " " in like and " " not in file_name(was.path or like):  # Spaces stood for hyphens.
                yield file_name(path).replace("-", " ")
            yield file_name(path)
        if not like.startswith(("./", "../")):
            yield "/" + from_vault if like.startswith("/") else from_vault
        yield from_source if is_outside(from_source) else "./" + from_source


def wiki_fragment(anchor: Anchor) -> str:
    if anchor.kind != "heading":
        return anchor.name
    return " ".join(_NOT_IN_WIKI.sub(" ", anchor.title).split())


def fragments_for(
    resolver: Resolver, source: str, path: str, anchor: Anchor, by_title: bool
) -> Iterator[str]:
    """Decoded fragments that may lead to `anchor`, best first."""
    if by_title and anchor.kind == "heading":
        yield wiki_fragment(anchor)
        for earlier in reversed(resolver.tree.anchors(path) or ()):
            if earlier.kind == "heading" and earlier.line < anchor.line:
                yield f"{wiki_fragment(earlier)}#{wiki_fragment(anchor)}"
        if resolver.tree.site(source).finds_by_name:
            return  # Obsidian knows no numbered anchors.
    yield anchor.name
