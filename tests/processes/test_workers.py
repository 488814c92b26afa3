"""A build outlives its workers, whenever they die."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests.support.clients import COMMAND, eventually
from tests.support.projects import dump, rebuilt

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(psutil.Process().cpu_affinity()) < 2, reason="needs workers and /proc"
)


@pytest.fixture
def builder(large):
    with psutil.Popen([COMMAND, "init", large], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        yield process
        if process.poll() is None:
            process.kill()


def first_worker(builder):
    """Polls /proc without a pause, to see it before the second one has started."""
    children = Path(f"/proc/{builder.pid}/task/{builder.pid}/children")
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        for pid in children.read_text().split():
            if b"--multiprocessing-fork" in Path(f"/proc/{pid}/cmdline").read_bytes():
                return psutil.Process(int(pid))
    pytest.fail("no worker started")


def assert_build_is_whole(builder, large, scratch):
    output, errors = builder.communicate(timeout=60)
    assert (builder.returncode, errors) == (0, b""), output
    assert json.loads(output)["totalFiles"] == 800
    assert dump(large) == rebuilt(large, scratch)


def test_a_worker_dies_as_it_starts(builder, large, scratch):
    first_worker(builder).kill()
    assert_build_is_whole(builder, large, scratch)


def test_a_worker_dies_with_half_of_its_reply_sent(builder, large, scratch):
    worker = first_worker(builder)
    eventually(lambda: worker.num_threads() > 1)  # It has started up.
    # A reply is larger than a pipe holds, so with nobody reading, the worker stops in the middle of it.
    builder.suspend()
    eventually(lambda: worker.status() == psutil.STATUS_SLEEPING and worker.cpu_percent(0.2) == 0)
    for each in builder.children():
        if "--multiprocessing-fork" in each.cmdline():
            each.kill()
    builder.resume()
    assert_build_is_whole(builder, large, scratch)
