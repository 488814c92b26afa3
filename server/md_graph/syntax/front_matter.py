"""The front matter values that the index uses."""

from __future__ import annotations

import tomllib
from typing import NamedTuple

import yaml

from md_graph.text import well_formed

# libyaml nests on the C stack, and real front matter is nowhere near this.
_MAX_COLLECTIONS = 2000


class FrontMatter(NamedTuple):
    last_line: int = -1
    title: str = ""
    aliases: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    summary: str = ""


def read_front_matter(source: str, fence: str, last_line: int) -> FrontMatter:
    values = None
    if sum(map(source.count, ("[", "{", "- ", "? ", ":"))) < _MAX_COLLECTIONS:
        try:
            # The base loader leaves every scalar as the text it is: `title: 1.10`, `tags: [no]`.
            values = tomllib.loads(source) if fence == "+++" else yaml.load(source, Loader=yaml.CBaseLoader)
        except (yaml.YAMLError, RecursionError, ValueError):
            values = None
    if not isinstance(values, dict):
        return FrontMatter(last_line)

    def texts(*keys: str) -> tuple[str, ...]:
        found = [values.get(key) for key in keys]
        items = [item for value in found for item in (value if isinstance(value, list) else [value])]
        return tuple(
            " ".join(well_formed(item).split()) for item in items if isinstance(item, str) and item.strip()
        )

    return FrontMatter(
        last_line,
        " ".join(texts("title")),
        texts("aliases", "alias"),
        texts("tags", "tag", "keywords"),
        " ".join(texts("description", "summary")),
    )
