"""Captures of programs with parallel regions and threads."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

import layoutviz
from layoutviz.capture import native
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.errors import InputError, UsageError
from layoutviz.llvm.binding import llvm
from support.capturing import PROGRAMS, capture, needs_capturing
from support.depth import only_when_thorough
from support.openmp import needs_openmp

pytestmark = needs_capturing
GATHER = PROGRAMS / "parallel_gather.c"
SIDES = """
#include <pthread.h>
#include <stdlib.h>
pthread_barrier_t start;
pthread_once_t once = PTHREAD_ONCE_INIT;
static void nothing(void) {}
static void *work(void *slot) {
  pthread_barrier_wait(&start);
  if (ONCE) pthread_once(&once, nothing);
  for (int i = 0; i < 1000; i++) ++*(volatile long *)slot;
  return 0;
}
void run(long *slots) {
  pthread_t threads[2];
  for (int k = 0; k < 2; k++) pthread_create(&threads[k], 0, work, &slots[k]);
  for (int k = 0; k < 2; k++) pthread_join(threads[k], 0);
}
int main(void) {
  pthread_barrier_init(&start, 0, 2);
  run(calloc(2, sizeof(long)));
}
"""


def read_by_each_thread(study, name):
    """Returns the elements of an array of doubles that each thread loads, in order."""
    trace = study._evaluation.before.trace
    accesses, placed = Chunk.join(list(trace.chunks())), next(found for found in trace.objects if found.name == name)
    offsets = accesses.address - placed.address
    inside = (offsets >= 0) & (offsets < placed.bytes)
    return [(offsets[inside & (accesses.thread == thread)] // 8).tolist() for thread in range(trace.threads)]


@needs_openmp
def test_a_parallel_region_has_the_real_runs_threads_and_data(tmp_path):
    file, printed = capture(tmp_path, GATHER, "--function", "gather", "--threads", "3", arguments=["30"])
    assert "on 3 threads" in printed and "Not exact" not in printed
    for threads, study in ((3, layoutviz.load(file)), (5, layoutviz.load(file, threads=5))):
        share = 900 // threads
        expected = [[i * 7 % 30 for i in range(first, first + share)] for first in range(0, 900, share)]
        assert read_by_each_thread(study, "x") == expected


@needs_openmp
@only_when_thorough
def test_a_call_inside_a_region_is_one_threads_unless_it_was_only_the_hottest(tmp_path):
    command = [sys.executable, "-m", "layoutviz", "cc", "-O1", "-fopenmp", GATHER, "-o", "gather"]
    subprocess.run(command, cwd=tmp_path, check=True)
    file, printed = capture(tmp_path, "./gather", "--function", "row", "--threads", "2", arguments=["30"])
    assert "only that thread's accesses" in printed and layoutviz.load(file).report().before.stores >= 30
    # So many rounds that filling the index, in `main`, is never what takes longest.
    file, printed = capture(tmp_path, "./gather", "--threads", "2", arguments=["1000", "200"])
    assert "runs on threads that gather starts" in printed and "call 1 of gather" in printed


@pytest.mark.parametrize(
    "complaint",
    ["/usr/bin/ld: cannot find -lomp: No such file or directory", "ld.lld: error: unable to find library -lomp"],
)
def test_without_openmps_runtime_one_message_says_what_to_install(tmp_path, write, monkeypatch, complaint):
    clang = write("clang.sh", f'case " $* " in *" -fopenmp "*) echo "{complaint}" >&2; exit 1;; esac')
    monkeypatch.setattr(native, "clang_command", lambda is_cxx: ["sh", clang])
    code = SimpleNamespace(name="team.c", binary="team", is_library=False, link_words=[], skipped="")
    ir = f'target triple = "{llvm().get_process_triple()}"\ndeclare i32 @omp_get_max_threads()\n'
    with pytest.raises(InputError, match=r"apt install libomp-dev.*-fno-openmp"):
        native.NativeBuilder(code, (), tmp_path).build(ir)


@only_when_thorough
def test_threads_share_a_line_behind_a_barrier_from_before_the_call(tmp_path, write):
    file, _ = capture(tmp_path, write("sides.c", SIDES), "-DONCE=0", "--function", "run")
    assert layoutviz.load(file).report().before.levels[0].coherence > 1000
    assert layoutviz.load(file).add_pass("lsr").verify().same
    _, printed = capture(tmp_path, "sides.c", "-DONCE=1", "--function", "run")
    assert "whose accesses are left out: " in printed and "pthread_once" in printed


@only_when_thorough
def test_the_number_of_threads_stays_where_the_code_has_asked_for_it(tmp_path):
    file, _ = capture(tmp_path, PROGRAMS / "std_threads.cpp", "--function", "count")
    with pytest.raises(UsageError, match="capture another run"):
        layoutviz.load(file, threads=255).report()
