"""Runs the stages of a stream on several cores. NumPy lets go of Python's lock while it works."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")
THREADED_CHUNKS = 4  # chunks at a time: on shorter arrays, handing Python's lock over costs what a thread gains
_DEPTH = 3


def ahead(stream: Iterator[Item]) -> Iterator[Item]:
    """The same items, made a few ahead by a thread of their own. What the stream raises is raised here."""
    with ThreadPoolExecutor(1) as thread:
        coming = deque(thread.submit(next, stream, None) for _ in range(_DEPTH))
        try:
            while (item := coming.popleft().result()) is not None:
                coming.append(thread.submit(next, stream, None))
                yield item
        finally:
            for future in coming:
                future.cancel()


def mapped(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, with the work on the next few items under way in other threads."""
    # Freeing one large block makes glibc keep the memory of smaller ones, instead of faulting it in again each time.
    np.empty(31 << 20, np.uint8)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _DEPTH)) as threads:
        coming: deque[Future[Result]] = deque()
        for item in items:
            coming.append(threads.submit(work, item))
            if len(coming) > _DEPTH:
                yield coming.popleft().result()
        while coming:
            yield coming.popleft().result()
