"""What the window remembers between runs."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import TypeVar

import msgspec
from PySide6.QtCore import QByteArray, QSettings

from layoutviz.folders import user_folder
from layoutviz.gui.widgets.theme import THEMES
from layoutviz.study.live.capture_form import CaptureForm
from layoutviz.study.live.remembered import Remembered

_MOST_RECENT = 10
_MOST_REMEMBERED = 100  # inputs whose flags, or whose way of running, are kept
_Entry = TypeVar("_Entry")


class Preferences:
    """The theme, the layout, and the recent files with their flags and captures' forms, in an INI file."""

    def __init__(self) -> None:
        self._stored = QSettings(str(user_folder("settings") / "window.ini"), QSettings.Format.IniFormat)

    @property
    def theme(self) -> str:
        name = str(self._stored.value("theme"))
        return name if name in THEMES else THEMES[0]

    @theme.setter
    def theme(self, name: str) -> None:
        self._stored.setValue("theme", name)

    @property
    def shows_advice(self) -> bool:
        """Whether a file opens with the advice beside it. It does until the user closes that panel."""
        return str(self._stored.value("advice")) != "closed"

    @shows_advice.setter
    def shows_advice(self, is_shown: bool) -> None:
        self._stored.setValue("advice", "shown" if is_shown else "closed")

    @property
    def recent(self) -> list[str]:
        stored = self._stored.value("recent")
        files = stored if isinstance(stored, list) else [stored]  # Qt reads a list of one back as a string
        return [file for file in files if file and isinstance(file, str)]

    def note_recent(self, file: str) -> None:
        self._stored.setValue("recent", list(dict.fromkeys([os.path.abspath(file), *self.recent]))[:_MOST_RECENT])

    def clear_recent(self) -> None:
        for key in ("recent", "inputs", "captures"):
            self._stored.remove(key)

    def remembered(self, file: str) -> Remembered:
        return self._entry("inputs", file, Remembered) or Remembered()

    def remember(self, file: str, remembered: Remembered) -> None:
        self._keep_entry("inputs", file, remembered)

    def capture_form(self, file: str) -> CaptureForm | None:
        """Returns how the program was last run for this input, or to make this capture."""
        return self._entry("captures", file, CaptureForm)

    def keep_capture_form(self, file: str, form: CaptureForm) -> None:
        self._keep_entry("captures", file, form)

    def _table(self, key: str) -> dict[str, object]:
        """Returns entries by their files' absolute paths, the newest last. Damaged text gives none."""
        with suppress(ValueError, RecursionError):
            if isinstance(table := json.loads(str(self._stored.value(key))), dict):
                return table
        return {}

    def _entry(self, key: str, file: str, kind: type[_Entry]) -> _Entry | None:
        try:
            return msgspec.convert(self._table(key).get(os.path.abspath(file)), kind)
        except (msgspec.ValidationError, UnicodeError):
            return None

    def _keep_entry(self, key: str, file: str, entry: object) -> None:
        path = os.path.abspath(file)
        entries = [(other, kept) for other, kept in self._table(key).items() if other != path]
        entries.append((path, msgspec.to_builtins(entry)))
        self._stored.setValue(key, json.dumps(dict(entries[-_MOST_REMEMBERED:])))

    def layout(self, part: str) -> QByteArray:
        """Returns what `keep_layout` stored under this name, or no bytes."""
        stored = self._stored.value(f"layout/{part}")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def keep_layout(self, **parts: QByteArray | bytes) -> None:
        for part, state in parts.items():
            self._stored.setValue(f"layout/{part}", QByteArray(state))
        self._stored.sync()
