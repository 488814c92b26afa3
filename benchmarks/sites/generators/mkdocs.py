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
    """Drops the plugins that need git or write other formats."""
    settings = root / "mkdocs.yml"
    plugin = r"^  - (?:git-revision-date-localized|llmstxt).*\n(?:(?:    .*)?\n)*"
    settings.write_text(re.sub(plugin + r"|^  custom_dir:.*\n", "", settings.read_text(), flags=re.MULTILINE))


CORPORA = {"uv": _prepare_uv}
