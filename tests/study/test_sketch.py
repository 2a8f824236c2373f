"""The picture that comes ahead of the results, against the results of the code that is really rewritten."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from layoutviz.study.live.snapshot import QUICK_BUDGET, Request
from layoutviz.study.projects.pass_rows import PassRow
from layoutviz.study.reports.sampling import CUT_SHORT
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.requests.picture import banks, sectors
from support.studies import needs_clang, spec_text

PLANES = spec_text(
    {"A": ("f64", [8, 16, 32]), "B": ("f32", [4096])},
    "for i in range(32):\n  for j in range(16):\n    for k in range(8):\n      B[k * 512 + i] = A[7 - k, j, i]",
)
# The flat walk crosses the ends of rows, and the column walk lies in a function that the pass must inline.
FLAT_AND_CALLED = """
static __attribute__((noinline)) void column(double *a, int n, int j) { for (int i = 0; i < n; i++) a[i * n + j] += i; }
void walk(double *a, int n) {
    for (int k = 0; k < n * n; k += 3) a[k] = k;
    for (int j = 0; j < n; j++) column(a, n, j);
}
"""


SHORTEST_PATHS = """
void paths(int n, int (*c)[n]) {
    for (int k = 0; k < n; k++) for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)
        if (c[i][k] + c[k][j] < c[i][j]) c[i][j] = c[i][k] + c[k][j];
}
"""


def slid(settings, *rows, after_exact_run=False, **view):
    """Opens the input, and then ticks the passes. Returns the sketch, if any, and the answer that follows it."""
    session, early = Session(), []
    session.show_early = lambda snapshot: early.append(pickle.loads(pickle.dumps(snapshot.sketch)))
    request = Request(settings, budget=QUICK_BUDGET, **view)
    request.run(session)
    if after_exact_run:
        replace(request, budget=None).run(session)
    assert not early
    request = replace(request, rows=tuple(PassRow(name, True, values) for name, values in rows))
    answer = request.run(session)
    sketches = list(early)
    request.run(session)
    assert len(early) == len(sketches) <= 1 or answer.error  # known results need no sketch
    return next(iter(sketches), None), answer


def assert_same_as_results(sketch, answer):
    sketched, real = sketch.scene, answer.results.scene
    assert sketch.settings == answer.results.settings
    assert sketched.report.after.objects == real.report.after.objects
    figures, real_figures = (scene.report.after.level(real.level.name) for scene in (sketched, real))
    assert (figures.misses, figures.conflict) == (real_figures.misses, real_figures.conflict)
    assert np.array_equal(sketched.data.after.cells, real.data.after.cells)
    assert not np.array_equal(sketched.data.after.cells, real.data.before.cells)


@pytest.mark.parametrize(
    ("rows", "level"),
    [
        ([("padding", {"pad": "3"})], None),
        ([("padding", {"pad.A.1": "1", "pad.A": "5", "gap.A": "192"})], "L2"),
        ([("padding", {"pad": "1"}), ("padding", {"pad": "2"})], None),
    ],
)
def test_moved_addresses_give_the_picture_of_the_padded_code(rows, level):
    sketch, answer = slid(Settings("planes.toml", text=PLANES, caches=("1K:2:64", "4K:2:64")), *rows, level=level)
    assert sketch.is_predicted
    assert_same_as_results(sketch, answer)


@needs_clang
def test_a_walk_across_rows_and_one_in_a_callee_are_predicted_too(tmp_path):
    (tmp_path / "walk.c").write_text(FLAT_AND_CALLED)
    settings = Settings(str(tmp_path / "walk.c"), "walk", {"n": 64}, caches=("4K:2:64",))
    sketch, answer = slid(settings, ("padding", {"pad": "5"}))
    assert sketch.is_predicted
    assert_same_as_results(sketch, answer)


@pytest.mark.parametrize("level", ["L2", "TLB"])
def test_a_long_run_is_predicted_from_its_windows(level):
    sketch, answer = slid(Settings("example:transpose", args={"N": 2048}), ("padding", {"pad": "8"}), level=level)
    predicted, estimated = (shown.scene.report.after.level(level) for shown in (sketch, answer.results))
    assert predicted.misses_error is None and predicted.is_estimated
    assert abs(predicted.misses - estimated.misses) <= estimated.misses_error


@needs_clang
def test_the_beginning_of_a_run_is_never_compared_with_a_whole_one(tmp_path):
    (tmp_path / "paths.c").write_text(SHORTEST_PATHS)
    settings = Settings(str(tmp_path / "paths.c"), "paths", {"n": 80}, caches=("4K:4:64",))
    sketch, answer = slid(settings, ("padding", {"pad": "16"}), after_exact_run=True)
    for scene in (sketch.scene, answer.results.scene):
        assert scene.report.assumptions[0].startswith(CUT_SHORT)
        assert scene.report.before.loads == pytest.approx(scene.report.after.loads, rel=0.2)
        assert scene.data.before.is_partial and scene.data.after.is_partial


@pytest.mark.parametrize("picture", [banks, sectors])
def test_moved_addresses_give_the_requests_of_the_padded_code(picture):
    sketch, answer = slid(Settings("example:gpu-transpose"), ("padding", {"pad": "1"}), picture=picture)
    sketched, real = sketch.scene, answer.results.scene
    assert sketch.is_predicted
    assert sketched.report.after.gpu == replace(real.report.after.gpu, by_access=None)
    assert sketched.report.after.gpu.local_wavefronts < sketched.report.before.gpu.local_wavefronts
    assert sketched.data.after.request == real.data.after.request != real.data.before.request


def test_a_pad_that_overflows_a_level_is_not_predicted_from_windows_that_took_it_for_large_enough():
    settings = Settings("example:transpose", args={"N": 1024}, caches=("32K:8:64", "32M:16:64"))
    sketch, answer = slid(settings, ("padding", {"pad": "3072"}), level="L2")
    assert not sketch.is_predicted
    assert sketch.scene.report.after.level("L2").misses == answer.results.report.after.level("L2").misses


def test_another_pass_is_sketched_from_its_own_code_and_a_bad_option_not_at_all():
    settings = Settings("example:transpose", args={"N": 64}, caches=("4K:2:64",))
    sketch, answer = slid(settings, ("tile", {"size": "4"}))
    assert not sketch.is_predicted
    assert_same_as_results(sketch, answer)
    sketch, answer = slid(settings, ("padding", {"pad": "-1"}))
    assert sketch is None and "pad" in answer.error
