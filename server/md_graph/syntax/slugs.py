"""Each publisher's way from a heading to its anchor."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from md_graph.model import Anchor, Flavor, Heading

_TEMPLATE = re.compile(r"\{\{.*?\}\}+|\{%.*?%\}")
_WILDCARD = "xwildcardx"
_NOT_ASCII_WORD = re.compile(r"[^a-z0-9_ -]")
# Circled and squared letters are symbols that Unicode also calls alphabetic.
_ALPHABETIC_SYMBOL = re.compile(
    "[\u24b6-\u24e9\U0001f130-\U0001f149\U0001f150-\U0001f169\U0001f170-\U0001f189]"
)


@functools.lru_cache(maxsize=8192)
def _kept_by_github(character: str) -> str:
    category = unicodedata.category(character)
    is_word = category[0] in "LM" or category in ("Nd", "Nl", "Pc") or _ALPHABETIC_SYMBOL.match(character)
    return character if is_word else ""


def github_slug(text: str) -> str:
    return _NOT_ASCII_WORD.sub(lambda match: _kept_by_github(match[0]), text.lower()).replace(" ", "-")


def _mkdocs_slug(text: str) -> str:
    ascii_text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", ascii_text).strip().lower())


def _unicode_slug(text: str) -> str:
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", unicodedata.normalize("NFC", text).strip())).lower()


def _mdbook_slug(text: str) -> str:
    """Rust counts vowel signs as letters, as GitHub does, and every kind of number."""
    kept = (
        c if c.isalnum() or c == "-" else "-" if c.isspace() else _kept_by_github(c) for c in text.strip()
    )
    return "".join(kept).lower()


_SLUGS: dict[Flavor, Callable[[str], str]] = {
    "mkdocs": _mkdocs_slug,
    "mkdocs-unicode": _unicode_slug,
    "mdbook": _mdbook_slug,
}


@functools.lru_cache(maxsize=4096)
def slug(text: str, flavor: Flavor) -> str:
    return _SLUGS.get(flavor, github_slug)(text)


class Slugger:
    """Numbers repeated anchors within one document."""

    def __init__(self, flavor: Flavor, reserved: Sequence[str] = ()) -> None:
        self._flavor = flavor
        self._repeats = dict.fromkeys(reserved if flavor.startswith("mkdocs") else (), 0)

    def next(self, text: str) -> str:
        base = name = slug(text, self._flavor)
        if self._flavor.startswith("mkdocs"):
            # Python-Markdown counts on from a number that the anchor already ends with.
            numbered = re.fullmatch(r"(.*)_([0-9]{1,9})", base)
            stem, first = (numbered[1], int(numbered[2])) if numbered else (base, 0)
            while name in self._repeats or not name:
                self._repeats[base] = self._repeats.get(base, 0) + 1
                name = f"{stem}_{first + self._repeats[base]}"
        elif self._flavor == "mdbook":
            self._repeats[base] = count = self._repeats.get(base, -1) + 1
            return f"{base}-{count}" if count else base
        else:
            while name in self._repeats:
                self._repeats[base] += 1
                name = f"{base}-{self._repeats[base]}"
        self._repeats[name] = 0
        return name


def heading_anchors(headings: Sequence[Heading], flavor: Flavor) -> Iterator[Anchor]:
    """One `heading` anchor for each heading, in order, and whatever else leads to it."""
    slugger = Slugger(flavor, [heading.custom_id for heading in headings if heading.custom_id])
    for heading in headings:
        text = heading.rendered
        yield Anchor(heading.custom_id or slugger.next(text), heading.line, "heading", text.strip())
        if heading.custom_id and flavor == "github":
            # GitHub itself shows the braces, and makes its anchor from all of it.
            yield Anchor(slugger.next(f"{text} {{#{heading.custom_id}}}"), heading.line, "id")
        elif not heading.custom_id and "{" in text and _TEMPLATE.search(text):
            pattern = slug(_TEMPLATE.sub(_WILDCARD, text), flavor).replace(_WILDCARD, "*")
            if pattern.strip("*-"):
                yield Anchor(pattern, heading.line, "pattern")
