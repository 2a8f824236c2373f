"""Evaluates arithmetic on parameters. Python's parser reads it; nothing is ever executed."""

from __future__ import annotations

import ast
import math
import operator
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from layoutviz.errors import InputError, unknown

Number = int | float
MAX_TEXT_LENGTH = 1 << 20
OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: operator.pow, ast.LShift: operator.lshift,
    ast.RShift: operator.rshift, ast.BitAnd: operator.and_, ast.BitOr: operator.or_, ast.BitXor: operator.xor,
    ast.USub: operator.neg, ast.UAdd: operator.pos, ast.Invert: operator.invert,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "abs": abs, "sqrt": math.sqrt, "int": int}


class NotConstant(InputError):
    """The expression needs more than parameters."""


def parse_python(text: str, mode: str) -> Any:
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(f"the code is longer than the limit of {MAX_TEXT_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode=mode).body  # type: ignore[attr-defined]
    except SyntaxError as error:
        raise InputError(f"syntax error: {error.msg}", line=error.lineno) from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError("an expression is too large or nested too deeply") from None


def evaluate(node: ast.expr, parameters: Mapping[str, Number]) -> Number:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return _in_range(node.value + 0, node)
    if isinstance(node, ast.Name):
        if node.id not in parameters:
            raise NotConstant(unknown("parameter", node.id, parameters))
        return parameters[node.id]
    if isinstance(node, ast.BinOp | ast.UnaryOp) and type(node.op) in OPERATORS:
        function = OPERATORS[type(node.op)]
        parts = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
    elif (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Name)
        and node.func.id in _FUNCTIONS
        and not node.keywords
    ):
        function, parts = _FUNCTIONS[node.func.id], node.args
    else:
        raise NotConstant(f"`{ast.unparse(node)}` is not arithmetic on parameters")
    values = [evaluate(part, parameters) for part in parts]
    if function in (operator.pow, operator.lshift) and values[1] > 64 and all(isinstance(v, int) for v in values):
        values[1] = 65 if abs(values[0]) > 1 or function is operator.lshift else 64 + values[1] % 2
    try:
        return _in_range(function(*values), node)
    except (ArithmeticError, TypeError, ValueError) as error:
        raise InputError(f"cannot compute `{ast.unparse(node)}`: {error}") from None


def _in_range(value: Any, node: ast.expr) -> Number:
    if isinstance(value, float) or (isinstance(value, int) and -(1 << 63) <= value < 1 << 63):
        return value
    raise InputError(f"`{ast.unparse(node)[:60]}` does not fit a 64-bit number")
