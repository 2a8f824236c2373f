"""Each access's requests, sectors and wavefronts, before and after, against the ideal."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.canvas import CENTRE, EXCESS, NEEDED, RIGHT, TEXT_HEIGHT, VEIL, Brushes, Canvas, key_text
from layoutviz.gui.drawing.plotting import FAINT_INK, Caption, Figure
from layoutviz.gui.views.controls import fit_scroll_bar
from layoutviz.gui.views.page import Page, Rows
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.reports.gpu_report import AccessRequests
from layoutviz.study.views.requests.picture import AccessRow
from layoutviz.study.views.viewpoint import Scene

_HEADING, _ROW, _SIDE_NAME = 24, 2 * TEXT_HEIGHT + 12, 48
_COLUMNS = {"requests": 0.15, "sectors": 0.27, "wavefronts": 0.27}  # shares of the width


def _figure_text(totals: AccessRequests, name: str) -> str:
    count, ideal = getattr(totals, name), getattr(totals, f"ideal_{name}", None)
    return f"{count:,}" + (f" (ideal {ideal:,})" if ideal is not None and count > ideal else "")


class RequestBars(Canvas):
    """Draws a row for each access from `first` on, with a bar before and a bar after the passes in each column."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[AccessRow] = []
        self.first, self.selection = 0, NOTHING

    @property
    def room(self) -> int:
        """Returns how many rows fit."""
        return max(int((self.rect().height() - _HEADING - TEXT_HEIGHT) // _ROW), 1)

    def area(self, number: int) -> QRectF:
        """Returns the area of one of the rows in sight, counted from `first`."""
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
            memory = f"{row.memory} memory"
            if row.before and row.before.wavefronts != row.before.ideal_wavefronts:
                memory += f", {row.before.conflict_degree}-way before"
            for line, (text, side) in enumerate(((row.label, "before"), (memory, "after"))):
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
        sides = [totals for row in self.rows for totals in (row.before, row.after) if totals and getattr(totals, name)]
        longest = max((len(_figure_text(totals, name)) for totals in sides), default=0)
        scale = max(width - 7 * longest - 16, 10) / max((getattr(totals, name) for totals in sides), default=1)
        for number, row in enumerate(shown):
            for line, totals in enumerate((row.before, row.after)):
                area = QRectF(left, _HEADING + number * _ROW + 5 + line * (TEXT_HEIGHT + 2), width, TEXT_HEIGHT)
                if totals is None and name == "requests":
                    brushes.text(area, "none", colour=FAINT_INK)
                elif totals and (count := getattr(totals, name)):
                    for part, colour in ((count, EXCESS), (getattr(totals, f"ideal_{name}", count), NEEDED)):
                        brushes.fill(QRectF(left, area.top() + 1, max(part * scale, 1), TEXT_HEIGHT - 2), colour)
                    brushes.text(area.adjusted(count * scale + 5, 0, 0, 0), _figure_text(totals, name))


class _TotalsFigure(Figure):
    """Shows the bars over their key."""

    def __init__(self) -> None:
        super().__init__()
        self.bars, key = RequestBars(), Caption()
        self.ci.addItem(self.bars, 0, 0)
        self.ci.addItem(key, 1, 0)
        self.ci.layout.setRowStretchFactor(0, 1)
        meanings = [(NEEDED, "the ideal: the fewest that could move these bytes"), (EXCESS, "above the ideal")]
        key.setText(key_text(meanings, "Each column has one scale."))

    def on_click(self, position: QPointF) -> None:
        if row := self.bars.row_at(self.bars.mapFromScene(position)):
            self.picked.emit(row.selection)


class RequestsPage(Page[_TotalsFigure]):
    """Scrolls through the accesses' totals."""

    def __init__(self) -> None:
        super().__init__(_TotalsFigure())
        self.bars, self.position = self.figure.bars, self.add_scroll_bar("accesses")
        self.position.valueChanged.connect(self._scroll)
        self.bars.geometryChanged.connect(self._fit)

    def _scroll(self, first: int) -> None:
        self.bars.first = first
        self.bars.update()

    def _fit(self) -> None:
        fit_scroll_bar(self.position, len(self.bars.rows), self.bars.room)

    def fill(self, scene: Scene) -> None:
        self.bars.rows = scene.data
        self._fit()
        self.bars.update()

    def highlight(self, selection: Selection) -> None:
        """Fades the other rows, and scrolls a new selection into view."""
        bars = self.bars
        picked = [index for index, row in enumerate(bars.rows) if row.selection & selection]
        if (
            picked
            and selection != bars.selection
            and not any(bars.first <= index < bars.first + bars.room for index in picked)
        ):
            self.position.setValue(picked[0])
        bars.selection = selection
        bars.update()

    def table(self, scene: Scene) -> Rows:
        names = "requests", "sectors", "ideal_sectors", "wavefronts", "ideal_wavefronts"
        rows: Rows = [["side", "access", "memory", *(name.replace("_", " ") for name in names)]]
        return rows + [
            [side, row.label, row.memory, *(getattr(totals, name) or 0 for name in names)]
            for row in scene.data
            for side, totals in (("before", row.before), ("after", row.after))
            if totals
        ]
