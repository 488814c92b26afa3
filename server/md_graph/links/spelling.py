"""From a target back to a destination, in the style that a link already has."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

from md_graph.links.destination import INDEX_STEMS, name_key
from md_graph.links.flavors import RULES
from md_graph.links.paths import Match, is_outside, without_suffix
from md_graph.links.resolver import Resolver
from md_graph.model import Anchor, LinkKind, is_markdown
from md_graph.project.sites import is_within
from md_graph.text import nfc

_UNSAFE = re.compile(r"""[\x00-\x1f\x7f%#?<>|\\"`]|&(?=#?\w+;)""")
_NOT_IN_WIKI = re.compile(r"[#|^\[\]\n]")


class Style(NamedTuple):
    """How a link is written."""

    kind: LinkKind
    written: str = ""
    is_angled: bool = False

    def encode(self, text: str) -> str:
        if self.kind == "wiki":
            return text
        text = _UNSAFE.sub(lambda unsafe: quote(unsafe[0]), text)
        if not self.is_angled or "%20" in self.written:
            text = text.replace(" ", "%20")
        if self.kind == "html":
            text = text.replace("'", "%27")
        is_balanced = not re.search("[()]", re.sub(r"\([^()]*\)", "", text))
        if "%28" in self.written or not (self.is_angled or is_balanced):
            text = text.replace("(", "%28").replace(")", "%29")
        if re.search("%[89A-Fa-f][0-9A-Fa-f]", self.written) and self.written.isascii():
            text = re.sub(r"[^\x00-\x7f]+", lambda run: quote(run[0]), text)
        return text

    def encode_path(self, path: str) -> str:
        """Names that the link already has keep their spelling."""
        names = re.split("[#?]", self.written)[0].split("/")
        kept = {} if self.kind == "wiki" else {nfc(unquote(name)): name for name in names}
        first, *rest = [kept.get(nfc(name)) or self.encode(name) for name in path.split("/")]
        return "/".join([first if self.kind == "wiki" else first.replace(":", "%3A"), *rest])


def relative(path: str, base: str) -> str:
    # A common made-up parent lets paths that leave the project be compared.
    parent = "/_" * (path.count("..") + base.count("..") + 1)
    return posixpath.relpath(f"{parent}/{path}", f"{parent}/{base}")


def spell_path(
    resolver: Resolver, source: str, kind: LinkKind, wanted: str, like: str, was: Match
) -> str | None:
    """A decoded path that leads from `source` to `wanted`, as close to the earlier path `like` as can be."""
    for spelling in _spellings(resolver, source, kind, wanted, like, was):
        target = resolver.resolve_path(source, kind, spelling)
        if target.reaches(wanted) and not target.problem:
            return spelling
    return None


def _spellings(
    resolver: Resolver, source: str, kind: LinkKind, wanted: str, like: str, was: Match
) -> Iterator[str]:
    if was.form in ("name", "alias"):
        names = _names(resolver, source, wanted, like)
        yield from (name for name in names if kind != "wiki" or not _NOT_IN_WIKI.search(name))
        return
    for form in _forms(wanted, like, was):
        for base in resolver.finder.bases(source, kind, "/" if like.startswith("/") else form):
            path = relative(form, base)
            if like.startswith("/"):
                if is_outside(path):
                    continue
                path = "/" + ("" if path == "." else path)
            elif like.startswith("./") and not is_outside(path) and path != ".":
                path = "./" + path
            yield (
                path + "/"
                if like.endswith("/") and not path.endswith("/") and not is_markdown(path)
                else path
            )
    yield relative(wanted, source.rpartition("/")[0])


def _forms(wanted: str, like: str, was: Match) -> Iterator[str]:
    folder, is_index = wanted.rpartition("/")[0], name_key(wanted) in INDEX_STEMS
    if was.form == "html":
        if is_index and like.endswith("index.html"):
            yield posixpath.join(folder, "index.html")
        yield without_suffix(wanted) + ".html"
    if was.form == "index" and is_index:
        yield folder
    if was.form == "suffix":
        yield without_suffix(wanted)
    yield wanted


def _names(resolver: Resolver, source: str, wanted: str, like: str) -> Iterator[str]:
    site = resolver.tree.site(source)
    vault = site.root if site.flavor == "obsidian" and is_within(wanted, site.root) else ""
    for path in dict.fromkeys((wanted if is_markdown(like) else without_suffix(wanted), wanted)):
        from_vault, from_source = relative(path, vault), relative(path, source.rpartition("/")[0])
        if "/" not in like:
            yield path.rpartition("/")[2]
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
        if RULES[resolver.tree.site(source).flavor].finds_by_name:
            return  # Obsidian knows no numbered anchors.
    yield anchor.name
