"""What some work-groups did in lockstep, and the order in which that is traced."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.numpy_helpers import Bools, run_heads, stable_order
from layoutviz.engine.streams.chunk import Chunk, Steps
from layoutviz.engine.trace.tiers.events import Event, Events


class GroupEvents(Events):
    """The lanes are the work-items of `groups` consecutive groups. Each event names those that took part."""

    def __init__(self, first_group: int, groups: int, group_size: int) -> None:
        super().__init__(groups * group_size)
        self.first_group, self.groups, self.group_size, self.accesses = first_group, groups, group_size, 0

    def record(self, event: Event) -> None:
        self.items.append(event)
        self.accesses += len(event.address)

    def steps(self, site_stores: Bools) -> Steps:
        """Group by group; within a group, step by step; within a step, lane by lane."""
        events = [event for event in self.leaves() if event.op.kind == "access"]
        if not events:
            return Steps.alone(Chunk.join([]))
        counts = [len(event.address) for event in events]
        group, lane = np.divmod(np.concatenate([event.lanes for event in events]), self.group_size)
        step = np.repeat(np.arange(len(events)), counts)
        address = np.concatenate([event.address for event in events])
        size = np.concatenate([np.broadcast_to(event.size, len(event.address)) for event in events])
        if self.groups > 1:
            order = stable_order(group)
            group, lane, step, address, size = (column.take(order) for column in (group, lane, step, address, size))
        site = np.array([event.op.detail for event in events]).take(step)
        begins = run_heads(step) | run_heads(group)
        return Steps(Chunk(address, size, site_stores.take(site), site), group + self.first_group, lane, begins)
