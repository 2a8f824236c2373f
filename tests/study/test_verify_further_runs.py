"""`verify` against rewrites that are right for the traced arguments, and wrong in some other way."""

import sys

import pytest

from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.engine.kernel.rearrangements import FieldArray, MovedField, Regrouping
from layoutviz.ir.types import F32
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.run import PassRun
from layoutviz.study.native.verify import verify
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from support.studies import DATA, needs_clang

pytestmark = [needs_clang, pytest.mark.skipif(sys.platform == "win32", reason="the further runs need fork")]
KERNELS, PROGRAM = DATA / "miscompiled.c", DATA / "miscompiled_program.c"
SESSION = Session()  # so that each file is compiled once


def verified(function, args, edit, file=KERNELS):
    evaluation = SESSION.evaluate(Settings(str(file), function, args))
    context = Context(evaluation.before, "rewrite")
    edit(context)
    evaluation.runs = [PassRun("rewrite", context._result())]
    return verify(evaluation)


def replaced_by(suffix, **layouts):
    """An edit that gives the function the body of its namesake with that suffix."""

    def edit(context):
        other = context.module.functions[f"{context.function.name}_{suffix}"].copy()
        context.function.arguments, context.function.blocks = other.arguments, other.blocks
        for name, layout in layouts.items():
            context.set_layout(name, layout)

    return edit


def test_a_subscript_that_wraps():
    difference = verified("wrap", {"seq": 5, "first": 3}, replaced_by("wrong")).difference
    assert difference.arguments == {"seq": 2**31, "first": 2**31 - 2}
    assert difference.message.startswith("with seq=2147483648 and first=2147483646, the code after the passes crashed")


@pytest.mark.parametrize(
    ("function", "args", "layouts", "shows_it"),
    [
        ("narrow", {"n": 16}, {}, lambda n: n > 256),
        ("spill", {"shift": 0}, {"a": ArrayLayout(4, (8, 256), (0, 3))}, lambda shift: not -250 <= shift < 6),
        ("clear", {"rows": 8}, {}, lambda rows: rows > 8),
        ("remainder_loop", {"n": 16}, {}, lambda n: n % 2),
        ("result", {"n": 16}, {}, lambda n: n > 256),
    ],
)
def test_other_arguments_show_the_fault(function, args, layouts, shows_it):
    result = verified(function, args, replaced_by("wrong", **layouts))
    assert not result.same
    assert shows_it(**result.difference.arguments)


@pytest.mark.parametrize(
    ("function", "args"),
    [("stack", {"k": 2}), ("neighbour", {"k": 2}), ("overflow", {"k": 2}), ("unwritten", {"n": 9})],
)
def test_runs_with_undefined_behaviour_do_not_count(function, args):
    result = verified(function, args, replaced_by("right"))
    assert result.same, result.summary
    assert result.tried[0].startswith("other arguments")


def test_a_row_length_from_an_argument_is_not_varied():
    padded = replaced_by("right", a=ArrayLayout(4, (16, 16), (0, 3)))
    result = verified("pitch", {"n": 16, "k": 2}, padded)
    assert result.same, result.summary
    assert "with k from" in result.tried[0]
    assert result.not_tried[0] == "other values of n: the new layout of a depends on them"


def test_a_length_that_is_built_into_the_code():
    parts = (FieldArray(f"f{n}", 64 * n, 4, (MovedField(f"f{n}", 4, 4 * n, 0, None),)) for n in range(4))
    layout = ArrayLayout(16, (16,), moves=Regrouping(F32, 16, 16, tuple(parts)))
    assert verified("fields", {"last": 15}, replaced_by("wrong", p=layout)).difference.arguments["last"] > 15
    assert verified("fields", {"last": 15}, replaced_by("right", p=layout)).same


def test_which_pointers_are_equal():
    difference = verified("cells", {}, replaced_by("wrong")).difference
    assert (difference.before, difference.after) == ("a pointer to allocated block 1", "a pointer to allocated block 9")
    assert verified("cells", {}, replaced_by("right")).same


def test_the_size_of_a_sized_free():
    message = verified("sized", {}, replaced_by("wrong")).difference.message
    assert message == "the code after the passes allocated a block of 66,560 B and freed it as one of 65,536 B"
    assert verified("sized", {}, replaced_by("right")).same


def test_files_are_compared_and_left_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.bin").write_bytes(b"header")
    (tmp_path / "precious.txt").write_bytes(b"keep")
    difference = verified("dump", {}, replaced_by("wrong")).difference
    assert (difference.object, difference.indices) == ("out.bin", [len("header")])
    result = verified("dump", {}, replaced_by("right"))
    assert result.same, result.summary
    assert "the file out.bin" in result.compared
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {
        "out.bin": b"header",
        "precious.txt": b"keep",
    }


def test_poison_shows_after_optimisation():
    def promise_no_overflow(context):
        for instruction in context.function.instructions():
            if instruction.opcode == "add":
                instruction.flags = ("nsw",)

    difference = verified("poison", {}, promise_no_overflow).difference
    assert difference.message.startswith("once LLVM's -O2 has optimised the new code, the return value is")


def test_main_must_print_the_same():
    wrong = replaced_by("wrong", a=ArrayLayout(8, (16, 16), (0, 3)))
    difference = verified("transpose", {"n": 16}, wrong, PROGRAM).difference
    assert difference.message.startswith("when main runs, the output has")
    result = verified("transpose", {"n": 16}, replaced_by("right"), PROGRAM)
    assert result.same, result.summary
    assert result.tried[-1] == "main: its output, files and exit status, also after LLVM's -O2"
