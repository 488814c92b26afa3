"""The first release, taken from this repository's history, and this one on the same project."""

import io
import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.support.clients import environment
from tests.support.projects import Run, cache_file, recorded, run, write
from tests.support.repositories import git

FIRST_RELEASE = "8029372"
FILES = {
    "a.md": "# A\n\nquokka [b](sub/b.md#b) [x](gone.md)\n",
    "sub/b.md": "# B\n\nwombat\n",
    "c.md": "# C\n\nnumbat\n",
}


class Release:
    def __init__(self, folder):
        self.command = [sys.executable, "-m", "md_graph"]
        self.env = {"PYTHONPATH": str(folder)}

    def run(self, *arguments, cwd):
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=cwd,
            env=environment(**self.env),
            capture_output=True,
            timeout=120,
        )
        return Run(done.returncode, done.stdout.decode(), done.stderr.decode())

    def serve(self, start, root, protocol):
        return start(root, command=[*self.command, "serve", protocol], env=self.env, cwd=root)


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """Its two packages, laid out as its wheel installs them. The dependencies are today's."""
    repository, folder = Path(__file__).parents[2], tmp_path_factory.mktemp("first-release")
    for packages in ("server", "mcp_bridge"):
        archive = git(repository, "archive", f"{FIRST_RELEASE}:{packages}", check=False)
        if not archive:
            pytest.skip(f"needs a clone that has the commit {FIRST_RELEASE}")
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return Release(folder)


def keys_of(value, prefix=""):
    """Every key at every depth, as a path."""
    if isinstance(value, list):
        return {key for item in value for key in keys_of(item, f"{prefix}[]")}
    if isinstance(value, dict):
        inner = {key for name, item in value.items() for key in keys_of(item, f"{prefix}.{name}")}
        return inner | {f"{prefix}.{name}" for name in value}
    return set()


CALLS = [
    "status",
    "check --orphans",
    "init",
    "init --force --dir .",
    "status --verbose",
    "search quokka",
    "search nothing",
    "files",
    "files a.md",
    "files absent.md",
    "navigate a.md",
    "graph",
    "check --write-baseline known.json",
    "check --baseline known.json",
    "mv sub/b.md b.md --dry-run",
    "mv sub/b.md b.md",
    "mv a.md b.md",
    "changes",
    "uninstall --keep-db",
    "uninstall --force",
]


def test_its_calls_give_the_same_keys_and_exit_statuses(old, root, scratch):
    write(root, FILES)
    write(scratch, FILES)
    for call in CALLS:
        before, after = old.run(*call.split(), cwd=scratch), run(*call.split(), cwd=root)
        assert (call, after.status, keys_of(before.json) - keys_of(after.json)) == (
            call,
            before.status,
            set(),
        )


def test_its_tools_and_editor_features_are_all_offered(old, root, start_agent, start_editor):
    def parameters(agent):
        tools = agent.request("tools/list")["tools"]
        return {(tool["name"], name) for tool in tools for name in tool["inputSchema"]["properties"]}

    assert parameters(old.serve(start_agent, root, "--mcp")) <= parameters(start_agent(root))
    offered = old.serve(start_editor, root, "--lsp").hello["capabilities"]
    assert offered.keys() <= start_editor(root).hello["capabilities"].keys()


def history_shown(result):
    files = [file for batch in result.json["batches"] for file in batch["files"]]
    return sorted(json.dumps([file[key] for key in ("path", "change", "oldPath", "lines")]) for file in files)


STEPS = [
    ("changed", "a.md", None),
    ("added", "d.md", None),
    ("moved", "e.md", "d.md"),
    ("deleted", "e.md", None),
]


def test_its_history_opens_whole_while_its_server_runs_and_each_change_is_kept_once(old, root, start_agent):
    write(root, FILES)
    old.run("init", cwd=root)
    old_agent = old.serve(start_agent, root, "--mcp")
    write(root, {"a.md": "# A\n\nquokka, edited\n"})
    (root / "sub/b.md").rename(root / "b.md")
    (root / "c.md").unlink()
    old_agent.fresh("md_files")

    assert history_shown(run("changes", cwd=root)) == history_shown(old.run("changes", cwd=root))
    imported = recorded(root)
    assert len(imported) == 6

    agent, cache = start_agent(root), cache_file(root).stat().st_ino
    # Each is the first to notice, in turn. The titles differ, or the second `d.md` would count as a move.
    for title, askers in (("One", (agent, old_agent)), ("Two", (old_agent, agent))):
        for kind, path, old_path in STEPS:
            if kind == "moved":
                (root / old_path).rename(root / path)
            elif kind == "deleted":
                (root / path).unlink()
            else:
                write(root, {path: f"# {title}\n\nquokka {kind}\n"})
            for each in askers:
                assert "a.md:3-3" in each.fresh("md_search", query="quokka")
    agent.close()
    run("init", root)
    assert recorded(root) == [*imported, *STEPS, *STEPS]
    assert cache_file(root).stat().st_ino == cache and "rebuilt" not in old_agent.fresh("md_files")

    for text in ("# F\n", "# F\n\nmore\n"):  # Only the first release sees this file.
        write(root, {"f.md": text})
        old_agent.fresh("md_files")
    old_agent.close()
    (root / "f.md").unlink()
    run("init", root)
    assert [kind for kind, path, _ in recorded(root) if path == "f.md"] == ["added", "changed", "deleted"]


def test_what_changed_between_the_releases_is_recorded_and_its_database_is_left_alone(old, root):
    write(root, FILES)
    old.run("init", cwd=root)
    stored = (root / ".md-graph/index.db").read_bytes()
    write(root, {"a.md": FILES["a.md"] + "\nadded\n"})
    (root / "c.md").rename(root / "sub/c.md")

    assert run("status", root).json["totalFiles"] == 3

    assert recorded(root)[3:] == [("changed", "a.md", None), ("moved", "sub/c.md", "c.md")]
    assert (root / ".md-graph/index.db").read_bytes() == stored
    assert [path.name for path in (root / ".md-graph").glob("index.db*")] == ["index.db"]
    assert history_shown(run("changes", cwd=root)) == history_shown(old.run("changes", cwd=root))
    assert len(recorded(root)) == 5
