import numpy as np
import pytest

import layoutviz
from layoutviz.llvm.binding import verify
from support import nests
from support.native import Native
from support.studies import by_object, spec_text

PARTICLE = '[structs.particle]\nx = "f32"\nalive = "i8"\nmass = "f64"\nv = { type = "f32", shape = [3] }'


def test_structs_orders_and_alignment_decide_addresses(spec):
    arrays = {"A": ("f64", [3, 3]), "B": ("f64", [3, "N + 1"], {"order": "F", "align": 64}), "P": ("particle", [3])}
    path = spec(arrays, "B[1, 2] += A[2][1] * P[2].mass + P[1].v[2]\nP[0] = P[1]", {"N": 3}, PARTICLE)
    study = layoutviz.load(path)
    assert by_object(study) == [
        ("L", "B", 56, 8), ("L", "A", 56, 8), ("L", "P", 72, 8), ("L", "P", 56, 4), ("S", "B", 56, 8),
        ("L", "P", 32, 32), ("S", "P", 0, 32),
    ]  # fmt: skip
    placed = [(found.name, found.address, found.bytes, found.shape) for found in study.report().before.objects]
    assert placed == [("A", 0x10000000, 72, [3, 3]), ("B", 0x10000080, 96, [3, 4]), ("P", 0x10001000, 96, [3])]


def test_without_a_kernel_each_array_is_walked_along_each_axis(spec):
    offsets = [offset for _, _, offset, _ in by_object(layoutviz.load(spec({"i": ("u8", [2, 3])})))]
    assert offsets == [0, 3, 1, 4, 2, 5, 0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    "code",
    [
        "for i in range(-7, 8):\n K[i + 7] = i // 3 * 10 + i % 3 + i // -2 + i % -5 + i // 4 + i % 8",
        "t = 0\nfor i in range(15):\n t += X[i] / 4\n X[i] = t // 0.75 + t % 0.5 + sqrt(abs(t)) - max(t, 1, i) + i ** 2",
        "for i in range(15):\n if 2 < K[i] <= 9 and X[i] > 0 or not i:\n  X[i] = -X[i] if i & 1 else min(i, 3)\n elif K[i]:\n  K[i] = ~K[i]",
        "for i in range(14, 0, -K[0] % 3 - 4):\n i = i // 2\n X[i], X[i + 1] = X[i + 1], X[i]\nK[i] = i << 2 | 1",
        "for i in range(7):\n w = Z[i] * (1 - 2j) / Z[i + 1]\n Z[i] += w\n X[i] = abs(w) + w.imag",
        "for i in range(15):\n U[i] = K[i] * 37 % 256\n K[i] = U[i] + int(X[i] * 9)",
    ],
)
def test_the_emitted_code_and_the_trace_follow_python(spec, code):
    random = np.random.default_rng(2)
    start = {"K": random.integers(0, 12, 15), "X": random.normal(size=15), "U": np.zeros(15, np.uint8)}
    start["Z"] = random.normal(size=15) + 1j
    study = layoutviz.load(spec({name: (values.dtype.name, [15]) for name, values in start.items()}, code), data=start)
    expected = {name: values.copy() for name, values in start.items()}
    assert by_object(study) == nests.run_in_python(code, expected)
    native = Native(study.emit())
    for name, values in start.items():
        native.array(name, values.dtype, 15)[:] = values
    native.call("kernel")
    for name, values in expected.items():
        np.testing.assert_allclose(native.array(name, values.dtype, 15), values, rtol=1e-12)


@pytest.mark.parametrize(
    ("spelling", "size"),
    [
        ("double", 8),
        ("np.float32", 4),
        ("unsigned short", 2),
        ("uint8_t", 1),
        ("complex128", 16),
        ("c64", 8),
        ("F16", 2),
    ],
)
def test_type_spellings(spec, spelling, size):
    assert layoutviz.load(spec({"A": (spelling, [1])})).trace().size.tolist() == [size]


def test_work_item_functions_and_spaces_lower_to_valid_ir(spec):
    arrays = {"G": ("f32", [64]), "T": ("f32", [8], {"space": "local"})}
    study = layoutviz.load(spec(arrays, "T[local_id(0)] = G[global_id(0) + group_id(1)]\nbarrier()"))
    verify(study.emit())
    assert "@T = addrspace(3) global [8 x float]" in study.emit()
    assert "call void @_Z7barrierj(i32 3)" in study.emit()
    assert not study.report().exact


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("for i in range(N + 1): A[i, 0] = 1", "in A[i, 0], the index i is 100, outside 0 to 99"),
        ("for j in range(N): A[5, j - 1] = 1", "the index j - 1 is -1"),
        ("for j in range(N): A[0, 2 * j] = 1", "the index 2 * j is 100"),
        ("A[1] = 0", "A takes 2 indices"),
        ("a[1, 1] = 0", "unknown array 'a'; did you mean 'A'?"),
        ("A[N / 2, 0] = 0", "must be a whole number"),
        ("A[k, 0] = 0", "unknown name 'k'"),
        ("s += 1", "s is used before it is assigned"),
        ("N = 3", "N is a parameter"),
        ("while True: pass", "not part of the kernel language"),
        ("import os", "not part of the kernel language"),
        ("open('x', 'w')", "unknown function 'open'"),
        ("for i in [1, 2]: pass", "range"),
        ("for i in range(0, 4, 0): pass", "cannot be 0"),
        ("A[9**9**9, 0] = 0", "does not fit"),
        ("A[1 // 0, 0] = 0", "by zero"),
        ("for i in range(3): A[1 // i, 0] = 0", "division by zero"),
        ("A[0, 0 = 1", "syntax error"),
    ],
)
def test_a_bad_kernel_is_refused_at_its_line(spec, code, cause):
    path = spec({"A": ("f64", ["N", "N"])}, f"pass\n{code}", {"N": 100})
    with pytest.raises(layoutviz.LayoutvizError) as caught:
        layoutviz.load(path).report()
    assert cause in str(caught.value)
    assert (caught.value.file, caught.value.line) == (str(path), path.read_text().split("\n").index(code) + 1)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"f64"', '"f65"', 5, "did you mean 'f64'?"),
        ("shape", "shap", 5, "did you mean 'shape'?"),
        ('["N"]', '["M"]', 5, "unknown parameter 'M'"),
        ('["N"]', '["N - 4"]', 5, "above 0"),
        ('["N"]', "[1000000, 1000000]", 5, "the limit is 1 TiB"),
        ('["N"]', '["N"], align = 24', 5, "power of two"),
        ('["N"]', '["N"], order = "X"', 5, "'X'"),
        ("N = 4", "N = [4]", 2, "must be a number"),
        ("[arrays]", "[array]", 4, "did you mean 'arrays'?"),
        ("[arrays]", "[arrays", 4, "invalid TOML"),
        ("[params]", "version = 2\n[params]", 1, "format version 2"),
    ],
)
def test_a_bad_table_is_refused_at_its_line(write, old, new, line, cause):
    path = write("bad.toml", spec_text({"A": ("f64", ["N"])}, params={"N": 4}).replace(old, new))
    with pytest.raises(layoutviz.LayoutvizError) as caught:
        layoutviz.load(path)
    assert cause in str(caught.value)
    assert caught.value.line == line


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"# café\n{text}".encode("latin-1"),
        lambda text: text.replace("\nfor", "\n    for").replace("\n A", "\n\tA").encode(),
    ],
)
def test_files_as_people_save_them(write, saved):
    text = spec_text({"A": ("f64", [4])}, "for i in range(3):\n A[i] = 0")
    assert by_object(layoutviz.load(write("MY SPEC.TOML", saved(text)))) == [
        ("S", "A", offset, 8) for offset in (0, 8, 16)
    ]
