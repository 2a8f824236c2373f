"""The loop passes inside parallel regions: what they and their patches compute, and their refusals."""

import subprocess

import pytest

import layoutviz
from layoutviz.readers.compiler import find_clang
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.verify import compare_once
from layoutviz.study.patches.patch import NoPatch
from support.depth import only_when_thorough
from support.loop_patches import patched_text
from support.openmp import needs_openmp
from support.studies import needs_clang

pytestmark = needs_clang
PRODUCT = """
#pragma omp parallel for private(j, k)
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) {
      int sum = 0;
      for (k = 0; k < n; k++) sum += a[i * n + k] * a[k * n + j];
      b[i * n + j] = sum;
    }
"""
# Each column's result depends on the order of its rows, and on no other thread's coming between them.
COLUMNS = """
#pragma omp parallel for private(i) SCHEDULE
  for (j = 1; j < n; j++)
    for (i = 0; i < n; i++) b[j] = b[j] * 3 % 1000 + a[i * n + j];
"""
STEPS = """
#pragma omp parallel
  for (int step = 0; step < 3; step++) {
#pragma omp for
    for (int j = 1; j < n - 1; j++)
      for (int i = 0; i < n; i++) b[i * n + j] = (a[i * n + j - 1] + a[i * n + j + 1]) % 100;
#pragma omp single
    for (int at = 0; at < n * n; at++) a[at] = b[at];
  }
"""
MAIN = """
#include <stdio.h>
int main(void) {
  static int a[5000], b[5000];
  unsigned hash = 0;
  for (int n = 0; n < 70; n += 3) {
    for (int at = 0; at < 5000; at++) a[at] = at * 7 % 13, b[at] = 0;
    f(n, a, b);
    for (int at = 0; at < 5000; at++) hash = hash * 31 + b[at];
  }
  printf("%u", hash);
}
"""


def function(loops):
    return f"void f(int n, int *a, int *b) {{\n  int i, j, k;{loops}}}\n"


def study_of(write, loops, *passes):
    study = layoutviz.load(write("f.c", function(loops)), "f", {"n": 24}, threads=3)
    for text in passes:
        study.add_pass(text)
    return study


def printed(write, source, *flags):
    path = write("whole.c", source + MAIN)
    subprocess.run([*find_clang(), *flags, path, "-o", path.with_suffix("")], check=True)
    environment = {"OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
    return subprocess.run([path.with_suffix("")], capture_output=True, check=True, env=environment).stdout


def thorough(*values):
    return pytest.param(*values, marks=only_when_thorough)


@needs_openmp
@pytest.mark.parametrize(
    ("loops", "text", "has"),
    [
        thorough(PRODUCT, "tile:sizes=i:4/k:8/j", "parallel for private(j, k) private(i)\n    for (long long i_tile"),
        (COLUMNS.replace("SCHEDULE", ""), "interchange:order=i/j", "for schedule(static) nowait\n      for (j = 1"),
        thorough(PRODUCT, "interchange:order=k/j", "for (k = 0; k < n; k++)\n        for (j = 0;"),
        thorough(PRODUCT, "tile:sizes=i/k:8/j:8", "for schedule(static) nowait"),
        thorough(COLUMNS.replace("SCHEDULE", "schedule(static, 4)"), "interchange:order=i/j", "(static, 4) nowait"),
        thorough(STEPS, "interchange:order=i/j", "#pragma omp barrier"),
    ],
    ids=range(6),
)
def test_the_pass_and_its_patch_compute_what_one_thread_does(write, loops, text, has):
    study = study_of(write, loops, text)
    patched = patched_text(study)
    assert has in patched
    expected = printed(write, function(loops))
    assert printed(write, patched, "-fopenmp") == expected
    assert compare_once(Inputs(study._evaluation), 20) is None


@pytest.mark.parametrize(
    ("loops", "text", "cause"),
    [
        (COLUMNS.replace("SCHEDULE", "").replace("b[j] = b[j] * 3 % 1000 +", "\n#pragma omp critical\n*b +="),
         "interchange:order=i/j", "`omp critical` (line 6) synchronises"),
        thorough(STEPS, "interchange:order=j/step", "synchronises with other threads"),
        thorough(COLUMNS.replace("private(i) SCHEDULE", "collapse(2)"), "interchange", "as by `collapse`"),
        thorough(COLUMNS.replace("SCHEDULE", "") * 2, "fuse", "All threads wait between"),
    ],
    ids=range(4),
)  # fmt: skip
def test_nothing_moves_across_what_makes_threads_wait(write, loops, text, cause):
    remarks = study_of(write, loops, text).remarks
    assert {remark.kind for remark in remarks} == {"missed"} and any(cause in remark.message for remark in remarks)


@only_when_thorough
def test_a_loop_whose_iterations_go_to_any_thread_does_not_move_inwards_in_the_source(write):
    with pytest.raises(NoPatch, match="only a static schedule"):
        patched_text(study_of(write, COLUMNS.replace("SCHEDULE", "schedule(dynamic, 4)"), "interchange:order=i/j"))


def test_the_threads_of_a_prange_share_its_tiles(spec):
    code = "for i in prange(16):\n  for j in range(16):\n    B[j, i] = A[i, j]"
    study = layoutviz.load(spec({"A": ("f64", [16, 16]), "B": ("f64", [16, 16])}, code)).add_pass("tile:size=2")
    assert "for i_tile in prange(0, 16, 2):\n  for j_tile in range(0, 16, 2):\n    for i in range(" in patched_text(
        study
    )


def test_accesses_read_as_the_user_wrote_them(write):
    source = """#include <stdatomic.h>
struct { atomic_long bytes; } used[4];
long total;
void f(int n, const int *v) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    atomic_fetch_add(&used[i % 4].bytes, v[i]);
#pragma omp critical
    total++;
  }
}
"""
    side = layoutviz.load(write("f.c", source), "f", {"n": 8}).report().before
    operations = {access.access: access.operation for access in side.accesses}
    lock = "the lock of `omp critical`"
    assert operations.keys() == {"n", "v", "v[i]", "used[i % 4].bytes", "total", lock, "OpenMP's variables"}
    assert operations[lock] == "lock"
    assert not any(".omp" in placed.name for placed in side.objects)
