import itertools
import re

import numpy as np
import pytest

import layoutviz
from layoutviz_lsr import reduction, search
from support.counted_loops import random_counted_c
from support.depth import some
from support.native import Native, counted_loop_results
from support.studies import evaluate, needs_clang, rows

X86, ARM, RISCV = "zen4", "neoverse-n1", "sifive-u74"


def loop(body, arguments="ptr %a, ptr %b, i64 %n", after="ret i64 0", test="icmp eq i64 %next, %n", header=""):
    return f"""{header}
    define i64 @f({arguments}) {{
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %loop ]
      {body}
      %next = add nuw nsw i64 %i, 1
      %done = {test}
      br i1 %done, label %end, label %loop
    end:
      {after}
    }}"""


COPY = loop("""%from = getelementptr inbounds float, ptr %a, i64 %i
      %to = getelementptr inbounds float, ptr %b, i64 %i
      %x = load float, ptr %from
      store float %x, ptr %to""")


def reduced(path, target=X86, options="", **args):
    return evaluate(path, target=target, args=args, passes=(f"lsr{options}",))


def tables(evaluation):
    return [shown for shown in evaluation.runs[0].exhibits if hasattr(shown, "rows")]


def chosen(evaluation):
    return [row.cells[1] for row in tables(evaluation)[0].rows if row.cells[-1] == "chosen"]


def whole_loop(evaluation):
    table = tables(evaluation)[0]
    return dict(zip(table.headings, table.rows[-1].cells, strict=True))


def test_the_float_copy_keeps_one_counter_on_x86(write):
    result = reduced(write("copy.ll", COPY), n=100)
    assert chosen(result) == ["reg(a) + 4·reg({0,+,1})", "reg(b) + 4·reg({0,+,1})", "reg(n) − reg({0,+,1})"]
    assert (whole_loop(result)["regs"], whole_loop(result)["IVs"]) == (4, 1)
    assert re.findall(r"phi (\w+)", result.emit()) == ["i64"]


@pytest.mark.parametrize("target", [RISCV, ARM, "nvidia-a100"])
def test_elsewhere_it_steps_two_pointers_and_counts_down(write, target):
    result = reduced(write("copy.ll", COPY), target, n=100)
    assert chosen(result) == ["reg({a,+,4})", "reg({b,+,4})", "reg({n,+,-1})"]
    assert (whole_loop(result)["regs"], whole_loop(result)["IVs"]) == (3, 3)
    text = result.emit()
    assert sorted(re.findall(r"phi (\w+)", text)) == ["i64", "ptr", "ptr"]
    assert not re.search(r"\b(shl|mul) |getelementptr inbounds", text)


def test_the_rules_come_from_the_target_file(write):
    target = 'triple = "riscv64"\n[[cache]]\nsize = "32K"\nways = 8\n[[instruction_set.mode]]\nscales = [0, 4]\n'
    assert chosen(reduced(write("copy.ll", COPY), str(write("t.toml", target)), n=100))[0] == "reg(a) + 4·reg({0,+,1})"


def test_the_graph_shows_who_shares_a_register(write):
    (graph,) = (shown for shown in reduced(write("copy.ll", COPY), n=100).runs[0].exhibits if hasattr(shown, "edges"))
    users = {node.label: sum(source == number for source, _ in graph.edges) for number, node in enumerate(graph.nodes)}
    assert {label: count for label, count in users.items() if count} == {"a": 1, "b": 1, "n": 1, "{0,+,1}": 3}


NEIGHBOURS = loop(
    "\n".join(
        f"%j{k} = add i64 %i, {k}\n%p{k} = getelementptr i32, ptr %a, i64 %j{k}\nstore i32 0, ptr %p{k}"
        for k in range(3)
    )
)
NARROW = loop("%k = trunc i64 %i to i32\n%p = getelementptr i32, ptr %a, i64 %i\nstore i32 %k, ptr %p")
GLOBAL = loop(
    "%p = getelementptr i32, ptr @g, i64 %i\nstore i32 0, ptr %p",
    header="@g = dso_local global [100 x i32] zeroinitializer",
)
ROWS = loop(
    "%r = mul i64 %n, %m\n%j = add i64 %r, %i\n%k = add i64 %j, %m\n%p = getelementptr [3 x i8], ptr %a, i64 %k\nstore i8 0, ptr %p",
    "ptr %a, i64 %m, i64 %n",
)


@pytest.mark.parametrize(
    ("text", "target", "origin"),
    [
        (COPY, X86, "reassociation"),
        (ROWS, RISCV, "combination"),
        (GLOBAL, X86, "symbolic offset"),
        (NEIGHBOURS, RISCV, "constant offset"),
        (COPY, X86, "scaled test"),
        (COPY, X86, "scale"),
        (NARROW, X86, "truncation"),
        (NEIGHBOURS, RISCV, "shared offset"),
    ],
)
def test_each_generator_contributes(write, monkeypatch, text, target, origin):
    origins = set()
    monkeypatch.setattr(
        reduction,
        "narrow",
        lambda uses, costs: (
            origins.update(f.origin for use in uses for f in use.formulae) or search.narrow(uses, costs)
        ),
    )
    result = reduced(write("f.ll", text), target, n=100)
    assert result.emit()
    assert origin in origins


def test_neighbours_share_one_pointer_and_a_narrow_use_takes_the_wide_counter(write):
    addresses = chosen(reduced(write("f.ll", NEIGHBOURS), RISCV, n=9))[:3]
    assert len(set(addresses)) == 3
    assert len({re.fullmatch(r"(reg\(.*\))( [+−] \d)?", text)[1] for text in addresses}) == 1
    assert "reg(trunc {0,+,1})" in chosen(reduced(write("g.ll", NARROW), n=9))


def test_a_test_is_not_scaled_where_that_could_end_the_loop_early(write):
    """With a stride of 4, n = 2^62 + 1 would become 4 and stop the search after one element."""
    text = """define i64 @f(ptr %a, i64 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i64 [ 0, %entry ], [ %next, %more ]
      %p = getelementptr inbounds [3 x i32], ptr %a, i64 %i
      %x = load i32, ptr %p
      %found = icmp eq i32 %x, 9
      br i1 %found, label %end, label %more
    more:
      %next = add i64 %i, 1
      %done = icmp eq i64 %next, %n
      br i1 %done, label %end, label %loop
    end:
      %result = phi i64 [ 1, %loop ], [ 0, %more ]
      ret i64 %result
    }"""
    native = Native(reduced(write("f.ll", text), n=5).emit())
    assert [native.call("f", np.arange(12, dtype=np.int32), n) for n in (2, 4, (1 << 62) + 1)] == [0, 1, 1]


def test_the_solver_finds_the_cheapest_combination(write, monkeypatch):
    solve, seen = reduction.solve, []

    def checked(uses, costs):
        def rank(formulae):
            return costs.rank(costs.total(zip(uses, formulae, strict=True)))

        found = solve(uses, costs)
        seen.append((rank(found), min(map(rank, itertools.product(*(use.formulae for use in uses))))))
        return found

    monkeypatch.setattr(reduction, "solve", checked)
    for text, target in itertools.product((COPY, NARROW, GLOBAL, ROWS), (X86, ARM, RISCV)):
        reduced(write("f.ll", text), target, n=9).emit()
    assert len(seen) == 12
    assert all(found == cheapest for found, cheapest in seen)


def streams(count, copies):
    arrays = {f"A{k}": ("f32", [200]) for k in range(count)}
    sums = (" + ".join(f"A{k}[{copies} * i + {copy}]" for k in range(1, count)) for copy in range(copies))
    return arrays, "for i in range(20):\n" + "\n".join(
        f"  A0[{copies} * i + {copy}] = {text}" for copy, text in enumerate(sums)
    )


def test_an_unrolled_loop_is_narrowed_to_one_pointer_for_each_array(spec):
    result = reduced(spec(*streams(4, 8)), RISCV)
    assert "collapsing unrolled code" in tables(result)[0].caption
    assert result.report().after.addressing.induction_variables <= 5
    assert result.report().after.addressing.cost < result.report().before.addressing.cost / 4


def test_it_warns_of_spills(spec):
    path = spec(*streams(12, 1))
    warnings = [
        [remark.message for remark in reduced(path, RISCV, options).runs[0].remarks if remark.kind == "note"]
        for options in ("", ":registers=8")
    ]
    assert warnings[0] == []
    assert re.search(r"keeps 1\d integer registers live .* has 8: some will spill", warnings[1][0])


def test_a_column_walk_loses_its_multiplies(spec):
    study = layoutviz.load(
        spec({"A": ("f64", [50, 75])}, "for j in range(75):\n for i in range(50):\n  A[i, j] = 1")
    ).add_pass("lsr")
    report = study.report()
    assert (report.before.addressing.multiplies, report.after.addressing.multiplies) == (50 * 75, 0)
    assert rows(study.trace()) == rows(study.trace("before"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("define void @f(ptr %a) {\nstore i8 0, ptr %a\nret void\n}", "The code has no loop."),
        (COPY.replace("add nuw nsw i64 %i, 1", "xor i64 %i, 100"), "none of its variables moves by a fixed step"),
        (loop("\n".join(["store volatile i64 %i, ptr %a"] * 201)), "its counters have 202 users, and the limit is 200"),
    ],
)
def test_refusals_say_why(write, text, reason):
    (remark,) = reduced(write("f.ll", text), **({"n": 100} if "%n" in text else {})).runs[0].remarks
    assert (remark.kind, reason in remark.message) == ("missed", True)


@needs_clang
@pytest.mark.parametrize("seed", some(range(100, 124)))
def test_generated_loops_keep_their_results_and_their_trace(write, seed):
    path, flags = write("f.c", random_counted_c(seed)), [f"-O{seed % 4}"]
    study = layoutviz.load(path, "f", {"n": 9, "m": 2}, (X86, ARM, RISCV)[seed // 4 % 3], compiler_flags=flags)
    original = study.emit()
    assert counted_loop_results(study.add_pass("lsr").emit()) == counted_loop_results(original)
    assert rows(study.trace()) == rows(study.trace("before"))
