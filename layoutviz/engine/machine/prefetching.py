"""Tells how much of one access's way through memory a prefetcher could foresee."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from layoutviz.engine.machine.indexing import line_of
from layoutviz.engine.numpy_helpers import Ints, run_heads

_REMEMBERED_LINES = 16
_MOST_MOVES = 1024


def unforeseen_share(addresses: Ints, line_bytes: int) -> float:
    """Returns the share of the moves to a new line that go on with neither a stream nor a stride.

    A stream has lately been at the two lines before, in either direction. A stride repeats the access's last step.
    """
    addresses = addresses[run_heads(addresses)]
    steps = np.diff(addresses, prepend=addresses[:1])
    repeats_step = ~run_heads(steps) & (np.abs(steps) >= line_bytes)
    lines = line_of(addresses, line_bytes)
    moves = np.flatnonzero(run_heads(lines))[-_MOST_MOVES:]
    padded = np.append(np.full(_REMEMBERED_LINES, -_REMEMBERED_LINES), lines[moves])
    behind = lines[moves, None] - sliding_window_view(padded, _REMEMBERED_LINES)[:-1]
    was_at = {distance: (behind == distance).any(axis=1) for distance in range(-2, 3)}
    is_foreseen = repeats_step[moves] | (was_at[1] & was_at[2]) | (was_at[-1] & was_at[-2])
    return float(np.mean(~is_foreseen[~was_at[0]]))
