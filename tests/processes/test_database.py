"""The database goes missing, bad, full, old or new, mostly under running servers."""

import os
import sqlite3
import sys
import time
import zipfile
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.support.clients import eventually
from tests.support.projects import cache_file, dump, rebuilt, recorded, run, without_privileges, write

DATA = Path(__file__).parents[1] / "data"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows does not let go of open files")


@pytest.fixture
def database(root):
    write(root, {"a.md": "# Title\n\nquokka\n"})
    run("init", root)
    return cache_file(root)


def overwrite(database, offset):
    with database.open("r+b") as file:
        file.seek(offset)
        file.write(b"garbage!" * ((database.stat().st_size - offset) // 8))


@posix_only
@pytest.mark.parametrize(
    ("harm", "is_kept"),
    [
        (Path.unlink, False),
        (lambda path: os.truncate(path, 0), False),
        (lambda path: overwrite(path, 0), True),
        (lambda path: overwrite(path, 4096), True),
    ],
    ids=["deleted", "emptied", "header", "pages"],
)
def test_it_is_rebuilt_under_running_servers(
    root, database, scratch, start_agent, start_editor, harm, is_kept
):
    agent, editor = start_agent(root), start_editor(root)
    assert agent.fresh("md_files") and editor.symbols("Title")
    harm(database)
    write(root, {"b.md": "# Second\n\nquokka\n"})
    text = agent.fresh("md_search", query="quokka")
    assert "2 sections" in text and "was rebuilt" in text
    assert editor.symbols("Second") == ["Second"]
    eventually(
        lambda: any("was rebuilt" in each["message"] for each in editor.received("window/showMessage"))
    )
    assert bool(list(database.parent.glob("index*.damaged-*"))) == is_kept
    assert recorded(root) == [("found", "a.md", None), ("added", "b.md", None)]
    assert dump(root) == rebuilt(root, scratch)


def test_status_reports_damage_and_init_mends_it(root, database):
    overwrite(database, 0)
    status = run("status", root)
    assert status.status == 2 and "damaged" in status.err
    init = run("init", root)
    assert init.json["totalFiles"] == 1 and f"kept as {database.name}.damaged" in init.err


@posix_only
def test_servers_do_not_undo_an_uninstall(root, database, start_agent, start_editor):
    agent, editor = start_agent(root), start_editor(root)
    assert agent.fresh("md_files") and editor.symbols("Title")
    assert run("uninstall", root).status == 0
    write(root, {"b.md": "# Second\n"})
    editor.open("a.md", "# Typed\n")
    assert (
        editor.symbols("Second") == ["Second"]
        and editor.request("mdGraph/search", {"query": "typed"})["total"]
    )
    assert "md-graph init" in agent.call("md_files")
    time.sleep(1.5)  # Long enough for each server's periodic look around.
    assert sorted(path.name for path in root.iterdir()) == ["a.md", "b.md"]
    run("init", root)
    assert "b.md" in agent.fresh("md_files")


def test_a_newer_format_is_left_untouched(root, database, start_agent, start_editor):
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = database.read_bytes()
    for command in (["init", "--force"], ["status"], ["search", "x"]):
        result = run(*command, cwd=root)
        assert result.status == 2 and "format 99" in result.err
    assert "Upgrade md-graph" in start_agent(root).call("md_files")
    assert start_editor(root).symbols("Title") == ["Title"]
    assert database.read_bytes() == before


def test_the_typescript_database_is_no_obstacle(root, scratch):
    write(root, {"a.md": "quokka\n", ".md-graph/.keep": ""})
    with closing(sqlite3.connect(root / ".md-graph" / "index.db")) as connection:
        connection.executescript("""
            CREATE TABLE files (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT, content_hash TEXT);
            CREATE TABLE doc_node_content (node_id INTEGER PRIMARY KEY, content TEXT);
            CREATE VIRTUAL TABLE nodes_fts USING fts5 (content, content = 'doc_node_content');
            CREATE TRIGGER added AFTER INSERT ON doc_node_content BEGIN SELECT 1; END;
            INSERT INTO files VALUES (1, 'gone.md', '');""")
    assert run("init", root).json["totalFiles"] == 1
    assert dump(root) == rebuilt(root, scratch)


@pytest.mark.parametrize("name", ["format-1.zip", "format-1-uncounted.zip"])
def test_a_format_1_database_opens_whole(root, scratch, name):
    """The samples are never made again: every later format must migrate them."""
    with zipfile.ZipFile(DATA / name) as sample:
        sample.extractall(root)
    changes = [
        file
        for batch in run("changes", "--since", "2000-01-01", cwd=root).json["batches"]
        for file in batch["files"]
    ]
    assert {(each["path"], each["change"], each["oldPath"]) for each in changes} == {
        ("guide.md", "changed", None),
        ("潮汐.md", "moved", "tides.md"),
        ("old.md", "deleted", None),
    }
    assert run("search", "涨潮", cwd=root).json["total"] == 1
    assert run("init", "--force", cwd=root).err == ""
    assert dump(root) == rebuilt(root, scratch)


@linux_only
def test_a_full_disk_is_never_fresh(root, database, start_agent):
    agent = start_agent(root)
    agent.fresh("md_files")
    process, unlimited = psutil.Process(agent.process.pid), psutil.RLIM_INFINITY
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, unlimited))  # Writes now fail as they do on a full disk.
    write(root, {"b.md": "quokka\n"})
    text = agent.call("md_search", query="quokka")
    assert "1. a.md" in text and "disk is not full" in text and "b.md\nIndex: stale" in text
    process.rlimit(psutil.RLIMIT_FSIZE, (unlimited, unlimited))
    assert "2 sections" in agent.fresh("md_search", query="quokka")
    assert recorded(root) == [("found", "a.md", None), ("added", "b.md", None)]


@linux_only
def test_a_read_only_project(root, database, start_agent, start_editor):
    write(root, {"b.md": "# Second\n\nquokka\n"})
    for path in [root, *root.rglob("*")]:
        path.chmod(0o555)
    try:
        init = run("init", root, preexec_fn=without_privileges)
        assert init.status == 2 and "read-only" in init.err
        assert run("status", root, preexec_fn=without_privileges).json["staleFileCount"] == 1
        text = start_agent(root, preexec_fn=without_privileges).fresh("md_search", query="quokka")
        assert "2 sections" in text and "read-only" in text
        assert start_editor(root, preexec_fn=without_privileges).symbols("Second") == ["Second"]
    finally:
        for path in [root, *root.rglob("*")]:
            path.chmod(0o755)
