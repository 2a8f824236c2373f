"""Findings, estimates and times for programs whose threads share lines, or only seem to."""

from dataclasses import replace
from pathlib import Path

import pytest

import layoutviz
from layoutviz.engine.machine.counting import simulate
from layoutviz.engine.machine.hazards import find_hazards
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.streams.runs import Runs
from support.plain_cores import run_cores, totals_of
from support.studies import evaluate, needs_clang

pytestmark = needs_clang
CASES = Path(__file__).parents[1] / "cases" / "threads"
PROGRAMS = """
struct { long hits, limit; } stats;
long total, left, right;

void fields(int n) {
#pragma omp parallel for
    for (int part = 0; part < 2; part++)
        for (int i = 0; i < n; i++)
            if (part) ((volatile typeof(stats) *)&stats)->hits++;
            else ((volatile typeof(stats) *)&stats)->limit++;
}

void neighbours(int n) {
#pragma omp parallel for
    for (int part = 0; part < 2; part++)
        for (int i = 0; i < n; i++) ++*(volatile long *)(part ? &left : &right);
}

void one_counter(int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
#pragma omp atomic
        total += i;
}

int bins[256];
void histogram(int n) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
#pragma omp atomic
        bins[i * 2654435761u >> 24]++;
}

struct { long count[4]; } table;
void member_array(int n) {
#pragma omp parallel for
    for (int part = 0; part < 4; part++)
        for (int i = 0; i < n; i++) ((volatile long *)table.count)[part]++;
}

void in_turns(int n, double *a) {
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < n; i++) a[i] += 1;
}

void borders(int n, double *a, double *b) {
    for (int step = 0; step < 6; step++) {
        double sum = 0;
#pragma omp parallel for reduction(+ : sum)
        for (int i = 1; i < n - 1; i++) sum += b[i] = a[i - 1] + a[i + 1];
        double *old = a;
        a = b, b = old, total += sum;
    }
}
"""


def sharing_findings(report):
    return [finding for finding in report.before.findings if finding.kind.endswith("sharing")]


def test_neighbouring_counters_of_an_openmp_loop_are_falsely_shared():
    report = layoutviz.load(CASES / "openmp.c", args={"n": 5000}).report()
    finding = report.before.findings[0]
    assert (finding.kind, finding.objects, finding.line) == ("false-sharing", ["per_part"], 5)
    assert "threads 0 to 3" in finding.message and "per_part[2]" in finding.message
    data = report.to_json()["before"]
    first = data["levels"][0]
    assert first["misses"] == sum(first[name] for name in ("compulsory", "capacity", "conflict", "coherence"))
    assert data["sharing"] == [
        {"object": "per_part", "false_sharing": first["coherence"], "true_sharing": 0, "threads": [0, 1, 2, 3]}
    ]


def test_slots_of_posix_threads_are_falsely_shared_until_each_has_a_line():
    packed, padded = (
        layoutviz.load(CASES / "pthreads.c", "main", compiler_flags=["-DROUNDS=2000", f"-DSLOT={slot}"]).report()
        for slot in (8, 64)
    )
    (finding,) = sharing_findings(packed)
    assert (finding.kind, finding.objects, finding.line) == ("false-sharing", ["in_use"], 19)
    assert "in_use[0].bytes" in finding.message
    assert packed.before.levels[0].coherence == pytest.approx(16 * 2000, rel=0.01)
    assert not sharing_findings(padded) and padded.before.levels[0].coherence == 0
    assert packed.before.cycles > 10 * padded.before.cycles


@pytest.mark.parametrize(
    ("function", "kind", "objects", "words"),
    [
        ("fields", "false-sharing", ["stats"], ["stats.hits", "stats.limit", "onto different cache lines"]),
        ("neighbours", "false-sharing", ["left", "right"], ["a cache line of its own"]),
        ("one_counter", "true-sharing", ["total"], ["Padding cannot help"]),
        ("histogram", "true-sharing", ["bins"], ["wrote earlier", "Padding cannot help"]),
        ("member_array", "false-sharing", ["table"], ["table.count[1]", "each thread's part"]),
        ("in_turns", "false-sharing", ["a"], ["chunk size"]),
    ],
)
def test_each_sort_of_sharing_gets_its_own_cure(write, function, kind, objects, words):
    (finding,) = sharing_findings(layoutviz.load(write("a.c", PROGRAMS), function, {"n": 4000}).report())
    assert (finding.kind, finding.objects) == (kind, objects)
    assert [part for part in words if part not in finding.message] == []


def test_an_atomic_update_of_a_float_is_one_step_before_and_after_a_pad(write):
    source = """#include <omp.h>
    double sums[4];
    void add(void) {
    #pragma omp parallel for
        for (int i = 0; i < 400; i++)
    #pragma omp atomic
            sums[omp_get_thread_num()] += i;
    }"""
    evaluation = evaluate(write("a.c", source), passes=("padding:strategy=manual,spread.sums=56",))
    (finding,) = sharing_findings(evaluation.report())
    assert finding.message.count("updates sums[") == 2
    for stage in (evaluation.before, evaluation.after):
        accesses = Chunk.join(list(stage.trace.chunks()))
        (sums,) = (placed for placed in stage.trace.objects if placed.name == "sums")
        in_sums = (accesses.address >= sums.address) & (accesses.address < sums.address + sums.bytes)
        assert accesses.is_store[in_sums].tolist() == [False, False, True] * 400


def test_the_borders_of_large_chunks_are_counted_but_are_no_finding(write):
    evaluation = evaluate(write("a.c", PROGRAMS), function="borders", args={"n": 1500})
    stage, report = evaluation.before, evaluation.report()
    assert report.before.levels[0].coherence > 20 and not sharing_findings(report)
    trace = Chunk.join(list(stage.trace.chunks()))
    columns = trace.address, trace.size, trace.is_store, trace.site, trace.thread
    plain, _ = run_cores(zip(*(column.tolist() for column in columns), strict=True), stage.target.caches[:2])
    for counts, copies in zip(stage.counts(), plain, strict=False):
        assert (counts.accesses, counts.misses) == (totals_of(copies)[0], totals_of(copies)[2].total())


def test_an_estimate_finds_the_sharing_that_the_whole_run_has():
    study = layoutviz.load(CASES / "openmp.c", args={"n": 50_000})
    estimated, exact = study.report(budget=0.01), study.report()
    first, true = estimated.before.levels[0], exact.before.levels[0]
    assert abs(first.misses - true.misses) <= first.misses_error
    assert first.coherence == pytest.approx(true.coherence, rel=0.05)
    assert [finding.objects for finding in sharing_findings(estimated)] == [["per_part"]]
    assert estimated.before.cycles == pytest.approx(exact.before.cycles, rel=0.1)


def test_threads_that_share_nothing_divide_the_time(write):
    source = write("a.c", PROGRAMS)
    one, four = (layoutviz.load(source, "borders", {"n": 12_000}, threads=count).report() for count in (1, 4))
    assert one.before.levels[0].coherence == 0 and one.before.sharing is None
    assert one.before.cycles / four.before.cycles == pytest.approx(4, rel=0.2)


def test_a_long_run_with_short_cuts_has_the_counts_of_every_access(write):
    source = """
    void steps(double (*a)[2050]) {
        for (int step = 0; step < 16; step++)
    #pragma omp parallel for
            for (int row = 1; row < 10; row++)
                for (int i = 0; i < 2050; i++) a[row][i] += a[row - 1][i] + a[row + 1][i];
    }"""
    stage = evaluate(write("a.c", source), threads=3).before
    assert stage.is_long
    chunks, owners = list(stage.trace.chunks()), stage.trace.blame_map.owners
    plain = simulate(chunks, stage.target.caches, owners) + simulate(chunks, [stage.target.tlb], owners)
    for counts, expected in zip(stage.counts() + stage.counts(tlb=True), plain, strict=True):
        assert replace(counts, median_reuse_time=0) == replace(expected, median_reuse_time=0)
    assert stage.hazards.aliased == find_hazards(map(Runs.of, chunks), 64, aliasing=True).aliased
