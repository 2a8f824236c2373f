"""Runs the stages of a stream on several cores. NumPy lets go of Python's lock while it works."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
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
