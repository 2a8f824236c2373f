"""Captures a program, and reads what Cachegrind says of it."""

import re
import shutil
import subprocess
import sys

import pytest

from layoutviz.readers.compiler import find_clang
from support.studies import DATA, run_cli

PROGRAMS = DATA / "programs"
can_capture = sys.platform == "linux" and "ziglang" not in (find_clang() or ["ziglang"]) and shutil.which("objcopy")
needs_capturing = pytest.mark.skipif(not can_capture, reason="needs Linux, clang and binutils")


def capture(folder, *words, arguments=(), **options):
    """Returns the path of a new capture in `folder`, and what the command printed."""
    done = run_cli("capture", *words, "-o", "run.capture", "--", *arguments, cwd=folder, **options)
    assert done.returncode == 0, done.stderr
    return folder / "run.capture", done.stdout


def cachegrind_misses(folder, source, functions, *arguments):
    """Builds and runs a program, and returns the L1 data misses of the functions whose names match the pattern."""
    driver = ["--driver-mode=g++"] if source.suffix == ".cpp" else []
    subprocess.run([*find_clang(), *driver, "-O1", source, "-o", folder / "native"], check=True)
    command = ["valgrind", "--tool=cachegrind", "--cache-sim=yes", "--D1=32768,8,64", "--cachegrind-out-file=counts"]
    subprocess.run([*command, "./native", *map(str, arguments)], cwd=folder, check=True, capture_output=True)
    misses, is_counted = 0, False
    for line in (folder / "counts").read_text().splitlines():
        if line.startswith("events:"):
            events = line.split()
        elif line.startswith("fn="):
            is_counted = re.search(functions, line)
        elif is_counted and line[0].isdigit():
            counts = dict(zip(events, map(int, line.split()), strict=False))
            misses += counts.get("D1mr", 0) + counts.get("D1mw", 0)
    return misses
