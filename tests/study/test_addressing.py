import json
import random
from collections import Counter
from dataclasses import replace

import pytest

from layoutviz.cli.report_text import report_text
from layoutviz.engine.trace.trace import Trace
from layoutviz.ir import types, values
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Block
from layoutviz.ir.module import GlobalVariable
from layoutviz.study.reports.addressing import addressing_report
from layoutviz.study.views.addresses import address_graphs
from support.depth import some
from support.studies import DATA, TUNINGS, evaluate

X86, ARM, RISCV = "zen4", "neoverse-n1", "sifive-u74"


def loop(body, header="", test="icmp ult i64 %next, 100"):
    """100 iterations of `body`, which defines %p."""
    return f"""define void @f(ptr %a, i64 %n) {{
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  {header}
  {body}
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = {test}
  br i1 %more, label %loop, label %done
done:
  ret void
}}"""


def measured(file, **settings):
    return addressing_report(evaluate(file, **settings).after)


ELEMENT = "%p = getelementptr i32, ptr %a, i64 %i"
FIELD = "%p = getelementptr {i32, i32}, ptr %a, i64 %i, i32 1"
NARROW = "%k = trunc i64 %i to i32\n %w = {} i32 %k to i64\n %p = getelementptr i8, ptr %a, i64 %w"


@pytest.mark.parametrize(
    ("body", "target", "operations", "folded", "cost"),
    [
        # In each iteration, with the counter's increment.
        (ELEMENT, X86, 3, 2, 1),  # (%a,%i,4)
        (ELEMENT, ARM, 3, 2, 1),  # [a, i, lsl #2]
        (ELEMENT, RISCV, 3, 0, 3),  # slli, add
        (FIELD, X86, 4, 3, 1),  # 4(%a,%i,8)
        (FIELD, ARM, 4, 1, 3),  # only the offset: the scale is not the size of the access
        (FIELD, RISCV, 4, 1, 3),
        ("%p = getelementptr [3 x i32], ptr %a, i64 %i", X86, 3, 1, 4),  # a multiply weighs 3
        ("%p = getelementptr i8, ptr %a, i64 %i", X86, 2, 1, 1),
        (f"{ELEMENT}\n store ptr %p, ptr %a", X86, 3, 0, 3),  # the address is also needed in a register
        (f"{ELEMENT}\n %data = mul i64 %i, 7\n store i64 %data, ptr %a", X86, 3, 2, 1),
        ("%q = getelementptr i32, ptr %a, i64 %i\n %p = getelementptr i8, ptr %q, i64 2048", RISCV, 4, 0, 4),
        (NARROW.format("zext"), X86, 2, 1, 1),
        (NARROW.format("sext"), X86, 3, 1, 2),
    ],
)
def test_what_each_target_folds(write, body, target, operations, folded, cost):
    found = measured(write("k.ll", loop(body)), target=target)
    assert (found.operations, found.folded, found.cost) == (100 * operations, 100 * folded, 100 * cost)


def test_work_in_counters_and_exit_tests_is_counted(write):
    stepped = loop("%p.next = getelementptr i32, ptr %p, i64 1", "%p = phi ptr [%a, %entry], [%p.next, %loop]")
    found = measured(write("k.ll", stepped))
    assert (found.operations, found.folded, found.induction_variables) == (200, 0, 2)
    tested = measured(write("t.ll", loop(f"{ELEMENT}\n %far = mul i64 %i, 3", test="icmp ult i64 %far, 297")))
    assert (tested.operations, tested.multiplies) == (400, 100)


def test_lowering_changes_little_but_multiplies_and_pads_show():
    plain = measured("example:transpose")
    assert (plain.multiplies, plain.shifts, plain.induction_variables) == (0, 4 * 256 * 256, 2)
    assert [(loop.depth, loop.innermost, loop.iterations) for loop in plain.loops] == [
        (1, False, 256),
        (2, True, 65536),
    ]
    for form in ("i8", "integer"):
        lowered = measured("example:transpose", passes=(f"gep-lowering:form={form}",))
        assert (lowered.operations, lowered.shifts, lowered.multiplies) == (plain.operations, plain.shifts, 0)
    assert measured("example:transpose", passes=("gep-lowering:shifts=false",)).multiplies == plain.shifts
    padded = evaluate("example:transpose", args={"N": 16}, passes=("padding:pad.B=8",))
    assert "turned 256 executed shifts into multiplies" in report_text(padded.report(), "", padded.target)


def test_the_form_of_a_sum_does_not_change_its_cost(write):
    file = write("k.ll", loop("%p = getelementptr [9 x [8 x i32]], ptr %a, i64 1, i64 %n, i64 %i"))
    passes = [(), ("gep-lowering",), ("gep-lowering:form=integer",)]
    assert [measured(file, passes=pipeline).cost for pipeline in passes] == [300] * 3


def test_too_many_live_registers_get_a_warning(spec):
    names = [f"s{number}" for number in range(20)]
    code = "\n".join([*(f"{name} = K[{n}]" for n, name in enumerate(names)), "for i in range(8):"])
    code += "".join(f"\n    A[i] += {name}" for name in names)
    file = spec({"K": ("i64", [20]), "A": ("i64", [8])}, code)
    for target, warns in ((X86, True), (ARM, False)):
        evaluation = evaluate(file, target=target)
        assert ("expect spills" in report_text(evaluation.report(), "", evaluation.target)) == warns


def test_the_json_has_it_unless_there_is_no_code_or_only_misses_are_wanted(write):
    evaluation = evaluate(write("k.ll", loop(ELEMENT)))
    assert json.loads(json.dumps(evaluation.report().to_json()))["after"]["addressing"]["loops"] == [
        {"function": "f", "line": 11, "place": "line 11", "depth": 1, "innermost": True, "iterations": 100,
         "operations": 300, "folded": 200, "induction_variables": 1, "live_registers": 3}
    ]  # fmt: skip
    assert "addressing" not in evaluation.report(classify=False).to_json()["after"]
    assert "addressing" not in evaluate(write("t.trace", " L 1000,8\n")).report().to_json()["after"]


def counted_by_stores(kernel):
    """How often each block runs, from a copy in which every block makes an access of its own."""
    module = kernel.module.copy()
    twins, mark = kernel.module.twins_in(module), GlobalVariable("mark", types.I8, values.ConstantInt(types.I8, 0))
    module.globals["mark"] = mark
    marks = {
        Builder.before(twin.terminator).load(types.I8, mark.address, 1): block
        for block, twin in twins.items()
        if isinstance(block, Block)
    }
    trace = Trace(replace(kernel, module=module, function=twins[kernel.function]), tuning=TUNINGS["scalar"])
    sites = zip(trace.sites, trace.site_counts.tolist(), strict=True)
    return Counter({marks[site.instruction]: count for site, count in sites if site.instruction in marks})


def assert_exact_block_counts(kernel):
    scalar, *batched = (Trace(kernel, tuning=tuning).block_counts for tuning in TUNINGS.values())
    assert batched == [scalar] * len(batched)
    truth = counted_by_stores(kernel)
    assert scalar == {block: truth[block] for block in scalar}
    return scalar


@pytest.mark.parametrize("seed", some(range(8)))
def test_block_counts_are_exact_on_random_nests(spec, seed):
    draw = random.Random(seed)
    inner = draw.choice(["range(i)", "range(i % 5, 17, 3)", "range(K[i] % 7)", "range(9)"])
    guard = draw.choice(["(i + j) % 3 == 0", "j > 4", "K[j] > 9", "i * j < 40"])
    code = f"""for i in range({draw.randint(1, 30)}):
    for j in {inner}:
        if {guard}:
            A[i, j] = 1
            for k in range(j % 4):
                A[k, j] += 1
        else:
            K[j] = i"""
    kernel = evaluate(spec({"A": ("i32", [30, 30]), "K": ("i32", [30])}, code)).before.kernel
    assert assert_exact_block_counts(kernel)


@pytest.mark.parametrize("name", ["goto_duff.14-O2.ll", "buffer_stages.22-O2-riscv64.ll"])
def test_block_counts_are_exact_across_calls_and_jumps(name):
    assert assert_exact_block_counts(evaluate(DATA / "kernels" / name).before.kernel)


def test_a_loop_that_decides_no_access_is_not_run_and_makes_no_data_matter(write):
    text = loop("%bound = load i64, ptr %a\n %p = getelementptr i8, ptr %a, i64 8").replace(
        "done:\n",
        """done:
  br label %idle
idle:
  %k = phi i64 [0, %done], [%k.next, %idle]
  %k.next = add i64 %k, 1
  %again = icmp ult i64 %k.next, %bound
  br i1 %again, label %idle, label %end
end:
""",
    )
    report = evaluate(write("k.ll", text), args={"n": 1}).report()
    assert report.exact
    assert [loop.iterations for loop in report.after.addressing.loops] == [100]


def test_the_graph_names_leaves_and_marks_multiplies_modes_and_hoisting():
    evaluation = evaluate("example:transpose-c", args={"n": 64})
    graphs = address_graphs(evaluation.before, evaluation.after, None)
    nodes = {node.label.partition("\n")[0]: node for node in graphs.before.nodes}
    assert graphs.choices[0].label.startswith("store out[j * n + i]")  # its multiply is in the inner loop
    assert {"out", "n", "i", "j"} <= nodes.keys()
    assert nodes["j"].label == "j\nfrom 0, step 1"
    assert (nodes["×"].emphasis, nodes["×"].hoisted) == ("warning", False)
    assert [node.label for node in graphs.before.nodes if "folded" in node.label] == ["+\nfolded", "<< 3\nfolded"]
    other = address_graphs(evaluation.before, evaluation.after, graphs.choices[1].access)
    assert [node.hoisted for node in other.before.nodes if node.emphasis == "warning"] == [True]


def test_a_large_graph_is_cut_down(spec):
    index = "i"
    for number in range(30):
        index = f"({index} * 3 + {number}) % 64"
    stage = evaluate(spec({"A": ("f32", [64])}, f"for i in range(4):\n    A[{index}] = 0")).before
    graph = address_graphs(stage, stage, None).before
    assert len(graph.nodes) <= 24
    assert any("more operations" in node.label for node in graph.nodes)
