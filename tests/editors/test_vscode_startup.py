"""How the extension starts, or says why it cannot. Each test needs a VS Code of its own."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from editors.harness import SAMPLE, eventually, language_servers, server_command
from editors.workbench import RERUN_ON_LOST_FOCUS, start_vscode, texts
from tests.support.projects import write

if TYPE_CHECKING:
    from playwright.sync_api import Browser

pytestmark = RERUN_ON_LOST_FOCUS


@pytest.fixture
def project(tmp_path: Path) -> Path:
    return write(tmp_path / "project", SAMPLE)


def test_missing_server_gives_one_message(browser: Browser, project: Path, tmp_path: Path) -> None:
    # A workspace must not be able to choose the program, so this setting has to be ignored.
    write(project, {".vscode/settings.json": json.dumps({"mdGraph.serverPath": server_command()})})
    with start_vscode(browser, project, tmp_path / "home", with_server=False) as code:
        code.open("index.md")
        eventually(code.status, "md-graph: stopped")
        code.open("guide/faq.md")
        (message,) = code.notifications()
        assert message.startswith("md-graph was not found on PATH. Install it with")


def test_server_that_dies_at_once_gives_one_message(browser: Browser, project: Path, tmp_path: Path) -> None:
    # Python finds no script named "serve", and exits. The setting also wins over the good server on PATH.
    settings: dict[str, object] = {"mdGraph.serverPath": sys.executable}
    with start_vscode(browser, project, tmp_path / "home", settings=settings) as code:
        code.open("index.md")
        eventually(code.status, "md-graph: stopped")
        code.open("guide/faq.md")
        assert code.notifications() == ["The md-graph server stopped unexpectedly. Its log may say why."]


def test_nothing_runs_until_the_workspace_is_trusted(browser: Browser, project: Path, tmp_path: Path) -> None:
    with start_vscode(browser, project, tmp_path / "home", trusted=False) as code:
        code.open("index.md")
        code.page.locator(".statusbar").get_by_text("Restricted Mode").click()
        trust = code.page.locator(".workspace-trust-editor").get_by_role("button", name="Trust").first
        trust.wait_for()
        assert language_servers(code.pid) == []
        assert not (project / ".md-graph").exists()
        trust.click()
        eventually(code.status, "md-graph: fresh")


def test_agent_is_offered_the_mcp_server(browser: Browser, project: Path, tmp_path: Path) -> None:
    settings: dict[str, object] = {"chat.disableAIFeatures": False}
    with start_vscode(browser, project, tmp_path / "home", settings=settings) as code:
        code.open("index.md")
        eventually(code.status, "md-graph: fresh")
        code.run("MCP: List Servers")
        code.picker_rows().filter(has_text="md-graph").click()
        code.picker_rows().filter(has_text="Start Server").click()
        output = code.page.locator(".output-view .view-line")
        eventually(lambda: any(line.endswith("Discovered 4 tools") for line in texts(output)))
