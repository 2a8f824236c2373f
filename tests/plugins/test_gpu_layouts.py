"""Pads and swizzles of a GPU's local memory, on kernels as people write them."""

from pathlib import Path

import pytest

import layoutviz
from layoutviz.plugin.layouts import PadRows, SwizzleRows
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.writing import proved_patch
from support.depth import only_when_thorough
from support.layouts import said
from support.studies import evaluate, needs_clang

CASES = Path(__file__).parents[1] / "cases" / "gpu"
pytestmark = needs_clang


def test_no_pad_passes_the_limit_on_static_shared_memory():
    evaluation = evaluate(CASES / "shared48.cl", passes=("padding",), grid=(1, 1, 1), block=(64, 8, 1))
    assert evaluation.after is evaluation.before
    assert "49,920 bytes of static local memory" in said(evaluation.runs[0].remarks, "missed")


@only_when_thorough
def test_no_advice_passes_the_limit_on_static_shared_memory():
    study = layoutviz.load(str(CASES / "shared48.cl"), grid=1, block=(64, 8), target="nvidia-a100")
    found = study.advise()
    assert found.advice[0].passes[0].startswith("swizzle")
    assert not any(suggestion.extra_bytes for suggestion in found.advice)
    assert any("49,920 bytes of static local memory" in tried.summary for tried in found.also_tried)
    warnings = study.add_pass("padding:pad=1").report().warnings
    assert "49,920 bytes of static local memory" in warnings[0]


@only_when_thorough
def test_dynamic_shared_memory_counts_only_against_the_larger_limit(write):
    source = """kernel void k(global float *out, local float *extra) {
        local float tile[32][32];
        int x = get_local_id(0);
        tile[x][0] = 1, extra[x * 500] = 2;
        barrier(CLK_LOCAL_MEM_FENCE);
        out[x] = tile[31 - x][0] + extra[(31 - x) * 500];
    }"""
    evaluation = evaluate(write("k.cl", source), passes=("padding",), grid=(1, 1, 1), block=(32, 1, 1))
    assert "tile[32][32] becomes tile[32][33]" in said(evaluation.runs[0].remarks, "applied")


@pytest.mark.parametrize("name", [pytest.param("half_tile.cu", marks=only_when_thorough), "ldmatrix.cu"])
def test_a_tile_of_halves_gets_a_pad_of_eight(name):
    evaluation = evaluate(CASES / name, passes=("padding",), grid=(1, 1, 1), block=(256, 1, 1))
    patch, patched = proved_patch(evaluation, [change.edit for change in evaluation.runs[0].changes])
    assert "+    __shared__ __align__(16) half tile[ROWS][DIM + 8];" in patch.diff
    assert all(sums.units == sums.ideal for sums in patched.request_totals.by_site.values())


@only_when_thorough
def test_a_pad_that_would_misalign_a_cast_has_no_edit():
    evaluation = evaluate(CASES / "half_tile.cu", passes=("padding:pad.tile=2",), grid=(1, 1, 1), block=(256, 1, 1))
    assert [change.edit for change in evaluation.runs[0].changes] == [None]
    assert "must be a multiple of 8" in said(evaluation.runs[0].remarks, "note")


@pytest.mark.parametrize(("text", "change"), [("padding", "s[128][20]"), ("swizzle", "& 3) * 4")])
def test_the_cures_for_row_sums_keep_the_four_wide_loads(text, change):
    study = layoutviz.load(str(CASES / "kernels" / "shared_row_sum.cu"), grid=1, block=128).add_pass(text)
    gpu = study.report(classify=False).after.gpu
    assert change in said(study.remarks, "applied")
    assert gpu.local_requests == 4 * (16 + 4)  # each of four warps stores 16 times, and loads 4 times


TILED = """template <int SIDE> __global__ void k(float *out) {
    __shared__ __align__(16) float tile[32][SIDE];
    int t = threadIdx.x;
    for (int c = 0; c < SIDE; c++) tile[t][c] = t + c;
    __syncthreads();
    out[t] = READ;
}
template __global__ void k<32>(float *);"""


@pytest.mark.parametrize(
    ("read", "has_patch"),
    [
        ("((float4 *)tile[31 - t])[1].x", False),
        ("reinterpret_cast<float4 *>(&tile[31 - t][4])[0].x", True),
        ("(*(float4 *)&tile[t][4]).x + ((float4 *)tile[t])[2].x", False),
    ],
)
@only_when_thorough
def test_a_subscript_that_counts_vectors_is_not_swizzled_as_if_it_counted_elements(write, read, has_patch):
    evaluation = evaluate(write("k.cu", TILED.replace("READ", read)), grid=(1, 1, 1), block=(32, 1, 1))
    edits = [SwizzleRows("tile", columns=32, shift=0, bits=3, granule=4)]
    if has_patch:
        assert "+    static_assert(SIDE % 32 == 0" in proved_patch(evaluation, edits)[0].diff
    else:
        with pytest.raises(NoPatch, match="cast to another type"):
            proved_patch(evaluation, edits)


@only_when_thorough
def test_assembly_that_adds_an_offset_has_no_patch(write):
    source = (CASES / "ldmatrix.cu").read_text().replace("[%4];", "[%4+256];").replace("r < ROWS", "r < ROWS - 16")
    evaluation = evaluate(write("k.cu", source), grid=(1, 1, 1), block=(256, 1, 1))
    with pytest.raises(NoPatch, match="turned into a number"):
        proved_patch(evaluation, [PadRows("tile", 2, (64, 128), (0, 8))])
