"""Any sequence of changes gives the index that a rebuild gives."""

import random
from contextlib import closing

import pytest

from md_graph.project.root import create_store
from md_graph.workspace import LiveWorkspace
from tests.support.churn import Churn
from tests.support.projects import ask, dump, rebuilt


@pytest.mark.parametrize("seed", range(12))
def test_by_events(root, scratch, seed):
    chance = random.Random(seed)
    churn = Churn(root, chance)
    create_store(root)
    with closing(LiveWorkspace(root, "project")) as workspace:
        for _ in range(60):
            churn.step(settings=True)
            if chance.random() < 0.5:
                assert workspace.catch_up().is_fresh
        assert workspace.catch_up().is_fresh
        assert dump(root) == rebuilt(root, scratch)


@pytest.mark.parametrize("seed", range(100, 106))
def test_by_scans(root, scratch, seed):
    churn = Churn(root, random.Random(seed))
    for _ in range(20):
        for _ in range(3):
            churn.step(settings=True)
        ask(root, lambda view: None)
    assert dump(root) == rebuilt(root, scratch)
