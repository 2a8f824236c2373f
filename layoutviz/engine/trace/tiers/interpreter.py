"""Walks the plan block by block, and hands loops to batches whenever that pays."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts
from layoutviz.engine.trace.plan.operations import EXPRESSIONS
from layoutviz.engine.trace.plan.plan import BatchRefused, Edge, Node, Op, error_at
from layoutviz.engine.trace.state.externals import ProgramExit
from layoutviz.engine.trace.state.run_state import Machine
from layoutviz.engine.trace.tiers.affine_nest import Copies, leap, moving_in_nest
from layoutviz.engine.trace.tiers.batch import Batch
from layoutviz.engine.trace.tiers.compile_node import compile_node, failing_op
from layoutviz.engine.trace.tiers.events import Events
from layoutviz.engine.trace.tiers.frames import NEVER, Frame, LoopRun
from layoutviz.engine.trace.tiers.lanes import Lanes, Value
from layoutviz.engine.trace.tiers.watchdog import LOOKS_PER_LIMIT, Watchdog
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


@dataclass(frozen=True)
class Tuning:
    """When to batch. No setting changes the trace."""

    budget: int = 1 << 17  # lanes and accesses in one batch; 0 for no batches
    warm_up: int = 3000  # the effort that a loop takes before its first batch
    worthwhile: int = _BATCH_EFFORT  # the least effort that a batch must save
    shortest_run: int = 12  # the trips, on average, from which a loop is kept as a run; 0 for never
    shortest_series: int = 20_000  # after a series of fewer accesses, its loop waits before it is tried again


@dataclass(frozen=True)
class Log:
    """What the interpreter itself did."""

    address: Ints
    size: Ints
    site: Ints
    checks: list[tuple[Op, int]]


Piece = Log | Events | Copies


class Interpreter:
    leaps = True

    def __init__(self, machine: Machine, tuning: Tuning) -> None:
        self.machine, self.tuning, self.limit = machine, tuning, machine.kernel.loop_limit
        self.effort, self._next_yield = 0, _EFFORT_BETWEEN_YIELDS
        self._volume = 0  # the budget that batches would have spent on everything so far
        self._longest: dict[Node, int] = defaultdict(lambda: 1 << 30)  # the most iterations to try at once
        self._failures = machine.memory.lessons.failed_batches
        self._next_leap: dict[Node, int] = {}  # the effort from which a loop may be tried as a series
        self._stack: list[Frame] = []
        self._root = machine.facts(machine.kernel.function, False)
        planner = machine.planner
        self._marking = {
            number
            for number, site in enumerate(planner.sites)
            if self._root.routine.reads_memory and site.is_store and site.instruction not in planner.modelled_stores
        }

    def run(self) -> Iterator[Piece]:
        try:
            yield from self._run(self.machine.entry_registers(self._root))
        except ProgramExit:
            pass
        except (InputError, ZeroDivisionError) as error:
            yield self._flush()  # an index out of range, earlier, is the better message
            if not self._stack or isinstance(error, EndlessError):
                raise
            node, function = self._stack[-1].node, self._stack[-1].facts.routine.function
            op = failing_op(node, error) or node.call
            cause = error.cause if isinstance(error, InputError) else "division by zero; are the arguments right?"
            raise error_at(op.origin if op else node.origin, function, cause) from None
        yield self._flush()

    def _flush(self) -> Log:
        machine = self.machine
        table = np.array(machine.log, np.uint64).view(np.int64).reshape(-1, 3).T.copy()
        log = Log(table[0], table[1], table[2], [(op, signed(index, 64)) for op, index in machine.checks])
        self._volume += len(log.address)
        machine.log, machine.checks = [], []
        return log

    def _run(self, registers: list[int]) -> Iterator[Piece]:
        machine, node_runs = self.machine, self.machine.node_runs
        frame = self._enter(self._root, registers)
        while True:
            node = frame.node
            if node.compiled is None:
                node.compiled = compile_node(node, frame.facts.routine, self._marking)
                node.effort = _BLOCK_EFFORT + _MEMORY_EFFORT * sum(op.kind not in EXPRESSIONS for op in node.ops)
            choice = node.compiled(frame.registers, machine)
            node_runs[node] += 1
            self.effort += node.effort
            self._volume += 1
            if self.effort >= self._next_yield:
                self._next_yield = self.effort + _EFFORT_BETWEEN_YIELDS
                self._check_unstructured_cycles(frame)
                yield self._flush()
            if node.call and (callee := self._call(frame, node.call)):
                frame = callee
                continue
            if choice < 0:
                results = [frame.registers[register] for register in node.results]
                machine.depths[self._stack.pop().facts.routine.function] -= 1
                if not self._stack:
                    return
                frame = self._stack[-1]
                node, choice = frame.node, 0
                assert node.call
                for out, result in zip(node.call.outs, results, strict=False):
                    frame.registers[out] = result
            target = node.edges[choice].target
            while loop := frame.facts.loop_at.get(target):
                run = frame.loops[target] if node in loop.blocks else self._start_loop(frame, target)
                if node in loop.blocks:
                    run.iterations += 1
                elif self.effort >= self._next_leap.get(target, 0):
                    yield from self._leap(frame, target, run)
                if self.effort < run.next_batch and self.effort < run.next_look and run.iterations < run.stop:
                    break
                if (leaving := (yield from self._speed_up(frame, target, run))) is None:
                    break
                node, target = target, leaving.target
            frame.node = target

    # Calls

    def _enter(self, facts: RoutineFacts, registers: list[int]) -> Frame:
        self.machine.depths[facts.routine.function] += 1
        self._stack.append(Frame(facts, registers, facts.routine.nodes[0], self.effort))
        return self._stack[-1]

    def _call(self, caller: Frame, call: Op) -> Frame | None:
        function, arguments = call.detail
        function = function or self.machine.memory.function_at(caller.registers[call.args[0]])
        if function is None or not function.blocks:
            unknown = Op(
                "external", call.outs, (), call.origin, detail=function.name if function else "a function pointer"
            )
            for out, result in zip(call.outs, self.machine.externals.call(unknown), strict=False):
                caller.registers[out] = result
            return None
        if len(self._stack) > MAX_CALL_DEPTH:
            raise InputError(f"calls nest deeper than the limit of {MAX_CALL_DEPTH:,}")
        facts = self.machine.facts(function, bool(call.outs))
        registers = self.machine.initial_registers(facts).copy()
        for position, parameters in facts.routine.parameters.items():
            for parameter, argument in zip(
                parameters, arguments[position] if position < len(arguments) else (), strict=False
            ):
                registers[parameter] = caller.registers[argument]
        return self._enter(facts, registers)

    def _check_unstructured_cycles(self, frame: Frame) -> None:
        """Recursion and irreducible cycles have no exit tests to watch, so they get a plain limit."""
        depths = self.machine.depths
        if frame.facts.batchable and max(depths.values()) < 2:
            return
        cycling = (f for f in self._stack if not f.facts.batchable or depths[f.facts.routine.function] > 1)
        if self.effort - next(cycling).start > 4 * self.limit:
            cause = self._endless("recursion" if frame.facts.batchable else "cycle")
            raise error_at(frame.node.origin, frame.facts.routine.function, cause, EndlessError)

    def _endless(self, what: str) -> str:
        invented = [name for name, _ in self.machine.memory.unknowns.data.values()]
        advice = f"give the contents of {', '.join(invented[:3])} with --data" if invented else "check its arguments"
        return f"this {what} does not seem to end: {advice}, or raise --loop-limit from {self.limit:,}"

    # Loops

    def _start_loop(self, frame: Frame, header: Node) -> LoopRun:
        volume = self._volume + len(self.machine.log) // 3
        run = LoopRun(self.effort, volume, self._next_batch(header), self.effort + self.limit // LOOKS_PER_LIMIT)
        frame.loops[header] = run
        return run

    def _next_batch(self, header: Node) -> int:
        return self.effort + ((self.tuning.warm_up + 1) << min(2 * self._failures[header.origin], 14))

    def _at_stop(self, frame: Frame, header: Node, run: LoopRun) -> Iterator[Log]:
        """For a subclass that sets stops."""
        raise NotImplementedError

    def _leap(self, frame: Frame, header: Node, run: LoopRun) -> Iterator[Piece]:
        """Nearly all iterations of a loop that has just begun, if they make a series."""
        tuning, machine, failures = self.tuning, self.machine, self.machine.memory.lessons.failed_leaps
        may_leap = self.leaps and tuning.budget and tuning.shortest_run and frame.facts.batchable
        if not may_leap or not moving_in_nest(facts := frame.facts.of(frame.facts.loop_at[header])):
            self._next_leap[header] = NEVER
            return
        failures[header.origin] += 1
        self._next_leap[header] = self.effort + (_BATCH_EFFORT << min(2 * failures[header.origin], 14))
        try:
            with np.errstate(all="ignore"):
                budget = _BUDGETS_PER_COPY * tuning.budget
                copies, iterations, batch = leap(
                    machine, frame.facts, facts, frame.registers, budget, tuning.shortest_run
                )
        except BatchRefused:
            return
        for call in batch.externals:
            machine.externals.call(call)
        for node, lanes in batch.node_runs:
            machine.node_runs[node] += lanes * copies.count
        self.effort += 3 * (_BATCH_EFFORT + batch.spent)
        self._volume += batch.spent * copies.count
        run.iterations += iterations
        if (batch.spent + batch.skipped) * copies.count >= tuning.shortest_series:
            failures[header.origin] = self._next_leap[header] = 0
        if machine.log or machine.checks:
            yield self._flush()
        yield copies

    def _speed_up(self, frame: Frame, header: Node, run: LoopRun) -> Generator[Piece, None, Edge | None]:
        """Runs batches from the loop's header, and returns the exit if they reach it."""
        facts = frame.facts.of(frame.facts.loop_at[header])
        if not (self.tuning.budget and frame.facts.batchable and facts.expandable):
            run.next_batch = NEVER
        while True:
            if run.iterations >= run.stop:
                yield from self._at_stop(frame, header, run)
            if self.effort >= run.next_look:
                run.next_look = self.effort + self.limit // LOOKS_PER_LIMIT
                run.watchdog = run.watchdog or Watchdog(facts)
                if run.watchdog.gives_up(run.iterations + run.jumped, frame.registers):
                    exits = frame.facts.flow.exits(facts.loop)
                    test = (exits[0][0] if exits else facts.loop.latches[0]).origin
                    raise error_at(test, frame.facts.routine.function, self._endless("loop"), EndlessError)
            if self.effort < run.next_batch:
                return None
            with np.errstate(all="ignore"):
                done = self._batch(frame, header, run)
            if done:
                if self.machine.log or self.machine.checks:
                    yield self._flush()
                yield done[0]
                if done[1]:
                    return done[1]

    def _batch(self, frame: Frame, header: Node, run: LoopRun) -> tuple[Events, Edge | None] | None:
        tuning, registers = self.tuning, frame.registers
        facts, done_so_far = frame.facts.of(frame.facts.loop_at[header]), max(run.iterations, 1)
        volume = self._volume + len(self.machine.log) // 3 - run.start_volume
        fitting = min(3 * tuning.budget // 4 * done_so_far // max(volume, 1), run.stop - run.iterations)
        if fitting < 2:  # the inner loops are large enough to be batched by themselves
            run.next_batch = self.effort + 1
            return None
        batch, count = Batch(self.machine, tuning.budget, tuning.shortest_run), min(fitting, self._longest[header])
        try:
            guess = batch.guess(frame.facts, facts, Lanes(1, registers.__getitem__))
            remaining = int(guess.trips()[0])
            if run.next_batch > 0 and remaining * (self.effort - run.start) < tuning.worthwhile * done_so_far:
                run.next_batch = self.effort + tuning.worthwhile + 1
                return None
            if events := self._run_ahead(batch, frame, facts, run):
                return events, None
            count = min(count, remaining, count if facts.fully_predicted else 16 * done_so_far)
            done = batch.round(frame.facts, guess, np.array([count]))
            if self._root.routine.reads_memory:
                batch.memory.commit(done.lanes.events)
        except BatchRefused:
            self.effort += _BATCH_EFFORT + batch.spent
            self._longest[header] = max(count // 4, 8)
            self._failures[header.origin] += 1
            run.next_batch = self._next_batch(header)
            return None
        for call in batch.externals:
            self.machine.externals.call(call)
        for node, lanes in batch.node_runs:
            self.machine.node_runs[node] += lanes
        count, leaving = int(done.trips[0]), done.exits[0][0] if done.exits else None
        self.effort += _BATCH_EFFORT + batch.spent
        self._volume += batch.spent
        run.iterations += count
        self._longest[header] = max(self._longest[header], 2 * count)
        # A batch of few lanes costs more than it saves: leave such a loop to the interpreter for a while.
        paid = (batch.spent + batch.skipped) * _BLOCK_EFFORT >= tuning.worthwhile * (
            1 + batch.nodes_run // _NODES_PER_BATCH_EFFORT
        )
        self._failures[header.origin] = 0 if paid else self._failures[header.origin] + 1
        run.next_batch = 0 if paid else self._next_batch(header)
        for register in facts.live_out:
            registers[register] = _last(done.lanes.get(register, 0))
        phis = leaving.target.phis if leaving else header.phis
        values = [registers[source] for source in leaving.sources] if leaving else list(map(_last, done.following))
        for phi, value in zip(phis, values, strict=True):
            registers[phi] = value
        return done.lanes.events, leaving

    def _run_ahead(self, batch: Batch, frame: Frame, facts: LoopFacts, run: LoopRun) -> Events | None:
        """All iterations but the last, if they make a run."""
        instance, events = Lanes(1, frame.registers.__getitem__), Events(1)
        if not batch.run_ahead(frame.facts, facts, instance, events, None):
            return None
        if self._root.routine.reads_memory:
            batch.memory.commit(events)
        for phi in facts.stepping:
            frame.registers[phi] = _last(instance[phi])
        for node, lanes in batch.node_runs:
            self.machine.node_runs[node] += lanes
        self.effort += _BATCH_EFFORT
        # What the interpreter did of this loop, a batch of the loop around it would not do.
        self._volume = run.start_volume + 2 * batch.spent + 2 - len(self.machine.log) // 3
        run.iterations += batch.skipped + 1
        run.next_batch = self.effort + _BATCH_EFFORT
        return events


def _last(value: Value) -> int:
    return value if isinstance(value, int) else int(value[-1])
