"""The cures of false sharing: an element, a row, a field or a whole object gets a line of its own.

Where the IR cannot be rewritten, each still states its edit, since the same change may be simple in the source.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from layoutviz.analysis.threads import EACH_THREADS, OPENMPS_VARIABLES
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.datalayout import align_up
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import GlobalVariable, Module, declare
from layoutviz.ir.records import record_of
from layoutviz.ir.values import ConstantInt, GlobalRef
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.edits import Edit, PadRows, PartFields, SpreadElements, StartOnLine, stride_anywhere
from layoutviz.transform.layouts.allocation import allocated_size, is_sized_release, set_allocated_size
from layoutviz.transform.layouts.padded_array import padded
from layoutviz.transform.layouts.pointer_index import PointerIndex
from layoutviz.transform.layouts.spacing import SpacedArray, Spacing
from layoutviz.transform.layouts.structs import Field, Struct, element_struct
from layoutviz.transform.layouts.uses import Declined, Scope, Uses, check_users, extents_of_group
from layoutviz.units import listed

_INSIDE_STD_ARRAY = ("_M_elems", "__elems_")


def element_of(context: Context, array: Array) -> Struct:
    """Returns what the object is an array of, perhaps of one. A number counts as a struct with one field."""
    struct = element_struct(context, array)
    if struct is None:
        return _as_struct(context, array.element)
    (first, *_), is_one = struct.fields, array.layout.bytes <= struct.size
    if is_one and first.name in _INSIDE_STD_ARRAY and isinstance(first.type, t.ArrayType) and first.record.element:
        inner = first.record.element
        return replace(_as_struct(context, first.type.element), name=inner.name if inner.members else "")
    return struct


def _as_struct(context: Context, type_: t.Type) -> Struct:
    layout = context.module.data_layout
    field = Field("+0", 0, layout.stride(type_), layout.alignment(type_), type_, record_of(type_, layout, {}))
    return Struct("", field.size, (field,))


def can_be_aligned(array: Array) -> bool:
    """Tells whether a declaration decides where the object starts."""
    return array.kind in ("global", "stack")


def is_each_threads_own(array: Array) -> bool:
    """Tells whether it is one of the like objects that threads make for themselves, such as their locals."""
    return "@thread" in array.name or array.like.endswith((EACH_THREADS, OPENMPS_VARIABLES))


def stride_apart(context: Context, array: Array, size: int) -> int:
    """Returns the least stride at which parts of the array, of `size` bytes each, share no line."""
    line = context.target.caches[0].line
    return align_up(size, line) if can_be_aligned(array) else stride_anywhere(size, line)


# Elements, rows and fields


def spread_elements(context: Context, array: Array, room: int, *, scope: Scope = "legal") -> bool:
    """Puts `room` unused bytes after each element, or as many more as keep it aligned. Returns whether it did."""
    element, name = element_of(context, array), array.shown_name
    stride = element.size + align_up(room, element.align)
    line = context.target.caches[0].line
    edit = SpreadElements(name, element.name, element.size, stride, line, can_be_aligned(array))
    if element.name and not element.name.startswith(("atomic", "_")):
        words = f"End {element.name} with {stride - element.size:,} unused bytes, so that it takes {stride:,} bytes."
    else:
        factor, variable = -(-stride // element.size), name.removesuffix(".data")  # a vector's block has that name
        words = f"Make {variable} {factor} times as long, and write each {variable}[i] as {variable}[i * {factor}]."
    outcome = f"The elements of {name} now lie {stride:,} bytes apart, not {element.size:,}."
    return _space(context, array, Spacing(element, stride), scope, outcome, words, edit)


def spread_rows(context: Context, array: Array, pad: int, *, scope: Scope = "legal") -> bool:
    """Adds elements to the rows of an array with two axes. Unlike `pad_rows` it lets threads get pointers to rows."""
    old, new, name = array.layout, padded(array.layout, (0, pad)), array.shown_name
    row = _as_struct(context, t.ArrayType(old.extents[1], array.element))
    words = f"Declare or allocate {name} with the dimensions {new.written_shape} in place of {old.written_shape}."
    edit = PadRows(name, old.element_bytes, old.extents, (0, pad))
    spacing = Spacing(row, row.size + pad * old.element_bytes)
    return _space(
        context, array, spacing, scope, f"{name}{old.written_shape} becomes {name}{new.written_shape}.", words, edit
    )


def part_fields(context: Context, array: Array, firsts: Collection[str], *, scope: Scope = "legal") -> bool:
    """Starts a new line at each of these `member_names` of a struct, or of an array. Returns whether it did."""
    struct, line = element_of(context, array), context.target.caches[0].line
    rooms, members, moved_by = [], [], 0
    for member, field in zip(struct.member_names, struct.fields, strict=True):
        if member in firsts and field.offset:
            room = line
            if can_be_aligned(array):
                room = align_up(-(field.offset + moved_by) % line, struct.align)
            rooms.append((field.offset, room))
            members.append(member)
            moved_by += room
    if not members:
        context.missed(f"{array.shown_name} stays as it is: no field lies before {listed(list(firsts))}.")
        return False
    is_array, stride = array.layout.bytes > struct.size, struct.size + moved_by
    if can_be_aligned(array):
        stride = align_up(stride, line)
    elif is_array:
        stride += line
    title = struct.name or f"the struct of {array.shown_name}"
    words = f"In {title}, declare {listed(members)} with alignas({line}), or after {line} unused bytes."
    growth = f"the struct takes {stride:,} bytes, not {struct.size:,}"
    outcome = f"In {array.shown_name}, a new cache line starts at {listed(members)}, so {growth}."
    edit = PartFields(array.shown_name, struct.name, tuple(members), line, can_be_aligned(array), is_array)
    return _space(context, array, Spacing(struct, stride, tuple(rooms)), scope, outcome, words, edit)


def spread_member(context: Context, array: Array, field: Field) -> None:
    """States how the source can give each element of an array inside a struct its own line. The IR stays as it is."""
    assert field.record.element
    line, size = context.target.caches[0].line, field.record.element.size
    name = ".".join(part for part in (array.shown_name, *field.name.split(".")) if part not in _INSIDE_STD_ARRAY)
    stride = stride_anywhere(size, line)
    words = f"Give each element of {name} {stride:,} bytes in place of {size:,} bytes."
    edit = SpreadElements(name, field.record.element.name, size, stride, line)
    _leave_to_source(context, name, Declined("it lies inside a struct"), words, edit)


def _space(
    context: Context, array: Array, spacing: Spacing, scope: Scope, outcome: str, words: str, edit: Edit
) -> bool:
    try:
        with context.untimed():
            uses = Uses(context, array, follows_parts=True)
            check_users(context, array, uses, legal=scope == "legal")
            if any(context.arrays[name].layout.pads for name in array.group):
                raise Declined("its rows are padded, and this pass would drop the pads")
            if any(extent.low < 0 for extent in extents_of_group(context, array)):
                raise Declined("the code does not show where it starts")
            spaced = SpacedArray(context, array, uses, spacing)
    except Declined as declined:
        _leave_to_source(context, array.shown_name, declined, words, edit)
        return False
    context.applied(outcome + uses.duty())
    context.change(array.shown_name, words=words, edit=edit)
    spaced.rewrite(edit.pads if isinstance(edit, PadRows) else ())
    _align_declarations(context, [*spaced.storage.declarations, *spaced.storage.allocations])
    return True


def _leave_to_source(context: Context, name: str, declined: Declined, words: str, edit: Edit) -> None:
    advice = " scope=what-if shows what a change would gain." if declined.if_legal else ""
    context.missed(f"The pass cannot change {name} by itself: {declined}. {words}{advice}", declined.at)
    if not declined.if_legal:
        context.change(name, words=words, edit=edit, is_for_source_only=True)


# Whole objects


def start_on_lines(context: Context, arrays: Sequence[Array]) -> bool:
    """Starts each object on a line, or if its allocator cannot, leaves a line after it. Returns whether it did."""
    module, line, index = context.module, context.target.caches[0].line, PointerIndex(context.module)
    symbols = {context.kernel.global_names.get(symbol, symbol): symbol for symbol in module.globals}
    makers: dict[GlobalVariable | Instruction, None] = {}
    moved, is_complete = list[str](), True
    for name, array in {array.shown_name: array for array in reversed(arrays)}.items():
        allocations = Uses(context, context.arrays[array.group[0]], index, follows_parts=True).flow.allocations
        found: list[GlobalVariable | Instruction] = [
            each for each in allocations if (each.opcode == "alloca") == (array.kind == "stack")
        ]
        if array.kind == "global":
            found = [module.globals[symbols[array.name]]] if array.name in symbols else []
        places = (each.location for each in found if isinstance(each, Instruction) and each.callee and each.location)
        edit = StartOnLine(name, array.layout.element_bytes, line, can_be_aligned(array), tuple(dict.fromkeys(places)))
        words = f"Declare {name} with alignas({line})."
        if vector := re.fullmatch(r"(.*)\.data(\[\*\])?(#\d+)?", name):
            words = f"Reserve room for {line} bytes more in {'each vector of ' if vector[2] else ''}{vector[1]}."
        elif not can_be_aligned(array):
            words = f"Allocate {name} in whole cache lines with aligned_alloc, or with {line} unused bytes at its end."
        if reason := _why_not_movable(module, array, found):
            _leave_to_source(context, name, Declined(reason), words, edit)
            is_complete = False
        else:
            context.change(name, words=words, edit=edit)
            makers |= dict.fromkeys(found)
            moved.insert(0, name)
    _align_declarations(context, makers)
    if context.kernel.captured:  # its allocations give the real run's blocks, whatever they ask for
        for array in arrays:
            if array.shown_name in moved and not can_be_aligned(array):
                context.add_gap(array.name, line)
    for maker in makers:
        if isinstance(maker, Instruction) and maker.callee and not context.kernel.captured:
            _give_whole_lines(module, maker, line)
    if moved:
        context.applied(f"{listed(moved)} {'each start' if len(moved) > 1 else 'starts'} on a new cache line.")
    return is_complete


def _why_not_movable(module: Module, array: Array, makers: Sequence[GlobalVariable | Instruction]) -> str:
    if array.is_placed:
        return "it has a fixed address"
    if not makers or any(isinstance(maker, GlobalVariable) and maker.initialiser is None for maker in makers):
        return "the code that makes it is not in this file"
    is_from_new = any(isinstance(maker, Instruction) and (maker.callee or "").startswith("_Zn") for maker in makers)
    calls = (instruction for function in module.functions.values() for instruction in function.instructions())
    return "C++'s delete may be told its old size" if is_from_new and any(map(is_sized_release, calls)) else ""


def _align_declarations(context: Context, makers: Iterable[GlobalVariable | Instruction]) -> None:
    line, module = context.target.caches[0].line, context.module

    def raised(stated: re.Match[str]) -> str:
        return f", align {max(int(stated[1]), line)}"

    for maker in makers:
        if isinstance(maker, GlobalVariable) and maker.initialiser:
            variable = module.globals[maker.name]
            suffix, count = re.subn(r", align (\d+)", raised, variable.suffix)
            module.globals[maker.name] = replace(variable, suffix=suffix if count else f"{suffix}, align {line}")
        elif isinstance(maker, Instruction) and maker.opcode == "alloca":
            maker.align = max(maker.align or 1, line)


def _give_whole_lines(module: Module, block: Instruction, line: int) -> None:
    builder, old = Builder.before(block), allocated_size(module, block)
    size = builder.binary("add", old, line - 1)
    if block.callee == "malloc":
        size = (
            ConstantInt(t.I64, size.value & -line)
            if isinstance(size, ConstantInt)
            else builder.binary("and", size, -line)
        )
    if not isinstance(size, ConstantInt):  # a size that overflows must still fail
        size = builder.select(builder.compare("ult", size, old), old, size)
    set_allocated_size(module, block, size)
    if block.callee == "malloc" and block.opcode == "call" and not module.definition("aligned_alloc"):
        word = block.operands[1].type
        assert isinstance(word, t.IntType)
        declare(module, "aligned_alloc", t.PTR, [word, word])
        block.operands[:1] = GlobalRef(t.PTR, "aligned_alloc"), ConstantInt(word, line)
        block.syntax = f"call noalias ptr {{0}}({word} {{1}}, {word} {{2}})"
