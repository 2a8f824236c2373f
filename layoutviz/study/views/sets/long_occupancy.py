"""Bins one side of the sets view. Of a trace that is too long to bin whole: the shown windows, and samples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.arrays import Ints
from layoutviz.engine.cache.probe import ACCESSES, Probe, Touches
from layoutviz.engine.estimate.sample import spread_over
from layoutviz.engine.occupancy import SHOWN_WINDOWS, Binner, Frame, Occupancy, Tally, mark
from layoutviz.engine.runs import Runs, in_pieces
from layoutviz.engine.series import between
from layoutviz.engine.shorten.thinning import thinned
from layoutviz.plugin.stage import Stage
from layoutviz.study.selection import SiteBits
from layoutviz.study.site_classes import HIDDEN
from layoutviz.targets.model import CacheLevel

MOST_SHOWN_TOUCHES, _FEWEST_SHOWN = 16_000_000, 16
_STRIP_ACCESSES, _FEWEST_SAMPLES, _MOST_SAMPLES = 8_000_000, 8, 128
_LONGEST_SAMPLE = 8_000_000
_WARMING = 4_000_000  # accesses
_ROWS_AT_ONCE = 1 << 13
_PICTURE_SHARE = 3  # an estimate's picture gets this part of its sample


def simulated_pieces(stage: Stage, stream: Iterable[Runs], thin_for: CacheLevel | None) -> Iterator[Runs]:
    """Thinning leaves the first level's misses as they are, and so all that the levels below it see."""
    if thin_for and thin_for.policy == "lru":
        blocks = (block for runs in stream for block in runs.blocks(_ROWS_AT_ONCE))
        stream = (thinned(block, thin_for, keeps_stores=False) for block in blocks)
    for piece in in_pieces(stream):
        stage.checkpoint()
        yield piece


@dataclass(frozen=True)
class Binning:
    """One side of the view."""

    stage: Stage
    chain: Sequence[CacheLevel]  # down to the level that is shown
    touches: int  # of that level, in the whole run
    width: int
    sets: range | None = None
    counts: str | None = None  # what a probe looks for; None for distinct lines
    site_colours: Ints | None = None  # if classes are hidden or told apart
    object_colours: Ints | None = None  # if objects are told apart; the last is for memory of none
    with_parts: bool = False

    @property
    def needs_warming(self) -> bool:
        return self.counts not in (None, ACCESSES)

    def probe(self) -> Probe:
        return Probe(self.chain, self.counts or ACCESSES)

    def asked(self, stream: Iterable[Runs], warming: Iterable[Runs] = ()) -> Iterator[Touches]:
        probe, thin_for = self.probe(), self.chain[0] if len(self.chain) > 1 else None
        probe.warm(simulated_pieces(self.stage, warming, thin_for))
        return probe.touches(simulated_pieces(self.stage, stream, thin_for))

    def binned(
        self, timed: Iterable[tuple[int, Touches]], touches: int, first_window: int, shown: int = SHOWN_WINDOWS
    ) -> Occupancy:
        """Each stretch of touches comes with the number of its first."""
        accesses, (bits, site_words) = self.stage.accesses, SiteBits.of(self.stage)
        frame = Frame(
            self.chain[-1], touches, self.width, first_window, accesses.objects, shown, self.sets, bool(self.counts)
        )
        whole, parts = (Tally if self.counts else Binner)(frame), dict[int, Binner]()
        words = np.zeros(frame.shape, np.min_scalar_type((1 << len(bits.meanings)) - 1))
        start, stop = frame.first_window * self.width, (frame.first_window + frame.columns) * self.width
        for now, asked in timed:
            wanted = asked.counted
            if self.site_colours is not None:
                wanted = wanted & (self.site_colours.take(asked.site) != HIDDEN)
            times = np.flatnonzero(wanted)
            own, times = asked if len(times) == len(asked) else asked[times], times + now
            whole.add(own.lines, times)
            if now < stop and now + len(asked) > start:
                inside, places = frame.places(own.lines, times // self.width)
                mark(words, places, own.site.take(inside), site_words.astype(words.dtype))
            if self.with_parts:
                colours = self._colours(own)
                for colour in np.flatnonzero(np.bincount(colours)).tolist():
                    parts[colour] = parts.get(colour) or Binner(frame)
                    parts[colour].add(own.lines[colours == colour], times[colours == colour])
        found = tuple((colour, parts[colour].result) for colour in sorted(parts))
        return replace(whole.result, parts=found, words=words, meanings=bits.meanings)

    def _colours(self, asked: Touches) -> Ints:
        if self.object_colours is not None:
            return self.object_colours.take(self.stage.accesses.address_map.owners(asked.address))
        assert self.site_colours is not None
        return self.site_colours.take(asked.site)

    @property
    def accesses_per_window(self) -> int:
        return -(-self.width * self.stage.trace.length // max(self.touches, 1))

    def first_shown(self, first_window: int, shown: int) -> int:
        return max(min(first_window, -(-self.touches // self.width) - shown), 0)

    def with_strip(self, shown: Occupancy, samples: Iterable[Runs]) -> Occupancy:
        """Each sample gives one column: its last window, by when the levels above have warmed.

        That is too short to tell hits from misses, so counts get no overview.
        """
        if self.counts:
            return replace(shown, overview=shown.overview[:0], is_overview_sampled=True)
        lasts = [list(_last(list(self.asked([runs])), self.width)) for runs in samples]
        timed = (own for n, parts in enumerate(lasts) for own in timed_between(parts, n * self.width, 0, self.touches))
        strip = self.binned(timed, len(lasts) * self.width, 0)
        own, sampled = dict(shown.parts), dict(strip.parts)
        no_cells = replace(shown, cells=np.zeros_like(shown.cells), parts=(), words=None)
        overviews = dict.fromkeys(own, np.zeros_like(strip.overview)) | {at: sampled[at].overview for at in sampled}
        parts = tuple((at, replace(own.get(at, no_cells), overview=overviews[at])) for at in sorted(overviews))
        return replace(shown, overview=strip.overview, parts=parts, is_overview_sampled=True)


def _last(parts: list[Touches], count: int) -> Iterator[Touches]:
    total = sum(map(len, parts))
    return (own for _, own in timed_between(parts, 0, total - count, total))


def timed_between(asked: Iterable[Touches], now: int, start: int, stop: int) -> Iterator[tuple[int, Touches]]:
    """The touches from `start` to `stop`, if the first of all is number `now`."""
    for own in asked:
        if now + len(own) > start:
            yield max(now, start), own[max(start - now, 0) : max(stop - now, 0)]
        if (now := now + len(own)) >= stop:
            return


def most_windows(width: int) -> int:
    return min(max(MOST_SHOWN_TOUCHES // width, _FEWEST_SHOWN), SHOWN_WINDOWS)


def exact_part(side: Binning, first_window: int) -> Occupancy:
    trace, width, warming = side.stage.trace, side.width, None
    count = most_windows(width)
    first = side.first_shown(first_window, count)
    start, stop = first * width, min((first + count) * width, side.touches)
    if len(side.chain) == 1 and side.touches == trace.length:  # each access is one touch
        earlier = between(trace.folded(), max(start - _WARMING, 0), start) if side.needs_warming and start else ()
        timed = timed_between(side.asked(between(trace.folded(), start, stop), earlier), start, start, stop)
        warming = _WARMING if side.needs_warming and start > _WARMING else None
    else:
        timed = timed_between(side.asked(trace.runs()), 0, start, stop)
    shown = replace(side.binned(timed, side.touches, first, count), warming=warming)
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
    """Of real accesses, but from about the right place, and with the caches starting cold or barely warmed."""
    stage, width = side.stage, side.width
    length = max(picture_accesses(stage, len(side.chain) - 1), side.accesses_per_window)
    count = min(length // side.accesses_per_window, SHOWN_WINDOWS)
    first = side.first_shown(first_window, count)
    place = min(first * width * stage.trace.length // max(side.touches, 1), max(stage.trace.length - length, 0))
    warming = min(place, length) * side.needs_warming
    stream = stage.trace.windows([place - warming], warming + min(length, (count + 1) * side.accesses_per_window))
    runs = Runs.join(list(stream))
    asked = list(side.asked([runs[warming:]], filter(len, [runs[:warming]])))
    count = min(max(sum(map(len, asked)) // width, 1), count)
    start = first * width
    timed = timed_between(asked, start, start, min(start + count * width, side.touches))
    samples = (own.measured[: side.accesses_per_window * min(len(side.chain), 2)] for own in stage.sample.windows)
    shown = side.with_strip(side.binned(timed, side.touches, first, count), samples)
    return replace(shown, is_estimate=True, warming=warming or None)
