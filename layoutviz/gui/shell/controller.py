"""Turns the user's edits into states of the open document, asks for their answers, and takes those in."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from layoutviz.errors import LayoutvizError
from layoutviz.gui.inputs.editor import Editor
from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.shell.answers import Answers
from layoutviz.gui.views.pictures import PICTURES, name_of
from layoutviz.gui.widgets.controls import Notice
from layoutviz.readers.detect import path_of
from layoutviz.study.live.comparison import Baseline, baseline_after_edit
from layoutviz.study.live.document import TYPING, Document, request_for, viewpoint_of
from layoutviz.study.live.snapshot import Request, Snapshot
from layoutviz.study.opening import opening_state
from layoutviz.study.projects.format import is_lesson
from layoutviz.study.projects.storing import Project
from layoutviz.study.settings import Settings, parse_address, parse_number, parse_threads
from layoutviz.study.teaching.lessons import Lesson, read_usable_lesson
from layoutviz.study.views.choosing import OF_SOME_INPUTS
from layoutviz.study.views.requests.picture import Pick
from layoutviz.study.views.viewpoint import Scene

# Positions in the trace mean nothing once the settings have changed, so these fields of the request are then reset.
FROM_THE_START: dict[str, Any] = {
    "first_window": 0, "sets_start": None, "sets_region": None, "merge_start": None, "access": None, "request": None,
    "local_pick": Pick(), "global_pick": Pick(),
}  # fmt: skip
# The fields that an edit of the viewpoint resets, by the field that is edited.
_RESET_BY: dict[str, dict[str, Any]] = {
    "level": {"window": None, "first_window": 0, "sets_start": None, "sets_region": None},
    "sets_region": {"first_window": 0, "sets_start": None},
}


def _is_the_input(file: str | None, settings: Settings) -> bool:
    if file is None:
        return False
    return file == settings.file or os.path.abspath(file) == os.path.abspath(path_of(settings.file))


def _is_dragging() -> bool:
    return QApplication.mouseButtons() != Qt.MouseButton.NoButton and QApplication.activePopupWidget() is None


def _code_of(settings: Settings) -> object:
    return settings.text, settings.function, settings.compiler_flags


class Controller(QObject):
    """Owns the open document. Every edit goes through here: it is recorded for undo, and sent to the worker.

    A file counts as open once its first answer shows that it can be read. Until then the window goes on showing the
    previous document, which comes back if the new file is refused.
    """

    changed = Signal()  # which document is open, its state, or whether it is saved
    opening_changed = Signal(bool)  # whether a file waits for its first answer
    opened = Signal(object, object)  # the file for the recent list, and the lesson; either may be None
    refused = Signal(object, object)  # the document that could not be read, and the snapshot that says why
    answered = Signal(object, bool)  # the snapshot for the present state, and whether it is the document's first
    interim_results = Signal(object)  # a snapshot with results for an earlier state, while a slider moves
    sketched = Signal(object)  # a sketch, which its results may follow
    files_written = Signal()  # by a patch, or by undoing or redoing one

    def __init__(self, parent: QObject, answers: Answers, view: ResultsView, editor: Editor, banner: Notice) -> None:
        super().__init__(parent)
        self._answers, self._banner = answers, banner
        self._view, self._editor = view, editor
        self.document: Document | None = None
        self.is_opening = False
        self._previous: Document | None = None
        self._opened_as: tuple[str | None, Lesson | None] = None, None  # what `opened` will send
        self._may_choose_picture = False  # from opening a file until the user chooses a tab or works in one
        self.keeps_banner = False  # it is about a file that was refused, and stays until the next edit
        answers.answered.connect(self._take_answer)
        answers.answered_earlier.connect(self._take_earlier_answer)

    @property
    def shown_document(self) -> Document | None:
        """The document that the window shows, which is still the previous one while another is opening."""
        return self._previous if self.is_opening else self.document

    @property
    def request(self) -> Request | None:
        return self.document.request if self.document else None

    @property
    def project(self) -> Project:
        """The present state, as it would be saved. A document must be open."""
        assert self.document
        request = self.document.request
        view = self._view.view_name
        return Project(request.settings, request.rows, view, viewpoint_of(request), self.document.project)

    def flushed_document(self) -> Document | None:
        """Returns the document, after adding to it whatever has just been typed."""
        self._editor.flush()
        return self.document

    # Opening and closing. None of these asks about unsaved work.

    def open(
        self,
        file: str | Settings,
        view: str | None = None,
        viewpoint: Mapping[str, Any] | None = None,
        *,
        keeps_target: bool = False,
    ) -> None:
        """Opens an input, a project or a lesson. An input that is given by its name alone keeps the chosen target."""
        given = file if isinstance(file, Settings) else Settings(file)
        try:
            project, is_stored = opening_state(given, view, viewpoint or {})
            lesson = read_usable_lesson(given.file) if is_lesson(given.file) else None
        except LayoutvizError as error:
            self._banner.say(str(error))
            self._answers.settle_if_idle()
            return
        keeps_target = (keeps_target or isinstance(file, str)) and not is_stored
        previous = self.request.settings if self.request and keeps_target else None
        self.start(project, previous_settings=previous, may_choose_picture=not (is_stored or view))
        self._opened_as = given.file if os.path.isfile(given.file) or os.path.isdir(given.file) else None, lesson

    def start(
        self,
        project: Project,
        *,
        previous_settings: Settings | None = None,
        may_choose_picture: bool = False,
        is_recovered: bool = False,
    ) -> None:
        """Begins a new document in the project's state."""
        self._view.choose_view(project.view or self._view.view_name)
        request = replace(request_for(project, self._view.picture_source), previous_settings=previous_settings)
        request = replace(request, baseline=self.pinned, may_choose_function=may_choose_picture)
        self._previous = self.shown_document
        self.document = Document(request, project.path, is_recovered=is_recovered)
        self._may_choose_picture, self._opened_as = may_choose_picture, (None, None)
        self._view.forget()
        self._set_opening(True)
        self._submit()

    def open_refused(self, document: Document, snapshot: Snapshot) -> None:
        """Opens a document that was refused after all, so that its text can be mended in the editor."""
        self._answers.forget()
        document.amend(picture=self._view.picture_source)
        self.document = document
        self.is_opening, self.keeps_banner = True, False
        self._take_answer(replace(snapshot, is_readable=True))

    def close(self) -> None:
        """Drops the document and its answers. It sends no signal: the caller clears the window."""
        self._answers.forget()
        self.document, self.is_opening = None, False

    def _set_opening(self, is_opening: bool) -> None:
        self.is_opening = is_opening
        self.opening_changed.emit(is_opening)

    # Edits. `what` names the edit in the Undo menu.

    def edit(self, what: str, *, continues: bool = False, **changes: Any) -> None:
        """Changes fields of the request."""
        if self.document:
            self.document.record(replace(self.document.request, **changes), what, continues=continues or _is_dragging())
            self._submit()

    def edit_settings(self, what: str, **changes: Any) -> None:
        if self.request:
            settings, baseline = replace(self.request.settings, **changes), self.baseline_after(what)
            if settings.function != self.request.settings.function:  # another function is another subject
                baseline = self.pinned
            # Flags that the user has typed are their own, even during a preview.
            own_flags = None if "compiler_flags" in changes else self.request.own_flags
            if settings != self.request.settings:
                self.edit(what, settings=settings, baseline=baseline, own_flags=own_flags, **FROM_THE_START)
            else:
                self._submit()

    def set_argument(self, name: str, text: str) -> None:
        self._set_number(name, "args", parse_number, name, text)

    def set_address(self, name: str, text: str) -> None:
        self._set_number(f"the address of {name}", "place", parse_address, name, text)

    def _set_number(self, what: str, field: str, parse: Callable[[str, str], float], name: str, text: str) -> None:
        """Sets one entry of a mapping among the settings. An empty text removes it."""
        if not self.request:
            return
        numbers = {other: number for other, number in getattr(self.request.settings, field).items() if other != name}
        try:
            if text:
                numbers[name] = parse(name, text)
            self.edit_settings(what, **{field: numbers})
        except LayoutvizError as error:
            self._banner.say(str(error))

    def set_threads(self, text: str) -> None:
        """Sets the number of threads. An empty text asks for the default."""
        try:
            self.edit_settings("the threads", threads=parse_threads(text) if text else None)
        except LayoutvizError as error:
            self._banner.say(str(error))

    def set_function(self, symbol: str) -> None:
        self.edit_settings("the function", function=symbol, args={}, place={}, data={})

    def set_flags(self, flags: Sequence[str]) -> None:
        if self.document:
            self.document.end_gesture()
            self._view.forget()
            self.edit_settings("the compiler flags", compiler_flags=tuple(flags))

    def reset_values(self) -> None:
        if self.request:
            settings = self.request.settings  # among several files, the default function is hardly the one to study
            function = settings.function if settings.has_several_files else self.request.hottest_function
            self.edit_settings("resetting", function=function, args={}, place={})

    def set_target(self, name: str) -> None:
        self.edit_settings("the target", target=name, caches=())

    def set_text(self, text: str) -> None:
        if self.document and not self.is_opening:
            self._view.forget()
            self.edit_settings(TYPING, text=self.document.draft_of(text))

    def set_level(self, name: str | None) -> None:
        self.edit("the level", level=name, **_RESET_BY["level"])

    def set_viewpoint(self, field: str, value: object) -> None:
        """Sets a field of the request that says what is shown, such as `picture` or `step`."""
        what = "turning the page" if field == "picture" else f"the view's {field.replace('_', ' ')}"
        self.edit(what, continues=field == "step", **{field: value}, **_RESET_BY.get(field, {}))

    def keep_picture(self) -> None:
        """Stops the worker from choosing the picture, since the user has settled on one."""
        if self._may_choose_picture:
            self._may_choose_picture = False
            if self._answers.is_open:
                self.show_and_submit()

    # What the present state is compared with

    @property
    def pinned(self) -> Baseline | None:
        """The baseline, if it is one that every edit keeps."""
        baseline = self.request and self.request.baseline
        return baseline if baseline and baseline.is_pinned else None

    @property
    def _shown_state(self) -> Baseline | None:
        results = None if self.is_opening else self._view.results
        return results.as_baseline if results else None

    def baseline_after(self, what: str, shown: Baseline | None = None) -> Baseline | None:
        """Returns what to compare with after this edit. `shown` stands in for the state on the screen."""
        assert self.request
        results = self._view.results
        is_in_use = results is None or results.comparison is not None or _is_dragging()
        present = self.request.baseline if is_in_use else self.pinned
        return baseline_after_edit(present, shown or self._shown_state, what)

    def pin(self) -> None:
        """Makes what is on the screen the first side of every comparison, whatever is edited or opened next."""
        if shown := self._shown_state:
            self.edit("pinning", baseline=replace(shown, is_pinned=True))

    def stop_comparing(self) -> None:
        self.edit("ending the comparison", baseline=None)

    # Changes of the whole state

    def show_state(
        self, settings: Settings, view: str, viewpoint: Mapping[str, Any], opening: Settings | None = None
    ) -> None:
        """Goes to a state that one of a lesson's buttons stands for, as one step, beside the lesson's opening state."""
        if self.document and self.document.file == settings.file:
            self._editor.flush()
            self._view.choose_view(view)
            request = request_for(Project.of(settings, view, viewpoint), self._view.picture_source)
            shown_anyway = settings, replace(settings, passes=())  # as the two sides of the passes
            if opening and opening not in shown_anyway:
                request = replace(request, baseline=Baseline(opening))
            self.document.end_gesture()
            self.document.record(request, "the lesson's step")
            self.show_and_submit()

    def go(self, steps: int) -> None:
        """Redoes so many steps, or undoes them if the number is negative."""
        document = self.flushed_document()
        if document and not self.is_opening:
            old, writes_files, refusal = document.request, bool(document.patches_on_the_way(steps)), ""
            try:
                document.go(steps)
            except LayoutvizError as error:
                refusal = f"The files were not {'restored' if steps < 0 else 'patched again'}: {error}"
            if writes_files:
                self.files_written.emit()
            new = document.request
            if new.picture is not old.picture:
                self._view.choose_view(name_of(new.picture))
            if writes_files or _code_of(old.settings) != _code_of(new.settings):
                self._view.forget()
            self.show_and_submit()
            if refusal:
                self._banner.say(refusal)
                self.keeps_banner = True

    def start_over(self, *, has_changed: bool = False) -> None:
        """Has everything worked out again from the disk. Unless a file `has_changed` for sure, a comparison stays."""
        if self.document and (has_changed or not self.document.request.baseline):
            self.document.amend(baseline=self.baseline_after(TYPING))
        self._view.forget()
        self.show_and_submit()

    def show_and_submit(self) -> None:
        """Puts the document's text into the editor and asks for an answer, after a change that no control made."""
        if self.document:
            if not self.is_opening:
                self._editor.flush()
                self._editor.show_text(self.document.text, self.document.file)
            self._submit()

    def _submit(self) -> None:
        assert self.document
        self.keeps_banner = False
        request = replace(self.document.request, may_choose_picture=self._may_choose_picture)
        if request.baseline and request.baseline.edit and any(row.enabled for row in request.rows):
            request = replace(request, baseline=None)  # it comes back once the passes are unticked
        self._answers.ask(request)
        self.changed.emit()

    # Answers

    def _take_earlier_answer(self, snapshot: Snapshot) -> None:
        if snapshot.sketch and not self.is_opening:
            self.sketched.emit(snapshot.sketch)
        if snapshot.results and not self.is_opening:
            self._take_picture(snapshot.results.scene)
            self.interim_results.emit(snapshot)

    def _take_answer(self, snapshot: Snapshot) -> None:
        document, is_first = self.document, self.is_opening
        assert document
        if is_first:
            self._set_opening(False)
            # Recovered work opens even with an error. So does a lesson, whose panel lists them all.
            _, lesson = self._opened_as
            if not (snapshot.is_readable or document.is_unsaved or lesson):
                self._refuse(document, snapshot)
                return
            self._previous = None
            self.opened.emit(*self._opened_as)
            self._editor.show_text(document.text, document.file)
        self._show_error(snapshot)
        if snapshot.results:
            self._take_picture(snapshot.results.scene)
        document.take_over(snapshot)
        self.answered.emit(snapshot, is_first)
        self.changed.emit()

    def _take_picture(self, scene: Scene) -> None:
        """Adopts the picture that the worker drew instead, if it was free to choose or the input has no such one."""
        assert self.document
        was_chosen = self._may_choose_picture and scene.source in OF_SOME_INPUTS
        if was_chosen or not PICTURES[name_of(self.document.request.picture)].suits(scene):
            self.document.amend(picture=scene.source)
            self._view.replace_picture(name_of(scene.source), to_front=was_chosen)

    def _refuse(self, document: Document, snapshot: Snapshot) -> None:
        """Goes back to the previous document, if there was one."""
        self.document, self._may_choose_picture = self._previous, False
        self.refused.emit(document, snapshot)
        if self.document:
            self._view.choose_view(name_of(self.document.request.picture))
            self.show_and_submit()  # opening cancelled whatever was still being worked out for it
            self.keeps_banner = True
        self.changed.emit()

    def _show_error(self, snapshot: Snapshot) -> None:
        """Shows an error in the input's text under the editor if that is visible, and any other in the banner."""
        file, line = snapshot.error_at
        is_in_text = bool(snapshot.error) and _is_the_input(file, snapshot.request.settings)
        if is_in_text:
            self._editor.show_error(snapshot.error, line)
        else:
            self._editor.show_error("", None)
        if not self.keeps_banner:
            self._banner.say("" if is_in_text and self._editor.isVisible() else snapshot.error)
