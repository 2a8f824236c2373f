"""The main window: it turns edits into requests, and shows the snapshots that answer them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QScrollArea,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from layoutviz.engine.launch import Launch
from layoutviz.errors import LayoutvizError
from layoutviz.gui.answers import Answers
from layoutviz.gui.chooser_bar import ChooserBar
from layoutviz.gui.controls import plain_label
from layoutviz.gui.gallery import Gallery
from layoutviz.gui.launch_panel import LaunchPanel
from layoutviz.gui.menus import Menus
from layoutviz.gui.parameters_panel import ParametersPanel
from layoutviz.gui.pipeline_panel import PipelinePanel
from layoutviz.gui.results_view import ResultsView
from layoutviz.gui.status import Status
from layoutviz.plugin.options import parse_pass_text
from layoutviz.readers.examples import EXAMPLE_PREFIX, examples
from layoutviz.study.request_views import Pick
from layoutviz.study.settings import Settings, parse_number
from layoutviz.study.snapshot import PassRow, Request, Snapshot
from layoutviz.study.sweep import Point, Value
from layoutviz.study.worker import Worker

_PAINT_MILLISECONDS = 60
_FROM_THE_START: dict[str, Any] = {
    "first_window": 0,
    "merge_start": None,
    "access": None,
    "local_pick": Pick(),
    "global_pick": Pick(),
}


def _ticked(passes: Sequence[str]) -> tuple[PassRow, ...]:
    return tuple(PassRow(name, True, given) for name, given in map(parse_pass_text, passes))


def _given_launch(snapshot: Snapshot) -> Launch | None:
    """For one that was refused, so that it can be corrected."""
    grid, block = snapshot.request.settings.grid, snapshot.request.settings.block
    return Launch(grid or Launch.grid, block or Launch.block) if grid or block else None


class MainWindow(QMainWindow):
    settled = Signal()  # the screen has its last answer to the latest edit

    def __init__(self, worker: Worker[Snapshot] | None = None) -> None:
        super().__init__()
        self.request: Request | None = None  # the latest
        self._readable: Request | None = None  # the latest whose file could be read
        self._opening = False
        self.gallery, self.view, self.choices = Gallery(), ResultsView(), ChooserBar()
        self.pipeline, self.parameters, self.launch = PipelinePanel(), ParametersPanel(), LaunchPanel()
        self.status = Status()
        self.answers = Answers(
            self, worker or Worker(), self.status, lambda: self.view.backlog.catch_up() or self.choices.read_a_target()
        )
        self.answers.on_the_way.connect(self._show_step)
        self.answers.answered.connect(self._show)
        self.answers.settled.connect(self.settled)
        self._build_centre()
        self._build_dock()
        self._build_bars()
        self.gallery.chosen.connect(self.open)
        self.pipeline.edited.connect(lambda: self._edit(rows=self.pipeline.rows))
        self.parameters.edited.connect(self._set_argument)
        self.launch.edited.connect(lambda changes: self._edit_settings(**changes))
        self.launch.refused.connect(self._complain)
        self.view.landing_ended.connect(lambda: self._edit() if self.answers.is_open else None)
        self.choices.function_chosen.connect(
            lambda name: self._edit_settings(function=name, args={}, place={}, data={})
        )
        self.choices.target_chosen.connect(lambda name: self._edit_settings(target=name, caches=()))
        self.choices.level_chosen.connect(lambda name: self._edit(level=name, window=None, first_window=0))
        self.view.view_edited.connect(lambda name, value: self._edit(**{name: value}))
        self.view.hovered.connect(self.statusBar().showMessage)
        self.view.advice.applied.connect(lambda passes: self._edit(rows=self._rows_with(passes)))
        self.view.sweep.figure.picked.connect(self._apply_point)
        self.setAcceptDrops(True)
        self.setWindowTitle("layoutviz")
        self.resize(self.screen().availableSize().boundedTo(QSize(1440, 900)))

    def _build_centre(self) -> None:
        self.banner = plain_label(wrap=True)
        self.banner.setStyleSheet("background: #fde7e4; color: #7d1a13; border: 1px solid #e8a39b; padding: 8px")
        self.banner.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.banner.hide()
        self.pages, self._blank = QStackedWidget(), QWidget()
        for page in (self.gallery, self.view, self._blank):
            self.pages.addWidget(page)
        centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.banner)
        column.addWidget(self.pages, 1)
        self.setCentralWidget(centre)

    def _build_dock(self) -> None:
        contents, scroller = QWidget(), QScrollArea()
        column = QVBoxLayout(contents)
        column.setContentsMargins(6, 4, 4, 4)
        column.addWidget(self.parameters)
        column.addWidget(self.launch)
        column.addWidget(self.pipeline)
        column.addStretch(1)
        scroller.setWidget(contents)
        scroller.setWidgetResizable(True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        scroller.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * 38)
        self.dock = QDockWidget("Arguments and passes")
        self.dock.setFeatures(QDockWidget.DockWidgetFeature.DockWidgetMovable)
        self.dock.setWidget(scroller)
        self.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.dock)
        self.dock.hide()

    def _build_bars(self) -> None:
        self.menus = Menus(self, self.view)
        self.menus.file_chosen.connect(self.open)
        self.menus.reload_asked.connect(self._reload)
        self.menus.failed.connect(self._complain)
        self.choices.insertAction(self.choices.actions()[0], self.menus.opening)
        self.addToolBar(self.choices)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.statusBar().addPermanentWidget(self.status)

    # Edits

    def open(self, file: str | Settings) -> None:
        """A bare name keeps a chosen target of its own kind. An example with no passes given gets its own."""
        settings = file if isinstance(file, Settings) else Settings(file)
        old = self._readable.settings if self._readable and not isinstance(file, Settings) else settings
        carried = old if (old.target, old.caches) != (settings.target, settings.caches) else None
        passes = settings.passes
        for example in examples():
            if settings.file == EXAMPLE_PREFIX + example.name:
                passes = passes or example.passes
                self.view.choose_view(example.view)
        self._opening = self.view.may_land = True
        self.view.forget()
        self.dock.setEnabled(False)  # its controls still belong to the old file
        self._submit(Request(settings, _ticked(passes), carried=carried))

    def show_state(self, settings: Settings, view: str, viewpoint: Mapping[str, Any]) -> None:
        """With exactly these passes ticked, as a lesson or a project asks."""
        self.view.choose_view(view)
        self._opening, self.view.may_land = True, False
        self.view.forget()
        self._submit(Request(settings, _ticked(settings.passes), **viewpoint))

    def _edit(self, **changes: Any) -> None:
        if self.request:
            self._submit(replace(self.request, **changes))

    def _edit_settings(self, **changes: Any) -> None:
        if self.request:
            self._edit(settings=replace(self.request.settings, **changes), **_FROM_THE_START)

    def _set_argument(self, name: str, text: str) -> None:
        assert self.request
        args = {key: value for key, value in self.request.settings.args.items() if key != name}
        try:
            self._edit_settings(args=args | ({name: parse_number(name, text)} if text else {}))
        except LayoutvizError as error:
            self._complain(str(error))

    def _rows_with(self, passes: Sequence[str]) -> tuple[PassRow, ...]:
        """These passes ticked, and the others that are listed not."""
        ticked = _ticked(passes)
        others = (row for row in self.pipeline.rows if all(row.name != own.name for own in ticked))
        return (*ticked, *(replace(row, enabled=False) for row in others))

    def _apply_point(self, values: dict[str, Value]) -> None:
        if self.view.results:
            settings = Point(self.view.results.settings, values).applied
            self._edit(settings=settings, rows=self._rows_with(settings.passes), **_FROM_THE_START)

    def _reload(self) -> None:
        self.view.forget()
        self._edit()

    def _submit(self, request: Request) -> None:
        self.request = replace(request, picture=self.view.picture_source, may_land=self.view.may_land)
        self.answers.ask(self.request)

    # Answers

    def _show_step(self, snapshot: Snapshot) -> None:
        if snapshot.results and not self._opening:
            self._show_results(snapshot)

    def _show(self, snapshot: Snapshot) -> None:
        opening, self._opening = self._opening, False
        if opening:  # filling and painting everything in one go would be a stall
            self.view.setUpdatesEnabled(False)
            QTimer.singleShot(_PAINT_MILLISECONDS, self, partial(self.view.setUpdatesEnabled, True))
        self.dock.setEnabled(True)
        self._complain(snapshot.error)
        if opening and not snapshot.is_readable:  # what was open stays open
            self.request = self._readable
            self._show_exactness(self.view.isEnabled())
            return
        if snapshot.is_readable:
            self.request = self._readable = snapshot.request
            self.setWindowTitle(f"{Path(snapshot.request.settings.file).name} – layoutviz")
            self.dock.show()
        self.choices.show_choices(snapshot)
        if snapshot.parameters is not None:
            self.parameters.show_parameters(snapshot.parameters)
        if snapshot.forms is not None or opening:
            self.pipeline.show_forms(snapshot.forms or [])
            self.launch.show_launch(snapshot.launch or _given_launch(snapshot), snapshot.request.settings.all_groups)
        if snapshot.forms is not None:
            self.request = self._readable = replace(snapshot.request, rows=self.pipeline.rows)
        if snapshot.results:
            self._show_results(snapshot)
        elif opening:
            self.view.results = None
            self.pages.setCurrentWidget(self._blank)
        self.view.setEnabled(snapshot.results is not None)
        self._show_exactness(snapshot.results is not None)

    def _show_results(self, snapshot: Snapshot) -> None:
        assert snapshot.results
        self.pages.setCurrentWidget(self.view)
        self.view.show_results(snapshot.results)
        self.view.backlog.fill(self.view.sweep, partial(self.view.sweep.follow, snapshot))
        self.status.show_quality(snapshot.results)

    def _show_exactness(self, is_current: bool) -> None:
        self.status.show_quality(self.view.results, is_current=is_current)
        self.menus.enable_exports(bool(self.view.results))

    def _complain(self, message: str) -> None:
        self.banner.setText(message)
        self.banner.setVisible(bool(message))

    # Events

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.answers.close()
        self.view.stop()
        super().closeEvent(event)
