import random
from collections import Counter

import numpy as np
import pytest

from layoutviz.engine.kernel.launch import Launch
from layoutviz.engine.machine.gpu.requests import GLOBAL, LOCAL, Warps
from layoutviz.engine.streams.chunk import Chunk, Steps
from layoutviz.study.advice import advise
from layoutviz.study.inputs import launches
from layoutviz.targets.catalogue import bundled_names, find_target
from support.depth import some
from support.studies import evaluate

GPUS = [name for name in bundled_names() if find_target(name).gpu]


def one_warp(spec, arrays, code, target="nvidia-a100", **settings):
    return evaluate(spec(arrays, code), target=target, **{"grid": (1, 1, 1), "block": (32, 1, 1), **settings})


def local(type_, *shape):
    return {"T": (type_, list(shape), {"space": "local"})}


# Measured with nvprof: Kobzol/hardware-effects-gpu.
@pytest.mark.parametrize(("stride", "wavefronts"), [(1, 1), (32, 32)])
def test_published_shared_memory_strides(spec, stride, wavefronts):
    gpu = one_warp(spec, local("f32", 1024), f"x = T[{stride} * local_id(0)]").report().before.gpu
    assert (gpu.local_requests, gpu.local_wavefronts) == (1, wavefronts)


@pytest.mark.parametrize(("index", "sectors"), [("i", 4), ("i + 1", 5), ("32 * i", 32)])
def test_published_global_sectors(spec, index, sectors):
    gpu = one_warp(spec, {"A": ("f32", [1024])}, f"i = global_id(0)\nx = A[{index}]").report().before.gpu
    assert (gpu.global_requests, gpu.global_sectors, gpu.global_bytes) == (1, sectors, 128)


@pytest.mark.parametrize(("pitch", "ways"), [(16, 16), (32, 32), (33, 1)])
def test_published_tile_columns(spec, pitch, ways):
    (access,) = one_warp(spec, local("f32", 32, pitch), "x = T[local_id(0), 0]").report().before.gpu.by_access
    assert (access.conflict_degree, access.wavefronts) == (ways, ways)


@pytest.mark.parametrize(
    ("target", "type_", "code", "wavefronts"),
    [
        ("nvidia-a100", "f32", "x = T[0 * local_id(0)]", 1),  # a broadcast
        ("nvidia-a100", "i8", "x = T[local_id(0)]", 1),  # four lanes share each word
        ("nvidia-a100", "f64", "x = T[local_id(0)]", 2),  # two half-warps
        ("amd-cdna2", "f32", "x = T[local_id(0)]", 2),  # 64 lanes
        ("intel-gen9", "f32", "x = T[0 * local_id(0)]", 4),  # four warps of 16
        ("intel-gen9", "f32", "T[0 * local_id(0)] = 1", 64),  # its stores do not broadcast
    ],
)
def test_phases_and_broadcasts(spec, target, type_, code, wavefronts):
    lanes = 32 if target.startswith("nvidia") else 64
    assert (
        one_warp(spec, local(type_, 64), code, target, block=(lanes, 1, 1)).report().before.gpu.local_wavefronts
        == wavefronts
    )


@pytest.mark.parametrize(("index", "align", "wavefronts"), [("%i", 16, 4), ("%pair", 16, 2), ("%i", 4, 16)])
def test_a_wide_load_pairs_up_or_falls_apart(write, index, align, wavefronts):
    text = f"""target triple = "nvptx64-nvidia-cuda"
    @t = addrspace(3) global [32 x <4 x float>] undef
    declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    define void @f() {{
      %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
      %pair = lshr i32 %i, 1
      %p = getelementptr <4 x float>, ptr addrspace(3) @t, i32 {index}
      %x = load <4 x float>, ptr addrspace(3) %p, align {align}
      ret void
    }}"""
    report = evaluate(write("f.ll", text), target="nvidia-a100", grid=(1, 1, 1), block=(32, 1, 1)).report()
    assert report.before.gpu.local_wavefronts == wavefronts


def plain_wavefronts(gpu, width, is_store, lanes):
    rule, total = gpu.banks.phases_for(width, is_store), 0
    at = {lane: address for lane, address, _ in lanes}
    joined = (
        rule.pairs_join
        and not is_store
        and any(all(at.get(lane ^ d, a) == a for lane, a in at.items()) for d in (1, 2))
    )
    turns = {}
    for lane, address, size in lanes:
        for part, start in enumerate(range(address, address + size, width)):
            words = {byte // gpu.banks.word for byte in range(start, min(start + width, address + size))}
            turns.setdefault((part, rule.of_lane[lane] >> joined), []).extend(words)
    for words in turns.values():
        asked = words if is_store and not gpu.banks.stores_broadcast else set(words)
        total += max(Counter(word % gpu.banks.count for word in asked).values())
    return total


@pytest.mark.parametrize("seed", some(range(18)))
def test_requests_agree_with_plain_sets(seed):
    rng, target = random.Random(seed), find_target(GPUS[seed % len(GPUS)])
    gpu, line, widths, rows, expected, traffic = target.gpu, target.caches[0].line, [4, 4, 8, 16] * 2, [], [], []
    for _ in range(30):
        site, is_store, stride = (
            rng.randrange(8),
            rng.random() < 0.4,
            rng.choice([0, 1, 4, 8, 12, 16, 64, 128, -4, None]),
        )
        size, base, share = (
            rng.choice([1, 4, widths[site], 24]),
            9000 + rng.randrange(64),
            rng.choice([1, 1, 0.5, 0.05]),
        )
        pairing = rng.choice([1, 1, 2])
        active = [lane for lane in range(70) if rng.random() < share]
        step = [
            (lane, base + (rng.randrange(600) if stride is None else lane // pairing * stride), size) for lane in active
        ]
        rows += [(address, size, is_store, site, lane, lane == active[0]) for lane, address, size in step]
        for warp in sorted({lane // gpu.lanes for lane in active}):
            lanes = [(lane % gpu.lanes, address, size) for lane, address, size in step if lane // gpu.lanes == warp]
            touched = {byte for _, address, size in lanes for byte in range(address, address + size)}
            units = (
                len({byte // gpu.sector for byte in touched})
                if site < 4
                else plain_wavefronts(gpu, widths[site] if size > 4 else 4, is_store, lanes)
            )
            expected.append((site, len(lanes), len(touched), units))
            traffic += [(number, site) for number in sorted({byte // line for byte in touched})] * (site < 4)
    address, size, is_store, site, lane, begins = np.array(rows).T
    warps = Warps(gpu, line, lambda chunk: np.where(chunk.site < 4, GLOBAL, LOCAL), np.array(widths), np.zeros(8, int))
    found = warps.requests(Steps(Chunk(address, size, is_store > 0, site), 0 * lane, lane, begins > 0))
    assert list(zip(found.site, found.lanes, found.bytes, found.units, strict=True)) == expected
    assert list(zip(found.traffic.address // line, found.traffic.site, strict=True)) == traffic
    assert (found.ideal <= found.units).all()


TILE = """
x, y = local_id(0), local_id(1)
for row in range(y, 32, 8):
    T[row, x] = A[group_id(1) * 32 + row, group_id(0) * 32 + x]
barrier()
for row in range(y, 32, 8):
    B[group_id(0) * 32 + row, group_id(1) * 32 + x] = T[x, row]
"""


def transpose(spec, side, target="nvidia-a100", **settings):
    arrays = {"A": ("f32", [side, side]), "B": ("f32", [side, side]), **local("f32", 32, 32)}
    return evaluate(spec(arrays, TILE), target=target, grid=(side // 32, side // 32, 1), block=(32, 8, 1), **settings)


@pytest.mark.parametrize("target", GPUS)
def test_advice_cures_the_tiled_transpose(spec, target):
    evaluation = transpose(spec, 64, target)
    finding, best = evaluation.report().before.findings[0], advise(evaluation).advice[0]
    assert (finding.kind, finding.objects) == ("banks", ["T"])
    assert "T[32][32] becomes T[32][33]" in best.summary
    after = transpose(spec, 64, target, passes=tuple(best.passes)).report().after
    assert after.gpu.local_wavefronts == after.gpu.ideal_wavefronts
    assert not after.findings


def test_a_pad_is_weighed_against_the_wide_loads_that_it_breaks(spec):
    code = "x = local_id(0)\nfor k in range(0, 32, 4):\n  s = T[x, k] + T[x, k + 1] + T[x, k + 2] + T[x, k + 3]"
    best = advise(one_warp(spec, local("f32", 32, 32), code)).advice[0]
    assert best.passes == ["padding:strategy=manual,pad.T=4", "load-merging"]
    broken, kept = (
        one_warp(spec, local("f32", 32, 32), code, passes=(f"padding:pad={pad}", "load-merging")).report().after.gpu
        for pad in (1, 4)
    )
    assert kept.local_wavefronts == kept.ideal_wavefronts
    assert kept.local_requests == 8 < broken.local_requests


def test_rows_are_padded_to_whole_sectors(spec):
    evaluation = one_warp(spec, {"A": ("f32", [64, 33])}, "A[group_id(0), local_id(0)] = 1", grid=(64, 1, 1))
    (finding,) = evaluation.report().before.findings
    assert (finding.kind, "do not fill whole sectors of 32 bytes" in finding.message) == ("coalescing", True)
    padded = one_warp(
        spec, {"A": ("f32", [64, 33])}, "A[group_id(0), local_id(0)] = 1", grid=(64, 1, 1), passes=("padding:pad=7",)
    )
    assert padded.report().after.gpu.global_sectors == 4 * 64


def test_a_large_launch_is_sampled_and_says_so(spec, monkeypatch):
    monkeypatch.setattr(launches, "MOST_EXACT_ACCESSES", 100_000)
    monkeypatch.setattr(launches, "_SAMPLED_ACCESSES", 50_000)
    sample, whole = transpose(spec, 256).report(), transpose(spec, 256, all_groups=True).report()
    assert whole.exact and not sample.exact
    assert "12 of the 64 work-groups are sampled" in sample.assumptions[0]
    assert (sample.before.gpu, sample.before.loads, sample.before.objects) == (
        whole.before.gpu,
        whole.before.loads,
        whole.before.objects,
    )
    assert sample.before.levels[0].misses == whole.before.levels[0].misses


def test_a_sample_counts_the_first_touch_of_shared_data_once(spec, monkeypatch):
    monkeypatch.setattr(launches, "MOST_EXACT_ACCESSES", 100_000)
    monkeypatch.setattr(launches, "_SAMPLED_ACCESSES", 50_000)
    arrays = {name: ("f32", [64, 64]) for name in "ABC"}
    code = "i, j = global_id(1), global_id(0)\nfor k in range(64):\n C[i, j] += A[i, k] * B[k, j]"
    sample, whole = (
        one_warp(spec, arrays, code, grid=(2, 32, 1), block=(32, 2, 1), all_groups=all_groups).report()
        for all_groups in (False, True)
    )
    assert not sample.exact and whole.before.levels[1].misses == 3 * 64 * 64 * 4 // 128
    for level, exact in zip(sample.before.levels, whole.before.levels, strict=True):
        assert level.misses == pytest.approx(exact.misses, rel=0.1)
    assert [finding.kind for finding in sample.before.findings] == [finding.kind for finding in whole.before.findings]


@pytest.mark.parametrize("sampled", range(2, 12))
def test_a_sample_has_both_ends_and_no_group_twice(sampled):
    groups = [group for stretch in Launch((4, 3, 1), sampled=sampled).traced_groups() for group in stretch]
    assert (len(groups), groups[0], groups[-1], groups) == (sampled, 0, 11, sorted(set(groups)))
