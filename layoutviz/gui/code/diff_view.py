"""The IR before and after all the passes, or one of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal

from layoutviz.gui.code.code_figures import PlacedSites, columns
from layoutviz.gui.code.code_pane import IR, marks_of
from layoutviz.gui.code.diff_panes import DiffPanes, Side
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.study.live.snapshot import StageChange
from layoutviz.study.reports.report import StageReport
from layoutviz.study.views.code.diff import ListedAccesses

_LETTERS = 54


def _side(
    texts: list[str | None], listed: ListedAccesses, figures: StageReport, title: str
) -> tuple[Side, PlacedSites]:
    rows = [row for row, text in enumerate(texts) if text is not None]
    numbers: list[int | None] = [None] * len(texts)
    for number, row in enumerate(rows, 1):
        numbers[row] = number
    accesses = {rows[line]: selection for line, selection in listed.values() if selection}
    sites = [
        (rows[found[0]], site)
        for site in figures.sites
        if site.place and (found := listed.get(site.place)) and found[1] == site.selection
    ]
    return Side(texts, numbers, accesses, title), sites


class DiffView(DiffPanes):
    edited = Signal(str, object)  # a field of the viewpoint, and its new value

    def __init__(self) -> None:
        super().__init__("IR", partial(marks_of, IR), _LETTERS)
        self.stages = self.after.add_chooser("The passes whose change is shown")
        self.stages.activated.connect(lambda index: self.edited.emit("diff_stage", index - 1 if index else None))

    def show_change(self, change: StageChange, passes: Sequence[str], level_name: str, *, is_estimate: bool) -> None:
        names = [parse_pass_text(text)[0] for text in passes]
        choices = ["all passes", *(f"{place}. {name}" for place, name in enumerate(names, 1))]
        if choices != [self.stages.itemText(index) for index in range(self.stages.count())]:
            self.stages.clear()
            self.stages.addItems(choices)
        self.stages.setCurrentIndex(0 if change.stage is None else change.stage + 1)
        self.stages.setVisible(len(names) > 1 and bool(change.code.lines))
        lines, listed = change.code
        if not lines:
            self.say("A recorded trace has no code.")
            return
        subject = names[change.stage or 0] if change.stage is not None or len(names) == 1 else "the passes"
        before, old = _side([line.before for line in lines], listed[0], change.figures[0], f"before {subject}")
        after, new = _side([line.after for line in lines], listed[1], change.figures[1], f"after {subject}")
        title = f"− before, + after {subject}" if before.texts != after.texts else f"unchanged by {subject}"
        shown = columns(old, new, level_name, is_estimate=is_estimate)
        self.show_sides(before, after, shown, title if names else "the input; no pass is ticked")
