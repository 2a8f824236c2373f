"""Shows code before and after the passes: side by side where there is room, and otherwise in one listing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, permutations

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from layoutviz.gui.code.code_gutter import FigureColumn, PlacedSites, columns, hottest
from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.code.syntax import IR, Syntax
from layoutviz.gui.widgets.controls import NO_MARGINS, row_of, set_entries
from layoutviz.gui.widgets.palette import ADDED_PAPER, REMOVED_PAPER
from layoutviz.gui.widgets.theme import theme
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.live.snapshot import StageChange
from layoutviz.study.reports.report import StageReport
from layoutviz.study.views.code.diff import ListedAccesses

_BEFORE, _AFTER = _BOTH = 0, 1
_SIGNS, _COLOURS = "−+", (REMOVED_PAPER, ADDED_PAPER)  # by side
_ABSENT = "#f3f4f6"
_LETTERS_OF_A_COLUMN, _LETTERS_OF_IR = 12, 54
_PaneRows = list[tuple[int, tuple[int, ...]]]  # for each row of a pane: the diff's row, and the sides that it shows


@dataclass(frozen=True)
class DiffSide:
    """One side of a diff. Everything in it is indexed by the diff's rows."""

    texts: Sequence[str | None] = ()  # None where only the other side has a line
    numbers: Sequence[int | None] = ()
    accesses: Mapping[int, Selection] = field(default_factory=dict)
    title: str = ""


def _interleaved(sides: Sequence[DiffSide]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yields the rows of the one listing: shared lines once, and of each change the old lines and then the new."""
    pairs = enumerate(zip(sides[0].texts, sides[1].texts, strict=True))
    for is_same, stretch in groupby(pairs, lambda item: item[1][0] == item[1][1]):
        rows = [row for row, _ in stretch]
        if is_same:
            yield from ((row, _BOTH) for row in rows)
        else:
            yield from ((row, (side,)) for side in _BOTH for row in rows if sides[side].texts[row] is not None)


class DiffPanes(QWidget):
    """Shows a diff in two panes, or as one listing in `after`. Code that the passes leave alone is listed once."""

    picked = Signal(object)
    refilled = Signal()  # its panes, or their text, changed

    def __init__(self, name: str, language: str, letters: int) -> None:
        """Each pane needs room for so many `letters`, beside its figures."""
        super().__init__()
        self.before, self.after = CodePane(), CodePane()
        self._language, self._letters = language, letters
        self._sides: Sequence[DiffSide] = DiffSide(), DiffSide()
        self._columns: Sequence[FigureColumn] = ()
        self._title = ""
        self._changed: list[int] = []
        self._layouts: dict[CodePane, _PaneRows] = {}
        self.setLayout(row_of((self.before, 1), (self.after, 1), margins=NO_MARGINS, spacing=2))
        for pane, when in ((self.before, "before"), (self.after, "after")):
            pane.setAccessibleName(f"{name} {when} the passes")
            pane.picked.connect(self.picked)
            pane.verticalScrollBar().valueChanged.connect(self._scroll_together)
            pane.horizontalScrollBar().valueChanged.connect(self._scroll_together)
        self.before.hide()
        theme.changed.connect(self._level_panes)

    @property
    def panes(self) -> list[CodePane]:
        return list(self._layouts)

    def _scroll_together(self, value: int) -> None:
        for bar in (CodePane.verticalScrollBar, CodePane.horizontalScrollBar):
            for leader, follower in permutations(map(bar, self._layouts), 2):
                if leader is self.sender() and value != min(follower.value(), leader.maximum()):
                    follower.setValue(value)

    def _has_room(self) -> bool:
        letters = self._letters + _LETTERS_OF_A_COLUMN * len(self._columns)
        return bool(self._changed) and self.width() >= 2 * letters * self.after.fontMetrics().averageCharWidth()

    def show_sides(self, before: DiffSide, after: DiffSide, columns: Sequence[FigureColumn], title: str) -> None:
        """`columns` go by the diff's rows too, and `title` is for the one listing."""
        is_new_text = [before.texts, after.texts] != [side.texts for side in self._sides]
        changed = [row for row, (old, new) in enumerate(zip(before.texts, after.texts, strict=True)) if old != new]
        has_moved = (changed, len(after.texts)) != (self._changed, len(self._sides[1].texts))
        self._sides, self._changed = (before, after), changed
        self._columns, self._title = columns, title
        if is_new_text or len(self._layouts) != (2 if self._has_room() else 1):
            self._lay_out()
        self._annotate()
        if has_moved:
            self._reveal(changed[:1] or hottest(columns))

    def say(self, text: str) -> None:
        """Shows a message in place of code."""
        self.after.setPlaceholderText(text)
        self.show_sides(DiffSide(), DiffSide(), (), "")

    def _lay_out(self) -> None:
        """Decides between two panes and one, and fills in their text."""
        rows, changed = range(len(self._sides[0].texts)), set(self._changed)
        self._layouts = (
            {pane: [(row, (side,)) for row in rows] for side, pane in enumerate((self.before, self.after))}
            if self._has_room()
            else {self.after: list(_interleaved(self._sides))}
        )
        self.before.setVisible(self.before in self._layouts)
        for pane, shown in self._layouts.items():
            lines, backgrounds = list[str](), {}
            for row, (*_, side) in shown:
                text = self._sides[side].texts[row]
                if row in changed:
                    backgrounds[len(lines)] = _ABSENT if text is None else _COLOURS[side]
                lines.append("" if text is None else f"{_SIGNS[side] if row in changed else ' '} {text}")
            code = [f" {line[1:]}" for line in lines]  # without the signs
            pane.show_lines(lines or [""], backgrounds, Syntax(self._language, code, is_by_line=True))
        self.refilled.emit()

    def _annotate(self) -> None:
        """Gives each pane its gutter and its accesses, moved from the diff's rows to the pane's."""
        for pane, shown in self._layouts.items():
            usual_side = _AFTER if pane is self.after else _BEFORE
            held = _BOTH if len(self._layouts) == 1 else (usual_side,)
            places = [{row: place for place, (row, sides) in enumerate(shown) if side in sides} for side in _BOTH]
            columns = [replace(column, sides=_moved(column, places, held)) for column in self._columns]
            numbers = [self._sides[sides[-1]].numbers[row] for row, sides in shown]
            pane.set_gutter(numbers, columns, self._title if held == _BOTH else self._sides[usual_side].title)
            accesses = ((side, *item) for side in held for item in self._sides[side].accesses.items())
            pane.set_accesses({places[side][row]: selection for side, row, selection in accesses})
        self._level_panes()

    def _level_panes(self) -> None:
        """Makes both headings as tall as the one with a drop-down list."""
        self.before.title.setMinimumHeight(max(self.after.heading_height - 2, 0))
        self.before.arrange()

    def _reveal(self, rows: Sequence[int]) -> None:
        wanted = [place for place, (row, _) in enumerate(self._layouts[self.after]) if row in rows]
        self.after.reveal(self._picked_rows() or wanted)

    def _picked_rows(self) -> list[int]:
        """Returns the picked rows. Those with figures come first, since they are the ones that touch memory."""
        counted = {
            row for pane in self.panes for column in pane.gutter.columns for side in column.sides for row in side
        }
        return sorted((row for pane in self.panes for row in pane.picked_rows), key=lambda row: row not in counted)

    def show_picked(self, selection: Selection) -> None:
        for pane in (self.before, self.after):
            pane.highlight(selection)
        self.after.reveal(self._picked_rows())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._layouts and self._has_room() != (len(self._layouts) > 1):
            top = [row for row, _ in self._layouts[self.after][self.after.rows_in_sight.start :][2:3]]
            self._lay_out()
            self._annotate()
            self._reveal(top if self.isVisible() and event.oldSize().isValid() else self._changed[:1])


def _moved(
    column: FigureColumn, places: Sequence[Mapping[int, int]], sides: Sequence[int]
) -> tuple[dict[int, int], ...]:
    """Moves a column's figures to a pane's rows. A column with one side holds for both."""
    figures = column.sides[0], column.sides[-1]
    moved = [{places[side][row]: count for row, count in figures[side].items()} for side in sides]
    return (moved[0] | moved[-1],) if len(column.sides) == 1 else tuple(moved)


def _ir_side(
    texts: list[str | None], listed: ListedAccesses, figures: StageReport, title: str
) -> tuple[DiffSide, PlacedSites]:
    rows = [row for row, text in enumerate(texts) if text is not None]
    number_of = {row: number for number, row in enumerate(rows, 1)}
    accesses = {rows[line]: selection for line, selection in listed.values() if selection}
    sites = [
        (rows[entry[0]], site)
        for site in figures.sites
        if site.place and (entry := listed.get(site.place)) and entry[1] == site.selection
    ]
    return DiffSide(texts, [number_of.get(row) for row in range(len(texts))], accesses, title), sites


class DiffView(DiffPanes):
    """Shows the IR before and after all the passes, or one of them."""

    edited = Signal(str, object)  # a field of the viewpoint, and its new value

    def __init__(self) -> None:
        super().__init__("IR", IR, _LETTERS_OF_IR)
        self.stages = self.after.add_chooser("The passes whose change is shown")
        self.stages.activated.connect(lambda index: self.edited.emit("diff_stage", self.stages.itemData(index)))

    def show_change(self, change: StageChange, passes: Sequence[str], level_name: str, *, is_estimate: bool) -> None:
        names = [parse_pass_text(text)[0] for text in passes]
        stages = [(f"{stage + 1}. {name}", stage) for stage, name in enumerate(names)]
        set_entries(self.stages, [("all passes", None), *stages])
        self.stages.setCurrentIndex(0 if change.stage is None else change.stage + 1)
        self.stages.setVisible(len(names) > 1 and bool(change.code.lines))
        lines, listed = change.code
        if not lines:
            self.say("A recorded trace has no code.")
            return
        subject = names[change.stage or 0] if change.stage is not None or len(names) == 1 else "the passes"
        before, old = _ir_side([line.before for line in lines], listed[0], change.figures[0], f"before {subject}")
        after, new = _ir_side([line.after for line in lines], listed[1], change.figures[1], f"after {subject}")
        title = f"− before, + after {subject}" if before.texts != after.texts else f"unchanged by {subject}"
        shown = columns(old, new, level_name, is_estimate=is_estimate)
        self.show_sides(before, after, shown, title if names else "the input; no pass is ticked")
