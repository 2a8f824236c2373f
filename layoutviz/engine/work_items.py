"""The built-in functions through which a work-item learns where it is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from layoutviz.engine.arrays import Ints, Words
from layoutviz.engine.launch import Launch, Triple
from layoutviz.ir.module import Function, Module

_QUERIES = {
    "local_id": "local_id|tid|workitem.id", "group_id": "group_id|ctaid|workgroup.id", "local_size": "local_size|ntid",
    "num_groups": "num_groups|nctaid", "global_id": "global_id", "global_size": "global_size",
}  # fmt: skip
_BARRIER = re.compile(r"_Z7barrierj|llvm\.nvvm\.barrier.*|llvm\.amdgcn\.s\.barrier")


@lru_cache(maxsize=4096)
def work_item_query(function: str) -> str | None:
    """What an OpenCL, CUDA or HIP built-in asks for; "" for a barrier, None for any other function."""
    for query, spellings in _QUERIES.items():
        if re.fullmatch(
            rf"_Z\d+get_({spellings})j|llvm\.(nvvm\.read\.ptx\.sreg|amdgcn)\.({spellings})\.[xyz]", function
        ):
            return query
    return "" if _BARRIER.fullmatch(function) else None


def built_ins(module: Module, kernel: Function) -> dict[str, str]:
    """Those that the kernel can call, each with its query."""
    called = (each.callee for function in module.reachable_from(kernel) for each in function.instructions())
    return {name: query for name in called if name and (query := work_item_query(name)) is not None}


def answer(launch: Launch, function: str, items: Ints, arguments: Sequence[int | Words]) -> int | Words:
    """For the work-items with these numbers in the launch. An int is the answer for all."""
    query, axis = work_item_query(function), arguments[0] if arguments else "xyz".find(function[-1])
    if not isinstance(axis, int):
        each = [np.broadcast_to(answer(launch, function, items, [own]), len(items)) for own in range(4)]
        chosen: Words = np.choose(np.minimum(axis, 3).view(np.int64), each).astype(np.uint64)
        return chosen
    groups, lanes = (launch.grid[axis], launch.block[axis]) if axis < 3 else (1, 1)
    if query in (sizes := {"local_size": lanes, "num_groups": groups, "global_size": groups * lanes}):
        return sizes[query]
    group = _coordinate(items // launch.group_size, launch.grid, axis) if query != "local_id" else 0
    lane = _coordinate(items % launch.group_size, launch.block, axis) if query != "group_id" else 0
    found = group * lanes + lane if query == "global_id" else group + lane
    return found if isinstance(found, int) else found.view(np.uint64)


def _coordinate(numbers: Ints, extents: Triple, axis: int) -> int | Ints:
    if axis > 2 or extents[axis] == 1:
        return 0
    return numbers // (1, extents[0], extents[0] * extents[1])[axis] % extents[axis]
