"""Cuts a long simulation into legs, after each of which the caches and the counts are those of a known access."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from layoutviz.engine.machine.short_cuts.apply import Shortener
from layoutviz.engine.machine.short_cuts.periods import PeriodPlan
from layoutviz.engine.streams.series import Folded, Series

_FEWEST_PERIODS = 16  # in a leg, since each leg runs two or three before it can skip the others


class Legs:
    """A stream that is read leg by leg, and cut so that the short cuts still pay.

    Repeated time steps are taken out of the whole stream first. The copy that then stands for the others is never
    cut, since no access of the real run corresponds to its middle.
    """

    def __init__(self, stream: Iterable[Folded], shortener: Shortener) -> None:
        self.passed = 0  # the accesses that the legs so far stand for
        self.is_finished = False
        self._stream = shortener.planned(stream)
        self._left_over: list[Folded | PeriodPlan] = []  # of pieces that were cut; the next one is the last

    def next_leg(self, length: int) -> Iterator[Folded]:
        """Yields about `length` accesses to simulate, or more where no cut can be made there."""
        while (piece := self._left_over.pop() if self._left_over else next(self._stream, None)) is not None:
            whole = piece.series if isinstance(piece, PeriodPlan) else piece
            is_weighted = _weighted_length(whole) != len(whole)
            part = whole if is_weighted else self._cut(piece, max(length, 1))
            self.passed += _weighted_length(part)
            length -= len(part)
            yield part
            if length <= 0 and not is_weighted:
                return
        self.is_finished = True

    def _cut(self, piece: Folded | PeriodPlan, length: int) -> Folded:
        """Returns about so many accesses from the start of the piece, and keeps the others for later."""
        if isinstance(piece, PeriodPlan):
            series = piece.series
            copies = max(-(-length // len(series.body)), _FEWEST_PERIODS * piece.period)
            if series.copies - copies < _FEWEST_PERIODS * piece.period:
                return series
            self._left_over.append(PeriodPlan(series.part(copies, series.copies - copies), piece.regions, piece.period))
            return series.part(0, copies)
        if len(piece) <= length:
            return piece
        if not isinstance(piece, Series):
            self._left_over.append(piece[length:])
            return piece[:length]
        copies = max(length // len(piece.body), 1)
        if copies < piece.copies:
            self._left_over.append(piece.part(copies, piece.copies - copies))
        return piece.part(0, copies) if len(piece.body) <= length else self._cut(piece.body, length)


def _weighted_length(piece: Folded) -> int:
    return piece.body.weighted_length * piece.copies if isinstance(piece, Series) else piece.weighted_length
