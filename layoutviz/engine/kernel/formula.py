"""Integer expressions as nested tuples, so that they can be hashed and sent to another process."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias, TypeVar

Formula: TypeAlias = "int | str | tuple[str, Formula, Formula]"  # a number, a variable, or an operation
Result = TypeVar("Result")

OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "^": operator.xor,
    "&": operator.and_,
    "|": operator.or_,
    "<<": operator.lshift,
    ">>": operator.rshift,
}


def folded(
    formula: Formula, leaf: Callable[[int | str], Result], combine: Callable[[str, Result, Result], Result]
) -> Result:
    """From the leaves up. A part that is used twice is worked out once."""
    known: dict[int, Result] = {}

    def result(part: Formula) -> Result:
        if not isinstance(part, tuple):
            return leaf(part)
        if id(part) not in known:
            known[id(part)] = combine(part[0], result(part[1]), result(part[2]))
        return known[id(part)]

    try:
        return result(formula)
    finally:
        known.clear()  # the closure is a cycle, and would keep large arrays until the next collection


def evaluated(formula: Formula, variables: Mapping[str, Any]) -> Any:
    """For numbers or NumPy arrays."""
    return folded(
        formula,
        lambda leaf: variables[leaf] if isinstance(leaf, str) else leaf,
        lambda operation, left, right: OPERATIONS[operation](left, right),
    )
