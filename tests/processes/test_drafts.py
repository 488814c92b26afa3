import pytest

from tests.support.clients import eventually
from tests.support.projects import run, write


@pytest.fixture
def typing(root, start_editor, start_agent):
    write(root, {"a.md": "# A\n\nsaved\n", "b.md": "[a](a.md#a)\n"})
    run("init", root)
    editor, agent = start_editor(root), start_agent(root)
    editor.open("a.md")
    editor.change("a.md", "# Draft\n\nquokka\n")
    eventually(lambda: "unsaved" in agent.call("md_search", query="quokka"))
    return editor, agent


def test_saving_makes_the_draft_a_change(typing, root):
    editor, agent = typing
    write(root, {"a.md": "# Draft\n\nquokka\n"})
    editor.notify("textDocument/didSave", editor.document("a.md"))
    text = agent.call("md_search", query="quokka")
    assert "1. a.md:3-3" in text and "unsaved" not in text
    assert 'b.md:1 → "a.md#a" · missing-anchor' in agent.call("md_status")


def test_a_later_write_beats_the_draft_but_the_editor_keeps_its_buffer(typing, root):
    editor, agent = typing
    write(root, {"a.md": "# Disk\n"})
    assert "No results" in agent.call("md_search", query="quokka")
    assert editor.symbols("Draft") == ["Draft"] and editor.symbols("Disk") == []


def test_force_keeps_a_draft_and_check_looks_past_it(typing, root):
    _, agent = typing
    assert run("init", root, "--force").status == run("check", root).status == 0
    assert "unsaved" in agent.call("md_search", query="quokka")


def test_another_editor_sees_the_saved_file(typing, root, start_editor):
    assert sorted(start_editor(root).symbols("")) == ["A", "b"]


def test_mv_refuses_to_move_under_a_draft(typing, root):
    moved = run("mv", "a.md", "c.md", cwd=root)
    assert moved.status == 2 and "unsaved changes in a.md" in moved.err and (root / "a.md").exists()


def test_share_unsaved_false_applies_without_a_restart(typing, root):
    editor, agent = typing
    write(root, {".md-graph/config.toml": "share_unsaved = false\n"})
    editor.change("a.md", "quokka wombat\n")
    editor.request("mdGraph/search", {"query": "wombat"})
    assert "No results" in agent.call("md_search", query="quokka wombat")


def test_a_file_that_was_never_saved_is_shared_until_it_is_closed(typing):
    editor, agent = typing
    editor.open("new.md", "wombat\n")
    eventually(lambda: "1. new.md:1-1" in agent.call("md_search", query="wombat"))
    editor.notify("textDocument/didClose", editor.document("new.md"))
    eventually(lambda: "No results" in agent.call("md_search", query="wombat"))
    assert "new.md" not in agent.call("md_status")
