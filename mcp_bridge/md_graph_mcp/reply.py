"""The frame of every reply: the root, the body, guidance and the freshness line, within the size limit."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from md_graph.errors import MdGraphError, NoProjectError, OutdatedNodeError, UnknownPathError
from md_graph.sync.freshness import Freshness
from md_graph.text import iso_time, one_line, printable
from md_graph_mcp.phrases import Phrases

MAX_BYTES = 24_000
BODY_BYTES = 19_000  # Leaves room for the frame, whose paths may be long.
_POSING = re.compile(r"\[DO(?:N'T)?\]|【|Index:|索引状态|\d+\. \S+:\d")


@dataclass
class Reply:
    body: list[str] = field(default_factory=list)
    do: str = ""
    dont: str = ""

    def fits(self, lines: Sequence[str], budget: int = BODY_BYTES) -> bool:
        """Add the lines if all of them fit."""
        if _size([*self.body, *lines]) > budget:
            return False
        self.body += lines
        return True

    def fill(self, entries: Iterable[Sequence[str]], budget: int = BODY_BYTES) -> int:
        """Add entries up to the first that does not fit, and return how many did."""
        shown = 0
        for lines in entries:
            if not self.fits(lines, budget):
                break
            shown += 1
        return shown


def _size(lines: Sequence[str]) -> int:
    return len("\n".join(lines).encode("utf-8", "backslashreplace")) + 1


def quoted(text: str, limit: int = 100) -> str:
    return f'"{one_line(text, limit)}"'


def indented(text: str) -> str:
    """A line that starts with document text, which must not pass for one of ours even when stripped."""
    return "   " + (f'"{text}"' if _POSING.match(text.lstrip("*")) else text)


def line_range(say: Phrases, first: int, last: int) -> str:
    return say("line" if first == last else "lines", first=first + 1, last=last + 1)


def paging(say: Phrases, offset: int, shown: int, total: int) -> list[str]:
    if offset and not shown and total:
        return [say("past_end", total=total)]
    return [say("next_page", first=offset + 1, last=offset + shown, total=total)] * (offset + shown < total)


def explain(say: Phrases, error: MdGraphError) -> str:
    if isinstance(error, NoProjectError):
        return say("no_project", folder=error.folder)
    if isinstance(error, OutdatedNodeError):
        return say("outdated_node", id=error.node_id)
    if isinstance(error, UnknownPathError):
        remedy = say("nearest", paths=", ".join(error.nearest)) if error.nearest else say("list_files")
        return say("unknown_path", path=error.path, reason=error.reason and f": {error.reason}") + remedy
    return str(error)


def frame(say: Phrases, reply: Reply, root: Path, freshness: Freshness, notices: Sequence[str] = ()) -> str:
    guidance = [say(kind) + text[:600] for kind, text in (("do", reply.do), ("dont", reply.dont)) if text]
    end = [*(say("notice", text=notice[:400]) for notice in notices[-2:]), *_freshness(say, freshness)]
    head, body, tail = (
        [printable(line) for line in lines]
        for lines in ([say("project", root=root)], reply.body, ["", *guidance, *end])
    )
    room, kept = MAX_BYTES - 300 - _size([*head, *tail]), len(body)
    while _size(body[:kept]) > room and kept:
        kept -= 1 + kept // 20
    if kept < len(body):
        body[kept:] = [say("shortened", count=len(body) - kept, remedy=say("narrow_path"))]
    return "\n".join([*head, *body, *tail])


def _freshness(say: Phrases, freshness: Freshness) -> list[str]:
    lines = []
    if freshness.error:
        lines.append(say("error", text=freshness.error[:600]))
    elif freshness.progress:
        lines.append(say("building", done=freshness.progress[0], total=freshness.progress[1]))
    elif not freshness.is_fresh:
        lines.append(say("catching_up"))
    if named := freshness.stale_files:
        more = freshness.stale_count - len(named)
        paths = ", ".join(one_line(path, 120) for path in named)
        lines.append(say("stale_files", paths=paths) + (say("and_more", count=more) if more > 0 else ""))
    state = say("fresh" if freshness.is_fresh else "stale")
    time = iso_time(freshness.last_indexed) if freshness.last_indexed else say("never")
    return [*lines, say("freshness", state=state, count=freshness.stale_count, time=time)]
