"""The fixes that leave no doubt, which `check --fix` and "fix all" apply."""

from __future__ import annotations

import functools
from typing import NamedTuple

from md_graph.ide.link_edits import Aim, LinkWriter
from md_graph.ide.past_links import PastLinks
from md_graph.links.destination import split
from md_graph.links.resolver import Target
from md_graph.model import Match, Problem, TextEdit
from md_graph.paths import ancestors, file_name, is_outside, parent, relative
from md_graph.query.check import problem_of
from md_graph.query.graph import Reference
from md_graph.query.lost_sections import LostSections
from md_graph.query.view import View
from md_graph.query.whereabouts import Whereabouts
from md_graph.text import caseless


class Fix(NamedTuple):
    title: str
    problem: Problem
    edits: list[TextEdit]
    is_certain: bool = False
    new_file: str = ""
    destination: str = ""  # As the link has it after the edits.


class _Remedy(NamedTuple):
    aim: Aim
    style: Match | None  # How the link's path led to the file when it worked.
    reason: str


class CertainFixes:
    """Reads the history and git once, so use one for all the problems of a request."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._whereabouts = Whereabouts(view)
        self._past = PastLinks(view, self._whereabouts)
        self.sections = LostSections(view, self._whereabouts)
        self.writer = LinkWriter(view.resolver, functools.lru_cache(maxsize=8)(view.documents.lines))

    def fix_for(self, reference: Reference, problem: Problem) -> Fix | None:
        if problem.code == "missing-file":
            remedies = self._for_missing_file(reference)
        elif problem.code == "missing-anchor":
            remedies = self._for_missing_anchor(reference)
        elif problem.code == "case-mismatch":
            remedies = self._for_letter_case(reference)
        else:
            return None
        if not remedies and problem.code == "missing-file":
            return self._rebase_ignored(reference, problem)
        remedy = remedies[0] if len({each and each.aim for each in remedies}) == 1 else None
        if remedy is None:
            return None
        return self.fix(reference, problem, remedy.aim, remedy.style, remedy.reason)

    def fix(
        self, reference: Reference, problem: Problem, aim: Aim, style: Match | None, reason: str = ""
    ) -> Fix | None:
        """It is certain if it has a reason."""
        # Without the link's own problem, which the writer would take as one to live with.
        edits = self.writer.edits(
            reference._replace(target=Target("found", match=style)), reference.source, aim
        )
        return described(reference, problem, edits, reason) if edits else None

    def _places(self, reference: Reference) -> list[str]:
        """Where the link's text has stood: in its file's former paths, or where its section was cut."""
        source, edge, _ = reference
        former = self._whereabouts.former_paths(source)
        held = [path for path in former if self._whereabouts.held_text(source, path, edge.written)]
        return [source, *held, *sorted(self.sections.origins(source, edge.written_at.line))]

    def _for_missing_file(self, reference: Reference) -> list[_Remedy | None]:
        """One for each file that the link may have meant. None stands for one that cannot be reached."""
        source, edge, _ = reference
        fragment = split(edge.kind, edge.destination)[1]
        remedies: list[_Remedy | None] = []
        for path, match, is_deleted, has_moved in self._past.meanings(reference, self._places(reference)):
            reason = "the file was moved" if has_moved else "this link was moved"
            there = Target("found", path, match=match)
            if fragment and not is_deleted:
                there = self._view.resolver.resolve_fragment(source, edge.kind, there, fragment)
            heir = (
                self.sections.heir(path, fragment) if fragment and (is_deleted or there.is_broken) else None
            )
            if heir:
                remedies.append(_Remedy(Aim(*heir), match, reason))
            elif is_deleted or match.rivals:
                remedies.append(None)
            else:
                anchor = there.anchor if there.problem == "case-mismatch" else None
                remedies.append(_Remedy(Aim(path, anchor), match, reason))
        return remedies

    def _rebase_ignored(self, reference: Reference, problem: Problem) -> Fix | None:
        """A moved file's link to a generated target, which `diagnostics.ignore` covered before."""
        for place in self._places(reference)[1:]:
            then = self._past.read_from(reference, place)
            if then.status == "missing" and not problem_of(self._view, reference._replace(target=then)):
                edits = self.writer.path_edits(reference, relative(then.path, parent(reference.source)))
                return described(reference, problem, edits, "this link was moved") if edits else None
        return None

    def _for_missing_anchor(self, reference: Reference) -> list[_Remedy | None]:
        source, edge, target = reference
        written, fragment = split(edge.kind, edge.destination)
        remedies: list[_Remedy | None] = []
        # In a section that was cut from another file, a fragment alone meant that file.
        origins = () if written else self.sections.origins(source, edge.written_at.line)
        for path in (target.path, *origins):
            there = self._view.resolver.resolve_fragment(source, edge.kind, Target("found", path), fragment)
            if there.anchor:
                remedies.append(_Remedy(Aim(path, there.anchor), None, "this link was moved"))
            elif heir := self.sections.heir(path, fragment):
                reason = "the heading was renamed" if heir.path == path else "the section was moved"
                remedies.append(_Remedy(Aim(*heir), target.match, reason))
        return remedies

    def _for_letter_case(self, reference: Reference) -> list[_Remedy | None]:
        target = reference.target
        if target.match and not target.match.same_case and self._has_twin(target.path):
            return []
        anchors = self._view.tree.anchors(target.path) or () if target.anchor else ()
        name = caseless(target.anchor.name) if target.anchor else ""
        if len({anchor.name for anchor in anchors if caseless(anchor.name) == name}) > 1:
            return []
        return [_Remedy(Aim(target.path, target.anchor), target.match, "letter case")]

    def _has_twin(self, path: str) -> bool:
        """Whether another file, or a folder on the way, differs from it only in letter case."""
        for each in (path, *ancestors(path)) if not is_outside(path) else ():
            names = self._view.tree.children(parent(each))
            if each and sum(caseless(name) == caseless(file_name(each)) for name in names) > 1:
                return True
        return False


def described(reference: Reference, problem: Problem, edits: list[TextEdit], reason: str = "") -> Fix:
    written, start = reference.edge.written, reference.edge.written_at.column
    for span, text in sorted(edits, reverse=True):
        written = written[: span.column - start] + text + written[span.end_column - start :]
    shown = f"#{edits[0].text}" if edits[0].span.column > start else written
    title = f"Change to '{shown}' ({reason})" if reason else f"Change to '{shown}'"
    return Fix(title, problem, edits, is_certain=bool(reason), destination=written)
