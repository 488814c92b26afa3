"""VitePress."""

import re

from benchmarks.sites.generators import DEFAULT_ADDRESS, npm, topmost

# The corpus's own settings, without the theme and the plugins whose files are empty in it.
_CORPUS_SETTINGS = """export default {
  rewrites: {'en/:rest*': ':rest*'}, cleanUrls: true, ignoreDeadLinks: true,
}
"""


def build(tools, root, output):
    folder = topmost(root, ".vitepress").parent
    npm.fill_images(root)
    npm.install(tools, "vitepress", folder)
    npm.run_script(tools, folder, "vitepress", "build", "--outDir", output)
    base = re.search(r'href="/([^"]*)assets/style', (output / "404.html").read_text(encoding="utf-8"))[1]
    return f"vitepress {npm.version(folder, 'vitepress')}", DEFAULT_ADDRESS + base


def _prepare_vitepress(root):
    settings = root / "docs" / ".vitepress"
    (settings / "config.ts").write_text(_CORPUS_SETTINGS)
    (settings / "theme" / "index.ts").write_text("export {default} from 'vitepress/theme'\n")
    (root / "docs" / "tsconfig.json").unlink()
    (root / "tsconfig.json").unlink(missing_ok=True)
    for component in (root / "docs").rglob("*.vue"):
        component.write_text("<template><span /></template>\n")


CORPORA = {"vitepress": _prepare_vitepress}
