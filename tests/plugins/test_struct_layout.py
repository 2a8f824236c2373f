import random
import re
from itertools import pairwise

import numpy as np
import pytest

import layoutviz
from layoutviz.plugin.layouts import regroup
from layoutviz.study.api import Study
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.bytes.picture import byte_map
from layoutviz.study.views.step.step_names import Names
from layoutviz.study.views.viewpoint import Viewpoint
from support.depth import some
from support.layouts import changed, offsets_in, said
from support.native import Native
from support.passes import suggestions
from support.studies import DATA, by_object, evaluate, needs_clang

SOURCE = DATA / "structs.c"
KERNELS = re.findall(r"\b((?:legal|what_if)_\w+)\(", SOURCE.read_text())
TYPES = {"i8": "i1", "i16": "i2", "i32": "i4", "i64": "i8", "f32": "f4", "f64": "f8"}


def dtype_of(fields, names):
    """NumPy aligns as C does, so it is an independent judge of the offsets."""
    return np.dtype([(name, TYPES[fields[name][0]], fields[name][1]) for name in names], align=True)


@pytest.mark.parametrize("seed", some(range(12)))
def test_any_grouping_gives_the_plain_addresses_and_the_same_results(seed, spec):
    rng = random.Random(seed)
    fields = {f"f{n}": (rng.choice(list(TYPES)), rng.choice([(), (), (3,)])) for n in range(rng.randint(3, 7))}
    struct = "[structs.s]\n" + "\n".join(
        f'{name} = {{ type = "{type_}", shape = [3] }}' if shape else f'{name} = "{type_}"'
        for name, (type_, shape) in fields.items()
    )
    count, order = rng.randint(5, 40), rng.sample(list(fields), len(fields))
    cuts = sorted({0, len(order), *rng.choices(range(1, len(order)), k=rng.randint(1, 3))})
    groups = {f"g{start}": order[start:end] for start, end in pairwise(cuts)}
    uses = [(rng.choice(list(fields)), rng.choice(["i", f"{count - 1} - i", f"i * 3 % {count}"])) for _ in range(6)]
    texts = [f"P[{index}].{name}" + "[i % 3]" * len(fields[name][1]) for name, index in uses]
    code = f"for i in range({count}):\n" + "\n".join(
        f"  {to} = {of} + 1" for of, to in zip(texts[::2], texts[1::2], strict=True)
    )
    file = spec({"P": ("s", [count])}, code, structs=struct)
    before, after, context = changed(file, lambda context: regroup(context, context.arrays["P"], groups))

    parts, end = {}, None
    for names in groups.values():
        start, dtype = 0 if end is None else end + -end % 64 + 64, dtype_of(fields, names)
        parts, end = parts | dict.fromkeys(names, (start, dtype)), start + count * dtype.itemsize
    expected = [
        start + eval(index, {"i": i}) * dtype.itemsize + at + i % 3 * member.base.itemsize * len(member.shape)
        for i in range(count)
        for name, index in uses
        for (start, dtype) in [parts[name]]
        for (member, at) in [dtype.fields[name]]
    ]
    assert offsets_in(after, "P") == expected
    assert after.kernel.setup("P").layout.unpadded_offset(np.array(expected)).tolist() == offsets_in(before, "P")

    written = {"np": np, "P": np.empty(count, dtype_of(fields, fields))}
    exec(context._changes[0].numpy, written)
    sizes = [array.nbytes for name, array in written.items() if name.startswith("P_")]
    assert sizes == [count * dtype_of(fields, names).itemsize for names in groups.values()]

    natives = [Native(stage.text.replace("internal ", "")) for stage in (before, after)]
    old, memory = natives[0].array("P", dtype_of(fields, fields), count), natives[1].array("P", np.uint8, end)
    new = {name: np.ndarray(count, dtype, memory, start)[name] for name, (start, dtype) in parts.items()}
    for name in fields:
        old[name] = new[name][...] = np.random.default_rng(seed).integers(0, 9, new[name].shape) + int(name[1])
    for native in natives:
        native.call(before.kernel.function.name)
    assert all((old[name] == new[name]).all() for name in fields)


@pytest.fixture(scope="module")
def compiled():
    session = Session()  # which compiles the file once
    return lambda function, n=84: Study(session, Settings(str(SOURCE), function=function, args={"n": n}))


@needs_clang
@pytest.mark.parametrize("function", KERNELS)
def test_c_kernels_change_in_their_scope_and_keep_their_results(compiled, function):
    options = {"layout": "soa"}
    if function.startswith("what_if"):
        remarks = compiled(function).add_pass("struct-layout", **options).remarks
        assert "scope=what-if" in said(remarks, "missed") and not said(remarks, "applied")
        options["scope"] = "what-if"
    study = compiled(function).add_pass("struct-layout", **options)
    assert said(study.remarks, "applied") and study.verify().same


@needs_clang
@pytest.mark.parametrize("function", ["legal_heap_and_call", "legal_variable_length", "legal_copies"])
def test_legal_code_is_right_for_other_arguments(compiled, function):
    texts = compiled(function).emit(), compiled(function, 10).add_pass("struct-layout:layout=soa").emit()
    before, after = ([native.call(function, n) for n in (1, 33, 127)] for native in map(Native, texts))
    assert before == after and texts[0] != texts[1]


@needs_clang
@pytest.mark.parametrize(
    ("function", "kind", "words"),
    [
        ("never_moved", "missed", "has a length that is known only at run time"),
        ("never_returned", "missed", "its address is returned"),
        ("never_checksummed", "missed", "cannot be shown to keep to one part of an element"),
        ("what_if_argument", "note", "takes n for the length of bodies"),
        ("never_guessed_length", "missed", "rests on a guess of entries"),
        ("never_any_sample", "missed", "cannot be shown to keep to one part of an element"),
    ],
)
def test_what_if_says_what_it_refuses_and_assumes(compiled, function, kind, words):
    assert words in said(compiled(function).add_pass("struct-layout:layout=soa,scope=what-if").remarks, kind)


# As recent clangs write it: fields by byte offsets, and two of them in one access.
BY_BYTES = """
target datalayout = "e-i64:64"
%struct.s = type { i32, i32, [5 x i64], i16 }
define void @f(ptr %p, i32 %n) {
entry:
  %count = zext i32 %n to i64
  %end = getelementptr inbounds %struct.s, ptr %p, i64 %count
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %pair = load i64, ptr %at, align 8
  %short = trunc i64 %pair to i16
  %last = getelementptr inbounds i8, ptr %at, i64 48
  store i16 %short, ptr %last, align 8
  %next = getelementptr inbounds i8, ptr %at, i64 56
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
"""


def test_a_length_from_an_argument_holds_for_other_values(write):
    study = layoutviz.load(write("f.ll", BY_BYTES), args={"n": 50}).add_pass("struct-layout:layout=soa,scope=what-if")
    assert "+0 and +4 stay together" in said(study.remarks, "note") and "inbounds" not in study.emit()
    memory = np.zeros(4096, np.uint8)
    memory.view(np.int64)[:9] = np.arange(1, 10)
    Native(study.emit()).call("f", memory, 9)
    assert memory[192:].view(np.int16)[:10].tolist() == [*range(1, 10), 0]  # 72 B, up to a line, and a spare line


def test_a_byte_offset_that_a_select_moves_keeps_to_its_field(write):
    text = BY_BYTES.replace("%at = phi ptr [ %p, %entry ], [ %next, %loop ]", """%offset = phi i64 [ 0, %entry ], [ %moved, %loop ]
  %at = getelementptr i8, ptr %p, i64 %offset""").replace("%next = getelementptr inbounds i8, ptr %at, i64 56", """%early = icmp ult i64 %offset, 224
  %step = select i1 %early, i64 112, i64 56
  %moved = add i64 %offset, %step
  %next = getelementptr i8, ptr %p, i64 %moved""")  # fmt: skip
    study = layoutviz.load(write("f.ll", text), args={"n": 50}).add_pass("struct-layout:layout=soa,scope=what-if")
    assert said(study.remarks, "applied") and study.verify().same


def test_given_data_follows_its_field(spec):
    records = np.zeros(32, dtype_of({"pad": ("i8", ()), "key": ("i32", ())}, ["pad", "key"]))
    records["key"] = np.arange(32) * 5 % 32
    arrays, code = {"P": ("s", [32]), "out": ("i8", [32])}, "for i in range(32):\n  out[P[i].key] = P[i].pad"
    file = spec(arrays, code, structs='[structs.s]\npad = "i8"\nkey = "i32"')
    study = layoutviz.load(file, data={"P": records}).add_pass("struct-layout:layout=soa")
    assert [offset for _, name, offset, _ in by_object(study) if name == "out"] == records["key"].tolist()
    assert said(study.remarks, "applied") and study.verify().same


WRONG = """
from layoutviz.plugin import Pass
from layoutviz.plugin.layouts import regroup

class Wrong(Pass):
    "States one order of the fields, and writes code for another."

    def apply(self, context):
        other = context.fork()
        regroup(other, other.arrays["P"], {"hot": ["vx", "x"]})
        regroup(context, context.arrays["P"], {"hot": ["x", "vx"]})
        context.set_layout("P", other.analysed().arrays["P"].layout)
"""


def test_verify_notices_a_field_that_lies_elsewhere_than_stated(write):
    plugin = write("wrong.py", WRONG)
    result = layoutviz.load("example:particles", args={"N": 8}, plugins=[plugin]).add_pass("wrong").verify()
    assert not result.same and result.difference.object == "P"


def test_one_field_of_each_record():
    best = layoutviz.load("lesson:one-field").advise().advice[0]
    assert best.passes == ["struct-layout:layout.R=split"] and best.misses["L1"] == [4096 * 40 // 64, 4096 * 4 // 64]
    assert 'R_weight = { type = "f32"' in best.patch


def test_the_views_name_the_fields_where_they_now_lie():
    evaluation = evaluate("example:particles", passes=("struct-layout:layout=split,hot.P=vx+x",))
    side, base = byte_map(evaluation, Viewpoint()).after, evaluation.after.arrays["P"].address
    assert [member.name for member in side.parts[0].element.members] == ["x", "vx"]
    assert [row.label for row in side.rows[:2]] == ["P[0]", "P[8]"] and len(side.parts) == 2
    assert Names.of(evaluation.after, None).held(base // 64 + 4096 * 8 // 64 + 1, 64) == "P[0].mass"


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("", "no other layout of its fields saves even"),
        (":layout=split", "no field is rarely used"),
        (":layout=reorder", "would lie as they do"),
        (":hot.P=z", "it has no field z, only x, y"),
    ],
)
def test_it_says_why_it_does_nothing(spec, options, reason):
    code = "t = 0.0\nfor i in range(512):\n  t += P[i].x * P[i].y"
    study = layoutviz.load(spec({"P": ("s", [512])}, code, structs='[structs.s]\nx = "f32"\ny = "f32"'))
    assert reason in said(study.add_pass(f"struct-layout{options}").remarks, "missed")


def test_it_keeps_a_gap_that_padding_declared(spec):
    code = "for i in range(64):\n  out[i] = P[i].y"
    file = spec({"P": ("s", [64]), "out": ("f32", [64])}, code, structs='[structs.s]\nx = "f64"\ny = "f32"')
    study = layoutviz.load(file).add_pass("padding:gap.P=128").add_pass("struct-layout:layout=soa")
    assert study.report(classify=False).after.objects[0].bytes == 64 * 4 + 64 + 64 * 8 + 128 and study.verify().same


def test_suggestions(write):
    def suggested(file, **args):
        return suggestions("struct-layout", evaluate(file, args=args).after)

    assert suggested("example:particles") == ["struct-layout"]
    assert suggested(write("f.ll", BY_BYTES), n=50) == [
        "struct-layout:scope=what-if",
        "struct-layout:scope=what-if,layout=reorder",
    ]
    assert suggested("example:transpose", N=16) == []
