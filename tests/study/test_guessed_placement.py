"""A finding or a cure is given only if it does not rest on addresses that we guessed."""

import shutil
import subprocess
from pathlib import Path

import pytest

import layoutviz
from layoutviz.study.causes import guessed_placement
from support.studies import evaluate, needs_clang

pytestmark = needs_clang
CASES = Path(__file__).parents[1] / "cases"
NAMES = "abcdefghij"
SUM = f"for (int k = 0; k < N; k++) j[k] = {' + '.join(f'{name}[k]' for name in NAMES[:-1])};"
FORMS = {
    "arguments": f"void sum({', '.join(f'double *{name}' for name in NAMES)}) {{ {SUM} }}",
    "globals": f"double {', '.join(f'{name}[N]' for name in NAMES)}; void sum(void) {{ {SUM} }}",
    "aligned globals": f"_Alignas(4096) double {', '.join(f'{name}[N]' for name in NAMES)}; void sum(void) {{ {SUM} }}",
}
# The form, the length, and whether the ten arrays meet in the same sets in a real program.
STREAMS = [
    ("arguments", 1000, False),
    ("arguments", 1024, False),  # malloc's headers stagger them
    ("arguments", 17_000, True),  # large blocks all start at one offset in a page
    ("globals", 1000, False),
    ("globals", 1024, True),
    ("aligned globals", 1000, True),
]


def says_that_counts_are_guessed(result):
    return any("the counts depend on where" in text for text in result.assumptions)


@pytest.mark.parametrize(("form", "length", "is_real"), STREAMS)
def test_ten_streams_evict_each_other_only_where_they_really_would(write, form, length, is_real):
    study = layoutviz.load(write("k.c", f"#define N {length}\n{FORMS[form]}"))
    report, advice = study.report(), study.advise()
    assert report.before.levels[0].misses == 10 * length  # the documented addresses stay
    assert [finding.kind for finding in report.before.findings] == (["evictions"] if is_real else [])
    assert bool(advice.advice) == is_real
    assert says_that_counts_are_guessed(report) == says_that_counts_are_guessed(advice) == (not is_real)


@pytest.mark.skipif(not (shutil.which("valgrind") and shutil.which("cc")), reason="needs Cachegrind")
@pytest.mark.parametrize(("form", "length", "is_real"), [STREAMS[1], STREAMS[2], STREAMS[4]])
def test_cachegrind_agrees_on_which_streams_are_real(write, tmp_path, form, length, is_real):
    blocks = ", ".join(["calloc(N, 8)"] * 10) if form == "arguments" else ""
    text = f"#include <stdlib.h>\n#define N {length}\n{FORMS[form]}\nint main(void) {{ sum({blocks}); }}"
    subprocess.run(["cc", "-O1", "-fno-inline", write("k.c", text), "-o", tmp_path / "k"], check=True)
    caches = ["--cache-sim=yes", "--D1=32768,8,64", "--LL=1048576,8,64", f"--cachegrind-out-file={tmp_path}/out"]
    subprocess.run(["valgrind", "--tool=cachegrind", *caches, tmp_path / "k"], check=True, capture_output=True)
    lines = (tmp_path / "out").read_text().splitlines()
    events = next(line for line in lines if line.startswith("events:")).split()
    counts = dict(zip(events, lines[lines.index("fn=sum") + 1].split(), strict=True))
    misses = int(counts["D1mr"]) + int(counts["D1mw"])
    assert misses > 9 * length if is_real else misses < 1.5 * length


def test_addresses_that_the_user_gave_are_believed(write):
    place = {name: 0x2000_0000 + 8192 * number for number, name in enumerate(NAMES)}
    report = layoutviz.load(write("k.c", f"#define N 1000\n{FORMS['arguments']}"), place=place).report()
    assert (report.before.findings[0].kind, report.exact) == ("evictions", True)


def test_vectors_that_meet_only_if_they_are_neighbours_need_no_cure():
    study = layoutviz.load(CASES / "ten_vectors.cpp", args={"n": 510})  # 4,096 B apart, with their headers
    report = study.report()
    assert (report.before.findings, says_that_counts_are_guessed(report)) == ([], True)
    assert study.advise().advice == []


@pytest.mark.parametrize("function", ["weigh", "with_setup"])
def test_small_rows_that_only_some_allocators_pack_give_no_finding(function):
    before = layoutviz.load(CASES / "row_pointers.c", function, {"rows": 100, "cols": 128}).report().before
    assert before.levels[0].conflict > 5000
    assert {finding.kind for finding in before.findings}.isdisjoint({"stride", "evictions"})


def test_a_load_that_waits_only_between_page_aligned_arguments(write):
    text = "void f(int n, float *a, float *b) { for (int r = 0; r < 9; r++) for (int i = 0; i < n; i++) b[i + 2] = a[i] + 1; }"
    study = layoutviz.load(write("k.c", text), args={"n": 1500}, target="skylake")
    report = study.report()
    assert (report.before.findings, says_that_counts_are_guessed(report)) == ([], True)
    assert "padding:strategy=search" not in [cure.tried for cure in study.advise().advice]


def test_many_small_globals_do_not_crowd_the_tlb(write):
    names = [f"g{number}" for number in range(100)]
    text = f"volatile int {', '.join(names)}; void f(void) {{ for (int r = 0; r < 50; r++) {{ {'++; '.join(names)}++; }} }}"
    before = layoutviz.load(write("k.c", text)).report().before
    assert (before.tlb.misses, before.findings) == (5000, [])


def test_a_stride_inside_one_array_needs_no_second_simulation(write, monkeypatch):
    monkeypatch.delattr(guessed_placement, "placed_otherwise")
    text = "float f(float *a, float *w) { float s = 0; for (int x = 0; x < 64; x++) for (int y = 0; y < 64; y++) s += a[y * 1024 + x]; return s; }"
    assert layoutviz.load(write("k.c", text)).report().before.findings[0].kind == "stride"


@pytest.mark.parametrize(("length", "is_real"), [(1000, False), (17_000, True)])
def test_an_estimate_is_confirmed_too(write, length, is_real):
    repeated = FORMS["arguments"].replace("{ for", f"{{ for (int r = 0; r < {3_000_000 // length}; r++) for")
    report = evaluate(write("k.c", f"#define N {length}\n{repeated}"), budget=0.05).report()
    assert report.before.is_estimated
    assert any(finding.kind == "evictions" for finding in report.before.findings) == is_real
    assert says_that_counts_are_guessed(report) == (not is_real)
