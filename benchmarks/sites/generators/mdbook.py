"""mdBook."""

import re
import tomllib
from urllib.parse import urljoin

from benchmarks.sites.generators import DEFAULT_ADDRESS, run, topmost

UNMARKED = ("SUMMARY.md",)
COPIES = ("print.html",)


def build(tools, root, output):
    program = tools / "conda" / "bin" / "mdbook"
    settings = topmost(root, "book.toml")
    run(program, "build", settings.parent, "--dest-dir", output)
    base = tomllib.loads(settings.read_text()).get("output", {}).get("html", {}).get("site-url", "/")
    return run(program, "--version"), urljoin(DEFAULT_ADDRESS, base)


def _prepare_book(root):
    """Drops the preprocessors, styles and scripts, which the corpus lacks."""
    settings = root / "book.toml"
    missing = r"^\[preprocessor\..*\n(?:[^\[\n].*\n|\n)*|^additional-(?:css|js) = \[[^\]]*\]"
    settings.write_text(re.sub(missing, "", settings.read_text(), flags=re.MULTILINE))


CORPORA = {"book": _prepare_book}
