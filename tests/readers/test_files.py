import gzip
import importlib.util
import shutil

import numpy as np
import pytest

import layoutviz
from layoutviz.llvm.binding import parse_and_verify
from layoutviz.readers import compiler, recorded
from support.studies import DATA, by_object, needs_clang, rows

LACKEY = "==12== Lackey\nI  0400d7d4,8\n L 7ff0005c8,8\n M 0421c7f0,4\n\n S ffffffffff600000,1\n"
EXPECTED = [(False, 0x7FF0005C8, 8), (False, 0x421C7F0, 4), (True, 0x421C7F0, 4), (True, 0xFFFFFFFFFF600000 - 2**64, 1)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.trace", LACKEY),
        ("no_extension", LACKEY.replace("\n", "\r\n").strip()),
        ("b.trace", LACKEY.replace("\n", "\r")),
        ("a.gz", gzip.compress(LACKEY.encode(), mtime=0)),  # Its bytes name the case, so they must not vary.
        ("a.txt", LACKEY.encode("utf-16")),
    ],
)
def test_lackey_traces(write, monkeypatch, name, content):
    monkeypatch.setattr(recorded, "_BLOCK_BYTES", 46)
    study = layoutviz.load(write(name, content))
    assert rows(study.trace()) == EXPECTED
    report = study.add_pass("padding").report()
    assert (report.before.loads, report.before.levels[0].misses, report.after) == (2, 3, report.before)
    assert [remark.kind for remark in report.remarks] == ["missed"]


def test_dinero_traces(write):
    assert rows(layoutviz.load(write("a.din", "2 400\n0 1003 comment\n1 0x2000\n")).trace()) == [
        (False, 0x1000, 4),
        (True, 0x2000, 4),
    ]
    assert rows(layoutviz.load(write("b.din", "i 400 4\nr 1003 10\nw 2000 1\n")).trace()) == [
        (False, 0x1003, 16),
        (True, 0x2000, 1),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LACKEY + " L 12g4,8\n", ":7: not a line of a Lackey trace"),
        (gzip.compress(LACKEY.encode(), mtime=0)[:30], "damaged"),
        ("I  0400d7d4,8\n", "no loads"),
    ],
)
def test_bad_traces(write, content, message):
    with pytest.raises(layoutviz.LayoutvizError, match=message):
        layoutviz.load(write("a.trace", content)).report()


def test_bitcode_and_resaved_text_read_like_the_original(write):
    text = (DATA / "transpose_O0.ll").read_text()
    variants = {
        "a.bc": parse_and_verify(text.encode()).as_bitcode(),
        "A.LL": text.encode("utf-16"),
        "plain": text.replace("\n", "\r\n"),
    }
    for name, content in variants.items():
        assert by_object(layoutviz.load(write(name, content), args={"arg0": 2}))[2:4] == [
            ("L", "in", 8, 8),
            ("S", "out", 16, 8),
        ]


def test_a_vtable_from_llvm_14(write):
    text = """@table = constant { [2 x i8*] } zeroinitializer
    define void @f(i8*** %p) {
      store i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1), i8*** %p
      ret void
    }"""
    assert by_object(layoutviz.load(write("a.ll", text))) == [("S", "p", 0, 8)]


@needs_clang
def test_macros_headers_and_levels_reach_the_compiler(write, tmp_path):
    (tmp_path / "my headers").mkdir()
    write("my headers/size.h", "#define COUNT (2 * HALF)")
    path = write("-odd name.c", '#include "size.h"\nvoid f(int *a) { for (int i = 0; i < COUNT; i++) a[i] += a[i]; }')
    flags = [f"-I{tmp_path / 'my headers'}", "-DHALF=5"]
    assert [layoutviz.load(path, compiler_flags=[*flags, level]).report().before.loads for level in ("-O0", "-O1")] == [
        20,
        10,
    ]
    with pytest.raises(layoutviz.LayoutvizError, match=r"odd name\.c:1: 'size\.h' file not found"):
        layoutviz.load(path)
    with pytest.raises(layoutviz.LayoutvizError, match="not a compiler flag that can be passed on"):
        layoutviz.load(path, compiler_flags=["-fplugin=x.so"])


@needs_clang
def test_opencl_c_opens(write):
    study = layoutviz.load(
        write("k.cl", "kernel void k(global float4 *a) { a[get_global_id(0) + 2].xyzw *= 2; }"), grid=1, block=1
    )
    assert by_object(study) == [("L", "a", 32, 16), ("S", "a", 32, 16)]
    assert study.report().target == "nvidia-a100"


def test_finding_a_compiler(write, monkeypatch):
    monkeypatch.setattr(shutil, "which", {"clang-17": "/bin/clang-17", "clang-15": "/bin/clang-15"}.get)
    assert compiler.find_clang() == ["/bin/clang-17"]
    monkeypatch.setattr(shutil, "which", {}.get)
    monkeypatch.setattr(importlib.util, "find_spec", {"ziglang": True}.get)
    assert compiler.find_clang()[-2:] == ["ziglang", "cc"]
    monkeypatch.setattr(importlib.util, "find_spec", {}.get)
    with pytest.raises(layoutviz.LayoutvizError, match=r"apt install clang.*\[c\]"):
        layoutviz.load(write("a.c", "void f(void) {}"))


@pytest.mark.parametrize(
    "view", [lambda a: a, lambda a: a.T, lambda a: a[:, :5], lambda a: a[::2, 1::3], lambda a: a[::-1].T], ids=range(5)
)
def test_numpy_arrays_keep_their_strides(view):
    array = view(np.zeros((6, 8), np.float32))
    code = f"for i in range({array.shape[0]}):\n for j in range({array.shape[1]}):\n  A[i, j] = 1"
    addresses = layoutviz.load({"A": array}, code=code).trace().address
    assert (addresses - addresses[0]).tolist() == [np.dot(index, array.strides) for index in np.ndindex(array.shape)]


def test_numpy_records_and_contents():
    records = np.zeros(4, np.dtype([("tag", "i1"), ("value", "f8")], align=True))
    study = layoutviz.load(
        {"R": records, "order": np.array([3, 1, 0, 2])[::-1]},
        args={"n": 2},
        code="for i in range(n): R[order[i]].value = 0",
    )
    assert [offset for _, name, offset, _ in by_object(study) if name == "R"] == [40, 8]
    assert study.report().exact


def test_a_padded_numpy_view_gives_a_pointer_argument_its_shape():
    study = layoutviz.load(DATA / "transpose_O0.ll", args={"n": 4}, data={"in": np.zeros((9, 4))})
    assert [(found.shape, found.bytes) for found in study.report().before.objects] == [([9, 4], 288), ([4, 4], 128)]
