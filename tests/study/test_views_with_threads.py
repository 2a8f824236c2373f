"""With several threads, each view of the caches agrees with a plain simulator of several cores, for all and for one."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from layoutviz.engine.machine.events import COHERENCE, COMPULSORY
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.study.views import stretches
from layoutviz.study.views.arrays.picture import arrays
from layoutviz.study.views.bytes.picture import byte_map
from layoutviz.study.views.eviction_matrix import evictions
from layoutviz.study.views.sets.picture import sets
from layoutviz.study.views.sharing.picture import sharing
from layoutviz.study.views.sharing.touches import FALSE_SHARING, HIT, TRUE_SHARING
from layoutviz.study.views.step.picture import step
from layoutviz.study.views.step.step_story import Story
from layoutviz.study.views.viewpoint import Viewpoint
from support.plain_cores import run_cores
from support.studies import evaluate, spec_text

SCATTERED = spec_text(
    {"A": ("f64", [64]), "B": ("f64", [64])},
    "for i in prange(150, chunk=2):\n A[i * i % 61] += B[i * 7 % 59]\n B[i % 13 * 4] = A[i % 5]",
)
CACHES = ("128:2:32", "512:2:32:plru", "1K:4:32")  # the last is shared


@pytest.fixture(scope="module")
def scattered():
    return evaluate("scattered.toml", text=SCATTERED, caches=CACHES, threads=3)


def accesses_of(stage):
    chunk = Chunk.join(list(stage.trace.chunks()))
    columns = chunk.address, chunk.size, chunk.is_store, chunk.site, chunk.threads
    return list(zip(*(column.tolist() for column in columns), strict=True))


def plain_misses(stage, depth):
    """Returns (thread, address, victim, class) for each miss of a level with a copy for each core."""
    accesses = accesses_of(stage)
    levels, _ = run_cores(accesses, stage.target.caches)
    misses = []
    for thread in range(stage.threads):
        addresses = [address for address, *_, by in accesses if by == thread]
        for level in levels[: depth + 1]:  # each access is one touch, and each miss is one touch of the next level
            missed = [(address, *miss) for address, (_, miss) in zip(addresses, level[thread].log, strict=True) if miss]
            addresses = [address for address, *_ in missed]
        misses += [(thread, *miss) for miss in missed]
    return misses


@pytest.mark.parametrize("thread", [None, 1])
@pytest.mark.parametrize("depth", [0, 1])
def test_sets_arrays_bytes_and_evictions(scattered, depth, thread):
    stage, level = scattered.before, scattered.target.caches[depth]
    misses = [miss for by, *miss in plain_misses(stage, depth) if thread in (None, by)]
    assert any(kind == COHERENCE for *_, kind in misses)

    def view(**choices):
        return Viewpoint(level=level.name, thread=thread, **choices)

    def name_at(address):
        return stage.trace.objects[stage.trace.address_map.owner(address)].shown_name

    by_set = Counter(address // 32 % level.sets for address, _, kind in misses if kind != COMPULSORY)
    assert sets(scattered, view()).before.cells.sum(axis=1).tolist() == [by_set[number] for number in range(level.sets)]

    start = next(placed.address for placed in stage.trace.objects if placed.name == "A")
    of_a = [(address - start) // 8 for address, *_ in misses if name_at(address) == "A"]
    shown = arrays(scattered, view(array="A", colouring="misses")).before
    assert shown.colours.values.ravel()[:64].tolist() == np.bincount(of_a, minlength=64).tolist()
    touched = {address for address, *_, by in accesses_of(stage) if thread in (None, by) and name_at(address) == "A"}
    assert np.flatnonzero(shown.words).tolist() == sorted((address - start) // 8 for address in touched)

    assert byte_map(scattered, view(array="A")).before.fetches == len(of_a)

    pairs = Counter((name_at(address), name_at(32 * victim)) for address, victim, _ in misses if victim >= 0)
    cells = evictions(scattered, view()).before.side.cells
    assert {pair: cell.count for pair, cell in cells.items() if set(pair) <= {"A", "B"}} == {
        pair: count for pair, count in pairs.items() if set(pair) <= {"A", "B"}
    }
    assert evictions(scattered, view(evictions_by="access-pair")).before.side.total == pairs.total()


@pytest.mark.parametrize("thread", [None, 1])
def test_bytes_follows_each_cores_own_fetches(scattered, thread):
    stage, uses = scattered.before, defaultdict(list)  # by thread and line: the addresses used after each fetch
    logs = [iter(copy.log) for copy in run_cores(accesses_of(stage), stage.target.caches)[0][0]]
    for address, *_, by in accesses_of(stage):
        line, miss = next(logs[by])
        if miss:
            uses[by, line].append(set())
        uses[by, line][-1].add(address)
    start = next(placed.address for placed in stage.trace.objects if placed.name == "A") // 32
    shown = [key for key in uses if thread in (None, key[0]) and start <= key[1] < start + 16]
    expected = np.mean([len(used) for key in shown for used in uses[key]]) / 4
    assert byte_map(scattered, Viewpoint(level="L1", array="A", thread=thread)).before.share == pytest.approx(expected)


@pytest.mark.parametrize("depth", [0, 1, 2])
def test_step_shows_the_copy_of_the_thread_that_asks(scattered, depth):
    stage, level = scattered.before, scattered.before.target.caches[depth]
    accesses = accesses_of(stage)
    block = step(scattered, Viewpoint(level=level.name, step=0)).block
    table = block.table()
    for position in (40, 301, 302, 555, 400):
        copies = run_cores(accesses[: position + 1], stage.target.caches)[0][depth]
        table.go_through(position)
        for thread, plain in enumerate(copies):
            for number, expected in enumerate(plain.sets):
                ways = {way.line: way.is_dirty for way in table.ways(number, thread=thread) if way}
                assert ways == {line: line in plain.dirty for line in expected.lines if line is not None}
        kinds = Counter(4 if miss is None else miss[1] for plain in copies for _, miss in plain.log)
        written_back = sum(plain.writebacks for plain in copies)
        assert block.totals_after(position).tolist() == [*(kinds[kind] for kind in range(5)), written_back]
        assert Story.of(block, position).indices == f"thread {accesses[position][-1]}"


def test_step_keeps_to_one_thread(scattered):
    threads = [access[-1] for access in accesses_of(scattered.before)]
    answer = step(scattered, Viewpoint(level="L1", thread=2))
    assert answer.position == threads.index(2)
    assert answer.block.nearest_shown(100, 1) == threads.index(2, 100)
    position, _ = answer.block.seek("miss", 100, -1, frozenset())
    assert position <= 100 and threads[position] == 2 and "miss" in Story.of(answer.block, position).outcome


def test_sharing_has_the_plain_simulators_counts(scattered):
    _, expected = run_cores(accesses_of(scattered.before), scattered.before.target.caches)
    side = sharing(scattered, Viewpoint()).before
    true_sharing = sum(count for key, count in expected.items() if key[-1])
    assert (side.false_sharing, side.true_sharing) == (expected.total() - true_sharing, true_sharing)
    by_line = Counter(address // 32 for _, address, _, kind in plain_misses(scattered.before, 0) if kind == COHERENCE)
    assert [line.misses for line in side.lines] == [count for _, count in by_line.most_common(len(side.lines))]
    assert all(line.misses == by_line[line.address // 32] for line in side.lines)


def uses_in(line):
    return {row.thread: [(use.name, use.low, use.is_written) for use in row.uses] for row in line.rows}


@pytest.mark.parametrize("is_long", [False, True])
def test_sharing_names_the_fields_and_follows_them_through_a_pad(spec, monkeypatch, is_long):
    if is_long:
        monkeypatch.setattr(stretches, "_WINDOW", 600)
    code = """
for t in range(threads):
    S[t, 0].hits = 0
for i in prange(1500):
    S[thread, 0].hits += S[thread, 0].step
"""
    path = spec({"S": ("slot", ["threads", 1])}, code, structs='[structs.slot]\nstep = "i64"\nhits = "i64"')
    picture = sharing(evaluate(path, threads=3, passes=("padding:pad=3",)), Viewpoint())

    def fields(thread, start):
        return [(f"S[{thread}][0].step", start, False), (f"S[{thread}][0].hits", start + 8, True)]

    [line] = picture.before.lines  # thread 0 also sets all to 0, but that is too rare to show
    assert uses_in(line) == {thread: fields(thread, 16 * thread) for thread in range(3)} and not line.common_bytes
    assert {touch.outcome for touch in line.touches} == {HIT, FALSE_SHARING}
    assert [uses_in(line) for line in picture.after.lines] == [{thread: fields(thread, 0)} for thread in range(3)]
    assert {touch.outcome for line in picture.after.lines for touch in line.touches} == {HIT}
    assert picture.after.is_slight and not picture.before.is_slight
    assert picture.before.basis == ("2,400 sampled accesses" if is_long else "")


def test_true_sharing_marks_the_common_bytes(spec):
    path = spec({"T": ("i32", [4])}, "for i in prange(200):\n T[2] += 1")
    [line] = sharing(evaluate(path, threads=2), Viewpoint()).before.lines
    assert uses_in(line) == {thread: [("T[2]", 8, True)] for thread in range(2)} and line.common_bytes == ((8, 12),)
    assert TRUE_SHARING in {touch.outcome for touch in line.touches} and not line.false_sharing
