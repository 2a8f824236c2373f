"""Ranges that hold for every input, from loops whose bounds are constants."""

from __future__ import annotations

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.exit_tests import exit_tests
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction

_SMALL = 1 << 30  # below this nothing of 32 bits or more wraps


def static_range(evolution: Evolution, polynomial: Polynomial, at: Block) -> tuple[int, int] | None:
    """The least and greatest value that `polynomial` can have in the block `at`, if that can be shown."""
    form = evolution.unrolled(polynomial)
    low = high = form.constant_term
    for monomial, coefficient in (form - low).terms.items():
        (header, power), *others = monomial
        if others or power > 1 or not isinstance(header, Block):
            return None
        if (last := _last_iteration(evolution, evolution.flow.innermost_loop[header], at)) is None:
            return None
        low, high = low + min(coefficient * last, 0), high + max(coefficient * last, 0)
    return (low, high) if max(-low, high) < _SMALL else None


def _last_iteration(evolution: Evolution, loop: Loop[Block], at: Block) -> int | None:
    flow, found = evolution.flow, []
    for test in exit_tests(flow, loop):
        if (passes := _passes(evolution, loop, test.comparison, test.stays_if[-2:])) is not None:
            found.append(passes - (at in loop.blocks and at is not test.block and flow.dominates(test.block, at)))
    return max(min(found), 0) if found else None


def _passes(evolution: Evolution, loop: Loop[Block], test: Instruction, stays_if: str) -> int | None:
    """At most how often `test` lets the loop go on."""
    count, (left, right) = Polynomial.symbol(loop.header), map(evolution.of, test.operands)
    rate, start = (left - right).divided_by(count)
    sides = [
        static_range(evolution, side.substitute({loop.header: Polynomial()}), loop.header) for side in (left, right)
    ]
    gap = static_range(evolution, start, loop.header)
    if not (rate and rate.is_constant and gap) or evolution.layout.bits(test.operands[0].type) < 32:
        return None
    if any(side is None or (side[0] < 0 and test.predicate[0] == "u") for side in sides):
        return None
    step, (low, high) = rate.constant_term, gap
    if step < 0 and test.predicate[0] != "u":  # an unsigned value that falls may wrap below zero
        step, low, high, stays_if = -step, -high, -low, {"gt": "lt", "ge": "le", "ne": "ne"}.get(stays_if, "")
    if step > 0 and stays_if == "ne" and high <= 0 and not start.divided_by(Polynomial.of(step))[1]:
        return -low // step
    if step > 0 and stays_if in ("lt", "le"):
        return max(-((low - (stays_if == "le")) // step), 0)
    return None
