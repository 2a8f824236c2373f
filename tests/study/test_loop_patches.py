"""Patches for interchange, tiling and fusion: their text, when there is none, and what the patched code computes."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

import layoutviz
from layoutviz.study.patches.patch import NoPatch
from support.depth import only_when_thorough, some
from support.loop_passes import PRODUCT, SQUARES
from support.loop_patches import checked_c_patches, checked_spec_patches, compiled, patched_text
from support.native import Native
from support.studies import needs_clang

CASES = Path(__file__).parents[1] / "cases" / "advice"


@pytest.fixture
def patched(write):
    def patch(source, *passes, name="f.c", **arguments):
        study = layoutviz.load(write(name, source), "f", arguments)
        for text in passes:
            study.add_pass(text)
        return patched_text(study)

    return patch


@needs_clang
def test_headers_trade_places_with_their_pragmas_and_keep_macros_comments_and_tabs(patched):
    start = "#define N 40\nfloat A[N][N];\nvoid f(void)\n{\n\tint i, j;\n"
    old = "\tfor (j = 0; j < N; ++j)\n\t\t#pragma nounroll\n\t\tfor (i = j; i < N - 1; i++)\n\t\t\tA[i][j] *= 2; // twice\n}\n"
    new = "\t#pragma nounroll\n\tfor (i = 0; i < N - 1; i++)\n\t\tfor (j = 0; j <= i; ++j)\n\t\t\tA[i][j] *= 2; // twice\n}\n"
    assert patched(start + old, "interchange:order=i/j") == start + new


@needs_clang
def test_a_product_is_tiled_behind_a_test_and_is_right_for_any_caller(patched, write):
    source = """void f(int n, float *c, const float *a, const float *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 1;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum / 7;
    }
}
"""
    text = patched(source, "interchange:order=k/j", "tile:sizes=i/k:4/j:8", n=20)
    assert "c[i * n + j] += a[i * n + k] * b[k * n + j];" in text and "LIE_APART(c, c + (long long)n * n, a," in text
    versions = [Native(compiled(write(name, code), "-O2")) for name, code in (("old.c", source), ("new.c", text))]
    for n, a, b in ((13, 200, 400), (13, 168, 400), (9, 200, 1), (1, 200, 400), (0, 0, 0), (-2, 0, 0)):
        memories = [np.random.default_rng(1).random(600, np.float32) for _ in versions]
        for native, memory in zip(versions, memories, strict=True):
            native.call("f", n, memory, memory[a:], memory[b:])
        assert memories[0].tobytes() == memories[1].tobytes()


@needs_clang
def test_members_are_read_only_where_the_original_read_them(patched, write):
    source = """struct Image { int width, height; float *data; float &at(int y, int x) { return data[y * width + x]; } };
extern "C" void f(int n, Image *to) {
  for (int x = 0; x < n; x++) for (int y = 0; y < to->height; y++) to->at(y, x) += y;
}
"""
    text = patched(source, "interchange:order=y/x", name="f.cpp", n=4)
    assert "if (n > 0 && to->height > 0 && n <= to->width) {" in text
    Native(compiled(write("new.cpp", text))).call("f", 0, None)


@needs_clang
def test_a_running_minimum_is_stored_in_every_iteration(patched):
    source = """float cost[16][16], least[16];
void f(void) {
  for (int j = 0; j < 16; j++) {
    float best = 1e9f;
    for (int i = 0; i < 16; i++) if (cost[i][j] < best) best = cost[i][j];
    least[j] = best;
  }
}
"""
    body = "float best = least[j]; if (cost[i][j] < best) best = cost[i][j]; least[j] = best;"
    assert body in " ".join(patched(source, "interchange:order=i/j").split())


@needs_clang
def test_loops_with_labels_are_patched_and_no_label_stands_twice(patched, write):
    source = """void f(int n, float *a, float *b) {
  columns: for (int x = 0; x < n; x++)
    rows: for (int y = 0; y < n; y++) a[y * n + x] = b[y * n + x];
}
"""
    text = patched(source, "interchange:order=y/x", n=8)
    assert re.findall(r"(rows: )?for \(int (\w)", text) == [("", "y"), ("rows: ", "x"), ("", "x"), ("", "y")]
    compiled(write("new.c", text))


@needs_clang
def test_the_test_at_run_time_names_a_quotient_and_a_struct_that_is_passed_by_value(patched):
    source = """typedef struct { int width, height, pitch; float *data; } image;
void f(image im) {
  for (int x = 0; x <= im.width / 2; x++) for (int y = 0; y < im.height; y++) im.data[y * im.pitch + x] += y;
}
"""
    assert "(long long)(im.width / 2) + 1 <= im.pitch" in patched(source, "interchange:order=y/x")


@needs_clang
@pytest.mark.parametrize(
    ("loops", "cause"),
    [
        ("for (j = 0; j < 9; j++) for (i = 0; i < 9; i++) A[i][j] = 1; A[0][0] = i;", "the variable i"),
        ("#pragma omp simd\nfor (j = 0; j < 9; j++) for (i = 0; i < 9; i++) A[i][j] = 1;", "pragma at f.c:3"),
        ("for (j = 0; j < 9; j++) { t = j; for (i = 0; i < 9; i++) A[i][j] = t++; }", "the variable `t`"),
        # The optimiser hands the value on in a register, which the text does not.
        ("for (j = 0; j < 9; j++) { B[0] = j * 3; for (i = 0; i < 9; i++) A[i][j] = B[0]; }", "as they are written"),
    ],
)
def test_there_is_no_patch_where_the_text_would_mean_something_else(patched, loops, cause):
    with pytest.raises(NoPatch, match=cause):
        patched(f"int A[9][9], B[1];\nvoid f(void) {{ int i, j, t = 0;\n{loops}\n}}", "interchange:order=i/j")


def test_a_spec_keeps_its_running_sum_in_the_array(spec):
    text = patched_text(layoutviz.load(spec(SQUARES, PRODUCT)).add_pass("interchange:order=k/j"))
    assert (
        """for i in range(40):
    for j in range(40):
        C[i, j] = 0.0
    for k in range(40):
        for j in range(40):
            C[i, j] += A[i, k] * B[k, j]"""
        in text
    )


@pytest.mark.parametrize("in_a_row", [False, True])
def test_random_specs_keep_their_results(spec, write, in_a_row):
    seeds = some(range(18))
    assert checked_spec_patches(spec, write, seeds, in_a_row=in_a_row) > len(seeds) / 3


@needs_clang
@pytest.mark.parametrize("in_a_row", [False, True])
def test_random_c_keeps_its_results(write, in_a_row):
    seeds = some(range(21))
    assert checked_c_patches(write, seeds, in_a_row=in_a_row) > len(seeds) / 4


@needs_clang
def test_behind_a_test_a_temporary_becomes_a_variable(patched):
    source = """void *malloc(unsigned long); void free(void *);
void f(int n, float *out, const float *in) {
  float *twice = malloc(4 * n);
  for (int i = 0; i < n; i++) twice[i] = in[i] * 2;
  for (int j = 0; j < n; j++) out[j] = twice[j] * twice[j];
  free(twice);
}
"""
    assert "twice_element = in[i] * 2;\n      out[i] = twice_element * twice_element;" in patched(source, "fuse", n=9)


TWO_NESTS = """void f(int n, float *{restrict} a, float *{restrict} b) {{
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++) a[y * n + x] += x - b[y * n + x];
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++) b[y * n + x] *= a[y * n + x];
}}
"""


@needs_clang
@pytest.mark.parametrize(
    ("restrict", "passes", "counters"),
    [
        ("restrict", ["interchange:order=y/x", "fuse"], "y x"),
        ("restrict", ["interchange:order=y/x", "fuse", "tile:sizes=x:4/y:2"], "x_tile y_tile x y"),
        ("", ["fuse", "interchange:order=y/x"], "y x x y x y"),  # the original loops stay, behind one test
    ],
)
def test_a_later_pass_changes_the_loops_that_an_earlier_one_wrote(patched, write, restrict, passes, counters):
    source = TWO_NESTS.format(restrict=restrict)
    text = patched(source, *passes, n=12)
    assert re.findall(r"for \([a-z ]+ (\w+) =", text) == counters.split()
    versions = [Native(compiled(write(name, code))) for name, code in (("old.c", source), ("new.c", text))]
    for n, start_of_b in ((7, 100), (0, 100), (9, 100 if restrict else 3)):
        memories = [np.random.default_rng(1).random(200, np.float32) for _ in versions]
        for native, memory in zip(versions, memories, strict=True):
            native.call("f", n, memory, memory[start_of_b:])
        assert memories[0].tobytes() == memories[1].tobytes()


def test_a_spec_is_interchanged_and_then_fused(spec):
    nest = "for j in range(40):\n    for i in range(40):\n        {}\n"
    study = layoutviz.load(spec(SQUARES, nest.format("B[i, j] = A[i, j]") + nest.format("C[i, j] = B[i, j]")))
    text = patched_text(study.add_pass("interchange:order=i/j").add_pass("fuse"))
    assert (
        "for i in range(40):\n    for j in range(40):\n        B[i, j] = A[i, j]\n        C[i, j] = B[i, j]\n" in text
    )


def first_advice(name, **arguments):
    return layoutviz.load(CASES / name, args=arguments, target="zen5").advise().advice[0]


@needs_clang
@only_when_thorough
def test_three_loops_are_advised_to_become_one(tmp_path):
    advice = first_advice("three_loops.c", n=300, steps=100)
    assert advice.passes == ["fuse:search=true,loops=1-3:2"] and 1.3 < advice.predicted_speedup < 3  # it ran at 1.6×
    (tmp_path / "three_loops.c").write_bytes((CASES / "three_loops.c").read_bytes())
    diff = advice.patch.replace(advice.patch.split()[1].removeprefix("a/"), "three_loops.c")
    subprocess.run(["patch", "-p1"], input=diff.encode(), cwd=tmp_path, check=True)
    native, grids = Native(compiled(tmp_path / "three_loops.c")), np.random.default_rng(0).random((2, 49))
    assert native.call("largest_change", *grids, 7, 2) == abs(grids[0] - grids[1]).max()


@needs_clang
def test_a_triangle_gets_the_users_own_statement():
    study = layoutviz.load(CASES / "triangle.c", args={"n": 128}).add_pass("interchange")
    assert "  m[r * n + c] += m[r * n + k] * m[k * n + c];\n}" in patched_text(study)


@needs_clang
@only_when_thorough
def test_the_tiles_of_a_product_leave_its_inner_loop_long():
    advice = first_advice("matmul_ikj_500.c")
    loops = advice.passes[0].removeprefix("tile:sizes=").split("/")
    assert {"j", "j:64", "j:128", "j:256"} & set(loops) and "C[i][j]+=A[i][p]*B[p][j];" in advice.patch
