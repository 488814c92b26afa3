from __future__ import annotations

import shutil
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

from editors.harness import driver, unavailable

if TYPE_CHECKING:
    from playwright.sync_api import Browser


# Not for the whole session: while Playwright runs, its event loop would break the async tests elsewhere.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium") or unavailable("Chromium")
    with driver("playwright.sync_api").sync_playwright() as playwright:
        local_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=chromium, args=[local_only, "--disable-quic"])
        yield browser
        browser.close()
