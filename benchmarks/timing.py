"""What the benchmarks share."""

import subprocess
import sys
import time


def seconds(work, repeats=3):
    """The best of a few runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_layoutviz(*words):
    subprocess.run([sys.executable, "-m", "layoutviz", *map(str, words)], check=True, stdout=subprocess.DEVNULL)


def print_table(headings, rows):
    for row in (headings, ["---"] * len(headings)):
        print("|", " | ".join(row), "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
