"""Offsets are checked against LLVM: it executes the original GEP and the lowered one, under the same data layout."""

import json
import random
import re

import pytest

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.progress import no_checkpoint
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.trace import Trace
from layoutviz.errors import InputError
from layoutviz.ir.parser import parse_module
from layoutviz.llvm.binding import llvm, parse_and_verify
from layoutviz.pipeline.stage import _ARRAYS, Stage
from layoutviz.targets.catalogue import find_target
from support.depth import some
from support.native import Native
from support.passes import run_pass, suggestions
from support.studies import DATA, TUNINGS, evaluate, rows, traced

BEIGNET = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
SPACES = "e-p:64:64-p3:32:32-p4:16:16-p6:64:64:64:32-p7:160:256:256:32-p8:64:64-i64:64-ni:7:8"
FORMS = ["gep-lowering", "gep-lowering:form=integer", "gep-lowering:shifts=false"]
TARGET = find_target("zen4")


def stage_of(text):
    module = parse_module(str(parse_and_verify(text.encode())))
    stage = Stage(Kernel(module, module.functions["f"]), TARGET, no_checkpoint)
    stage.code_results.put(_ARRAYS, {})  # so that nothing is traced
    return stage


def lowered(text, pass_text="gep-lowering"):
    run = run_pass(pass_text, stage_of(text))
    return run.stage.text, [f"{remark.kind}: {remark.message}" for remark in run.remarks]


def one_gep(source, indices, layout=BEIGNET, flags="", pointer="ptr"):
    return f"""target datalayout = "{layout}"
define {pointer} @f({pointer} %p, i64 %i, i64 %j, i32 %n) {{
  %q = getelementptr {flags} {source}, {pointer} %p, {indices}
  ret {pointer} %q
}}"""


def body(text):
    """The instructions before `ret`, without the names of their results."""
    lines = re.findall(r"^  %\S+ = (.*)", text, re.MULTILINE)
    return [re.sub(r"%q[\w.]+", "_", line) for line in lines]


def folded_by_llvm(text):
    """What LLVM's optimiser works out, under the module's own layout, for the function `main`."""
    module = parse_and_verify(text.encode())
    llvm().initialize_native_target()
    machine = llvm().Target.from_default_triple().create_target_machine()
    builder = llvm().create_pass_builder(machine, llvm().create_pipeline_tuning_options(speed_level=1))
    builder.getModulePassManager().run(module, builder)
    return re.search(r"ret (.*)", str(module.get_function("main")))[1]


def address(text, base=0, i=3, j=5, n=-7, pointer="ptr"):
    return folded_by_llvm(f"""{text}
define i64 @main() {{
  %base = inttoptr i64 {base} to {pointer}
  %q = call {pointer} @f({pointer} %base, i64 {i}, i64 {j}, i32 {n}) alwaysinline
  %number = ptrtoint {pointer} %q to i64
  ret i64 %number
}}""")


@pytest.mark.parametrize(
    ("source", "indices", "offset", "arithmetic"),
    [
        ("i8", "i64 %i", 3, []),
        ("i32", "i64 %i", 12, ["shl i64 %i, 2"]),
        ("[3 x i32]", "i64 %i", 36, ["mul i64 %i, 12"]),
        ("<3 x float>", "i64 %i", 48, ["shl i64 %i, 4"]),
        ("[4 x [6 x float]]", "i64 0, i64 %i, i64 %j", 92, ["mul i64 %i, 24", "shl i64 %j, 2", "add i64 _, _"]),
        ("{i8, i32, [5 x i16]}", "i64 %i, i32 2, i64 3", 74, ["mul i64 %i, 20", "add i64 _, 14"]),
        # Where Beignet goes wrong.
        ("[0 x i32]", "i64 %i", 0, []),
        ("{}", "i64 %i", 0, []),
        ("i32", "i32 %n", -28, ["sext i32 %n to i64", "shl i64 _, 2"]),
        ("i32", "i8 -1", -4, []),
        ("i32", "i64 1073741824", 1 << 32, []),
        ("[536870912 x i8]", "i64 %i", 3 << 29, ["shl i64 %i, 29"]),
        ("<{i8, i32}>", "i64 0, i32 1", 1, []),
        ("<{i8, i32}>", "i64 %i", 15, ["mul i64 %i, 5"]),
        ("{{i32, i8}, i8}", "i64 0, i32 1", 8, []),
        ("{[2 x {i32, i8}], i8}", "i64 0, i32 1", 16, []),
        ("i1", "i64 %i", 3, []),
        ("i24", "i64 %i", 12, ["shl i64 %i, 2"]),
        # Further traps.
        ("i32", "i1 true", -4, []),
        ("i32", "i128 18446744073709551617", 4, []),
        ("[0 x i32]", "i64 %i, i64 %j", 20, ["shl i64 %j, 2"]),
        ("<4 x i24>", "i64 0, i64 1", 3, []),
        ("<3 x i8>", "i64 %i", 12, ["shl i64 %i, 2"]),
        ("<{i8, {i8, i32}}>", "i64 1, i32 1, i32 1", 14, []),
    ],
)
def test_offsets_and_the_arithmetic_that_gives_them(source, indices, offset, arithmetic):
    original = one_gep(source, indices)
    results = [lowered(original, form)[0] for form in FORMS]
    assert {address(text) for text in (original, *results)} == {f"i64 {offset}"}
    assert [line for line in body(results[0]) if not line.startswith("getelementptr i8, ptr %p, i64 ")] == arithmetic
    assert "getelementptr" not in results[1]
    assert "shl" not in results[2]


@pytest.mark.parametrize(("layout", "offset"), [("", 4), ("i64:64", 8), ("a:64", 4)])
def test_fields_lie_where_the_data_layout_says(layout, offset):
    original = one_gep("{i32, i64}", "i64 0, i32 1", layout)
    assert address(original) == address(lowered(original)[0]) == f"i64 {offset}"


def random_type(draw, depth):
    """Its text, and a function that draws the indices of a path into it."""
    kind = draw.choice(["scalar", "vector", "array", "struct", "struct"]) if depth else "scalar"
    if kind == "scalar":
        return draw.choice(["i1", "i8", "i16", "i24", "i64", "i72", "half", "double", "ptr", "ptr addrspace(3)"]), list
    if kind == "vector":
        return f"<{draw.choice([2, 3, 4, 5])} x {draw.choice(['i8', 'i16', 'float', 'i64'])}>", list
    if kind == "array":
        element, path = random_type(draw, depth - 1)
        return f"[{draw.choice([0, 1, 3, 4, 4096])} x {element}]", lambda: [random_index(draw), *path()]
    fields = [random_type(draw, depth - 1) for _ in range(draw.randrange(4))]
    text, chosen = "{" + ", ".join(text for text, _ in fields) + "}", draw.randrange(len(fields) or 1)
    return draw.choice([text, text, f"<{text}>"]), (lambda: [f"i32 {chosen}", *fields[chosen][1]()]) if fields else list


def random_index(draw):
    return draw.choice(["i64 %i", "i64 %j", "i32 %n", "i64 0", f"i8 {draw.randint(-128, 127)}", "i64 -8589934593"])


@pytest.mark.parametrize("seed", some(range(60)))
def test_random_geps_give_the_address_that_llvm_does(seed):
    draw = random.Random(seed)
    source, path = random_type(draw, 3)
    layout, pointer = draw.choice(
        [("", "ptr"), ("E-a:32-v96:32-i64:64", "ptr"), *((SPACES, f"ptr addrspace({space})") for space in (3, 4, 6))]
    )
    original = one_gep(source, ", ".join([random_index(draw), *path()]), layout, pointer=pointer)
    inputs = draw.getrandbits(62), draw.randint(-(1 << 63), 1 << 62), draw.randint(-9, 9), -draw.getrandbits(31)
    expected = address(original, *inputs, pointer)
    assert re.fullmatch(r"i64 -?\d+", expected)
    assert [address(lowered(original, form)[0], *inputs, pointer) for form in FORMS[:2]] == [expected] * 2


def test_strides_wrap_at_the_index_width():
    def at_16_bits(source):
        return body(lowered(one_gep(source, "i64 %i", SPACES, "inbounds", "ptr addrspace(4)"))[0])[:-1]

    assert at_16_bits("[65536 x i8]") == []  # a shift by 16 would be poison
    assert at_16_bits("[16384 x i8]") == ["trunc nsw i64 %i to i16", "shl nsw i16 _, 14"]
    assert at_16_bits("[32768 x i8]") == ["trunc nsw i64 %i to i16", "shl i16 _, 15"]
    assert at_16_bits("[65540 x i8]") == ["trunc nsw i64 %i to i16", "shl i16 _, 2"]


@pytest.mark.parametrize(("space", "reason"), [(6, "only the low 32 of the 64 bits"), (7, "non-int"), (8, "non-int")])
def test_the_integer_form_is_declined_where_it_would_be_wrong(space, reason):
    text, remarks = lowered(one_gep("i32", "i64 %i", SPACES, pointer=f"ptr addrspace({space})"), FORMS[1])
    assert "ptrtoint" not in text
    assert body(text)[-1].startswith(f"getelementptr i8, ptr addrspace({space}) %p, i{64 if space == 8 else 32} ")
    assert any(remark.startswith("missed") and reason in remark for remark in remarks)


@pytest.mark.parametrize(
    ("flags", "indices", "form", "expected"),
    [
        ("", "i64 %i, i64 %j, i64 1", 0, "mul, shl, add, add, getelementptr"),
        ("nusw", "i64 %i, i64 %j, i64 1", 0, "mul nsw, shl nsw, add nsw, add nsw, getelementptr nusw"),
        ("inbounds", "i64 1, i64 %i, i64 %j", 0, "shl nsw, shl nsw, add, add, getelementptr inbounds"),
        ("nuw", "i64 1, i64 %i, i64 %j", 0, "shl nuw, shl nuw, add nuw, add nuw, getelementptr nuw"),
        ("inbounds", "i64 %i, i64 1", 1, "ptrtoint, mul nsw, add, add nuw, inttoptr"),
        ("inbounds", "i64 %i, i64 -1", 1, "ptrtoint, mul nsw, add, add, inttoptr"),
        ("inbounds", "i64 1, i64 %i", 1, "ptrtoint, shl nsw, add, add, inttoptr"),
        ("nuw", "i64 1, i64 %i", 1, "ptrtoint, shl nuw, add nuw, add nuw, inttoptr"),
    ],
)
def test_flags_are_kept_only_where_they_still_hold(flags, indices, form, expected):
    text, _ = lowered(one_gep("[3 x [4 x i32]]", indices, flags=flags), FORMS[form])
    assert ", ".join(re.split(r" (?:i64|i8|ptr)", line)[0] for line in body(text)) == expected


@pytest.mark.parametrize("form", FORMS[:2])
@pytest.mark.parametrize(
    "gep",
    [
        "i32, ptr %p, <2 x i32> %v",
        "[3 x i16], <2 x ptr> %ps, i64 %i, <2 x i64> <i64 1, i64 -2>",
        "{i8, [3 x i32]}, ptr %p, i64 %i, <2 x i32> splat (i32 1), <2 x i32> %v",
        "i32, ptr %p, <2 x i64> zeroinitializer",
        "{}, ptr %p, <2 x i32> %v",
        "i64, <2 x ptr> %ps, i64 %i",
    ],
)
def test_vector_geps_give_each_lane_its_address(gep, form):
    original = f"""define i64 @f(ptr %p, i64 %i, i32 %lane) {{
  %v = add <2 x i32> <i32 -3, i32 7>, zeroinitializer
  %ps = inttoptr <2 x i64> <i64 4096, i64 8192> to <2 x ptr>
  %q = getelementptr {gep}
  %one = extractelement <2 x ptr> %q, i32 %lane
  %number = ptrtoint ptr %one to i64
  ret i64 %number
}}"""
    before, after = Native(original), Native(text := lowered(original, form)[0])
    assert [after.call("f", 512, 11, lane) for lane in (0, 1)] == [before.call("f", 512, 11, lane) for lane in (0, 1)]
    assert not re.search(r"getelementptr (?!i8)", text)


@pytest.mark.parametrize("form", FORMS[:2])
@pytest.mark.parametrize(
    ("source", "indices", "offset"),
    [
        ("<vscale x 4 x i32>", "i64 %i", 3 * 64),
        ("<vscale x 4 x i32>", "i64 1, i64 %j", 64 + 20),
        ("[3 x <vscale x 2 x i16>]", "i32 %n, i64 2", -7 * 48 + 32),
    ],
)
def test_scalable_strides_are_multiples_of_vscale(source, indices, offset, form):
    text, _ = lowered(one_gep(source, indices), form)
    assert "vscale x" not in text
    assert address(text.replace("call i64 @llvm.vscale.i64()", "add i64 4, 0")) == f"i64 {offset}"


CONSTANTS = """@g = global [8 x {i8, i32}] zeroinitializer
@table = global {[1 x i64]} {[1 x i64] [i64 ptrtoint (ptr getelementptr ([8 x {i8, i32}], ptr @g, i64 0, i64 2, i32 1) to i64)]}
@slot = global ptr getelementptr inbounds inrange(-8, 8) (i32, ptr @g, i64 2)
define i64 @f(i32 %k) {
entry:
  switch i32 %k, label %other [i32 0, label %join
                               i32 1, label %join]
other:
  br label %join
dead:
  %self = getelementptr i32, ptr %self, i64 0
  br label %dead
join:
  %p = phi ptr [getelementptr (i32, ptr null, i64 ptrtoint (ptr @g to i64)), %entry],
               [getelementptr (i32, ptr null, i64 ptrtoint (ptr @g to i64)), %entry],
               [getelementptr (i16, ptr getelementptr (i64, ptr @g, i64 3), i64 -1), %other]
  %number = ptrtoint ptr %p to i64
  ret i64 %number
}"""


@pytest.mark.parametrize("form", FORMS[:2])
def test_constant_expressions_fold_at_any_depth_or_become_instructions(form):
    text, _ = lowered(CONSTANTS, form)
    assert not re.search(r"getelementptr (?!(inbounds inrange\(-8, 8\) )?\(?i8,)", text)
    assert "inrange(-8, 8) (i8, ptr @g, i64 8)" in text
    native = Native(text)
    start = native.engine.get_global_value_address("g")
    assert [native.call("f", k) for k in range(3)] == [4 * start, 4 * start, start + 22]
    assert native.array("table", "int64", 1)[0] == start + 20


GATHER = {"A": ("f64", [16, 16]), "B": ("f64", [16, 16]), "at": ("i32", [16])}
GATHER_CODE = "for i in range(16):\n    for j in range(16):\n        B[j, i] = A[at[i], j]"


@pytest.mark.parametrize("form", FORMS)
def test_the_trace_stays_the_same(spec, form):
    evaluation = evaluate(spec(GATHER, GATHER_CODE), passes=(form,))
    assert evaluation.after.text != evaluation.before.text
    assert traced(evaluation.after.kernel, TUNINGS["eager"]) == traced(evaluation.before.kernel, TUNINGS["scalar"])
    assert not suggestions("gep-lowering", evaluation.before)


@pytest.mark.parametrize("form", FORMS[:2])
def test_a_specs_bounds_checks_survive(spec, form):
    kernel = evaluate(spec(GATHER, GATHER_CODE), passes=(form,)).after.kernel
    for test in (test for test in kernel.function.instructions() if test.opcode == "icmp"):
        test.predicate = test.predicate.replace("lt", "le")
    with pytest.raises(InputError, match="is 16, outside 0 to 15"):
        Trace(kernel)


def test_remarks_group_strides_and_blame_the_pad():
    remarks = evaluate("example:transpose", passes=("padding:pad.B=8", "gep-lowering")).runs[1].remarks
    assert [remark.message.partition(". ")[0] for remark in remarks] == [
        "Lowered 2 GEPs to byte offsets from the same base",
        "Shifts, for powers of two: a stride of 8 bytes is << 3 (2 indices), a stride of 2,048 bytes is << 11 (1 index).",
        "Multiplies, for strides that are no power of two: 2,112 bytes (1 index).",
        "Padding B turned a shift into a multiply: a stride of 2,048 bytes became 2,112",
    ]
    again = evaluate("example:transpose", passes=("gep-lowering", "gep-lowering")).runs[1]
    assert [remark.kind for remark in again.remarks] == ["missed"]


KERNELS = DATA / "kernels"
SHORT_CASES = [
    case
    for case in json.loads((KERNELS / "cases.json").read_text())
    if case["file"].startswith(("nested", "fortran", "rust"))
]


@pytest.mark.parametrize("case", SHORT_CASES, ids=lambda case: case["file"])
def test_compiled_kernels_keep_their_traces(case):
    data = {name: KERNELS / file for name, file in case["data"].items()}
    evaluation = evaluate(KERNELS / case["file"], function=case["function"], args=case["args"], data=data)
    before = evaluation.before
    for form in FORMS[:2]:
        after = evaluation.run(form, before).stage
        assert rows(Chunk.join(list(after.trace.chunks()))) == rows(Chunk.join(list(before.trace.chunks())))
