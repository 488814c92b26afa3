"""Each publisher's rules, one file each. Nothing outside this package names a publisher."""

from __future__ import annotations

from md_graph.publishers.docusaurus import Docusaurus
from md_graph.publishers.github import GitHub
from md_graph.publishers.hugo import Hugo
from md_graph.publishers.jekyll import Jekyll
from md_graph.publishers.mdbook import MdBook
from md_graph.publishers.mkdocs import MkDocs
from md_graph.publishers.obsidian import Obsidian
from md_graph.publishers.site import Site
from md_graph.publishers.sphinx import Sphinx
from md_graph.publishers.starlight import Starlight
from md_graph.publishers.vitepress import VitePress
from md_graph.publishers.website import Website

# Where two claim the same folder, the earlier wins.
PUBLISHERS: tuple[type[Site], ...] = (
    Obsidian,
    MkDocs,
    MdBook,
    Docusaurus,
    VitePress,
    Starlight,
    Hugo,
    Jekyll,
    Sphinx,
    Website,
    GitHub,
)
DEFAULT_PUBLISHER = GitHub

FLAVORS: dict[str, type[Site]] = {
    name: publisher for publisher in PUBLISHERS for name in (publisher.publisher, *publisher.variants)
}
