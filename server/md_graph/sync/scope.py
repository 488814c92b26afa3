"""Comparing the disk with the index, by `stat` alone."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from md_graph.index.reader import Reader
from md_graph.model import is_markdown
from md_graph.project.config import Config
from md_graph.project.ignore import IgnoreRules
from md_graph.project.sites import Sites
from md_graph.project.walk import ABSENT, Listing, Stamp, has_entry, is_reached_directly, stamp_of, walk
from md_graph.syntax.dialect import Dialect


@dataclass
class Plan:
    stamps: dict[str, Stamp] = field(default_factory=dict)  # Of each file to look at; ABSENT if it is gone.
    stale: set[str] = field(default_factory=set)  # Of those, the ones that are known to differ.
    new_assets: Collection[str] = ()
    old_assets: Collection[str] = ()


class Scope:
    """What belongs in the index. Make a new one when the configuration, ignore files or markers change."""

    def __init__(self, root: Path, config: Config) -> None:
        self.root = root
        self.config = config
        self.rules = IgnoreRules(root, config.include, config.exclude)
        self.sites = Sites(root, config, self.rules.skips_folder)

    def admits(self, path: str) -> bool:
        return not self.rules.skips_parent(path) and not self.rules.skips_file(path, is_markdown(path))

    def dialect(self, path: str) -> Dialect:
        return self.sites.of(path).dialect(path)

    def is_git_ignored(self, path: str) -> bool:
        """Whether or not anything is there."""
        return IgnoreRules(self.root, (), ()).skips_file(path, False)

    def stamp(self, path: str) -> Stamp:
        stamp = stamp_of(self.root, path) if self.admits(path) else ABSENT
        return self._limited(stamp) if stamp is ABSENT or is_reached_directly(self.root, path) else ABSENT

    def has_file(self, path: str) -> bool:
        """True also for one that is ignored."""
        return stamp_of(self.root, path) is not ABSENT and is_reached_directly(self.root, path)

    def is_asset(self, path: str) -> bool:
        is_document = is_markdown(path) and stamp_of(self.root, path) is not ABSENT
        return not is_document and has_entry(self.root, path) and self.admits(path)

    def _limited(self, stamp: Stamp) -> Stamp:
        limit = self.config.max_file_size
        if stamp.size <= limit:
            return stamp
        return stamp._replace(obstacle=f"larger than the size limit of {limit:,} bytes; raise max_file_size")

    def scan(self, on_folder: Callable[[str], None] | None = None) -> Listing:
        return walk(self.root, self.rules, on_folder)

    def plan_all(self, listing: Listing, reader: Reader, *, force: bool = False) -> Plan:
        known_assets = set(reader.assets())
        plan = Plan(new_assets=listing.assets - known_assets, old_assets=known_assets - listing.assets)
        unseen = dict(listing.documents)
        for row in reader.stamps():
            path = row[0]
            self._compare(plan, path, self._limited(unseen.pop(path, ABSENT)), row[1:5], row[5], force)
        plan.stamps.update((path, self._limited(stamp)) for path, stamp in unseen.items())
        plan.stale.update(unseen)
        return plan

    def plan_paths(self, paths: Collection[str], reader: Reader) -> Plan:
        plan = Plan()
        for path in paths:
            stamp = self.stamp(path) if is_markdown(path) else ABSENT
            if record := reader.file(path):
                self._compare(plan, path, stamp, record.stamp, record.site, False)
            elif stamp is not ABSENT:
                plan.stamps[path] = stamp
                plan.stale.add(path)
        assets = set(filter(self.is_asset, paths))
        known_assets = {path for path in paths if reader.has_asset(path)}
        plan.new_assets, plan.old_assets = assets - known_assets, known_assets - assets
        return plan

    def _compare(
        self, plan: Plan, path: str, stamp: Stamp, known: tuple[object, ...], site: str, force: bool
    ) -> None:
        same_site = site == self.sites.of(path).fingerprint
        if stamp != known or not same_site or force:
            plan.stamps[path] = stamp
            # A ctime that alone differs is a reason to look, but no sign of a change.
            if (stamp[:2], stamp[3]) != (known[:2], known[3]) or not same_site:
                plan.stale.add(path)
