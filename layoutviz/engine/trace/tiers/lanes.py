"""Register values for many instances of a region at once."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, Ints, Words
from layoutviz.engine.trace.plan.operations import DIVISIONS, on_arrays, on_scalars
from layoutviz.engine.trace.plan.plan import BatchRefused, Op, Register
from layoutviz.engine.trace.tiers.events import Events

Value = int | Words  # an int is the same in every lane
Mask = Bools | None  # None: every lane


class Lanes(dict[Register, Value]):
    """Registers that the region does not set itself come from `outer`, when first used."""

    def __init__(self, width: int, outer: Callable[[Register], Value]) -> None:
        self.width, self.outer = width, outer
        self.events = Events(width)

    def __missing__(self, register: Register) -> Value:
        value = self[register] = self.outer(register)
        return value

    def subset(self, chosen: Ints | None) -> Lanes:
        if chosen is None:
            return Lanes(self.width, self.__getitem__)
        return Lanes(len(chosen), lambda register: pick(self[register], chosen))

    def repeated(self, trips: Ints) -> Lanes:
        def outer(register: Register) -> Value:
            value = self[register]
            return value if isinstance(value, int) else np.repeat(value, trips)

        return Lanes(int(trips.sum()), outer)


def pick(value: Value, chosen: Ints | None) -> Value:
    return value if chosen is None or isinstance(value, int) else value[chosen]


def spread(value: Value, width: int) -> Words:
    if not isinstance(value, int):
        return value
    if value >> 64:
        raise BatchRefused
    return np.full(width, value, np.uint64)


def put(old: Value, chosen: Ints | None, new: Value, width: int) -> Value:
    """`old` with the chosen lanes replaced."""
    if chosen is None:
        return new
    result = spread(old, width).copy()
    result[chosen] = spread(new, len(chosen))
    return result


def chosen_by(mask: Mask) -> Ints | None:
    return None if mask is None else np.flatnonzero(mask)


def compute(op: Op, operands: list[Value], mask: Mask) -> Value:
    """Lanes outside `mask` get some value too: that is cheaper than leaving them out."""
    if all(isinstance(operand, int) for operand in operands):
        try:
            return on_scalars(op.kind, op.bits, op.result_bits)(*operands)
        except ZeroDivisionError:
            raise BatchRefused from None
    if max(op.bits, op.result_bits) > 64:
        raise BatchRefused
    arrays = [np.asarray(operand, np.uint64) for operand in operands]
    if op.kind in DIVISIONS and not arrays[1].all():
        if mask is None or (mask & (arrays[1] == 0)).any():
            raise BatchRefused
        arrays[1] = np.maximum(arrays[1], np.uint64(1))
    return on_arrays(op.kind, arrays, op.bits, op.result_bits)
