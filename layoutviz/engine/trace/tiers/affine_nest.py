"""Keeps an outer loop as a series, where each iteration does what the one before did, at addresses that move steadily.

As for an innermost loop, three copies are evaluated: the first two, and the last that goes round. Every operation that
depends on the iteration must keep a fixed step in every lane, and every such comparison its result. A copy is one
iteration, or where buffers are swapped, as many as bring them back.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from layoutviz.engine.numpy_helpers import Words
from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts, is_linear
from layoutviz.engine.trace.plan.operations import COMPARISONS
from layoutviz.engine.trace.plan.plan import BatchRefused, Op, PlanNode, Register
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.affine_loop import ThreeIterations, stays_in_line
from layoutviz.engine.trace.tiers.batch import LoopBatch
from layoutviz.engine.trace.tiers.events import Event, EventTree, SeriesEnds
from layoutviz.engine.trace.tiers.frames import Frame
from layoutviz.engine.trace.tiers.guess import UNKNOWN_TRIPS, Guess
from layoutviz.engine.trace.tiers.lanes import Lanes, Mask, spread

_FEWEST_COPIES, _LONGEST_SWAP = 4, 6
_BUDGETS_PER_TILE = 5


def moving_ops_in_nest(facts: LoopFacts) -> set[Op] | None:
    """Returns the operations that depend on an outer loop's iteration, or None if its code rules out a series."""
    if not facts.is_counted or {*facts.stepping, *facts.swapping} != set(facts.loop.header.phis):
        return None
    if not facts.loop.children and not any(node.call for node in facts.loop.blocks):
        return None
    moving, moving_ops = facts.moving, set()
    for node in facts.loop.blocks:
        if node.selector in moving or (node.call and not moving.isdisjoint(node.call.args)):
            return None
        for op in node.ops:
            moves = [arg in moving for arg in op.args]
            # The address of an access, and the index of a check, may move: their events are compared instead.
            if op.kind == "relate" or not any(moves[1:] if op.kind in ("access", "check") else moves):
                continue
            is_steady_choice = op.kind == "select" and not moves[0]  # such as the `min` that ends a tile
            if not (op.fits_a_word and (op.kind in COMPARISONS or is_linear(op, moves) or is_steady_choice)):
                return None
            moving_ops.add(op)
    return moving_ops


class _CopyBatch(LoopBatch):
    """Runs one copy, and notes the operands and the result of each watched operation, every time that it runs."""

    def __init__(self, state: RunState, budget: int, shortest_run: int, watched: set[Op]) -> None:
        super().__init__(state, budget, shortest_run)
        self._watched, self.events = watched, EventTree(0)
        self.seen: dict[Op, list[list[Words]]] = defaultdict(list)

    def run(self, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes) -> _CopyBatch:
        self.events = lanes.events
        if self._region(routine, facts.order, lanes, facts.loop).exits:
            raise BatchRefused
        return self

    def _node(self, routine: RoutineFacts, node: PlanNode, lanes: Lanes, mask: Mask) -> None:
        super()._node(routine, node, lanes, mask)
        for op in self._watched.intersection(node.ops):
            self.seen[op].append([spread(lanes[register], lanes.width) for register in (*op.args, *op.outs)])

    def values(self, op: Op) -> Lanes:
        """Returns the registers of an operation, with a lane for each time that it ran."""
        columns = [np.concatenate(column) for column in zip(*self.seen[op], strict=True)]
        lanes = Lanes(len(columns[0]), lambda register: 0)
        lanes.update(zip((*op.args, *op.outs), columns, strict=True))
        return lanes

    def chooses_as(self, other: _CopyBatch) -> bool:
        """Returns whether both copies took the same paths, and the same side of each `select`."""
        choices = [op for op in self.seen if op.kind == "select"]
        return self.control_flow == other.control_flow and all(
            np.array_equal(self.values(op)[op.args[0]], other.values(op)[op.args[0]]) for op in choices
        )

    @property
    def control_flow(self) -> object:
        """A value that is equal for two copies only if they took the same paths in as many lanes."""
        return self.node_runs, {op: [len(columns[0]) for columns in seen] for op, seen in self.seen.items()}


def run_as_series(
    state: RunState, frame: Frame, facts: LoopFacts, moving_ops: set[Op], budget: int, shortest_run: int
) -> tuple[SeriesEnds, int, LoopBatch]:
    """Moves the frame on from the loop's header to that of an iteration near the last, or raises `BatchRefused`.

    Returns the series that it passed, its number of iterations, and the batch that made the first copy.
    """
    swaps = _swaps(facts, frame.registers)
    guess = LoopBatch(state, budget, shortest_run).guess(frame.facts, facts, frame.as_lane())
    trips = int(guess.trips()[0])
    count = (trips - 1) // len(swaps)
    if trips >= UNKNOWN_TRIPS or count < _FEWEST_COPIES:
        raise BatchRefused
    # A loop over tiles: each copy is a whole nest, and the last one may be cut short.
    is_tiled = any(op.kind == "select" for op in moving_ops)

    def run_copy(number: int) -> _CopyBatch:
        batch = _CopyBatch(state, budget * _BUDGETS_PER_TILE if is_tiled else budget, shortest_run, moving_ops)
        return batch.run(frame.facts, facts, _copy(guess, swaps, number))

    first, second = run_copy(0), run_copy(1)
    if second.control_flow != first.control_flow:
        raise BatchRefused
    last = run_copy(count - 1)
    if is_tiled and count > _FEWEST_COPIES and not last.chooses_as(first):
        count -= 1
        last = run_copy(count - 1)
    copies = first, second, last
    leaves = [list(copy.events.leaves()) for copy in copies]
    if not (
        last.control_flow == first.control_flow
        and all(_holds(op, copies, facts.moving, count - 1) for op in first.seen)
        and len(set(map(len, leaves))) == 1
        and all(_is_steady(state, events, count - 1) for events in zip(*leaves, strict=True))
        and first.memory.ignores(leaves[0])
    ):
        raise BatchRefused
    first.commit(first.events)
    first.count_nodes(count)
    following = _copy(guess, swaps, count)
    frame.assign({phi: int(spread(following[phi], 1)[0]) for phi in facts.stepping})
    return SeriesEnds(first.events, last.events, count), count * len(swaps), first


def _swaps(facts: LoopFacts, registers: list[int]) -> list[dict[Register, int]]:
    """Returns the values of the swapping phis in each iteration of one copy."""
    swaps = [{phi: registers[phi] for phi in facts.swapping}]
    while (following := {phi: swaps[-1][source] for phi, source in facts.swapping.items()}) != swaps[0]:
        if len(swaps) == _LONGEST_SWAP:
            raise BatchRefused
        swaps.append(following)
    return swaps


def _copy(guess: Guess, swaps: list[dict[Register, int]], number: int) -> Lanes:
    """Returns a lane for each iteration of the copy with this number."""
    lanes = guess.iteration(np.zeros(len(swaps), np.int64), number * len(swaps) + np.arange(len(swaps)))
    lanes.update({phi: np.array([values[phi] for values in swaps], np.uint64) for phi in swaps[0]})
    return lanes


def _holds(op: Op, copies: tuple[_CopyBatch, ...], moving: set[Register], span: int) -> bool:
    first, second, last = (copy.values(op) for copy in copies)
    others_stay = all(np.array_equal(first[arg], last[arg]) for arg in op.args if arg not in moving)
    return others_stay and ThreeIterations(first, second, last, np.full(first.width, span)).holds(op)


def _is_steady(state: RunState, events: tuple[Event, ...], span: int) -> bool:
    """Returns whether one event differs in the three copies only by its address, and that stays in its object."""
    first, second, last = events
    if first.op.kind == "write" or not (_is_alike(first, second) and _is_alike(first, last)):
        return False
    if not stays_in_line(first, second, last, np.int64(span)):
        return False
    owners = state.memory.objects.map.owners
    ends = last.address, last.address + last.travel
    return first.op.kind == "check" or all(np.array_equal(owners(first.address), owners(end)) for end in ends)


def _is_alike(one: Event, other: Event) -> bool:
    fields = "lanes", "size", "stride", "trips"
    return (
        one.op is other.op
        and len(one.address) == len(other.address)
        and all(np.array_equal(getattr(one, name), getattr(other, name)) for name in fields)
    )
