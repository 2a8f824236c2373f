"""The work in one window: every state that it has been in, and what of it is not saved."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from layoutviz.errors import InputError
from layoutviz.files import EditableText, read_bytes
from layoutviz.readers.detect import is_editable, kind_of, path_of
from layoutviz.readers.examples import is_bundled
from layoutviz.readers.languages import LANGUAGES
from layoutviz.readers.project.units import is_collection
from layoutviz.study.advice import Suggestion
from layoutviz.study.live.applying import AppliedCure, reversed_patch, still_on_the_disk, write_patch
from layoutviz.study.live.remembered import Remembered, without_remembered
from layoutviz.study.live.snapshot import PassForm, Request, Snapshot
from layoutviz.study.patches.patch import Patch
from layoutviz.study.projects.enclosing import is_unpacked
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.projects.pass_rows import PassRow
from layoutviz.study.projects.storing import Project
from layoutviz.study.settings import Settings
from layoutviz.study.views.requests.picture import Pick, banks, sectors
from layoutviz.study.views.viewpoint import PictureSource, Viewpoint

LARGEST_EDITABLE = 2 << 20  # bytes
TYPING, RELOADING = "typing", "reloading"  # the edits that change the text, besides a patch
_MOST_STEPS = 300
_ONE_GESTURE_SECONDS = 0.8
# A request keeps a pick for each of these pictures. A project or a command line has only that of the one in front.
_PICK_FIELDS: dict[PictureSource, str] = {banks: "local_pick", sectors: "global_pick"}


def request_for(project: Project, picture: PictureSource) -> Request:
    """Returns the project's state as a request for this picture."""
    viewpoint = dict(project.viewpoint)
    if project.view in ("banks", "sectors"):
        viewpoint[_PICK_FIELDS[picture]] = Pick(viewpoint.get("access"), viewpoint.get("request"))
    return Request(replace(project.settings, passes=()), project.rows, picture, **viewpoint)


def viewpoint_of(request: Request) -> dict[str, Any]:
    """Returns the fields of the request's `Viewpoint`, as a project or a command line holds them."""
    viewpoint = {field.name: getattr(request, field.name) for field in fields(Viewpoint)}
    if request.picture in _PICK_FIELDS:
        pick = getattr(request, _PICK_FIELDS[request.picture])
        viewpoint |= {"access": pick.access, "request": pick.request}
    return viewpoint


def with_text(request: Request, text: str | None) -> Request:
    return replace(request, settings=replace(request.settings, text=text))


def without_preview_flags(request: Request) -> Request:
    """Returns the request with the user's own compiler flags, if a preview of advice has added one."""
    if request.own_flags is None:
        return request
    return replace(request, settings=replace(request.settings, compiler_flags=request.own_flags), own_flags=None)


def _is_same_work(first: Request, second: Request) -> bool:
    """Compares what is worth saving: not the view, nor a pass that was never touched."""

    def work(request: Request) -> str:
        touched = (row for row in request.rows if row.enabled or row.settings)
        rows = [(row.name, row.enabled, sorted(row.settings.items())) for row in touched]
        return repr((replace(request.settings, passes=()), rows))

    return work(first) == work(second)


def _kind_of(settings: Settings) -> str | None:
    try:
        return None if settings.has_several_files else kind_of(settings.file, settings.text)
    except InputError:  # an unknown example; the worker will say so
        return None


@dataclass(frozen=True)
class _UndoStep:
    """One state in the history."""

    request: Request
    what: str  # the edit that led here, for the Undo menu
    applied: AppliedCure | None = None  # if that was the edit

    @property
    def written_patch(self) -> Patch | None:
        return self.applied.patch if self.applied and self.applied.is_written else None


class Document:
    """One open input, with its history. A state is a whole `Request`, so undoing is going back in a list of them."""

    def __init__(self, request: Request, project: Path | None = None, *, is_recovered: bool = False) -> None:
        self.project, self.file = project, request.settings.file
        self.forms: Sequence[PassForm] = ()  # from the last answer that had any
        self.project_files: Sequence[str] = ()  # likewise
        self.remembered = Remembered()  # what the preferences have been told of it
        self._steps = [_UndoStep(request, "")]
        self._position = 0
        self._last_edit_at: float | None = None  # None once the next edit must begin a new step
        self._saved: Request | None = None if is_recovered else request
        is_copy = is_bundled(self.file) or is_unpacked(self.file)
        # Only then may saving write to the file.
        self.is_own_file = not is_copy and (request.settings.text is None or is_recovered) and os.path.isfile(self.file)
        self._on_disk = self._read()
        kind = _kind_of(request.settings)
        self.is_capture = kind == "capture"
        self.is_source = request.settings.has_several_files or kind in LANGUAGES.values()  # so it has compiler flags
        self.is_code = self.is_source or kind == "ir"  # so any of its functions and values can be chosen

    @property
    def request(self) -> Request:
        """The request that holds the present state."""
        return self._steps[self._position].request

    @property
    def name(self) -> str:
        return (self.project or Path(os.path.abspath(self.file))).name

    @property
    def rows(self) -> tuple[PassRow, ...]:
        """The passes that the window lists: one for each form, with those of the present state first.

        They are the request's rows, except while a new state, such as a lesson's, waits for its answer.
        """
        unmatched = [form.row.name for form in self.forms]
        rows = []
        for row in self.request.rows:
            if row.name in unmatched:
                unmatched.remove(row.name)
                rows.append(row)
        return (*rows, *map(PassRow, unmatched))

    def form_at(self, position: int) -> PassForm:
        """Returns the form for one of `rows`. A pass may be listed twice, and then its forms are taken in order."""
        names = [row.name for row in self.rows[: position + 1]]
        forms = [form for form in self.forms if form.row.name == names[-1]]
        return forms[names.count(names[-1]) - 1]

    # History

    def record(self, request: Request, what: str, *, continues: bool = False) -> None:
        """Makes this the present state. Quick edits of one thing, or edits while a drag `continues`, are one step."""
        if request == self.request:
            return
        now = time.monotonic()
        is_same_gesture = (
            self._last_edit_at is not None
            and self._steps[self._position].what == what
            and (continues or now - self._last_edit_at < _ONE_GESTURE_SECONDS)
        )
        kept = self._steps[: self._position if is_same_gesture else self._position + 1]
        self._steps = [*kept[-_MOST_STEPS:], _UndoStep(request, what)]
        self._position, self._last_edit_at = len(self._steps) - 1, now

    def end_gesture(self) -> None:
        """Makes the next edit a step of its own, however soon it comes."""
        self._last_edit_at = None

    def patches_on_the_way(self, steps: int) -> list[Patch]:
        """Returns what `go` would write to the disk."""
        here, there = self._position, max(self._position + steps, 0)
        if steps < 0:
            return [reversed_patch(step.written_patch) for step in self._steps[here:there:-1] if step.written_patch]
        return [step.written_patch for step in self._steps[here + 1 : there + 1] if step.written_patch]

    def go(self, steps: int) -> None:
        """Redoes so many steps, or undoes them if the number is negative.

        If a patch on the way no longer fits its files, it leaves them alone, moves on, and raises `InputError`.
        """
        patches = self.patches_on_the_way(steps)
        self._position = min(max(self._position + steps, 0), len(self._steps) - 1)
        self.end_gesture()
        for patch in patches:
            write_patch(patch)
            self.follow_disk()

    def apply(self, cure: Suggestion, request: Request) -> bool:
        """Goes to a state with the cure's patched text, as one step. Returns whether it wrote that text to the disk.

        An example, or text that is not saved, changes only in the editor. Raises `InputError` if the patch is stale.
        """
        patch = cure.source_patch
        assert patch
        text, input_path = request.settings.text, Path(os.path.realpath(path_of(self.file)))
        is_opened_file = [file.path for file in patch.files] == [input_path]
        is_for_editor = is_opened_file and (text is not None or not self.is_own_file)
        if is_for_editor:
            old, new = (EditableText(data).text for data in (patch.files[0].old, patch.files[0].new))
            if old != self.text:
                raise InputError("its text has changed meanwhile", input_path.name)
            text = self.draft_of(new)
        elif text is not None:
            raise InputError("save its text first, since the patch changes other files too", input_path.name)
        else:
            write_patch(patch)
            self.follow_disk()
        applied = AppliedCure(cure, patch, request.settings, is_written=not is_for_editor)
        settings = replace(request.settings, text=text, place={**request.settings.place, **patch.addresses})
        step = _UndoStep(replace(request, settings=settings), "the patch", applied)
        self._steps = [*self._steps[: self._position + 1][-_MOST_STEPS:], step]
        self._position = len(self._steps) - 1
        self.end_gesture()
        return not is_for_editor

    @property
    def applied_cures(self) -> list[AppliedCure]:
        """The cures that are in the text, the first one first. After other edits of the text, that is not known."""
        cures: list[AppliedCure] = []
        for step in self._steps[: self._position + 1]:
            if step.what in (TYPING, RELOADING):
                cures = []
            elif step.applied:
                cures.append(step.applied)
        return still_on_the_disk(cures)

    def steps_back_to_before(self, applied: AppliedCure) -> int:
        """Returns how many steps must be undone to take a cure back."""
        position = next(position for position, step in enumerate(self._steps) if step.applied is applied)
        return self._position - position + 1

    @property
    def to_undo(self) -> str | None:
        return self._steps[self._position].what if self._position else None

    @property
    def to_redo(self) -> str | None:
        return self._steps[self._position + 1].what if self._position + 1 < len(self._steps) else None

    # Answers

    def take_over(self, snapshot: Snapshot) -> None:
        """Completes the present state from the answer to it: the inherited target, and the full list of passes.

        The default function, guessed arguments and level stay out, so that the worker chooses afresh after an edit.
        """
        if snapshot.settings:
            self.amend(settings=snapshot.settings, previous_settings=None)
            if snapshot.settings.function != snapshot.request.settings.function:
                self.amend(hottest_function=snapshot.settings.function)
        if snapshot.has_lost_baseline:  # that is said once, and not with every further answer
            self.amend(baseline=None)
        if snapshot.results:
            self.amend(may_choose_function=False)
        self.project_files = snapshot.project_files or self.project_files
        if snapshot.forms is not None:
            self.forms = snapshot.forms
            self.amend(rows=tuple(form.row for form in snapshot.forms))

    def amend(self, **changes: Any) -> None:
        """Changes fields of the present state without adding a step, and without making saved work unsaved."""
        request = replace(self.request, **changes)
        if not self.is_unsaved:
            self._saved = request
        self._steps[self._position] = replace(self._steps[self._position], request=request)

    # The input's text

    def _read(self) -> EditableText | None:
        """Returns the file's contents, or None if it is missing, too large or not text."""
        try:
            path = path_of(self.file)
            if not is_editable(self.file) or path.stat().st_size > LARGEST_EDITABLE:
                return None
            return EditableText(read_bytes(path))
        except (InputError, OSError):
            return None

    @property
    def text(self) -> str | None:
        """The text for the editor, or None if the input cannot be edited."""
        draft = self.request.settings.text
        return self._on_disk.text if draft is None and self._on_disk else draft

    def draft_of(self, text: str) -> str | None:
        """Returns what `Settings.text` should be for this text: None if the file says the same."""
        return None if self._on_disk and text == self._on_disk.text else text

    @property
    def has_draft(self) -> bool:
        """Whether the file lacks something that was typed."""
        return self.is_own_file and self.request.settings.text is not None

    def follow_disk(self) -> bool:
        """Reads the file again, and returns whether its text has changed.

        Every state keeps the text that it had, so undo brings that back.
        """
        old, new = self._on_disk, self._read()
        self._on_disk = new or old
        if not (old and new) or old.text == new.text:
            return False

        def with_same_text(request: Request) -> Request:
            draft = request.settings.text
            return with_text(request, self.draft_of(old.text if draft is None else draft))

        self._steps = [replace(step, request=with_same_text(step.request)) for step in self._steps]
        if self._saved and self.project:
            self._saved = with_same_text(self._saved)
        return True

    def write_text(self, path: Path) -> None:
        """Writes the present text, in the encoding and with the line ends of the input's file."""
        data = (self._on_disk or EditableText(b"")).encode(self.text or "")
        write_output(path, data, self.request.settings, saves="input")

    # Saving

    @property
    def is_unsaved(self) -> bool:
        """Whether closing would lose work. An example or a lesson is for playing with, so there only typing counts."""
        if self._saved is None:
            return True
        if self.project:
            return not _is_same_work(self.request, self._saved)
        if self.is_own_file or is_collection(self.file):
            states = (replace(one, settings=without_remembered(one.settings)) for one in (self.request, self._saved))
            return not _is_same_work(*states)
        return self.request.settings.text != self._saved.settings.text

    def mark_saved(self, project: Path) -> None:
        self.project, self._saved = project, self.request
