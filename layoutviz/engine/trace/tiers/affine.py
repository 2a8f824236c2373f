"""Runs an innermost loop in no time, where every address in it moves by a fixed stride.

The body is evaluated for its first two iterations and for the last that goes round. Its operations keep a fixed step
unless a value wraps, and a value that moves steadily has wrapped only if its two ends show it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints, Words
from layoutviz.engine.trace.plan.operations import PURE_KINDS, as_signed, wrapped
from layoutviz.engine.trace.plan.plan import Op, Register
from layoutviz.engine.trace.tiers.events import Event, Events
from layoutviz.engine.trace.tiers.lanes import Lanes, Value, spread

if TYPE_CHECKING:
    from layoutviz.engine.trace.plan.loop_facts import LoopFacts

_FARTHEST = float(1 << 61)
_LINEAR = frozenset(("add", "sub", "resize", "sext"))
_LINEAR_IN_ONE = frozenset(("mul", "and", "or"))
_LINEAR_IN_FIRST = frozenset(("shl", "lshr", "ashr"))


def moving_operations(facts: LoopFacts) -> list[Op] | None:
    """Those whose results change from one iteration to the next; None unless the loop has the form needed here."""
    loop, moving, found = facts.loop, set(facts.stepping), []
    if loop.children or not facts.fully_predicted or not facts.tests or len(moving) < len(loop.header.phis):
        return None
    tests = {test.comparison for test in facts.tests}
    for node in facts.order:
        if node.call or (node.phis and node is not loop.header) or sum(e.target in loop.blocks for e in node.edges) > 1:
            return None
        for op in node.ops:
            moves = [arg in moving for arg in op.args]
            if op.kind in ("access", "check", "relate"):
                is_fit = op.kind == "relate" or not any(moves[1:])
            elif not any(moves):
                is_fit = op.kind in PURE_KINDS or op.kind == "read"
            else:
                is_fit = max(op.bits, op.result_bits) <= 64 and (op in tests or is_linear(op, moves))
                if op not in tests:  # a test's result stays the same while the loop goes round
                    moving.update(op.outs)
                found.append(op)
            if not is_fit:
                return None
    return found


def is_linear(op: Op, moves: list[bool]) -> bool:
    return (
        op.kind in _LINEAR
        or (op.kind in _LINEAR_IN_ONE and sum(moves) == 1)
        or (op.kind in _LINEAR_IN_FIRST and not moves[1])
    )


def _step(values: list[Words], bits: int) -> Ints:
    return as_signed(wrapped(values[1] - values[0], bits), bits)


def moves_steadily(values: list[Words], span: Ints | np.int64, bits: int, *, signed: bool) -> bool:
    """Read with or without a sign, it goes from its value in iteration 0 to that in `span` without wrapping."""
    step = _step(values, bits)
    first, last = (as_signed(own, bits) if signed else own for own in (values[0], values[2]))
    in_order: Bools = np.where(step > 0, last > first, last <= first)
    arrives = (last - first).view(np.int64) == step * span
    return bool((in_order & arrives & (np.abs(step.astype(float)) * span < _FARTHEST)).all())


@dataclass(frozen=True)
class Probes:
    """The body's registers in iterations 0, 1 and `span`, for each instance of the loop."""

    first: Lanes
    second: Lanes
    last: Lanes
    span: Ints

    def _of(self, value_in: Callable[[Lanes], Value]) -> list[Words]:
        return [spread(value_in(lanes), len(self.span)) for lanes in (self.first, self.second, self.last)]

    def _is_steady(self, values: list[Words], bits: int, *, signed: bool) -> bool:
        return moves_steadily(values, self.span, bits, signed=signed)

    def _register(self, register: Register) -> list[Words]:
        return self._of(lambda lanes: lanes[register])

    def holds(self, op: Op) -> bool:
        """Whether the operation's result moves by a fixed step, if its operands do; for a test, stays the same."""
        kind, bits = op.kind, op.bits
        if kind in ("add", "sub", "mul", "shl", "select") or (kind == "resize" and op.result_bits <= bits):
            return True
        operands = list(map(self._register, op.args))
        if kind in ("resize", "sext"):
            return self._is_steady(operands[0], bits, signed=kind == "sext")
        if kind in ("eq", "ne"):
            gaps = [wrapped(left - right, bits) for left, right in zip(*operands, strict=True)]
            return self._is_steady(gaps, bits, signed=False) and self._keeps_its_result(op)
        if kind[1:] in ("lt", "le"):
            return all(
                self._is_steady(own, bits, signed=kind[0] == "s") for own in operands
            ) and self._keeps_its_result(op)
        if kind in ("and", "or") and not _step(operands[0], bits).any():
            operands.reverse()
        step, other = _step(operands[0], bits).view(np.uint64), operands[1][0]
        if kind in ("lshr", "ashr"):
            is_exact = (other < bits).all() and not (step & ((np.uint64(1) << other) - np.uint64(1))).any()
            return bool(is_exact) and self._is_steady(operands[0], bits, signed=kind == "ashr")
        changing = wrapped(step | -step, bits)  # the bits from the step's lowest up
        if not (changing & (other if kind == "or" else ~other)).any():
            return True
        width = int(other[0]).bit_length()
        is_mask = kind == "and" and (other == (1 << width) - 1).all() and width > 0
        return bool(is_mask) and self._is_steady(self._register(op.outs[0]), width, signed=False)

    def _keeps_its_result(self, test: Op) -> bool:
        first, second, last = self._register(test.outs[0])
        return bool(((first == last) & (first == second)).all())

    def events(self, lanes: Ints | None) -> list[Event] | None:
        """The iterations from 0 to `span`, for the caller's `lanes`. None if an index leaves its range."""
        triples = list(zip(*(probe.events.leaves() for probe in (self.first, self.second, self.last)), strict=True))
        if any(first.lanes is not None for first, _, _ in triples):
            return None
        found, run = [], []
        for first, second, last in triples:
            first.lanes = last.lanes = lanes
            if first.op.kind == "access":
                first.stride, first.trips = second.address - first.address, self.span + 1
                run.append(first)
            elif first.op.kind == "read":
                found.append(first)
            else:
                found += [first, last]
                extent = first.op.detail.extent
                if extent and any((own.address.view(np.uint64) >= extent).any() for own in (first, last)):
                    return None
            if first.op.kind != "read":
                values = [own.address.view(np.uint64) for own in (first, second, last)]
                if not self._is_steady(values, 64, signed=True):
                    return None
        if run:
            run[0].width = len(run)
        return found + run


def with_run_extended(run: Events, last: Events) -> Events:
    """Where the loop's last iteration is one more like those in `run`, its accesses go there. Returns what is left."""
    rows, accesses = ([own for own in events.leaves() if own.op.kind == "access"] for events in (run, last))
    if len(rows) != len(accesses) or any(len(own.address) != last.width for own in (*rows, *accesses)):
        return last
    for row, access in zip(rows, accesses, strict=True):
        if row.op is not access.op or (row.address + row.trips * row.stride != access.address).any():
            return last
    for row in rows:
        row.trips = row.trips + 1
    return Events(last.width, [item for item in last.items if item not in accesses])
