"""The whole `advise` command with default options: the time to its first advice, and to its end."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import irregular
from timing import print_table, run_layoutviz, seconds

KERNELS = Path(__file__).with_name("kernels")
TEST_CASES = Path(__file__).parents[1] / "tests" / "cases"
CACHES = "--cache", "32K:8:64", "--cache", "1M:8:64"


def dense(function, size):
    arguments = "--arg", f"arg0={size}", "--arg", "arg1=1"
    return f"{function} {size}", KERNELS / "kernels.c", "--function", function, *arguments, *CACHES


def whole_program(name, file, level):
    return name, irregular.KERNELS / file, "--function", "main", level, *CACHES


CASES = [  # a name, and the words of the command
    ("transpose 512", "example:transpose", "--arg", "N=512"),
    ("matmul 512", "example:matmul", "--arg", "N=512", "--arg", "ROWS=512"),
    dense("matmul", 601),
    dense("syrk", 1001),
    dense("lu", 896),
    dense("transpose", 7501),
    ("all pairs 200", TEST_CASES / "allpairs.c", "--arg", "n=200"),
    ("GPU sgemm 1024", KERNELS / "sgemm.cu", "--arg", "n=1024", "--grid", "8,8", "--block", "256"),
    *(whole_program(name, file, level) for name, (file, level) in irregular.CASES.items()),
]


def timed_advice(words):
    """Returns the seconds until the first advice and until the end, and the best suggestion."""
    command = [sys.executable, "-m", "layoutviz", "advise", "--json", *words]
    start = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE, text=True) as child:
            early = [time.perf_counter() - start for line in child.stderr if "the best so far" in line]
        total = time.perf_counter() - start
        output.seek(0)
        return min(early, default=total), total, next(iter(json.load(output)["advice"]), None)


def childrens_cpu_seconds():
    return os.times().children_user + os.times().children_system


def row(name, *words):
    cpu_before = childrens_cpu_seconds()
    first, total, best = timed_advice(words)
    cpu = childrens_cpu_seconds() - cpu_before
    report = seconds(lambda: run_layoutviz("report", *words, "--budget", 1), repeats=1)
    advice = "none"
    if best:
        advice = f"`{best['tried']}`, {best['gain']:.0%}, {'estimated' if best['is_estimate'] else 'exact'}"
    return name, f"{first:.1f} s", f"{total:.1f} s", f"{cpu:.1f} s", f"{total / report:.1f}×", advice


def main():
    headings = [
        "input",
        "first advice",
        "whole command",
        "CPU time",
        "over `report --budget 1`",
        "best fix, and its gain",
    ]
    print_table(headings, (row(*case) for case in CASES))
