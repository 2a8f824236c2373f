"""The cases that people have reported: the finding names the cause, and the first advice cures it."""

import tomllib
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest

import layoutviz
from layoutviz.study.advice import Suggestion
from support.depth import only_when_thorough
from support.studies import evaluate, needs_clang

# name: the kind of finding, arrays, spec code, the same in C through flat pointers, arguments
CASES = {
    "transpose at 512": (
        "stride", {"A": ("i32", ["n", "n"])},
        "for i in range(n):\n for j in range(n):\n  t = A[i, j]\n  A[i, j] = A[j, i]\n  A[j, i] = t",
        "void f(int n, int *a) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) { int t = a[i*n + j]; a[i*n + j] = a[j*n + i]; a[j*n + i] = t; } }",
        {"n": 512},
    ),
    "two additions in one loop": (
        "aliasing", {name: ("f64", ["n"]) for name in "abcd"},
        "for r in range(8):\n for j in range(n):\n  a[j] += b[j]\n  c[j] += d[j]",
        "void f(int n, double *a, double *b, double *c, double *d) { for (int r = 0; r < 8; r++) for (int j = 0; j < n; j++) { a[j] += b[j]; c[j] += d[j]; } }",
        {"n": 4096},
    ),
    "filter at width 8192": (
        "stride", {"img": ("f32", [1024, "n"]), "res": ("f32", [1024, "n"])},
        "for i in range(1, 34):\n for j in range(1, 1023):\n  s = 0\n  for k in range(-1, 2):\n   s += img[j + k, i - 1] + img[j + k, i] + img[j + k, i + 1]\n  res[j, i] = s / 9",
        "void f(int n, float *img, float *res) { for (int i = 1; i < 34; i++) for (int j = 1; j < 1023; j++) { float s = 0; for (int k = -1; k < 2; k++) s += img[(j+k)*n + i-1] + img[(j+k)*n + i] + img[(j+k)*n + i+1]; res[j*n + i] = s / 9; } }",
        {"n": 8192},
    ),
    "transform along columns": (
        "stride", {"x": ("c128", ["n", "n"]), "w": ("c128", ["n"])},
        "for j in range(16):\n for i in range(n):\n  w[i] = x[i, j]\n for i in range(n):\n  x[i, j] = w[i]",
        "typedef double _Complex z; void f(int n, z *x, z *w) { for (int j = 0; j < 16; j++) { for (int i = 0; i < n; i++) w[i] = x[i*n + j]; for (int i = 0; i < n; i++) x[i*n + j] = w[i] * 2; } }",
        {"n": 2048},
    ),
    "a load waits on an unrelated store": (
        "aliasing", {"a": ("f32", ["n"]), "b": ("f32", ["n"])},
        "for r in range(20):\n for i in range(n - 2):\n  b[i + 2] = a[i]",
        "void f(int n, float *a, float *b) { for (int r = 0; r < 20; r++) for (int i = 0; i < n - 2; i++) b[i + 2] = a[i] + 1; }",
        {"n": 2048},
    ),
    "every 256th integer": (
        "stride", {"a": ("i32", ["n"])},
        "for r in range(20):\n for i in range(0, n, 256):\n  a[i] += 1",
        "void f(int n, int *a) { for (int r = 0; r < 20; r++) for (int i = 0; i < n; i += 256) a[i]++; }",
        {"n": 1 << 19},
    ),
}  # fmt: skip


LONG = ("filter at width 8192", "transform along columns")  # as specs they always run


@pytest.mark.parametrize(
    ("name", "form"),
    [(name, "spec") for name in CASES]
    + [pytest.param(name, "c", marks=needs_clang) for name in CASES if name not in LONG]
    + [pytest.param(name, "c", marks=[needs_clang, only_when_thorough]) for name in LONG],
)
def test_the_cause_is_named_and_the_first_advice_cures_it(spec, write, name, form):
    kind, arrays, code, in_c, args = CASES[name]
    study = layoutviz.load(
        spec(arrays, code, args) if form == "spec" else write("k.c", in_c), args=args, target="skylake"
    )
    best = study.advise().advice[0]
    for text in best.passes:
        study.add_pass(text)
    report = study.report()
    cause = report.before.findings[0]
    assert cause.kind == kind
    assert ("interchange" if "filter" in name else "padding") in _names(best)
    assert sum(finding.cost for finding in report.after.findings if finding.kind == kind) < cause.cost / 20
    assert best.gain == pytest.approx(1 - report.after.cycles / report.before.cycles, abs=1e-4)


@pytest.mark.parametrize(
    ("lesson", "args", "cures"),
    [
        ("filter", {"strip": 34}, ["interchange"]),
        ("rotate", {}, ["tile"]),
        ("fft-columns", {}, ["padding"]),
        ("aligned-pairs", {}, ["load-merging"]),
        ("banks", {}, ["padding", "swizzle"]),
    ],
)
def test_the_published_cures_lead_in_the_lessons(write, lesson, args, cures):
    kernel = tomllib.loads(files("layoutviz_data").joinpath(f"lessons/{lesson}.lesson.toml").read_text("utf-8"))
    study = layoutviz.load(write("k.toml", kernel["spec"]), args=args, target=kernel.get("target", "zen4"))
    assert [_names(suggestion)[0] for suggestion in study.advise().advice[: len(cures)]] == cures


def _names(suggestion):
    return [text.partition(":")[0] for text in suggestion.passes]


def test_the_sentence_for_a_stride():
    (first, *_) = layoutviz.load("example:transpose-c").report().before.findings
    assert first.message == (
        "`out[j * n + i]` (line 4) jumps 2,048 bytes at each step, so it uses only 2 of L1's 64 sets at a time. "
        "They hold 16 cache lines and it needs 256, so lines are evicted before their next use. "
        "Pad the rows, or swap the loops."
    )


@pytest.mark.parametrize(
    ("arrays", "code", "place", "kind", "words"),
    [
        ({n: ("f64", [512]) for n in "abcdefghk"}, "for i in range(512): s = a[i]+b[i]+c[i]+d[i]+e[i]+f[i]+g[i]+h[i]+k[i]", {}, "evictions", "a, b, c, d and 5 more evict each other from L1"),
        ({"A": ("f64", [9000])}, "for r in range(9):\n for i in range(9000): A[i] += 1", {}, "capacity", "L1's 32 KiB"),
        ({"P": ("record", [4000])}, "for i in range(4000): s = P[i].key", {}, "unused", "uses at most 4 of the 64 bytes"),
        ({"A": ("c128", [400])}, "for r in range(9):\n for i in range(400): s = A[i]", {"A": 0x1008}, "straddling", "25% of the accesses by `A[i]`"),
        ({"A": ("i8", [200, 4160])}, "for j in range(64):\n for i in range(200): s = A[i, j]", {}, "tlb", "Its 72 entries cover 288 KiB"),
    ],
)  # fmt: skip
def test_each_kind_of_finding_leads_where_it_is_the_cause(spec, arrays, code, place, kind, words):
    structs = '[structs.record]\nkey = "i32"\nrest = { type = "i32", shape = [15] }'
    first = layoutviz.load(spec(arrays, code, structs=structs), place=place).report().before.findings[0]
    assert (first.kind, words in first.message) == (kind, True)


def test_a_sound_kernel_has_no_findings_and_no_advice(spec):
    study = layoutviz.load(spec({"A": ("f64", [3000]), "B": ("f64", [3000])}, "for i in range(3000): B[i] = A[i]"))
    assert study.report().before.findings == []
    advice = study.advise()
    assert advice.advice == []
    assert "padding:strategy=open64" in [suggestion.tried for suggestion in advice.also_tried]


@pytest.mark.parametrize("example", ["transpose", "streams"])
def test_the_numpy_lines_give_arrays_with_the_advised_layout(example):
    study = layoutviz.load(f"example:{example}")
    best = next(cure for cure in study.advise().advice if cure.tried == "padding:strategy=search")
    report = study.add_pass(*best.passes).report(classify=False)
    old, new = ({placed.name: placed for placed in stage.objects} for stage in (report.before, report.after))
    changes = [change for change in best.changes if change.numpy]
    assert changes
    for change in changes:
        names = {"np": np}
        exec(change.numpy, names)
        array = names[change.object]
        assert (list(array.shape), array.strides) == (
            old[change.object].shape,
            np.empty(new[change.object].shape).strides,
        )
        assert "raw" not in names or array.ctypes.data % 4096 == new[change.object].address % 4096


@needs_clang
def test_a_pass_gets_no_credit_for_the_calls_that_it_inlines(write):
    source = """
    static float a[1024], b[1024];
    static float *at(float *row, int i) { return row + i; }
    static float twice(float *row, int i) { return *at(row, i) + *at(row, 1023 - i); }
    void f(void) { for (int i = 0; i < 1024; i++) *at(b, i) = twice(a, i); }
    """
    advice = layoutviz.load(write("calls.c", source), function="f", compiler_flags=["-O0"]).advise()
    [gaps] = [attempt for attempt in advice.advice + advice.also_tried if "open64" in attempt.tried]
    assert gaps.extra_bytes > 0 and gaps.predicted_speedup == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("example", "passes", "title"),
    [
        ("transpose", ["padding:pad.B=8"], "Pad the rows of B"),
        ("transpose", ["padding:pad.B=8,gap.A=64"], "Pad the rows of B, and put gaps between the arrays"),
        ("transpose", ["interchange:order=j/i"], "Swap the loops over i and j"),
        ("transpose", ["tile:sizes=i:8/j:4", "padding:pad=8"], "Work in tiles of 8 × 4, and pad the rows of A and B"),
        ("transpose", ["tile:sizes=i/j:4"], "Work in strips of 4 along j"),
        ("matmul", ["interchange:order=k/i/j"], "Put the loops in the order k, i, j"),
        ("transpose", ["lsr"], "Step pointers in place of multiplying"),
    ],
)
def test_a_title_says_what_to_do(example, passes, title):
    runs = evaluate(f"example:{example}", args={"N": 16}, passes=tuple(passes)).runs
    changes = [change for run in runs for change in run.changes]
    assert replace(Suggestion.declined("", ""), passes=passes, changes=changes).title == title


def test_the_title_of_anothers_plugin_is_its_name():
    assert Suggestion.declined("morton:scope=what-if", "").title == "morton"
