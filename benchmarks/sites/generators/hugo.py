"""Hugo."""

import json
import os

from benchmarks.sites.generators import run, topmost

_SETTINGS = ("hugo.toml", "hugo.yaml", "hugo.json", "config.toml", "config.yaml", "config/_default")


def build(tools, root, output):
    program = tools / "conda" / "bin" / "hugo"
    settings = topmost(root, *_SETTINGS)
    folder = settings.parent.parent if settings.is_dir() else settings.parent
    # A broken `ref` would otherwise end the build.
    lenient = os.environ | {"HUGO_REFLINKSERRORLEVEL": "warning", "HUGO_REFLINKSNOTFOUNDURL": "/not-found"}
    run(program, "build", "--destination", output, cwd=folder, env=lenient)
    address = json.loads(run(program, "config", "--format", "json", cwd=folder))["baseurl"]
    return run(program, "version").split("-")[0].split("+")[0], address
