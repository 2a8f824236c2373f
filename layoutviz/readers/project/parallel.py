"""Runs compilers on all cores."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[float], None]  # is told which share of the work is done; it raises to cancel
_POLL_SECONDS = 0.05


def no_progress(share: float) -> None:
    """Does nothing: it serves work that nobody watches."""


def in_parallel(
    work: Callable[[Item], Result], items: Sequence[Item], progress: Progress = no_progress
) -> list[Result]:
    """Returns `work(item)` for each item, in order. The first failure is raised, and no more work starts after it.

    `progress` is called often, in this thread. For a checkpoint, give `partial(reach, checkpoint)`.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    threads = ThreadPoolExecutor(cores or 1)
    try:
        futures = [threads.submit(work, item) for item in items]
        running = set(futures)
        while running:
            progress(1 - len(running) / len(futures))
            done, running = wait(running, _POLL_SECONDS, FIRST_EXCEPTION)
            if any(future.exception() for future in done):
                break
        results = [future.result() for future in futures]
    except BaseException:
        threads.shutdown(wait=False, cancel_futures=True)
        raise
    threads.shutdown()  # the engine forks only where no other thread is left
    return results
