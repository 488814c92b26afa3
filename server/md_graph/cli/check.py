"""`md-graph check`."""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from typing import Any

import click

from md_graph.cli import shapes
from md_graph.cli.output import opened, print_json, print_text, storage_for, warn
from md_graph.errors import MdGraphError
from md_graph.project.root import project_or_folder
from md_graph.query.check import check as check_links
from md_graph.text import decode, printable

_BASELINE_FORMAT = 1
_ANNOTATIONS = {"error": "error", "warning": "warning"}


@click.command()
@click.argument("directory", metavar="[DIR]", required=False)
@click.option(
    "--format", "output", type=click.Choice(["json", "text", "github"]), default="json", help="Default: json."
)
@click.option("--orphans", is_flag=True, help="Also list the documents that no other links to.")
@click.option(
    "--baseline", type=Path, metavar="FILE", help="Report only problems that this file does not list."
)
@click.option(
    "--write-baseline",
    type=Path,
    metavar="FILE",
    help="Accept today's problems, by listing them in this file.",
)
def check(
    directory: str | None, output: str, orphans: bool, baseline: Path | None, write_baseline: Path | None
) -> int:
    """Find broken links. Needs no init, and then leaves nothing behind."""
    root = project_or_folder(directory)
    accepted = _read_baseline(baseline) if baseline and not write_baseline else Counter()
    with opened(root, storage_for(root)) as workspace:
        answer = workspace.ask(lambda view: (check_links(view), view.reader.warnings()), saved=True)
    checked, warned = answer.result
    found, unlinked = checked.problems, checked.orphans
    everything = [shapes.problem(problem) for problem in found]
    if write_baseline:
        accepted = Counter(map(_identity, everything))
        entries = [
            dict(zip(("path", "code", "target"), entry, strict=True)) for entry in sorted(accepted.elements())
        ]
        document = {"format": _BASELINE_FORMAT, "problems": entries}
        write_baseline.write_bytes(json.dumps(document, ensure_ascii=False, indent=2).encode() + b"\n")
    problems = []
    for problem in everything:
        accepted[_identity(problem)] -= 1
        problems += [problem] * (accepted[_identity(problem)] < 0)
    unlinked = unlinked if orphans else []
    if output == "json":
        report = {
            "success": True,
            "root": str(root),
            "problems": problems,
            "baselined": len(found) - len(problems),
        }
        print_json(
            report | {"warnings": shapes.warnings(warned)} | ({"orphans": unlinked} if orphans else {})
        )
    else:
        for file in warned:
            warn(f"{file.path}: {file.warning}")
        _print_lines(root, output, problems, unlinked)
    return int(bool(warned or unlinked or any(problem["severity"] in _ANNOTATIONS for problem in problems)))


def _identity(problem: dict[str, Any]) -> tuple[str, str, str]:
    """Without the line, so that an accepted problem stays accepted when text moves."""
    return problem["path"], problem["code"], problem["target"]


def _read_baseline(path: Path) -> Counter[tuple[str, str, str]]:
    try:
        document = json.loads(decode(path.read_bytes()))
        if document.get("format", _BASELINE_FORMAT) > _BASELINE_FORMAT:
            raise MdGraphError(f"The baseline {path} is from a newer md-graph. Upgrade md-graph.")
        return Counter(map(_identity, document["problems"]))
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise MdGraphError(
            f"Cannot read the baseline {path}: {error}. Make one with --write-baseline."
        ) from error


def _print_lines(root: Path, output: str, problems: list[dict[str, Any]], orphans: list[str]) -> None:
    orphan = {
        "line": 1,
        "column": 1,
        "severity": "warning",
        "code": "orphan",
        "message": "No document links here.",
    }
    # Terminals and GitHub look for a file from the working directory.
    prefix = root.relative_to(Path.cwd().resolve()) if root.is_relative_to(Path.cwd().resolve()) else Path()
    lines = []
    for each in [*problems, *({"path": path, **orphan} for path in orphans)]:
        path, line, column = printable((prefix / each["path"]).as_posix()), each["line"], each["column"]
        message = printable(each["message"])
        if output == "text":
            lines.append(f"{path}:{line}:{column}: {each['severity']}: {message} [{each['code']}]")
        else:
            file = path.replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
            level = _ANNOTATIONS.get(each["severity"], "notice")
            lines.append(
                f"::{level} "
                f"file={file},line={line},col={column},title={each['code']}::{message.replace('%', '%25')}"
            )
    if output == "text":
        lines.append(f"{len(lines)} problem{'s' * (len(lines) != 1)}." if lines else "No problems.")
    if lines:
        print_text("\n".join(lines))
