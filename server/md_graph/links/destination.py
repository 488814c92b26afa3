"""Taking a destination apart, and the key under which its link is looked up."""

from __future__ import annotations

import functools
import re
from urllib.parse import unquote

from md_graph.model import LinkKind
from md_graph.text import caseless

_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_PLACEHOLDER = re.compile(r"\{.*\}|\{[{%]|<%|<[\w-]+>|\*|^\$[A-Z_(]|^%[\w(]+[)%]s?(?:/|$)")
_PAGE_SUFFIX = re.compile(r"\.(?:md|markdown|mdx|html)$")
INDEX_STEMS = ("readme", "index", "_index")
SAME_FILE = ""
SOME_FOLDER = "."


def is_external(kind: LinkKind, destination: str) -> bool:
    return kind != "wiki" and _EXTERNAL.match(destination) is not None


def is_placeholder(destination: str) -> bool:
    return _PLACEHOLDER.search(destination) is not None and not re.match("%[0-9A-F]{2}", destination)


def split(kind: LinkKind, destination: str) -> tuple[str, str]:
    """The decoded path and fragment."""
    path, _, fragment = destination.partition("#")
    if kind == "wiki":
        return path.strip(), fragment.strip()
    return unquote(path.partition("?")[0]), unquote(fragment.partition(":~:")[0])


def name_key(path: str) -> str:
    """Equal for all the ways to spell one file's name."""
    return _PAGE_SUFFIX.sub("", caseless(path.rpartition("/")[2]))


@functools.lru_cache(maxsize=4096)
def link_key(kind: LinkKind, destination: str) -> str | None:
    """Depends on what the author wrote alone, so it stays right when targets come and go."""
    if not destination or is_external(kind, destination):
        return None
    path = split(kind, destination)[0]
    if not path:
        return SAME_FILE
    folder, _, name = path.rstrip("/").rpartition("/")
    key = name_key(name)
    if key in INDEX_STEMS:
        key = name_key(folder)  # There are too many READMEs to tell them by name.
    return SOME_FOLDER if key in ("", ".", "..") else key


def target_keys(path: str, *, is_folder: bool = False) -> set[str]:
    """The keys of all links from other files that can lead to `path`."""
    key = name_key(path)
    if key in INDEX_STEMS:
        return {name_key(path.rpartition("/")[0]) or SOME_FOLDER, SOME_FOLDER}
    return {key, SOME_FOLDER} if is_folder else {key}
