"""Tells how much of one access's way through memory a prefetcher could foresee."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from layoutviz.engine.machine.indexing import line_of
from layoutviz.engine.numpy_helpers import Bools, Ints, run_heads

_REMEMBERED_LINES = 16
_MOST_MOVES = 4096


def unforeseen_share(addresses: Ints, line_bytes: int) -> float:
    """Returns the share of the moves to a new line that go on with neither a stream nor a stride.

    A stream has lately come to the two lines before, in either direction. A stride repeats the access's last step, or
    its last move from line to line.
    """
    addresses = addresses[run_heads(addresses)]
    steps = np.diff(addresses, prepend=addresses[:1])
    repeats_step = ~run_heads(steps) & (np.abs(steps) >= line_bytes)
    lines = line_of(addresses, line_bytes)
    moves = np.flatnonzero(run_heads(lines))[-_MOST_MOVES:]
    moves = moves[~_was_lately_at(lines[moves], 0)]
    new_lines = lines[moves]
    is_foreseen = repeats_step[moves] | ~run_heads(np.diff(new_lines, prepend=new_lines[:1]))
    for direction in (1, -1):
        is_foreseen |= _was_lately_at(new_lines, direction) & _was_lately_at(new_lines, 2 * direction)
    return float(np.mean(~is_foreseen))


def _was_lately_at(lines: Ints, distance: int) -> Bools:
    """Tells for each line whether the one that lies so far before it is among the last few."""
    padded = np.append(np.full(_REMEMBERED_LINES, -_REMEMBERED_LINES), lines)
    earlier = sliding_window_view(padded, _REMEMBERED_LINES)[:-1]
    return np.asarray((lines[:, None] - earlier == distance).any(axis=1))
