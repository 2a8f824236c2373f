import random

import numpy as np
import pytest

import layoutviz
from support.native import Native
from support.studies import by_object


def module(steps, attributes=""):
    """`La1` loads a[1], `Sq0` stores to q[0], `call` calls an unknown function. Loaded values feed later stores."""
    lines, last = [], "7"
    for number, step in enumerate(steps.split()):
        if step == "call":
            lines.append("call void @unknown()")
            continue
        lines.append(f"%p{number} = getelementptr i32, ptr %{step[1]}, i64 {step[2:]}")
        if step[0] == "S":
            lines.append(f"store i32 {last}, ptr %p{number}, align 4")
        else:
            lines.append(f"%v{number} = load {'volatile ' * (step[0] == 'V')}i32, ptr %p{number}, align 4")
            lines += [f"%m{number} = mul i32 {last}, 31", f"%s{number} = add i32 %m{number}, %v{number}"]
            last = f"%s{number}"
    declaration = "declare void @unknown()\n" * ("call" in steps)
    return f"{declaration}define i32 @f(ptr {attributes} %a, ptr %q) {{\n" + "\n".join(lines) + f"\nret i32 {last}\n}}"


def spelt(study):
    return " ".join(
        f"{kind}{name}{offset // 4}" + f"..{(offset + size) // 4 - 1}" * (size > 4)
        for kind, name, offset, size in by_object(study)
    )


@pytest.mark.parametrize(
    ("steps", "attributes", "expected"),
    [
        ("La3 La2 La1 La0", "", "La0..3"),
        ("La0 La1 La2 La3 La4 La5 La6", "", "La0..3 La4..5 La6"),
        ("La0 Lq0 La1 Lq1", "", "La0..1 Lq0..1"),
        ("La0 Sa1 La1", "", "La0 Sa1 La1"),
        ("La0 Sa5 La1", "", "La0..1 Sa5"),
        ("La0 La1 Sq0 La2", "", "La0..1 Sq0 La2"),
        ("Sa0 Sa1 Lq0 Sa2", "", "Sa0..1 Lq0 Sa2"),
        ("Sa0 Sq0 Sa1", "", "Sa0 Sq0 Sa1"),
        ("Sa0 Sq0 Sa1", "noalias", "Sq0 Sa0..1"),
        ("La0 call La1", "noalias", "La0 La1"),
        ("La0 Va1", "", "La0 La1"),
    ],
)
def test_what_merges(write, steps, attributes, expected):
    study = layoutviz.load(write("f.ll", module(steps, attributes)), target="neoverse-n1").add_pass("load-merging")
    assert spelt(study) == expected


@pytest.mark.parametrize("seed", range(12))
def test_merged_code_gives_the_same_results_however_its_pointers_overlap(write, seed):
    rng = random.Random(seed)
    bursts = ((rng.choice(["La", "La", "Sa", "Sa", "Lq", "Sq"]), rng.randrange(5)) for _ in range(40))
    text = module(
        " ".join(f"{kind}{at + step}" for kind, at in bursts for step in rng.sample(range(3), rng.randint(1, 3)))
    )
    study = layoutviz.load(write("f.ll", text)).add_pass("load-merging")
    assert len(study.trace()) < len(study.trace("before"))
    versions = Native(text), Native(study.emit())
    for shift in (0, 1, 3, 12):
        memories = [np.arange(24, dtype=np.int32) for _ in versions]
        results = [
            version.call("f", memory, memory[shift:]) for version, memory in zip(versions, memories, strict=True)
        ]
        assert (results[0], memories[0].tolist()) == (results[1], memories[1].tolist())


@pytest.mark.parametrize(("flags", "accesses"), [("nsw", 1), ("", 2)])
def test_a_narrow_index_that_may_wrap_has_no_constant_distance(write, flags, accesses):
    text = f"""define void @f(ptr %a, i32 %i) {{
      %j = add {flags} i32 %i, 1
      %p = getelementptr float, ptr %a, i32 %i
      %q = getelementptr float, ptr %a, i32 %j
      store float 0.0, ptr %p
      store float 0.0, ptr %q
      ret void
    }}"""
    assert len(layoutviz.load(write("f.ll", text), args={"i": 0}).add_pass("load-merging").trace()) == accesses


def test_refusals_say_why(write):
    (remark,) = layoutviz.load(write("f.ll", module("La0 Sq0 La1"))).add_pass("load-merging").report().remarks
    assert (remark.kind, remark.message) == (
        "missed",
        "The load at line 9 stays apart from its neighbour: the store at line 7 may touch the same bytes.",
    )
    (remark,) = layoutviz.load("example:unrolled", target="sifive-u74").add_pass("load-merging").report().remarks
    assert "has no vector" in remark.message


def test_a_counter_that_trails_another_still_shows_its_low_bits(write):
    text = """define void @f(ptr %a) {
    entry:
      br label %loop
    loop:
      %ahead = phi i64 [ 2, %entry ], [ %next, %loop ]
      %i = phi i64 [ START, %entry ], [ %ahead, %loop ]
      %j = or i64 %i, 1
      %p = getelementptr float, ptr %a, i64 %i
      %q = getelementptr float, ptr %a, i64 %j
      store float 0.0, ptr %p
      store float 0.0, ptr %q
      %next = add i64 %ahead, 2
      %more = icmp ult i64 %next, 9
      br i1 %more, label %loop, label %end
    end:
      ret void
    }"""
    lengths = [
        len(layoutviz.load(write("f.ll", text.replace("START", start))).add_pass("load-merging").trace())
        for start in "01"
    ]
    assert lengths == [4, 8]
