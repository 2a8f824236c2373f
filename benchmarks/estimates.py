"""Estimates under `--budget 1` against exact counts: the true error of the misses, and the stated one."""

import sys
import time
from pathlib import Path

from timing import print_table

import layoutviz

KERNELS = Path(__file__).with_name("kernels") / "kernels.c"
CASES = [  # function, size, steps
    ("matmul", 401, 1), ("matmul", 512, 1), ("gemm", 400, 1), ("syrk", 600, 1), ("lu", 700, 1), ("jacobi", 1000, 100),
    ("heat", 200, 10), ("seidel", 2000, 500), ("transpose", 7000, 1),
]  # fmt: skip


def compared(function, size, steps, budget):
    study = layoutviz.load(KERNELS, function, {"arg0": size, "arg1": steps}, caches=["32K:8:64", "1M:8:64"])
    start = time.process_time()
    guess = study.report(budget=budget).before
    seconds, exact = time.process_time() - start, study.report(classify=False).before
    cells = [f"{function} {size}" + f" × {steps}" * (steps > 1), f"{seconds:.2f} s"]
    cells.append(f"{(guess.loads + guess.stores) / (exact.loads + exact.stores) - 1:+.2%}")
    for estimated, true in zip(guess.levels, exact.levels, strict=True):
        cells += [f"{estimated.misses / true.misses - 1:+.1%}", f"±{(estimated.misses_error or 0) / true.misses:.1%}"]
    return cells


def main(budget=1.0):
    headings = ["kernel", "CPU time", "accesses off by", "L1 off by", "stated", "L2 off by", "stated"]
    print_table(headings, (compared(*case, budget) for case in CASES))


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
