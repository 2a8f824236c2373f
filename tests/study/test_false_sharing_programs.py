"""The twelve programs of the benchmark, at small sizes: the finding, and what the advised patch leaves of the misses."""

import shutil
from pathlib import Path

import pytest

from layoutviz.study.advice import advise
from support.depth import THOROUGH
from support.layout_patches import apply, evaluation_of, output_of
from support.studies import needs_clang, needs_openmp

pytestmark = needs_clang
PROGRAMS = sorted((Path(__file__).parents[2] / "benchmarks" / "kernels" / "false_sharing").iterdir())
SMALL = ("-DWORK=16384",)


def has_false_sharing(program):
    return program.read_text()[3:].startswith("False sharing")


def cases(programs, quick):
    return [pytest.param(each, id=each.stem) for each in programs if THOROUGH or each.stem in quick]


def studied(file):
    return evaluation_of(str(file), function="main", compiler_flags=SMALL)


def test_half_of_the_twelve_have_it():
    assert sorted(map(has_false_sharing, PROGRAMS)) == [False] * 6 + [True] * 6


@pytest.mark.parametrize("program", cases(PROGRAMS, ["job_structs", "short_rows", "local_sums", "one_locked_total"]))
def test_the_finding(program):
    kinds = {finding.kind for finding in studied(program).report().before.findings}
    assert ("false-sharing" in kinds) == has_false_sharing(program)
    assert ("true-sharing" in kinds) == (program.stem == "one_locked_total")


@needs_openmp
@pytest.mark.parametrize("program", cases(filter(has_false_sharing, PROGRAMS), ["neighbouring_globals"]))
def test_the_advised_patch_removes_the_misses(program, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(program, ".")
    original, printed = studied(program.name), output_of(program.name, flags=("-fopenmp", *SMALL))
    apply(advise(original).advice[0].patch)
    assert output_of(program.name, flags=("-fopenmp", *SMALL)) == printed
    assert studied(program.name).before.counts()[0].coherence <= 0.05 * original.before.counts()[0].coherence


@pytest.mark.parametrize(
    "program", cases([each for each in PROGRAMS if not has_false_sharing(each)], ["one_locked_total"])
)
def test_nothing_is_advised_without_false_sharing(program):
    assert advise(studied(program)).advice == []
