"""Walks the plan block by block, and hands loops to batches whenever that pays.

It keeps two accounts. Effort stands for time, and decides when to batch and when a loop seems endless. Volume is the
lanes and accesses that batches would have needed for the same work, and decides how many iterations fit in one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Generator, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from types import CodeType
from typing import Any

import numpy as np

from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts
from layoutviz.engine.trace.plan.operations import EXPRESSIONS, HELPERS, PURE_KINDS, expression
from layoutviz.engine.trace.plan.plan import BatchRefused, Edge, Op, PlanNode, PlanRoutine, Register, error_at
from layoutviz.engine.trace.state.externals import ProgramExit
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.affine_nest import moving_ops_in_nest, run_as_series
from layoutviz.engine.trace.tiers.batch import LoopBatch
from layoutviz.engine.trace.tiers.events import AccessLog, EventTree, TracePiece
from layoutviz.engine.trace.tiers.frames import LOOKS_PER_LIMIT, NEVER, Frame, LoopRun, Watchdog, calls_below_top
from layoutviz.engine.trace.tiers.lanes import last_lane
from layoutviz.engine.trace.tiers.lockstep import Lockstep
from layoutviz.errors import EndlessError, InputError
from layoutviz.ir.values import signed

MAX_CALL_DEPTH = 100_000
# Effort is counted in steps of about ten nanoseconds: what one access costs in a batch.
_BLOCK_EFFORT = 100
_MEMORY_EFFORT = 100
_BATCH_EFFORT = 20_000
_NODES_PER_BATCH_EFFORT = 4
_EFFORT_BETWEEN_YIELDS = 2_000_000
_BUDGETS_PER_COPY = 4
_SOURCE_NAME = "<node>"


@dataclass(frozen=True)
class Tuning:
    """Says when to batch. No setting changes the trace."""

    budget: int = 1 << 17  # lanes and accesses in one batch; 0 for no batches
    warm_up: int = 3000  # the effort that a loop takes before its first batch
    worthwhile: int = _BATCH_EFFORT  # the least effort that a batch must save
    shortest_run: int = 12  # the trips, on average, from which a loop is kept as a run; 0 for never
    shortest_series: int = 20_000  # after a series of fewer accesses, its loop waits before it is tried again


def run_kernel(state: RunState, tuning: Tuning) -> Iterator[TracePiece]:
    """Runs the kernel once, and yields its accesses in order. A GPU launch runs in lockstep."""
    return Lockstep(state, tuning.budget).run() if state.kernel.launch else Interpreter(state, tuning).run()


class Interpreter:
    """Runs a kernel without a launch. It can run everything by itself, and is the reference for the faster tiers."""

    makes_series = True

    def __init__(self, state: RunState, tuning: Tuning) -> None:
        self.state, self.tuning = state, tuning
        self.limit = state.kernel.loop_limit
        self.effort, self._next_yield = 0, _EFFORT_BETWEEN_YIELDS
        self._flushed_volume = 0
        self._longest: dict[PlanNode, int] = defaultdict(lambda: 1 << 30)  # the most iterations to try at once
        self._failures = state.memory.feedback.failed_batches
        self._next_series: dict[PlanNode, int] = {}  # the effort from which a loop may be tried as a series
        self._stack: list[Frame] = []
        state.externals.running_calls = partial(calls_below_top, self._stack)
        sites = range(len(state.planner.sites))
        self._marking = set(filter(state.planner.only_marks, sites)) if state.reads_memory else set()

    @property
    def _volume(self) -> int:
        return self._flushed_volume + self.state.logged_accesses

    def run(self) -> Iterator[TracePiece]:
        try:
            yield from self._run(self.state.entry_registers())
        except ProgramExit:
            pass
        except (InputError, ZeroDivisionError) as error:
            yield self._flush()  # an index out of range, earlier, is the better message
            if not self._stack or isinstance(error, EndlessError):
                raise
            node, function = self._stack[-1].node, self._stack[-1].facts.routine.function
            op = _failing_op(node, error) or node.call
            cause = error.cause if isinstance(error, InputError) else "division by zero; are the arguments right?"
            raise error_at(op.origin if op else node.origin, function, cause) from None
        yield self._flush()

    def _flush(self) -> AccessLog:
        """Returns what has been logged since the last flush."""
        state = self.state
        table = np.array(state.log, np.uint64).view(np.int64).reshape(-1, 3).T.copy()
        log = AccessLog(table[0], table[1], table[2], [(op, signed(index, 64)) for op, index in state.checks])
        self._flushed_volume += len(log.address)
        state.log, state.checks = [], []
        return log

    def _run(self, registers: list[int]) -> Iterator[TracePiece]:
        """Runs node after node until the kernel returns. This is the hot loop, so it makes few calls."""
        state, node_runs = self.state, self.state.node_runs
        frame = self._enter(self.state.root, registers)
        while True:
            node = frame.node
            if node.compiled is None:
                node.compiled = _compile_node(node, frame.facts.routine, self._marking)
                node.effort = _BLOCK_EFFORT + _MEMORY_EFFORT * sum(op.kind not in EXPRESSIONS for op in node.ops)
            choice = node.compiled(frame.registers, state)
            node_runs[node] += 1
            self.effort += node.effort
            self._flushed_volume += 1
            if self.effort >= self._next_yield:
                self._next_yield = self.effort + _EFFORT_BETWEEN_YIELDS
                self._check_unstructured_cycles(frame)
                yield self._flush()
            if node.call and (callee := self._call(frame, node.call)):
                frame = callee
                continue
            if choice < 0:
                results = [frame.registers[register] for register in node.results]
                state.depths[self._stack.pop().facts.routine.function] -= 1
                if not self._stack:
                    return
                frame = self._stack[-1]
                node, choice = frame.node, 0
                assert node.call
                for out, result in zip(node.call.outs, results, strict=False):
                    frame.registers[out] = result
            target = node.edges[choice].target
            # At a loop's header a batch may take over. Its exit may lead straight to another header.
            while loop := frame.facts.loop_at.get(target):
                run = frame.loops[target] if node in loop.blocks else self._start_loop(frame, target)
                if node in loop.blocks:
                    run.iterations += 1
                elif self.effort >= self._next_series.get(target, 0):
                    yield from self._try_series(frame, target, run)
                if self.effort < run.next_batch and self.effort < run.next_look and run.iterations < run.stop:
                    break
                if (leaving := (yield from self._speed_up(frame, target, run))) is None:
                    break
                node, target = target, leaving.target
            frame.node = target

    # Calls

    def _enter(self, facts: RoutineFacts, registers: list[int]) -> Frame:
        self.state.depths[facts.routine.function] += 1
        self._stack.append(Frame(facts, registers, facts.routine.nodes[0], self.effort))
        return self._stack[-1]

    def _call(self, caller: Frame, call: Op) -> Frame | None:
        """Enters the callee and returns its frame, or makes a call to a function without a body and returns None."""
        function = call.detail[0] or self.state.function_called(call, caller.registers[call.args[0]])
        if function is None or not function.blocks:
            unknown = Op(
                "external", call.outs, (), call.origin, detail=function.name if function else "a function pointer"
            )
            for out, result in zip(call.outs, self.state.externals.call(unknown), strict=False):
                caller.registers[out] = result
            return None
        if len(self._stack) > MAX_CALL_DEPTH:
            raise InputError(f"calls nest deeper than the limit of {MAX_CALL_DEPTH:,}")
        facts = self.state.facts(function, bool(call.outs))
        registers = self.state.initial_registers(facts).copy()
        for parameter, argument in facts.routine.passed_by(call):
            registers[parameter] = caller.registers[argument]
        return self._enter(facts, registers)

    def _check_unstructured_cycles(self, frame: Frame) -> None:
        """Holds recursion and irreducible cycles to a plain limit, since they have no exit tests to watch."""
        depths = self.state.depths
        if frame.facts.batchable and max(depths.values()) < 2:
            return
        cycling = (call for call in self._stack if not call.facts.batchable or depths[call.facts.routine.function] > 1)
        if self.effort - next(cycling).start > 4 * self.limit:
            cause = self._endless("recursion" if frame.facts.batchable else "cycle")
            raise error_at(frame.node.origin, frame.facts.routine.function, cause, EndlessError)

    def _endless(self, what: str) -> str:
        invented = self.state.memory.unknowns.filled_objects
        advice = f"give the contents of {', '.join(invented[:3])} with --data" if invented else "check its arguments"
        return f"this {what} does not seem to end: {advice}, or raise --loop-limit from {self.limit:,}"

    # Loops

    def _start_loop(self, frame: Frame, header: PlanNode) -> LoopRun:
        run = LoopRun(self.effort, self._volume, self._next_batch(header), self.effort + self.limit // LOOKS_PER_LIMIT)
        frame.loops[header] = run
        return run

    def _next_batch(self, header: PlanNode) -> int:
        return self._after_waiting(self.tuning.warm_up + 1, self._failures[header.origin])

    def _after_waiting(self, wait: int, failures: int) -> int:
        """Returns the effort at which to try again. The wait grows fourfold with each failure, up to a limit."""
        return self.effort + (wait << min(2 * failures, 14))

    def _new_batch(self) -> LoopBatch:
        return LoopBatch(self.state, self.tuning.budget, self.tuning.shortest_run)

    def _at_stop(self, frame: Frame, header: PlanNode, run: LoopRun) -> Iterator[AccessLog]:
        """Steers a loop that has run `run.stop` iterations. Only subclasses set stops."""
        raise NotImplementedError

    def _try_series(self, frame: Frame, header: PlanNode, run: LoopRun) -> Iterator[TracePiece]:
        """Passes nearly all iterations of a loop that has just begun, if they make a series."""
        tuning, failures = self.tuning, self.state.memory.feedback.failed_series
        may_try = self.makes_series and tuning.budget and tuning.shortest_run and frame.facts.batchable
        moving_ops = moving_ops_in_nest(frame.facts.of(header)) if may_try else None
        if moving_ops is None:
            self._next_series[header] = NEVER
            return
        failures[header.origin] += 1
        self._next_series[header] = self._after_waiting(_BATCH_EFFORT, failures[header.origin])
        try:
            with np.errstate(all="ignore"):
                budget = _BUDGETS_PER_COPY * tuning.budget
                series, iterations, batch = run_as_series(
                    self.state, frame, frame.facts.of(header), moving_ops, budget, tuning.shortest_run
                )
        except BatchRefused:
            return
        self.effort += 3 * (_BATCH_EFFORT + batch.spent)
        self._flushed_volume += batch.spent * series.count
        run.iterations += iterations
        if (batch.spent + batch.skipped) * series.count >= tuning.shortest_series:
            failures[header.origin] = self._next_series[header] = 0
        if self.state.log or self.state.checks:
            yield self._flush()
        yield series

    def _speed_up(self, frame: Frame, header: PlanNode, run: LoopRun) -> Generator[TracePiece, None, Edge | None]:
        """Runs batches from the loop's header, and returns the exit if they reach it."""
        facts = frame.facts.of(header)
        if not (self.tuning.budget and frame.facts.batchable and facts.expandable):
            run.next_batch = NEVER
        while True:
            if run.iterations >= run.stop:
                yield from self._at_stop(frame, header, run)
            if self.effort >= run.next_look:
                run.next_look = self.effort + self.limit // LOOKS_PER_LIMIT
                run.watchdog = run.watchdog or Watchdog(facts)
                if run.watchdog.gives_up(run.iterations + run.jumped, frame.registers.__getitem__):
                    exits = frame.facts.flow.exits(facts.loop)
                    test = (exits[0][0] if exits else facts.loop.latches[0]).origin
                    raise error_at(test, frame.facts.routine.function, self._endless("loop"), EndlessError)
            if self.effort < run.next_batch:
                return None
            with np.errstate(all="ignore"):
                events, leaving = self._batch(frame, facts, run)
            if events:
                if self.state.log or self.state.checks:
                    yield self._flush()
                yield events
            if leaving:
                return leaving

    def _batch(self, frame: Frame, facts: LoopFacts, run: LoopRun) -> tuple[EventTree | None, Edge | None]:
        """Tries one batch, and sets the time for the next. Returns its events if it ran, and any exit that it took."""
        tuning, header = self.tuning, facts.loop.header
        done_so_far = max(run.iterations, 1)
        volume = max(self._volume - run.start_volume, 1)
        fitting = min(3 * tuning.budget // 4 * done_so_far // volume, run.stop - run.iterations)
        if fitting < 2:  # the inner loops are large enough to be batched by themselves
            run.next_batch = self.effort + 1
            return None, None
        batch, count = self._new_batch(), min(fitting, self._longest[header])
        try:
            guess = batch.guess(frame.facts, facts, frame.as_lane())
            remaining = int(guess.trips()[0])
            if run.next_batch > 0 and remaining * (self.effort - run.start) < tuning.worthwhile * done_so_far:
                run.next_batch = self.effort + tuning.worthwhile + 1
                return None, None
            if events := self._run_ahead(batch, frame, facts, run):
                return events, None
            count = min(count, remaining, count if facts.fully_predicted else 16 * done_so_far)
            done = batch.round(frame.facts, guess, np.array([count]))
            batch.commit(done.lanes.events)
        except BatchRefused:
            self.effort += _BATCH_EFFORT + batch.spent
            self._longest[header] = max(count // 4, 8)
            self._failures[header.origin] += 1
            run.next_batch = self._next_batch(header)
            return None, None
        self._account_for(batch, int(done.trips[0]), header, run)
        leaving = done.exits[0][0] if done.exits else None
        frame.resume_after(facts, done.lanes, leaving)
        if not leaving:
            frame.assign(dict(zip(header.phis, map(last_lane, done.following), strict=True)))
        return done.lanes.events, leaving

    def _account_for(self, batch: LoopBatch, iterations: int, header: PlanNode, run: LoopRun) -> None:
        batch.count_nodes()
        self.effort += _BATCH_EFFORT + batch.spent
        self._flushed_volume += batch.spent
        run.iterations += iterations
        self._longest[header] = max(self._longest[header], 2 * iterations)
        # A batch of few lanes costs more than it saves: leave such a loop to the interpreter for a while.
        saved = (batch.spent + batch.skipped) * _BLOCK_EFFORT
        has_paid = saved >= self.tuning.worthwhile * (1 + batch.nodes_run // _NODES_PER_BATCH_EFFORT)
        self._failures[header.origin] = 0 if has_paid else self._failures[header.origin] + 1
        run.next_batch = 0 if has_paid else self._next_batch(header)

    def _run_ahead(self, batch: LoopBatch, frame: Frame, facts: LoopFacts, run: LoopRun) -> EventTree | None:
        """Passes all iterations but the last, if they make a run, and returns its events."""
        instance, events = frame.as_lane(), EventTree(1)
        if not batch.run_ahead(frame.facts, facts, instance, events, None):
            return None
        batch.commit(events)
        batch.count_nodes()
        frame.assign({phi: last_lane(instance[phi]) for phi in facts.stepping})
        self.effort += _BATCH_EFFORT
        # What the interpreter did of this loop, a batch of the loop around it would not do.
        self._flushed_volume = run.start_volume + 2 * batch.spent + 2 - self.state.logged_accesses
        run.iterations += batch.skipped + 1
        run.next_batch = self.effort + _BATCH_EFFORT
        return events


def _fail(cause: str) -> None:
    raise InputError(cause)


@lru_cache(maxsize=4096)
def _code(source: str) -> CodeType:
    return compile(source, _SOURCE_NAME, "exec")


def _compile_node(node: PlanNode, routine: PlanRoutine, marking: Container[int]) -> Callable[[list[int], Any], int]:
    """Returns a function of the registers and the `RunState`; it is ten times faster than dispatching on each op.

    It sets the phis of the edge that it takes, and returns the edge's number, or -1 if the routine ends. The sites in
    `marking` also mark the bytes that they overwrite. Each operation has one line, which `_failing_op` relies on. The
    source holds register numbers, integers and our own templates: no text from the user's file gets into it.
    """

    def spelt(register: Register) -> str:
        return str(routine.constants[register]) if register in routine.constants else f"r[{register}]"

    lines = [_statement(op, f"ops[{number}]", list(map(spelt, op.args)), marking) for number, op in enumerate(node.ops)]
    for number, edge in reversed(list(enumerate(node.edges))):
        line = f"return {number}"
        if edge.sources:
            phis = ", ".join(f"r[{phi}]" for phi in edge.target.phis)
            line = f"{phis} = {', '.join(map(spelt, edge.sources))}; {line}"
        if number and node.selector is not None:
            line = f"if {spelt(node.selector)} == {node.cases[number - 1]}: {line}"
        lines.append(line)
    namespace: dict[str, Any] = {**HELPERS, "ops": node.ops, "function": routine.function, "fail": _fail}
    exec(_code("\n ".join(["def run(r, state):", *lines, "return -1"])), namespace)
    run: Callable[[list[int], Any], int] = namespace["run"]
    return run


def _statement(op: Op, itself: str, args: list[str], marking: Container[int]) -> str:
    """Returns one line of source. `itself` and `args` are the source for the operation and for its operands."""
    if op.kind in PURE_KINDS:
        return f"r[{op.outs[0]}] = {expression(op.kind, args, op.bits, op.result_bits)}"
    if op.kind == "access":
        entry = f"({args[0]}, {args[1]}, {int(op.detail)})"
        mark = f"; state.memory.mark{entry}" if op.detail in marking else ""
        return f"if {args[2]}: state.log += {entry}{mark}"
    if op.kind == "read":
        return f"if {args[1]}: r[{op.outs[0]}] = state.memory.read({itself}, function, {args[0]})"
    if op.kind == "write":
        return f"if {args[2]}: state.memory.write({args[0]}, {args[1]}, {op.bits})"
    listed = ", ".join(args)
    assignment = "".join(f"r[{out}], " for out in op.outs) + "= " if op.outs else ""
    return {
        "copy": f"state.memory.copy({listed})",
        "fill": f"state.memory.fill({listed})",
        "check": f"state.checks.append(({itself}, {listed}))",
        "alloca": f"{assignment}state.stack_object(function, {itself}, {listed}),",
        "external": f"{assignment}state.externals.call({itself}, {listed})",
        "relate": f"state.memory.unknowns.relate({itself}.detail, {listed})",
        "fail": f"fail({itself}.detail)",
    }[op.kind]


def _failing_op(node: PlanNode, error: BaseException) -> Op | None:
    """Returns the operation at which a compiled node raised `error`, if it did."""
    entry = error.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == _SOURCE_NAME:
            return node.ops[entry.tb_lineno - 2]
        entry = entry.tb_next
    return None
