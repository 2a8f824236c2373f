"""Looks at thousands of places in a loop nest at once, however long the nest runs.

A scout is a batch that runs only some iterations of each loop: the first, the last, those at which a test such as
`t >= 90` changes its result, and one drawn from each of equal stretches in between. Each has the weight of its stretch.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from layoutviz.analysis.loops import Loop
from layoutviz.engine.numpy_helpers import Floats, Ints, ramps, run_heads
from layoutviz.engine.trace.plan.loop_facts import LoopFacts, RoutineFacts, trading_phis
from layoutviz.engine.trace.plan.plan import BatchRefused, Edge, Node, Op, Register
from layoutviz.engine.trace.survey.guards import Guards
from layoutviz.engine.trace.survey.jumps import MOST_TRIPS, Jumper, LoopKey
from layoutviz.engine.trace.survey.scouted import ScoutedLoop, SeenAccess
from layoutviz.engine.trace.tiers.batch import Batch
from layoutviz.engine.trace.tiers.events import Event, Events, Nested
from layoutviz.engine.trace.tiers.guess import Guess
from layoutviz.engine.trace.tiers.lanes import Lanes, Mask, chosen_by, pick, put
from layoutviz.engine.trace.tiers.masks import union

_LANES_PER_INNER_LOOP = 4  # its first iteration, its last, and two between them
_WORK_PER_LANE = 128  # a nest that needs more, in lanes and accesses, is left to the interpreter
_MOST_THRESHOLDS = 8
_SCANNED_PER_LANE = 64  # a condition alone is so much cheaper to evaluate than an iteration
_NOWHERE = np.zeros(0, np.int64)


@dataclass(eq=False)
class _Chosen(Nested):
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
    events: Events
    leaving: Edge
    node_runs: Counter[Node] = field(default_factory=Counter)  # in the whole run
    may_miss_code: bool = False  # some accesses were never reached, but may be in iterations that were left out


class Scout(Batch):
    """`lanes` is about how many iterations of the innermost loops it looks at."""

    def __init__(self, jumper: Jumper, calls: LoopKey, lanes: int) -> None:
        super().__init__(jumper.machine, _WORK_PER_LANE * lanes, 0)
        self._jumper, self._calls, self._most_lanes = jumper, calls, lanes
        self._random = np.random.default_rng(0)
        self._guards: dict[LoopFacts, Guards] = {}
        self._scanned: dict[LoopFacts, set[Register]] = defaultdict(set)
        self._has_left_out: set[LoopFacts] = set()

    def look_at(self, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes) -> Scouting:
        """Runs the loop from its header in the one lane of `lanes`, which gets the registers that are used after it."""
        ((leaving, _),) = self._loop(routine, facts, lanes, None)
        only = np.zeros(1, np.int64)
        outside, node_runs = ScoutedLoop((), only, only, only, only + 1, only + 1, np.ones(1)), Counter[Node]()
        _gather(lanes.events, outside, only, node_runs)
        may_miss_code = any(
            self._guards[loop].may_hide_accesses(node_runs, self._scanned[loop]) for loop in self._has_left_out
        )
        return Scouting(outside.inner[0], lanes.events, leaving, node_runs, may_miss_code)

    def _node(self, routine: RoutineFacts, node: Node, lanes: Lanes, mask: Mask) -> None:
        visit = Op("visit", (), (), node.origin, detail=node)
        lanes.events.add(Event(visit, chosen_by(mask), _NOWHERE, 0))
        calls = self._calls
        self._calls = (*calls, node.origin)  # in case it ends in a call
        super()._node(routine, node, lanes, mask)
        self._calls = calls

    def _loop(self, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes, mask: Mask) -> list[tuple[Edge, Mask]]:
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
        leaves = np.zeros(chosen.width, bool)
        for _, taken in outcome.exits:
            leaves |= True if taken is None else taken
        if (leaves != is_last).any():  # a counter has wrapped around, so the trips were guessed wrong
            raise BatchRefused

        lanes.events.add(
            _Chosen(active, np.bincount(instance), chosen.events, key, iteration, first, count, trips[instance])
        )
        last = np.flatnonzero(is_last)
        for register in facts.live_out:
            lanes[register] = put(0, active, pick(chosen.get(register, 0), last), lanes.width)
        exits = []
        for edge, taken in outcome.exits:
            ended = np.zeros(lanes.width, bool)
            ended[slice(None) if active is None else active] = True if taken is None else taken[last]
            exits.append((edge, union([ended])))
        return exits

    def _whole_loop(
        self, key: LoopKey, routine: RoutineFacts, facts: LoopFacts, lanes: Lanes, mask: Mask
    ) -> list[tuple[Edge, Mask]]:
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
            items[number] = _Chosen(part.lanes, part.trips, part.inner, key, iteration, iteration, ones, iteration + 1)
        return exits

    def _stretches(self, routine: RoutineFacts, guess: Guess, trips: Ints) -> Ints:
        """Returns `[instance, edge]`: the rising iteration numbers at which each instance is cut into stretches."""
        facts = guess.facts
        tests_first = any(node not in facts.loop.latches for node, _ in routine.flow.exits(facts.loop))
        at_end = tests_first + max(len(trading_phis(facts)), 1)  # so that each buffer has its turn at the far end
        room = self._most_lanes // len(trips) // _LANES_PER_INNER_LOOP ** self._depth_below(facts.loop)
        drawn = max(min(room - 1 - at_end, int(trips.max())), 2 if room else 1)
        between = np.maximum(trips - 1 - at_end, 0)[:, None]
        shares = np.arange(drawn + 1)
        columns = [np.zeros((len(trips), 1), np.int64)]
        columns.append(1 + between // drawn * shares + between % drawn * shares // drawn)
        columns.append(trips[:, None] - np.arange(at_end))
        columns += self._changes(routine, guess, trips, drawn)
        return np.sort(np.clip(np.concatenate(columns, axis=1), 0, trips[:, None]), axis=1)

    def _changes(self, routine: RoutineFacts, guess: Guess, trips: Ints, drawn: int) -> list[Ints]:
        """Returns further edges, `[instance, edge]`: the iterations in which a branch begins to go another way."""
        facts = guess.facts
        if facts not in self._guards:
            self._guards[facts] = Guards(routine, facts)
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

    def _depth_below(self, loop: Loop[Node]) -> int:
        """Returns how deeply loops nest inside this one, through calls too."""
        depths = [1 + self._depth_below(child) for child in loop.children]
        for node in loop.blocks:
            function = node.call.detail[0] if node.call else None
            if node.call and function and function.blocks:
                callee = self.machine.facts(function, bool(node.call.outs))
                in_callee = max((inner.depth for inner in callee.flow.loops), default=0)
                depths.append(in_callee + bool(not in_callee and any(each.call for each in callee.routine.nodes)))
        return max(depths, default=0)


def _gather(events: Events, into: ScoutedLoop, lanes: Ints, node_runs: Counter[Node]) -> None:
    """Adds the events of a loop's body, or of a call in it, to the tree. `lanes` are the loop's lanes that ran them."""
    for item in events.items:
        where = lanes if item.lanes is None else lanes[item.lanes]
        if isinstance(item, _Chosen):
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
