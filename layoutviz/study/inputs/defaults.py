"""Guesses values for the scalar arguments that were not given, by what the code does with each."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from layoutviz.analysis.accesses import references
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantInt, Value

# What an argument is for. A "size" bounds a loop over data, and "repeats" one that only does the same work again.
# A "length" is that of a Rust slice, which may hold a whole matrix. "one" is any floating-point number.
Role = Literal["size", "start", "step", "tile", "repeats", "length", "one"]
_SIZE_BY_DEPTH = (4096, 4096, 256, 128, 32, 16, 8)  # each gives a trace of about 10^4 to 10^7 accesses
_REPEATS = 4
_SHORTEST_ROW = 16  # shorter ones hold coordinates or channels
_LARGEST_SQUARED = 512
_BY_NAME: dict[Role, str] = {
    "step": r"inc\w?",
    "repeats": r"(n|num|max)?_?t?(steps|iter(s|ations)?|rep(s|eats?)|rounds|sweeps|passes)",
    "tile": r"(tile|block|strip)_?(size)?|bs",
}


def candidates(
    module: Module, function: Function, names: Sequence[str], depth: int, first_size: int | None = None
) -> Iterator[tuple[int, dict[int, int | float]]]:
    """Yields ever smaller sizes, each with a value for every scalar by position. `depth` is that of the loops."""
    roles = _roles(module, function, names)
    size = max(first_size or _usual_size(function, set(roles.values()), depth), 2)
    while size >= 2:
        values = {"size": size, "start": 0, "step": 1, "tile": max(size // 8, 2), "repeats": _REPEATS, "one": 1}
        may_be_matrix = "length" in roles.values() and size <= _LARGEST_SQUARED
        lengths = [size, size * size] if may_be_matrix else [size]
        for length in lengths:
            values["length"] = length
            yield size, {at: _clamped(values[role], function.arguments[at].type) for at, role in roles.items()}
        size //= 2


def _clamped(value: int, type_: t.Type) -> int:
    return min(value, max((1 << type_.bits - 1) - 1, 1)) if isinstance(type_, t.IntType) else value


def _usual_size(function: Function, roles: set[Role], depth: int) -> int:
    """Returns the size to try first. It is smaller the more loops it is likely to bound."""
    if "tile" in roles:  # two loops share each dimension
        depth = min(depth, max((depth + 1) // 2, 2))
    has_row_copies = any(
        reference.length and not isinstance(instruction.operands[reference.length], ConstantInt)
        for instruction in function.instructions()
        for reference in references(instruction)
    )
    if has_row_copies and depth < 2:  # a `memcpy` stands for a loop
        depth += 1
    if "repeats" in roles:
        depth -= 1
    return min([_SIZE_BY_DEPTH[min(max(depth, 0), len(_SIZE_BY_DEPTH) - 1)], *_declared_rows(function)])


def _declared_rows(function: Function) -> Iterator[int]:
    """Yields the row lengths in parameters such as `double a[][32]`, which a size should not exceed."""
    for gep in function.instructions():
        row = gep.element_type if gep.opcode == "getelementptr" else None
        if (
            isinstance(row, t.ArrayType)
            and row.element != t.I8
            and row.count >= _SHORTEST_ROW
            and origins(gep) <= set(function.arguments)
        ):
            yield row.count


def _roles(module: Module, function: Function, names: Sequence[str]) -> dict[int, Role]:
    """Returns the role of each scalar argument, by position. A telling name counts for more than its use."""
    uses = _uses_in_loops(module, function)
    from_rust = any("rustc" in text for text in module.metadata.values())
    roles: dict[int, Role] = {}
    for position, argument in enumerate(function.arguments):
        if isinstance(argument.type, t.PointerType):
            continue
        named = [role for role, pattern in _BY_NAME.items() if re.fullmatch(pattern, names[position].lower())]
        used_as = list(uses[Polynomial.symbol(argument)])
        after_pointer = position > 0 and isinstance(function.arguments[position - 1].type, t.PointerType)
        if isinstance(argument.type, t.FloatType):
            roles[position] = "one"
        elif from_rust and after_pointer:  # a slice is a pointer and a length
            roles[position] = "length"
        elif named:
            roles[position] = named[0]
        else:
            roles[position] = used_as[0] if len(used_as) == 1 else "size"
    return roles


def _uses_in_loops(module: Module, function: Function) -> defaultdict[Polynomial, set[Role]]:
    """Returns the roles of the expressions that the loops' counters start from, step by, and are compared with."""
    evolution, users = Evolution(function, module.data_layout, assume_no_wrap=True), function.users()
    uses = defaultdict[Polynomial, set[Role]](set)
    for loop in evolution.flow.loops:
        phis = loop.header.phis
        conditions = [value for block, _ in evolution.flow.exits(loop) for value in block.terminator.operands[:1]]
        tests = [test for test in conditions if isinstance(test, Instruction) and test.opcode == "icmp"]
        may_repeat = bool(loop.children) and (len(phis) == 1 or (not loop.parent and _only_swap_buffers(phis)))
        for counter, bound in (order for test in tests for order in (test.operands, test.operands[::-1])):
            for phi in evolution.as_written(counter).symbols & set(phis):
                assert isinstance(phi, Instruction)
                if recurrence := evolution.recurrence(phi):
                    extent: Role = "repeats" if may_repeat and _only_counts(phi, phi, users) else "size"
                    rises = not recurrence.step.is_constant or recurrence.step.constant_term > 0
                    uses[evolution.as_written(bound)].add(extent)
                    uses[recurrence.start].add("start" if rises else extent)
                    uses[recurrence.step].add("tile" if loop.children else "step")
    return uses


def _only_counts(value: Value, phi: Instruction, users: Mapping[Value, Sequence[Instruction]]) -> bool:
    """Tells whether `value`, which is the counter `phi` or its next value, is only stepped and compared."""
    return all(
        user is phi
        or user.opcode == "icmp"
        or (value is phi and user.opcode == "add" and _only_counts(user, phi, users))
        for user in users[value]
    )


def _only_swap_buffers(phis: list[Instruction]) -> bool:
    """Tells whether all of a loop's phis but one take each other's values, as buffers do between time steps."""
    return sum(not any(operand in phis for operand in phi.operands) for phi in phis) == 1
