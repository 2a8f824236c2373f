"""Hazards found on runs are those of the same accesses, looked at one by one in plain Python."""

import random
from collections import Counter, defaultdict
from functools import cache

import numpy as np
import pytest

from layoutviz.engine.machine import aliasing, hazards
from layoutviz.engine.machine.short_cuts import repeats
from layoutviz.engine.streams.runs import WEIGHT, Runs
from support.depth import some

SAMPLE = 150


def random_loop(rng, sites):
    """Makes the rows of a run, which may move and shrink with an outer loop's counter."""
    strides = rng.sample([0, 4, 8, 8, 8, -8, 24, 72, 1000, 2048, 4096, 4104, 8192, -4088], rng.randint(1, 3))
    accesses = [
        (
            (1 << 24) + rng.randrange(3) * 8192 + rng.choice([0, 0, 0, 8, -8, 16, 2, 61, 200, -400]),
            rng.choice(strides),
            rng.choice([1, 4, 8, 8, 8, 32, 64, 100]),
            *sites(),
        )
        for _ in range(rng.choice([1, 2, 3, 4, 5, 9, 19]))
    ]
    trips, moves, shrinks = rng.choice([1, 1, 2, 7, 30, 70, 130]), rng.choice([0, 0, 8, 520]), rng.random() < 0.2
    trips = 1100 if len(accesses) < 4 and rng.random() < 0.1 else trips
    return lambda outer: [
        (address + outer * moves, *rest, 0, max(trips - outer * shrinks, 1), 0 if number else len(accesses), 1)
        for number, (address, *rest) in enumerate(accesses)
    ]


def random_runs(seed):
    rng, rows = random.Random(seed), []

    def sites():
        site = rng.randrange(12)
        return site, site % 3 == 0

    for _ in range(rng.randint(1, 3)):
        loops = [random_loop(rng, sites) for _ in range(rng.randint(1, 3))]
        step = [run for outer in range(rng.choice([1, 1, 3])) for loop in loops for run in loop(outer)]
        length = len(Runs(np.array(step).T))
        rows += step * min(rng.choice([1, 5, 40]), 4000 // length + 1)
    runs = Runs(np.array(rows).T.copy())
    return list(runs.pieces(rng.choice([333, 1 << 20, 1 << 20])) if seed % 2 else runs.blocks(rng.choice([9, 500])))


@cache
def plainly(seed):
    line, accesses = [64, 64, 16, 24][seed % 4], []
    for runs in random_runs(seed):
        rows = runs.table.T.tolist()
        for head, (*_, trips, width, _) in enumerate(rows):
            accesses += [
                (address + trip * stride, stride, size, site, is_store)
                for trip in range(trips if width else 0)
                for address, stride, size, site, is_store, *_ in rows[head : head + width]
            ]
    found, seen, addresses = hazards.Hazards(Counter(), Counter(), Counter(), Counter(), {}), set(), defaultdict(list)
    for at, (address, stride, size, site, is_store) in enumerate(accesses):
        found.executions[site] += 1
        found.bytes[site] += size
        addresses[site].append(address)
        if size <= min(line, 64) and address % line + size > line:
            found.straddles[site] += 1
            seen.add("straddles")
        for other, its_stride, its_size, its_site, stores in reversed(accesses[max(at - 16, 0) : at] * (not is_store)):
            if stores and max(size, its_size) <= 64 and not its_size <= (address - other) % 4096 <= 4096 - size:
                is_far = abs(address - other) > 64
                found.aliased.update([(site, its_site)] * is_far)
                seen.add(("aliased" if is_far else "forwarded", "equal" if stride == its_stride else "unequal"))
                break
    walks = {site: hazards._walk(np.array(of_site[:SAMPLE])) for site, of_site in addresses.items()}
    found.walks.update({site: walk for site, walk in walks.items() if walk})
    return line, found, seen


@pytest.fixture(autouse=True)
def short_cuts_on_short_traces(monkeypatch):
    monkeypatch.setattr(repeats, "_FIRST_ROWS", 32)
    monkeypatch.setattr(hazards, "_STRIDE_SAMPLE", SAMPLE)
    monkeypatch.setattr(aliasing, "_LEAST_SAVING", -1000)
    monkeypatch.setattr(aliasing, "_LEAST_LOOP_ACCESSES", 1)
    monkeypatch.setattr(aliasing, "_MOST_MEETINGS", 1000)
    monkeypatch.setattr("layoutviz.engine.streams.series._LEAST_IRREGULAR", 30)


@pytest.mark.parametrize("seed", some(range(100)))
def test_hazards_on_runs_are_those_of_each_access(seed):
    line, expected, _ = plainly(seed)
    assert hazards.find_hazards(random_runs(seed), line, aliasing=True) == expected
    mixed = (Runs.of(runs.chunk()) if number % 3 else runs for number, runs in enumerate(random_runs(seed)))
    assert hazards.find_hazards(mixed, line, aliasing=True) == expected
    if seed % 5 == 0:
        unrolled = (Runs.of(runs.chunk()) for runs in random_runs(seed))
        assert hazards.find_hazards(unrolled, line, aliasing=True) == expected
        without = hazards.find_hazards(random_runs(seed), line, aliasing=False)
        assert (without.aliased, without.straddles, without.bytes) == ({}, expected.straddles, expected.bytes)


def test_the_generated_runs_hold_each_kind_of_hazard():
    kinds = Counter()
    for seed in range(100):
        kinds.update(plainly(seed)[2])
        kinds.update(walks=bool(plainly(seed)[1].walks))
        kinds.update(
            repeats=any(block.table[WEIGHT].max() > 1 for block in aliasing.in_weighted_blocks(random_runs(seed)))
        )
    assert len(kinds) == 7
    assert min(kinds.values()) >= 15, kinds


def test_a_repeat_shorter_than_the_window_keeps_its_context():
    """Only the 16 loads that follow the store can wait for it."""
    store, load = (0, 0, 8, 0, 1, 0, 1, 1, 1), (4096, 0, 8, 1, 0, 0, 1, 1, 1)
    stream = [Runs(np.array(rows).T.copy()) for rows in ([load], [store, *[load] * 200])]
    assert hazards.find_hazards(stream, 64, aliasing=True).aliased == {(1, 0): 16}


def test_a_loop_of_billions_of_trips_is_not_unrolled(monkeypatch):
    """`b[i] = a[i]`, with `b` one element above a multiple of 4,096 bytes from `a`, which is itself misaligned."""
    monkeypatch.undo()
    trips, a = 8 * 10**9, 4
    runs = Runs(np.array([(a, 8, 8, 0, 0, 0, trips, 2, 1), (a + (1 << 40) + 8, 8, 8, 1, 1, 0, trips, 0, 1)]).T.copy())
    found = hazards.find_hazards([runs], 64, aliasing=True)
    assert (found.aliased, found.straddles) == ({(0, 1): trips - 1}, {0: trips // 8, 1: trips // 8})
