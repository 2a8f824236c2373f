"""Each access's requests, sectors and wavefronts, against the ideal."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.canvas import EXCESS, NEEDED, RIGHT, TEXT_HEIGHT, VEIL, Brushes, Canvas, text_width
from layoutviz.gui.drawing.key import Key, key_entry
from layoutviz.gui.drawing.plotting import FAINT_INK, Figure
from layoutviz.gui.drawing.sides import ROOMY_SIDE, draw_name
from layoutviz.gui.views.controls import fit_scroll_bar
from layoutviz.gui.views.page import Page, Rows
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.reports.gpu_report import AccessRequests
from layoutviz.study.views.requests.picture import AccessRow
from layoutviz.study.views.viewpoint import Scene, Side

_HEADING, _LINE, _PADDING, _SIDE_NAME = 24, TEXT_HEIGHT + 2, 4, 46  # pixels
_NARROW = 700  # pixels; with less, an access's name stands over its bars and not beside them
_NAMES_SHARE = 0.36  # of the width
_COLUMNS = {"requests": 0.2, "sectors": 0.4, "wavefronts": 0.4}  # shares of what the names leave
_SHORTEST_SCALE = 0.3  # of a column, for its longest bar
_KEY = key_entry(NEEDED, "the fewest that could move these bytes"), key_entry(EXCESS, "more than that")
_NOTES = (
    "A request is one access by a whole warp.",
    "Sectors are pieces of global memory.",
    "Wavefronts are turns of the banks.",
)


def _totals_of(row: AccessRow, side: Side) -> AccessRequests | None:
    return row.before if side == "before" else row.after


def _wordings(totals: AccessRequests, name: str) -> list[str]:
    """Returns one of an access's counts with its ideal, if it is above that, and then without."""
    count, ideal = getattr(totals, name), getattr(totals, f"ideal_{name}", None)
    if ideal is not None and count > ideal:
        return [f"{count:,} (ideal {ideal:,})", f"{count:,}"]
    return [f"{count:,}"]


class RequestBars(Canvas):
    """Draws a row for each access from `first` on, with a bar for each side in each column."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[AccessRow] = []
        self.names: dict[Side, str] = {"before": ""}  # of the sides that are drawn
        self.compared: list[AccessRequests] = []  # all totals on the screen, which share each column's scale
        self.hides_figures = False
        self.first, self.selection = 0, NOTHING

    @property
    def _is_narrow(self) -> bool:
        return bool(self.rect().width() < _NARROW)

    @property
    def _row_height(self) -> int:
        lines = 1 + len(self.names) if self._is_narrow else 2
        return lines * _LINE + 2 * _PADDING

    @property
    def _top(self) -> int:
        """Where the rows begin. In a narrow figure, a title needs a line above the columns' headings."""
        has_title = len(self.names) == 1 and any(self.names.values())
        return 2 * _HEADING if has_title and self._is_narrow else _HEADING

    @property
    def room(self) -> int:
        """Returns how many rows fit."""
        return max(int((self.rect().height() - self._top - TEXT_HEIGHT) // self._row_height), 1)

    def area(self, number: int) -> QRectF:
        """Returns the area of one of the rows in sight, counted from `first`."""
        return QRectF(0, self._top + number * self._row_height, self.rect().width(), self._row_height)

    def row_at(self, point: QPointF) -> AccessRow | None:
        shown = enumerate(self.rows[self.first : self.first + self.room])
        return next((row for number, row in shown if self.area(number).contains(point)), None)

    def draw(self, brushes: Brushes) -> None:
        whole, shown = self.rect(), self.rows[self.first : self.first + self.room]
        left = 4 if self._is_narrow else whole.width() * _NAMES_SHARE
        if len(self.names) == 1:
            [title] = self.names.values()
            draw_name(brushes, QRectF(4, 1, whole.width() if self._is_narrow else 2 * left, 19), title)
        elif self._is_narrow:
            left += _SIDE_NAME
        if not self.rows:
            brushes.sentence(whole, "The code makes no request.")
            return
        for number, row in enumerate(shown):
            brushes.fill(self.area(number), "white" if number % 2 else "#f4f6f8")
            self._draw_names(brushes, number, row, left)
        room = whole.width() - left
        for name, share in _COLUMNS.items():
            self._draw_column(brushes, name, shown, left, room * share)
            left += room * share
        for number, row in enumerate(shown):
            if self.selection and not self.selection & row.selection:
                brushes.fill(self.area(number), VEIL)
        if len(shown) < len(self.rows):
            part = f"Accesses {self.first + 1} to {self.first + len(shown)} of {len(self.rows):,}, the worst first"
            brushes.text(QRectF(4, whole.height() - TEXT_HEIGHT, whole.width(), TEXT_HEIGHT), part, colour=FAINT_INK)

    def _bar_top(self, number: int, line: int) -> float:
        """Returns the top of a row's first or second bar."""
        lines_above = line + 1 if self._is_narrow else line
        return self.area(number).top() + _PADDING + lines_above * _LINE

    def _draw_names(self, brushes: Brushes, number: int, row: AccessRow, bars_left: float) -> None:
        """Names a row's access and its memory, and where there are two sides each of its bars."""
        has_sides, side = len(self.names) > 1, next(iter(self.names))
        memory, totals = f"{row.memory} memory", _totals_of(row, side)
        if totals and totals.wavefronts != totals.ideal_wavefronts and not self.hides_figures:
            memory += f", {totals.conflict_degree}-way {'before' if has_sides else 'conflict'}"
        line = QRectF(4, self.area(number).top() + _PADDING, self.rect().width() - 8, TEXT_HEIGHT)
        if self._is_narrow:
            line.setLeft(line.left() + brushes.text(line, row.label, colour="black") + 10)
        else:
            line.setRight(bars_left - 8 - (_SIDE_NAME if has_sides else 0))
            brushes.text(line, row.label, colour="black")
            line.translate(0, _LINE)
        brushes.fitting_text(line, [memory, f"{row.memory} memory", row.memory], colour=FAINT_INK)
        if has_sides:
            for place, name in enumerate(self.names):
                beside = QRectF(bars_left - _SIDE_NAME - 6, self._bar_top(number, place), _SIDE_NAME, TEXT_HEIGHT)
                brushes.text(beside, name, RIGHT, FAINT_INK)

    def _draw_column(self, brushes: Brushes, name: str, shown: list[AccessRow], left: float, width: float) -> None:
        brushes.text(QRectF(left, self._top - _HEADING, width, _HEADING), name, bold=13)
        counted = [totals for totals in self.compared if getattr(totals, name)]
        form = -1 if self._is_narrow else 0  # the shortest wording, or the longest
        words = max((text_width(_wordings(totals, name)[form]) for totals in counted), default=0)
        longest_bar = max(width - words - 14, _SHORTEST_SCALE * width)
        scale = longest_bar / max((getattr(totals, name) for totals in counted), default=1)
        for number, row in enumerate(shown):
            for line, side in enumerate(self.names):
                area, totals = QRectF(left, self._bar_top(number, line), width, TEXT_HEIGHT), _totals_of(row, side)
                if totals is None and name == "requests":
                    brushes.text(area, "none", colour=FAINT_INK)
                elif totals and (count := getattr(totals, name)):
                    for part, colour in ((count, EXCESS), (getattr(totals, f"ideal_{name}", count), NEEDED)):
                        brushes.fill(QRectF(left, area.top() + 1, max(part * scale, 1), TEXT_HEIGHT - 2), colour)
                    if not self.hides_figures:
                        brushes.fitting_text(area.adjusted(count * scale + 5, 0, 0, 0), _wordings(totals, name))


class _TotalsFigure(Figure):
    """Shows the bars over their key."""

    def __init__(self) -> None:
        super().__init__()
        self.bars, key = RequestBars(), Key()
        self.ci.addItem(self.bars, 0, 0)
        self.ci.addItem(key, 1, 0)
        self.ci.layout.setRowStretchFactor(0, 1)
        self.set_roomy_width(ROOMY_SIDE)
        key.show_entries(_KEY, _NOTES)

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

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        self.bars.rows, self.bars.names, self.bars.hides_figures = scene.data, scene.side_names, scene.hides_figures
        totals = (_totals_of(row, side) for other in compared for row in other.data for side in other.sides)
        self.bars.compared = list(filter(None, totals))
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
            for side in scene.sides
            if (totals := _totals_of(row, side))
        ]
