"""The command group, and the commands that manage an index."""

from __future__ import annotations

import gc
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from md_graph import __version__
from md_graph.cli import queries, shapes
from md_graph.cli.check import check
from md_graph.cli.graph import graph
from md_graph.cli.move import mv
from md_graph.cli.output import opened, print_json, warn
from md_graph.errors import MdGraphError, StorageError
from md_graph.project.root import STORE, can_store, create_store, existing_folder, find_project, remove_store
from md_graph.stdio import claim_streams
from md_graph.text import iso_time
from md_graph.workspace import Health, inspect
from md_graph_mcp.bridge import Bridge

_LISTED_WARNINGS = 100


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, "-V", "--version", message="%(version)s")
def md_graph() -> None:
    """A local knowledge graph for Markdown: one live index for editors, agents and scripts.

    Exit status: 0 success; 1 files were skipped or warned of, or check found problems; 2 failure.
    """
    # Imports and index rows come by the hundred thousand, and the default rescans them all the while.
    gc.set_threshold(50_000)


@md_graph.command()
@click.argument("directory", metavar="[DIR]", default=".")
@click.option("--force", is_flag=True, help="Read every file again. The change history is kept.")
@click.option("--dir", "named_directory", hidden=True)
def init(directory: str, force: bool, named_directory: str | None) -> int:
    """Create or update the index."""
    started, root = time.monotonic(), existing_folder(named_directory or directory)
    create_store(root)
    if not can_store(root):
        raise StorageError(f"{root / STORE} is read-only. Make it writable.")
    with opened(root, "project") as workspace:
        health = workspace.update(force=force)
    return _report(health, root, {"durationMs": round(1000 * (time.monotonic() - started))})


@md_graph.command()
@click.argument("directory", metavar="[DIR]", required=False)
@click.option("--verbose", is_flag=True, help="List the files.")
def status(directory: str | None, verbose: bool) -> int:
    """Show the index's health and staleness. Changes nothing."""
    root = find_project(directory)
    health = inspect(root)
    polling = next(filter(None, health.servers), None)
    watcher = f"polling, because {polling}" if polling else "watching" if health.servers else "none"
    details: dict[str, Any] = {"runningServers": len(health.servers), "watcher": watcher}
    if verbose:
        details |= {"staleFiles": health.stale_files, "unsavedFiles": health.drafts, "files": health.files}
    return _report(health, root, details, len(health.warnings) if verbose else _LISTED_WARNINGS)


def _report(health: Health, root: Path, details: dict[str, Any], listed: int = _LISTED_WARNINGS) -> int:
    warnings = shapes.warnings(health.warnings)
    print_json(
        {
            "success": True,
            "root": str(root),
            "totalFiles": health.totals.files,
            "totalNodes": health.totals.nodes,
            "totalEdges": health.totals.edges,
            "lastIndexedAt": iso_time(health.last_indexed) if health.last_indexed else None,
            "stale": bool(health.stale_files),
            "staleFileCount": len(health.stale_files),
            "warningCount": len(warnings),
            "warnings": warnings[:listed],
            **details,
        }
    )
    return 1 if warnings else 0


@md_graph.command()
@click.argument("directory", metavar="[DIR]", default=".")
@click.option("--keep-db", is_flag=True, help="Remove the configuration, and keep the database.")
@click.option("--force", is_flag=True, hidden=True, expose_value=False)
def uninstall(directory: str, keep_db: bool) -> None:
    """Remove .md-graph/ from a project."""
    root = existing_folder(directory)
    print_json({"success": True, "root": str(root), "removed": remove_store(root, keep_database=keep_db)})


@md_graph.command()
@click.option("--mcp", is_flag=True, help="Serve the four tools to an agent.")
@click.option("--lsp", is_flag=True, help="Serve an editor.")
@click.option("--path", metavar="DIR", help="The project, with --mcp.")
@click.option(
    "--stdio", is_flag=True, expose_value=False, help="Accepted and ignored: stdio is the only transport."
)
@click.option("--clientProcessId", hidden=True, expose_value=False)
def serve(mcp: bool, lsp: bool, path: str | None) -> None:
    """Run the MCP server or the language server on stdio."""
    if mcp == lsp:
        raise click.UsageError("Give either --mcp or --lsp.")
    streams = claim_streams()
    if lsp:
        from md_graph.lsp.server import serve as serve_lsp

        serve_lsp(*streams)
        return
    bridge = Bridge(path)
    bridge.start()  # It catches up while the SDK is imported.
    from md_graph_mcp.server import serve as serve_mcp

    serve_mcp(bridge, *streams)


for command in (queries.search, queries.navigate, queries.files, queries.changes, check, mv, graph):
    md_graph.add_command(command)


def run(arguments: Sequence[str] | None) -> int:
    try:
        return int(md_graph.main(arguments, "md-graph", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
    except (MdGraphError, OSError) as error:
        warn(str(error))
        words = sys.argv[1:] if arguments is None else arguments
        if not isinstance(error, BrokenPipeError) and _wants_json(words):
            print_json({"success": False, "error": str(error)})
    except click.Abort:
        warn("Interrupted.")
    return 2


def _wants_json(words: Sequence[str]) -> bool:
    chosen = " ".join(words).replace("--format=", "--format ").partition("--format ")[2]
    return not chosen or chosen.startswith("json")
