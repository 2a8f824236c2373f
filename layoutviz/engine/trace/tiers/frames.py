"""What the interpreter keeps for each running call and loop."""

from __future__ import annotations

from dataclasses import dataclass, field

from layoutviz.engine.trace.plan.loop_facts import RoutineFacts
from layoutviz.engine.trace.plan.plan import Node
from layoutviz.engine.trace.tiers.watchdog import Watchdog

NEVER = 1 << 62


@dataclass(slots=True, eq=False)
class LoopRun:
    start: int  # the effort at its entry
    start_volume: int
    next_batch: int
    next_look: int
    iterations: int = 0
    watchdog: Watchdog | None = None
    stop: int = NEVER  # after so many iterations the interpreter calls `_at_stop`
    jumped: int = 0  # further iterations, which were not run


@dataclass(slots=True)
class Frame:
    facts: RoutineFacts
    registers: list[int]
    node: Node  # in a caller's frame, the one that made the call
    start: int
    loops: dict[Node, LoopRun] = field(default_factory=dict)
