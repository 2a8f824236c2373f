"""The page of the bytes."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollBar, QSlider

from layoutviz.gui.drawing.canvas import UNUSED
from layoutviz.gui.drawing.key import Key, key_entry
from layoutviz.gui.drawing.sides import SidesFigure
from layoutviz.gui.views.bytes.figure import BOTH, READ, WRITTEN, BytesPanel, accesses_of, percent
from layoutviz.gui.views.controls import ThreadChooser, fill_chooser, fit_scroll_bar
from layoutviz.gui.views.page import Page, Rows, all_side_data
from layoutviz.ir.records import pieces
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.views.bytes.picture import ByteMap, ByteSide, ObjectChoice
from layoutviz.study.views.places import hex_address
from layoutviz.study.views.viewpoint import Scene

_USES = [(READ, "read"), (WRITTEN, "written"), (BOTH, "both"), (UNUSED, "not used")]
_CLOSEST = 16  # bytes across the strip
_PLACES = 16  # steps of the scroll bar, for each width of the strip
_MOST_ZOOMS, _MOST_FIELDS = 24, 10_000


class _BytesFigure(SidesFigure[BytesPanel]):
    """Passes the wheel on to its page: over the element it zooms, and elsewhere it moves through the lines."""

    def __init__(self, page: BytesPage) -> None:
        super().__init__(BytesPanel, Key(one_line_from=700))
        self._page = page

    def wheelEvent(self, event: QWheelEvent) -> None:
        step, page = int(np.sign(event.angleDelta().y())), self._page
        for panel in self.shown.values():
            point = panel.mapFromScene(self.in_scene(event))
            if panel.has_strip and panel.strip.adjusted(0, -8, 0, 16).contains(point):
                page.zoom_about(page.zoom.value() + step, (point.x() - panel.strip.left()) / panel.strip.width())
                return
        page.position.setValue(page.position.value() - step)


class BytesPage(Page[SidesFigure[BytesPanel]]):
    """Lets the user choose the object, zoom into its element, and scroll through its lines."""

    def __init__(self) -> None:
        super().__init__(_BytesFigure(self))
        self.chooser = self.add_chooser("object", 16)
        self.chooser.setToolTip("The object with the most bytes fetched in vain comes first")
        self.threads = ThreadChooser(self)
        self.add_control("", self.threads)
        self.zoom, self.offset = QSlider(Qt.Orientation.Horizontal), QScrollBar(Qt.Orientation.Horizontal)
        self.zoom.setToolTip("Magnifies the element; so does the wheel over it")
        self.zoom.setPageStep(1)
        self.offset.setPageStep(_PLACES)
        for control, width in ((self.zoom, 80), (self.offset, 100)):
            control.setFixedWidth(width)
        self._zooming = self.add_control("zoom", self.zoom), self.add_control("offset", self.offset)
        self.position = self.add_scroll_bar("lines")
        for bar in (self.position, self.offset):
            bar.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            bar.valueChanged.connect(self._move)
        self._data: ByteMap | None = None
        self._sides: list[ByteSide] = []  # all that are on the screen
        self._beside: BytesPage | None = None  # the page that this one is compared with
        self.chooser.activated.connect(lambda _: self.edited.emit("array", self.chooser.currentData()))
        self.zoom.valueChanged.connect(self.zoom_about)
        for panel in self.figure.panels:
            panel.geometryChanged.connect(self._fit)

    def zoom_about(self, doublings: int, fixed: float = 0.5) -> None:
        """Magnifies the strip by so many doublings. The byte at the share `fixed` of its width stays there."""
        low, high = self.figure.first_panel.shown
        with QSignalBlocker(self.zoom):
            self.zoom.setValue(doublings)
        factor = 1 << self.zoom.value()
        self.offset.setMaximum((factor - 1) * _PLACES)
        self.offset.setValue(round(((low + fixed * (high - low)) * factor - fixed) * _PLACES))
        self._move()

    def _move(self) -> None:
        factor, start = 1 << self.zoom.value(), self.offset.value() / _PLACES
        self.offset.setEnabled(factor > 1)
        for panel in self.figure.panels:
            panel.first_row, panel.shown = self.position.value(), (start / factor, (start + 1) / factor)
            panel.update()
        if (other := self._beside) and other._beside is self:
            self._beside = other._beside = None  # so that its moves do not come back here
            other.zoom.setValue(self.zoom.value())
            other.offset.setValue(self.offset.value())
            other.position.setValue(self.position.value())
            self._beside, other._beside = other, self

    def _fit(self) -> None:
        rows = max((len(side.rows) for side in self._sides), default=0)
        fit_scroll_bar(self.position, rows, self.figure.first_panel.room)

    def share_scale(self, other: Page[Any]) -> None:
        """Also makes the two pages zoom and scroll together."""
        super().share_scale(other)
        assert isinstance(other, BytesPage)
        self._beside, other._beside = other, self
        self._move()

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        self.threads.show_choices(scene)
        data: ByteMap | None = scene.data
        is_other = not (data and self._data and data.name == self._data.name)
        self._data, self._sides, self._beside = data, all_side_data(compared), None
        self.figure.show_sides(scene.side_names, hides_figures=scene.hides_figures)
        for side, panel in self.figure.shown.items():
            panel.data = None
            if data:
                panel.show_side(data, scene.side_data[side], self._sides)
        choices = data.choices if data else []
        entries = [(choice.name if scene.hides_figures else _choice_text(choice), choice.name) for choice in choices]
        fill_chooser(self.chooser, entries, data.name if data else None)
        has_strip = self.figure.first_panel.has_strip
        size = max(sum(part.element.size for part in side.parts) for side in self._sides) if has_strip else 0
        self.zoom.setMaximum(min((max(size - 1, 0) // _CLOSEST).bit_length(), _MOST_ZOOMS))
        for holder in self._zooming:
            holder.setVisible(self.zoom.maximum() > 0)
        if is_other:
            self.zoom.setValue(0)
            self.position.setValue(0)
        self.figure.key.show_entries(_key_entries(data.unit, has_strip=has_strip) if data else [])
        self._fit()
        self._move()

    def highlight(self, selection: Selection) -> None:
        is_elsewhere = selection and self._data and not selection & self._data.before.selection
        self.note.setText("no picked access touches it" if is_elsewhere else "")
        self.figure.highlight(selection)

    def table(self, scene: Scene) -> Rows:
        data: ByteMap | None = scene.data
        rows: Rows = [
            ["side", "kind", "name", "type", "offset", "bytes", "bytes used", "read by", "written by", "from"]
        ]
        if data:
            for name, side in scene.side_data.items():
                rows += [[name, *cells, side.basis] for cells in _side_rows(data, side)]
        return rows


def _choice_text(choice: ObjectChoice) -> str:
    if choice.share is None:
        return choice.name
    return f"{choice.name}: {'about ' if choice.is_estimate else ''}{percent(choice.share)} used"


def _key_entries(unit: str, *, has_strip: bool) -> list[str]:
    marks = [*_USES, ("□", "not fetched"), ("▨", "padding"), ("⋮", f"{unit}s left out")]
    if has_strip:
        marks += [("<b>|</b>", "an element begins"), ("¦", f"a {unit} begins")]
    return [key_entry(mark, meaning) for mark, meaning in marks]


def _side_rows(data: ByteMap, side: ByteSide) -> Rows:
    """Returns a row for the whole object, one for each field of its element, and one for each line that is drawn."""

    def users(readers_and_writers: tuple[int, int]) -> list[str]:
        return ["; ".join(accesses_of(side, word)) for word in readers_and_writers]

    fetched = side.fetches * data.line
    used = "" if side.share is None else round(side.share * fetched)
    rows: Rows = [["all fetches", " ".join(side.names), "", "", fetched, used, "", ""]]
    for part in side.parts:
        size = part.element.size
        for piece in islice(pieces(part.element, 0, size, size / _MOST_FIELDS), _MOST_FIELDS):
            place, words = (piece.start, piece.end - piece.start), part.usage.between(piece.start, piece.end)
            rows.append([piece.kind, part.name + piece.path, piece.type, *place, "", *users(words)])
    for row in side.rows:
        size, words = (data.line, row.usage.between(0, data.line)) if row.usage else (0, (0, 0))
        rows.append([data.unit, row.label, "", hex_address(row.address), size, row.used, *users(words)])
    return rows
