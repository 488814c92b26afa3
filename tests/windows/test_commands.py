import pytest

from tests.support.projects import run, write

FILES = {
    "README.md": "# Home\r\n\r\nThe documentation is in [the guide](docs/guide.md#潮汐).\r\n",
    "docs/guide.md": "# Guide\r\n\r\n## 潮汐\r\n\r\nA doctor reads the tides.\r\n",
}


def found_in(result):
    assert result.status == 0, result.err
    return sorted(hit["path"] for hit in result.json["hits"])


def problems(result):
    return [(problem["path"], problem["line"], problem["code"]) for problem in result.json["problems"]]


@pytest.fixture
def project(root):
    assert run("init", write(root, FILES)).status == 0
    return root


def test_wildcards_reach_the_command_unexpanded(project):
    assert found_in(run("search", "doc*", cwd=project)) == ["README.md", "docs/guide.md"]
    write(project, {"docs/other.md": "A doctor.\n"})
    in_docs = run("search", "doctor", "--file", "docs/*.md", cwd=project)
    assert found_in(in_docs) == ["docs/guide.md", "docs/other.md"]


def test_paths_may_have_backslashes_and_a_drive(project):
    in_other_case = str(project / "docs" / "guide.md").swapcase()
    for path in (r"docs\guide.md", in_other_case):
        assert "README.md" in run("navigate", path, "--direction", "inbound", cwd=project).out
    listed = run("files", r".\docs", cwd=project)
    assert listed.status == 0 and "docs/guide.md" in listed.out
    assert found_in(run("search", "doc*", "--file", r"docs\*.md", cwd=project)) == ["docs/guide.md"]

    write(project, {"docs/broken.md": "[x](gone.md)\n", "unasked.md": "[x](gone.md)\n"})
    assert problems(run("check", ".\\docs\\", cwd=project)) == [("docs/broken.md", 1, "missing-file")]


def test_output_is_utf_8_whatever_the_code_page(project):
    assert "潮汐" in run("search", "潮汐", "--format", "text", cwd=project).out
    assert "海.md" in run("navigate", "海.md", cwd=project).err


def test_links_that_only_windows_could_open_are_reported(root):
    destinations = ["DOCS/Guide.md", "docs/guide.md.", "docs%5Cguide.md", "nul", "a%3F/b.md", "./README.md:x"]
    write(root, FILES | {"page.md": "".join(f"[x]({destination})\n" for destination in destinations)})
    reported = [(path, line) for path, line, _ in problems(run("check", cwd=root))]
    assert reported == [("page.md", line) for line in range(1, len(destinations) + 1)]


def test_workers_index_a_large_project(root):
    section = "## Part\n\n```\n" + "tide table\n" * 2000 + "```\n"
    write(root, {f"folder/page{number}.md": section for number in range(80)})
    result = run("init", root)
    assert (result.status, result.err, result.json["totalFiles"]) == (0, "", 80)


def test_javascript_settings_are_read_across_files(root):
    write(
        root,
        {
            "site/docusaurus.config.ts": (
                "import {route} from './settings/route';\r\n"
                "export default {baseUrl: '/', presets: [['classic', {docs: {routeBasePath: route}}]]};\r\n"
            ),
            "site/settings/route.ts": "export const route: string = 'manual';\r\n",
            "site/docs/intro.mdx": "[a](/manual/deep/setup)\r\n\r\n[b](/manual/deep/gone)\r\n",
            "site/docs/deep/setup.md": "# Setup\r\n",
        },
    )
    assert problems(run("check", cwd=root)) == [("site/docs/intro.mdx", 3, "missing-file")]
