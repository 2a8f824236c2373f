"""Estimates against the exact engine, which other tests hold equal to a plain simulator."""

from pathlib import Path

import numpy as np
import pytest

import layoutviz
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from support.depth import only_when_thorough, some
from support.phased_kernels import compared_with_exact

CASES = Path(__file__).parents[1] / "cases"
CACHES = ("4K:4:64", "32K:8:64")
SQUARE = {"A": ("f64", [150, 150]), "B": ("f64", [150, 150])}
NESTS = {
    "product": "for i in range(150):\n for j in range(150):\n  for k in range(150):\n   B[i, j] += A[k, j]",
    "triangle": "for k in range(150):\n for i in range(k, 150):\n  for j in range(k, 150):\n   A[i, j] -= A[k, j]",
    "phases": "for t in range(60):\n for i in range(150):\n  for j in range(150):\n   B[j, i] = A[i, j]\n"
    " for i in range(150):\n  for j in range(150):\n   A[i, j] = B[i, j]",
}
TRADING = """
define void @f(ptr %a, ptr %b, i64 %steps) {
entry:
  br label %time
time:
  %t = phi i64 [0, %entry], [%t1, %next]
  %from = phi ptr [%a, %entry], [%to, %next]
  %to = phi ptr [%b, %entry], [%from, %next]
  br label %row
row:
  %i = phi i64 [0, %time], [%i1, %row]
  %at = add i64 %i, %t
  %p = getelementptr double, ptr %to, i64 %at
  store double 0.0, ptr %p
  %i1 = add i64 %i, 1
  %more = icmp slt i64 %i1, 100
  br i1 %more, label %row, label %next
next:
  %t1 = add i64 %t, 1
  %again = icmp slt i64 %t1, %steps
  br i1 %again, label %time, label %end
end:
  ret void
}
"""


@pytest.mark.parametrize("name", NESTS)
def test_the_exact_misses_lie_within_the_stated_error(spec, name):
    study = layoutviz.load(spec(SQUARE, NESTS[name]), caches=CACHES)
    report, exact = study.report(budget=0.03), study.report(classify=False)
    assert exact.exact and not report.exact and "sampled windows" in report.assumptions[0]
    assert report.before.objects == exact.before.objects
    assert report.before.loads == pytest.approx(exact.before.loads, rel=0.02)
    for level, true in zip(report.before.levels, exact.before.levels, strict=True):
        assert abs(level.misses - true.misses) <= level.misses_error
        assert (
            level.misses == level.compulsory + level.capacity + level.conflict == sum(b.misses for b in level.by_access)
        )
    assert report.before.levels[0].misses == pytest.approx(exact.before.levels[0].misses, rel=0.1)
    assert study.report(budget=0.03) == report


def test_intervals_and_findings_hold_on_kernels_with_phases(tmp_path):
    results = [compared_with_exact(seed, tmp_path, budgets=[0.01]) for seed in some(range(36))]
    holding = [level.holds for result in results for level in result.levels if level.error is not None]
    assert len(holding) >= len(results) and sum(holding) >= 0.95 * len(holding)
    assert all(result.sampled_findings <= result.exact_findings for result in results)
    assert any(result.sampled_findings for result in results)


def test_rare_bursts_of_conflicts_lie_within_the_interval():
    study = layoutviz.load(CASES / "bursts.toml", args={"T": 100}, caches=["1K:1:64", "16K:1:64"])
    level = study.report(budget=1).before.levels[0]
    assert abs(level.misses - 1_296_488) <= level.misses_error < level.misses / 4


def test_a_sample_does_not_take_streamed_lines_for_unused():
    report = layoutviz.load(CASES / "budget_unused.c", args={"n": 288}).report(budget=1)
    assert report.before.is_estimated and report.before.findings == []


def test_the_longest_run_is_estimated_whole_and_a_longer_one_refused():
    before = layoutviz.load(CASES / "long.toml", args={"T": 10**13}).report(budget=0.1).before
    assert (before.stores, before.levels[0].misses) == (10**16, 63)
    with pytest.raises(layoutviz.LayoutvizError, match="longer than the limit"):
        layoutviz.load(CASES / "long.toml", args={"T": 10**15}).report(budget=0.1)


def test_a_short_trace_is_exact_under_a_budget():
    study = layoutviz.load("example:transpose").add_pass("padding", pad=8)
    assert study.report(budget=0.01) == study.report()


def test_a_huge_trace_has_its_counts_findings_and_picture():
    study = layoutviz.load("example:transpose", args={"N": 1 << 18}, caches=CACHES)
    before = study.report(budget=0.01).before
    assert (before.loads, before.stores) == (1 << 36, 1 << 36)
    assert before.levels[0].misses == pytest.approx(1.125 * (1 << 36), rel=0.01)
    assert before.findings[0].objects == ["B"]
    assert study.set_occupancy("L1", budget=0.01).before.is_estimate


def test_a_level_that_cannot_be_warmed_is_named_and_bounded(spec):
    code = "for t in range(40):\n for i in range(100000):\n  A[8 * i] += 1"
    study = layoutviz.load(spec({"A": ("f64", [800_000])}, code), caches=["4K:4:64", "4M:8:64"])
    report = study.report(budget=0.01)
    assert "too short to warm L2" in report.assumptions[0]
    assert report.before.levels[1].misses == pytest.approx(4_000_000, rel=0.01)
    assert report.before.levels[1].misses - report.before.levels[1].misses_error < 100_000  # had it fitted


def test_windows_after_jumps_are_real_stretches_of_the_trace(write):
    settings = {"file": str(write("f.ll", TRADING)), "args": {"steps": 4_001}}
    exact, sketch = (Session().evaluate(Settings(**settings, budget=budget)).before.trace for budget in (None, 0.005))
    assert sketch.outline and (sketch.objects, sketch.length) == (exact.objects, exact.length)
    addresses = Chunk.join(list(exact.chunks())).address
    for start in range(0, exact.length - 1000, 39_999):
        window = next(sketch.windows([start], 300)).chunk().address
        places = np.flatnonzero(addresses == window[0])
        assert min(abs(at - start) for at in places if np.array_equal(addresses[at : at + 300], window)) <= 200


def test_an_index_out_of_range_in_the_last_iteration_is_found(spec):
    code = "for i in range(100001):\n for j in range(100000):\n  A[i, j] = 0"
    with pytest.raises(layoutviz.LayoutvizError, match="100000, outside"):
        layoutviz.load(spec({"A": ("f64", [100_000, 100_000])}, code)).report(budget=0.01)


def test_a_loop_that_cannot_jump_gives_its_beginning_and_says_so(spec):
    code = "at = 0\nfor i in range(1000000000):\n A[at] = i\n at = (at * 5 + 1) % 4096"
    report = layoutviz.load(spec({"A": ("i32", [4096])}, code)).report(budget=0.005)
    assert f"only the first {report.before.stores:,} accesses" in report.assumptions[0]


@pytest.mark.parametrize("budget", [0, -1, float("nan"), float("inf")])
def test_a_budget_must_be_positive(budget):
    with pytest.raises(layoutviz.LayoutvizError, match="above 0"):
        layoutviz.load("example:transpose").report(budget=budget)


@only_when_thorough
def test_advice_under_a_budget_finds_the_pad(monkeypatch):
    monkeypatch.setattr("layoutviz.study.advice.search._Search._check_time", lambda _: None)  # only the sample is small
    advice = layoutviz.load("example:matmul", args={"N": 256, "ROWS": 256}, caches=["32K:8:64"]).advise(budget=0.02)
    assert max(cure.gain for cure in advice.advice if cure.passes[0].startswith("padding")) > 0.3
    assert advice.to_json()["exact"] is False
