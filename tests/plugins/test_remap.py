import pickle
import random
from itertools import product

import numpy as np
import pytest

import layoutviz
from layoutviz.plugin.layouts import remap
from layoutviz.study.accesses.labels import site_labels
from layoutviz.study.views.arrays.picture import array_map
from layoutviz.study.views.step.step_names import Names
from support.depth import some
from support.layouts import changed, offsets_in, said
from support.native import Native


def remapped(file, mapping, name="A", scope="legal", **settings):
    return changed(file, lambda context: remap(context, context.arrays[name], mapping, scope=scope), **settings)


def random_mapping(rng, rows, columns):
    """One-to-one steps, one after another. They work on numbers as on symbols."""
    k, size = rng.randint(1, 5), rng.choice([2, 3, 4])
    steps = [
        lambda i, j: (i, (j - k * i) % columns),
        lambda i, j: ((i + j * j) % rows, j),
        lambda i, j: (rows - 1 - i, j),
        lambda i, j: (i, (j + (k - 3 * i) // size) % columns),
        lambda i, j: ((i + (~j >> 1)) % rows, j),
    ]
    endings = [
        lambda i, j: (j, i),
        lambda i, j: (i, j ^ (i & 3)),
        lambda i, j: (i // size, j // size, i % size, j % size),
        lambda i, j: (i << 4 | j) * 2 + 1,
    ]
    chosen, last = rng.choices(steps, k=rng.randint(0, 3)), rng.choice(endings)

    def mapping(i, j):
        for step in chosen:
            i, j = step(i, j)
        return last(i, j)

    return mapping


@pytest.mark.parametrize("seed", some(range(16)))
def test_any_mapping_gives_the_plain_addresses_and_the_same_results(seed, spec):
    rng = random.Random(seed)
    rows, columns, order = rng.randint(3, 12), rng.randint(3, 12), rng.choice("CF")
    mapping = random_mapping(rng, rows, columns)
    other = rng.choice([f"{rows - 1} - i, j", f"i // 2, (i + j) % {columns}", "1, 2", f"i * j % {rows}, j"])
    code = f"for j in range({columns}):\n  for i in range({rows}):\n    A[i, j] = 3 * A[{other}] + i"
    before, after, context = remapped(spec({"A": ("i32", [rows, columns], {"order": order})}, code), mapping)
    assert said(context._remarks, "applied")

    cells = list(product(range(rows), range(columns)))
    new = np.array([np.atleast_1d(mapping(i, j)) for i, j in cells])
    shape = tuple(new.max(axis=0) + 1)
    slot = dict(zip(cells, np.ravel_multi_index(new.T, shape, order=order).tolist(), strict=True))
    start = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns) * 7
    expected, touched = start.astype(np.int64), []
    for j, i in product(range(columns), range(rows)):
        source = eval(other, {"i": i, "j": j})
        expected[i, j] = (3 * expected[source] + i + 2**31) % 2**32 - 2**31
        touched += [4 * slot[source], 4 * slot[i, j]]
    assert offsets_in(after, "A") == touched

    layout = pickle.loads(pickle.dumps(after.kernel.setup("A").layout))
    assert {layout} == {after.arrays["A"].layout}
    assert layout.unpadded_offset(np.array(touched)).tolist() == offsets_in(before, "A")

    names = {"np": np, "A": start}
    exec(context._changes[0].numpy, names)
    native = Native(after.text.replace("internal ", ""))
    memory = native.array("A", np.int32, int(np.prod(shape)))
    memory[:] = names["new"].reshape(-1, order=order)
    native.call(after.kernel.function.name)
    assert [memory[slot[cell]] for cell in cells] == expected.reshape(-1).tolist()


@pytest.fixture
def square(spec):
    return spec({"A": ("i32", [8, 8])}, "for i in range(8):\n  for j in range(8):\n    A[i, j] = A[j, i]")


@pytest.mark.parametrize(
    ("mapping", "reason"),
    [
        (lambda i, j: i + j, "gives [0][1] and [1][0] the same place"),
        (lambda i, j: (i, j - 1), "gives [0][0] the index -1"),
        (lambda i, j: i << 20 | j, "spreads its 64 elements over"),
        (lambda i, j: (i << 70) % 3, "may overflow"),
    ],
)
def test_a_bad_mapping_changes_nothing(square, mapping, reason):
    before, after, context = remapped(square, mapping)
    assert after is before and reason in said(context._remarks, "missed")


@pytest.mark.parametrize("mapping", [lambda i, j: j if i else 0, lambda i, j: i == j, lambda i, j: i // j, min])
def test_an_index_cannot_be_tested_or_divided_by(square, mapping):
    with pytest.raises(TypeError):
        remapped(square, mapping)


def test_given_and_invented_data_follow_their_elements(spec, tmp_path):
    code = "for i in range(8):\n  for j in range(8):\n    B[A[i, j]] = 1"
    file, values = spec({"A": ("i32", [8, 8]), "B": ("i32", [64])}, code), np.arange(64).reshape(8, 8) * 5 % 64
    np.save(tmp_path / "a.npy", values)
    _, after, _ = remapped(file, lambda i, j: (j, 2 * i), data={"A": str(tmp_path / "a.npy")})
    assert offsets_in(after, "B") == (4 * values).reshape(-1).tolist()
    before, after, _ = remapped(file, lambda i, j: (j, 2 * i))
    assert offsets_in(after, "B") == offsets_in(before, "B") and len(set(offsets_in(after, "B"))) > 8


def test_the_views_and_the_predictor_see_through_it(square):
    before, after, context = remapped(square, lambda i, j: (j, 2 * i), caches=("64:1:16",))
    base, names = after.arrays["A"].address, Names.of(after, None)
    assert [names.element(base + 4 * slot) for slot in (15, 16, 17)] == ["A[0][1]", "A's padding", "A[1][1]"]
    assert site_labels(after) == site_labels(before)
    shown = array_map(before, after, "A", "misses", region=(0, 8, 0, 8)).after
    assert shown.grid.address[3, 1] == base + 4 * (15 + 6)
    assert shown.colours.values.sum() == after.counts()[0].misses and shown.words.all()
    assert context.predicted_cost() == after.cost != before.cost


FLAT = """
@A = {linkage} global [4 x [6 x i32]] [{rows}], align 16
declare void @use(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define i32 @f(i64 %row, i64 %column, ptr %other) {{
  %first = getelementptr [6 x i32], ptr @A, i64 %row, i64 %column
  %value = load i32, ptr %first
  {more}
  ret i32 %value
}}
"""


@pytest.fixture
def table(write):
    rows = ", ".join(f"[6 x i32] [{', '.join(f'i32 {6 * i + j}' for j in range(6))}]" for i in range(4))
    return lambda more="", linkage="internal": write("f.ll", FLAT.format(linkage=linkage, rows=rows, more=more))


def test_legal_code_is_right_for_indices_that_leave_their_row(table):
    _, after, _ = remapped(table(), lambda i, j: (j, i), args={"row": 1, "column": 2})
    native = Native(after.text)
    assert [native.call("f", 1, column, 0) for column in range(-6, 18)] == list(range(24))


@pytest.mark.parametrize(
    ("more", "linkage", "reason", "what_if_helps"),
    [
        ("", "", "other modules can see it", True),
        ("store ptr @A, ptr %other", "internal", "its address is stored", True),
        ("call void @use(ptr %first)", "internal", "passed to use", False),
        ("%pair = load <2 x i32>, ptr @A\n store <2 x i32> %pair, ptr %other", "internal", "covers 2 elements", False),
        ("call void @llvm.memcpy.p0.p0.i64(ptr %other, ptr @A, i64 %row, i1 0)", "internal", "only at run time", False),
    ],
)
def test_refusals(table, more, linkage, reason, what_if_helps):
    file, args = table(more, linkage), {"row": 1, "column": 2}
    before, after, context = remapped(file, lambda i, j: (j, i), args=args)
    missed = said(context._remarks, "missed")
    assert after is before and reason in missed and ("scope=what-if" in missed) == what_if_helps
    before, after, _ = remapped(file, lambda i, j: (j, i), scope="what-if", args=args)
    assert (after is not before) == what_if_helps


def test_a_wide_access_that_stays_whole_claims_only_its_new_alignment(table):
    more = "%at = getelementptr i32, ptr @A, i64 8\n %v = load <4 x i32>, ptr %at, align 16\n store <4 x i32> %v, ptr %other"
    _, after, _ = remapped(table(more), lambda i, j: 8 * i + j, args={"row": 1, "column": 2})
    out = np.zeros(4, np.int32)
    Native(after.text).call("f", 0, 0, out)
    assert out.tolist() == [8, 9, 10, 11]
    assert [load.align for load in after.kernel.function.instructions() if load.name == "v"] == [8]


def test_extents_from_arguments_are_not_built_in_silently():
    _, _, context = remapped("example:transpose-c", lambda i, j: (j, i), "out", "what-if", args={"n": 24})
    assert "out[24][24]; the code that owns it must give it just that shape" in said(context._remarks, "note")
    before, after, context = remapped("example:transpose-c", lambda i, j: (j, i), "out", "what-if")
    assert after is before and "a guess of n" in said(context._remarks, "missed")


@pytest.mark.parametrize(
    ("passes", "reason"),
    [(["swizzle", "padding:pad=1"], "already rearranged"), (["padding:pad=1", "swizzle"], "padded already")],
)
def test_pads_and_moves_exclude_each_other(passes, reason):
    study = layoutviz.load("lesson:banks").add_pass(passes[0]).add_pass(passes[1])
    assert reason in said(study.remarks, "missed")
