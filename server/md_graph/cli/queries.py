"""The four tools as commands: JSON for scripts, or the agent's text for people."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from md_graph.cli import shapes
from md_graph.cli.output import opened, print_json, print_text
from md_graph.model import NODE_TYPES
from md_graph.project.root import find_project
from md_graph.query.navigate import DIRECTIONS
from md_graph.text import iso_time
from md_graph_mcp.phrases import Phrases
from md_graph_mcp.reply import frame
from md_graph_mcp.tools import TOOLS


def _query_command(function: Callable[..., None]) -> click.Command:
    formats = click.Choice(["json", "text"])
    function = click.option("--format", "output", type=formats, default="json", help="Default: json.")(
        function
    )
    function = click.option("--path", "project", metavar="DIR", help="The project.")(function)
    return click.command()(function)


def _answer(
    name: str, shape: Callable[[Any], dict[str, Any]], project: str | None, output: str, **arguments: Any
) -> None:
    tool = TOOLS[name]
    with opened(find_project(project), "project") as workspace:
        result, freshness, root = workspace.ask(lambda view: tool.query(view, **arguments))
    if output == "text":
        say = Phrases(workspace.config.reply_language())
        print_text(frame(say, tool.render(say, result), root, freshness))
        return
    last_indexed = iso_time(freshness.last_indexed) if freshness.last_indexed else None
    state = {"stale": not freshness.is_fresh, "lastIndexedAt": last_indexed}
    print_json({"success": True, "root": str(root), **shape(result), **state})


_max_results = click.option("--max-results", "--maxResults", "max_results", default=20, help="Default: 20.")
_offset = click.option("--offset", default=0, help="How many results to skip.")


@_query_command
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@_max_results
@_offset
@click.option("--type", "node_type", type=click.Choice(NODE_TYPES), help="Only blocks of this type.")
@click.option("--file", help="Only in this file, folder or glob.")
def search(words: tuple[str, ...], **options: Any) -> None:
    """Find the sections that answer a query. Put -- before a query that starts with a dash."""
    _answer("md_search", shapes.results, query=" ".join(words), **options)


@_query_command
@click.argument("path", metavar="[FILE[#ANCHOR]]", required=False)
@click.option("--node-id", "--nodeId", "node_id", type=int, help="Start from a search hit instead.")
@click.option("--direction", type=click.Choice(DIRECTIONS), default="both", help="Default: both.")
@click.option("--depth", default=1, help="How many links to follow. Default: 1.")
@_max_results
@_offset
def navigate(**options: Any) -> None:
    """List the links to and from a file, section or block."""
    _answer("md_navigate", shapes.navigation, **options)


@_query_command
@click.argument("path", metavar="[FOLDER|GLOB|FILE]", required=False)
def files(**options: Any) -> None:
    """List the documents, or outline one."""
    _answer("md_files", shapes.listing, **options)


@_query_command
@click.option("--batches", default=3, help="How many 30-minute batches. Default: 3.")
@click.option("--since", metavar="TIME", help="An ISO 8601 time; UTC unless it has a zone.")
@click.option("--limit", default=50, help="Files to list in each batch. Default: 50.")
def changes(**options: Any) -> None:
    """Show what changed lately, and the links that it broke."""
    _answer("md_status", shapes.history, **options)
