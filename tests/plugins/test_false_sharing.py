"""The cures of false sharing in the IR and in the source, and the other layouts where threads use an array."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import layoutviz
from layoutviz.pipeline.edits import PartFields, SpreadElements
from layoutviz.study.advice import advise
from layoutviz.study.patches.layouts.own_lines import write_own_lines
from support.depth import THOROUGH, only_when_thorough
from support.layout_patches import apply, diff_for, evaluation_of, output_of, refusals
from support.layouts import said
from support.random_c import building
from support.studies import DATA, needs_clang, needs_openmp

pytestmark = needs_clang
CURES = ("padding", "struct-layout", "chunk-size")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Copies one of the programs into the current folder, and returns its name."""
    monkeypatch.chdir(tmp_path)
    return lambda name: Path(shutil.copy(DATA / "threads" / name, ".")).name


def printed_by(ir, *arguments):
    """Runs the IR after LLVM's optimiser, which makes use of all that it claims."""
    built = building.compile_ir(ir, Path("emitted.o"), optimise=True)
    building.command("clang++", "-fopenmp", built, "-o", "emitted")
    checked = {"MALLOC_PERTURB_": "77", "OMP_NUM_THREADS": "3"}
    return subprocess.run(["./emitted", *arguments], capture_output=True, check=True, env=checked).stdout


def coherence(stage):
    return stage.counts()[0].coherence


@needs_openmp
@pytest.mark.parametrize("name", ["neighbours.c", "neighbours.cpp"] if THOROUGH else ["neighbours.c"])
def test_the_passes_and_their_patch_cure_each_kind(here, name):
    cured = evaluation_of(here(name), function="main", passes=CURES)
    changes = [change for run in cured.runs for change in run.changes]
    assert not any(change.is_for_source_only for change in changes)
    assert coherence(cured.after) < 0.01 * coherence(cured.before)
    printed = output_of(name, flags=["-fopenmp"])
    fewer_threads = subprocess.run(["./program", "3"], capture_output=True, check=True).stdout
    assert printed_by(cured.after.text) == printed
    assert subprocess.run(["./emitted", "3"], capture_output=True, check=True).stdout == fewer_threads

    apply(diff_for([change.edit for change in changes], name, function="main"))
    assert output_of(name, flags=["-fopenmp"]) == printed
    assert coherence(evaluation_of(name, function="main").before) < 0.01 * coherence(cured.before)


@needs_openmp
def test_rows_and_fields_move_where_regions_use_them(here):
    passes = "padding:pad=8,scope=legal", "struct-layout:layout=soa"
    cured = evaluation_of(here("regions.c"), function="run", args={"n": 32}, passes=passes)
    applied = " ".join(said(run.remarks, "applied") for run in cured.runs)
    assert all(words in applied for words in ("from[32][40]", "to[32][40]", "structs of bodies become 3 arrays"))
    printed = output_of("regions.c", flags=["-fopenmp"])
    assert printed_by(cured.after.text) == printed  # `main` gives other sizes
    if THOROUGH:
        edits = [change.edit for run in cured.runs for change in run.changes]
        apply(diff_for(edits, "regions.c", function="run", args={"n": 32}))
        assert output_of("regions.c", flags=["-fopenmp"]) == printed


def test_a_change_that_the_ir_cannot_take_is_judged_by_its_patch(here):
    (best,) = advise(evaluation_of(here("fields_handed_out.c"), function="main")).advice
    assert "+    _Alignas(64) volatile long written;" in best.patch
    assert "figures come from the patched source" in best.summary
    assert best.misses["L1"][1] < 0.01 * best.misses["L1"][0]


@only_when_thorough
def test_a_spec_gets_strides_or_a_chunk_size(spec, monkeypatch):
    code = "for i in prange(4096, chunk=1):\n    cells[i] += 1\nfor i in prange(4096):\n    sums[thread] += cells[i]"
    path = spec({"cells": ("f32", [4096]), "sums": ("f32", [4])}, code)
    monkeypatch.chdir(path.parent)
    cured = evaluation_of(path.name, function=None, passes=CURES)
    apply(diff_for([change.edit for run in cured.runs for change in run.changes], path.name, function=None))
    assert "strides = [64]" in path.read_text() and "chunk=128" in path.read_text()
    assert coherence(evaluation_of(path.name, function=None).before) == coherence(cured.after)
    assert coherence(cured.after) < 0.05 * coherence(cured.before)


@only_when_thorough
def test_a_static_schedule_that_the_code_may_rely_on_stays(write):
    source = """#include <omp.h>
    void kernel(int *owner, int *a, int *b) {
    #pragma omp parallel for schedule(static, 1)
      for (int i = 0; i < 512; i++) owner[i] = omp_get_thread_num();
    #pragma omp parallel
      {
    #pragma omp for schedule(static, 1) nowait
        for (int i = 0; i < 512; i++) a[i]++;
    #pragma omp for schedule(static, 1)
        for (int i = 0; i < 4; i++) b[i] = a[i];
      }
    }"""
    study = layoutviz.load(write("kernel.c", source)).add_pass("chunk-size")
    assert not said(study.remarks, "applied")
    assert re.search("asks for the thread's number.*another loop of its region", said(study.remarks, "missed"))


def test_code_that_relies_on_the_old_size_gets_no_patch(here):
    reasons = {
        "saved": "the call of fwrite",
        "sized": "the conversion",
        "listed": "the list of values",
        "wire": "is packed",
        "walked": "steps through the elements",
        "measured": "the sizeof",
        "sorted": "qsort gets sorted",
        "preset": "the initialiser",
    }
    edits = [SpreadElements(name, "", 8, 64, 64) for name in reasons]
    edits.append(PartFields("ordered", "", ("second",), 64))
    found = refusals(write_own_lines, edits, here("relies_on_size.c"), function="main")
    assert "the list of values" in found.pop("ordered")
    assert [name for name in reasons if reasons[name] not in found[name]] == []
