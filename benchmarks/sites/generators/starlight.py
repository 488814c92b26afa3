"""Starlight."""

import re
import shutil

from benchmarks.sites.generators import DEFAULT_ADDRESS, npm, topmost


def build(tools, root, output):
    folder = topmost(root, "astro.config.*").parent
    npm.fill_images(root)
    npm.install(tools, "starlight", folder)
    # Astro bundles only the integrations that package.json names.
    shutil.copy(tools / "starlight" / "package.json", folder)
    npm.run_script(tools, folder, "astro", "build")
    shutil.move(folder / "dist", output)
    page = (output / "404.html").read_text(encoding="utf-8")
    host = re.search(r'rel="canonical" href="(https://[^/]+/)', page)
    base = re.search(r'href="/([^"]*)_astro/', page)[1]
    version = f"starlight {npm.version(folder, '@astrojs/starlight')}, astro {npm.version(folder, 'astro')}"
    return version, (host[1] if host else DEFAULT_ADDRESS) + base


def _prepare_starlight(root):
    site = root / "docs"
    npm.rewrite(
        site / "astro.config.mjs",
        ("import starlightLinksValidator from 'starlight-links-validator';", ""),
        ("import markdocGrammar from './grammars/markdoc.tmLanguage.json';", ""),
        ("expressiveCode: { shiki: { langs: [markdocGrammar] } },", "pagefind: false,"),
        (
            "trailingSlash:",
            "image: { service: { entrypoint: 'astro/assets/services/noop' } }, trailingSlash:",
        ),
    )
    (site / "tsconfig.json").write_text('{"compilerOptions": {"paths": {"~/*": ["./src/*"]}}}')
    (root / "tsconfig.json").unlink(missing_ok=True)
    for component in (site / "src" / "components").rglob("*.astro"):
        if not component.stat().st_size:
            component.write_text('<slot /><slot name="preview" />')
    (root / "examples" / "basics" / "tsconfig.json").write_text("{}")  # A page shows it as code.
    for strings in (site / "src" / "content" / "i18n").glob("*.json"):
        strings.write_text("{}")


CORPORA = {"starlight": _prepare_starlight}
