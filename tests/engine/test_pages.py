"""The short cuts for a TLB give what the plain simulator gives on every access."""

import random

import numpy as np
import pytest

from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.machine.observers.counts import CauseCounter
from layoutviz.engine.machine.short_cuts import repeats
from layoutviz.engine.machine.short_cuts.apply import Shortener
from layoutviz.engine.machine.short_cuts.thinning import on_new_pages
from layoutviz.engine.streams.runs import WEIGHT, Runs, in_pieces
from layoutviz.targets.model import CacheLevel
from support.depth import some
from support.plain_cache import run_plainly

PAGE = 1024


def random_case(seed):
    rng, rows = random.Random(seed), []
    for _ in range(rng.randint(2, 6)):
        width, trips = rng.choice([1, 2, 3, 5]), rng.choice([1, 3, 40, 100, 300])
        strides = rng.choice([[0, 4, 8, -8], [8], [8, -4, 12], [0, 8, 400], [8, 1024]])
        for number in range(width):
            address, site = (1 << 20) + rng.randrange(12 * PAGE) // 4 * 4, rng.randrange(6)
            size = rng.choice([4] * 20 + [16])
            rows.append((address, rng.choice(strides), size, site, site % 2, 0, trips, 0 if number else width, 1))
    ways, sets = rng.choice([(1, 4), (2, 1), (2, 2), (4, 1), (4, 3), (7, 1)])
    policy = "fifo" if seed % 11 == 0 else "lru"
    return Runs(np.array(rows * rng.choice([1, 1, 5])).T.copy()), CacheLevel(
        "TLB", ways * sets * PAGE, ways, PAGE, policy
    )


@pytest.mark.parametrize("seed", some(range(120)))
def test_a_trace_shortened_for_pages_gives_the_plain_counts(seed, monkeypatch):
    monkeypatch.setattr(repeats, "_FIRST_ROWS", 16)
    (runs, level), by_line = random_case(seed), seed % 2 == 0

    def owners(address):
        return address // (PAGE if by_line else 300) % 3

    whole = runs.chunk()
    loads = zip(whole.address.tolist(), whole.size.tolist(), [False] * len(whole), whole.site.tolist(), strict=True)
    [plain] = run_plainly(loads, [level], owners)
    pieces = in_pieces(Shortener([level], follows_stores=True, by_line=by_line).shortened(runs.blocks(20)), 900)
    counter = CauseCounter([level])
    Machine([level], owners).run(pieces, [counter], drops_repeats=True)
    found = counter.counts()
    assert (found.accesses, found.by_cause, found.evictions) == (len(plain.log), plain.by_cause, plain.evictions)
    assert found.writebacks == 0


def test_the_generated_cases_both_drop_trips_and_weight_them():
    results = [on_new_pages(*random_case(seed), by_line=True) for seed in range(0, 120, 2)]
    assert sum(runs.dropped > 0 for runs in results) >= 15
    assert sum(runs.table[WEIGHT].max() > 1 for runs in results) >= 15
