"""Compiled tracing gives the interpreter's trace, and whatever the code does, it stays inside modelled memory."""

import threading

import pytest

from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.state.run_state import RunState
from layoutviz.engine.trace.survey.survey import Survey
from layoutviz.engine.trace.survey.surveyor import Surveyor
from layoutviz.engine.trace.tiers.running import run_kernel
from layoutviz.engine.trace.trace import Trace
from layoutviz.errors import EndlessError, InputError
from support.studies import DATA, TUNINGS, evaluate, needs_clang, traced

pytestmark = needs_clang
COMPILED, SCALAR = TUNINGS["compiled"], TUNINGS["scalar"]


def untraced(write, code, flags=(), **settings):
    file = write("kernel.c", f"#include <stdlib.h>\n#include <string.h>\n#include <math.h>\n{code}")
    return evaluate(file, function="f", compiler_flags=flags, **settings).binding.untraced.kernel


def summary(kernel, tuning):
    trace = Trace(kernel, tuning=tuning)
    objects = [(placed.name, placed.extent.low, placed.extent.high) for placed in trace.objects]
    counts = sorted((block.name, runs) for block, runs in trace.block_counts.items())  # each trace copies the models
    return traced(kernel, tuning), objects, trace.assumptions, counts, trace.site_objects


IRREGULAR = {
    "made-up indices, downwards": "void f(int *at, float *x) { for (int i = 3000; i--;) x[at[i]] += x[at[3000 - i]]; }",
    "a branch on made-up floats": """
        void f(float *c) { for (int k = 0; k < 12; k++) for (int i = 0; i < 12; i++) for (int j = 0; j < 12; j++)
          if (c[i * 12 + k] + c[k * 12 + j] < c[i * 12 + j]) c[i * 12 + j] = c[i * 12 + k] + c[k * 12 + j]; }""",
    "a tree with frees": """
        struct node { struct node *child[2]; int key; };
        static struct node *add(struct node *at, int key) {
          if (!at) { at = calloc(1, sizeof *at); at->key = key; return at; }
          at->child[key > at->key] = add(at->child[key > at->key], key); return at; }
        static void drop(struct node *at) { if (at) { drop(at->child[0]); drop(at->child[1]); free(at); } }
        void f(void) { for (int round = 0; round < 2; round++) {
          struct node *root = 0; for (int i = 0; i < 150; i++) root = add(root, rand() % 500); drop(root); } }""",
    "recursion with stack arrays": """
        __attribute__((noinline)) static int down(volatile int *above, int depth) {
          volatile int here[4]; here[depth & 3] = above[(depth + 1) & 3] + 1;
          return depth ? here[down(here, depth - 1) & 0 | depth & 3] : 0; }
        void f(int *x) { volatile int top[4] = {0}; for (int i = 0; i < 3; i++) x[down(top, 70 + i)]++; }""",
    "copies of structs, and calls through pointers": """
        struct item { char tag; long at; };
        static long one(struct item i) { return i.at + 1; } static long two(struct item i) { return i.at * 2; }
        long (*steps[])(struct item) = {one, two, one};
        void f(char *x) { struct item items[40], spare[40];
          for (int i = 0; i < 40; i++) items[i] = (struct item){i % 3, i};
          for (int n = 1; n < 40; n++) { memmove(spare, items, n * sizeof *items); memset(items, 0, n % 5);
            x[steps[spare[n - 1].tag](spare[n / 2])]++; } }""",
    "wide numbers and libm": """
        void f(char *x) { unsigned long h = 1; for (int i = 0; i < 300; i++) {
          unsigned __int128 wide = (unsigned __int128)h * 0x9E3779B97F4A7C15; h = wide >> 64 ^ wide ^ i;
          x[wide % 1009 + (int)(50 + 40 * sin(i))]++; } }""",
    "a cycle with two entries": """
        void f(int *x) { int i = 0; if (x[0] & 1) goto second;
          first: x[2 * i]++; second: x[3 * i + 1]--; if (++i < 200) goto first; }""",
    "made-up members of large structs": """
        struct big { short flag; char rest[97]; int at; double weight; };
        void f(struct big *b, char *x) { for (int i = -20; i < 90; i++)
          if (b[i].flag) x[b[i].at + (b[i].weight > 0)]++; }""",
    "qsort of made-up structs": """
        struct item { char tag; float weight; long rest[2]; };
        static int compare(const void *a, const void *b) {
          return ((struct item *)a)->weight > ((struct item *)b)->weight ? 1 : -1; }
        void f(struct item *items, char *x) { qsort(items, 40, sizeof *items, compare);
          for (int i = 0; i < 40; i++) x[(int)(99 * expf(items[i].weight))]++; }""",
    "an exit in the middle": "void f(volatile int *x) { for (int i = 0;; i++) { x[i] = i; if (i == 77) exit(0); } }",
}


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("name", IRREGULAR)
def test_irregular_code(write, name, level):
    kernel = untraced(write, IRREGULAR[name], (level,))
    expected = summary(kernel, SCALAR)
    assert len(expected[0]) > 70 and summary(kernel, COMPILED) == expected


def test_containers():
    kernel = evaluate(DATA / "library/trees.cpp", function="main", compiler_flags=("-DSEED=3",)).before.kernel
    assert summary(kernel, COMPILED) == summary(kernel, SCALAR)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        (
            "void f(long *x) { long i = 0; for (int n = 0; n < 99; n++) i = x[i] + (n == 50) * (1L << 55); x[i] = 0; }",
            "far outside",
        ),
        ("void f(char *x) { for (volatile int i = 9; i >= 0; i--) x[100 / i]++; }", "division by zero"),
        (
            "void f(int *x) { volatile int n = 1; for (int i = 0; i < 9; i++) memset(x, 0, (size_t)-n), x[x[1]]++; }",
            "limit|bytes",
        ),
        ("int f(volatile int *x) { return x[f(x) & 1]; }", "deeper than the limit"),
    ],
)
def test_wild_code_gets_the_interpreters_message(write, code, message):
    kernel, errors = untraced(write, code), []
    for tuning in (SCALAR, COMPILED):
        with pytest.raises(InputError, match=message) as error:
            Trace(kernel, tuning=tuning)
        errors.append((error.value.line, error.value.cause))
    assert errors[0] == errors[1]


@pytest.mark.parametrize(
    "code",
    [
        "void f(volatile char *x) { for (unsigned i = 1; i; i = i * 5 % 1021) x[i] = 0; }",
        "void f(volatile char *x) { for (unsigned i = 1; i; i = i * 5 % 1021) for (int j = 0; j < 9; j++) x[i + j] = 0; }",
        "static void g(volatile char *x, int n) { if (n) g(x, n - 1), g(x, n - 1), x[n] = 0; } void f(char *x) { g(x, 90); }",
    ],
)
def test_endless_code_is_stopped(write, code):
    with pytest.raises(EndlessError, match="does not seem to end"):
        Trace(untraced(write, code, loop_limit=2_000_000), tuning=COMPILED)


def test_it_can_be_cancelled_and_leaves_no_thread(write):
    kernel = untraced(write, "void f(volatile char *x) { for (unsigned i = 1; i; i = i * 5 % 1021) x[i] = 0; }")
    threads, checkpoints = threading.active_count(), []

    def cancel_soon():
        checkpoints.append(threading.active_count())
        if len(checkpoints) == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Trace(kernel, cancel_soon, COMPILED)
    assert checkpoints[-1] == threads + 1 and threading.active_count() == threads


def test_accesses_that_follow_a_stand_in_are_dropped_when_a_stale_pointer_restarts_the_run(write, monkeypatch):
    monkeypatch.setattr("layoutviz.engine.trace.survey.surveyor._PLAIN_RESTARTS", 0)
    code = """volatile int tops[9], stack[8], *volatile links[9];
        void f(void) { for (int i = 0; i < 9; i++) {
          tops[i] = 1000; links[i] = stack; stack[1000 - tops[i]]; links[i][1] = i; } }"""
    kernel = untraced(write, code, ("-O1",))
    assert summary(kernel, COMPILED) == summary(kernel, SCALAR)


LONG = {
    "buffers that swap, with masked stores": """
        void f(int *at, int *x, int *y) { for (int step = 0; step < 4; step++) {
          for (int i = 0; i < 300 + 50 * step; i++) if (at[i] & 1) y[i] = x[at[i] % (90 << step)];
          int *last = x; x = y; y = last; } }""",
    "a library call with accesses of several sizes": """
        char text[700], copy[700];
        void f(char *x) { for (int i = 0; i < 600; i++) text[i] = 'a' + i % 7;
          for (int i = 0; i < 40; i++) { strncpy(copy + i, text + i * i % 90, 3 * i); x[strlen(copy)]++; } }""",
    "a late access just past all others": """
        void f(volatile char *x) { for (int i = 0; i < 3000; i++) *(volatile int *)(x + i * 7 % 100 + (i == 2900) * 100); }""",
}


@pytest.mark.parametrize("name", [*LONG, "a tree with frees"])
def test_a_survey_finds_the_same_with_most_accesses_left_out_of_its_logs(write, monkeypatch, name):
    monkeypatch.setattr("layoutviz.engine.trace.trace._KEPT_SURVEY_ROWS", 0)
    monkeypatch.setattr("layoutviz.engine.trace.tiers.compiled.runner._LEAST_WAIT", 50)
    kernel = untraced(write, (LONG | IRREGULAR)[name], ("-O2",))
    assert summary(kernel, COMPILED) == summary(kernel, SCALAR)
    assert (Trace(kernel, tuning=COMPILED).site_counts == Trace(kernel, tuning=SCALAR).site_counts).all()
    survey = Survey(RunState(kernel, Trace(kernel, tuning=COMPILED).feedback, None))
    logged = 0
    for log in run_kernel(survey.state, COMPILED):
        survey.take(log)
        logged += len(log.address)
    assert logged < survey.rows


def test_logs_that_a_consumer_holds_are_not_written_again(write):
    code = "void f(volatile int *at, volatile char *x) { for (int i = 0; i < 150000; i++) x[at[i % 999] + i]; }"
    kernel = untraced(write, code)
    held = list(Trace(kernel, tuning=COMPILED).folded())
    assert len(held) > 3
    batched = Chunk.join(list(Trace(kernel, tuning=TUNINGS["eager"]).chunks()))
    assert (Chunk.join([piece.chunk() for piece in held]).address == batched.address).all()


def test_a_placed_run_that_is_abandoned_leaves_no_thread(write):
    code = "void f(volatile int *at, volatile char *x) { for (int i = 0; i < 900000; i++) x[at[i % 999]]; }"
    stream, threads = Trace(untraced(write, code), tuning=COMPILED).folded(), threading.active_count()
    while threading.active_count() == threads:
        next(stream)
    del stream
    assert threading.active_count() == threads


PADDED = """
    struct item { short tag; int at; char name[9]; long weight; };
    void f(struct item *given, char *x) { struct item items[30], held;
      for (int i = 0; i < 30; i++) { if (GIVEN) items[i] = given[i]; else items[i].tag = i, items[i].at = rand() % 99; }
      for (int i = 1; i < 30; i++) for (int j = i; j && items[j - 1].at > items[j].at; j--)
        held = items[j], items[j] = items[j - 1], items[j - 1] = held;
      for (int i = 0; i < 30; i++) x[items[i].at + (drand48() < 0.5)]++; }"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("is_given", [0, 1])
def test_random_numbers_and_copies_of_structs_that_are_partly_unknown(write, is_given, level):
    kernel = untraced(write, PADDED, (level, f"-DGIVEN={is_given}"))
    assert summary(kernel, COMPILED) == summary(kernel, SCALAR)
    assert kernel.hints.follows_copies == bool(is_given)


def test_a_copy_of_padding_is_not_made_up_data(write):
    code = """struct pair { int key; char flag; };
        __attribute__((noinline)) static int key_of(struct pair p) { return p.key; }
        void f(volatile char *x) { struct pair a, b; a.key = 77; a.flag = 1; b = a; x[key_of(b)] = 0; }"""
    for tuning in (SCALAR, COMPILED):
        trace = Trace(untraced(write, code, ("-O0",)), tuning=tuning)
        assert not trace.guessed_inputs and [placed.bytes for placed in trace.objects if placed.name == "x"] == [78]


PHASES = """
    enum { N = 40000 }; static volatile unsigned a[N], b[N], c[N], d[N], e[N], g[N];
    #define PHASE(from, to) for (unsigned i = 0, s = 1; i < N; i++) s = s * 5 + 1, to[s % N] = from[i] / (s | 1) + s % 999; \\
        for (unsigned i = 0, at = 0; i < 3 * N; i++) at = (to[at] + i) % N;
    void f(unsigned *given, volatile unsigned *out) {
      PHASE(a, b) PHASE(b, c) PHASE(c, d) PHASE(d, e) PHASE(e, g)
      for (unsigned i = 0, s = 1; i < 99; i++) s = s * 5 + 1, out[s % 64] = PAYLOAD; }"""


@pytest.mark.parametrize("payload", ["s", "given[i]"])
def test_late_stores_do_not_each_repeat_the_run_nor_make_it_rest_on_more_data(write, monkeypatch, payload):
    monkeypatch.setattr("layoutviz.engine.trace.survey.all_stores._ROWS_OF_A_LATE_RESTART", 1000)
    surveys, new_survey = [], Surveyor._new_survey
    monkeypatch.setattr(Surveyor, "_new_survey", lambda *given: surveys.append(new_survey(*given)) or surveys[-1])
    kernel = untraced(write, PHASES, ("-O1", f"-DPAYLOAD={payload}"))
    trace = Trace(kernel)
    assert kernel.hints.has_tried_all_stores and not trace.guessed_inputs
    if payload == "s":
        assert sum(survey.rows for survey in surveys) < 1.5 * trace.length
    one_by_one = Trace(untraced(write, PHASES, ("-O1", f"-DPAYLOAD={payload}")), tuning=COMPILED)
    assert (Chunk.join(list(trace.chunks())).address == Chunk.join(list(one_by_one.chunks())).address).all()
