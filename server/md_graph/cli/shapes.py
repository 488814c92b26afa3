"""Results as JSON. These keys are a public contract; lines and columns count from 1."""

from __future__ import annotations

from typing import Any

from md_graph.index.reader import FileRecord
from md_graph.model import Problem
from md_graph.query.changes import Changes, FileChange
from md_graph.query.files import File, Group, Outline
from md_graph.query.navigate import Entry, Navigation
from md_graph.query.search.engine import Hit, Results
from md_graph.text import iso_time

Json = dict[str, Any]


def _lines(first: int, last: int) -> Json:
    return {"startLine": first + 1, "endLine": last + 1}


def problem(found: Problem) -> Json:
    return {
        "path": found.path,
        "line": found.span.line + 1,
        "column": found.span.column + 1,
        "code": found.code,
        "severity": found.severity,
        "target": found.target,
        "message": found.message,
    }


def warnings(files: list[FileRecord]) -> list[Json]:
    return [{"path": file.path, "skipped": bool(file.skipped), "reason": file.warning} for file in files]


def results(found: Results) -> Json:
    hits = [_hit(hit) for hit in found.hits]
    return {
        "query": found.query,
        "total": found.total,
        "offset": found.offset,
        "unmatched": found.unmatched,
        "hits": hits,
    }


def _hit(hit: Hit) -> Json:
    return {
        "path": hit.section.path,
        **_lines(hit.node.line, hit.node.last_line),
        "type": hit.node.type,
        "nodeId": hit.node_id,
        "title": hit.section.file_title,
        "trail": hit.section.section.trail,
        "section": _lines(*hit.lines),
        "snippet": hit.snippet.marked(),
        "moreMatches": hit.more_matches,
        "partial": hit.is_partial,
        "unsaved": hit.section.is_unsaved,
    }


def navigation(found: Navigation) -> Json:
    start = {"path": found.start.path, "title": found.title} | (
        _lines(*found.start.lines) if found.start.lines else {}
    )
    entries = [_entry(entry) for entry in found.entries]
    return {"start": start, "total": found.totals.total(), "offset": found.offset, "entries": entries}


def _entry(entry: Entry) -> Json:
    links = [
        {
            "path": link.path,
            "line": link.line + 1,
            "text": link.text,
            "target": link.target,
            "targetLine": None if link.target_line is None else link.target_line + 1,
            "problem": link.problem,
        }
        for link in entry.links
    ]
    names = ("direction", "path", "title", "status", "depth", "via")
    return {name: getattr(entry, name) for name in names} | {"links": links}


def listing(found: Group | Outline) -> Json:
    if isinstance(found, Group):
        return {"total": found.count, "files": [_file(file) for file in found.files]}
    headings = [
        {
            "level": section.level,
            "title": section.title,
            "anchor": anchor,
            **_lines(section.line, section.tree_last_line),
        }
        for section, anchor in found.sections
    ]
    return _file(found.file) | {
        "lineCount": found.line_count,
        "unsaved": found.is_unsaved,
        "outline": headings,
    }


def _file(file: File) -> Json:
    return {"path": file.path, "title": file.title, "links": file.link_count, "change": file.change}


def history(found: Changes) -> Json:
    batches = [
        {
            "newest": iso_time(batch.newest),
            "oldest": iso_time(batch.oldest),
            "total": batch.total,
            "files": [_change(file) for file in batch.files],
        }
        for batch in found.batches
    ]
    return {
        "batches": batches,
        "keywords": found.keywords,
        "brokenLinks": [problem(each) for each in found.broken],
    }


def _change(file: FileChange) -> Json:
    return {
        "path": file.path,
        "title": file.title,
        "change": "added" if file.kind == "found" else file.kind,
        "at": iso_time(file.at),
        "oldPath": file.old_path,
        "lines": [_lines(first, last) | {"headings": headings} for first, last, headings in file.lines],
    }
