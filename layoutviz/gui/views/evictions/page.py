"""The page of the evictions."""

from __future__ import annotations

from collections import Counter

from layoutviz.gui.drawing.pair_figure import PairFigure
from layoutviz.gui.views.evictions.panel import EvictionsPanel
from layoutviz.gui.views.headline import levels_named
from layoutviz.gui.views.page import Page, Rows
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.reports.report import LevelReport, Report, change
from layoutviz.study.views.evictions.evictions import EVICTIONS_BY, Evictions
from layoutviz.study.views.pictures import Scene
from layoutviz.study.views.stretches import family

_TITLES = "array evicts array", "access evicts array", "access evicts access"


def _pairs(level: LevelReport) -> Counter[tuple[str, str]]:
    found = Counter[tuple[str, str]]()
    for blame in level.by_access or ():
        for victim, count in blame.victims.items():
            found[family(blame.object), family(victim)] += count
    return +found


def about_evictions(report: Report, level_name: str) -> tuple[str, str]:
    levels = levels_named(report, level_name)
    before, after = map(_pairs, levels)
    about = "about " * any(level.is_estimated for level in levels)
    figure = f"{level_name} evictions {about}{change(before.total(), after.total())}"
    if not (before or after):
        return figure, "Nothing is evicted: all that is fetched stays." if levels[0].accesses else "Nothing reaches it."
    [(pair, count)] = (before or after).most_common(1)
    cause = f"{pair[0]} evicts {'itself' if pair[0] == pair[1] else pair[1]}"
    if not before:
        return figure, f"Only after the passes, {cause}: {count:,} times."
    later = f", and {after[pair]:,} after the passes" * (after[pair] != count)
    return figure, f"{cause} most often: {count:,} times, or {count / before.total():.0%} of all{later}."


class EvictionsPage(Page[PairFigure[EvictionsPanel]]):
    def __init__(self) -> None:
        super().__init__(PairFigure(EvictionsPanel))
        self.chooser = self.add_chooser("show", 18)
        for by, title in zip(EVICTIONS_BY, _TITLES, strict=True):
            self.chooser.addItem(title, by)
        self.chooser.activated.connect(lambda _: self.edited.emit("evictions_by", self.chooser.currentData()))
        self.figure.picked.connect(self.picked)

    def fill(self, scene: Scene) -> None:
        data: Evictions = scene.data
        self.chooser.setCurrentIndex(self.chooser.findData(data.by))
        for panel, matrix in zip(self.figure.panels, (data.before, data.after), strict=True):
            panel.show_matrix(data, matrix)
        meaning = (
            f"A cell counts the {data.unit}s that its row's misses push out of {data.level}, on one scale for both."
        )
        self.figure.key.show_text(meaning * bool(data.rows))

    def highlight(self, selection: Selection) -> None:
        self.figure.highlight(selection)

    def table(self, scene: Scene) -> Rows:
        data: Evictions = scene.data
        rows: Rows = [["side", "level", "evictor", "victim", "evictions", "estimated from"]]
        return rows + [
            [name, data.level, *pair, cell.count, matrix.side.basis]
            for name, matrix in (("before", data.before), ("after", data.after))
            for pair, cell in matrix.side.cells.items()
        ]
