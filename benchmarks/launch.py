"""The whole `report` command on a tiled 4096×4096 transpose: a sample of its work-groups against all of them."""

import json
import subprocess
import sys
import time

from timing import print_table


def report(target, *options):
    command = [
        sys.executable,
        "-m",
        "layoutviz",
        "report",
        "example:gpu-transpose",
        "--json",
        "--arg",
        "N=4096",
        "--target",
        target,
    ]
    start = time.perf_counter()
    figures = json.loads(subprocess.run([*command, *options], check=True, capture_output=True).stdout)["before"]
    counts = [
        figures["gpu"]["global_sectors"],
        figures["gpu"]["local_wavefronts"],
        *(level["misses"] for level in figures["levels"]),
    ]
    return time.perf_counter() - start, counts


def row(target):
    (quick, estimates), (slow, exact) = report(target), report(target, "--all-groups")
    error = max(abs(estimate / count - 1) for estimate, count in zip(estimates, exact, strict=True))
    return target, f"{quick:.1f} s", f"{slow:.1f} s", f"{slow / quick:.0f}×", f"{error:.1%}"


def main():
    headings = ["target", "sampled", "all groups", "ratio", "largest error in sectors, wavefronts or misses"]
    print_table(headings, map(row, ("nvidia-a100", "amd-cdna2", "intel-gen9")))
