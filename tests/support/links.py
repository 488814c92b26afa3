"""Where every link of a project leads, for comparing before and after an edit."""

from md_graph.ide.relink import apply_edits
from md_graph.links.tree import moved_path
from md_graph.syntax.document import split_lines
from md_graph.text import decode
from tests.support.projects import ask


def destinations(root, moves=None):
    """By source file and position among its links."""

    def collect(view):
        return {
            (moved_path(path, moves or {}), index): (moved_path(target.path, moves or {}), target.line)
            for path in view.documents.paths()
            for index, (_, _, target) in enumerate(view.graph.outbound(path))
            if target.is_file and not target.is_broken
        }

    return ask(root, collect)


def without_destinations(root, moves=None):
    """Each document's bytes, with the paths and fragments of its working links blanked."""

    def collect(view):
        masked = {}
        for path in view.documents.paths():
            spans = {
                edge.written_at for _, edge, target in view.graph.outbound(path) if target.status == "found"
            }
            lines = (root / path).read_bytes().decode().splitlines(keepends=True)
            masked[moved_path(path, moves or {})] = apply_edits(lines, [(span, "") for span in spans])
        return masked

    return ask(root, collect)


def write_edits(root, edits):
    for path, each in edits.items():
        lines = split_lines(decode((root / path).read_bytes()))
        (root / path).write_bytes(apply_edits(lines, each).encode())
