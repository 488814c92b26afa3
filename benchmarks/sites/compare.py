"""Builds a site with its real generator, follows each link in the HTML, and compares with md-graph."""

import argparse
import importlib
import json
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.common import print_header, print_row, unpack
from benchmarks.sites import truth, verdicts, written

RECORDED = Path(__file__).parents[2] / "tests" / "data" / "sites"
_AGREEMENTS = (
    "Followed to the same place",
    "Followed into an included file",
    "Broken, and reported",
    "Generated, and not reported",
)


def difference(root, outcome, verdict):
    if outcome.broken:
        return "Broken, and reported" if verdict.report else "Broken, but not reported"
    if verdict.report:
        return "Works, but reported"
    if outcome.target is None:
        return "Generated, and not reported"
    if verdict.target is None:
        return "Works, but not followed"
    is_in_other_file = verdict.target != outcome.target and outcome.line is None
    if is_in_other_file and Path(verdict.target).stem in written.read(root, outcome.target):
        return "Followed into an included file"
    if verdict.target != outcome.target or outcome.line not in (None, verdict.line):
        return "Followed to another place"
    return "Followed to the same place"


def compare(name, root, outcomes):
    found, _ = verdicts.ask(root, outcomes)
    counts = Counter()
    for link, outcome in outcomes.items():
        kind = difference(root, outcome, found[link])
        counts[kind] += 1
        if kind not in _AGREEMENTS:
            line, _ = written.position(written.read(root, link.path), link.at)
            print(f"{kind}: {link.path}:{line + 1} {link.destination}\n    {outcome}\n    {found[link]}")
    print_header(f"Links of `{name}`", len(outcomes))
    for kind, count in counts.most_common():
        print_row(kind, count)
    return all(kind in _AGREEMENTS for kind in counts)


def record(name, root, generator, version, outcomes):
    paths = sorted(file.relative_to(root).as_posix() for file in root.rglob("*") if file.is_file())
    files = {path: written.read(root, path) for path in paths}
    links = [
        {"from": link.path, "at": _first_found_at(files[link.path], link), **outcome._asdict()}
        for link, outcome in outcomes.items()
    ]
    site = {"name": name, "generator": generator, "built_with": version, "files": files, "links": links}
    RECORDED.mkdir(parents=True, exist_ok=True)
    text = json.dumps(site, ensure_ascii=False, indent=1)
    (RECORDED / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def _first_found_at(text, link):
    """The destination, with as much of what follows as makes this place its first occurrence."""
    for end in range(link.end, len(text) + 1):
        if text.find(text[link.at : end]) == link.at:
            return text[link.at : end]
    raise SystemExit(f"{link.path}: add some text after the last link, which repeats an earlier one.")


def _write_site(recording, folder):
    for path, text in json.loads(recording.read_text(encoding="utf-8"))["files"].items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("generator", help="a module of benchmarks/sites/generators")
    arguments.add_argument(
        "sites", nargs="+", help="a folder, a recorded site's JSON file, or a corpus's name"
    )
    arguments.add_argument(
        "--generators", type=Path, required=True, help="where the generators are installed"
    )
    arguments.add_argument(
        "--shared", type=Path, default=os.environ.get("MD_GRAPH_SHARED"), help="holds corpora/"
    )
    arguments.add_argument("--record", action="store_true", help="save the truth in tests/data/sites")
    options = arguments.parse_args()
    generator = importlib.import_module(f"benchmarks.sites.generators.{options.generator}")
    agreed = []
    for site in options.sites:
        name, prepare = Path(site).stem, getattr(generator, "CORPORA", {}).get(site)
        if prepare and (options.record or not options.shared):
            arguments.error("a corpus needs --shared, and is not ours to record")
        with tempfile.TemporaryDirectory() as folder:
            if prepare:
                root = unpack(options.shared, site, Path(folder))
            elif site.endswith(".json"):
                root = _write_site(Path(site), Path(folder) / name)
            else:
                root = Path(site).resolve()
            version, outcomes = truth.take(generator, options.generators.resolve(), root, prepare)
            if options.record:
                record(name, root, options.generator, version, outcomes)
            agreed.append(compare(name, root, outcomes))
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
