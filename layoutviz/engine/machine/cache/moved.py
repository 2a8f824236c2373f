"""A cache's lines by way and set, moved on by some periods."""

from __future__ import annotations

import numpy as np

from layoutviz.engine.machine.short_cuts.periods import Move
from layoutviz.engine.numpy_helpers import Array


def turned(by_set: Array, move: Move, periods: int) -> Array:
    """What is known of each line goes with it to its new set."""
    return np.roll(by_set, move.turn * periods % by_set.shape[1], axis=1)


def moved(lines: Array, move: Move, periods: int) -> Array:
    result = turned(move.of(lines, periods), move, periods)
    return result.astype(lines.dtype) if result.max(initial=0) < 1 << 31 else result


def repeats(before: Array, now: Array, move: Move, periods: int) -> bool:
    return np.array_equal(moved(before, move, 1), now) and move.keeps_within_regions(now, periods)
