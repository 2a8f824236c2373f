"""Runs each thread in an interpreter of its own, and always goes on with the one that is furthest behind.

A thread's clock is the turn of its next access. It may run far ahead of the others, in any tier, through code that
they cannot influence. Before it locks, waits or tests a shared flag, it lets them catch up.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from layoutviz.analysis.threads import construct_not_modelled
from layoutviz.engine.trace.plan.plan import Op, error_at
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.events import AccessLog, SoloPiece, Stretch, ThreadedPiece, TracePiece
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.tiers.threads.openmp import OpenMp
from layoutviz.engine.trace.tiers.threads.posix import Posix
from layoutviz.engine.trace.tiers.threads.strands import GIVE_WAY, Strand, Strands, Waiting
from layoutviz.errors import InputError

_GATHERED_ACCESSES = 1 << 13
_ACCESSES_IN_A_SPIN = 2  # a loop that makes more does some work besides
_NAMED_IN_A_DEADLOCK = 3


class _Test(NamedTuple):
    """A strand's look at a shared variable."""

    op: Op
    turn: int
    registers: list[list[int]] | None  # of all its calls, once it has come here twice in a row


class ThreadedRun:
    """Runs a kernel that uses threads. Its pieces say who made each access and when; none begins before the last."""

    def __init__(self, state: RunState, tuning: Tuning) -> None:
        self._state, self._strands = state, Strands(state, tuning, self._call)
        self._posix = Posix(self._strands)
        self._openmp = OpenMp(self._strands, self._posix)
        self._spinning: deque[Strand] = deque()
        self._latest_tests: dict[Strand, _Test] = {}
        # The accesses between two calls are often few. They are gathered, since each piece costs a fixed time.
        self._log: list[int] = []
        self._checks: list[tuple[Op, int]] = []
        self._stretches: list[Stretch] = []

    @property
    def effort_so_far(self) -> int:
        return sum(interpreter.effort_so_far for interpreter in self._strands.interpreters)

    def run(self) -> Iterator[TracePiece]:
        state, strands = self._state, self._strands
        strands.tell(state.thread, identity=1, member=0, team_size=1)
        first = strands.start(state.thread, state.kernel.function, None)
        try:
            while not self._has_program_ended(first) and (strand := strands.switch_to_next()):
                yield from self._resume(strand)
            yield from self._gathered()
            if not (first.has_ended or state.externals.exit_call):
                raise self._deadlock()
        finally:
            for strand in strands.live:
                strands.switch_to(strand)
                strand.steps.close()
            state.switch_to(first.thread)

    def _has_program_ended(self, first: Strand) -> bool:
        """After any other function than `main`, the threads that it has started go on for as long as they can."""
        has_returned = first.has_ended and first not in self._posix.exited
        return bool(self._state.externals.exit_call) or (has_returned and self._state.kernel.function.name == "main")

    def _resume(self, strand: Strand) -> Iterator[TracePiece]:
        """Lets a strand make its next piece, or run until it gives way."""
        piece = next(strand.steps, None)
        if len(self._log) > 3 * _GATHERED_ACCESSES:
            yield from self._gathered()
        if piece is None:
            self._strands.end(strand)
            self._note_progress(strand)
            return
        if piece is not GIVE_WAY:
            assert not isinstance(piece, ThreadedPiece)
            yield from self._passed_on(piece, strand)
        if not strand.waits_for:
            self._strands.make_ready(strand)

    # Pieces

    def _passed_on(self, piece: SoloPiece, strand: Strand) -> Iterator[TracePiece]:
        yield from self._gathered()
        stretch = Stretch(strand.thread.number, strand.turn, piece.length)
        strand.turn += stretch.accesses
        yield ThreadedPiece(piece, [stretch])

    def _gather(self, strand: Strand) -> None:
        """Takes over what the interpreter has logged."""
        state = self._state
        if accesses := state.logged_accesses:
            self._stretches.append(Stretch(strand.thread.number, strand.turn, accesses))
            strand.turn += accesses
            self._log += state.log
        self._checks += state.checks
        state.log, state.checks = [], []

    def _gathered(self) -> Iterator[TracePiece]:
        if self._log or self._checks:
            piece = ThreadedPiece(AccessLog.of(self._log, self._checks), self._stretches)
            self._log, self._checks, self._stretches = [], [], []
            yield piece

    # Calls

    def _call(self, call: Op, arguments: Sequence[int]) -> Waiting[int]:
        """Does what a `thread` operation asks for, once no other thread is behind this one."""
        strand = self._strands.running
        strand.call = call
        self._gather(strand)
        yield from self._strands.catch_up()
        if call.detail == "test" and self._is_spinning(strand, call):
            yield from self._strands.wait(self._spinning, "another thread to change what it keeps testing")
            self._latest_tests[strand] = self._latest_tests[strand]._replace(turn=strand.turn)
            return 0
        self._note_progress(strand, keeps_test=call.detail == "test")
        if call.detail == "test":
            return 0
        if call.detail == "refuse":
            raise _not_modelled(call.origin.callee or "")
        action = getattr(self._posix, call.detail, None) or getattr(self._openmp, call.detail)
        result = action(*arguments)
        if isinstance(result, Generator):
            result = yield from result
        return int(result or 0)

    def _is_spinning(self, strand: Strand, test: Op) -> bool:
        """Tells whether the strand has done nothing but come back to this test in the same state."""
        earlier = self._latest_tests.get(strand)
        is_back = earlier and earlier.op is test and strand.turn - earlier.turn <= _ACCESSES_IN_A_SPIN
        registers = strand.interpreter.all_registers() if is_back else None
        self._latest_tests[strand] = _Test(test, strand.turn, registers)
        return bool(earlier and registers and registers == earlier.registers)

    def _note_progress(self, strand: Strand, *, keeps_test: bool = False) -> None:
        """Lets those that spin look again, since this strand may have changed something."""
        if not keeps_test:
            self._latest_tests.pop(strand, None)
        self._strands.wake_all(self._spinning)

    def _deadlock(self) -> InputError:
        """Returns the error for when all threads wait. Those that only wait for others to end are named last."""
        stuck = sorted(self._strands.live, key=lambda strand: (strand.waits_for.endswith("end"), strand.thread.number))
        reasons = []
        for strand in stuck[:_NAMED_IN_A_DEADLOCK]:
            assert strand.call
            reasons.append(f"thread {strand.thread.number} waits at {strand.call.origin.where} for {strand.waits_for}")
        if len(stuck) > len(reasons):
            reasons.append(f"{len(stuck) - len(reasons)} more wait too")
        assert stuck[0].call
        return error_at(stuck[0].call.origin, stuck[0].interpreter.function, f"deadlock: {'; '.join(reasons)}")


def _not_modelled(name: str) -> InputError:
    is_openmp = "OpenMP" in construct_not_modelled(name)
    way_out = "; -fno-openmp reads the code without its pragmas" if is_openmp else ""
    return InputError(f"layoutviz has no model of {construct_not_modelled(name)}{way_out}")
