"""Link problems, for one document or for the project."""

from __future__ import annotations

from collections import Counter
from fnmatch import fnmatchcase
from typing import NamedTuple

from md_graph.links.destination import INDEX_STEMS, name_key, split
from md_graph.model import Doubt, Problem
from md_graph.paths import is_within, parent
from md_graph.query.graph import Reference
from md_graph.query.view import View


def problem_of(view: View, reference: Reference) -> Problem | None:
    source, edge, target = reference
    config = view.scope.config
    if target.problem is None or config.severity(target.problem) == "off":
        return None
    spellings = (edge.written, edge.written.partition("#")[0], target.path)
    if any(fnmatchcase(spelling, pattern) for pattern in config.ignored_targets for spelling in spellings):
        return None
    severity = config.severity(target.problem)
    message = _message(reference)
    if edge.kind == "definition":
        message += " No link uses this definition."
    return Problem(source, edge.written_at, target.problem, severity, edge.written, message)


def _message(reference: Reference) -> str:
    _, edge, target = reference
    path, fragment = split(edge.kind, edge.destination)
    match target.problem:
        case "missing-file" if edge.kind == "wiki":
            return f"No file or alias is named '{path}'."
        case "missing-file":
            return target.why or f"'{target.path}' does not exist."
        case "missing-anchor":
            return f"'{target.path}' has no heading or anchor '#{fragment}'."
        case "undefined-reference":
            return f"The reference '[{edge.written}]' has no definition."
        case "undefined-footnote":
            return f"The footnote '[^{edge.written}]' has no definition."
        case "ambiguous-wiki-link" if target.match:
            rivals = ", ".join(f"'{rival}'" for rival in target.match.rivals[:3])
            return f"'{path}' leads to '{target.path}', but also fits {rivals}. Add its folder."
    is_anchor = target.anchor and (target.match is None or target.match.same_case)
    actual = f"#{target.anchor.name}" if target.anchor and is_anchor else target.path
    return f"The link differs from '{actual}' in letter case, and breaks where case matters."


def problems_in(view: View, references: list[Reference]) -> list[Problem]:
    """A broken definition is one problem, however often it is used."""
    problems = {problem_of(view, reference) for reference in references if reference.target.problem}
    return sorted(problem for problem in problems if problem)


class Checked(NamedTuple):
    problems: list[Problem]
    orphans: list[str]  # Documents that nothing else links to, except a site's top page.
    undecided: Counter[Doubt]  # How many links each doubt kept from a verdict.


def check(view: View, folder: str = "") -> Checked:
    """What is wrong inside `folder`. Links from anywhere count against being an orphan."""
    paths = view.documents.paths()
    problems: list[Problem] = []
    linked: set[str] = set()
    undecided: Counter[Doubt] = Counter()
    # A web link can lead into the project only if a site names its published address.
    needs_web = any(site.host for site in view.tree.sites())
    for path in sorted([*paths, *view.graph.link_files()]):
        references = view.graph.outbound(path, needs_web=needs_web)
        linked.update(target.path for _, _, target in references if target.path != path and target.is_file)
        if is_within(path, folder):
            problems += problems_in(view, references)
            undecided.update(target.doubt for _, _, target in references if target.doubt)

    def is_entry_page(path: str) -> bool:
        is_index = name_key(path) in (*INDEX_STEMS, "summary")
        return is_index and parent(path) in ("", *view.tree.site(path).sources)

    orphans = [
        path for path in paths if path not in linked and is_within(path, folder) and not is_entry_page(path)
    ]
    return Checked(problems, orphans, undecided)


def problems_of_buffer(view: View, path: str, *, has_folder: bool) -> list[Problem]:
    """A document that was never saved has no folder for its paths to start from."""
    references = view.graph.outbound(path)
    return problems_in(
        view, [each for each in references if has_folder or each.target.problem != "missing-file"]
    )
