"""`layoutviz capture` against the program's own run. The time of the build is given apart."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import print_table, seconds

PROGRAM = Path(__file__).with_name("kernels") / "captured.c"
CASES = [  # title, function, size, calls
    ("one long call, dense", "multiply", 1100, 1),
    ("many calls, dense", "multiply", 300, 100),
    ("many calls, irregular", "gather", 200_000, 6000),
    ("200 M allocations; the call walks 20,000 blocks", "walk", 20_000, 10_000),
    ("the same, a tenth as long", "walk", 20_000, 1000),
    ("one long call, irregular", "gather", 20_000_000, 1),
]


def capture(folder, function, *arguments):
    """Returns the seconds until the program starts, and from then to the command's end."""
    command = [sys.executable, "-m", "layoutviz", "capture", PROGRAM, "-O2", "--function", function, "--progress"]
    command += ["-o", f"{folder}/run.capture", "--", function, *arguments]
    start = built = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr:
            if "running the program" in line:
                built = time.perf_counter()
    assert process.returncode == 0
    return built - start, time.perf_counter() - built


def row(folder, title, function, *numbers):
    arguments = list(map(str, numbers))
    native = seconds(lambda: subprocess.run([f"{folder}/native", function, *arguments], check=True), repeats=2)
    build, rest = capture(folder, function, *arguments)
    size = Path(folder, "run.capture").stat().st_size
    return (
        title,
        f"{native:.1f} s",
        f"{build:.1f} s",
        f"{rest:.1f} s",
        f"{rest / native:.1f}×",
        f"{size / 1024:,.0f} KiB",
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["clang", "-O2", PROGRAM, "-o", f"{folder}/native"], check=True)
        headings = ["run", "by itself", "build", "running and capturing", "ratio", "file"]
        print_table(headings, (row(folder, *case) for case in CASES))
