"""The cycles that code takes in the core, if all its accesses hit L1."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil, log2

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import Loop, control_flow
from layoutviz.engine.timing.loop_body import Chain, LoopBody, Work, work_of
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import FloatType, lane_type
from layoutviz.targets.model import Target

_LEAST_SHARE = 0.001  # of all the instructions that run, for a loop to be looked at closely
_CALL_OPERATIONS = 12  # with the body, if the module lacks that
_L1_LATENCY, _MULTIPLY_LATENCY, _DIVIDE_LATENCY = 4, 3, 3  # the last: times the cycles between two
_WIDEST_GROUP = 8  # elements; a shorter step lets a compiler load whole vectors and shuffle them
_MOST_VECTORS_AT_ONCE, _SMALL_BODY = 4, 20  # a loop with fewer operations is unrolled to about so many
_LEARNT_TRIPS = 40  # the end of a loop that always makes so few trips is predicted
_SCALAR_START, _VECTOR_START, _OVERLAP_TEST = 1.5, 4, 1  # cycles
_WAITING_SHARE = 0.3  # of the window: the operations that can wait for their operands

Counts = Mapping[Block, int]
Load = dict[Work, float]  # the operations of one iteration, by kind


@dataclass(frozen=True)
class CoreTime:
    """The time of one innermost loop, or of the code of one function outside those."""

    cycles: float
    operations: float  # that the core runs for it
    blocks: frozenset[Block]
    chased: frozenset[Instruction] = frozenset()  # loads that must end before the next iteration's can begin
    vectorised: Mapping[Instruction, int] | None = None  # how many of its runs each access does at once


def core_times(module: Module, counts: Counts, target: Target) -> Iterator[CoreTime]:
    """Yields the parts of all the code that runs. `counts` says how often each block does."""
    least = _LEAST_SHARE * sum(count * len(block.instructions) for block, count in counts.items())
    for function in module.functions.values():
        if any(counts[block] for block in function.blocks):
            yield from _parts_of(module, function, counts, target, least)


def _parts_of(module: Module, function: Function, counts: Counts, target: Target, least: float) -> Iterator[CoreTime]:
    def is_busy(blocks: set[Block]) -> bool:
        return sum(counts[block] * len(block.instructions) for block in blocks) >= least

    rest = set(function.blocks)
    if is_busy(rest):
        flow = control_flow(function)
        evolution = Evolution(function, module.data_layout, assume_no_wrap=True, flow=flow)
        for loop in flow.loops:
            if not loop.children and counts[loop.header] and is_busy(loop.blocks):
                rest -= loop.blocks
                yield _LoopTimer(evolution, loop, counts, target).time()
    load: Load = dict.fromkeys(Work, 0)
    for block in rest:
        for instruction in block.instructions:
            load[work_of(instruction)] += counts[block]
    load[Work.INTEGER] += sum(counts[block] for block in rest)  # each block's branch
    yield CoreTime(_throughput(load, target), _operations(load), frozenset(rest))


def _operations(load: Load) -> float:
    return sum(load.values()) - load[Work.NONE] + (_CALL_OPERATIONS - 1) * load[Work.CALL]


def _throughput(load: Load, target: Target) -> float:
    """Returns the cycles of the part of the core that has most to do."""
    speeds = target.speeds
    return max(
        _operations(load) / speeds.operations,
        load[Work.LOAD] / speeds.loads,
        load[Work.STORE] / speeds.stores,
        load[Work.FLOAT] / speeds.float_operations,
        load[Work.DIVIDE] * speeds.divide,
    )


class _LoopTimer:
    """Times one innermost loop as scalar code and as vector code, and takes what a compiler would."""

    def __init__(self, evolution: Evolution, loop: Loop[Block], counts: Counts, target: Target) -> None:
        self._body, self._layout = LoopBody(evolution, loop), evolution.layout
        self._counts, self._target = counts, target
        self._iterations = counts[loop.header]
        outside = sum(counts[block] for block in evolution.flow.graph.pred[loop.header] if block not in loop.blocks)
        self._entries = min(max(outside, 1), self._iterations)
        self._trips = self._iterations / self._entries

    def time(self) -> CoreTime:
        body, scalar_load = self._body, self._scalar_load()
        scalar = max(_throughput(scalar_load, self._target), self._waiting(scalar_load)) + self._mispredicts()
        ending = self._target.speeds.mispredict if self._trips > _LEARNT_TRIPS or self._trips_vary else 0
        each_entry, operations, lanes = self._trips * scalar + _SCALAR_START, _operations(scalar_load), self._lanes()
        vectorised = None
        if lanes > 1 and body.can_be_vectorised:
            vector_load = self._vector_load(lanes)
            vector = _throughput(vector_load, self._target) / lanes
            left_over = self._left_over(lanes * _vectors_at_once(vector_load))
            if vector < _throughput(scalar_load, self._target) and left_over < self._trips:
                start = _VECTOR_START + _OVERLAP_TEST * body.overlap_tests
                each_entry = (self._trips - left_over) * vector + left_over * scalar + start
                operations = _operations(vector_load) / lanes
                vectorised = {access: lanes for access in body.accesses if self._elements_apart(access) == 1}
        chased = frozenset(
            member for chain in body.chains for member in chain.members if self._is_chased(member, chain)
        )
        cycles = self._entries * (each_entry + ending)
        return CoreTime(cycles, operations * self._iterations, frozenset(body.loop.blocks), chased, vectorised)

    @staticmethod
    def _is_chased(member: Instruction, chain: Chain) -> bool:
        return member.opcode == "load" and member is not chain.start

    # Scalar code

    def _share(self, block: Block) -> float:
        """Returns how often the block runs in an iteration. One that decides no access was not traced."""
        return min(self._counts[block] / self._iterations, 1)

    def _scalar_load(self) -> Load:
        load: Load = dict.fromkeys(Work, 0)
        for instruction, work in self._body.work.items():
            load[work] += self._share(instruction.block)
        load[Work.INTEGER] += 1 + len(self._body.data_branches)
        return load

    def _waiting(self, load: Load) -> float:
        """Returns the cycles of an iteration's longest chain. The next run of a short loop overlaps with this one."""
        chains = [chain for chain in self._body.chains if not chain.can_be_reordered]
        longest = max((self._latency(chain) / chain.distance for chain in chains), default=0)
        if self._entries == 1 or any(self._is_chased(member, chain) for chain in chains for member in chain.members):
            return longest
        overlapping = _WAITING_SHARE * self._target.speeds.window / _operations(load)
        return longest * self._trips / (self._trips + overlapping)

    def _latency(self, chain: Chain) -> float:
        speeds = self._target.speeds
        latencies = {
            Work.LOAD: _L1_LATENCY,
            Work.FLOAT: speeds.float_latency,
            Work.DIVIDE: _DIVIDE_LATENCY * speeds.divide,
            Work.CALL: _CALL_OPERATIONS,
            Work.INTEGER: 1,
        }
        ready: dict[object, float] = {chain.start: 0}
        for member in self._body.instructions:
            if member in chain.members and member is not chain.start:
                latency = _MULTIPLY_LATENCY if member.opcode == "mul" else latencies.get(work_of(member), 0)
                ready[member] = latency + max(ready.get(operand, 0) for operand in member.operands)
        return max(ready.values())

    def _mispredicts(self) -> float:
        """Returns the cycles that an iteration loses, if half of the rarer outcomes of its branches are surprises."""
        rarer = 0.0
        for branch in self._body.data_branches:
            if all(target in self._body.loop.blocks for target in branch.targets):
                taken = min(map(self._share, branch.targets))
                rarer += max(min(taken, self._share(branch.block) - taken), 0)
        return rarer / 2 * self._target.speeds.mispredict

    # Vector code

    def _lanes(self) -> int:
        widest = max((self._layout.bits(access.accessed_type) for access in self._body.accesses), default=64)
        return self._target.vector_bits // max(widest, 8)

    def _elements_apart(self, access: Instruction) -> float | None:
        """Returns the access's step in elements of its own size, if that is a constant."""
        step = self._body.step(access.pointer)
        if step is None or not step.is_constant:
            return None
        return 8 * abs(step.constant_term) / max(self._layout.bits(access.accessed_type), 8)

    def _vector_load(self, lanes: int) -> Load:
        """Returns the operations for so many iterations at once. Both sides of a branch run."""
        load: Load = dict.fromkeys(Work, 0)
        for instruction, work in self._body.work.items():
            if work not in (Work.LOAD, Work.STORE):
                bits = max(
                    self._layout.bits(lane_type(value.type)) for value in (instruction, instruction.operands[-1])
                )
                is_float = isinstance(lane_type(instruction.type), FloatType)
                each_lane = work is Work.DIVIDE and not is_float
                load[work] += lanes if each_lane else ceil(lanes * bits / self._target.vector_bits)
                continue
            apart = self._elements_apart(instruction)
            if apart == 0:
                continue  # it is loaded once, before the loop
            is_grouped = apart is not None and apart <= _WIDEST_GROUP
            load[work] += 1 if is_grouped else lanes
            if apart != 1:
                load[Work.FLOAT] += 1 + log2(apart) if apart and is_grouped else lanes  # shuffles
        load[Work.INTEGER] += 1 / _vectors_at_once(load)
        return load

    @property
    def _trips_vary(self) -> bool:
        return bool(self._iterations % self._entries) and not self._body.ends_at_a_minimum

    def _left_over(self, at_once: int) -> float:
        """Returns the iterations of an average run of the loop that fill no whole trip of the vector loop."""
        if self._trips_vary:
            return min(self._trips, at_once / 2)
        if not self._iterations % self._entries:
            return self._trips % at_once
        whole_tile = 1 << ceil(log2(self._trips))  # the last tile is shorter
        return self._trips if whole_tile < at_once else min(whole_tile - self._trips, at_once / 2)


def _vectors_at_once(load: Load) -> int:
    """Returns how many copies of the vector loop's body a compiler puts in one trip."""
    copies = max(_SMALL_BODY // max(ceil(_operations(load)), 1), 1)
    return min(1 << (copies.bit_length() - 1), _MOST_VECTORS_AT_ONCE)
