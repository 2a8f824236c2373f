import re
import shutil
import subprocess
from pathlib import Path

import pytest

import layoutviz
from layoutviz.plugin.gpu import StateAlignments
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.writing import proved_patch
from support.depth import only_when_thorough
from support.kernels_on_cpu import output_of_kernel
from support.layouts import said
from support.studies import evaluate, needs_clang

UNALIGNED = Path(__file__).parents[1] / "cases" / "gpu" / "unaligned.cu"
LAUNCH = {"grid": (2, 1, 1), "block": (64, 1, 1)}
pytestmark = needs_clang


@pytest.fixture(scope="module")
def advised():
    best = layoutviz.load(str(UNALIGNED), args={"length": 512}, **LAUNCH).advise().advice[0]
    return best, best.source_patch.files[0].new.decode()


def test_a_scan_is_advised_to_state_its_alignment(advised, tmp_path):
    best, patched = advised
    assert best.passes == ["assume-aligned"]
    assert "decay, input and state are aligned to 16 bytes, and length is a multiple of 4" in best.summary
    assert best.gpu["global_requests"] == [96, 24]  # 4 warps, 2 iterations, 3 arrays; 4 accesses to each, and then 1
    sources = UNALIGNED.read_text(), patched
    before, after = (output_of_kernel(tmp_path, each, "scan4(a, b, out, 512)", (2,), (64,)) for each in sources)
    assert before == after


@only_when_thorough
@pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")
def test_nvcc_gives_the_patched_scan_wide_accesses(advised, write):
    def accesses(text):
        file = write("scan.cu", text)
        subprocess.run(["nvcc", "-O3", "-arch=sm_90", "-ptx", file, "-o", file.with_suffix(".ptx")], check=True)
        return re.findall(r"\b(?:ld|st)\.global\S*", file.with_suffix(".ptx").read_text())

    assert [".v4." in access for access in accesses(UNALIGNED.read_text())] == [False] * 12
    assert [".v4." in access for access in accesses(advised[1])] == [True] * 3


@pytest.mark.parametrize(
    ("settings", "kind", "words"),
    [
        ({}, "missed", "length is a multiple of 4, but that is only true of a guess"),
        pytest.param({"args": {"length": 513}}, "missed", "No more accesses would merge", marks=only_when_thorough),
        pytest.param({"args": {"length": 514}}, "applied", "length is a multiple of 2", marks=only_when_thorough),
        pytest.param(
            {"args": {"length": 512}, "place": {"input": 0x20000004}},
            "applied",
            "that decay and state are aligned",
            marks=only_when_thorough,
        ),
    ],
)
def test_it_promises_only_what_this_launch_keeps(settings, kind, words):
    evaluation = evaluate(UNALIGNED, passes=("assume-aligned",), **LAUNCH, **settings)
    assert words in said(evaluation.runs[0].remarks, kind)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [("shifted, 8", "may not be aligned"), ("block, 6", "4 does not divide")],
)
@only_when_thorough
def test_there_is_no_patch_if_another_launch_may_break_the_promise(write, arguments, reason):
    source = f"""__global__ void k(float *a, int n) {{ a[threadIdx.x * n] = 1; }}
    void host(float *block) {{ float *shifted = block + 1; k<<<1, 32>>>(block, 8); k<<<1, 32>>>({arguments}); }}"""
    evaluation = evaluate(write("k.cu", source), function="k", args={"n": 8}, **LAUNCH)
    with pytest.raises(NoPatch, match=reason):
        proved_patch(evaluation, [StateAlignments(((0, 16),), ((1, 4),))])
