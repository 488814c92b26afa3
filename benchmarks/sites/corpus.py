"""How many links to pages are in the graph, how many planted faults are reported, and what a move keeps.

Links are chosen without md-graph's verdicts, and without a build: a link counts when it has no scheme and
ends in the name of a Markdown page, or in a MyST label. That includes some that are broken.
"""

import json
import posixpath
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from benchmarks.common import parser, print_header, print_row, unpack
from benchmarks.sites import verdicts, written
from tests.support.clients import COMMAND

SAMPLE = 30
# For each corpus, the folder whose links count and the folder to move.
CORPORA = {
    "starlight": ("docs", "docs/src/content/docs/guides"),
    "hugo-docs": ("content", "content/en/templates"),
    "jekyll": ("docs", "docs/_docs/configuration"),
    "jest": ("", "docs"),
    "vitepress": ("docs", "docs/en/reference"),
    "myst-parser": ("docs", "docs/syntax"),
    "fastapi": ("docs", "docs/en/docs/advanced"),
}
_EXTERNAL = re.compile(r"[a-z][\w+.-]*:|//|\{", re.IGNORECASE)
_PAGE_SUFFIX = re.compile(r"(?:\.md|\.mdx|\.markdown|\.html)?/?$")
_DECLARED_NAME = re.compile(r"^(?:(?:id|slug|permalink|url): *[\"']?([^\s\"']+)|\((\S+)\)=$)", re.MULTILINE)


def _last_name(path):
    path = re.sub(r"/(?:_?index|readme)$", "", _PAGE_SUFFIX.sub("", unquote(path).lower(), count=1))
    return re.sub(r"^\d{4}-\d\d-\d\d-", "", posixpath.basename(path))


def links_to_pages(root, folder):
    texts = {path: written.read(root, path) for path in written.pages(root) if path.startswith(folder)}
    names = {_last_name(path) for path in texts}
    for text in texts.values():
        names.update(_last_name(found[1] or found[2]) for found in _DECLARED_NAME.finditer(text))
    chosen = []
    for path, text in texts.items():
        for link in written.links(path, text):
            page, _, fragment = link.destination.partition("#")
            names_page = _last_name(page) in names if page else bool(fragment)
            if names_page and not _EXTERNAL.match(link.destination):
                chosen.append(link)
    return chosen


def _sample(items, size, seed):
    return random.Random(seed).sample(items, min(size, len(items)))


def _place(root, link):
    line, _ = written.position(written.read(root, link.path), link.at)
    return f"{link.path}:{line + 1} {link.destination}"


def _misspelled(link, in_anchor):
    """The offset of a letter of the anchor or of the page's name."""
    if in_anchor:
        return link.at + len(link.destination) - 1
    page = link.destination.partition("#")[0]
    return link.at + _PAGE_SUFFIX.search(page).start() - 1


def plant_faults(root, links, seed):
    """Misspells anchors and pages in a copy, half of each. Returns the links that are not reported."""
    anchors = _sample([link for link in links if re.search(r"#.*\w$", link.destination)], SAMPLE // 2, seed)
    others = [link for link in links if link not in anchors and re.match(r"[^#]*\w", link.destination)]
    faulty = anchors + _sample(others, SAMPLE - len(anchors), seed)
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(root, Path(folder) / root.name, symlinks=True)
        for link in faulty:
            # One letter for another, so that the other links keep their offsets.
            text, offset = written.read(copy, link.path), _misspelled(link, link in anchors)
            letter = "z" if text[offset] == "q" else "q"
            (copy / link.path).write_text(text[:offset] + letter + text[offset + 1 :], encoding="utf-8")
        found, _ = verdicts.ask(copy, faulty)
    return [link for link in faulty if not found[link].report]


def changed_by_move(root, moved, links, before):
    """Moves a folder in a copy. Returns the links that then lead elsewhere, or that break."""
    destination = moved + "-moved"

    def new_path(path):
        return destination + path.removeprefix(moved) if path.startswith(moved + "/") else path

    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(root, Path(folder) / root.name, symlinks=True)
        subprocess.run([COMMAND, "init"], cwd=copy, capture_output=True, check=False)
        done = subprocess.run([COMMAND, "mv", moved, destination], cwd=copy, capture_output=True, check=False)
        if not (copy / destination).is_dir():
            raise SystemExit(f"The move failed: {json.loads(done.stdout)}")
        counterparts = {}
        for path in {link.path for link in links}:
            old_links = written.links(path, written.read(root, path))
            new_links = written.links(new_path(path), written.read(copy, new_path(path)))
            counterparts.update(zip(old_links, new_links, strict=True))
        after, _ = verdicts.ask(copy, [counterparts[link] for link in links])
    changed = []
    for link in links:
        old, new = before[link], after[counterparts[link]]
        if old.target and not old.report and (new.report or new.target != new_path(old.target)):
            changed.append(link)
    return changed


def measure(root, seed):
    folder, moved = CORPORA[root.name]
    links = links_to_pages(root, folder)
    found, problems = verdicts.ask(root, links)
    between_pages = [link for link in links if not link.destination.startswith("#")]
    absent = [link for link in between_pages if not found[link].target]
    unreported = plant_faults(root, links, seed)
    changed = changed_by_move(root, moved, links, found)
    listed = {"Not in the graph": absent, "Planted, not reported": unreported, "Changed by the move": changed}
    for title, misses in listed.items():
        for link in sorted(_sample(misses, SAMPLE, seed)):
            print(f"{title}: {_place(root, link)}")
    for problem in _sample(problems, SAMPLE, seed):
        print(f"To judge: {problem['path']}:{problem['range']['start']['line'] + 1} {problem['message']}")
    print(f"Reports on {root.name}: {dict(Counter(problem['code'] for problem in problems))}")
    share = f"{1 - len(absent) / len(between_pages):.1%} of {len(between_pages):,}"
    return root.name, share, len(problems), f"{SAMPLE - len(unreported)} of {SAMPLE}", len(changed)


def main():
    arguments = parser(__doc__)
    arguments.add_argument("corpora", nargs="*", default=CORPORA, help=f"of {', '.join(CORPORA)}")
    arguments.add_argument("--seed", type=int, default=0)
    options = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(unpack(options.shared, name, Path(folder)), options.seed) for name in options.corpora]
    print_header("Corpus", "Links in the graph", "Reports", "Planted faults reported", "Changed by a move")
    for row in rows:
        print_row(*row)


if __name__ == "__main__":
    main()
