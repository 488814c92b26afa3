"""One use of every dependency through the installed command. It needs no test library: see `.ci/versions`."""

import platform
import sys
import tempfile
from pathlib import Path

from tests.support.clients import Agent, Editor
from tests.support.projects import run, write

FILES = {
    ".md-graph/config.toml": 'exclude = ["archive/"]\n',
    "archive/old.md": "[x](gone.md)\n",
    "a.md": "---\ntitle: Tides\n---\n# A\n\nquokka[^1] [b](b.md#b) [x](gone.md)\n\n[^1]: A note.\n",
    "b.md": "# B\n\n| a |\n|---|\n| [[a]] |\n",
    "site/.vitepress/config.ts": "export default { base: '/manual/' }\n",
    "site/index.md": "# Home\n",
}


def use_the_commands(root):
    init = run("init", root)
    assert (init.status, init.err, init.json["totalFiles"]) == (0, "", 3), init
    assert [each["target"] for each in run("check", root).json["problems"]] == ["gone.md"]
    assert "/manual/" in [site["base"] for site in run("status", "--verbose", root).json["sites"]]
    assert run("mv", "b.md", "sub/b.md", cwd=root).status == 0
    assert "(sub/b.md#b)" in (root / "a.md").read_text("utf-8")


def use_the_servers(root):
    with Agent(root) as agent, Editor(root) as editor:
        assert "1. a.md:6-6" in agent.fresh("md_search", query="quokka")
        write(root, {"sub/b.md": "# B\n\nwombat\n"})
        assert "1. sub/b.md:3-3" in agent.fresh("md_search", query="wombat")
        editor.open("a.md")
        editor.wait_for_codes("a.md", ["missing-file"])
        (place,) = editor.request("textDocument/definition", editor.at("a.md", 5, 17))
        assert place["uri"] == editor.uri("sub/b.md")
        assert run("status", root).json["watcher"] == "watching"
        assert (agent.stderr(), editor.stderr()) == ("", "")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        project = write(Path(folder).resolve(), FILES)
        use_the_commands(project)
        use_the_servers(project)
    print(f"The smoke test passed on Python {platform.python_version()} in {Path(sys.prefix).name}.")
