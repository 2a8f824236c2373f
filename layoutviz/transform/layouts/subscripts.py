"""Subscripts that are known to stay inside their extents for every input. Other accesses find theirs by division."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from layoutviz.analysis.evolution import Evolution, Widened
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.analysis.subscripts import split_offset
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.values import ConstantExpr, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.exact import bounds
from layoutviz.transform.layouts.places import Place

POINTER_CASTS = ("addrspacecast", "bitcast")
_LONGEST_STEP = 1 << 24  # bytes; with 32-bit numbers, and loops of under 2³⁹ iterations, no 64-bit offset then wraps
Subscripts = list[Polynomial]  # one for each axis in memory order, and then the bytes into the element


def confirmed_subscripts(context: Context, array: Array) -> dict[tuple[Instruction, int, Value], Subscripts]:
    """Those of an array whose shape a spec declares, by instruction, operand and base.

    A spec has no arguments, and an index outside its extent is an error there, so what its run shows always holds.
    """
    declared = context.kernel.setup(array.name).layout
    if not (context.whole_program and declared and len(declared.extents) > 1):
        return {}
    return {
        (access.instruction, access.reference.pointer, access.base): list(access.subscripts)
        for access in array.accesses
        if access.subscripts and not access.spans_rows
    }


def bounded_subscripts(
    evolution: Evolution, place: Place, offset: Polynomial, element_bytes: int, extents: Sequence[int], length: int
) -> Subscripts | None:
    """Splits a byte offset where constant bounds show that `length` bytes from there lie inside one row.

    `extents` are those of every axis but the first.
    """
    pitches = [element_bytes * prod(extents[axis:]) for axis in range(len(extents) + 1)]
    for form in (offset, evolution.unrolled(offset)):
        split = split_offset(form, [Polynomial.of(pitch) for pitch in pitches])
        carried = _carried(evolution, place.instruction.block, split, element_bytes, extents, length)
        if carried and (
            not extents
            or _is_small(evolution, carried[0] * pitches[0], place)
            or (form is offset and _is_computed_exactly(evolution, place))
        ):
            return carried
    return None


def _carried(
    evolution: Evolution, at: Block, split: Subscripts, element_bytes: int, extents: Sequence[int], length: int
) -> Subscripts | None:
    """Moves whole rows into the next axis, so that `[i][j + 255]` becomes `[i + 1][j - 1]` where j starts at 1."""
    subscripts = list(split)
    for axis in range(len(extents), 0, -1):
        is_last = axis == len(extents)
        unit, covered = (element_bytes, length) if is_last else (1, 1)
        position = subscripts[axis] * unit + (subscripts[-1] if is_last else 0)
        found, room = bounds(evolution, position, at), extents[axis - 1] * unit
        if found is None:
            return None
        carry = found[0] // room
        if found[1] - carry * room + covered > room:
            return None
        subscripts[axis] -= carry * extents[axis - 1]
        subscripts[axis - 1] += carry
    return subscripts


# An offset is known only modulo 2^width. A row number so large that the offset wraps round, and lands inside the
# array again, is not the number of the row that it lands in. Each of these two rules that out.


def _is_small(evolution: Evolution, offset: Polynomial, place: Place) -> bool:
    if bounds(evolution, offset, place.instruction.block):
        return True
    if min(evolution.layout.index_type(end.type).bits for end in (place.base, place.pointer)) < 64:
        return False
    for monomial, step in (offset - offset.constant_term).terms.items():
        (symbol, power), *others = monomial
        is_narrow = isinstance(symbol, Block) or (isinstance(symbol, Widened) and symbol.bits <= 32)
        if others or power > 1 or not is_narrow or abs(step) > _LONGEST_STEP:
            return False
    return abs(offset.constant_term) < 1 << 62


def _is_computed_exactly(evolution: Evolution, place: Place) -> bool:
    """Whether the code itself promises that nothing wraps, with `inbounds` on each step and `nsw` on each index."""
    pointer = place.pointer
    while pointer != place.base:
        if not isinstance(pointer, Instruction | ConstantExpr):
            return False
        if pointer.opcode == "getelementptr" and cannot_wrap(pointer):
            width = evolution.layout.index_type(place.base.type).bits
            readings = (evolution.as_written(index, "signed") for index in pointer.operands[1:])
            if any(_may_have_wrapped(symbol, width) for reading in readings for symbol in reading.symbols):
                return False
        elif pointer.opcode not in POINTER_CASTS:
            return False
        pointer = pointer.operands[0]
    return True


def _may_have_wrapped(symbol: object, width: int) -> bool:
    """Whether it stands for arithmetic of the address's own width, which the offset's polynomial looks through."""
    if not isinstance(symbol, Widened) or symbol.bits < width:
        return False
    return symbol.of not in (Polynomial.symbol(value) for value in symbol.of.symbols)


def cannot_wrap(step: Instruction | ConstantExpr) -> bool:
    return "inbounds" in step.flags or "nusw" in step.flags
