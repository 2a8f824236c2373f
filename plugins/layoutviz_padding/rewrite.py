"""Rewrites an array's accesses for longer rows."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from math import gcd

from layoutviz.plugin import (
    Array,
    ArrayAccess,
    ArrayLayout,
    Builder,
    Context,
    Expander,
    Function,
    Polynomial,
    types,
    values,
)
from layoutviz_padding.proofs import Proofs
from layoutviz_padding.uses import all_accesses, fills_rows


def padded(layout: ArrayLayout, pads: tuple[int, ...]) -> ArrayLayout:
    earlier = layout.pads or (0,) * len(pads)
    return replace(layout, pads=tuple(old + new for old, new in zip(earlier, pads, strict=True)))


def move_accesses(context: Context, array: Array, pads: tuple[int, ...], *, for_any_caller: bool) -> None:
    """`pads` has one entry for each axis, in memory order; the first is 0."""
    layout, proofs = context.module.data_layout, Proofs(context, array)

    @cache
    def expander_for(function: Function, index_type: types.IntType) -> Expander:
        return Expander(function, layout, index_type)

    replaced: dict[Function, list[values.Value]] = {}
    shift = array.layout.element_bytes * gcd(*pads)  # every element moves by a multiple of this
    for access in all_accesses(context, array):
        instruction, reference = access.instruction, access.reference
        expander = expander_for(access.function, layout.index_type(access.pointer.type))
        if reference.length and fills_rows(access):
            length = instruction.operands[reference.length]
            instruction.operands[reference.length] = grown_size(
                Builder.before(instruction), length, array, access.extents, pads, expander
            )
            continue
        replaced.setdefault(access.function, []).append(access.pointer)
        has_subscripts = proofs.subscripts_hold(access) if for_any_caller else access.subscripts
        instruction.operands[reference.pointer] = (_by_subscripts if has_subscripts else _by_division)(
            array, access, pads, expander
        )
        instruction.limit_alignment(shift & -shift)
    for function, pointers in replaced.items():
        function.erase_if_dead(pointers)


def _by_subscripts(array: Array, access: ArrayAccess, pads: tuple[int, ...], expander: Expander) -> values.Value:
    assert access.subscripts
    *indices, within = access.subscripts
    builder, name = Builder.before(access.instruction), f"{array.name}.at"
    extents = [extent + pad for extent, pad in zip(access.extents, pads[1:], strict=True)]
    if all(extent.is_constant for extent in extents):
        row = types.nested_array(array.element, tuple(extent.constant_term for extent in extents))
        pointer = builder.gep(row, access.base, [expander.expand(index) for index in indices], name)
    else:
        flat = expander.expand(indices[0])
        for index, extent in zip(indices[1:], extents, strict=True):
            start = expander.binary("mul", flat, expander.expand(extent, f"{array.name}.pitch"), f"{array.name}.row")
            flat = expander.binary("add", start, expander.expand(index), f"{array.name}.index")
        pointer = builder.gep(array.element, access.base, [flat], name)
    return builder.gep(types.I8, pointer, [expander.expand(within)], name) if within else pointer


def _by_division(array: Array, access: ArrayAccess, pads: tuple[int, ...], expander: Expander) -> values.Value:
    """For an access with no usable subscripts, as in one flat loop over all rows: its offset tells its row."""
    builder = Builder.before(access.instruction)
    here, start = (builder.cast("ptrtoint", end, expander.type) for end in (access.pointer, access.base))
    offset = builder.binary("sub", here, start, f"{array.name}.offset")
    return builder.gep(
        types.I8, access.pointer, [_shift(builder, offset, array, access.extents, pads, expander)], f"{array.name}.at"
    )


def grown_size(
    builder: Builder,
    size: values.Value,
    array: Array,
    extents: tuple[Polynomial, ...],
    pads: tuple[int, ...],
    expander: Expander,
) -> values.Value:
    """The bytes that `size` bytes from the array's start take once it is padded."""
    assert isinstance(size.type, types.IntType)
    if isinstance(size, values.ConstantInt):
        plain = replace(array.layout, extents=array.layout.stored, pads=pads)
        return values.ConstantInt(size.type, plain.padded_offset(size.value))
    shift = _shift(builder, builder.resize(size, expander.type, signed=False), array, extents, pads, expander)
    return builder.binary("add", size, builder.resize(shift, size.type), f"{array.name}.bytes")


def _shift(
    builder: Builder,
    offset: values.Value,
    array: Array,
    extents: tuple[Polynomial, ...],
    pads: tuple[int, ...],
    expander: Expander,
) -> values.Value:
    """How far padding moves the byte at `offset`."""
    old = new = Polynomial.of(array.layout.element_bytes)
    shift: values.Value = values.ConstantInt(expander.type, 0)
    for extent, pad in reversed(list(zip(extents, pads[1:], strict=True))):
        old *= extent
        if pad:
            row = expander.expand(old)
            if not old.is_constant:  # an allocation is made even when its rows are empty
                zero, one = (values.ConstantInt(expander.type, number) for number in (0, 1))
                row = builder.select(builder.compare("eq", row, zero), one, row)
            rows = builder.binary("sdiv", offset, row, f"{array.name}.row")
            shift = builder.binary("add", shift, builder.binary("mul", rows, expander.expand(new * pad)))
        new *= extent + pad
    return shift
