"""The panels round the pictures, how they are remembered, the theme, and presentation mode."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QApplication, QDockWidget, QMainWindow, QWidget

from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.widgets.controls import STRETCH, ScrollingPage, column_of, digit_width
from layoutviz.gui.widgets.theme import scaled, theme

_Area = Qt.DockWidgetArea
_USUAL_SIZE = QSize(1440, 900)
_CONTROLS_LETTERS = 34
_SIDE_LETTERS = {"advice": 43, "editor": 52, "lesson": 43}
_LAYOUT_VERSION = 2  # a stored layout with another number has other docks


class Docks(QObject):
    """Puts the panels into docks of a frame, and shows those that suit the start page, a file or a lesson."""

    def __init__(
        self,
        frame: QMainWindow,
        preferences: Preferences,
        view: ResultsView,
        *,
        controls: Sequence[QWidget],
        advice: QWidget,
        editor: QWidget,
        lesson: QWidget,
    ) -> None:
        super().__init__(frame)
        self._frame, self._preferences = frame, preferences
        self._view = view
        self.is_presenting = self.has_lesson = self._has_file = False
        self._hid_controls = False  # for presenting
        self._is_pointed_below = False  # a lesson points to a tab under the picture
        self._scroller = ScrollingPage()
        self._scroller.set_contents(column_of(*controls, STRETCH, margins=(6, 4, 4, 4)))
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.controls = self._add("controls", "Arguments and passes", self._scroller, _Area.LeftDockWidgetArea)
        self.advice = self._add("advice", "Try this", advice, _Area.RightDockWidgetArea)
        self.editor = self._add("editor", "Editor", editor, _Area.RightDockWidgetArea)
        self.lesson = self._add("lesson", "Lesson", lesson, _Area.RightDockWidgetArea)
        for dock in (self.advice, self.editor, self.lesson):
            dock.installEventFilter(self)
        self._usual_state, self._usual_splitter = self._state(), view.splitter_state()
        self._state_with_file = preferences.layout("docks")  # kept while the start page hides the docks
        if not frame.restoreGeometry(preferences.layout("geometry")):
            frame.resize(frame.screen().availableSize().boundedTo(_USUAL_SIZE))
        view.restore_splitter(bytes(preferences.layout("splitter").data()))
        QApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_theme()

    def _add(self, name: str, title: str, contents: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title)
        dock.setObjectName(name)
        dock.setWidget(contents)
        self._frame.addDockWidget(area, dock)
        dock.hide()
        return dock

    def _state(self) -> QByteArray:
        return self._frame.saveState(_LAYOUT_VERSION)

    def show_for_file(self, *, has_lesson: bool) -> None:
        """Brings back the docks as they were when a file was last open."""
        if not self._has_file and not self._frame.restoreState(self._state_with_file, _LAYOUT_VERSION):
            self.controls.show()
        self._has_file, self.has_lesson = True, has_lesson
        if has_lesson:
            self.reveal(self.lesson)
        else:
            self.lesson.hide()
            self.point_below(False)
        self._show_advice_if_there_is_room()

    def hide_for_start_page(self) -> None:
        if self._has_file:
            self._state_with_file = self._state()
            for dock in (self.controls, self.advice, self.editor):
                dock.hide()
        self._has_file = self.has_lesson = False
        self.lesson.hide()

    def reveal(self, dock: QDockWidget) -> None:
        """Brings the dock to the front. The advice takes turns with the editor and the lesson, to leave room."""
        if dock is self.advice:
            self._preferences.shows_advice = True
            self.editor.hide()
            self.lesson.hide()
        elif dock is not self.controls:
            self.advice.hide()
        if dock.isHidden():
            dock.show()
            if letters := _SIDE_LETTERS.get(dock.objectName()):
                width = min(letters * digit_width(self._frame), self._frame.width() * 3 // 10)
                self._frame.resizeDocks([dock], [width], Qt.Orientation.Horizontal)
            if dock is not self.controls and not (self.editor.isHidden() or self.lesson.isHidden()):
                half = self._frame.height() // 2  # or the later one would get only a few lines
                self._frame.resizeDocks([self.editor, self.lesson], [half, half], Qt.Orientation.Vertical)
        dock.raise_()

    def toggle(self, dock: QDockWidget) -> None:
        if dock.isHidden():
            self.reveal(dock)
        else:
            dock.close()

    def eventFilter(self, dock: QObject, event: QEvent) -> bool:
        """Notes that the user has closed a dock on the right."""
        if event.type() == QEvent.Type.Close and isinstance(dock, QDockWidget):
            dock.hide()
            if dock is self.advice:
                self._preferences.shows_advice = False
            self._show_advice_if_there_is_room()
        return False

    def _show_advice_if_there_is_room(self) -> None:
        has_room = self.editor.isHidden() and not (self.has_lesson or self.is_presenting)
        if self._has_file and has_room and self._preferences.shows_advice:
            self.reveal(self.advice)
        else:
            self.advice.hide()

    def point_below(self, is_pointed: bool) -> None:
        """Keeps the tabs under the picture in sight while presenting, for as long as a lesson points to one."""
        self._is_pointed_below = is_pointed
        self._make_room()

    def _make_room(self) -> None:
        self._view.set_picture_alone(self.is_presenting and not self._is_pointed_below)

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
        self._show_advice_if_there_is_room()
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
        self._frame.restoreState(self._usual_state, _LAYOUT_VERSION)  # which hides every dock
        self._view.restore_splitter(self._usual_splitter)
        self._state_with_file = QByteArray()
        self.controls.setVisible(self._has_file)
        if shows_lesson:
            self.reveal(self.lesson)
        self._preferences.shows_advice = True
        self._show_advice_if_there_is_room()

    def remember(self) -> None:
        """Stores the layout for the next run, unless it is that of a presentation."""
        if not self.is_presenting:
            self._preferences.keep_layout(
                geometry=self._frame.saveGeometry(),
                docks=self._state() if self._has_file else self._state_with_file,
                splitter=self._view.splitter_state(),
            )
