"""Data is converted to the type that the code reads, or refused; views that overlap are one object."""

import random
import subprocess
from pathlib import Path

import numpy as np
import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.readers.compiler import find_clang
from support.studies import by_object, needs_clang

pytestmark = needs_clang
GATHER = Path(__file__).parents[1] / "cases" / "gather.c"
INDICES = [7, 0, 100, 3]
SOURCE = """
struct edge { short kind; int to; double weight; };
struct pair { int from, to; };
struct graph { long n; unsigned short *next; };
#define WALK(name, parameter, index) \\
    void name(parameter, char *out) { for (int i = 0; i < 4; i++) out[(long)(index)] = 1; }
WALK(ints, const int *in, in[i])
WALK(floats, const float *in, in[i])
WALK(untyped, const void *in, ((const int *)in)[i])
WALK(flags, const _Bool *in, in[i] * 5)
WALK(edges, const struct edge *in, in[i].to + in[i].kind)
WALK(pairs, const struct pair *in, in[i].to)
WALK(member, const struct graph *in, in->next[i])
WALK(strided, const int *in, in[2 * i])
void shift(double *to, const double *from) {
    for (int j = 0; j < 30; j++)
        for (int i = 0; i < 30; i++) to[i * 512 + j + 1] = from[i * 512 + j] + 1;
}
void chase(int *to, const int *from, char *out) { to[0] = 9; out[from[1]] = 1; }
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The code as IR, with debug info and without."""
    folder = tmp_path_factory.mktemp("data")
    (folder / "k.c").write_text(SOURCE)
    for name, debug in (("named.ll", "-g"), ("bare.ll", "-g0")):
        subprocess.run([*find_clang(), "-S", "-emit-llvm", "-O1", debug, "k.c", "-o", name], cwd=folder, check=True)
    return {"named": folder / "named.ll", "bare": folder / "bare.ll"}


def stored_at(file, function, array, name="arg0"):
    study = layoutviz.load(file, function, data={name: array})
    return [offset for kind, _, offset, _ in by_object(study) if kind == "S"]


def records(*fields, **options):
    array = np.zeros(4, np.dtype(list(fields), **options))
    array["to"] = INDICES
    return array


@pytest.mark.parametrize("dtype", ["i8", "f8"])
def test_indices_of_any_type_give_the_same_misses(dtype):
    indices = np.random.default_rng(0).permutation(4096) * 16
    report = layoutviz.load(GATHER, args={"n": 4096}, data={"idx": indices.astype(dtype)}).report(classify=False)
    assert (report.exact, report.before.levels[0].misses) == (True, 4352)


@pytest.mark.parametrize(
    ("file", "function", "array"),
    [
        ("named", "ints", np.array(INDICES, "u1")),
        ("named", "ints", np.array(INDICES, ">i4")),
        ("named", "ints", np.array(INDICES, "<i4").view("V1")),
        ("named", "ints", INDICES),
        ("named", "floats", np.array(INDICES, ">i8")),
        ("named", "untyped", np.array(INDICES, "f4")),
        ("named", "edges", records(("kind", "i8"), ("to", "f4"), ("weight", "i1"))),
        ("named", "edges", records(("to", "i4"), ("weight", "f8"), ("kind", "i2"))),
        ("named", "edges", records(("k", "i2"), ("to", "i4"), ("w", "f8"), align=True).view("u1")),
        ("named", "pairs", np.array([[0, index] for index in INDICES])),
        ("named", "strided", np.repeat(INDICES, 2)[::2]),
        ("bare", "ints", np.array(INDICES, "f8")),
        ("bare", "edges", records(("kind", "i2"), ("to", "i4"), ("weight", "f8"), align=True)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_values_reach_the_code(files, file, function, array):
    assert stored_at(files[file], function, array) == INDICES


def test_truth_values_and_the_targets_of_members(files):
    assert stored_at(files["named"], "flags", np.array([1, 0, 0, 1])) == [5, 0, 0, 5]
    assert stored_at(files["named"], "ints", np.array([True, False, False, True])) == [1, 0, 0, 1]
    assert stored_at(files["named"], "member", np.array(INDICES), "in.next") == INDICES
    assert stored_at(files["bare"], "member", np.array([0, 1, 2, 65535]), "arg0[1]") == [0, 1, 2, 65535]


@pytest.mark.parametrize(
    ("file", "function", "array", "message"),
    [
        ("named", "ints", np.array([1.5] * 4), r"is float64, .* as int \(int32\), which cannot hold the value 1\.5"),
        ("named", "ints", np.array([1 << 31] * 4, "u4"), "is uint32, .*int32.* 2147483648"),
        ("named", "ints", np.array([np.nan] * 4), "the value nan"),
        ("named", "floats", np.array([0.1] * 4), "is float64, .*float32"),
        ("named", "floats", np.array([(1 << 24) + 1] * 4), "is int64, .*float32"),
        ("named", "flags", np.array([2] * 4, "u1"), "is uint8, .*bool"),
        ("named", "edges", np.zeros(8), "is float64, .* as edge; give a structured array"),
        ("named", "ints", np.arange(8)[::2], r"a view with the strides \(16,\)"),
        ("named", "ints", np.arange(4)[::-1], r"a view with the strides \(-8,\)"),
        ("named", "ints", np.array([None] * 4), "not an array of numbers"),
        ("bare", "ints", np.array([1 << 32] * 4), "is int64, .*int32"),
        ("bare", "edges", np.zeros(8), "is float64, .* as i16 and i32"),
        ("bare", "edges", records(("kind", "i8"), ("to", "f8")), "as i16 and i32"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_what_would_be_misread_is_refused(files, file, function, array, message):
    with pytest.raises(layoutviz.LayoutvizError, match=message):
        stored_at(files[file], function, array)


def test_a_spec_takes_values_in_any_type_and_order(spec, tmp_path, capsys):
    arrays = {"K": ("i16", [2, 2], {"strides": [-8, 2]}), "A": ("f32", [101])}
    path = spec(arrays, "for i in range(4): A[K[i // 2, i % 2]] = 1")
    np.save(tmp_path / "k.npy", np.asfortranarray(np.array(INDICES, ">f8").reshape(2, 2)))
    study = layoutviz.load(path, data={"K": tmp_path / "k.npy"})
    assert [offset // 4 for kind, _, offset, _ in by_object(study) if kind == "S"] == INDICES
    np.save(tmp_path / "a.npy", np.full(101, 0.1))
    assert main(["report", str(path), "--data", f"A={tmp_path / 'a.npy'}"]) == 1
    assert "A is float64, but the code takes it as float32" in capsys.readouterr().err


@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\x93NUMPY\x01\x00\x08\x00{'a': (\n", b"\x80\x04K\x01."])
def test_a_damaged_file_or_a_pickle_gets_one_message(write, start):
    with pytest.raises(layoutviz.LayoutvizError, match=r"a\.npy: this is not a \.npy file"):
        layoutviz.load("example:transpose", data={"A": write("a.npy", start)})


def test_a_native_run_gets_the_converted_data():
    """As 32-bit words, these doubles would be indices far outside `x`."""
    data = {"idx": np.array(INDICES, "f8"), "x": np.arange(101)}
    assert layoutviz.load(GATHER, args={"n": 4}, data=data).add_pass("lsr").verify().same


def test_overlapping_views_are_one_object_with_its_dependences():
    grid = np.zeros((128, 128))
    code = "for j in range(126):\n  for i in range(126):\n    left[i, j + 1] = right[i, j] + 1"
    study = layoutviz.load({"left": grid[:-1], "right": grid[1:]}, code=code).add_pass("interchange", order="i/j")
    report = study.report()
    assert [(found.name, found.bytes) for found in report.before.objects] == [("left", grid.nbytes)]
    assert report.before.levels[0].compulsory == 127 * 16
    assert [remark.kind for remark in study.remarks] == ["missed"]
    assert "That is a flow dependence" in study.remarks[0].message
    assert "left and right overlap in memory, so they are one object, called left." in report.notes


def test_random_views_keep_their_distances():
    memory, choose = np.zeros((12, 16), np.int32), random.Random(0)
    for _ in range(12):
        views = {"whole": memory.view(choose.choice(["i4", "u1", "f8"]))}
        for name in "ab":
            rows, columns = (slice(choose.randrange(1, 6), None, choose.choice([1, 2, -1])) for _ in range(2))
            views[name] = memory[rows, columns].transpose(choose.choice([(0, 1), (1, 0)]))
        code = "\n".join(f"{name}[1, 0]\n{name}[0, 1]" for name in views)
        addresses = layoutviz.load(dict(reversed(views.items())), code=code).trace().address
        real = [view[i:, j:].ctypes.data for view in views.values() for i, j in ((1, 0), (0, 1))]
        assert (addresses - addresses[0]).tolist() == [address - real[0] for address in real]


@pytest.mark.parametrize("dtype", ["i4", "i8"])
def test_a_store_through_one_pointer_is_read_through_the_other(files, dtype):
    memory = np.zeros(4, dtype)
    study = layoutviz.load(files["named"], "chase", data={"to": memory[1:], "from": memory})
    assert by_object(study) == [("S", "from", 4, 4), ("L", "from", 4, 4), ("S", "out", 9, 1)]
    assert "from and to overlap in memory, so they are one object, called from." in study.report().notes


@pytest.mark.parametrize("name", ["padding:pad=8", "interchange:order=i/j"])
def test_no_pass_tears_overlapping_views_apart(files, name):
    grid = np.arange(32.0 * 512).reshape(32, 512)
    code = "for j in range(30):\n  for i in range(30):\n    to[i, j + 1] = source[i, j] + 1"
    for study in (
        layoutviz.load({"to": grid[:-1], "source": grid[1:]}, code=code),
        layoutviz.load(files["named"], "shift", data={"to": grid[:-1], "from": grid[1:]}),
    ):
        study.add_pass(name)
        before, after = (np.unique(study.trace(side).address, return_counts=True)[1] for side in ("before", "after"))
        assert sorted(before) == sorted(after)  # as many elements are shared as before
        assert study.verify().same
