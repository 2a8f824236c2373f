import csv
import json

import numpy as np
import pytest

import layoutviz
from layoutviz.engine.trace.tiers.interpreter import Tuning
from support import nests
from support.depth import some
from support.native import Native
from support.studies import CORPUS, DATA, by_object, evaluate, needs_clang, needs_corpus, traced


def table(name):
    with (DATA / name).open() as file:
        return [tuple(row) for row in csv.reader(file)][1:]


def after(study, text):
    return study.add_pass(text).report(classify=False).after.objects


def test_open64s_extents_row_for_row(spec):
    types = {"1": "i8", "2": "i16", "4": "f32", "8": "f64", "16": "c128"}
    rows = table("padding-open64.csv")
    for start in range(0, len(rows), 30):
        part = {f"a{n}": row for n, row in enumerate(rows[start : start + 30])}
        arrays = {
            name: (types[size], list(map(int, extents.split("x"))), {"order": "F"})
            for name, (size, extents, _) in part.items()
        }
        code = "\n".join(f"{name}[{', '.join('0' * len(shape))}] = 1" for name, (_, shape, _) in arrays.items())
        found = after(layoutviz.load(spec(arrays, code)), "padding:strategy=open64,inter=false")
        assert ["x".join(map(str, array.shape)) for array in found] == [padded for _, _, padded in part.values()]


@pytest.mark.parametrize("rule", ["0", "1"])
def test_open64s_sizes_row_for_row(spec, rule):
    rows = [row for row in table("padding-open64-inter.csv") if row[1] == rule]
    for start in range(0, len(rows), 30):
        arrays = {f"a{n}": ("i8", [int(row[0])]) for n, row in enumerate(rows[start : start + 30])}
        study = layoutviz.load(spec(arrays, "\n".join(f"{name}[0] = 1" for name in arrays)))
        found = after(study, f"padding:strategy=open64,x86_rule={'true' if rule == '1' else 'false'}")
        assert [array.bytes for array in found] == [int(row[2]) for row in rows[start : start + 30]]


def test_open64s_override_and_remarks():
    def run(options):
        return layoutviz.load("example:transpose").add_pass(f"padding:strategy=open64{options}").report(classify=False)

    assert "a stride of 2,048 bytes is within 102 bytes of a multiple of 2048" in run("").remarks[0].message
    assert [(array.shape, array.bytes) for array in run(",local_pad_size=4").after.objects] == [
        ([256, 260], 256 * 260 * 8)
    ] * 2
    assert run(",local_pad_size=0").after == run("").before


def logical_trace(stage):
    """Each access by object and by the offset that it would have without padding."""
    found = []
    for is_store, address, size in traced(stage.kernel, Tuning()):
        placed = stage.trace.objects[stage.trace.address_map.owner(address)]
        layout, offset = stage.kernel.setup(placed.name).layout, address - placed.address
        found.append((is_store, placed.name, layout.unpadded_offset(offset) if layout else offset, size))
    return found


def corpus_cases():
    cases = json.loads((CORPUS / "cases.json").read_text()) if CORPUS.is_dir() else []
    return [case for case in cases if "gpu" not in case and not {"struct", "data", "alias"} & set(case["tags"])][::2]


@needs_corpus
@pytest.mark.parametrize("case", some(corpus_cases()), ids=lambda case: case["name"])
def test_padded_compiler_output_touches_the_same_elements(case):
    evaluation = evaluate(
        CORPUS / case["file"], function=case["function"], args=case["args"], passes=("padding:pad=3",)
    )
    before, padded = logical_trace(evaluation.before), logical_trace(evaluation.after)
    assert [row for row in padded if row[1] in case["place"]] == [row for row in before if row[1] in case["place"]]


@pytest.mark.parametrize("seed", some(range(10)))
def test_padded_specs_compute_the_same_elements_natively(spec, seed):
    code, keys = nests.random_spec_code(seed), nests.initial_keys(seed)
    study = layoutviz.load(spec(nests.ARRAYS, code), data={"K": keys})
    random, results = np.random.default_rng(seed), []
    start = {"A": random.random((23, 23)), "B": random.random((23, 23), np.float32), "V": random.random(23), "K": keys}
    for text in ("padding:pad=0", "padding:pad=5", "padding:strategy=open64"):
        shapes = {array.name: array.shape for array in after(study, text)}
        native = Native(study.emit())
        views = {name: native.array(name, values.dtype, shapes[name])[..., :23] for name, values in start.items()}
        for name, view in views.items():
            view[...] = start[name]
        native.call("kernel")
        results.append({name: view.tolist() for name, view in views.items()})
    assert results[0] == results[1] == results[2]


WALKS = {
    "flat": "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) b[j * n + i] = a[i * m + j] + 1;",
    "stencil": "for (int i = 1; i < n - 1; i++) for (int j = 1; j < m - 1; j++) b[j * n + i] = a[(i - 1) * m + j] + a[i * m + j + 1] - a[(i + 1) * m + j - 1];",
    "variable-length": "double (*x)[m] = (void *)a, (*y)[n] = (void *)b; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) y[j][i] = x[i][j];",
    "moving pointers": "for (int j = 0; j < m; j++) { double *p = a + j; for (int i = 0; i < n; i++, p += m) b[j * n + i] = *p; }",
    "helpers": "for (int j = 0; j < m; j++) column(b + j * n, a + j, n, m);",
    "one flat loop too": "for (int k = 0; k < n * m; k += 3) a[k] *= 2; for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) b[j * n + i] = a[i * m + j];",
    "row copies": "for (int i = 1; i < n; i += 2) __builtin_memcpy(a + i * m, a + (i - 1) * m, m * 8); for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) b[j * n + i] = a[i * m + j];",
}
HELPER = "__attribute__((noinline)) void column(double *to, double *from, int n, int step) { for (int i = 0; i < n; i++) to[i] = from[i * step]; }\n"


@needs_clang
@pytest.mark.parametrize("level", ["-O0", "-O1", "-O3"])
@pytest.mark.parametrize("name", WALKS)
def test_what_if_code_gives_the_same_elements_natively_for_other_sizes_too(write, name, level):
    path = write("k.c", f"{HELPER}void f(int n, int m, double *a, double *b) {{ {WALKS[name]} }}")
    study = layoutviz.load(path, "f", {"n": 20, "m": 48}, compiler_flags=[level])
    plain = Native(study.emit())
    assert [array.shape[1:] for array in after(study, "padding:pad.a=3,pad.b=5,scope=what-if")] == [[51], [25]]
    padded = Native(study.emit())
    for n, m in ((20, 48), (7, 13)):
        a, b = np.random.default_rng(0).random((n, m)), np.zeros((m, n))
        wide_a, wide_b = np.pad(a, ((0, 0), (0, 3))), np.pad(b, ((0, 0), (0, 5)))
        plain.call("f", n, m, a, b)
        padded.call("f", n, m, wide_a, wide_b)
        assert (wide_a.tolist(), wide_b.tolist()) == (
            np.pad(a, ((0, 0), (0, 3))).tolist(),
            np.pad(b, ((0, 0), (0, 5))).tolist(),
        )


LEGAL = """#include <stdlib.h>
#include <string.h>
void outside(void *);
{before}
double f(int n, double *out) {{
  {inside}
  for (int i = 0; i < 16; i++) for (int j = 0; j < 64; j++) t[i][j] += n * i - j;
  {between}
  double sum = 0;
  for (int j = 0; j < n; j++) for (int i = 0; i < 16; i++) sum = sum / 2 + t[i][j];
  return sum;
}}"""
PRIVATE = "static double t[16][64];"


@needs_clang
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize(
    ("before", "inside", "between", "refusal"),
    [
        (PRIVATE, "", "", ""),
        ("static double t[16][64] = {{1, 2}, [3] = {[60] = 7}};", "", "", ""),
        ("", "double t[16][64]; memset(t, 0, sizeof t);", "", ""),
        ("", "double (*t)[64] = calloc(16, sizeof *t);", "", ""),
        (PRIVATE, "", "for (int k = 0; k < 20 * n; k += 7) ((double *)t)[k] = k;", ""),
        (PRIVATE + "double peek(int i, int j) { return t[i][j]; }", "", "", ""),
        ("double t[16][64];", "", "", "other modules can see it"),
        (PRIVATE, "", "if (n < 0) outside(t);", "its address is passed to outside"),
        (
            PRIVATE + "void free_energy(void *);",
            "",
            "if (n < 0) free_energy(t);",
            "its address is passed to free_energy",
        ),
        (PRIVATE + "void *leak = t;", "", "", "in the initialiser of leak"),
        (PRIVATE, "", "((char *)t)[n * 50] = 1;", ""),
        (PRIVATE, "", "memcpy(t[8], t, n * 80);", ""),
    ],
)
def test_legal_padding_keeps_results_or_says_why_not(write, before, inside, between, refusal, level):
    path = write("k.c", LEGAL.format(before=before, inside=inside, between=between))
    study = layoutviz.load(path, "f", {"n": 40}, compiler_flags=[level])
    plain = study.emit()
    remarks = study.add_pass("padding:scope=legal,pad=3").report(classify=False).remarks
    if refusal:
        assert refusal in remarks[0].message
        assert study.emit() == plain
    else:
        assert "[16][67]" in remarks[0].message
        for n in (40, 9):
            assert Native(study.emit()).call("f", n, None) == Native(plain).call("f", n, None)


def test_every_axis_of_an_array_of_structs_in_either_order(spec):
    structs = '[structs.cell]\nflag = "i8"\nvalue = "f64"'
    path = spec(
        {"A": ("cell", [2, 3, 4]), "F": ("f32", [2, 3, 4], {"order": "F"})},
        "A[1, 2, 3].value = F[1, 2, 3]",
        structs=structs,
    )
    study = layoutviz.load(path)
    assert [array.shape for array in after(study, "padding:pad.A=1,pad.A.1=2,pad.F=3,pad.F.1=1")] == [
        [2, 5, 5],
        [5, 4, 4],
    ]
    assert by_object(study) == [("L", "F", 4 * (1 + 2 * 5 + 3 * 20), 4), ("S", "A", 16 * (25 + 2 * 5 + 3) + 8, 8)]


def test_given_data_follows_its_array_and_a_placed_array_stays(spec):
    path = spec({"X": ("f64", [9]), "K": ("i32", [2, 2])}, "X[K[1, 1]] = 0")
    study = layoutviz.load(path, data={"K": np.array([[1, 2], [3, 4]])}, place={"K": 0x5000}).add_pass("padding:pad=7")
    assert study.trace().address.tolist() == [0x5000 + 4 * 10, 0x10000000 + 32]


def test_the_search_takes_the_least_memory_that_cures_and_admits_when_nothing_does(spec):
    assert [array.shape for array in after(layoutviz.load("example:transpose"), "padding")] == [[256, 256], [256, 264]]
    report = layoutviz.load(spec({"A": ("f64", [100, 100])})).add_pass("padding").report()
    assert report.after == report.before
    assert "Nothing helps" in report.remarks[0].message


def test_the_search_keeps_vector_accesses_aligned(write):
    text = """define void @f(ptr %a) {
    entry:
      br label %loop
    loop:
      %k = phi i64 [ 0, %entry ], [ %next, %loop ]
      %row = and i64 %k, 127
      %at = getelementptr [1024 x float], ptr %a, i64 %row, i64 0
      store <32 x float> zeroinitializer, ptr %at, align 128
      %next = add i64 %k, 1
      %more = icmp ult i64 %next, 2000
      br i1 %more, label %loop, label %end
    end:
      ret void
    }"""
    study = layoutviz.load(write("f.ll", text)).add_pass("padding:scope=what-if")
    assert study.report().after.levels[0].conflict == 0
    assert "align 128" in study.emit()


def test_padding_does_not_change_synthetic_data(spec):
    path = spec({"A": ("f64", [4, 50]), "K": ("i32", [300])}, "for k in range(300): A[2, K[k]] = 0")
    evaluation = evaluate(path, passes=("padding:pad=5",))
    assert logical_trace(evaluation.after) == logical_trace(evaluation.before)


@needs_clang
@pytest.mark.parametrize(
    "between", ["memset(t, 0, n * 8);", "for (int i = 0; i < 8; i++) ((double *)t)[i * 64 + n] = 1;"]
)
@pytest.mark.parametrize("declaration", [PRIVATE, "double t[16][64];"])
def test_what_if_is_right_for_arguments_under_which_an_access_leaves_its_row(write, between, declaration):
    source = LEGAL.format(before=declaration, inside="", between=between).replace("j < n", "j < 64")
    study = layoutviz.load(write("k.c", source), "f", {"n": 40})
    plain, new = study.emit(), study.add_pass("padding:pad=3,scope=what-if").emit()
    assert "[16 x [67 x double]]" in new
    assert Native(new).call("f", 100, None) == Native(plain).call("f", 100, None)


def many_arrays(spec, count):
    """The last array is walked down its columns many times, and each of the others is touched once."""
    arrays = {f"a{number}": ("f64", [64, 512]) for number in range(count)}
    code = "\n".join(f"{name}[1, 1] = 1" for name in arrays)
    return spec(arrays, f"{code}\nfor j in range(64):\n  for i in range(64):\n    a{count - 1}[i, j] += 1")


def test_any_number_of_arrays_is_padded(spec):
    found = after(layoutviz.load(many_arrays(spec, 400)), "padding:strategy=open64")
    assert len(found) == 400 and all(array.shape[1] > 512 for array in found)


def test_the_search_spends_its_time_on_the_costliest(spec):
    report = layoutviz.load(many_arrays(spec, 60)).add_pass("padding").report()
    assert [array.name for array in report.after.objects if array.shape[1] > 512] == ["a59"]
    assert report.after.levels[0].conflict == 0 < report.before.levels[0].conflict
