"""Listing a project's files without reading them."""

from __future__ import annotations

import contextlib
import functools
import os
import stat
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from md_graph.model import is_markdown
from md_graph.project.ignore import IgnoreRules
from md_graph.text import well_formed

MAX_FOLDER_DEPTH = 200


class Stamp(NamedTuple):
    """What `stat` says of a file. `obstacle` says why it cannot be indexed."""

    mtime_ns: int
    size: int
    ctime_ns: int
    obstacle: str = ""


ABSENT = Stamp(0, -1, 0)


@dataclass
class Listing:
    documents: dict[str, Stamp] = field(default_factory=dict)
    assets: set[str] = field(default_factory=set)  # Other files, which wiki links find by name.


def stamp_of(root: Path, path: str) -> Stamp:
    try:
        status = os.lstat(f"{root}/{path}")
    except (OSError, ValueError):
        return ABSENT
    return _stamp(root, path, status)


def has_entry(root: Path, path: str) -> bool:
    """Whether a walk would find anything but a folder under this name."""
    full = f"{root}/{path}"
    is_entry = os.path.islink(full) or (os.path.lexists(full) and not os.path.isdir(full))
    return is_entry and is_reached_directly(root, path)


def is_reached_directly(root: Path, path: str) -> bool:
    """`stat` also finds a file through a linked folder and, on macOS and Windows, under another spelling."""
    while path:
        folder, _, name = path.rpartition("/")
        if folder and os.path.islink(f"{root}/{folder}"):
            return False
        if name != name.swapcase() and os.path.lexists(f"{root}/{folder}/{name.swapcase()}"):
            with contextlib.suppress(OSError):
                if name not in _listed(f"{root}/{folder}", os.stat(f"{root}/{folder}").st_mtime_ns):
                    return False
        path = folder
    return True


@functools.lru_cache(maxsize=16)
def _listed(folder: str, mtime_ns: int) -> frozenset[str]:
    return frozenset(os.listdir(folder))


def _stamp(root: Path, path: str, status: os.stat_result) -> Stamp:
    obstacle = ""
    if stat.S_ISLNK(status.st_mode):
        real = Path(os.path.realpath(root / path))
        if not real.is_relative_to(root):
            obstacle = "a symbolic link that leads out of the project"
        elif not os.path.exists(root / path):
            obstacle = "a symbolic link that leads nowhere, or in a loop"
        else:
            return ABSENT  # Its target is indexed under its own name.
    elif stat.S_ISDIR(status.st_mode):
        return ABSENT
    elif not stat.S_ISREG(status.st_mode):
        obstacle = "not a regular file"
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ctime_ns, obstacle)


def walk(root: Path, rules: IgnoreRules, on_folder: Callable[[str], None] | None = None) -> Listing:
    """`on_folder` runs before a folder is listed, so that a watch set there misses nothing."""
    listing = Listing()
    folders = [""]
    while folders:
        folder = folders.pop()
        if on_folder:
            on_folder(folder)
        try:
            folders += _list_folder(root, folder, rules, listing)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            listing.documents[f"{folder}/"] = Stamp(0, 0, 0, f"an unreadable folder ({error.strerror})")
    return listing


def _list_folder(root: Path, folder: str, rules: IgnoreRules, listing: Listing) -> list[str]:
    prefix = f"{folder}/" if folder else ""
    subfolders = []
    with os.scandir(f"{root}/{prefix}") as entries:
        for entry in entries:
            path = prefix + entry.name
            is_folder = entry.is_dir(follow_symlinks=False)
            is_document = not is_folder and is_markdown(path)
            if rules.skips_folder(path) if is_folder else rules.skips_file(path, is_document):
                continue
            if not path.isascii() and well_formed(path) != path:
                if is_document or is_folder:
                    shown = os.fsencode(path).decode("utf-8", "backslashreplace")
                    encoding = sys.getfilesystemencoding().upper()
                    listing.documents[shown] = Stamp(0, 0, 0, f"its name is not {encoding}")
            elif is_folder and path.count("/") >= MAX_FOLDER_DEPTH:
                listing.documents[f"{path}/"] = Stamp(0, 0, 0, f"more than {MAX_FOLDER_DEPTH} folders deep")
            elif is_folder:
                subfolders.append(path)
            elif is_document and (stamp := _entry_stamp(root, path, entry)) is not ABSENT:
                listing.documents[path] = stamp
            else:
                listing.assets.add(path)
    return subfolders


def _entry_stamp(root: Path, path: str, entry: os.DirEntry[str]) -> Stamp:
    try:
        return _stamp(root, path, entry.stat(follow_symlinks=False))
    except FileNotFoundError:
        return ABSENT
