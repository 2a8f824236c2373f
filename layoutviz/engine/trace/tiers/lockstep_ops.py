"""The operations in which work-items in lockstep meet: memory, atomic updates, and built-ins such as shuffles."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from layoutviz.engine.kernel.launch import Launch, answer, packet_field, work_item_query
from layoutviz.engine.numpy_helpers import Ints, Words, run_heads
from layoutviz.engine.trace.plan.operations import wrapped
from layoutviz.engine.trace.plan.plan import BatchRefused, Op
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.batch_memory import BatchMemory
from layoutviz.engine.trace.tiers.events import Event, EventTree
from layoutviz.engine.trace.tiers.lanes import Lanes, LaneValue, Mask, chosen_by, pick, put, spread
from layoutviz.errors import InputError
from layoutviz.ir.module import Function

Runner = Callable[[Op, Lanes, Ints, Mask], None]
_PTX_LANES = 32  # its shuffles and masks are defined for no other number


class LaneMemory:
    """Memory for work-items in lockstep. Each has its own private memory, and each group its own local memory.

    An operation takes effect at once: for all lanes together where that is simple, and else lane by lane.
    """

    def __init__(self, state: RunState, group_size: int) -> None:
        self.state, self.memory = state, state.memory
        self._group_size = group_size
        spaces = state.kernel.object_spaces
        self._local = {name for name, space in spaces.items() if space == "local"}
        self._private = {  # a spec's private arrays
            array
            for array in self.memory.objects.all
            if array.variable and not array.variable.constant and spaces.get(array.name) == "private"
        }

    def begin_group(self) -> None:
        """Forgets the local and private memory of the groups before."""
        if not self.state.reads_memory:
            return
        for target in self.memory.objects.all:
            if target.name in self._local or target.kind == "copies":
                target.contents, target.written_unwatched = None, False

    def _private_addresses(self, addresses: Ints, items: Ints) -> Ints:
        """Returns where the contents at these addresses are kept for these work-items.

        A stack slot has one address in all lanes, as on the hardware, but its contents lie in a copy for each.
        """
        objects = self.memory.objects
        sole = objects.map.sole_owner(int(addresses.min()), int(addresses.max()))
        owners = objects.map.owners(addresses) if sole is None else np.array([sole])
        for number in np.unique(owners[owners >= 0]).tolist():
            if ((slot := objects.all[number]).kind == "stack" or slot in self._private) and slot.size:
                moved = objects.copies(slot, self._group_size).address - slot.address
                addresses = addresses + np.where(owners == number, moved + items % self._group_size * slot.size, 0)
        return addresses

    def mark(self, access: Event) -> None:
        """Marks the bytes as stale, if the event is a store that is not modelled."""
        if not (
            self.state.reads_memory and access.op.kind == "access" and self.state.planner.only_marks(access.op.detail)
        ):
            return
        assert access.lanes is not None
        event = Event(access.op, None, self._private_addresses(access.address, access.lanes), access.size)
        try:
            BatchMemory(self.state).commit(_alone(event))
        except BatchRefused:
            for address, size in np.broadcast(event.address, event.size):
                self.memory.mark(int(address), int(size), access.op.detail)

    def run(self, op: Op, function: Function, items: Ints, args: list[LaneValue]) -> Words | None:
        """Does a `read`, `write`, `copy` or `fill`, and returns what a read found."""
        columns = [spread(arg, len(items)) for arg in args]
        for position in range(2 if op.kind == "copy" else 1):
            columns[position] = self._private_addresses(columns[position].view(np.int64), items).view(np.uint64)
        try:
            return self._together(op, function, columns)
        except BatchRefused:
            rows = list(zip(*(column.tolist() for column in columns), strict=True))
        if op.kind == "read":
            return np.array([self.memory.read(op, function, row[0]) for row in rows], np.uint64)
        for first, second, third in rows:
            if op.kind == "write":
                self.memory.write(first, second, op.bits)
            elif op.kind == "copy":
                self.memory.copy(first, second, third)
            else:
                self.memory.fill(first, second, third)
        return None

    def _together(self, op: Op, function: Function, columns: list[Words]) -> Words | None:
        if op.kind not in ("read", "write"):
            raise BatchRefused
        batch = BatchMemory(self.state)
        event = Event(
            op, None, columns[0].view(np.int64), (op.bits + 7) // 8, columns[1] if op.kind == "write" else None
        )
        loaded = batch.read(function, event) if op.kind == "read" else None
        batch.commit(_alone(event))
        return loaded


def _alone(event: Event) -> EventTree:
    return EventTree(len(event.address), [event], 1)


def update_in_turn(run: Runner, ops: list[Op], lanes: Lanes, items: Ints, mask: Mask) -> int:
    """Runs the operations of one atomic update so that each lane sees what the lanes before it left.

    Returns how many lanes had to be run one by one.
    """
    read, stored = next(op for op in ops if op.kind == "read"), [op.args[1:2] for op in ops if op.kind == "write"]
    change = next((op for op in ops if op.outs in stored), None)
    if change and change.kind in ("add", "sub") and change.args[0] == read.outs[0]:
        for op in ops:
            run(op, lanes, items, mask)
            if op is read:
                _add_earlier_lanes(read, change, lanes, chosen_by(mask))
        return 0
    outs = [out for op in ops for out in op.outs]
    lanes.update({out: np.zeros(lanes.width, np.uint64) for out in outs})
    active = np.arange(lanes.width) if mask is None else np.flatnonzero(mask)
    for lane in active:
        alone = lanes.subset(np.array([lane]))
        for op in ops:
            if op.kind != "access":
                run(op, alone, items[lane : lane + 1], None)
        for out in outs:
            spread(lanes[out], lanes.width)[lane] = spread(alone[out], 1)[0]
    for op in ops:
        if op.kind == "access":
            run(op, lanes, items, mask)
    return len(active)


def _add_earlier_lanes(read: Op, change: Op, lanes: Lanes, chosen: Ints | None) -> None:
    """Adds to each lane's old value a running total of the earlier lanes' amounts at the same address.

    The last lane's store then leaves the whole sum.
    """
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


def built_in(launch: Launch, op: Op, items: Ints, arguments: list[LaneValue], bits: int) -> LaneValue:
    """Returns the result of a built-in for the active work-items, which `items` numbers in the launch."""
    if op.origin.opcode == "load":
        offsets, which = np.unique(spread(arguments[0], len(items)), return_inverse=True)
        fields = [packet_field(launch, op.detail, offset, bits // 8) for offset in offsets.tolist()]
        if None in fields:
            raise InputError("an address or branch depends on a hidden argument that is no size of the launch")
        return np.array(fields, np.uint64)[which]
    if work_item_query(op.detail) == "exchange":
        return wrapped(
            _exchange(launch, op.detail, items, [spread(argument, len(items)) for argument in arguments]), bits
        )
    result = answer(launch, op.detail, items, arguments)
    return result % (1 << bits) if isinstance(result, int) else wrapped(result, bits)


def _exchange(launch: Launch, function: str, items: Ints, arguments: list[Words]) -> Words:
    """Returns the result of a shuffle or a vote in each warp. A lane that reads an inactive one gets its own value."""
    width = _PTX_LANES if ".nvvm." in function else launch.lanes
    lane = items % launch.group_size % width
    first = items - lane
    if "shfl" in function or "bpermute" in function:
        if "shfl" in function:
            values, source = (
                arguments[1],
                _shuffled(function, lane, *(argument.view(np.int64) for argument in arguments[2:])),
            )
        else:
            values, source = arguments[1], (arguments[0].view(np.int64) >> 2) % width
        at = np.minimum(np.searchsorted(items, first + source), len(items) - 1)
        return np.where(items[at] == first + source, values[at], values)
    _, heads, warp = np.unique(first, return_index=True, return_inverse=True)
    if "readfirstlane" in function:
        return arguments[0][heads][warp]
    votes = arguments[-1] if arguments else np.ones(len(items), np.uint64)
    if ".any." in function or ".all." in function:
        combine = np.maximum if ".any." in function else np.minimum
        return combine.reduceat(votes, heads)[warp]
    return np.bitwise_or.reduceat(votes << lane.view(np.uint64), heads)[warp]


def _shuffled(function: str, lane: Ints, by: Ints, control: Ints) -> Ints:
    """Returns the lane that each lane reads. `control` packs a segment's mask with the last lane that may be read."""
    by, segment = by & 31, control >> 8 & 31
    limit = lane & segment | control & 31 & ~segment
    if ".up." in function:
        return np.where(lane - by >= limit, lane - by, lane)
    if ".down." in function:
        source = lane + by
    elif ".bfly." in function:
        source = lane ^ by
    else:
        source = lane & segment | by & ~segment
    return np.where(source <= limit, source, lane)
