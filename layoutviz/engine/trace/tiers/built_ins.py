"""Runs a GPU's built-ins, among them shuffles and votes, whose answer comes from the other lanes of a warp."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.kernel.launch import Launch
from layoutviz.engine.kernel.work_items import answer, packet_field, work_item_query
from layoutviz.engine.numpy_helpers import Ints, Words
from layoutviz.engine.trace.plan.operations import wrapped
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.tiers.lanes import Value, spread
from layoutviz.errors import InputError

_PTX_LANES = 32  # its shuffles and masks are defined for no other number


def built_in(launch: Launch, op: Op, items: Ints, arguments: list[Value], bits: int) -> Value:
    """For the active work-items, by their numbers in the launch."""
    if op.origin.opcode == "load":
        offsets, which = np.unique(spread(arguments[0], len(items)), return_inverse=True)
        fields = [packet_field(launch, op.detail, offset, bits // 8) for offset in offsets.tolist()]
        if None in fields:
            raise InputError("an address or branch depends on a hidden argument that is no size of the launch")
        return np.array(fields, np.uint64)[which]
    if work_item_query(op.detail) == "exchange":
        return wrapped(_exchange(launch, op.detail, items, [spread(each, len(items)) for each in arguments]), bits)
    said = answer(launch, op.detail, items, arguments)
    return said % (1 << bits) if isinstance(said, int) else wrapped(said, bits)


def _exchange(launch: Launch, function: str, items: Ints, arguments: list[Words]) -> Words:
    """A lane that reads an inactive one gets its own value."""
    width = _PTX_LANES if ".nvvm." in function else launch.lanes
    lane = items % launch.group_size % width
    first = items - lane
    if "shfl" in function or "bpermute" in function:
        if "shfl" in function:
            values, source = arguments[1], _shuffled(function, lane, *(each.view(np.int64) for each in arguments[2:]))
        else:
            values, source = arguments[1], (arguments[0].view(np.int64) >> 2) % width
        at = np.minimum(np.searchsorted(items, first + source), len(items) - 1)
        return np.where(items[at] == first + source, values[at], values)
    _, heads, warp = np.unique(first, return_index=True, return_inverse=True)
    if "readfirstlane" in function:
        return arguments[0][heads][warp]
    votes = arguments[-1] if arguments else np.ones(len(items), np.uint64)
    if ".any." in function or ".all." in function:
        return (np.maximum if ".any." in function else np.minimum).reduceat(votes, heads)[warp]
    return np.bitwise_or.reduceat(votes << lane.view(np.uint64), heads)[warp]


def _shuffled(function: str, lane: Ints, by: Ints, control: Ints) -> Ints:
    """`control` packs the mask of a segment with the last lane that may be read."""
    by, segment = by & 31, control >> 8 & 31
    limit = lane & segment | control & 31 & ~segment
    if ".up." in function:
        return np.where(lane - by >= limit, lane - by, lane)
    source = (
        lane + by if ".down." in function else lane ^ by if ".bfly." in function else lane & segment | by & ~segment
    )
    return np.where(source <= limit, source, lane)
