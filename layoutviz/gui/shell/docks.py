"""The panels round the pictures, how they are remembered, and presentation mode."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, QSize, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QScrollArea, QVBoxLayout, QWidget

from layoutviz.gui.widgets.theme import scaled, theme

if TYPE_CHECKING:
    from layoutviz.gui.window import MainWindow

_Area = Qt.DockWidgetArea
_USUAL_SIZE = QSize(1440, 900)
_CONTROLS_LETTERS, _SIDE_LETTERS = 34, {"editor": 54, "lesson": 40}


def _scrolling(*panels: QWidget) -> QScrollArea:
    contents, scroller = QWidget(), QScrollArea()
    column = QVBoxLayout(contents)
    column.setContentsMargins(6, 4, 4, 4)
    for panel in panels:
        column.addWidget(panel)
    column.addStretch(1)
    scroller.setWidget(contents)
    scroller.setWidgetResizable(True)
    scroller.setFrameShape(QScrollArea.Shape.NoFrame)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return scroller


class Docks(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self.is_presenting = window, False
        self._scroller = _scrolling(window.parameters, window.launch, window.pipeline, window.objects)
        self.controls = self._add("controls", "Arguments and passes", self._scroller, _Area.LeftDockWidgetArea)
        self.editor = self._add("editor", "Editor", window.editor, _Area.RightDockWidgetArea)
        self.lesson = self._add("lesson", "Lesson", window.lesson, _Area.RightDockWidgetArea)
        self.pinned = self._add("pinned", "Pinned", window.pinned, _Area.BottomDockWidgetArea)
        self.pinned.visibilityChanged.connect(self._make_room)
        self._usual = window.saveState()
        self._with_work = window.preferences.layout("docks")  # for when a file is open
        self._has_work = self._hid_controls = False
        if not window.restoreGeometry(window.preferences.layout("geometry")):
            window.resize(window.screen().availableSize().boundedTo(_USUAL_SIZE))
        self._usual_splitters = window.view.splitter_state()
        window.view.restore_splitters(bytes(window.preferences.layout("splitters").data()))
        QApplication.styleHints().colorSchemeChanged.connect(self.apply_theme)
        self.apply_theme()

    def _add(self, name: str, title: str, contents: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title)
        dock.setObjectName(name)
        dock.setWidget(contents)
        self._window.addDockWidget(area, dock)
        dock.hide()
        return dock

    def show_work(self, has_work: bool, *, has_lesson: bool = False) -> None:
        """The start page has no docks."""
        if has_work and not self._has_work:
            is_pinned = self._window.pinned.report is not None
            if self._with_work.isEmpty() or not self._window.restoreState(self._with_work):
                self.controls.show()
            self.pinned.setVisible(is_pinned and not self.pinned.isHidden())
        elif self._has_work and not has_work:
            self._with_work = self._window.saveState()
            for dock in (self.controls, self.editor, self.pinned):
                dock.hide()
        self._has_work = has_work
        self.reveal(self.lesson) if has_lesson else self.lesson.hide()

    def reveal(self, dock: QDockWidget) -> None:
        if dock.isHidden():
            dock.show()
            if letters := _SIDE_LETTERS.get(dock.objectName()):
                width = min(letters * self._window.fontMetrics().horizontalAdvance("0"), self._window.width() * 3 // 10)
                self._window.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
            elif dock is self.pinned:
                self._window.resizeDocks([dock], [self._window.height() * 2 // 5], Qt.Orientation.Vertical)
        dock.raise_()

    def _make_room(self) -> None:
        is_shared = not (self.pinned.isHidden() or self.pinned.isFloating())
        self._window.view.set_presenting(self.is_presenting or is_shared)

    def choose_theme(self, name: str) -> None:
        self._window.preferences.theme = name
        self.apply_theme()

    def apply_theme(self) -> None:
        theme.apply(self._window.preferences.theme, is_large=self.is_presenting)
        self._window.setFont(scaled(QApplication.font(), theme.zoom))
        width = self._window.fontMetrics().horizontalAdvance("0") * _CONTROLS_LETTERS
        if width != self._scroller.minimumWidth():
            self._scroller.setMinimumWidth(width)
            self._window.resizeDocks([self.controls], [width], Qt.Orientation.Horizontal)

    def present(self, is_on: bool) -> None:
        """Full screen and large type, with the picture alone in the middle."""
        self.is_presenting, window = is_on, self._window
        self.apply_theme()
        self._make_room()
        if self._has_work and is_on and not (self.lesson.isHidden() or self.controls.isHidden()):
            self.controls.hide()  # the lesson has its own buttons
            self._hid_controls = True
        elif not is_on and self._hid_controls:
            self.controls.setVisible(self._has_work)
            self._hid_controls = False
        state = window.windowState()
        window.setWindowState(
            state | Qt.WindowState.WindowFullScreen if is_on else state & ~Qt.WindowState.WindowFullScreen
        )

    def reset(self) -> None:
        has_work, has_lesson = self._has_work, not self.lesson.isHidden()
        self._window.restoreState(self._usual)
        self._window.view.restore_splitters(self._usual_splitters)
        self._with_work, self._has_work = QByteArray(), False
        self.show_work(has_work, has_lesson=has_lesson)

    def remember(self) -> None:
        window = self._window
        if not self.is_presenting:
            docks = window.saveState() if self._has_work else self._with_work
            window.preferences.keep_layout(
                geometry=window.saveGeometry(), docks=docks, splitters=window.view.splitter_state()
            )
