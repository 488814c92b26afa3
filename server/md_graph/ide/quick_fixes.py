"""Ways to mend a link that has a problem."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from md_graph.errors import RefusedEditError
from md_graph.ide.relink import Relinker
from md_graph.links.destination import link_key, split, target_keys
from md_graph.links.resolver import Resolver
from md_graph.links.spelling import spell_path
from md_graph.links.tree import ChangedTree
from md_graph.model import Anchor, Match, Problem, TextEdit, is_markdown
from md_graph.paths import file_name, is_outside
from md_graph.query.arguments import nearest, nearest_paths
from md_graph.query.check import problem_of
from md_graph.query.graph import Reference
from md_graph.query.view import View
from md_graph.syntax.document import Document
from md_graph.text import caseless

_MAX_PROBLEMS = 10


class Fix(NamedTuple):
    title: str
    problem: Problem
    edits: list[TextEdit]
    is_certain: bool = False
    new_file: str = ""


def quick_fixes(view: View, path: str, document: Document, first_line: int, last_line: int) -> list[Fix]:
    troubled = {
        problem: reference
        for reference in view.graph.outbound(path)
        if first_line <= reference.edge.written_at.line <= last_line
        and (problem := problem_of(view, reference))
    }
    fixes: dict[tuple[Problem, str], Fix] = {}
    for problem, reference in list(troubled.items())[:_MAX_PROBLEMS]:
        for fix in _fixes(view, document, reference, problem):
            fixes.setdefault((problem, repr(fix.edits)), fix)
    return list(fixes.values())


def _fixes(view: View, document: Document, reference: Reference, problem: Problem) -> Iterator[Fix]:
    _, edge, target = reference
    if problem.code in ("undefined-reference", "undefined-footnote"):
        is_footnote = problem.code == "undefined-footnote"
        labels = [link.text for (is_note, _), link in document.definitions.items() if is_note == is_footnote]
        for label in nearest(edge.written, labels):
            yield Fix(f"Change to '{label}'", problem, [TextEdit(edge.span, label)])
    elif problem.code == "missing-file":
        yield from _for_missing_file(view, reference, problem)
    elif problem.code == "missing-anchor":
        anchors = {
            anchor.name: anchor
            for anchor in view.documents.anchors(target.path) or ()
            if anchor.kind != "pattern"
        }
        if heir := anchors.get(_renamed_anchor(view, reference)):
            yield from _to_anchor(view, reference, problem, heir, " (the heading was renamed)")
        for name in nearest(split(edge.kind, edge.destination)[1], anchors, cutoff=45):
            yield from _to_anchor(view, reference, problem, anchors[name])
    elif target.match and (target.match.rivals or not target.match.same_case):
        for path in (target.path, *target.match.rivals[:5]):
            yield from _to_path(view, reference, problem, path, target.match)
    elif target.anchor:
        yield from _to_anchor(view, reference, problem, target.anchor)


def _for_missing_file(view: View, reference: Reference, problem: Problem) -> Iterator[Fix]:
    source, edge, target = reference
    written = split(edge.kind, edge.destination)[0]
    has_suffix = "." in file_name(written)
    style = Match("", form="html" if written.endswith(".html") else "exact" if has_suffix else "suffix")
    style = Match("", form="name") if edge.kind == "wiki" else style
    moves = view.reader.moves()
    key = link_key(edge.kind, edge.destination)
    as_before = Resolver(
        ChangedTree(view.tree, restored=[old for old, _ in moves if key in target_keys(old)])
    )
    if match := as_before.resolve_path(source, edge.kind, written).match:
        path = match.path
        for old, new in moves:
            path = new if old == path else path
        yield from _to_path(view, reference, problem, path, match, " (the file was moved)")
    is_page = is_markdown(written) or not has_suffix or written.endswith(".html") or edge.kind == "wiki"
    candidates = view.documents.paths() if is_page else []
    candidates += view.reader.assets() if has_suffix and not is_markdown(written) else []
    for path in nearest_paths(target.path, candidates):
        yield from _to_path(view, reference, problem, path, style)
    new_file = target.path if is_markdown(target.path) else target.path.removesuffix(".html") + ".md"
    would_exist = Resolver(ChangedTree(view.tree, restored=[new_file])).resolve_path(
        source, edge.kind, written
    )
    is_attachment = has_suffix and not is_markdown(written) and " " not in written.rpartition(".")[2]
    if would_exist.is_file and not is_outside(new_file) and (not is_attachment or written.endswith(".html")):
        yield Fix(f"Create '{new_file}'", problem, [], new_file=new_file)


def _renamed_anchor(view: View, reference: Reference) -> str:
    name = split(reference.edge.kind, reference.edge.destination)[1]
    for change in view.reader.changes_of(reference.target.path):
        for lost, (title, heir) in change.details.get("lost_anchors", {}).items():
            if heir and caseless(name) in (caseless(lost), caseless(title)):
                name = heir
                break
    return name


def _to_path(
    view: View, reference: Reference, problem: Problem, path: str, style: Match, why: str = ""
) -> Iterator[Fix]:
    source, edge, _ = reference
    spelling = spell_path(
        view.resolver, source, edge.kind, path, split(edge.kind, edge.destination)[0], style
    )
    if spelling is not None:
        relinker = Relinker(view)
        relinker.set_path(source, edge, spelling)
        is_certain = bool(why) or problem.code == "case-mismatch"
        yield Fix(f"Change to '{spelling}'{why}", problem, relinker.edits()[source], is_certain)


def _to_anchor(
    view: View, reference: Reference, problem: Problem, anchor: Anchor, why: str = ""
) -> Iterator[Fix]:
    relinker = Relinker(view)
    try:
        relinker.set_fragment(view.resolver, reference, anchor)
    except RefusedEditError:
        return
    edits = relinker.edits()[reference.source]
    yield Fix(
        f"Change to '#{edits[0].text}'{why}", problem, edits, bool(why) or problem.code == "case-mismatch"
    )
