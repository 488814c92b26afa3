"""The thread that keeps a server's index current, and the freshness that it can vouch for."""

from __future__ import annotations

import heapq
import logging
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from md_graph.errors import MdGraphError
from md_graph.project.walk import Stamp, stamp_of
from md_graph.sync.freshness import Freshness
from md_graph.sync.sessions import Session
from md_graph.sync.syncer import Storage, Syncer
from md_graph.sync.watcher import DEBOUNCE, Hints, Watcher, create_watcher
from md_graph.syntax.dialect import Dialect
from md_graph.syntax.document import Document

_TICK = 1.0
_POLL_INTERVAL = 2.0
_NAMED_STALE_FILES = 10
_log = logging.getLogger(__name__)


class _Draft(NamedTuple):
    due: float
    document: Callable[[Dialect], Document] | None  # None withdraws it.
    typed_over: Stamp


class _StoppedError(Exception):
    """Unwinds a build when the server ends."""


class Keeper:
    def __init__(self, root: Path, storage: Storage, on_change: Callable[[], None]) -> None:
        self.syncer = Syncer(root, storage, self._on_progress)
        self.error: MdGraphError | None = None
        self._on_change = on_change
        self._changed = threading.Condition()
        self._wake = threading.Event()
        self._hints = Hints(self._wake.set)
        self._watcher = Watcher(self._hints)
        self._session = Session()
        self._drafts: dict[str, _Draft] = {}
        self._asked, self._served = 1, 0  # Each call that needs a pass draws a number.
        self._is_busy = True
        self._force = self._is_stopped = self._is_impatient = self._is_writing_drafts = False
        self._stale: Collection[str] = ()
        self._progress: tuple[int, int] | None = None
        self._next_poll = 0.0
        self._thread = threading.Thread(target=self._run, name="md-graph sync", daemon=True)

    def start(self) -> None:
        self._thread.start()

    @property
    def is_building(self) -> bool:
        return self._served == 0 or self._progress is not None

    def settle(self, timeout: float | None, *, force: bool = False) -> Freshness:
        """Wait until every write made before this call is in the index, or say what is not."""
        if not force and self._is_current():
            return Freshness(True)
        with self._changed:
            self._force |= force
            self._asked = ticket = self._asked + 1
            self._wake.set()
            self._changed.wait_for(lambda: self._served >= ticket or self._is_impatient, timeout)
            return self.state(self._served >= ticket)

    def state(self, is_settled: bool | None = None) -> Freshness:
        is_settled = not self.is_building if is_settled is None else is_settled
        if is_settled and not self.error:
            return Freshness(True)
        stale, progress = list(self._stale), self._progress
        count = min(len(stale), progress[1] - progress[0]) if progress else len(stale)
        named = tuple(heapq.nsmallest(_NAMED_STALE_FILES, stale))
        return Freshness(False, count, named, progress, str(self.error or ""))

    def touch(self, path: str | None) -> None:
        self._hints.add(path)

    def set_draft(self, path: str, document: Callable[[Dialect], Document] | None) -> None:
        draft = _Draft(
            time.monotonic() + (DEBOUNCE if document else 0), document, stamp_of(self.syncer.root, path)
        )
        with self._changed:
            self._drafts[path] = draft
        self._wake.set()

    def hurry_drafts(self) -> None:
        """Make the next `settle` wait for the drafts too."""
        with self._changed:
            if self._drafts or self._is_writing_drafts:
                self._drafts = {path: draft._replace(due=0) for path, draft in self._drafts.items()}
                self._asked += 1
        self._wake.set()

    def stop_waiting(self) -> None:
        with self._changed:
            self._is_impatient = True
            self._changed.notify_all()

    def close(self, timeout: float = 0.5) -> None:
        self._is_stopped = True
        self.stop_waiting()
        self._wake.set()
        self._thread.join(timeout)

    def _is_current(self) -> bool:
        if not (self._watcher.drain() or self.syncer.storage == "documents"):
            return False
        # The order matters: a pass is busy before it takes the hints, and has its error before it ends.
        is_idle = self._hints.due is None and self._asked == self._served and not self._is_busy
        return is_idle and not self.error and self._is_undisturbed()

    def _is_undisturbed(self) -> bool:
        try:
            return not self.syncer.needs_scan() and not self.syncer.has_orphans()
        except (MdGraphError, OSError):
            return False

    def _on_progress(self, stale: Collection[str], done: int, total: int) -> None:
        if self._is_stopped:
            raise _StoppedError
        self._stale = stale
        if total and (done, total) != self._progress:
            self._progress = done, total
            self._on_change()

    def _run(self) -> None:
        if self.syncer.storage != "documents":
            self._watcher = create_watcher(self._hints)
        while not self._is_stopped:
            self._wake.clear()
            if self._is_pass_due():
                self._pass()
            self._is_writing_drafts = True
            self._guarded(self._write_drafts)
            self._is_writing_drafts = False
            with self._changed:
                dues = [draft.due for draft in self._drafts.values()]
            now = time.monotonic()
            self._wake.wait(max(0.0, min(now + _TICK, self._hints.due or now + _TICK, *dues) - now))
        self._guarded(self._leave)

    def _is_pass_due(self) -> bool:
        now, due = time.monotonic(), self._hints.due
        if self._asked > self._served or (due is not None and due <= now):
            return True
        if self.error or self._watcher.polling_reason:
            return now >= self._next_poll
        return not self._is_undisturbed()

    def _pass(self) -> None:
        with self._changed:
            self._is_busy = True
            ticket, force, self._force = self._asked, self._force, False
        started = time.monotonic()
        is_exact = self._watcher.drain()
        paths, rescan = self._hints.take()
        self._stale = paths
        whole = rescan or force or self.error is not None or not is_exact

        def catch_up() -> None:
            self.syncer.run(None if whole else paths, self._watcher, force=force)
            self._session.join(self.syncer.database.run_folder, self._watcher.polling_reason)
            self._write_drafts()
            self.error, self._stale = None, ()

        self._guarded(catch_up)
        now = time.monotonic()
        self._next_poll = now + max(_POLL_INTERVAL, min(30.0, 10 * (now - started)))
        with self._changed:
            self._served, self._is_busy, self._progress = ticket, False, None
            self._changed.notify_all()
        self._on_change()

    def _guarded(self, work: Callable[[], None]) -> None:
        """Whatever goes wrong, the thread lives and the index is not called fresh."""
        try:
            work()
        except _StoppedError:
            self.error = MdGraphError("The server is stopping.")
        except MdGraphError as error:
            self.error = error
        except Exception as error:
            _log.exception("Indexing failed")
            self.error = MdGraphError(f"Indexing failed: {error!r}. Run `md-graph init --force`.")

    def _write_drafts(self) -> None:
        now = time.monotonic()
        with self._changed:
            due = {path: draft for path, draft in self._drafts.items() if draft.due <= now}
            for path in due:
                del self._drafts[path]
        syncer = self.syncer
        is_allowed = syncer.scope.config.share_unsaved or syncer.database.run_folder is None
        for path, draft in due.items():
            if draft.document and is_allowed:
                syncer.reconciler.publish_draft(
                    path, self._session.id, draft.document(syncer.scope.dialect(path)), draft.typed_over
                )
            elif syncer.storage == "documents":
                syncer.reconciler.forget(path)  # Nothing would keep it current.
            else:
                syncer.reconciler.withdraw_drafts({path: self._session.id})
        if due:
            self._on_change()

    def _leave(self) -> None:
        self._watcher.close()
        self._session.leave()
        if self.syncer.database.is_current() and self.syncer.has_orphans():
            self.syncer.run(())
        self.syncer.database.close()
