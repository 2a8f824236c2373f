"""The Sweep tab: it varies one or two settings, and draws a figure against them as a curve or a map."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from itertools import islice, product
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QBoxLayout, QComboBox, QLineEdit, QProgressBar, QWidget

from layoutviz.errors import LayoutvizError, UsageError
from layoutviz.gui.results.sweep_figure import SweepFigure, describe_point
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
    wrapping_label,
)
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.veil import Veil
from layoutviz.readers.macros import Macro, whole_number
from layoutviz.study.live.snapshot import Results, Snapshot
from layoutviz.study.live.wording import for_window
from layoutviz.study.reports.report import StageReport
from layoutviz.study.settings import Settings
from layoutviz.study.sweep import THREADS, SweepRow, Value, parse_values, points, with_values
from layoutviz.study.sweep.axes import MACRO_PREFIX, TARGET, macros_for
from layoutviz.study.sweep.ranges import (
    FirstRange,
    like_targets,
    round_geometry,
    round_macro,
    round_number,
    round_option,
    round_threads,
)
from layoutviz.study.sweep.running import flat_macro_warnings

_NOTHING = "(nothing)"
_NARROWEST = 60  # pixels
_LETTERS_FOR_ONE_ROW = 130
_MOST_FILES_SCANNED = 60  # for macros, of an input of several files
_MOST_POINTS_TRIED = 50
_MOST_MACROS = 40  # of each kind in the list


def _macros_of(snapshot: Snapshot, settings: Settings) -> dict[str, Macro]:
    """Finding the files of a database or a folder would stall the window, so there it takes the worker's list."""
    if settings.has_several_files:
        return macros_for(settings, map(Path, snapshot.project_files[:_MOST_FILES_SCANNED]))
    return macros_for(settings)


def _macro_ranges(macros: list[Macro]) -> dict[str, FirstRange]:
    return {MACRO_PREFIX + macro.name: round_macro(macro) for macro in macros[:_MOST_MACROS]}


def _first_ranges(snapshot: Snapshot, results: Results, macros: Mapping[str, Macro]) -> dict[str, FirstRange]:
    """Returns the settings that can be varied, in the order of the list, each with values to start from."""
    ranges = {}
    if results.can_vary_threads and snapshot.threads:
        ranges[THREADS] = round_threads(snapshot.threads)
    if not snapshot.capture_note:  # a capture's arguments are fixed
        ranges |= {parameter.name: round_number(parameter.value) for parameter in snapshot.parameters or ()}
    ranges |= _macro_ranges([macro for macro in macros.values() if macro.is_settable])
    for level in results.scene.target.caches:
        ranges |= round_geometry(level)
    ranges[TARGET] = FirstRange("", results.scene.target.name)  # listing the others waits until it is chosen
    for form in sorted(snapshot.forms or (), key=lambda form: not form.row.enabled):
        for option in sorted(form.options, key=lambda option: not option.implies):
            ranges[f"{form.row.name}:{option.name}"] = round_option(option, form.all_values[option.name])
    # One looks for a size that the source defines outright, too. Running it tells how to make it settable.
    others = [macro for macro in macros.values() if not macro.is_settable and whole_number(macro.values[0])]
    return ranges | _macro_ranges(others)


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
        self._results: Results | None = None
        self._macros: dict[str, Macro] = {}
        self._first_ranges: dict[str, FirstRange] = {}
        self._axes: dict[str, list[Value]] = {}  # of the sweep that is drawn
        self._rows: list[SweepRow] = []
        self.figure, self.runner = SweepFigure(), JobRunner(self)
        self.names: list[QComboBox] = []
        self.values: list[QLineEdit] = []
        self.button = push_button("Run", self._start_or_cancel)
        self.shown = narrow_combo_box("Show", 13)
        self.shown.setMinimumWidth(_NARROWEST)
        first_row = row_of(*self._add_axis("Vary"), self.button)
        second_row = row_of(*self._add_axis("and"), plain_label("Show"), self.shown)
        self._controls = row_of(first_row, second_row, margins=(4, 4, 4, 0))
        self.progress = QProgressBar(format="%v of %m")
        self.progress.hide()
        self.message = wrapping_label(WORSE)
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
        name.setMaxVisibleItems(24)
        name.currentTextChanged.connect(lambda chosen: values.setText(self._first_values(chosen)))
        values.setToolTip(tooltip("FIRST:LAST, FIRST:LAST:STEP, or a,b,c"))
        values.setAccessibleName(f"{label}: values")
        values.setMinimumWidth(_NARROWEST)
        values.returnPressed.connect(self._start)
        self.names.append(name)
        self.values.append(values)
        return [plain_label(label), name, values]

    def _first_values(self, name: str) -> str:
        if name == TARGET and self._results:
            return like_targets(self._results.scene.target).values
        return self._first_ranges[name].values if name in self._first_ranges else ""

    def resizeEvent(self, _: object) -> None:
        is_wide = self.width() >= _LETTERS_FOR_ONE_ROW * digit_width(self)
        self._controls.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)

    def follow(self, snapshot: Snapshot) -> None:
        """Offers what can be varied in this answer. The drawn sweep goes if the file or the function is another."""
        results, old_ranges = snapshot.results, self._first_ranges
        assert results
        old, new = self._results.settings if self._results else None, results.settings
        self._results, self._macros = results, _macros_of(snapshot, new)
        self._first_ranges = _first_ranges(snapshot, results, self._macros)
        is_other_code = old is None or (old.file, old.function) != (new.file, new.function)
        if is_other_code:
            self.runner.stop()
            self._axes, self._rows = {}, []
            self.message.hide()
            self.veil.holds_for(None)
        self.veil.follow(self._unswept())
        names = list(self._first_ranges)
        figures = list(_figures(results.report.after, has_threads=snapshot.threads is not None))
        _refill(self.names[0], names, names[0], anew=is_other_code)
        _refill(self.names[1], [_NOTHING, *names], _NOTHING, anew=is_other_code)
        _refill(self.shown, figures, f"{results.scene.level.name} misses", anew=is_other_code)
        self._move_ranges(old_ranges)
        if is_other_code or self._axes:
            self._draw()

    def _move_ranges(self, old_ranges: Mapping[str, FirstRange]) -> None:
        """Has each range follow its setting's present value, unless the user has typed it or it is the one drawn."""
        for box, field in zip(self.names, self.values, strict=True):
            name = box.currentText()
            is_untouched = name in old_ranges and field.text() == old_ranges[name].values
            if is_untouched and name not in self._axes and old_ranges[name] != self._first_ranges[name]:
                field.setText(self._first_values(name))

    def _unswept(self) -> Settings:
        """Returns the settings with the swept ones at valid values of theirs, so applying a point changes nothing."""
        results = self._results
        assert results
        for values in islice(product(*self._axes.values()), _MOST_POINTS_TRIED):
            point = dict(zip(self._axes, values, strict=True))
            with suppress(LayoutvizError):  # such as 0 threads; that point's row has said so
                return with_values(
                    results.settings, point, varies_threads=results.can_vary_threads, target=results.scene.target
                )
        return results.settings

    def _start_or_cancel(self) -> None:
        if self.runner.running:
            self.runner.stop()
        else:
            self._start()

    def _start(self) -> None:
        assert self._results
        settings = self._results.settings
        chosen = [(name.currentText(), values.text()) for name, values in zip(self.names, self.values, strict=True)]
        try:
            if chosen[0][0] == chosen[1][0]:
                raise UsageError("choose two different settings")
            axes = {name: parse_values(name, text) for name, text in chosen if name != _NOTHING}
            jobs = points(settings, axes, classify=True, macros=self._macros)
        except LayoutvizError as error:
            show_or_hide(self.message, str(error))
            return
        self.runner.start(jobs)
        self._axes, self._rows = axes, []
        self.veil.follow(self._unswept())
        self.veil.holds_for(self._unswept())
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
            show_or_hide(self.message, f"{describe_point(row.values)}: {for_window(problem)}")
        self._draw()

    def _finished(self) -> None:
        self.button.setText("Run")
        self.progress.hide()
        if len(self._rows) < self.progress.maximum():
            show_or_hide(self.message, f"Stopped after {len(self._rows):,} of {self.progress.maximum():,} points.")
        elif warnings := flat_macro_warnings(self._axes, self._rows, self._macros):
            show_or_hide(self.message, f"{warnings[0]}.")

    def _draw(self) -> None:
        shown = self.shown.currentText()
        axes = list(reversed(self._axes.items()))  # the first setting runs along a row
        figures = np.full([len(values) for _, values in axes], np.nan)
        for row in self._rows:
            if row.report and not row.report.idle_loops:
                index = tuple(values.index(row.values[name]) for name, values in axes)
                figures[index] = _figures(row.report.after).get(shown, np.nan)
        self.figure.show_sweep(self._axes, np.atleast_2d(figures), shown)
        self.figure.ring_present({name: first.present for name, first in self._first_ranges.items()})
