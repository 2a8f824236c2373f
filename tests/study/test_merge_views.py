import numpy as np
import pytest

from layoutviz.study.views.arrays.picture import SCALAR, UNTOUCHED, array_map
from layoutviz.study.views.merge_groups import merge_groups
from support.studies import evaluate


def groups_of(evaluation, start=None):
    remarks = [remark for run in evaluation.runs for remark in run.remarks]
    return merge_groups(evaluation.before, evaluation.after, start, remarks=remarks)


@pytest.mark.parametrize("start", [0, 7, 101, 350])
@pytest.mark.parametrize(("columns", "unroll"), [("1, 15", 4), ("14, 0, -1", 4), ("1, 15", 6)])
def test_each_execution_of_an_unrolled_access_finds_the_vector_that_covers_it(spec, start, columns, unroll):
    code = (
        f"for r in range(2):\n for i in range(5):\n  for j in range({columns}):\n   B[i, j] = A[i, j - 1] + A[i, j + 1]"
    )
    path = spec({"A": ("f32", [5, 16]), "B": ("f32", [5, 16])}, code)
    passes = ("padding:pad=3", f"load-merging:unroll={unroll}")
    groups = groups_of(evaluate(path, target="skylake", passes=passes), start)
    before, after = groups.before, groups.after
    for at, group in enumerate(before.group):
        if group == SCALAR:
            assert groups.reasons[before.reason[at]].cause == "remainder"
        else:
            (twin,) = np.flatnonzero(after.group == group)
            assert after.row[twin] <= before.row[at] < after.row[twin] + after.height[twin]
            assert (after.is_store[twin], groups.groups[group].bits) == (before.is_store[at], 8 * after.size[twin])
    counts = np.bincount(before.group[before.group != SCALAR])
    assert all(count <= group.members for count, group in zip(counts, groups.groups, strict=True))
    assert any(count == group.members for count, group in zip(counts, groups.groups, strict=True))


@pytest.mark.parametrize(
    ("between", "cause", "column"), [("x[k[0]] = 1", "may alias", 2), ("barrier()", "barrier", 0.5)]
)
def test_the_blocker_is_found_among_the_accesses_shown(spec, between, cause, column):
    path = spec({"x": ("f32", [4]), "k": ("i32", [1])}, f"s = x[0]\n{between}\ns = x[1]")
    groups = groups_of(
        evaluate(
            path,
            passes=("load-merging",),
            target="zen4",
            **{"grid": (1, 1, 1), "block": (1, 1, 1)} if cause == "barrier" else {},
        )
    )
    reason = groups.reasons[groups.before.reason[0]]
    assert (reason.cause, groups.before.blocker[0], groups.before.blocker[-1]) == (cause, column, column)
    assert path.read_text().split("\n")[reason.blocker_line - 1] == between


def test_the_array_map_shows_groups_pads_and_sets(spec):
    path = spec({"A": ("f32", [3, 10])}, "for i in range(2):\n for j in range(10):\n  s = A[i, j]")
    evaluation = evaluate(path, caches=("128:1:16",), passes=("padding:pad=2", "load-merging:unroll=4"))
    shown = array_map(evaluation.before, evaluation.after)
    assert shown.before.colours.values.tolist() == [[SCALAR] * 10] * 2 + [[UNTOUCHED] * 10]
    assert shown.after.colours.values[0].tolist() == [0] * 4 + [1] * 4 + [SCALAR] * 2 + [UNTOUCHED] * 2
    assert shown.after.grid.is_padding.tolist() == [[False] * 10 + [True] * 2] * 3
    sets = array_map(evaluation.before, evaluation.after, "A", "cache set").after.colours.values
    assert sets.ravel().tolist() == [element * 4 // 16 % 8 for element in range(36)]


@pytest.mark.parametrize(("shape", "order"), [([100_000_000], "C"), ([9000, 9000], "C"), ([300, 400, 500], "F")])
def test_the_array_map_of_a_huge_array_is_small(spec, shape, order):
    path = spec({"A": ("f32", shape, {"order": order})}, f"s = A[{', '.join('1' * len(shape))}]")
    stage = evaluate(path).before
    grid = array_map(stage, stage, colouring="merge group").after.grid
    assert grid.address.size < 4000
    element = np.ravel_multi_index(grid.subscripts(grid.rows[5], grid.columns[-1]), shape, order=order)
    assert grid.address[5, -1] - grid.address[0, 0] == 4 * element
