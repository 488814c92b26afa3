"""These tests need a Windows Python. `.ci/windows` runs them with one, under Wine."""

import sys

import pytest


@pytest.fixture(autouse=True)
def only_on_windows():
    if sys.platform != "win32":
        pytest.skip("needs Windows: run .ci/windows")
