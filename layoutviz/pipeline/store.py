"""Remembers results, so that each is worked out once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Key(Generic[Result]):
    """Names a result, and gives its type: `COUNTS = Key[list[LevelCounts]]("counts")`.

    `details` are whatever else the result depends on, such as a stage and a cache level.
    """

    name: str
    details: tuple[Hashable, ...] = ()

    def of(self, *details: Hashable) -> Key[Result]:
        return Key(self.name, details)


class Store:
    """Keeps results by their keys. Work that raises, as cancelled work does, leaves nothing in it.

    With a `limit` it keeps that many exact results and that many estimates, and drops those unused for longest. A
    dragged slider makes many estimates, which thus never push out a result that was slow to get.
    """

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit
        self._exact: dict[Key[Any], Any] = {}  # the most recently used comes last
        self._estimates: dict[Key[Any], Any] = {}

    def __contains__(self, key: Key[Any]) -> bool:
        return key in self._exact or key in self._estimates

    def get(self, key: Key[Result], work_out: Callable[[], Result], *, is_estimate: bool = False) -> Result:
        """Returns the result, and calls `work_out` only if it is not known yet."""
        if key not in self:
            self.put(key, work_out(), is_estimate=is_estimate)
        return self._use(key)

    def peek(self, key: Key[Result]) -> Result | None:
        """Returns the result if it is known, and starts no work."""
        return self._use(key) if key in self else None

    def put(self, key: Key[Result], result: Result, *, is_estimate: bool = False) -> None:
        results = self._estimates if is_estimate else self._exact
        results[key] = result
        if self._limit and len(results) > self._limit:
            del results[next(iter(results))]

    def _use(self, key: Key[Result]) -> Result:
        results = self._exact if key in self._exact else self._estimates
        if self._limit:
            results[key] = results.pop(key)
        result: Result = results[key]
        return result
