"""`tile`: its tiles and their remainders, the size that it picks, and what it refuses."""

import pytest

import layoutviz
from layoutviz.engine.streams.series import Series
from layoutviz.engine.trace.tiers.interpreter import Tuning
from support.loop_passes import PRODUCT, SMALL_CACHE, SQUARES, checked_c_rewrites, checked_spec_rewrites, misses, said
from support.studies import TUNINGS, by_object, needs_clang, traced

TRANSPOSE = "for i in range(37):\n    for j in range(40):\n        B[j, i] = A[i, j]"


@pytest.fixture
def tiled(spec):
    return lambda code, text="tile": layoutviz.load(spec(SQUARES, code), caches=SMALL_CACHE).add_pass(text)


@pytest.mark.parametrize("size", [1, 7, 8, 38])
def test_the_trace_is_that_of_tiles_written_by_hand(tiled, size):
    trace = by_object(tiled(TRANSPOSE, f"tile:size={size}"))
    by_hand = f"""for top in range(0, 37, {size}):
    for left in range(0, 40, {size}):
        for i in range(top, min(top + {size}, 37)):
            for j in range(left, min(left + {size}, 40)):
                B[j, i] = A[i, j]"""
    assert trace == by_object(tiled(by_hand), "before")


def test_each_loop_has_its_own_size_and_place(tiled):
    by_hand = """for left in range(0, 40, 16):
    for j in range(left, min(left + 16, 40)):
        for i in range(37):
            B[j, i] = A[i, j]"""
    assert by_object(tiled(TRANSPOSE, "tile:sizes=j:16/i")) == by_object(tiled(by_hand), "before")
    by_hand = """for left in range(0, 40, 16):
    for top in range(0, 37, 5):
        for j in range(left, min(left + 16, 40)):
            for i in range(top, min(top + 5, 37)):
                B[j, i] = A[i, j]"""
    assert by_object(tiled(TRANSPOSE, "tile:sizes=j:16/i:5")) == by_object(tiled(by_hand), "before")


@pytest.mark.parametrize("code", [TRANSPOSE, f"{TRANSPOSE}\n{TRANSPOSE.replace('B[j, i] = A', 'A[j, i] = C')}"])
def test_its_choice_is_as_good_as_a_sweep_and_its_settled_text_needs_no_search(tiled, code):
    study = tiled(code)
    swept = min(misses(tiled(code, f"tile:size={size}"))[1] for size in (2, 4, 8, 16, 32))
    assert misses(study)[1] <= swept * 1.1 < misses(study)[0]
    again = tiled(code, study._evaluation.runs[0].settled_text)
    assert again.emit() == study.emit()
    assert not [table for table in again._evaluation.runs[0].exhibits if table.title.startswith("Tiles of")]


def test_it_leaves_a_nest_that_no_size_helps(tiled):
    study = tiled("for i in range(40):\n    for j in range(40):\n        A[i, j] = 1")
    assert (
        "no tile size that was tried is faster" in said(study, "missed")
        and study._evaluation.after is study._evaluation.before
    )


def test_a_product_is_tiled_in_all_three_loops_or_in_those_named(tiled):
    study = tiled(PRODUCT, "tile:size=6")
    assert "tiles of 6 values of i by 6 values of j by 6 values of k" in said(study, "applied") and study.verify().same
    assert "tiles of 6 values of i by 6 values of j." in said(tiled(PRODUCT, "tile:size=6,loops=i/j"), "applied")


def test_an_outer_loop_that_forbids_tiles_is_left_out(tiled):
    code = "for k in range(20):\n    for j in range(20):\n        for i in range(20):\n            A[i, j] += A[i, k] * B[k, j]"
    study = tiled(code, "tile:size=4")
    assert "Cannot tile k, j, i" in said(study, "missed") and "tiles of 4 values of j by 4 values of i" in said(
        study, "applied"
    )
    assert study.verify().same


@pytest.mark.parametrize(
    ("code", "text", "cause"),
    [
        (
            TRANSPOSE.replace("B[j, i] = A[i, j]", "A[j, i + 1] = A[j + 1, i]").replace("40", "39"),
            "tile:size=4",
            "distance (1, -1)",
        ),
        (TRANSPOSE, "tile:size=40", "fit in one tile of 40"),
        (TRANSPOSE, "tile:loops=i/x", "The code has loops over i, j."),
        (TRANSPOSE, "tile:sizes=i:4/x:4", "The code has loops over i, j."),
        (TRANSPOSE, "tile:sizes=i:4/i:4", "names each loop once"),
        (TRANSPOSE, "tile:sizes=i/j:-4", "names each loop once"),
        (TRANSPOSE, "tile:sizes=i/j", "some with a size"),
        (TRANSPOSE, "tile:sizes=i:4/j:4@2", "No nested loops have that number"),
        ("for i in range(9):\n    A[i, 0] = 1", "tile", "no nested loops"),
    ],
)
def test_refusals_name_their_cause(tiled, code, text, cause):
    study = tiled(code, text)
    assert cause in said(study, "missed") and study._evaluation.after is study._evaluation.before


@needs_clang
def test_plain_c_is_tiled_after_an_interchange_and_the_spare_original_is_not(write):
    source = """void f(int n, double *c, double *a, double *b) {
      for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { c[i*n + j] *= 1.5; for (int k = 0; k < n; k++) c[i*n + j] += a[i*n + k] * b[k*n + j]; } }"""
    study = layoutviz.load(write("f.c", source), "f", {"n": 43}, caches=["8K:8:64"]).add_pass("interchange:order=k/j")
    untiled = misses(study)[1]
    study.add_pass("tile:size=8")
    assert said(study, "applied").count("into tiles") == 1
    assert misses(study)[1] < untiled * 0.7 and study.verify().same


def test_random_specs_keep_their_results(spec):
    assert checked_spec_rewrites(spec, range(100, 130), tiled=True) > 20


@needs_clang
def test_random_c_keeps_its_results(write):
    assert checked_c_rewrites(write, range(100, 120), "-O1", tiled=True) > 10


def test_the_tracer_keeps_rows_of_tiles_as_a_series(tiled):
    stage = tiled(TRANSPOSE, "tile:size=6")._evaluation.after
    eager = Tuning(1 << 17, 0, 0, 3, 0)
    pieces = type(stage.trace)(stage.kernel, tuning=eager).folded()
    assert [(piece.copies, len(piece.body)) for piece in pieces if isinstance(piece, Series)][:1] == [(6, 2 * 6 * 40)]
    assert traced(stage.kernel, eager) == traced(stage.kernel, TUNINGS["scalar"])


def test_it_is_the_first_advice_for_the_rotation_and_its_size_can_be_swept():
    study = layoutviz.load("lesson:rotate", args={"N": 148}, caches=["8K:8:64"])
    assert study.advise().advice[0].passes[0].startswith("tile:size")
    sweep = study.add_pass("tile").sweep({"tile:size": [4, 16]}, classify=False)
    small, fitting = (row.report.after.levels[0].misses for row in sweep.rows)
    assert fitting < small
