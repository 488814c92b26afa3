"""The facade that every front end uses."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from md_graph.errors import ConfigError, DamagedIndexError, MdGraphError
from md_graph.index.database import DiskDatabase
from md_graph.index.reader import FileRecord, Reader, Totals
from md_graph.project.config import Config, load_config
from md_graph.query.documents import OpenDocument
from md_graph.query.view import View
from md_graph.sync.freshness import Freshness
from md_graph.sync.keeper import Keeper
from md_graph.sync.reconcile import Progress
from md_graph.sync.scope import Scope
from md_graph.sync.sessions import orphaned_drafts, running_servers
from md_graph.sync.syncer import Storage, Syncer
from md_graph.syntax.dialect import Dialect
from md_graph.syntax.document import Document

Result = TypeVar("Result")


class Answer(NamedTuple, Generic[Result]):
    result: Result
    freshness: Freshness
    root: Path


class Health(NamedTuple):
    totals: Totals
    last_indexed: float | None
    files: list[str]
    stale_files: list[str]
    warnings: list[FileRecord]
    drafts: list[str]
    servers: list[str]  # For each running server, why it polls; empty if it watches.


class Workspace:
    """One project's index, brought up to date in the caller's thread before each question."""

    def __init__(self, syncer: Syncer) -> None:
        self._syncer = syncer
        self.root = syncer.root

    @classmethod
    def open(cls, root: Path, storage: Storage, progress: Progress = lambda *_: None) -> Workspace:
        return Workspace(Syncer(root, storage, progress))

    @property
    def config(self) -> Config:
        return self._syncer.scope.config

    def catch_up(self, *, force: bool = False) -> Freshness:
        self._syncer.run(None, force=force)
        return Freshness(True)

    def update(self, *, force: bool) -> Health:
        answer = self._answer(
            lambda view: _health(view.reader, [], []), lambda: self.catch_up(force=force), None, False
        )
        return answer.result

    def ask(self, question: Callable[[View], Result], *, saved: bool = False) -> Answer[Result]:
        return self._answer(question, self.catch_up, None, saved)

    def _answer(
        self,
        question: Callable[[View], Result],
        catch_up: Callable[[], Freshness],
        opened: Mapping[str, OpenDocument] | None,
        saved: bool,
    ) -> Answer[Result]:
        try:
            return self._read(question, catch_up(), opened, saved)
        except DamagedIndexError:  # Damage can surface on any query.
            self._syncer.report_damage()
            return self._read(question, catch_up(), opened, saved)

    def _read(
        self,
        question: Callable[[View], Result],
        freshness: Freshness,
        opened: Mapping[str, OpenDocument] | None,
        saved: bool,
    ) -> Answer[Result]:
        syncer = self._syncer
        with syncer.database.read() as reader:
            # Another process may have begun a new database since we caught up.
            is_built = bool(reader.meta("built"))
            is_fresh = freshness.is_fresh and (is_built or syncer.storage == "documents")
            is_complete = (is_fresh and is_built) or opened is None
            result = question(View(syncer.scope, reader, opened, saved=saved, is_complete=is_complete))
            freshness = dataclasses.replace(
                freshness, is_fresh=is_fresh, last_indexed=reader.meta("last_indexed")
            )
        return Answer(result, freshness, self.root)

    def take_notices(self) -> list[str]:
        """What the user should be told: each event once, and a bad configuration while it lasts."""
        notices, self._syncer.notices = self._syncer.notices, []
        return notices + [self._syncer.config_error] * bool(self._syncer.config_error)

    def close(self) -> None:
        self._syncer.database.close()


class LiveWorkspace(Workspace):
    """For servers: a thread watches and catches up, and a question waits only as long as it chooses."""

    def __init__(self, root: Path, storage: Storage, on_change: Callable[[], None] = lambda: None) -> None:
        self.keeper = Keeper(root, storage, on_change)
        super().__init__(self.keeper.syncer)
        self.keeper.start()

    def catch_up(self, *, force: bool = False) -> Freshness:
        return self.keeper.settle(None, force=force)

    def ask_within(
        self,
        seconds: float | None,
        question: Callable[[View], Result],
        opened: Mapping[str, OpenDocument] | None = None,
    ) -> Answer[Result]:
        """An editor passes its open documents, and then sees no other editor's drafts."""

        def catch_up() -> Freshness:
            self._syncer.wait_until_open()
            freshness = self.keeper.settle(seconds)
            error = self.keeper.error
            if (
                error
                and opened is None
                and (isinstance(error, ConfigError) or not self._syncer.database.is_current())
            ):
                raise error
            return freshness

        return self._answer(question, catch_up, opened, opened is not None)

    @property
    def is_building(self) -> bool:
        return self.keeper.is_building

    @property
    def error(self) -> MdGraphError | None:
        """What keeps the index from catching up."""
        return self.keeper.error

    def status(self) -> Freshness:
        """At once, without catching up."""
        return self.keeper.state()

    def rebuild(self) -> None:
        """Read every file again."""
        self.catch_up(force=True)
        if self.error:
            raise self.error

    def notice_change(self, path: str | None) -> None:
        """A hint that a file, or with None anything, has changed on disk."""
        self.keeper.touch(path)

    def set_draft(self, path: str, document: Callable[[Dialect], Document]) -> None:
        self.keeper.set_draft(path, document)

    def withdraw_draft(self, path: str) -> None:
        self.keeper.set_draft(path, None)

    def hurry_drafts(self) -> None:
        """The next question also waits for the drafts that are due later."""
        self.keeper.hurry_drafts()

    def stop_waiting(self) -> None:
        """From now on, questions are answered from what is there."""
        self.keeper.stop_waiting()

    def close(self, timeout: float = 0.5) -> None:
        self.keeper.close(timeout)


def inspect(root: Path) -> Health:
    """Changes nothing, and reads no document."""
    scope = Scope(root, load_config(root))
    database = DiskDatabase(root)
    try:
        database.open_unchanged()
        listing = scope.scan()
        with database.read() as reader:
            stale = (
                scope.plan_all(listing, reader).stale | orphaned_drafts(reader, database.run_folder).keys()
            )
            return _health(reader, sorted(stale), running_servers(database.run_folder))
    finally:
        database.close()


def _health(reader: Reader, stale_files: list[str], servers: list[str]) -> Health:
    totals, last_indexed = reader.totals(), reader.meta("last_indexed")
    return Health(
        totals, last_indexed, reader.paths(), stale_files, reader.warnings(), sorted(reader.drafts()), servers
    )
