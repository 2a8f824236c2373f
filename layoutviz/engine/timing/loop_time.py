"""The cycles that one loop takes in the core, in the form that an optimising compiler would give it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import ceil, log2

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import Loop
from layoutviz.engine.machine.indexing import sets_reached
from layoutviz.engine.timing.loop_body import Chain, LoopBody, Work, work_of
from layoutviz.engine.timing.throughput import CALL_OPERATIONS, Mix, add_to, cycles_for, no_operations, operations_in
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.types import FloatType, lane_type
from layoutviz.targets.model import Target

# What LLVM does at -O3.
_WIDEST_GROUP = 8  # elements; with a shorter step it loads whole vectors, and shuffles them
_MOST_VECTORS_AT_ONCE, _SMALL_BODY = 4, 20  # it unrolls a vector loop to about so many operations
_MOST_UNROLLED_OPERATIONS, _MOST_UNROLLED_TRIPS = 200, 32  # of a short loop that it unrolls wholly
_MOST_UNROLLED_VECTORS, _MOST_UNROLLED_ROWS = 16, 4
_LEAST_LANES_FOR_A_TAIL = 16  # with so many, a second and narrower vector loop takes most of what is left over
_BITS_WITH_SCATTERS, _NARROWEST_SCATTERED = 512, 32

# What the core does.
_L1_LATENCY, _STORE_TO_LOAD, _MULTIPLY_LATENCY = 4, 7, 3
_DIVISIONS_UNDER_WAY = 3
_USUAL_ALIGNMENT = 16  # bytes, of what `malloc` and linkers place
_LEARNT_TRIPS = 40  # the end of a loop that always makes so few trips is predicted
_SCALAR_START, _VECTOR_START, _OVERLAP_TEST = 1.5, 4, 1  # cycles
_CROWDING_IN_A_VECTOR = 0.5  # of the price for single accesses
_WAITING_SHARE = 0.4  # of the window: the operations that can wait for their operands

_NEARLY_WHOLE = 0.02  # the counts of a long run are estimates

Counts = Mapping[Block, int]


@dataclass(frozen=True)
class CoreTime:
    """The time of one loop, or of the code of a function outside its innermost loops."""

    cycles: float
    operations: float  # that the core runs for it
    blocks: frozenset[Block]
    chased: frozenset[Instruction] = frozenset()  # loads that must end before the next iteration's can begin
    lanes: Mapping[Instruction, int] = field(default_factory=dict)  # the elements that an access moves at once
    columns: Mapping[Instruction, int] = field(default_factory=dict)  # see `LoopBody.columns`


def innermost_loop_time(evolution: Evolution, loop: Loop[Block], counts: Counts, target: Target) -> CoreTime:
    """Times the loop. If it is short enough to be unrolled, the loop round it may be the one that is vectorised."""
    timer = _LoopTimer(evolution, loop, counts, target)
    as_vectors = timer.as_vector_loop()
    is_unrolled = timer.has_known_trips and timer.is_short
    # Where it has scatters, LLVM vectorises even if that is slower.
    may_stay_scalar = is_unrolled or not (as_vectors and timer.has_scatters)
    times = [timer.as_scalar_code() if may_stay_scalar else None, as_vectors]
    if timer.has_known_trips and loop.parent and len(loop.parent.children) == 1:
        outer = _LoopTimer(evolution, loop.parent, counts, target)
        times.append(timer.as_unrolled_vectors(outer.body))
        if loop.parent.parent and len(loop.parent.parent.children) == 1:
            third = _LoopTimer(evolution, loop.parent.parent, counts, target)
            times.append(timer.as_block_of_vectors(outer, third.body))
            if is_unrolled and outer.has_known_trips and outer.is_short and not third.is_unrolled_too:
                times.append(third.as_vector_loop())  # as across the window of a convolution
        if is_unrolled and (across := outer.as_vector_loop()) and not outer.is_unrolled_too:
            if outer.has_scatters:
                return across
            times.append(across)
    return min(filter(None, times), key=lambda time: time.cycles)


class _LoopTimer:
    """Times the forms that one loop can take. A form that the compiler cannot or would not give it is None."""

    def __init__(self, evolution: Evolution, loop: Loop[Block], counts: Counts, target: Target) -> None:
        self.body, self._layout = LoopBody(evolution, loop), evolution.layout
        self._counts, self._speeds, self._vector_bits = counts, target.speeds, target.vector_bits
        # A loop that tests at its top runs its header once more than its body.
        self._iterations = max(min(counts[loop.header], sum(counts[latch] for latch in loop.latches)), 1)
        self._entries = min(max(_entries(evolution, loop, counts), 1), self._iterations)
        self._trips = self._iterations / self._entries
        widest = max((self._layout.bits(access.accessed_type) for access in self.body.accesses), default=64)
        self.has_scatters = target.vector_bits >= _BITS_WITH_SCATTERS and widest >= _NARROWEST_SCATTERED
        self._line = target.caches[0].line
        self._first_level = target.caches[0]
        self._lanes = target.vector_bits // max(widest, 8)
        self._scalar_mix = self._find_scalar_mix()

    # The forms

    def as_scalar_code(self) -> CoreTime:
        chased = frozenset(member for chain in self.body.chains for member in chain.chased_loads)
        cycles = self._iterations * self._scalar_iteration() + self._entries * (_SCALAR_START + self._ending())
        operations = self._iterations * operations_in(self._scalar_mix)
        return CoreTime(cycles, operations, frozenset(self.body.loop.blocks), chased, columns=self.body.columns)

    def as_vector_loop(self) -> CoreTime | None:
        if self._lanes < 2 or not self.body.can_be_vectorised:
            return None
        mix = self._vector_mix()
        vectors = _vectors_at_once(mix)
        mix[Work.INTEGER] += 1 / vectors  # the branch
        left_over = self._left_over(self._lanes * vectors)
        has_tail = self._lanes >= _LEAST_LANES_FOR_A_TAIL
        one_by_one = min(self._left_over(self._lanes // 2), left_over) if has_tail else left_over
        each_entry = (
            (self._trips - left_over) * self._vector_cycles(mix) / self._lanes
            + (left_over - one_by_one) * self._vector_cycles(mix) / (self._lanes // 2)
            + one_by_one * self._scalar_iteration()
            + self._trips * self._crowding_across_lanes()
            + _VECTOR_START
            + _OVERLAP_TEST * self.body.overlap_tests
            + self._ending()
        )
        return self._vectorised(self._entries * each_entry, mix)

    def as_unrolled_vectors(self, outer: LoopBody) -> CoreTime | None:
        """A few vectors, with no loop round them. Those that the outer loop does not move stay in registers."""
        if not self._fits_in_vectors(_MOST_UNROLLED_VECTORS):
            return None
        in_registers = self._not_moved_by(outer)
        mix = self._vector_mix(in_registers)
        each_entry = self._vector_cycles(mix) * ceil(self._trips / self._lanes)
        if any(access.opcode == "store" for access in in_registers):
            each_entry = max(each_entry, self._speeds.float_latency + 1)
        return self._vectorised(self._entries * each_entry, mix)

    def as_block_of_vectors(self, rows: _LoopTimer, outer: LoopBody) -> CoreTime | None:
        """A few rows of a few vectors, all in registers while the loop round them runs. The rows share their loads."""
        if not (rows.has_known_trips and 1 < round(rows._trips) <= _MOST_UNROLLED_ROWS):
            return None
        if not self._fits_in_vectors(_MOST_UNROLLED_VECTORS // round(rows._trips)):
            return None
        in_registers = self._not_moved_by(outer)
        if not any(access.opcode == "store" for access in in_registers):
            return None
        mix = self._vector_mix(in_registers | self._not_moved_by(rows.body))
        cycles = self._entries * self._vector_cycles(mix) * ceil(self._trips / self._lanes)
        return replace(self._vectorised(cycles, mix), blocks=frozenset(rows.body.loop.blocks))

    def _fits_in_vectors(self, most: int) -> bool:
        is_short = self._lanes >= 2 and self._lanes <= self._trips <= most * self._lanes
        return is_short and self.body.can_be_vectorised and not self.body.overlap_tests

    def _not_moved_by(self, outer: LoopBody) -> set[Instruction]:
        steps = {access: outer.step(access.pointer) for access in self.body.accesses}
        return {access for access, step in steps.items() if step is not None and not step}

    def _vector_cycles(self, mix: Mix) -> float:
        units = max(self._vector_bits / self._speeds.unit_bits, 1)
        # Of a vector that lies across two lines, one part takes two turns.
        turns = 1 + max(self._vector_bits / 8 - _USUAL_ALIGNMENT, 0) / self._line / units
        slower = {work: mix[work] * turns for work in (Work.LOAD, Work.STORE)}
        return cycles_for(mix | slower, self._speeds) * units

    def _vectorised(self, cycles: float, mix: Mix) -> CoreTime:
        lanes = {access: self._lanes for access in self.body.accesses if self._elements_apart(access) == 1}
        operations = self._iterations * operations_in(mix) / self._lanes
        return CoreTime(cycles, operations, frozenset(self.body.loop.blocks), lanes=lanes, columns=self.body.columns)

    # Trips

    @property
    def _has_even_trips(self) -> bool:
        return abs(self._trips - round(self._trips)) < _NEARLY_WHOLE

    @property
    def has_known_trips(self) -> bool:
        return self._has_even_trips and self.body.is_countable and self.body.has_known_bound

    @property
    def is_short(self) -> bool:
        operations = self._trips * operations_in(self._scalar_mix)
        return self._trips <= _MOST_UNROLLED_TRIPS and operations <= _MOST_UNROLLED_OPERATIONS

    @property
    def is_unrolled_too(self) -> bool:
        """Whether a loop round a short one is so short itself that it leaves no whole vector, or is unrolled."""
        return self.has_known_trips and (self.is_short or self._trips < self._lanes)

    def _ending(self) -> float:
        is_learnt = self._trips <= _LEARNT_TRIPS and (self._has_even_trips or self.body.ends_at_a_minimum)
        return 0 if is_learnt else self._speeds.mispredict

    def _left_over(self, at_once: int) -> float:
        """Returns the iterations of an average run of the loop that fill no whole trip of the vector loop."""
        if self._has_even_trips:
            return round(self._trips) % at_once
        if not self.body.ends_at_a_minimum:
            return min(self._trips, at_once / 2)
        whole_tile = 1 << ceil(log2(self._trips))
        short_tiles = min(2 * (1 - self._trips / whole_tile), 1)  # their share, if they are half full
        return self._trips if whole_tile < at_once else short_tiles * at_once / 2

    def _runs(self, block: Block) -> float:
        """Returns how often the block runs in an iteration. One that decides no access was not traced."""
        return self._counts[block] / self._iterations

    # Scalar code

    def _find_scalar_mix(self) -> Mix:
        mix = no_operations()
        for instruction in self.body.work:
            add_to(mix, instruction, self._runs(instruction.block), self._layout, self._speeds)
        mix[Work.INTEGER] += 1 + len(self.body.data_branches)
        return mix

    def _scalar_iteration(self) -> float:
        return max(cycles_for(self._scalar_mix, self._speeds), self._waiting()) + self._mispredicts()

    def _waiting(self) -> float:
        """Returns the cycles of an iteration's longest chain. The next run of a short loop overlaps with this one."""
        chains = [chain for chain in self.body.chains if not chain.can_be_reordered]
        longest = max((self._latency(chain) / chain.distance for chain in chains), default=0)
        if self._entries == 1 or any(chain.chased_loads for chain in chains):
            return longest
        overlapping = _WAITING_SHARE * self._speeds.window / operations_in(self._scalar_mix)
        return longest * self._trips / (self._trips + overlapping)

    def _latency(self, chain: Chain) -> float:
        latencies = {
            Work.LOAD: _L1_LATENCY,
            Work.FLOAT: self._speeds.float_latency,
            Work.DIVIDE: _DIVISIONS_UNDER_WAY * self._speeds.divide,
            Work.CALL: CALL_OPERATIONS,
            Work.INTEGER: 1,
        }
        # A compiler hands a neighbour on in a register. It leaves one fixed place in memory only if it must.
        stays_in_memory = chain.start.opcode == "load" and not self.body.step(chain.start.pointer)
        ready: dict[object, float] = {chain.start: _STORE_TO_LOAD if stays_in_memory else 0}
        for member in self.body.instructions:
            if member in chain.members and member is not chain.start:
                latency = latencies.get(work_of(member), 0)
                if member.opcode in ("mul", "fmul"):  # some cores add sooner than they multiply
                    latency = max(latency, _MULTIPLY_LATENCY)
                ready[member] = latency + max(ready.get(operand, 0) for operand in member.operands)
        return max(ready.values())

    def _mispredicts(self) -> float:
        """Returns the cycles that an iteration loses, if half of the rarer outcomes of its branches are surprises."""
        rarer = 0.0
        for branch in self.body.data_branches:
            if all(target in self.body.loop.blocks for target in branch.targets):
                taken = min(map(self._runs, branch.targets))
                rarer += max(min(taken, self._runs(branch.block) - taken), 0)
        return rarer / 2 * self._speeds.mispredict

    # Vector code

    def _elements_apart(self, access: Instruction) -> float | None:
        """Returns the access's step in elements of its own size, if that is a constant."""
        step = self.body.step(access.pointer)
        if step is None or not step.is_constant:
            return None
        return 8 * abs(step.constant_term) / max(self._layout.bits(access.accessed_type), 8)

    def _crowding_across_lanes(self) -> float:
        """Returns the cycles that an iteration loses where the lanes of an unrolled loop's access meet in one set.

        No trace shows that order, since only the compiler makes it.
        """
        if not self.body.loop.children:
            return 0
        cycles = 0.0
        for access in self.body.accesses:
            step = self.body.step(access.pointer)
            if step and step.is_constant and sets_reached(self._first_level, step.constant_term) == 1:
                price = self._speeds.crowded_store if access.opcode == "store" else self._speeds.crowded_load
                cycles += self._runs(access.block) * price * _CROWDING_IN_A_VECTOR
        return cycles

    def _vector_mix(self, in_registers: set[Instruction] | None = None) -> Mix:
        """Returns the operations for a vector's worth of iterations. Both sides of a branch run."""
        mix = no_operations()
        for instruction, work in self.body.work.items():
            copies = max(self._runs(instruction.block), 1)  # more in an unrolled inner loop
            if work not in (Work.LOAD, Work.STORE):
                mix[work] += copies * self._vectors_for(instruction, work)
                continue
            apart = self._elements_apart(instruction)
            if apart == 0 or instruction in (in_registers or ()):
                continue  # it is loaded once, before the loop
            is_grouped = apart is not None and apart <= _WIDEST_GROUP
            mix[work] += copies * (1 if is_grouped else self._lanes)
            if apart != 1:
                mix[Work.FLOAT] += copies * (apart if apart and is_grouped else self._lanes)  # shuffles
        return mix

    def _vectors_for(self, instruction: Instruction, work: Work) -> int:
        result, operand = lane_type(instruction.type), lane_type(instruction.operands[-1].type)
        if work is Work.DIVIDE and not isinstance(result, FloatType):
            return self._lanes  # there is no vector instruction for it
        return ceil(self._lanes * max(self._layout.bits(result), self._layout.bits(operand)) / self._vector_bits)


def _entries(evolution: Evolution, loop: Loop[Block], counts: Counts) -> int:
    """Returns how often the loop begins. It may follow another loop directly, whose blocks run far more often."""
    flow = evolution.flow
    before = flow.immediate_dominator.get(loop.header)
    while before and (enclosing := flow.innermost_loop.get(before)) and enclosing is not loop.parent:
        before = flow.immediate_dominator.get(before)
    return counts[before] if before else 1


def _vectors_at_once(mix: Mix) -> int:
    """Returns how many copies of the vector loop's body a compiler puts in one trip."""
    copies = max(_SMALL_BODY // max(ceil(operations_in(mix)), 1), 1)
    return min(1 << (copies.bit_length() - 1), _MOST_VECTORS_AT_ONCE)
