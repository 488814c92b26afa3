"""markdown-it, configured for a flavor."""

from __future__ import annotations

import functools
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from mdit_py_plugins.footnote.index import footnote_def

from md_graph.model import Flavor
from md_graph.syntax import block_rules, inline_rules
from md_graph.syntax.limits import MAX_NESTING
from md_graph.syntax.shortcuts import add_shortcuts


class _Parser(MarkdownIt):
    """Keeps every destination, as its author wrote it."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return True


@functools.cache
def parser_for(flavor: Flavor, shortcuts: bool) -> MarkdownIt:
    options = {"maxNesting": MAX_NESTING, "store_labels": True, "inline_definitions": True}
    md = _Parser("commonmark", options).enable(["table", "strikethrough"])
    _add_block_rules(md, flavor)
    _add_inline_rules(md, flavor)
    if shortcuts:
        add_shortcuts(md)
    return md


def _add_block_rules(md: MarkdownIt, flavor: Flavor) -> None:
    def add(name: str, rule: Callable[..., bool], *interrupts: str) -> None:
        md.block.ruler.before("reference", name, rule, {"alt": list(interrupts)})

    md.block.ruler.before("table", "front_matter", block_rules.front_matter)
    add("footnote_def", footnote_def, "paragraph", "reference")
    add("math_block", block_rules.delimited("$$", "math_block"))
    add("comment_block", block_rules.delimited("%%", "comment_block", _comment_needs(flavor)), "paragraph")
    if flavor.startswith("mkdocs"):
        add("container", block_rules.mkdocs_container, "paragraph", "reference", "blockquote")


def _add_inline_rules(md: MarkdownIt, flavor: Flavor) -> None:
    ruler = md.inline.ruler
    ruler.disable("newline")  # Line breaks can stay in the text, since nothing is rendered.
    ruler.at("link", inline_rules.located(rules_inline.link))
    ruler.at("image", inline_rules.located(rules_inline.image))
    ruler.at("autolink", inline_rules.located(rules_inline.autolink))
    ruler.at("html_inline", inline_rules.located(rules_inline.html_inline))
    ruler.before("link", "wiki", inline_rules.wiki_link)
    ruler.push("footnote", inline_rules.footnote)
    ruler.push("undefined_reference", inline_rules.undefined_reference)
    ruler.push("math", inline_rules.matching(inline_rules.MATH, "math"))
    ruler.push("comment", inline_rules.comment(_comment_needs(flavor)))


def _comment_needs(flavor: Flavor) -> str:
    """Outside a vault `%%` is text, unless a wiki link inside shows that it was written in Obsidian."""
    return "" if flavor == "obsidian" else "[["
