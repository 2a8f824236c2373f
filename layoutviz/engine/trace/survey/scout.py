"""Samples a whole loop nest in one batch, however long the nest runs.

A scout is a batch that runs only some iterations of each loop: the first, the last, those at which a test such as `t >=
90` changes its result, and one drawn from each of equal stretches in between. This is stratified sampling: each
iteration has the weight of its stretch.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from layoutviz.analysis.loops import Loop
from layoutviz.engine.numpy_helpers import Floats, Ints, ramps, run_heads
from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts, is_linear
from layoutviz.engine.trace.plan.operations import COMPARISONS, PURE_KINDS
from layoutviz.engine.trace.plan.plan import BatchRefused, Edge, Op, PlanNode, Register
from layoutviz.engine.trace.survey.jumps import MOST_TRIPS, JumpingInterpreter, LoopKey
from layoutviz.engine.trace.survey.outline import ScoutedLoop, SeenAccess
from layoutviz.engine.trace.tiers.batch import LoopBatch
from layoutviz.engine.trace.tiers.events import Event, EventTree, Nested
from layoutviz.engine.trace.tiers.guess import Guess
from layoutviz.engine.trace.tiers.lanes import Lanes, Leaving, LoopExits, Mask, any_of, chosen_by

_LANES_PER_INNER_LOOP = 4  # its first iteration, its last, and two between them
_WORK_PER_LANE = 128  # a nest that needs more, in lanes and accesses, is left to the interpreter
_MOST_THRESHOLDS = 8
_SCANNED_PER_LANE = 64  # a condition alone is so much cheaper to evaluate than an iteration
_NOWHERE = np.zeros(0, np.int64)


@dataclass(eq=False)
class _SampledIterations(Nested):
    """The iterations of a loop that were run. The arrays are those of `ScoutedLoop`."""

    key: LoopKey
    iteration: Ints
    first: Ints
    count: Ints
    all_trips: Ints


@dataclass
class Scouting:
    """The outcome of scouting one run of a loop."""

    loop: ScoutedLoop
    events: EventTree
    leaving: Edge
    node_runs: Counter[PlanNode] = field(default_factory=Counter)  # in the whole run
    may_miss_code: bool = False  # some accesses were never reached, but may be in iterations that were left out


class Scout(LoopBatch):
    """Samples one loop nest. `lanes` is about how many iterations of the innermost loops it runs.

    `calls` are the calls that lead to the nest.
    """

    def __init__(self, jumper: JumpingInterpreter, calls: LoopKey, lanes: int) -> None:
        super().__init__(jumper.state, _WORK_PER_LANE * lanes, 0)
        self._jumper, self._calls = jumper, calls
        self._most_lanes = lanes
        self._random = np.random.default_rng(0)
        self._guards: dict[LoopFacts, _Guards] = {}
        self._scanned: dict[LoopFacts, set[Register]] = defaultdict(set)
        self._has_left_out: set[LoopFacts] = set()

    def look_at(self, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes) -> Scouting:
        """Runs the loop from its header in the one lane of `lanes`, which gets the registers that are used after it."""
        ((leaving, _),) = self._loop(routine, facts, lanes, None)
        only = np.zeros(1, np.int64)
        outside, node_runs = ScoutedLoop((), only, only, only, only + 1, only + 1, np.ones(1)), Counter[PlanNode]()
        _gather(lanes.events, outside, only, node_runs)
        may_miss_code = any(
            self._guards[loop].may_hide_accesses(node_runs, self._scanned[loop]) for loop in self._has_left_out
        )
        return Scouting(outside.inner[0], lanes.events, leaving, node_runs, may_miss_code)

    def _node(self, routine: RoutineFacts, node: PlanNode, lanes: Lanes, mask: Mask) -> None:
        visit = Op("visit", (), (), node.origin, detail=node)
        lanes.events.add(Event(visit, chosen_by(mask), _NOWHERE, 0))
        calls = self._calls
        self._calls = (*calls, node.origin)  # in case it ends in a call
        super()._node(routine, node, lanes, mask)
        self._calls = calls

    def _loop(self, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes, mask: Mask) -> Leaving:
        """Runs one iteration from each stretch of the loop, or all of them if the loop does not allow jumps."""
        key = (*self._calls, facts.loop.header.origin)
        if not self._jumper.can_jump(routine, facts.loop.header):
            return self._whole_loop(key, routine, facts, lanes, mask)
        active = chosen_by(mask)
        guess = self.guess(routine, facts, lanes.subset(active))
        trips = guess.trips(MOST_TRIPS + 1)
        if (trips > MOST_TRIPS).any():
            raise BatchRefused
        edges = self._stretches(routine, guess, trips)
        lengths = np.diff(edges, axis=1)
        instance, stretch = np.nonzero(lengths)
        self._spend(len(instance))
        first, count = edges[instance, stretch], lengths[instance, stretch]
        iteration = first + np.minimum((self._random.random(len(count)) * count).astype(np.int64), count - 1)
        if (count > 1).any():
            self._has_left_out.add(facts)

        chosen = guess.any_iteration(instance, iteration)
        outcome = self._region(routine, facts.order, chosen, facts.loop)
        is_last = iteration == trips[instance] - 1
        if (any_of(outcome.exits, chosen.width) != is_last).any():
            raise BatchRefused  # a counter has wrapped around, so the trips were guessed wrong
        lanes.events.add(
            _SampledIterations(
                active, np.bincount(instance), chosen.events, key, iteration, first, count, trips[instance]
            )
        )
        last = np.flatnonzero(is_last)
        exits = LoopExits(lanes, facts.live_out)
        by_instance = [(edge, None if taken is None else taken[last]) for edge, taken in outcome.exits]
        exits.add(active, by_instance, chosen, last)
        return exits.finish()

    def _whole_loop(self, key: LoopKey, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes, mask: Mask) -> Leaving:
        """Runs every iteration, as any batch does, and numbers them."""
        items, earlier = lanes.events.items, len(lanes.events.items)
        exits = super()._loop(routine, facts, lanes, mask)
        done = np.zeros(lanes.width, np.int64)
        for number in range(earlier, len(items)):
            part = items[number]
            assert isinstance(part, Nested)
            active = slice(None) if part.lanes is None else part.lanes
            iteration = np.repeat(done[active], part.trips) + ramps(part.trips)
            done[active] += part.trips
            ones = np.ones_like(iteration)
            items[number] = _SampledIterations(
                part.lanes, part.trips, part.inner, key, iteration, iteration, ones, iteration + 1
            )
        return exits

    def _stretches(self, routine: RoutineFacts, guess: Guess, trips: Ints) -> Ints:
        """Returns `[instance, edge]`: the rising iteration numbers at which each instance is cut into stretches."""
        facts = guess.facts
        at_end = max(len(facts.swapping), 1)  # so that each buffer has its turn at the far end
        if facts.exits_early:
            at_end += 1
        room = self._most_lanes // len(trips) // _LANES_PER_INNER_LOOP ** self._depth_below(facts.loop)
        drawn = max(min(room - 1 - at_end, int(trips.max())), 2 if room else 1)
        between = np.maximum(trips - 1 - at_end, 0)[:, None]
        shares = np.arange(drawn + 1)
        columns = [
            np.zeros((len(trips), 1), np.int64),
            1 + between // drawn * shares + between % drawn * shares // drawn,
            trips[:, None] - np.arange(at_end),
            *self._changes(routine, guess, trips, drawn),
        ]
        return np.sort(np.clip(np.concatenate(columns, axis=1), 0, trips[:, None]), axis=1)

    def _changes(self, routine: RoutineFacts, guess: Guess, trips: Ints, drawn: int) -> list[Ints]:
        """Returns further edges, `[instance, edge]`: the iterations in which a branch begins to go another way."""
        facts = guess.facts
        if facts not in self._guards:
            self._guards[facts] = _Guards(routine, facts)
        guards = self._guards[facts]
        can_scan = guards.conditions and len(trips) == 1 and drawn < trips[0] <= _SCANNED_PER_LANE * self._most_lanes
        if not (guards.thresholds or can_scan):
            return []
        wider = self.guess(routine, replace(facts, definitions=guards.definitions), guess.instances)
        firsts = (wider.first_change(op, MOST_TRIPS) for op in guards.thresholds[:_MOST_THRESHOLDS])
        edges = [first[:, None] + np.arange(2) for first in firsts]
        scanned = wider.values_in_turn(guards.conditions, int(trips[0])) if can_scan else []
        for condition, values in zip(guards.conditions, scanned, strict=False):
            changes = np.flatnonzero(run_heads(values))
            if len(changes) <= 2 * drawn:  # else each way is common enough to be drawn
                edges.append(changes[None, :])
                self._scanned[facts].add(condition)
        return edges

    def _depth_below(self, loop: Loop[PlanNode]) -> int:
        """Returns how deeply loops nest inside this one, through calls too."""
        depths = [1 + self._depth_below(child) for child in loop.children]
        for node in loop.blocks:
            function = node.call.detail[0] if node.call else None
            if node.call and function and function.blocks:
                callee = self.state.facts(function, bool(node.call.outs))
                depths += [inner.depth for inner in callee.flow.loops]
                if any(inner.call for inner in callee.routine.nodes):  # a further callee may have a loop
                    depths.append(1)
        return max(depths, default=0)


def _gather(events: EventTree, into: ScoutedLoop, lanes: Ints, node_runs: Counter[PlanNode]) -> None:
    """Adds the events of a loop's body, or of a call in it, to the tree. `lanes` are the loop's lanes that ran them."""
    for item in events.items:
        where = lanes if item.lanes is None else lanes[item.lanes]
        if isinstance(item, _SampledIterations):
            parent = np.repeat(where, item.trips)
            weight = into.weight[parent] * item.count
            loop = ScoutedLoop(item.key, parent, item.iteration, item.first, item.count, item.all_trips, weight)
            into.inner.append(loop)
            _gather(item.inner, loop, np.arange(len(loop)), node_runs)
        elif isinstance(item, Nested):
            _gather(item.inner, into, where, node_runs)
        elif item.op.kind == "access":
            into.accesses.append(SeenAccess(item.op.detail, where, item.address, item.size))
        elif item.op.kind == "visit":
            node_runs[item.op.detail] += whole_sum(into.weight[where])


def whole_sum(weights: Floats) -> int:
    """Adds whole numbers without the rounding that floats bring in above 2^53."""
    rough = weights.sum()
    return int(weights.astype(np.int64).sum() if 1 << 53 <= rough < 1 << 62 else rough)


class _Guards:
    """Finds the branches that depend on the iteration of one loop, in its own blocks and in its inner loops."""

    def __init__(self, routine: RoutineFacts, facts: LoopFacts) -> None:
        self._routine, self._loop = routine, facts.loop
        self._varying = facts.varying
        # Comparisons such as `t >= 90`, whose result changes at an iteration that can be worked out.
        self.thresholds: list[Op] = []
        self.definitions: dict[Register, Op] = dict(facts.definitions)  # enough to evaluate these and `conditions`

        # Sort the loop's registers by how they follow the iteration.
        nodes = sorted(self._loop.blocks, key=self._routine.flow.rank.__getitem__)
        exit_tests = {test.comparison for test in facts.tests}
        moving = set(facts.stepping)
        irregular = set[Register]()  # they follow from the iteration's number, but not by fixed steps
        unknown = {phi for node in nodes for phi in node.phis} - moving
        for node in nodes:
            for op in node.ops:
                if op.kind not in PURE_KINDS or not unknown.isdisjoint(op.args) or not op.fits_a_word:
                    unknown.update(op.outs)
                    continue
                self.definitions[op.outs[0]] = op
                moves, is_steady = [arg in moving for arg in op.args], irregular.isdisjoint(op.args)
                if is_steady and not any(moves):
                    continue
                if is_steady and is_linear(op, moves):
                    moving.update(op.outs)
                else:
                    irregular.update(op.outs)
                if is_steady and op.kind in COMPARISONS and op not in exit_tests:
                    self.thresholds.append(op)
            if node.call:
                unknown.update(node.call.outs)
        simple = {op.outs[0] for op in (*self.thresholds, *exit_tests)}
        selectors = (node.selector for node in nodes if node.selector is not None)
        # Other conditions that follow from the iteration's number alone, such as `t % 100 == 0`.
        self.conditions: list[Register] = list(
            dict.fromkeys(selector for selector in selectors if selector in (moving | irregular) - simple)
        )

    def may_hide_accesses(self, reached: Collection[PlanNode], scanned: Collection[Register]) -> bool:
        """Returns whether an iteration that was not looked at may make accesses in a block that is not among `reached`.

        Each change of the `scanned` conditions was looked at.
        """
        solved = {*scanned, *(op.outs[0] for op in self.thresholds)}
        for node in self._loop.blocks:
            if node in reached and node.selector in self._varying and node.selector not in solved:
                untaken = (edge.target for edge in node.edges if edge.target not in reached)
                if any(self._leads_to_accesses(arm) for arm in untaken):
                    return True
        return False

    def _leads_to_accesses(self, arm: PlanNode) -> bool:
        return any(
            self._routine.flow.dominates(arm, node) and (node.call or any(op.kind == "access" for op in node.ops))
            for node in self._loop.blocks
        )
