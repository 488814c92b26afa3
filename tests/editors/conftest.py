from __future__ import annotations

import shutil
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

from editors.harness import SAMPLE, driver, eventually, unavailable
from editors.neovim_driver import Neovim, start_neovim
from tests.support.projects import write

if TYPE_CHECKING:
    from playwright.sync_api import Browser

    from editors.workbench import Workbench


# Not for the whole session: while Playwright runs, its event loop would break the async tests elsewhere.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium") or unavailable("Chromium")
    with driver("playwright.sync_api").sync_playwright() as playwright:
        local_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=chromium, args=[local_only, "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def code(window: Workbench) -> Iterator[Workbench]:
    """The module's `window`, left clean for the next test."""
    eventually(window.status, "md-graph: fresh")
    yield window
    window.reset()


@pytest.fixture(scope="module", params=["conda", "oldest-nvim"], ids=["newest", "oldest"])
def neovim(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Neovim]:
    project = write(tmp_path_factory.mktemp("project"), SAMPLE)
    (project / ".git").mkdir()
    with start_neovim(project, tmp_path_factory.mktemp("home"), installation=request.param) as started:
        yield started


@pytest.fixture
def vim(neovim: Neovim) -> Neovim:
    neovim.run("silent! %bwipeout! | call setqflist([], 'f')")
    neovim.run("lua told, offered, vim.g.choice = {}, {}, nil")
    return neovim
