"""Answering a tool call, for a project that may not exist yet or any more."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Mapping
from typing import Any

from md_graph.errors import MdGraphError, NoProjectError
from md_graph.project.config import Config
from md_graph.project.root import find_project, has_store
from md_graph.query.view import View
from md_graph.text import printable
from md_graph.workspace import LiveWorkspace
from md_graph_mcp.phrases import Phrases
from md_graph_mcp.reply import Reply, explain, frame
from md_graph_mcp.tools import TOOLS

# How long a call waits for the index to catch up, and how long once a build has outlasted that.
_PATIENCE = 3.0
_PATIENCE_IN_A_BUILD = 0.2
_PATIENCE_AT_THE_END = 0.8


class Bridge:
    def __init__(self, path: str | None) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._workspace: LiveWorkspace | None = None
        self._is_behind = False

    def start(self) -> None:
        with contextlib.suppress(MdGraphError):  # Each call reports it.
            self._open()

    def hurry(self) -> None:
        """The client has closed our input: calls that still wait answer soon from what is there."""
        if self._workspace:
            timer = threading.Timer(_PATIENCE_AT_THE_END, self._workspace.keeper.stop_waiting)
            timer.daemon = True
            timer.start()

    def close(self) -> None:
        if self._workspace:
            self._workspace.close()

    def _open(self) -> LiveWorkspace:
        with self._lock:
            if self._workspace and not has_store(self._workspace.root):
                self._workspace.close()
                root, self._workspace = self._workspace.root, None
                raise NoProjectError(str(root))
            self._workspace = self._workspace or LiveWorkspace(find_project(self._path), "project")
            return self._workspace

    def _phrases(self) -> Phrases:
        return Phrases((self._workspace.config if self._workspace else Config()).reply_language())

    def call(self, name: str, given: Mapping[str, Any]) -> tuple[str, bool]:
        """The reply, and whether it is an error."""

        def answer(view: View) -> tuple[Reply, bool]:
            say = self._phrases()
            try:
                if name not in TOOLS:
                    raise MdGraphError(f"There is no tool `{name[:40]}`. Use {', '.join(TOOLS)}.")
                tool = TOOLS[name]
                return tool.render(say, tool.query(view, **tool.arguments(given))), False
            except MdGraphError as error:
                return Reply([say("error", text=explain(say, error))]), True

        try:
            workspace = self._open()
            is_building = self._is_behind and workspace.keeper.is_building
            (reply, is_error), freshness, root = workspace.ask_within(
                _PATIENCE_IN_A_BUILD if is_building else _PATIENCE, answer
            )
        except MdGraphError as error:
            return printable(explain(self._phrases(), error)), True
        self._is_behind = not freshness.is_fresh
        return frame(self._phrases(), reply, root, freshness, workspace.take_notices()), is_error
