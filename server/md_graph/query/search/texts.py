"""Sections' text, read and folded once for all the wordings of a search."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection
from functools import cached_property
from itertools import accumulate

from md_graph.index import terms
from md_graph.index.reader import Node, Reader, StoredSection
from md_graph.index.rows import context_text
from md_graph.query.search.words import Ranges, Term


class SectionText:
    def __init__(self, reader: Reader, stored: StoredSection) -> None:
        self._reader = reader
        self.stored = stored
        self._found: dict[tuple[str, str], Ranges] = {}

    @cached_property
    def nodes(self) -> list[Node]:
        return self._reader.nodes(self.stored.id, self.stored.node_count)

    @cached_property
    def heading(self) -> int | None:
        """Its place among the nodes. In a file's first section it follows the document node."""
        return next((place for place, node in enumerate(self.nodes[:2]) if node.type == "heading"), None)

    @cached_property
    def prose(self) -> list[Node]:
        return [node for node in self.nodes if node.type not in ("document", "heading")]

    @cached_property
    def _composed_blocks(self) -> list[str]:
        return [terms.composed(node.text) for node in self.nodes]

    @cached_property
    def folded_blocks(self) -> list[str]:
        return [terms.fold(text) for text in self._composed_blocks]

    @cached_property
    def folded(self) -> str:
        return "\n".join(self.folded_blocks)

    @cached_property
    def _original(self) -> str:
        return "\n".join(self._composed_blocks)

    @cached_property
    def _block_starts(self) -> list[int]:
        return [0, *accumulate(len(text) + 1 for text in self.folded_blocks)]

    @cached_property
    def context(self) -> str:
        """The file's name, its title and the headings above, one a line."""
        stored = self.stored
        return terms.composed(context_text(stored.path, stored.file_title, stored.section.trail))

    @cached_property
    def folded_context(self) -> str:
        return terms.fold(self.context)

    def find(self, term: Term) -> Ranges:
        """Positions in `folded`."""
        key = (term.kind, term.text)
        if key not in self._found:
            self._found[key] = term.find(self.folded, self._original)
        return self._found[key]

    def block_at(self, position: int) -> int:
        return bisect_right(self._block_starts, position) - 1


class SectionTexts:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._texts: dict[int, SectionText] = {}

    def load(self, ids: Collection[int]) -> None:
        """Looks many sections up in one query. Their blocks are read when they are first needed."""
        if missing := [section_id for section_id in ids if section_id not in self._texts]:
            for stored in self._reader.sections(missing).values():
                self._texts[stored.id] = SectionText(self._reader, stored)

    def __getitem__(self, section_id: int) -> SectionText:
        self.load([section_id])
        return self._texts[section_id]
