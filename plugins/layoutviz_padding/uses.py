"""The accesses that padding must rewrite."""

from __future__ import annotations

from layoutviz.plugin import Array, ArrayAccess, Context, Function, Polynomial, origins, references, values
from layoutviz.plugin.layouts import Uses


def all_accesses(context: Context, array: Array) -> list[ArrayAccess]:
    """Each pointer operand once, with those that do not run with these arguments, in any function."""
    found = {(access.instruction, access.reference.pointer): access for access in array.accesses}
    uses = Uses(context, array)
    for function, instruction, reference in uses.references():
        if (instruction, reference.pointer) not in found:
            base = (origins(instruction.operands[reference.pointer]) & uses.roots).pop()
            idle = ArrayAccess(instruction, function, reference, base, None, _extents_in(function, array))
            found[instruction, reference.pointer] = idle
    return list(found.values())


def _extents_in(function: Function, array: Array) -> tuple[Polynomial, ...]:
    spelt = (access.extents for access in array.accesses if access.function is function)
    literal = tuple(map(Polynomial.of, array.layout.stored[1:]))
    return next((each for each in spelt if all(map(_needs_only_arguments, each))), literal)


def _needs_only_arguments(extent: Polynomial) -> bool:
    return all(isinstance(symbol, values.Argument) for symbol in extent.symbols)


def fills_rows(access: ArrayAccess) -> bool:
    """A `memset` from the array's start. However many rows it covers, it can fill their pads too."""
    if not access.reference.length or len(references(access.instruction)) > 1:
        return False
    return access.pointer == access.base or access.offset == Polynomial()
