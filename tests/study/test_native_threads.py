"""`verify` and `measure` on code that starts threads."""

from dataclasses import replace

import pytest

import layoutviz
from layoutviz.errors import InputError
from layoutviz.ir.values import ConstantInt
from layoutviz.llvm import thread_runtime
from layoutviz.llvm.execute import run_once
from layoutviz.llvm.isolated import run_isolated
from layoutviz.pipeline.context import Context
from layoutviz.pipeline.run import PassRun
from layoutviz.study.native.compare import FinishedRun
from layoutviz.study.native.inputs import BEFORE, Inputs
from layoutviz.study.native.side import NativeSide
from layoutviz.study.native.verify import compare_once, verify
from support.depth import only_when_thorough
from support.openmp import needs_openmp
from support.studies import DATA, evaluate, needs_clang

OWN_THINGS = """
#include <omp.h>
#include <stdlib.h>
__thread volatile long mine[2] = {0, 100};
long f(void) {
  long total = 0;
#pragma omp parallel
  {
    volatile long *block = calloc(1 + omp_get_thread_num(), sizeof *block);
    block[omp_get_thread_num()] = mine[1] += omp_get_thread_num();
#pragma omp barrier
#pragma omp critical
    total += mine[1] + block[omp_get_thread_num()] + 1000 * omp_get_num_procs();
    free((void *)block);
  }
  return total;
}
"""
# Which thread comes last decides `last`.
LAST_WINS = """
#include <pthread.h>
#include <omp.h>
struct shared { long last; pthread_mutex_t lock; } state;
long marks[8];
static void *work(void *me) {
  marks[(long)me] = 77;
  pthread_mutex_lock(&state.lock);
  state.last = state.last * 8 + (long)me;
  pthread_mutex_unlock(&state.lock);
  return 0;
}
void f(void) {
#if OWN_THREADS
  pthread_t threads[8];
  for (long k = 0; k < 8; k++) pthread_create(&threads[k], 0, work, (void *)k);
  for (long k = 0; k < 8; k++) pthread_join(threads[k], 0);
#else
#pragma omp parallel for num_threads(8)
  for (long k = 0; k < 8; k++) work((void *)k);
#endif
}
"""


def returned(evaluation):
    side = NativeSide(Inputs(evaluation), BEFORE, checked=True)
    return int(FinishedRun(side, *run_isolated(run_once, side.program)).result.view("i8")[0])


def with_constant(evaluation, old, new):
    """The evaluation with one pass, which stores `new` wherever the code stored `old`."""
    context = Context(evaluation.before, "wrong")
    for function in context.module.functions.values():
        for store in function.instructions():
            if store.opcode == "store" and store.operands[0] == ConstantInt(store.operands[0].type, old):
                store.operands[0] = ConstantInt(store.operands[0].type, new)
    evaluation.runs = [PassRun("wrong", context._result())]
    return evaluation


@needs_openmp
def test_each_of_the_given_threads_has_its_own_variables_and_blocks(write):
    evaluation = evaluate(write("f.c", OWN_THINGS), threads=5)
    assert returned(evaluation) == sum(2 * (100 + thread) + 5000 for thread in range(5))


@needs_openmp
def test_without_the_runtime_one_message_says_what_to_do(write, monkeypatch):
    monkeypatch.setattr(thread_runtime, "OPENMP_LIBRARIES", ())
    study = layoutviz.load(write("f.c", OWN_THINGS))
    for run in (study.verify, study.measure):
        with pytest.raises(InputError, match=r"apt install libomp-dev.*-fno-openmp"):
            run()


@needs_openmp
@pytest.mark.parametrize("own_threads", [1, pytest.param(0, marks=only_when_thorough)])
def test_the_order_of_threads_is_not_blamed_on_a_pass_and_hides_no_fault(write, monkeypatch, own_threads):
    file, flags = write("f.c", LAST_WINS), (f"-DOWN_THREADS={own_threads}",)
    evaluation = evaluate(file, function="f", compiler_flags=flags)
    inputs = Inputs(evaluation)
    inputs.threads = replace(inputs.threads, order=99)  # so that two runs hardly ever agree
    assert compare_once(inputs, 20) is None
    monkeypatch.setattr("layoutviz.study.native.thread_order._MOST_REPEATS", 6)
    difference = verify(with_constant(evaluation, 77, 78)).difference
    assert (difference.object, difference.before, difference.after) == ("marks", "77", "78")


@needs_clang
@only_when_thorough
def test_std_threads_are_verified_and_timed():
    study = layoutviz.load(DATA / "programs" / "std_threads.cpp", "main", threads=2).add_pass("lsr")
    assert any("The loop at line 18" in remark.message for remark in study.remarks)  # in the lambda
    result = study.verify()
    assert result.same and "the output" in result.compared and any("-O2" in tried for tried in result.tried)
    assert {"done", "stats[me].hits"} <= {access.access for access in study.report().before.accesses}
    assert study.measure().before.median > 0
