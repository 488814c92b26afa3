"""MkDocs."""

import re

from benchmarks.sites.generators import DEFAULT_ADDRESS, run, topmost


def build(tools, root, output):
    program = tools / "python" / "bin" / "mkdocs"
    settings = topmost(root, "mkdocs.yml", "mkdocs.yaml")
    run(program, "build", "--config-file", settings, "--site-dir", output, cwd=settings.parent)
    address = re.search(r"^site_url: *[\"']?([^\s\"']+)", settings.read_text(), re.MULTILINE)
    version = run(program, "--version").split()[2]
    return f"mkdocs {version}", address[1] if address else DEFAULT_ADDRESS


def _prepare_uv(root):
    """The corpus has an empty placeholder for its settings."""
    extensions = "admonition, attr_list, footnotes, md_in_html, pymdownx.superfences, pymdownx.tabbed"
    (root / "mkdocs.yml").write_text(f"site_name: uv\nmarkdown_extensions: [{extensions}]\n")


CORPORA = {"uv": _prepare_uv}
