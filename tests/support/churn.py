"""Random changes to a project. Every version of a file holds a word of its own."""

import itertools
import os
import shutil

from tests.support.projects import write

FOLDERS = ["", "a/", "a/b/", "c/", "d é/"]
NAMES = ["README.md", "one.md", "Two.MD", "潮.markdown", ".dot.md"]
LINES = [
    "# Title",
    "## 潮汐 tables",
    "[x](../one.md#title) [[Two]]",
    "- camelCase C++",
    "| a |\n|-|\n| b |",
    "!!! note\n\n    [y](z.md)",
]
SETTINGS = {
    ".gitignore": ["", "c/\n", "one.md\n!/one.md\n"],
    "a/.gitignore": ["", "b\n"],
    "a/mkdocs.yml": [""],
    ".md-graph/config.toml": [
        "",
        'exclude = ["README.md"]\n',
        "max_file_size = 60\n",
        'flavor = "obsidian"\n',
    ],
}


class Churn:
    def __init__(self, root, chance):
        self.root, self.chance = root, chance
        self._versions = itertools.count()

    def pages(self):
        return sorted(path for name in NAMES for path in self.root.rglob(name) if path.is_file())

    def word(self):
        return f"marker{next(self._versions):07}"

    def text(self):
        lines = self.chance.choices(LINES, k=self.chance.randrange(5))
        return "\n\n".join([*lines, "stamp " + self.word()]) + "\n"

    def _new_path(self):
        return self.chance.choice(FOLDERS) + self.chance.choice(NAMES)

    def step(self, *, settings=False):
        chance, root = self.chance, self.root
        page = chance.choice(self.pages() or [None])
        action = chance.choice(
            ["create"] * 4 + ["edit", "save", "delete", "move", "folder", "asset", "touch", "settings"]
        )
        if action == "create" or page is None:
            write(root, {self._new_path(): self.text()})
        elif action == "edit":  # The same size, and often the same instant.
            page.write_bytes(page.read_bytes()[:-14] + self.word().encode() + b"\n")
        elif action == "save":
            write(root, {"saving.tmp": self.text()})
            os.replace(root / "saving.tmp", page)
        elif action == "delete":
            page.unlink()
        elif action == "move":
            target = root / self._new_path()
            target.parent.mkdir(parents=True, exist_ok=True)
            os.replace(page, target)
        elif action == "folder" and page.parent != root:
            target = root / chance.choice(["a", "c", "e/f", "e"])
            if target.is_relative_to(page.parent) or target.exists():
                shutil.rmtree(page.parent)
            else:
                os.renames(page.parent, target)
        elif action == "asset":
            asset = page.with_name("pic.png")
            asset.unlink() if asset.exists() else asset.touch()
        elif action == "touch":
            page.touch()
        elif action == "settings" and settings:
            path = chance.choice(sorted(SETTINGS))
            write(root, {path: chance.choice(SETTINGS[path])})
