"""Which iterations of which loops make each share of a trace, as far as a sketch has seen."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, groupby

import numpy as np

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.numpy_helpers import Floats, Ints
from layoutviz.engine.trace.plan.plan import Node
from layoutviz.engine.trace.survey.jumps import LoopKey, Turn
from layoutviz.engine.trace.survey.scouted import ScoutedLoop
from layoutviz.engine.trace.survey.survey import Surveyor
from layoutviz.engine.trace.tiers.frames import LoopRun


@dataclass(eq=False)
class Span:
    """Consecutive iterations of one run of a loop. Some were run, and each of those counts `weight` times."""

    key: LoopKey
    run: LoopRun
    first: int
    end: int | None = None  # None: it lasted until the loop's exit
    weight: float = 1.0

    @property
    def trips(self) -> int:
        return self.run.iterations + self.run.jumped + 1

    @property
    def length(self) -> int:
        return (self.end or self.trips) - self.first


@dataclass(frozen=True)
class Place:
    turns: list[Turn]  # outermost first
    skip: int  # accesses after the beginning of the last


@dataclass(frozen=True)
class Part:
    """A stretch of the trace: a scouted loop, or accesses that the interpreter made."""

    spans: tuple[Span, ...]  # of the loops around it, outermost first
    accesses: float  # with those of the iterations that it stands for
    scouted: ScoutedLoop | None = None

    def step_at(self, depth: int) -> Span | ScoutedLoop | None:
        return self.spans[depth] if depth < len(self.spans) else self.scouted


@dataclass
class Outline:
    parts: list[Part] = field(default_factory=list)
    jumpable: dict[Node, bool] = field(default_factory=dict)
    may_miss_code: bool = False  # some accesses were never reached, but may be in iterations that were left out
    count_errors: Floats | None = None  # for each site, the standard error of its count as a share of that count
    reach: dict[str, tuple[int, int]] = field(
        default_factory=dict
    )  # by object: the offsets from and to which it is used
    _surveyed: AddressMap = field(default_factory=AddressMap)
    _homes: list[tuple[str, int]] = field(default_factory=list)  # each object's name and address in the survey

    def note_objects(self, survey: Surveyor) -> None:
        self._surveyed, self._homes = survey.objects.map, [(each.name, each.address) for each in survey.objects.all]
        self.reach = {self._homes[number][0]: offsets for number, offsets in survey.reach.items()}

    def placer(self, addresses: Mapping[str, int]) -> Callable[[Ints], Ints]:
        """Returns a function from addresses in the survey to those with the named objects at `addresses`."""
        moves = [addresses.get(name, home) - home for name, home in self._homes]
        by_owner = np.array([*moves, 0], np.int64)  # the last is for no object
        return lambda seen: seen + by_owner[self._surveyed.owners(seen)]

    def place(self, share: float) -> Place:
        parts, turns, weight = self.parts, list[Turn](), 1.0
        while parts:
            groups = [(step, list(group)) for step, group in groupby(parts, lambda part: part.step_at(len(turns)))]
            ends = list(accumulate(sum(part.accesses for part in group) for _, group in groups))
            chosen = min(bisect_right(ends, share * ends[-1]), len(ends) - 1)
            begin, (step, parts) = ends[chosen - 1] if chosen else 0, groups[chosen]
            size = ends[chosen] - begin
            share = min((share * ends[-1] - begin) / size, 1 - 1e-12)
            if step is None:
                break
            if isinstance(step, ScoutedLoop):
                inner_turns, skip = step.way_to(share * float(step.size @ step.count))
                return Place(turns + inner_turns, skip)
            iteration, share = divmod(share * step.length, 1)
            turns.append(Turn(step.key, step.first + int(iteration), step.trips))
            if round(step.length / step.weight) > 1:  # they are light, so the rest of the way can be run
                return Place(turns, int(share * size / weight / step.length))
            weight *= step.weight
        return Place(turns, 0)
