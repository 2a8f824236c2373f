"""The tracer's guesses must not join two buffers into one, nor split one into many."""

from pathlib import Path

import pytest

import layoutviz
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from support.studies import TUNINGS, needs_clang, traced

pytestmark = needs_clang
SESSION = Session()  # so that each level is compiled once
KERNELS = """#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#define APART __attribute__((noinline))
struct pair { char *from, *to; };
APART void copy(int n, char *a, volatile char *b) { for (int i = 0; i < n; i++) b[i] = a[n - 1 - i]; }
APART int same(char *a, char *b) { return a == b; }
APART int overlap(int n, char *a, char *b) { return a < b + n && b < a + n; }
APART void copy_pair(int n, struct pair *p) { copy(n, p->from, p->to); }
APART int is_at(char *p, char *end) { return p == end; }
void guard_in_helper(int n, char *from, char *to) { if (!same(from, to)) copy(n, from, to); }
void ordered(int n, char *from, char *to) { if (from < to) copy(n, from, to); }
void overlap_test(int n, char *from, char *to) { if (!overlap(n, from, to)) copy(n, from, to); }
void distance(int n, char *from, char *to) { if ((uintptr_t)to - (uintptr_t)from >= n) copy(n, from, to); }
void members(int n, struct pair *p) { if (p->from != p->to) copy_pair(n, p); }

void walk(volatile char *first, char *last) { if (first != last) do *first++ = 1; while (first != last); }
void walk_by_helper(char *first, char *last) { for (; !is_at(first, last); first++) *(volatile char *)first = 1; }
void measure(volatile char *first, char *last) { for (long i = 0; i < last - first; i++) first[i] = 1; }
void beyond(int n, volatile char *first, char *last) { if (last - first > 3) for (int i = 0; i < n; i++) first[i] = 1; }

void scratch(int n) { for (int r = 0; r < 300; r++) { volatile char *t = malloc(n); t[r % n] = 1; free((void *)t); } }
void zeroed(int n, volatile char *out) {
  for (int r = 0; r < 50; r++) { volatile int *t = calloc(n, 4); out[t[7]] = 1; t[7] = 9; free((void *)t); }
}
void kept(int n) { for (int r = 0; r < 5; r++) { volatile char *t = malloc(n); t[0] = 1; } }
void clears_errno(int n) { for (int i = 0; i < n; i++) *(volatile int *)&errno = 0; }
"""


@pytest.fixture(scope="module", params=["-O0", "-O1"])
def stage_of(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("aliasing") / "kernels.c"
    path.write_text(KERNELS)

    def first_stage(function, **args):
        return SESSION.evaluate(Settings(str(path), function, args, compiler_flags=(request.param,))).before

    return first_stage


def sizes(stage):
    return {
        placed.name: placed.bytes for placed in stage.trace.objects if placed.touched and placed.extent.kind != "stack"
    }


def test_a_test_for_work_in_place_leaves_two_objects():
    path = Path(__file__).parents[1] / "cases" / "same_pointer_test.c"
    before = layoutviz.load(path, "reverse_into", {"n": 100_000}).report(classify=False).before
    assert {found.name: found.bytes for found in before.objects} == {"from": 400_000, "to": 400_000}
    assert before.levels[1].misses == 12_500


@pytest.mark.parametrize("function", ["guard_in_helper", "ordered", "overlap_test", "distance", "members"])
@pytest.mark.parametrize("n", [100, 9000])  # shorter and longer than a guessed range
def test_two_buffers_stay_two_however_they_are_compared(stage_of, function, n):
    found = sizes(stage_of(function, n=n))
    assert [size for name, size in found.items() if name != "p"] == [n, n]


@pytest.mark.parametrize("function", ["walk", "walk_by_helper", "measure"])
def test_a_begin_and_an_end_stay_one_buffer(stage_of, function):
    stage = stage_of(function, **{"first.length": 50})
    assert list(sizes(stage)) == ["first"]
    assert stage.trace.stores == sizes(stage)["first"] >= 50


def test_an_end_that_is_never_followed_stays_an_end(stage_of):
    stage = stage_of("beyond", n=5000, **{"first.length": 50})
    assert sizes(stage) == {"first": 5000}


def test_a_freed_block_is_used_again(stage_of):
    stage = stage_of("scratch", n=2000)
    assert sizes(stage) == {"t": 2000}
    assert traced(stage.kernel, TUNINGS["scalar"]) == traced(stage.kernel, TUNINGS["eager"])
    assert len(sizes(stage_of("kept", n=2000))) == 5


def test_calloc_clears_a_block_that_it_uses_again(stage_of):
    assert sizes(stage_of("zeroed", n=100)) == {"out": 1, "t": 400}


def test_errno_is_one_object(stage_of):
    assert list(sizes(stage_of("clears_errno", n=50)).values()) == [4]


def test_a_function_that_only_shares_its_name_with_malloc_allocates_nothing(write):
    text = "void *malloc(void *pool, unsigned long n); void f(void *p) { int *a = malloc(p, 64); a[3] = 1; }"
    objects = layoutviz.load(write("k.c", text)).report(classify=False).before.objects
    assert {found.name: found.bytes for found in objects} == {"p": 0, "a": 16}
