"""What OpenMP's runtime does for the code that clang makes of the pragmas.

Each public method is an action of `analysis/threads.py`.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from layoutviz.engine.trace.state.run_state import ThreadState
from layoutviz.engine.trace.tiers.threads.posix import Posix
from layoutviz.engine.trace.tiers.threads.schedules import Schedule, shared_chunks, static_chunks
from layoutviz.engine.trace.tiers.threads.strands import Strand, Strands, Waiting
from layoutviz.ir.values import signed

_FLAG_BITS = 32  # of the variable that tells a member that it has the last iteration
_UNDER_A_LOCK = 1  # the way of combining a reduction that the runtime asks for
_REDUCTION_LOCK = 1  # an address that no object has
_NAMED_SCHEDULES = {1: Schedule.STATIC_CHUNKS, 2: Schedule.DYNAMIC, 3: Schedule.GUIDED, 4: Schedule.AUTO}


@dataclass
class _Team:
    size: int
    is_in_parallel: bool = False  # it, or a team round it, has several threads
    at_barrier: deque[Strand] = field(default_factory=deque)
    singles_taken: int = 0
    loops: dict[int, tuple[Iterator[range], int]] = field(default_factory=dict)  # with the members still to begin each


@dataclass
class _Member:
    """One thread in one team."""

    team: _Team
    number: int = 0
    singles_seen: int = 0
    loops_begun: int = 0
    counters: range = range(0)  # of the loop that is being handed out
    chunks: Iterator[range] = field(default_factory=lambda: iter(()))
    next_team_size: int = 0


class OpenMp:
    """Parallel regions, and the constructs inside them. A region inside another has one thread."""

    def __init__(self, strands: Strands, posix: Posix) -> None:
        self._strands, self._posix = strands, posix
        self._memberships: dict[Strand, list[_Member]] = defaultdict(lambda: [_Member(_Team(1))])
        self._workers: dict[ThreadState, list[ThreadState]] = defaultdict(list)  # that each thread has started
        self._usual_team_size = 0
        self._runtime_schedule = Schedule.STATIC, 1

    @property
    def _member(self) -> _Member:
        return self._memberships[self._strands.running][-1]

    def _tell_place_in_team(self) -> None:
        self._strands.tell(self._strands.running.thread, member=self._member.number, team_size=self._member.team.size)

    # Regions

    def usual_team_size(self) -> int:
        return self._usual_team_size or self._strands.cores()

    def set_usual_team_size(self, size: int) -> None:
        self._usual_team_size = max(signed(size, 32), 1)

    def size_next_team(self, size: int) -> None:
        self._member.next_team_size = max(signed(size, 32), 1)

    def is_in_parallel(self) -> int:
        return self._member.team.is_in_parallel

    def fork(self, function: int, *captured: int) -> Waiting[None]:
        strands, outer, master = self._strands, self._member, self._strands.running.thread
        size = 1 if outer.team.is_in_parallel else outer.next_team_size or self.usual_team_size()
        outer.next_team_size = 0
        team, workers = _Team(size, outer.team.is_in_parallel or size > 1), self._workers[master]
        while len(workers) < size - 1:
            workers.append(strands.new_thread())
        members = []
        for number, thread in enumerate([master, *workers[: size - 1]]):
            strands.tell(thread, member=number, team_size=size)
            words = strands.state.thread_words(thread)
            members.append(strands.start(thread, strands.function_at(function), [words, words, *captured]))
            self._memberships[members[-1]] = [_Member(team, number)]
        for strand in members:
            yield from strands.wait_for_end(strand)
            del self._memberships[strand]
        self._tell_place_in_team()

    def begin_alone(self) -> None:
        self._member.next_team_size = 0
        self._memberships[self._strands.running].append(_Member(_Team(1, self._member.team.is_in_parallel)))
        self._tell_place_in_team()

    def end_alone(self) -> None:
        self._memberships[self._strands.running].pop()
        self._tell_place_in_team()

    # Inside a region

    def wait_for_team(self) -> Waiting[None]:
        team = self._member.team
        if len(team.at_barrier) + 1 < team.size:
            yield from self._strands.wait(team.at_barrier, f"all {team.size} threads of its team at a barrier")
        else:
            self._strands.wake_all(team.at_barrier)

    def is_first_at_single(self) -> int:
        member = self._member
        member.singles_seen += 1
        is_first = member.singles_seen > member.team.singles_taken
        member.team.singles_taken += is_first
        return is_first

    def is_member(self, number: int = 0) -> int:
        return self._member.number == number

    def begin_reduction(self) -> Waiting[int]:
        yield from self._posix.lock(_REDUCTION_LOCK)
        return _UNDER_A_LOCK

    def end_reduction(self) -> None:
        self._posix.unlock(_REDUCTION_LOCK)

    def end_reduction_and_wait(self) -> Waiting[None]:
        self.end_reduction()
        return self.wait_for_team()

    # Loops

    def set_schedule(self, kind: int, chunk: int) -> None:
        schedule, chunk = _NAMED_SCHEDULES.get(kind & 0xFF, Schedule.STATIC), signed(chunk, 32)
        is_in_blocks = schedule is Schedule.STATIC_CHUNKS and chunk < 1
        self._runtime_schedule = Schedule.STATIC if is_in_blocks else schedule, max(chunk, 1)

    def _counter_type(self) -> tuple[int, bool]:
        """Returns the bits of the loop's counter, and whether it is signed. The called function's name tells."""
        call = self._strands.running.call
        assert call and call.origin.callee
        return (64 if "8" in call.origin.callee else 32), not call.origin.callee.endswith("u")

    def _counters(self, lowest: int, highest: int, step: int) -> range:
        bits, is_signed = self._counter_type()
        if is_signed:
            lowest, highest = signed(lowest, bits), signed(highest, bits)
        step = signed(step, bits) or 1
        return range(lowest, highest + (1 if step > 0 else -1), step)

    def share_statically(
        self, kind: int, is_last_at: int, lowest_at: int, highest_at: int, stride_at: int, step: int, chunk: int
    ) -> None:
        """Narrows the bounds to this member's first chunk. The code finds its others by adding the stride."""
        strands, member, (bits, _) = self._strands, self._member, self._counter_type()
        counters = self._counters(strands.read(lowest_at, bits), strands.read(highest_at, bits), step)
        schedule, trips = Schedule.of(kind), _length(counters)
        chunk = min(max(signed(chunk, bits), 1), max(trips, 1))
        no_iterations = range(trips, trips)
        iterations = next(static_chunks(schedule, chunk, trips, member.number, member.team.size), no_iterations)
        if schedule is Schedule.STATIC_CHUNKS and member.team.size > 1:
            stride = chunk * member.team.size
            is_last = (trips - 1) // chunk % member.team.size == member.number
        else:  # each member has one chunk at most
            stride = trips
            is_last = bool(iterations) and iterations.stop == trips
        strands.write(is_last_at, is_last, _FLAG_BITS)
        self._write_bounds(counters, iterations, lowest_at, highest_at)
        strands.write(stride_at, stride * counters.step, bits)

    def begin_handing_out(self, kind: int, lowest: int, highest: int, step: int, chunk: int) -> None:
        member, team = self._member, self._member.team
        schedule, chunk = Schedule.of(kind), max(signed(chunk, self._counter_type()[0]), 1)
        if schedule is Schedule.RUNTIME:
            schedule, chunk = self._runtime_schedule
        member.counters = self._counters(lowest, highest, step)
        trips = _length(member.counters)
        if schedule.is_static or team.size == 1:
            member.chunks = static_chunks(schedule, chunk, trips, member.number, team.size)
            return
        member.loops_begun += 1
        new_loop = shared_chunks(schedule, chunk, trips, team.size), team.size
        member.chunks, still_to_begin = team.loops.pop(member.loops_begun, new_loop)
        if still_to_begin > 1:
            team.loops[member.loops_begun] = member.chunks, still_to_begin - 1

    def next_chunk(self, is_last_at: int, lowest_at: int, highest_at: int, step_at: int) -> int:
        member = self._member
        if (iterations := next(member.chunks, None)) is None:
            return False
        is_last = iterations.stop == _length(member.counters)
        self._strands.write(is_last_at, is_last, _FLAG_BITS)
        self._write_bounds(member.counters, iterations, lowest_at, highest_at)
        self._strands.write(step_at, member.counters.step, self._counter_type()[0])
        return True

    def _write_bounds(self, counters: range, iterations: range, lowest_at: int, highest_at: int) -> None:
        """Tells the code its iterations. If there are none, its first counter lies beyond its last."""
        bits, _ = self._counter_type()
        first_counter = counters.start + iterations.start * counters.step
        last_counter = counters.start + (iterations.stop - 1) * counters.step
        self._strands.write(lowest_at, first_counter, bits)
        self._strands.write(highest_at, last_counter, bits)


def _length(counters: range) -> int:
    """Returns `len`, which for a range is limited to 63 bits."""
    return (counters[-1] - counters.start) // counters.step + 1 if counters else 0
