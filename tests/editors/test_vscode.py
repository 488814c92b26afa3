"""The packaged extension in one VS Code window, against the installed server."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

from editors.harness import HOSTILE_TITLE, SAMPLE, eventually, language_servers, search_as_agent
from editors.workbench import RERUN_ON_LOST_FOCUS, Workbench, start_vscode, texts
from tests.support.projects import write

if TYPE_CHECKING:
    from playwright.sync_api import Browser

pytestmark = RERUN_ON_LOST_FOCUS


@pytest.fixture(scope="module")
def window(browser: Browser, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Workbench]:
    # The built-in support cannot follow a wiki link, so following one proves that we did.
    files = SAMPLE | {"wiki/start.md": "# Start\n\n[[finish#Last part]] [[finish]]\n"}
    files["wiki/finish.md"] = "# Finish\n\n## Last part\n\n[a](start.md#)\n"
    project = write(tmp_path_factory.mktemp("project"), files)
    with start_vscode(browser, project, tmp_path_factory.mktemp("home")) as workbench:
        workbench.open("index.md")
        # Failing here costs one wait, not one for each test.
        eventually(workbench.status, "md-graph: fresh")
        yield workbench


@pytest.fixture
def code(window: Workbench) -> Iterator[Workbench]:
    eventually(window.status, "md-graph: fresh")
    yield window
    window.press("Escape", "Escape")
    window.run("File: Save All Files")
    window.run("View: Close All Editor Groups")
    eventually(window.page.locator(".tab").count, 0)


def graph_titles(code: Workbench) -> list[str]:
    return sorted(code.graph().locator("circle").evaluate_all("dots => dots.map(dot => dot.ariaLabel)"))


def test_follows_a_link(code: Workbench) -> None:
    code.open("wiki/start.md", 3, 5)
    code.press("F12")
    eventually(code.place, ("finish.md", 3, 1))


def test_links_view_follows_the_file_and_opens_a_backlink(code: Workbench) -> None:
    code.open("index.md")
    code.run("md-graph: Focus on Links View")
    code.link_rows().filter(has_text="guide/http.md#retries").click()
    eventually(code.place, ("http.md", 5, 1))
    eventually(
        lambda: code.link_rows().locator(".label-name").all_text_contents(),
        [
            "Broken",
            "gone.md",
            "Backlinks",
            "Questions",
            "重试 😀 see [the client](http.md#retries).",
            "Home",
            "Read about [retries](guide/http.md#retries) first.",
            "Outbound",
            "home",
        ],
    )
    code.link_rows().filter(has_text="Read about").click()
    eventually(code.place, ("index.md", 3, 43))


def test_links_view_shortens_the_text_before_a_link(code: Workbench) -> None:
    lines = "Similarly, if you read [one](end.md)\n\n更多架构信息和详细说明请参考[two](end.md)\n"
    write(code.project, {"lead/start.md": lines, "lead/end.md": "# End\n"})
    code.open("lead/end.md")
    code.run("md-graph: Focus on Links View")
    eventually(
        lambda: code.link_rows().locator(".label-name").all_text_contents()[2:],
        ["…if you read [one](end.md)", "…详细说明请参考[two](end.md)"],
    )


def test_references_and_code_lens_list_each_backlink_once(code: Workbench) -> None:
    title = code.page.locator(".peekview-title .meta")
    code.open("guide/http.md", 5, 5)
    code.press("Shift+F12")
    # The heading itself, and the two links to it.
    eventually(lambda: "".join(texts(title)).endswith("(3)"))
    code.press("Escape")
    title.wait_for(state="detached")
    code.page.locator(".codelens-decoration a").last.click()
    eventually(lambda: "".join(texts(title)).endswith("(2)"))


def test_outline_and_completion_are_not_doubled(code: Workbench) -> None:
    code.open("wiki/finish.md", 5, 14)
    code.press("Control+Space")
    suggestions = code.page.locator(".suggest-widget .monaco-list-row .label-name")
    eventually(lambda: [label.lstrip("#") for label in texts(suggestions)], ["start"])
    code.press("Escape", "F1")
    code.type_in_picker("@")
    eventually(lambda: texts(code.picker_rows().locator(".label-name")), ["# Finish", "## Last part"])


def test_search_opens_at_the_hit(code: Workbench) -> None:
    code.run("md-graph: Search")
    code.page.get_by_text("Search Markdown", exact=True).wait_for()
    code.type_in_picker("backoff")
    code.picker_rows().filter(has_text="HTTP client › Retries").wait_for()
    code.press("Enter")
    eventually(code.place, ("http.md", 7, 1))


def test_diagnostic_appears_and_clears(code: Workbench) -> None:
    code.open("diagnostic/page.md")
    squiggles = code.page.locator(".squiggly-warning, .squiggly-error")
    eventually(squiggles.count, 1)
    write(code.project, {"diagnostic/later.md": "# Later\n"})
    eventually(squiggles.count, 0)


def test_check_lists_problems_of_closed_files(code: Workbench) -> None:
    write(code.project, {"check/unopened.md": "[a](never-written.md)\n"})
    code.run("md-graph: Check Workspace")
    eventually(lambda: sum("never-written.md" in problem for problem in code.problems()), 1)
    code.run("View: Toggle Panel Visibility")


def test_renames_a_heading(code: Workbench) -> None:
    code.open("rename/target.md", 3, 6)
    code.press("F2")
    code.page.locator(".rename-box input:focus").fill("New_name")
    code.press("Enter")
    source = code.project / "rename/source.md"
    eventually(source.read_text, "# Source\n\n[there](target.md#new_name)\n")
    eventually((code.project / "rename/target.md").read_text, "# Target\n\n## New_name\n")


def test_moving_a_file_mends_links(code: Workbench) -> None:
    code.open("move/mover.md")
    code.run("File: Reveal Active File in Explorer View")
    code.page.locator(".explorer-folders-view .monaco-list-row.focused", has_text="mover.md").wait_for()
    code.press("F2")
    code.page.locator(".explorer-item input").fill("deeper/moved.md")
    code.press("Enter")
    code.page.get_by_role("dialog").get_by_role("button", name="OK").click()
    moved = code.project / "move/deeper/moved.md"
    eventually(moved.exists)

    # The moved file gets its unsaved edits back a moment after it appears on disk.
    def saved() -> list[str]:
        code.run("File: Save All Files")
        return [(code.project / "move/stayer.md").read_text(), moved.read_text()]

    eventually(saved, ["# Stayer\n\n[go](deeper/moved.md#mover)\n", "# Mover\n\n[stay](../stayer.md)\n"])


def test_graph_deepens_and_opens_a_clicked_file(code: Workbench) -> None:
    code.open("index.md")
    code.run("md-graph: Show Graph")
    eventually(lambda: graph_titles(code), ["HTTP client", "Home"])
    code.graph().get_by_label("Depth").fill("2")
    code.graph().get_by_role("button", name="Questions").click()
    eventually(code.place, ("faq.md", 1, 1))
    eventually(code.graph().locator("text.centre").all_text_contents, ["Questions"])


def test_search_stays_open_when_the_graph_takes_its_focus_back(code: Workbench) -> None:
    code.open("index.md")
    code.run("md-graph: Show Graph")
    code.graph().get_by_role("button", name="Fit").click()
    eventually(lambda: texts(code.page.locator(".editor-group-container.active .tab.active")), ["Link Graph"])
    code.run("md-graph: Search")
    code.page.get_by_text("Search Markdown", exact=True).wait_for()
    code.graph().get_by_role("button", name="Fit").click()
    code.type_in_picker("backoff")
    code.picker_rows().filter(has_text="HTTP client › Retries").click()
    eventually(code.place, ("http.md", 7, 1))


def test_markup_in_a_title_is_text_in_every_view(code: Workbench) -> None:
    code.open("guide/faq.md")
    code.run("md-graph: Focus on Links View")
    code.link_rows().filter(has_text=HOSTILE_TITLE).wait_for()
    code.run("md-graph: Show Graph")
    eventually(lambda: HOSTILE_TITLE in graph_titles(code))
    assert code.graph().locator("img").count() == 0
    code.run("md-graph: Search")
    code.page.get_by_text("Search Markdown", exact=True).wait_for()
    code.type_in_picker("zeppelin")
    code.picker_rows().filter(has_text=HOSTILE_TITLE).wait_for()
    assert code.page.locator("img[src=x]").count() == 0


def test_agent_finds_unsaved_text(code: Workbench) -> None:
    code.open("draft/notes.md", 2, 1)
    code.page.keyboard.type("A quokka appears.")
    eventually(lambda: "draft/notes.md:2" in search_as_agent(code.project, "quokka"))
    assert "unsaved" in search_as_agent(code.project, "quokka")
    assert (code.project / "draft/notes.md").read_text() == SAMPLE["draft/notes.md"]


def test_rebuild_reports_back(code: Workbench) -> None:
    code.run("md-graph: Rebuild Index")
    eventually(code.page.locator(".statusbar").get_by_text("md-graph rebuilt its index").count, 1)


def test_status_is_stale_without_a_good_configuration(code: Workbench) -> None:
    config = write(code.project, {".md-graph/config.toml": "not = [toml"}) / ".md-graph/config.toml"
    try:
        eventually(lambda: ["config.toml" in message for message in code.notifications()], [True])
        assert code.status() == "md-graph: fresh"  # The last good one still holds.
        code.run("md-graph: Restart Server")
        eventually(code.status, "md-graph: stale")
    finally:
        config.write_text("")
    eventually(code.status, "md-graph: fresh")
    code.run("Notifications: Clear All Notifications")


def test_restart_shows_indexing_and_leaves_one_new_server(code: Workbench) -> None:
    (old,) = language_servers(code.pid)
    # Polling could miss a state that lasts a moment.
    shown = code.page.locator(".statusbar").evaluate_handle("""bar => {
        const shown = [];
        const record = () => shown.push(bar.textContent);
        new MutationObserver(record).observe(bar, { subtree: true, childList: true });
        return shown;
    }""")
    code.run("md-graph: Restart Server")
    eventually(lambda: any("md-graph: indexing" in text for text in shown.json_value()))
    eventually(code.status, "md-graph: fresh")
    eventually(lambda: [server == old for server in language_servers(code.pid)], [False])
    assert code.notifications() == []


def test_crash_gives_one_message_and_a_restart(code: Workbench) -> None:
    code.open("index.md")
    (server,) = language_servers(code.pid)
    server.kill()
    eventually(code.status, "md-graph: stopped")
    eventually(code.notifications, ["The md-graph server stopped unexpectedly. Its log may say why."])
    code.page.locator(".notifications-toasts").get_by_role("button", name="Restart").click()
    eventually(code.status, "md-graph: fresh")
    assert code.notifications() == []
    assert len(language_servers(code.pid)) == 1
