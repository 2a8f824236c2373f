"""Irregular code gets the right counts with little interpreting, few restarts and few objects."""

from pathlib import Path

import numpy as np
import pytest

import layoutviz
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.state import pools
from layoutviz.engine.trace.tiers.interpreter import Interpreter
from layoutviz.engine.trace.trace import Trace
from layoutviz.study.causes.guessed_placement import placed_otherwise
from support.studies import TUNINGS, evaluate, needs_clang, traced

pytestmark = needs_clang
CASES = Path(__file__).parents[1] / "cases"


@pytest.fixture
def runs(monkeypatch):
    """The interpreter of each run that has begun."""
    begun, run = [], Interpreter.run
    monkeypatch.setattr(Interpreter, "run", lambda interpreter: begun.append(interpreter) or run(interpreter))
    return begun


@pytest.fixture
def interpreted(monkeypatch):
    """How many accesses the interpreter has made by itself, at each flush."""
    counts, flush = [], Interpreter._flush
    monkeypatch.setattr(Interpreter, "_flush", lambda self: counts.append(self.state.logged_accesses) or flush(self))
    return counts


def test_a_choice_and_a_minimum_on_made_up_data(interpreted):
    def trace(links, rounds):
        args = {"links.data.length": links, "rounds": rounds}
        return evaluate(CASES / "connections.cpp", args=args).before.trace

    one_round, long = trace(64, 1), trace(1024, 50)
    assert long.stores == one_round.stores // 64 * 1024 * 50
    assert sum(interpreted) < long.length / 10


def test_shortest_paths_store_as_often_as_in_numpy(interpreted):
    n = 64
    cost = np.random.default_rng(0).random((n, n))
    settings = {"args": {"n": n}, "data": {"cost": cost.copy()}}
    trace, shortened = evaluate(CASES / "allpairs.c", **settings).before.trace, 0
    for k in range(n):
        through = cost[k][None, :] + cost[:, k][:, None]
        shortened += int((through < cost).sum())
        cost = np.minimum(cost, through)
    assert (trace.stores, trace.length - trace.stores) == (2 * shortened, 3 * n**3 + shortened)
    assert sum(interpreted) < trace.length / 10


def test_a_budget_covers_as_much_of_irregular_code_as_it_pays_for(monkeypatch):
    monkeypatch.setattr("layoutviz.engine.trace.survey.surveyor.THOROUGH_SAMPLE", 0)

    def before(n):
        return evaluate(CASES / "allpairs.c", args={"n": n}, budget=0.1).before

    long = before(300).trace
    assert long.is_cut_short and long.kernel.sample < long.length < 3 * long.kernel.sample
    assert not before(50).is_estimated


def test_late_stores_that_matter_do_not_each_repeat_the_run(write, runs):
    phases = "".join(
        f"for (int i = 0; i < 20000; i++) {{ at = (at * 5 + 1) % 4093; x[at]++; }} marks{n}[at & 3] = at; "
        f"at += ((volatile int *)marks{n})[at & 3] & 1;\n"
        for n in range(8)
    )
    marks = "".join(f"int marks{n}[4];" for n in range(8))
    file = write("phases.c", f"{marks} void f(char *x) {{ int at = 1; {phases} }}")
    kernel = evaluate(file, function="f").binding.untraced.kernel
    runs.clear()
    trace = Trace(kernel)
    assert trace.length == 8 * (2 * 20000 + 2) and len(runs) <= 3


POOLED = """
    #include <stdlib.h>
    struct node { struct node *next; char *text; int key; };
    void f(char *x, int count) { struct node *head = 0;
      for (int i = 0; i < count; i++) {
        struct node *node = calloc(1, sizeof *node);
        node->text = malloc(1 + i % 40); node->text[0] = i; node->next = head; head = node;
        char *spare = malloc(100); *(volatile char *)spare = 1;
        if (i > 30 && i % 3) free(spare);
        x[node->key + *(volatile char *)node->text % 7 + 7]++; }
      for (; head; head = head->next) x[head->text[0] & 15]++; }"""


@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_a_pool_spaces_and_reuses_blocks_as_separate_objects_do(write, monkeypatch, level):
    def stages(blocks_before_a_pool):
        monkeypatch.setattr(pools, "BLOCKS_BEFORE_A_POOL", blocks_before_a_pool)
        stage = evaluate(write("nodes.c", POOLED), args={"count": 120}, compiler_flags=(level,)).before
        return stage, placed_otherwise(stage)

    def latest_steps(stage):
        """From each access on the heap to the next, in the last rounds of allocation."""
        addresses = Chunk.join(list(stage.trace.chunks())).address
        on_heap = np.array([placed.extent.kind == "heap" for placed in stage.trace.objects])
        addresses = addresses[on_heap[stage.trace.address_map.owners(addresses)]]
        return np.diff(addresses[len(addresses) // 3 : len(addresses) // 2]).tolist()

    separate = list(map(latest_steps, stages(10**9)))
    packed, spread = stages(10)
    assert len(packed.trace.objects) < 40 and latest_steps(packed) == separate[0]
    assert latest_steps(spread) == separate[1] != separate[0]
    assert traced(packed.kernel, TUNINGS["compiled"]) == traced(packed.kernel, TUNINGS["scalar"])


def test_a_hundred_thousand_nodes_are_few_objects_to_the_tracer_but_are_all_reported(write):
    code = """#include <stdlib.h>
        struct node { struct node *next; long value[7]; };
        long f(void) { struct node *head = 0; long sum = 0;
          for (int i = 0; i < 100000; i++) { struct node *node = malloc(sizeof *node); node->next = head; head = node; }
          for (; head; head = head->next) sum++;
          return sum; }"""
    evaluation = evaluate(write("list.c", code), caches=("1K:2:64",))
    assert len(evaluation.before.trace.objects) < 300
    assert evaluation.before.counts(classify=False)[0].misses == 2 * 100_000 - 16
    (nodes,) = layoutviz.load(write("list.c", code)).report(classify=False).before.objects
    assert (nodes.count, nodes.bytes) == (100_000, pytest.approx(6_400_000, abs=128))


def test_pooled_blocks_run_natively_too(write, monkeypatch):
    monkeypatch.setattr(pools, "BLOCKS_BEFORE_A_POOL", 10)
    study = layoutviz.load(write("nodes.c", POOLED), args={"count": 60}).add_pass("gep-lowering")
    assert study.verify().same


def test_shapes_at_a_glance_are_those_of_the_whole_run(write):
    code = """static int links[999], grid[40][50];
        __attribute__((noinline)) static void relax(int *cost, int n, int k) {
          for (int i = 0; i < n; i++) for (int j = 0; j < n; j++)
            if (cost[i * n + k] + links[j] < cost[i * n + j]) cost[i * n + j] = grid[i % 40][k % 50]; }
        void f(int *cost, int n) { for (int k = 0; k < n; k++) links[k] = k, grid[1][k % 50] = k, relax(cost, n, k); }"""
    stage = evaluate(write("kernel.c", code), function="f", args={"n": 90}).before
    assert stage.shown_arrays is not stage.arrays and stage.arrays["cost"].layout.shape == (90, 90)
    for name, array in stage.arrays.items():
        assert stage.shown_arrays[name].layout == array.layout
