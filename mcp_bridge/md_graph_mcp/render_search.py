"""The reply of `md_search`."""

from __future__ import annotations

from md_graph.query.search.engine import Hit, Results
from md_graph.text import one_line
from md_graph_mcp.phrases import Phrases
from md_graph_mcp.reply import Reply, indented, paging, quoted

_TRAIL_LENGTH = 70


def render_search(say: Phrases, results: Results) -> Reply:
    reply, hits, query = Reply(), results.hits, quoted(results.query)
    kind = "found_nothing" if not results.total else "found_blocks" if results.is_strict else "found_sections"
    reply.body.append(say(kind, total=results.total, query=query))
    if not results.has_words:
        reply.body.append(say("no_words"))
    for word, spellings in list(results.unmatched.items())[:8]:
        hint = say("spellings", words=", ".join(map(quoted, spellings))) if spellings else ""
        reply.body.append(say("unmatched", word=quoted(word)) + hint)
    is_mixed = len({hit.is_partial for hit in hits}) > 1
    if any(hit.is_partial for hit in hits):
        reply.body.append(say("some_partial" if is_mixed else "all_partial"))
    numbered = enumerate(hits, results.offset + 1)
    shown = reply.fill(_hit(say, number, hit, is_mixed) for number, hit in numbered)
    reply.body += paging(say, results.offset, shown, results.total)
    if any(hit.section.is_unsaved for hit in hits[:shown]):
        reply.body.append(say("unsaved_note"))
    if hits:
        first, last = hits[0].lines
        reply.do = say("read_hit", path=hits[0].section.path, first=first + 1, last=last + 1)
        reply.dont = say("not_every_hit")
    elif not results.total:
        reply.do = say("loosen" if results.is_strict else "reword")
    return reply


def _hit(say: Phrases, number: int, hit: Hit, mark_partial: bool) -> list[str]:
    node, (first, last) = hit.node, hit.lines
    facts = [
        f"{number}. {hit.section.path}:{node.line + 1}-{node.last_line + 1}",
        node.type,
        say("node", id=hit.node_id),
    ]
    facts += [say("more_matches", count=hit.more_matches)] * bool(hit.more_matches)
    facts += [say("unsaved")] * hit.section.is_unsaved + ["~"] * (mark_partial and hit.is_partial)
    trail = [
        one_line(title, _TRAIL_LENGTH) for title in hit.section.section.trail or (hit.section.file_title,)
    ]
    is_cut = False
    while len(trail) > 2 and len(" › ".join(trail)) > _TRAIL_LENGTH:
        trail, is_cut = trail[1:], True
    place = f"{'… › ' * is_cut}{' › '.join(trail)} ({say('lines', first=first + 1, last=last + 1)})"
    return [" · ".join(facts), indented(place), indented(one_line(hit.snippet.marked(), 400))]
