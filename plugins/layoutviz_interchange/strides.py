"""A quick model that says which orders are worth simulating."""

from __future__ import annotations

from itertools import permutations

from layoutviz.plugin.nests import Nest

Order = tuple[str, ...]
_MOST_LOOPS = 4
_FEW_TRIPS = 4


class StrideModel:
    """A loop's price is the number of new cache lines that one of its steps reaches."""

    def __init__(self, nest: Nest, line: int) -> None:
        strides = [nest.strides(access) for access in nest.accesses]
        self._nest = nest
        self.prices = {
            loop: sum(1 if (step := own[loop]) is None else min(abs(step) / line, 1) for own in strides)
            for loop in nest.loops
        }
        self._has_far_steps = {
            loop: any((step := own[loop]) is None or abs(step) >= line for own in strides) for loop in nest.loops
        }
        self.movable = self._movable()

    def _movable(self) -> Order:
        """Loops that only repeat the rest stay outside, and those over a few neighbours stay inside."""
        loops = [loop for loop in self._nest.loops if self._nest.most_trips(loop) not in (0, 1)]
        while loops and not self.prices[loops[0]]:
            loops.pop(0)
        while len(loops) > 2 and (self._nest.most_trips(loops[-1]) or _FEW_TRIPS + 1) <= _FEW_TRIPS:
            loops.pop()
        return tuple(loops[-_MOST_LOOPS:])

    def rank(self, order: Order) -> list[float]:
        """Lower is better. The innermost loop counts most."""
        return [self.prices[loop] for loop in reversed(order)]

    def orders(self) -> list[Order]:
        """All the others, the most promising first."""
        return sorted(list(permutations(self.movable))[1:], key=self.rank)

    def is_promising(self, order: Order) -> bool:
        """A tie can still go either way where the innermost loop jumps from line to line."""
        new, old = self.rank(order), self.rank(self.movable)
        return new < old or (new[0] <= old[0] and self._has_far_steps[self.movable[-1]])
