import re

import pytest

import layoutviz
from layoutviz.ir.parser import parse_module
from layoutviz.llvm.assembly import assemble
from layoutviz.targets.catalogue import find_target
from support.merging import SIZES, assert_same_natively, causes, module, spelt
from support.studies import by_object

BYTES = " ".join(f"La{at}" for at in (8, *range(8), *range(9, 17)))
SPIR = {"triple": "spir64", "spaces": {"a": 1, "b": 3, "q": 4}}  # global, local, generic


def loads(count):
    return " ".join(f"La{at}" for at in range(count))


# Steps, the module's settings, the right result, and Beignet's where its start rule declines.
SCENARIOS = {
    "F1": (BYTES, {"type_": "i8"}, "La0..15 La16", "La8 La0..7 La9..16"),
    "F2": ("La1 La0", {}, "La0..1", "La1 La0"),
    "B1": ("La0 op Sa1 La1", {}, "La0 Sa1 La1", None),
    "B2": ("Sa0 Sa1 Lq0 Sa2", {}, "Sa0..1 Lq0 Sa2", None),
    "B3": ("Sa0 Sa1 La2", {}, "Sa0..1 La2", None),
    "B4": ("Sa0 op Sa1", {}, "Sa0..1", None),
    "B5": ("La0 La1 Sq0 La2", {}, "La0..1 Sq0 La2", None),
    "B6": ("Sa0 Sa2 op Sa1", {}, "Sa2 Sa0..1", None),
    "B7": ("La0 La1 La2 La3 La5 La4", {"type_": "i8"}, "La0..3 La4..5", None),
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
    "B12": ("La0 La2 La1", {}, "La0..1 La2", None),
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
        placements = [[(0, 40, 80)]] if "a" in settings else []
        assert_same_natively(text, study.emit(), *placements)


@pytest.mark.parametrize(
    ("steps", "settings", "expected", "why"),
    [
        (loads(7), {}, "La0..3 La4..5 La6", "left over"),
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
        (loads(15), "i8", "La0..7 La8..11 La12..13 La14", "left over"),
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
        (GFX900, 1, 4, loads(7), "i32", "La0..3 La4..6"),
        (R600, 1, 16, loads(3), "i32", "La0..1 La2"),
        ("instruction_set.odd_vector_bits = [48]", 0, 4, loads(3), "i16", "La0..2"),
        ("", 0, 4, loads(4), "i32", "La0..3"),
    ],
)
def test_widths_and_alignments_come_from_the_target(write, merged, rules, space, align, steps, type_, expected):
    target = write("target.toml", rules + '\ncache = [{ size = "16K", ways = 4 }]')
    triple = rules.partition('"')[2].partition('"')[0]
    study = merged(module(steps, type_, spaces={"a": space}, triple=triple, align=align), target)
    assert spelt(study, SIZES[type_]) == expected


@pytest.mark.parametrize(
    ("target", "space", "type_", "instruction"),
    [
        ("zen4", 0, "i64", r"\(%rdi\)"),
        ("neoverse-n1", 0, "i32", r"ld[ru1]\w*\s"),
        ("nvidia-a100", 1, "i32", r"ld\.volatile"),
        ("amd-cdna2", 1, "i32", r"global_load"),
        ("amd-rdna", 3, "i32", r"ds_(read|load)"),
    ],
)
def test_each_merged_load_is_one_instruction_of_the_assembly(merged, target, space, type_, instruction):
    """Runs of three and seven neighbours, of which no target but AMD's loads three at once."""
    machine = find_target(target)
    steps = " ".join(f"La{at}" for at in (0, 1, 2, *range(16, 23)))
    study = merged(module(steps, type_, spaces={"a": space}, triple=machine.triple, align=16), target)
    sizes = [length for *_, length in by_object(study)]
    assert (3 * SIZES[type_] in sizes) == target.startswith("amd")
    # Volatile, so that the back end splits what it must, but neither narrows, widens nor pairs anything.
    code = parse_module(study.emit().replace("= load ", "= load volatile "))
    assert sum(bool(re.search(instruction, line.text)) for line in assemble(code, machine)) == len(sizes)


def test_a_neighbour_that_would_make_an_odd_width_says_so(merged):
    remarks = merged(module(loads(3), "i64"), "zen4").report(classify=False).remarks
    assert [remark.kind for remark in remarks] == ["applied", "missed"]
    assert "one 128-bit load" in remarks[0].message and "the target has no 192-bit load" in remarks[1].message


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
