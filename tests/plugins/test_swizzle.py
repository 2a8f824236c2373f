from importlib.resources import files
from itertools import product

import pytest

import layoutviz
from support.layouts import offsets_in, said
from support.passes import suggestions
from support.studies import evaluate, needs_clang


def conflicts(study):
    report = study.report(classify=False)
    return [side.gpu.local_wavefronts / side.gpu.local_requests for side in (report.before, report.after)]


@pytest.mark.parametrize(("target", "fewest"), [("nvidia-a100", 1), ("amd-cdna2", 2), ("intel-gen9", 1)])
@pytest.mark.parametrize("kind", ["toml", "ll", pytest.param("cl", marks=needs_clang)])
def test_the_tiled_transpose_becomes_free_of_conflicts(kind, target, fewest):
    file = files("layoutviz_data") / "examples" / f"gpu-transpose.{kind}"
    study = layoutviz.load(str(file), args={"N" if kind == "toml" else "n": 64}, target=target).add_pass("swizzle")
    before, after = conflicts(study)
    report = study.report(classify=False)
    assert before > 8 * fewest and after == fewest
    assert [array.bytes for array in report.after.objects] == [array.bytes for array in report.before.objects]
    assert target != "nvidia-a100" or study.verify().same


@pytest.fixture
def tile(spec):
    def study(shape, reads, type_="f32", order="C"):
        arrays = {"tile": (type_, shape, {"space": "local", "order": order}), "out": ("f64", [32])}
        file = spec(arrays, f"x = local_id(0)\nout[x] = {reads}")
        return layoutviz.load(file, target="nvidia-a100", grid=1, block=32)

    return study


@pytest.mark.parametrize(
    ("shape", "reads", "type_", "order", "fewest"),
    [
        ([32, 16], "tile[x, 3]", "f32", "C", 1),
        ([32, 96], "tile[x, 70]", "f32", "C", 1),
        ([32, 64], "tile[x, 5]", "f16", "C", 1),
        ([32, 32], "tile[x, 5]", "f64", "C", 2),
        ([32, 32], "tile[5, x]", "f32", "F", 1),
        ([32, 4, 32], "tile[x, 1, 5]", "f32", "C", 1),
        ([128, 32], "tile[4 * x, 0]", "f32", "C", 1),
        ([256], "tile[8 * x]", "f32", "C", 1),
    ],
)
def test_it_finds_the_bits_for_other_tiles(tile, shape, reads, type_, order, fewest):
    before, after = conflicts(tile(shape, reads, type_, order).add_pass("swizzle"))
    assert before >= 8 and after == fewest


def test_options_give_the_addresses_that_the_manual_states(spec):
    file = spec({"A": ("i32", [16, 24])}, "for i in range(16):\n  for j in range(24):\n    A[i, j] = 1")
    after = evaluate(file, passes=("swizzle:granule=2,bits=2,shift=1",)).after
    expected = [4 * (24 * i + (j ^ (i >> 1) % 4 * 2)) for i, j in product(range(16), range(24))]
    assert offsets_in(after, "A") == expected


@pytest.mark.parametrize("passes", [("load-merging", "swizzle"), ("swizzle", "load-merging")])
def test_wide_accesses_stay_whole(tile, passes):
    study = tile([32, 32], " + ".join(f"tile[x, {k}]" for k in range(4, 8))).add_pass(passes[0]).add_pass(passes[1])
    gpu = study.report(classify=False).after.gpu
    assert (gpu.local_requests, gpu.local_wavefronts) == (1, 4)


def test_a_granule_that_would_cut_a_wide_access_is_refused(tile):
    study = tile([32, 32], "tile[x, 0] + tile[x, 1]").add_pass("load-merging").add_pass("swizzle", granule=1)
    assert "covers 2 elements, which would no longer lie side by side" in said(study.remarks, "missed")


@pytest.mark.parametrize(
    ("shape", "reads", "options", "reason"),
    [
        ([32, 32], "tile[0, x]", {}, "no bank conflicts"),
        ([32, 33], "tile[x, 31 - x]", {}, "33, is a multiple of 2"),
        ([32, 32], "tile[x, 0]", {"bits": 6}, "32, is a multiple of 64"),
        ([32, 32], "tile[x, 0]", {"granule": 3}, "must be a power of two"),
        ([32, 32], "tile[x, 0]", {"array": "tiles"}, "no array tiles"),
    ],
)
def test_refusals(tile, shape, reads, options, reason):
    study = tile(shape, reads).add_pass("swizzle", **options)
    assert reason in said(study.remarks, "missed") and not said(study.remarks, "applied")


def test_on_a_cpu_it_spreads_a_column_over_the_sets_where_it_may():
    study = layoutviz.load("example:transpose-c", args={"n": 128}, caches=["32K:8:64"])
    assert "scope=what-if" in said(study.add_pass("swizzle").remarks, "missed")
    study = layoutviz.load("example:transpose-c", args={"n": 128}, caches=["32K:8:64"]).add_pass(
        "swizzle:scope=what-if"
    )
    report = study.report()
    assert report.before.levels[0].conflict > 10_000 and report.after.levels[0].conflict == 0
    assert study.verify().same


def test_it_is_suggested_only_for_a_tile_with_conflicts():
    assert suggestions("swizzle", evaluate("example:gpu-transpose", args={"N": 32}).after) == ["swizzle"]
    for file, passes in (("example:gpu-transpose", ("padding:pad=1",)), ("example:transpose", ())):
        assert suggestions("swizzle", evaluate(file, args={"N": 32}, passes=passes).after) == []
