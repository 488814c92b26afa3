"""The link cases, through one real server that gets a workspace folder for each."""

import json
from pathlib import Path

import pytest

from tests.support.clients import Editor, eventually
from tests.support.projects import write

CASES = json.loads((Path(__file__).parents[1] / "data" / "links.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def editor():
    with Editor() as editor:
        yield editor


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_link_case(editor, root, case):
    write(root, case["files"])
    folder = {"uri": root.as_uri(), "name": case["name"]}
    editor.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [folder], "removed": []}})
    source = root / case["from"]
    before = case["files"][case["from"]].partition(case["at"])[0]
    line, character = before.count("\n"), len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
    editor.open(source)

    found = editor.request("textDocument/definition", editor.at(source, line, character)) or []
    eventually(lambda: editor.diagnostics(source) is not None)

    expected = [((root / case["target"]).as_uri(), case["line"])] if case["target"] else []
    assert [(each["uri"], each["range"]["start"]["line"]) for each in found] == expected
    assert (
        any(each["range"]["start"]["line"] == line for each in editor.diagnostics(source)) == case["broken"]
    )
    editor.notify("textDocument/didClose", editor.document(source))
    editor.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": [], "removed": [folder]}})
