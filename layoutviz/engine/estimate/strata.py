"""Decides where in a run the windows lie, by stratified sampling.

A `Profile` cuts the run into cells, and describes each by what the loop structure says before anything is simulated.
`Strata` sorts the cells into groups of like ones, and draws the places of the windows from each group.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.estimate.forecast import Footprints
from layoutviz.engine.numpy_helpers import Bools, Floats, Ints
from layoutviz.engine.progress import Checkpoint
from layoutviz.engine.trace.survey.outline import ScoutedLoop, TraceOutline, TraceSegment
from layoutviz.engine.trace.trace import Trace
from layoutviz.targets.model import CacheLevel

_MOST_CODE_TRAITS = 24
_UNSCOUTED_CELLS = 256

_LEAST_CODE_SHARE = 0.002  # code that makes fewer of the accesses than this counts for less
_LEAST_MISS_RATE = 1e-7
_ALIKE = 0.08  # a stratum is not split if its scatter is under this share of each trait's total


@dataclass(frozen=True)
class _Cells:
    """Some cells of a run, as parallel arrays."""

    place: Floats  # the number of an access in each
    weight: Floats  # the accesses that each stands for
    traits: Floats  # [trait, cell], for one access


class Profile:
    """Cuts the run into cells of at most `longest` accesses, of which only a sample is known where loops are long.

    A cell's traits are its forecast misses at each of `levels`, then its share of accesses that no scout saw, and then
    its shares of accesses by each piece of code. All are for one access.
    """

    def __init__(self, trace: Trace, levels: Sequence[CacheLevel], longest: int, checkpoint: Checkpoint) -> None:
        self.levels, self._checkpoint = list(levels), checkpoint
        self.unscouted_trait = len(levels)  # the number of the trait that holds the share that no scout saw
        self._length, self._longest = trace.length, longest
        self._random = np.random.default_rng(0)
        outline = trace.outline or TraceOutline([TraceSegment((), trace.length)])
        self._placed = outline.survey_map.placer({placed.name: placed.address for placed in trace.objects})
        self._code_trait = self._number_the_code(outline)
        self._traits = len(levels) + 1 + min(len(set(self._code_trait.values())), _MOST_CODE_TRAITS)
        pieces: list[_Cells] = []
        scale = trace.length / sum(part.accesses for part in outline.parts)
        start = unscouted_from = 0.0
        for part in outline.parts:
            end = start + part.accesses * scale
            if part.scouted and all(span.weight == 1 for span in part.spans):
                pieces += self._unscouted_cells(unscouted_from, start)
                pieces += self._scouted_cells(part.scouted, start)
                unscouted_from = end
            start = end
        pieces += self._unscouted_cells(unscouted_from, start)
        place = np.concatenate([cells.place for cells in pieces])
        order = np.argsort(place, kind="stable")
        self.place: Floats = place[order]
        self.weight: Floats = np.concatenate([cells.weight for cells in pieces])[order]
        self.traits: Floats = np.concatenate([cells.traits for cells in pieces], axis=1)[:, order]

    def total(self, trait: int) -> float:
        """Returns the sum of a trait over all accesses of the run."""
        return float(self.traits[trait] @ self.weight)

    def around(self, length: int) -> Floats:
        """Returns the mean traits of a window of `length` accesses around each cell."""
        edges = np.append(0, np.cumsum(self.weight))
        starts = np.clip(edges[1:] - self.weight / 2 - length / 2, 0, max(edges[-1] - length, 0))
        traits = self.traits.copy()
        short = np.flatnonzero(self.weight < length)
        if length > edges[-1] * 1e-12:  # else rounding would swamp the differences below
            for mean, trait in zip(traits, self.traits, strict=True):
                sums = np.append(0, np.cumsum(trait * self.weight))
                mean[short] = (
                    np.interp(starts[short] + length, edges, sums) - np.interp(starts[short], edges, sums)
                ) / length
        return traits

    @staticmethod
    def _number_the_code(outline: TraceOutline) -> dict[int, int]:
        """Returns each site's piece of code. Sites of one loop that run equally often are one piece."""
        numbers: dict[object, int] = {}
        piece_of: dict[int, int] = {}
        for nest in (part.scouted for part in outline.parts if part.scouted):
            for loop in nest.nest():
                for access in loop.accesses:
                    if access.site not in piece_of:
                        piece_of[access.site] = numbers.setdefault((loop.key, len(access.lanes)), len(numbers))
        return piece_of

    def _unscouted_cells(self, start: float, end: float) -> list[_Cells]:
        """Returns equal cells for the accesses from `start` to `end`, of which nothing is known."""
        if end - start < 0.5:
            return []
        count = int(_UNSCOUTED_CELLS * (end - start) / self._length) + 1
        traits = np.zeros((self._traits, count))
        traits[self.unscouted_trait] = 1
        size = (end - start) / count
        return [_Cells(start + size * (np.arange(count) + self._random.random(count)), np.full(count, size), traits)]

    def _scouted_cells(self, nest: ScoutedLoop, start: float) -> list[_Cells]:
        """Returns the cells of a nest whose first access has the number `start`."""
        lines = {level.line for level in self.levels}
        footprints = {line: Footprints(nest, line, self._placed, self._checkpoint) for line in lines}
        misses = [footprints[level.line].misses(level) for level in self.levels]
        # Each loop's traits as `[trait, lane]`, summed over a lane's accesses: without its inner loops, and with them.
        direct: dict[ScoutedLoop, Floats] = {}
        whole: dict[ScoutedLoop, Floats] = {}
        for loop in reversed(list(nest.nest())):
            self._checkpoint()
            direct[loop] = np.zeros((self._traits, len(loop)))
            for trait, forecast in enumerate(misses):
                direct[loop][trait] = forecast.get(loop, 0)
            for access in loop.accesses:
                trait = self.unscouted_trait + 1 + self._code_trait[access.site] % _MOST_CODE_TRAITS
                direct[loop][trait, access.lanes] += 1
            whole[loop] = direct[loop].copy()
            for inner in loop.inner:
                runs = np.add.reduceat(whole[inner] * inner.count, inner.run_starts, axis=1)
                whole[loop][:, inner.parent[inner.run_starts]] += runs

        cells: list[_Cells] = []

        def cut(loop: ScoutedLoop, run_start: Floats, is_cut: Bools) -> None:
            """Makes a cell of each short iteration, and cuts the long ones at their inner loops.

            `run_start` and `is_cut` have an entry for each lane of the enclosing loop.
            """
            begin, is_open = run_start[loop.parent] + loop.offset, is_cut[loop.parent]
            is_long = loop.size > self._longest
            size = np.where(is_long, loop.direct_size, loop.size)
            lanes = np.flatnonzero(is_open & (size > 0))
            traits = np.where(is_long[lanes], direct[loop][:, lanes], whole[loop][:, lanes]) / size[lanes]
            place = begin[lanes] + size[lanes] * self._random.random(len(lanes))
            cells.append(_Cells(place, size[lanes] * loop.weight[lanes], traits))
            begin = begin + loop.direct_size
            if is_long.any():
                for inner in loop.inner:
                    cut(inner, begin, is_open & is_long)
                    begin = begin + inner.summed(inner.size, len(loop))

        cut(nest, np.array([start]), np.ones(1, bool))
        return cells


@dataclass(frozen=True)
class Draw:
    """The place of one window."""

    middle: float  # an access's number
    stratum: int
    weight: float  # the accesses that it stands for
    traits: Floats  # those that the profile expects of it


@dataclass(frozen=True)
class _Stratum:
    """A group of cells with like traits."""

    cells: Ints
    means: Floats  # of the scaled traits
    scatters: Floats  # each trait's standard deviation, times the stratum's share of the run
    share: float


class Strata:
    """Splits a profile into at most `most` strata, for windows that measure `length` accesses."""

    def __init__(self, profile: Profile, length: int, most: int) -> None:
        self._profile, self._traits = profile, profile.around(length)
        self._length = length
        self._shares = profile.weight / profile.weight.sum()
        floors = np.full(len(self._traits), _LEAST_CODE_SHARE)
        floors[: len(profile.levels)] = _LEAST_MISS_RATE
        self._scaled = self._traits / (self._traits @ self._shares + floors)[:, None]
        self._strata = [self._stratum(np.arange(len(self._shares)))]
        while len(self._strata) < most:
            widest = max(range(len(self._strata)), key=lambda number: self._strata[number].scatters.max())
            if self._strata[widest].scatters.max() < _ALIKE:
                break
            self._strata[widest : widest + 1] = self._split(self._strata[widest])

    def __len__(self) -> int:
        return len(self._strata)

    def _stratum(self, cells: Ints) -> _Stratum:
        shares, traits = self._shares[cells], self._scaled[:, cells]
        share = float(shares.sum())
        means = traits @ shares / share
        return _Stratum(cells, means, np.sqrt((traits - means[:, None]) ** 2 @ shares * share), share)

    def _split(self, stratum: _Stratum) -> list[_Stratum]:
        """Cuts at the value of its most scattered trait that leaves the two sides most unlike."""
        trait = int(stratum.scatters.argmax())
        cells = stratum.cells[np.argsort(self._scaled[trait, stratum.cells], kind="stable")]
        shares = self._shares[cells]
        below = np.cumsum(shares)[:-1]
        above = np.cumsum(shares[::-1])[-2::-1]
        excess = np.cumsum(shares * (self._scaled[trait, cells] - stratum.means[trait]))[:-1]
        cut = 1 + int((excess**2 / (below * above)).argmax())
        return [self._stratum(np.sort(side)) for side in (cells[:cut], cells[cut:])]

    def draw(self, count: int) -> list[Draw]:
        """Returns `count` places in rising order: one in each stratum, and more in those that matter most."""
        needs = np.array([stratum.share * max(stratum.means.max(), 1) for stratum in self._strata])
        windows = np.ones(len(needs), np.int64)
        room = np.array([stratum.share for stratum in self._strata]) * self._profile.weight.sum() / self._length
        for _ in range(count - len(needs)):
            windows[(np.sqrt(needs) / windows * (windows < room)).argmax()] += 1
        random, profile = np.random.default_rng(count), self._profile
        draws = []
        for number, (stratum, drawn) in enumerate(zip(self._strata, windows.tolist(), strict=True)):
            # One place in each of equal stretches, at random within it so that no loop's period resonates.
            ends = np.cumsum(profile.weight[stratum.cells])
            places = (np.arange(drawn) + random.random(drawn)) / drawn * ends[-1]
            for cell in stratum.cells[np.searchsorted(ends, places).clip(max=len(ends) - 1)].tolist():
                draws.append(Draw(float(profile.place[cell]), number, ends[-1] / drawn, self._traits[:, cell]))
        return sorted(draws, key=lambda draw: draw.middle)
