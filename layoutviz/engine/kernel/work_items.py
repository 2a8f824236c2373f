"""The built-in functions through which a work-item learns where it is."""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from layoutviz.engine.kernel.launch import Launch, Triple
from layoutviz.engine.numpy_helpers import Ints, Words
from layoutviz.ir.module import Function, Module

_ALONG_AN_AXIS = {
    "local_id": "local_id|tid|tidig|workitem.id|LocalInvocationId",
    "group_id": "group_id|ctaid|tgid|workgroup.id|WorkgroupId",
    "local_size": "(enqueued_)?local.size|ntid|(Enqueued)?WorkgroupSize",
    "num_groups": "num_groups|nctaid|ngroups|NumWorkgroups",
    "global_id": "global_id|GlobalInvocationId",
    "global_size": "global.size|GlobalSize",
    "global_offset": "global_offset|GlobalOffset",
}
_WITHOUT_AXIS = {
    "work_dim": "work_dim|WorkDim",
    "local_linear_id": "local_linear_id|LocalInvocationIndex",
    "global_linear_id": "global_linear_id|GlobalLinearId",
    "warp_size": "warpsize|wavefrontsize|(max_)?sub_group_size|Subgroup(Max)?Size",
    "lane": "laneid|sub_group_local_id|SubgroupLocalInvocationId",
    "warp": "warpid|sub_group_id|SubgroupId",
    "warps": "num_sub_groups|NumSubgroups",
    "lanes_below": r"mbcnt\.(lo|hi)",
    "packet": r"(dispatch|implicitarg)\.ptr",
}
_FAMILY = r"(_Z\d+(get_|__spirv_BuiltIn)|__ockl_get_|llvm\.(nvvm\.read\.ptx\.sreg|amdgcn|r600(\.read)?)\.)"
_BARRIER = re.compile(
    r"_Z\d+((work_group_|sub_group_)?barrier|__spirv_ControlBarrier)[ji].*|llvm\.r600\.group\.barrier"
    r"|llvm\.nvvm\.bar(rier)?(?!.*\.(popc|and|or)\b)[0.].*|llvm\.amdgcn\.(s\.barrier(\.wait)?|wave\.barrier)"
)
_FENCE = re.compile(
    r"_Z\d+((read_|write_)?mem_fence|atomic_work_item_fence|__spirv_MemoryBarrier)[ji].*|llvm\.nvvm\.membar\..*"
    r"|llvm\.amdgcn\.s\.barrier\.signal"
)
_EXCHANGE = re.compile(
    r"llvm\.nvvm\.(shfl\.sync\.(idx|up|down|bfly)\.[if]32|vote\.(ballot|any|all)\.sync|activemask)"
    r"|llvm\.amdgcn\.(ds\.bpermute|ballot\.i\d+|readfirstlane(\.[if]32)?)"
)
WARP_QUERIES = frozenset(("warp_size", "lane", "warp", "warps", "lanes_below", "exchange"))


@lru_cache(maxsize=4096)
def work_item_query(function: str) -> str | None:
    """What an OpenCL, CUDA or HIP built-in asks for; "" for a barrier, None for any other function."""
    for spellings, ending in ((_ALONG_AN_AXIS, r"([ji]|\.[xyz])?"), (_WITHOUT_AXIS, "v?")):
        for query, spelling in spellings.items():
            if re.fullmatch(f"{_FAMILY}({spelling}){ending}", function):
                return query
    if _BARRIER.fullmatch(function):
        return ""
    return "fence" if _FENCE.fullmatch(function) else "exchange" if _EXCHANGE.fullmatch(function) else None


def built_ins(module: Module, kernel: Function) -> dict[str, str]:
    """Those that the kernel can call, each with its query."""
    called = (each.callee for function in module.reachable_from(kernel) for each in function.instructions())
    return {
        name: query
        for name in called
        if name and not module.definition(name) and (query := work_item_query(name)) is not None
    }


def answer(launch: Launch, function: str, items: Ints, arguments: Sequence[int | Words]) -> int | Words:
    """For the work-items with these numbers in the launch. An int is the answer for all."""
    query = work_item_query(function)
    if query not in _ALONG_AN_AXIS:
        found = _without_axis(launch, function, items, arguments)
        return found if isinstance(found, int) else found.astype(np.uint64)
    axis = arguments[0] if arguments else "xyz".find(function[-1])
    if isinstance(axis, int):
        found = _along(launch, query, items, axis)
        return found if isinstance(found, int) else found.view(np.uint64)
    each = [np.broadcast_to(_along(launch, query, items, own), len(items)) for own in range(4)]
    chosen: Words = np.choose(np.minimum(axis, 3).view(np.int64), each).astype(np.uint64)
    return chosen


def _along(launch: Launch, query: str, items: Ints, axis: int) -> int | Ints:
    groups, lanes = (launch.grid[axis], launch.block[axis]) if axis < 3 else (1, 1)
    sizes = {"local_size": lanes, "num_groups": groups, "global_size": groups * lanes, "global_offset": 0}
    if query in sizes:
        return sizes[query]
    group = _coordinate(items // launch.group_size, launch.grid, axis) if query != "local_id" else 0
    lane = _coordinate(items % launch.group_size, launch.block, axis) if query != "group_id" else 0
    return group * lanes + lane if query == "global_id" else group + lane


def _without_axis(launch: Launch, function: str, items: Ints, arguments: Sequence[int | Words]) -> int | Ints:
    query, in_group = work_item_query(function), items % launch.group_size
    if query == "global_linear_id":
        x, y, z = (_along(launch, "global_id", items, axis) for axis in range(3))
        return x + launch.grid[0] * launch.block[0] * (y + launch.grid[1] * launch.block[1] * z)
    if query == "lanes_below":  # the set bits of a mask below the lane's own, in one half of the warp, plus a start
        mask, start = (np.asarray(argument, np.int64) for argument in arguments)
        below = np.clip(in_group % launch.lanes - 32 * function.endswith("hi"), 0, 32)
        counted: Ints = start + sum((mask >> bit & 1) * (bit < below) for bit in range(32))
        return counted
    answers: dict[str | None, int | Ints] = {
        "work_dim": _dimensions(launch),
        "local_linear_id": in_group,
        "warp_size": launch.lanes,
        "lane": in_group % launch.lanes,
        "warp": in_group // launch.lanes,
        "warps": -(-launch.group_size // launch.lanes),
    }
    return answers.get(query, 0)  # a packet's fields are read by their offsets from 0


def _dimensions(launch: Launch) -> int:
    return max((axis + 1 for axis in range(3) if launch.grid[axis] * launch.block[axis] > 1), default=1)


def packet_field(launch: Launch, function: str, offset: int, size: int) -> int | None:
    """From AMD's dispatch packet, or its hidden arguments as of code object 5. None for a field that is no size."""
    if "dispatch" in function:
        items = (groups * lanes % (1 << 32) for groups, lanes in zip(launch.grid, launch.block, strict=True))
        packet = struct.pack("<2x4H2x3I", _dimensions(launch), *launch.block, *items)
    else:
        packet = struct.pack(
            "<3I3H46xH", *(groups % (1 << 32) for groups in launch.grid), *launch.block, _dimensions(launch)
        )
    return int.from_bytes(packet[offset : offset + size], "little") if offset + size <= len(packet) else None


def _coordinate(numbers: Ints, extents: Triple, axis: int) -> int | Ints:
    if axis > 2 or extents[axis] == 1:
        return 0
    return numbers // (1, extents[0], extents[0] * extents[1])[axis] % extents[axis]
