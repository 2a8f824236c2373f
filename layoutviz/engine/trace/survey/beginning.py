"""A survey in bounded time of code whose loops cannot be jumped over: it runs the beginning at full speed."""

from __future__ import annotations

from collections.abc import Iterator

from layoutviz.engine.trace.survey.survey import Survey
from layoutviz.engine.trace.tiers.events import TracePiece
from layoutviz.engine.trace.tiers.interpreter import Interpreter, Tuning

_EFFORT_PER_ACCESS = 5


def run_beginning(survey: Survey, tuning: Tuning, accesses: int) -> Iterator[TracePiece]:
    """Yields the pieces of a run, which must go to `survey` as they come. It cuts a longer or a slow run short."""
    interpreter = Interpreter(survey.state, tuning)
    for piece in interpreter.run():
        yield piece
        if survey.counts.sum() > accesses or interpreter.effort_so_far > _EFFORT_PER_ACCESS * accesses:
            survey.is_cut_short = True
            return
