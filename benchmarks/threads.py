"""Full reports on four threads and on 64, against the same accesses on one. Each time is that of the whole command."""

import json
import subprocess
import sys
import time
from pathlib import Path

from timing import print_table

SOURCE = Path(__file__).with_name("kernels") / "threads.c"
CASES = {
    "triad": ("triad", "n=2000000"),
    "stencil": ("stencil", "steps=4"),
    "matrix product": ("product", "n=320"),
    "walks through a table": ("walks", "n=200000"),
    "counters, falsely shared": ("counters", "n=1000000"),
    "atomic histogram": ("histogram", "n=8000000"),
    "triangle, dynamic schedule": ("triangle", "n=4000"),
    "total under a mutex": ("locked_total", "n=2000000"),
}


def run_report(function, argument, threads):
    """Returns the seconds of the quicker of two runs, and the figures."""
    words = ["report", SOURCE, "--json", "--function", function, "--arg", argument, "--threads", str(threads)]
    times = []
    for _ in range(2):
        start = time.perf_counter()
        done = subprocess.run([sys.executable, "-m", "layoutviz", *words], check=True, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
    figures = json.loads(done.stdout)["before"]
    assert figures["threads"] == threads and "misses_error" not in figures["levels"][0]
    return min(times), figures


def rows():
    for name, case in CASES.items():
        (one, _), (four, figures), (many, _) = (run_report(*case, threads) for threads in (1, 4, 64))
        accesses = f"{(figures['loads'] + figures['stores']) / 1e6:.0f} M"
        coherence = f"{figures['levels'][0]['coherence']:,}"
        yield name, accesses, coherence, f"{one:.1f} s", f"{four:.1f} s", f"**{four / one:.1f}×**", f"{many:.1f} s"


def main():
    print_table(["kernel", "accesses", "coherence misses", "1 thread", "4 threads", "ratio", "64 threads"], rows())
