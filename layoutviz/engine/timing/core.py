"""The cycles that code takes in the core, if all its accesses hit L1."""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import control_flow
from layoutviz.engine.timing.loop_body import Work
from layoutviz.engine.timing.loop_time import CoreTime, Counts, innermost_loop_time
from layoutviz.engine.timing.throughput import add_to, cycles_for, no_operations, operations_in
from layoutviz.ir.instructions import Block
from layoutviz.ir.module import Function, Module
from layoutviz.targets.model import Target

_LEAST_SHARE = 0.001  # of all the instructions that run, for a loop to be looked at closely


def core_times(module: Module, counts: Counts, target: Target) -> Iterator[CoreTime]:
    """Yields the parts of all the code that runs. `counts` says how often each block does."""
    least = _LEAST_SHARE * sum(count * len(block.instructions) for block, count in counts.items())
    for function in module.functions.values():
        if any(counts[block] for block in function.blocks):
            yield from _parts_of(module, function, counts, target, least)


def _parts_of(module: Module, function: Function, counts: Counts, target: Target, least: float) -> Iterator[CoreTime]:
    """Yields each busy innermost loop, and then the rest of the function."""

    def is_busy(blocks: set[Block]) -> bool:
        return sum(counts[block] * len(block.instructions) for block in blocks) >= least

    rest = set(function.blocks)
    if is_busy(rest):
        flow = control_flow(function)
        evolution = Evolution(function, module.data_layout, assume_no_wrap=True, flow=flow)
        for loop in flow.loops:
            if not loop.children and counts[loop.header] and is_busy(loop.blocks):
                part = innermost_loop_time(evolution, loop, counts, target)
                rest -= part.blocks
                yield part
    mix = no_operations()
    for block in rest:
        for instruction in block.instructions:
            add_to(mix, instruction, counts[block], module.data_layout, target.speeds)
        mix[Work.INTEGER] += counts[block]  # its branch
    yield CoreTime(cycles_for(mix, target.speeds), operations_in(mix), frozenset(rest))
