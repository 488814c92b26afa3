"""Sphinx with MyST."""

import re

from benchmarks.sites.generators import DEFAULT_ADDRESS, run, topmost

_VERSIONS = (
    "import sphinx, myst_parser as m; print(f'sphinx {sphinx.__version__}, myst-parser {m.__version__}')"
)


def build(tools, root, output):
    python = tools / "python" / "bin" / "python"
    settings = topmost(root, "conf.py")
    run(python, "-m", "sphinx", "--builder", "html", settings.parent, output)
    address = re.search(r"^html_baseurl = [\"'](.+)[\"']", settings.read_text(), re.MULTILINE)
    return run(python, "-c", _VERSIONS), address[1] if address else DEFAULT_ADDRESS
