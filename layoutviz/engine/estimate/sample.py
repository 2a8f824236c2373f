"""Chooses the windows of a trace that an estimate simulates, and says how far a total from them may be off."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from math import ceil, sqrt

import numpy as np

from layoutviz.engine.estimate.first_touches import FirstTouches
from layoutviz.engine.estimate.relaid import RelaidTrace
from layoutviz.engine.estimate.strata import Draw, Profile, Strata
from layoutviz.engine.machine.short_cuts.apply import allowed_short_cuts
from layoutviz.engine.machine.short_cuts.thinning import thinned
from layoutviz.engine.numpy_helpers import Floats
from layoutviz.engine.progress import Checkpoint, no_checkpoint
from layoutviz.engine.streams.runs import SITE, Runs, site_counts
from layoutviz.engine.trace.trace import Trace
from layoutviz.targets.model import CacheLevel

SAMPLED = "misses are scaled up from"
_FEWEST_WINDOWS, _MOST_WINDOWS = 3, 32
_WINDOW = 700_000  # simulated accesses; a larger sample gets more windows, and then longer ones
# A run with unlike parts gets more windows, as short as this, and at least so many.
_SHORT_WINDOW, _FEWEST_SHORT_WINDOWS = 30_000, 7
_MOST_OVERRUN = 1.5  # of the sample, by such windows
_RANGES_SHARE = 16  # this part of the sample may be spent on listing the lines of one access
_PROBE = 1 << 14  # accesses that show how much thinning leaves out
_MOST_THINNING = 8
_MOST_OF_A_BEGINNING = 1_500_000  # accesses; irregular ones take about 90 bytes each, and more would tell no more

_STUDENT = (12.7, 4.3, 3.2, 2.8, 2.6, 2.5, 2.4, 2.3)  # for 95%, by the degrees of freedom
DEVIATIONS = _STUDENT[-1]
_ALONE = 0.4  # a window alone in its stratum is taken to be off by up to this share


@dataclass(frozen=True)
class Window:
    """A stretch of the run whose misses are counted, with the stretch before it that warms the caches."""

    warming: Runs
    measured: Runs
    start: int  # about the number of the first measured access
    draw: Draw

    @property
    def weight(self) -> float:
        """Returns the number of the run's accesses that the window stands for."""
        return self.draw.weight

    def tagged(self, sites: int, level: CacheLevel, *, thin: bool) -> Iterator[Runs]:
        """Yields both stretches. The warming accesses get site numbers of their own, from `sites` up."""
        table = self.warming.table.copy()
        table[SITE] += sites
        for runs in filter(len, (Runs(table), self.measured)):
            yield thinned(runs, level, keeps_stores=True) if thin and allowed_short_cuts([level]).thinning else runs

    def shortened(self, half: int) -> Window:
        """Returns a window that warms with at most `half` accesses, and measures at most as many."""
        return replace(self, warming=self.warming[-half:], measured=self.measured[:half])

    def middle(self, length: int) -> Window:
        """Returns a window that measures only the middle of this one, and warms nothing."""
        skipped = max(len(self.measured) - length, 0) // 2
        return replace(self, warming=self.warming[:0], measured=self.measured[skipped : skipped + length])


def spread_over(length: int, count: int) -> list[int]:
    """Returns one place in each of `count` equal stretches of `length`, the same on every call.

    Each lies at random within its stretch, so that the places do not keep step with a loop's period.
    """
    shares = (np.arange(count) + np.random.default_rng(count).random(count)) / count
    return [int(share * length) for share in shares]


class WindowSample:
    """Windows of a trace in the order of the run, placed to suit `levels`: the caches, and then the TLB if any."""

    def __init__(self, trace: Trace, levels: Sequence[CacheLevel], checkpoint: Checkpoint = no_checkpoint) -> None:
        assert trace.kernel.sample
        self.trace, self.size = trace, min(trace.kernel.sample, trace.length)
        if trace.is_cut_short:
            self.size = min(self.size, _MOST_OF_A_BEGINNING)
        # Thinned accesses cost next to nothing, so windows are longer by as much as thinning leaves out.
        # A run that was cut short cannot jump, so its middle would take half of it to reach.
        middle = self.size // 2 if trace.is_cut_short else trace.length // 2
        probe = next(trace.windows([middle], _PROBE))
        gain = len(probe) / max(len(thinned(probe, levels[0], keeps_stores=True)), 1) if probe else 1
        self.thins = gain > 1.2 and allowed_short_cuts(levels[:1]).thinning
        affordable = self.size * (min(gain, _MOST_THINNING) if self.thins else 1)

        def half_of(count: float) -> int:
            """Returns how many accesses each of `count` windows can measure. As many again warm it."""
            return max(int(min(affordable / count, trace.length // 2)) // 2, 1)

        fewest = min(max(self.size // _WINDOW, _FEWEST_WINDOWS), _MOST_WINDOWS)
        most = min(max(self.size // _SHORT_WINDOW, _FEWEST_SHORT_WINDOWS), _MOST_WINDOWS)
        self.first_touches = FirstTouches(trace, max(self.size // _RANGES_SHARE, 1), checkpoint)
        evicting = [level for level in levels if not self.holds_all(level)]
        self.profile = Profile(trace, evicting, half_of(most) // 2, checkpoint)
        strata = Strata(self.profile, half_of(fewest), (most + 1) // 2)
        checkpoint()
        # A window has a fixed cost too, which a small sample cannot pay often.
        is_small = most == _FEWEST_SHORT_WINDOWS
        count = min(max(fewest, (2 if is_small else 3) * len(strata)), most)
        is_unscouted = self.profile.total(self.profile.unscouted_trait) > trace.length / 2
        if is_unscouted and not (is_small or trace.is_cut_short):
            count = most  # only their number tells how even the run is
        self.half = half_of(max(count / _MOST_OVERRUN, fewest))
        if self.half != half_of(fewest):
            strata = Strata(self.profile, self.half, (count + 1) // 2)
        self.is_even = len(strata) == 1
        self.windows = self._windows(strata.draw(count))

    def _windows(self, draws: list[Draw]) -> list[Window]:
        trace, half = self.trace, self.half
        starts = [min(max(int(draw.middle) - half // 2, 0), trace.length - half) for draw in draws]
        begins = [max(start - half, 0) for start in starts]
        traced = zip(draws, starts, begins, trace.windows(begins, 2 * half), strict=True)
        windows = [
            Window(runs[: start - begin], runs[start - begin : start - begin + half], start, draw)
            for draw, start, begin, runs in traced
            if len(runs) > start - begin
        ]
        return windows or [Window(Runs.join([]), next(trace.windows([0], half)), 0, draws[0])]

    def moved(self, trace: RelaidTrace) -> WindowSample:
        """Returns the same windows in another layout. What the loop structure says of lines is still of the old one."""
        moved = copy(self)
        moved.trace = trace
        moved.windows = [
            replace(window, warming=trace.moved(window.warming), measured=trace.moved(window.measured))
            for window in self.windows
        ]
        return moved

    def holds_all(self, level: CacheLevel, growth: float = 1) -> bool:
        """Tells whether all objects fit in the level together, so that it never evicts, if they grew by that factor."""
        if not level.is_modular:  # even neighbouring lines may then share a set
            return False
        spans = self.first_touches.lines(level.line).spanned
        return sum(ceil(lines * growth / level.sets) for lines in spans.values()) <= level.ways

    def scales(self, windows: Sequence[Window]) -> Floats:
        """Returns `[window, site]`: the accesses of the run that one access in the measured part stands for.

        The survey knows how often each site runs, so a phase counts right even if the windows favour another.
        """
        by_window = np.array([window.weight / len(window.measured) for window in windows])
        runs = np.array([site_counts(window.measured, len(self.trace.sites)) for window in windows])
        expected = by_window @ runs
        return np.outer(by_window, np.where(expected > 0, self.trace.site_counts / np.maximum(expected, 1e-300), 0))

    @cached_property
    def count_errors(self) -> Floats:
        """Returns the standard error of each site's number of accesses, as a share of that number."""
        outline = self.trace.outline
        return np.zeros(len(self.trace.sites)) if not outline or outline.count_errors is None else outline.count_errors

    def describe(self, unwarmed: Sequence[str]) -> str:
        """Returns the report's assumption about this sample. `unwarmed` names the levels that it cannot warm."""
        trace, count = self.trace, len(self.windows)
        text = f"{SAMPLED} {count} sampled windows of {self.half:,} accesses, with the caches warmed before each"
        if unwarmed:
            text += f"; they are too short to warm {' and '.join(unwarmed)}, so the error given there is the worst case"
        if trace.outline:
            text += "; long loops had their accesses counted and their indices checked in only some iterations"
        return text + "; only findings that the sample makes sure of are shown"


def scatter(windows: Sequence[Window], parts: Floats) -> float:
    """Returns the 95% margin of a total to which each window adds its entry in `parts`.

    The windows of a stratum lie one in each stretch of it, so the differences between neighbours show the scatter.
    """
    strata: dict[int, list[float]] = defaultdict(list)
    for window, part in zip(windows, parts.tolist(), strict=True):
        strata[window.draw.stratum].append(part)
    alone = variance = unsteadiness = 0.0
    for values in strata.values():
        freedom = len(values) - 1
        if not freedom:
            alone += (_ALONE * values[0]) ** 2
            continue
        of_stratum = sum((later - earlier) ** 2 for earlier, later in pairwise(values)) / (2 * freedom) * len(values)
        variance += of_stratum
        unsteadiness += of_stratum**2 / freedom
    pooled_freedom = round(variance**2 / unsteadiness) if unsteadiness else 1  # by Satterthwaite's rule
    return sqrt(alone + variance * _STUDENT[min(pooled_freedom, len(_STUDENT)) - 1] ** 2)


def unseen_share(windows: float) -> float:
    """Returns the share of a run that so many windows at random places all miss one time in twenty."""
    return float(1 - 0.05 ** (1 / windows)) if windows > 0 else 1.0
