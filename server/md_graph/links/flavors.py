"""Each publisher's rules for paths and fragments. Their rules for anchors are in `syntax/slugs.py`."""

from __future__ import annotations

from typing import Literal, NamedTuple

from md_graph.model import Flavor


class Rules(NamedTuple):
    index_stems: tuple[str, ...] = ("readme", "index")
    # `page.html` is built from `page.md`.
    html_pages: bool = False
    # `page.md` is served as `page/`, so a link that is not rewritten starts one level deeper.
    page_is_folder: bool = False
    # Any link may name a note instead of giving its path.
    finds_by_name: bool = False
    # Fragments match in any letter case.
    caseless_fragments: bool = False
    # Folders whose content is served from the site's root.
    public_folders: tuple[str, ...] = ()
    # Which links without a file may still be routes of the site, and are not reported.
    routes: Literal["none", "beyond_root", "extensionless", "all_but_markdown"] = "none"


_MKDOCS = Rules(("index", "readme"), html_pages=True, page_is_folder=True, routes="beyond_root")

RULES: dict[Flavor, Rules] = {
    "github": Rules(caseless_fragments=True),
    "obsidian": Rules(finds_by_name=True, caseless_fragments=True),
    "mkdocs": _MKDOCS,
    "mkdocs-unicode": _MKDOCS,
    "mdbook": Rules(("index", "readme"), html_pages=True, routes="beyond_root"),
    "docusaurus": Rules(("index", "readme"), public_folders=("static", "docs"), routes="extensionless"),
    "hugo": Rules(
        ("_index", "index"),
        html_pages=True,
        page_is_folder=True,
        public_folders=("content", "static"),
        routes="all_but_markdown",
    ),
    "jekyll": Rules(("index", "readme"), html_pages=True, routes="extensionless"),
}
