"""A run whose loops never ran says so first, and does not pass for fast code."""

import json
from pathlib import Path

import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.study.causes.idle_loops import idle_loops
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from support.studies import needs_clang

pytestmark = needs_clang
OTHER_FILE = [str(Path(__file__).parents[1] / "cases" / "other_file.c"), "--arg", "n=512"]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["report", "--fail-above", "l1.misses=0"], 3),
        (["report", "--misses-only", "--fail-above", "l1.misses=0"], 3),
        (["report"], 0),
        (["advise"], 0),
        (["sweep", "--vary", "n=8,9"], 0),
    ],
)
def test_each_command_says_it_first(capsys, words, status):
    assert main([words[0], *OTHER_FILE, *words[1:]]) == status
    first_line = capsys.readouterr().out.splitlines()[0]
    assert first_line.startswith("No loop ran")
    assert "line 3" in first_line
    assert "layout_ok, which has no body here, so its result was taken to be 0" in first_line


def test_json_names_the_branch(capsys):
    main(["report", *OTHER_FILE, "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["idle_loops"]["line"], report["findings"]) == (3, [])


KERNELS = """int ready(void); int printf(const char *, ...); void exit(int);
#define APART __attribute__((noinline))
#define NEST for (int x = 0; x < n; x++) for (int y = 0; y < n; y++) a[y * n + x] += 1;
struct config { int on; };
APART void nest(int n, double *a) { NEST }
APART void guarded_nest(int n, double *a) { if (ready()) NEST }
APART int is_ready(void) { return ready() > 0; }
APART void quit(void) { if (!ready()) exit(1); }
void in_callee(int n, double *a) { a[0] = 1; guarded_nest(n, a); }
void before_call(int n, double *a) { if (is_ready()) nest(n, a); }
void by_mode(int n, int mode, double *a) { if (mode == 77) NEST }
void by_field(int n, struct config *c, double *a) { if (c->on == 77) NEST }
void by_exit(int n, double *a) { a[0] = 1; quit(); NEST }
void after_set_up(int n, double *a) { for (int i = 0; i < n * n; i += 64) a[i] = i; if (ready()) NEST }
void after_memset(int n, double *a) { __builtin_memset(a, 0, n * 8); if (ready()) for (int i = 0; i < n; i++) a[i] += i; }
void in_time_loop(int n, double *a) { for (int t = 0; t < 300; t++) { a[t] = t; if (ready()) NEST } }
void small_set_up(int n, volatile double *a) { for (int i = 0; i < 70; i++) a[i] = i; NEST }
void straight(int n, double *a) { a[0] = a[n]; if (ready()) a[1] = 2; }
void two_ways(int n, double *a) { if (ready()) for (int t = 0; t < n; t++) { NEST } else NEST }
void then_dump(int n, double *a) { NEST if (ready()) for (int i = 0; i < n; i++) printf("%f", a[i]); }
void dump_first(int n, double *a) { guarded_nest(n, a); for (int i = 0; i < n; i++) a[i] += 1; }
void switched_off(int n, int mode, double *a) { for (int i = 0; i < n * n; i++) a[i] += 1; if (mode) NEST }
void copies(int n, double *a, double *b) { if (n > 4) __builtin_memcpy(a, b, n * 8); else NEST }
void short_loop(int n, double *a) { for (int i = 0; i < n; i++) a[i] += 1; }
void equal_depth(int n, double *a) { for (int i = 0; i < n; i++) a[i] = i;
  if (ready()) for (int i = 1; i < n; i++) a[i] += a[i - 1]; }
void exit_then_call(int n, double *a) { quit(); nest(n, a); }
void then_print(int n, double *a) { for (int i = 0; i < n; i++) a[i] = i;
  if (ready()) for (int i = 0; i < n; i++) printf("%f", a[i]); }
"""
NONE, NOT_MAIN = "No loop ran", "The main loops never ran"
VERDICTS = [
    ("in_callee", {"n": 64}, [NONE, "line 6 of guarded_nest", "ready, which has no body"]),
    ("before_call", {"n": 64}, [NONE, "line 10", "ready, which has no body"]),
    ("nest", {"n": 0}, [NONE, "line 5", "n = 0"]),
    ("by_mode", {"n": 8, "mode": 1}, [NONE, "mode = 1"]),
    ("by_field", {"n": 8, "c.on": 1}, [NONE, "c.on = 1"]),
    ("by_mode", {"n": 8}, None),
    ("by_field", {"n": 8}, None),
    ("by_exit", {"n": 8}, [NONE, "line 8 of quit", "ready"]),
    ("exit_then_call", {"n": 8}, [NONE, "line 8 of quit", "ready"]),
    ("after_set_up", {"n": 256}, [NOT_MAIN, "line 14", "ready"]),
    ("after_memset", {"n": 256}, ["line 15", "ready"]),
    ("in_time_loop", {"n": 64}, [NOT_MAIN, "ready"]),
    ("small_set_up", {"n": 0}, ["line 17", "n = 0"]),
    ("equal_depth", {"n": 999}, [NOT_MAIN, "ready"]),
    ("then_print", {"n": 999}, None),
    ("straight", {"n": 64}, None),
    ("two_ways", {"n": 32}, None),
    ("then_dump", {"n": 32}, None),
    ("dump_first", {"n": 32}, None),
    ("switched_off", {"n": 32, "mode": 0}, None),
    ("copies", {"n": 32}, None),
    ("short_loop", {"n": 1}, None),
]


@pytest.fixture(scope="module")
def kernels(tmp_path_factory):
    path = tmp_path_factory.mktemp("idle") / "kernels.c"
    path.write_text(KERNELS)
    return str(path)


SESSION = Session()  # so that each level is compiled once


@pytest.mark.parametrize("level", ["-O0", "-O1", "-O3"])
@pytest.mark.parametrize(("function", "args", "phrases"), VERDICTS, ids=[row[0] for row in VERDICTS])
def test_only_a_run_that_misses_its_main_work_is_idle(kernels, function, args, phrases, level):
    idle = idle_loops(SESSION.evaluate(Settings(kernels, function, args, compiler_flags=(level,))).before)
    if phrases is None:
        assert idle is None
    else:
        assert [phrase for phrase in phrases if phrase not in idle.message] == [], idle.message


def test_a_set_up_loop_gives_no_findings(kernels):
    assert layoutviz.load(kernels, "after_set_up", {"n": 256}).report().before.findings == []


def test_a_spec_with_an_empty_range(spec):
    path = spec({"A": ("f64", [64])}, "A[0] = 1\nfor i in range(N):\n  A[i] += 1", {"N": 0})
    assert layoutviz.load(path).report().idle_loops.message.startswith(NONE)
    assert layoutviz.load(path, args={"N": 1}).report().idle_loops is None


@pytest.mark.parametrize(("n", "is_idle"), [(0, True), (64, False)])
def test_a_gpu_kernel_whose_work_items_all_return(write, n, is_idle):
    text = "kernel void f(int n, global float *a) { int i = get_global_id(0); if (i < n) a[i] += 1; }"
    idle = layoutviz.load(write("k.cl", text), args={"n": n}, grid=(2,), block=(32,)).report().idle_loops
    assert bool(idle and "No load or store ran" in idle.message and "n = 0" in idle.message) == is_idle
    assert (idle is not None) == is_idle
