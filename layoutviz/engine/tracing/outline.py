"""Which iterations of which loops make each share of a trace, as far as a sketch has seen."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from layoutviz.engine.tracing.frames import LoopRun
from layoutviz.engine.tracing.jumps import LoopKey
from layoutviz.engine.tracing.plan import Node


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
class Turn:
    """An iteration of a loop that ran `trips` times in the sketch."""

    key: LoopKey
    iteration: int
    trips: int


@dataclass(frozen=True)
class Place:
    turns: list[Turn]  # outermost first
    skip: int  # accesses after the beginning of the last


@dataclass
class Outline:
    parts: list[tuple[tuple[Span, ...], float]] = field(default_factory=list)  # the open spans, and weighted accesses
    jumpable: dict[Node, bool] = field(default_factory=dict)

    def place(self, share: float) -> Place:
        parts, turns, weight = self.parts, list[Turn](), 1.0
        while parts:
            groups = [(key, list(own)) for key, own in groupby(parts, lambda part: part[0][len(turns) :][:1])]
            ends = list(accumulate(sum(size for _, size in own) for _, own in groups))
            chosen = min(bisect_right(ends, share * ends[-1]), len(ends) - 1)
            begin, (spans, parts) = ends[chosen - 1] if chosen else 0, groups[chosen]
            if not spans:
                break
            span, size = spans[0], ends[chosen] - begin
            iteration, share = divmod(min((share * ends[-1] - begin) / size, 1 - 1e-12) * span.length, 1)
            turns.append(Turn(span.key, span.first + int(iteration), span.trips))
            if round(span.length / span.weight) > 1:  # they are light, so the rest of the way can be run
                return Place(turns, int(share * size / weight / span.length))
            weight *= span.weight
        return Place(turns, 0)
