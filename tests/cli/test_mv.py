import os
import sys

import pytest

from tests.support.projects import run, snapshot, without_privileges, write


def test_every_other_byte_and_the_mode_are_kept(root):
    write(
        root,
        {"a.md": b"\xef\xbb\xbf\xe4\xb8 \xff [b](docs/b.md#x 't')\r\n\r[[b]]", "docs/b.md": "[a](../a.md)"},
    )
    (root / "a.md").chmod(0o640)
    mode = (root / "a.md").stat().st_mode
    planned = run("mv", "docs", "new/guide", "--dry-run", cwd=root)
    assert [(edit["old"], edit["new"]) for edit in planned.json["edits"]] == [
        ("docs/b.md", "new/guide/b.md"),
        ("../a.md", "../../a.md"),
    ]
    assert (root / "docs").exists()

    assert run("mv", "docs", "new/guide", cwd=root).status == 0

    assert snapshot(root) == {
        "a.md": b"\xef\xbb\xbf\xe4\xb8 \xff [b](new/guide/b.md#x 't')\r\n\r[[b]]",
        "new/guide/b.md": b"[a](../../a.md)",
    }
    assert (root / "a.md").stat().st_mode == mode


def test_paths_start_from_the_working_directory_and_a_folder_takes_a_file_in(root):
    write(root, {"a.md": "![p](docs/p.png)", "docs/p.png": "", "art/keep": ""})
    run("init", root)
    assert run("mv", "p.png", "../art", cwd=root / "docs").json["to"] == "art/p.png"
    assert (root / "a.md").read_text() == "![p](art/p.png)"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("a.md", "b.md", "exists already"), ("aa.md", "c.md", "Nearest: a.md"), ("d", "d/e", "into itself")],
)
def test_refusals(root, old, new, message):
    write(root, {"a.md": "", "b.md": "[a](a.md)", "d/x.md": ""})
    before, result = snapshot(root), run("mv", old, new, cwd=root)
    assert result.status == 2 and message in result.err and snapshot(root) == before


@pytest.mark.skipif(sys.platform != "linux", reason="needs file modes")
@pytest.mark.parametrize("locked", ["from", "z"], ids=["the move fails", "an edit fails"])
def test_a_failure_leaves_the_tree_as_it_was(root, locked):
    write(root, {"a.md": "[b](from/b.md)", "from/b.md": "", "z/c.md": "[b](../from/b.md)"})
    before, mtime = snapshot(root), (root / "a.md").stat().st_mtime_ns
    (root / locked).chmod(0o555)
    result = run("mv", "from/b.md", "new/deep/b.md", cwd=root, preexec_fn=without_privileges)
    (root / locked).chmod(0o755)
    assert result.status == 2 and "Nothing was changed" in result.err
    assert (snapshot(root), sorted(os.listdir(root))) == (before, ["a.md", "from", "z"])
    assert (root / "a.md").stat().st_mtime_ns == mtime
