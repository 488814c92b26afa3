"""What the real language server makes of links."""

import shutil
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from benchmarks.sites import written
from tests.support.clients import Editor, eventually

_INDEXING_TIMEOUT = 600


class Verdict(NamedTuple):
    target: str | None
    line: int | None
    report: str | None


def ask(root, links):
    """A verdict for each link, and all problems. Works on a copy, because the server may write an index."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder).resolve() / root.name
        shutil.copytree(root, copy, symlinks=True)
        with Editor(copy, encoding="utf-32") as editor:
            eventually(lambda: _is_fresh(editor), _INDEXING_TIMEOUT)
            problems = editor.request("mdGraph/check", timeout=_INDEXING_TIMEOUT)["problems"]
            by_path = defaultdict(list)
            for problem in problems:
                by_path[problem["path"]].append(problem)
            return {link: _verdict(editor, link, by_path[link.path]) for link in links}, problems


def _is_fresh(editor):
    return any(status["state"] == "fresh" for status in editor.received("mdGraph/status"))


def _verdict(editor, link, problems):
    text = written.read(editor.root, link.path)
    start, end = written.position(text, link.at), written.position(text, link.end)
    report = None
    for problem in problems:
        first, last = (problem["range"][side] for side in ("start", "end"))
        if (first["line"], first["character"]) < end and start < (last["line"], last["character"]):
            report = problem["message"]
    places = editor.request("textDocument/definition", editor.at(link.path, *start))
    if not places:
        return Verdict(None, None, report)
    file = Path(url2pathname(urlsplit(places[0]["uri"]).path))
    target = file.relative_to(editor.root) if file.is_relative_to(editor.root) else file
    return Verdict(target.as_posix(), places[0]["range"]["start"]["line"], report)
