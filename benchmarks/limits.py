"""Small inputs that could cost too much, each at one and ten times its size.

Every run has a cap of 1 GB on its address space. A ratio near 10 or below means that cost follows size.
"""

from __future__ import annotations

import json
import os
import resource
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

_CAP = 1 << 30
_EDITED_FILES = 200
_COMMAND = [sys.executable, "-m", "md_graph"]


class Case(NamedTuple):
    name: str
    files: Callable[[int], dict[str, str]]
    command: Callable[[int], list[str]] = lambda times: ["init"]
    changes: int = 0  # Entered in the history beforehand, at one times the size.


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    index_megabytes: float
    outcome: str


def _page(text: Callable[[int], str]) -> Callable[[int], dict[str, str]]:
    return lambda times: {"a.md": text(times)}


CASES = [
    Case("A dotted TOML key, 40 KB", _page(lambda n: "+++\n" + "a." * 20_000 * n + "a = 1\n+++\n")),
    Case(
        "YAML aliases, 80 KB",
        _page(lambda n: f"---\na: &a {'x' * 40_000 * n}\ntags: [{'*a, ' * 10_000 * n}]\n---\n"),
    ),
    Case(
        "Uses of one long definition, 54 KB",
        _page(lambda n: "[r] " * 4500 * n + f"\n\n[r]: {'a' * 36_000 * n}\n"),
    ),
    Case(
        "One long H1 over many H2s, 60 KB", _page(lambda n: f"# {'word ' * 9000 * n}\n" + "## a\n" * 3000 * n)
    ),
    Case("Opening brackets, 150 KB", _page(lambda n: "[" * 150_000 * n)),
    Case("Nested brackets, 15 KB", _page(lambda n: "[" * 7500 * n + "]a" * 7500 * n)),
    Case(
        "1,500 files `index.md` with `[[index]]`",
        lambda n: {f"{each}/index.md": "[[index]]\n" for each in range(1500 * n)},
        lambda n: ["check"],
    ),
    Case(
        "1,500 links to one of 1,500 namesakes",
        lambda n: {
            f"{each}/{name}.md": "[[twin]]\n" for each in range(750 * n) for name in ("a/twin", "b/page")
        },
        lambda n: ["check"],
    ),
    Case(
        "The query `a* ` 33 times",
        lambda n: {f"{each}.md": "an apple and an ant\n\n" * 50 for each in range(200)},
        lambda n: ["search", "a* " * 33 * n],
    ),
    Case(
        "`changes` over 10,000 changes",
        lambda n: {f"{each}.md": "# Page\n\nText.\n" for each in range(_EDITED_FILES)},
        lambda n: ["changes"],
        changes=10_000,
    ),
]


def _run(root: Path, arguments: list[str]) -> tuple[float, float, str]:
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(
            [*_COMMAND, *arguments],
            cwd=root,
            stdout=output,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_CAP, _CAP)),
        )
        usage = os.wait4(process.pid, 0)[2]
        output.seek(0)
        reply = json.load(output)
    outcome = "refused" if any(each["skipped"] for each in reply.get("warnings", ())) else "done"
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, outcome if reply["success"] else "FAILED"


def _repeat_an_edit(root: Path, count: int) -> None:
    """Copies the record of one real edit to all files, a hundredth of a second apart."""
    (root / "0.md").write_text("# Page\n\nOther text.\n", "utf-8")
    _run(root, ["init"])
    sql = """INSERT INTO changes (at, path, kind, title, details)
        SELECT at + ? / 100.0, ?, kind, title, details FROM changes WHERE id = ?"""
    with closing(sqlite3.connect(next(root.glob(".md-graph/history-*.db")))) as history, history:
        (edit,) = history.execute("SELECT max(id) FROM changes").fetchone()
        history.executemany(sql, [(n - count, f"{n % _EDITED_FILES}.md", edit) for n in range(count)])


def measure(case: Case, times: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for path, text in case.files(times).items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, "utf-8")
        if case.command(times)[0] in ("search", "changes"):
            _run(root, ["init"])
        if case.changes:
            _repeat_an_edit(root, case.changes * times)
        seconds, megabytes, outcome = _run(root, case.command(times))
        return Cost(
            seconds,
            megabytes,
            sum(file.stat().st_size for file in root.glob(".md-graph/index*")) / 1e6,
            outcome,
        )


def main() -> None:
    print("| Input | CPU seconds | Peak MB | Index MB | Outcome |\n|---|---|---|---|---|")
    for case in CASES:
        once, tenfold = measure(case, 1), measure(case, 10)
        cells = [
            case.name,
            f"{once.seconds:.1f} → {tenfold.seconds:.1f}",
            f"{once.megabytes:.0f} → {tenfold.megabytes:.0f}",
            f"{once.index_megabytes:.1f} → {tenfold.index_megabytes:.1f}",
            ", ".join(dict.fromkeys((once.outcome, tenfold.outcome))),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
