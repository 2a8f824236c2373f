"""What the window remembers between runs."""

from __future__ import annotations

import os

from PySide6.QtCore import QByteArray, QSettings

from layoutviz.folders import user_folder
from layoutviz.gui.widgets.theme import THEMES

_MOST_RECENT = 10


class Preferences:
    """The theme, the recent files and the layout, in an INI file in the user's folder."""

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
    def recent(self) -> list[str]:
        stored = self._stored.value("recent")
        files = stored if isinstance(stored, list) else [stored]  # Qt reads a list of one back as a string
        return [file for file in files if file and isinstance(file, str)]

    def note_recent(self, file: str) -> None:
        self._stored.setValue("recent", list(dict.fromkeys([os.path.abspath(file), *self.recent]))[:_MOST_RECENT])

    def clear_recent(self) -> None:
        self._stored.remove("recent")

    def layout(self, part: str) -> QByteArray:
        """Returns what `keep_layout` stored under this name, or no bytes."""
        stored = self._stored.value(f"layout/{part}")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def keep_layout(self, **parts: QByteArray | bytes) -> None:
        for part, state in parts.items():
            self._stored.setValue(f"layout/{part}", QByteArray(state))
        self._stored.sync()
