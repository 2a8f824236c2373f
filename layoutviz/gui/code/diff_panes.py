"""Code before and after: side by side where there is room, and otherwise in one listing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, permutations

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from layoutviz.gui.code.code_figures import hottest
from layoutviz.gui.code.code_gutter import Column
from layoutviz.gui.code.code_pane import CodePane, Marks
from layoutviz.gui.widgets.theme import theme
from layoutviz.study.accesses.selection import Selection

_SIGNS, _COLOURS, _ABSENT = "−+", ("#ffe3d6", "#d9ecff"), "#f3f4f6"
_BOTH = (0, 1)
_LETTERS_OF_A_COLUMN = 12
Shown = list[tuple[int, tuple[int, ...]]]  # for each row of a pane: the diff's row, and the sides that it stands for


@dataclass(frozen=True)
class Side:
    """All by the diff's rows."""

    texts: Sequence[str | None] = ()  # None where only the other side has a line
    numbers: Sequence[int | None] = ()
    accesses: Mapping[int, Selection] = field(default_factory=dict)
    title: str = ""


def _interleaved(sides: Sequence[Side]) -> Iterator[tuple[int, tuple[int, ...]]]:
    pairs = enumerate(zip(sides[0].texts, sides[1].texts, strict=True))
    for is_same, stretch in groupby(pairs, lambda item: item[1][0] == item[1][1]):
        rows = [row for row, _ in stretch]
        if is_same:
            yield from ((row, _BOTH) for row in rows)
        else:
            yield from ((row, (side,)) for side in _BOTH for row in rows if sides[side].texts[row] is not None)


class DiffPanes(QWidget):
    """`after` holds the one listing. Code that the passes leave alone is listed once at any width."""

    picked = Signal(object)
    refilled = Signal()  # its panes, or their text, changed

    def __init__(self, name: str, marks: Marks, letters: int) -> None:
        """Each pane needs room for so many `letters`, beside its figures."""
        super().__init__()
        self.before, self.after = CodePane(), CodePane()
        self._marks, self._letters = marks, letters
        self._sides: Sequence[Side] = Side(), Side()
        self._columns: Sequence[Column] = ()
        self._title = ""
        self._changed: list[int] = []
        self._layouts: dict[CodePane, Shown] = {}
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for pane, when in ((self.before, "before"), (self.after, "after")):
            row.addWidget(pane, 1)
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
        for bar in (CodePane.verticalScrollBar, CodePane.horizontalScrollBar) if len(self._layouts) > 1 else ():
            for leader, follower in permutations(map(bar, self._layouts)):
                if leader is self.sender() and value != min(follower.value(), leader.maximum()):
                    follower.setValue(value)

    def _has_room(self) -> bool:
        letters = self._letters + _LETTERS_OF_A_COLUMN * len(self._columns)
        return bool(self._changed) and self.width() >= 2 * letters * self.after.fontMetrics().averageCharWidth()

    def show_sides(self, before: Side, after: Side, columns: Sequence[Column], title: str) -> None:
        """`columns` go by the diff's rows too, and `title` is for the one listing."""
        is_new_text = [before.texts, after.texts] != [side.texts for side in self._sides]
        changed = [row for row, (old, new) in enumerate(zip(before.texts, after.texts, strict=True)) if old != new]
        has_moved = (changed, len(after.texts)) != (self._changed, len(self._sides[1].texts))
        self._sides, self._columns, self._title, self._changed = (before, after), columns, title, changed
        if is_new_text or len(self._layouts) != 1 + self._has_room():
            self._lay_out()
        self._annotate()
        if has_moved:
            self._reveal(changed[:1] or hottest(columns))

    def say(self, text: str) -> None:
        """In place of code."""
        self.after.setPlaceholderText(text)
        self.show_sides(Side(), Side(), (), "")

    def _lay_out(self) -> None:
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
            pane.show_lines(lines or [""], backgrounds, self._marks)
        self.refilled.emit()

    def _annotate(self) -> None:
        for pane, shown in self._layouts.items():
            own = _BOTH if len(self._layouts) == 1 else (int(pane is self.after),)
            places = [{row: at for at, (row, sides) in enumerate(shown) if side in sides} for side in _BOTH]
            columns = [replace(column, sides=_moved(column, places, own)) for column in self._columns]
            numbers = [self._sides[sides[-1]].numbers[row] for row, sides in shown]
            pane.set_gutter(numbers, columns, self._title if own == _BOTH else self._sides[own[0]].title)
            accesses = ((side, *item) for side in own for item in self._sides[side].accesses.items())
            pane.set_accesses({places[side][row]: selection for side, row, selection in accesses})
        self._level_panes()

    def _level_panes(self) -> None:
        """A chooser makes one heading taller."""
        self.before.title.setMinimumHeight(max(self.after.heading_height - 2, 0))
        self.before.arrange()

    def _reveal(self, rows: Sequence[int]) -> None:
        wanted = [at for at, (row, _) in enumerate(self._layouts[self.after]) if row in rows]
        self.after.reveal(self._picked_rows() or wanted)

    def _picked_rows(self) -> list[int]:
        """Those with figures first, since they are the ones that touch memory."""
        counted = {row for pane in self.panes for column in pane.gutter.columns for own in column.sides for row in own}
        return sorted((row for pane in self.panes for row in pane.picked_rows), key=lambda row: row not in counted)

    def show_picked(self, selection: Selection) -> None:
        for pane in (self.before, self.after):
            pane.highlight(selection)
        self.after.reveal(self._picked_rows())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._layouts and self._has_room() != (len(self._layouts) > 1):
            top = [row for row, _ in self._layouts[self.after][self.after.rows_in_sight.start :][2:3]]
            self._lay_out()
            self._annotate()
            self._reveal(top if self.isVisible() and event.oldSize().isValid() else self._changed[:1])


def _moved(column: Column, places: Sequence[Mapping[int, int]], sides: Sequence[int]) -> tuple[dict[int, int], ...]:
    """To a pane's rows. A column of one side holds for both."""
    figures = column.sides[0], column.sides[-1]
    moved = [{places[side][row]: count for row, count in figures[side].items()} for side in sides]
    return (moved[0] | moved[-1],) if len(column.sides) == 1 else tuple(moved)
