"""What is reused, or found by seeking, equals what is worked out in full."""

from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

import layoutviz
from layoutviz.engine.streams.runs import ADDRESS, STRIDE, Runs, same_accesses
from layoutviz.engine.streams.series import stretches
from layoutviz.pipeline.run import run_pass
from layoutviz.pipeline.stage import Stage
from layoutviz.study.live.snapshot import Request
from layoutviz.study.projects.pass_rows import PassRow
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.sets.picture import sets
from layoutviz.study.views.sets.set_occupancy import set_occupancy
from layoutviz.study.views.viewpoint import Viewpoint

SMALL = Settings("example:transpose", args={"N": 64})


@pytest.mark.parametrize("name", ["gep-lowering", "lsr"])
def test_a_pass_that_keeps_the_addresses_is_not_simulated_again(monkeypatch, name):
    evaluation = Session().evaluate(replace(SMALL, passes=(name,)))
    after = evaluation.after
    alone = Stage(after.kernel, after.target, after.checkpoint)
    expected = alone.counts(), alone.hazards
    evaluation.figures(evaluation.before)
    monkeypatch.setattr("layoutviz.pipeline.stage.simulate", None)
    monkeypatch.setattr("layoutviz.pipeline.stage.find_hazards", None)
    assert after is not evaluation.before and (after.counts(), after.hazards) == expected


def test_streams_are_compared_by_their_accesses_however_they_are_cut():
    runs, sites = Runs.join(list(Session().evaluate(SMALL).before.trace.runs())), np.arange(2)
    cut = [runs[:777], Runs.of(runs[777:3001].chunk()), runs[3001:]]
    assert same_accesses([runs], cut, sites) and same_accesses(cut, [runs], sites)
    assert not same_accesses([runs], cut[:2], sites) and not same_accesses(cut[:2], [runs], sites)
    assert not same_accesses([runs], cut, sites[::-1])
    for row in range(0, runs.rows, 7):
        for field in (ADDRESS, STRIDE):
            changed = Runs(runs.table.copy())
            changed.table[field, row] += 8
            assert same_accesses(cut, [changed], sites) == np.array_equal(changed.chunk().address, runs.chunk().address)
    starts = [0, 700, 750, 2990, 8100]
    for start, found in zip(starts, stretches(cut, starts, 200), strict=True):
        assert found.chunk().address.tolist() == runs.chunk().address[start : start + 200].tolist()


def test_another_target_does_not_trace_again():
    session, settings = Session(), replace(SMALL, passes=("padding:pad=3",))
    first, other = session.evaluate(settings), replace(settings, target="skylake", caches=("2K:2:32",))
    first.report()
    second = session.evaluate(other)
    assert second.before.trace is first.before.trace and second.after.trace is first.after.trace
    assert second.report() == Session().evaluate(other).report()


def test_a_finished_exact_before_stays_while_the_passes_change():
    session, settings = Session(), replace(SMALL, args={"N": 400})
    exact = Request(settings, (PassRow("padding", True, {"pad": "1"}),)).run(session).results
    for pad in range(2, 10):
        quick = Request(settings, (PassRow("padding", True, {"pad": str(pad)}),), budget=0.005).run(session)
        assert quick.is_provisional and quick.results.report.after.is_estimated
        assert quick.results.report.before.levels == exact.report.before.levels


@pytest.mark.parametrize("level", ["L1", "L2"])
def test_the_shown_windows_of_a_long_trace_are_exact(monkeypatch, level):
    settings = Settings("example:matmul", args={"N": 72, "ROWS": 72}, caches=("2K:2:64", "16K:4:64"))
    whole = set_occupancy(Session().evaluate(settings), level, 100, 1234).before
    monkeypatch.setattr("layoutviz.pipeline.stage.LONG_TRACE", 0)
    part = set_occupancy(Session().evaluate(settings), level, 100, 1234).before
    assert part.first_window == 1234 and whole.cells.any() and np.array_equal(part.cells, whole.cells)


def test_a_stretch_deep_in_a_long_trace():
    study, start = layoutviz.load("example:transpose", args={"N": 20_000}), 2 * (19_999 * 20_000 + 5)
    a, b = (placed.address for placed in study.report(budget=0.005).before.objects)
    assert study.trace(start=start, count=2).address.tolist() == [a + 4 * start, b + 8 * (5 * 20_000 + 19_999)]
    assert study.merge_groups(start, 2).before.address.tolist() == study.trace(start=start, count=2).address.tolist()


def test_a_slider_runs_its_own_pass_alone_however_many_are_listed(monkeypatch):
    session, ran = Session(), []
    idle = [PassRow("tile", False, {"size": str(size)}) for size in range(60)]

    def slide(pad):
        return Request(SMALL, (PassRow("padding", True, {"pad": str(pad)}), *idle)).run(session)

    slide(1)
    monkeypatch.setattr("layoutviz.study.session.run_pass", lambda *a, **k: ran.append(a[0]) or run_pass(*a, **k))
    assert slide(2).results and ran == ["padding:pad=2"]


def test_a_quick_answer_sees_the_stages_that_the_exact_run_has_made():
    session, settings = Session(), replace(SMALL, passes=("padding:pad=3",))
    exact = session.evaluate(settings)
    exact.report()
    preview = session.evaluate(replace(settings, budget=0.01), is_preview=True)
    assert (preview.exact_stage(preview.before), preview.exact_stage(preview.after)) == (exact.before, exact.after)
    estimate = session.evaluate(preview.settings)
    assert estimate.exact_stage(estimate.before) is None


def test_the_tlb_of_a_target_file_is_still_known_when_the_file_is_read_again(write):
    zen4 = files("layoutviz_data").joinpath("targets/zen4.toml").read_text(encoding="utf-8")
    session, settings = Session(), replace(SMALL, target=str(write("mine.toml", zen4)))
    first, second = (sets(session.evaluate(settings), Viewpoint(level="TLB", window=window)) for window in (64, 128))
    assert first.before.cells.shape[1] == 2 * second.before.cells.shape[1]
