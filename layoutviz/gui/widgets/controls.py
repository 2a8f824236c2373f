"""Small widgets, and functions that lay widgets out. None of them reads the user's text as markup."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFont, QFontDatabase, QHelpEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QToolTip,
    QVBoxLayout,
    QWidget,
)

from layoutviz.gui.widgets.theme import InkLabel, shade
from layoutviz.study.live.wording import for_window

# Layouts

Margins = tuple[int, int, int, int]  # left, top, right and bottom, in pixels
NO_MARGINS = (0, 0, 0, 0)
STRETCH = None  # as a part of a layout: empty space that takes the spare room
LayoutPart = QWidget | QLayout | tuple[QWidget, int] | None  # a pair is a widget and its share of the spare room


def _fill(layout: QBoxLayout, parts: Iterable[LayoutPart], margins: Margins | None, spacing: int | None) -> QBoxLayout:
    if margins:
        layout.setContentsMargins(*margins)
    if spacing is not None:
        layout.setSpacing(spacing)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        elif isinstance(part, tuple):
            layout.addWidget(*part)
        else:
            layout.addStretch(1)
    return layout


def column_of(*parts: LayoutPart, margins: Margins | None = None, spacing: int | None = None) -> QBoxLayout:
    """Returns a layout with the parts one above another. Margins and spacing default to the style's."""
    return _fill(QVBoxLayout(), parts, margins, spacing)


def row_of(*parts: LayoutPart, margins: Margins | None = None, spacing: int | None = None) -> QBoxLayout:
    """Returns a layout with the parts side by side. Margins and spacing default to the style's."""
    return _fill(QHBoxLayout(), parts, margins, spacing)


def widget_with(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def clear_layout(layout: QLayout) -> None:
    """Empties the layout, and deletes its widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def digit_width(widget: QWidget) -> int:
    """Returns the width of a digit in the widget's font, in pixels. Sizes in this unit grow with the type."""
    return widget.fontMetrics().horizontalAdvance("0")


class ScrollingPage(QScrollArea):
    """A frameless area whose contents fill it, and scroll if they do not fit."""

    def set_contents(self, layout: QLayout) -> QWidget:
        """Returns the page that it makes for the layout."""
        self.setWidget(page := widget_with(layout))
        self.setWidgetResizable(True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        return page


# Text

_Label = TypeVar("_Label", bound=QLabel)


def plain_label(text: str = "", *, wrap: bool = False) -> QLabel:
    label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setText(text)
    return label


def wrapping_label(ink: str = "", *, paper: str = "", size: float = 1, bold: bool = False) -> InkLabel:
    """Returns an empty label that wraps its lines, and that no long word can widen."""
    label = InkLabel(ink=ink, paper=paper, size=size, bold=bold, wrap=True)
    label.setMinimumWidth(1)
    return label


def selectable(label: _Label) -> _Label:
    """Lets the user select the label's text with the mouse, and returns the label."""
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def show_or_hide(label: QLabel, text: str) -> None:
    """Shows the label with this text, or hides it if the text is empty."""
    label.setText(text)
    label.setVisible(bool(text))


def tooltip(text: str) -> str:
    """Returns the HTML for a tooltip that shows the text literally, and wraps it."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def without_mnemonics(text: str) -> str:
    """Escapes the text for a button or a menu, where `&` would mark a key."""
    return text.replace("&", "&&")


def bold() -> QFont:
    """Returns a font that sets nothing but its weight, so that its size follows the widget's."""
    font = QFont()
    font.setBold(True)
    return font


class ElidedLabel(InkLabel):
    """A label that cuts its lines to the width that there is, and then shows the whole text as its tooltip."""

    @property
    def shown_text(self) -> str:
        metrics, width = self.fontMetrics(), self.contentsRect().width() + 1
        lines = self.text().split("\n")
        return "\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in lines)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), self.alignment(), self.shown_text)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.shown_text != self.text():
            QToolTip.showText(event.globalPos(), tooltip(self.text()), self)
            return True
        return super().event(event)


class TracebackBox(QPlainTextEdit):
    """Shows a plugin's traceback as text that can be copied."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Traceback")
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))


_LONGEST_NOTICE = 700  # characters


class Notice(QWidget):
    """A coloured strip with a message, and buttons that offer what to do about it."""

    def __init__(self, ink: str, paper: str) -> None:
        super().__init__()
        self._paper = paper
        self.label = selectable(wrapping_label(ink))
        self.buttons: dict[str, QPushButton] = {}
        self._offers = row_of()
        self.setLayout(row_of((self.label, 1), self._offers, margins=(8, 5, 8, 5)))
        self.hide()

    def text(self) -> str:
        return self.label.text()

    def say(self, text: str, offers: Mapping[str, Callable[[], object] | None] | None = None) -> None:
        """Shows the text, with a button for each offer. An empty text hides the strip, and so does any button."""
        text = for_window(text)
        self.label.setText(text if len(text) <= _LONGEST_NOTICE else text[:_LONGEST_NOTICE] + "…")
        clear_layout(self._offers)
        self.buttons = {}
        for title, action in (offers or {}).items():
            self.buttons[title] = push_button(without_mnemonics(title), partial(self._take_offer, action))
            self._offers.addWidget(self.buttons[title])
        self.setVisible(bool(text))

    def _take_offer(self, action: Callable[[], object] | None) -> None:
        self.say("")
        if action:
            action()

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), shade(self._paper))


# Input and time


def timer_for(parent: QObject, action: Callable[[], object], milliseconds: int, *, once: bool = False) -> QTimer:
    """Returns a timer, not yet started, that calls the action at this interval, or `once` after each start."""
    timer = QTimer(parent, interval=milliseconds, singleShot=once)
    timer.timeout.connect(action)
    return timer


def narrow_combo_box(name: str, letters: int) -> QComboBox:
    """Returns a box that is so many letters wide, however long its entries are. Screen readers say its name."""
    box = QComboBox(
        minimumContentsLength=letters, sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
    )
    box.setAccessibleName(name)
    return box


def set_entries(box: QComboBox, entries: Sequence[tuple[str, object]]) -> bool:
    """Lists each text with its value, and returns whether that changed the box. An equal list leaves it alone."""
    if list(entries) == [(box.itemText(index), box.itemData(index)) for index in range(box.count())]:
        return False
    box.clear()
    for text, value in entries:
        box.addItem(text, value)
    return True


def tool_button(text: str, *, name: str = "", tip: str = "", is_flat: bool = False) -> QToolButton:
    """Returns a small button. Screen readers say its name, or else its text."""
    button = QToolButton(autoRaise=is_flat)
    button.setText(text)
    button.setAccessibleName(name)
    button.setToolTip(tip)
    return button


def push_button(title: str, action: Callable[[], object], *, tip: str = "", takes_enter: bool = False) -> QPushButton:
    """Returns a button that calls the action with no arguments. Only with `takes_enter` does Enter press it."""
    button = QPushButton(title, autoDefault=takes_enter)
    button.setToolTip(tip)
    button.clicked.connect(lambda: action())
    return button


class ValueField(QLineEdit):
    """A box whose text is not replaced while the user is typing in it."""

    entered = Signal(str)  # only if the user changed the text

    def __init__(self, name: str, widest_text: str | None = None) -> None:
        super().__init__()
        self._widest_text = widest_text
        self.setAccessibleName(name)
        self.editingFinished.connect(self._finish)
        if widest_text:
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        if self._widest_text:
            hint.setWidth(self.fontMetrics().horizontalAdvance(self._widest_text) + 12)
        return hint

    def show_text(self, text: str) -> None:
        if not (self.hasFocus() and self.isModified()):
            self.setText(text)
            if self._widest_text:
                self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())


class PanelSlider(QSlider):
    """A slider that ignores the mouse wheel, so that scrolling its panel changes no value on the way."""

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def ask_for_path(parent: QWidget, title: str, start: str, *kinds: str) -> Path | None:
    """Asks where to save. Each kind is a filter such as `PNG (*.png)`, and a name with no such ending gets one."""
    name, chosen = QFileDialog.getSaveFileName(parent, title, start, ";;".join(kinds))
    if not name:
        return None
    endings = {kind: kind[kind.index("*") + 1 : -1] for kind in kinds}
    if name.lower().endswith(tuple(endings.values())):
        return Path(name)
    path = Path(name + endings.get(chosen, endings[kinds[0]]))
    question = f"A file of that name, ending in {path.suffix}, exists. Replace it?"
    # The dialog asked only about the name as it was typed.
    if path.exists() and QMessageBox.question(parent, title, question) != QMessageBox.StandardButton.Yes:
        return None
    return path
