"""What the window remembers between runs."""

from __future__ import annotations

import os

from PySide6.QtCore import QByteArray, QSettings

from layoutviz.folders import user_folder
from layoutviz.gui.widgets.theme import THEMES

_MOST_RECENT = 10


class Preferences:
    def __init__(self) -> None:
        self._stored = QSettings(str(user_folder("settings") / "window.ini"), QSettings.Format.IniFormat)

    @property
    def theme(self) -> str:
        return name if (name := str(self._stored.value("theme"))) in THEMES else THEMES[0]

    @theme.setter
    def theme(self, name: str) -> None:
        self._stored.setValue("theme", name)

    @property
    def recent(self) -> list[str]:
        stored = self._stored.value("recent")
        return [own for own in (stored if isinstance(stored, list) else [stored]) if own and isinstance(own, str)]

    def note_recent(self, file: str) -> None:
        self._stored.setValue("recent", list(dict.fromkeys([os.path.abspath(file), *self.recent]))[:_MOST_RECENT])

    def clear_recent(self) -> None:
        self._stored.remove("recent")

    def layout(self, part: str) -> QByteArray:
        stored = self._stored.value(f"layout/{part}")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def keep_layout(self, **parts: QByteArray | bytes) -> None:
        for part, state in parts.items():
            self._stored.setValue(f"layout/{part}", QByteArray(state))
        self._stored.sync()
