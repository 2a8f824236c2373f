"""Keeps an innermost loop as a run, without unrolling it, where every address in it moves by a fixed stride.

The body is evaluated for its first two iterations and for the last that goes round. Its operations keep a fixed step
unless a value wraps, and a value that moves steadily has wrapped only if its two ends show it.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints, Words
from layoutviz.engine.trace.plan.operations import COMPARISONS, as_signed, wrapped
from layoutviz.engine.trace.plan.plan import Op, Register
from layoutviz.engine.trace.tiers.events import Event, EventTree
from layoutviz.engine.trace.tiers.lanes import Lanes, spread

_FARTHEST = float(1 << 61)


def _step(values: list[Words], bits: int) -> Ints:
    return as_signed(wrapped(values[1] - values[0], bits), bits)


def moves_steadily(values: list[Words], span: Ints | np.int64, bits: int, *, signed: bool) -> bool:
    """Returns whether `values`, those of iterations 0, 1 and `span`, lie on a line that does not wrap."""
    step = _step(values, bits)
    first, last = (as_signed(end, bits) if signed else end for end in (values[0], values[2]))
    in_order: Bools = np.where(step > 0, last > first, last <= first)
    arrives = (last - first).view(np.int64) == step * span
    return bool((in_order & arrives & (np.abs(step.astype(float)) * span < _FARTHEST)).all())


def stays_in_line(first: Event, second: Event, last: Event, span: Ints | np.int64) -> bool:
    """Returns whether an event's address moves steadily, and for a `check`, whether its index stays in range."""
    values = [event.address.view(np.uint64) for event in (first, second, last)]
    extent = first.op.detail.extent if first.op.kind == "check" else None
    if extent and ((values[0] >= extent).any() or (values[2] >= extent).any()):
        return False
    return moves_steadily(values, span, 64, signed=True)


@dataclass(frozen=True)
class ThreeIterations:
    """The body's registers in iterations 0, 1 and `span`, for each instance of the loop."""

    first: Lanes
    second: Lanes
    last: Lanes
    span: Ints

    def _register(self, register: Register) -> list[Words]:
        return [spread(lanes[register], len(self.span)) for lanes in (self.first, self.second, self.last)]

    def holds(self, op: Op) -> bool:
        """Returns whether the result moves by a fixed step if the operands do, or for a test, stays the same."""
        kind, bits = op.kind, op.bits
        if kind in ("add", "sub", "mul", "shl", "select") or (kind == "resize" and op.result_bits <= bits):
            return True
        operands = list(map(self._register, op.args))
        if kind in ("resize", "sext"):
            return moves_steadily(operands[0], self.span, bits, signed=kind == "sext")
        if kind in COMPARISONS:
            if kind in ("eq", "ne"):  # only the difference matters
                operands = [[wrapped(left - right, bits) for left, right in zip(*operands, strict=True)]]
            is_steady = all(moves_steadily(operand, self.span, bits, signed=kind[0] == "s") for operand in operands)
            first, second, last = self._register(op.outs[0])
            return is_steady and bool(((first == last) & (first == second)).all())
        if kind in ("and", "or") and not _step(operands[0], bits).any():
            operands.reverse()
        step, other = _step(operands[0], bits).view(np.uint64), operands[1][0]
        if kind in ("lshr", "ashr"):
            is_exact = (other < bits).all() and not (step & ((np.uint64(1) << other) - np.uint64(1))).any()
            return bool(is_exact) and moves_steadily(operands[0], self.span, bits, signed=kind == "ashr")
        # An `and` or `or` must leave the changing bits alone, or be a mask of low bits that do not wrap.
        changing = wrapped(step | -step, bits)  # the bits from the step's lowest up
        if not (changing & (other if kind == "or" else ~other)).any():
            return True
        width = int(other[0]).bit_length()
        is_mask = kind == "and" and (other == (1 << width) - 1).all() and width > 0
        return bool(is_mask) and moves_steadily(self._register(op.outs[0]), self.span, width, signed=False)

    def events(self, lanes: Ints | None) -> list[Event] | None:
        """Returns the events of iterations 0 to `span`, with the accesses as a run, for the caller's `lanes`.

        It returns None if an address does not move steadily, or an index leaves its range.
        """
        triples = list(zip(*(body.events.leaves() for body in (self.first, self.second, self.last)), strict=True))
        if any(first.lanes is not None for first, _, _ in triples):
            return None
        others, run = [], []
        for first, second, last in triples:
            first.lanes = last.lanes = lanes
            if first.op.kind == "read":
                others.append(first)
                continue
            if not stays_in_line(first, second, last, self.span):
                return None
            if first.op.kind == "access":
                first.stride, first.trips = second.address - first.address, self.span + 1
                run.append(first)
            else:
                others += [first, last]
        if run:
            run[0].width = len(run)
        return others + run


def with_run_extended(run: EventTree, last: EventTree) -> EventTree:
    """Adds the accesses of the loop's last iteration to `run` if they continue it. Returns the other events."""
    rows, accesses = run.accesses(), last.accesses()
    if len(rows) != len(accesses) or any(len(event.address) != last.width for event in (*rows, *accesses)):
        return last
    for row, access in zip(rows, accesses, strict=True):
        if row.op is not access.op or (row.address + row.trips * row.stride != access.address).any():
            return last
    for row in rows:
        row.trips = row.trips + 1
    return EventTree(last.width, [item for item in last.items if item not in accesses])
