"""The work in one window: every state that it has been in, and what of it is not saved."""

from __future__ import annotations

import os
import time
from collections.abc import Hashable
from dataclasses import dataclass, replace
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import Spelling, read_bytes
from layoutviz.readers.detect import is_editable, path_of
from layoutviz.readers.examples import is_bundled
from layoutviz.study.live.snapshot import Request
from layoutviz.study.projects.enclosing import is_unpacked
from layoutviz.study.projects.outputs import write_output

LARGEST_EDITABLE = 2 << 20
_MOST_STEPS, _ONE_GESTURE_SECONDS = 300, 0.8


@dataclass(frozen=True)
class _Step:
    request: Request
    what: str  # that led here, for the menu


def _work(request: Request) -> Hashable:
    """What would be lost: not the view, nor a pass that was never touched."""
    rows = [
        (row.name, row.enabled, sorted(row.settings.items())) for row in request.rows if row.enabled or row.settings
    ]
    return repr((replace(request.settings, passes=()), rows))


def with_text(request: Request, text: str | None) -> Request:
    return replace(request, settings=replace(request.settings, text=text))


class Document:
    def __init__(self, request: Request, project: Path | None = None, *, is_recovered: bool = False) -> None:
        self.project, self.file = project, request.settings.file
        self._steps, self._now, self._last_edit = [_Step(request, "")], 0, 0.0
        self._saved: Request | None = None if is_recovered else request
        is_copy = is_bundled(self.file) or is_unpacked(self.file)
        # Only then may saving write to the file.
        self.is_own_file = not is_copy and (request.settings.text is None or is_recovered) and os.path.isfile(self.file)
        self._on_disk = self._read()

    @property
    def request(self) -> Request:
        return self._steps[self._now].request

    @property
    def name(self) -> str:
        return (self.project or Path(self.file)).name

    # History

    def record(self, request: Request, what: str, *, continues: bool = False) -> None:
        """Changes of one thing in quick succession, or while it `continues` to be dragged, are one step."""
        if request == self.request:
            return
        now, is_latest = time.monotonic(), self._now == len(self._steps) - 1
        is_same_gesture = self._steps[self._now].what == what and (
            continues or now - self._last_edit < _ONE_GESTURE_SECONDS
        )
        del self._steps[self._now + (not (is_latest and is_same_gesture and self._last_edit)) :]
        self._steps = [*self._steps[-_MOST_STEPS:], _Step(request, what)]
        self._now, self._last_edit = len(self._steps) - 1, now

    def end_gesture(self) -> None:
        self._last_edit = 0

    def amend(self, request: Request) -> None:
        """The same state, as the worker has completed it."""
        self._saved = request if self._saved and _work(self._saved) == _work(self.request) else self._saved
        self._steps[self._now] = replace(self._steps[self._now], request=request)

    @property
    def to_undo(self) -> str | None:
        return self._steps[self._now].what if self._now else None

    @property
    def to_redo(self) -> str | None:
        return self._steps[self._now + 1].what if self._now + 1 < len(self._steps) else None

    def go(self, steps: int) -> None:
        self._now, self._last_edit = min(max(self._now + steps, 0), len(self._steps) - 1), 0

    # The input's text

    def _read(self) -> Spelling | None:
        try:
            path = path_of(self.file)
            return (
                Spelling(read_bytes(path))
                if is_editable(self.file) and path.stat().st_size <= LARGEST_EDITABLE
                else None
            )
        except (InputError, OSError):
            return None

    @property
    def text(self) -> str | None:
        """None if it cannot be edited."""
        draft = self.request.settings.text
        return self._on_disk.text if draft is None and self._on_disk else draft

    def draft_of(self, text: str) -> str | None:
        return None if self._on_disk and text == self._on_disk.text else text

    @property
    def has_draft(self) -> bool:
        """Whether the file lacks something that was typed."""
        return self.is_own_file and self.request.settings.text is not None

    def follow_disk(self) -> bool:
        """Whether the file's text has changed. Every state keeps the text that it had, so undo brings that back."""
        old, new = self._on_disk, self._read()
        if not (old and new) or old.text == new.text:
            self._on_disk = new or old
            return False
        self._on_disk = new

        def kept(request: Request) -> Request:
            return with_text(
                request, self.draft_of(old.text if request.settings.text is None else request.settings.text)
            )

        self._steps = [replace(step, request=kept(step.request)) for step in self._steps]
        self._saved = kept(self._saved) if self._saved and self.project else self._saved
        return True

    def write_text(self, path: Path) -> None:
        data = (self._on_disk or Spelling(b"")).encode(self.text or "")
        write_output(path, data, self.request.settings, saves="input")

    # Saving

    @property
    def is_unsaved(self) -> bool:
        """An example or a lesson is for playing with: there only typing counts."""
        if self._saved is None:
            return True
        if self.project or self.is_own_file:
            return _work(self.request) != _work(self._saved)
        return self.request.settings.text != self._saved.settings.text

    def mark_saved(self, project: Path) -> None:
        self.project, self._saved = project, self.request
