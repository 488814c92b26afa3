"""The requests beyond LSP that the editor clients use. `docs/protocol.md` describes them."""

from __future__ import annotations

from itertools import chain, zip_longest
from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

from md_graph.lsp.context import SEVERITIES, Context
from md_graph.lsp.session import Session
from md_graph.model import Problem, Span, is_markdown
from md_graph.paths import file_name
from md_graph.query.arguments import Place, clamp
from md_graph.query.check import check, problems_in
from md_graph.query.graph import Reference
from md_graph.query.navigate import backlinks, link_graph, neighbourhood
from md_graph.query.search.engine import MAX_RESULTS, search
from md_graph.text import one_line

Json = dict[str, Any]
_MAX_GRAPH_NODES = 300


def _argument(params: Json, name: str, kind: type, default: Any = None) -> Any:
    value = default if params.get(name) is None else params[name]
    if not isinstance(value, kind):
        raise JsonRpcInvalidParams(f"`{name}` must be {'text' if kind is str else 'a whole number'}.")
    return value


def _file(context: Context, path: str) -> Json:
    return {"uri": context.project.uri(path), "path": path}


def _problem(context: Context, problem: Problem) -> Json:
    return _file(context, problem.path) | {
        "range": context.range(problem.span, problem.path),
        "code": problem.code,
        "severity": SEVERITIES[problem.severity],
        "target": problem.target,
        "message": problem.message,
    }


async def search_all(session: Session, params: Json) -> Json:
    query = _argument(params, "query", str)
    limit = clamp(_argument(params, "maxResults", int, 20), 1, MAX_RESULTS)

    def find(context: Context) -> tuple[int, list[Json]]:
        results = search(context.view, query, limit)
        return results.total, [
            _file(context, hit.section.path)
            | {
                "range": context.range(Span(hit.node.line, 0, hit.node.line, 0), hit.section.path),
                "title": hit.section.file_title,
                "trail": hit.section.section.trail,
                "snippet": hit.snippet.marked(""),
                "unsaved": hit.section.is_unsaved,
            }
            for hit in results.hits
        ]

    if not query.strip():
        return {"total": 0, "hits": []}
    for project in session.projects:
        project.workspace.hurry_drafts()
    found = await session.run_everywhere(find)
    hits = [hit for hit in chain.from_iterable(zip_longest(*(hits for _, hits in found))) if hit]
    return {"total": sum(total for total, _ in found), "hits": hits[:limit]}


async def links(session: Session, params: Json) -> Json:
    return await session.run(_argument(params, "uri", str), "graph", _links)


def _links(context: Context) -> Json:
    view, sources = context.view, dict[str, Json]()
    for source, edge, _ in backlinks(view, Place(context.path)):
        if source not in sources:
            sources[source] = _file(context, source) | {"title": view.documents.title(source), "links": []}
        start = max(0, edge.span.column - 120)
        context_line = "…" * bool(start) + one_line(context.lines(source)[edge.span.line][start:], 240)
        sources[source]["links"].append(
            {"range": context.range(edge.span, source), "text": edge.text, "context": context_line}
        )
    outbound = view.graph.outbound(context.path)
    return {
        "backlinks": list(sources.values()),
        "outbound": [
            _outbound(context, each)
            for each in outbound
            if each.edge.destination and not each.target.is_broken
        ],
        "broken": [_problem(context, problem) for problem in problems_in(view, outbound)],
    }


def _outbound(context: Context, reference: Reference) -> Json:
    _, edge, target = reference
    link = {
        "range": context.range(edge.span),
        "text": edge.text,
        "target": edge.written[:500],
        "external": target.status == "external",
    }
    if not target.is_file:
        return link
    title = context.view.documents.title(target.path) if is_markdown(target.path) else file_name(target.path)
    return link | _file(context, target.path) | {"title": title, "line": target.line or 0}


async def graph(session: Session, params: Json) -> Json:
    depth = _argument(params, "depth", int, 1)

    def draw(context: Context) -> Json:
        distances, is_truncated = neighbourhood(context.view, context.path, depth, _MAX_GRAPH_NODES)
        found = link_graph(context.view, list(distances))
        for node in found["nodes"]:
            node.update(uri=context.project.uri(node["id"]), depth=distances[node["id"]])
        return found | {"truncated": is_truncated}

    return await session.run(_argument(params, "uri", str), "graph", draw)


async def check_all(session: Session, params: Json) -> Json:
    def find(context: Context) -> list[Json]:
        context.require_whole_graph()
        problems = check(context.view).problems if context.view.is_complete else []
        return [_problem(context, problem) for problem in problems]

    return {"problems": list(chain.from_iterable(await session.run_everywhere(find)))}


async def rebuild(session: Session, params: Json) -> None:
    for project in session.projects:
        await session.in_thread(project.workspace.rebuild)
