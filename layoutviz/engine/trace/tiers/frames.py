"""What the interpreter keeps for each running call and loop, with the watchdog that stops an endless loop."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, pairwise

from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts
from layoutviz.engine.trace.plan.plan import Edge, PlanNode, Register
from layoutviz.engine.trace.tiers.lanes import Lanes, last_lane
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import signed

NEVER = 1 << 62
LOOKS_PER_LIMIT = 4
_DOUBLING_ITERATIONS = 64  # a loop that doubles or halves a value ends by then, however heavy its body
_MOST_ITERATIONS = 1 << 40


@dataclass(slots=True, eq=False)
class LoopRun:
    """One execution of a loop, from its entry to its exit. Times are in the interpreter's effort."""

    start: int
    start_volume: int
    next_batch: int  # when to try a batch
    next_look: int  # when to ask the watchdog
    iterations: int = 0
    watchdog: Watchdog | None = None
    stop: int = NEVER  # after so many iterations the interpreter calls `_at_stop`
    jumped: int = 0  # further iterations, which were not run


@dataclass(slots=True)
class Frame:
    """One running call of a routine, with its registers."""

    facts: RoutineFacts
    registers: list[int]
    node: PlanNode  # in a caller's frame, the one that made the call
    start: int  # the effort at its entry
    loops: dict[PlanNode, LoopRun] = field(default_factory=dict)  # the latest run of each, by header

    def as_lane(self) -> Lanes:
        """Returns the registers as one lane, for a batch to start from."""
        return Lanes(1, self.registers.__getitem__)

    def assign(self, values: Mapping[Register, int]) -> None:
        for register, value in values.items():
            self.registers[register] = value

    def resume_after(self, facts: LoopFacts, lanes: Lanes, leaving: Edge | None) -> None:
        """Takes a loop's results from the last of a batch's lanes, and sets the phis of its exit, if it took one."""
        self.assign({register: last_lane(lanes.get(register, 0)) for register in facts.live_out})
        if leaving:
            self.assign({phi: self.registers[source] for phi, source in leaving.moves})


def calls_below_top(stack: list[Frame]) -> Iterator[Instruction]:
    """Yields the calls that led to the running function, the innermost first."""
    for frame in islice(reversed(stack), 1, None):
        if frame.node.call:
            yield frame.node.call.origin


class Watchdog:
    """Tells a long loop from an endless one. It may go on as long as the sides of some exit test come closer."""

    def __init__(self, facts: LoopFacts) -> None:
        self._comparisons = facts.comparisons
        self._looks: list[tuple[int, list[int]]] = []

    def gives_up(self, iterations: int, value_of: Callable[[Register], int]) -> bool:
        """Takes another look at the loop's registers, and returns whether it seems endless."""
        gaps = [abs(signed(value_of(op.args[0]) - value_of(op.args[1]), op.bits)) for op in self._comparisons]
        self._looks.append((iterations, gaps))
        if len(self._looks) < LOOKS_PER_LIMIT or iterations <= _DOUBLING_ITERATIONS:
            return False
        return not any(map(self._closes, range(len(gaps))))

    def _closes(self, test: int) -> bool:
        """Tells whether an exit test's gap shrinks fast enough to reach 0 within `_MOST_ITERATIONS`."""
        gaps = [gaps[test] for _, gaps in self._looks]
        if not all(later < earlier for earlier, later in pairwise(gaps)):
            return False
        (first_iteration, _), (last_iteration, _) = self._looks[0], self._looks[-1]
        iterations_watched = last_iteration - first_iteration
        gap_closed, gap_left = gaps[0] - gaps[-1], gaps[-1]
        return gap_left * iterations_watched < _MOST_ITERATIONS * gap_closed
