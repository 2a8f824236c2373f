"""Values for the scalar arguments that were not given, by what the code does with each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from layoutviz.analysis.accesses import references
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir import types as t
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantInt, Value

Role = Literal["size", "start", "step", "tile", "repeats", "length", "one"]
_SIZE_BY_DEPTH = (4096, 4096, 256, 128, 32, 16, 8)  # each gives a trace of about 10^4 to 10^7 accesses
_REPEATS = 4
_SHORTEST_ROW = 16  # shorter ones hold coordinates or channels
_BY_NAME: dict[Role, str] = {
    "step": r"inc\w?",
    "repeats": r"(n|num|max)?_?t?(steps|iter(s|ations)?|rep(s|eats?)|rounds|sweeps|passes)",
    "tile": r"(tile|block|strip)_?(size)?|bs",
}


def candidates(
    module: Module, function: Function, names: Sequence[str], depth: int, first_size: int | None = None
) -> Iterator[tuple[int, dict[int, int | float]]]:
    """A size, and a value for each scalar by position; the first set with which the code runs is the default."""
    roles = _roles(module, function, names)
    if "tile" in roles.values():
        depth = min(depth, max((depth + 1) // 2, 2))
    has_row_copies = any(
        r.length and not isinstance(i.operands[r.length], ConstantInt)
        for i in function.instructions()
        for r in references(i)
    )
    depth += (has_row_copies and depth < 2) - ("repeats" in roles.values())
    size = min(
        _SIZE_BY_DEPTH[min(max(depth, 0), len(_SIZE_BY_DEPTH) - 1)], *_declared_rows(function), _SIZE_BY_DEPTH[0]
    )
    size = max(first_size or size, 2)
    while size >= 2:
        for length in (size, size * size) if "length" in roles.values() and size <= 512 else (size,):
            values = {"size": size, "start": 0, "step": 1, "tile": max(size // 8, 2), "repeats": _REPEATS, "one": 1}
            chosen: dict[int, int | float] = {}
            for position, role in roles.items():
                type_ = function.arguments[position].type
                value = values.get(role, length)
                chosen[position] = (
                    min(value, max((1 << type_.bits - 1) - 1, 1)) if isinstance(type_, t.IntType) else value
                )
            yield size, chosen
        size //= 2


def _declared_rows(function: Function) -> Iterator[int]:
    """The row lengths in parameters such as `double a[][32]`, which a size should not exceed."""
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
    evolution, users = Evolution(function, module.data_layout, assume_no_wrap=True), function.users()
    uses: dict[Polynomial, set[Role]] = {}

    def only_counts(value: Value, phi: Instruction) -> bool:
        return all(
            user is phi or user.opcode == "icmp" or (value is phi and user.opcode == "add" and only_counts(user, phi))
            for user in users[value]
        )

    for loop in evolution.flow.loops:
        conditions = [
            block.terminator.operands[0] for block, _ in evolution.flow.exits(loop) if block.terminator.operands
        ]
        tests = [test for test in conditions if isinstance(test, Instruction) and test.opcode == "icmp"]
        for counter, bound in (order for test in tests for order in (test.operands, test.operands[::-1])):
            for phi in evolution.as_written(counter).symbols & set(loop.header.phis):
                assert isinstance(phi, Instruction)
                if found := evolution.recurrence(phi):
                    idle = bool(loop.children) and len(loop.header.phis) == 1 and only_counts(phi, phi)
                    idle |= (
                        bool(loop.children) and not loop.parent and only_counts(phi, phi) and _swaps(loop.header.phis)
                    )
                    rises = not found.step.is_constant or found.step.constant_term > 0
                    uses.setdefault(evolution.as_written(bound), set()).add("repeats" if idle else "size")
                    uses.setdefault(found.start, set()).add("start" if rises else "repeats" if idle else "size")
                    uses.setdefault(found.step, set()).add("tile" if loop.children else "step")
    roles: dict[int, Role] = {}
    from_rust = any("rustc" in text for text in module.metadata.values())
    for position, argument in enumerate(function.arguments):
        if not isinstance(argument.type, t.PointerType):
            named = [role for role, pattern in _BY_NAME.items() if re.fullmatch(pattern, names[position].lower())]
            seen = uses.get(Polynomial.symbol(argument), set())
            after_pointer = position > 0 and isinstance(function.arguments[position - 1].type, t.PointerType)
            if isinstance(argument.type, t.FloatType):
                roles[position] = "one"
            elif from_rust and after_pointer:  # a slice is a pointer and a length
                roles[position] = "length"
            else:
                roles[position] = named[0] if named else next(iter(seen)) if len(seen) == 1 else "size"
    return roles


def _swaps(phis: list[Instruction]) -> bool:
    """Its other phis only trade buffers between time steps."""
    return sum(not any(operand in phis for operand in phi.operands) for phi in phis) == 1
