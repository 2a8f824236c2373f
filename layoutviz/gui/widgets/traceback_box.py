"""A plugin's traceback, as text that can be copied."""

from __future__ import annotations

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QPlainTextEdit


class TracebackBox(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setReadOnly(True)
        self.setTabChangesFocus(True)
        self.setAccessibleName("Traceback")
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
