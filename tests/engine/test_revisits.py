"""Thinning single accesses leaves every count as a plain simulator has it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layoutviz.engine.machine.counting import simulate
from layoutviz.engine.machine.short_cuts.revisits import without_revisits
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.targets.model import CacheLevel, parse_caches
from support.depth import some
from support.plain_cache import run_plainly


def owners(address):
    return address // 200 % 5 - 1


def wandering_accesses(seed, length=2500):
    """A few cursors that mostly stay where they are, and now and then jump."""
    random = np.random.default_rng(seed)
    cursors, span = int(random.integers(1, 14)), int(random.choice([500, 4000, 1 << 30]))
    jumps = random.integers(0, span, (length, cursors)) * (random.random((length, cursors)) < 0.01)
    places = np.cumsum(jumps + random.integers(0, 2, (length, cursors)), axis=0) % span
    site = np.repeat(random.integers(0, cursors, length), random.integers(1, 3, length))[:length]
    size = random.choice([1, 4, 40], length, p=[0.8, 0.19, 0.01])
    return Chunk(places[np.arange(length), site], size, site % 3 == seed % 4, site)


@settings(max_examples=len(some(range(200))))
@given(st.sampled_from([1, 2, 3, 8, 600]), st.sampled_from([1, 2, 6, 16, 512]), st.integers(0, 2**32))
def test_the_counts_are_those_of_all_accesses(ways, sets, seed):
    levels = [CacheLevel("L1", sets * ways * 16, ways, 16), CacheLevel("L2", 1536, 3, 32)]
    chunk = wandering_accesses(seed)
    pieces = [without_revisits(Runs.of(chunk[at : at + 900]), levels[0]) for at in range(0, len(chunk), 900)]
    rows = zip(*(column.tolist() for column in (chunk.address, chunk.size, chunk.is_store, chunk.site)), strict=True)
    for counts, plain in zip(simulate(pieces, levels, owners), run_plainly(list(rows), levels, owners), strict=True):
        assert (counts.accesses, counts.writebacks) == (len(plain.log), plain.writebacks)
        assert (counts.by_cause, counts.evictions) == (plain.by_cause, plain.evictions)


@pytest.mark.parametrize("seed", range(5))
def test_most_of_those_accesses_go(seed):
    chunk = wandering_accesses(seed)
    fewer = without_revisits(Runs.of(chunk), parse_caches(["32K:8:64"])[0])
    assert len(fewer) < len(chunk) / 2
    assert fewer.weighted_length == len(chunk)


def test_more_lines_than_its_table_has_entries_for():
    """Lines then take each other's entries, and stretches end for lack of room."""
    random, levels = np.random.default_rng(0), parse_caches(["16K:4:16"])
    address = (np.arange(20000) // 8 + random.integers(0, 40, 20000)) % 1100 * 7919 % 4001 * 16
    chunk = Chunk(address, np.ones_like(address), address % 48 == 0, address % 48 // 16)
    fewer = without_revisits(Runs.of(chunk), levels[0])
    (thinned,), (whole,) = simulate([fewer], levels, owners), simulate([chunk], levels, owners)
    assert len(fewer) < len(chunk) / 2
    assert (thinned.by_cause, thinned.evictions, thinned.writebacks) == (
        whole.by_cause,
        whole.evictions,
        whole.writebacks,
    )
