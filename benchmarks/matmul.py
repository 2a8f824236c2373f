"""A 512×512 double matrix product: `advise`'s best fix, as `measure` times it here."""

import tempfile
from pathlib import Path

from timing import print_table

import layoutviz
from layoutviz.units import format_seconds

ROWS = 512
SOURCE = """
void matmul(int n, int rows, const double *a, const double *b, double *c) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < n; j++) {
            double total = 0;
            for (int k = 0; k < n; k++) total += a[i * n + k] * b[k * n + j];
            c[i * n + j] = total;
        }
}
"""


def row(title, study):
    passes = study.advise().advice[0].passes
    for text in passes:
        study.add_pass(text)
    assert study.verify().same
    found = study.measure()
    times = [format_seconds(side.median) for side in (found.before, found.after)]
    speedup = f"{found.speedup:.2f}× ({found.speedup_low:.2f} to {found.speedup_high:.2f})"
    return title, f"`{' '.join(passes)}`", *times, speedup, f"{found.predicted_speedup:.2f}×"


def rows(folder):
    yield row("`example:matmul`", layoutviz.load("example:matmul", args={"N": 512, "ROWS": ROWS}))
    (source := Path(folder, "matmul.c")).write_text(SOURCE)
    yield row("C, on pointers", layoutviz.load(source, args={"n": 512, "rows": ROWS}))


def main():
    with tempfile.TemporaryDirectory() as folder:
        print_table(["input", "advice", "before", "after", "speed-up (95% interval)", "predicted"], rows(folder))
