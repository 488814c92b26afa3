"""Runs a real Neovim with the plugin, and works it as a user does."""

from __future__ import annotations

import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from editors.harness import REPOSITORY, driver, editor_environment, eventually, tool

if TYPE_CHECKING:
    from pynvim import Nvim

PLUGIN = REPOSITORY / "editors/neovim"

# Stands in for the user at vim.ui's prompts, and records what they are told.
PROMPTS = """
_G.told, _G.offered = {}, {}
vim.notify = function(message) table.insert(told, message) end
vim.ui.input = function(_, confirm) confirm(vim.g.answer) end
vim.ui.select = function(items, options, choose)
  offered = vim.tbl_map(options.format_item, items)
  for index, label in ipairs(offered) do
    if label:find(vim.g.choice or "", 1, true) then
      return choose(items[index], index)
    end
  end
end
"""


@dataclass
class Neovim:
    api: Nvim
    project: Path
    pid: int

    def lua(self, expression: str) -> Any:
        return self.api.exec_lua(f"return {expression}")

    def run(self, command: str) -> None:
        self.api.command(command)

    def keys(self, keys: str) -> None:
        self.api.feedkeys(self.api.replace_termcodes(keys), "x")

    def open(self, path: str, line: int = 1, column: int = 1) -> None:
        self.run(f"edit {self.api.funcs.fnameescape(path)}")
        self.api.funcs.cursor(line, column)
        eventually(self.attached)

    def attached(self) -> bool:
        return bool(self.lua("#vim.lsp.get_clients({ name = 'md_graph', bufnr = 0 }) == 1"))

    def place(self) -> tuple[str, int]:
        return self.api.funcs.expand("%:."), self.api.funcs.line(".")

    def told(self) -> list[str]:
        return list(self.lua("told"))

    def code_action(self, title: str) -> None:
        self.api.vars["choice"] = title
        self.run("lua offered = {}")
        self.keys("gra")
        eventually(lambda: any(title in label for label in self.lua("offered")))

    def completions(self, typed: str) -> list[str]:
        """Types on a new line, and asks for completion with CTRL-X CTRL-O."""
        self.api.input(f"Go{typed}<C-X><C-O>")
        eventually(lambda: bool(self.api.funcs.complete_info(["items"])["items"]))
        words = [item["abbr"] for item in self.api.funcs.complete_info(["items"])["items"]]
        self.api.input("<C-E><Esc>")
        return words

    def saved(self, *paths: str) -> list[str | None]:
        """Saves every file, and reads these."""
        self.run("silent wall")
        files = [self.project / path for path in paths]
        return [file.read_text() if file.exists() else None for file in files]

    def quickfix(self) -> list[str]:
        entries = []
        for item in self.api.funcs.getqflist():
            path = self.api.funcs.expand(f"#{item['bufnr']}:.")
            entries.append(f"{path}:{item['lnum']}:{item['col']} {item['text']}")
        return entries


def _is_listening(path: Path) -> bool:
    """The file is there a moment before it accepts connections."""
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


@contextmanager
def start_neovim(
    project: Path,
    home: Path,
    *,
    installation: str = "conda",
    config: str = f"vim.opt.runtimepath:append([[{PLUGIN}]])",
    with_server: bool = True,
) -> Iterator[Neovim]:
    pynvim = driver("pynvim")
    environment = editor_environment(home, with_server=with_server)
    (home / "init.lua").write_text(PROMPTS + config)
    address = home / "socket"
    command = [
        tool(f"{installation}/bin/nvim"),
        "--headless",
        "-n",
        "-u",
        home / "init.lua",
        "--listen",
        address,
    ]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=project, env=environment, stdin=quiet, stderr=quiet) as process:
        try:
            eventually(lambda: _is_listening(address))
            with pynvim.attach("socket", path=str(address)) as api:
                eventually(lambda: api.vvars["vim_did_enter"], 1)
                yield Neovim(api, project, process.pid)
        finally:
            process.kill()
