"""Link problems, for one document or for the project."""

from __future__ import annotations

from fnmatch import fnmatchcase

from md_graph.links.destination import INDEX_STEMS, name_key, split
from md_graph.model import Problem
from md_graph.query.view import Reference, View


def problem_of(view: View, reference: Reference) -> Problem | None:
    source, edge, target = reference
    config = view.scope.config
    if target.problem is None or config.severity(target.problem) == "off":
        return None
    spellings = (edge.written, edge.written.partition("#")[0], target.path)
    if any(fnmatchcase(spelling, pattern) for pattern in config.ignored_targets for spelling in spellings):
        return None
    severity = config.severity(target.problem)
    message = _message(reference) + " No link uses this definition." * (edge.kind == "definition")
    return Problem(source, edge.written_at, target.problem, severity, edge.written, message)


def _message(reference: Reference) -> str:
    _, edge, target = reference
    path, fragment = split(edge.kind, edge.destination)
    match target.problem:
        case "missing-file" if edge.kind == "wiki":
            return f"No file or alias is named '{path}'."
        case "missing-file":
            return f"'{target.path}' does not exist."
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


def check(view: View) -> tuple[list[Problem], list[str]]:
    """All problems, and the orphans: documents that no other links to, except the top index page."""
    paths = view.reader.paths()
    problems: list[Problem] = []
    linked: set[str] = set()
    for path in paths:
        references = view.outbound(path)
        problems += problems_in(view, references)
        linked.update(target.path for _, _, target in references if target.is_file and target.path != path)

    def is_entry_page(path: str) -> bool:
        is_index = name_key(path) in (*INDEX_STEMS, "summary")
        return is_index and path.rpartition("/")[0] in ("", view.site(path).root)

    return problems, [path for path in paths if path not in linked and not is_entry_page(path)]
