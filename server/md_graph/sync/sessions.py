"""Which servers are alive. Each holds a lock in `.md-graph/run`, which its death releases."""

from __future__ import annotations

import contextlib
import os
import time
from pathlib import Path

from md_graph.index import locks
from md_graph.index.reader import Reader


class Session:
    def __init__(self) -> None:
        self.id = f"{os.getpid()}-{os.urandom(4).hex()}"
        self._held = contextlib.ExitStack()
        self._lock: Path | None = None

    def join(self, folder: Path | None, polling_reason: str) -> None:
        """Safe to repeat."""
        lock = folder and _lock_of(folder, self.id)
        if lock != self._lock or (lock and not lock.exists()):
            self.leave()
            if folder and lock:
                self._held.enter_context(locks.holding(lock))
                _sweep(folder)
            self._lock = lock
        if lock and polling_reason and not lock.with_suffix(".polling").exists():
            with contextlib.suppress(OSError):
                lock.with_suffix(".polling").write_text(polling_reason, "utf-8")

    def leave(self) -> None:
        self._held.close()
        if self._lock:
            _remove(self._lock)
        self._lock = None


def orphaned_drafts(reader: Reader, folder: Path | None) -> dict[str, str]:
    """The drafts, with their owners, of editors that are gone."""
    drafts = reader.drafts() if folder else {}
    dead = {owner for owner in set(drafts.values()) if folder and not locks.is_held(_lock_of(folder, owner))}
    return {path: owner for path, owner in drafts.items() if owner in dead}


def running_servers(folder: Path) -> list[str]:
    """For each live server, why it polls, or an empty string if it watches."""
    notes = [lock.with_suffix(".polling") for lock in folder.glob("server-*.lock") if locks.is_held(lock)]
    return [note.read_text("utf-8") if note.is_file() and not note.is_symlink() else "" for note in notes]


def _lock_of(folder: Path, session_id: str) -> Path:
    return folder / f"server-{session_id}.lock"


def _sweep(folder: Path) -> None:
    for lock in folder.glob("server-*.lock"):
        with contextlib.suppress(OSError):
            # A young file may belong to a server that is about to lock it.
            if time.time() - lock.stat().st_mtime > 60 and not locks.is_held(lock):
                _remove(lock)


def _remove(lock: Path) -> None:
    for path in (lock, lock.with_suffix(".polling")):
        with contextlib.suppress(OSError):
            path.unlink()
