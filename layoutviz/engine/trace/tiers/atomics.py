"""Atomic updates whose results matter. Each lane sees what the lanes before it left."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, run_heads
from layoutviz.engine.trace.plan.operations import wrapped
from layoutviz.engine.trace.plan.plan import Op
from layoutviz.engine.trace.tiers.lanes import Lanes, Mask, chosen_by, pick, put, spread

Runner = Callable[[Op, Lanes, Ints, Mask], None]


def update_in_turn(run: Runner, ops: list[Op], lanes: Lanes, items: Ints, mask: Mask) -> int:
    """Returns how many lanes had to be run one by one."""
    read, stored = next(op for op in ops if op.kind == "read"), [op.args[1:2] for op in ops if op.kind == "write"]
    change = next((op for op in ops if op.outs in stored), None)
    if change and change.kind in ("add", "sub") and change.args[0] == read.outs[0]:
        for op in ops:
            run(op, lanes, items, mask)
            if op is read:
                _add_earlier_lanes(read, change, lanes, chosen_by(mask))
        return 0
    made = [out for op in ops for out in op.outs]
    lanes.update({out: np.zeros(lanes.width, np.uint64) for out in made})
    active = np.arange(lanes.width) if mask is None else np.flatnonzero(mask)
    for lane in active:
        alone = lanes.subset(np.array([lane]))
        for op in ops:
            if op.kind != "access":
                run(op, alone, items[lane : lane + 1], None)
        for out in made:
            spread(lanes[out], lanes.width)[lane] = spread(alone[out], 1)[0]
    for op in ops:
        if op.kind == "access":
            run(op, lanes, items, mask)
    return len(active)


def _add_earlier_lanes(read: Op, change: Op, lanes: Lanes, chosen: Ints | None) -> None:
    """Sums are a running total for each address. The last lane's store then leaves the whole of it."""
    registers = read.args[0], change.args[1], read.outs[0]
    addresses, amounts, old = (
        spread(pick(lanes[register], chosen), lanes.width if chosen is None else len(chosen)) for register in registers
    )
    order = np.argsort(addresses, kind="stable")
    before, heads = np.cumsum(amounts[order]) - amounts[order], run_heads(addresses[order].view(np.int64))
    earlier = np.empty_like(before)
    earlier[order] = before - before[heads][np.cumsum(heads) - 1]
    seen = old + earlier if change.kind == "add" else old - earlier
    lanes[read.outs[0]] = put(0, chosen, wrapped(seen, read.bits), lanes.width)
