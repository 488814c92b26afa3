"""Runs a generator that npm installed in `GENERATORS/NAME`, with the Node of `GENERATORS/conda`."""

import json
import os
import shutil

from benchmarks.sites.generators import run


def install(tools, name, folder):
    """Gives `folder` the packages. Hard links, because bundlers treat a linked folder as outside the site."""
    shutil.copytree(tools / name / "node_modules", folder / "node_modules", True, copy_function=os.link)


def version(folder, package):
    return json.loads((folder / "node_modules" / package / "package.json").read_text())["version"]


def run_script(tools, folder, program, *arguments):
    environment = os.environ | {"ASTRO_TELEMETRY_DISABLED": "1", "NO_UPDATE_NOTIFIER": "1", "CI": "1"}
    script = folder / "node_modules" / ".bin" / program
    run(tools / "conda" / "bin" / "node", script, *arguments, cwd=folder, env=environment)


def rewrite(file, *replacements):
    text = file.read_text(encoding="utf-8")
    for old, new in replacements:
        if old not in text:
            raise SystemExit(f"{file.name} does not hold {old!r}")
        text = text.replace(old, new)
    file.write_text(text, encoding="utf-8")


def fill_images(folder):
    """Bundlers measure and convert images, and fail on the empty placeholders of a corpus."""
    for file in folder.rglob("*"):
        if file.suffix in (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg") and not file.stat().st_size:
            # Each differs from the others and is too large to be inlined, so that it keeps its name.
            filler = f"<desc>{file.name}{' ' * 20_000}</desc>"
            file.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">{filler}</svg>')
