"""What the server says unasked: diagnostics, progress, status and notices."""

from __future__ import annotations

import asyncio
import contextlib
import itertools

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from md_graph.lsp.context import Context
from md_graph.lsp.projects import Project
from md_graph.lsp.session import Session
from md_graph.query.check import problems_in

TYPING_PAUSE = 0.15


class Diagnostics:
    """Any change may be to a target, so all open documents of its project are checked again."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._timers: dict[Project, asyncio.TimerHandle] = {}
        self._running: dict[Project, asyncio.Task[None]] = {}
        self._published: dict[str, tuple[int, list[types.Diagnostic]]] = {}

    def schedule(self, project: Project, delay: float = TYPING_PAUSE) -> None:
        if timer := self._timers.pop(project, None):
            timer.cancel()
        if project.buffers:
            self._timers[project] = self._session.loop.call_later(delay, self._start, project)

    def forget(self, uri: str) -> None:
        self._published.pop(uri, None)

    def clear(self, uri: str) -> None:
        self.forget(uri)
        self._session.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, types.PublishDiagnosticsParams(uri, []))

    def _start(self, project: Project) -> None:
        del self._timers[project]
        if project in self._running:
            self.schedule(project)
        else:
            self._running[project] = asyncio.create_task(self._publish(project))

    async def _publish(self, project: Project) -> None:
        try:
            with contextlib.suppress(JsonRpcException):  # Status reports what is wrong with the index.
                for uri, version, found in await self._session.run_in(project, "", "graph", _diagnose):
                    buffer = self._session.projects.buffer(uri)
                    if buffer and buffer.version == version and self._published.get(uri) != (version, found):
                        self._published[uri] = version, found
                        params = types.PublishDiagnosticsParams(uri, found, version)
                        self._session.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)
        finally:
            del self._running[project]


def _diagnose(context: Context) -> list[tuple[str, int, list[types.Diagnostic]]]:
    view, results = context.view, []
    for path, buffer in context.buffers.items():
        references = view.graph.outbound(path)
        if not view.is_complete:  # Without a whole index, a name that is not found may still exist.
            references = [
                each for each in references if each.edge.kind != "wiki" or each.target.status == "found"
            ]
        if not buffer.uri.startswith("file:"):  # It has no folder for its paths to start from.
            references = [each for each in references if each.target.problem != "missing-file"]
        results.append(
            (buffer.uri, buffer.version, [context.diagnostic(each) for each in problems_in(view, references)])
        )
    return results


class Status:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._tokens = (f"md-graph-{number}" for number in itertools.count())
        self._token: str | None = None
        self._is_begun = False
        self._shown: dict[Project, set[str]] = {}

    def report(self, project: Project) -> None:
        self._show(project, [*project.workspace.take_notices(), str(project.workspace.error or "")])
        self.send()

    def send(self) -> None:
        session = self._session
        states = [each.workspace.status() for each in session.projects]
        done, total = (sum(state.progress[part] for state in states if state.progress) for part in (0, 1))
        is_building = any(each.workspace.is_building for each in session.projects)
        errors = [state.error for state in states if state.error]
        self._progress(done, total)
        if session.setting("initializationOptions.statusNotifications"):
            state = "indexing" if is_building else "stale" if errors else "fresh"
            session.notify(
                "mdGraph/status", {"state": state, "done": done, "total": total, "message": " ".join(errors)}
            )

    def _show(self, project: Project, messages: list[str]) -> None:
        """A lasting trouble is shown once."""
        for message in messages:
            if message and message not in self._shown.get(project, ()):
                params = types.ShowMessageParams(types.MessageType.Warning, f"md-graph: {message}")
                self._session.notify(types.WINDOW_SHOW_MESSAGE, params)
        self._shown[project] = set(messages)

    def _progress(self, done: int, total: int) -> None:
        if total and self._token is None and self._session.setting("capabilities.window.workDoneProgress"):
            self._token = token = next(self._tokens)
            params = types.WorkDoneProgressCreateParams(token)
            created = self._session.connection.protocol.send_request(
                types.WINDOW_WORK_DONE_PROGRESS_CREATE, params
            )
            created.add_done_callback(lambda reply: None if reply.exception() else self._begin(token))
        elif total and self._is_begun:
            self._send(
                self._token,
                {"kind": "report", "message": f"{done}/{total} files", "percentage": 100 * done // total},
            )
        elif not total:
            if self._is_begun:
                self._send(self._token, {"kind": "end"})
            self._token, self._is_begun = None, False

    def _begin(self, token: str) -> None:
        self._send(token, {"kind": "begin", "title": "Indexing Markdown", "percentage": 0})
        if token == self._token:
            self._is_begun = True
        else:
            self._send(token, {"kind": "end"})

    def _send(self, token: str | None, value: dict[str, object]) -> None:
        self._session.notify(types.PROGRESS, types.ProgressParams(token or "", value))
