"""A survey in bounded time of code whose loops cannot be jumped over: it runs the beginning at full speed."""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.engine.trace.survey.survey import Survey
from layoutviz.engine.trace.tiers.events import TracePiece
from layoutviz.engine.trace.tiers.interpreter import Tuning
from layoutviz.engine.trace.tiers.running import cpu_runner

_EFFORT_PER_ACCESS = 5
_EFFORT_FOR_STARTING_THREADS = 20_000_000
_EFFORT_PER_THREAD = 3_000_000  # enough for a batch each: the run ends where the thread that is least far on does


def run_beginning(survey: Survey, tuning: Tuning, accesses: int) -> Iterator[TracePiece]:
    """Yields the pieces of a run, which must go to `survey` as they come. It cuts a longer or a slow run short.

    With threads only a slow one is cut: they often start late, and their regular loops cost next to nothing here.
    """
    runner, has_threads = cpu_runner(survey.state, tuning), survey.state.kernel.uses_threads
    most_effort = _EFFORT_PER_ACCESS * accesses + (_EFFORT_FOR_STARTING_THREADS if has_threads else 0)
    for piece in runner.run():
        yield piece
        is_slow = runner.effort_so_far > most_effort + _EFFORT_PER_THREAD * (len(survey.state.threads) - 1)
        if is_slow or (survey.counts.sum() > accesses and not has_threads):
            survey.is_cut_short = True
            return
