"""stdout, stderr and the progress bar."""

from __future__ import annotations

import contextlib
import json
import os
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from md_graph.project.root import DATABASE, STORE
from md_graph.sync.syncer import Storage
from md_graph.text import printable
from md_graph.workspace import Workspace

# JSON escapes only the C0 controls, and terminals obey others too.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_text(text: str) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "backslashreplace") + b"\n")
    sys.stdout.buffer.flush()


def print_json(document: object) -> None:
    text = json.dumps(document, ensure_ascii=False, indent=2)
    print_text(_UNSAFE_IN_JSON.sub(lambda unsafe: f"\\u{ord(unsafe[0]):04x}", text))


def warn(message: str) -> None:
    print(f"md-graph: {printable(message)}", file=sys.stderr)


def storage_for(root: Path) -> Storage:
    """For commands that need no `init`: a checkout with only its configuration gets no database."""
    return "project" if os.path.exists(root / STORE / DATABASE) else "links"


@contextlib.contextmanager
def opened(root: Path, storage: Storage) -> Iterator[Workspace]:
    """A workspace that shows its progress on a terminal, and its notices at the end."""
    with contextlib.ExitStack() as stack:
        bars: list[Any] = []

        def show(stale: Collection[str], done: int, total: int) -> None:
            if total and sys.stderr.isatty():
                from tqdm import tqdm

                if not bars:
                    bars.append(
                        stack.enter_context(tqdm(total=total, desc="Indexing", unit=" files", leave=False))
                    )
                bars[0].update(done - bars[0].n)

        workspace = Workspace.open(root, storage, show)
        stack.callback(workspace.close)
        yield workspace
    for notice in workspace.take_notices():
        warn(notice)
