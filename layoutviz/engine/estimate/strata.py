"""Sorts the cells of a profile into strata of like cells, and draws the places of the windows from each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from layoutviz.engine.estimate.profile import Profile
from layoutviz.engine.numpy_helpers import Floats, Ints

_LEAST_CODE_SHARE = 0.002  # code that makes fewer of the accesses than this counts for less
_LEAST_MISS_RATE = 1e-7
_ALIKE = 0.08  # a stratum is not split if its scatter is under this share of each trait's total


@dataclass(frozen=True)
class Draw:
    """The place of one window."""

    middle: float  # an access's number
    stratum: int
    weight: float  # the accesses that it stands for
    traits: Floats  # those that the profile expects of it


@dataclass(frozen=True)
class _Stratum:
    cells: Ints
    means: Floats  # of the scaled traits
    scatters: Floats  # each trait's standard deviation, times the stratum's share of the run
    share: float


class Strata:
    """For windows that measure `length` accesses. It makes at most `most` strata."""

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
        random, profile, draws = np.random.default_rng(count), self._profile, []
        for number, (stratum, drawn) in enumerate(zip(self._strata, windows.tolist(), strict=True)):
            # One place in each of equal stretches, at random within it so that no loop's period resonates.
            ends = np.cumsum(profile.weight[stratum.cells])
            places = (np.arange(drawn) + random.random(drawn)) / drawn * ends[-1]
            for cell in stratum.cells[np.searchsorted(ends, places).clip(max=len(ends) - 1)].tolist():
                draws.append(Draw(float(profile.place[cell]), number, ends[-1] / drawn, self._traits[:, cell]))
        return sorted(draws, key=lambda draw: draw.middle)
