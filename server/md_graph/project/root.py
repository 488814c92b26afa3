"""Finding a project, and its `.md-graph` folder."""

from __future__ import annotations

import contextlib
import os
import shutil
from pathlib import Path

from md_graph.errors import MdGraphError, NoProjectError, StorageError
from md_graph.project.git import repository_root
from md_graph.project.git_checkout import is_worktree

STORE = ".md-graph"
DATABASE = "index.db"
CONFIG = "config.toml"
RUN = "run"


def existing_folder(path: str) -> Path:
    folder = Path(os.path.realpath(os.path.expanduser(path)))
    if not folder.is_dir():
        raise MdGraphError(f"{folder} is not a folder. Give the folder that holds the Markdown files.")
    return folder


def nearest_project(folder: Path) -> Path | None:
    """The folder at or above this one that has a `.md-graph`. The search ends at a worktree's top."""
    for candidate in (folder, *folder.parents):
        if has_store(candidate):
            return candidate
        if is_worktree(candidate):
            break
    return None


def enclosing_project(folder: Path) -> Path:
    """Whose rules apply in `folder`, with or without `init`."""
    return nearest_project(folder) or repository_root(folder) or folder


def project_or_folder(explicit: str | None) -> Path:
    """The project that a command means or, where there is none, the folder that it looked in."""
    if explicit is not None:
        return existing_folder(explicit)
    start = _starting_folder()
    return nearest_project(start) or start


def _starting_folder() -> Path:
    """An agent that enters a worktree keeps the CLAUDE_PROJECT_DIR of the checkout around it."""
    announced = os.environ.get("CLAUDE_PROJECT_DIR")
    if not announced:
        return existing_folder(".")
    project = existing_folder(announced)
    with contextlib.suppress(FileNotFoundError):  # The working directory may have been deleted.
        here = Path.cwd()
        if any(project in folder.parents and is_worktree(folder) for folder in (here, *here.parents)):
            return here
    return project


def find_project(explicit: str | None) -> Path:
    root = project_or_folder(explicit)
    if not has_store(root):
        raise NoProjectError(str(root))
    return root


def has_store(root: Path) -> bool:
    return os.path.isdir(root / STORE)


def can_store(root: Path) -> bool:
    needed = [path for path in (root / STORE, root / STORE / DATABASE) if os.path.exists(path)]
    return all(os.access(path, os.W_OK) for path in needed or [root])


def checked_store(root: Path) -> Path:
    """A cloned repository can bring symbolic links along, and we must not write through them."""
    store = root / STORE
    for path in (store, *(store.iterdir() if has_store(root) else ())):
        if path.is_symlink() and not (path.name == CONFIG and path.resolve().is_relative_to(root)):
            raise StorageError(f"{path} is a symbolic link. Remove it, then run `md-graph init`.")
    return store


def create_store(root: Path) -> None:
    try:
        store = checked_store(root)
        store.mkdir(exist_ok=True)
        if not (store / ".gitignore").exists():
            (store / ".gitignore").write_text(f"*\n!{CONFIG}\n", encoding="utf-8")
    except OSError as error:
        raise StorageError(
            f"Cannot create {root / STORE}: {error.strerror}. Make the folder writable, or free some space."
        ) from error


def remove_store(root: Path, *, keep_database: bool) -> list[str]:
    """Returns what was removed. A link in place of the folder is removed, never followed."""
    store = root / STORE
    if keep_database:
        if store.is_symlink() or not os.path.lexists(store / CONFIG):
            return []
        (store / CONFIG).unlink()
        return [f"{STORE}/{CONFIG}"]
    if store.is_symlink():
        store.unlink()
    elif store.is_dir():
        # Renamed first, so that running servers lose the whole folder at once and cannot refill it.
        shutil.rmtree(store.rename(root / f"{STORE}-removed-{os.getpid()}"))
    else:
        return []
    return [STORE]
