"""`interchange`: the order that it picks, what it refuses, and that results stay the same for any caller."""

import random
from collections import Counter

import numpy as np
import pytest

import layoutviz
from support.depth import some
from support.loop_passes import PRODUCT, SMALL_CACHE, SQUARES, checked_c_rewrites, checked_spec_rewrites, misses, said
from support.native import Native
from support.studies import by_object, needs_clang

COLUMNS = "for j in range(1, 39):\n    for i in range(1, 39):\n        "


@pytest.fixture
def interchanged(spec):
    def load(code, text="interchange", arrays=SQUARES):
        return layoutviz.load(spec(arrays, code), caches=SMALL_CACHE).add_pass(text)

    return load


def test_a_given_order_gives_the_trace_of_the_loops_written_that_way(interchanged):
    triangle = interchanged(
        "for i in range(9):\n    for j in range(8, i, -1):\n        A[j, i] = B[i, j]", "interchange:order=j/i"
    )
    trace = by_object(triangle)
    by_hand = interchanged("for j in range(8, 0, -1):\n    for i in range(j):\n        A[j, i] = B[i, j]")
    assert trace == by_object(by_hand, "before")


def test_a_product_with_a_running_sum_gets_unit_strides(interchanged):
    study = interchanged(PRODUCT)
    before, after = misses(study)
    assert after < before / 4 and study.verify().same
    run = study._evaluation.runs[0]
    assert run.settled_text == "interchange:order=i/k/j"
    orders, dependences = run.exhibits
    costs = {row.cells[0]: row.cells[2] for row in orders.rows}
    assert len(costs) == 6 and costs["i, k, j"] < costs["i, j, k"]
    assert {row.cells[-1] for row in dependences.rows} == {"(0, 0, <)"}
    assert "in the order k, j, outermost first" in run.changes[0].words


def test_access_ids_survive(interchanged):
    evaluation = interchanged(COLUMNS + "A[i, j] = B[i, j] + C[i, j - 1]")._evaluation
    before, after = (
        Counter({(site.instruction.access_id, site.instruction.source_text): count for site, count in zip(stage.trace.sites, stage.trace.site_counts, strict=True)})
        for stage in (evaluation.before, evaluation.after)
    )  # fmt: skip
    assert evaluation.after is not evaluation.before and before == after and len(before) == 3


def test_the_default_leaves_a_good_order_and_a_repeating_loop_alone(interchanged):
    study = interchanged(
        "for again in range(3):\n    for i in range(40):\n        for j in range(40):\n            A[i, j] += 1"
    )
    assert "no other order is faster" in said(study, "missed")
    assert study._evaluation.after is study._evaluation.before


def test_each_nest_gets_its_own_order(interchanged):
    code = COLUMNS + "A[i, j] = 1\n" + COLUMNS + "B[j, i] = 2\n" + COLUMNS + "C[i, j] = A[i, j] + i"
    study = interchanged(code)
    assert said(study, "applied").count("j, i became i, j") == 2
    assert study._evaluation.runs[0].settled_text == "interchange:order=i/j@1+i/j@3" and study.verify().same
    assert interchanged(code, "interchange:order=i/j@1+i/j@3").emit() == study.emit()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            COLUMNS + "A[i, j] = A[i + 1, j - 1]",
            "running the load of A[i + 1, j - 1] (line 11) before the store to A[i, j] (line 11), which may use the "
            "same bytes. That is a flow dependence, with direction (<, >) in (j, i), distance (1, -1)",
        ),
        (COLUMNS + "A[i * j % 40, 0] = i", "with direction (<, >)"),
        (COLUMNS + "if A[i, j] > 0: break\n        B[i, j] = 1", "the loop over i can be left early (line 11)"),
        ("s = 0.0\n" + COLUMNS + "s += A[i, j]\nB[0, 0] = s", "would round differently"),
        (
            "s = 0\n" + COLUMNS + "s = s * 3 + i\n        B[i, j] = s",
            "needs the variable s (line 12) from the one before",
        ),
        ("for j in range(6):\n    for i in range(j * j):\n        A[i, j] = 1", "linear in the outer indices"),
        (
            COLUMNS + "A[i, j] = B[0, j]\n    B[0, j + 1] = A[5, j]",
            "their own loops could change the results",
        ),
        ("for j in range(9):\n    t = A[0, j]\n    for i in range(9):\n        A[i, j] /= t", "may overwrite it"),
        (
            PRODUCT.replace("= total", "+= total").replace("i", "x").replace("k", "i").replace("xn", "in"),
            "is in the way",
        ),
    ],
)
def test_refusals_name_their_cause(interchanged, code, cause):
    study = interchanged(code, "interchange:order=i/j")
    assert cause in said(study, "missed")
    assert study._evaluation.after is study._evaluation.before


@pytest.mark.parametrize(
    ("order", "cause"), [("x/y", "The code has loops over j, i."), ("i/i", "each once"), ("i", "at least two")]
)
def test_a_wrong_order_is_explained(interchanged, order, cause):
    assert cause in said(interchanged(COLUMNS + "A[i, j] = 1", f"interchange:order={order}"), "missed")


def test_a_barrier_keeps_its_loops(spec):
    path = spec(SQUARES, COLUMNS + "A[i, j] = local_id(0)\n        barrier()")
    study = layoutviz.load(path, target="nvidia-a100", grid=1, block=32).add_pass("interchange:order=i/j")
    assert "synchronises with other threads" in said(study, "missed")


BY_COLUMNS = "for (int j = 0; j < n; j++) for (int i = 0; i < n; i++)"


@needs_clang
@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("((volatile int *)a)[i*n + j] = 1;", "is volatile"),
        ("__atomic_fetch_add(a + i*n + j, 1, __ATOMIC_RELAXED);", "is atomic"),
        ("a[i*n + j] = other(i);", "the call to other (line 2) may touch any memory"),
        ("a[i*n + j] = log(i + 1.5);", "sets errno"),
        ("a[b[i*n + j]] = i;", "is not linear in the indices"),
    ],
)
def test_refusals_in_c(write, statement, cause):
    path = write(
        "f.c", f"int other(int); double log(double);\nvoid f(int n, int *a, int *b) {{ {BY_COLUMNS} {statement} }}"
    )
    assert cause in said(layoutviz.load(path, "f", {"n": 8}).add_pass("interchange:order=i/j"), "missed")


@needs_clang
def test_pointers_that_overlap_get_the_original_loops(write):
    path = write("f.c", f"void f(int n, int *a, int *b) {{ {BY_COLUMNS} a[i*n + j] = b[i*n + j] * 3 + i; }}")
    apart = layoutviz.load(path, "f", {"n": 40}, caches=SMALL_CACHE).add_pass("interchange")
    assert misses(apart)[1] == 200 and "do not overlap" in said(apart, "note") and "fails" not in said(apart, "note")
    close = layoutviz.load(path, "f", {"n": 40}, place={"a": 0x10000000, "b": 0x10000000 + 39 * 4})
    original = close.emit()
    assert "a and b overlap in memory" in said(close.add_pass("interchange:order=i/j"), "note")
    assert by_object(close) == by_object(close, "before")
    assert close.report().after.levels[0].by_access
    results = []
    for ir in (original, apart.emit()):
        results.append(memory := np.arange(2000, dtype=np.int32))
        Native(ir).call("f", 40, memory, memory[39:])
    assert np.array_equal(*results)


@needs_clang
def test_it_says_when_the_given_arguments_fail_its_test(write):
    path = write("f.c", f"void f(int n, int p, int *a) {{ {BY_COLUMNS} a[i*p + j] = i; }}")
    notes = [
        said(layoutviz.load(path, "f", {"n": 9, "p": p}).add_pass("interchange:order=i/j"), "note") for p in (9, 8)
    ]
    assert ["n <= p" in note for note in notes] == [True, True]
    assert ["fails" in note for note in notes] == [False, True]


@needs_clang
@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_bounds_and_bases_in_a_struct_are_read_only_where_the_original_read_them(write, level):
    source = """struct image { int width, height; float *data; };
    void f(int n, struct image *to) { for (int x = 0; x < n; x++) for (int y = 0; y < to->height; y++) to->data[y * to->width + x] += y; }"""
    study = layoutviz.load(write("f.c", source), "f", {"n": 4}, compiler_flags=[level]).add_pass(
        "interchange:order=y/x"
    )
    assert "n <= to->width" in said(study, "note")
    native, pixels = Native(study.emit()), np.zeros((3, 5), np.float32)
    native.call("f", 0, None)
    native.call("f", 4, np.array([5 + (3 << 32), pixels.ctypes.data]))
    assert pixels.tolist() == [[y] * 4 + [0] for y in range(3)]


@needs_clang
@pytest.mark.parametrize(
    "update", ["s += a[i*n + j];", "if (a[i*n + j] > s) s = a[i*n + j];", "if (a[i*n + j] & 1) s ^= i;"]
)
def test_integer_reductions_may_be_reordered(write, update):
    path = write("f.c", f"int f(int n, int *a) {{ int s = 1; {BY_COLUMNS} {update} return s; }}")
    study = layoutviz.load(path, "f", {"n": 39}, caches=SMALL_CACHE).add_pass("interchange")
    assert said(study, "applied") and study.verify().same


def test_random_specs_keep_their_results_in_every_legal_order(spec):
    assert checked_spec_rewrites(spec, range(30), tiled=False) > 25


@needs_clang
@pytest.mark.parametrize(("level", "seeds"), [("-O1", range(20)), ("-O0", range(20, 28))])
def test_random_c_keeps_its_results_in_every_legal_order(write, level, seeds):
    assert checked_c_rewrites(write, seeds, level, tiled=False) > len(seeds) / 2


@pytest.mark.parametrize("seed", some(range(4)))
def test_it_composes_with_the_other_passes(spec, seed):
    passes = ["interchange:order=i/k/j", "tile:size=7", "padding:pad=3", "lsr", "gep-lowering", "load-merging:unroll=2"]
    study = layoutviz.load(spec(SQUARES, PRODUCT.replace("40", "17")))
    for text in random.Random(seed).sample(passes, len(passes)):
        study.add_pass(text)
    assert study.verify().same
