"""Answers which of the code ran, and finds the branch that kept a run from the rest."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from layoutviz.analysis.accesses import references
from layoutviz.analysis.loops import ControlFlow
from layoutviz.engine.trace.plan.liveness import normal_successors
from layoutviz.engine.trace.survey.record import RunRecord
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, reachable
from layoutviz.ir.values import ConstantInt

TRIVIAL_ACCESSES = 200  # a run with fewer has done no more than set things up
_DEEPEST_CALLS = 50

_Node = TypeVar("_Node")
CallPath = Sequence[tuple[Function, Instruction]]  # the calls from the kernel to an instruction, and then that one


@dataclass(frozen=True)
class NestedAccess:
    """An access, and how deep in loops it lies below some function."""

    depth: int  # in loops, through calls
    path: CallPath

    @property
    def is_known_store(self) -> bool:
        """Tells whether it is a store with a source line.

        A loop that only reads may be a check or a dump. One with no source line may be the compiler's spare version.
        """
        access = self.path[-1][1]
        return access.opcode == "store" and bool(access.location and access.location.line)


class Executions:
    """Answers which of the code ran, from the counts of a survey."""

    def __init__(self, record: RunRecord) -> None:
        self.record, self._module = record, record.kernel.module
        self._accesses = {site.instruction for site in record.sites}
        self._executed = {
            site.instruction for site, count in zip(record.sites, record.site_counts, strict=True) if count
        }
        # A compiler makes versions of a loop, and peels iterations off it. If one copy of an access ran, it ran.
        self._executed_places = {
            access.location for access in self._executed if access.location and access.location.line
        }
        # A function's control flow, without the blocks that only an exception reaches.
        self._flow = cache(lambda function: ControlFlow(function.blocks[0], normal_successors))
        self._deepest: dict[tuple[Function, bool], NestedAccess | None] = {}

    def _depth_in(self, function: Function, block: Block) -> int:
        loop = self._flow(function).innermost_loop.get(block)
        return loop.depth if loop else 0

    def is_in_busy_loop(self, function: Function, block: Block) -> bool:
        """Tells whether some loop around `block` made an access."""
        loops = (loop for loop in self._flow(function).loops if block in loop.blocks)
        return any(any(self._accesses_in(function, loop.blocks, ran=True)) for loop in loops)

    def deepest(self, function: Function, *, ran: bool, nesting: int = 0) -> NestedAccess | None:
        """Returns the most deeply nested of the accesses that ran, or of those that did not."""
        if (function, ran) not in self._deepest and nesting < _DEEPEST_CALLS:
            self._deepest[function, ran] = None  # for recursive calls
            accesses = self._accesses_in(function, self._flow(function).order, ran, nesting)
            self._deepest[function, ran] = max(
                accesses, key=lambda access: (access.depth, access.is_known_store), default=None
            )
        return self._deepest.get((function, ran))

    def _accesses_in(
        self, function: Function, blocks: Collection[Block], ran: bool, nesting: int = 0
    ) -> Iterator[NestedAccess]:
        """Yields the accesses in these blocks that ran, or that did not. A call stands for its deepest one."""
        for block in blocks:
            for instruction in block.instructions:
                step = ((function, instruction),)
                if instruction in self._accesses:
                    if self._has_run(instruction) == ran:
                        yield NestedAccess(self._depth_in(function, block) + _is_bulk(instruction), step)
                elif callee := self._module.definition(instruction.callee):
                    if ran and not self.record.block_counts[block]:
                        continue
                    if inside := self.deepest(callee, ran=ran, nesting=nesting + 1):
                        yield NestedAccess(self._depth_in(function, block) + inside.depth, (*step, *inside.path))

    def _has_run(self, access: Instruction) -> bool:
        return access in self._executed or access.location in self._executed_places

    def path_to_branch(self, missed: NestedAccess) -> CallPath:
        """Returns the calls that ran on the way to an access, and then the last branch that ran before it."""
        for depth, (function, step) in enumerate(missed.path):
            if self.record.block_counts[step.block]:
                earlier = step.block.instructions[: step.block.instructions.index(step)]
                ending = self._path_to_exit(function, earlier, set())
            else:
                last = self._last_block_before(function, step.block)
                ending = self._path_to_exit(function, last.instructions, set()) or [(function, last.terminator)]
            if ending:
                return [*missed.path[:depth], *ending]
        return missed.path

    def _path_to_exit(self, function: Function, instructions: Collection[Instruction], seen: set[Function]) -> CallPath:
        """Returns the path to the branch that ended the program in one of these calls; it is empty if none did."""
        exit_call = self.record.exit_call
        for call in instructions:
            callee = self._module.definition(call.callee)
            if exit_call is None or callee is None or callee in seen:
                continue
            seen.add(callee)
            if exit_call.block in callee.blocks:
                return [(function, call), (callee, self._last_block_before(callee, exit_call.block).terminator)]
            ran = [instruction for instruction in callee.instructions() if self.record.block_counts[instruction.block]]
            if inside := self._path_to_exit(callee, ran, seen):
                return [(function, call), *inside]
        return []

    def _last_block_before(self, function: Function, block: Block) -> Block:
        """Returns the nearest block that ran and leads to `block`."""
        graph = self._flow(function).graph
        leading_here = nearest_first([block], lambda later: graph.pred.get(later, ()))
        return next((earlier for earlier in leading_here if self.record.block_counts[earlier]), function.blocks[0])

    def branch_before_failure(self, failed: Instruction) -> Instruction | None:
        """Returns the last branch at which the run could still have avoided an instruction that must fail."""
        doomed = [failed.block]
        for block in doomed:
            function = next(function for function in self._module.functions.values() if block in function.blocks)
            flow = self._flow(function)
            if block not in flow.graph:
                continue
            earlier: list[Block] = [other for other in flow.graph.pred[block] if self.record.block_counts[other]]
            for other in sorted(earlier, key=lambda other: (self._left_for(block, other), flow.rank[other]))[::-1]:
                if any(later.terminator.opcode == "ret" for later in reachable([other], normal_successors)):
                    return other.terminator
                if other not in doomed:
                    doomed.append(other)
            if block is function.blocks[0]:
                doomed += [call.block for call in self.calls_of(function) if call.block not in doomed]
        return None

    def _left_for(self, failed: Block, block: Block) -> bool:
        """Tells whether `block` ran more often than its other successors did, so that it once led to `failed`."""
        counts = self.record.block_counts
        return counts[block] > sum(counts[later] for later in set(block.successors) - {failed})

    def calls_of(self, function: Function) -> list[Instruction]:
        """Returns the calls of a function that ran."""
        ran = (block for block, count in self.record.block_counts.items() if count)
        calls = (instruction for block in ran for instruction in block.instructions if instruction.callee)
        return [call for call in calls if self._module.definition(call.callee) is function]

    def loops_ran_after(self, path: CallPath) -> bool:
        """Tells whether the run went on from the branch to other loops, which may do the same job."""
        for function, step in path:
            ran = [block for block in self._blocks_after(function, step.block) if self.record.block_counts[block]]
            if any(access.depth for access in self._accesses_in(function, ran, ran=True)):
                return True
            for call in step.block.instructions[step.block.instructions.index(step) + 1 :]:
                callee = self._module.definition(call.callee)
                access = self.deepest(callee, ran=True) if callee else None
                if access and access.depth:
                    return True
        return False

    def _blocks_after(self, function: Function, start: Block) -> list[Block]:
        """Returns the blocks that `start` leads to without going round a loop."""
        rank = self._flow(function).rank

        def onward(block: Block) -> list[Block]:
            return [successor for successor in normal_successors(block) if rank[successor] > rank[block]]

        return nearest_first([start], onward)[1:]


def _is_bulk(access: Instruction) -> bool:
    """Tells whether it is a long `memset` or `memcpy`, which the compiler may have made from a loop."""
    lengths = [access.operands[reference.length] for reference in references(access) if reference.length is not None]
    return any(not isinstance(length, ConstantInt) or length.value >= TRIVIAL_ACCESSES for length in lengths)


def nearest_first(starts: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]) -> list[_Node]:
    """Returns all that can be reached from `starts`, in breadth-first order. It asks `neighbours` once for each."""
    order = list(starts)
    seen = set(order)
    for node in order:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen.add(neighbour)
                order.append(neighbour)
    return order
