"""Puts one piece of work on another core."""

from __future__ import annotations

import os
import pickle
import select
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from layoutviz import process

Result = TypeVar("Result")
_POLL_SECONDS = 0.02


def can_fork() -> bool:
    """Only a process of our own, and only while it has one thread, whose locks are all free."""
    return process.may_fork() and threading.active_count() == 1


@contextmanager
def in_thread(work: Callable[[], Result]) -> Iterator[Callable[[], Result | None]]:
    """For work that is all in long NumPy calls, which let go of Python's lock."""
    with ThreadPoolExecutor(1) as thread:
        yield thread.submit(work).result


@contextmanager
def in_fork(checkpoint: Callable[[], None], work: Callable[[], Result]) -> Iterator[Callable[[], Result | None]]:
    """The result is None if the child fails; doing the work here instead will then show why."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            process.become_helper()
            os.close(reading)
            with open(writing, "wb") as answer:
                pickle.dump(work(), answer)
        finally:
            os._exit(0)
    os.close(writing)

    def wait() -> Result | None:
        while not select.select([pipe], [], [], _POLL_SECONDS)[0]:
            checkpoint()
        try:
            result: Result = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            return None
        return result

    with open(reading, "rb") as pipe:
        try:
            yield wait
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
