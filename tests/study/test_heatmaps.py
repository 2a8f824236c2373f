"""The data of the sets and arrays views, against the plain simulator."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from layoutviz.study.accesses.selection import SiteBits, site_selections
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.arrays import element_log
from layoutviz.study.views.arrays.picture import arrays
from layoutviz.study.views.sets import set_map
from layoutviz.study.views.sets.picture import sets
from layoutviz.study.views.viewpoint import Viewpoint
from support.plain_cache import PlainLevel, run_plainly
from support.studies import evaluate

CACHES = ("1K:2:32", "8K:4:64")
COUNTED = {"accesses": lambda miss: True, "misses": bool, "conflict misses": lambda miss: miss and miss[1] == 2}


def accesses(stage):
    for chunk in stage.cache_traffic():
        yield from zip(
            *(column.tolist() for column in (chunk.address, chunk.size, chunk.is_store, chunk.site)), strict=True
        )


@pytest.fixture
def plain_touches(monkeypatch):
    """For a stage and a level: each touch's line, address, site, its miss or None, and the program's time."""
    asked, touch, first_touches = defaultdict(list), PlainLevel.touch, []

    def noting(level, line, address, site):
        if level.geometry.name in ("L1", "TLB"):
            first_touches.append(line)
        asked[level].append((line, address, site, len(first_touches) - 1))
        touch(level, line, address, site)

    def of(stage, level):
        chain = [level] if level.name == "TLB" else stage.target.caches[: stage.target.caches.index(level) + 1]
        first_touches.clear()
        last = run_plainly(accesses(stage), chain)[-1]
        return [(*touch[:3], miss, touch[3]) for touch, (_, miss) in zip(asked[last], last.log, strict=True)]

    monkeypatch.setattr(PlainLevel, "touch", noting)
    return of


def nonzero(cells):
    return {(int(row), int(column)): int(cells[row, column]) for row, column in zip(*np.nonzero(cells), strict=True)}


@pytest.mark.parametrize("name", ["L1", "L2"])
@pytest.mark.parametrize("caches", [CACHES, ("1K:4:64:fifo", "6K:2:32")])
def test_counts_owners_and_pickers_of_each_cell(plain_touches, name, caches):
    evaluation = evaluate("example:transpose", args={"N": 64}, caches=caches)
    stage, level = evaluation.before, evaluation.level(name)
    touches, ids = plain_touches(stage, level), site_selections(stage)
    for colouring, counts in COUNTED.items():
        shown = sets(evaluation, Viewpoint(level=name, window=50, sets_colouring=colouring)).before
        cells, pickers = Counter(), defaultdict(frozenset)
        for line, _, site, miss, now in touches:
            if counts(miss):
                cells[line % level.sets, now // 50] += 1
                pickers[line % level.sets, now // 50] |= ids[site]
        assert nonzero(shown.cells) == cells
        assert {at: SiteBits(shown.meanings).selection(word) for at, word in nonzero(shown.words).items()} == pickers
        (reported,) = (counts for counts in evaluation.report().before.levels if counts.name == name)
        assert shown.cells.sum() == getattr(reported, colouring.split()[0])
    shown = sets(evaluation, Viewpoint(level=name, window=50, sets_colouring="owning array"))
    assert [shown.legend[colour] for colour in shown.before.parts] == ["A", "B"]
    for colour, part in shown.before.parts.items():
        start = stage.arrays[shown.legend[colour]].address
        inside = [(line, now) for line, at, _, _, now in touches if 0 <= at - start < 64 * 64 * 8]
        assert nonzero(part) == Counter((line % level.sets, now // 50) for line, now in inside)


@pytest.mark.parametrize("name", ["L1", "L2"])
@pytest.mark.parametrize(
    "caches", [CACHES, ("2K:4:64:fifo", "6K:2:32"), ("2K:8:32:plru", "32K:256:64"), ("1K:4:64", "8K:4:64:random")]
)
def test_each_cell_has_the_avoidable_misses_and_ways_of_the_plain_simulator(spec, plain_touches, name, caches):
    code = "for t in range(2):\n for i in range(40):\n  for j in range(40):\n   B[j, i] = A[i, j] + A[j * j % 7, i]"
    evaluation = evaluate(spec({"A": ("f64", [40, 40]), "B": ("f64", [40, 64])}, code), caches=caches)
    level, shown = evaluation.level(name), sets(evaluation, Viewpoint(level=name)).before
    lost, depths, most_recent_first = Counter(), defaultdict(list), defaultdict(list)
    for line, _, _, miss, now in plain_touches(evaluation.before, level):
        cell, recent = (line % level.sets, now // shown.grid.window), most_recent_first[line % level.sets]
        depths[cell] += [min(recent.index(line) + 1, level.ways)] if not miss and recent[0] != line else []
        recent[:] = [line, *(other for other in recent if other != line)]
        if miss and miss[1] != 0:
            lost[cell] += 1
    assert shown.grid.is_whole and not shown.coverage
    assert nonzero(shown.cells) == lost
    ways = np.zeros(shown.ways.shape)
    for cell, found in depths.items():
        ways[cell] = np.mean(found or [1])
    assert ways.max() > 1 and np.allclose(shown.ways, ways)


@pytest.mark.parametrize(
    ("file", "settings", "name"),
    [("example:transpose", {"target": "zen4", "args": {"N": 200}}, "TLB"), ("example:gpu-strided", {}, "L1")],
)
def test_misses_add_up_in_a_tlb_and_on_a_gpu(file, settings, name):
    evaluation = evaluate(file, **settings)
    misses = evaluation.before.counts(tlb=name == "TLB")[0].misses
    assert sets(evaluation, Viewpoint(level=name, window=999, sets_colouring="misses")).before.cells.sum() == misses
    views = (Viewpoint(level=name, array=array, colouring="misses") for array in evaluation.before.arrays)
    assert sum(arrays(evaluation, view).before.colours.values.sum() for view in views) == misses > 0


def as_if_long(monkeypatch):
    monkeypatch.setattr("layoutviz.pipeline.stage.LONG_TRACE", 0)
    for name, accesses in {"LONGEST_WHOLE": 60_000, "_WARMING": 40_000, "_ALL_SAMPLES": 96_000}.items():
        monkeypatch.setattr(set_map, name, accesses)
    monkeypatch.setattr(set_map, "_SHORTEST_SAMPLE", 3000)


@pytest.mark.parametrize("name", ["L1", "L2"])
def test_conflicts_deep_in_a_long_trace(monkeypatch, name):
    settings = Settings("example:matmul", args={"N": 64, "ROWS": 64}, caches=("8K:2:64", "16K:2:64"))
    view = Viewpoint(level=name, window=100, first_window=1234, sets_colouring="conflict misses")
    whole = sets(Session().evaluate(settings), view).before
    as_if_long(monkeypatch)
    part = sets(Session().evaluate(settings), view).before
    assert (part.coverage, whole.coverage, part.grid.start) == ("a warm-up of 40,000 accesses", "", 123_400)
    assert whole.cells.any() and np.array_equal(part.cells, whole.cells)


@pytest.mark.parametrize("budget", [None, 0.005])
def test_samples_of_a_long_run_put_the_reported_misses_in_the_phase_that_has_them(spec, monkeypatch, budget):
    """The first half streams once. The second sweeps, again and again, an array that is longer than any sample."""
    code = "for i in range(300000):\n A[i] = 0\nfor t in range(10):\n for i in range(30000):\n  B[i] = 0"
    path = spec({"A": ("f64", [300_000]), "B": ("f64", [30_000])}, code)
    as_if_long(monkeypatch)
    evaluation = evaluate(path, caches=("4K:4:64",), budget=budget)
    shown, (reported,) = sets(evaluation, Viewpoint()).before, evaluation.report().before.levels
    assert shown.grid.is_whole and "samples" in shown.coverage
    assert shown.cells.sum() == pytest.approx(reported.capacity + reported.conflict, rel=0.001)
    assert shown.cells.sum() == pytest.approx(9 * 30_000 / 8, rel=0.1)
    assert shown.cells[:, :32].sum() < 0.001 * shown.cells.sum() and shown.cells[:, -32:].all()


def test_bursts_that_samples_would_meet_by_chance_are_simulated(spec, monkeypatch):
    code = "for t in range(20):\n for i in range(20000):\n  A[0] = 0\n for i in range(150):\n  B[512 * (i % 9)] = 0"
    as_if_long(monkeypatch)
    shown = sets(evaluate(spec({"A": ("f64", [8]), "B": ("f64", [9 * 512])}, code)), Viewpoint()).before
    assert not shown.coverage and np.count_nonzero(shown.cells.sum(axis=0) > 50) >= 20


def test_misses_that_no_sample_meets_are_counted_apart(spec, monkeypatch):
    code = "for i in range(600000):\n A[i] = 0\nfor t in range(3):\n for i in range(9):\n  B[512 * i] = 0"
    as_if_long(monkeypatch)
    evaluation = evaluate(spec({"A": ("f64", [600_000]), "B": ("f64", [9 * 512])}, code), caches=("4K:4:64",))
    shown = sets(evaluation, Viewpoint()).before
    assert (shown.cells.sum(), shown.unplaced) == (0, 18)


def test_a_zoom_separates_merged_sets_and_refines_the_columns(plain_touches):
    evaluation = evaluate("example:transpose", args={"N": 96}, caches=("128K:1:8",))
    level, region = evaluation.level("L1"), (4096, 1000, 9000, 700)
    opening = sets(evaluation, Viewpoint()).before
    misses = sets(evaluation, Viewpoint(sets_colouring="misses", sets_region=region)).before
    grid = misses.grid
    assert (opening.grid.sets_per_row, grid.sets_per_row, grid.start, grid.stop) == (8, 1, 4096, 5096)
    assert grid.window < opening.grid.window and grid.sets.start <= 9000 < 9700 <= grid.sets.stop
    cells = Counter(
        (line % level.sets - grid.sets.start, (now - 4096) // grid.window)
        for line, _, _, miss, now in plain_touches(evaluation.before, level)
        if miss and 4096 <= now < 5096 and line % level.sets in grid.sets
    )
    assert nonzero(misses.cells) == cells != {}
    for outdated in [(10**9, 5, 0, 0), (1, 2), (0, 0, 0, 0), (-5, 9, 0, 0)]:
        assert sets(evaluation, Viewpoint(sets_region=outdated, sets_colouring="gone")).before is opening


@pytest.mark.parametrize("order", ["C", "F"])
def test_misses_and_touchers_of_each_element_of_a_padded_slice(spec, plain_touches, order):
    code = "for k in range(16):\n for j in range(12):\n  for i in range(9):\n   A[i, j, k] = A[i, 0, 3]"
    path = spec({"A": ("f64", [10, 12, 16], {"order": order})}, code)
    evaluation = evaluate(path, caches=CACHES, passes=("padding:pad=3",))
    shown = arrays(evaluation, Viewpoint(level="L2", colouring="misses", array_slice=(3,)))
    for stage, side in ((evaluation.before, shown.before), (evaluation.after, shown.after)):
        grid, start, ids = side.grid, stage.arrays["A"].address, site_selections(stage)
        missed = Counter(at for _, at, _, miss, _ in plain_touches(stage, evaluation.level("L2")) if miss)
        touchers = defaultdict(frozenset)
        for address, _, _, site in accesses(stage):
            touchers[address] |= ids[site]
        assert side.colours.values.any()
        for at in np.ndindex(grid.shape):
            subscripts = grid.subscripts(*at)
            address = start + 8 * np.ravel_multi_index(subscripts, grid.layout.shape, order=order)
            assert subscripts[0 if order == "C" else 2] == 3
            assert (grid.address[at], side.colours.values[at]) == (address, missed[address])
            assert side.bits.selection(side.words[at]) == touchers[address]
            assert grid.is_padding[at] == any(np.greater_equal(subscripts, [10, 12, 16]))
    assert arrays(evaluation, Viewpoint(array_slice=(99,))).before.grid.held == (0,)


@pytest.mark.parametrize("is_kept_whole", [False, True])
def test_one_element_shows_in_the_whole_of_a_large_array(spec, monkeypatch, is_kept_whole):
    monkeypatch.setattr(element_log, "_WORTH_KEEPING", 0 if is_kept_whole else 10**9)
    path = spec({"A": ("f32", [4096, 4096])}, "for i in range(50):\n A[3001, 1001] = A[3003, 1001]")
    evaluation = evaluate(path, caches=("1K:1:64",))
    whole = arrays(evaluation, Viewpoint(level="L1", colouring="misses")).before
    assert (whole.grid.block, nonzero(whole.colours.values)) == ((16, 16), {(3001 // 16, 1001 // 16): 100})
    assert len(whole.bits.selection(whole.words[3001 // 16, 1001 // 16])) == 2
    near = arrays(evaluation, Viewpoint(level="L1", colouring="misses", array_region=(3000, 5, 1000, 3))).before
    assert nonzero(near.colours.values) == {(1, 1): 50, (3, 1): 50}


def test_banks_are_for_local_memory_alone():
    evaluation = evaluate("example:gpu-transpose", passes=("padding:pad=1",))
    shown = arrays(evaluation, Viewpoint(colouring="bank"))
    before, after = (side.colours.values[:32, 0].tolist() for side in (shown.before, shown.after))
    assert (shown.absence, len(set(before)), len(set(after))) == ("", 1, 32)
    assert "bypasses" in arrays(evaluation, Viewpoint(array=shown.name, colouring="misses")).absence
    assert "CPU" in arrays(evaluate("example:transpose", args={"N": 8}), Viewpoint(colouring="bank")).absence


def test_a_recorded_trace_has_stretches_of_memory_for_arrays(tmp_path):
    path = tmp_path / "run.trace"
    path.write_text("".join(f" L {0x40000 + 1024 * (at % 3):x},4\n" for at in range(30)) + " S 900000,4\n")
    shown = arrays(evaluate(str(path), caches=("1K:2:64",)), Viewpoint())
    assert (shown.names, shown.name, shown.colouring) == (["0x40000", "0x900000"], "0x40000", "misses")
    side = shown.before
    found = {int(side.grid.address[at]): count for at, count in nonzero(side.colours.values).items()}
    assert found == {0x40000: 10, 0x40400: 10, 0x40800: 10}
