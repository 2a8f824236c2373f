"""The exact engine against pycachesim and Cachegrind, where they are installed; full reports; peak memory."""

import importlib.util
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from timing import print_table, seconds

import layoutviz

KERNELS = Path(__file__).with_name("kernels") / "kernels.c"
CASES = [  # function, size, steps
    ("matmul", 512, 1), ("matmul", 601, 1), ("gemm", 512, 1), ("gemm", 601, 1), ("syrk", 1001, 1), ("lu", 896, 1),
    ("jacobi", 1024, 100), ("heat", 129, 50), ("seidel", 1001, 100), ("transpose", 7501, 1),
]  # fmt: skip
# A child's peak memory starts at its parent's, so the parent must be small.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)[2]
print(time.perf_counter() - start, usage.ru_maxrss / 1024, file=sys.stderr)
"""


def raw_addresses():
    n, i = 200, np.arange(200)
    i, j, k = np.ix_(i, i, i)
    yield "matmul", np.stack(np.broadcast_arrays(8 * (i * n + k), 8 * (n * n + k * n + j)), axis=-1)
    i, j = np.ix_(np.arange(2500), np.arange(2500))
    yield "transpose", np.stack([8 * (i * 2500 + j), 8 * (2500 * 2500 + j * 2500 + i)], axis=-1)
    at = 8 * (i[1:1500] * 1500 + j[:, 1:1500])
    yield "stencil", np.stack([at - 12000, at - 8, at, at + 8, at + 12000, at + (1 << 25)], axis=-1)
    yield "random, 1 MiB", np.random.default_rng(0).integers(0, 1 << 20, 10_000_000)


def against_pycachesim(name, addresses):
    import cachesim

    def peer():
        memory, cache = cachesim.MainMemory(), cachesim.Cache("L1", 64, 8, 64, "LRU")
        memory.load_to(cache)
        memory.store_from(cache)
        cachesim.CacheSimulator(cache, memory).load(listed)
        return cache.stats()["MISS_count"]

    listed = addresses.ravel().tolist()  # its fastest input; making the list is not charged to it
    assert layoutviz.simulate(addresses).levels[0].misses == peer()
    ours, theirs = seconds(lambda: layoutviz.simulate(addresses)), seconds(peer)
    return name, *(f"{len(listed) / seconds / 1e6:.0f}" for seconds in (ours, theirs)), theirs / ours


def report(function, size, steps, *options):
    """Seconds, peak MB and the figures, for the whole command."""
    command = [sys.executable, "-m", "layoutviz", "report", KERNELS, "--json", "--function", function, *options]
    command += ["--arg", f"arg0={size}", "--arg", f"arg1={steps}", "--cache", "32K:8:64", "--cache", "1M:8:64"]
    done = subprocess.run([sys.executable, "-S", "-c", LAUNCHER, *command], check=True, capture_output=True)
    found, (elapsed, peak) = json.loads(done.stdout), map(float, done.stderr.split()[-2:])
    assert found["exact"]
    return elapsed, peak, found["before"]


def against_cachegrind(program, function, size, steps):
    command = [
        "valgrind",
        "--tool=cachegrind",
        "--cache-sim=yes",
        "--D1=32768,8,64",
        "--LL=1048576,8,64",
        "--cachegrind-out-file=/dev/null",
    ]
    start = time.perf_counter()
    said = subprocess.run(
        [*command, program, function, str(size), str(steps)], check=True, capture_output=True, text=True
    ).stderr
    theirs, their_misses = (
        time.perf_counter() - start,
        int(re.search(r"D1  misses: +([\d,]+)", said)[1].replace(",", "")),
    )
    (ours, _, figures), full = report(function, size, steps, "--misses-only"), report(function, size, steps)[0]
    name, accesses = f"{function} {size}" + f" × {steps}" * (steps > 1), figures["loads"] + figures["stores"]
    agreement = f"{figures['levels'][0]['misses'] / their_misses - 1:+.2%}"
    return (
        name,
        f"{accesses / 1e6:.0f} M",
        agreement,
        f"{theirs:.1f} s",
        f"{ours:.1f} s",
        theirs / ours,
        f"{full:.1f} s",
        theirs / full,
    )


def with_means(rows):
    seen = []
    for row in rows:
        seen.append(row)
        yield [f"{cell:.1f}×" if isinstance(cell, float) else cell for cell in row]
    means = (
        f"**{geometric_mean(column):.1f}×**" if isinstance(column[0], float) else ""
        for column in list(zip(*seen, strict=True))[1:]
    )
    yield ["geometric mean", *means]


def growth(function, small, large, *options):
    runs = [report(function, *arguments, *options) for arguments in (small, large)]
    cells = [
        f"{(figures['loads'] + figures['stores']) / 1e9:.1f} G in {time:.1f} s, {peak:.0f} MB"
        for time, peak, figures in runs
    ]
    return " ".join([function, *options]), *cells, f"{runs[1][1] / runs[0][1]:.2f}×"


def main():
    if importlib.util.find_spec("cachesim"):
        rows = (against_pycachesim(*case) for case in raw_addresses())
        print_table(["addresses", "`simulate`, M/s", "pycachesim, M/s", "ratio"], with_means(rows))
    if shutil.which("valgrind") and shutil.which("clang"):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["clang", "-O1", KERNELS, "-o", program := f"{folder}/kernels"], check=True)
            headings = [
                "kernel",
                "accesses",
                "L1 misses differ by",
                "Cachegrind",
                "`--misses-only`",
                "ratio",
                "full report",
                "ratio",
            ]
            print()
            print_table(headings, with_means(against_cachegrind(program, *case) for case in CASES))
    print()
    cases = [
        ("seidel", (2000, 50), (2000, 500), "--misses-only"),
        ("seidel", (2000, 50), (2000, 500)),
        ("gemm", (301, 1), (649, 1), "--misses-only"),
        ("gemm", (301, 1), (649, 1)),
    ]
    print_table(
        ["kernel", "accesses, time and peak memory", "with ten times the accesses", "memory"],
        (growth(*case) for case in cases),
    )
