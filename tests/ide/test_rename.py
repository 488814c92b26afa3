import posixpath
import random
from urllib.parse import quote

import pytest

from md_graph.errors import RefusedEditError
from md_graph.ide.move import plan_move
from md_graph.ide.rename import rename, subject_at
from tests.support.links import destinations, without_destinations, write_edits
from tests.support.projects import ask, draw, snapshot, write


def renaming(name):
    return lambda *where: rename(subject_at(*where), name)


def apply(root, plan):
    write_edits(root, plan.edits)
    for old, new in plan.moves.items():
        (root / new).parent.mkdir(parents=True, exist_ok=True)
        (root / old).rename(root / new)


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        (
            "//- a.md\n## $0Old ##\n[s](#old)\n//- b.md\n[x](<a.md#old> 't') [[a#Old|l]] [r]\n\n[r]: a#old\n",
            "new_name",
            "//- a.md\n## new_name ##\n[s](#new_name)\n//- b.md\n[x](<a.md#new_name> 't') "
            "[[a#new_name|l]] [r]\n\n[r]: a#new_name\n",
        ),
        (
            "//- a.md\n# $0X\n# X\n# Y\n[1](#x) [2](#x-1) [3](#y)\n",
            "Y",
            "//- a.md\n# Y\n# X\n# Y\n[1](#y) [2](#x) [3](#y-1)\n",
        ),
        ("//- a.md\n# $0潮\n[1](#%E6%BD%AE) [2](#潮)\n", "风", "//- a.md\n# 风\n[1](#%E9%A3%8E) [2](#风)\n"),
        ("//- a.md\n# $0Old {#kept}\n[1](#kept)\n", "New", "//- a.md\n# New {#kept}\n[1](#kept)\n"),
        ("//- a.md\n# Old {#id}\n[1](#$0id)\n", "key", "//- a.md\n# Old {#key}\n[1](#key)\n"),
        ("//- a.md\n[1](b.md#$0old)\n//- b.md\n# Old\n", "New", "//- a.md\n[1](b.md#new)\n//- b.md\n# New\n"),
        ("//- a.md\n[t][$0A b] [a  B]\n\n[a b]: x.md\n", "c", "//- a.md\n[t][c] [c]\n\n[c]: x.md\n"),
        ("//- a.md\nx[^$0n]\n\n[^n]: Note\n", "m", "//- a.md\nx[^m]\n\n[^m]: Note\n"),
        (
            "//- a.md\n[1]($0http://a.org) <http://a.org>\n",
            "http://b.org",
            "//- a.md\n[1](http://b.org) <http://b.org>\n",
        ),
        (
            "//- a.md\n[1]($0b.md#b) [[b]]\n//- b.md\n# B\n[back](./a.md)\n",
            "sub/my page",
            "//- a.md\n[1](sub/my%20page.md#b) [[my page]]\n//- sub/my page.md\n# B\n[back](../a.md)\n",
        ),
        (
            "//- a.md\n## See [[$0b]]\n[s](#see-b)\n//- x/b.md\n",
            "c",
            "//- a.md\n## See [[c]]\n[s](#see-c)\n//- x/c.md\n",
        ),
        (
            "//- book.toml\n//- src/a.md\n[1]($0b.html)\n//- src/b.md\n[std](../std/x.html)\n",
            "in/c.html",
            "//- book.toml\n//- src/a.md\n[1](in/c.html)\n//- src/in/c.md\n[std](../../std/x.html)\n",
        ),
    ],
)
def test_rename(at_cursor, root, scratch, before, name, after):
    apply(root, at_cursor(renaming(name), before)[0])
    draw(scratch, after)
    assert snapshot(root) == snapshot(scratch)


@pytest.mark.parametrize(
    ("picture", "name", "message"),
    [
        ("//- a.md\n[1]($0b.md)\n//- b.md\n//- c.md\n", "c.md", "exists already"),
        ("//- a.md\n[1]($0b.md)\n//- b.md\n", "../b.md", "not inside the project"),
        ("//- a.md\n[[$0b]]\n//- b.md\n", "c#d", "could not name"),
        ("//- a.md\n[$0a]\n\n[a]: x\n[b]: y\n", "B", "defined already"),
        ("//- a.md\n$0Old\n===\n", "- item", "heading no longer"),
        ("//- a.md\n# $0Old\n[x](#old)\n", "???", "could not name"),
    ],
)
def test_refusals(at_cursor, picture, name, message):
    with pytest.raises(RefusedEditError, match=message):
        at_cursor(renaming(name), picture)


FOLDERS = ["", "a/", "a/b c/", "d/", "é/"]
NAMES = ["README", "index", "one", "two", "my (old) page", "潮"]
TITLES = ["Intro", "Intro 1", "Set up", "C++ & `x_y`", "潮汐", "new_name"]


def random_project(root, chance):
    """Links in every style, written without the product's help. Some are broken on purpose."""

    marker, top = chance.choice(
        [("none", ""), ("mkdocs.yml", "docs/"), ("book.toml", "src/"), (".obsidian/x", "")]
    )
    pages = sorted({f"{top}{chance.choice(FOLDERS)}{chance.choice(NAMES)}.md" for _ in range(7)})
    write(root, {marker: "", f"{top}d/pic.png": ""})
    write(root, {page: "".join(f"## {title}\n\n" for title in chance.choices(TITLES, k=4)) for page in pages})
    anchors = ask(root, lambda view: {page: view.documents.anchors(page) for page in pages})
    for page in pages:
        lines = []
        for number in range(10):
            target = chance.choice([*pages, f"{top}d/pic.png"])
            anchor = chance.choice(anchors.get(target, [None]))
            path = chance.choice(
                [posixpath.relpath(target, posixpath.dirname(page) or "."), "/" + target[len(top) :]]
            )
            path = chance.choice(
                [
                    path,
                    path,
                    path.removesuffix(".md"),
                    path.replace(".md", ".html"),
                    posixpath.dirname(path) + "/",
                ]
            )
            fragment = chance.choice(["", f"#{anchor.name}"]) if anchor else ""
            wiki = chance.choice([posixpath.basename(target), target]).removesuffix(".md")
            styles = [
                f"> - [x]({quote(path)}{quote(fragment, '#')} 'title')",
                f"| a | b |\n|-|-|\n| \\| | [x](<{path}{fragment}>) |",
                f"[x][r{number}]\n\n[r{number}]: <{path}?q{fragment}>",
                f'<a href="{quote(path)}{fragment}">x</a>',
                f"[[{wiki}{'#' + anchor.title if fragment else ''}|x]]",
                f"[x](#{chance.choice(anchors[page]).name})",
            ]
            lines.append(chance.choice(styles))
        with (root / page).open("a", encoding="utf-8", newline="\n") as file:
            file.write("\n\n".join(lines) + "\n")
    return top, pages


@pytest.mark.parametrize("seed", range(40))
def test_after_any_move_links_lead_where_they_did(root, seed):
    chance = random.Random(seed)
    top, pages = random_project(root, chance)
    old = chance.choice([*pages, f"{top}d", f"{top}d/pic.png"])
    name = {"md": f"{chance.choice(NAMES)}.md", "png": "new pic.png"}.get(old.rpartition(".")[2], "moved (1)")
    new = f"{top}{chance.choice([*FOLDERS[:3], 'new/deep/'])}{name}"
    moves = {old: new + ".mdx" if (root / new).exists() else new}
    before, bytes_before = destinations(root, moves), without_destinations(root, moves)

    apply(root, ask(root, lambda view: plan_move(view, moves)))

    assert before.items() <= destinations(root).items() and len(before) > 10
    if destinations(root).keys() == before.keys():  # Otherwise a broken link has found a file by chance.
        assert without_destinations(root) == bytes_before


@pytest.mark.parametrize("seed", range(40))
def test_after_any_heading_rename_links_lead_where_they_did(root, seed):
    chance = random.Random(seed)
    page, line, name = (
        chance.choice(random_project(root, chance)[1]),
        chance.choice([0, 2, 4, 6]),
        chance.choice(TITLES),
    )
    before, bytes_before = destinations(root), without_destinations(root)
    old_line = (root / page).read_text("utf-8").split("\n")[line]
    try:
        plan = ask(root, lambda view: rename(subject_at(view, page, view.documents.get(page), line, 3), name))
    except RefusedEditError:
        # Obsidian does not number repeats, and mdBook may give two headings one anchor.
        assert (root / ".obsidian").exists() or (root / "book.toml").exists()
        return

    write_edits(root, plan.edits)

    assert before.items() <= destinations(root).items()
    lines = (root / page).read_text("utf-8").split("\n")
    assert lines[line] == f"## {name}"
    write(root, {page: "\n".join([*lines[:line], old_line, *lines[line + 1 :]])})
    assert without_destinations(root) == bytes_before
