"""Symbolic subscripts, which record the arithmetic that a plugin's function does on them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NoReturn

from layoutviz.engine.kernel.formula import OPERATIONS, Formula

_IDENTITIES = {"+": 0, "-": 0, "*": 1, "//": 1, "^": 0, "|": 0, "<<": 0, ">>": 0}
_BY_A_NUMBER = {"//": 1, "%": 1, "<<": 0, ">>": 0}  # the least that the right side may be


def _method(operation: str, *, is_reflected: bool = False) -> Callable[[Index, Index | int], Index]:
    def method(own: Index, other: Index | int) -> Index:
        left, right = (as_index(other), own) if is_reflected else (own, as_index(other))
        return _combined(operation, left, right)

    return method


class Index:
    """Stands for any value of a subscript. It takes `+ - * // % ^ & | << >>`, which mean what they do in Python.

    Divisors and shift counts must be numbers. It has no one value, so it cannot be compared or tested.
    """

    __slots__ = ("formula", "high", "largest", "low")
    __array_ufunc__ = None  # so that a NumPy integer on the left leaves the operation to us

    def __init__(self, formula: Formula, low: int, high: int, largest: int = 0) -> None:
        self.formula, self.low, self.high = formula, low, high
        self.largest = max(largest, -low, high)  # of all values on the way to it

    __add__, __radd__ = _method("+"), _method("+", is_reflected=True)
    __sub__, __rsub__ = _method("-"), _method("-", is_reflected=True)
    __mul__, __rmul__ = _method("*"), _method("*", is_reflected=True)
    __xor__, __rxor__ = _method("^"), _method("^", is_reflected=True)
    __and__, __rand__ = _method("&"), _method("&", is_reflected=True)
    __or__, __ror__ = _method("|"), _method("|", is_reflected=True)
    __floordiv__, __mod__, __lshift__, __rshift__ = _method("//"), _method("%"), _method("<<"), _method(">>")

    def __neg__(self) -> Index:
        return 0 - self

    def __invert__(self) -> Index:
        return -1 - self

    def _has_no_value(self, *_: object) -> NoReturn:
        raise TypeError("an Index stands for every value of a subscript, so it takes only + - * // % ^ & | << >>")

    __bool__ = __index__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _has_no_value


def as_index(value: Index | int) -> Index:
    return value if isinstance(value, Index) else Index(*[operator.index(value)] * 3)


def formula_of(index: Index) -> Formula:
    return index.formula


def largest_in(index: Index) -> int:
    return index.largest


def _combined(operation: str, left: Index, right: Index) -> Index:
    """No division in the result has a negative operand, so C and IR round it as Python does."""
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
    if operation == "%":
        return 0, right.high - 1
    natural = [own.high for own in (left, right) if own.low >= 0]
    if operation == "&" and natural:
        return 0, min(natural)
    if operation in ("&", "|", "^"):
        limit = 1 << max(-left.low, left.high, -right.low, right.high).bit_length()
        return 0 if len(natural) == 2 else -limit, limit - 1
    corners = [OPERATIONS[operation](one, other) for one in (left.low, left.high) for other in (right.low, right.high)]
    return min(corners), max(corners)
