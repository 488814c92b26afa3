"""From a path or a note's name to a file."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import Literal, NamedTuple

from md_graph.links.destination import name_key
from md_graph.links.flavors import RULES, Rules
from md_graph.links.tree import Tree
from md_graph.model import MARKDOWN_SUFFIXES, LinkKind, is_markdown
from md_graph.project.sites import is_within
from md_graph.text import caseless, nfc

# What had to be added to the written path to reach the file.
Form = Literal["exact", "suffix", "html", "index", "name", "alias"]


class Match(NamedTuple):
    path: str
    is_folder: bool = False
    same_case: bool = True
    form: Form = "exact"
    base: str = ""  # The folder that the written path starts from.
    rivals: tuple[str, ...] = ()  # Other files that a name fits as well.


def join(base: str, path: str) -> str:
    joined = posixpath.normpath(f"{base or '.'}/{path}")
    return "" if joined == "." else joined


def is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../")


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if is_markdown(path) else path


class PathFinder:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._spellings: dict[str, dict[str, list[str]]] = {}

    def bases(self, source: str, kind: LinkKind, path: str) -> Iterator[str]:
        """The folders that `path` may start from, likeliest first."""
        site = self._tree.site(source)
        rules = RULES[site.flavor]
        if path.startswith("/"):
            yield from (join(site.root, folder) for folder in rules.public_folders)
            yield from dict.fromkeys((site.root, ""))
            if self._tree.mount:
                yield "/".join([".."] * len(self._tree.mount.split("/")))
            return
        folder = source.rpartition("/")[0]
        is_deeper = (
            rules.page_is_folder and not is_markdown(path) and name_key(source) not in rules.index_stems
        )
        if is_deeper and kind == "html":
            yield without_suffix(source)
        yield folder
        if is_deeper and kind != "html" and "." not in path.rpartition("/")[2].strip("."):
            yield without_suffix(source)

    def by_path(self, source: str, kind: LinkKind, path: str) -> Match | None:
        rules = RULES[self._tree.site(source).flavor]
        for base in self.bases(source, kind, path):
            if match := self.complete(self._reentered(join(base, path)), rules):
                return match._replace(base=base)
        return None

    def by_name(self, source: str, name: str) -> Match | None:
        """In Obsidian's order: from the vault's root, beside the source, then anywhere."""
        site = self._tree.site(source)
        vault = site.root if site.flavor == "obsidian" else ""
        folder = source.rpartition("/")[0]
        is_relative = name.startswith(("./", "../"))
        starts = [folder] if is_relative else [vault] if name.startswith("/") else [vault, folder]
        files = [path for path in self._tree.named(name_key(name)) if is_within(path, vault)]
        for base in starts:
            wanted = caseless(join(base, name))
            if fitting := [
                path for path in files if wanted in (caseless(path), caseless(without_suffix(path)))
            ]:
                best = min(fitting, key=lambda path: (not is_markdown(path), nfc(name) not in nfc(path)))
                return Match(best, form="name", base=base)
        ending = "/" + caseless(name)
        notes = [
            path for path in files if is_markdown(path) and caseless(without_suffix(path)).endswith(ending)
        ]
        if fitting := notes or [path for path in files if caseless(path).endswith(ending)]:
            return _nearest(fitting, folder, name, "name")
        for base in starts:  # Files that are ignored have no entry under their name.
            match = self.complete(join(base, name))
            if match and not match.is_folder:
                return match._replace(same_case=True, form="name", base=base)
        aliased = [path for path in self._tree.aliased(name_key(name)) if is_within(path, vault)]
        return _nearest(aliased, folder, name, "alias") if aliased else None

    def _reentered(self, path: str) -> str:
        """`../docs/a.md` is inside a project that is the repository's `docs`."""
        mount = self._tree.mount
        if not mount or not is_outside(path):
            return path
        in_repository = join(mount, path)
        return in_repository[len(mount) + 1 :] if is_within(in_repository, mount) else path

    def complete(self, path: str, rules: Rules = RULES["github"]) -> Match | None:
        """The file at `path`, or one that lacks only its suffix or its index page."""
        exact = self.locate(path)
        if exact and exact.same_case and not exact.is_folder:
            return exact
        matches = [match for match in self._completions(path, exact, rules) if match]
        return next((match for match in matches if match.same_case), matches[0] if matches else None)

    def _completions(self, path: str, exact: Match | None, rules: Rules) -> Iterator[Match | None]:
        if exact and not exact.is_folder:
            yield exact
        if exact and exact.is_folder and (index := self._index_of(exact, rules, "index")):
            yield index
            exact = None
        if rules.html_pages and path.endswith(".html"):
            yield self._page(path.removesuffix(".html"), "html")
            folder, _, name = path.rpartition("/")
            if name == "index.html" and (parent := self.locate(folder)):
                yield self._index_of(parent, rules, "html")
        if path and not is_markdown(path):
            yield self._page(path, "suffix")
        yield exact

    def _page(self, stem: str, form: Form) -> Match | None:
        for suffix in MARKDOWN_SUFFIXES:
            if (match := self.locate(stem + suffix)) and not match.is_folder:
                # The link has no suffix, so that `.MD` is no mistake of its author's.
                same_case = match.same_case or nfc(without_suffix(match.path)) == nfc(stem)
                return match._replace(form=form, same_case=same_case)
        return None

    def _index_of(self, folder: Match, rules: Rules, form: Form) -> Match | None:
        for stem in rules.index_stems:
            if not is_outside(folder.path) and (match := self._page(join(folder.path, stem), form)):
                return match._replace(same_case=folder.same_case)
        return None

    def locate(self, path: str) -> Match | None:
        """Goes by folder listings, so that every file system gives the same verdict on letter case."""
        if is_outside(path):
            return Match(path) if self._tree.real_path(path) is not None else None
        found, is_folder, same_case = "", True, True
        parts = path.split("/") if path else []
        for depth, part in enumerate(parts, 1):
            children = self._tree.children(found) if is_folder else {}
            name = part
            if name not in children:
                spellings = self._spelled(found).get(caseless(part)) if children else None
                if not spellings:
                    return None
                name = next((name for name in spellings if nfc(name) == nfc(part)), spellings[0])
                same_case = same_case and nfc(name) == nfc(part)
            found, is_folder = f"{found}/{name}" if found else name, children[name] == "folder"
            if children[name] == "symlink":
                real = self._tree.real_path(found)
                return None if real is None else self.locate(join(real, "/".join(parts[depth:])))
        return Match(found, is_folder, same_case)

    def _spelled(self, folder: str) -> dict[str, list[str]]:
        if folder not in self._spellings:
            self._spellings[folder] = {}
            for name in sorted(self._tree.children(folder)):
                self._spellings[folder].setdefault(caseless(name), []).append(name)
        return self._spellings[folder]


def _nearest(paths: list[str], folder: str, name: str, form: Form) -> Match:
    def distance(path: str) -> tuple[bool, bool, int, str]:
        is_spelled_so = any(nfc(each).endswith(nfc(name)) for each in (path, without_suffix(path)))
        return not is_spelled_so, not is_within(path, folder), len(path), path

    best, *rivals = sorted(set(paths), key=distance)
    return Match(best, form=form, rivals=tuple(rivals))
