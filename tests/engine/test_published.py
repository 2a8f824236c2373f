"""Figures from CS:APP, from Morelli and Reineke's Dinero IV runs, and from timings of real chips."""

import numpy as np
import pytest

import layoutviz
from layoutviz.targets.catalogue import find_target

TRANSPOSE = "for i in range(N):\n  for j in range(N):\n    B[j, i] = A[i, j]"
BLOCKED = """
for ib in range(0, N, 8):
  for jb in range(0, N, 8):
    for i in range(ib, ib + 8):
      for j in range(jb, jb + 8):
        B[j, i] = A[i, j]"""
GEMM = """
for i in range(60):
  for j in range(70):
    C[i, j] *= 1.2
  for k in range(80):
    for j in range(70):
      C[i, j] += A[i, k] * B[k, j]"""


def figures(path, *caches, **more):
    return [
        (level.accesses, level.misses) for level in layoutviz.load(path, caches=caches, **more).report().before.levels
    ]


@pytest.mark.parametrize(
    ("code", "size", "expected"),
    [(TRANSPOSE, 32, (2048, 1180)), (TRANSPOSE, 64, (8192, 4720)), (BLOCKED, 32, (2048, 340))],
)
def test_cache_lab_transposes(spec, code, size, expected):
    path = spec({name: ("i32", ["N", "N"]) for name in "AB"}, code, {"N": size})
    assert figures(path, "1K:1:32") == [expected]


@pytest.mark.parametrize(("second", "misses"), [(32, 16), (48, 4)])
def test_dot_product_that_thrashes(spec, second, misses):
    path = spec({name: ("f32", [8]) for name in "xy"}, "s = 0\nfor i in range(8):\n  s += x[i] * y[i]")
    assert figures(path, "32:1:16", place={"x": 0, "y": second}) == [(16, misses)]


def test_polybench_gemm(spec):
    shapes = {"C": [60, 70], "A": [60, 80], "B": [80, 70]}
    assert figures(spec({name: ("f64", shape) for name, shape in shapes.items()}, GEMM), "32K:8:64") == [
        (1_352_400, 43_125)
    ]


@pytest.mark.parametrize(("size", "first", "second"), [(512, 277_984, 276_864), (513, 274_497, 26_423)])
def test_the_cliff_of_a_mirrored_swap_is_in_the_second_level(spec, size, first, second):
    code = "for i in range(N):\n  for j in range(N):\n    t = A[i, j]\n    A[i, j] = A[j, i]\n    A[j, i] = t"
    found = figures(spec({"A": ("i32", ["N", "N"])}, code, {"N": size}), "32K:8:64", "256K:8:64")
    assert [misses for _, misses in found] == [first, second]


def test_padding_cures_a_transpose():
    report = layoutviz.load("example:transpose", caches=["32K:8:64"]).add_pass("padding", pad=8).report()
    assert (report.before.levels[0].misses, report.after.levels[0].misses) == (73_728, 16_384)


@pytest.mark.parametrize(
    ("target", "hits"),
    [("skylake", [True, False, False]), ("zen1", [True, False, False]), ("golden-cove", [True, True, False])],
)
def test_chasing_lines_one_set_apart_matches_measured_latencies(target, hits):
    first = find_target(target).caches[0].short
    misses = [
        layoutviz.simulate(np.tile(np.arange(count) << 14, 50), [first]).levels[0].misses for count in (8, 12, 16)
    ]
    assert misses == [count if hit else 50 * count for count, hit in zip((8, 12, 16), hits, strict=True)]
