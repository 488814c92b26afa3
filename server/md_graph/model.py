"""Plain data shared by every layer. Lines and columns count from 0; columns count code points."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple, get_args

NodeType = Literal["document", "heading", "paragraph", "list_item", "code_block", "blockquote", "table_row"]
NODE_TYPES: tuple[NodeType, ...] = get_args(NodeType)

Flavor = Literal["github", "mkdocs", "mkdocs-unicode", "mdbook", "obsidian", "docusaurus", "hugo", "jekyll"]
FLAVORS: tuple[Flavor, ...] = get_args(Flavor)

LinkKind = Literal[
    "inline",
    "reference",
    "definition",
    "autolink",
    "html",
    "wiki",
    "footnote",
    "footnote_definition",
    "undefined_reference",
]

ProblemCode = Literal[
    "missing-file",
    "missing-anchor",
    "undefined-reference",
    "undefined-footnote",
    "ambiguous-wiki-link",
    "case-mismatch",
]
PROBLEM_CODES: tuple[ProblemCode, ...] = get_args(ProblemCode)
Severity = Literal["error", "warning", "information", "hint", "off"]

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")

# The `#` of a character reference such as `&#35;` does not start a fragment.
_URL_PARTS = re.compile(r"((?:&#\w+;|\\[^#?]|[^#?\\])*)(?:\\?\?[^#]*?)?(?:\\?#(.*))?\\?", re.DOTALL)
_WIKI_PARTS = re.compile(r"([^#]*)(?:#(.*))?", re.DOTALL)


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


class Span(NamedTuple):
    line: int
    column: int
    end_line: int
    end_column: int

    def contains(self, line: int, column: int) -> bool:
        return (self.line, self.column) <= (line, column) <= (self.end_line, self.end_column)

    def part(self, start: int, end: int) -> Span:
        """A stretch of a span that lies on one line."""
        return Span(self.line, self.column + start, self.line, self.column + end)


def destination_spans(kind: LinkKind, written: str, span: Span) -> tuple[Span, Span | None]:
    """Where the path and the fragment of a written destination stand."""
    parts = (_WIKI_PARTS if kind == "wiki" else _URL_PARTS).fullmatch(written)
    if parts is None:
        return span, None
    return span.part(*parts.span(1)), None if parts[2] is None else span.part(*parts.span(2))


class Block(NamedTuple):
    type: NodeType
    line: int
    last_line: int
    text: str


class Heading(NamedTuple):
    level: int
    title: str
    rendered: str  # What a publisher makes the anchor from.
    custom_id: str
    line: int
    last_line: int
    title_span: Span


class Anchor(NamedTuple):
    """A place that a fragment can name. A `pattern` has `*` where a build step fills in text."""

    name: str
    line: int
    kind: Literal["heading", "id", "block", "pattern"]
    title: str = ""


class Link(NamedTuple):
    """A link-like construct, with the exact place of each of its parts."""

    kind: LinkKind
    destination: str  # Without Markdown's escapes; percent-encoding stays.
    written: str  # The source text of `destination_span`, or else of `label_span`.
    text: str
    label: str  # Normalized, for references, footnotes and their definitions.
    span: Span
    text_span: Span | None = None
    destination_span: Span | None = None
    label_span: Span | None = None


class Edge(NamedTuple):
    """A link as the graph keeps it."""

    kind: LinkKind
    destination: str
    written: str
    text: str
    span: Span  # Where the link is used.
    written_at: Span  # Where its destination is written: for a reference, in the definition.


class Section(NamedTuple):
    """A heading and what follows it. Text before the first heading is a section of level 0."""

    level: int
    title: str
    trail: tuple[str, ...]  # Ends with this section's own title.
    line: int
    last_line: int  # Before the next heading of any level.
    tree_last_line: int  # With its subsections.


class Problem(NamedTuple):
    path: str
    span: Span
    code: ProblemCode
    severity: Severity
    target: str
    message: str


class Location(NamedTuple):
    path: str
    span: Span


class TextEdit(NamedTuple):
    span: Span
    text: str
