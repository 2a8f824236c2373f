"""Runs an outer loop in no time, where each iteration does what the one before did, at addresses that move steadily.

As for an innermost loop, three iterations are evaluated: the first two, and the last that goes round. Every operation
that depends on the iteration must keep a fixed step in every lane, and every such comparison its result.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Words
from layoutviz.engine.streams.runs import ADDRESS
from layoutviz.engine.streams.series import Series
from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts, trading_phis
from layoutviz.engine.trace.plan.operations import COMPARISONS
from layoutviz.engine.trace.plan.plan import BatchRefused, Node, Op, Register
from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.tiers.affine import Probes, is_linear, moves_steadily
from layoutviz.engine.trace.tiers.batch import Batch
from layoutviz.engine.trace.tiers.events import Event, Events
from layoutviz.engine.trace.tiers.guess import UNKNOWN_TRIPS, Guess
from layoutviz.engine.trace.tiers.lanes import Lanes, Mask, spread

_FEWEST_COPIES, _LONGEST_TRADE = 4, 6
_BUDGETS_PER_TILE = 5


@dataclass(frozen=True)
class Copies:
    """The events of a series' first copy, and of its last."""

    first: Events
    last: Events
    count: int

    def series(self, site_stores: Bools) -> Series:
        first, last = (events.runs(site_stores) for events in (self.first, self.last))
        return Series(first, (last.table[ADDRESS] - first.table[ADDRESS]) // (self.count - 1), self.count)


def moving_in_nest(facts: LoopFacts) -> tuple[set[Op], set[Register]] | None:
    """The operations that depend on the iteration, and the values that do; None unless all of them are linear."""
    loop, moving, known = facts.loop, set(facts.stepping), 0
    if not (facts.fully_predicted and facts.tests) or {*moving, *trading_phis(facts)} != set(loop.header.phis):
        return None
    if not loop.children and not any(node.call for node in loop.blocks):
        return None
    while len(moving) > known:
        known = len(moving)
        for node in loop.blocks:
            for op in node.ops:
                moving.update(op.outs if op.kind not in COMPARISONS and not moving.isdisjoint(op.args) else ())
            for edge in (edge for edge in node.edges if edge.target in loop.blocks):
                moving.update(phi for phi, own in zip(edge.target.phis, edge.sources, strict=True) if own in moving)
    found = set()
    for node in loop.blocks:
        if node.selector in moving or (node.call and not moving.isdisjoint(node.call.args)):
            return None
        for op in node.ops:
            moves = [arg in moving for arg in op.args]
            if op.kind == "relate" or not any(moves[op.kind in ("access", "check") :]):
                continue
            is_steady_choice = op.kind == "select" and not moves[0]  # such as the `min` that ends a tile
            is_fit = op.kind in COMPARISONS or is_linear(op, moves) or is_steady_choice
            if max(op.bits, op.result_bits) > 64 or not is_fit:
                return None
            found.add(op)
    return found, moving


class _Probe(Batch):
    """One copy. It notes the operands and the result of each moving operation, in all the lanes of all its runs."""

    def __init__(self, machine: Machine, budget: int, shortest_run: int, watched: set[Op]) -> None:
        super().__init__(machine, budget, shortest_run)
        self._watched, self.events = watched, Events(0)
        self.seen: dict[Op, list[list[Words]]] = defaultdict(list)

    def run(self, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes) -> _Probe:
        self.events = lanes.events
        if self._region(routine, facts.order, lanes, facts.loop).exits:
            raise BatchRefused
        return self

    def _node(self, routine: RoutineFacts, node: Node, lanes: Lanes, mask: Mask) -> None:
        super()._node(routine, node, lanes, mask)
        for op in self._watched.intersection(node.ops):
            self.seen[op].append([spread(lanes[register], lanes.width) for register in (*op.args, *op.outs)])

    def values(self, op: Op) -> Lanes:
        columns = [np.concatenate(column) for column in zip(*self.seen[op], strict=True)]
        lanes = Lanes(len(columns[0]), lambda register: 0)
        lanes.update(zip((*op.args, *op.outs), columns, strict=True))
        return lanes

    def chooses_as(self, other: _Probe) -> bool:
        choices = [op for op in self.seen if op.kind == "select"]
        return self.outline == other.outline and all(
            np.array_equal(self.values(op)[op.args[0]], other.values(op)[op.args[0]]) for op in choices
        )

    @property
    def outline(self) -> object:
        return self.node_runs, {op: [len(own[0]) for own in seen] for op, seen in self.seen.items()}


def leap(
    machine: Machine, routine: RoutineFacts, facts: LoopFacts, registers: list[int], budget: int, shortest_run: int
) -> tuple[Copies, int, Batch]:
    """Moves `registers` on from the loop's header to that of an iteration near the last, or refuses.

    Returns what it passed, in how many iterations, and the batch that made the first copy.
    """
    found = moving_in_nest(facts)
    assert found
    (watched, moving), turns = found, _turns(facts, registers)
    guess = Batch(machine, budget, shortest_run).guess(routine, facts, Lanes(1, registers.__getitem__))
    trips = int(guess.trips()[0])
    count = (trips - 1) // len(turns)
    if trips >= UNKNOWN_TRIPS or count < _FEWEST_COPIES:
        raise BatchRefused
    # A loop over tiles: each copy is a whole nest, and the last one may be cut short.
    is_tiled = any(op.kind == "select" for op in watched)

    def probe(number: int) -> _Probe:
        room = budget * (_BUDGETS_PER_TILE if is_tiled else 1)
        return _Probe(machine, room, shortest_run, watched).run(routine, facts, _copy(guess, turns, number))

    probes = [probe(0), probe(1)]
    if probes[1].outline != probes[0].outline:
        raise BatchRefused
    probes.append(probe(count - 1))
    if is_tiled and count > _FEWEST_COPIES and not probes[2].chooses_as(probes[0]):
        count -= 1
        probes[2] = probe(count - 1)
    if probes[2].outline != probes[0].outline:
        raise BatchRefused
    leaves = [list(probe.events.leaves()) for probe in probes]
    if not (
        all(_holds(op, [probe.values(op) for probe in probes], moving, count - 1) for op in probes[0].seen)
        and len({len(own) for own in leaves}) == 1
        and all(_is_steady(machine, events, count - 1) for events in zip(*leaves, strict=True))
        and probes[0].memory.ignores(leaves[0])
    ):
        raise BatchRefused
    if machine.facts(machine.kernel.function, False).routine.reads_memory:
        probes[0].memory.commit(probes[0].events)
    following = _copy(guess, turns, count)
    for phi in facts.stepping:
        registers[phi] = int(spread(following[phi], 1)[0])
    return Copies(probes[0].events, probes[2].events, count), count * len(turns), probes[0]


def _turns(facts: LoopFacts, registers: list[int]) -> list[dict[Register, int]]:
    """The values of the phis that trade places, in each iteration until they are back: those make one copy."""
    trading = trading_phis(facts)
    turns = [{phi: registers[phi] for phi in trading}]
    while (following := {phi: turns[-1][source] for phi, source in trading.items()}) != turns[0]:
        if len(turns) == _LONGEST_TRADE:
            raise BatchRefused
        turns.append(following)
    return turns


def _copy(guess: Guess, turns: list[dict[Register, int]], number: int) -> Lanes:
    lanes = guess.iteration(np.zeros(len(turns), np.int64), number * len(turns) + np.arange(len(turns)))
    lanes.update({phi: np.array([turn[phi] for turn in turns], np.uint64) for phi in turns[0]})
    return lanes


def _holds(op: Op, values: list[Lanes], moving: set[Register], span: int) -> bool:
    first, second, last = values
    is_same_point = all(np.array_equal(first[arg], last[arg]) for arg in op.args if arg not in moving)
    return is_same_point and Probes(first, second, last, np.full(first.width, span)).holds(op)


def _is_steady(machine: Machine, events: tuple[Event, ...], span: int) -> bool:
    """One event in the three copies: only its address differs, and that stays in its object or its index's range."""
    first, _, last = events
    if first.op.kind == "write" or any(own.op is not first.op for own in events):
        return False
    for field in ("lanes", "size", "stride", "trips"):
        if not all(np.array_equal(getattr(first, field), getattr(own, field)) for own in events[1:]):
            return False
    if any(len(own.address) != len(first.address) for own in events):
        return False
    if not moves_steadily([own.address.view(np.uint64) for own in events], np.int64(span), 64, signed=True):
        return False
    if first.op.kind == "check":
        extent = first.op.detail.extent
        return not extent or all((own.address.view(np.uint64) < extent).all() for own in (first, last))
    owners, reach = machine.memory.objects.map.owners, (first.trips - 1) * first.stride
    return all(np.array_equal(owners(first.address), owners(last.address + own)) for own in (0, reach))
