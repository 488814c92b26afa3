"""`md-graph mv`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from md_graph.cli import shapes
from md_graph.cli.output import opened, print_json, storage_for
from md_graph.cli.rewrite import edited_bytes, move_and_write
from md_graph.errors import MdGraphError, RefusedEditError
from md_graph.ide.move import move_edits
from md_graph.index.reader import FileRecord
from md_graph.model import TextEdit
from md_graph.paths import is_within
from md_graph.project.ignore import repository_root
from md_graph.project.root import has_store, project_or_folder
from md_graph.query.arguments import nearest_paths
from md_graph.query.view import View


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--dry-run", is_flag=True, help="Show the edits, and change nothing.")
@click.option("--path", "project", metavar="DIR", help="The project.")
def mv(old: str, new: str, dry_run: bool, project: str | None) -> int:
    """Move a file or folder, and mend the links to it and in it."""
    root = project_or_folder(project)
    if project is None and not has_store(root):
        root = repository_root(root) or root
    source, destination = _in_project(root, old), _in_project(root, new)
    if new.endswith(("/", os.sep)) or (
        os.path.isdir(root / destination) and not os.path.isdir(root / source)
    ):
        is_new_name = os.path.isdir(root / source) and not os.path.lexists(root / destination)
        destination = destination if is_new_name else f"{destination}/{source.rpartition('/')[2]}".lstrip("/")
    with opened(root, storage_for(root)) as workspace:
        edits, lines, skipped = workspace.ask(
            lambda view: _plan(view, source, destination), saved=True
        ).result
        contents = {path: edited_bytes(root, path, lines[path], each) for path, each in edits.items()}
        if not dry_run:
            move_and_write(root, source, destination, contents)
    described = [
        {
            "path": path,
            "line": span.line + 1,
            "column": span.column + 1,
            "old": lines[path][span.line][span.column : span.end_column],
            "new": text,
        }
        for path, each in edits.items()
        for span, text in each
    ]
    report = {"success": True, "root": str(root), "from": source, "to": destination, "dryRun": dry_run}
    print_json(report | {"edits": described, "warnings": shapes.warnings(skipped)})
    return int(bool(skipped))


def _in_project(root: Path, written: str) -> str:
    """From the working directory, as in a shell, unless that is outside the project."""
    here = Path.cwd().resolve()
    path = Path(os.path.normpath((here if here.is_relative_to(root) else root) / written))
    real = Path(os.path.realpath(path.parent), path.name)
    if not real.is_relative_to(root):
        raise RefusedEditError(f"{written} is outside the project {root}. Move it by hand.")
    return "" if real == root else real.relative_to(root).as_posix()


def _plan(
    view: View, old: str, new: str
) -> tuple[dict[str, list[TextEdit]], dict[str, list[str]], list[FileRecord]]:
    folder, _, name = old.rpartition("/")
    if old and name not in view.tree.children(folder):
        close = ", ".join(nearest_paths(old, [*view.documents.paths(), *view.reader.assets()]))
        raise MdGraphError(f"{old} does not exist. " + (f"Nearest: {close}." if close else "Check the path."))
    edits = move_edits(view, {old: new})
    as_drafted = move_edits(View(view.scope, view.reader), {old: new}) if view.documents.drafts else {}
    if unsaved := [
        path for path in view.documents.drafts if path in edits or path in as_drafted or is_within(path, old)
    ]:
        raise RefusedEditError(
            f"An editor has unsaved changes in {', '.join(unsaved)}. Save or discard them."
        )
    return (
        edits,
        {path: view.documents.lines(path) for path in edits},
        [file for file in view.reader.warnings() if file.skipped],
    )
