"""What a GPU's report says, and in whose words."""

import re

import pytest

import layoutviz
from layoutviz.cli.main import main
from support.studies import needs_clang

CUDA = """__global__ void k(float *out) {
    __shared__ float tile[32][32];
    tile[threadIdx.x][0] = out[threadIdx.x];
    __syncthreads();
    out[threadIdx.x] = tile[31 - threadIdx.x][0];
}"""
OPENCL = """kernel void k(global float *out) {
    local float tile[32][32];
    int x = get_local_id(0);
    tile[x][0] = out[x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[x] = tile[31 - x][0];
}"""


@needs_clang
@pytest.mark.parametrize("command", ["report", "advise"])
@pytest.mark.parametrize(
    ("name", "source", "own", "foreign"),
    [
        ("k.cu", CUDA, "shared (requests|wavefronts).* blocks", "work-|local (requests|wavefronts|plain)"),
        ("k.cl", OPENCL, "local (requests|wavefronts).* work-groups", "shared|thread"),
    ],
)
def test_messages_have_the_words_of_the_files_language(command, name, source, own, foreign, write, capsys):
    assert main([command, str(write(name, source)), "--block", "32", "--verbose"]) == 0
    printed = capsys.readouterr().out.lower()
    assert re.search(own, printed, re.DOTALL) and not re.search(foreign, printed)


@pytest.mark.parametrize(
    ("columns", "access", "pad", "cause"),
    [
        (64, "T[x // 4, x % 4]", 0, "T, whose rows are 256 bytes long (64 elements), so every row starts"),
        (64, "T[x, 0]", 8, "T, whose rows are 288 bytes long (72 elements), so rows 4 apart start"),
        (64, "T[3, 2 * x]", 0, "It jumps 8 bytes from lane to lane"),
        (33, "T[x, 31 - x]", 0, "It jumps 128 bytes from lane to lane"),
    ],
)
def test_a_bank_finding_names_the_rows_only_where_they_are_the_cause(columns, access, pad, cause, spec):
    path = spec({"T": ("f32", [32, columns], {"space": "local"})}, f"x = local_id(0)\n{access} = 1")
    study = layoutviz.load(path, target="nvidia-a100", grid=(1,), block=(32,)).add_pass(f"padding:pad={pad}")
    assert cause in study.report().after.findings[0].message


def test_a_gpus_misses_rank_no_advice(spec):
    arrays = {name: ("f32", [256]) for name in "ABC"}
    path = spec(arrays, "x = local_id(0)\nfor i in range(64):\n  C[x] = A[x] + B[x]")
    study = layoutviz.load(path, target="nvidia-a100", caches=["1K:1:128"], grid=(1,), block=(32,))
    assert study.advise().advice == []
    report = study.add_pass("padding:gap.A=128,gap.B=128").report()
    assert report.after.levels[0].misses * 10 < report.before.levels[0].misses
