"""Which publisher renders a folder, told by the nearest marker."""

from __future__ import annotations

import os
import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from md_graph.model import Flavor
from md_graph.text import decode

MARKERS: dict[str, Flavor] = {
    ".obsidian": "obsidian",
    "mkdocs.yml": "mkdocs",
    "mkdocs.yaml": "mkdocs",
    "book.toml": "mdbook",
    "_config.yml": "jekyll",
    **dict.fromkeys((f"docusaurus.config.{suffix}" for suffix in ("js", "ts", "mjs", "cjs")), "docusaurus"),
    **dict.fromkeys(("hugo.toml", "hugo.yaml", "hugo.yml", "hugo.json", "config.toml"), "hugo"),
}
# One key is all we need, and mkdocs.yml is often full of tags that a safe YAML loader refuses.
_SOURCE_FOLDER: dict[Flavor, tuple[re.Pattern[str], str]] = {
    "mkdocs": (re.compile(r"""^docs_dir:[ \t]*["']?([^"'#\r\n]+)""", re.MULTILINE), "docs"),
    "mdbook": (re.compile(r"""^[ \t]*src[ \t]*=[ \t]*["']([^"']+)""", re.MULTILINE), "src"),
}


class Site(NamedTuple):
    flavor: Flavor
    root: str  # The folder that is published, relative to the project.


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


class Sites:
    """Looks at each folder once, so make a new one when markers may have changed."""

    def __init__(self, root: Path, override: Flavor | None) -> None:
        self._root = root
        self._override = override
        self._declared: dict[str, list[Site]] = {}
        self._sites: dict[str, Site] = {}

    def of(self, path: str) -> Site:
        folder = path.rpartition("/")[0]
        site = self._sites.get(folder)
        if site is None:
            # A README beside mkdocs.yml is not part of the site: people read it on the code host.
            holding = (site for site in self._candidates(folder) if is_within(folder, site.root))
            site = next(holding, Site("github", ""))
            if self._override and self._override != site.flavor:
                site = Site(self._override, site.root if self._override != "github" else "")
            self._sites[folder] = site
        return site

    def _candidates(self, folder: str) -> list[Site]:
        if folder not in self._declared:
            outer = self._candidates(folder.rpartition("/")[0]) if folder else self._enclosing()
            self._declared[folder] = _declared_in(self._root, folder) + outer
        return self._declared[folder]

    def _enclosing(self) -> list[Site]:
        """The project may itself be a site's `docs` or `src` folder."""
        name = self._root.name
        beside = _declared_in(self._root.parent, "", read_markers=False)
        return [Site(site.flavor, "") for site in beside if site.root == name]


def _declared_in(root: Path, folder: str, *, read_markers: bool = True) -> list[Site]:
    base = os.path.join(root, folder)
    sites = []
    for name, flavor in MARKERS.items():
        marker = os.path.join(base, name)
        if not os.access(marker, os.R_OK):
            continue
        if name == "config.toml" and not os.path.isdir(os.path.join(base, "content")):
            continue
        source = folder
        if flavor in _SOURCE_FOLDER:
            readable = read_markers and os.path.isfile(marker) and not os.path.islink(marker)
            settings = decode(Path(marker).read_bytes()) if readable else ""
            pattern, default = _SOURCE_FOLDER[flavor]
            setting = pattern.search(settings)
            named = posixpath.normpath(posixpath.join(folder, setting[1].strip() if setting else default))
            if not named.startswith((".", "/")) and os.path.isdir(root / named):
                source = named
            if flavor == "mkdocs" and re.search(r"^\s*slugify:", settings, re.MULTILINE):
                flavor = "mkdocs-unicode"
        sites.append(Site(flavor, source))
    return sites
