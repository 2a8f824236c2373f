import json
import re
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from layoutviz.cli.main import main
from layoutviz.errors import InputError
from layoutviz.llvm.binding import llvm, parse_and_verify
from layoutviz.llvm.builds import Build
from layoutviz.llvm.execute import ARENA_ALIGNMENT
from layoutviz.study.advice import Advice, Suggestion, advise, by_clock
from layoutviz.study.native.from_source import patch_for_passes
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.measure import measure, median_interval
from layoutviz.study.native.repeating import is_repeatable
from layoutviz.study.native.side import NativeSide
from layoutviz.study.native.stopwatch import Stopwatch
from layoutviz.study.patches.patch import Patch
from support.depth import only_when_thorough
from support.studies import evaluate, needs_clang

CASES = Path(__file__).parents[1] / "cases" / "advice"


@pytest.fixture(autouse=True)
def fewest_rounds(monkeypatch):
    monkeypatch.setattr("layoutviz.study.native.measure._SECONDS", 0)


def test_the_interval_has_the_published_ranks_and_covers_the_median():
    assert [median_interval(list(range(1, n + 1))) for n in (7, 10, 20, 100)] == [(1, 7), (2, 9), (6, 15), (40, 61)]
    intervals = [median_interval(list(row)) for row in np.random.default_rng(0).lognormal(size=(400, 15))]
    assert sum(low <= 1 <= high for low, high in intervals) >= 0.94 * 400


def test_objects_lie_where_the_model_has_them():
    evaluation = evaluate("example:matmul", args={"N": 16}, place={"C": 0x7000_0123_4568}, passes=("padding:pad=3",))
    for number in (0, 1):
        blocks = NativeSide(Inputs(evaluation), number, checked=False).arena.blocks
        modelled = {
            placed.name: placed.address % ARENA_ALIGNMENT
            for placed in (evaluation.before, evaluation.after)[number].trace.objects
        }
        assert {name: block.offset % ARENA_ALIGNMENT for name, block in blocks.items()} == modelled


def test_json_and_the_verdict_on_unchanged_code(capsys):
    assert main(["measure", "example:transpose", "--arg", "N=8", "--target", "sifive-u74", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["within_noise"], result["predicted_speedup"]) == (True, 1)
    assert len(result["before"]["samples"]) == len(result["after"]["samples"]) >= 7
    assert result["speedup_low"] <= result["speedup"] <= result["speedup_high"]
    assert result["target"] == "host" and "at -O2 for this machine's" in result["build"]


def test_a_gpu_kernel_is_refused(spec):
    with pytest.raises(InputError, match="GPU kernel"):
        measure(evaluate(spec({"A": ("f32", [8])}, "A[global_id(0)] = 1"), block=(8, 1, 1)))


def test_the_optimiser_runs_unless_the_back_end_is_isolated(write):
    ir = """
    define i64 @sum(i64 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [0, %entry], [%next, %loop]
      %sum = phi i64 [0, %entry], [%more, %loop]
      %more = add i64 %sum, %i
      %next = add i64 %i, 1
      %done = icmp eq i64 %next, %n
      br i1 %done, label %end, label %loop
    end:
      ret i64 %more
    }"""
    evaluation = evaluate(write("sum.ll", ir), args={"n": 1 << 50})  # only its closed form ever ends
    assert measure(evaluation).within_noise
    with pytest.raises(InputError, match="before the passes did not finish"):
        measure(evaluation, 0.5, isolated=True)


@needs_clang
@pytest.mark.parametrize(
    ("flags", "passes", "build"),
    [
        ((), "padding:pad=16", r"by LLVM \d+ at -O2 for .*, as without -march=native"),  # the callers own the pitch
        (("-O3", "-march=native"), "lsr", r"by LLVM \d+ at -O3 for \w+"),
    ],
)
def test_both_sides_are_built_as_the_flags_say(flags, passes, build):
    result = measure(evaluate(CASES / "measure_gap.c", args={"n": 32}, compiler_flags=flags, passes=(passes,)))
    assert re.fullmatch(build, result.build)
    assert any("--isolated" in note for note in result.notes) == (passes == "lsr")


COLUMNS = """
static float grid[128][256];
float sums[256];
void fill(int row, int column, float value) { grid[row][column] = value; }
void add_columns(void) { for (int x = 0; x < 256; x++) for (int y = 0; y < 128; y++) sums[x] += grid[y][x]; }
"""


@needs_clang
def test_advice_sees_the_loops_that_the_users_level_would_vectorise(write):
    source = write("k.c", COLUMNS.replace("128", "16"))
    result = advise(evaluate(source, compiler_flags=("-O3", "-mavx2"), caches=("1K:2:64",)))
    assert result.compiler_flags == ["-O1"]
    assert ["interchange:order=y/x"] in [cure.passes for cure in result.advice]


@needs_clang
def test_a_pass_with_a_patch_is_timed_as_clang_builds_it(write):
    result = measure(evaluate(write("k.c", COLUMNS), compiler_flags=("-O3",), passes=("padding:pad.grid=16",)))
    assert result.build.startswith("from their sources by your clang at -O3")
    assert ("back end" in result.build) == (sys.platform != "linux")


CHECKS_ITSELF = """
#include <stdlib.h>
static const char *const words[] = {"one", "three"};
static int steps[3] = {5, 7, 11};
static float grid[16][256];
int *first, *second;
static __attribute__((noinline)) int step(int i) { return steps[i]++; }
void kernel(int which) {
    first = calloc(4, 4), second = malloc(64);
    second[1] = step(which);
    if (first == second || first[which] || second[1] != 7 || words[which][1] != 'h') abort();
    first[1] = 1;
    for (int x = 0; x < 256; x++) for (int y = 0; y < 16; y++) grid[y][x] *= 2;
    free(first), free(second);
}
"""


@needs_clang
def test_each_call_of_clangs_code_finds_the_data_that_the_source_states(write):
    source = write("k.c", CHECKS_ITSELF)
    result = measure(evaluate(source, function="kernel", args={"which": 1}, passes=("padding:pad.grid=16",)))
    assert result.build.startswith("from their sources")


REPEATS = """
int a[64], b[64];
int compare(void *, void *);
static __attribute__((noinline)) int first(void) { return a[0]; }
void yes_sums(void) { for (int i = 0; i < 64; i++) a[i] += b[i]; }
void yes_counts(void) { for (int i = 0; i < 64; i++) a[b[i] & 63]++; }
void yes_by_way_of_a_temporary(void) { int t[64]; for (int i = 0; i < 64; i++) t[i] = b[i] & 63; for (int i = 0; i < 64; i++) a[t[i ^ 1]]++; }
void no_by_way_of_a_temporary(void) { int t[64]; for (int i = 0; i < 64; i++) t[i] = a[i] & 63; for (int i = 0; i < 64; i++) a[t[i ^ 1]]++; }
void no_branches(void) { for (int i = 0; i < 64; i++) if (a[i] <= b[i]) a[i] = 9; }
void no_indexes(void) { a[0] = b[a[0] & 63]; }
void no_divides(void) { a[0] = b[0] / a[0]; }
void no_asks_a_helper(void) { a[first() & 63]++; }
void no_calls_a_library(void) { a[0] = compare(a, b); }
"""


@needs_clang
def test_data_are_put_back_only_if_they_could_change_the_next_calls_course(write):
    evaluation = evaluate(write("k.c", REPEATS))
    for name in re.findall(r"void (\w+)\(void\) \{", REPEATS):
        stage = evaluation.session.evaluate(replace(evaluation.settings, function=name)).before
        assert is_repeatable(stage.trace) == name.startswith("yes"), name


@needs_clang
def test_advice_is_ranked_by_the_clock_and_a_wrong_patch_is_dropped(write, monkeypatch):
    evaluation = evaluate(write("k.c", COLUMNS))
    passes = ["padding:pad.grid=16"]
    patch = patch_for_passes(evaluation.with_passes(passes))
    good = replace(Suggestion.declined("", ""), passes=passes, source_patch=patch)
    (file,) = good.source_patch.files
    wrong = replace(good, tried="wrong", source_patch=Patch((replace(file, new=file.new.replace(b"+=", b"-=")),)))
    cures = [replace(good, tried=name) for name in ("slower", "fast", "fastest")]
    given = Advice([wrong, *cures], [], [])
    times = iter([2.0, 0.5, 0.25])
    monkeypatch.setattr(by_clock, "advise", lambda *_, **__: given)
    monkeypatch.setattr(Stopwatch, "times", lambda *_, **__: [[1.0] * 7, [next(times)] * 7])
    result = by_clock.advise_by_clock(evaluation).to_json()
    assert [(cure["tried"], cure["measured_speedup"]) for cure in result["advice"]] == [("fastest", 4), ("fast", 2)]
    assert result["advice"][0]["measured"]["checked"] == "patch"
    dropped, slower = result["also_tried"]
    assert dropped["summary"].startswith("It changes the results: sums[0]") and not dropped["patch"]
    assert slower["measured_speedup"] == 0.5


@only_when_thorough
def test_advice_that_cannot_be_run_stays_and_says_why():
    evaluation = evaluate("example:transpose", args={"N": 32}, caches=("1K:1:32",))
    result = by_clock.advise_by_clock(evaluation, time_limit=1e-6)
    assert result.advice and result.measuring == ["Nothing was measured."]
    assert all("It was not measured" in cure.summary for cure in result.advice)


@needs_clang
def test_what_the_compiler_does_anyway_is_tried_but_not_advised():
    result = advise(evaluate(CASES / "extra_shift.c", args={"region": 1, "level": 3}, target="neoverse-n1"))
    (lsr,) = [attempt for attempt in result.also_tried if attempt.tried == "lsr"]
    assert not result.advice and lsr.gain == 0
    # Before the pass the IR also multiplies by the sizes of rows and planes, but only the counter moves.
    assert "1 address operation in each iteration, where it made 1" in lsr.summary


@pytest.mark.parametrize(("code", "kept"), [("total += A[i]", "fadd"), ("s = A[i]", "load volatile")])
def test_the_optimiser_keeps_a_specs_unused_work(spec, code, kept):
    evaluation = evaluate(spec({"A": ("f64", [999])}, f"total = 0.0\nfor i in range(999):\n  {code}"))
    program = NativeSide(Inputs(evaluation), 0, checked=False).timed_program(keep_cpu=False, has_huge_pages=False)
    module = parse_and_verify(program.code.text.encode())
    llvm().initialize_all_targets()
    Build(optimiser=2, back_end=2).prepare(module)
    assert kept in str(module)
