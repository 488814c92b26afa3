import pytest

from tests.support.projects import ask, draw


@pytest.fixture
def at_cursor(root):
    """Draws a project, and calls a feature at its `$0`. Returns the result and the marks."""

    def call(feature, picture, **options):
        marks = draw(root, picture)
        path, line, column = marks[0]
        return ask(
            root, lambda view: feature(view, path, view.documents.get(path), line, column, **options)
        ), marks

    return call
