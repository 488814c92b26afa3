"""The CommonMark examples and GitHub's slug fixtures."""

import json
import re
from html import unescape
from urllib.parse import unquote

from md_graph.syntax.document import parse
from md_graph.syntax.slugs import github_slug, number_until_free
from tests.support.markdown import assert_spans_are_exact

EXAMPLE = re.compile(r"^`{32} example\n(.*?)^\.\n(.*?)^`{32}$", re.MULTILINE | re.DOTALL)
RENDERED_LINK = re.compile(r'<a href="([^"]*)"(?: title="[^"]*")?>|<img src="([^"]*)" alt="')


def test_every_link_of_the_commonmark_examples(shared):
    examples = EXAMPLE.findall(
        (shared / "specs" / "commonmark-spec.txt").read_text("utf-8").replace("→", "\t")
    )
    compared = 0
    for source, html in examples:
        document = parse(source)
        assert_spans_are_exact(document)
        rendered = [found for found in RENDERED_LINK.finditer(html) if found[0] not in source]
        expected = [unquote(unescape(found[1] or found[2] or "")) for found in rendered]
        links = [link for link in document.content.links if link.kind in ("inline", "reference", "autolink")]
        assert [unquote(link.destination) for link in links] == expected, source
        compared += len(expected)
    assert len(examples) > 650 and compared > 140


def test_github_slugs(shared):
    fixtures = json.loads((shared / "specs" / "github-slugs.json").read_text("utf-8"))
    repeats = {}
    assert [number_until_free(github_slug(each["input"]), repeats) for each in fixtures] == [
        each["expected"] for each in fixtures
    ]
