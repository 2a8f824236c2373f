import re
from pathlib import Path

import numpy as np
import pytest

import layoutviz
from layoutviz.readers.compiler import find_clang
from layoutviz.readers.examples import find_example
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings

KERNELS = Path(__file__).parent.parent / "data" / "gpu_kernels"
SESSION = Session()
needs_clang = pytest.mark.skipif(find_clang() is None, reason="needs clang")


def evaluated(file, function, **settings):
    return SESSION.evaluate(Settings(str(KERNELS / file), function, **settings))


def indices(study):
    """Of the stores into a kernel's one array of 32-bit elements."""
    trace = study.trace()
    return ((trace.address[trace.is_store] - 0x10000000) // 4).tolist()


def storing_at(write, triple, body, declarations):
    head = f'target triple = "{triple}"\ndefine void @k(ptr addrspace(1) %out) {{\n{body}\n'
    tail = "%at = getelementptr i32, ptr addrspace(1) %out, i32 %i\nstore i32 0, ptr addrspace(1) %at\nret void\n}\n"
    return write("k.ll", head + tail + declarations)


@needs_clang
@pytest.mark.parametrize(
    ("file", "function", "args", "block", "loads", "stores"),
    [
        ("assorted.cl", "matmul", {"n": 32}, (16, 16, 1), 32 * 32 * 2 * (2 + 32), 32 * 32 * 5),
        ("assorted.cl", "blur", {"width": 50, "height": 20}, (16, 16, 1), 9000, 1000),
        ("assorted.cl", "histogram", {"n": 300}, (256, 1, 1), 2 * 300 + 2 * 512, 300 + 2 * 512),
        ("assorted.cl", "resample", {"n": 300}, (256, 1, 1), 600, 300),
        ("assorted.cu", "advance", {"n": 300}, (128, 1, 1), 600, 300),
        ("assorted.cu", "reduce", {"n": 512}, (256, 1, 1), 512 + 2 * (8 + 1), 2 * (8 + 1)),
    ],
)
def test_a_guessed_launch_covers_the_arguments(file, function, args, block, loads, stores):
    evaluation = evaluated(file, function, args=args)
    report = evaluation.report()
    assert (report.target, evaluation.before.kernel.launch.block) == ("nvidia-a100", block)
    assert (report.before.loads, report.before.stores) == (loads, stores)
    assert any("--grid" in text for text in report.assumptions)


@needs_clang
@pytest.mark.parametrize(("target", "lanes"), [("nvidia-a100", 32), ("amd-cdna2", 64)])
def test_shuffles_and_votes_see_the_warp(target, lanes):
    trace = evaluated("assorted.cu", "pack", target=target, grid=(2, 1, 1), block=(128, 1, 1)).before.trace
    (out,) = (placed.address for placed in trace.objects if placed.name == "out")
    stored = np.concatenate([chunk.address[chunk.is_store] for chunk in trace.chunks()])
    kept = [i for i in range(256) if i % 3 == 0]
    expected = [i // lanes * lanes + sum(i // lanes * lanes <= j < i for j in kept) for i in kept]
    assert ((stored - out) // 4).tolist() == expected


def test_amd_packets_give_the_launch_and_are_no_accesses(write):
    body = """
    %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
    %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
    %items.at = getelementptr i8, ptr addrspace(4) %packet, i64 12
    %items = load i32, ptr addrspace(4) %items.at
    %groups = load i32, ptr addrspace(4) %hidden
    %group = call i32 @llvm.amdgcn.workgroup.id.x()
    %whole = icmp ult i32 %group, %groups
    %field = select i1 %whole, i64 12, i64 18
    %size.at = getelementptr i8, ptr addrspace(4) %hidden, i64 %field
    %size = load i16, ptr addrspace(4) %size.at
    %wide = zext i16 %size to i32
    %first = mul i32 %wide, %group
    %i = add i32 %first, %items"""
    study = layoutviz.load(storing_at(write, "amdgcn-amd-amdhsa", body, ""), grid=3, block=2)
    assert indices(study) == [6, 6, 8, 8, 10, 10]
    assert (study.report().target, study.report().before.loads) == ("amd-cdna2", 0)


@pytest.mark.parametrize(
    ("triple", "target", "body", "declarations"),
    [
        ("r600", "amd-cayman", "%i = call i32 @llvm.r600.read.tidig.y()", ""),
        (
            "spir64",
            "intel-gen9",
            "%all = load <3 x i64>, ptr addrspace(1) @__spirv_BuiltInLocalInvocationId\n"
            "%y = extractelement <3 x i64> %all, i32 1\n%i = trunc i64 %y to i32",
            "@__spirv_BuiltInLocalInvocationId = external addrspace(1) constant <3 x i64>",
        ),
    ],
)
def test_other_spellings_of_the_local_id(write, triple, target, body, declarations):
    study = layoutviz.load(storing_at(write, triple, body, declarations), grid=1, block=(2, 3))
    found = indices(study)
    assert [index - found[0] for index in found] == [0, 0, 1, 1, 2, 2]
    assert (study.report().target, study.report().before.loads) == (target, 0)


@pytest.mark.parametrize(("target", "ways"), [("auto", 32), ("amd-rdna", 32), ("intel-gen9", 16)])
def test_the_transpose_example_conflicts(target, ways):
    gpu = layoutviz.load("example:gpu-transpose", args={"N": 64}, target=target).report().before.gpu
    assert gpu.local_wavefronts == gpu.local_requests // 2 * (1 + ways)


def test_a_guessed_block_shrinks_to_fit_the_arrays(write):
    arrays = '[arrays]\nA = { type = "f32", shape = [512] }\nB = { type = "f32", shape = [2, 64], space = "region" }\n'
    path = write("k.toml", arrays + '[kernel]\ncode = "B[0, local_id(0)] = A[global_id(0)]"')
    report = layoutviz.load(path).report()
    assert (report.before.loads, report.before.gpu.local_requests) == (512, 16)
    assert any("64 work-items" in text for text in report.assumptions)
    with pytest.raises(layoutviz.LayoutvizError, match=r"local_id\(0\)"):
        layoutviz.load(path, block=128).report()


@pytest.mark.parametrize(
    ("update", "expected"), [("add", [0, 0, 0, 1, 2, 4, 6, 9]), ("umax", [0, 0, 0, 1, 2, 3, 4, 5])]
)
def test_atomic_updates_take_effect_lane_by_lane(write, update, expected):
    body = f"""
    %me = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
    %half = and i32 %me, 1
    %counter = getelementptr i32, ptr addrspace(1) @counters, i32 %half
    %i = atomicrmw {update} ptr addrspace(1) %counter, i32 %me monotonic"""
    path = storing_at(write, "nvptx64", body, "@counters = addrspace(1) global [2 x i32] zeroinitializer")
    found = indices(layoutviz.load(path, grid=1, block=8))[8:]
    assert [index - found[0] for index in found] == expected


@needs_clang
@pytest.mark.parametrize("target", ["nvidia-a100", "amd-cdna2", "amd-cayman"])
def test_opencl_c_has_assembly_for_the_target(target):
    source = find_example("gpu-transpose-cl").path.with_suffix(".cl")
    assert re.search(r"ld\.shared|ds_read|LDS_READ", layoutviz.load(source, target=target).emit(asm=True))
