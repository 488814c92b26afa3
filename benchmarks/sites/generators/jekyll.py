"""Jekyll."""

import os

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
