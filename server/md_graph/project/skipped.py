"""Looking for documents where the index does not, to tell users why they find none."""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from md_graph.model import is_markdown
from md_graph.paths import file_name, join
from md_graph.project.git_checkout import is_worktree
from md_graph.project.ignore import DEFAULT_REASONS, SKIPPED_FOLDERS, IgnoreRules, SkipReason
from md_graph.text import well_formed

# These hold other people's READMEs, which nobody means to search.
_DEPENDENCIES = frozenset({"node_modules", "vendor", "venv", ".venv", ".tox", ".nox", ".pytest_cache"})
_ENTRIES_PER_FOLDER = 5000
_ENTRIES_IN_ALL = 50_000


class SkippedFolder(NamedTuple):
    path: str
    document_count: int  # In a very large folder, of the part that was looked at.
    reason: SkipReason


def folders_with_documents(
    root: Path, skipped: Iterable[tuple[str, SkipReason]], is_document: Callable[[str], bool]
) -> list[SkippedFolder]:
    """Those that `extra_folders` could add, the fullest first."""
    found = []
    budget = _ENTRIES_IN_ALL
    for path, reason in sorted(skipped, key=lambda each: (each[1] != "hidden", each[0])):
        if reason not in DEFAULT_REASONS or file_name(path) in _DEPENDENCIES or well_formed(path) != path:
            continue
        entries = list(
            itertools.islice(_entries(root, path, _stays_skipped), min(budget, _ENTRIES_PER_FOLDER))
        )
        budget -= len(entries)
        count = sum(is_document(name) for name, is_folder in entries if not is_folder)
        if count:
            found.append(SkippedFolder(path, count, reason))
    return sorted(found, key=lambda folder: (-folder.document_count, folder.path))


def line_to_add(folders: Iterable[SkippedFolder], present: Iterable[str] = ()) -> str:
    """For config.toml. `present` is what `extra_folders` holds already."""
    paths = [*present, *(folder.path for folder in folders)]
    return f"extra_folders = {json.dumps(paths, ensure_ascii=False)}"


def holds_markdown(root: Path) -> bool:
    """Whether a project without settings would have a document. Stops at the first."""
    rules = IgnoreRules(root, (), ())
    return any(
        not is_folder and is_markdown(path) and not rules.skips_file(path, is_document=True)
        for path, is_folder in _entries(root, "", lambda _, folder: rules.skips_folder(folder))
    )


def _stays_skipped(root: Path, folder: str) -> bool:
    name = file_name(folder)
    return name.startswith(".") or name in SKIPPED_FOLDERS or is_worktree(root / folder)


def _entries(root: Path, top: str, skips: Callable[[Path, str], bool]) -> Iterator[tuple[str, bool]]:
    """Each path below `top`, and whether it is a folder."""
    waiting = [top]
    for folder in waiting:
        try:
            with os.scandir(root / folder) as entries:
                listed = [(join(folder, each.name), each.is_dir(follow_symlinks=False)) for each in entries]
        except OSError:
            continue
        yield from listed
        waiting += [path for path, is_folder in listed if is_folder and not skips(root, path)]
