"""The page of the bytes."""

from __future__ import annotations

from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QHBoxLayout, QScrollBar, QSlider

from layoutviz.gui.drawing.canvas import UNUSED, key_text
from layoutviz.gui.drawing.pair_figure import PairFigure
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.views.bytes.band import BOTH, READ, WRITTEN
from layoutviz.gui.views.bytes.panel import BytesPanel
from layoutviz.gui.views.bytes.words import accesses_of, percent
from layoutviz.gui.views.headline import levels_named
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.ir.records import pieces
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.reports.report import Report, change, plus_or_minus
from layoutviz.study.views.bytes.byte_map import ByteMap, ByteSide
from layoutviz.study.views.pictures import Scene

_USES = [(READ, "read"), (WRITTEN, "written"), (BOTH, "both"), (UNUSED, "not used")]
_CLOSEST = 16  # bytes across the strip
_PLACES = 16  # steps of the scroll bar, for each width of the strip
_MOST_ZOOMS, _MOST_FIELDS = 24, 10_000


def about_bytes(report: Report, level_name: str) -> tuple[str, str]:
    before, after = levels_named(report, level_name)
    figure = f"{level_name} fetches {change(before.misses, after.misses)} {plus_or_minus(before, after)}".rstrip()
    unused = (own for own in report.before.findings or [] if own.kind == "unused" and own.level == level_name)
    usual = "Each miss fetches a whole line, however few of its bytes are used before it is fetched again."
    if report.before.tlb and level_name == report.before.tlb.name:
        usual = "Each miss maps a whole page, however few of its bytes are used before it is mapped again."
    return figure, next((own.message.replace("`", "") for own in unused), usual)


class BytesFigure(PairFigure[BytesPanel]):
    def __init__(self, page: BytesPage) -> None:
        super().__init__(BytesPanel)
        self._page = page

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Over the element it zooms, and elsewhere it moves through the lines."""
        position, turn = self.mapToScene(event.position().toPoint()), event.angleDelta().y()
        step, page = (turn > 0) - (turn < 0), self._page
        for panel in self.panels:
            if panel.has_strip and panel.strip.adjusted(0, -8, 0, 16).contains(point := panel.mapFromScene(position)):
                page.zoom_about(page.zoom.value() + step, (point.x() - panel.strip.left()) / panel.strip.width())
                return
        page.position.setValue(page.position.value() - step)


class BytesPage(Page[PairFigure[BytesPanel]]):
    def __init__(self) -> None:
        super().__init__(BytesFigure(self))
        self.chooser, self.note = self.add_chooser("object", 20), InkLabel(ink=FAINT_INK)
        self.chooser.setToolTip("The object with the most bytes fetched in vain comes first")
        self.zoom, self.offset = QSlider(Qt.Orientation.Horizontal), QScrollBar(Qt.Orientation.Horizontal)
        self.zoom.setToolTip("Magnifies the element; so does the wheel over it")
        self.zoom.setPageStep(1)
        self.offset.setPageStep(_PLACES)
        for control, width in ((self.zoom, 110), (self.offset, 200)):
            control.setFixedWidth(width)
        self._zooming = self.add_control("zoom", self.zoom), self.add_control("offset", self.offset)
        self.add_control("", self.note)
        self.position = QScrollBar(Qt.Orientation.Vertical)
        self.position.setAccessibleName("lines")
        for bar in (self.position, self.offset):
            bar.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            bar.valueChanged.connect(self._move)
        row = QHBoxLayout()
        row.addWidget(self.figure, 1)
        row.addWidget(self.position)
        self.column.addLayout(row, 1)
        self._data: ByteMap | None = None
        self.chooser.activated.connect(lambda _: self.edited.emit("array", self.chooser.currentData()))
        self.zoom.valueChanged.connect(self.zoom_about)
        self.figure.picked.connect(self.picked)
        self.figure.panels[0].geometryChanged.connect(self._fit)

    def zoom_about(self, doublings: int, fixed: float = 0.5) -> None:
        """The byte at that share of the strip's width stays there."""
        low, high = self.figure.panels[0].shown
        self.zoom.blockSignals(True)
        self.zoom.setValue(doublings)
        self.zoom.blockSignals(False)
        factor = 1 << self.zoom.value()
        self.offset.setMaximum((factor - 1) * _PLACES)
        self.offset.setValue(round(((low + fixed * (high - low)) * factor - fixed) * _PLACES))
        self._move()

    def _move(self) -> None:
        factor, start = 1 << self.zoom.value(), self.offset.value() / _PLACES
        self.offset.setEnabled(factor > 1)
        for panel in self.figure.panels:
            panel.first_row, panel.shown = self.position.value(), (start / factor, (start + 1) / factor)
        self.figure.repaint_panels()

    def _fit(self) -> None:
        rows, room = max((len(side.rows) for side in self._sides), default=0), self.figure.panels[0].room
        self.position.setMaximum(max(rows - room, 0))
        self.position.setPageStep(room)
        self.position.setVisible(rows > room)

    @property
    def _sides(self) -> tuple[ByteSide, ...]:
        return (self._data.before, self._data.after) if self._data else ()

    def fill(self, scene: Scene) -> None:
        data: ByteMap | None = scene.data
        is_other, self._data = not (data and self._data and data.name == self._data.name), data
        for number, panel in enumerate(self.figure.panels):
            panel.data = None
            if data:
                panel.show_side(data, self._sides[number])
        self.chooser.clear()
        for choice in data.choices if data else ():
            share = "" if choice.share is None else f": {'about ' * choice.is_estimate}{percent(choice.share)} used"
            self.chooser.addItem(choice.name + share, choice.name)
        self.chooser.setCurrentIndex(self.chooser.findData(data.name if data else None))
        self.chooser.view().setMinimumWidth(self.chooser.view().sizeHintForColumn(0))
        self.chooser.setEnabled(bool(data))
        has_strip = self.figure.panels[0].has_strip
        size = max((sum(part.element.size for part in side.parts) for side in self._sides), default=0) * has_strip
        self.zoom.setMaximum(min((max(size - 1, 0) // _CLOSEST).bit_length(), _MOST_ZOOMS))
        for holder in self._zooming:
            holder.setVisible(self.zoom.maximum() > 0)
        if is_other:
            self.zoom.setValue(0)
            self.position.setValue(0)
        unit = data.unit if data else ""
        marks = ["□ not fetched", "▨ hole or padding", f"⋮ {unit}s left out"]
        marks += ["<b>|</b> an element begins", f"¦ a {unit} begins, in the first element"] * has_strip
        self.figure.key.setText(key_text(_USES, " &nbsp; ".join(marks)) * bool(data))
        self._fit()
        self._move()

    def highlight(self, selection: Selection) -> None:
        is_elsewhere = selection and self._data and not selection & self._data.before.selection
        self.note.setText("no picked access touches it" * bool(is_elsewhere))
        self.figure.highlight(selection)

    def table(self, scene: Scene) -> Rows:
        """For each side: the object, the fields of its element, and the lines that are drawn."""
        data: ByteMap | None = scene.data
        rows: Rows = [
            ["side", "kind", "name", "type", "offset", "bytes", "bytes used", "read by", "written by", "from"]
        ]
        for name, side in (("before", data.before), ("after", data.after)) if data else ():
            assert data
            fetched = side.fetches * data.line
            used = "" if side.share is None else round(side.share * fetched)
            rows.append([name, "all fetches", " ".join(side.names), "", "", fetched, used, "", "", side.basis])
            for part in side.parts:
                record, fine = part.element, part.element.size / _MOST_FIELDS
                for piece in islice(pieces(record, 0, record.size, fine), _MOST_FIELDS):
                    users = ("; ".join(accesses_of(side, own)) for own in part.usage.between(piece.start, piece.end))
                    place = piece.start, piece.end - piece.start
                    rows.append([name, piece.kind, part.name + piece.path, piece.type, *place, "", *users, side.basis])
            for row in side.rows:
                words = row.usage.between(0, data.line) if row.usage else (0, 0)
                figures = f"{row.address % (1 << 64):#x}", data.line if row.usage else 0, row.used
                users = ("; ".join(accesses_of(side, own)) for own in words)
                rows.append([name, data.unit, row.label, "", *figures, *users, side.basis])
        return rows
