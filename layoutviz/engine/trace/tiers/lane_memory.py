"""Memory for work-items in lockstep. Each has its own private memory, and each group its own local memory."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, Words
from layoutviz.engine.trace.plan.plan import BatchRefused, Op
from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.tiers.batch_memory import BatchMemory
from layoutviz.engine.trace.tiers.events import Event, Events
from layoutviz.engine.trace.tiers.lanes import Value, spread
from layoutviz.ir.module import Function


class LaneMemory:
    """An operation takes effect at once: for all lanes together where that is simple, else lane by lane."""

    def __init__(self, machine: Machine, group_size: int, *, watches_stores: bool) -> None:
        self.machine, self.memory, self._watches_stores = machine, machine.memory, watches_stores
        self._group_size = group_size
        self._local = {name for name, space in machine.kernel.object_spaces.items() if space == "local"}
        self._private = {  # a spec's private arrays
            each
            for each in self.memory.objects.all
            if each.variable and not each.variable.constant and machine.kernel.object_spaces.get(each.name) == "private"
        }

    def begin_group(self) -> None:
        for each in self.memory.objects.all if self._watches_stores else ():
            if each.name in self._local or each.kind == "copies":
                each.contents, each.written_unwatched = None, False

    def _own(self, addresses: Ints, items: Ints) -> Ints:
        """A stack slot has one address in all lanes, as on the hardware; its contents lie in a copy for each."""
        objects = self.memory.objects
        sole = objects.map.sole_owner(int(addresses.min()), int(addresses.max()))
        owners = objects.map.owners(addresses) if sole is None else np.array([sole])
        for number in np.unique(owners[owners >= 0]).tolist():
            if ((slot := objects.all[number]).kind == "stack" or slot in self._private) and slot.size:
                moved = objects.copies(slot, self._group_size).address - slot.address
                addresses = addresses + (owners == number) * (moved + items % self._group_size * slot.size)
        return addresses

    def mark(self, access: Event) -> None:
        planner = self.machine.planner
        if not self._watches_stores or access.op.kind != "access" or access.op.origin in planner.modelled_stores:
            return
        if planner.sites[access.op.detail].is_store:
            assert access.lanes is not None
            event = Event(access.op, None, self._own(access.address, access.lanes), access.size)
            try:
                BatchMemory(self.memory).commit(_alone(event))
            except BatchRefused:
                for address, size in np.broadcast(event.address, event.size):
                    self.memory.mark(int(address), int(size), access.op.detail)

    def run(self, op: Op, function: Function, items: Ints, args: list[Value]) -> Words | None:
        """A `read`, `write`, `copy` or `fill`. Returns what a read found."""
        columns = [spread(arg, len(items)) for arg in args]
        for position in range(1 + (op.kind == "copy")):
            columns[position] = self._own(columns[position].view(np.int64), items).view(np.uint64)
        try:
            return self._together(op, function, columns)
        except BatchRefused:
            rows = list(zip(*(column.tolist() for column in columns), strict=True))
        if op.kind == "read":
            return np.array([self.memory.read(op, function, row[0]) for row in rows], np.uint64)
        for first, second, third in rows:
            if op.kind == "write":
                self.memory.write(first, second, op.bits)
            else:
                (self.memory.copy if op.kind == "copy" else self.memory.fill)(first, second, third)
        return None

    def _together(self, op: Op, function: Function, columns: list[Words]) -> Words | None:
        if op.kind not in ("read", "write"):
            raise BatchRefused
        batch = BatchMemory(self.memory)
        event = Event(
            op, None, columns[0].view(np.int64), (op.bits + 7) // 8, columns[1] if op.kind == "write" else None
        )
        found = batch.read(function, event) if op.kind == "read" else None
        batch.commit(_alone(event))
        return found


def _alone(event: Event) -> Events:
    return Events(len(event.address), [event], 1)
