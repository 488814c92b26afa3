"""Linux: one watch for each folder that is indexed, and none inside ignored ones.

The kernel queues an event before the write returns. Reading the queue until it is empty therefore
proves that nothing has changed, in microseconds and at any size of project.
"""

from __future__ import annotations

import errno
import os
import select
import threading
import time
from pathlib import Path

from watchdog.observers.inotify_c import (
    InotifyConstants,
    InotifyEvent,
    InotifyFD,
    Mask,
    WatchDescriptor,
    inotify_add_watch,
    inotify_rm_watch,
)

from md_graph.sync.scope import Scope
from md_graph.sync.watcher import Hints, Watcher

_ON_ROOT = InotifyConstants.IN_DELETE_SELF | InotifyConstants.IN_MOVE_SELF
_EVENTS = Mask(
    _ON_ROOT
    | InotifyConstants.IN_MODIFY
    | InotifyConstants.IN_ATTRIB
    | InotifyConstants.IN_CLOSE_WRITE
    | InotifyConstants.IN_MOVE
    | InotifyConstants.IN_CREATE
    | InotifyConstants.IN_DELETE
    | InotifyConstants.IN_DONT_FOLLOW
)
# Another machine's writes to these make no events here.
_SHARED_FILE_SYSTEMS = ("nfs", "cifs", "smb", "9p", "fuse", "virtiofs", "vboxsf", "drvfs", "ceph", "lustre")


class _Queue(InotifyFD):
    """watchdog's inotify binding without its threads, which would hold events where we cannot see them."""

    def fileno(self) -> int:
        return self._inotify_fd

    def add(self, path: str) -> WatchDescriptor:
        descriptor = inotify_add_watch(self._inotify_fd, os.fsencode(path), _EVENTS)
        if descriptor == -1:
            self._raise_error()
        return descriptor

    def remove(self, descriptor: WatchDescriptor) -> None:
        inotify_rm_watch(self._inotify_fd, descriptor)

    def has_events(self) -> bool:
        return self._check_inotify_fd(0)

    def release(self) -> None:
        self._close_resources()


class InotifyWatcher(Watcher):
    def __init__(self, hints: Hints) -> None:
        super().__init__(hints)
        self._queue = _Queue()
        self._lock = threading.Lock()
        self._folders: dict[WatchDescriptor, str] = {}
        self._seen: set[WatchDescriptor] = set()
        self._is_closed = False
        threading.Thread(target=self._listen, name="md-graph watcher", daemon=True).start()

    def _listen(self) -> None:
        poller = select.poll()
        poller.register(self._queue, select.POLLIN)
        while not self._is_closed:
            if poller.poll(2000):
                self.drain()
                time.sleep(0.02)  # A storm is then read in batches.
        with self._lock:
            self._queue.release()

    def drain(self) -> bool:
        with self._lock:
            while not self._is_closed and self._queue.has_events():
                for event in self._queue.read_events():
                    self._handle(event)
            return bool(self._folders) and not self.polling_reason and not self._is_closed

    def _handle(self, event: InotifyEvent) -> None:
        folder = self._folders.get(event.wd)
        if event.is_queue_overflow or (folder is not None and not event.name):
            self.hints.add(None)  # Events were lost, or the folder itself was moved, deleted or unmounted.
        elif folder is not None:
            self._report(f"{folder}/{os.fsdecode(event.name)}".lstrip("/"), event.is_directory)

    def begin_scan(self, scope: Scope) -> None:
        if self.scope is None and (kind := _file_system(scope.root)).startswith(_SHARED_FILE_SYSTEMS):
            self.polling_reason = f"the project is on a {kind} file system"
        super().begin_scan(scope)
        self._seen = set()

    def add_folder(self, folder: str) -> None:
        assert self.scope is not None
        with self._lock:
            if self.polling_reason or self._is_closed:
                return
            try:
                descriptor = self._queue.add(f"{self.scope.root}/{folder}")
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ENOTDIR):
                    self.polling_reason = str(error.strerror)
                return
            if descriptor >= 0:  # An unreadable folder takes no watch; its parent sees a chmod.
                self._folders[descriptor] = folder
                self._seen.add(descriptor)

    def end_scan(self) -> None:
        with self._lock:
            for descriptor in self._folders.keys() - (set() if self.polling_reason else self._seen):
                del self._folders[descriptor]
                if not self._is_closed:
                    self._queue.remove(descriptor)

    def close(self) -> None:
        self._is_closed = True


def _file_system(root: Path) -> str:
    if not os.path.exists("/proc/self/mounts"):
        return ""
    mounts = [line.split(" ") for line in os.fsdecode(Path("/proc/self/mounts").read_bytes()).splitlines()]
    holding = [mount for mount in reversed(mounts) if root.is_relative_to(mount[1].replace("\\040", " "))]
    return max(holding, key=lambda mount: len(mount[1]))[2] if holding else ""
