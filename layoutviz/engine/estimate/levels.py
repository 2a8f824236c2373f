"""Scales the windows' counts up to the whole trace, and says how far off the misses may be.

A window's first touch of a line is a miss for certain if it evicts another, since its set has then been filled within
the window. One that finds an empty way may have been a hit. Of all first touches, the objects' sizes bound how many
are compulsory.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from typing import TypeVar

import numpy as np

from layoutviz.engine.arrays import Ints
from layoutviz.engine.cache.classify import CAPACITY, COMPULSORY
from layoutviz.engine.cache.hierarchy import simulate
from layoutviz.engine.cache.level import LevelCounts
from layoutviz.engine.chunk import CHUNK_ACCESSES
from layoutviz.engine.estimate.sample import Sample, Window
from layoutviz.engine.progress import Checkpoint, reach
from layoutviz.engine.runs import in_pieces
from layoutviz.engine.seeking import site_counts
from layoutviz.engine.trace import PlacedObject
from layoutviz.targets.model import CacheLevel

Key = TypeVar("Key", tuple[int, int], tuple[int, int, int])  # beginning with a site
_STUDENT = (12.7, 4.3, 3.2, 2.8, 2.6, 2.5, 2.4, 2.3)  # for 95%, by the degrees of freedom
_LEAST_ERROR = 0.01  # windows that agree still miss the trace's ends
_WARM_ENOUGH = 0.05  # the share of the misses that may stay in doubt
_TLB_SHARE = 8  # a TLB warms quickly, and gets this part of the sample


@dataclass(frozen=True)
class Estimate:
    counts: LevelCounts
    error: int  # of the misses, either way
    is_warm: bool  # else the error is mostly a bound on what the windows could not tell


def estimate(sample: Sample, levels: Sequence[CacheLevel], checkpoint: Checkpoint, *, tlb: bool) -> list[Estimate]:
    trace, sites, seen = sample.trace, len(sample.trace.sites), list[list[LevelCounts]]()
    windows = sample.windows
    if tlb:
        windows = [window.shortened(max(sample.size // _TLB_SHARE // len(windows), 1 << 13)) for window in windows]
    pieces = (in_pieces(window.tagged(sites, levels[0], thin=sample.thins), CHUNK_ACCESSES) for window in windows)
    made = sum(len(window.warming) + len(window.measured) for window in windows)

    def owners(addresses: Ints) -> Ints:
        checkpoint()  # each level asks for each piece
        return trace.address_map.owners(addresses)

    for own in pieces:
        reach(checkpoint, len(seen) / len(windows), "simulated")
        stream = (piece.chunk().as_loads() if tlb else piece for piece in own)
        seen.append(simulate(stream, levels, owners))
    found: list[Estimate] = []
    arriving = trace.length  # at each level: the accesses, and then the misses of the one above
    for depth, level in enumerate(levels):
        counts = [each[depth] for each in seen]
        touches = arriving * sum(each.accesses for each in counts) // max(made, 1)
        found.append(_Level(level, counts, windows, sample).estimate(touches))
        arriving, made = found[-1].counts.misses, sum(each.misses for each in counts)
    return found


def _lines(placed: PlacedObject, line: int) -> int:
    first, end = placed.address + placed.extent.low, placed.address + placed.extent.high
    return (end - 1) // line - first // line + 1 if placed.touched else 0


class _Level:
    def __init__(self, level: CacheLevel, seen: list[LevelCounts], windows: list[Window], sample: Sample) -> None:
        trace, self.level, self.seen = sample.trace, level, seen
        sites, self.length = len(trace.sites), trace.length
        self.sizes = Counter({number: _lines(placed, level.line) for number, placed in enumerate(trace.objects)})
        self.causes, self.evictions = Counter[tuple[int, int, int]](), Counter[tuple[int, int, int]]()
        self.firsts = Counter[tuple[int, int]]()  # by site and object, with those that warm
        self.most_seen = Counter[int]()  # lines of each object in one window
        self.rates = []
        for counts, window in zip(seen, windows, strict=True):
            measured = Counter({key: count for key, count in counts.by_cause.items() if key[0] < sites})
            self.causes += measured
            self.evictions.update({key: count for key, count in counts.evictions.items() if key[0] < sites})
            self.rates.append(measured.total() / len(window.measured))
            lines = Counter[int]()
            for (site, owner, class_), count in counts.by_cause.items():
                if class_ == COMPULSORY:
                    self.firsts[site % sites, owner] += count
                    lines[owner] += count
            self.most_seen |= lines
        # The survey knows how often each site runs, so a phase counts right even if the windows favour another.
        runs = sum(site_counts(window.measured, sites) for window in windows)
        self.scales: list[float] = (trace.site_counts / np.maximum(runs, 1)).tolist()
        self.unseen = int(trace.site_counts[np.equal(runs, 0)].sum())
        self.whole_scale = self.length / sum(len(window.warming) + len(window.measured) for window in windows)
        self.touched = Counter[int]()  # at most so many lines of each object, if no window met another's
        for (_, owner), count in self.firsts.items():
            self.touched[owner] += round(count * self.whole_scale)

    def _scaled(self, counts: Counter[Key]) -> Counter[Key]:
        return Counter({key: round(count * self.scales[key[0]]) for key, count in counts.items()})

    def _compulsory(self, owner: int) -> int:
        return min(self.sizes[owner] or self.touched[owner], self.touched[owner])

    def _comes_back_in_time(self, owner: int) -> bool:
        """Whether all that is touched during one sweep over the object fits the level."""
        sweeps = self.touched[owner] / max(self._compulsory(owner), 1)
        return (
            sum(min(self._compulsory(other), count / sweeps) for other, count in self.touched.items())
            <= self.level.lines
        )

    def estimate(self, accesses: int) -> Estimate:
        level, evicting = self.level, Counter[tuple[int, int]]()
        for (site, owner, _), count in self.evictions.items():
            evicting[site, owner] += count
        missed = Counter[tuple[int, int]]()
        for (site, owner, _), count in self.causes.items():
            missed[site, owner] += count
        holds_all = sum(-(-lines // level.sets) for lines in self.sizes.values()) <= level.ways
        stays = {owner: holds_all or self._comes_back_in_time(owner) for owner in self.touched}
        causes = self._scaled(Counter({key: n for key, n in self.causes.items() if key[2] != COMPULSORY}))
        for (site, owner), count in self.firsts.items():
            compulsory = round(self._compulsory(owner) * count * self.whole_scale / max(self.touched[owner], 1))
            doubtful = (missed[site, owner] - evicting[site, owner]) * stays[owner]
            fetched = round((self.causes[site, owner, COMPULSORY] - doubtful) * self.scales[site])
            causes[site, owner, COMPULSORY], causes[site, owner, CAPACITY] = (
                compulsory,
                max(causes[site, owner, CAPACITY] + fetched - compulsory, 0),
            )
        by_class = [sum(count for key, count in causes.items() if key[2] == class_) for class_ in range(3)]
        misses, certain = sum(by_class), self._scaled(evicting).total()
        all_missed = self._scaled(missed).total()
        possible = self.sizes.total() if holds_all else max(all_missed, misses) + self.unseen
        doubt = max(possible - misses, misses - max(certain, self.most_seen.total()), 0)
        # Scaling all sites alike would do too; the two differ as far as the windows are not typical.
        untypical = abs(all_missed - sum(self.rates) / len(self.rates) * self.length)
        spread = (self._spread() + untypical) * min(misses / max(all_missed, 1), 1) * (not holds_all)
        evictions = +self._scaled(self.evictions)
        evicted = sum(counts.evictions.total() for counts in self.seen)
        dirty = sum(counts.writebacks or 0 for counts in self.seen) / evicted if evicted else 0
        times = sorted(counts.median_reuse_time for counts in self.seen if counts.median_reuse_time)
        counts = LevelCounts(
            level.name, max(accesses, misses), misses, by_class[0], by_class[1], by_class[2],
            round(dirty * evictions.total()), times[len(times) // 2] if times else None, +causes, evictions,
        )  # fmt: skip
        return Estimate(counts, round(doubt + spread + _LEAST_ERROR * misses), doubt <= _WARM_ENOUGH * misses)

    def _spread(self) -> float:
        """Windows lie one in each stretch of the trace, so the differences between neighbours show the scatter."""
        rates, count = self.rates, len(self.rates)
        if count < 2:
            return rates[0] * self.length
        variance = sum((later - earlier) ** 2 for earlier, later in pairwise(rates)) / (2 * (count - 1))
        return _STUDENT[min(count - 1, len(_STUDENT)) - 1] * sqrt(variance / count) * self.length
