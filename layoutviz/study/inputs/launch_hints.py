"""What a GPU kernel's code says of the launch that it was written for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import prod

from layoutviz.analysis.origins import origins
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.launch import Triple
from layoutviz.engine.kernel.work_items import work_item_query
from layoutviz.ir import types as t
from layoutviz.ir.instructions import CASTS, PURE, Instruction
from layoutviz.ir.values import Argument, ConstantExpr, ConstantInt, GlobalRef, Value
from layoutviz.study.inputs.functions import nvvm_annotations

_USUAL_BLOCKS = {1: (256, 1, 1), 2: (16, 16, 1), 3: (8, 8, 4)}
_LARGEST_BLOCK = 1024
_SMALLEST_TILE = 64  # a smaller array has an element for each warp
_IDS = ("local_id", "group_id", "global_id")


def _axis(call: Instruction, queries: Sequence[str] = _IDS) -> int | None:
    if not call.callee or work_item_query(call.callee) not in queries:
        return None
    if len(call.operands) == 1:
        return "xyz".find(call.callee[-1])
    asked = call.operands[1]
    return asked.value if isinstance(asked, ConstantInt) and 0 <= asked.value < 3 else None


def axes_asked(kernel: Kernel) -> int:
    calls = (each for function in kernel.module.reachable_from(kernel.function) for each in function.instructions())
    return 1 + max((_axis(call) or 0 for call in calls), default=0)


def bounding_arguments(kernel: Kernel) -> dict[int, int]:
    """For each axis with a test such as `x < width`, the position of that argument."""
    axes: dict[Value, set[int]] = {}
    bounds: dict[int, int] = {}
    for each in kernel.function.instructions():
        if (axis := _axis(each, ("group_id", "global_id"))) is not None:
            axes[each] = {axis}
        elif each.opcode in PURE:
            axes[each] = {axis for operand in each.operands for axis in axes.get(operand, ())}
        if each.opcode == "icmp" and len(axes[each]) == 1:
            for operand in map(_uncast, each.operands):
                if isinstance(operand, Argument) and isinstance(operand.type, t.IntType):
                    bounds.setdefault(min(axes[each]), kernel.function.arguments.index(operand))
    return dict(sorted(bounds.items()))


def _uncast(value: Value) -> Value:
    """Also without a constant margin, as in `n - 1`."""
    while isinstance(value, Instruction) and (
        value.opcode in CASTS or (value.opcode in ("add", "sub") and isinstance(value.operands[1], ConstantInt))
    ):
        value = value.operands[0]
    return value


def _attributes(kernel: Kernel) -> str:
    return re.sub(r"#\d+", lambda group: kernel.module.attribute_groups.get(group[0], ""), kernel.function.suffix)


def _stated(kernel: Kernel, key: str) -> list[int]:
    """CUDA's `reqntid` or `maxntid`, in either of its spellings."""
    if found := re.search(rf'"nvvm\.{key}"="(\d+(?:,\d+)*)"', _attributes(kernel)):
        return [int(part) for part in found[1].split(",")]
    noted = nvvm_annotations(kernel.module, kernel.function)
    return [noted.get(key + axis, 1) for axis in "xyz"] if key + "x" in noted else []


def required_block(kernel: Kernel) -> Triple | None:
    node = re.search(r"!reqd_work_group_size (!\d+)", kernel.function.suffix)
    text = kernel.module.metadata.get(node[1], "") if node else ""
    sizes = [int(size) for size in re.findall(r"i\d+ (\d+)", text)] or _stated(kernel, "reqntid")
    x, y, z = (*sizes, 1, 1, 1)[:3]
    return (x, y, z) if sizes and x * y * z else None


def _globals_used(kernel: Kernel) -> set[str]:
    functions = kernel.module.reachable_from(kernel.function)
    operands = (operand for function in functions for each in function.instructions() for operand in each.operands)
    pointers = (operand for operand in operands if isinstance(operand, GlobalRef | ConstantExpr))
    return {origin.name for pointer in pointers for origin in origins(pointer) if isinstance(origin, GlobalRef)}


def likely_blocks(kernel: Kernel, axes: int, extents: Sequence[int]) -> Iterator[Triple]:
    """First the size of a tile in local memory or else a usual one, then smaller ones."""
    if required := required_block(kernel):
        yield required
        return
    used = _globals_used(kernel)
    tiles = [
        t.array_extents(variable.value_type)[1][::-1]
        for name, variable in kernel.module.globals.items()
        if name in used and kernel.object_spaces.get(kernel.global_names.get(name, name)) == "local"
    ]
    fitting = [tile for tile in tiles if len(tile) == axes and min(tile) > 1 and prod(tile) >= _SMALLEST_TILE]
    wished = (*max(fitting, key=prod), 1, 1)[:3] if fitting else _USUAL_BLOCKS[axes]
    if axes == 1 and not fitting:
        wished = (prod(_stated(kernel, "maxntid") or wished), 1, 1)
    block = [1 << max(min(size, extent), 1).bit_length() - 1 for size, extent in zip(wished, extents, strict=True)]
    while prod(block) > _LARGEST_BLOCK:
        block[block.index(max(block))] //= 2
    x, y, z = block
    smaller = [(x, y // 2, z), (x, y // 4, z), *((x >> n, y >> n, z >> n) for n in (1, 2, 3))]
    yield from dict.fromkeys((max(a, 1), max(b, 1), max(c, 1)) for a, b, c in [(x, y, z), *smaller])
