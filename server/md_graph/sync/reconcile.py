"""The one way into the index: scans, events, saves and drafts all end here."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Collection

from md_graph.index import locks
from md_graph.index.database import Database
from md_graph.index.reader import FileRecord, Reader
from md_graph.index.rows import build_rows, pack
from md_graph.index.writer import Version, Writer
from md_graph.project.walk import ABSENT, Listing, Stamp
from md_graph.sync import history
from md_graph.sync.loading import Job, load
from md_graph.sync.scope import Plan, Scope
from md_graph.sync.workers import cost, load_all
from md_graph.syntax.document import Document, parse

# Up to this much is parsed inside the write transaction, so that no two processes both parse it.
_SMALL_UPDATE = 600_000
_REMOVALS_AT_ONCE = 200

# Receives the files that are still stale, how many are done, and how many there are.
Progress = Callable[[Collection[str], int, int], None]


class Reconciler:
    def __init__(self, scope: Scope, database: Database, progress: Progress) -> None:
        self._scope = scope
        self._database = database
        self._progress = progress

    def update_all(self, listing: Listing, *, force: bool = False) -> None:
        self._run(lambda reader: self._scope.plan_all(listing, reader, force=force), force)
        with self._database.read() as reader:
            is_built = reader.meta("built")
        if not is_built:
            with self._database.write() as writer:
                writer.set_meta("built", 1)

    def update(self, paths: Collection[str]) -> None:
        self._run(lambda reader: self._scope.plan_paths(paths, reader), False)

    def _run(self, make_plan: Callable[[Reader], Plan], force: bool) -> None:
        with self._database.read() as reader:
            plan = make_plan(reader)
            first_id = reader.meta("next_node")
        self._progress(plan.stale, 0, 0)
        if plan.new_assets or plan.old_assets:
            self._update_assets(plan)
        if sum(map(cost, plan.stamps.values())) <= _SMALL_UPDATE:
            self._settle(plan.stamps, force)
            return
        with self._build_lock(plan):
            with self._database.read() as reader:
                if reader.meta("next_node") != first_id:
                    plan = make_plan(reader)  # Another process has done some or all of it.
                records = {path: reader.file(path) for path in plan.stamps}
            self._build(plan, records, force)

    def _update_assets(self, plan: Plan) -> None:
        root = self._scope.root
        with self._database.write() as writer:
            # The plan may be older than what another process has written since.
            added = [path for path in plan.new_assets if os.path.lexists(f"{root}/{path}")]
            writer.update_assets(added, [path for path in plan.old_assets if not self._scope.is_asset(path)])

    def _build_lock(self, plan: Plan) -> contextlib.AbstractContextManager[None]:
        def report() -> None:
            with self._database.read() as reader:
                left = reader.meta("build_left") or len(plan.stamps)
            self._progress(plan.stale, max(0, len(plan.stamps) - left), len(plan.stamps))

        folder = self._database.run_folder
        return locks.holding(folder / "build.lock", report) if folder else contextlib.nullcontext()

    def _build(self, plan: Plan, records: dict[str, FileRecord | None], force: bool) -> None:
        """Short transactions, so that other writers get their turn and readers see each file whole."""
        gone = sorted(path for path, stamp in plan.stamps.items() if stamp is ABSENT)
        present = sorted(plan.stamps.keys() - gone)
        jobs = [self._job(path, plan.stamps[path], None if force else records[path]) for path in present]
        stale, done, total = set(plan.stale), len(gone), len(plan.stamps)
        self._progress(stale, 0, total)
        for start in range(0, len(gone), _REMOVALS_AT_ONCE):
            self._settle(dict.fromkeys(gone[start : start + _REMOVALS_AT_ONCE], ABSENT), force)
        stale.difference_update(gone)
        for versions in load_all(self._scope.root, jobs):
            done += len(versions)
            with self._database.write() as writer:
                is_first_build = not writer.meta("built")
                for version in versions:
                    path, record = version.path, writer.file(version.path)
                    stamp = self._stamp_now(path, plan.stamps[path])
                    if record == records[path] and stamp == plan.stamps[path]:
                        self._apply(writer, record, version, is_first_build)
                    else:
                        self._settle_one(writer, path, stamp, force)
                writer.set_meta("build_left", total - done)
            stale.difference_update(version.path for version in versions)
            self._progress(stale, done, total)

    def _stamp_now(self, path: str, planned: Stamp) -> Stamp:
        # What only a walk can find, such as a name that is not UTF-8, has no time and cannot be asked for.
        return planned if planned.obstacle and not planned.mtime_ns else self._scope.stamp(path)

    def _settle(self, stamps: dict[str, Stamp], force: bool) -> None:
        if not stamps:
            return
        with self._database.write() as writer:
            now = {path: self._stamp_now(path, stamp) for path, stamp in stamps.items()}
            # Deletions go first, so that a new file can be matched with one as a move.
            for path in sorted(now, key=lambda path: (now[path] is not ABSENT, path)):
                self._settle_one(writer, path, now[path], force)

    def _settle_one(self, writer: Writer, path: str, stamp: Stamp, force: bool) -> None:
        record = writer.file(path)
        if (
            record
            and record.stamp == stamp
            and record.site == self._scope.sites.of(path).fingerprint
            and not force
        ):
            return
        if stamp is not ABSENT:
            version = load(self._scope.root, self._job(path, stamp, None if force else record))
            self._apply(writer, record, version, not writer.meta("built"))
        elif record and not (record.size < 0 and self._scope.admits(path)):
            if not self._scope.has_file(path):
                history.record_deletion(writer, record)
            writer.remove(record)

    def _job(self, path: str, stamp: Stamp, record: FileRecord | None) -> Job:
        site = self._scope.sites.of(path)
        is_reusable = record is not None and record.site == site.fingerprint and not record.draft_owner
        return Job(
            path, stamp, site, record.digest if record and is_reusable else None, self._database.searchable
        )

    def _apply(
        self, writer: Writer, record: FileRecord | None, version: Version, is_first_build: bool
    ) -> None:
        if record and version.rows is None:
            is_same = version.digest == record.digest and version.warning in ("", record.warning)
            if is_same and (version.stamp.obstacle, version.site) == (record.obstacle, record.site):
                if version.stamp != record.stamp:
                    writer.restamp(record, version.stamp)
                return
        history.record_version(writer, record, version, self._scope.dialect(version.path), is_first_build)
        if (
            record
            and record.draft_owner
            and (record.stamp[:2], record.digest) == (version.stamp[:2], version.digest)
        ):
            # The file was read again but not written, so its draft stands.
            text = writer.source(record)
            version = self._as_draft(
                version, record.draft_owner, parse(text, self._scope.dialect(version.path))
            )
        writer.store(version, record)

    def publish_draft(self, path: str, owner: str, document: Document, typed_over: Stamp) -> None:
        """`typed_over` is the file as it was at the last keystroke: a later write beats the draft."""
        scope, text = self._scope, "\n".join(document.lines)
        if not scope.admits(path) or document.refusal or len(text) > scope.config.max_file_size:
            self.withdraw_drafts({path: owner})
            return
        self.update([path])
        site = scope.sites.of(path).fingerprint
        draft = self._as_draft(Version(path, ABSENT, site), owner, document)
        with self._database.write() as writer:
            record = writer.file(path)
            if (record.stamp if record else ABSENT)[:2] != typed_over[:2] or (record and record.skipped):
                return
            saved = writer.source(record, saved=True) if record else ""
            if text == saved:
                self._revert(writer, path, owner)
            elif record:
                kept = draft._replace(stamp=record.stamp, digest=record.digest, warning=record.warning)
                writer.store(kept._replace(saved=pack(saved)), record)
            else:
                writer.store(draft._replace(saved=pack("")), None)

    def withdraw_drafts(self, owners: dict[str, str]) -> None:
        with self._database.read() as reader:
            held = owners.items() & reader.drafts().items()
        if held:
            with self._database.write() as writer:
                for path, owner in held:
                    self._revert(writer, path, owner)

    def forget(self, path: str) -> None:
        with self._database.write() as writer:
            if record := writer.file(path):
                writer.remove(record)

    def _revert(self, writer: Writer, path: str, owner: str) -> None:
        record = writer.file(path)
        if record is None or record.draft_owner != owner:
            return
        if record.size < 0:
            writer.remove(record)
            return
        saved = writer.source(record, saved=True)
        rows = build_rows(
            path,
            parse(saved, self._scope.dialect(path)),
            self._scope.sites.of(path),
            self._database.searchable,
        )
        writer.store(
            Version(path, record.stamp, record.site, record.digest, record.warning, pack(saved), rows),
            record,
        )

    def _as_draft(self, version: Version, owner: str, document: Document) -> Version:
        rows = build_rows(
            version.path, document, self._scope.sites.of(version.path), self._database.searchable
        )
        return version._replace(rows=rows, draft=pack("\n".join(document.lines)), draft_owner=owner)
