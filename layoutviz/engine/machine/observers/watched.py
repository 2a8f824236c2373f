"""Cache levels whose contents can be read, and what happens to the last of them, access by access."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from layoutviz.engine.machine.cache.hierarchy import feed
from layoutviz.engine.machine.cache.level import Level
from layoutviz.engine.machine.cache.policies import EMPTY, Fifo, PeeledLru
from layoutviz.engine.machine.cache.traffic import traffic_of
from layoutviz.engine.machine.short_cuts.apply import ShortCuts
from layoutviz.engine.numpy_helpers import Array, Bools, Ints
from layoutviz.engine.progress import Checkpoint, Odometer
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.series import Folded
from layoutviz.targets.model import CacheLevel

# An event's kind is one of these, or the class of a miss. A write is a store, or a write-back from above.
HIT, WRITE = 3, 4
ACCESS, KIND, LINE, ADDRESS, VICTIM = range(5)  # the rows of a table of events


@dataclass(frozen=True)
class Contents:
    """Of some sets, by set and way. LRU keeps no ways, only an order, so its lines come in any."""

    sets: Ints  # ascending
    lines: Ints
    dirty: Bools
    times: Ints  # greater is newer: by its fill under FIFO, and otherwise by its last touch


def _no_owners(addresses: Array) -> Array:
    return np.zeros(len(addresses), np.int64)


class _OpenLevel(Level):
    def contents(self, sets: Ints) -> Contents:
        policy = self._sets
        lines = (policy.lines[:, sets].T if policy else self._classifier.held()[None, :]).astype(np.int64)
        is_held, ways = lines != EMPTY, np.arange(lines.shape[1])
        dirty, times = np.zeros(lines.shape, bool), np.zeros(lines.shape, np.int64)
        slots = self.table.slots(lines[is_held])
        dirty[is_held] = self.table.dirty[slots]
        if isinstance(policy, Fifo):
            times += (ways - policy.fills[sets, None]) % len(ways)
        elif self.geometry.policy == "lru":  # skipped periods leave the order exact, but not the times
            times += -ways if isinstance(policy, PeeledLru) else ways
        else:
            times[is_held] = self.table.last_touch[slots]
        return Contents(sets, lines, dirty, times)


class Watched:
    """The levels down to the one that is watched."""

    def __init__(self, chain: Sequence[CacheLevel], *, is_tlb: bool) -> None:
        self._is_tlb, below = is_tlb, (*chain[1:], chain[-1])
        self._levels = [_OpenLevel(own, not depth, below[depth].line, _no_owners) for depth, own in enumerate(chain)]

    def copy(self) -> Watched:
        return deepcopy(self)

    @property
    def nbytes(self) -> int:
        """Roughly."""
        return sum(16 * len(level.table.last_touch) + 16 * level.geometry.lines for level in self._levels)

    def contents(self, sets: Ints) -> Contents:
        return self._levels[-1].contents(sets)

    def totals(self) -> Ints:
        """So far, by the kind of event; in the place of writes, the write-backs that the level has made."""
        own = self._levels[-1].counts()
        return np.array([own.compulsory, own.capacity, own.conflict, own.accesses - own.misses, own.writebacks])

    def run(self, accesses: Chunk) -> None:
        if len(accesses):
            feed(self._levels, [accesses])

    def run_long(self, stream: Iterable[Folded], length: int, checkpoint: Checkpoint, *, shorten: bool) -> None:
        """The short cuts leave the same lines in the same order, as dirty, and the same counts."""
        cuts = ShortCuts([level.geometry for level in self._levels], True, self._is_tlb, has_runs=shorten)
        cuts.run(stream, self._levels, partial(feed, self._levels, as_loads=self._is_tlb), Odometer(checkpoint, length))

    def events(self, accesses: Chunk) -> Iterator[Ints]:
        """Tables of what they do to the last level, in order. The totals are of no use afterwards.

        A touch's weight goes down the levels with it, and with the write-back that it causes. So here it carries the
        access's number.
        """
        *above, last = self._levels
        numbered = replace(accesses, weight=np.arange(len(accesses)))
        for asked in traffic_of([numbered], self._levels[0].geometry.line):
            for level in above:
                asked = next(level.feed([asked])).below
            done, writes, count = next(last.feed([asked])), asked.writes, len(asked.lines)
            table = np.full((5, count + len(writes.lines)), EMPTY, np.int64)
            touched, written = table[:, :count], table[:, count:]
            touched[ACCESS], touched[KIND], touched[LINE], touched[ADDRESS] = (
                asked.weights, HIT, asked.lines, asked.address
            )  # fmt: skip
            touched[KIND, done.missed], touched[VICTIM, done.missed] = done.classes, done.victims
            written[ACCESS] = writes.weights if above else touched[ACCESS].take(writes.times - 1)
            written[KIND], written[LINE] = WRITE, writes.lines
            yield table[:, np.lexsort((np.append(2 * np.arange(count) + 1, 2 * writes.times), table[ACCESS]))]
