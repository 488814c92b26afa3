import pytest

from md_graph.ide.completion import MAX_ITEMS, complete
from tests.support.projects import write

FILES = {
    "docs/tide table.md": "# Tides\n## Spring tides\nText ^note\n",
    "docs/sea/wind.md": "---\naliases: [Breeze]\n---\n",
    "docs/buoy.png": "",
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[a](tid$0)", ["tide%20table.md"]),
        ("[a](<tid$0", ["tide table.md"]),
        ("[a](se$0", ["sea/"]),
        ("[a](sea/$0", ["sea/wind.md"]),
        ("[a](win$0", ["sea/wind.md"]),
        ("[b](/docs/buoy.png) [a](win$0", ["/docs/sea/wind.md"]),
        ("[b](./sea/wind) [a](tid$0", ["./tide%20table"]),
        ("![a](b$0", ["buoy.png"]),
        ('<img src="bu$0', ["buoy.png"]),
        ("[label]: win$0", ["sea/wind.md"]),
        ("[a](tide%20table.md#spr$0", ["spring-tides"]),
        ("## Here\n[a](#$0", ["here"]),
        ("[[tid$0", ["tide table"]),
        ("[[bree$0", ["wind"]),
        ("![[bu$0", ["buoy.png"]),
        ("[[tide table#$0", ["Tides", "Spring tides", "^note"]),
        ("[a][se$0\n\n[Sea Level]: x.md\n[other]: y.md", ["Sea Level"]),
        ("[^$0\n\n[^why]: Because.", ["why"]),
        ("```\n[a](tid$0\n```", []),
        ("[a](https://e$0", []),
    ],
)
def test_completion(at_cursor, root, text, expected):
    write(root, FILES)
    items, _ = at_cursor(complete, f"//- docs/a.md\n{text}\n")
    assert [item.text for item in items] == expected


def test_completion_is_bounded(at_cursor, root):
    write(root, {f"page{number}.md": "" for number in range(300)})
    items, _ = at_cursor(complete, "//- a.md\n[a]($0\n")
    assert len(items) == MAX_ITEMS
