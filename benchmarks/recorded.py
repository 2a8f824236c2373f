"""The whole `report` command on recorded traces, against a Python loop that only splits their lines and converts the numbers."""

import itertools
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import print_table

LINES = 20_000_000
# A child's peak memory starts at its parent's, so the parent must be small.
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=sys.stderr)
sys.exit(bool(status))
"""
PLAIN_LOOP = """
import sys
def read(path):
    for line in open(path):
        if line[0] not in "=Ii":
            label, address, size = line.replace(",", " ").split()
            int(address, 16), int(size, 16)
read(sys.argv[1])
"""


def record(folder):
    """Has Lackey trace gzip, and returns the file of its first lines."""
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(3000)]
    (folder / "words").write_text(" ".join(rng.choices(words, k=100_000)))
    command = ["valgrind", "--tool=lackey", "--trace-mem=yes", "--log-fd=1", "gzip", folder / "words"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as lackey, open(folder / "gzip.lackey", "wb") as trace:
        trace.writelines(itertools.islice(lackey.stdout, LINES))
        lackey.kill()
    return folder / "gzip.lackey"


def as_dinero(lackey, path):
    """Writes the loads and stores alone, in the extended format, so that every line is an access."""
    with open(lackey) as lines, open(path, "w") as trace:
        for line in lines:
            if line[0] == " ":
                address, size = line[3:].split(",")
                trace.write(f"{'r' if line[1] == 'L' else 'w'} {address} {int(size):x}\n")
    return path


def first_tenth(source, path):
    with open(source, "rb") as lines, open(path, "wb") as trace:
        trace.writelines(itertools.islice(lines, LINES // 10))
    return path


def cpu_seconds_and_megabytes(*words):
    command = [sys.executable, "-S", "-c", LAUNCHER, sys.executable, *words]
    return map(float, subprocess.run(command, check=True, capture_output=True).stderr.split()[-2:])


def row(name, path, *options):
    with open(path, "rb") as trace:
        millions = sum(1 for _ in trace) / 1e6
    ours, peak = cpu_seconds_and_megabytes("-m", "layoutviz", "report", path, *options)
    plain, _ = cpu_seconds_and_megabytes("-c", PLAIN_LOOP, path)
    times = f"{ours:.1f} s", f"{millions / ours:.1f}", f"{plain:.1f} s", f"{plain / ours:.1f}×"
    return name, f"{millions:.1f} M", *times, f"{peak:.0f} MB"


def compare(lackey, folder):
    cases = [
        ("Lackey", lackey),
        ("Lackey, `--misses-only`", lackey, "--misses-only"),
        ("Lackey, the first tenth", first_tenth(lackey, folder / "tenth.lackey")),
        ("extended Dinero, no fetches", as_dinero(lackey, folder / "gzip.xdin")),
    ]
    headings = ["trace", "lines", "CPU time", "M lines/s", "plain loop", "ratio", "peak memory"]
    print_table(headings, (row(*case) for case in cases))


def main():
    if not (shutil.which("valgrind") and shutil.which("gzip")):
        print("This needs Valgrind and gzip.")
        return
    with tempfile.TemporaryDirectory() as folder:
        compare(record(Path(folder)), Path(folder))
