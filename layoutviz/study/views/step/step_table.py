"""The sets of a level after any access of a block: its contents at the start, with the engine's events applied."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.machine.cache.policies import EMPTY
from layoutviz.engine.machine.observers.watched import ACCESS, HIT, KIND, LINE, VICTIM, WRITE, Contents
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.targets.model import CacheLevel


@dataclass(frozen=True)
class Way:
    line: int
    is_dirty: bool
    age: int  # 0 for the newest: by its fill under FIFO, and otherwise by its last touch


class _Set:
    def __init__(self, contents: Contents, number: int, level: CacheLevel) -> None:
        at = int(np.searchsorted(contents.sets, number))
        lines, self._level = contents.lines[at], level
        self.lines: list[int] = lines.tolist()  # by way
        self.order = [line for line in lines[np.argsort(-contents.times[at])].tolist() if line != EMPTY]
        self.dirty = set(lines[contents.dirty[at]].tolist())

    def apply(self, kind: int, line: int, victim: int) -> bool:
        """Whether something is written to the level below."""
        if kind == WRITE:
            if line in self.order:
                self.dirty.add(line)
            return line not in self.dirty
        if kind == HIT:
            if self._level.policy != "fifo":
                self.order.remove(line)
                self.order.insert(0, line)
            return False
        if self._level.policy != "lru":
            self.lines[self.lines.index(victim)] = line
        if victim != EMPTY:
            del self.order[-1 if self.order[-1] == victim else self.order.index(victim)]
        self.order.insert(0, line)
        was_dirty = victim in self.dirty
        self.dirty.discard(victim)
        return was_dirty

    def ways(self, most: int) -> list[Way | None]:
        if self._level.policy == "lru":
            held = [Way(line, line in self.dirty, age) for age, line in enumerate(self.order[:most])]
            return [*held, *[None] * (min(most, self._level.ways) - len(held))]
        ages = {line: age for age, line in enumerate(self.order)}
        return [None if line == EMPTY else Way(line, line in self.dirty, ages[line]) for line in self.lines[:most]]


class Table:
    """Going on costs only the events in between; going back starts the block again."""

    def __init__(self, level: CacheLevel, contents: Contents, events: Ints) -> None:
        self._level, self._contents, self._accesses = level, contents, events[ACCESS]
        self._events: list[list[int]] = events[[KIND, LINE, VICTIM]].T.tolist()
        self._sets: dict[int, _Set] = {}
        self._done = 0

    def _set(self, number: int) -> _Set:
        if number not in self._sets:
            self._sets[number] = _Set(self._contents, number, self._level)
        return self._sets[number]

    def go_through(self, access: int) -> list[bool]:
        """For each event that it applies, whether that writes to the level below."""
        stop, sets = int(np.searchsorted(self._accesses, access, side="right")), self._level.sets
        if stop < self._done:
            self._sets, self._done = {}, 0
        events, self._done = self._events[self._done : stop], stop
        return [self._set(line % sets).apply(kind, line, victim) for kind, line, victim in events]

    def ways(self, number: int, most: int = 1 << 62) -> list[Way | None]:
        """None for an empty way. Under LRU they go from the most recently used to the least."""
        return self._set(number).ways(most)
