import multiprocessing
import os
import signal
import sys
import time

import pytest

from layoutviz.study.live.snapshot import Request
from layoutviz.study.live.worker import Worker
from layoutviz.study.settings import Settings

ENDLESSLY_LARGE = Request(Settings("example:transpose", args={"N": 300_000}))
SMALL = Request(Settings("example:transpose", args={"N": 8}))


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.close()
    assert not multiprocessing.active_children()


def answers(worker):
    snapshots, deadline = [], time.monotonic() + 60
    while worker.busy and time.monotonic() < deadline:
        snapshots += filter(None, [worker.poll()])
        time.sleep(0.005)
    return snapshots


def test_a_newer_request_cancels_the_older_without_losing_the_process(worker):
    worker.submit(SMALL)
    answers(worker)
    (child,) = multiprocessing.active_children()
    for request in (ENDLESSLY_LARGE, ENDLESSLY_LARGE, SMALL):
        worker.submit(request)
    assert [snapshot.results.report.before.loads for snapshot in answers(worker)] == [64]
    assert multiprocessing.active_children() == [child]


def test_a_crash_is_a_message_and_the_next_request_works(worker):
    worker.submit(ENDLESSLY_LARGE)
    multiprocessing.active_children()[0].kill()
    assert "stopped unexpectedly" in answers(worker)[0].error
    worker.submit(SMALL)
    assert answers(worker)[0].results.report.before.loads == 64


@pytest.mark.skipif(sys.platform == "win32", reason="needs signal masks")
def test_ctrl_c_at_any_moment_of_its_start_is_left_to_the_parent(capfd):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it in background jobs
    worker = Worker()
    signal.signal(signal.SIGINT, before)
    try:
        (child,) = multiprocessing.active_children()
        worker.submit(SMALL)
        while not (answer := worker.poll()):
            os.kill(child.pid, signal.SIGINT)
            time.sleep(0.01)
    finally:
        worker.close()
    assert (answer.error, capfd.readouterr().err) == ("", "")
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])
