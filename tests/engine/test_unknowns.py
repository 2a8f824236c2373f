"""What the tracer does where the file does not say: pointers in memory, data, arguments, external calls."""

from functools import cache

import numpy as np
import pytest

import layoutviz
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from support.depth import only_when_thorough
from support.studies import DATA, by_object, needs_clang

pytestmark = needs_clang
SESSION = Session()  # so that each level is compiled once


@pytest.fixture(params=["-O0", "-O1", "-O3"])
def containers(request):
    @cache
    def report(function, **args):
        settings = Settings(str(DATA / "containers.cpp"), function, args, compiler_flags=(request.param,))
        return SESSION.evaluate(settings).report(classify=False)

    return report


def sizes(report):
    return {found.name: found.bytes for found in report.before.objects if found.address < 1 << 40}


def test_a_vector_is_one_buffer_whose_length_can_be_set(containers):
    assert sizes(containers("total", **{"v.data.length": 100})) == {"v": 16, "v.data": 800}
    assert sizes(containers("heights", **{"v.data.length": 100}))["v.data"] in (2392, 2400)
    assert sizes(containers("between", **{"first.length": 100})) == {"first": 400}
    assert "v.data.length was not given, so it is 4,096; set it with --arg" in containers("total").assumptions


def test_each_row_pointer_leads_to_an_object_of_its_own(containers):
    assert sizes(containers("scale_rows", n=3)) == {"rows": 24, "rows[0]": 24, "rows[1]": 24, "rows[2]": 24}
    nested = sizes(containers("columns", **{"m.data.length": 5, "m.data.data.length": 7}))
    assert [size for name, size in nested.items() if name.count("data") == 2] == [56] * 5


def test_sizes_in_a_struct_go_by_their_source_names(containers):
    report = containers("transpose", **{"a.rows": 20, "a.cols": 30, "b.cols": 20})
    shapes = {found.name: found.shape for found in report.before.objects}
    assert (shapes["a.data"], shapes["b.data"]) == ([20, 30], [30, 20])


@pytest.mark.parametrize("function", ["chain", "ring", pytest.param("tree", marks=only_when_thorough)])
def test_linked_structures_end(containers, function):
    report = containers(function)
    assert 200 < sum(found.count or 1 for found in report.before.objects) < 5000
    assert not report.exact


def test_two_buffers_that_are_compared_for_overlap_stay_two(containers):
    assert sizes(containers("smooth", steps=2, n=100)) == {"now": 400, "next": 400}


@pytest.fixture
def c(write):
    return lambda text, **settings: layoutviz.load(write("kernel.c", text), **settings)


@pytest.mark.parametrize(("storage", "n", "is_empty"), [("static", 64, True), ("", 0, True), ("", 64, False)])
def test_a_kernel_that_touches_no_memory_says_so(c, storage, n, is_empty):
    code = f"{storage} int a[64]; int f(int n) {{ int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }}"
    study = c(code, args={"n": n})
    assert (study.report().idle_loops is not None) == is_empty
    assert (study.advise().idle_loops is not None) == is_empty


GATHER = "void f(int n, int *at, float *x, float *y) { for (int i = 0; i < n; i++) y[i] = x[at[i]]; }"


def test_given_data_is_exact_and_invented_data_is_marked(c):
    given = c(GATHER, args={"n": 3}, data={"at": np.array([7, 0, 2], np.int32)})
    assert [offset for _, name, offset, _ in by_object(given) if name == "x"] == [28, 0, 8]
    assert given.report().exact
    invented = c(GATHER, args={"n": 300})
    assert "depend on at, which holds made-up data" in invented.report().assumptions[0]
    assert by_object(invented) == by_object(c(GATHER, args={"n": 300}))


def test_data_that_decides_no_access_is_not_needed(c):
    text = """struct S { int step; float sum; };
    __attribute__((noinline)) void set(struct S *s) { s->step = 3; }
    float f(int n, float *x) { struct S s; set(&s); float most = 0;
      for (int i = 0; i < n; i += s.step) { float v = x[i]; if (v > most) most = v; s.sum = v; } return most; }"""
    study = c(text, args={"n": 900}, compiler_flags=["-O0"])
    assert study.report().exact
    assert [offset for _, name, offset, _ in by_object(study) if name == "x"] == list(range(0, 3600, 12))


def test_invented_row_offsets_rise_and_invented_lists_end(c):
    csr = "void f(int n, int *start, double *v) { for (int r = 0; r < n; r++) for (int k = start[r]; k < start[r + 1]; k++) v[k] = r; }"
    for level in ("-O0", "-O2"):
        stores = [row[2] for row in by_object(c(csr, args={"n": 50}, compiler_flags=[level])) if row[0] == "S"]
        assert stores == sorted(set(stores))
        assert len(stores) > 100
    walk = "int next[500]; int f(int node) { int n = 0; for (; node >= 0; node = next[node]) n++; return n; }"
    visited = [row[2] for row in by_object(c(walk, args={"node": 1}, loop_limit=10**6))]
    assert len(set(visited)) == len(visited) > 1


def test_defaults_fit_the_code_and_are_shown(c):
    text = """double M[40][40];
    void f(int first, int n, int sweeps, double alpha) {
      for (int t = 0; t < sweeps; t++) for (int i = first; i < n; i++) for (int j = 0; j < n; j++) M[i][j] *= alpha; }"""
    report = c(text).report()
    assert report.arguments == {"first": 0, "n": 32, "sweeps": 4}
    assert len(report.assumptions) == 3


def test_an_unknown_call_is_an_assumption(c):
    report = c(
        "void log_row(double *); void f(double *a) { for (int i = 0; i < 900; i++) { a[i] = 0; log_row(a); } }"
    ).report()
    assert report.assumptions == ["log_row has no body here, so its own accesses are left out"]
    assert report.before.stores == 900


def test_a_whole_program_gets_an_object_for_each_allocation(c):
    text = """#include <stdlib.h>
    int main(void) { volatile double *grid = malloc(8000); volatile int *zeros = calloc(10, 4);
      for (int i = 0; i < 1000; i++) grid[i + zeros[i % 10]] = i; free((void *)grid); }"""
    report = c(text).report()
    assert (sizes(report), report.exact) == ({"grid": 8000, "zeros": 40}, True)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("for (unsigned char i = 0; i < 300; i++) a[i]++;", "does not seem to end"),
        ("for (unsigned i = 0; i != 2 * n + 1; i += 2) a[i & 7]++;", "does not seem to end"),
        ("for (int k = n; k; k = k * 3 | 1) a[k & 7]++;", "does not seem to end"),
        ("for (;;) {}", "does not seem to end"),
        ("a[100 / (n - 5)] = 1;", "division by zero"),
        ("if (n == 5) __builtin_abort(); a[0] = 1;", "stops by calling abort"),
        ("static int small[4]; small[n] = 1;", "reaches byte 23 of small, which has 16"),
        ("a[(int)(n * 1.5L)] = 1;", "x86_fp80 arithmetic"),
    ],
)
def test_what_cannot_be_traced_names_its_instruction_and_line(c, body, cause):
    with pytest.raises(layoutviz.LayoutvizError) as caught:
        c(f"void f(int n, int *a) {{\n{body}\n}}", args={"n": 5}, compiler_flags=["-O0"], loop_limit=10**6).report()
    assert cause in str(caught.value)
    assert "(at `" in str(caught.value)
    assert caught.value.line == 2


def test_a_long_loop_that_nears_its_end_is_not_given_up(c):
    text = "void f(int n, int *a) { for (int i = 0, k = 1; i < n; i++, k = k * 5 % 64) a[k]++; }"
    assert c(text, args={"n": 40_000}, loop_limit=10**5).report().before.stores == 40_000


@pytest.mark.parametrize(
    ("statement", "shape"),
    [
        ("a[i * m + j] = 0", [20, 48]),
        ("a[j * (n + 2) + i + 1] = 0", [48, 22]),
        ("for (int k = 0; k < 6; k++) a[(k * n + i) * m + j] += 1", [6, 20, 48]),
        ("((double (*)[64])a)[i][j] += 1", [20, 64]),
        ("for (int k = 0, at = j; k < n; k++, at += m) a[at] += i", [20, 48]),
        ("a[i + j] += 1", [67]),
    ],
)
@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_shapes_come_from_how_addresses_move(c, statement, shape, level):
    text = f"void f(int n, int m, volatile double *a) {{ for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) {statement}; }}"
    assert c(text, args={"n": 20, "m": 48}, compiler_flags=[level]).report().before.objects[0].shape == shape


def test_a_32_bit_target_wraps_at_32_bits(write):
    text = """target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"
    target triple = "riscv32-unknown-linux-gnu"
    define void @f(ptr %table, i64 %i) {
      %slot = getelementptr ptr, ptr %table, i64 %i
      %p = load ptr, ptr %slot
      %q = getelementptr i16, ptr %p, i32 -1
      store i16 0, ptr %q
      ret void
    }"""
    trace = layoutviz.load(write("f.ll", text), args={"i": (1 << 32) + 3}).trace()
    assert (trace.address.tolist(), trace.size.tolist()) == ([0x1000000C, 0x100012CE], [4, 2])


@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_globals_that_other_code_sets_count_as_not_given(c, level):
    text = "double *a; int n, start = 2; void f(void) { for (int i = start; i < n; i++) a[i] = i; }"
    guessed = c(text, compiler_flags=[level]).report()
    assert (guessed.arguments, guessed.exact, sizes(guessed)["a[0]"]) == ({"n": 4096}, False, 8 * 4096)
    assert c(text, args={"n": 9, "start": 5}, compiler_flags=[level]).report().before.stores == 4


def test_a_trace_names_the_guesses_that_it_rests_on(write):
    text = """int atoi(const char *); struct S { int side; float *data; };
    void f(int n, int m, int unused, struct S *s, int *at, char *text) {
      for (int i = 0; i < n + m + s->side + atoi(text); i++) s->data[at[i]] = unused; }"""
    settings = Settings(str(write("k.c", text)), args={"m": 3})
    assert SESSION.evaluate(settings).before.trace.guessed_inputs == ["n", "s.side", "text", "at"]
