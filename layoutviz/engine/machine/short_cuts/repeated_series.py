"""Leaves out time steps that repeat, where the tracer has kept them, or the loops inside them, as series."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from layoutviz.engine.streams.runs import WEIGHT, Runs
from layoutviz.engine.streams.series import Folded, Series

_LONGEST_PERIOD = 24  # series
_MOST_ROWS_BETWEEN, _MOST_ROWS_HELD = 1 << 15, 1 << 19


def without_repeated_series(stream: Iterable[Folded], copies: int) -> Iterator[Folded]:
    """Keeps `copies` of each repeat. Those of a series that does not move are given as runs."""
    for piece in _without_repeated_stretches(stream, copies):
        if isinstance(piece, Series) and piece.copies > copies and not piece.shifts.any():
            yield from [piece.body] * (copies - 1)
            yield piece.part(0, 1, piece.copies - copies + 1).body
        else:
            yield piece


@dataclass(frozen=True, eq=False)
class _Stretch:
    """A series, and the runs up to the next."""

    series: Series
    rest: Runs

    @property
    def rows(self) -> int:
        return self.series.body.rows + self.rest.rows

    def equals(self, other: _Stretch) -> bool:
        own, theirs = ((each.series.shifts, each.series.body.table, each.rest.table) for each in (self, other))
        return self.series.copies == other.series.copies and all(map(np.array_equal, own, theirs))

    def pieces(self, weight: int = 1) -> list[Folded]:
        rest = self.rest.table.copy()
        rest[WEIGHT] *= weight
        return [self.series.part(0, self.series.copies, weight), *[Runs(rest)] * bool(self.rest.rows)]


def _stretches(stream: Iterable[Folded]) -> Iterator[_Stretch | Runs]:
    stretch = None
    for piece in stream:
        if stretch and isinstance(piece, Runs) and stretch.rest.rows + piece.rows <= _MOST_ROWS_BETWEEN:
            stretch = replace(stretch, rest=Runs.join([stretch.rest, piece]))
            continue
        yield from filter(None, [stretch])
        stretch = _Stretch(piece, Runs.join([])) if isinstance(piece, Series) else None
        if isinstance(piece, Runs):
            yield piece
    yield from filter(None, [stretch])


def _without_repeated_stretches(stream: Iterable[Folded], copies: int) -> Iterator[Folded]:
    latest: deque[_Stretch] = deque()  # the newest first
    streaks: list[int] = []  # for each period from 1: how many stretches in a row have equalled the one so far back
    pattern: list[_Stretch] = []
    swallowed = 0

    def given_back() -> list[Folded]:
        whole, part = divmod(swallowed, len(pattern) or 1)
        weighted = [piece for own in pattern for piece in own.pieces(whole)] if whole else []
        return weighted + [piece for own in pattern[:part] for piece in own.pieces()]

    for item in _stretches(stream):
        if pattern and isinstance(item, _Stretch) and item.equals(pattern[swallowed % len(pattern)]):
            swallowed += 1
            continue
        if pattern or isinstance(item, Runs):
            yield from given_back()
            latest, streaks, pattern, swallowed = deque(), [], [], 0
        if isinstance(item, Runs):
            yield item
            continue
        yield from item.pieces()
        streaks = [(streak + 1) * item.equals(earlier) for streak, earlier in zip([*streaks, 0], latest, strict=False)]
        latest.appendleft(item)
        while len(latest) > _LONGEST_PERIOD or sum(own.rows for own in latest) > _MOST_ROWS_HELD:
            latest.pop()
        for period, streak in enumerate(streaks[: len(latest)], 1):
            if streak >= max(copies - 2, 1) * period:
                pattern = list(latest)[:period][::-1]
                break
    yield from given_back()
