"""The main window: it turns edits into requests, and shows the snapshots that answer them."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from layoutviz.engine.kernel.launch import Launch
from layoutviz.errors import LayoutvizError
from layoutviz.gui.inputs.cache_editor import CacheEditor
from layoutviz.gui.inputs.chooser_bar import ChooserBar
from layoutviz.gui.inputs.editor import Editor
from layoutviz.gui.inputs.launch_panel import LaunchPanel
from layoutviz.gui.inputs.objects_panel import ObjectsPanel
from layoutviz.gui.inputs.parameters_panel import ParametersPanel
from layoutviz.gui.inputs.pipeline_panel import PipelinePanel
from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.shell import edits
from layoutviz.gui.shell.answers import Answers
from layoutviz.gui.shell.docks import Docks
from layoutviz.gui.shell.gallery import Gallery
from layoutviz.gui.shell.keeping import Keeping
from layoutviz.gui.shell.lesson_panel import LessonPanel
from layoutviz.gui.shell.menus import Menus
from layoutviz.gui.shell.pinned import Pinned
from layoutviz.gui.shell.plugin_manager import PluginManager
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.shell.sharing import Sharing, viewpoint_of
from layoutviz.gui.shell.status import Status
from layoutviz.gui.views.pictures import name_of
from layoutviz.gui.widgets.notice import Notice
from layoutviz.gui.widgets.veil import WORKING
from layoutviz.study.live.document import Document
from layoutviz.study.live.snapshot import Request, Snapshot
from layoutviz.study.live.worker import Worker
from layoutviz.study.projects.opening import opening_state
from layoutviz.study.projects.storing import Project
from layoutviz.study.settings import Settings
from layoutviz.study.sweep import Point, Value
from layoutviz.study.teaching.lessons import Lesson, is_lesson, read_lesson

_PAINT_MILLISECONDS = 60


def _given_launch(snapshot: Snapshot) -> Launch | None:
    """For one that was refused, so that it can be corrected."""
    grid, block = snapshot.request.settings.grid, snapshot.request.settings.block
    return Launch(grid or Launch.grid, block or Launch.block) if grid or block else None


class MainWindow(QMainWindow):
    settled = Signal()  # the screen has its last answer to the latest edit

    def __init__(self, worker: Worker[Snapshot] | None = None) -> None:
        super().__init__()
        self.document: Document | None = None
        self._previous: Document | None = None  # it comes back if the one being opened cannot be read
        self._opening = self.has_lesson = False
        self._keeps_banner = False  # it is about another file, and stays until the next edit
        self._opened_as: tuple[str | None, Lesson | None] = None, None  # for the recent files, and for the lesson panel
        self.preferences, self.status = Preferences(), Status()
        self.gallery, self.view, self.choices = Gallery(), ResultsView(), ChooserBar()
        self.pipeline, self.parameters, self.launch = PipelinePanel(), ParametersPanel(), LaunchPanel()
        self.objects, self.editor, self.lesson, self.pinned = ObjectsPanel(), Editor(), LessonPanel(), Pinned()
        self.banner, self.notice = Notice("#7d1a13", "#fde7e4"), Notice("#4d3a00", "#fff3c4")
        self.answers = Answers(
            self, worker or Worker(), self.status, lambda: self.view.backlog.catch_up() or self.choices.read_a_target()
        )
        self.caches = CacheEditor(self, lambda: self.project.settings)
        self.sharing, self.keeping = Sharing(self, self.view), Keeping(self)
        self.plugins = PluginManager(self)
        self._build_centre()
        self.addToolBar(self.choices)
        self.docks = Docks(self)
        self.menus = Menus(self)
        self.choices.add_actions(self.menus.actions)
        self.statusBar().addPermanentWidget(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setWindowIcon(QIcon(str(files("layoutviz_data") / "icon.svg")))
        self.setAcceptDrops(True)
        self._connect()
        self.show_document()
        self.gallery.show_recent(self.preferences.recent)

    def _build_centre(self) -> None:
        self.pages, self._blank = QStackedWidget(), QWidget()
        for page in (self.gallery, self.view, self._blank):
            self.pages.addWidget(page)
        centre = QWidget()
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for part in (self.notice, self.banner, self.pages):
            column.addWidget(part, part is self.pages)
        self.setCentralWidget(centre)

    def _connect(self) -> None:
        self.answers.on_the_way.connect(self._show_step)
        self.answers.answered.connect(self._show)
        self.answers.overdue.connect(partial(self._mark_out_of_date, WORKING))
        self.answers.settled.connect(self.settled)
        for signal in (self.gallery.chosen, self.lesson.chosen):
            signal.connect(self.keeping.open)
        self.gallery.open_asked.connect(self.keeping.ask_for_file)
        self.plugins.reloaded.connect(self._restart_work)
        self.lesson.asked.connect(self.show_state)
        self.pipeline.edited.connect(self._set_rows)
        self.parameters.edited.connect(partial(self._set_number, "args"))
        self.objects.edited.connect(partial(self._set_number, "place"))
        self.launch.edited.connect(lambda changes: self.edit_settings("the launch", **changes))
        self.editor.edited.connect(self._set_text)
        self.caches.edited.connect(lambda caches: self.edit_settings("the caches", caches=caches))
        for signal in (self.choices.target_chosen, self.caches.saved):
            signal.connect(lambda name: self.edit_settings("the target", target=name, caches=()))
        self.choices.function_chosen.connect(self._set_function)
        self.choices.level_chosen.connect(lambda name: self._edit("the level", **edits.of_view("level", name)))
        self.view.landing_ended.connect(lambda: self.restore() if self.answers.is_open else None)
        self.view.view_edited.connect(self._set_view)
        self.view.advice.applied.connect(self._apply_passes)
        self.view.sweep.figure.picked.connect(self._apply_point)
        for signal in (self.launch.refused, self.sharing.failed):
            signal.connect(self.complain)
        for signal in (self.view.hovered, self.sharing.said):
            signal.connect(self.statusBar().showMessage)

    @property
    def request(self) -> Request | None:
        return self.document.request if self.document else None

    @property
    def project(self) -> Project:
        assert self.document
        request = self.document.request
        return Project(
            request.settings, request.rows, self.view.view_name, viewpoint_of(request), self.document.project
        )

    # Opening

    def open(self, file: str | Settings, view: str | None = None, viewpoint: Mapping[str, Any] | None = None) -> None:
        """Without asking about unsaved work. A bare name keeps a chosen target of its own kind."""
        given = file if isinstance(file, Settings) else Settings(file)
        try:
            project, is_stored = opening_state(given, view, viewpoint or {})
            lesson = read_lesson(given.file) if is_lesson(given.file) else None
        except LayoutvizError as error:
            self.complain(str(error))
            QTimer.singleShot(0, self, self._settle_if_idle)
            return
        old = self.request.settings if self.request and isinstance(file, str) and not is_stored else given
        carried = old if (old.target, old.caches) != (given.target, given.caches) else None
        self.start(project, carried=carried, may_land=not (is_stored or view))
        self._opened_as = given.file if os.path.isfile(given.file) else None, lesson

    def _settle_if_idle(self) -> None:
        if not self.answers.is_open:
            self.settled.emit()

    def start(
        self, project: Project, *, carried: Settings | None = None, may_land: bool = False, is_recovered: bool = False
    ) -> None:
        self.view.choose_view(project.view or self.view.view_name)
        request = replace(edits.request_for(project), carried=carried, picture=self.view.picture_source)
        self._previous = self._previous if self._opening else self.document
        self.document = Document(request, project.path, is_recovered=is_recovered)
        self._opening, self.view.may_land, self._opened_as = True, may_land, (None, None)
        self.view.forget()
        if not self.isVisible():  # then the start page need not be built
            self.pages.setCurrentWidget(self._blank)
        for dock in (self.docks.controls, self.docks.editor):
            dock.setEnabled(False)  # they still belong to the old file
        self._submit()

    def go_to_start(self) -> None:
        if self.keeping.may_leave():
            self.answers.forget()
            self.view.stop()
            self.caches.close()
            self.document, self._opening, self.has_lesson = None, False, False
            self.complain("")
            self.choices.clear_choices()
            self.status.show_quality(None)
            self.gallery.show_recent(self.preferences.recent)
            self.pages.setCurrentWidget(self.gallery)
            self.docks.show_work(False)
            self.show_document()

    # Edits

    def _edit(self, what: str, *, continues: bool = False, **changes: Any) -> None:
        if self.document:
            is_dragging = (
                QApplication.mouseButtons() != Qt.MouseButton.NoButton and QApplication.activePopupWidget() is None
            )
            self.document.record(replace(self.document.request, **changes), what, continues=continues or is_dragging)
            self._submit()

    def edit_settings(self, what: str, **changes: Any) -> None:
        if self.request:
            self._edit(what, settings=replace(self.request.settings, **changes), **edits.FROM_THE_START)

    def _set_number(self, field: str, name: str, text: str) -> None:
        assert self.request
        try:
            self.edit_settings(
                name if field == "args" else f"the address of {name}",
                **edits.of_number(self.request.settings, field, name, text),
            )
        except LayoutvizError as error:
            self.complain(str(error))

    def _set_view(self, field: str, value: object) -> None:
        self._edit(edits.about_view(field), continues=field == "step", **edits.of_view(field, value))

    def _set_function(self, name: str) -> None:
        self.edit_settings("the function", function=name, args={}, place={}, data={})

    def _set_text(self, text: str) -> None:
        if self.document and not self._opening:
            self.view.forget()
            self.edit_settings("typing", text=self.document.draft_of(text))

    def _set_rows(self) -> None:
        if self.request:
            self._edit(edits.about_rows(self.request.rows, self.pipeline.rows), rows=self.pipeline.rows)

    def _apply_passes(self, passes: Sequence[str]) -> None:
        self._edit("the advice", rows=edits.rows_with(passes, self.pipeline.rows))

    def _apply_point(self, values: dict[str, Value]) -> None:
        if self.view.results:
            settings = Point(self.view.results.settings, values).applied
            rows = edits.rows_with(settings.passes, self.pipeline.rows)
            self._edit("the sweep's point", settings=settings, rows=rows, **edits.FROM_THE_START)

    def show_state(self, settings: Settings, view: str, viewpoint: Mapping[str, Any]) -> None:
        """For a lesson's buttons."""
        if self.document and self.document.file == settings.file:
            self.editor.flush()
            self.view.choose_view(view)
            request = replace(
                edits.request_for(Project.of(settings, view, viewpoint)), picture=self.view.picture_source
            )
            self.document.end_gesture()
            self.document.record(request, "the lesson's step")
            self.restore()

    def go(self, steps: int) -> None:
        """Through the history."""
        self.editor.flush()
        if self.document and not self._opening:
            old = self.document.request
            self.document.go(steps)
            if (new := self.document.request).picture is not old.picture:
                self.view.choose_view(name_of(new.picture))
            if (old.settings.text, old.settings.function) != (new.settings.text, new.settings.function):
                self.view.forget()
            self.restore()

    def restore(self) -> None:
        """Shows the document's state, which has changed by other means than the controls."""
        if self.document:
            if not self._opening:
                self.editor.flush()
                self.editor.show_text(self.document.text, self.document.file)
                self.pipeline.show_rows(self.document.request.rows)
            self._submit()

    def _restart_work(self) -> None:
        self.answers.worker.start_afresh()
        self.view.stop()
        self.view.forget()
        self.choices.forget_targets()
        self.restore() if self.document else self.plugins.list_by_itself()

    def _submit(self) -> None:
        assert self.document
        self._keeps_banner = False
        self.answers.ask(replace(self.document.request, picture=self.view.picture_source, may_land=self.view.may_land))
        self.show_document()

    # Commands

    def turn_to(self, view: str) -> None:
        self.view.pictures.setCurrentWidget(self.view.pages.get(view) or getattr(self.view, view))

    def show_editor(self) -> None:
        self.docks.reveal(self.docks.editor)
        self.editor.setFocus()

    def find_in_code(self) -> None:
        self.editor.search.open() if self.editor.hasFocus() else self.view.find()

    def show_cache_editor(self) -> None:
        self.caches.show()
        self.caches.activateWindow()

    def pin(self) -> None:
        if self.view.results:
            self.docks.reveal(self.docks.pinned)
            self.pinned.pin(self.view.results)
            self.menus.refresh()

    # Answers

    def _show_step(self, snapshot: Snapshot) -> None:
        if snapshot.results and not self._opening:
            self._show_results(snapshot)

    def _show(self, snapshot: Snapshot) -> None:
        assert self.document
        opening, self._opening = self._opening, False
        self.plugins.show_plugins(snapshot.plugins)
        if opening:  # filling and painting everything in one go would be a stall
            self.view.setUpdatesEnabled(False)
            QTimer.singleShot(_PAINT_MILLISECONDS, self, partial(self.view.setUpdatesEnabled, True))
        for dock in (self.docks.controls, self.docks.editor):
            dock.setEnabled(True)
        if opening and not snapshot.is_readable and not self.document.is_unsaved:
            self._refuse(snapshot)
            return
        if opening:
            self._adopt()
        self._show_error(snapshot)
        self.choices.show_choices(snapshot)
        if snapshot.parameters is not None or opening:
            self.parameters.show_parameters(snapshot.parameters or [], is_new=opening)
        if snapshot.forms is not None or opening:
            self.pipeline.show_forms(snapshot.forms or [])
            self.launch.show_launch(snapshot.launch or _given_launch(snapshot), snapshot.request.settings.all_groups)
        if snapshot.results:
            self._show_results(snapshot)
        elif opening:
            self.view.results = None
            self.status.show_quality(None)
            self.objects.hide()
            self.pages.setCurrentWidget(self._blank)
        rows = snapshot.request.rows if snapshot.forms is None else self.pipeline.rows
        self.document.amend(
            replace(snapshot.request, rows=rows, picture=self.view.picture_source, may_land=False, budget=None)
        )
        self.view.setEnabled(snapshot.results is not None)
        if snapshot.results is None:
            self._mark_out_of_date("Out of date: these results are from before the error.")
        self.show_document()

    def _mark_out_of_date(self, reason: str) -> None:
        """The next results undo it."""
        self.view.backlog.fill(self.pinned, partial(self.pinned.compare, None))
        if self.view.results:
            self.view.veil.cover(reason)
            self.status.show_out_of_date()

    def _refuse(self, snapshot: Snapshot) -> None:
        """What was open stays open."""
        refused, self.document, self.view.may_land = self.document, self._previous, False
        assert refused
        self.banner.say(
            snapshot.error, {"Edit it": partial(self._mend, refused, snapshot)} if refused.text is not None else None
        )
        if self.document:
            self.view.choose_view(name_of(self.document.request.picture))
            self.restore()  # opening cancelled whatever was still being worked out for it
            self._keeps_banner = True
        else:
            self.pages.setCurrentWidget(self.gallery)
        self.show_document()

    def _mend(self, refused: Document, snapshot: Snapshot) -> None:
        if self.keeping.may_leave():
            self.answers.forget()
            self.document, self._opening, self._keeps_banner = refused, True, False
            self._show(replace(snapshot, is_readable=True))
            self.show_editor()

    def _adopt(self) -> None:
        assert self.document
        (file, lesson), self._previous = self._opened_as, None
        if file:
            self.preferences.note_recent(file)
        if lesson:
            self.lesson.show_lesson(lesson)
            self.view.code.setCurrentWidget(self.view.source)
        self.has_lesson = lesson is not None
        self.docks.show_work(True, has_lesson=self.has_lesson)
        self.editor.show_text(self.document.text, self.document.file)

    def _show_error(self, snapshot: Snapshot) -> None:
        file, line = snapshot.error_at
        is_in_text = bool(snapshot.error) and edits.is_the_input(file, snapshot.request.settings)
        self.editor.show_error(snapshot.error if is_in_text else "", line if is_in_text else None)
        if not self._keeps_banner:
            self.complain("" if is_in_text and self.editor.isVisible() else snapshot.error)

    def _show_results(self, snapshot: Snapshot) -> None:
        results, settings = snapshot.results, snapshot.request.settings
        assert results
        self.pages.setCurrentWidget(self.view)
        self.view.show_results(results)
        self.view.backlog.fill(self.view.sweep, partial(self.view.sweep.follow, snapshot))
        self.status.show_quality(results)
        target, objects = results.scene.target, results.report.before.objects if results.report.function else []
        self.objects.show_objects(objects, settings.place, target.caches[0])
        self.caches.show_caches(edits.target_name(settings, target), target.caches)
        self.view.backlog.fill(self.pinned, partial(self.pinned.compare, results.report))

    def show_document(self) -> None:
        document = self._previous if self._opening else self.document
        name = document.name.replace("[*]", "[*][*]") if document else ""
        self.setWindowTitle(f"{name}[*] – layoutviz" if document else "layoutviz")
        self.setWindowModified(bool(document and document.is_unsaved))
        self.menus.refresh()
        if document:
            self.keeping.watch(document)

    def complain(self, message: str) -> None:
        self.banner.say(message)

    # Events

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        """A question about unsaved work must wait until the drag has ended."""
        name = next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile())
        QTimer.singleShot(0, self, partial(self.keeping.open, name))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.keeping.may_leave())
        if event.isAccepted():
            self.docks.remember()
            self.keeping.recovery.close()
            self.document = None
            self.answers.close()
            self.sharing.runner.stop()
            self.plugins.stop()
            self.view.stop()
            self.caches.close()
