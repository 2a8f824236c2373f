"""The sets view of a trace that is too long to bin whole: the shown windows, and samples for the strip."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.arrays import Ints
from layoutviz.engine.cache.hierarchy import lines_and_sites_asked, lines_asked
from layoutviz.engine.estimate.sample import spread_over
from layoutviz.engine.occupancy import SHOWN_WINDOWS, Binner, Occupancy
from layoutviz.engine.runs import Runs, in_pieces
from layoutviz.engine.series import between
from layoutviz.engine.shorten.thinning import thinned
from layoutviz.plugin.stage import Stage
from layoutviz.study.site_classes import HIDDEN
from layoutviz.targets.model import CacheLevel

Asked = tuple[Ints, Ints | None]  # lines, and their sites if those matter
_MOST_SHOWN_TOUCHES, _FEWEST_SHOWN = 16_000_000, 16
_STRIP_ACCESSES, _FEWEST_SAMPLES, _MOST_SAMPLES = 8_000_000, 8, 128
_LONGEST_SAMPLE = 8_000_000
_ROWS_AT_ONCE = 1 << 13
_PICTURE_SHARE = 3  # an estimate's picture gets this part of its sample


@dataclass(frozen=True)
class Binning:
    """One side of the view."""

    stage: Stage
    chain: Sequence[CacheLevel]  # down to the level that is shown
    touches: int  # of that level, in the whole run
    width: int
    colours: Ints | None  # by site, if classes are hidden or told apart
    with_parts: bool

    def asked(self, stream: Iterable[Runs]) -> Iterator[Asked]:
        """Thinning leaves the first level's misses as they are, and so all that the levels below it see."""
        first = self.chain[0]
        if len(self.chain) > 1 and first.policy == "lru":
            blocks = (block for runs in stream for block in runs.blocks(_ROWS_AT_ONCE))
            stream = (thinned(block, first, keeps_stores=False) for block in blocks)

        def pieces() -> Iterator[Runs]:
            for piece in in_pieces(stream):
                self.stage.checkpoint()
                yield piece

        if self.colours is None:
            return ((lines, None) for lines in lines_asked(pieces(), self.chain))
        return lines_and_sites_asked(map(Runs.chunk, pieces()), self.chain)

    def binned(
        self, timed: Iterable[tuple[int, Asked]], touches: int, first_window: int, shown: int = SHOWN_WINDOWS
    ) -> Occupancy:
        """Each stretch of touches comes with the number of its first."""
        frame, colours = (self.chain[-1], touches, self.width, first_window, self.stage.accesses.objects), self.colours
        kinds = np.unique(colours[colours != HIDDEN]).tolist() if colours is not None and self.with_parts else []
        whole, parts = Binner(*frame, shown), {colour: Binner(*frame, shown) for colour in kinds}
        for now, (lines, sites) in timed:
            if colours is None or sites is None:
                whole.add(lines, np.arange(now, now + len(lines)))
                continue
            own = colours.take(sites)
            for binner, chosen in ((whole, own != HIDDEN), *((part, own == colour) for colour, part in parts.items())):
                binner.add(lines[chosen], now + np.flatnonzero(chosen))
        return replace(whole.result, parts=tuple((colour, part.result) for colour, part in parts.items()))

    @property
    def accesses_per_window(self) -> int:
        return -(-self.width * self.stage.trace.length // max(self.touches, 1))

    def first_shown(self, first_window: int, shown: int) -> int:
        return max(min(first_window, -(-self.touches // self.width) - shown), 0)

    def with_strip(self, shown: Occupancy, samples: Iterable[Runs]) -> Occupancy:
        """Each sample gives one column: its last window, by when the levels above have warmed."""
        lasts = [list(_last(list(self.asked([runs])), self.width)) for runs in samples]
        timed = (own for n, parts in enumerate(lasts) for own in timed_between(parts, n * self.width, 0, self.touches))
        strip = self.binned(timed, len(lasts) * self.width, 0)
        pairs = zip(shown.parts, strip.parts, strict=True)
        parts = tuple((colour, replace(own, overview=other.overview)) for (colour, own), (_, other) in pairs)
        return replace(shown, overview=strip.overview, parts=parts, is_overview_sampled=True)


def _cut(asked: Asked, which: slice) -> Asked:
    return asked[0][which], None if asked[1] is None else asked[1][which]


def _last(parts: list[Asked], count: int) -> Iterator[Asked]:
    total = sum(len(lines) for lines, _ in parts)
    return (own for _, own in timed_between(parts, 0, total - count, total))


def timed_between(asked: Iterable[Asked], now: int, start: int, stop: int) -> Iterator[tuple[int, Asked]]:
    """The touches from `start` to `stop`, if the first of all is number `now`."""
    for own in asked:
        if now + len(own[0]) > start:
            yield max(now, start), _cut(own, slice(max(start - now, 0), max(stop - now, 0)))
        if (now := now + len(own[0])) >= stop:
            return


def exact_part(side: Binning, first_window: int) -> Occupancy:
    trace, width = side.stage.trace, side.width
    count = min(max(_MOST_SHOWN_TOUCHES // width, _FEWEST_SHOWN), SHOWN_WINDOWS)
    first = side.first_shown(first_window, count)
    start, stop = first * width, min((first + count) * width, side.touches)
    if len(side.chain) == 1 and side.touches == trace.length:  # each access is one touch
        timed = timed_between(side.asked(between(trace.folded(), start, stop)), start, start, stop)
    else:
        timed = timed_between(side.asked(trace.runs()), 0, start, stop)
    shown = side.binned(timed, side.touches, first, count)
    if stop - start == side.touches:
        return shown
    length = min(side.accesses_per_window * min(len(side.chain), 2), _LONGEST_SAMPLE, trace.length)
    samples = min(max(_STRIP_ACCESSES // length, _FEWEST_SAMPLES), _MOST_SAMPLES)
    return side.with_strip(shown, trace.windows(spread_over(trace.length - length + 1, samples), length))


def picture_accesses(stage: Stage, depth: int) -> int:
    """How many an estimate's picture may take. Below the first level they are thinned."""
    sample = stage.sample
    return min(max(sample.size // _PICTURE_SHARE, 2 * sample.half * (depth > 0)), stage.trace.length)


def estimated_part(side: Binning, first_window: int) -> Occupancy:
    """Of real accesses, but from about the right place, and with the levels above starting cold."""
    stage, width = side.stage, side.width
    length = max(picture_accesses(stage, len(side.chain) - 1), side.accesses_per_window)
    count = min(length // side.accesses_per_window, SHOWN_WINDOWS)
    first = side.first_shown(first_window, count)
    place = min(first * width * stage.trace.length // max(side.touches, 1), max(stage.trace.length - length, 0))
    asked = list(side.asked(stage.trace.windows([place], min(length, (count + 1) * side.accesses_per_window))))
    count = min(max(sum(len(lines) for lines, _ in asked) // width, 1), count)
    start = first * width
    timed = timed_between(asked, start, start, min(start + count * width, side.touches))
    samples = (own.measured[: side.accesses_per_window * min(len(side.chain), 2)] for own in stage.sample.windows)
    return replace(side.with_strip(side.binned(timed, side.touches, first, count), samples), is_estimate=True)
