"""The life of a language server: the handshake, document events, and which handler serves which request."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from lsprotocol import types

from md_graph import __version__
from md_graph.lsp import custom, editing, navigation
from md_graph.lsp.buffers import Buffer, split_keeping_ends
from md_graph.lsp.context import Context
from md_graph.lsp.positions import choose_encoding
from md_graph.lsp.projects import Project
from md_graph.lsp.reports import TYPING_PAUSE, Diagnostics, Status
from md_graph.lsp.session import Need, Session
from md_graph.lsp.uris import to_path, to_uri
from md_graph.model import is_markdown
from md_graph.stdio import leave, when_process_ends

_ANY_FILE = {"filters": [{"scheme": "file", "pattern": {"glob": "**/*"}}]}
CAPABILITIES: dict[str, Any] = {
    "textDocumentSync": {"openClose": True, "change": 2, "save": {"includeText": False}},
    "definitionProvider": True,
    "referencesProvider": True,
    "documentLinkProvider": {},
    "documentSymbolProvider": True,
    "workspaceSymbolProvider": True,
    "hoverProvider": True,
    "codeLensProvider": {},
    "foldingRangeProvider": True,
    "callHierarchyProvider": True,
    "completionProvider": {"triggerCharacters": ["(", "[", "#", "/", "^"]},
    "codeActionProvider": {"codeActionKinds": ["quickfix", "source"]},
    "renameProvider": {"prepareProvider": True},
    "workspace": {
        "workspaceFolders": {"supported": True, "changeNotifications": True},
        "fileOperations": {"willRename": _ANY_FILE, "didRename": _ANY_FILE},
    },
}


class Server:
    def __init__(self) -> None:
        self.session = session = Session()
        self._diagnostics = Diagnostics(session)
        self._status = Status(session)
        self._is_shut_down = self._shows_lenses = False
        self._lens_refresh: asyncio.TimerHandle | None = None
        session.listeners += [self._status.report, self._on_index_change]
        editor = editing.Editor(session)
        self._handle(
            {
                types.INITIALIZE: self._initialize,
                types.INITIALIZED: self._initialized,
                types.SHUTDOWN: self._shutdown,
                types.EXIT: lambda _: self.end(0 if self._is_shut_down else 1),
                types.TEXT_DOCUMENT_DID_OPEN: self._did_open,
                types.TEXT_DOCUMENT_DID_CHANGE: self._did_change,
                types.TEXT_DOCUMENT_DID_SAVE: self._did_save,
                types.TEXT_DOCUMENT_DID_CLOSE: self._did_close,
                types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: self._did_change_folders,
                types.WORKSPACE_DID_RENAME_FILES: self._did_rename_files,
            }
        )
        self._answer(types.WORKSPACE_WILL_RENAME_FILES, editor.will_rename_files)
        self._answer(types.WORKSPACE_SYMBOL, partial(navigation.workspace_symbols, session))
        self._answer("mdGraph/search", partial(custom.search_all, session))
        self._answer("mdGraph/links", partial(custom.links, session))
        self._answer("mdGraph/graph", partial(custom.graph, session))
        self._answer("mdGraph/check", partial(custom.check_all, session))
        self._answer("mdGraph/rebuild", partial(custom.rebuild, session))
        about = self._answer_about_document
        about(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, "document", navigation.document_symbols)
        about(types.TEXT_DOCUMENT_FOLDING_RANGE, "document", navigation.folding_ranges)
        about(types.TEXT_DOCUMENT_DEFINITION, "targets", navigation.go_to_definition)
        about(types.TEXT_DOCUMENT_DOCUMENT_LINK, "targets", navigation.document_links)
        about(types.TEXT_DOCUMENT_HOVER, "targets", navigation.show_hover)
        about(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY, "targets", navigation.prepare_link_tree)
        about(types.TEXT_DOCUMENT_PREPARE_RENAME, "targets", editor.prepare_rename)
        about(types.TEXT_DOCUMENT_REFERENCES, "graph", navigation.find_references)
        about(types.TEXT_DOCUMENT_CODE_LENS, "graph", navigation.code_lenses)
        about(types.CALL_HIERARCHY_INCOMING_CALLS, "graph", navigation.inbound_tree)
        about(types.CALL_HIERARCHY_OUTGOING_CALLS, "graph", navigation.outbound_tree)
        about(types.TEXT_DOCUMENT_COMPLETION, "graph", editing.completion)
        about(types.TEXT_DOCUMENT_CODE_ACTION, "graph", editor.code_actions)
        about(types.TEXT_DOCUMENT_RENAME, "graph", editor.rename)

    def _handle(self, handlers: dict[str, Callable[[Any], object]]) -> None:
        for method, handler in handlers.items():
            self.session.connection.protocol.fm.add_builtin_feature(method, handler)

    def _answer(self, method: str, handler: Callable[[Any], Awaitable[object]]) -> None:
        self._handle({method: handler})

    def _answer_about_document(
        self, method: str, need: Need, handler: Callable[[Context, Any], object]
    ) -> None:
        async def answer(params: Any) -> object:
            self._shows_lenses |= method == types.TEXT_DOCUMENT_CODE_LENS
            uri = (params.item if hasattr(params, "item") else params.text_document).uri
            return await self.session.run(uri, need, lambda context: handler(context, params))

        self._answer(method, answer)

    def _initialize(self, params: dict[str, Any]) -> dict[str, Any]:
        session = self.session
        session.initialization = params
        offered = session.setting("capabilities.general.positionEncodings")
        session.encoding = choose_encoding(offered if isinstance(offered, list) else ())
        if isinstance(pid := params.get("processId"), int):
            when_process_ends(pid, lambda: self.end(1))
        session.loop.call_soon(self._open_folders)  # After the reply.
        capabilities = CAPABILITIES | {"positionEncoding": session.encoding}
        return {"capabilities": capabilities, "serverInfo": {"name": "md-graph", "version": __version__}}

    def _open_folders(self) -> None:
        setting = self.session.setting
        folders = setting("workspaceFolders") if isinstance(setting("workspaceFolders"), list) else []
        uris = [folder.get("uri") for folder in folders if isinstance(folder, dict)] or [setting("rootUri")]
        if uris == [None] and isinstance(path := setting("rootPath"), str) and os.path.isabs(path):
            uris = [to_uri(Path(path))]
        for uri in uris:
            if isinstance(uri, str):
                self.session.projects.add_folder(uri)

    def _initialized(self, params: object) -> None:
        self._status.send()

    def _shutdown(self, params: None) -> None:
        self._is_shut_down = True
        self.session.listeners.clear()
        self.session.loop.call_soon(self.session.connection.protocol.shut_down)

    def end(self, status: int) -> None:
        def close_all() -> None:
            projects = list(self.session.projects)
            for timeout in (0, 0.5):
                for project in projects:
                    project.workspace.close(timeout)

        leave(status, close_all)

    def _on_index_change(self, project: Project) -> None:
        if not project.workspace.is_building:
            self._diagnostics.schedule(project, 0.02)
            self._refresh_lenses()

    def _refresh_lenses(self) -> None:
        session = self.session
        if self._lens_refresh:
            self._lens_refresh.cancel()
        if self._shows_lenses and session.setting("capabilities.workspace.codeLens.refreshSupport"):
            send = session.connection.protocol.send_request
            self._lens_refresh = session.loop.call_later(1, send, types.WORKSPACE_CODE_LENS_REFRESH)

    def _store(self, buffer: Buffer, *, delay: float = TYPING_PAUSE) -> None:
        project, path = self.session.projects.open(buffer)
        if is_markdown(path) and buffer.uri.startswith("file:"):
            project.workspace.set_draft(path, buffer.document)
        self._diagnostics.schedule(project, delay)

    def _did_open(self, params: types.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        path = to_path(document.uri)
        is_new = path is None or not os.path.exists(path)
        self._diagnostics.forget(document.uri)
        self._store(
            Buffer(document.uri, document.version, split_keeping_ends(document.text), is_new), delay=0
        )

    def _did_change(self, params: types.DidChangeTextDocumentParams) -> None:
        buffer = self.session.projects.buffer(params.text_document.uri)
        if buffer is None:
            return
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = ((at.line, at.character) for at in (change.range.start, change.range.end))
                buffer = buffer.edited(start, end, change.text, self.session.encoding)
            else:
                buffer = replace(buffer, lines=split_keeping_ends(change.text))
        self._store(replace(buffer, version=params.text_document.version))

    def _did_save(self, params: types.DidSaveTextDocumentParams) -> None:
        if buffer := self.session.projects.buffer(params.text_document.uri):
            project, path = self.session.projects.open(replace(buffer, is_new=False))
            if project.storage != "documents":
                project.workspace.notice_change(path)
                project.workspace.withdraw_draft(path)

    def _did_close(self, params: types.DidCloseTextDocumentParams) -> None:
        projects, uri = self.session.projects, params.text_document.uri
        if projects.buffer(uri):
            project, _ = projects.locate(uri)
            projects.close(uri)
            self._diagnostics.clear(uri)
            self._diagnostics.schedule(project)
        projects.retire_unused()

    def _did_change_folders(self, params: types.DidChangeWorkspaceFoldersParams) -> None:
        projects = self.session.projects
        for folder in params.event.removed:
            projects.remove_folder(folder.uri)
        for folder in params.event.added:
            projects.add_folder(folder.uri)
        for project in projects:
            for buffer in list(project.buffers.values()):
                if projects.belongs_elsewhere(buffer.uri):
                    projects.close(buffer.uri)
                    self._store(buffer)
        projects.retire_unused()

    def _did_rename_files(self, params: types.RenameFilesParams) -> None:
        for project in self.session.projects:
            project.workspace.notice_change(None)


def serve(incoming: BinaryIO, outgoing: BinaryIO) -> None:
    async def run() -> None:
        server = Server()
        when_process_ends(os.getppid(), lambda: server.end(1))
        await server.session.connection.listen(incoming, outgoing)
        server.end(0)

    asyncio.run(run())
