"""All the certain fixes of some files at once, and the best fix of each problem."""

from __future__ import annotations

from collections.abc import Iterable

from md_graph.ide.all_links import AllLinks
from md_graph.ide.certain_fixes import CertainFixes, Fix
from md_graph.ide.plan import Plan, editable
from md_graph.ide.quick_fixes import FixFinder, troubled
from md_graph.ide.relink import Relinker, is_part_of_anchor
from md_graph.model import Problem, TextEdit
from md_graph.query.graph import Reference
from md_graph.query.view import View

# Each guess compares a name with every file's.
_GUESSED_PROBLEMS = 100


def plan_fixes(view: View, paths: Iterable[str] | None, *, for_editor: bool = True) -> Plan:
    """For every document and every site's navigation if `paths` is None."""
    if paths is None:
        paths = {*view.documents.paths(), *view.documents.opened, *view.graph.link_files()}
    certain, relinker = CertainFixes(view), Relinker(view, AllLinks(view))
    edits: dict[str, list[TextEdit]] = {}
    for problem, reference in _problems(view, certain, paths):
        fix = certain.fix_for(reference, problem)
        if fix and is_part_of_anchor(view, reference):
            for span, text in fix.edits:
                relinker.replace(reference.source, span, text)
        elif fix:
            edits.setdefault(reference.source, []).extend(fix.edits)
    relinker.mend()
    for path, more in relinker.edits.items():
        taken = {edit.span for edit in edits.setdefault(path, [])}
        edits[path] += [edit for edit in more if edit.span not in taken]
    ordered = {path: sorted(edits[path]) for path in sorted(edits)}
    return editable(view, ordered, for_editor=for_editor)


def best_fixes(view: View, problems: Iterable[Problem]) -> dict[Problem, Fix]:
    wanted, finder = set(problems), FixFinder(view)
    best = {}
    guessed = 0
    for problem, reference in _problems(view, finder.certain, {problem.path for problem in wanted}):
        if problem not in wanted:
            continue
        fix = finder.certain.fix_for(reference, problem)
        if fix is None and guessed < _GUESSED_PROBLEMS:
            guessed += 1
            fix = next(finder.guesses(reference, problem), None)
        if fix and fix.edits:
            best[problem] = fix
    return best


def _problems(view: View, certain: CertainFixes, paths: Iterable[str]) -> list[tuple[Problem, Reference]]:
    found = [each for path in sorted(paths) for each in troubled(view, view.graph.outbound(path)).items()]
    missing = [each for problem, each in found if problem.code in ("missing-file", "missing-anchor")]
    certain.sections.read_ahead({path for each in missing for path in (each.source, each.target.path)})
    return found
