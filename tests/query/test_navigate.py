import pytest

from md_graph.errors import OutdatedNodeError, UnknownPathError
from md_graph.query.file_tree import Group
from md_graph.query.files import files
from md_graph.query.navigate import navigate
from md_graph.query.search.engine import search
from tests.support.projects import ask, write

FILES = {
    "a.md": "# A\n\n[b](b.md) [again](b.md#b) [gone](gone.md) <https://example.org>\n\n## "
    "Part\n\nneedle [[d]]\n",
    "b.md": "# B\n\n[c](c.md) [part](a.md#part)\n",
    "c.md": "# C\n\n[a](a.md)\n",
    "d.md": "# D\n",
}


def walk(root, **options):
    entries = ask(root, lambda view: navigate(view, **options)).entries
    return [(each.path, each.status, each.depth, each.via, len(each.links)) for each in entries]


def test_outbound_merges_marks_and_survives_cycles(root):
    write(root, FILES)
    assert walk(root, path="a.md", direction="outbound", depth=99) == [
        ("b.md", "found", 1, "a.md", 2),
        ("gone.md", "missing", 1, "a.md", 1),
        ("d.md", "found", 1, "a.md", 1),
        ("https://example.org", "external", 1, "a.md", 1),
        ("c.md", "found", 2, "b.md", 1),
    ]


def test_an_anchor_narrows_both_directions(root):
    write(root, FILES)
    assert [entry[0] for entry in walk(root, path=f"{root}/a.md#part")] == ["d.md", "b.md"]


def test_a_node_id_ends_with_its_version_of_the_file(root):
    write(root, FILES)
    node_id = ask(root, lambda view: search(view, "needle")).hits[0].node_id
    assert [entry[0] for entry in walk(root, node_id=node_id, direction="outbound")] == ["d.md"]
    write(root, {"a.md": FILES["a.md"].replace("needle", "thread")})
    for _ in ("edited", "rebuilt"):
        with pytest.raises(OutdatedNodeError):
            walk(root, node_id=node_id)
        (root / ".md-graph" / "index.db").unlink()


def test_an_unknown_path_suggests_the_nearest(root):
    write(root, {"guide/install.md": "## Linux\n", "other.md": ""})
    for wrong, right in (
        ("install.md", "guide/install.md"),
        ("guide/install.md#linx", "guide/install.md#linux"),
    ):
        with pytest.raises(UnknownPathError) as raised:
            walk(root, path=wrong)
        assert raised.value.nearest == [right]


def test_every_file_of_a_large_tree_can_be_reached_by_opening_what_is_folded(root):
    paths = (
        [f"flat/page-{n}.md" for n in range(300)]
        + [f"wide/[{n}]/x.md" for n in range(40)]
        + ["flat/page/y.md", "top.md"]
    )
    write(root, dict.fromkeys(paths, ""))

    def rows(group):
        for child in group.children:
            yield from rows(child) if isinstance(child, Group) and child.children else [child]

    def reach(view, path):
        shown = list(rows(files(view, path, rows=20).top))
        assert len(shown) <= 20
        return {
            found
            for row in shown
            for found in (reach(view, row.path) if isinstance(row, Group) else [row.path])
        }

    assert ask(root, lambda view: reach(view, "")) == set(paths)
