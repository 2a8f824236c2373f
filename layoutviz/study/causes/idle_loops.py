"""Notices that the loops which the user came to see never ran, and says why.

Such a run has few misses, so without this it would pass for fast code.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from layoutviz.analysis.accesses import references
from layoutviz.analysis.loops import ControlFlow
from layoutviz.engine.trace.plan.liveness import normal_successors
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt
from layoutviz.pipeline.stage import Stage
from layoutviz.study.causes.deciders import Deciders, deciders_of
from layoutviz.study.inputs.functions import demangled

_TRIVIAL_ACCESSES = 200  # a run with fewer has done no more than set things up
_DEEPEST_CALLS = 50
_NO_ACCESSES = (
    "No load or store ran, because the code has none. The compiler may have removed them, "
    "as it does when a result is unused or a static array is never written."
)


@dataclass(frozen=True)
class IdleLoops:
    message: str  # whole sentences: what did not run, which branch skipped it, and what decided that
    file: str | None = None  # of the branch
    line: int | None = None


@dataclass(frozen=True)
class _Work:
    """The most deeply nested access of some kind under a function."""

    depth: int  # in loops, through calls
    path: tuple[tuple[Function, Instruction], ...]  # the calls that lead to it, and then the access itself

    @property
    def is_known_store(self) -> bool:
        """A loop that only reads may be a check or a dump. One with no source line may be a spare version."""
        access = self.path[-1][1]
        return access.opcode == "store" and bool(access.location and access.location.line)


_VERDICTS: WeakKeyDictionary[Trace, IdleLoops | None] = WeakKeyDictionary()


def idle_loops(stage: Stage) -> IdleLoops | None:
    """None if the main loops ran, or if the code has none and made its accesses.

    It judges the code before any pass, since a pass may add loops that are not meant to run.
    """
    while stage.earlier:
        stage = stage.earlier
    if stage.kernel is None:
        return None
    if stage.trace not in _VERDICTS:
        _VERDICTS[stage.trace] = _verdict(stage.trace)
    return _VERDICTS[stage.trace]


def _verdict(trace: Trace) -> IdleLoops | None:
    if trace.is_cut_short:
        return None
    run = _Run(trace)
    missed = run.deepest(trace.kernel.function, ran=False)
    has_accesses = bool(trace.site_counts.any())
    if missed is None:
        return None if has_accesses else IdleLoops(_NO_ACCESSES)
    if has_accesses and not missed.depth:
        return None
    path = run.path_to_branch(missed)
    function, branch = path[-1]
    deciders = deciders_of(trace, path)
    done = run.deepest(trace.kernel.function, ran=True)
    did_some_work = done is not None and (done.depth > 0 or trace.site_counts.max() >= _TRIVIAL_ACCESSES)
    if not has_accesses and not missed.depth:
        what = "No load or store ran"
    elif not did_some_work and not (has_accesses and trace.kernel.launch):
        what = "No loop ran"
    elif done and _is_main_work(run, missed, done, path, deciders):
        what = "The main loops never ran"
    else:
        return None
    where = branch.location or next((each.location for each in branch.block.instructions[::-1] if each.location), None)
    place = f"at line {where.line}" if where else f"in block %{branch.block.name}"
    if function is not trace.kernel.function:
        place += f" of {demangled(function.name)}"
    if len(branch.targets) > 1 and branch.opcode != "invoke":
        why = f"the branch {place} skips {'the accesses' if not missed.depth else 'the loops'}. {deciders.sentence()}"
    elif trace.exit_call:
        why = f"the program ends {place}."
    else:
        why = f"the access {place} covers no bytes."
    message = f"{what}, so the counts say nothing about this code's speed: {why}".rstrip()
    return IdleLoops(message, where.file if where else None, where.line if where else None)


def _is_main_work(
    run: _Run, missed: _Work, done: _Work, path: list[tuple[Function, Instruction]], deciders: Deciders
) -> bool:
    """Some loops ran. Were they only a preparation for those that did not?"""
    trace = run.trace
    if trace.outline or run.loops_ran_after(path):  # a sampled run may have jumped over them
        return False
    is_deeper = missed.depth > done.depth
    is_trivial = trace.length < _TRIVIAL_ACCESSES
    if deciders.bodiless and (is_deeper or is_trivial or (missed.depth == done.depth and missed.is_known_store)):
        return True
    if any(run.is_in_busy_loop(function, step.block) for function, step in path):
        return False  # a loop that ran holds the branch, as when every row of a table is empty
    if deciders.guessed:
        return is_deeper
    return is_trivial and not trace.kernel.launch and (is_deeper or trace.site_counts.max() <= 1)


class _Run:
    """What a trace's survey shows of the code that ran."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self._module = trace, trace.kernel.module
        self._accesses = {site.instruction for site in trace.sites}
        self._executed = {site.instruction for site, count in zip(trace.sites, trace.site_counts, strict=True) if count}
        # A compiler makes versions of a loop, and peels iterations off it. If one copy of an access ran, it ran.
        self._executed_places = {
            access.location for access in self._executed if access.location and access.location.line
        }
        self._flows: dict[Function, ControlFlow[Block]] = {}
        self._deepest: dict[tuple[Function, bool], _Work | None] = {}

    def _flow(self, function: Function) -> ControlFlow[Block]:
        """Without the blocks that only an exception reaches."""
        if function not in self._flows:
            self._flows[function] = ControlFlow(function.blocks[0], normal_successors)
        return self._flows[function]

    def depth_in(self, function: Function, block: Block) -> int:
        loop = self._flow(function).innermost_loop.get(block)
        return loop.depth if loop else 0

    def is_in_busy_loop(self, function: Function, block: Block) -> bool:
        """Whether some loop around `block` made an access."""
        loops = (loop for loop in self._flow(function).loops if block in loop.blocks)
        return any(any(self._work_in(function, loop.blocks, ran=True)) for loop in loops)

    def deepest(self, function: Function, *, ran: bool, nesting: int = 0) -> _Work | None:
        """Among the accesses that ran, or among those that did not."""
        if (function, ran) not in self._deepest and nesting < _DEEPEST_CALLS:
            self._deepest[function, ran] = None  # for recursive calls
            found = self._work_in(function, self._flow(function).order, ran, nesting)
            self._deepest[function, ran] = max(found, key=lambda work: (work.depth, work.is_known_store), default=None)
        return self._deepest.get((function, ran))

    def _work_in(self, function: Function, blocks: Collection[Block], ran: bool, nesting: int = 0) -> Iterator[_Work]:
        for block in blocks:
            for instruction in block.instructions:
                step = ((function, instruction),)
                if instruction in self._accesses:
                    if self._has_run(instruction) == ran:
                        yield _Work(self.depth_in(function, block) + _is_bulk(instruction), step)
                elif callee := self._module.definition(instruction.callee):
                    if ran and not self.trace.block_counts[block]:
                        continue
                    if inside := self.deepest(callee, ran=ran, nesting=nesting + 1):
                        yield _Work(self.depth_in(function, block) + inside.depth, step + inside.path)

    def _has_run(self, access: Instruction) -> bool:
        return access in self._executed or access.location in self._executed_places

    def path_to_branch(self, work: _Work) -> list[tuple[Function, Instruction]]:
        """The calls that ran on the way to `work`, and then the last branch that ran before it."""
        counts = self.trace.block_counts
        path: list[tuple[Function, Instruction]] = []
        for function, step in work.path:
            if not counts[step.block]:
                last = self._last_block_before(function, step.block)
                return path + (self._path_to_exit(function, last.instructions, set()) or [(function, last.terminator)])
            earlier_calls = step.block.instructions[: step.block.instructions.index(step)]
            if ending := self._path_to_exit(function, earlier_calls, set()):
                return path + ending
            path.append((function, step))
        return path

    def _path_to_exit(
        self, function: Function, instructions: Collection[Instruction], seen: set[Function]
    ) -> list[tuple[Function, Instruction]]:
        """If the program ended itself in one of these calls: the calls to there, and the branch that chose to."""
        exit_call = self.trace.exit_call
        for call in instructions:
            callee = self._module.definition(call.callee)
            if exit_call is None or callee is None or callee in seen:
                continue
            seen.add(callee)
            if exit_call.block in callee.blocks:
                return [(function, call), (callee, self._last_block_before(callee, exit_call.block).terminator)]
            ran = [each for each in callee.instructions() if self.trace.block_counts[each.block]]
            if inside := self._path_to_exit(callee, ran, seen):
                return [(function, call), *inside]
        return []

    def _last_block_before(self, function: Function, block: Block) -> Block:
        graph = self._flow(function).graph
        nearest_first, seen = [block], {block}
        for current in nearest_first:
            if self.trace.block_counts[current]:
                return current
            for earlier in graph.predecessors(current) if current in graph else ():
                if earlier not in seen:
                    seen.add(earlier)
                    nearest_first.append(earlier)
        return function.blocks[0]

    def loops_ran_after(self, path: list[tuple[Function, Instruction]]) -> bool:
        """Whether the run went on from the branch to other loops, which may do the same job."""
        for function, step in path:
            rank = self._flow(function).rank
            later, pending = set[Block](), [step.block]
            while pending:
                block = pending.pop()
                onward = {each for each in normal_successors(block) if rank[each] > rank[block]} - later
                later |= onward
                pending += onward
            ran = [block for block in later if self.trace.block_counts[block]]
            if any(work.depth for work in self._work_in(function, ran, ran=True)):
                return True
            rest = step.block.instructions[step.block.instructions.index(step) + 1 :]
            callees = filter(None, (self._module.definition(call.callee) for call in rest))
            if any((work := self.deepest(callee, ran=True)) and work.depth for callee in callees):
                return True
        return False


def _is_bulk(access: Instruction) -> bool:
    """A `memset` or `memcpy` that stands for a loop, as the compiler may have made it from one."""
    lengths = [access.operands[each.length] for each in references(access) if each.length is not None]
    return any(not isinstance(length, ConstantInt) or length.value >= _TRIVIAL_ACCESSES for length in lengths)
