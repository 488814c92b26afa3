"""The reply of `md_navigate`."""

from __future__ import annotations

from md_graph.present.phrases import Phrases
from md_graph.present.reply import Json, Reply, indented, line_range, line_range_json, paging, quoted
from md_graph.query.navigate import Entry, Navigation, Occurrence
from md_graph.text import one_line

_LINKS_AN_ENTRY = 5


def navigation_text(say: Phrases, found: Navigation) -> Reply:
    start, entries = found.start, found.entries
    place = f"{start.path} {quoted(start.name or found.title)}"
    place += f" ({line_range(say, *start.lines)})" if start.lines else ""
    ways = [way for way in ("outbound", "inbound") if found.direction in (way, "both")]
    totals = ", ".join(say(way, count=found.totals[way]) for way in ways)
    reply = Reply([say("links_of", place=place, depth=found.depth, totals=totals)])
    shown = reply.fill(_entry(say, number, entry) for number, entry in enumerate(entries, found.offset + 1))
    reply.body += paging(say, found.offset, shown, found.totals.total())
    if any(entry.is_unsaved for entry in entries[:shown]):
        reply.body.append(say("unsaved_note"))
    if entries:
        link = entries[0].links[0]
        reply.do, reply.dont = say("read_link", path=link.path, line=link.line + 1), say("not_every_file")
    elif not found.offset:
        reply.do = say("no_links")
    return reply


def _entry(say: Phrases, number: int, entry: Entry) -> list[str]:
    arrow = "→" if entry.direction == "outbound" else "←"
    facts = [f"{number}. {arrow} {one_line(entry.path, 300)}"]
    facts += [quoted(entry.title)] * bool(entry.title) + [say(f"{entry.direction}_entry")]
    facts += [say(entry.status)] if entry.status != "found" else []
    facts += [say("via" if entry.depth > 1 else "depth", depth=entry.depth, path=entry.via)]
    facts += [say("unsaved")] * entry.is_unsaved
    links = sorted(entry.links, key=lambda link: link.problem is None)[:_LINKS_AN_ENTRY]
    lines = [indented(_link(say, link)) for link in sorted(links)]
    if rest := [link.line + 1 for link in entry.links if link not in links]:
        lines[-1] += (
            f"{say('and_more', count=len(rest))} ({', '.join(map(str, rest[:20]))}{'…' * (len(rest) > 20)})"
        )
    return [" · ".join(facts), *lines]


def _link(say: Phrases, link: Occurrence) -> str:
    text = f"{link.path}:{link.line + 1}" + (f" {quoted(link.text, 80)}" if link.text else "")
    if "#" in link.target and (link.target_line is not None or link.problem):
        text += f" #{one_line(link.target.partition('#')[2], 80)}"
    if link.target_line is not None:
        text += f" {say('target_line', line=link.target_line + 1)}"
    if link.problem:
        is_broken = link.problem.startswith(("missing", "undefined"))
        text += f" · {say('missing')}: {link.problem}" if is_broken else f" · {link.problem}"
    return text


def navigation_json(found: Navigation) -> Json:
    start = {"path": found.start.path, "title": found.title} | (
        line_range_json(*found.start.lines) if found.start.lines else {}
    )
    entries = [_entry_json(entry) for entry in found.entries]
    return {"start": start, "total": found.totals.total(), "offset": found.offset, "entries": entries}


def _entry_json(entry: Entry) -> Json:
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
