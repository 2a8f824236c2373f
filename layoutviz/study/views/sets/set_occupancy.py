"""What `Study.set_occupancy` gives: the distinct lines asked of each set in each window, before and after."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from layoutviz.engine.machine.machine import Machine
from layoutviz.engine.machine.observers.occupancy import SHOWN_WINDOWS, Occupancy, OccupancyObserver
from layoutviz.engine.streams.runs import Runs
from layoutviz.engine.streams.series import between
from layoutviz.errors import UsageError
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.study.session import Evaluation
from layoutviz.study.views.stretches import chain_to, counts_at, simulated_pieces
from layoutviz.targets.model import CacheLevel

_MOST_TOUCHES, _FEWEST_WINDOWS = 16_000_000, 16  # that are binned of a long run
_FEWEST_ESTIMATED_WINDOWS = 4


@dataclass(frozen=True)
class SetOccupancy:
    """The occupancy of one level, before and after the passes."""

    before: Occupancy
    after: Occupancy


_OCCUPANCY = Key[Occupancy]("occupancy")


def set_occupancy(
    evaluation: Evaluation, level_name: str | None, window: int | None, first_window: int
) -> SetOccupancy:
    """Returns the occupancy of a level.

    The default window is the median time between a miss and its line's previous touch, before the passes.
    """
    if window is not None and window < 1:
        raise UsageError("a window must be at least 1 access long")
    before, after = evaluation.before, evaluation.after
    level = evaluation.level(level_name)
    chain = chain_to(evaluation.target, level)
    counts = counts_at(before, level)
    width = window or counts.median_reuse_time or level.lines
    if not window and before.is_estimated:
        affordable = before.sample.size * counts.accesses // before.trace.length
        width = min(width, max(affordable // _FEWEST_ESTIMATED_WINDOWS, 1))

    def side(stage: Stage) -> Occupancy:
        make = _estimated if stage.is_estimated else _exact
        touches = counts_at(stage, level).accesses
        key = _OCCUPANCY.of(stage, level, width, first_window)
        return evaluation.result(key, lambda: make(stage, chain, touches, width, first_window))

    return SetOccupancy(side(before), side(after))


def _shown(touches: int, window: int, first_window: int, most: int) -> range:
    """Returns at most so many windows, moved back if the run ends before them."""
    windows = -(-touches // window)
    first = max(min(first_window, windows - most), 0)
    return range(first, min(first + most, windows))


def _pieces(stage: Stage, chain: Sequence[CacheLevel], stream: Iterable[Runs]) -> Iterator[Runs]:
    return simulated_pieces(stage, stream, chain[0] if len(chain) > 1 else None)


def _exact(stage: Stage, chain: Sequence[CacheLevel], touches: int, window: int, first_window: int) -> Occupancy:
    most = min(max(_MOST_TOUCHES // window, _FEWEST_WINDOWS), SHOWN_WINDOWS) if stage.is_long else SHOWN_WINDOWS
    shown = _shown(touches, window, first_window, most)
    can_seek = stage.is_long and len(chain) == 1 and touches == stage.trace.length  # each access is one touch
    start = shown.start * window if can_seek else 0
    observer = OccupancyObserver(chain[-1], touches, window, shown, start)
    if stage.is_long:
        Machine(chain).run(_pieces(stage, chain, between(stage.trace.folded(), start, stage.trace.length)), [observer])
    else:
        Machine(chain).run(stage.cache_traffic(), [observer])
    return observer.occupancy


def _estimated(stage: Stage, chain: Sequence[CacheLevel], touches: int, window: int, first_window: int) -> Occupancy:
    """Bins real accesses, but from about the right place, and with the caches above starting cold."""
    trace = stage.trace
    accesses_per_window = -(-window * trace.length // max(touches, 1))
    length = max(stage.sample.size, accesses_per_window)
    shown = _shown(touches, window, first_window, min(length // accesses_per_window, SHOWN_WINDOWS))
    place = min(shown.start * accesses_per_window, max(trace.length - length, 0))
    stream = trace.windows([place], min(length, (len(shown) + 1) * accesses_per_window))
    observer = OccupancyObserver(chain[-1], touches, window, shown, shown.start * window)
    Machine(chain).run(_pieces(stage, chain, stream), [observer])
    whole_windows = max(observer.now // window - shown.start, 1)
    return replace(observer.occupancy, cells=observer.occupancy.cells[:, :whole_windows], is_estimate=True)
