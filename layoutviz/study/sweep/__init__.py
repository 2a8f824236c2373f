"""Reports over a range of one or two settings."""

from layoutviz.study.sweep.axes import MAX_POINTS, THREADS, Value, can_vary_threads, parse_values, with_values
from layoutviz.study.sweep.running import Sweep, SweepRow, points, run_sweep

__all__ = [
    "MAX_POINTS",
    "THREADS",
    "Sweep",
    "SweepRow",
    "Value",
    "can_vary_threads",
    "parse_values",
    "points",
    "run_sweep",
    "with_values",
]
