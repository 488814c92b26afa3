"""The install lines of docs/editors.md, run as written, and a server that does not start."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from editors.harness import REPOSITORY, SAMPLE, eventually, server_command
from editors.neovim_driver import PLUGIN, start_neovim
from tests.support.projects import write


@pytest.fixture
def project(tmp_path: Path) -> Path:
    return write(tmp_path / "project", SAMPLE)


@pytest.fixture
def clone(tmp_path: Path) -> Path:
    """A copy, since building the help tags writes to it."""
    shutil.copytree(PLUGIN, tmp_path / "clone/editors/neovim")
    return tmp_path / "clone"


def documented_lua(containing: str) -> str:
    manual = (REPOSITORY / "docs/editors.md").read_text(encoding="utf-8")
    (block,) = (code for code in re.findall(r"```lua\n(.*?)```", manual, re.DOTALL) if containing in code)
    return str(block)


def test_installs_without_a_plugin_manager(project: Path, clone: Path, tmp_path: Path) -> None:
    config = documented_lua("/path/to/clone").replace("/path/to/clone", str(clone))
    with start_neovim(project, tmp_path / "home", config=config) as vim:
        vim.open("index.md")
        assert vim.api.funcs.exists(":MdGraph") == 2


def test_installs_the_way_lazy_nvim_loads_it(project: Path, clone: Path, tmp_path: Path) -> None:
    # lazy.nvim is in no package registry. Like it, this turns off plugin loading and calls the spec's hooks.
    config = f"""
        vim.go.loadplugins = false
        local spec = {documented_lua("plugin.dir")}
        spec.dir = [[{clone}]]
        spec.build(spec)
        vim.opt.runtimepath:append(spec.dir)
        spec.config(spec)
    """
    with start_neovim(project, tmp_path / "home", config=config) as vim:
        vim.open("index.md")
        assert vim.api.funcs.exists(":MdGraph") == 2
        vim.run("help :MdGraph-move")
        assert vim.place()[0].endswith("md-graph.txt")


def test_server_that_dies_at_once_gives_one_message(project: Path, tmp_path: Path) -> None:
    # Python finds no script named "serve", and exits.
    config = f"vim.opt.runtimepath:append([[{PLUGIN}]])\n"
    config += documented_lua("vim.lsp.config").replace("/path/to/md-graph", sys.executable)
    with start_neovim(project, tmp_path / "home", config=config) as vim:
        vim.run("edit index.md")
        eventually(lambda: len(vim.told()), 1)
        assert vim.told()[0].startswith("Client md_graph quit")
        vim.run("checkhealth md-graph")
        eventually(lambda: "No server is running" in "\n".join(vim.api.current.buffer))


@pytest.mark.parametrize("installation", ["conda", "oldest-nvim"], ids=["newest", "oldest"])
def test_missing_server_gives_one_message_until_it_is_configured(
    project: Path, tmp_path: Path, installation: str
) -> None:
    with start_neovim(project, tmp_path / "home", installation=installation, with_server=False) as vim:
        vim.run("edit index.md")
        vim.run("edit guide/faq.md")
        (message,) = vim.told()
        assert message.startswith("md-graph was not found. Run 'pipx install .'")

        vim.api.exec_lua(documented_lua("vim.lsp.config").replace("/path/to/md-graph", server_command()))
        vim.open("guide/http.md")
        vim.run("checkhealth md-graph")
        eventually(lambda: server_command() in "\n".join(vim.api.current.buffer))
