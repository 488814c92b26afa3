"""Ways to mend a link that has a problem: the certain one first, if there is one, and then guesses."""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Iterable, Iterator

from md_graph.ide.certain_fixes import CertainFixes, Fix
from md_graph.ide.link_edits import Aim
from md_graph.links.destination import INDEX_STEMS, split
from md_graph.links.resolver import Resolver, Target
from md_graph.links.tree import ChangedTree
from md_graph.model import Form, Match, Problem, TextEdit, without_suffix
from md_graph.paths import file_name, has_suffix, is_outside, join, parent, relative
from md_graph.query.arguments import nearest, nearest_paths
from md_graph.query.check import problem_of
from md_graph.query.graph import Reference
from md_graph.query.view import View
from md_graph.syntax.document import Document
from md_graph.text import caseless

_MAX_PROBLEMS = 10
_MAX_OTHER_FILES = 3
_MAX_FILES_WITH_HEADING = 30
_LIKELY_TYPO = 80  # The similarity, out of 100, from which another name is offered before a new file.


def quick_fixes(view: View, path: str, document: Document, first_line: int, last_line: int) -> list[Fix]:
    references = view.graph.outbound(path)
    in_range = [each for each in references if first_line <= each.edge.written_at.line <= last_line]
    finder = FixFinder(view)
    fixes: dict[tuple[Problem, str], Fix] = {}
    for problem, reference in list(troubled(view, in_range).items())[:_MAX_PROBLEMS]:
        for fix in finder.fixes(reference, problem):
            fixes.setdefault((problem, repr(fix.edits)), fix)
    return list(fixes.values())


def troubled(view: View, references: list[Reference]) -> dict[Problem, Reference]:
    return {problem: reference for reference in references if (problem := problem_of(view, reference))}


class FixFinder:
    def __init__(self, view: View) -> None:
        self._view = view
        self.certain = CertainFixes(view)
        self._similar_paths = functools.cache(self._find_similar_paths)

    def fixes(self, reference: Reference, problem: Problem) -> Iterator[Fix]:
        """Best first."""
        if fix := self.certain.fix_for(reference, problem):
            yield fix
        yield from self.guesses(reference, problem)

    def guesses(self, reference: Reference, problem: Problem) -> Iterator[Fix]:
        target = reference.target
        if problem.code in ("undefined-reference", "undefined-footnote"):
            yield from self._similar_labels(reference, problem)
        elif problem.code == "missing-file":
            yield from self._for_missing_file(reference, problem)
        elif problem.code == "missing-anchor":
            yield from self._to(reference, problem, self._anchor_aims(reference), target.match)
        else:
            paths = (target.path, *target.match.rivals) if target.match else (target.path,)
            aims = [Aim(path, target.anchor if path == target.path else None) for path in paths]
            yield from self._to(reference, problem, aims, target.match)

    def _to(
        self, reference: Reference, problem: Problem, aims: Iterable[Aim], style: Match | None
    ) -> Iterator[Fix]:
        return filter(None, (self.certain.fix(reference, problem, aim, style) for aim in aims))

    def _similar_labels(self, reference: Reference, problem: Problem) -> Iterator[Fix]:
        source, edge, _ = reference
        document = self._view.documents.get(source)
        definitions = document.definitions if document else {}
        is_footnote = problem.code == "undefined-footnote"
        labels = [link.text for (is_note, _), link in definitions.items() if is_note == is_footnote]
        for label in nearest(edge.written, labels):
            yield Fix(f"Change to '{label}'", problem, [TextEdit(edge.span, label)], destination=label)

    def _anchor_aims(self, reference: Reference) -> Iterator[Aim]:
        """A likely typo, then that very heading in a file nearby, then whatever is similar."""
        source, edge, target = reference
        fragment = split(edge.kind, edge.destination)[1]
        anchors = self._view.documents.anchors(target.path) or ()
        by_name = {anchor.name: anchor for anchor in anchors if anchor.kind != "pattern"}
        typos = nearest(fragment, by_name, cutoff=90)
        yield from (Aim(target.path, by_name[name]) for name in typos)
        indexed = self.certain.sections.files_by_heading.get(caseless(fragment), ())
        is_telling = len(indexed) <= _MAX_FILES_WITH_HEADING  # Unlike the "Summary" of every page.
        others = {*(indexed if is_telling else ()), *self._view.documents.opened} - {target.path}
        aims: list[Aim] = []
        for path in sorted(others, key=lambda path: (relative(path, parent(target.path)).count("/"), path)):
            there = self._view.resolver.resolve_fragment(source, edge.kind, Target("found", path), fragment)
            if there.anchor and len(aims) < _MAX_OTHER_FILES:
                aims.append(Aim(there.path, there.anchor))
        yield from aims
        yield from (Aim(target.path, by_name[name]) for name in nearest(fragment, by_name, cutoff=45))

    def _for_missing_file(self, reference: Reference, problem: Problem) -> Iterator[Fix]:
        _, edge, target = reference
        written = split(edge.kind, edge.destination)[0]
        is_page = self._names_page(reference, written)
        paths = self._similar_paths(target.path, is_page)
        wanted_name = self._bare_name(target.path)
        likely = [path for path in paths if nearest(wanted_name, [self._bare_name(path)], 1, _LIKELY_TYPO)]
        style = Match("", form=self._form(reference, written))
        yield from self._to(reference, problem, map(Aim, likely), style)
        if is_page and (new_file := self._new_file(reference, written)):
            yield Fix(f"Create '{new_file}'", problem, [], new_file=new_file)
        yield from self._to(reference, problem, (Aim(path) for path in paths if path not in likely), style)

    def _names_page(self, reference: Reference, written: str) -> bool:
        ending = file_name(written).rpartition(".")[2]
        is_prose = " " in ending or (reference.edge.kind == "wiki" and ending.isdigit())  # As in `v1.2`.
        is_document = self._view.documents.is_document(written)
        return is_document or not has_suffix(written) or ending == "html" or is_prose

    def _bare_name(self, path: str) -> str:
        stem = without_suffix(path.removesuffix(".html"), self._view.tree.suffixes)
        return file_name(parent(stem) if caseless(file_name(stem)) in INDEX_STEMS and parent(stem) else stem)

    def _find_similar_paths(self, expected: str, is_page: bool) -> list[str]:
        if not is_page:
            stem, suffix = posixpath.splitext(expected)
            akin = [path for path in self._assets if path.endswith(suffix) or path.startswith(f"{stem}.")]
            return nearest_paths(expected, akin)
        by_name = self._documents_by_name
        names = nearest(self._bare_name(expected), by_name, cutoff=_LIKELY_TYPO)
        namesakes = [path for name in names for path in nearest(expected, by_name[name], cutoff=0)]
        return list(dict.fromkeys([*namesakes, *nearest(expected, self._documents, cutoff=75)]))[:3]

    @functools.cached_property
    def _documents(self) -> list[str]:
        return self._view.documents.paths()

    @functools.cached_property
    def _assets(self) -> list[str]:
        return self._view.reader.assets()

    @functools.cached_property
    def _documents_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._documents:
            found.setdefault(self._bare_name(path), []).append(path)
        return found

    def _form(self, reference: Reference, written: str) -> Form:
        """The style that a broken link seems to be written in."""
        source, edge, _ = reference
        if edge.kind == "wiki":
            return "name"
        if has_suffix(written) and not written.endswith(".html"):
            return "exact"
        site = self._view.tree.site(source)
        if edge.kind != "file_ref" and self._view.resolver.finder_for(site).route_of(source):
            return "route"
        return "html" if has_suffix(written) else "suffix"

    def _new_file(self, reference: Reference, written: str) -> str | None:
        source, edge, target = reference
        folder = self._view.tree.site(source).folder_for_new_note(source) if edge.kind == "wiki" else None
        path = target.path
        if folder is not None and "/" not in written:
            path = join(folder, written)
        if not self._view.documents.is_document(path):
            path = path.removesuffix(".html") + ".md"
        with_file = Resolver(ChangedTree(self._view.tree, restored=[path]))
        is_free = not is_outside(path) and self._view.resolver.finder.locate(path) is None
        return path if is_free and with_file.resolve_path(source, edge.kind, written).is_file else None
