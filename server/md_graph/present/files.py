"""The reply of `md_files`."""

from __future__ import annotations

from collections.abc import Iterator

from md_graph.present.phrases import Phrases
from md_graph.present.reply import Json, Reply, indented, line_range_json, quoted
from md_graph.query.files import File, Group, Outline
from md_graph.text import one_line

MARKS = {"added": "✚", "changed": "✎", "deleted": "✕"}


def files_text(say: Phrases, found: Group | Outline) -> Reply:
    if isinstance(found, Outline):
        return _outline(say, found)
    rows = list(_rows(found))
    reply = Reply(
        [say("tree", count=found.count, path=found.path or say("the_project"))], dont=say("not_browse")
    )
    reply.body += [say("legend")] * bool(found.changes)
    reply.body += [_file(say, row) if isinstance(row, File) else _group(say, row) for row in rows]
    folded = [row for row in rows if isinstance(row, Group)]
    largest = max(folded, key=lambda group: group.count, default=None)
    reply.do = say("open_folded", path=quoted(largest.path, 500)) if largest else say("open_outline")
    return reply


def _rows(group: Group) -> Iterator[File | Group]:
    """Whole paths, so that each row can be given to Read as it stands."""
    for child in group.children:
        yield from _rows(child) if isinstance(child, Group) and child.children else [child]


def _file(say: Phrases, file: File) -> str:
    facts = [file.path, quoted(file.title, 60)]
    facts += [say("link_count", count=file.link_count)] * (file.change != "deleted")
    return f"{MARKS.get(file.change or '', '-')} {' · '.join(facts)}"


def _group(say: Phrases, group: Group) -> str:
    changes = " ".join(f"{mark}{group.changes[kind]}" for kind, mark in MARKS.items() if group.changes[kind])
    return " · ".join(filter(None, [f"+ {group.path}", say("file_count", count=group.count), changes]))


def _outline(say: Phrases, outline: Outline) -> Reply:
    file, sections = outline.file, outline.sections
    head = say(
        "outline", path=file.path, title=quoted(file.title), lines=outline.line_count, links=file.link_count
    )
    head += f" · {say('unsaved')}" * outline.is_unsaved
    reply = Reply([f"{MARKS.get(file.change or '', '-')} {head}"], do=say("read_section"))
    for shown, (section, anchor) in enumerate(sections):
        lines = say("lines", first=section.line + 1, last=section.tree_last_line + 1)
        text = f"{'#' * section.level} {one_line(section.title, 100)} ({lines}) #{one_line(anchor, 120)}"
        if not reply.add_if_fits([indented(text)]):
            rest = quoted(f"{file.path}#L{section.line + 1}", 1000)
            reply.body.append(say("outline_rest", count=shown, total=len(sections), path=rest))
            break
    reply.body += [say("no_headings")] * (not sections) + [say("unsaved_note")] * outline.is_unsaved
    return reply


def files_json(found: Group | Outline) -> Json:
    if isinstance(found, Group):
        return {"total": found.count, "files": [_file_json(file) for file in found.files]}
    headings = [
        {
            "level": section.level,
            "title": section.title,
            "anchor": anchor,
            **line_range_json(section.line, section.tree_last_line),
        }
        for section, anchor in found.sections
    ]
    return _file_json(found.file) | {
        "lineCount": found.line_count,
        "unsaved": found.is_unsaved,
        "outline": headings,
    }


def _file_json(file: File) -> Json:
    return {"path": file.path, "title": file.title, "links": file.link_count, "change": file.change}
