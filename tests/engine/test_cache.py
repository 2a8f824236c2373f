from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from layoutviz.engine.kernel.placement import AddressMap
from layoutviz.engine.machine import indexing
from layoutviz.engine.machine.cache.line_table import LineTable
from layoutviz.engine.machine.counting import simulate
from layoutviz.engine.machine.events import Detail, Listener
from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.machine.observers.counts import CauseCounter, MissCounter
from layoutviz.engine.machine.observers.logs import MissLog
from layoutviz.engine.machine.observers.occupancy import SHOWN_WINDOWS, OccupancyObserver
from layoutviz.engine.machine.reuse import NO_PREVIOUS, fits
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from layoutviz.targets.model import CacheLevel, parse_caches
from support.depth import some
from support.plain_cache import run_plainly


@st.composite
def geometries(draw):
    policy = draw(st.sampled_from(["lru", "lru", "lru", "fifo", "plru", "random"]))
    ways = draw(st.sampled_from([1, 2, 3, 4, 8, 12] + [130, 200] * (policy == "lru")))
    sets, line = draw(st.integers(-2, 13).map(lambda sets: max(sets, 1))), draw(st.sampled_from([4, 16, 24, 64]))
    return CacheLevel("L", sets * ways * line, ways, line, policy)


def random_trace(seed, length=1500):
    """Random, strided and cyclic stretches, over a footprint that may or may not fit."""
    random = np.random.default_rng(seed)
    span, steps_ = int(random.choice([300, 3000, 60000])), np.arange(length // 3)
    address = np.concatenate([
        random.integers(0, span, length // 3),
        steps_ * int(random.choice([4, 64, 256, 1000])) % span,
        steps_ % int(random.integers(2, 300)) * int(random.choice([16, 64, 192])),
    ]) + int(random.choice([0, 1 << 28, 1 << 46]))  # fmt: skip
    size = random.choice([1, 4, 8, 32, 150], len(address), p=[0.3, 0.3, 0.3, 0.08, 0.02])
    is_store = random.random(len(address)) < random.choice([0.3, 0.3, 0.9])
    if random.random() < 0.3:  # memory that is only written, beside memory that is nearly only read
        is_store = (address // 384 % 2 == 0) | (random.random(len(address)) < 0.02)
    return Chunk(address, size, is_store, random.integers(0, 4, len(address)))


def rows(chunk):
    return list(
        zip(*(column.tolist() for column in (chunk.address, chunk.size, chunk.is_store, chunk.site)), strict=True)
    )


def cut(chunk, step):
    return [chunk[start : start + step] for start in range(0, len(chunk), step)]


def owners(address):
    return address // 500 % 3 - 1


class Recorder(CauseCounter):
    """Also keeps each touch's line, and the victim and the class of each miss."""

    def __init__(self, levels, depth):
        super().__init__(levels, depth)
        self.log = []

    def see(self, events):
        super().see(events)
        outcomes = zip(events.victims.tolist(), events.classes.tolist(), strict=True)
        by_position = dict(zip(events.missed.tolist(), outcomes, strict=True))
        self.log += [(line, by_position.get(at)) for at, line in enumerate(events.asked.touches.lines.tolist())]


@settings(max_examples=len(some(range(120))))
@given(st.lists(geometries(), min_size=1, max_size=3), st.integers(0, 2**32), st.sampled_from([37, 400, 5000]))
def test_every_touch_agrees_with_a_plain_simulator(levels, seed, chunk_length):
    trace = random_trace(seed)
    recorders = [Recorder(levels, depth) for depth in range(len(levels))]
    machine, chunks = Machine(levels, owners), cut(trace, chunk_length)
    for stream in [chunks] if seed % 3 == 0 else [[chunk] for chunk in chunks]:  # one run joins what it passes down
        machine.run(stream, recorders, uses_threads=seed % 2 == 0)
    for recorder, plain in zip(recorders, run_plainly(rows(trace), levels, owners), strict=True):
        assert recorder.log == plain.log
        counts = recorder.counts()
        assert (counts.writebacks, counts.by_cause, counts.evictions) == (
            plain.writebacks,
            plain.by_cause,
            plain.evictions,
        )
        assert counts.compulsory + counts.capacity + counts.conflict == counts.misses


@settings(max_examples=40)
@given(st.lists(geometries(), min_size=1, max_size=3), st.integers(0, 2**32))
def test_counting_alone_gives_the_same_misses(levels, seed):
    trace = random_trace(seed)
    expected = [
        (len(plain.log), sum(miss is not None for _, miss in plain.log)) for plain in run_plainly(rows(trace), levels)
    ]
    assert [(level.accesses, level.misses) for level in simulate(cut(trace, 211), levels, None)] == expected


def test_a_huge_access_is_split_into_bounded_pieces(monkeypatch):
    monkeypatch.setattr(indexing, "_MOST_TOUCHES", 7)
    chunk = Chunk(np.array([10, 100, 60]), np.array([1, 2000, 8]), np.zeros(3, bool), np.arange(3))
    pieces = [lines.tolist() for lines, _ in indexing.split_into_lines(chunk.address, chunk.size, 64)]
    assert max(map(len, pieces)) == 7
    assert [line for piece in pieces for line in piece] == [0, *range(1, 33), 0, 1]


@pytest.mark.parametrize("capacity", [300, 1000, 2500])
def test_reuse_distances_near_the_capacity_in_a_long_chunk(capacity):
    lines = np.random.default_rng(capacity).integers(0, capacity * 5 // 4, 12000).tolist()
    stack, last, previous, expected = [], {}, [], []
    for at, line in enumerate(lines):
        previous.append(last.get(line, NO_PREVIOUS))
        depth = stack.index(line) if line in last else capacity
        expected.append(depth < capacity)
        stack.insert(0, stack.pop(depth) if line in last else line)
        last[line] = at
    assert fits(np.array(previous), np.arange(len(lines)), capacity).tolist() == expected


@pytest.mark.parametrize("seed", some(range(12)))
def test_reuse_distances_in_loops_about_as_long_as_the_cache(seed):
    random, capacity = np.random.default_rng(seed), 72
    loops = [np.tile(np.arange(random.integers(60, 85)).repeat(random.integers(1, 4)), 8) for _ in range(4)]
    lines = np.concatenate(loops)
    lines = np.where(random.random(len(lines)) < seed / 200, random.integers(0, 300, len(lines)), lines)
    trace, level = (
        Chunk(lines * 64, np.ones_like(lines), lines < 0, lines % 2),
        CacheLevel("L", capacity * 64, capacity, 64),
    )
    [found], [plain] = simulate(cut(trace, 2000), [level], owners), run_plainly(rows(trace), [level], owners)
    assert (found.by_cause, found.evictions) == (plain.by_cause, plain.evictions)


def test_many_addresses_have_the_owners_that_each_has_alone():
    random, objects = np.random.default_rng(0), AddressMap()
    for number, start in enumerate([0, 100, 150, 400, 1 << 40, *range(2000, 4000, 100)]):
        objects.add(start, start + 100, number)
    for end, dtype in ((600, np.int32), (600, np.int64), (5000, np.int64)):
        addresses = random.integers(-5, end, 5000).astype(dtype)
        assert objects.owners(addresses).tolist() == list(map(objects.owner, addresses.tolist()))


@settings(max_examples=40)
@given(
    st.lists(geometries(), min_size=1, max_size=2),
    st.integers(0, 2**32),
    st.sampled_from([1, 2, 50, 700]),
    st.integers(0, 900),
)
def test_occupancy_counts_distinct_lines_per_set_and_window(levels, seed, window, first):
    trace, level = random_trace(seed), levels[-1]
    asked = [line for line, _ in run_plainly(rows(trace), levels)[-1].log]
    cells = Counter(
        (line % level.sets, column) for line, column in {(line, at // window) for at, line in enumerate(asked)}
    )
    shown = range(-(-len(asked) // window))[first:][:SHOWN_WINDOWS]
    observer = OccupancyObserver(level, len(asked), window, shown)
    Machine(levels).run(cut(trace, 130), [observer])
    assert observer.occupancy.cells.tolist() == [
        [cells[set_, column] for column in shown] for set_ in range(level.sets)
    ]


@settings(max_examples=20)
@given(st.lists(geometries(), min_size=1, max_size=3), st.integers(0, 2**32))
def test_threads_and_positions_travel_with_touches_and_write_backs(levels, seed):
    trace = random_trace(seed, 300)
    numbers = np.arange(len(trace))
    plain = run_plainly([], levels)
    first, last = plain[0], plain[-1]
    expected_touches, expected_write_backs = [], []
    for number, access in enumerate(rows(trace)):
        touches, write_backs = len(last.log), last.writebacks
        first.access(*access)
        expected_touches += [(1000 + number, number % 3)] * (len(last.log) - touches)
        expected_write_backs += [(1000 + number, number % 3)] * (last.writebacks - write_backs)

    seen = []
    stream = cut(replace(trace, thread=numbers % 3, position=1000 + numbers), 70)
    Machine(levels).run(stream, [Listener(Detail.IDENTITY | Detail.WRITE_BACKS, seen.append)])

    def identities(parts):
        return [pair for part in parts for pair in zip(part.access.tolist(), part.thread.tolist(), strict=True)]

    assert identities(events.asked.touches for events in seen) == expected_touches
    assert sorted(identities(events.write_backs for events in seen)) == expected_write_backs


def test_accesses_are_by_thread_0_and_numbered_through_unless_they_say_otherwise():
    plain = Chunk.of_loads(np.array([0, 0, 64]))
    threaded = replace(Chunk.of_loads(np.array([128])), thread=np.array([5]))
    for stream in ([plain, threaded], [Chunk.join([plain, threaded])], [Runs.of(plain), threaded]):
        log = MissLog(Detail.IDENTITY)
        Machine(parse_caches(["1K:2:64"])).run(stream, [log])
        assert (log.misses().access.tolist(), log.misses().thread.tolist()) == ([0, 2, 3], [0, 0, 5])


def test_a_machine_works_out_only_what_is_needed_and_refuses_what_it_has_missed():
    levels, seen = parse_caches(["1K:2:64"]), []
    machine = Machine(levels)
    machine.run([random_trace(0)], [MissCounter(levels), Listener(Detail.NONE, seen.append)])
    assert not any(len(events.classes) or len(events.depths) or len(events.misses.site) for events in seen)
    with pytest.raises(ValueError, match="already run without"):
        machine.run([], [CauseCounter(levels)])


@pytest.mark.parametrize(
    ("caches", "allowed"),
    [
        (["1K:2:32", "8K:4:64"], "repeats thinning periods halves never_evicting"),
        (["1K:2:64", "8K:4:32"], "repeats thinning halves never_evicting"),
        (["1K:2:64", "8K:4:64:plru"], "thinning never_evicting"),
        (["1K:2:64:fifo", "8K:4:64"], "never_evicting"),
    ],
)
def test_a_machine_says_which_short_cuts_it_allows(caches, allowed):
    flags = vars(Machine(parse_caches(caches)).short_cuts)
    assert [name for name, is_allowed in flags.items() if is_allowed] == allowed.split()


def test_lines_keep_their_slots_while_the_table_grows():
    table = LineTable()
    lines = np.random.default_rng(0).integers(0, 1 << 58, 5000)
    early = table.slots(lines[:10])
    slots = table.slots(lines)
    assert slots[:10].tolist() == early.tolist() and len(set(slots.tolist())) == len(lines)
    assert table.lines_at(slots).tolist() == lines.tolist()
