"""After `mdGraph/check`, the server keeps the problems of closed files current."""

from tests.support.projects import run, write


def test_problems_of_closed_files_come_and_go(root, start_editor):
    write(root, {"a.md": "[x](x.md)\n", "b.md": "[y](y.md)\n", "utf16.md": "# U\n".encode("utf-16")})
    editor = start_editor(root)
    result = editor.request("mdGraph/check")
    report = run("check", root).json
    assert [each["message"] for each in result["problems"]] == [
        each["message"] for each in report["problems"]
    ]
    assert [each["path"] for each in result["skipped"]] == [each["path"] for each in report["warnings"]]
    editor.wait_for_codes("utf16.md", ["skipped-file"])

    editor.open("a.md", "Mended, and not saved.\n")
    editor.wait_for_codes("a.md", [])
    editor.notify("textDocument/didClose", editor.document("a.md"))
    editor.wait_for_codes("a.md", ["missing-file"])

    write(root, {"y.md": "[z](a.md#z)\n"})
    (root / "utf16.md").unlink()
    editor.wait_for_codes("b.md", [])
    editor.wait_for_codes("y.md", ["missing-anchor"])
    editor.wait_for_codes("utf16.md", [])
    assert len(editor.diagnostics("a.md")) == 1


def test_viewing_a_file_never_clears_its_problems(root, start_editor):
    write(root, {"a.md": "[x](x.md)\n", "b.md": ""})
    editor = start_editor(root)
    editor.request("mdGraph/check")
    editor.open("a.md")
    editor.notify("textDocument/didClose", editor.document("a.md"))
    write(root, {"b.md": "[x](x.md)\n"})
    editor.wait_for_codes("b.md", ["missing-file"])
    assert all(each["diagnostics"] for each in editor.received("textDocument/publishDiagnostics"))


def test_a_removed_folder_takes_its_problems_along(root, start_editor):
    write(root, {"a.md": "[x](x.md)\n"})
    editor = start_editor(root)
    editor.request("mdGraph/check")
    editor.wait_for_codes("a.md", ["missing-file"])
    event = {"added": [], "removed": [{"uri": root.as_uri(), "name": ""}]}
    editor.notify("workspace/didChangeWorkspaceFolders", {"event": event})
    editor.wait_for_codes("a.md", [])
