"""`verify` against passes that are wrong on purpose, and on each kind of input."""

import json
from dataclasses import replace

import numpy as np
import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.engine.kernel.kernel import ArrayLayout
from layoutviz.ir.builder import Builder
from layoutviz.ir.types import I8, I64
from layoutviz.ir.values import ConstantInt
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.run import PassRun
from layoutviz.study.native.verify import UNCHANGED, verify
from layoutviz.study.session import Evaluation
from support.studies import DATA, evaluate, needs_clang

PADDED = ("padding:pad=3",)
GRID = {"A": ("f64", [6, 8]), "B": ("f64", [6, 8])}
COPY = "for i in range(6):\n  for j in range(8):\n    B[i, j] = A[i, j] * 2"
DOUBLE = """
define double @k(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %from = getelementptr double, ptr %a, i64 %i
  %to = getelementptr double, ptr %b, i64 %i
  %x = load double, ptr %from
  %y = fadd double %x, %x
  store double %y, ptr %to
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 16
  br i1 %done, label %end, label %loop
end:
  ret double %y
}
"""


def rewritten(evaluation, edit):
    """The evaluation, with `edit` as its only pass."""
    context = Context(evaluation.before, "wrong")
    edit(context)
    evaluation.runs = [PassRun("wrong", context._result())]
    return evaluation


def first(context, opcode):
    return next(instruction for instruction in context.function.instructions() if instruction.opcode == opcode)


def shift(opcode, size):
    def edit(context):
        access = first(context, opcode)
        access.pointer = Builder.before(access).gep(I8, access.pointer, [ConstantInt(I64, size)])

    return edit


@pytest.mark.parametrize("order", "CF")
def test_a_wrong_index_is_named_with_both_values(spec, order):
    values = np.arange(48.0).reshape(6, 8)
    file = spec({name: (*array, {"order": order}) for name, array in GRID.items()}, COPY)

    def wrong_in_one_place(context):
        other = evaluate(spec({n: (*a, {"order": order}) for n, a in GRID.items()}, COPY + "\nB[4, 5] = A[5, 4] * 2"))
        context.module.functions.update(other.program.module.functions)

    result = verify(rewritten(evaluate(file, data={"A": values}), wrong_in_one_place))
    assert not result.same
    assert result.difference.message == "B[4, 5] is 74.0 before the passes and 88.0 after"


def test_a_pad_that_is_stated_but_not_carried_out(spec):
    def only_state(context):
        context.set_layout("B", ArrayLayout(8, (6, 8), (0, 1)))

    difference = verify(rewritten(evaluate(spec(GRID, COPY)), only_state)).difference
    assert (difference.object, difference.indices) == ("B", [1, 0])


def test_a_pad_that_is_carried_out_but_not_stated(spec):
    evaluation = evaluate(spec(GRID, COPY), passes=PADDED)
    assert verify(evaluation).same
    stage = evaluation.after
    evaluation.runs = [
        PassRun("wrong", stage.changed_to(replace(stage.kernel, setups=evaluation.before.kernel.setups)))
    ]
    assert not verify(evaluation).same


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (shift("store", 8), "wrote out of bounds, at byte 128 of b"),
        (shift("store", -8), "wrote out of bounds, at byte -8 of b"),
        (shift("load", 8), "b[0] is"),
        (lambda context: first(context, "ret").operands.__setitem__(0, first(context, "load")), "the return value is"),
    ],
)
def test_wrong_passes_on_pointer_arguments(write, edit, said):
    assert said in verify(rewritten(evaluate(write("k.ll", DOUBLE)), edit)).difference.message


def test_overlapping_places_overlap_natively(write):
    def late_load(context):  # right only if the store cannot change what is loaded
        load, leave = first(context, "load"), first(context, "ret")
        leave.operands[0] = Builder.before(leave).binary(
            "fadd", *[Builder.before(leave).load(load.type, load.pointer, 8)] * 2
        )

    file = write("k.ll", DOUBLE)
    assert verify(rewritten(evaluate(file), late_load)).same
    assert not verify(rewritten(evaluate(file, place={"a": 0x10000, "b": 0x10000}), late_load)).same


def test_the_command_exits_with_3_on_a_difference(write, monkeypatch, capsys):
    file = str(write("k.ll", DOUBLE))
    assert main(["verify", file, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["compared"] == ["a", "b", "the return value"]
    wrong = rewritten(evaluate(file), shift("load", 8))
    monkeypatch.setattr(Evaluation, "after", wrong.after)
    assert main(["verify", file]) == 3
    assert capsys.readouterr().out.startswith("Different: b[0] is ")


def test_results_that_would_hide_a_fault_are_noted(spec):
    assert "changed no visible memory" in layoutviz.load(spec(GRID)).verify().notes[-1]
    assert "NaNs or infinities in B" in layoutviz.load(spec(GRID, "B[0, 0] = sqrt(-A[0, 0])")).verify().notes[-1]


@pytest.mark.parametrize("type_", ["f16", "f32", "f64", "c64", "i8", "u16", "i64"])
def test_seeded_data_is_finite_and_varied(spec, type_):
    file = spec(
        {"A": (type_, [6, 8]), "B": (type_, [6, 8])}, "for i in range(5):\n  for j in range(8):\n    B[i, j] = A[i, j]"
    )
    result = verify(rewritten(evaluate(file), shift("load", 8)))
    assert (result.same, result.notes) == (False, [])


def test_invented_indices_stay_in_bounds(spec):
    code = "for i in range(6):\n  for j in range(8):\n    B[rows[i, j], j] += A[i, j]"
    result = verify(evaluate(spec({**GRID, "rows": ("i32", [6, 8])}, code), passes=PADDED))
    assert (result.same, result.notes) == (True, [])
    assert "made-up data" in result.assumptions[0]


@pytest.mark.parametrize("name", ["buffer_stages", "goto_duff", "main_pivot", "virtual_layouts"])
def test_real_code(name):
    """Heaps, vtables, jump tables, and IR for another processor."""
    case = next(case for case in json.loads((DATA / "kernels/cases.json").read_text()) if name in case["file"])
    data = {name: DATA / "kernels" / file for name, file in case.get("data", {}).items()}
    result = verify(evaluate(DATA / "kernels" / case["file"], function=case["function"], args=case["args"], data=data))
    assert (result.same, result.notes) == (True, [UNCHANGED])


@needs_clang
def test_initialisers_pointees_and_pointers_in_results(write):
    source = """
    static int table[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    struct node { struct node *next; long value; };
    long out[8][8]; long *last;
    long k(struct node *list, int n) {
        long sum = 0;
        for (; list; list = list->next) sum += list->value;
        for (int j = 0; j < 4; j++) for (int i = 0; i < n; i++) out[i][j] = sum + table[i][j]++;
        last = &list->value;
        return sum;
    }"""
    evaluation = evaluate(write("k.c", source), args={"n": 3}, passes=PADDED)
    result = verify(evaluation)
    assert evaluation.after.kernel.setup("table").layout.pads == (0, 3)
    assert (result.same, result.notes) == (True, [])
    assert {"table", "out", "node#200"} <= set(result.compared)


def test_barriers_are_honoured(spec):
    arrays = {"A": ("i32", [32]), "B": ("i32", [32]), "T": ("i32", [8], {"space": "local"})}
    launch, given = {"grid": (4, 1, 1), "block": (8, 1, 1)}, {"A": np.arange(32)}
    through_local = "T[local_id(0)] = A[global_id(0)]\nbarrier()\nB[global_id(0)] = T[7 - local_id(0)]"

    def against(code):
        def swap(context):
            context.module.functions.update(evaluate(spec(arrays, code)).program.module.functions)

        evaluation = evaluate(
            spec(arrays, "B[global_id(0)] = A[group_id(0) * 8 + 7 - local_id(0)]"), **launch, data=given
        )
        return verify(rewritten(evaluation, swap))

    assert against(through_local).same
    assert against(through_local.replace("barrier()\n", "")).difference.message.startswith("B[0] is 7 before")
