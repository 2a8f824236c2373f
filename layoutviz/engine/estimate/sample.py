"""Chooses the windows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from layoutviz.engine.hazards import Hazards, find_hazards
from layoutviz.engine.runs import SITE, Runs
from layoutviz.engine.shorten.thinning import thinned
from layoutviz.engine.trace import Trace
from layoutviz.targets.model import CacheLevel

Key = TypeVar("Key")
SAMPLED = "misses are scaled up from"
_FEWEST_WINDOWS, _MOST_WINDOWS = 3, 32
_WINDOW = 700_000  # simulated accesses; a larger sample gets more windows, and then longer ones
_PROBE = 1 << 14
_MOST_THINNING = 8
_HAZARD_SHARE = 8  # hazards are looked for in this part of the sample


@dataclass(frozen=True)
class Window:
    warming: Runs
    measured: Runs

    def tagged(self, sites: int, level: CacheLevel, *, thin: bool) -> Iterator[Runs]:
        """The warming accesses get site numbers of their own, from `sites` up."""
        table = self.warming.table.copy()
        table[SITE] += sites
        for runs in filter(len, (Runs(table), self.measured)):
            yield thinned(runs, level, keeps_stores=True) if thin and level.policy == "lru" else runs

    def shortened(self, half: int) -> Window:
        return Window(self.warming[-half:], self.measured[:half])


def spread_over(length: int, count: int) -> list[int]:
    """One place in each of equal stretches, at random within it so that no loop's period resonates. Always the same."""
    shares = (np.arange(count) + np.random.default_rng(count).random(count)) / count
    return [int(share * length) for share in shares]


class Sample:
    def __init__(self, trace: Trace, first_level: CacheLevel) -> None:
        assert trace.kernel.sample
        self.trace, self.size = trace, min(trace.kernel.sample, trace.length)
        count = min(max(self.size // _WINDOW, _FEWEST_WINDOWS), _MOST_WINDOWS)
        # Thinned accesses cost next to nothing, so windows are longer by as much as thinning leaves out.
        probe = next(trace.windows([trace.length // 2], _PROBE))
        gain = len(probe) / max(len(thinned(probe, first_level, keeps_stores=True)), 1) if probe else 1
        self.thins = gain > 1.2 and first_level.policy == "lru"
        length = int(self.size // count * (min(gain, _MOST_THINNING) if self.thins else 1))
        self.half = half = max(min(length, trace.length // 2) // 2, 1)
        starts = spread_over(max(trace.length - half, 1), count)
        begins = [max(start - half, 0) for start in starts]
        found = zip(starts, begins, trace.windows(begins, 2 * half), strict=True)
        self.windows = [
            Window(runs[: start - begin], runs[start - begin : start - begin + half])
            for start, begin, runs in found
            if len(runs) > start - begin
        ] or [Window(Runs.join([]), next(trace.windows([0], half)))]

    def hazards(self, line: int, *, aliasing: bool) -> Hazards:
        length = max(self.size // _HAZARD_SHARE // len(self.windows), _PROBE)
        parts = [window.measured[:length] for window in self.windows]
        found, scale = find_hazards(parts, line, aliasing=aliasing), self.trace.length / max(sum(map(len, parts)), 1)
        names = ("aliased", "straddles", "executions", "bytes")
        return replace(found, **{name: scaled(getattr(found, name), scale) for name in names})  # type: ignore[arg-type]

    def describe(self, unwarmed: Sequence[str]) -> str:
        trace, count = self.trace, len(self.windows)
        text = f"{SAMPLED} {count} sampled windows of {self.half:,} accesses, each after as many to warm the caches"
        if unwarmed:
            text += f"; that is too few to warm {' and '.join(unwarmed)}, so the error there is a bound"
        if trace.outline:
            text += "; accesses are counted in some iterations of long loops, and scaled up"
        return text


def scaled(counts: Counter[Key], scale: float) -> Counter[Key]:
    return +Counter({key: round(count * scale) for key, count in counts.items()})
