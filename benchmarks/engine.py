"""Millions of accesses a second: the tracer against its own interpreter, and one level against a plain Python LRU."""

from collections import OrderedDict

from timing import print_table, seconds

import layoutviz
from layoutviz.engine.trace import Trace
from layoutviz.engine.tracing.interpreter import Tuning
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings

KERNELS = {"transpose": {"N": 1024}, "matmul": {"N": 256, "ROWS": 16}, "streams": {"N": 200_000}}


def plain_lru(addresses):
    sets, misses = [OrderedDict() for _ in range(64)], 0
    for address in addresses:
        line = address >> 6
        held = sets[line & 63]
        if line in held:
            held.move_to_end(line)
        else:
            misses += 1
            held[line] = None
            if len(held) > 8:
                held.popitem(last=False)
    return misses


def measure(name, args):
    kernel = Session().evaluate(Settings(f"example:{name}", args=args)).before.kernel
    traces = Trace(kernel), Trace(kernel, tuning=Tuning(budget=0))
    addresses = layoutviz.load(f"example:{name}", args=args).trace().address
    listed = addresses.tolist()
    assert layoutviz.simulate(addresses).levels[0].misses == plain_lru(listed)
    times = [
        seconds(lambda: sum(map(len, traces[0].chunks()))),
        seconds(lambda: sum(map(len, traces[1].chunks())), repeats=1),
        seconds(lambda: layoutviz.simulate(addresses)),
        seconds(lambda: layoutviz.simulate(addresses, classify=True)),
        seconds(lambda: plain_lru(listed)),
    ]
    batched, interpreted, misses, classes, plain = (len(addresses) / time / 1e6 for time in times)
    return (
        name,
        f"{batched:.0f} ({batched / interpreted:.0f}×)",
        *(f"{rate:.1f} ({rate / plain:.1f}×)" for rate in (misses, classes)),
    )


def main():
    print_table(["kernel", "tracer", "misses only", "with classes"], (measure(*item) for item in KERNELS.items()))
