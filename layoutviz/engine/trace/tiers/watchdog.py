"""Tells a long loop from one that never ends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from layoutviz.engine.trace.plan.loop_facts import LoopFacts
from layoutviz.ir.values import signed

LOOKS_PER_LIMIT = 4
_DOUBLING_ITERATIONS = 64  # a loop that doubles or halves a value ends by then, however heavy its body
_MOST_ITERATIONS = 1 << 40


class Watchdog:
    """Looks at one running loop now and then. It may go on as long as some exit test keeps coming closer."""

    def __init__(self, facts: LoopFacts) -> None:
        self._comparisons = facts.comparisons
        self._looks: list[tuple[int, list[int]]] = []

    def gives_up(self, iterations: int, registers: Sequence[int] | Mapping[int, int]) -> bool:
        gaps = [abs(signed(registers[op.args[0]] - registers[op.args[1]], op.bits)) for op in self._comparisons]
        self._looks.append((iterations, gaps))
        if len(self._looks) < LOOKS_PER_LIMIT or iterations <= _DOUBLING_ITERATIONS:
            return False
        return not any(map(self._closes, range(len(gaps))))

    def _closes(self, test: int) -> bool:
        gaps = [gaps[test] for _, gaps in self._looks]
        if not all(later < earlier for earlier, later in pairwise(gaps)):
            return False
        return gaps[-1] * (self._looks[-1][0] - self._looks[0][0]) < _MOST_ITERATIONS * (gaps[0] - gaps[-1])
