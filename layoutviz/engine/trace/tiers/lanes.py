"""Registers and control flow for many lanes at once.

A lane is one instance of a region of code: one iteration of a loop, or one work-item. A register holds an array with a
value for each lane. Branches become masks, and phis become choices between lanes.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from layoutviz.analysis.loops import Loop
from layoutviz.engine.numpy_helpers import Bools, Ints, Words
from layoutviz.engine.trace.plan.operations import DIVISIONS, on_arrays, on_scalars
from layoutviz.engine.trace.plan.plan import BatchRefused, Edge, Op, PlanNode, Register
from layoutviz.engine.trace.tiers.events import EventTree

LaneValue = int | Words  # an int is the same in every lane
_ByLane = TypeVar("_ByLane", Ints, LaneValue)
Mask = Bools | None  # None: every lane
Leaving = list[tuple[Edge, Mask]]  # edges, each with the lanes that take it


class Lanes(dict[Register, LaneValue]):
    """The registers of `width` lanes, and the events that they made.

    A register that the region does not set itself comes from `outer`, when it is first used.
    """

    def __init__(self, width: int, outer: Callable[[Register], LaneValue]) -> None:
        self.width, self.outer = width, outer
        self.events = EventTree(width)

    def __missing__(self, register: Register) -> LaneValue:
        value = self[register] = self.outer(register)
        return value

    def subset(self, chosen: Ints | None) -> Lanes:
        """Returns registers for the lanes with these numbers, or for all, that start from the values here."""
        if chosen is None:
            return Lanes(self.width, self.__getitem__)
        return Lanes(len(chosen), lambda register: pick(self[register], chosen))

    def repeated(self, trips: Ints) -> Lanes:
        """Returns registers with `trips[n]` lanes for lane `n`, that start from the values here."""

        def outer(register: Register) -> LaneValue:
            value = self[register]
            return value if isinstance(value, int) else np.repeat(value, trips)

        return Lanes(int(trips.sum()), outer)


def pick(values: _ByLane, chosen: Ints | None) -> _ByLane:
    """Returns the values of the chosen lanes."""
    return values if chosen is None or isinstance(values, int) else values[chosen]


def spread(value: LaneValue, width: int) -> Words:
    """Returns the value as an array. A number wider than 64 bits refuses the batch."""
    if not isinstance(value, int):
        return value
    if value >> 64:
        raise BatchRefused
    return np.full(width, value, np.uint64)


def put(old: LaneValue, chosen: Ints | None, new: LaneValue, width: int) -> LaneValue:
    """Returns `old` with the chosen lanes replaced."""
    if chosen is None:
        return new
    result = spread(old, width).copy()
    result[chosen] = spread(new, len(chosen))
    return result


def chosen_by(mask: Mask) -> Ints | None:
    """Returns the numbers of the lanes in a mask; None for all."""
    return None if mask is None else np.flatnonzero(mask)


def last_lane(value: LaneValue) -> int:
    return value if isinstance(value, int) else int(value[-1])


def any_of(leaving: Leaving, width: int) -> Bools:
    """Returns for each lane whether it takes one of these edges."""
    taken = np.zeros(width, bool)
    for _, mask in leaving:
        taken |= True if mask is None else mask
    return taken


def access_sizes(size: LaneValue, width: int) -> int | Ints:
    """Returns the sizes of an access as signed numbers, or as one int for all lanes."""
    return size if isinstance(size, int) and size < 1 << 62 else spread(size, width).view(np.int64)


def compute(op: Op, operands: list[LaneValue], mask: Mask) -> LaneValue:
    """Does a pure operation. Lanes outside `mask` get some value too: that is cheaper than leaving them out."""
    if all(isinstance(operand, int) for operand in operands):
        try:
            return on_scalars(op.kind, op.bits, op.result_bits)(*operands)
        except ZeroDivisionError:
            raise BatchRefused from None
    if not op.fits_a_word:
        raise BatchRefused
    arrays = [np.asarray(operand, np.uint64) for operand in operands]
    if op.kind in DIVISIONS and not arrays[1].all():
        if mask is None or (mask & (arrays[1] == 0)).any():
            raise BatchRefused
        arrays[1] = np.maximum(arrays[1], np.uint64(1))
    return on_arrays(op.kind, arrays, op.bits, op.result_bits)


class RegionFlow:
    """Steers lanes through a loop's body or a routine, and records how each one left.

    Each lane ends in exactly one mask of `repeats` (back to the loop's header), `exits` or `returns`.
    """

    def __init__(self) -> None:
        self.repeats: Leaving = []
        self.exits: Leaving = []
        self.returns: list[tuple[PlanNode, Mask]] = []
        self._waiting: dict[PlanNode, Leaving] = defaultdict(list)

    def arrivals(self, order: list[PlanNode], lanes: Lanes) -> Iterator[tuple[PlanNode, Mask]]:
        """Yields each node that some lane reaches, with its phis set. The caller runs it, and then calls `route`."""
        yield order[0], None
        for node in order[1:]:
            if arrived := self._waiting.get(node):
                values = merged(lanes, [(edge.sources, mask) for edge, mask in arrived])
                lanes.update(zip(node.phis, values, strict=True))
                yield node, union([mask for _, mask in arrived])

    def route(self, node: PlanNode, mask: Mask, leaving: Leaving, loop: Loop[PlanNode] | None) -> None:
        """Sends on the lanes that have run `node`."""
        if not node.edges:
            self.returns.append((node, mask))
        for edge, taking in leaving:
            if loop and edge.target is loop.header:
                self.repeats.append((edge, taking))
            elif loop and edge.target not in loop.blocks:
                self.exits.append((edge, taking))
            else:
                self._waiting[edge.target].append((edge, taking))


class LoopExits:
    """Collects how the `lanes` of a region leave a loop in it: by which edge, and with what in its `live_out`."""

    def __init__(self, lanes: Lanes, live_out: list[Register]) -> None:
        self._lanes = lanes
        self._results: dict[Register, LaneValue] = dict.fromkeys(live_out, 0)
        self._taken: dict[Edge, Bools] = defaultdict(lambda: np.zeros(lanes.width, bool))

    def add(self, active: Ints | None, exits: Leaving, body: Lanes, last: Ints | None) -> None:
        """Notes the exits that some of the `active` lanes took. `last` gives each one's latest lane in `body`."""
        for edge, taken in exits:
            self._taken[edge][slice(None) if active is None else active] |= True if taken is None else taken
        if exits:
            for register, old in self._results.items():
                self._results[register] = put(old, active, pick(body.get(register, 0), last), self._lanes.width)

    def finish(self) -> Leaving:
        """Gives the region the loop's results, and returns the lanes that took each exit."""
        self._lanes.update(self._results)
        return [(edge, union([taken])) for edge, taken in self._taken.items()]


def merged(lanes: Lanes, choices: list[tuple[tuple[Register, ...], Mask]]) -> list[LaneValue]:
    """Merges tuples of registers: in each position, a lane gets the value from the tuple whose mask it is in."""
    values = [lanes[register] for register in choices[0][0]] if choices else []
    for registers, mask in choices[1:]:
        for position, register in enumerate(registers):
            if lanes[register] is not values[position]:
                options = [spread(value, lanes.width) for value in (lanes[register], values[position])]
                values[position] = options[0] if mask is None else np.where(mask, *options)
    return values


def union(masks: list[Mask]) -> Mask:
    """Returns the lanes that are in any of the masks; None if that is all of them."""
    arrays = [mask for mask in masks if mask is not None]
    if len(arrays) < len(masks):
        return None
    joined: Bools = np.logical_or.reduce(arrays) if len(arrays) > 1 else arrays[0]
    return None if joined.all() else joined


def branch(node: PlanNode, lanes: Lanes, mask: Mask) -> Leaving:
    """Splits the lanes in `mask` among the node's edges."""
    if node.selector is None:
        return [(edge, mask) for edge in node.edges]
    selector = lanes[node.selector]
    if isinstance(selector, int):
        return [(node.edges[node.cases.index(selector) + 1 if selector in node.cases else 0], mask)]
    rest = np.ones(lanes.width, bool) if mask is None else mask
    taken = []
    for case, edge in zip(node.cases, node.edges[1:], strict=True):
        matching = rest & (selector == np.uint64(case))
        rest = rest ^ matching
        taken.append((edge, matching))
    return [
        (edge, union([lanes_taking])) for edge, lanes_taking in (*taken, (node.edges[0], rest)) if lanes_taking.any()
    ]
