"""The main window. It builds the parts, connects their signals, and hands each answer to those that show it.

An edit goes from a widget to the `Controller`, which records it in the document and asks `Answers` for a snapshot.
That comes back through the controller to `_show_answer`. No part knows the window, so only this file sees them all.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from importlib.resources import files

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from layoutviz.gui.inputs.cache_editor import CacheEditor
from layoutviz.gui.inputs.chooser_bar import ChooserBar
from layoutviz.gui.inputs.data_dialog import DataDialog
from layoutviz.gui.inputs.editor import Editor
from layoutviz.gui.inputs.pipeline_panel import PipelinePanel
from layoutviz.gui.inputs.source_panels import CapturePanel, FlagsPanel
from layoutviz.gui.inputs.value_panels import LaunchPanel, ObjectsPanel, ParametersPanel, ThreadsPanel
from layoutviz.gui.results.advice_view import AdviceView
from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.shell.answers import Answers, WorkStatus
from layoutviz.gui.shell.capturing import CaptureCommands
from layoutviz.gui.shell.classroom import Classroom
from layoutviz.gui.shell.controller import Controller
from layoutviz.gui.shell.copy_notice import CopyNotice
from layoutviz.gui.shell.docks import Docks
from layoutviz.gui.shell.gallery import Gallery
from layoutviz.gui.shell.lesson_panel import LessonPanel
from layoutviz.gui.shell.menus import MenuEntry, Menus
from layoutviz.gui.shell.pass_edits import PassEdits
from layoutviz.gui.shell.plugin_manager import PluginManager
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.shell.saving import CrashRecovery, ExportCommands, FileCommands
from layoutviz.gui.shell.sources import EDIT_FLAGS, FIND_FUNCTION, SourceCommands
from layoutviz.gui.widgets.controls import NO_MARGINS, Notice, column_of, widget_with
from layoutviz.gui.widgets.fold import Fold
from layoutviz.gui.widgets.notice_layer import NoticeLayer
from layoutviz.gui.widgets.palette import ERROR_INK, ERROR_PAPER, WARNING_INK, WARNING_PAPER
from layoutviz.gui.widgets.veil import WORKING
from layoutviz.study.live.document import Document
from layoutviz.study.live.sketch import Sketch
from layoutviz.study.live.snapshot import Snapshot
from layoutviz.study.live.typed_words import folder_of
from layoutviz.study.live.worker import Worker
from layoutviz.study.teaching.lessons import Lesson
from layoutviz.targets.catalogue import DEFAULT_TARGET

_PAINT_MILLISECONDS = 60
_MESSAGE_MILLISECONDS = 8000


class MainWindow(QMainWindow):
    """Shows the start page, or one document."""

    settled = Signal()  # the screen has its last answer to the latest edit

    def __init__(self, worker: Worker[Snapshot] | None = None) -> None:
        super().__init__()
        self._build_widgets()
        self.preferences = Preferences()
        self.answers = Answers(self, worker or Worker(), self.status, self._do_a_chore)
        self.controller = Controller(self, self.answers, self.view, self.editor, self.banner)
        self.open = self.controller.open  # for the command line and for scripts
        self.files = FileCommands(self, self.controller, self.preferences, self.notice)
        self.copies = CopyNotice(self, self.controller, self.files, self.copy_notice)
        self.recovery = CrashRecovery(self, self.controller, self.notice, self.files.may_leave)
        self.captures = CaptureCommands(self, self.controller, self.preferences, self.run_notice, self.files.open)
        self.sources = SourceCommands(self, self.controller, self.next_step, self.captures.reveal, self._show_flags)
        self.data = DataDialog(self)
        self.exports = ExportCommands(self, self.view)
        self.caches = CacheEditor(self, lambda: self.controller.project.settings)
        self.plugins = PluginManager(self)
        self.docks = Docks(
            self,
            self.preferences,
            self.view,
            controls=(
                self.captured,
                self.flags,
                self.parameters,
                self.threads,
                self.launch,
                self.pipeline,
                self.addresses,
            ),
            advice=self.advice,
            editor=self.editor,
            lesson=self.lesson,
        )
        self.classroom = Classroom(self.lesson, self.controller, self.view, self.docks)
        self.menus = self._build_menus()
        self.choices.add_actions(self.menus.actions)
        self.statusBar().addPermanentWidget(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setWindowIcon(QIcon(str(files("layoutviz_data") / "icon.svg")))
        self.setAcceptDrops(True)
        self._connect_input()
        self._connect_answers()
        self._show_document()
        self.gallery.show_recent(self.preferences.recent)

    def _build_widgets(self) -> None:
        self.choices = ChooserBar()
        self.notice = Notice(WARNING_INK, WARNING_PAPER)
        self.copy_notice = Notice(WARNING_INK, WARNING_PAPER)
        self.run_notice = Notice(WARNING_INK, WARNING_PAPER)  # about a captured program that still runs
        self.next_step = Notice(WARNING_INK, WARNING_PAPER)
        self.banner = Notice(ERROR_INK, ERROR_PAPER)
        self.gallery = Gallery()
        self.view = ResultsView()
        self._blank = QWidget()
        self.captured, self.flags = CapturePanel(), FlagsPanel()
        self.parameters = ParametersPanel()
        self.threads, self.launch = ThreadsPanel(), LaunchPanel()
        self.pipeline = PipelinePanel()
        self.objects = ObjectsPanel()
        self.addresses = Fold("Base addresses", widget_with(column_of(self.objects, margins=NO_MARGINS)))
        self.advice = AdviceView()
        self.editor = Editor()
        self.lesson = LessonPanel()
        self.status = WorkStatus()
        self.pages = QStackedWidget()
        for page in (self.gallery, self.view, self._blank):
            self.pages.addWidget(page)
        notices = self.notice, self.copy_notice, self.run_notice, self.next_step, self.banner
        self.setCentralWidget(NoticeLayer(self.pages, notices, at_foot_of=self.view))
        self.addToolBar(self.choices)

    def _connect_input(self) -> None:
        controller, pass_edits = self.controller, PassEdits(self.controller, self.view, self.banner)
        self.pipeline.ticked.connect(pass_edits.tick_pass)
        self.pipeline.moved.connect(pass_edits.move_pass)
        self.pipeline.option_edited.connect(pass_edits.set_option)
        self.parameters.edited.connect(controller.set_argument)
        self.threads.edited.connect(lambda _, text: controller.set_threads(text))
        self.objects.edited.connect(controller.set_address)
        self.launch.edited.connect(lambda changes: controller.edit_settings("the launch", **changes))
        self.flags.edited.connect(controller.set_flags)
        self.flags.folder_asked.connect(self.sources.ask_for_headers)
        self.data.edited.connect(lambda what, changes: controller.edit_settings(what, **changes))
        self.editor.edited.connect(controller.set_text)
        self.caches.edited.connect(lambda caches: controller.edit_settings("the caches", caches=caches))
        self.caches.saved.connect(controller.set_target)
        self.choices.target_chosen.connect(controller.set_target)
        self.choices.function_chosen.connect(controller.set_function)
        self.choices.level_chosen.connect(controller.set_level)
        self.view.picture_used.connect(controller.keep_picture)
        self.view.view_edited.connect(controller.set_viewpoint)
        self.view.top.stop_comparing.clicked.connect(controller.stop_comparing)
        self.advice.previewed.connect(pass_edits.preview_advice)
        self.advice.applied.connect(pass_edits.apply_cure)
        self.advice.undone.connect(pass_edits.undo_cure)
        self.view.sweep.figure.picked.connect(pass_edits.apply_sweep_point)
        self.classroom.followed.connect(self._show_document)
        self.lesson.chosen.connect(self.files.open)
        self.gallery.chosen.connect(self.files.open_again)
        self.gallery.open_asked.connect(self.files.ask_for_file)
        self.gallery.folder_asked.connect(self.files.ask_for_folder)
        self.files.reloaded.connect(self.sources.finder.forget)
        self.plugins.reloaded.connect(self._restart_work)

    def _build_menus(self) -> Menus:
        key = QKeySequence.StandardKey
        controller, exports = self.controller, self.exports
        file = [
            MenuEntry("&Open…", self.files.ask_for_file, key.Open),
            MenuEntry("Open a fol&der…", self.files.ask_for_folder, "Ctrl+Shift+O"),
            MenuEntry("Capt&ure a run…", self.captures.reveal, "Ctrl+R"),
            MenuEntry("Co&mpare with another file…", self._compare_with_file, needs="results"),
            MenuEntry("Re&load", self.files.reload, "F5", "document"),
            MenuEntry("&Close", self._go_to_start_page, "Ctrl+W", "document"),
            None,
            MenuEntry("&Save", self.files.save, key.Save, "document"),
            MenuEntry("Save project &as…", self.files.save_project_as, "Ctrl+Shift+S", "document"),
            MenuEntry("Save &text as…", self.files.save_text_as, needs="document"),
            None,
            MenuEntry("Export &picture…", exports.save_picture, "Ctrl+E", "results"),
            MenuEntry("Export &figures as CSV…", exports.save_table, needs="results"),
            MenuEntry("Export &HTML report…", exports.save_report, "Ctrl+Shift+E", "results"),
            MenuEntry("Export the lesso&n's handout…", lambda: exports.save_handout(self.lesson.lesson), "", "lesson"),
            None,
            MenuEntry("&Quit", self.close, "Ctrl+Q"),
        ]
        edit = [
            MenuEntry("&Undo", partial(controller.go, -1), key.Undo),
            MenuEntry("&Redo", partial(controller.go, 1), key.Redo),
            None,
            MenuEntry("&Find in code", self._find_in_code, key.Find, "document"),
            MenuEntry("Find a fu&nction…", self.sources.find_function, "Ctrl+Shift+F", "code"),
            MenuEntry("Edit the &text", self._show_editor, "Ctrl+T", "document"),
            MenuEntry("Edit the &caches…", self.caches.reveal, "Ctrl+K", "results"),
            MenuEntry("&Data and limits…", self.data.reveal, needs="document"),
            MenuEntry("Plu&gins…", self.plugins.reveal, "Ctrl+Shift+P"),
            MenuEntry("Reset &arguments and addresses", controller.reset_values, needs="document"),
            None,
            MenuEntry("Copy command for this &screen", partial(exports.copy_command, ""), "Ctrl+Shift+C", "results"),
            MenuEntry("Copy command for the re&port", partial(exports.copy_command, "report"), needs="results"),
        ]
        return Menus(
            self.menuBar(),
            self.docks,
            self.preferences,
            file=file,
            edit=edit,
            pin=controller.pin,
            open_file=self.files.open_again,
            turn_to=self.view.turn_to,
        )

    def _connect_answers(self) -> None:
        self.controller.changed.connect(self._show_document)
        self.controller.opening_changed.connect(self._show_opening)
        self.controller.opened.connect(self._show_opened)
        self.controller.refused.connect(self._show_refusal)
        self.controller.answered.connect(self._show_answer)
        self.controller.interim_results.connect(self._show_results)
        self.controller.sketched.connect(self._show_sketch)
        self.answers.answered.connect(lambda snapshot: self.plugins.show_plugins(snapshot.plugins))
        self.answers.answered.connect(lambda snapshot: self.caches.show_plugins(snapshot.plugins))
        self.answers.overdue.connect(partial(self._mark_out_of_date, WORKING))
        self.answers.settled.connect(self.settled)
        for part in (self.flags, self.parameters, self.launch, self.files, self.captures, self.exports):
            part.failed.connect(self.banner.say)
        self.sources.said.connect(self.banner.say)
        for signal in (self.view.hovered, self.files.said, self.recovery.said, self.exports.said):
            signal.connect(self._say)
        self.answers.asked.connect(self.statusBar().clearMessage)
        self.view.forgot.connect(self.advice.forget)

    def _say(self, message: str) -> None:
        """Shows a message in the status bar, until the next edit or for a few seconds."""
        self.statusBar().showMessage(message, _MESSAGE_MILLISECONDS)

    # Commands that concern several parts

    def _go_to_start_page(self) -> None:
        if self.files.may_leave():
            self.controller.close()
            self.view.stop()
            self._close_dialogs()
            self.banner.say("")
            self.advice.clear()
            self.choices.clear_choices()
            self.status.show_exactness(None)
            self.gallery.show_recent(self.preferences.recent)
            self.pages.setCurrentWidget(self.gallery)
            self.docks.hide_for_start_page()
            self._show_document()

    def _close_dialogs(self) -> None:
        self.caches.close()
        self.data.close()
        self.sources.close()

    def _show_editor(self) -> None:
        self.docks.reveal(self.docks.editor)
        self.editor.setFocus()

    def _show_flags(self) -> None:
        self.docks.reveal(self.docks.controls)
        self.flags.field.setFocus()

    def _find_in_code(self) -> None:
        if self.editor.hasFocus():
            self.editor.search.open()
        else:
            self.view.find()

    def _compare_with_file(self) -> None:
        self.controller.pin()
        self.files.ask_for_file()

    def _restart_work(self) -> None:
        """Replaces the workers, so that nothing remains of the plugins' old code."""
        self.answers.worker.start_afresh()
        self.view.stop()
        self.choices.forget_targets()
        self.controller.start_over()
        if not self.controller.document:
            self.plugins.fetch_list()

    def _do_a_chore(self) -> bool:
        return self.view.backlog.catch_up() or self.choices.read_a_target()

    # What the controller tells

    def _show_document(self) -> None:
        """Shows all that follows from the document alone, without waiting for an answer."""
        document, shown = self.controller.document, self.controller.shown_document
        self.menus.refresh(
            document, self.view.results if document else None, is_concealing=self.classroom.is_concealing
        )
        self.copies.follow(shown)
        # Qt puts its mark for unsaved work in place of [*].
        self.setWindowTitle(f"{shown.name.replace('[*]', '[*][*]')}[*] – layoutviz" if shown else "layoutviz")
        self.setWindowModified(bool(shown and shown.is_unsaved))
        if shown:
            self.pipeline.show_rows(shown.rows)
            self.advice.expect(shown.request.settings)
            self.advice.show_applied(shown.applied_cures, is_capture=shown.is_capture)
            self.flags.setVisible(shown.is_source)
            self.flags.show_flags(folder_of(shown.file), shown.request.settings.compiler_flags)
            self.files.watch(shown)
            if shown.request.own_flags is None:  # a flag that a preview has added must not outlast it
                self.files.remember(shown)
            self.recovery.write_soon()

    def _show_opening(self, is_opening: bool) -> None:
        if not is_opening:  # filling and painting everything in one go would be a stall
            self.view.setUpdatesEnabled(False)
            QTimer.singleShot(_PAINT_MILLISECONDS, self, partial(self.view.setUpdatesEnabled, True))
        elif not self.isVisible():  # then the start page need not be built
            self.pages.setCurrentWidget(self._blank)
        for dock in (self.docks.controls, self.docks.editor):
            dock.setEnabled(not is_opening)  # until the first answer they belong to the previous file

    def _show_opened(self, file: str | None, lesson: Lesson | None) -> None:
        if file:
            self.preferences.note_recent(file)
        if lesson:
            self.lesson.show_lesson(lesson)
        self.view.results = None
        self.advice.clear()
        self.docks.show_for_file(has_lesson=lesson is not None)
        self.classroom.follow()

    def _show_refusal(self, document: Document, snapshot: Snapshot) -> None:
        def open_and(mend: Callable[[], object]) -> None:
            if self.files.may_leave():
                self.controller.open_refused(document, snapshot)
                mend()

        offers = self.sources.header_offers(snapshot.missing_header) if snapshot.missing_header else {}
        if document.is_source and os.path.isfile(document.file):
            offers[EDIT_FLAGS] = self._show_flags
        if "--function" in snapshot.error:
            offers[FIND_FUNCTION] = self.sources.find_function
        if document.text is not None:
            offers["Edit it"] = self._show_editor
        self.banner.say(snapshot.error, {title: partial(open_and, mend) for title, mend in offers.items()})
        if not self.controller.document:
            self.pages.setCurrentWidget(self.gallery)

    def _show_answer(self, snapshot: Snapshot, is_first: bool) -> None:
        """Shows what the snapshot holds. Where an error cut it short, the parts keep this file's last answer."""
        # The panels make their controls in the order in which Tab should visit them.
        if snapshot.parameters is not None or is_first:
            self.parameters.show_parameters(snapshot.parameters or [], is_new_file=is_first)
            self.threads.show_threads(snapshot.threads, snapshot.results.scene.threads if snapshot.results else None)
        if snapshot.forms is not None or is_first:
            self.pipeline.show_forms(snapshot.forms or [], is_new_file=is_first)
            self.launch.show_launch(snapshot.launch, snapshot.request.settings)
        self.choices.show_choices(snapshot)
        self.sources.suggest(snapshot)
        if is_first:
            self.addresses.set_open(bool(snapshot.request.settings.place))
        if snapshot.results:
            self._show_results(snapshot)
        elif is_first:
            self.status.show_exactness(None)
            self.addresses.hide()
            self.pages.setCurrentWidget(self._blank)
        self._show_kind_of_input(snapshot)
        self.view.setEnabled(snapshot.results is not None)
        if snapshot.results is None:
            self.advice.follow(None)
            self._mark_out_of_date("Out of date: these results are from before the error.")

    def _show_kind_of_input(self, snapshot: Snapshot) -> None:
        """Shows what a capture holds, and leaves only those values open that this input lets one set."""
        document = self.controller.document
        assert document
        self.captured.show_note(snapshot.capture_note)
        self.parameters.offer_others(document.is_code and bool(snapshot.function or snapshot.request.settings.args))
        for panel in (self.parameters, self.objects):
            panel.set_read_only(document.is_capture)
        objects = snapshot.results.report.before.objects if snapshot.results else []
        self.data.show_settings(snapshot.request.settings, [item.name for item in objects if not item.count])
        if document.is_capture:
            self.data.close()

    def _show_sketch(self, sketch: Sketch) -> None:
        if self.view.can_show(sketch):
            self.view.show_sketch(sketch)
            self.status.show_sketch(sketch)

    def _show_results(self, snapshot: Snapshot) -> None:
        results = snapshot.results
        assert results
        settings, target = results.settings, results.scene.target
        report = results.report
        self.pages.setCurrentWidget(self.view)
        is_first = self.view.results is None
        self.view.show_results(results)
        if is_first:
            self.view.below.turn_to_the_code(results)
            self.classroom.follow()
        self.advice.follow(results)
        self.view.backlog.fill(self.view.sweep, partial(self.view.sweep.follow, snapshot))
        self.status.show_exactness(results)
        self.objects.show_objects(report.before.objects if report.function else [], settings.place, target.caches[0])
        self.addresses.setVisible(bool(self.objects.fields))
        default_target = target.based_on or target.name
        self.caches.show_caches(default_target if settings.target == DEFAULT_TARGET else settings.target, target.caches)

    def _mark_out_of_date(self, reason: str) -> None:
        """Marks the results on the screen, until the next ones are shown."""
        if self.view.results:
            self.view.veil.cover(reason)
            self.status.show_out_of_date()

    # Events

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        names = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        # A question about unsaved work must wait until the drag has ended.
        QTimer.singleShot(0, self, partial(self.files.open, *names))

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_leave())
        if event.isAccepted():
            self.docks.remember()
            self.recovery.close()
            self.files.watcher.timer.stop()
            self.controller.close()
            self.answers.close()
            self.exports.runner.stop()
            self.plugins.stop()
            self.view.stop()
            self.advice.clear()
            self.captures.close()
            self._close_dialogs()
