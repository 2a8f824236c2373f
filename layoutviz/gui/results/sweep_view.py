"""Chooses, runs and cancels a sweep."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from layoutviz.errors import LayoutvizError, UsageError
from layoutviz.gui.results.sweep_figure import SweepFigure
from layoutviz.gui.widgets.controls import plain_label, tooltip
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.gui.widgets.veil import Veil
from layoutviz.pipeline.options import spelt
from layoutviz.study.live.snapshot import Snapshot
from layoutviz.study.reports.report import StageReport
from layoutviz.study.settings import Settings
from layoutviz.study.sweep import Point, Row, Value, parse_values, points
from layoutviz.targets.catalogue import target_names

_NOTHING = "(nothing)"
_NARROWEST = 60
_LETTERS_FOR_ONE_ROW = 110
_REACH = 8  # a parameter's first range goes this far either way


def _first_ranges(snapshot: Snapshot) -> dict[str, str]:
    """What can be varied, each with values to start from."""
    found = {
        parameter.name: f"{max(parameter.value - _REACH, 1)}:{parameter.value + _REACH}"
        if isinstance(parameter.value, int)
        else str(parameter.value)
        for parameter in snapshot.parameters or ()
    }
    for form in snapshot.forms or ():
        for option in sorted(form.options, key=lambda option: not option.implies):
            if option.choices or isinstance(option.default, bool):
                values = ",".join(option.choices or ("true", "false"))
            elif isinstance(option.default, int):
                values = (
                    f"{option.minimum}:{min(option.slider_end, option.minimum + 2 * _REACH * option.step)}"
                    + f":{option.step}" * (option.step > 1)
                )
            else:
                values = spelt(option.default)
            found[f"{form.row.name}:{option.name}"] = values
    return found | {"target": ",".join(target_names())}


def _figures(stage: StageReport) -> dict[str, float]:
    found = {
        "cost": float(stage.cost or 0),
        "cost per 1,000 accesses": 1000 * (stage.cost or 0) / max(stage.loads + stage.stores, 1),
    }
    for level in stage.levels:
        found |= {f"{level.name} misses": level.misses, f"{level.name} conflict misses": level.conflict or 0}
    return found


class SweepView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.figure, self.runner = SweepFigure(), JobRunner(self)
        self.names, self.values = [QComboBox(), QComboBox()], [QLineEdit(), QLineEdit()]
        self.shown, self.button, self.progress, self.message = (
            QComboBox(),
            QPushButton("Run"),
            QProgressBar(),
            InkLabel(ink=WORSE),
        )
        self.message.setWordWrap(True)
        self.progress.setFormat("%v of %m")
        self._ranges: dict[str, str] = {}
        self._settings: Settings | None = None
        self._axes: dict[str, list[Value]] = {}
        self._rows: list[Row] = []
        widget: QWidget
        rows = QHBoxLayout(), QHBoxLayout()
        self._controls = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._controls.setContentsMargins(4, 4, 4, 0)
        for text, name, values, row in zip(("Vary", "and"), self.names, self.values, rows, strict=True):
            self._controls.addLayout(row)
            values.setToolTip(tooltip("FIRST:LAST, FIRST:LAST:STEP, or a,b,c"))
            name.setAccessibleName(text)
            values.setAccessibleName(f"{text}: values")
            values.setMinimumWidth(_NARROWEST)
            values.returnPressed.connect(self._start)
            name.currentTextChanged.connect(lambda chosen, values=values: values.setText(self._ranges.get(chosen, "")))
            for widget in (plain_label(text), name, values):
                row.addWidget(widget)
        for box in (*self.names, self.shown):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(13)
            box.setMinimumWidth(_NARROWEST)
        self.shown.setAccessibleName("Show")
        for widget in (self.button, plain_label("Show"), self.shown):
            rows[1].addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(self._controls)
        for widget in (self.progress, self.message):
            column.addWidget(widget)
            widget.hide()
        holder = QWidget()  # a veil on the figure itself would be turned over with it in the dark theme
        inside = QVBoxLayout(holder)
        inside.setContentsMargins(0, 0, 0, 0)
        inside.addWidget(self.figure)
        column.addWidget(holder, 1)
        self.veil = Veil(holder, "Out of date: the settings or the file have changed. Press Run.")
        self.button.clicked.connect(lambda: self.runner.stop() if self.runner.running else self._start())
        self.shown.currentTextChanged.connect(self._draw)
        self.runner.answered.connect(self._add)
        self.runner.finished.connect(self._finished)

    def resizeEvent(self, _: object) -> None:
        is_wide = self.width() >= _LETTERS_FOR_ONE_ROW * self.fontMetrics().horizontalAdvance("0")
        self._controls.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)

    def follow(self, snapshot: Snapshot) -> None:
        assert snapshot.results
        old, new = self._settings, snapshot.results.settings
        self._settings, self._ranges = new, _first_ranges(snapshot)
        is_other_code = old is None or (old.file, old.function) != (new.file, new.function)
        if is_other_code:
            self.runner.stop()
            self._axes, self._rows = {}, []
            self.message.hide()
            self.veil.holds_for(None)
            self._draw()
        self.veil.follow(self._unswept(new))
        figures = list(_figures(snapshot.results.report.after))
        for box, items in zip(
            (*self.names, self.shown), (list(self._ranges), [_NOTHING, *self._ranges], figures), strict=True
        ):
            current = box.currentText()
            if is_other_code or items != [box.itemText(index) for index in range(box.count())]:
                keeps = current in items and not is_other_code
                with QSignalBlocker(box):
                    box.clear()
                    box.addItems(items)
                    box.view().setMinimumWidth(box.view().sizeHintForColumn(0))
                    box.setCurrentIndex(items.index(current) if keeps else -1)
                if not keeps:
                    box.setCurrentText(f"{snapshot.results.scene.level.name} misses" if box is self.shown else items[0])
                    box.setCurrentIndex(max(box.currentIndex(), 0))

    def _unswept(self, settings: Settings) -> Settings:
        """What the curve depends on. Applying one of its points leaves this as it is."""
        return Point(settings, {name: values[0] for name, values in self._axes.items()}).applied

    def _start(self) -> None:
        assert self._settings
        chosen = [(name.currentText(), values.text()) for name, values in zip(self.names, self.values, strict=True)]
        try:
            if chosen[0][0] == chosen[1][0]:
                raise UsageError("choose two different settings")
            axes = {name: parse_values(name, text) for name, text in chosen if name != _NOTHING}
            jobs = points(self._settings, axes, classify=True)
        except LayoutvizError as error:
            self._complain(str(error))
            return
        self.runner.start(jobs)
        self._axes, self._rows = axes, []
        self.veil.follow(self._unswept(self._settings))
        self.veil.holds_for(self._unswept(self._settings))
        self._complain("")
        self.button.setText("Cancel")
        self.progress.setRange(0, len(jobs))
        self.progress.setValue(0)
        self.progress.show()
        self._draw()

    def _complain(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def _add(self, row: Row) -> None:
        self._rows.append(row)
        self.progress.setValue(len(self._rows))
        idle = row.report.idle_loops if row.report else None
        if problem := row.error or (idle and idle.message):
            self._complain(f"{', '.join(f'{name} = {value}' for name, value in row.values.items())}: {problem}")
        self._draw()

    def _finished(self) -> None:
        self.button.setText("Run")
        self.progress.hide()
        if len(self._rows) < self.progress.maximum():
            self._complain(f"Stopped after {len(self._rows):,} of {self.progress.maximum():,} points.")

    def _draw(self) -> None:
        name, axes = self.shown.currentText(), list(self._axes.items())
        figures = np.full([len(values) for _, values in reversed(axes)], np.nan)
        for row in self._rows:
            if row.report and not row.report.idle_loops:
                figures[tuple(values.index(row.values[key]) for key, values in reversed(axes))] = _figures(
                    row.report.after
                ).get(name, np.nan)
        self.figure.show_sweep(self._axes, np.atleast_2d(figures), name)
