"""One client: its capabilities, its projects, and the way a request is run."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from md_graph.errors import MdGraphError
from md_graph.lsp.context import Context
from md_graph.lsp.projects import Project, Projects
from md_graph.lsp.protocol import Connection
from md_graph.query.view import View

Result = TypeVar("Result")
# What a request needs: the document alone, the files that it links to, or every link of the project.
Need = Literal["document", "targets", "graph"]


class Session:
    def __init__(self) -> None:
        self.connection = Connection()
        self.loop = asyncio.get_running_loop()
        self.projects = Projects(self._from_keeper)
        self.initialization: dict[str, Any] = {}
        self.encoding = "utf-16"
        self.listeners: list[Callable[[Project], None]] = []
        self._executor = ThreadPoolExecutor(4, "md-graph request")
        self._index_changed = asyncio.Event()

    def setting(self, dotted: str) -> Any:
        """A value of the `initialize` request, such as `capabilities.window.workDoneProgress`."""
        value: Any = self.initialization
        for key in dotted.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def notify(self, method: str, params: object) -> None:
        self.connection.protocol.notify(method, params)

    def _from_keeper(self, project: Project) -> None:
        self.loop.call_soon_threadsafe(self._on_index_change, project)

    def _on_index_change(self, project: Project) -> None:
        self._index_changed.set()
        self._index_changed = asyncio.Event()
        for listener in self.listeners:
            listener(project)

    async def in_thread(self, work: Callable[[], Result]) -> Result:
        try:
            return await self.loop.run_in_executor(self._executor, work)
        except MdGraphError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from error

    async def run(self, uri: str, need: Need, work: Callable[[Context], Result]) -> Result:
        project, path = self.projects.locate(uri)
        return await self.run_in(project, path, need, work)

    async def run_in(
        self, project: Project, path: str, need: Need, work: Callable[[Context], Result]
    ) -> Result:
        buffers, workspace = dict(project.buffers), project.workspace

        async def ask(patience: float | None, question: Callable[[Context], Any]) -> Any:
            def answer(view: View) -> Any:
                return question(Context(project, path, view, buffers, self.encoding))

            return await self.in_thread(lambda: workspace.ask_within(patience, answer, buffers).result)

        if need == "targets" and workspace.is_building and await ask(0, _finds_by_name):
            need = "graph"
        while need == "graph" and workspace.is_building:
            await self._index_changed.wait()  # Here, and not in a thread, a request can be cancelled.
        patience = {"document": 0, "targets": 0 if workspace.is_building else None, "graph": None}[need]
        result: Result = await ask(patience, work)
        return result

    async def run_everywhere(self, work: Callable[[Context], Result]) -> list[Result]:
        return await asyncio.gather(*(self.run_in(project, "", "graph", work) for project in self.projects))


def _finds_by_name(context: Context) -> bool:
    """A path is looked up on disk, but a name needs the whole index."""
    document = context.document
    return context.view.tree.site(context.path).needs_names or any(
        link.kind == "wiki" for link in document.content.links
    )
