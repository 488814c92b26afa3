"""Handlers that propose edits: completion, code actions, rename and file moves."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from lsprotocol import types

from md_graph.errors import RefusedEditError
from md_graph.ide import rename
from md_graph.ide.completion import complete
from md_graph.ide.contents import table_of_contents
from md_graph.ide.move import move_edits
from md_graph.ide.quick_fixes import quick_fixes
from md_graph.ide.relink import apply_edits
from md_graph.lsp.context import Context
from md_graph.lsp.projects import Project
from md_graph.lsp.session import Session
from md_graph.lsp.uris import to_path
from md_graph.model import TextEdit
from md_graph.text import well_formed

_ITEM_KINDS = {
    "file": types.CompletionItemKind.File,
    "folder": types.CompletionItemKind.Folder,
    "anchor": types.CompletionItemKind.Reference,
    "label": types.CompletionItemKind.Reference,
}
Operation = types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile


def completion(context: Context, params: types.CompletionParams) -> types.CompletionList:
    line, column = context.cursor(params.position)
    items = []
    for rank, item in enumerate(complete(context.view, context.path, context.document, line, column)):
        typed = context.document.lines[line][item.span.column : column]
        items.append(
            types.CompletionItem(
                label=item.label,
                kind=_ITEM_KINDS[item.kind],
                detail=item.detail or None,
                sort_text=f"{rank:03}",
                # Clients filter again, and most only by prefix.
                filter_text=item.text if item.text.startswith(typed) else typed + item.text,
                text_edit=context.text_edit(TextEdit(item.span, item.text)),
            )
        )
    return types.CompletionList(is_incomplete=True, items=items)


class Editor:
    def __init__(self, session: Session) -> None:
        self._session = session
        # The last rename of a file, with the texts that its edits give.
        self._renamed: tuple[Mapping[str, str], dict[str, str]] = ({}, {})

    def _can(self, operation: str) -> bool:
        return operation in (
            self._session.setting("capabilities.workspace.workspaceEdit.resourceOperations") or ()
        )

    def _workspace_edit(
        self, context: Context, edits: Mapping[str, list[TextEdit]], *operations: Operation
    ) -> types.WorkspaceEdit:
        uri = context.project.uri
        changes = {path: [context.text_edit(edit, path) for edit in each] for path, each in edits.items()}
        if not operations and not self._session.setting(
            "capabilities.workspace.workspaceEdit.documentChanges"
        ):
            return types.WorkspaceEdit(changes={uri(path): each for path, each in changes.items()})
        versions = {path: buffer.version for path, buffer in context.buffers.items()}
        documents = [
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(uri(path), versions.get(path)), each
            )
            for path, each in changes.items()
        ]
        return types.WorkspaceEdit(document_changes=[*documents, *operations])

    def code_actions(self, context: Context, params: types.CodeActionParams) -> list[types.CodeAction]:
        path, first, last = context.path, params.range.start.line, params.range.end.line
        actions = []
        for fix in quick_fixes(context.view, path, context.document, first, last):
            if not fix.new_file:
                edit = self._workspace_edit(context, {path: fix.edits})
            elif self._can("create"):
                options = types.CreateFileOptions(overwrite=False, ignore_if_exists=True)
                edit = self._workspace_edit(
                    context, {}, types.CreateFile(context.project.uri(fix.new_file), options=options)
                )
            else:
                continue
            diagnostics = [context.diagnostic(fix.problem)]
            actions.append(
                types.CodeAction(
                    fix.title, types.CodeActionKind.QuickFix, diagnostics, fix.is_certain, edit=edit
                )
            )
        if contents := table_of_contents(context.document, context.view.tree.site(path), first):
            edit = self._workspace_edit(context, {path: [contents[1]]})
            actions.append(types.CodeAction(contents[0], types.CodeActionKind.Source, edit=edit))
        return [action for action in actions if not params.context.only or action.kind in params.context.only]

    def prepare_rename(
        self, context: Context, params: types.PrepareRenameParams
    ) -> types.PrepareRenamePlaceholder | None:
        subject = rename.subject_at(
            context.view, context.path, context.document, *context.cursor(params.position)
        )
        return subject and types.PrepareRenamePlaceholder(context.range(subject.span), subject.name)

    def rename(self, context: Context, params: types.RenameParams) -> types.WorkspaceEdit | None:
        context.require_whole_graph()
        subject = rename.subject_at(
            context.view, context.path, context.document, *context.cursor(params.position)
        )
        if subject is None:
            return None
        edits, moves = rename.rename(subject, well_formed(params.new_name))
        if moves and not self._can("rename"):
            raise RefusedEditError("This editor cannot rename files for a server. Use `md-graph mv`.")
        if moves:
            self._renamed = (
                moves,
                {path: apply_edits(context.lines(path), each) for path, each in edits.items()},
            )
        uri = context.project.uri
        return self._workspace_edit(
            context, edits, *(types.RenameFile(uri(old), uri(new)) for old, new in moves.items())
        )

    async def will_rename_files(self, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        by_project: dict[Project, dict[str, str]] = {}
        for file in params.files:
            old, new = (self._place(uri) for uri in (file.old_uri, file.new_uri))
            if old and new and old[0] is new[0]:
                by_project.setdefault(old[0], {})[old[1]] = new[1]
        edits = [await self._move(project, moves) for project, moves in by_project.items()]
        documents = [change for edit in edits for change in edit.document_changes or ()]
        changes = {uri: each for edit in edits for uri, each in (edit.changes or {}).items()}
        return types.WorkspaceEdit(changes or None, documents or None) if changes or documents else None

    async def _move(self, project: Project, moves: dict[str, str]) -> types.WorkspaceEdit:
        def plan(context: Context) -> types.WorkspaceEdit:
            context.require_whole_graph()
            renamed, texts = self._renamed
            # An editor also asks about the move that ends our own rename, whose edits it has just applied.
            if renamed == moves and any(
                "\n".join(context.lines(path)) == text for path, text in texts.items()
            ):
                return types.WorkspaceEdit()
            return self._workspace_edit(context, move_edits(context.view, moves))

        return await self._session.run_in(project, "", "graph", plan)

    def _place(self, uri: str) -> tuple[Project, str] | None:
        path = to_path(uri)
        return (
            self._session.projects.holding(Path(os.path.realpath(path.parent), path.name)) if path else None
        )
