"""Full reports on code whose addresses and branches depend on its data, against Cachegrind."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

from timing import print_table

KERNELS = Path(__file__).with_name("kernels") / "irregular"
CASES = {  # each is a whole program that makes its own data
    "list walk": ("list.c", "-O1"),
    "hash table": ("hash.c", "-O1"),
    "quicksort": ("sort.c", "-O1"),
    "tree search": ("tree.c", "-O1"),
    "SpMV": ("spmv.c", "-O1"),
    "LZ77": ("compress.c", "-O1"),
    "Floyd-Warshall": ("floyd.c", "-O1"),
    "C++ at `-O0`": ("containers.cpp", "-O0"),
}
CACHEGRIND = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", "--D1=32768,8,64", "--LL=1048576,8,64"]


def timed(*command):
    start = time.perf_counter()
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return time.perf_counter() - start, done


def run_cachegrind(source, level):
    """Returns the seconds and the L1 misses. Building the program is not charged to it."""
    with tempfile.TemporaryDirectory() as folder:
        compiler, program = "clang++" if source.suffix == ".cpp" else "clang", f"{folder}/program"
        subprocess.run([compiler, level, source, "-o", program], check=True)
        seconds, done = timed(*CACHEGRIND, f"--cachegrind-out-file={folder}/out", program)
    return seconds, int(re.search(r"D1  misses: +([\d,]+)", done.stderr)[1].replace(",", ""))


def run_report(source, level):
    """Returns the seconds of the whole command, and its figures."""
    options = ["--json", "--function", "main", level, "--cache", "32K:8:64", "--cache", "1M:8:64"]
    seconds, done = timed(sys.executable, "-m", "layoutviz", "report", source, *options)
    found = json.loads(done.stdout)
    assert found["exact"]
    return seconds, found["before"]


def rows():
    ratios = []
    for name, (file, level) in CASES.items():
        theirs, their_misses = run_cachegrind(KERNELS / file, level)
        ours, figures = run_report(KERNELS / file, level)
        ratios.append(theirs / ours)
        accesses = f"{(figures['loads'] + figures['stores']) / 1e6:.0f} M"
        agreement = f"{figures['levels'][0]['misses'] / their_misses - 1:+.1%}"
        yield name, accesses, agreement, f"{theirs:.1f} s", f"{ours:.1f} s", f"{ratios[-1]:.2f}×"
    yield "geometric mean", "", "", "", "", f"**{geometric_mean(ratios):.2f}×**"


def main():
    if shutil.which("valgrind") and shutil.which("clang"):
        print_table(["kernel", "accesses", "L1 misses differ by", "Cachegrind", "full report", "ratio"], rows())
