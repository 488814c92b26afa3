"""Jekyll."""

import os
import re
import shutil

import yaml

from benchmarks.sites.generators import DEFAULT_ADDRESS, run, topmost

# A broken `link` or `post_url` would otherwise end the build.
_LENIENT_TAGS = """
module Lenient
  def render(context)
    super
  rescue ArgumentError, Jekyll::Errors::PostURLError
    "/not-found"
  end
end
Jekyll::Tags::Link.prepend(Lenient)
Jekyll::Tags::PostUrl.prepend(Lenient)
"""


def build(tools, root, output):
    settings = topmost(root, "_config.yml", "_config.yaml")
    plugins = output.with_name("plugins")
    plugins.mkdir()
    (plugins / "lenient.rb").write_text(_LENIENT_TAGS)
    environment = os.environ | {"JEKYLL_NO_BUNDLER_REQUIRE": "true", "LC_ALL": "C.UTF-8"}
    run(
        "jekyll", "build", "--plugins", plugins, "--destination", output, cwd=settings.parent, env=environment
    )
    values = yaml.safe_load(settings.read_text()) or {}
    host = values.get("url") or DEFAULT_ADDRESS
    return run("jekyll", "--version", env=environment), host.removesuffix("/") + (values.get("baseurl") or "")


def _prepare_docs(root):
    """Drops the plugins that change no link, and fills the placeholders that the build needs."""
    settings = root / "docs" / "_config.yml"
    settings.write_text(
        re.sub(r"- (?:jekyll-(?:avatar|feed|mentions|seo-tag|sitemap)|jemoji)\n", "", settings.read_text())
    )
    for layout in root.glob("docs/_layouts/*"):
        layout.write_text("{{ content }}")
    shutil.rmtree(root / "docs" / "_data")
    (root / "docs" / "_data").mkdir()
    (root / "docs" / "_data" / "jekyllconf-talks.yml").write_text("[{year: 2015}]")
    for template in [*root.glob("docs/_includes/**/*.html"), *root.glob("docs/**/*.md")]:
        template.write_text(re.sub(r"\{% avatar .*?%\}", "", template.read_text()))


CORPORA = {"jekyll": _prepare_docs}
