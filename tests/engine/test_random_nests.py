import numpy as np
import pytest

import layoutviz
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.engine.trace.tiers import interpreter
from layoutviz.engine.trace.trace import Trace
from support import nests
from support.depth import some
from support.studies import TUNINGS, by_object, evaluate, needs_clang, rows, traced


@pytest.mark.parametrize("seed", some(range(60)))
def test_a_spec_is_traced_as_python_runs_it_however_it_is_batched(spec, seed):
    code, keys = nests.random_spec_code(seed), nests.initial_keys(seed)
    path = spec(nests.ARRAYS, code)
    arrays = {name: np.zeros(shape, f"f{int(type_[1:]) // 8}") for name, (type_, shape) in nests.ARRAYS.items()}
    assert by_object(layoutviz.load(path, data={"K": keys})) == nests.run_in_python(code, arrays | {"K": keys.copy()})
    kernel = evaluate(path, data={"K": keys}).before.kernel
    scalar, *batched = (traced(kernel, tuning) for tuning in TUNINGS.values())
    assert batched == [scalar] * len(batched)


@needs_clang
@pytest.mark.parametrize("seed", some(range(24)))
def test_compiled_nests_give_one_trace_however_they_are_batched(write, seed):
    path = write("nest.c", nests.random_c(seed))
    kernel = evaluate(path, function="nest", args={"n": 4 + seed % 7}, compiler_flags=(f"-O{seed % 4}",)).before.kernel
    scalar, *batched = (traced(kernel, tuning) for tuning in TUNINGS.values())
    assert scalar
    assert batched == [scalar] * len(batched)


@pytest.mark.parametrize(
    "code",
    [
        "for i in range(N):\n for j in range(N):\n  A[j, i] += 1",
        "for i in range(N):\n for j in range(N - 1, i, -1):\n  A[j, i] += 1",
        "for t in range(0, N, 7):\n for i in range(N):\n  for j in range(t, min(t + 7, N)):\n   A[j, i] += 1",
        "k = 0\nfor i in range(N):\n for j in range(N):\n  if (i ^ j) & 1:\n   A[k // N, k % N] = 1\n   k += 1",
        "for i in range(N):\n for j in range(N):\n  if j * j > 200 * i: break\n  A[i, j] += 1",
        "for i in range(N):\n for j in range(N):\n  if A[i, j] < 0:\n   A[i, j] = 0",
    ],
)
def test_ordinary_loops_are_not_left_to_the_interpreter(spec, monkeypatch, code):
    kernel = evaluate(spec({"A": ("f64", ["N", "N"])}, code, {"N": 400})).before.kernel
    interpreted, flush = [], interpreter.Interpreter._flush
    monkeypatch.setattr(
        interpreter.Interpreter, "_flush", lambda self: interpreted.append(flush(self)) or interpreted[-1]
    )
    length = Trace(kernel).length
    assert sum(len(log.address) for log in interpreted) < length / 20


@needs_clang
@pytest.mark.parametrize(
    ("body", "runs_again"),
    [
        ("for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) a[j * n + i] = b[i * n + j];", False),
        ("for (long i = 0; i < n; i++) (i % 3 ? a : b)[i] = 1;", False),
        ("for (long i = 0; i < n; i++) a[i + (a < b)] = b[i];", True),
        ("for (long i = 0; i < n; i++) a[i + ((long)b >> 12 & 7)] = b[i];", True),
        ("for (long i = 0; i < n; i++) a[b[i] & 7] = 1;", True),
    ],
)
def test_the_survey_serves_as_the_trace_unless_placement_may_matter(write, monkeypatch, body, runs_again):
    path = write("f.c", f"void f(long *a, long *b, long n) {{ {body} }}")
    kernel = evaluate(path, args={"n": 200}, place={"a": 0x9000_0000}, compiler_flags=("-O0",)).before.kernel
    trace = Trace(kernel)
    runs, run = [], interpreter.Interpreter.run
    monkeypatch.setattr(interpreter.Interpreter, "run", lambda self: runs.append(self) or run(self))
    accesses = rows(Chunk.join(list(trace.chunks())))
    assert bool(runs) == runs_again
    monkeypatch.setattr("layoutviz.engine.trace.trace._KEPT_SURVEY_ROWS", 0)
    assert accesses == traced(kernel, TUNINGS["scalar"])


def test_a_long_trace_comes_in_bounded_chunks(spec):
    study = layoutviz.load(spec({"A": ("f64", [1500, 1500])}))
    lengths = [len(chunk) for chunk in study.trace_chunks()]
    assert sum(lengths) == 2 * 1500 * 1500
    assert max(lengths) < 200_000
