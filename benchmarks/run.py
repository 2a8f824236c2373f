"""Runs the benchmarks named on the command line, or all of them. Each prints a Markdown table."""

import importlib
import sys

BENCHMARKS = (
    "opening",
    "recorded",
    "project",
    "capture",
    "advise",
    "padding",
    "merging",
    "lsr",
    "matmul",
    "launch",
    "speed",
    "irregular",
    "estimates",
    "step",
    "live",
)

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        module = importlib.import_module(name)
        print(f"\n{module.__doc__}\n")
        module.main()
