"""An array, and the accesses to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from layoutviz.analysis.accesses import Reference
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.analysis.subscripts import Parameters
from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.placement import ObjectKind
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import Value
from layoutviz.targets.instruction_set import Space


def translated(polynomial: Polynomial, twins: Mapping[Any, Any]) -> Polynomial:
    """Returns the polynomial with each value replaced by its twin in a copy of the module."""
    return polynomial.substitute(
        {symbol: Polynomial.symbol(twins[symbol]) for symbol in polynomial.symbols if symbol in twins}
    )


@dataclass(frozen=True)
class ArrayAccess:
    """One instruction's use of an array. Polynomials are in the instruction's function's values."""

    instruction: Instruction
    function: Function
    reference: Reference
    base: Value  # points to the array's first byte
    offset: Polynomial | None  # in bytes, where it could be followed
    extents: tuple[Polynomial, ...] = ()  # of each axis but the first, as the code computes them
    subscripts: tuple[Polynomial, ...] | None = None  # one per axis, then bytes into the element; None: not in range
    spans_rows: bool = False  # it may cover the end of one row and the start of the next

    @property
    def pointer(self) -> Value:
        """The operand that holds the address."""
        return self.instruction.operands[self.reference.pointer]

    def in_copy(self, twins: Mapping[Any, Any]) -> ArrayAccess:
        moved = partial(translated, twins=twins)
        return ArrayAccess(
            twins[self.instruction],
            twins[self.function],
            self.reference,
            twins.get(self.base, self.base),
            None if self.offset is None else moved(self.offset),
            tuple(map(moved, self.extents)),
            None if self.subscripts is None else tuple(map(moved, self.subscripts)),
            self.spans_rows,
        )


@dataclass(frozen=True)
class Array:
    """An object that the kernel touches, with its shape and the instructions that use it."""

    name: str
    kind: ObjectKind  # such as "global", "stack", "heap" or "pointee"
    address: int
    is_placed: bool  # the user fixed its address
    element: t.Type
    layout: ArrayLayout
    accesses: tuple[ArrayAccess, ...] = ()
    group: tuple[str, ...] = ()  # the arrays that share instructions with it, itself included; they share a layout
    obstacle: str = ""  # why its rows cannot be moved apart
    parameters: Parameters = field(default_factory=dict, repr=False)
    space: Space = "generic"
    like: str = ""  # the name, such as `rows[*]`, that it shares with many like objects
    is_pool: bool = False  # it holds many small blocks, which cannot be moved apart

    @property
    def shown_name(self) -> str:
        """The name to use in messages."""
        return self.like or self.name

    def in_copy(self, twins: Mapping[Any, Any]) -> Array:
        parameters = {twins.get(symbol, symbol): value for symbol, value in self.parameters.items()}
        return replace(self, accesses=tuple(access.in_copy(twins) for access in self.accesses), parameters=parameters)
