"""Replaces a piece of a chain with one vector access."""

from __future__ import annotations

from layoutviz.plugin import Builder, Function, Instruction, Module, types, values
from layoutviz_load_merging.chains import Member


def merge(module: Module, function: Function, piece: list[Member]) -> None:
    """`piece` is in address order."""
    lowest = piece[0].access
    in_order = sorted(piece, key=lambda member: lowest.block.instructions.index(member.access))
    anchor = in_order[0 if lowest.opcode == "load" else -1]
    builder, vector = Builder.before(anchor.access), types.VectorType(len(piece), lowest.accessed_type)
    pointer = lowest.pointer
    if lowest.opcode == "load" and anchor is not piece[0]:  # the lowest member's address may not exist yet
        back = values.ConstantInt(module.data_layout.index_type(pointer.type), piece[0].offset - anchor.offset)
        pointer = builder.gep(types.I8, anchor.access.pointer, [back], "merged.at")
    merged: Instruction
    if lowest.opcode == "load":
        merged = builder.load(vector, pointer, lowest.align or 1, "merged")
        lanes = [builder.extract_element(merged, lane, member.access.name) for lane, member in enumerate(piece)]
        function.replace_uses({member.access: lane for member, lane in zip(piece, lanes, strict=True)})
    else:
        whole: values.Value = values.poison(vector)
        for lane, member in enumerate(piece):
            whole = builder.insert_element(whole, member.access.operands[0], lane, "merged")
        merged = builder.store(whole, pointer, lowest.align or 1)
    merged.merged_from = tuple(member.access.access_id for member in piece if member.access.access_id is not None)
    merged.access_id = lowest.access_id
    if lowest.source_text:
        merged.source_text = f"{lowest.source_text} … {piece[-1].access.source_text}"
    function.erase([member.access for member in piece])
