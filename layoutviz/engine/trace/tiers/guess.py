"""Guesses how often a loop will run, and what its phis will hold in each iteration."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from layoutviz.engine.numpy_helpers import Ints, Words, ramps, starts_of
from layoutviz.engine.trace.plan.loop_facts import CountedExit, LoopFacts
from layoutviz.engine.trace.plan.operations import as_signed, wrapped
from layoutviz.engine.trace.plan.plan import Op, Register
from layoutviz.engine.trace.tiers.lanes import Lanes, LaneValue, compute, spread

UNKNOWN_TRIPS = 1 << 40
Peek = Callable[[Op, Words], Words]  # does a `read` at these addresses, with no effect


class _LanesOnDemand(Lanes):
    """Computes registers of the loop's body when they are asked for, as if no branch stood in the way.

    It is a class because a closure over itself would keep its arrays until the garbage collector ran.
    """

    def __init__(self, given: Lanes, definitions: dict[Register, Op], peek: Peek) -> None:
        super().__init__(given.width, given.__getitem__)
        self._definitions, self._peek = definitions, peek

    def __missing__(self, register: Register) -> LaneValue:
        if (op := self._definitions.get(register)) is None:
            return super().__missing__(register)
        if op.kind == "read":
            self[register] = self._peek(op, spread(self[op.args[0]], self.width))
        else:
            self[register] = compute(op, [self[arg] for arg in op.args], None)
        return self[register]


class Guess:
    """Predicts the coming iterations of one loop.

    Each lane of `instances` is one execution of the loop, whose phis hold their values for the coming iteration.
    """

    def __init__(self, facts: LoopFacts, instances: Lanes, widths: list[int], peek: Peek) -> None:
        self.facts, self.instances = facts, instances
        self.widths, self.peek = widths, peek
        self.now = self._on_demand(instances)  # the body's registers in the coming iteration
        self.steps = {
            phi: self._array(self.now[following]) - self._array(instances[phi])
            for phi, following in facts.stepping.items()
        }

    def _array(self, value: LaneValue) -> Words:
        return spread(value, self.instances.width)

    def _on_demand(self, given: Lanes) -> Lanes:
        return _LanesOnDemand(given, self.facts.definitions, self.peek)

    def _next(self) -> Lanes:
        """Returns the body's registers in the iteration after the coming one."""
        following = self.instances.subset(None)
        following.update({phi: self.now[register] for phi, register in self.facts.stepping.items()})
        return self._on_demand(following)

    def trips(self, most: int = UNKNOWN_TRIPS) -> Ints:
        """Returns how often each instance will reach the header, this time included; `most` if no exit comes sooner."""
        then = self._next()
        fewest = np.full(self.instances.width, most)
        for test in self.facts.tests:
            fewest = np.minimum(fewest, self._passes_before(test, then, most) + 1)
        return fewest

    def first_change(self, comparison: Op, most: int) -> Ints:
        """Returns the iterations until a comparison of steadily moving values changes its result, up to `most`."""
        then = self._next()
        until_true = self._passes_before(CountedExit(comparison, True), then, most)
        return np.maximum(until_true, self._passes_before(CountedExit(comparison, False), then, most))

    def values_in_turn(self, registers: list[Register], count: int) -> list[Words]:
        """Returns registers that follow from the stepping phis, for the first instance's next `count` iterations."""
        body = self._on_demand(self.iteration(np.zeros(count, np.int64), np.arange(count)))
        return [spread(body[register], count) for register in registers]

    def _passes_before(self, test: CountedExit, then: Lanes, most: int) -> Ints:
        """Returns how many iterations pass before the test gives its result, up to `most`."""
        op = test.comparison
        left, right = (self._array(self.now[arg]) for arg in op.args)
        left_then, right_then = (self._array(then[arg]) for arg in op.args)
        gap = right - left
        closing = as_signed(gap - (right_then - left_then), op.bits)  # per iteration
        if op.kind in ("eq", "ne"):
            ends_when_equal = (op.kind == "eq") == test.result
            gap = np.where(closing < 0, -gap, gap)
            count, rest = np.divmod(wrapped(gap, op.bits), np.maximum(np.abs(closing), 1).view(np.uint64))
            count = count if ends_when_equal else np.ones_like(count)
            reachable = (closing != 0) & ((rest == 0) | (not ends_when_equal))
        else:
            if test.result:  # the loop runs while right <= left, or right < left
                gap, closing = -gap, -closing
            runs_on_equal = (op.kind[1:] == "le") != test.result
            count = (wrapped(gap, op.bits) - np.uint64(0 if runs_on_equal else 1)) // np.maximum(closing, 1).view(
                np.uint64
            )
            count = np.minimum(count, np.uint64(most)) + np.uint64(1)
            reachable = closing > 0
        passes = np.where(reachable, np.minimum(count, np.uint64(most)).view(np.int64), most)
        return np.where(self._array(compute(op, [left, right], None)) == test.result, 0, passes)

    def iterations(self, trips: Ints, sums: dict[Register, Words]) -> Lanes:
        """Returns a lane for each coming iteration, with its phis set. `sums` are better guesses for summing phis."""
        lanes = self.instances.repeated(trips)
        if lanes.width == self.instances.width:
            return lanes
        number = ramps(trips).view(np.uint64)
        for phi, step in self.steps.items():
            step_by_lane = step[0] if (step == step[0]).all() else np.repeat(step, trips)
            lanes[phi] = wrapped(number * step_by_lane + np.asarray(lanes[phi], np.uint64), self.widths[phi])
        body = self._on_demand(lanes)
        for phi, following in self.facts.fed.items():
            values = np.roll(spread(body[following], lanes.width), 1)
            values[starts_of(trips)] = self._array(self.instances[phi])
            lanes[phi] = values
        lanes.update(sums)
        return lanes

    def iteration(self, chosen: Ints | None, number: Ints) -> Lanes:
        """Returns a lane for each chosen instance, in its iteration of that number. It sets only stepping phis."""
        lanes = self.instances.subset(chosen)
        for phi, step in self.steps.items():
            moved = number.view(np.uint64) * (step if chosen is None else step[chosen])
            lanes[phi] = wrapped(moved + np.asarray(lanes[phi], np.uint64), self.widths[phi])
        return lanes

    def any_iteration(self, chosen: Ints, number: Ints) -> Lanes:
        """Does as `iteration`, and also sets the phis that are fed by the stepping ones or that swap values."""
        lanes = self.iteration(chosen, number)
        if self.facts.fed:
            before = self._on_demand(self.iteration(chosen, np.maximum(number - 1, 0)))
            for phi, following in self.facts.fed.items():
                at_entry = self._array(self.instances[phi])[chosen]
                lanes[phi] = np.where(number == 0, at_entry, spread(before[following], lanes.width))
        lanes.update(self.swapped(chosen, number))
        return lanes

    def swapped(self, chosen: Ints, number: Ints) -> dict[Register, Words]:
        """Returns the phis that swap values, for each chosen instance in its iteration of that number."""
        swapping, values = self.facts.swapping, {}
        for phi in swapping:
            sources = [phi]  # the phis whose first values it takes in turn, until they repeat
            while swapping[sources[-1]] not in sources:
                sources.append(swapping[sources[-1]])
            once = sources.index(swapping[sources[-1]])
            turn = np.where(number < once, number, once + (number - once) % (len(sources) - once))
            values[phi] = np.stack([self._array(self.instances[source]) for source in sources])[turn, chosen]
        return values

    def summed(self, phi: Register, trips: Ints, growth: Words) -> Words:
        """Returns a summing phi's value in each lane, if each iteration adds its `growth`."""
        before = np.cumsum(growth) - growth
        offsets = self._array(self.instances[phi]) - before[starts_of(trips)]
        return wrapped(before + np.repeat(offsets, trips), self.widths[phi])
