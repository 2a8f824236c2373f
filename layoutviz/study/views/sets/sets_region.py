"""Which windows and sets to bin for the part of the sets view that the user has zoomed to."""

from __future__ import annotations

from dataclasses import dataclass, replace

from layoutviz.engine.occupancy import MOST_ROWS, SHOWN_WINDOWS
from layoutviz.study.views.sets.long_occupancy import MOST_SHOWN_TOUCHES, most_windows

_FEWEST_COLUMNS = 32


def carried_over(start: float, length: float, touches: tuple[int, int], window: int) -> tuple[float, float]:
    """From the time axis before the passes to that after: as far zoomed, and as far through the run."""
    before, after = touches
    opening = SHOWN_WINDOWS * window
    own = max(min(length * min(opening, after) / max(min(opening, before), 1), after), 1)
    return (start * max(after - own, 0) / (before - length) if before > length else 0), own


@dataclass(frozen=True)
class SetsRegion:
    start: int
    length: int
    first_set: int
    sets: int

    @staticmethod
    def of(given: tuple[int, ...] | None, touches: int, sets: int) -> SetsRegion | None:
        """None for one that does not fit the run. Sets that do not fit the level become all of them."""
        if given is None or len(given) != 4 or min(given) < 0 or not given[1] or given[0] >= touches:
            return None
        length = min(given[1], touches)
        rows = given[2:] if given[3] and given[2] + given[3] <= sets else (0, sets)
        return SetsRegion(min(given[0], touches - length), length, rows[0], rows[1])

    def after(self, touches: tuple[int, int], window: int) -> SetsRegion:
        start, length = carried_over(self.start, self.length, touches, window)
        return replace(self, start=round(start), length=round(length))

    def counting_window(self, window: int) -> int:
        """Counts add up, so their window can follow the zoom."""
        length = min(self.length, MOST_SHOWN_TOUCHES)
        while length > SHOWN_WINDOWS * window:
            window *= 2
        while length < _FEWEST_COLUMNS * window and window > 1:
            window //= 2
        return window

    def first_window(self, window: int) -> int:
        """Within the opening windows, a zoom needs nothing new."""
        return 0 if self.start + self.length <= most_windows(window) * window else self.start // window

    def binned_sets(self, sets: int) -> range | None:
        count = max(self.sets, MOST_ROWS)
        first = min(max(self.first_set - (count - self.sets) // 2, 0), sets - count)
        return range(first, first + count) if count < sets else None
