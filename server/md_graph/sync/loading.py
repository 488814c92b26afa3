"""Reading and parsing one file, in this process or in a worker."""

from __future__ import annotations

import hashlib
import os
import stat
import time
from pathlib import Path
from typing import NamedTuple

from md_graph.index.rows import build_rows, pack
from md_graph.index.writer import Version
from md_graph.project.walk import Stamp
from md_graph.publishers.site import Site
from md_graph.syntax.document import parse
from md_graph.text import decode, unix_newlines

# A FIFO or a link may have taken the file's place since it was listed.
_OPEN_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class Job(NamedTuple):
    path: str
    stamp: Stamp
    site: Site
    known_digest: bytes | None  # Content that needs no parsing.
    searchable: bool


def read_bytes(root: Path, path: str, limit: int) -> bytes:
    with open(os.open(f"{root}/{path}", _OPEN_FLAGS), "rb") as file:
        return file.read(limit) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else b""


def load(root: Path, job: Job) -> Version:
    """The result has no rows if the file is skipped, or if its digest is the known one."""
    path, stamp, site = job.path, job.stamp, job.site.fingerprint
    if stamp.obstacle:
        return Version(path, stamp, site, warning=stamp.obstacle)
    stamp = _trusted(stamp)
    try:
        data = read_bytes(root, path, stamp.size)
    except OSError as error:
        warning = f"cannot be read ({error.strerror}); check its permissions"
        return Version(path, stamp._replace(ctime_ns=0), site, warning=warning)
    digest = hashlib.blake2b(data, digest_size=16).digest()
    if digest == job.known_digest:
        return Version(path, stamp, site, digest)
    text, warning = decode(data), ""
    if data.count(0, 0, 8192) > 8:
        text, warning = (
            "",
            "not UTF-8 text but binary or UTF-16, so only its name is indexed; save it as UTF-8",
        )
    elif text.count("\ufffd") > data.count("\ufffd".encode()):
        warning = "not UTF-8, so it is indexed only as far as it reads; save it as UTF-8"
    text = unix_newlines(text)
    document = parse(text, job.site.dialect(path))
    if document.refusal:
        return Version(path, stamp, site, digest, f"{document.refusal}; split it, or exclude it")
    return Version(
        path, stamp, site, digest, warning, pack(text), build_rows(path, document, job.site, job.searchable)
    )


def _trusted(stamp: Stamp) -> Stamp:
    """A second write within one tick of the file system's clock would leave the same stamp."""
    tick_ns = 2_000_000_000 if stamp.ctime_ns % 1_000_000_000 == 0 else 20_000_000
    ages = (time.time_ns() - moment for moment in (stamp.mtime_ns, stamp.ctime_ns))
    return stamp._replace(ctime_ns=0) if any(abs(age) < tick_ns for age in ages) else stamp
