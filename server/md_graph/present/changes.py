"""The reply of `md_status`."""

from __future__ import annotations

from md_graph.present.files import MARKS
from md_graph.present.phrases import Phrases
from md_graph.present.problems import problem_json
from md_graph.present.reply import BODY_BYTES, Json, Reply, indented, line_range, line_range_json, quoted
from md_graph.query.changes import Changes, FileChange, Lines
from md_graph.text import iso_time, one_line

_RANGES_A_FILE = 8
_BROKEN_LINKS = 20
_BATCH_BYTES = BODY_BYTES - 5000


def changes_text(say: Phrases, changes: Changes) -> Reply:
    reply = Reply([say("indexed", count=changes.file_count)], do=say("start"))
    reply.body += [say("no_changes")] * (not changes.batches)
    for number, batch in enumerate(changes.batches, 1):
        time = " – ".join(dict.fromkeys(map(iso_time, (batch.oldest, batch.newest))))
        reply.body += ["", say("batch", number=number, time=time, count=batch.total)]
        shown = reply.fill((_file(say, file) for file in batch.files), _BATCH_BYTES)
        reply.body += [say("batch_rest", count=batch.total - shown)] * (shown < batch.total)
    reply.body += [say("older")] * changes.has_older
    if changes.keywords:
        reply.body += ["", say("keywords", words=", ".join(changes.keywords))]
    if changes.broken:
        reply.body.append(say("broken", count=len(changes.broken)))
        shown = 0
        for problem in changes.broken[:_BROKEN_LINKS]:
            place = f"{problem.path}:{problem.span.line + 1}"
            shown += reply.add_if_fits([f"- {place} → {quoted(problem.target)} · {problem.code}"])
        reply.body += [say("broken_rest", count=len(changes.broken) - shown)] * (shown < len(changes.broken))
    edits = ((file, lines) for batch in changes.batches[:1] for file in batch.files for lines in file.lines)
    if latest := next(((file, lines) for file, lines in edits if lines.first <= lines.last), None):
        reply.do = say("read_change", path=latest[0].path, lines=line_range(say, *latest[1][:2]))
        reply.dont = say("not_reread")
    return reply


def _file(say: Phrases, file: FileChange) -> list[str]:
    mark = MARKS.get(file.kind, "→" if file.kind == "moved" else MARKS["added"])
    head = f"{mark} {file.path} · {quoted(file.title, 60)} · {say(file.kind, path=file.old_path)}"
    lines = [indented(_lines(say, each)) for each in file.lines[:_RANGES_A_FILE]]
    if len(file.lines) > _RANGES_A_FILE:
        lines[-1] += say("and_more", count=len(file.lines) - _RANGES_A_FILE)
    return [head, *lines]


def _lines(say: Phrases, lines: Lines) -> str:
    where = (
        line_range(say, *lines[:2]) if lines.first <= lines.last else say("removed_at", first=lines.first + 1)
    )
    headings = ", ".join(f'"{one_line(heading, 60)}"' for heading in lines.headings[:3])
    return where + (say("under", headings=headings) if headings else "")


def changes_json(found: Changes) -> Json:
    batches = [
        {
            "newest": iso_time(batch.newest),
            "oldest": iso_time(batch.oldest),
            "total": batch.total,
            "files": [_change_json(file) for file in batch.files],
        }
        for batch in found.batches
    ]
    return {
        "batches": batches,
        "keywords": found.keywords,
        "brokenLinks": [problem_json(each) for each in found.broken],
    }


def _change_json(file: FileChange) -> Json:
    return {
        "path": file.path,
        "title": file.title,
        "change": "added" if file.kind == "found" else file.kind,
        "at": iso_time(file.at),
        "oldPath": file.old_path,
        "lines": [
            line_range_json(first, last) | {"headings": headings} for first, last, headings in file.lines
        ],
    }
