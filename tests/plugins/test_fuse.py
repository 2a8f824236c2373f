"""`fuse`: what it fuses, what it refuses, and that results stay the same for any caller."""

import numpy as np
import pytest

import layoutviz
from support.depth import some
from support.loop_passes import SMALL_CACHE, SQUARES, checked_c_rewrites, checked_spec_rewrites, misses, said
from support.native import Native
from support.studies import by_object, needs_clang

ROW = "for i in range(1, 39):\n    "
GRID = "for i in range(40):\n    for j in range(40):\n        "


@pytest.fixture
def fused(spec):
    return lambda *loops, text="fuse": layoutviz.load(spec(SQUARES, "\n".join(loops)), caches=SMALL_CACHE).add_pass(
        text
    )


def test_the_trace_is_that_of_one_nest_written_by_hand(fused):
    study = fused(GRID + "B[i, j] = A[i, j] * 2", GRID.replace("j", "k") + "C[i, k] = B[i, k] + A[i, k]")
    trace, (before, after) = by_object(study), misses(study)
    assert "2 loops deep" in said(study, "applied") and (before, after) == (1000, 600) and study.verify().same
    assert trace == by_object(fused(GRID + "B[i, j] = A[i, j] * 2\n        C[i, j] = A[i, j] * 3"), "before")


def test_running_sums_keep_their_order_and_rows_are_fused_where_elements_cannot_be(fused):
    study = fused("s = 0.0", GRID + "B[i, j] = A[i, j] / 3", GRID + "s += B[i, 39 - j]", "C[0, 0] = s")
    assert study._evaluation.runs[0].settled_text == "fuse:loops=1-2:1" and study.verify().same


def test_the_settled_text_names_each_group(fused):
    loops = [
        ROW + body for body in ("A[0, i] = 1", "B[0, i] = A[0, i - 1]", "C[0, i] = B[0, i + 1]", "A[1, i] = C[0, i]")
    ]
    study = fused(*loops)
    assert study._evaluation.runs[0].settled_text == "fuse:loops=1-2:1+3-4:1" and study.verify().same
    assert fused(*loops, text="fuse:loops=1-2+3-4").emit() == study.emit()
    assert "in a row: 1-4" in said(fused(*loops, text="fuse:loops=3-5"), "missed")


@pytest.mark.parametrize(
    ("loops", "cause"),
    [
        ((ROW + "A[0, i] = 1", ROW + "B[0, i] = A[0, i + 1]"), "before the store to A[0, i]"),
        ((ROW + "B[0, i] = A[0, i - 1]", ROW + "A[0, i] = 1"), "an anti dependence"),
        ((ROW + "A[0, i] = 1", ROW.replace("39", "38") + "B[0, i] = 1"), "other bounds or steps"),
        (("s = 0.0", ROW + "s += A[0, i]", ROW + "A[0, i] /= s"), "known only once an earlier one ends"),
        ((ROW + "A[0, i] = 1", "B[0, 1] = 2", ROW + "B[0, i] += 1"), "B[0, 1] (line 11) stands between them"),
        ((ROW + "if A[0, i] > 0: break", ROW + "B[0, i] = 1"), "can be left early"),
        ((ROW + "A[0, i] = 1",), "no two loops"),
    ],
)
def test_refusals_name_their_cause(fused, loops, cause):
    study = fused(*loops)
    assert cause in said(study, "missed") and study._evaluation.after is study._evaluation.before


@needs_clang
def test_pointers_that_overlap_get_the_original_loops(write):
    source = """void f(int n, int *a, int *b, int *c) {
      for (int i = 0; i < n; i++) b[i] = a[i] * 3;
      for (int i = 0; i < n; i++) c[i] += b[i] + i; }"""
    study = layoutviz.load(write("f.c", source), "f", {"n": 40})
    versions = [Native(study.emit()), Native(study.add_pass("fuse").emit())]
    assert "do not overlap" in said(study, "note") and "fails" not in said(study, "note")
    for n, b, c in ((40, 100, 200), (40, 100, 1), (40, 100, 101), (0, 100, 200), (-1, 100, 200)):
        memories = [np.arange(300, dtype=np.int32) for _ in versions]
        for native, memory in zip(versions, memories, strict=True):
            native.call("f", n, memory, memory[b:], memory[c:])
        assert np.array_equal(*memories)


def test_random_specs_keep_their_results(spec):
    seeds = some(range(30))
    assert checked_spec_rewrites(spec, seeds, fused=True) > len(seeds) / 2


@needs_clang
@pytest.mark.parametrize(("level", "seeds"), [("-O1", some(range(21))), ("-O0", some(range(21, 30)))])
def test_random_c_keeps_its_results(write, level, seeds):
    assert checked_c_rewrites(write, seeds, level, fused=True) > len(seeds) / 2


TEMPORARY = """void *malloc(unsigned long); void free(void *);
int f(int n, int rounds, int *a) {
  int *t = malloc(4 * n), sum = 0;
  for (int r = 0; r < rounds; r++) {
    %s for (int i = 0; i < n; i++) t[i] = a[i] * 3;
    for (int i = 0; i < n; i++) sum += t[i] ^ i;
  }
  %s free(t); return sum; }"""


@needs_clang
@pytest.mark.parametrize(
    ("parts", "is_stored"), [(("", ""), False), (("if (!r)", ""), True), (("", "sum += t[1];"), True)]
)
def test_a_temporary_is_no_longer_stored_unless_something_may_still_read_it(write, parts, is_stored):
    study = layoutviz.load(write("f.c", TEMPORARY % parts), "f", {"n": 40, "rounds": 3})
    versions = [Native(study.emit()), Native(study.add_pass("fuse").emit())]
    touched = {placed.name for placed in study._evaluation.after.trace.objects if placed.touched}
    assert said(study, "applied") and ("t" in touched) == is_stored
    assert len({native.call("f", 40, 3, np.arange(40, dtype=np.int32)) for native in versions}) == 1
    assert is_stored or study.verify().same
