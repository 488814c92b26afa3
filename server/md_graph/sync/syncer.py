"""One pass of bringing the index up to date, with all that can go wrong around it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Literal

from md_graph.errors import ConfigError, DamagedIndexError, NoProjectError, StorageError
from md_graph.index.database import Database, DiskDatabase
from md_graph.project.config import Config, config_stamp, load_config
from md_graph.project.ignore import outer_ignore_files
from md_graph.project.root import can_store, has_store
from md_graph.sync.reconcile import Progress, Reconciler
from md_graph.sync.scope import Scope
from md_graph.sync.sessions import orphaned_drafts
from md_graph.sync.watcher import Watcher

# project: in `.md-graph`, which must exist. editor: there while it exists, else in memory.
# links: in memory, without full-text search. documents: in memory, of open documents only.
Storage = Literal["project", "editor", "links", "documents"]


class Syncer:
    def __init__(self, root: Path, storage: Storage, progress: Progress) -> None:
        self.root = root
        self.storage = storage
        self.scope = Scope(root, Config())
        self.database = Database()
        self.config_error = ""
        self.notices: list[str] = []
        self._progress = progress
        self._has_config = False
        self._outer_files = [file for _, file in outer_ignore_files(root)]
        self._surroundings: object = None
        self._is_damaged = False
        self._has_tried = threading.Event()

    def wait_until_open(self) -> None:
        """Before this, there is neither a configuration nor a database to answer from."""
        self._has_tried.wait(10)

    @property
    def reconciler(self) -> Reconciler:
        return Reconciler(self.scope, self.database, self._progress)

    def report_damage(self) -> None:
        self._is_damaged = self.database.run_folder is not None

    def _look_around(self) -> object:
        """All that matters and that the watcher does not see."""
        outer = [os.stat(file).st_ctime_ns for file in self._outer_files if os.path.exists(file)]
        return has_store(self.root), config_stamp(self.root), outer

    def needs_scan(self) -> bool:
        if self._is_damaged or not self.database.is_current():
            return True
        return self._look_around() != self._surroundings or self.scope.sites.has_changed()

    def has_orphans(self) -> bool:
        with self.database.read() as reader:
            return bool(orphaned_drafts(reader, self.database.run_folder))

    def run(
        self, paths: Collection[str] | None, watcher: Watcher | None = None, *, force: bool = False
    ) -> None:
        """Look at `paths`, or at everything."""
        try:
            self._run(None if self.needs_scan() else paths, watcher, force)
        except DamagedIndexError:
            self.report_damage()
            self._run(None, watcher, force)

    def _run(self, paths: Collection[str] | None, watcher: Watcher | None, force: bool) -> None:
        if paths is None:
            self._scan(watcher, force)
        elif paths and self.storage != "documents":
            self.reconciler.update(paths)
        with self.database.read() as reader:
            drafts = orphaned_drafts(reader, self.database.run_folder)
            if not self.scope.config.share_unsaved and self.database.run_folder:
                drafts = reader.drafts()
        self.reconciler.withdraw_drafts(drafts)

    def _scan(self, watcher: Watcher | None, force: bool) -> None:
        self._surroundings = None
        surroundings = self._look_around()
        try:
            self.scope = Scope(self.root, self._load_config())
            self._open_database()
        finally:
            self._has_tried.set()
        if force:
            with self.database.read() as reader:
                if not reader.is_sound():
                    raise DamagedIndexError("The index is damaged. Run `md-graph init`.")
        if self.storage != "documents":
            on_folder: Callable[[str], None] | None = None
            if watcher:
                watcher.begin_scan(self.scope)
                on_folder = watcher.add_folder
            listing = self.scope.scan(on_folder)
            if watcher:
                watcher.end_scan()
            self.reconciler.update_all(listing, force=force)
        self._surroundings = surroundings

    def _load_config(self) -> Config:
        """A running server keeps the last good one. Defaults might index what is excluded."""
        try:
            config = load_config(self.root)
        except ConfigError as error:
            if not self._has_config:
                raise
            self.config_error = str(error)
            return self.scope.config
        self._has_config, self.config_error = True, ""
        return config

    def _open_database(self) -> None:
        if self.storage == "project" and not has_store(self.root):
            self.database.close()
            raise NoProjectError(str(self.root))
        is_shared = self.storage in ("project", "editor") and has_store(self.root)
        try:
            if is_shared and can_store(self.root):
                self._switch(self.database if self.database.run_folder else DiskDatabase(self.root))
                return
            obstacle = f"{self.root} is read-only." if is_shared else ""
        except StorageError as error:
            if self.storage != "editor":
                raise
            obstacle = str(error)
        if self.database.run_folder or not self.database.is_current():
            self._switch(Database(searchable=self.storage != "links"))
            if obstacle:
                self.notices.append(f"{obstacle} Meanwhile the index is kept in memory, and is not shared.")

    def _switch(self, database: Database) -> None:
        if notice := database.open(damaged=self._is_damaged):
            self.notices.append(notice)
        if database is not self.database:
            self.database.close()
        self.database, self._is_damaged = database, False
