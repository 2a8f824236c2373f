"""A heading that unfolds what few users need."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from layoutviz.gui.widgets.controls import NO_MARGINS, STRETCH, column_of, row_of, tool_button


class Fold(QWidget):
    """Shows its contents only after a click on its title."""

    def __init__(self, title: str, contents: QWidget) -> None:
        super().__init__()
        self._contents = contents
        self.button = tool_button(title, is_flat=True)
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.button.clicked.connect(lambda: self.set_open(contents.isHidden()))
        self.setLayout(column_of(row_of(self.button, STRETCH), contents, margins=NO_MARGINS, spacing=0))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self._contents.setVisible(is_open)
        self.button.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
