"""Small inputs that could cost too much, each at one and ten times its size.

Every run has a cap of 1 GB on its address space. A ratio near 10 or below means that cost follows size.
"""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_CAP = 1 << 30
_COMMAND = [sys.executable, "-m", "md_graph"]


class Case(NamedTuple):
    name: str
    files: Callable[[int], dict[str, str]]
    command: Callable[[int], list[str]] = lambda times: ["init"]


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


def measure(case: Case, times: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        for path, text in case.files(times).items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, "utf-8")
        if case.command(times)[0] == "search":
            _run(root, ["init"])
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
