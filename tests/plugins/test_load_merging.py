import random
import re

import pytest

import layoutviz
from layoutviz.llvm.binding import parse_and_verify
from support.merging import SIZES, assert_same_natively, causes, module, spelt

pytestmark = pytest.mark.usefixtures("reading_in_process")
BYTES = " ".join(f"La{at}" for at in (8, *range(8), *range(9, 17)))
SPIR = {"triple": "spir64", "spaces": {"a": 1, "b": 3, "q": 4}}  # global, local, generic


def loads(count):
    return " ".join(f"La{at}" for at in range(count))


@pytest.fixture
def reading_in_process(monkeypatch):
    """These inputs are sound, and a child process for each would take most of the time."""
    monkeypatch.setattr("layoutviz.readers.llvm_ir.normalise", lambda ir: str(parse_and_verify(ir)))


@pytest.fixture
def merged(write):
    def merge(text, target="neoverse-n1", args=None, **options):
        return layoutviz.load(write("f.ll", text), "f", args, target).add_pass("load-merging", **options)

    return merge


# Steps, the module's settings, the right result, and Beignet's where its start rule declines.
SCENARIOS = {
    "F1": (BYTES, {"type_": "i8"}, "La0..15 La16", "La8 La0..7 La9..16"),
    "F2": ("La1 La0", {}, "La0..1", "La1 La0"),
    "B1": ("La0 op Sa1 La1", {}, "La0 Sa1 La1", None),
    "B2": ("Sa0 Sa1 Lq0 Sa2", {}, "Sa0..1 Lq0 Sa2", None),
    "B3": ("Sa0 Sa1 La2", {}, "Sa0..1 La2", None),
    "B4": ("Sa0 op Sa1", {}, "Sa0..1", None),
    "B5": ("La0 La1 Sq0 La2", {}, "La0..1 Sq0 La2", None),
    "B6": ("Sa0 Sa2 op Sa1", {}, "Sa0..2", None),
    "B7": ("La0 La1 La2 La3 La5 La4", {"type_": "i8"}, "La0..5", "La0..3 La4..5"),
    "B8": ("La3 La2 La1 La0", {}, "La0..3", "La3 La2 La1 La0"),
    "B9": ("Sa0 Sq0 Sa1", {}, "Sa0 Sq0 Sa1", None),
    "B9 disjoint": ("Sa0 Sq0 Sa1", {"a": "noalias"}, "Sq0 Sa0..1", None),
    "B10 call": ("La0 call La1", {}, "La0 La1", None),
    "B10 barrier": ("La0 barrier La1", {"a": "noalias"}, "La0 La1", None),
    "B10 fence": ("La0 fence La1", {"a": "noalias"}, "La0 La1", None),
    "B10 update": ("La0 update La1", {"a": "noalias"}, "La0 Lq0 Sq0 La1", None),
    "B10 memcpy": ("La0 memcpy La1", {}, "La0 Lb0..1 Sq0..1 La1", None),
    "B11 generic": ("La0 Sq0 La1", SPIR, "La0 Sq0 La1", None),
    "B11 local": ("La0 Sb0 La1", SPIR, "La0..1 Sb0", None),
    "B12": ("La0 La2 La1", {}, "La0..2", None),
    "B13": ("La0 Lb0 La1 Lb1", {}, "La0..1 Lb0..1", None),
    "five": (loads(5), {}, "La0..3 La4", None),
    "nine": (loads(9), {}, "La0..3 La4..7 La8", None),
}


@pytest.mark.parametrize("strategy", ["chains", "beignet"])
@pytest.mark.parametrize("name", SCENARIOS)
def test_scenarios(merged, name, strategy):
    steps, settings, right, by_policy = SCENARIOS[name]
    text = module(steps, **settings)
    study = merged(text, strategy=strategy)
    expected = by_policy if by_policy and strategy == "beignet" else right
    assert spelt(study, SIZES[settings.get("type_", "i32")]) == expected
    if strategy == "beignet" and name in ("F1", "F2", "B8"):
        assert causes(study.report(classify=False).remarks) == {"start rule"}
    if not re.search("call|barrier", steps) and "triple" not in settings:
        assert_same_natively(text, study.emit(), *[[(0, 40, 80)]] * ("a" in settings))


@pytest.mark.parametrize(
    ("steps", "settings", "expected", "why"),
    [
        (loads(7), {}, "La0..3 La4..6", ""),
        ("La0 La1 La0 La1", {}, "La0..1", ""),
        ("La0 Sa5 La1", {}, "La0..1 Sa5", "no neighbour"),
        ("La0 Sa9 La9 La1", {}, "La0..1 Sa9 La9", "no neighbour|stride"),
        ("Sa0 Sa1 Sa0 Sa1", {}, "Sa0..1 Sa0..1", ""),
        ("La0 Sa1 La1", {}, "La0 Sa1 La1", "dependence|no neighbour"),
        ("La0 Sq0 La1", {}, "La0 Sq0 La1", "may alias|no neighbour"),
        ("La0 Va1", {}, "La0 La1", "volatile|no neighbour"),
        (loads(5), {}, "La0..3 La4", "left over"),
        ("La0 reads La1", {}, "La0..1", ""),
        ("Sa0 reads Sa1", {}, "Sa0 Sa1", "call"),
        ("La0 spins La1", {}, "La0 La1", "may not return"),
        ("La0 writes(q) La1", {}, "La0 La1", "may alias"),
        ("La0 writes(q) La1", {"a": "noalias"}, "La0..1", ""),
        ("La0 writes(a) La1", {"a": "noalias"}, "La0 La1", "may alias"),
        ("writes(a) La0 anything La1", {"a": "noalias"}, "La0..1", ""),
        ("keeps(a) La0 anything La1", {"a": "noalias"}, "La0 La1", "call"),
        ("La0 relaxed La1", {"a": "noalias"}, "La0..1 Lq0 Sq0", "atomic"),
        ("La0 barrier La1", {}, "La0 La1", "barrier"),
        ("La0 Sq0 La1", {"triple": "spir64", "spaces": {"a": 2, "q": 1}}, "La0 Sq0 La1", "may alias|no neighbour"),
    ],
)
def test_what_chains_merge_and_why_not(merged, steps, settings, expected, why):
    study = merged(module(steps, **settings))
    assert (spelt(study), causes(study.report(classify=False).remarks)) == (expected, set(why.split("|")) - {""})


@pytest.mark.parametrize(
    ("steps", "type_", "expected", "why"),
    [
        ("La0 " + "op " * 31 + "La1", "i32", "La0..1", ""),  # with the use of La0, 33 instructions on
        ("La0 " + "op " * 32 + "La1", "i32", "La0 La1", "window"),
        (loads(15), "i8", "La0..7 La8..11 La12..14", ""),
        (loads(9), "i16", "La0..7 La8", "left over"),
        ("La0 La0 La1", "i32", "La0 La0..1", "start rule"),
        ("La0 " + "La5 " * 30 + "La1", "i8", "La0..1" + " La5" * 30, "stride"),
        ("La0 " + "La5 " * 31 + "La1", "i8", "La0" + " La5" * 31 + " La1", "stride|window"),
        ("La0 La1", "i64", "La0 La1", "type"),
        ("Sa0 Sa1", "i16", "Sa0 Sa1", "type"),
    ],
)
def test_beignets_policy(merged, steps, type_, expected, why):
    study = merged(module(steps, type_), strategy="beignet")
    found = causes(study.report(classify=False).remarks)
    assert (spelt(study, SIZES[type_]), found) == (expected, set(why.split("|")) - {""})


AMD = 'triple = "amdgcn-amd-amdhsa"\n'
GFX900 = f"""{AMD}spaces.global = {{ vector_bits = 512, store_bits = 128, vector_alignment = 4 }}
spaces.local = {{ vector_alignment = 8 }}
spaces.private = {{ vector_bits = 32 }}"""
R600 = 'triple = "r600"\nspaces.local.vector_bits = 64\nspaces.private.vector_bits = 32'
NVPTX = 'triple = "nvptx64-nvidia-cuda"\nmisaligned_vectors = false'


@pytest.mark.parametrize(
    ("rules", "space", "align", "steps", "type_", "expected"),
    [
        (GFX900, 1, 4, loads(16), "i32", "La0..15"),
        (GFX900, 1, 4, loads(8).replace("L", "S"), "i32", "Sa0..3 Sa4..7"),
        (GFX900, 1, 4, loads(16), "i16", "La0..7 La8..15"),
        (GFX900, 3, 8, loads(4), "i32", "La0..3"),
        (GFX900, 3, 4, loads(4), "i32", "La0..1 La2..3"),
        (GFX900, 5, 16, loads(4), "i32", loads(4)),
        (R600, 3, 16, loads(4), "i32", "La0..1 La2..3"),
        (R600, 1, 16, loads(4), "i32", "La0..3"),
        (NVPTX, 1, 16, loads(4), "i32", "La0..3"),
        (NVPTX, 1, 8, loads(4), "i32", "La0..1 La2..3"),
        (NVPTX, 1, 4, loads(4), "i32", loads(4)),
        (NVPTX, 1, 16, "La1 La2 La3 La0 La4 La5 La6", "i32", "La0..3 La4..5 La6"),
        (NVPTX + "\nspaces.global.vector_bits = 256", 1, 32, loads(8), "i32", "La0..7"),
        ("", 0, 4, loads(4), "i32", "La0..3"),
    ],
)
def test_widths_and_alignments_come_from_the_target(write, merged, rules, space, align, steps, type_, expected):
    target = write("target.toml", rules + '\ncache = [{ size = "16K", ways = 4 }]')
    triple = rules.partition('"')[2].partition('"')[0]
    study = merged(module(steps, type_, spaces={"a": space}, triple=triple, align=align), target)
    assert spelt(study, SIZES[type_]) == expected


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


@pytest.mark.parametrize("seed", range(12))
def test_merged_code_gives_the_same_results_however_its_pointers_overlap(merged, seed):
    text = random_block(random.Random(seed))
    study = merged(text, "skylake", strategy="beignet" if seed % 4 == 3 else "chains")
    assert len(study.trace()) < len(study.trace("before"))
    assert_same_natively(text, study.emit())


def test_every_scalar_has_a_reason_and_like_ones_share_a_remark(merged):
    study = merged(module(" ".join(f"La{at} Sq{3 * at}" for at in range(40))))
    remarks = study.report(classify=False).remarks
    notes = {note.access_id: note for remark in remarks for note in remark.accesses}
    assert sorted(notes) == list(range(80)) and len(remarks) <= 4
    assert (notes[0].cause, notes[0].blocker_id) == ("may alias", 1)
    assert f"the store at line {notes[0].blocker_line} " in notes[0].reason


def test_a_target_without_vectors_says_so():
    study = layoutviz.load("example:unrolled", target="sifive-u74").add_pass("load-merging")
    assert all("has no vector" in remark.message for remark in study.report(classify=False).remarks)
    assert len(study.trace()) == len(study.trace("before"))


@pytest.mark.parametrize(
    ("code", "pad", "said"),
    [
        (
            "for i in range(8):\n for j in range(0, 16, 2):\n  s = A[i, j] + A[i, j + 1]",
            1,
            "lost their 8-byte alignment",
        ),
        ("for i in range(8):\n s = A[i, 0] + A[i, 1] + A[i, 2] + A[i, 3]", 2, "narrower than they could be: padding"),
        ("for i in range(7):\n s = A[i, 15] + A[i + 1, 0]", 4, "the pad of A now lies between"),
    ],
)
def test_a_pad_that_breaks_a_merge_is_named(spec, code, pad, said):
    study = layoutviz.load(spec({"A": ("f32", [8, 16])}, code), target="nvidia-a100")
    study.add_pass("padding", pad=pad).add_pass("load-merging")
    assert any(said in remark.message for remark in study.report(classify=False).remarks)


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
