"""A GPU launch, and the built-in functions through which a work-item learns where it is in the launch."""

from __future__ import annotations

import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, Words
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantInt
from layoutviz.targets.words import OPENCL_WORDS, GpuWords

Triple = tuple[int, int, int]
MOST_GROUP_SIZE = 1 << 14
DEFAULT_LANES = 32
_SAMPLED_STRETCHES = 4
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


@dataclass(frozen=True)
class Launch:
    """The grid of a GPU kernel. Groups, and the work-items of a group, are numbered with x varying fastest."""

    grid: Triple = (1, 1, 1)  # work-groups
    block: Triple = (1, 1, 1)  # work-items in each
    sampled: int | None = None  # how many groups are traced, if not all
    loop_allowance: int | None = None  # a counted loop jumps to its last iteration after so many accesses of a group
    lanes: int = DEFAULT_LANES  # in a warp, for code that asks
    is_guessed: bool = field(default=False, compare=False)  # nobody gave its grid, or nobody its block
    words: GpuWords = field(default=OPENCL_WORDS, compare=False, repr=False)

    @property
    def groups(self) -> int:
        """How many work-groups it has."""
        return prod(self.grid)

    @property
    def group_size(self) -> int:
        """How many work-items each group has."""
        return prod(self.block)

    @property
    def scale(self) -> float:
        """The factor from the traced groups' figures to the whole launch's."""
        return self.groups / self.sampled if self.sampled else 1

    def traced_groups(self) -> list[range]:
        """Returns the numbers of the groups to trace.

        A sample is a few stretches, spread evenly. It has the first group and the last, which reach furthest.
        """
        if not self.sampled:
            return [range(self.groups)]
        count, left_out = min(self.sampled, _SAMPLED_STRETCHES), self.groups - self.sampled
        ends = [self.sampled * number // count for number in range(count + 1)]
        gaps = [left_out * number // max(count - 1, 1) for number in range(count)]
        return [range(ends[number] + gap, ends[number + 1] + gap) for number, gap in enumerate(gaps)]


@lru_cache(maxsize=4096)
def work_item_query(function: str) -> str | None:
    """Returns what an OpenCL, CUDA or HIP built-in asks for; "" for a barrier, None for any other function."""
    for spellings, ending in ((_ALONG_AN_AXIS, r"([ji]|\.[xyz])?"), (_WITHOUT_AXIS, "v?")):
        for query, spelling in spellings.items():
            if re.fullmatch(f"{_FAMILY}({spelling}){ending}", function):
                return query
    if _BARRIER.fullmatch(function):
        return ""
    if _FENCE.fullmatch(function):
        return "fence"
    return "exchange" if _EXCHANGE.fullmatch(function) else None


def asked_axis(call: Instruction) -> int | None:
    """Returns 0, 1 or 2 if the instruction calls a built-in that asks about x, y or z, and otherwise None."""
    if not call.callee or work_item_query(call.callee) not in _ALONG_AN_AXIS:
        return None
    if len(call.operands) == 1:
        return "xyz".find(call.callee[-1])
    asked = call.operands[1]
    return asked.value if isinstance(asked, ConstantInt) and 0 <= asked.value < 3 else None


def built_ins(module: Module, kernel: Function) -> dict[str, str]:
    """Returns the names of the built-ins that the kernel can call, each with its query."""
    called = (call.callee for function in module.reachable_from(kernel) for call in function.instructions())
    return {
        name: query
        for name in called
        if name and not module.definition(name) and (query := work_item_query(name)) is not None
    }


def answer(launch: Launch, function: str, items: Ints, arguments: Sequence[int | Words]) -> int | Words:
    """Returns a built-in's result for the work-items with these numbers in the launch. An int holds for all."""
    query = work_item_query(function)
    axis = arguments[0] if arguments else "xyz".find(function[-1])
    if query not in _ALONG_AN_AXIS:
        result = _without_axis(launch, function, items, arguments)
    elif isinstance(axis, int):
        result = _along(launch, query, items, axis)
    else:  # each work-item may ask about another axis; all beyond z give the same
        by_axis = [np.broadcast_to(_along(launch, query, items, number), len(items)) for number in range(4)]
        result = np.choose(np.minimum(axis, 3).view(np.int64), by_axis)
    return result if isinstance(result, int) else result.astype(np.int64, copy=False).view(np.uint64)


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
        first_lane = 32 if function.endswith("hi") else 0
        below = np.clip(in_group % launch.lanes - first_lane, 0, 32)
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
    """Returns a field of AMD's dispatch packet, or of its hidden arguments as of code object 5.

    It is None for a field that is no size of the launch.
    """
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
