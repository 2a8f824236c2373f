"""Step's jumps in runs of 10⁹ accesses, against counting the whole run for the report. Times are CPU seconds."""

import random
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from timing import print_table

from layoutviz.study.live.snapshot import QUICK_BUDGET
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.step.picture import step
from layoutviz.study.views.stretches import counts_at
from layoutviz.study.views.viewpoint import Viewpoint

KERNELS = str(Path(__file__).with_name("kernels") / "kernels.c")
CASES = [  # function, size, steps, level; the first two have periods that are skipped
    ("jacobi", 1024, 160, "L2"), ("gemm", 640, 1, "L1"), ("gemm", 631, 1, "L1"), ("matmul", 801, 1, "L1"),
    ("lu", 910, 1, "L2"), ("syrk", 1001, 1, "L1"),
]  # fmt: skip
LATER_JUMPS = 5


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def row(function, size, steps, level):
    """Jumps to the last access as the window does, first for a preview and then exactly; and then to random ones."""
    session, rng = Session(), random.Random(0)
    settings = Settings(KERNELS, function, {"arg0": size, "arg1": steps}, caches=("32K:8:64", "1M:8:64"))
    exact = session.evaluate(settings)
    preview = session.evaluate(replace(settings, budget=QUICK_BUDGET), is_preview=True)
    length = exact.before.accesses.length
    assert preview.is_sampled

    def jump(evaluation, position):
        return step(evaluation, Viewpoint(step=position, level=level)).block.totals_after(position).tolist()

    first = cpu_seconds(lambda: jump(preview, length - 1))
    counting = cpu_seconds(exact.before.counts)
    far = cpu_seconds(lambda: jump(exact, length - 1))
    counts = counts_at(exact.before, exact.level(level))
    hits = counts.accesses - counts.misses
    assert jump(exact, length - 1) == [counts.compulsory, counts.capacity, counts.conflict, 0, hits, counts.writebacks]
    later = [cpu_seconds(lambda: jump(exact, rng.randrange(length))) for _ in range(LATER_JUMPS)]
    name = f"{function} {size}" if steps == 1 else f"{function} {size} × {steps}"
    times = (f"{seconds:.1f} s" for seconds in (counting, first, far, median(later), max(later)))
    return f"{name}, {level}", *times, f"{counting / median(later):.0f}×"


def main():
    headings = ["kernel", "counting", "estimate shown", "first exact jump", "later jumps, median", "slowest", "ratio"]
    print_table(headings, (row(*case) for case in CASES))
