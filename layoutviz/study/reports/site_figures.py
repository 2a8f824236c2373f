"""Each read and write in the code with what it costs, for the gutters and the selection. None of it is in the JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from layoutviz.engine.machine.gpu.requests import GLOBAL, LOCAL
from layoutviz.engine.machine.observers.counts import LevelCounts
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.pipeline.stage import Stage
from layoutviz.study.accesses.labels import SiteLabel
from layoutviz.study.accesses.selection import Selection, site_selections

InstructionPlace = tuple[str, int]  # a function, and an instruction's position in it
EXCESSES = {LOCAL: "excess wavefronts", GLOBAL: "excess sectors"}


class SiteFigures(NamedTuple):
    """One read or write in the code, and what it costs."""

    label: SiteLabel
    selection: Selection
    place: InstructionPlace | None
    objects: tuple[str, ...]
    counts: dict[str, int]  # misses by level, and on a GPU the excess for each memory that it uses


def site_figures(stage: Stage, labels: dict[int, SiteLabel], levels: Sequence[LevelCounts]) -> list[SiteFigures]:
    """Returns the figures of each site that runs, in the order of the code."""
    counts = {site: Counter(dict.fromkeys((level.name for level in levels), 0)) for site in sorted(labels)}
    for level in levels:
        for (site, _, _), count in level.by_cause.items():
            if site in counts:
                counts[site][level.name] += count
    if stage.target.gpu:
        for (site, memory), sums in stage.request_totals.by_site.items():
            if memory in EXCESSES and site in counts:
                counts[site][EXCESSES[memory]] = sums.units - sums.ideal

    @cache
    def positions(function: Function) -> dict[Instruction, int]:
        return {instruction: position for position, instruction in enumerate(function.instructions())}

    def place(number: int) -> InstructionPlace:
        site = stage.trace.sites[number]
        return site.function.name, positions(site.function)[site.instruction]

    selections = site_selections(stage)
    return [
        SiteFigures(
            labels[site],
            selections[site],
            place(site) if stage.kernel else None,
            tuple(stage.trace.site_shown_objects[site]) if stage.kernel else (),
            {name: stage.scaled(count) for name, count in figures.items()},
        )
        for site, figures in counts.items()
    ]
