"""What the loop structure says about each part of a run, before any of it is simulated."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from layoutviz.engine.estimate.forecast import Footprints
from layoutviz.engine.numpy_helpers import Bools, Floats
from layoutviz.engine.trace.survey.outline import Outline, Part
from layoutviz.engine.trace.survey.scouted import ScoutedLoop
from layoutviz.engine.trace.trace import Trace
from layoutviz.targets.model import CacheLevel

_MOST_CODE_TRAITS = 24
_UNSCOUTED_CELLS = 256


@dataclass(frozen=True)
class _Cells:
    place: Floats  # the number of an access in each
    weight: Floats  # the accesses that each stands for
    traits: Floats  # [trait, cell], for one access


class Profile:
    """Cuts the run into cells of at most `longest` accesses, of which only a sample is known where loops are long.

    A cell's traits are its forecast misses at each of `levels`, then its share of accesses that no scout saw, and then
    its shares of accesses by each piece of code. All are for one access.
    """

    def __init__(self, trace: Trace, levels: Sequence[CacheLevel], longest: int) -> None:
        self.levels, self._length, self._longest = list(levels), trace.length, longest
        self._random = np.random.default_rng(0)
        outline = trace.outline or Outline([Part((), trace.length)])
        self._placed = outline.placer({each.name: each.address for each in trace.objects})
        self._code_trait = self._number_the_code(outline)
        self._traits = len(levels) + 1 + min(len(set(self._code_trait.values())), _MOST_CODE_TRAITS)
        found: list[_Cells] = []
        scale = trace.length / sum(part.accesses for part in outline.parts)
        start = unscouted_from = 0.0
        for part in outline.parts:
            end = start + part.accesses * scale
            if part.scouted and all(span.weight == 1 for span in part.spans):
                found += self._unscouted_cells(unscouted_from, start)
                found += self._scouted_cells(part.scouted, start)
                unscouted_from = end
            start = end
        found += self._unscouted_cells(unscouted_from, start)
        place = np.concatenate([cells.place for cells in found])
        order = np.argsort(place, kind="stable")
        self.place: Floats = place[order]
        self.weight: Floats = np.concatenate([cells.weight for cells in found])[order]
        self.traits: Floats = np.concatenate([cells.traits for cells in found], axis=1)[:, order]

    @property
    def unscouted_trait(self) -> int:
        return len(self.levels)

    def total(self, trait: int) -> float:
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
    def _number_the_code(outline: Outline) -> dict[int, int]:
        """Sites of one loop that run equally often are one piece of code."""
        numbers: dict[object, int] = {}
        found: dict[int, int] = {}
        for nest in (part.scouted for part in outline.parts if part.scouted):
            for loop in nest.nest():
                for access in loop.accesses:
                    if access.site not in found:
                        found[access.site] = numbers.setdefault((loop.key, len(access.lanes)), len(numbers))
        return found

    def _unscouted_cells(self, start: float, end: float) -> list[_Cells]:
        if end - start < 0.5:
            return []
        count = int(_UNSCOUTED_CELLS * (end - start) / self._length) + 1
        traits = np.zeros((self._traits, count))
        traits[self.unscouted_trait] = 1
        each = (end - start) / count
        return [_Cells(start + each * (np.arange(count) + self._random.random(count)), np.full(count, each), traits)]

    def _scouted_cells(self, nest: ScoutedLoop, start: float) -> list[_Cells]:
        footprints = {line: Footprints(nest, line, self._placed) for line in {level.line for level in self.levels}}
        misses = [footprints[level.line].misses(level) for level in self.levels]
        direct: dict[ScoutedLoop, Floats] = {}
        whole: dict[ScoutedLoop, Floats] = {}
        for loop in reversed(list(nest.nest())):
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

        found: list[_Cells] = []

        def cut(loop: ScoutedLoop, run_start: Floats, is_cut: Bools) -> None:
            """The last two are by the lanes of the enclosing loop."""
            begin, is_open = run_start[loop.parent] + loop.offset, is_cut[loop.parent]
            is_long = loop.size > self._longest
            size = np.where(is_long, loop.direct_size, loop.size)
            lanes = np.flatnonzero(is_open & (size > 0))
            traits = np.where(is_long[lanes], direct[loop][:, lanes], whole[loop][:, lanes]) / size[lanes]
            place = begin[lanes] + size[lanes] * self._random.random(len(lanes))
            found.append(_Cells(place, size[lanes] * loop.weight[lanes], traits))
            begin = begin + loop.direct_size
            for inner in loop.inner if is_long.any() else ():
                cut(inner, begin, is_open & is_long)
                begin = begin + inner.summed(inner.size, len(loop))

        cut(nest, np.array([start]), np.ones(1, bool))
        return found
