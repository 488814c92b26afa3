"""The one resolver: definition, backlinks, diagnostics, rename, check and navigate all ask it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from md_graph.links.anchors import LINE_FRAGMENT, AnchorTable
from md_graph.links.destination import is_external, is_placeholder, split
from md_graph.links.flavors import RULES
from md_graph.links.paths import Match, PathFinder, is_outside, join
from md_graph.links.tree import Tree
from md_graph.model import Anchor, LinkKind, ProblemCode, is_markdown
from md_graph.project.sites import is_within


class Target(NamedTuple):
    """`undecided` is what the files cannot tell: a template, or a route of a published site."""

    status: Literal["found", "missing", "outside", "external", "undecided"]
    path: str = ""  # For a missing file, where it was expected.
    line: int | None = None
    problem: ProblemCode | None = None
    match: Match | None = None
    anchor: Anchor | None = None

    @property
    def is_broken(self) -> bool:
        return self.status == "missing" or self.problem == "missing-anchor"

    def reaches(self, path: str) -> bool:
        """A link to a folder still reaches it when the folder has an index page."""
        is_its_index = (
            bool(self.match and self.match.form == "index") and self.path.rpartition("/")[0] == path
        )
        return self.match is not None and (self.path == path or is_its_index)

    @property
    def is_file(self) -> bool:
        return self.status == "found" and not (self.match and self.match.is_folder)


class Resolver:
    """Remembers its answers, so it lives no longer than its view of the tree."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.finder = PathFinder(tree)
        self._files: dict[tuple[str, bool, str], Target] = {}
        self._tables: dict[str, AnchorTable | None] = {}

    def resolve(self, source: str, kind: LinkKind, destination: str) -> Target:
        if kind == "undefined_reference":
            return Target("missing", problem="undefined-reference")
        if kind == "footnote":
            return Target("missing", problem="undefined-footnote")
        if is_external(kind, destination):
            return Target("external")
        path, fragment = split(kind, destination)
        target = self.resolve_path(source, kind, path) if destination else Target("undecided")
        if target.status == "found" and fragment:
            target = self.resolve_fragment(source, kind, target, fragment)
        if target.is_broken and is_placeholder(destination):
            return target._replace(problem=None) if target.status == "found" else Target("undecided")
        return target

    def goes_by_name(self, source: str, kind: LinkKind) -> bool:
        """Whether a link may give a note's name for a path, and a heading's title for an anchor."""
        return kind == "wiki" or RULES[self.tree.site(source).flavor].finds_by_name

    def resolve_path(self, source: str, kind: LinkKind, path: str) -> Target:
        if not path:
            return Target("found", source)
        site = self.tree.site(source)
        origin = source if RULES[site.flavor].page_is_folder else source.rpartition("/")[0]
        key = (origin, kind == "wiki", path) if kind != "html" else (source, False, "\0" + path)
        if key not in self._files:
            self._files[key] = self._find(source, kind, path)
        return self._files[key]

    def _find(self, source: str, kind: LinkKind, path: str) -> Target:
        match = None if kind == "wiki" else self.finder.by_path(source, kind, path)
        if match is None and self.goes_by_name(source, kind):
            match = self.finder.by_name(source, path)
        if match is None:
            return self._not_found(source, kind, path)
        if is_outside(match.path):
            return Target("outside", match.path, match=match)
        problem: ProblemCode | None = None
        if match.rivals:
            problem = "ambiguous-wiki-link"
        elif not match.same_case:
            problem = "case-mismatch"
        return Target("found", match.path, None, problem, match)

    def _not_found(self, source: str, kind: LinkKind, path: str) -> Target:
        site = self.tree.site(source)
        is_rooted = path.startswith("/")
        expected = join(site.root if is_rooted else source.rpartition("/")[0], path)
        has_suffix = "." in path.rpartition("/")[2].strip(".")
        is_route = {
            "none": False,
            "beyond_root": is_rooted or not is_within(expected, site.root) or expected.endswith("print.html"),
            "extensionless": is_rooted or not has_suffix or path.endswith(".html"),
            "all_but_markdown": True,
        }[RULES[site.flavor].routes]
        # Above the repository, `../../issues` is a page of the code host.
        is_route = is_route or is_outside(join(self.tree.mount, expected))
        if is_route and kind != "wiki" and not is_markdown(path):
            return Target("undecided", expected)
        return Target("missing", expected, problem="missing-file")

    def resolve_fragment(self, source: str, kind: LinkKind, target: Target, fragment: str) -> Target:
        table = self._table(target.path) if target.is_file and is_markdown(target.path) else None
        if table is not None:
            rules = RULES[self.tree.site(target.path).flavor]
            by_title = self.goes_by_name(source, kind)
            anchor = table.by_title(fragment) if by_title and not fragment.startswith("^") else None
            anchor = anchor or table.exact(fragment) or table.exact(fragment.removeprefix("user-content-"))
            problem = target.problem
            if not anchor and (anchor := table.in_any_case(fragment)):
                problem = problem or (None if by_title or rules.caseless_fragments else "case-mismatch")
            if anchor:
                return Target("found", target.path, anchor.line, problem, target.match, anchor)
        if numbered := LINE_FRAGMENT.fullmatch(fragment):
            return target._replace(line=max(0, int(numbered[1]) - 1))
        if table is None or fragment.lower() in ("top", "readme"):
            return target
        if pattern := table.by_pattern(fragment):
            return target._replace(line=pattern.line)
        return target._replace(problem="missing-anchor")

    def _table(self, path: str) -> AnchorTable | None:
        if path not in self._tables:
            anchors = self.tree.anchors(path)
            self._tables[path] = None if anchors is None else AnchorTable(anchors)
        return self._tables[path]
