"""Connections and transactions on a database that other processes share, and that users may delete."""

from __future__ import annotations

import contextlib
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from md_graph.errors import DamagedIndexError, StorageError
from md_graph.index import locks
from md_graph.index.migrations import FORMAT, migrate, read_format
from md_graph.index.reader import Reader
from md_graph.index.writer import Writer
from md_graph.project.root import DATABASE, RUN, checked_store

WRITE_TIMEOUT = 120.0
_IDLE_CONNECTIONS = 3
_SIGNS_OF_DAMAGE = ("no such table", "no such column", "vtable constructor", "decode to UTF-8", "file format")


@contextlib.contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.InterfaceError):
        raise
    except (sqlite3.Error, zlib.error, OSError) as error:
        code = getattr(error, "sqlite_errorcode", 0)
        if (
            isinstance(error, zlib.error)
            or code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
            or any(sign in str(error) for sign in _SIGNS_OF_DAMAGE)
        ):
            raise DamagedIndexError(f"The index is damaged ({error}). Run `md-graph init`.") from error
        raise StorageError(
            f"Cannot use the index: {error}. Check that the disk is not full and that .md-graph is writable."
        ) from error


def _retry_while_busy(connection: sqlite3.Connection, statement: str) -> None:
    """SQLite's own waiting backs off so far that a writer can starve behind a build."""
    deadline = time.monotonic() + WRITE_TIMEOUT
    while True:
        try:
            connection.execute(statement).fetchall()
            return
        except sqlite3.OperationalError as error:
            if not locks.is_busy(error) or time.monotonic() > deadline:
                raise
            time.sleep(0.001)


@contextlib.contextmanager
def _transaction(connection: sqlite3.Connection, begin: str) -> Iterator[None]:
    _retry_while_busy(connection, begin)
    try:
        yield
        connection.commit()
    finally:
        connection.rollback()


class Database:
    """An index in memory, and the interface of the one on disk."""

    run_folder: Path | None = None

    def __init__(self, *, searchable: bool = True) -> None:
        self.searchable = searchable
        self._lock = threading.RLock()
        self._memory: sqlite3.Connection | None = None
        self._is_open = False

    def is_current(self) -> bool:
        """False when `open` has work to do."""
        return self._is_open

    def open(self, *, damaged: bool = False) -> str:
        """Returns what the user should be told, if the index had to be made anew."""
        self._is_open = True
        return ""

    def _memory_connection(self) -> sqlite3.Connection:
        if self._memory is None:
            self._memory = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            migrate(self._memory)
        return self._memory

    def close(self) -> None:
        """Memory needs no checkpoint."""

    @contextlib.contextmanager
    def _connection(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        with self._lock:
            yield self._memory_connection()

    @contextlib.contextmanager
    def read(self) -> Iterator[Reader]:
        """One snapshot, whatever is written meanwhile."""
        with (
            _translated_errors(),
            self._connection(writing=False) as connection,
            _transaction(connection, "BEGIN"),
        ):
            read_format(connection)
            yield Reader(connection)

    @contextlib.contextmanager
    def write(self) -> Iterator[Writer]:
        with (
            _translated_errors(),
            self._connection(writing=True) as connection,
            _transaction(connection, "BEGIN IMMEDIATE"),
        ):
            read_format(connection)
            writer = Writer(connection, self.searchable)
            yield writer
            writer.flush()


class DiskDatabase(Database):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root
        self._path = checked_store(root) / DATABASE
        self.run_folder: Path = self._path.with_name(RUN)
        self._inode: int | None = None
        self._idle: list[sqlite3.Connection] = []

    def _inode_on_disk(self) -> int | None:
        try:
            status = os.stat(self._path)
        except OSError:
            return None
        return status.st_ino if status.st_size else None

    def is_current(self) -> bool:
        return self._inode is not None and self._inode == self._inode_on_disk()

    def open(self, *, damaged: bool = False) -> str:
        if self.is_current() and not damaged:
            return ""
        checked_store(self._root)
        known, notice = self._inode, ""
        with locks.holding(self.run_folder / "open.lock"), _translated_errors():
            on_disk = self._inode_on_disk()
            if known is not None and known != on_disk:
                notice = "The index database was deleted or replaced, and was rebuilt."
            self.close()
            if on_disk is None:
                self._discard(None)
            try:
                if damaged and known is not None and known == on_disk:  # Not one that came since.
                    raise DamagedIndexError
                self._prepare()
            except DamagedIndexError:
                kept = self._path.with_name(f"{DATABASE}.damaged-{time.strftime('%Y%m%d-%H%M%S')}")
                notice = (
                    f"The index database was damaged, and was rebuilt. The old one is kept as {kept.name}."
                )
                self._discard(kept)
                self._prepare()
        return notice

    def open_unchanged(self) -> None:
        """For looking only: creates and repairs nothing."""
        self._inode = self._inode_on_disk()
        if self._inode is not None:
            with _translated_errors(), self._connection(writing=False) as connection:
                if read_format(connection) == FORMAT:
                    return
        raise StorageError(f"{self._path} holds no index of this md-graph. Run `md-graph init`.")

    def close(self) -> None:
        with self._lock:
            idle, self._idle, self._inode = self._idle, [], None
        for connection in idle:
            connection.close()

    def _discard(self, keep_as: Path | None) -> None:
        """The log goes first: a new database must never meet the old one's."""
        for suffix in ("-shm", "-wal", ""):
            with contextlib.suppress(FileNotFoundError):
                if keep_as and suffix != "-shm":
                    os.replace(f"{self._path}{suffix}", f"{keep_as}{suffix}")
                else:
                    os.unlink(f"{self._path}{suffix}")

    def _prepare(self) -> None:
        with _translated_errors():
            connection = self._connect("rwc")
            try:
                if read_format(connection) != FORMAT:
                    _retry_while_busy(connection, "PRAGMA journal_mode = WAL")
                    with _transaction(connection, "BEGIN IMMEDIATE"):
                        migrate(connection)
                Reader(connection).meta("built")
            except BaseException:
                connection.close()
                raise
        with self._lock:
            self._inode, self._idle = self._inode_on_disk(), [connection]

    def _connect(self, mode: str) -> sqlite3.Connection:
        uri = f"{self._path.as_uri()}?mode={mode}"
        if not os.access(self._path.parent, os.W_OK) and not os.path.exists(f"{self._path}-shm"):
            uri = f"{self._path.as_uri()}?immutable=1"  # WAL mode cannot be read without a file beside it.
        connection = sqlite3.connect(uri, timeout=10, isolation_level=None, check_same_thread=False, uri=True)
        try:
            connection.execute("PRAGMA synchronous = NORMAL")
            connection.execute("PRAGMA journal_size_limit = 8388608")
            connection.execute("PRAGMA secure_delete = OFF")
        except BaseException:
            connection.close()
            raise
        return connection

    @contextlib.contextmanager
    def _connection(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        with self._lock:
            inode = self._inode
            idle = self._idle.pop() if self._idle else None
        if not self.is_current():
            if idle:
                idle.close()
            raise DamagedIndexError("The index database was deleted or replaced. Run `md-graph init`.")
        connection = idle or self._connect("rw")
        try:
            connection.execute(f"PRAGMA busy_timeout = {1 if writing else 10_000}")
            yield connection
        finally:
            with self._lock:
                is_reusable = inode == self._inode and len(self._idle) < _IDLE_CONNECTIONS
                if is_reusable:
                    self._idle.append(connection)
            if not is_reusable:
                connection.close()
