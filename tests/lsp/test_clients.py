"""A client gets only what it declared."""

import pytest

from tests.support.clients import COMMAND, Editor, Peer, ReplyError, eventually
from tests.support.projects import write

FILES = {"a.md": "# A\n\n## Part\n\n[b](B.md) [n](new.md)\n", "b.md": "# B*\n\n[a](a.md)\n"}
LINE = {"start": {"line": 4, "character": 0}, "end": {"line": 4, "character": 0}}


@pytest.fixture
def start_plain(root, start_editor):
    def start(capabilities):
        write(root, FILES)
        editor = start_editor(root, capabilities=capabilities, initialization_options={})
        editor.open("a.md")
        return editor

    return start


def actions(editor, **context):
    params = editor.document("a.md") | {"range": LINE, "context": {"diagnostics": [], **context}}
    return editor.request("textDocument/codeAction", params)


def test_a_client_that_declares_nothing(start_plain):
    editor = start_plain({})
    symbols = editor.request("textDocument/documentSymbol", editor.document("a.md"))
    assert [(each["name"], each.get("containerName"), "location" in each) for each in symbols] == [
        ("A", None, True),
        ("Part", "A", True),
    ]
    hover = editor.request("textDocument/hover", editor.at("a.md", 4, 5))
    assert hover["contents"] == {"kind": "plaintext", "value": "B* · b.md\n\na"}
    assert actions(editor) == []
    offered = editor.hello["capabilities"]
    assert (offered["renameProvider"], offered["codeActionProvider"]) == (True, True)
    editor.wait_for_codes("a.md", ["case-mismatch", "missing-file"])
    assert all("version" not in each for each in editor.received("textDocument/publishDiagnostics"))
    assert {message["method"] for message in editor.notifications} == {"textDocument/publishDiagnostics"}


def test_without_literals_an_action_is_a_command_that_works(start_plain):
    editor = start_plain({"workspace": {"applyEdit": True}})
    offered = actions(editor, only=["quickfix"])
    assert not any("Create" in command["title"] for command in offered)
    assert offered[0]["command"] in editor.hello["capabilities"]["executeCommandProvider"]["commands"]
    editor.request("workspace/executeCommand", {key: offered[0][key] for key in ("command", "arguments")})
    (applied,) = editor.received("workspace/applyEdit")
    assert [edit["newText"] for edit in applied["edit"]["changes"][editor.uri("a.md")]] == ["b.md"]


def test_a_lens_works_without_a_client_command(start_plain):
    editor = start_plain({})
    (lens,) = editor.request("textDocument/codeLens", editor.document("a.md"))
    command = {key: lens["command"][key] for key in ("command", "arguments")}
    assert command["command"] in editor.hello["capabilities"]["executeCommandProvider"]["commands"]
    assert [each["uri"] for each in editor.request("workspace/executeCommand", command)] == [
        editor.uri("b.md")
    ]
    assert [each["message"] for each in editor.received("window/showMessage")] == [
        "md-graph: Linked from b.md:3."
    ]
    with pytest.raises(ReplyError, match="`position` must be"):
        editor.request("workspace/executeCommand", command | {"arguments": [editor.uri("a.md")]})


def test_fixing_on_save_stays_in_the_file(root, start_editor):
    write(root, FILES | {"c.md": "[b](B.md)\n"})
    editor = start_editor(root)
    editor.open("a.md")

    def edited(kind):
        (action,) = actions(editor, only=[kind])
        return [change["textDocument"]["uri"] for change in action["edit"]["documentChanges"]]

    assert edited("source.fixAll") == [editor.uri("a.md")]
    assert edited("source.fixWorkspace") == [editor.uri("a.md"), editor.uri("c.md")]


class EagerEditor(Editor):
    """Skips the handshake."""

    def __init__(self):
        Peer.__init__(self, [COMMAND, "serve", "--lsp"])


def test_a_request_before_initialize_is_refused():
    with EagerEditor() as editor:
        reply = editor.reply_to(editor.start("workspace/symbol", {"query": ""}))
        assert reply["error"]["code"] == -32002
        assert "capabilities" in editor.request("initialize", {"capabilities": {}})
        assert editor.request("workspace/symbol", {"query": ""}) == []


def test_a_folder_gets_its_index_with_its_first_markdown_file(root, start_editor):
    write(root, {"main.py": "", "node_modules/x/README.md": ""})
    editor = start_editor(root)
    assert editor.symbols("") == [] and not (root / ".md-graph").exists()
    write(root, {"a.md": "# A\n"})
    eventually(lambda: editor.symbols("") == ["A"])
    assert (root / ".md-graph").exists()
