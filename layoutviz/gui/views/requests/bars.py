"""Each access's requests, sectors and wavefronts, before and after, against the ideal."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QHBoxLayout, QScrollBar

from layoutviz.gui.drawing.canvas import CENTRE, EXCESS, NEEDED, RIGHT, TEXT_HEIGHT, VEIL, Brushes, Canvas, key_text
from layoutviz.gui.drawing.plotting import FAINT_INK, Caption, Figure
from layoutviz.gui.views.page import Page, Rows
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.reports.gpu_report import AccessRequests
from layoutviz.study.views.pictures import Scene
from layoutviz.study.views.requests.request_views import AccessRow

_HEADING, _ROW, _SIDE_NAME = 24, 2 * TEXT_HEIGHT + 12, 48
_COLUMNS = {"requests": 0.15, "sectors": 0.27, "wavefronts": 0.27}  # shares of the width


def figure_text(own: AccessRequests, name: str) -> str:
    count, ideal = getattr(own, name), getattr(own, f"ideal_{name}", None)
    return f"{count:,}" + (f" (ideal {ideal:,})" if ideal is not None and count > ideal else "")


class RequestBars(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[AccessRow] = []
        self.first, self.selection = 0, NOTHING

    @property
    def room(self) -> int:
        """For so many rows."""
        return max(int((self.rect().height() - _HEADING - TEXT_HEIGHT) // _ROW), 1)

    def area(self, number: int) -> QRectF:
        """Of one of the shown rows."""
        return QRectF(0, _HEADING + number * _ROW, self.rect().width(), _ROW)

    def row_at(self, point: QPointF) -> AccessRow | None:
        shown = enumerate(self.rows[self.first : self.first + self.room])
        return next((row for number, row in shown if self.area(number).contains(point)), None)

    def draw(self, brushes: Brushes) -> None:
        whole, shown = self.rect(), self.rows[self.first : self.first + self.room]
        if not self.rows:
            brushes.text(whole, "The code makes no request.", CENTRE, FAINT_INK)
            return
        left = whole.width() * (1 - sum(_COLUMNS.values()))
        brushes.text(QRectF(4, 0, left, _HEADING), "access", bold=13)
        for number, row in enumerate(shown):
            top = _HEADING + number * _ROW
            brushes.fill(self.area(number), "white" if number % 2 else "#f4f6f8")
            degree = row.before.conflict_degree if row.before else None
            is_conflict = row.before and row.before.wavefronts != row.before.ideal_wavefronts
            texts = row.label, f"{row.memory} memory" + f", {degree}-way before" * bool(is_conflict)
            for line, (text, side) in enumerate(zip(texts, ("before", "after"), strict=True)):
                area = QRectF(4, top + 5 + line * (TEXT_HEIGHT + 2), left - 12, TEXT_HEIGHT)
                brushes.text(area.adjusted(0, 0, -_SIDE_NAME, 0), text, colour=FAINT_INK if line else "black")
                brushes.text(area, side, RIGHT, FAINT_INK)
        for name, share in _COLUMNS.items():
            self._draw_column(brushes, name, shown, left, whole.width() * share)
            left += whole.width() * share
        for number, row in enumerate(shown):
            if self.selection and not self.selection & row.selection:
                brushes.fill(self.area(number), VEIL)
        if len(shown) < len(self.rows):
            part = f"Accesses {self.first + 1} to {self.first + len(shown)} of {len(self.rows):,}, the worst first"
            brushes.text(QRectF(4, whole.height() - TEXT_HEIGHT, whole.width(), TEXT_HEIGHT), part, colour=FAINT_INK)

    def _draw_column(self, brushes: Brushes, name: str, shown: list[AccessRow], left: float, width: float) -> None:
        brushes.text(QRectF(left, 0, width, _HEADING), name, bold=13)
        sides = [own for row in self.rows for own in (row.before, row.after) if own and getattr(own, name)]
        longest = max((len(figure_text(own, name)) for own in sides), default=0)
        scale = max(width - 7 * longest - 16, 10) / max((getattr(own, name) for own in sides), default=1)
        for number, row in enumerate(shown):
            for line, own in enumerate((row.before, row.after)):
                area = QRectF(left, _HEADING + number * _ROW + 5 + line * (TEXT_HEIGHT + 2), width, TEXT_HEIGHT)
                if own is None and name == "requests":
                    brushes.text(area, "none", colour=FAINT_INK)
                elif own and (count := getattr(own, name)):
                    for part, colour in ((count, EXCESS), (getattr(own, f"ideal_{name}", count), NEEDED)):
                        brushes.fill(QRectF(left, area.top() + 1, max(part * scale, 1), TEXT_HEIGHT - 2), colour)
                    brushes.text(area.adjusted(count * scale + 5, 0, 0, 0), figure_text(own, name))


class RequestsPage(Page[Figure]):
    def __init__(self) -> None:
        super().__init__(Figure())
        self.bars, key, self.position = RequestBars(), Caption(), QScrollBar(Qt.Orientation.Vertical)
        self.figure.ci.addItem(self.bars, 0, 0)
        self.figure.ci.addItem(key, 1, 0)
        self.figure.ci.layout.setRowStretchFactor(0, 1)
        meanings = [(NEEDED, "the ideal: the fewest that could move these bytes"), (EXCESS, "above the ideal")]
        key.setText(key_text(meanings, "Each column has one scale."))
        row = QHBoxLayout()
        row.addWidget(self.figure, 1)
        row.addWidget(self.position)
        self.column.addLayout(row, 1)
        self.position.valueChanged.connect(self._scroll)
        self.position.setAccessibleName("accesses")
        self.bars.geometryChanged.connect(self._fit)
        self.figure.scene().sigMouseClicked.connect(self._click)

    def _click(self, event: Any) -> None:
        if row := self.bars.row_at(self.bars.mapFromScene(event.scenePos())):
            self.picked.emit(row.selection)

    def _scroll(self, first: int) -> None:
        self.bars.first = first
        self.bars.update()

    def _fit(self) -> None:
        self.position.setMaximum(max(len(self.bars.rows) - self.bars.room, 0))
        self.position.setPageStep(self.bars.room)
        self.position.setVisible(self.position.maximum() > 0)

    def fill(self, scene: Scene) -> None:
        self.bars.rows = scene.data
        self._fit()
        self.bars.update()

    def highlight(self, selection: Selection) -> None:
        """A new selection is scrolled into view."""
        bars = self.bars
        picked = [at for at, row in enumerate(bars.rows) if row.selection & selection and selection != bars.selection]
        if picked and not any(bars.first <= at < bars.first + bars.room for at in picked):
            self.position.setValue(picked[0])
        bars.selection = selection
        bars.update()

    def table(self, scene: Scene) -> Rows:
        names = "requests", "sectors", "ideal_sectors", "wavefronts", "ideal_wavefronts"
        rows: Rows = [["side", "access", "memory", *(name.replace("_", " ") for name in names)]]
        return rows + [
            [side, row.label, row.memory, *(getattr(own, name) or 0 for name in names)]
            for row in scene.data
            for side, own in (("before", row.before), ("after", row.after))
            if own
        ]
