"""The Sweep tab: it varies one or two settings, and draws a figure against them as a curve or a map."""

from __future__ import annotations

import html
import math
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
from PySide6.QtCore import QPointF, QSignalBlocker, Qt
from PySide6.QtWidgets import QBoxLayout, QComboBox, QLineEdit, QProgressBar, QWidget

from layoutviz.engine.numpy_helpers import Array
from layoutviz.errors import LayoutvizError, UsageError
from layoutviz.gui.drawing.plotting import FAINT_INK, Caption, Figure, add_plot, pg
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    column_of,
    digit_width,
    narrow_combo_box,
    plain_label,
    push_button,
    row_of,
    show_or_hide,
    tooltip,
    widget_with,
)
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import GROUP_COLOURS, WORSE
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.gui.widgets.veil import Veil
from layoutviz.pipeline.options import Option, spelt
from layoutviz.study.live.snapshot import Snapshot
from layoutviz.study.live.wording import for_window
from layoutviz.study.reports.report import StageReport
from layoutviz.study.settings import Settings
from layoutviz.study.sweep import THREADS, SweepRow, Value, parse_values, points, with_values
from layoutviz.targets.catalogue import target_names

_NOTHING = "(nothing)"
_NARROWEST = 60  # pixels
_MOST_TICKS = 12
_LETTERS_FOR_ONE_ROW = 110
_REACH = 8  # a parameter's first range goes this far either way


def _describe(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _ticks(values: list[Value]) -> list[list[tuple[int, str]]]:
    ticks = [(position, str(value)) for position, value in enumerate(values)]
    return [ticks[:: math.ceil(len(values) / _MOST_TICKS)]]


class SweepFigure(Figure):
    """A curve over one setting, or a map over two. The values are evenly spaced, whatever they are.

    A click sends `picked` with each setting's value.
    """

    def __init__(self) -> None:
        super().__init__()
        self.caption = Caption()
        self.ci.addItem(self.caption, 0, 0)
        self.plot = add_plot(self.ci, 1, 0)
        self.plot.vb.setBorder(pg.mkPen(FAINT_INK))
        self.plot.getAxis("left").setWidth(110)
        blue = GROUP_COLOURS[0]
        self.curve = self.plot.plot(
            pen=pg.mkPen(blue, width=2), symbol="o", symbolSize=7, symbolBrush=blue, symbolPen=None, connect="finite"
        )
        self.image = pg.ImageItem()
        self.plot.addItem(self.image)
        self.bar = pg.ColorBarItem(colorMap="viridis", interactive=False, width=14, colorMapMenu=False)
        self.bar.setMenuEnabled(False)
        self.bar.ctrlMenu.setParent(self, Qt.WindowType.Popup)  # so that it goes with the figure
        self.bar.getAxis("bottom").setHeight(40)
        self.bar.setImageItem(self.image)
        self.ci.addItem(self.bar, 1, 1)
        self._axes: dict[str, list[Value]] = {}
        self._figures: Array = np.zeros((1, 0))
        self._name = ""
        self.show_sweep({}, self._figures, "")

    def show_sweep(self, axes: dict[str, list[Value]], figures: Array, name: str) -> None:
        """Draws the figures, which have a row for each value of the second setting, and NaN where none is known."""
        self._axes, self._figures, self._name = axes, figures, name
        finite, is_map = figures[np.isfinite(figures)], len(axes) == 2
        self.plot.setVisible(bool(axes))
        self.curve.setVisible(not is_map and finite.size > 0)
        for item in (self.image, self.bar):
            item.setVisible(is_map and finite.size > 0)
        if not axes:
            self.caption.show_text("Choose what to vary, and press Run.")
            return
        self.caption.show_text("after the ticked passes. Click a point to apply it.", name)
        names, values = list(axes), list(axes.values())
        self.plot.setLabel("bottom", html.escape(names[0]))
        self.plot.setLabel("left", html.escape(names[1]) if is_map else name)
        self.plot.getAxis("bottom").setTicks(_ticks(values[0]))
        self.plot.getAxis("left").setTicks(_ticks(values[1]) if is_map else None)
        (rows, columns), top = figures.shape, max(finite.max(initial=0), 1)
        self.plot.setRange(xRange=(-0.5, columns - 0.5), yRange=(-0.5, rows - 0.5) if is_map else (0, 1.08 * top))
        if is_map and finite.size:
            self.image.setImage(figures, autoLevels=False)
            self.image.setRect(-0.5, -0.5, columns, rows)
            low = min(finite.min(), top * 0.99)
            self.bar.setLevels((low, top))
            self.bar.axis.setTicks([[(level, f"{level:,.0f}") for level in np.linspace(low, top, 4)]])
            self.bar.axis.setStyle(hideOverlappingLabels=False)
            self.bar.axis.setWidth(14 + 9 * len(f"{top:,.0f}"))
        elif finite.size:
            self.curve.setData(np.arange(columns), figures[0])

    def _point_at(self, position: QPointF) -> tuple[dict[str, Value], float] | None:
        """Returns the settings' values and the figure at the nearest point, or None outside the plot."""
        if not (self._axes and self.plot.vb.sceneBoundingRect().contains(position)):
            return None
        point, (rows, columns) = self.plot.vb.mapSceneToView(position), self._figures.shape
        row, column = min(max(round(point.y()), 0), rows - 1), min(max(round(point.x()), 0), columns - 1)
        values = {name: axis[index] for (name, axis), index in zip(self._axes.items(), (column, row), strict=False)}
        return values, float(self._figures[row, column])

    def on_hover(self, position: QPointF) -> None:
        if point := self._point_at(position):
            values, figure = point
            result = f"{self._name} {figure:,.0f}" if np.isfinite(figure) else "no result"
            self.hovered.emit(f"{_describe(values)}: {result}")

    def on_click(self, position: QPointF) -> None:
        if point := self._point_at(position):
            self.picked.emit(point[0])


def _first_range(option: Option) -> str:
    if option.choices or isinstance(option.default, bool):
        return ",".join(option.choices or ("true", "false"))
    if not isinstance(option.default, int):
        return spelt(option.default)
    span = f"{option.minimum}:{min(option.slider_end, option.minimum + 2 * _REACH * option.step)}"
    return f"{span}:{option.step}" if option.step > 1 else span


def _first_ranges(snapshot: Snapshot) -> dict[str, str]:
    """Returns the settings that can be varied, each with the text of some values to start from."""
    ranges = {}
    if snapshot.results and snapshot.results.can_vary_threads:
        ranges[THREADS] = "1:8"
    if not snapshot.capture_note:  # a capture's arguments are fixed
        for parameter in snapshot.parameters or ():
            name, value = parameter.name, parameter.value
            ranges[name] = f"{max(value - _REACH, 1)}:{value + _REACH}" if isinstance(value, int) else str(value)
    for form in snapshot.forms or ():
        for option in sorted(form.options, key=lambda option: not option.implies):
            ranges[f"{form.row.name}:{option.name}"] = _first_range(option)
    return ranges | {"target": ",".join(target_names())}


def _figures(stage: StageReport, *, has_threads: bool = True) -> dict[str, float]:
    """Returns what can be drawn, by its name in the Show box."""
    figures = {
        "cost": float(stage.cost or 0),
        "cost per 1,000 accesses": 1000 * (stage.cost or 0) / max(stage.loads + stage.stores, 1),
    }
    for level in stage.levels:
        figures |= {f"{level.name} misses": level.misses, f"{level.name} conflict misses": level.conflict or 0}
        if has_threads:
            figures[f"{level.name} coherence misses"] = level.coherence or 0
    return figures


def _refill(box: QComboBox, items: list[str], default: str, *, anew: bool) -> None:
    """Gives the box these items. It keeps its choice if it can, unless `anew`; only a new choice sends a signal."""
    if not anew and items == [box.itemText(index) for index in range(box.count())]:
        return
    current = box.currentText()
    keeps_choice = current in items and not anew
    with QSignalBlocker(box):
        box.clear()
        box.addItems(items)
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0))
        box.setCurrentIndex(items.index(current) if keeps_choice else -1)
    if not keeps_choice:
        box.setCurrentIndex(items.index(default) if default in items else 0)


class SweepView(QWidget):
    """Chooses what to vary, runs the points on workers of their own, and draws each as it comes."""

    def __init__(self) -> None:
        super().__init__()
        self._settings: Settings | None = None
        self._first_ranges: dict[str, str] = {}
        self._can_vary_threads = False
        self._axes: dict[str, list[Value]] = {}  # of the sweep that is drawn
        self._rows: list[SweepRow] = []
        self.figure, self.runner = SweepFigure(), JobRunner(self)
        self.names: list[QComboBox] = []
        self.values: list[QLineEdit] = []
        self.button = push_button("Run", self._start_or_cancel)
        self.shown = narrow_combo_box("Show", 13)
        self.shown.setMinimumWidth(_NARROWEST)
        first_row = row_of(*self._add_axis("Vary"))
        second_row = row_of(*self._add_axis("and"), self.button, plain_label("Show"), self.shown)
        self._controls = row_of(first_row, second_row, margins=(4, 4, 4, 0))
        self.progress = QProgressBar(format="%v of %m")
        self.progress.hide()
        self.message = InkLabel(ink=WORSE, wrap=True)
        self.message.hide()
        # A veil on the figure itself would be inverted with it in the dark theme.
        holder = widget_with(column_of(self.figure, margins=NO_MARGINS))
        self.setLayout(column_of(self._controls, self.progress, self.message, (holder, 1), margins=NO_MARGINS))
        self.veil = Veil(holder, "Out of date: the settings or the file have changed. Press Run.")
        self.shown.currentTextChanged.connect(self._draw)
        self.runner.answered.connect(self._add)
        self.runner.finished.connect(self._finished)

    def _add_axis(self, label: str) -> list[QWidget]:
        """Returns the controls that choose one setting and its values."""
        name, values = narrow_combo_box(label, 13), QLineEdit()
        name.setMinimumWidth(_NARROWEST)
        name.currentTextChanged.connect(lambda chosen: values.setText(self._first_ranges.get(chosen, "")))
        values.setToolTip(tooltip("FIRST:LAST, FIRST:LAST:STEP, or a,b,c"))
        values.setAccessibleName(f"{label}: values")
        values.setMinimumWidth(_NARROWEST)
        values.returnPressed.connect(self._start)
        self.names.append(name)
        self.values.append(values)
        return [plain_label(label), name, values]

    def resizeEvent(self, _: object) -> None:
        is_wide = self.width() >= _LETTERS_FOR_ONE_ROW * digit_width(self)
        self._controls.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)

    def follow(self, snapshot: Snapshot) -> None:
        """Offers what can be varied in this answer. The drawn sweep goes if the file or the function is another."""
        assert snapshot.results
        old, new = self._settings, snapshot.results.settings
        self._settings, self._first_ranges = new, _first_ranges(snapshot)
        self._can_vary_threads = snapshot.results.can_vary_threads
        is_other_code = old is None or (old.file, old.function) != (new.file, new.function)
        if is_other_code:
            self.runner.stop()
            self._axes, self._rows = {}, []
            self.message.hide()
            self.veil.holds_for(None)
            self._draw()
        self.veil.follow(self._unswept(new))
        names = list(self._first_ranges)
        figures = list(_figures(snapshot.results.report.after, has_threads=snapshot.threads is not None))
        _refill(self.names[0], names, names[0], anew=is_other_code)
        _refill(self.names[1], [_NOTHING, *names], _NOTHING, anew=is_other_code)
        _refill(self.shown, figures, f"{snapshot.results.scene.level.name} misses", anew=is_other_code)

    def _unswept(self, settings: Settings) -> Settings:
        """Returns the settings with the swept ones at their first values, so that applying a point changes nothing."""
        firsts = {name: values[0] for name, values in self._axes.items()}
        with suppress(LayoutvizError):  # such as 0 threads; that point's row has said so
            return with_values(settings, firsts, varies_threads=self._can_vary_threads)
        return settings

    def _start_or_cancel(self) -> None:
        if self.runner.running:
            self.runner.stop()
        else:
            self._start()

    def _start(self) -> None:
        assert self._settings
        chosen = [(name.currentText(), values.text()) for name, values in zip(self.names, self.values, strict=True)]
        try:
            if chosen[0][0] == chosen[1][0]:
                raise UsageError("choose two different settings")
            axes = {name: parse_values(name, text) for name, text in chosen if name != _NOTHING}
            jobs = points(self._settings, axes, classify=True)
        except LayoutvizError as error:
            show_or_hide(self.message, str(error))
            return
        self.runner.start(jobs)
        self._axes, self._rows = axes, []
        self.veil.follow(self._unswept(self._settings))
        self.veil.holds_for(self._unswept(self._settings))
        show_or_hide(self.message, "")
        self.button.setText("Cancel")
        self.progress.setRange(0, len(jobs))
        self.progress.setValue(0)
        self.progress.show()
        self._draw()

    def _add(self, row: SweepRow) -> None:
        self._rows.append(row)
        self.progress.setValue(len(self._rows))
        idle = row.report.idle_loops if row.report else None
        if problem := row.error or (idle and idle.message):
            show_or_hide(self.message, f"{_describe(row.values)}: {for_window(problem)}")
        self._draw()

    def _finished(self) -> None:
        self.button.setText("Run")
        self.progress.hide()
        if len(self._rows) < self.progress.maximum():
            show_or_hide(self.message, f"Stopped after {len(self._rows):,} of {self.progress.maximum():,} points.")

    def _draw(self) -> None:
        shown = self.shown.currentText()
        axes = list(reversed(self._axes.items()))  # the first setting runs along a row
        figures = np.full([len(values) for _, values in axes], np.nan)
        for row in self._rows:
            if row.report and not row.report.idle_loops:
                index = tuple(values.index(row.values[name]) for name, values in axes)
                figures[index] = _figures(row.report.after).get(shown, np.nan)
        self.figure.show_sweep(self._axes, np.atleast_2d(figures), shown)
