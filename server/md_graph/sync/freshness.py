"""What an answer says about the index that it came from."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


class BuildProgress(NamedTuple):
    """In files."""

    done: int
    total: int


@dataclass(frozen=True)
class Freshness:
    is_fresh: bool
    stale_count: int = 0
    stale_files: tuple[str, ...] = ()  # The first few.
    progress: BuildProgress | None = None
    error: str = ""  # What keeps the index from catching up.
    last_indexed: float | None = None
