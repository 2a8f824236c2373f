"""A spec's parallel loops do what Python does with the same iterations, dealt out as OpenMP deals them."""

import numpy as np
import pytest

import layoutviz
from layoutviz.engine.streams.chunk import Chunk
from layoutviz.errors import InputError
from layoutviz.llvm.binding import verify
from support.studies import evaluate


def stored_elements(evaluation, name):
    """Returns the elements of an array of 8-byte numbers that each thread stores to, in order."""
    trace = evaluation.before.trace
    accesses, placed = Chunk.join(list(trace.chunks())), next(found for found in trace.objects if found.name == name)
    offsets = accesses.address - placed.address
    chosen = accesses.is_store & (offsets >= 0) & (offsets < placed.bytes)
    threads = np.zeros(len(accesses), int) if accesses.thread is None else accesses.thread
    return [(offsets[chosen & (threads == thread)] // 8).tolist() for thread in range(trace.threads)]


@pytest.mark.parametrize(
    ("bounds", "chunk", "threads"),
    [
        ("22", None, 4),
        ("3, 40, 3", 2, 3),
        ("n + 30, n, -2", 1, 5),
        ("40, 1, -n", None, 2),
        ("2", 4, 3),
        ("n, 0", 2, 2),
        ("9", 2, 1),
    ],
)
def test_each_thread_gets_its_block_or_its_chunks(spec, bounds, chunk, threads):
    arguments = f"{bounds}, chunk={chunk}" if chunk else bounds
    code = f"n = K[0] + 3\nfor i in prange({arguments}):\n A[i] = 1\n B[thread] = 1"
    path = spec({"K": ("i64", [1]), "A": ("f64", [50]), "B": ("i64", ["threads"])}, code)
    evaluation = evaluate(path, threads=threads, data={"K": np.zeros(1, np.int64)})
    indices = list(eval(f"range({bounds})", {"n": 3}))
    if chunk:
        expected = [[i for at, i in enumerate(indices) if at // chunk % threads == own] for own in range(threads)]
    else:
        expected = [block.tolist() for block in np.array_split(indices, threads)]
    assert stored_elements(evaluation, "A") == expected
    assert stored_elements(evaluation, "B") == [[own] * len(expected[own]) for own in range(threads)]
    verify(evaluation.emit())


def test_scalars_reach_the_threads_and_sums_come_back(spec):
    code = """
total, whole, wave, scale, turn = 0, 7, 0j, K[1] / 2, K[1] * 1j
for repeat in range(2):
    for i in prange(10, chunk=3):
        own = i * scale
        if i == 4:
            continue
        total += own + repeat
        whole -= K[i] % 2
        wave += turn * i
for i in range(2):
    A[int(total) + i] = 0
A[whole + 20], A[int(wave.imag)] = 0, 0
"""
    keys, stored = np.arange(10) + 2, []
    logger = type("Logger", (), {"__setitem__": lambda _, index, value: stored.append(index)})()
    exec(code, {"K": keys, "A": logger, "prange": lambda stop, chunk: range(stop)})
    evaluation = evaluate(spec({"K": ("i64", [10]), "A": ("f64", [300])}, code), data={"K": keys})
    assert stored_elements(evaluation, "A")[0] == stored
    verify(evaluation.emit())


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("for i in prange(4):\n for j in prange(4):\n  A[j] = 0", 2, "cannot be inside another"),
        ("for i in prange(4):\n if i:\n  break", 3, "`break` cannot leave a prange loop"),
        ("for i in prange(4, chunk=0):\n A[i] = 0", 1, "a chunk must be 1 or more"),
        ("for i in prange(4, chunks=2):\n A[i] = 0", 1, "prange has no option `chunks=2`"),
        ("k = 0\nfor i in prange(4):\n A[k] = 0\n k += 1", 3, "each thread has its own"),
        ("top = 0\nfor i in prange(4):\n top = max(top, A[i])", 3, "Only a sum is shared"),
        ("for i in prange(4):\n last = i\nA[last] = 0", 3, "it has no value here"),
        ("for i in prange(4):\n A[i] = 0\nA[thread] = 0", 3, "a value only in a prange loop"),
        ("for thread in prange(4):\n A[thread] = 0", 1, "thread is the running thread's number"),
        ("for i in prange(4):\n A[global_id(0)] = 0", 1, "cannot be in a GPU kernel"),
        ("for i in prange(8):\n A[i] = 0", 2, "in A[i], the index i"),
    ],
)
def test_misuse_gets_its_line_and_cause(spec, code, line, cause):
    path = spec({"A": ("f64", [4])}, code)
    first_line = path.read_text().splitlines().index(code.splitlines()[0]) + 1
    with pytest.raises(InputError) as error:
        layoutviz.load(path).report()
    assert cause in error.value.cause and error.value.line == first_line + line - 1


def test_only_a_spec_with_prange_reserves_the_names(spec):
    arrays, code = {"A": ("f64", ["threads"])}, "for thread in range(threads):\n A[thread] = 0"
    assert layoutviz.load(spec(arrays, code, {"threads": 3}), threads=8).report().before.stores == 3
    with pytest.raises(InputError, match="threads is the number of threads; choose another name"):
        layoutviz.load(spec(arrays, "for i in prange(2):\n A[i] = 0", {"threads": 3})).report()
