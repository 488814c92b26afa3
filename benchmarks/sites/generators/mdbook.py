"""mdBook."""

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
    """The corpus has an empty placeholder for its settings."""
    (root / "book.toml").write_text("[build]\ncreate-missing = false\n")


CORPORA = {"book": _prepare_book}
