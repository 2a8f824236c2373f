"""Finds accesses by their number in a stream of runs, without expanding what lies before them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from layoutviz.engine.numpy_helpers import Ints
from layoutviz.engine.streams.runs import ADDRESS, SITE, SIZE, STRIDE, TRIPS, WIDTH, Runs
from layoutviz.engine.streams.series import Folded, between

_MOST_COMPARED = 1 << 18


def stretches(stream: Iterable[Folded], starts: Sequence[int], count: int) -> Iterator[Runs]:
    """One for each start, in one pass. The starts must rise; the stretches may overlap."""
    held: list[list[Runs]] = [[] for _ in starts]
    passed = done = 0
    for runs in stream if starts else ():
        for number in range(done, len(starts)):
            if starts[number] >= passed + len(runs):
                break
            held[number] += between([runs], starts[number] - passed, starts[number] + count - passed)
        passed += len(runs)
        while done < len(starts) and starts[done] + count <= passed:
            yield Runs.join(held[done])
            held[done], done = [], done + 1
        if done == len(starts):
            return
    yield from map(Runs.join, held[done:])


def site_counts(runs: Runs, sites: int) -> Ints:
    counts = np.zeros(sites, np.int64)
    np.add.at(counts, runs.table[SITE], runs.table[TRIPS])
    return counts


def _run_starts(runs: Runs) -> tuple[Ints, Ints]:
    """The number of each run's first access, and its width."""
    widths = runs.table[WIDTH].take(runs.heads)
    lengths = widths * runs.table[TRIPS].take(runs.heads)
    return np.cumsum(lengths) - lengths, widths


def _are_equal(left: Runs, right: Runs, sites: Ints) -> bool:
    """Where neither side changes its run, two common periods decide the rest, since addresses move steadily."""
    if left.table.shape == right.table.shape and (sites.take(left.table[SITE]) == right.table[SITE]).all():
        fields = [ADDRESS, STRIDE, SIZE, TRIPS, WIDTH]
        if (left.table[fields] == right.table[fields]).all():
            return True
    sides = [(runs, *_run_starts(runs)) for runs in (left, right)]
    cuts = np.union1d(sides[0][1], sides[1][1])
    owners = [np.searchsorted(starts, cuts, "right") - 1 for _, starts, _ in sides]
    period = np.lcm(*(widths.take(own) for (_, _, widths), own in zip(sides, owners, strict=True)))
    counts = np.minimum(2 * period, np.diff(cuts, append=len(left)))
    ends = np.cumsum(counts)
    for first in range(0, int(ends[-1]), _MOST_COMPARED):
        numbers = np.arange(first, min(first + _MOST_COMPARED, int(ends[-1])))
        cut = np.searchsorted(ends, numbers, "right")
        positions, found = cuts[cut] + numbers - (ends - counts)[cut], []
        for (runs, starts, widths), own in zip(sides, owners, strict=True):
            trip, column = np.divmod(positions - starts[own[cut]], widths[own[cut]])
            rows, table = runs.heads[own[cut]] + column, runs.table
            found.append((table[ADDRESS, rows] + trip * table[STRIDE, rows], table[SIZE, rows], table[SITE, rows]))
        (address, size, site), theirs = found
        if not all(map(np.array_equal, (address, size, sites.take(site)), theirs)):
            return False
    return True


def same_accesses(left: Iterable[Runs], right: Iterable[Runs], sites: Ints) -> bool:
    """However each is cut into runs. `sites` gives, for each site on the left, its number on the right."""
    others, other = filter(len, right), Runs.join([])
    for own in left:
        while len(own):
            if not (other := other or next(others, other)):
                return False
            count = min(len(own), len(other))
            if not _are_equal(own[:count], other[:count], sites):
                return False
            own, other = own[count:], other[count:]
    return not (other or next(others, None))
