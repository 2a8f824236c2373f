"""The panels round the pictures, how they are remembered, the theme, and presentation mode."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QObject, QSize, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QWidget

from layoutviz.gui.results.pinned import PinnedResult
from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.widgets.controls import STRETCH, ScrollingPage, column_of, digit_width
from layoutviz.gui.widgets.theme import scaled, theme

_Area = Qt.DockWidgetArea
_USUAL_SIZE = QSize(1440, 900)
_CONTROLS_LETTERS = 34
_SIDE_LETTERS = {"editor": 54, "lesson": 40}


class Docks(QObject):
    """Puts the panels into docks of a frame, and shows those that suit the start page, a file or a lesson."""

    def __init__(
        self,
        frame: QMainWindow,
        preferences: Preferences,
        view: ResultsView,
        *,
        controls: Sequence[QWidget],
        editor: QWidget,
        lesson: QWidget,
        pinned: PinnedResult,
    ) -> None:
        super().__init__(frame)
        self._frame, self._preferences = frame, preferences
        self._view, self._pinned_result = view, pinned
        self.is_presenting = self.has_lesson = self._has_file = False
        self._hid_controls = False  # for presenting
        self._scroller = ScrollingPage()
        self._scroller.set_contents(column_of(*controls, STRETCH, margins=(6, 4, 4, 4)))
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.controls = self._add("controls", "Arguments and passes", self._scroller, _Area.LeftDockWidgetArea)
        self.editor = self._add("editor", "Editor", editor, _Area.RightDockWidgetArea)
        self.lesson = self._add("lesson", "Lesson", lesson, _Area.RightDockWidgetArea)
        self.pinned = self._add("pinned", "Pinned", pinned, _Area.BottomDockWidgetArea)
        self.pinned.visibilityChanged.connect(self._make_room)
        self._usual_state, self._usual_splitters = frame.saveState(), view.splitter_state()
        self._state_with_file = preferences.layout("docks")  # kept while the start page hides the docks
        if not frame.restoreGeometry(preferences.layout("geometry")):
            frame.resize(frame.screen().availableSize().boundedTo(_USUAL_SIZE))
        view.restore_splitters(bytes(preferences.layout("splitters").data()))
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_theme()

    def _add(self, name: str, title: str, contents: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title)
        dock.setObjectName(name)
        dock.setWidget(contents)
        self._frame.addDockWidget(area, dock)
        dock.hide()
        return dock

    def show_for_file(self, *, has_lesson: bool) -> None:
        """Brings back the docks as they were when a file was last open."""
        if not self._has_file:
            if self._state_with_file.isEmpty() or not self._frame.restoreState(self._state_with_file):
                self.controls.show()
            if self._pinned_result.report is None:
                self.pinned.hide()
        self._has_file, self.has_lesson = True, has_lesson
        if has_lesson:
            self.reveal(self.lesson)
        else:
            self.lesson.hide()

    def hide_for_start_page(self) -> None:
        if self._has_file:
            self._state_with_file = self._frame.saveState()
            for dock in (self.controls, self.editor, self.pinned):
                dock.hide()
        self._has_file = self.has_lesson = False
        self.lesson.hide()

    def reveal(self, dock: QDockWidget) -> None:
        """Brings the dock to the front. One that was hidden gets its usual size."""
        if dock.isHidden():
            dock.show()
            if letters := _SIDE_LETTERS.get(dock.objectName()):
                width = min(letters * digit_width(self._frame), self._frame.width() * 3 // 10)
                self._frame.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
            elif dock is self.pinned:
                self._frame.resizeDocks([dock], [self._frame.height() * 2 // 5], Qt.Orientation.Vertical)
        dock.raise_()

    def toggle(self, dock: QDockWidget) -> None:
        if dock.isHidden():
            self.reveal(dock)
        else:
            dock.hide()

    def _make_room(self) -> None:
        """Hides the code and the tables while presenting, or while a pinned result shares the window."""
        is_shared = not (self.pinned.isHidden() or self.pinned.isFloating())
        self._view.set_presenting(self.is_presenting or is_shared)

    def choose_theme(self, name: str) -> None:
        self._preferences.theme = name
        self._apply_theme()

    def _apply_theme(self) -> None:
        theme.apply(self._preferences.theme, is_large=self.is_presenting)
        self._frame.setFont(scaled(QApplication.font(), theme.zoom))
        width = _CONTROLS_LETTERS * digit_width(self._frame)
        if width != self._scroller.minimumWidth():
            self._scroller.setMinimumWidth(width)
            self._frame.resizeDocks([self.controls], [width], Qt.Orientation.Horizontal)

    def toggle_presenting(self) -> None:
        """Switches to or from full screen and large type, with the picture alone in the middle."""
        self.is_presenting = not self.is_presenting
        self._apply_theme()
        self._make_room()
        state = self._frame.windowState()
        if self.is_presenting:
            if self._has_file and not (self.lesson.isHidden() or self.controls.isHidden()):
                self.controls.hide()  # the lesson has its own buttons
                self._hid_controls = True
            self._frame.setWindowState(state | Qt.WindowState.WindowFullScreen)
        else:
            if self._hid_controls:
                self.controls.setVisible(self._has_file)
            self._hid_controls = False
            self._frame.setWindowState(state & ~Qt.WindowState.WindowFullScreen)

    def reset(self) -> None:
        """Puts the docks and splitters back as they are in a first run. A lesson stays shown or hidden."""
        shows_lesson = not self.lesson.isHidden()
        self._frame.restoreState(self._usual_state)  # which hides every dock
        self._view.restore_splitters(self._usual_splitters)
        self._state_with_file = QByteArray()
        self.controls.setVisible(self._has_file)
        if shows_lesson:
            self.reveal(self.lesson)

    def remember(self) -> None:
        """Stores the layout for the next run, unless it is that of a presentation."""
        if not self.is_presenting:
            self._preferences.keep_layout(
                geometry=self._frame.saveGeometry(),
                docks=self._frame.saveState() if self._has_file else self._state_with_file,
                splitters=self._view.splitter_state(),
            )
