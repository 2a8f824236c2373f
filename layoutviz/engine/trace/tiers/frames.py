"""What the interpreter keeps for each running call and loop, with the watchdog that stops an endless loop."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts
from layoutviz.engine.trace.plan.plan import Edge, PlanNode, Register, error_at
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.lanes import Lanes, last_lane
from layoutviz.errors import EndlessError, InputError
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import signed

NEVER = 1 << 62
MAX_CALL_DEPTH = 100_000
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
    next_compile: int = NEVER  # when to consider compiling it
    start_passed: int = 0  # the accesses that had been passed in runs at its entry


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


def check_unstructured_cycles(state: RunState, stack: Sequence[Frame], effort: int) -> int:
    """Holds recursion and irreducible cycles to a plain limit, since they have no exit tests to watch.

    It returns the effort that the outermost of them has taken, or 0 if there is none.
    """
    depths = Counter(frame.facts.routine.function for frame in stack)
    cycling = (frame for frame in stack if not frame.facts.batchable or depths[frame.facts.routine.function] > 1)
    spent = next((effort - frame.start for frame in cycling), 0)
    if spent > 4 * state.kernel.loop_limit:
        top = stack[-1]
        cause = _endless(state, "recursion" if top.facts.batchable else "cycle")
        raise error_at(top.node.origin, top.facts.routine.function, cause, EndlessError)
    return spent


def endless_loop(state: RunState, routine: RoutineFacts, header: PlanNode) -> InputError:
    """Returns the error for a loop that the watchdog has given up."""
    loop = routine.loop_at[header]
    exits = routine.flow.exits(loop)
    test = (exits[0][0] if exits else loop.latches[0]).origin
    return error_at(test, routine.routine.function, _endless(state, "loop"), EndlessError)


def _endless(state: RunState, what: str) -> str:
    invented = state.memory.unknowns.filled_objects
    advice = f"give the contents of {', '.join(invented[:3])} with --data" if invented else "check its arguments"
    return f"this {what} does not seem to end: {advice}, or raise --loop-limit from {state.kernel.loop_limit:,}"


def too_deep(limit: int) -> InputError:
    return InputError(f"calls nest deeper than the limit of {limit:,}")


def failure_at(error: BaseException, instruction: Instruction, function: Function) -> InputError:
    """Returns an `InputError` or a division by zero as an error at this instruction, unless it has its place."""
    if not isinstance(error, InputError):
        return error_at(instruction, function, "division by zero; are the arguments right?")
    is_placed = error.instruction is not None or isinstance(error, EndlessError)
    return error if is_placed else error_at(instruction, function, error.cause)
