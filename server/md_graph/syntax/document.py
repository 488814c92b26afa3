"""A parsed document, and what follows from its content."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from md_graph.model import Anchor, Edge, Flavor, Link, Section
from md_graph.syntax.limits import TooComplexError, check_counts
from md_graph.syntax.reader import Content, read_content
from md_graph.syntax.slugs import heading_anchors
from md_graph.text import unix_newlines

# `[^0-9]` and `[^,;]` in prose are character classes.
_FOOTNOTE_NAME = re.compile(r"(?!(?:\w-\w)+\W*$)\w[\w.:-]*")


@dataclass
class Document:
    lines: list[str]
    flavor: Flavor
    content: Content
    refusal: str = ""  # Which limit the text is past. Its content is then empty.

    @property
    def last_line(self) -> int:
        return max(0, len(self.lines) - 1 - (self.lines[-1] == ""))

    @property
    def title(self) -> str:
        """Empty where only the file's name is left to go by."""
        headings = [heading for heading in self.content.headings if heading.title]
        top = next((heading.title for heading in headings if heading.level == 1), "")
        return top or self.content.front_matter.title or (headings[0].title if headings else "")

    @cached_property
    def anchors(self) -> list[Anchor]:
        return [*heading_anchors(self.content.headings, self.flavor), *self.content.marks]

    @cached_property
    def definitions(self) -> dict[tuple[bool, str], Link]:
        """The definition in force for each (is a footnote, label): the first one."""
        return {
            (link.kind == "footnote_definition", link.label): link
            for link in reversed(self.content.links)
            if link.kind in ("definition", "footnote_definition")
        }

    def definition_of(self, link: Link) -> Link | None:
        return self.definitions.get((link.kind.startswith("footnote"), link.label))

    @cached_property
    def edges(self) -> list[Edge]:
        """Each link once: a definition that is in use counts where it is used."""
        used = {link.label for link in self.content.links if link.kind == "reference"}
        edges = []
        for link in self.content.links:
            kind, written = link.kind, link
            if link.label:
                definition = self.definition_of(link)
                if kind == "reference":
                    written = definition or link
                elif (
                    kind == "footnote_definition"
                    or (kind == "definition" and link is definition and link.label in used)
                    or (kind == "footnote" and (definition or not _FOOTNOTE_NAME.fullmatch(link.written)))
                ):
                    continue
            place = link.destination_span or link.label_span or link.span
            written_at = written.destination_span or place
            edges.append(Edge(kind, link.destination, written.written, link.text, place, written_at))
        return edges

    @cached_property
    def sections(self) -> list[Section]:
        headings, blocks = self.content.headings, self.content.blocks
        ends = [heading.line - 1 for heading in headings] + [self.last_line]
        tree_ends = [self.last_line] * len(headings)
        trails = []
        open_headings: list[int] = []
        for index, heading in enumerate(headings):
            while open_headings and headings[open_headings[-1]].level >= heading.level:
                tree_ends[open_headings.pop()] = heading.line - 1
            open_headings.append(index)
            trails.append(tuple(headings[outer].title for outer in open_headings))
        sections = [
            Section(heading.level, heading.title, trail, heading.line, end, tree_end)
            for heading, trail, end, tree_end in zip(headings, trails, ends[1:], tree_ends, strict=True)
        ]
        if not headings or blocks[0].type != "heading":
            sections.insert(0, Section(0, "", (), 0, ends[0], ends[0]))
        return sections


def split_lines(text: str) -> list[str]:
    return unix_newlines(text).replace("\0", "\ufffd").split("\n")


def parse(text: str, flavor: Flavor = "github", *, shortcuts: bool = True) -> Document:
    """Never fails. `shortcuts=False` is the plain parse that tests compare with."""
    text = unix_newlines(text)
    try:
        check_counts(text)
        lines = split_lines(text)
        return Document(lines, flavor, read_content(lines, flavor, shortcuts, {}))
    except TooComplexError as error:
        return Document([""], flavor, Content(), str(error))
    except RecursionError:
        return Document([""], flavor, Content(), "markup nested too deeply")
