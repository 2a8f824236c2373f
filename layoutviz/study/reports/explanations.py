"""Sentences about a report that the window and the terminal share."""

from __future__ import annotations

from layoutviz.study.reports.report import LevelReport, StageReport
from layoutviz.targets.model import Target
from layoutviz.units import capitalised

NO_SURE_CAUSE = "The figures come from samples, which show no cause for sure."
NOT_REACHED = "No access gets as far as this level."


def why_no_cause(side: StageReport, level: LevelReport) -> str:
    """Says what a level's misses are, where no finding explains them."""
    if not level.accesses:
        return NOT_REACHED
    if caveat := side.placement_caveat:
        return f"{capitalised(caveat)}."
    if side.is_estimated:  # it leaves out the findings that it is not sure of
        return NO_SURE_CAUSE
    if (level.compulsory or 0) < level.misses / 2:
        return "Most misses are on data that was evicted and then needed again, but no single cause stands out."
    return (
        f"No cause stands out: {level.compulsory:,} of the {level.name} misses are the first use of their data, "
        "which no layout of the same data avoids."
    )


def notes_on_model(target: Target) -> list[str]:
    """Says where the simulation departs from the machine."""
    notes = []
    for level in target.caches:
        if differences := target.approximations(level):
            notes.append(f"{level.name}: {'; '.join(differences)}")
    notes += target.notes
    if target.gpu:
        words = target.words
        notes.append(
            f"Misses are only a guide, and advice does not rest on them: here {words.group}s reach the caches one "
            f"after another, as if on one compute unit. {words.local.capitalize()} and {words.private} memory bypass "
            "the caches."
        )
    return notes
