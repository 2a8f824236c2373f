"""Notices that the loops which the user came to see never ran, and says why.

Such a run has few misses, so without this it would pass for fast code. The deepest access that never ran leads to the
branch that skipped it, and that branch's condition leads to the inputs that decided it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

from layoutviz.analysis.accesses import references
from layoutviz.analysis.loops import ControlFlow
from layoutviz.engine.trace.plan.liveness import normal_successors
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir.instructions import CALLS, Block, Instruction
from layoutviz.ir.mangling import demangled
from layoutviz.ir.module import Function
from layoutviz.ir.values import Argument, ConstantInt, Value
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.units import listed

_TRIVIAL_ACCESSES = 200  # a run with fewer has done no more than set things up
_DEEPEST_CALLS = 50
_MOST_NAMED = 3  # of the inputs that decide a branch
_NO_ACCESSES = (
    "No load or store ran, because the code has none. The compiler may have removed them, "
    "as it does when a result is unused or a static array is never written."
)

_Node = TypeVar("_Node")
_CallPath = Sequence[tuple[Function, Instruction]]  # the calls from the kernel to an instruction, and then that one


@dataclass(frozen=True)
class IdleLoops:
    """The warning that a run skipped its main loops."""

    message: str  # whole sentences: what did not run, which branch skipped it, and what decided that
    file: str | None = None  # of the branch
    line: int | None = None


@dataclass(frozen=True)
class _NestedAccess:
    """An access, and how deep in loops it lies below some function."""

    depth: int  # in loops, through calls
    path: _CallPath

    @property
    def is_known_store(self) -> bool:
        """Tells whether it is a store with a source line.

        A loop that only reads may be a check or a dump. One with no source line may be the compiler's spare version.
        """
        access = self.path[-1][1]
        return access.opcode == "store" and bool(access.location and access.location.line)


_VERDICT = Key[IdleLoops | None]("idle loops")


def idle_loops(stage: Stage) -> IdleLoops | None:
    """Returns the warning, or None if the main loops ran, or if the code has none and made its accesses.

    It judges the code before any pass, since a pass may add loops that are not meant to run.
    """
    while stage.earlier:
        stage = stage.earlier
    if stage.kernel is None:
        return None
    return stage.code_results.get(_VERDICT, lambda: _verdict(stage.trace))


def _verdict(trace: Trace) -> IdleLoops | None:
    if trace.is_cut_short:
        return None
    executions = _Executions(trace)
    missed = executions.deepest(trace.kernel.function, ran=False)
    has_accesses = bool(trace.site_counts.any())
    if missed is None:
        return None if has_accesses else IdleLoops(_NO_ACCESSES)
    if has_accesses and not missed.depth:
        return None
    path = executions.path_to_branch(missed)
    deciders = _Deciders(trace, path)
    done = executions.deepest(trace.kernel.function, ran=True)
    did_some_work = done is not None and (done.depth > 0 or trace.site_counts.max() >= _TRIVIAL_ACCESSES)
    if not has_accesses and not missed.depth:
        what = "No load or store ran"
    elif not did_some_work and not (has_accesses and trace.kernel.launch):
        what = "No loop ran"
    elif done and _is_main_work(executions, missed, done, path, deciders):
        what = "The main loops never ran"
    else:
        return None

    function, branch = path[-1]
    locations = (instruction.location for instruction in reversed(branch.block.instructions))
    where = branch.location or next(filter(None, locations), None)
    place = f"at {where}" if where else f"in block %{branch.block.name}"
    if function is not trace.kernel.function:
        place += f" of {demangled(function.name)}"
    if len(branch.targets) > 1 and branch.opcode != "invoke":
        why = f"the branch {place} skips {'the loops' if missed.depth else 'the accesses'}. {deciders.sentence()}"
    elif trace.exit_call:
        why = f"the program ends {place}."
    else:
        why = f"the access {place} covers no bytes."
    message = f"{what}, so the counts say nothing about this code's speed: {why}"
    return IdleLoops(message, where.file, where.line) if where else IdleLoops(message)


def _is_main_work(
    executions: _Executions, missed: _NestedAccess, done: _NestedAccess, path: _CallPath, deciders: _Deciders
) -> bool:
    """Tells whether the loops that ran (`done`) were only a preparation for those that did not (`missed`)."""
    trace = executions.trace
    if trace.outline or executions.loops_ran_after(path):  # a sampled run may have jumped over them
        return False
    is_deeper = missed.depth > done.depth
    is_trivial = trace.length < _TRIVIAL_ACCESSES
    if deciders.bodiless and (is_deeper or is_trivial or (missed.depth == done.depth and missed.is_known_store)):
        return True
    if any(executions.is_in_busy_loop(function, step.block) for function, step in path):
        return False  # a loop that ran holds the branch, as when every row of a table is empty
    if deciders.guessed:
        return is_deeper
    return is_trivial and not trace.kernel.launch and (is_deeper or trace.site_counts.max() <= 1)


class _Executions:
    """Answers which of the code ran, from the counts in a trace's survey."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self._module = trace, trace.kernel.module
        self._accesses = {site.instruction for site in trace.sites}
        self._executed = {site.instruction for site, count in zip(trace.sites, trace.site_counts, strict=True) if count}
        # A compiler makes versions of a loop, and peels iterations off it. If one copy of an access ran, it ran.
        self._executed_places = {
            access.location for access in self._executed if access.location and access.location.line
        }
        # A function's control flow, without the blocks that only an exception reaches.
        self._flow = cache(lambda function: ControlFlow(function.blocks[0], normal_successors))
        self._deepest: dict[tuple[Function, bool], _NestedAccess | None] = {}

    def _depth_in(self, function: Function, block: Block) -> int:
        loop = self._flow(function).innermost_loop.get(block)
        return loop.depth if loop else 0

    def is_in_busy_loop(self, function: Function, block: Block) -> bool:
        """Tells whether some loop around `block` made an access."""
        loops = (loop for loop in self._flow(function).loops if block in loop.blocks)
        return any(any(self._accesses_in(function, loop.blocks, ran=True)) for loop in loops)

    def deepest(self, function: Function, *, ran: bool, nesting: int = 0) -> _NestedAccess | None:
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
    ) -> Iterator[_NestedAccess]:
        """Yields the accesses in these blocks that ran, or that did not. A call stands for its deepest one."""
        for block in blocks:
            for instruction in block.instructions:
                step = ((function, instruction),)
                if instruction in self._accesses:
                    if self._has_run(instruction) == ran:
                        yield _NestedAccess(self._depth_in(function, block) + _is_bulk(instruction), step)
                elif callee := self._module.definition(instruction.callee):
                    if ran and not self.trace.block_counts[block]:
                        continue
                    if inside := self.deepest(callee, ran=ran, nesting=nesting + 1):
                        yield _NestedAccess(self._depth_in(function, block) + inside.depth, (*step, *inside.path))

    def _has_run(self, access: Instruction) -> bool:
        return access in self._executed or access.location in self._executed_places

    def path_to_branch(self, missed: _NestedAccess) -> _CallPath:
        """Returns the calls that ran on the way to an access, and then the last branch that ran before it."""
        for depth, (function, step) in enumerate(missed.path):
            if self.trace.block_counts[step.block]:
                earlier = step.block.instructions[: step.block.instructions.index(step)]
                ending = self._path_to_exit(function, earlier, set())
            else:
                last = self._last_block_before(function, step.block)
                ending = self._path_to_exit(function, last.instructions, set()) or [(function, last.terminator)]
            if ending:
                return [*missed.path[:depth], *ending]
        return missed.path

    def _path_to_exit(
        self, function: Function, instructions: Collection[Instruction], seen: set[Function]
    ) -> _CallPath:
        """Returns the path to the branch that ended the program in one of these calls; it is empty if none did."""
        exit_call = self.trace.exit_call
        for call in instructions:
            callee = self._module.definition(call.callee)
            if exit_call is None or callee is None or callee in seen:
                continue
            seen.add(callee)
            if exit_call.block in callee.blocks:
                return [(function, call), (callee, self._last_block_before(callee, exit_call.block).terminator)]
            ran = [instruction for instruction in callee.instructions() if self.trace.block_counts[instruction.block]]
            if inside := self._path_to_exit(callee, ran, seen):
                return [(function, call), *inside]
        return []

    def _last_block_before(self, function: Function, block: Block) -> Block:
        """Returns the nearest block that ran and leads to `block`."""
        graph = self._flow(function).graph
        leading_here = _nearest_first([block], lambda later: graph.predecessors(later) if later in graph else ())
        return next((earlier for earlier in leading_here if self.trace.block_counts[earlier]), function.blocks[0])

    def loops_ran_after(self, path: _CallPath) -> bool:
        """Tells whether the run went on from the branch to other loops, which may do the same job."""
        for function, step in path:
            ran = [block for block in self._blocks_after(function, step.block) if self.trace.block_counts[block]]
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

        return _nearest_first([start], onward)[1:]


def _is_bulk(access: Instruction) -> bool:
    """Tells whether it is a long `memset` or `memcpy`, which the compiler may have made from a loop."""
    lengths = [access.operands[reference.length] for reference in references(access) if reference.length is not None]
    return any(not isinstance(length, ConstantInt) or length.value >= _TRIVIAL_ACCESSES for length in lengths)


def _nearest_first(starts: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]) -> list[_Node]:
    """Returns all that can be reached from `starts`, in breadth-first order. It asks `neighbours` once for each."""
    order = list(starts)
    seen = set(order)
    for node in order:
        for neighbour in neighbours(node):
            if neighbour not in seen:
                seen.add(neighbour)
                order.append(neighbour)
    return order


class _Deciders:
    """Traces a branch's condition back to the inputs that decided it, and keeps a phrase that names each."""

    def __init__(self, trace: Trace, path_to_branch: _CallPath) -> None:
        self.trace, self.kernel = trace, trace.kernel
        # The phrases, from the inputs that the user can trust least to those that they gave.
        self.bodiless: list[str] = []  # results of functions that have no body
        self.guessed: list[str] = []
        self.given: list[str] = []
        self._passed: dict[Value, Value] = {}  # for a callee's parameter, what its caller passes
        self._sites = {site.instruction: number for number, site in enumerate(trace.sites) if not site.is_store}
        *calls, branch = (instruction for _, instruction in path_to_branch)
        for call in calls:
            self._enter(call)
        _nearest_first(branch.operands[:1], self._sources)  # it notes each input that it meets

    def sentence(self) -> str:
        phrases = list(dict.fromkeys([*self.bodiless, *self.guessed, *self.given]))
        if not phrases:
            return "The code's own constants decide it."
        sentence = f"It is decided by {'; and by '.join(phrases[:_MOST_NAMED])}."
        if self.bodiless:
            sentence += " Add that function's code to the file, or choose a --function that comes after the test."
        return sentence

    def _enter(self, call: Instruction) -> None:
        callee = self.kernel.module.definition(call.callee)
        if callee and callee is not self.kernel.function:
            self._passed.update(zip(callee.arguments, call.operands[1:], strict=False))

    def _sources(self, value: Value) -> list[Value]:
        """Returns what `value` is computed from. For an input it notes a phrase, and returns nothing."""
        if value in self._passed:
            return [self._passed[value]]
        if isinstance(value, Argument) and value in self.kernel.function.arguments:
            self._note_argument(self.kernel.function.arguments.index(value))
        if not isinstance(value, Instruction):
            return []
        if value in self._sites:
            self._note_load(self._sites[value])
            return []
        if value.opcode == "phi":  # the branches that chose among its values count too
            ran = [block for block in value.targets if self.trace.block_counts[block]]
            conditions = [operand for block in ran for operand in block.terminator.operands[:1]]
            return [*map(value.incoming, ran), *conditions]
        if value.opcode in CALLS:
            return self._sources_of_result(value)
        return value.operands

    def _sources_of_result(self, call: Instruction) -> list[Value]:
        if callee := self.kernel.module.definition(call.callee):
            self._enter(call)
            ran = [block for block in callee.blocks if self.trace.block_counts[block]]
            return [operand for block in ran for operand in block.terminator.operands[:1]]
        name = call.callee or "a function pointer"
        if name not in self.trace.assumed_results:
            return call.operands[1:]
        result = self.trace.assumed_results[name]
        self.bodiless.append(f"{demangled(name)}, which has no body here, so its result was taken to be {result}")
        return []

    def _note_argument(self, position: int) -> None:
        name = self.kernel.argument_name(position)
        if position in self.kernel.arguments:
            self._note_number(
                name, self.kernel.arguments[position], is_guessed=position in self.kernel.guessed_arguments
            )
        elif self.kernel.setup(name).address is None:
            self.guessed.append(f"the pointer {name}, which was taken to lead to an object of its own")
        else:
            self.given.append(f"the address of {name}")

    def _note_number(self, name: str, value: float, *, is_guessed: bool) -> None:
        if is_guessed:
            self.guessed.append(f"{name}, which was not given and was taken to be {value:,} (set it with --arg)")
        else:
            self.given.append(f"{name} = {value:,}")

    def _note_load(self, site: int) -> None:
        objects = sorted(self.trace.site_objects.get(site, ()))
        sizes = self.trace.sizes_read_by(self.trace.sites[site].instruction)
        for name, value in sizes.items():
            self._note_number(name, value, is_guessed=name not in self.kernel.fields)
        if sizes or not objects:
            return
        if self.trace.invented_data.isdisjoint(objects):
            self.given.append(f"the contents of {listed(objects)}")
        else:
            self.guessed.append(f"the contents of {listed(objects)}, which are made up (give them with --data)")
