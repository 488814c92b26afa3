"""The names that a document answers to besides its path, for the resolver and the backlink keys."""

from __future__ import annotations

from md_graph.model import Name
from md_graph.publishers.site import Site
from md_graph.syntax.document import Document

_MAX_LENGTH = 1000


def names_of(path: str, document: Document, site: Site) -> list[Name]:
    names = [*site.names(path, document), *(Name("alias", alias) for alias in site.wiki_aliases(document))]
    names += [Name("title", document.content.front_matter.title), Name("title", document.title)]
    return [name for name in dict.fromkeys(names) if 0 < len(name.text) <= _MAX_LENGTH]
