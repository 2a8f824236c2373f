"""Puts work on a second core: in a thread, where it is all long NumPy calls, or else in a forked process."""

from __future__ import annotations

import os
import pickle
import select
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from layoutviz import process

_Answer = TypeVar("_Answer")
_READ_AHEAD = 3  # items
_POLL_SECONDS = 0.02


def can_fork() -> bool:
    """Tells whether this process is layoutviz's own and has one thread, so that a child would find no lock held."""
    return process.may_fork() and threading.active_count() == 1


@contextmanager
def in_thread(work: Callable[[], _Answer]) -> Iterator[Callable[[], _Answer | None]]:
    """Starts `work` in a thread, and gives a function that waits for its result."""
    with ThreadPoolExecutor(1) as thread:
        yield thread.submit(work).result


@contextmanager
def in_fork(checkpoint: Callable[[], None], work: Callable[[], _Answer]) -> Iterator[Callable[[], _Answer | None]]:
    """Starts `work` in a child process, and gives a function that waits for its result.

    That returns None if the child fails; doing the work here instead will then show why.
    """
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            process.become_helper()
            os.close(reading)
            with open(writing, "wb") as answer:
                pickle.dump(work(), answer)
        finally:
            os._exit(0)
    os.close(writing)

    def wait() -> _Answer | None:
        while not select.select([pipe], [], [], _POLL_SECONDS)[0]:
            checkpoint()
        try:
            result: _Answer = pickle.load(pipe)
        except (EOFError, pickle.UnpicklingError):
            return None
        return result

    with open(reading, "rb") as pipe:
        try:
            yield wait
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def made_ahead(stream: Iterator[_Answer]) -> Iterator[_Answer]:
    """Yields the same items, made a few ahead by a thread of their own. What the stream raises is raised here."""
    with ThreadPoolExecutor(1) as thread:
        coming = deque(thread.submit(next, stream, None) for _ in range(_READ_AHEAD))
        try:
            while (item := coming.popleft().result()) is not None:
                coming.append(thread.submit(next, stream, None))
                yield item
        finally:
            for future in coming:
                future.cancel()
