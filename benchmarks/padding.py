"""The cost after each strategy, as a share of the best that brute force finds in the search's budget."""

import json
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from math import prod
from pathlib import Path

from timing import print_table

from layoutviz.plugin import Context
from layoutviz.plugin.layouts import padded
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz_padding.plan import PaddingPlan

SMALL, TWO_WAY, DIRECT = ("4K:4:64", "32K:8:64"), ("2K:2:64", "16K:4:64"), ("1K:1:32",)
REAL, TWELVE = ("32K:8:64", "256K:4:64"), ("6K:12:64", "20K:10:64")


def loops(body, **ranges):
    lines = [" " * depth + f"for {name} in range({bounds}):" for depth, (name, bounds) in enumerate(ranges.items())]
    return "\n".join([*lines, " " * len(ranges) + body])


def alike(names, type_, *shape):
    return dict.fromkeys(names, (type_, shape))


KERNELS = {
    "transpose": (SMALL, alike("AB", "f64", 48, 64), loops("B[j, i] = A[i, j]", r=4, i=48, j=48)),
    "transpose, direct-mapped": (DIRECT, alike("AB", "i32", 32, 32), loops("B[j, i] = A[i, j]", r=4, i=32, j=32)),
    "blocked transpose": (DIRECT, alike("AB", "i32", 64, 64), loops("B[q + j, p + i] = A[p + i, q + j]", r=2, p="0, 64, 8", q="0, 64, 8", i=8, j=8)),
    "transpose in place": (REAL, alike("A", "f32", 128, 512), loops("A[i, j], A[j, i] = A[j, i], A[i, j]", r=2, i=128, j="i")),
    "odd transpose": (SMALL, alike("AB", "f64", 45, 45), loops("B[j, i] = A[i, j]", r=4, i=45, j=45)),
    "matrix product": (SMALL, alike("AB", "f64", 32, 64), loops("s = A[i, k] * B[k, j]", i=12, j=32, k=32)),
    "product with a transpose": (TWO_WAY, alike("A", "f64", 32, 128), loops("s = A[k, i] * A[k, j]", i=16, j=24, k=24)),
    "column sums": (REAL, alike("A", "f64", 200, 1024), loops("s = A[i, j]", j=96, i=200)),
    "byte columns": (TWELVE, alike("A", "u8", 80, 512), loops("s = A[i, j]", j=256, i=80)),
    "complex columns": (REAL, alike("A", "c128", 128, 256), loops("A[i, j] *= 2", r=3, j=32, i=128)),
    "nearly a power of two": (SMALL, alike("A", "f32", 48, 255), loops("s = A[i, j]", r=2, j=200, i=48)),
    "diagonals": (SMALL, alike("A", "f64", 40, 127), loops("s = A[i, i + d]", r=6, d=80, i=40)),
    "five-point stencil": (TWO_WAY, alike("AB", "f64", 12, 128), loops("B[i, j] = A[i - 1, j] + A[i + 1, j] + A[i, j - 1] + A[i, j + 1]", r=3, i="1, 11", j="1, 127")),
    "vertical filter": (SMALL, alike("A", "f32", 24, 256), loops("s = A[i + k, j]", i=14, j=256, k=9)),
    "seven-point stencil": (TWO_WAY, alike("A", "f32", 6, 32, 32), loops("s = A[z - 1, y, x] + A[z + 1, y, x] + A[z, y - 1, x] + A[z, y + 1, x] + A[z, y, x]", r=2, z="1, 5", y="1, 31", x=32)),
    "walk through planes": (SMALL, alike("A", "f64", 32, 16, 16), loops("s = A[z, y, x]", r=3, y=16, x=16, z=32)),
    "triangular solve": (SMALL, alike("A", "f64", 64, 64), loops("s = A[k, j] * A[j, k]", r=6, j=64, k="j, 64")),
    "three streams": (TWO_WAY, alike("abc", "f64", 1024), loops("a[i] = b[i] + c[i]", r=6, i=1024)),
    "four streams": (DIRECT, alike("abcd", "f32", 1024), loops("a[i] = b[i] + c[i] * d[i]", r=4, i=1024)),
    "shifted copy": (REAL, alike("ab", "f32", 2048), loops("b[i + 3] = a[i]", r=8, i=2040)),
}  # fmt: skip


def plans(context):
    """Yields every choice of pads, and of gaps in whole lines up to a way of L1, that the default budget allows."""
    first, arrays = context.target.caches[0], list(context.arrays.values())

    def choices(array):
        layout, rows = array.layout, prod(array.layout.stored[:-1])
        allowance = max(layout.bytes // 10, rows * first.line)
        axes = [range(allowance * extent // layout.bytes + 1) for extent in layout.stored[1:]]
        for pads in product([0], *axes):
            if (room := allowance - (padded(layout, pads).bytes - layout.bytes)) >= 0:
                most = 0 if array is arrays[-1] else min(max(room, first.line), first.size // first.ways - 1)
                yield from ((pads, gap) for gap in range(0, most + 1, first.line))

    for combination in product(*map(list, map(choices, arrays))):
        pads, gaps = (dict(zip(context.arrays, column, strict=True)) for column in zip(*combination, strict=True))
        yield PaddingPlan(pads, gaps)


def measure(name):
    caches, arrays, code = KERNELS[name]
    declared = [f'{array} = {{ type = "{type_}", shape = {list(shape)} }}' for array, (type_, shape) in arrays.items()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "kernel.toml")
        path.write_text("\n".join([f"kernel.code = {json.dumps(code)}", "[arrays]", *declared]))
        evaluation = Session().evaluate(Settings(str(path), caches=caches))
        stage = evaluation.before
    context, predicted = Context(stage, "brute force"), {}
    for plan in plans(context):
        plan.state(trial := context.fork())
        predicted[plan] = trial.predicted_cost().total
    min(predicted, key=predicted.get).carry_out(context)
    best = context.cost().total
    assert best == min(predicted.values())
    costs = [
        stage.cost.total,
        *(evaluation.run(f"padding:strategy={s}", stage).stage.cost.total for s in ("open64", "search")),
    ]
    return name, " ".join(caches), f"{len(predicted):,}", *(f"{cost / best:.1%}" for cost in costs)


def main():
    with ProcessPoolExecutor() as pool:
        print_table(
            ["kernel", "caches", "plans tried by brute force", "no padding", "Open64", "search"],
            pool.map(measure, KERNELS),
        )
