"""Where an array's address comes from, and everything that the module does with it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from layoutviz.plugin import Array, ArrayAccess, Context, Instruction, Polynomial, origins, references, values

# Allocating functions, and which of their operands is the size.
SIZE_OPERANDS = {"malloc": 1, "valloc": 1, "_Znwm": 1, "_Znam": 1, "aligned_alloc": 2, "memalign": 2, "calloc": 1}
_DERIVING = frozenset(("getelementptr", "bitcast", "addrspacecast", "phi", "select", "freeze", "icmp"))
_HARMLESS_CALLS = re.compile(r"llvm\.(lifetime|prefetch|assume).*|free|_Zd[la]Pvm?")


def roots_of(array: Array) -> set[values.Value]:
    return {root for access in array.accesses for root in origins(access.base)}


def is_allocation(root: values.Value) -> bool:
    return isinstance(root, Instruction) and (root.opcode == "alloca" or root.callee in SIZE_OPERANDS)


def all_accesses(context: Context, array: Array) -> list[ArrayAccess]:
    """Each pointer operand once, with those that do not run with these arguments, in any function."""
    found = {(access.instruction, access.reference.pointer): access for access in array.accesses}
    roots, literal = roots_of(array), tuple(map(Polynomial.of, array.layout.stored[1:]))
    for function in context.module.functions.values():
        spelt = (access.extents for access in array.accesses if access.function is function)
        extents = next((each for each in spelt if all(map(_needs_only_arguments, each))), literal)
        for instruction in function.instructions():
            for reference in references(instruction):
                if sources := origins(instruction.operands[reference.pointer]) & roots:
                    idle = ArrayAccess(instruction, function, reference, sources.pop(), None, extents)
                    found.setdefault((instruction, reference.pointer), idle)
    return list(found.values())


def _needs_only_arguments(extent: Polynomial) -> bool:
    return all(isinstance(symbol, values.Argument) for symbol in extent.symbols)


def escapes(context: Context, array: Array) -> Iterator[str]:
    """The ways in which the array's address reaches code that padding does not rewrite."""
    roots = roots_of(array)
    for function in context.module.functions.values():
        for user in function.instructions():
            addressed = {reference.pointer for reference in references(user)}
            if user.opcode in _DERIVING or _HARMLESS_CALLS.fullmatch(user.callee or ""):
                continue
            if any(slot not in addressed and _holds(operand, roots) for slot, operand in enumerate(user.operands)):
                doing = {"store": "stored", "ret": "returned", "ptrtoint": "turned into a number"}.get(
                    user.opcode, "used"
                )
                yield f"its address is {f'passed to {user.callee}' if user.callee else doing} at {user.where}"
    for variable in context.module.globals.values():
        if variable.initialiser and _holds(variable.initialiser, roots):
            yield f"its address is in the initialiser of {variable.name}"
    for alias, symbol in context.module.aliases.items():
        if any(isinstance(root, values.GlobalRef) and root.name == symbol for root in roots):
            yield f"it has the alias {alias}"


def _holds(value: values.Value, roots: set[values.Value]) -> bool:
    if isinstance(value, values.ConstantAggregate | values.ConstantExpr):
        parts = value.elements if isinstance(value, values.ConstantAggregate) else value.operands
        return any(_holds(part, roots) for part in parts)
    return getattr(value, "opcode", "") != "ptrtoint" and not roots.isdisjoint(origins(value))


def fills_rows(access: ArrayAccess) -> bool:
    """A `memset` from the array's start. However many rows it covers, it can fill their pads too."""
    if not access.reference.length or len(references(access.instruction)) > 1:
        return False
    return access.pointer == access.base or access.offset == Polynomial()
