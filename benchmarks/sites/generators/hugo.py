"""Hugo."""

import json
import os
import re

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


def _prepare_docs(root):
    """The corpus has the link render hook, and placeholders for the other templates."""
    for template in [
        *root.glob("layouts/**/*.*"),
        *root.glob("data/**/*.*"),
        *root.glob("content/**/*.gotmpl"),
    ]:
        if template.stat().st_size == 0:
            template.unlink()
    (root / "go.mod").unlink()
    text = "\n".join(page.read_text() for page in root.glob("content/**/*.md"))
    paired = set(re.findall(r"\{\{[<%] */([\w-]+)", text))
    templates = {
        name: "{{ .Page.RenderString .Inner }}" if name in paired else ""
        for name in re.findall(r"\{\{[<%] *([\w-]+)", text)
    }
    for name, template in (templates | _DOCS_SHORTCODES).items():
        (root / "layouts" / "_shortcodes" / f"{name}.html").write_text(template)
    (root / "layouts" / "all.html").write_text("{{ .Content }}")
    hook = root / "layouts" / "_markup" / "render-link.html"
    hook.write_text(hook.read_text().replace("errorf", "warnf"))


_DOCS_SHORTCODES = {
    "include": "{{ with site.GetPage (.Get 0) }}{{ .RenderShortcodes }}{{ end }}",
    "code-toggle": "<pre>{{ .Inner }}</pre>",
    "eturl": "https://templates.invalid/{{ .Get 0 }}",
    "glossary": "{{ range .Page.Pages }}\n{{ .Title }}\n: …\n{{ end }}",
}
CORPORA = {"hugo-docs": _prepare_docs}
