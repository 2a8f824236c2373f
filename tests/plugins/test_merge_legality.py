import random
import re

import pytest

from support.depth import some
from support.merging import assert_same_natively, causes, module, spelt


def function(body, arguments="ptr %a, ptr %b, ptr %q", rest=""):
    return f"define void @f({arguments}) {{\n{body}\nret void\n}}\n{rest}"


@pytest.mark.parametrize(
    ("index", "accesses"),
    [
        ("%i = add i32 %n, 0\n%j = add nsw i32 %i, 1", 1),
        ("%i = add i32 %n, 0\n%j = add i32 %i, 1", 2),
        ("%i = shl i32 %n, 1\n%j = add i32 %i, 1", 1),
        ("%i = sdiv i32 %n, 3\n%k = sdiv i32 %n, 3\n%j = add nsw i32 %k, 1", 1),
        ("%i = sdiv i32 %n, 3\n%k = udiv i32 %n, 3\n%j = add nsw i32 %k, 1", 2),
    ],
)
def test_narrow_indices_that_cannot_wrap(merged, index, accesses):
    stores = "".join(f"\n%p{n} = getelementptr float, ptr %a, i32 %{n}\nstore float 0.0, ptr %p{n}" for n in "ij")
    assert len(merged(function(index + stores, "ptr %a, i32 %n"), args={"n": 0}).trace()) == accesses


@pytest.mark.parametrize(("step", "condition", "accesses"), [(4, "c", 1), (8, "c", 2), (4, "d", 2)])
def test_selects_on_one_condition(merged, step, condition, accesses):
    body = f"""%c = icmp eq i32 %n, 0\n%d = icmp eq i32 %n, 1
      %a1 = getelementptr i8, ptr %a, i64 4\n%b1 = getelementptr i8, ptr %b, i64 {step}
      %x = select i1 %c, ptr %a, ptr %b\n%y = select i1 %{condition}, ptr %a1, ptr %b1
      store i32 1, ptr %x\nstore i32 2, ptr %y"""
    assert len(merged(function(body, "ptr %a, ptr %b, i32 %n"), args={"n": 0}).trace()) == accesses


TBAA = """!0 = !{!"root"}\n!1 = !{!"char", !0, i64 0}\n!2 = !{!"int", !1, i64 0}\n!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}\n!5 = !{!3, !3, i64 0}\n!6 = !{!1, !1, i64 0}\n!7 = !{}
!8 = distinct !{!8}\n!9 = distinct !{!9, !8}\n!10 = !{!9}
@table = constant [2 x i32] [i32 1, i32 2]\n@g = global [2 x i32] zeroinitializer\n@h = global i32 0
declare noalias ptr @malloc(i64)"""


@pytest.mark.parametrize(
    ("setup", "base", "on_loads", "store", "merges"),
    [
        ("", "%a", ", !tbaa !4", "%q, !tbaa !5", True),
        ("", "%a", ", !tbaa !4", "%q, !tbaa !6", False),
        ("", "%a", ", !alias.scope !10", "%q, !noalias !10", True),
        ("", "%a", ", !invariant.load !7", "%q", True),
        ("", "@table", "", "%q", True),
        ("", "@g", "", "%q", False),
        ("", "@g", "", "@h", True),
        ("%s = call ptr @malloc(i64 8)\n%m = call noalias ptr @malloc(i64 8)", "%m", "", "%s", True),
        ("%s = alloca [2 x i32]\n%r = load ptr, ptr %b", "%s", "", "%r", True),
        ("%s = alloca [2 x i32]\nstore ptr %s, ptr %q\n%r = load ptr, ptr %b", "%s", "", "%r", False),
        ("%s = alloca [2 x i32]\n%i = ptrtoint ptr %s to i64\n%j = xor i64 %i, 0\n%r = inttoptr i64 %j to ptr", "%s", "", "%r", False),
        ("%i = ptrtoint ptr @h to i64\n%j = add i64 %i, 0\n%r = inttoptr i64 %j to ptr", "@g", "", "%r", True),
        ("%i = ptrtoint ptr @h to i64\n%j = add i64 %i, %n\n%r = inttoptr i64 %j to ptr", "@g", "", "%r", False),
    ],
)  # fmt: skip
def test_what_a_store_between_two_loads_may_touch(merged, setup, base, on_loads, store, merges):
    body = f"""{setup}\n%p = getelementptr i32, ptr {base}, i64 1
      %x = load i32, ptr {base}{on_loads}\nstore i32 0, ptr {store}\n%y = load i32, ptr %p{on_loads}"""
    assert (
        "load <2 x i32>" in merged(function(body, "ptr %a, ptr %b, ptr %q, i64 %n", TBAA), args={"n": 0}).emit()
    ) == merges


def test_metadata_is_what_holds_for_all_and_alignment_is_the_lowest_members(merged):
    body = """%p = getelementptr i32, ptr %a, i64 2\n%r = getelementptr i32, ptr %a, i64 1
      %x = load i32, ptr %p, align 8, !tbaa !4, !invariant.load !7\n%y = load i32, ptr %r, align 4, !tbaa !4"""
    assert re.search(r"load <2 x i32>, ptr %r, align 4, !tbaa !\d+\n", merged(function(body, rest=TBAA)).emit())


def test_alignment_follows_from_the_base_and_the_offset(merged):
    assert spelt(merged(module("La2 La3 La4 La5 La6 La7", a="align 16"), "nvidia-a100")) == "La2..3 La4..7"
    body = "%s = alloca [4 x i8], align 1\n%p = getelementptr i8, ptr %s, i64 1\nstore i8 0, ptr %s\nstore i8 1, ptr %p"
    emitted = merged(function(body), "nvidia-a100").emit()
    assert "alloca [4 x i8], align 4" in emitted and "store <2 x i8>" in emitted


def random_block(rng):
    """Bursts of neighbours of mixed types, with addresses computed just in time."""
    lines, last = [], "7"
    kinds = {"i32": 4, "float": 4, "<2 x float>": 8, "<2 x i32>": 8, "i16": 2, "i8": 1, "i64": 8, "<1 x i32>": 4}
    for _ in range(40):
        base, at, is_load = rng.choice("aaabq"), 4 * rng.randrange(6), rng.random() < 0.55
        burst = []
        for type_ in rng.choices(list(kinds), [6, 4, 2, 1, 1, 1, 1, 1], k=rng.randint(1, 4)):
            burst.append((type_, at))
            at += kinds[type_]
        for type_, at in rng.sample(burst, len(burst)):
            n, word = len(lines), f"i{8 * kinds[type_]}"
            lines.append(f"%p{n} = getelementptr i8, ptr %{base}, i64 {at}")
            widen, narrow = ("bitcast", "bitcast") if word == "i64" else ("zext", "trunc")
            if is_load:
                lines += [f"%v{n} = load {type_}, ptr %p{n}, align 1", f"%w{n} = bitcast {type_} %v{n} to {word}"]
                lines += [
                    f"%x{n} = {widen} {word} %w{n} to i64",
                    f"%m{n} = mul i64 {last}, 31",
                    f"%s{n} = add i64 %m{n}, %x{n}",
                ]
            else:
                lines += [f"%s{n} = mul i64 {last}, 37", f"%w{n} = {narrow} i64 %s{n} to {word}"]
                lines += [f"%v{n} = bitcast {word} %w{n} to {type_}", f"store {type_} %v{n}, ptr %p{n}, align 1"]
            last = f"%s{n}"
    return "define i64 @f(ptr %a, ptr %b, ptr %q) {\n" + "\n".join(lines) + f"\nret i64 {last}\n}}"


@pytest.mark.parametrize("seed", some(range(12)))
def test_merged_code_gives_the_same_results_however_its_pointers_overlap(merged, seed):
    text = random_block(random.Random(seed))
    study = merged(text, "skylake", strategy="beignet" if seed % 4 == 3 else "chains")
    assert len(study.trace()) < len(study.trace("before"))
    assert_same_natively(text, study.emit())


def test_a_counter_that_trails_another_still_shows_its_low_bits(merged):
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
    assert [len(merged(text.replace("START", start)).trace()) for start in "01"] == [4, 8]


def test_a_library_call_may_change_errno_between_two_reads_of_it(merged):
    body = "%x = load i32, ptr %a\n%r = call double @sqrt(double -1.0)\n%y = load i32, ptr %a"
    text = function(body, rest="declare double @sqrt(double)")
    assert [len(merged(text.replace("i32", type_)).trace()) for type_ in ("i32", "i64")] == [2, 1]


@pytest.mark.parametrize(
    ("between", "second", "cause"),
    [
        ("%j = add i32 %n, 1", "float", "may wrap"),
        ("%j = add nsw i32 %n, 1\nbr label %next\nnext:", "float", "other block"),
        ("%j = add nsw i32 %n, 1", "i16", "type"),
    ],
)
def test_a_neighbour_that_is_out_of_reach_is_explained(merged, between, second, cause):
    body = f"""%p = getelementptr float, ptr %a, i32 %n\n%x = load float, ptr %p\n{between}
      %q = getelementptr float, ptr %a, i32 %j\n%y = load {second}, ptr %q"""
    assert causes(merged(function(body, "ptr %a, i32 %n"), args={"n": 0}).report(classify=False).remarks) == {cause}
