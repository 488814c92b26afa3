"""An editor (pytest-lsp) and an agent (the SDK's client), as two processes on one project."""

import asyncio

import psutil
import pytest_lsp
from lsprotocol import types
from mcp import Client, StdioServerParameters

from tests.support.clients import COMMAND
from tests.support.projects import write


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig(server_command=[COMMAND, "serve", "--lsp"]))
async def editor(lsp_client: pytest_lsp.LanguageClient, root):
    write(root, {"notes.md": "# Notes\n\nSee [the plan](plan.md#goals).\n", "old.md": "# Old\n\nobsolete\n"})
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities, root_uri=root.as_uri()))
    await lsp_client.workspace_symbol_async(types.WorkspaceSymbolParams("notes"))
    yield
    if not lsp_client.stopped:
        await lsp_client.shutdown_session()


def agent_on(root):
    return Client(StdioServerParameters(command=COMMAND, args=["serve", "--mcp", "--path", str(root)]))


async def call(agent, tool, **arguments):
    return (await agent.call_tool(tool, arguments)).content[0].text


async def until_found(agent, query):
    async with asyncio.timeout(30):
        while "\n1. " not in (text := await call(agent, "md_search", query=query)):
            await asyncio.sleep(0.05)
    return text


def open_and_type(editor, path, typed):
    editor.text_document_did_open(
        types.DidOpenTextDocumentParams(
            types.TextDocumentItem(path.as_uri(), "markdown", 1, path.read_text())
        )
    )
    end = types.Position(3, 0)
    change = types.TextDocumentContentChangePartial(types.Range(end, end), typed)
    editor.text_document_did_change(
        types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(2, path.as_uri()), [change])
    )


async def test_typed_text_is_found_until_the_document_is_closed(editor, root):
    async with agent_on(root) as agent:
        open_and_type(editor, root / "notes.md", "\nquokka\n")
        text = await until_found(agent, "quokka")
        assert "1. notes.md:5-5" in text and "· unsaved" in text and "Read shows the saved file" in text
        assert "✎" not in await call(agent, "md_status")

        editor.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier((root / "notes.md").as_uri()))
        )
        async with asyncio.timeout(30):
            while "No results" not in await call(agent, "md_search", query="quokka"):
                await asyncio.sleep(0.05)


async def test_a_killed_editor_takes_its_draft_along(editor, root):
    async with agent_on(root) as agent:
        open_and_type(editor, root / "notes.md", "\nquokka\n")
        await until_found(agent, "quokka")
        for process in psutil.Process().children(recursive=True):
            if "--lsp" in process.cmdline():
                process.kill()
        async with asyncio.timeout(30):
            while not editor.stopped:
                await asyncio.sleep(0.05)
        text = await call(agent, "md_search", query="quokka")
        assert "No results" in text and "Index: fresh" in text


async def test_a_file_written_just_before_a_call_is_never_missing(editor, root):
    async with agent_on(root) as agent:
        for number in range(60):
            write(root, {f"folder{number % 7}/page{number % 20}.md": f"word{number:03}\n"})
            text = await call(agent, "md_search", query=f"word{number:03}")
            assert f"1. folder{number % 7}/page{number % 20}.md:1-1" in text and "Index: fresh" in text


async def test_a_link_resolves_once_its_target_exists_and_a_deleted_file_is_gone(editor, root):
    async with agent_on(root) as agent:
        at_link = types.DefinitionParams(
            types.TextDocumentIdentifier((root / "notes.md").as_uri()), types.Position(2, 16)
        )
        open_and_type(editor, root / "notes.md", "")
        assert await editor.text_document_definition_async(at_link) is None
        assert "BROKEN" in await call(agent, "md_navigate", path="notes.md")

        write(root, {"plan.md": "# Plan\n\n## Goals\n"})
        (root / "old.md").unlink()

        (place,) = await editor.text_document_definition_async(at_link)
        assert (place.uri, place.range.start.line) == ((root / "plan.md").as_uri(), 2)
        assert "BROKEN" not in await call(agent, "md_navigate", path="notes.md")
        assert "No results" in await call(agent, "md_search", query="obsolete")
        assert "✕ old.md" in await call(agent, "md_files") and "✕ old.md" in await call(agent, "md_status")
