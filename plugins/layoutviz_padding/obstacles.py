"""Says why an array cannot be padded. Each function returns "" if it can."""

from __future__ import annotations

from layoutviz.plugin import Array, ArrayAccess, Context, Instruction, origins, types, values
from layoutviz.plugin.layouts import Uses
from layoutviz_padding.proofs import Proofs
from layoutviz_padding.uses import all_accesses, fills_rows


def obstacle(context: Context, array: Array, *, legal: bool) -> str:
    shared = Uses(context, array).obstacle(legal=legal)
    return shared or _declaration(context, array, legal) or _accesses(context, array, legal)


def is_provable(context: Context, array: Array) -> bool:
    """It can be padded in a way that is right for any arguments. A spec has no others, and its run has confirmed it."""
    return not context.whole_program and not obstacle(context, array, legal=True)


def _declaration(context: Context, array: Array, legal: bool) -> str:
    for root in Uses(context, array).roots:
        if isinstance(root, values.GlobalRef):
            variable = context.module.globals[root.name]
            if not isinstance(variable.value_type, types.ArrayType) and not _is_split_array(
                variable.value_type, array.element
            ):
                return "it is part of a global that is no array"
        elif (
            isinstance(root, Instruction)
            and root.opcode == "alloca"
            and not root.operands
            and not isinstance(root.element_type, types.ArrayType)
        ):
            return "it is part of a stack object that is no array"
        if legal and (
            array.literal_extents or not all(e.is_constant for access in array.accesses for e in access.extents)
        ):
            return "its row length is known only at run time"
    return ""


def _is_split_array(type_: types.Type, element: types.Type) -> bool:
    """clang writes an array whose initialiser ends in zeros as a packed struct of its parts."""
    if isinstance(type_, types.StructType) and type_.packed and type_.name is None:
        return all(_is_split_array(part, element) for part in type_.fields)
    return type_ == element or (isinstance(type_, types.ArrayType) and _is_split_array(type_.element, element))


def _length(access: ArrayAccess) -> values.Value | None:
    return access.instruction.operands[access.reference.length] if access.reference.length else None


def _accesses(context: Context, array: Array, legal: bool) -> str:
    proofs, uses, layout = Proofs(context, array), Uses(context, array), context.module.data_layout
    # An unrolled loop's remainder repeats its row copies, though these arguments may not reach it.
    row_lengths = {_length(access) for access in array.accesses if not access.spans_rows}
    for access in all_accesses(context, array):
        place, type_, is_idle = (
            access.instruction.where,
            access.reference.type,
            not context.executions(access.instruction),
        )
        if fills_rows(access):
            continue
        if access.spans_rows:
            return f"one access at {place} spans several rows"
        if (
            access.base.type != access.pointer.type
            or (is_idle and len(origins(access.pointer)) > 1)
            or not origins(access.pointer) <= uses.roots
        ):
            return f"the access at {place} may also reach other objects"
        is_plain = isinstance(array.element, types.IntType | types.FloatType)
        if legal and type_ and is_plain and layout.store_size(types.lane_type(type_)) < array.layout.element_bytes:
            return f"it is reinterpreted as {types.lane_type(type_)} at {place}"
        # A copy of any length into fixed rows that nobody else sees could go wrong with no caller to blame.
        is_free_copy = not type_ and not uses.visibility() and all(e.is_constant for e in access.extents)
        is_unseen_copy = is_idle and not type_ and _length(access) not in row_lengths
        needs_proof = legal or is_free_copy or is_unseen_copy
        if needs_proof and not (proofs.subscripts_hold(access) or proofs.stays_in_one_row(access)):
            return f"the access at {place} cannot be shown to stay inside one row"
    return ""
