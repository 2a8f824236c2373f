"""Says why an array's rows cannot be padded."""

from __future__ import annotations

from layoutviz.plugin import Array, Context, Instruction, origins, types, values
from layoutviz_padding.rewrite import idle_accesses, roots_of


def obstacle(context: Context, array: Array) -> str:
    """Empty if there is none."""
    for member in (context.arrays.get(name, array) for name in array.group):
        if member.obstacle:
            return member.obstacle
        if member.kind in ("heap", "absolute"):
            return "its size is set by an allocation, which padding does not rewrite"
    roots = roots_of(array)
    for root in roots:
        if (
            isinstance(root, Instruction)
            and root.opcode == "alloca"
            and not isinstance(root.element_type, types.ArrayType)
        ):
            return "it is a stack object whose type is no array"
        if isinstance(root, values.GlobalRef) and not isinstance(
            context.module.globals[root.name].value_type, types.ArrayType
        ):
            return "it is a global whose type is no array"
    if any(member.kind in ("global", "stack") for member in map(context.arrays.__getitem__, array.group)) and not all(
        isinstance(root, values.GlobalRef) or getattr(root, "opcode", "") == "alloca" for root in roots
    ):
        return "it is reached through a pointer that is passed or stored"
    for access in idle_accesses(context, array):
        if len(origins(access.pointer)) > 1 or not access.reference.type or access.base.type != access.pointer.type:
            where = access.instruction.location
            return f"an access{f' at line {where.line}' if where else ''} that does not run here cannot be rewritten"
    return ""
