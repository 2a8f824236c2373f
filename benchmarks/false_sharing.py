"""Twelve threaded programs: the finding, the advised patch, and its speed-up on two threads with `clang -O2`."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from timing import print_table

PROGRAMS = Path(__file__).parent / "kernels" / "false_sharing"
HEADINGS = ["program", "has false sharing", "found", "advice", "coherence misses", "patched", "removed"]
HEADINGS += ["predicted", "before", "after", "measured"]
TIMED_WORK, ROUNDS = 20_000_000, 5


def has_false_sharing(program):
    """Each program's first comment says so."""
    return program.read_text()[3:].startswith("False sharing")


def layoutviz(command, source):
    words = [sys.executable, "-m", "layoutviz", command, source.name, "--function", "main", "--json"]
    return json.loads(subprocess.run(words, cwd=source.parent, capture_output=True, check=True).stdout)


def coherence_misses(report):
    return report["before"]["levels"][0]["coherence"]


def built(source, name):
    compiler = "clang++" if source.suffix == ".cpp" else "clang"
    flags = ["-O2", "-fopenmp", "-pthread", "-DTHREADS=2", f"-DWORK={TIMED_WORK}"]
    subprocess.run([compiler, *flags, source, "-o", source.with_name(name)], check=True)
    return source.with_name(name)


def timed(executables):
    """Returns the median seconds of each. They take turns, and must all print the same."""
    times, outputs = [[] for _ in executables], set()
    for _ in range(ROUNDS):
        for executable, taken in zip(executables, times, strict=True):
            start = time.perf_counter()
            done = subprocess.run(
                executable, env=os.environ | {"OMP_NUM_THREADS": "2"}, capture_output=True, check=True
            )
            taken.append(time.perf_counter() - start)
            outputs.add(done.stdout)
    if len(outputs) > 1:
        sys.exit(f"the patch changes the output: {outputs}")
    return [median(taken) for taken in times]


def row(program, folder):
    source = Path(shutil.copy(program, folder))
    report = layoutviz("report", source)
    kinds = [finding["kind"] for finding in report["before"]["findings"] if finding["kind"].endswith("sharing")]
    start = [program.name, "yes" if has_false_sharing(program) else "no", ", ".join(dict.fromkeys(kinds)) or "none"]
    before = coherence_misses(report)
    advice = layoutviz("advise", source)["advice"] if "false-sharing" in kinds else []
    if not advice or not advice[0]["patch"]:
        return [*start, "no patch" if advice else "", f"{before:,}", *[""] * 6]
    original = built(source, "original")
    subprocess.run(["patch", "-p1", "-s"], cwd=folder, input=advice[0]["patch"], text=True, check=True)
    after = coherence_misses(layoutviz("report", source))
    old, new = timed([original, built(source, "patched")])
    counts = f"{before:,}", f"{after:,}", f"{1 - after / before:.1%}"
    times = f"{advice[0]['predicted_speedup']:.1f}×", f"{old * 1e3:.0f} ms", f"{new * 1e3:.0f} ms", f"{old / new:.1f}×"
    return [*start, f"`{' '.join(advice[0]['passes'])}`", *counts, *times]


def main():
    programs = sorted(PROGRAMS.iterdir(), key=lambda program: (not has_false_sharing(program), program.name))
    with tempfile.TemporaryDirectory() as folder:
        print_table(HEADINGS, (row(program, folder) for program in programs))
    print("\nThe counts and the prediction are for the programs' own sizes, on the model's four cores.")


if __name__ == "__main__":
    main()
