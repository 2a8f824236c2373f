"""Makes room for pads and gaps where an array is declared or allocated."""

from __future__ import annotations

from dataclasses import replace
from math import prod

from layoutviz.plugin import Array, Builder, Context, Expander, Instruction, Polynomial, types, values
from layoutviz.plugin.layouts import Uses
from layoutviz_padding.rewrite import grown_size


def redeclare(context: Context, array: Array, pads: tuple[int, ...]) -> None:
    old = array.layout.stored[1:]

    def longer(declared: types.Type) -> types.Type:
        rows = -(-context.module.data_layout.stride(declared) // (array.layout.element_bytes * prod(old)))
        return types.nested_array(
            array.element, (rows, *(extent + pad for extent, pad in zip(old, pads[1:], strict=True)))
        )

    for root in Uses(context, array).roots:
        if isinstance(root, values.GlobalRef):
            variable = context.module.globals[root.name]
            type_, initialiser = longer(variable.value_type), variable.initialiser
            if isinstance(initialiser, values.ConstantWord):
                initialiser = values.ConstantWord(type_, initialiser.word)
            elif initialiser:
                initialiser = _refilled(type_, array.element, _elements(initialiser, array.element), old)
            context.module.globals[root.name] = replace(variable, value_type=type_, initialiser=initialiser)
        elif isinstance(root, Instruction) and root.element_type and root.opcode == "alloca" and not root.operands:
            root.element_type = longer(root.element_type)
        elif isinstance(root, Instruction) and Uses.size_operand(root) is not None:
            _allocate_more(context, root, array, pads)


def _allocate_more(context: Context, root: Instruction, array: Array, pads: tuple[int, ...]) -> None:
    layout, builder = context.module.data_layout, Builder.before(root)
    function = next(function for function in context.module.functions.values() if root.block in function.blocks)
    expander = Expander(function, layout, layout.index_type(root.type))
    slot = Uses.size_operand(root) or 0
    size = builder.resize(root.operands[slot], expander.type, signed=False)
    if root.element_type:  # a variable-length array
        size, root.element_type = builder.binary("mul", size, layout.stride(root.element_type)), types.I8
    elif root.callee == "calloc":
        size, root.operands[2] = builder.binary("mul", size, root.operands[2]), values.ConstantInt(expander.type, 1)
    spelt = (access.extents for access in array.accesses if access.function is function)
    extents = next((each for each in spelt if all(expander.is_available(extent, root) for extent in each)), None)
    if extents is None:
        extents = tuple(map(Polynomial.of, array.layout.stored[1:]))
        context.note(f"The allocation of {array.name} cannot compute its extents; it has this run's as numbers.", root)
    root.operands[slot] = grown_size(builder, size, array, extents, pads, expander)


def declare_gap(context: Context, array: Array, gap: int) -> None:
    """Appends the gap to a global's or a stack object's type. For other objects the layout alone can state it."""
    filler = types.ArrayType(gap, types.I8)
    for root in Uses(context, array).roots if len(array.group) == 1 else ():
        if isinstance(root, values.GlobalRef) and (variable := context.module.globals[root.name]).initialiser:
            type_, old = types.StructType((variable.value_type, filler), packed=True), variable.initialiser
            parts = (old, values.ConstantWord(filler, "zeroinitializer"))
            new = (
                values.ConstantWord(type_, old.word)
                if isinstance(old, values.ConstantWord)
                else values.ConstantAggregate(type_, parts)
            )
            stated = (
                ""
                if ", align " in variable.suffix
                else f", align {context.module.data_layout.alignment(variable.value_type)}"
            )
            context.module.globals[root.name] = replace(
                variable, value_type=type_, initialiser=new, suffix=variable.suffix + stated
            )
            context.gap_is_declared(array.name, gap)
        elif isinstance(root, Instruction) and root.opcode == "alloca" and root.element_type and not root.operands:
            root.element_type = types.StructType((root.element_type, filler), packed=True)
            context.gap_is_declared(array.name, gap)


def _elements(constant: values.Constant, element: types.Type) -> list[values.Constant]:
    type_ = constant.type
    if type_ == element:
        return [constant]
    if isinstance(constant, values.ConstantBytes):
        return [values.ConstantInt(types.I8, byte) for byte in constant.data]
    if isinstance(constant, values.ConstantAggregate):
        return [each for part in constant.elements for each in _elements(part, element)]
    assert isinstance(type_, types.ArrayType | types.StructType)
    parts = type_.fields if isinstance(type_, types.StructType) else [type_.element] * type_.count
    return [each for part in parts for each in _elements(values.ConstantWord(part, "zeroinitializer"), element)]


def _refilled(
    type_: types.Type, element: types.Type, elements: list[values.Constant], inner: tuple[int, ...]
) -> values.Constant:
    """`elements`, whose rows had the extents `inner`, in `type_`; zeros fill the rest."""
    if not elements:
        return values.ConstantWord(type_, "zeroinitializer")
    if type_ == element:
        return elements[0]
    assert isinstance(type_, types.ArrayType)
    step = prod(inner)
    parts = (
        _refilled(type_.element, element, elements[n * step : (n + 1) * step], inner[1:]) for n in range(type_.count)
    )
    return values.ConstantAggregate(type_, tuple(parts))
