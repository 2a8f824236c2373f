"""Says which loops OpenMP's pragmas keep from the passes, and what can be done about those by hand."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from layoutviz.analysis.accesses import references
from layoutviz.analysis.loops import control_flow
from layoutviz.analysis.names import is_divided
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.threads import forked_function
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.pipeline.context import Context


def nests_kept_by_openmp(context: Context) -> list[Refusal]:
    """Returns a reason for each nest that a pragma has made one loop, or whose inner loop alone is parallel."""
    module, refusals = context.module, list[Refusal]()
    for function in module.reachable_from(context.function):
        refusals += _collapsed_loops(module, function)
        innermost_loop = control_flow(function).innermost_loop
        for fork in _forks(module, function):
            if fork.block in innermost_loop and _has_only_single_loops(module, fork):
                cause = (
                    f"Each iteration of a loop runs the parallel loop{on_line(fork)} anew, and nothing moves across "
                    "that. With -fno-openmp the passes show whether another order is legal and faster; the pragma can "
                    "then go with its loop, if that carries no dependence"
                )
                refusals.append(Refusal(cause, fork))
    return refusals


def neighbours_kept_by_openmp(context: Context) -> list[Refusal]:
    """Returns a reason for each parallel region that follows another, so that their loops cannot be fused."""
    refusals = []
    for function in context.module.reachable_from(context.function):
        for first, second in pairwise(_forks(context.module, function)):
            cause = (
                f"All threads wait between one parallel region{on_line(first)} and the next{on_line(second)}, and "
                "nothing moves across that. With -fno-openmp the pass shows whether their loops can be one; that can "
                "keep the pragma, if it carries no dependence"
            )
            refusals.append(Refusal(cause, second))
    return refusals


def _forks(module: Module, function: Function) -> list[Instruction]:
    return [call for call in function.instructions() if forked_function(module, call)]


def _has_only_single_loops(module: Module, fork: Instruction) -> bool:
    region = forked_function(module, fork)
    assert region
    depths = (loop.depth for reached in module.reachable_from(region) for loop in control_flow(reached).loops)
    return max(depths, default=0) == 1


def _collapsed_loops(module: Module, function: Function) -> Iterator[Refusal]:
    counters, flow = DebugInfo(module).parallel_counters(function), control_flow(function)
    for loop in flow.loops:
        is_collapsed = any(phi in counters and is_divided(function, phi) for phi in loop.header.phis)
        if is_collapsed and not loop.children and any(map(references, flow.instructions_in(loop))):
            latch = loop.latches[0].terminator
            cause = (
                f"The parallel loop{on_line(latch)} is made of several, as by `collapse`, and no pass can take it "
                "apart. Their headers may trade places under the same pragma; -fno-openmp shows the fastest order"
            )
            yield Refusal(cause, latch)
