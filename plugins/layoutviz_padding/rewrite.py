"""Rewrites an array's accesses and its declaration for longer rows."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from math import gcd, prod

from layoutviz.plugin import (
    Array,
    ArrayAccess,
    ArrayLayout,
    Builder,
    Context,
    Expander,
    Function,
    Instruction,
    Polynomial,
    origins,
    references,
    types,
    values,
)


def roots_of(array: Array) -> set[values.Value]:
    return {root for access in array.accesses for root in origins(access.base)}


def idle_accesses(context: Context, array: Array) -> list[ArrayAccess]:
    """Accesses to the array that did not run with these arguments, in any function. They must move too."""
    roots, known = roots_of(array), {(access.instruction, access.reference.pointer) for access in array.accesses}
    literal = tuple(map(Polynomial.of, array.layout.stored[1:]))
    found = []
    for function in context.module.functions.values():
        spelt = (access.extents for access in array.accesses if access.function is function)
        extents = next((each for each in spelt if all(map(_needs_only_arguments, each))), literal)
        for instruction in function.instructions():
            for reference in {reference.pointer: reference for reference in references(instruction)}.values():
                sources = origins(instruction.operands[reference.pointer]) & roots
                if sources and (instruction, reference.pointer) not in known:
                    found.append(ArrayAccess(instruction, function, reference, sources.pop(), None, extents))
    return found


def _needs_only_arguments(extent: Polynomial) -> bool:
    return all(isinstance(symbol, values.Argument) for symbol in extent.symbols)


def padded(layout: ArrayLayout, pads: tuple[int, ...]) -> ArrayLayout:
    earlier = layout.pads or (0,) * len(pads)
    return replace(layout, pads=tuple(old + new for old, new in zip(earlier, pads, strict=True)))


def pad_group(context: Context, array: Array, pads: tuple[int, ...]) -> None:
    """`pads` has one entry for each axis, in memory order; the first is 0."""
    layout = context.module.data_layout

    @cache
    def expander_for(function: Function, index_type: types.IntType) -> Expander:
        return Expander(function, layout, index_type)

    # An atomic update is listed as a load and as a store, but has one pointer.
    accesses = {(access.instruction, access.reference.pointer): access for access in array.accesses}
    replaced: dict[Function, list[values.Value]] = {}
    shift = array.layout.element_bytes * gcd(*pads)  # every element moves by a multiple of this
    for access in (*accesses.values(), *idle_accesses(context, array)):
        expander = expander_for(access.function, layout.index_type(access.pointer.type))
        replaced.setdefault(access.function, []).append(access.pointer)
        moved = (_by_subscripts if access.subscripts else _by_division)(array, access, pads, expander)
        access.instruction.operands[access.reference.pointer] = moved
        access.instruction.limit_alignment(shift & -shift)
    for function, pointers in replaced.items():
        function.erase_if_dead(pointers)
    for name in array.group:
        context.set_layout(name, padded(context.arrays[name].layout, pads))
    for root in roots_of(array):
        _redeclare(context, root, array, pads)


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
    old = new = Polynomial.of(array.layout.element_bytes)
    shift: values.Value = values.ConstantInt(expander.type, 0)
    for extent, pad in reversed(list(zip(access.extents, pads[1:], strict=True))):
        old *= extent
        if pad:
            rows = builder.binary("sdiv", offset, expander.expand(old), f"{array.name}.row")
            shift = builder.binary("add", shift, builder.binary("mul", rows, expander.expand(new * pad)))
        new *= extent + pad
    return builder.gep(types.I8, access.pointer, [shift], f"{array.name}.at")


def _redeclare(context: Context, root: values.Value, array: Array, pads: tuple[int, ...]) -> None:
    def longer(declared: types.Type) -> types.Type:
        rows = -(
            -context.module.data_layout.stride(declared) // replace(array.layout, extents=(1, *old), pads=()).bytes
        )
        return types.nested_array(
            array.element, (rows, *(extent + pad for extent, pad in zip(old, pads[1:], strict=True)))
        )

    old = array.layout.stored[1:]
    if isinstance(root, Instruction) and root.opcode == "alloca" and root.element_type:
        root.element_type = longer(root.element_type)
    elif isinstance(root, values.GlobalRef):
        variable = context.module.globals[root.name]
        type_, initialiser = longer(variable.value_type), variable.initialiser
        if isinstance(initialiser, values.ConstantWord):
            initialiser = values.ConstantWord(type_, initialiser.word)
        elif initialiser:
            initialiser = _refilled(type_, _elements(initialiser), old)
        context.module.globals[root.name] = replace(variable, value_type=type_, initialiser=initialiser)


def _elements(constant: values.Constant) -> list[values.Constant]:
    type_ = constant.type
    if not isinstance(type_, types.ArrayType):
        return [constant]
    if isinstance(constant, values.ConstantBytes):
        return [values.ConstantInt(types.I8, byte) for byte in constant.data]
    if isinstance(constant, values.ConstantAggregate):
        return [element for part in constant.elements for element in _elements(part)]
    return _elements(values.ConstantWord(type_.element, "zeroinitializer")) * type_.count


def _refilled(type_: types.Type, elements: list[values.Constant], inner: tuple[int, ...]) -> values.Constant:
    """`elements`, whose rows had the extents `inner`, in `type_`; zeros fill the rest."""
    if not elements:
        return values.ConstantWord(type_, "zeroinitializer")
    if not isinstance(type_, types.ArrayType):
        return elements[0]
    step = prod(inner)
    parts = (_refilled(type_.element, elements[n * step : (n + 1) * step], inner[1:]) for n in range(type_.count))
    return values.ConstantAggregate(type_, tuple(parts))
