"""Runs many iterations of a loop at once, with the loops and calls inside them.

A batch speculates: it guesses the trip counts and phis, runs the body on all lanes, and checks the guesses against what
the body computed. It changes nothing until `commit`, so a wrong guess costs time but never exactness.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from layoutviz.analysis.loops import Loop
from layoutviz.engine.numpy_helpers import Ints, Words, distinct, starts_of
from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts
from layoutviz.engine.trace.plan.operations import PURE_KINDS
from layoutviz.engine.trace.plan.plan import BatchRefused, Op, PlanNode, Register
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.tiers.affine_loop import ThreeIterations, with_run_extended
from layoutviz.engine.trace.tiers.batch_memory import BatchMemory
from layoutviz.engine.trace.tiers.events import Event, EventTree, Nested
from layoutviz.engine.trace.tiers.guess import UNKNOWN_TRIPS, Guess
from layoutviz.engine.trace.tiers.lanes import (
    Lanes,
    LaneValue,
    Leaving,
    LoopExits,
    Mask,
    RegionFlow,
    access_sizes,
    any_of,
    branch,
    chosen_by,
    compute,
    merged,
    pick,
    put,
    spread,
    union,
)

_FIRST_BLIND_GUESS = 4
_REFINEMENTS = 3
_LANES_WORTH_A_ROUND = 16  # below this, on average, the interpreter is faster
_MAX_CALL_DEPTH = 40


@dataclass
class Round:
    """Some iterations of each instance of a loop, all checked."""

    lanes: Lanes
    trips: Ints
    last: Ints  # each instance's last lane
    following: list[LaneValue]  # the phis' next values, by lane
    exits: Leaving  # by instance


class LoopBatch:
    """One attempt to run a loop on arrays. Any method may raise `BatchRefused`.

    `budget` bounds lanes and accesses together, and so the memory that it takes. `shortest_run` is as in `Tuning`.
    """

    def __init__(self, state: RunState, budget: int, shortest_run: int) -> None:
        self.state, self.shortest_run = state, shortest_run
        self.budget, self.spent = budget, 0
        self.skipped = 0  # iterations that runs stand for
        self.nodes_run = 0  # in rounds that were thrown away too
        self.node_runs: list[tuple[PlanNode, int]] = []  # with the number of lanes, in the rounds that stand
        self.memory = BatchMemory(state)
        self._externals: set[Op] = set()  # inert calls, which are only noted for the user
        self._calling: list[RoutineFacts] = []

    def commit(self, events: EventTree) -> None:
        """Applies the batch's stores and calls to the run's state, or refuses it and changes nothing."""
        if self.state.reads_memory:
            self.memory.commit(events)
        for call in self._externals:
            self.state.externals.call(call)

    def count_nodes(self, copies: int = 1) -> None:
        """Adds to the run's counts of how often each node ran."""
        for node, lanes in self.node_runs:
            self.state.node_runs[node] += lanes * copies

    def _spend(self, amount: float) -> None:
        if self.spent + amount > self.budget:
            raise BatchRefused
        self.spent += int(amount)

    def guess(self, routine: RoutineFacts, facts: LoopFacts, instances: Lanes) -> Guess:
        widths = routine.routine.widths
        compared = (register for test in facts.tests for register in test.comparison.args)
        if any(widths[register] > 64 for register in (*facts.loop.header.phis, *compared)):
            raise BatchRefused
        return Guess(facts, instances, widths, partial(self.memory.peek, routine.routine.function))

    def round(self, routine: RoutineFacts, guess: Guess, trips: Ints) -> Round:
        """Runs at most `trips` iterations of each instance: fewer where it ends, or a guess proves wrong."""
        facts, phis = guess.facts, guess.facts.loop.header.phis
        spent, standing = self.spent, len(self.node_runs)
        sums: dict[Register, Words] = {}
        refinements = _REFINEMENTS if facts.summing else 0
        while True:
            self.spent = spent
            del self.node_runs[standing:]
            self._spend(trips.sum(dtype=float))
            lanes = guess.iterations(trips, sums)
            entering = [lanes[phi] for phi in phis]
            outcome = self._region(routine, facts.order, lanes, facts.loop)
            following = merged(lanes, [(edge.sources, mask) for edge, mask in outcome.repeats])
            last = np.cumsum(trips) - 1
            continues = any_of(outcome.repeats, lanes.width)
            # Each iteration must hand the next one the phis that were guessed for it.
            consistent = np.ones(lanes.width, bool)
            for before, after in zip(entering, following, strict=False):
                consistent[:-1] &= spread(before, lanes.width)[1:] == spread(after, lanes.width)[:-1]
            consistent[last] = True
            if refinements and not (consistent | ~continues).all():
                refinements -= 1
                for phi, before, after in zip(phis, entering, following, strict=True):
                    if phi in facts.summing:
                        sums[phi] = guess.summed(phi, trips, spread(after, lanes.width) - spread(before, lanes.width))
                continue
            continues[last] = True
            stops = np.flatnonzero(~(continues & consistent))
            if not len(stops):
                exits = [
                    (edge, np.ones(len(last), bool) if mask is None else mask[last]) for edge, mask in outcome.exits
                ]
                return Round(lanes, trips, last, following, [(edge, mask) for edge, mask in exits if mask.any()])
            # Cut each instance after its first iteration that left or was followed by a wrong guess, and run again.
            starts, shorter = starts_of(trips), trips.copy()
            instance = np.searchsorted(last, stops)
            np.minimum.at(shorter, instance, stops - starts[instance] + 1)
            kept = np.arange(lanes.width) < np.repeat(starts + shorter, trips)
            trips, sums = shorter, {phi: values[kept] for phi, values in sums.items()}

    def run_ahead(
        self, routine: RoutineFacts, facts: LoopFacts, instances: Lanes, events: EventTree, active: Ints | None
    ) -> EventTree | None:
        """Moves the instances' phis on to their last iterations, if those before can go into `events` as runs.

        The instances are the lanes of `events` that are numbered in `active`. Returns what it added.
        """
        if not self.shortest_run or facts.moving_ops is None:
            return None
        guess = self.guess(routine, facts, instances)
        trips = guess.trips()
        long = chosen_by(union([(trips > 2) & (trips < UNKNOWN_TRIPS)]))
        span = pick(trips, long) - 2
        if not len(span) or span.mean() + 2 < self.shortest_run:
            return None
        spent, standing = self.spent, len(self.node_runs)
        first, second, last = (
            guess.iteration(long, number) for number in (np.zeros_like(span), np.ones_like(span), span)
        )
        for lanes in (first, second, last):
            self.spent = spent
            outcome = self._region(routine, facts.order, lanes, facts.loop)
            if outcome.exits:
                break
        del self.node_runs[standing:]
        iterations = ThreeIterations(first, second, last, span)
        run_lanes = long if active is None else pick(active, long)
        is_affine = not outcome.exits and all(map(iterations.holds, facts.moving_ops))
        runs = iterations.events(run_lanes) if is_affine else None
        if runs is None or not self.memory.ignores(runs, but_for_counters=True):
            self.spent = spent
            return None
        for event in runs:
            events.add(event)
        for phi, following in facts.stepping.items():
            instances[phi] = put(instances[phi], long, last[following], instances.width)
        self.node_runs += [(node, int(span.sum()) + len(span)) for node in facts.order]
        self.skipped += int(span.sum())
        return EventTree(len(span), [*runs])

    def _region(
        self, routine: RoutineFacts, order: list[PlanNode], lanes: Lanes, loop: Loop[PlanNode] | None
    ) -> RegionFlow:
        """Runs the body of `loop` once in each lane, or the whole routine if that is None."""
        outcome = RegionFlow()
        for node, mask in outcome.arrivals(order, lanes):
            if node in routine.loop_at and routine.loop_at[node] is not loop:
                leaving = self._loop(routine, routine.of(node), lanes, mask)
            else:
                self._node(routine, node, lanes, mask)
                leaving = branch(node, lanes, mask)
            outcome.route(node, mask, leaving, loop)
        return outcome

    def _loop(self, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes, mask: Mask) -> Leaving:
        """Runs an inner loop to its end, in rounds, for the lanes in `mask`."""
        phis, active = facts.loop.header.phis, chosen_by(mask)
        instances = lanes.subset(active)
        run = self.run_ahead(routine, facts, instances, lanes.events, active)
        exits = LoopExits(lanes, facts.live_out)
        blind = _FIRST_BLIND_GUESS  # the trips to try where they cannot be predicted
        rounds = work = 0
        while True:
            guess = self.guess(routine, facts, instances)
            trips = guess.trips() if facts.expandable else np.ones(instances.width, np.int64)
            trips = np.minimum(trips, np.where((trips < UNKNOWN_TRIPS) & facts.fully_predicted, trips, blind))
            done = self.round(routine, guess, trips)
            events = with_run_extended(run, done.lanes.events) if run and not rounds else done.lanes.events
            lanes.events.add(Nested(active, done.trips, events))
            exits.add(active, done.exits, done.lanes, done.last)
            running = ~any_of(done.exits, instances.width)
            if not running.any():
                return exits.finish()
            rounds, work = rounds + 1, work + done.lanes.width
            blind = 2 * min(blind, int(done.trips.max()))
            if rounds > 32 + work // _LANES_WORTH_A_ROUND:
                raise BatchRefused
            active = np.flatnonzero(running) if active is None else active[running]
            instances = lanes.subset(active)
            instances.update(zip(phis, (pick(value, done.last[running]) for value in done.following), strict=True))

    def _node(self, routine: RoutineFacts, node: PlanNode, lanes: Lanes, mask: Mask) -> None:
        chosen = chosen_by(mask)
        self.nodes_run += 1
        self.node_runs.append((node, lanes.width if chosen is None else len(chosen)))
        for op in node.ops:
            if op.kind in PURE_KINDS:
                lanes[op.outs[0]] = compute(op, [lanes[arg] for arg in op.args], mask)
            elif op.kind in ("access", "read", "write", "check"):
                self._touch(routine, op, lanes, mask, chosen)
            elif op.kind == "alloca" and isinstance(size := lanes[op.args[0]], int):
                lanes[op.outs[0]] = self.state.known_stack_object(routine.routine.function, op, size)
            elif op.kind == "external" and self.state.externals.is_inert(op):
                self._externals.add(op)
            elif op.kind != "relate":
                raise BatchRefused
        if node.call:
            self._call(node.call, lanes, chosen)

    def _touch(self, routine: RoutineFacts, op: Op, lanes: Lanes, mask: Mask, chosen: Ints | None) -> None:
        """Records an `access`, `read`, `write` or `check` as an event, and does the read."""
        active = 1 if op.kind == "check" else lanes[op.args[-1]]
        if not isinstance(active, int):
            chosen = chosen_by(union([(active != 0) if mask is None else mask & (active != 0)]))
        count = lanes.width if chosen is None else len(chosen)
        if not count or (isinstance(active, int) and not active):
            lanes.update(dict.fromkeys(op.outs, 0))
            return
        if op.bits > 64:
            raise BatchRefused
        event = Event(op, chosen, spread(pick(lanes[op.args[0]], chosen), count).view(np.int64), (op.bits + 7) // 8)
        if op.kind == "access":
            self._spend(count)
            event.size = access_sizes(pick(lanes[op.args[1]], chosen), count)
        elif op.kind == "write":
            event.value = spread(pick(lanes[op.args[1]], chosen), count)
        elif op.kind == "read":
            lanes[op.outs[0]] = put(0, chosen, self.memory.read(routine.routine.function, event), lanes.width)
        lanes.events.add(event)

    def _call(self, call: Op, lanes: Lanes, chosen: Ints | None) -> None:
        """Runs the callee for the chosen lanes, which must all call the same function."""
        function, _ = call.detail
        if function is None:
            targets = distinct(spread(pick(lanes[call.args[0]], chosen), 1))
            function = self.state.function_called(call, int(targets[0])) if len(targets) == 1 else None
        if function is None or not function.blocks:
            raise BatchRefused
        callee = self.state.facts(function, bool(call.outs))
        recursive = callee in self._calling or self.state.depths[function]
        if recursive or not callee.batchable or len(self._calling) > _MAX_CALL_DEPTH:
            raise BatchRefused
        inner = callee_lanes(self.state, callee, call, lanes, chosen)
        self._calling.append(callee)
        returns = self._region(callee, callee.order, inner, None).returns
        self._calling.pop()
        results = merged(inner, [(node.results, mask) for node, mask in returns])
        lanes.update(
            (out, put(0, chosen, result, lanes.width)) for out, result in zip(call.outs, results, strict=False)
        )
        if inner.events.items:
            lanes.events.add(Nested(chosen, np.ones(inner.width, np.int64), inner.events))


def callee_lanes(state: RunState, callee: RoutineFacts, call: Op, lanes: Lanes, chosen: Ints | None) -> Lanes:
    """Returns the registers with which the chosen lanes enter a routine."""
    inner = Lanes(lanes.width if chosen is None else len(chosen), state.initial_registers(callee).__getitem__)
    for parameter, argument in callee.routine.passed_by(call):
        inner[parameter] = pick(lanes[argument], chosen)
    return inner
