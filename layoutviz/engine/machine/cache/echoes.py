"""Finds, before any sorting, touches that ask a set for the line that it was last asked for."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from layoutviz.engine.numpy_helpers import Array, Ints

_FURTHEST, _SAMPLE = 24, 256
# Nanoseconds for each touch: to sort it and take it out afterwards; to look one further back; to take it out now.
_SAVED, _LOOK, _TAKE = 7.0, 0.1, 1.5


def without_echoes(lines: Array, sets: Array) -> Ints | None:
    """The positions of the other touches; None where a sample shows that too few are echoes for this to pay."""
    if len(lines) < 64 * _SAMPLE:
        return None
    middle = len(lines) // 2
    windows = [sliding_window_view(own[middle : middle + _SAMPLE], _FURTHEST + 1)[:, ::-1] for own in (lines, sets)]
    latest = (windows[1][:, 1:] == windows[1][:, :1]).argmax(axis=1) + 1
    shares = np.bincount(latest[windows[0][np.arange(len(latest)), latest] == windows[0][:, 0]], minlength=2) / len(
        latest
    )
    gains = np.cumsum(shares * _SAVED - _LOOK * (1 + 2 * (shares > 0)))
    if gains.max() < _TAKE:
        return None
    stays, is_open = np.ones(len(lines), bool), np.ones(len(lines), bool)
    for back in range(1, int(gains.argmax()) + 1):
        if shares[back]:
            stays[back:] &= ~(is_open[back:] & (lines[back:] == lines[:-back]))
        is_open[back:] &= sets[back:] != sets[:-back]
    return np.flatnonzero(stays)
