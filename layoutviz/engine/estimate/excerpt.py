"""A stretch of a long trace that passes for a trace."""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.engine.streams.series import Folded
from layoutviz.engine.trace.trace import Trace


class Excerpt(Trace):
    """The middle of `whole`, found without expanding what lies before it."""

    def __init__(self, whole: Trace, length: int) -> None:
        vars(self).update(vars(whole))
        found = next(whole.windows([max(whole.length - length, 0) // 2], min(length, whole.length)))
        self._accesses, self._kept = found or next(whole.windows([0], min(length, whole.length))), {}

    @property
    def length(self) -> int:
        return len(self._accesses)

    def folded(self) -> Iterator[Folded]:
        return iter([self._accesses])
