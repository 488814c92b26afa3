import pytest

from tests.support.projects import write


@pytest.fixture
def large(root):
    """Enough for a build to use workers and many transactions."""
    text = "".join(
        f"## Part {number}\n\nSome *text* with [a link](../0/0.md#part-{number}).\n\n" for number in range(25)
    )
    write(root, {f"{number % 10}/{number}.md": f"# Page {number}\n\n{text}" for number in range(800)})
    return root
