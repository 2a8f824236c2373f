"""The arithmetic of new addresses: symbolic subscripts that record a plugin's formula, and its expander."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NoReturn

from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.rearrangements import OPERATIONS, Formula, folded
from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt, Value
from layoutviz.ir_edits.expander import Expander

_IDENTITIES = {"+": 0, "-": 0, "*": 1, "//": 1, "^": 0, "|": 0, "<<": 0, ">>": 0}
_BY_A_NUMBER = {"//": 1, "%": 1, "<<": 0, ">>": 0}  # the least that the right side may be


def _method(operation: str, *, is_reflected: bool = False) -> Callable[[Index, Index | int], Index]:
    """Returns the method of `Index` for one operator."""

    def method(index: Index, other: Index | int) -> Index:
        left, right = (as_index(other), index) if is_reflected else (index, as_index(other))
        return _combined(operation, left, right)

    return method


class Index:
    """Stands for any value of a subscript. It takes `+ - * // % ^ & | << >>`, which mean what they do in Python.

    Divisors and shift counts must be numbers. It has no one value, so it cannot be compared or tested.
    """

    __slots__ = ("formula", "high", "largest", "low")
    __array_ufunc__ = None  # so that a NumPy integer on the left leaves the operation to us

    def __init__(self, formula: Formula, low: int, high: int, largest: int = 0) -> None:
        self.formula = formula
        self.low, self.high = low, high  # the range of its value
        self.largest = max(largest, -low, high)  # the magnitude of any value on the way to it

    __add__, __radd__ = _method("+"), _method("+", is_reflected=True)
    __sub__, __rsub__ = _method("-"), _method("-", is_reflected=True)
    __mul__, __rmul__ = _method("*"), _method("*", is_reflected=True)
    __xor__, __rxor__ = _method("^"), _method("^", is_reflected=True)
    __and__, __rand__ = _method("&"), _method("&", is_reflected=True)
    __or__, __ror__ = _method("|"), _method("|", is_reflected=True)
    __floordiv__, __mod__ = _method("//"), _method("%")
    __lshift__, __rshift__ = _method("<<"), _method(">>")

    def __neg__(self) -> Index:
        return 0 - self

    def __invert__(self) -> Index:
        return -1 - self

    def _has_no_value(self, *_: object) -> NoReturn:
        raise TypeError("an Index stands for every value of a subscript, so it takes only + - * // % ^ & | << >>")

    __bool__ = __index__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _has_no_value


def as_index(value: Index | int) -> Index:
    if isinstance(value, Index):
        return value
    number = operator.index(value)
    return Index(number, number, number)


def _combined(operation: str, left: Index, right: Index) -> Index:
    """Applies an operator. No division in the result has a negative operand, so C and IR round as Python does."""
    number = right.formula if isinstance(right.formula, int) else None
    if operation in _BY_A_NUMBER and (number is None or number < _BY_A_NUMBER[operation]):
        raise TypeError(f"the right side of {operation} must be a whole number of at least {_BY_A_NUMBER[operation]}")
    if number is not None and isinstance(left.formula, int):
        return as_index(OPERATIONS[operation](left.formula, number))
    if number is not None and number == _IDENTITIES.get(operation):
        return left
    if operation in ("+", "*", "^", "|") and left.formula == _IDENTITIES[operation]:
        return right
    if number and operation in ("//", "%") and left.low < 0:
        turns = -(left.low // number)
        lifted = left + turns * number
        return lifted % number if operation == "%" else lifted // number - turns
    low, high = _bounds(operation, left, right)
    return Index((operation, left.formula, right.formula), low, high, max(left.largest, right.largest))


def _bounds(operation: str, left: Index, right: Index) -> tuple[int, int]:
    """Returns the least and the greatest value that an operation can give."""
    if operation == "%":
        return 0, right.high - 1
    natural = [side.high for side in (left, right) if side.low >= 0]
    if operation == "&" and natural:
        return 0, min(natural)
    if operation in ("&", "|", "^"):
        limit = 1 << max(-left.low, left.high, -right.low, right.high).bit_length()
        return 0 if len(natural) == 2 else -limit, limit - 1
    corners = [OPERATIONS[operation](one, other) for one in (left.low, left.high) for other in (right.low, right.high)]
    return min(corners), max(corners)


_OPCODES = {"+": "add", "-": "sub", "*": "mul", "//": "udiv", "%": "urem"}
_OPCODES |= {"^": "xor", "&": "and", "|": "or", "<<": "shl", ">>": "ashr"}


@dataclass(frozen=True)
class Distance:
    """A symbol for the bytes from `start` to `pointer`."""

    pointer: Value
    start: Value


@dataclass(frozen=True)
class Quotient:
    """A symbol for a division that leaves no remainder."""

    dividend: Polynomial
    divisor: int


class ExactExpander(Expander):
    """An expander whose results hold for every input. It also computes a `Distance`, a `Quotient` and a formula."""

    def __init__(self, function: Function, layout: DataLayout, type_: t.IntType) -> None:
        super().__init__(function, layout, type_, assume_no_wrap=False)

    def value_of(self, symbol: Hashable) -> Value:
        if isinstance(symbol, Distance):
            pointer = self.cast("addrspacecast", symbol.pointer, symbol.start.type)
            return self.binary("sub", self.resized(pointer, self.type), self.resized(symbol.start, self.type))
        if not isinstance(symbol, Quotient):
            return super().value_of(symbol)
        dividend = self.expand(symbol.dividend)
        if symbol.divisor.bit_count() == 1:
            return self.binary("ashr", dividend, self.number(symbol.divisor.bit_length() - 1))
        return self.binary("sdiv", dividend, self.number(symbol.divisor))

    def compute(self, formula: Formula, variables: dict[str, Value]) -> Value:
        """Returns the value of a formula in which no division has a negative operand."""

        def combine(operation: str, left: Value, right: Value) -> Value:
            if isinstance(right, ConstantInt):
                if isinstance(left, ConstantInt):
                    return self.number(OPERATIONS[operation](left.value, right.value))
                if operation == "//" and right.value.bit_count() == 1:
                    return self.binary("lshr", left, self.number(right.value.bit_length() - 1))
                if operation == "%" and right.value.bit_count() == 1:
                    return self.binary("and", left, self.number(right.value - 1))
            return self.binary(_OPCODES[operation], left, right)

        return folded(formula, lambda leaf: variables[leaf] if isinstance(leaf, str) else self.number(leaf), combine)

    def if_positive(self, tested: Value, then: Value, otherwise: Value) -> Value:
        if isinstance(tested, ConstantInt):
            return then if tested.value > 0 else otherwise
        return self.select(self.compare("sgt", tested, self.number(0)), then, otherwise)
