"""Watches one level touch by touch, for the pictures."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.arrays import Array, Bools, Ints
from layoutviz.engine.cache.classify import CONFLICT, Classifier
from layoutviz.engine.cache.line_table import LineTable
from layoutviz.engine.cache.policies import sets_for
from layoutviz.engine.cache.traffic import Traffic, Writes, traffic_of
from layoutviz.engine.chunk import Chunk
from layoutviz.engine.runs import Runs
from layoutviz.targets.model import CacheLevel

ACCESSES, MISSES, CONFLICTS = "accesses", "misses", "conflict misses"
_NO_WRITES = Writes(np.zeros(0, np.int64), np.zeros(0, np.int64))  # they neither fetch a line nor make it recent


@dataclass(frozen=True)
class Touches:
    lines: Ints
    address: Array
    site: Array
    counted: Bools  # those that the probe looks for

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, which: slice | Ints) -> Touches:
        return Touches(self.lines[which], self.address[which], self.site[which], self.counted[which])


class Probe:
    """On the last of its levels. They start empty, and keep their contents from one call to the next."""

    def __init__(self, levels: Sequence[CacheLevel], looks_for: str = ACCESSES) -> None:
        self._levels, self._looks_for = levels, looks_for
        self._sets = [sets_for(level) for level in (levels[:-1] if looks_for == ACCESSES else levels)]
        self._classifier = Classifier(LineTable(), levels[-1].lines)

    def warm(self, stream: Iterable[Chunk | Runs]) -> None:
        deque(self.touches(stream), 0)

    def touches(self, stream: Iterable[Chunk | Runs]) -> Iterator[Touches]:
        for asked in traffic_of(stream, self._levels[0].line):
            for depth in range(len(self._levels) - 1):
                asked = self._missed(asked, depth) if len(asked.lines) else asked
            if len(asked.lines):
                yield Touches(asked.lines.astype(np.int64), asked.address, asked.site, self._counted(asked.lines))

    def _missed(self, asked: Traffic, depth: int) -> Traffic:
        missed = self._sets[depth].access(asked.lines)[0]
        below = Traffic(asked.lines.take(missed), asked.address.take(missed), asked.site.take(missed), 1, _NO_WRITES)
        return below.in_lines(self._levels[depth].line, self._levels[depth + 1].line)

    def _counted(self, lines: Array) -> Bools:
        counted = np.full(len(lines), self._looks_for == ACCESSES)
        if self._looks_for != ACCESSES:
            missed = self._sets[-1].access(lines)[0]
            counted[missed] = self._looks_for == MISSES or self._classifier.classify(lines, missed, 1) == CONFLICT
        return counted
