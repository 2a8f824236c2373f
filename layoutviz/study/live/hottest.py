"""Chooses the function that a file opens on, where several have equally deep loops."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from layoutviz.errors import LayoutvizError
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings

_MOST_RIVALS = 3


def with_hottest_function(session: Session, settings: Settings, budget: float) -> Settings:
    """Names the slowest of the functions that could be the default, by an estimate of each within the budget.

    The loop that fills an array is often as deep as the slow one, and stands before it. Settings that say anything
    about the default function are returned as they are.
    """
    is_about_a_function = settings.function or settings.args or settings.place or settings.data
    if is_about_a_function or settings.has_several_files:
        return settings
    quick = replace(settings, passes=(), budget=budget)
    evaluation = session.evaluate(quick, is_preview=True)
    functions = evaluation.functions
    # `main` has the loops of the functions that were inlined into it, and so would always be the slowest.
    others = [function for function in functions[1:] if function.symbol != "main"]
    rivals = [function.symbol for function in others if function.depth and function.rank == functions[0].rank]
    if not rivals or evaluation.target.gpu:
        return settings
    cycles: dict[str | None, int] = {}
    for symbol in (None, *rivals[:_MOST_RIVALS]):
        with suppress(LayoutvizError):
            cycles[symbol] = session.evaluate(replace(quick, function=symbol)).report().before.cycles or 0
    return replace(settings, function=max(cycles, key=cycles.__getitem__, default=None))


def with_existing_function(session: Session, settings: Settings, budget: float) -> Settings:
    """Chooses afresh if the file no longer has the function that was chosen, as after an edit of its name."""
    unnamed = replace(settings, function=None)
    functions = session.evaluate(replace(unnamed, passes=(), budget=budget)).functions
    if any(function.symbol == settings.function for function in functions):
        return settings
    return with_hottest_function(session, unnamed, budget)
