"""The sets of a level after any access of a block: its contents at the start, with the block's events applied."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.events import EMPTY
from layoutviz.engine.machine.indexing import set_of
from layoutviz.engine.machine.machine import LevelContents
from layoutviz.engine.machine.observers.logs import ACCESS, HIT, KIND, LINE, VICTIM, WRITE
from layoutviz.engine.machine.policies import policy_of
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.targets.model import CacheLevel


@dataclass(frozen=True)
class Way:
    """A way that holds a line."""

    line: int
    is_dirty: bool
    age: int  # 0 for the newest: by its fill if the policy `ages_from_fill`, and else by its last touch


class _ReplayedSet:
    """One set. It decides nothing: the events say what hit and what was evicted."""

    def __init__(self, contents: LevelContents, number: int, level: CacheLevel) -> None:
        at = int(np.searchsorted(contents.sets, number))
        lines = contents.lines[at]
        self._policy, self._way_count = policy_of(level), level.ways
        self._by_way: list[int] = lines.tolist()
        self._newest_first = [line for line in lines[np.argsort(-contents.newness[at])].tolist() if line != EMPTY]
        self._dirty = set(lines[contents.dirty[at]].tolist())

    def apply(self, kind: int, line: int, victim: int) -> bool:
        """Applies an event, and tells whether that writes something to the level below."""
        order = self._newest_first
        if kind == WRITE:
            if line in order:
                self._dirty.add(line)
            return line not in self._dirty
        if kind == HIT:
            if not self._policy.ages_from_fill:
                order.remove(line)
                order.insert(0, line)
            return False
        if not self._policy.is_recency_order:
            self._by_way[self._by_way.index(victim)] = line
        if victim != EMPTY:
            del order[-1 if order[-1] == victim else order.index(victim)]  # a search is slow in a large set
        order.insert(0, line)
        was_dirty = victim in self._dirty
        self._dirty.discard(victim)
        return was_dirty

    def ways(self, most: int) -> list[Way | None]:
        if self._policy.is_recency_order:
            held = [Way(line, line in self._dirty, age) for age, line in enumerate(self._newest_first[:most])]
            return [*held, *[None] * (min(most, self._way_count) - len(held))]
        ages = {line: age for age, line in enumerate(self._newest_first)}
        return [None if line == EMPTY else Way(line, line in self._dirty, ages[line]) for line in self._by_way[:most]]


class SetTable:
    """Replays a block's events. Going on costs only the events in between; going back starts the block again."""

    def __init__(self, level: CacheLevel, contents: LevelContents, events: Ints) -> None:
        self._level, self._contents = level, contents
        self._accesses = events[ACCESS]
        self._events = np.vstack([set_of(events[LINE], level), events[[KIND, LINE, VICTIM]]]).T.tolist()
        self._sets: dict[int, _ReplayedSet] = {}
        self._done = 0

    def _set(self, number: int) -> _ReplayedSet:
        if number not in self._sets:
            self._sets[number] = _ReplayedSet(self._contents, number, self._level)
        return self._sets[number]

    def go_through(self, access: int) -> list[bool]:
        """Applies the events up to that access's last, and tells for each whether it writes to the level below."""
        stop = int(np.searchsorted(self._accesses, access, side="right"))
        if stop < self._done:
            self._sets, self._done = {}, 0
        events, self._done = self._events[self._done : stop], stop
        return [self._set(number).apply(kind, line, victim) for number, kind, line, victim in events]

    def ways(self, number: int, most: int = 1 << 62) -> list[Way | None]:
        """Returns a set's ways, with None for an empty one. Under LRU the most recently used come first."""
        return self._set(number).ways(most)


Table = SetTable  # FORWARD
