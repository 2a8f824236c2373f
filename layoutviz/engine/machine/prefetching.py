"""Tells how much of one access's way through memory a prefetcher could foresee."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from layoutviz.engine.machine.indexing import line_of
from layoutviz.engine.numpy_helpers import Bools, Ints, run_heads

_REMEMBERED_LINES = 16
_MOST_MOVES = 4096


class Unforeseen(NamedTuple):
    """Shares of an access's moves to a new line."""

    by_any: float = 0  # they go on with neither a stream nor a stride
    by_streams: float = 0  # they go on with no stream, which alone a prefetcher follows as far as memory

    @staticmethod
    def mean(samples: list[Unforeseen]) -> Unforeseen:
        return Unforeseen(*np.mean(samples, axis=0).tolist())


def unforeseen_shares(addresses: Ints, line_bytes: int) -> Unforeseen:
    """Returns how much of an access's way the prefetchers miss.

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
    is_stride = repeats_step[moves] | ~run_heads(np.diff(new_lines, prepend=new_lines[:1]))
    is_stream = np.zeros(len(moves), bool)
    for direction in (1, -1):
        is_stream |= _was_lately_at(new_lines, direction) & _was_lately_at(new_lines, 2 * direction)
    return Unforeseen(float(np.mean(~(is_stride | is_stream))), float(np.mean(~is_stream)))


def _was_lately_at(lines: Ints, distance: int) -> Bools:
    """Tells for each line whether the one that lies so far before it is among the last few."""
    padded = np.append(np.full(_REMEMBERED_LINES, -_REMEMBERED_LINES), lines)
    earlier = sliding_window_view(padded, _REMEMBERED_LINES)[:-1]
    return np.asarray((lines[:, None] - earlier == distance).any(axis=1))
