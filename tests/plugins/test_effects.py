"""What a pass may do with a call follows from the call's attributes, and never from a name that it merely shares."""

import re
from pathlib import Path

import numpy as np
import pytest

import layoutviz
from layoutviz.analysis.library import library_name
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.ir.parser import parse_module
from layoutviz.llvm.binding import parse_and_verify
from layoutviz.transform.nests.nest import nests_of
from support.loop_passes import said
from support.merging import causes
from support.native import Native
from support.studies import by_object, needs_clang

CASES = Path(__file__).parents[1] / "cases"
FROM_CLANG = '!llvm.ident = !{!90}\n!90 = !{!"clang"}'
OPENCL = "!opencl.ocl.version = !{!91}\n!91 = !{i32 1, i32 2}"
HARMLESS = "nounwind willreturn nosync"
PURE = f"{HARMLESS} memory(none)"


def read(text):
    return parse_module(str(parse_and_verify(text.encode())))


def why_not_interchanged(statements, rest):
    """`statements` stand in the inner loop of a nest that could otherwise be interchanged."""
    module = read(f"""
    define void @f(ptr noalias %a, ptr %q, double %x) {{
    entry:
      br label %outer
    outer:
      %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
      br label %inner
    inner:
      %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
      %at = getelementptr [8 x i64], ptr %a, i64 %i, i64 %j
      store i64 1, ptr %at
      {statements}
      %i.next = add nsw i64 %i, 1
      %i.more = icmp slt i64 %i.next, 8
      br i1 %i.more, label %inner, label %latch
    latch:
      %j.next = add nsw i64 %j, 1
      %j.more = icmp slt i64 %j.next, 8
      br i1 %j.more, label %outer, label %done
    done:
      ret void
    }}
    {rest}""")
    (nest,) = nests_of(module, module.functions["f"])
    try:
        nest.plan(["i", "j"])
    except Refusal as refusal:
        return str(refusal)
    return ""


SQRT = "%r = call double @sqrt(double %x)"
OLD_SQRT = "declare double @sqrt(double) nounwind willreturn memory(write)"
ERRNO = f"{OLD_SQRT}\ndeclare ptr @__errno_location() {PURE}"
CLEAR = "%r = call ptr @memset(ptr %at, i32 0, i64 8)"


@pytest.mark.parametrize(
    ("statements", "rest", "reason"),
    [
        ("call void @g()", f"declare void @g() {HARMLESS} memory(inaccessiblemem: readwrite)", "keeps state"),
        ("%r = call noalias ptr @g()", f"declare ptr @g() {PURE}", "keeps state"),
        (f'call void asm sideeffect "nop", ""() {PURE}', "", "keeps state"),
        ("call void @g()", "declare void @g() nounwind memory(none)", "may not return"),
        ("call void @g()", "declare void @g() willreturn memory(none)", "may not return"),
        ("call void @g()", f"declare void @g() {PURE} convergent", "same lanes"),
        ("call void @g()", f"declare void @g() {PURE} noduplicate", "must not be copied"),
        ('call void @g() [ "deopt"(i32 0) ]', f"declare void @g() {PURE}", "may touch any memory"),
        (f"{SQRT} nobuiltin", OLD_SQRT, "may touch any memory"),
        (f"{SQRT} strictfp", OLD_SQRT, "may touch any memory"),
        ("call void @sqrt(double %x)", "declare void @sqrt(double)", "may touch any memory"),
        ("%r = call double @lgamma(double %x)", "declare double @lgamma(double)", "may touch any memory"),
        ("%r = call double @_Z4sqrtd(double %x)", f"declare double @_Z4sqrtd(double)\n{FROM_CLANG}", "any memory"),
        (
            "%r = call i64 @_Z13get_global_idj(i32 0)",
            f"declare i64 @_Z13get_global_idj(i32)\n{FROM_CLANG}",
            "any memory",
        ),
        (f"{SQRT}\n%e = call ptr @__errno_location()\n%v = load i32, ptr %e", ERRNO, "access to errno"),
        (f"{SQRT}\n%v = load i32, ptr %q", OLD_SQRT, "access to errno"),
        (f"{CLEAR} nobuiltin", "declare ptr @memset(ptr, i32, i64)", "may touch any memory"),
        (
            CLEAR,
            f"define ptr @memset(ptr %p, i32 %v, i64 %n) {HARMLESS} memory(argmem: write) {{ ret ptr %p }}",
            "cannot be followed",
        ),
        ("call void @llvm.memset.p0.i64(ptr %at, i8 0, i64 8, i1 true)", "", "volatile"),
    ],
)
def test_a_call_that_fixes_the_order_of_a_nest(statements, rest, reason):
    assert reason in why_not_interchanged(statements, rest)


@pytest.mark.parametrize(
    ("statements", "rest"),
    [
        ("%r = call double @barrier_option(double %x)", f"declare double @barrier_option(double) {PURE}"),
        (SQRT, OLD_SQRT),
        (f"{SQRT}\n%e = getelementptr i32, ptr %q, i64 %i\n%v = load i32, ptr %e", OLD_SQRT),
        ("%r = call double @_Z4sqrtd(double %x)", f"declare double @_Z4sqrtd(double) convergent\n{OPENCL}"),
        ("%r = call double @__nv_exp(double %x)", "declare double @__nv_exp(double) convergent"),
        ("call void @g()", f"define void @g() {PURE} convergent {{ ret void }}"),
        (CLEAR, "declare ptr @memset(ptr, i32, i64)"),
        (
            "%r = call { double, double } @__muldc3(double %x, double %x, double %x, double %x)",
            "declare { double, double } @__muldc3(double, double, double, double)",
        ),
    ],
)
def test_a_call_that_leaves_the_order_free(statements, rest):
    assert why_not_interchanged(statements, rest) == ""


@pytest.mark.parametrize(
    ("call", "rest", "cause"),
    [
        ("call void @g()", f"declare void @g() {HARMLESS} memory(inaccessiblemem: readwrite)", None),
        ("%r = call double @log(double 2.0)", "declare double @log(double)", None),
        ("%r = call double @log(double 2.0) nobuiltin", "declare double @log(double)", "may not return"),
        ("%r = call i32 @_Z3minii(i32 1, i32 2)", f"declare i32 @_Z3minii(i32, i32) {HARMLESS}\n{FROM_CLANG}", "call"),
        ('call void @g() [ "deopt"(i32 0) ]', f"declare void @g() {PURE}", "call"),
        ("call void @memset(i32 0)", f"declare void @memset(i32) {HARMLESS}", "call"),
    ],
)
def test_which_calls_a_store_may_sink_past(merged, call, rest, cause):
    study = merged(f"""
    define void @f(ptr %a) {{
      %next = getelementptr float, ptr %a, i64 1
      store float 1.0, ptr %a
      {call}
      store float 2.0, ptr %next
      ret void
    }}
    {rest}""")
    assert len(study.trace()) == (2 if cause else 1)
    assert causes(study.report(classify=False).remarks) == ({cause} if cause else set())


@pytest.mark.parametrize(
    ("call", "rest", "name"),
    [
        ("%r = call ptr @malloc(i64 8)", "declare ptr @malloc(i64)", "malloc"),
        ("%r = call ptr @malloc(i64 8) nobuiltin", "declare ptr @malloc(i64)", ""),
        ("%r = call ptr @malloc(i64 8)", "define ptr @malloc(i64 %n) { ret ptr null }", ""),
        ("%r = call ptr @malloc(ptr null, i64 8)", "declare ptr @malloc(ptr, i64)", ""),
        ("%r = call ptr @_Znwm(i64 8)", "declare ptr @_Znwm(i64) nobuiltin", "_Znwm"),
    ],
)
def test_which_calls_reach_the_library(call, rest, name):
    module = read(f"define void @f() {{\n{call}\nret void\n}}\n{rest}")
    assert library_name(module, next(module.functions["f"].instructions())) == name


@needs_clang
@pytest.mark.parametrize(
    ("name", "options"), [("interchange", {"order": "i/j"}), ("tile", {"size": 8, "loops": "j/i"})]
)
def test_each_column_keeps_its_one_allocation(name, options):
    study = layoutviz.load(CASES / "malloc_nest.c").add_pass(name, **options)
    cells = np.zeros((64, 512), np.uint64)
    Native(study.emit()).call("kernel", cells)
    assert (cells == cells[0]).all() and len(set(cells[0].tolist())) == 512
    assert "the call to malloc (line 4) keeps state" in said(study, "missed")


@needs_clang
def test_a_store_stays_before_the_users_own_log():
    code = layoutviz.load(CASES / "own_log.cpp").add_pass("load-merging").emit()
    steps = [
        line.split()[0] for line in code.splitlines() if line.startswith("  store") or "call void @_Z3logf" in line
    ]
    assert steps == ["store", "call", "store"]


@needs_clang
def test_a_loop_with_a_ballot_stays_rolled():
    study = layoutviz.load(CASES / "ballot.hip", grid=1, block=64)
    assert "unroll=" not in repr(study.advise())
    study.add_pass("load-merging", unroll=4)
    stores = [offset // 4 for kind, _, offset, _ in by_object(study) if kind == "S"]
    assert stores[:3] == [64, 120, 168]


def test_tiling_a_loop_that_never_runs_gives_a_remark():
    study = layoutviz.load(CASES / "empty_loop.toml").add_pass("tile", size=4)
    assert "the inner loop never runs" in said(study, "missed")


@needs_clang
def test_the_tracer_does_not_take_a_users_min_for_opencls(write):
    source = write("f.cpp", "int min(int, int);\nvoid f(float *a) { a[min(3, 5)] = 1; }")
    study = layoutviz.load(source)
    assert [offset for _, _, offset, _ in by_object(study)] == [0]
    assert "min" in str(study.report(classify=False))


def test_a_narrow_offset_added_as_an_integer_may_reach_another_global(merged):
    study = merged(
        """
    @g = global [2 x i32] zeroinitializer
    @h = global i32 0
    define i32 @f(i32 %distance) {
      %wide = sext i32 %distance to i64
      %start = ptrtoint ptr @h to i64
      %sum = add i64 %start, %wide
      %anywhere = inttoptr i64 %sum to ptr
      %first = load i32, ptr @g
      store i32 1, ptr %anywhere
      %second = load i32, ptr getelementptr (i32, ptr @g, i64 1)
      %total = add i32 %first, %second
      ret i32 %total
    }""",
        args={"distance": 0},
    )
    assert len(study.trace()) == 3


CUDA_CASES = """
extern __shared__ int first[];
extern __shared__ int second[];
__global__ void two_names(int *out) { int a = first[0]; second[1] = 7; out[a + first[1]] = 0; }
__global__ void fenced(int *data) { data[0] = 1; __threadfence(); data[1] = 1; }
__global__ void some_lanes(int *out) { if (threadIdx.x < 8) out[__shfl_down_sync(0xff, threadIdx.x, 1, 8)] = 1; }
"""


@needs_clang
def test_cuda_built_ins_keep_their_meaning(write):
    source = write("k.cu", CUDA_CASES)

    def merging(function):
        return layoutviz.load(source, function, grid=1, block=1).add_pass("load-merging")

    assert "may alias" in causes(merging("two_names").report(classify=False).remarks)
    assert causes(merging("fenced").report(classify=False).remarks) == {"barrier"}
    assert "@llvm.nvvm.shfl.sync.idx.i32(i32 255," in merging("some_lanes").emit()


@needs_clang
def test_opencl_atomics_keep_their_ordering(write):
    source = """kernel void k(global atomic_int *flag, global int *restrict d) {
        d[0] = 1; atomic_store(flag, 1); d[1] = 2; d[8] = atomic_load_explicit(flag, memory_order_acquire);
    }"""
    study = layoutviz.load(write("k.cl", source), grid=1, block=1, compiler_flags=["-std=CL2.0"])
    code = str(parse_and_verify(study.add_pass("load-merging").emit().encode()))
    assert re.findall(r"(store|load) atomic .* (\w+), align", code) == [("store", "seq_cst"), ("load", "acquire")]
    assert "barrier" in causes(study.remarks)


def test_new_loops_do_not_rely_on_a_bound_that_the_old_ones_never_used(write):
    """With no columns, the old loops never look at `rows`, which may be huge or poison."""
    text = """
    define i32 @f(ptr noalias %a, i64 %columns, i64 %bits) {
    entry:
      %rows = shl i64 1, %bits
      br label %outer
    outer:
      %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
      %j.more = icmp slt i64 %j, %columns
      br i1 %j.more, label %inner, label %done
    inner:
      %i = phi i64 [ 0, %outer ], [ %i.next, %body ]
      %i.more = icmp slt i64 %i, %rows
      br i1 %i.more, label %body, label %latch
    body:
      %at = getelementptr [8 x i64], ptr %a, i64 %i, i64 %j
      store i64 1, ptr %at
      %i.next = add nsw i64 %i, 1
      br label %inner
    latch:
      %j.next = add nsw i64 %j, 1
      br label %outer
    done:
      ret i32 7
    }
    """
    study = layoutviz.load(write("f.ll", text), "f", {"columns": 8, "bits": 3}).add_pass("interchange", order="i/j")
    users = re.findall(r"= (\w+) .*%rows$", study.emit(), re.MULTILINE)
    assert users == ["freeze", "icmp"]  # the second is the old loop's own test
    assert "1 <= columns" in said(study, "note")
    assert Native(study.emit()).call("f", np.zeros(1), 0, 47) == 7
