"""The page that plays, steps and scrubs through the accesses, and its controls."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QSlider, QTabBar, QToolButton

from layoutviz.gui.views.controls import ThreadChooser
from layoutviz.gui.views.page import ControlRow, Page, Rows
from layoutviz.gui.views.step.figure import StepFigure
from layoutviz.gui.widgets.controls import timer_for, tool_button
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views.step.picture import GOALS, SIDES, SetTable, StepBlock, Stepping
from layoutviz.study.views.step.step_story import Story, story_rows
from layoutviz.study.views.viewpoint import Scene

_SPEEDS, _FIRST_SPEED = (1, 2, 5, 20, 100, 1000), 2  # accesses a second
_MOST_FRAMES = 20  # a second
_NOTCHES = 1 << 20  # of the slider
_REST_MILLISECONDS = 300  # after which a position that was stepped to becomes part of the viewpoint
_LEAD = 1024  # accesses before the end of a block, from which the next is asked for


def _button(text: str, name: str, keys: str) -> QToolButton:
    button = tool_button(text, name=name, tip=f"{name} ({keys})")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


class Scrubber(QSlider):
    """A slider over the whole run. Positions outgrow Qt's integers, so one notch may stand for many."""

    moved = Signal(object)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._last = 0
        self.setAccessibleName("Position in the run")
        self.setMinimumWidth(50)
        self.valueChanged.connect(self._move)

    def _move(self, notch: int) -> None:
        self.moved.emit(notch * self._last // max(self.maximum(), 1))

    def show_position(self, position: int, last: int) -> None:
        self._last = last
        with QSignalBlocker(self):
            self.setMaximum(min(last, _NOTCHES))
            self.setPageStep(max(self.maximum() // 20, 1))
            if not self.isSliderDown():
                self.setValue(-(-position * self.maximum() // max(last, 1)))


class PositionBox(QLineEdit):
    """A box for typing a position, which may be too large for a spin box."""

    moved = Signal(object)

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight, maxLength=30)
        self._position = 0
        self.setAccessibleName("Number of the access")
        self.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        """Moves to the typed number. Any other text is replaced by the present position."""
        digits, was_edited = re.sub(r"[,_\s]", "", self.text()), self.isModified()
        self.setText(f"{self._position:,}")
        if was_edited and digits.isdecimal():
            self.moved.emit(int(digits))

    def show_position(self, position: int, last: int) -> None:
        self._position = position
        width = self.fontMetrics().horizontalAdvance(f"{max(last, 999_999):,}") + 16
        self.setFixedWidth(max(width, self.minimumWidth()))  # it never shrinks, lest the buttons beside it move
        self.setToolTip(f"The access's number, from 0 to {last:,}")
        if not self.isModified():
            self.setText(f"{position:,}")


class StepBar(ControlRow):
    """The row of controls. The page connects them."""

    def __init__(self, threads: ThreadChooser) -> None:
        super().__init__(margins=(6, 1, 6, 1), spacing=3)
        self.first, self.last = _button("|◀", "First access", "Home"), _button("▶|", "Last access", "End")
        self.back, self.forward = _button("◀", "Step back", "Left"), _button("▶", "Step on", "Right")
        self.play = _button("Play", "Play or pause", "Space")
        self.play.setFixedWidth(self.fontMetrics().horizontalAdvance("Pause") + 18)
        self.earlier = _button("◀◀", "Go to the previous", "Shift with M, C or P")
        self.later = _button("▶▶", "Go to the next", "M for a miss, C for a conflict miss, P for a picked access")
        self.slider, self.number = Scrubber(), PositionBox()
        self.speed, self.goal, self.side = QComboBox(), QComboBox(), QComboBox()
        for box, name, entries in (
            (self.speed, "Accesses a second (+ and -)", [f"{speed}/s" for speed in _SPEEDS]),
            (self.goal, "What to go to", [goal.split()[0] for goal in GOALS]),
            (self.side, "Before or after the passes (B)", list(SIDES)),
        ):
            box.addItems(entries)
            box.setAccessibleName(name)
            box.setToolTip(name)
        self.speed.setCurrentIndex(_SPEEDS.index(_FIRST_SPEED))
        transport = self.first, self.back, self.play, self.forward, self.last, self.speed, self.slider, self.number
        self.search = self.earlier, self.goal, self.later
        for control in (*transport, *self.search, self.side, threads):
            self.row.addWidget(control, 1 if control is self.slider else 0)
        self.extras = [self.first, self.last, self.speed, *self.search]  # each has a key


class StepPage(Page[StepFigure]):
    """Moves through the run. The worker sends a block of accesses; the page moves within that without asking again.

    Near the block's edge, and whenever the user rests, it sends its position as the viewpoint's `step`.
    """

    def __init__(self) -> None:
        super().__init__(StepFigure())
        self.position, self._selection = 0, NOTHING
        self._data: Stepping | None = None
        self._block: StepBlock | None = None
        self._table: SetTable | None = None
        self._setting: dict[str, object] = {}  # the latest request, but for its position
        self._answered: int | None = None  # the viewpoint's step in the latest scene
        self._asked: list[int] = []  # since then
        self._search: tuple[str, int, int] | None = None  # the goal, the direction, and where it began
        self.player = timer_for(self, self._play_on, 1000 // _FIRST_SPEED)
        self.rest = timer_for(self, self._ask, _REST_MILLISECONDS, once=True)
        self._connect_controls()
        self.setFocusProxy(self.figure)
        for widget in (self.figure, self.bar.slider):
            widget.installEventFilter(self)

    def _connect_controls(self) -> None:
        self.threads = ThreadChooser(self)
        bar = self.bar = StepBar(self.threads)
        for box in (bar.speed, bar.goal, bar.side, self.threads):
            box.activated.connect(self._take_keys)
        self.column.replaceWidget(self.controls, bar)
        self.controls = bar
        for button, key in (
            (bar.first, Qt.Key.Key_Home), (bar.back, Qt.Key.Key_Left), (bar.play, Qt.Key.Key_Space),
            (bar.forward, Qt.Key.Key_Right), (bar.last, Qt.Key.Key_End),
        ):  # fmt: skip
            button.clicked.connect(partial(self._click, key))
        bar.earlier.clicked.connect(lambda: self.seek(GOALS[bar.goal.currentIndex()], -1))
        bar.later.clicked.connect(lambda: self.seek(GOALS[bar.goal.currentIndex()], 1))
        bar.slider.moved.connect(self.go_to)
        bar.number.moved.connect(self.go_to)
        bar.number.returnPressed.connect(self._take_keys)
        bar.speed.currentIndexChanged.connect(self._set_pace)
        bar.side.activated.connect(self._choose_side)

    # What the worker sends

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        old, wanted = self._data, scene.view.step
        data = self._data = scene.data
        is_same_run = old is not None and old.subject == data.subject
        if is_same_run and wanted in self._asked:
            del self._asked[: self._asked.index(wanted) + 1]
        elif not is_same_run or wanted != self._answered:  # an undo, a project or a lesson has moved it
            self._stop()
            self.position, self._asked = data.position, []
        self._answered, self.position = wanted, max(min(self.position, data.length - 1), 0)
        setting = {name: value for name, value in vars(scene.view).items() if name not in ("step", "budget")}
        if data.block or not (self.player.isActive() and setting == self._setting):  # else it plays on meanwhile
            self._block, self._table = data.block, data.block.table() if data.block else None
        self._setting = setting
        self.bar.side.setCurrentText(data.side)
        self.bar.side.setVisible(data.has_sides)
        self.threads.show_choices(scene)
        self.controls.setEnabled(data.length > 0)
        for control in self.bar.search:
            control.setEnabled(not scene.hides_figures)
        self.figure.canvas.hides_figures = scene.hides_figures
        side = f", {data.side} the passes" if data.has_sides else ""
        self.figure.canvas.scope = f"{side}, {data.note}" if data.block and data.note else side
        if data.block and not self._search:
            self.position = data.block.nearest_shown(self.position, 1)
        self._show()
        if self._search and self._holds(self.position):
            self._seek_from(self.position)
        elif data.block and not self._holds(self.position) and not self._asked:
            self._ask()

    def highlight(self, selection: Selection) -> None:
        self._selection = selection
        self.figure.highlight(selection)

    def table(self, scene: Scene) -> Rows | None:
        block = scene.data.block
        return story_rows(block) if block and not block.warm_up else None

    def _holds(self, position: int) -> bool:
        return bool(self._block and self._block.start <= position < self._block.stop)

    @property
    def _end(self) -> int:
        return max(self._data.length - 1, 0) if self._data else 0

    def _show(self, notice: str = "") -> None:
        self.bar.slider.show_position(self.position, self._end)
        self.bar.number.show_position(self.position, self._end)
        canvas = self.figure.canvas
        canvas.notice = notice or (f"Looking for a {self._search[0]}…" if self._search else "")
        if self._block and self._holds(self.position):
            story, only = Story.of(self._block, self.position), self._block.only_thread
            if only not in (None, story.thread):
                canvas.notice = canvas.notice or f"Thread {only} has no further access near here."
            self.figure.show_story(story, self._table)
        elif self._block and canvas.story and canvas.story.block is self._block:  # a blank would flicker
            canvas.notice = canvas.notice or f"Going to access {self.position:,}…"
            canvas.update()
        elif self._data:
            self.figure.show_story(
                None, None, f"Going to access {self.position:,}…" if self._block else self._data.note
            )

    def _ask(self) -> None:
        """Sends the position to the worker, unless it is the last one that was sent."""
        self.rest.stop()
        if self.position != (self._asked[-1] if self._asked else self._answered or 0):
            self._asked.append(self.position)
            self.edited.emit("step", self.position)

    # Moving

    def go_to(self, position: int) -> None:
        self._stop()
        self._move(self._nearest_shown(position))
        if self._holds(self.position) and not self._is_near_an_edge():
            self.rest.start()
        else:
            self._ask()

    def _nearest_shown(self, position: int) -> int:
        """Returns that position, or if one thread is chosen its next access in the direction of the move."""
        direction = 1 if position >= self.position else -1
        return self._block.nearest_shown(position, direction) if self._block else position

    def _move(self, position: int) -> None:
        self.position = max(min(position, self._end), 0)
        self._show()

    def _is_near_an_edge(self, *, backwards_too: bool = True) -> bool:
        if not (block := self._block):
            return False
        lead = min(_LEAD, len(block.accesses) // 4)
        is_late = block.stop <= self._end and self.position >= block.stop - lead
        is_early = block.start > 0 and self.position < block.start + lead
        return is_late or (backwards_too and is_early)

    def _stop(self) -> None:
        self._search = None
        self.player.stop()
        self.rest.stop()
        self.bar.play.setText("Play")

    def play_or_pause(self) -> None:
        if self.player.isActive() or self._search:
            self._stop()
            self._show()
            self._ask()
            return
        self.go_to(0 if self.position == self._end else self.position)
        self.bar.play.setText("Pause")
        self.player.start()

    def _set_pace(self) -> None:
        self.player.setInterval(1000 // min(_SPEEDS[self.bar.speed.currentIndex()], _MOST_FRAMES))

    def _play_on(self) -> None:
        if not (self._block and self._holds(self.position)):
            return
        stride = max(_SPEEDS[self.bar.speed.currentIndex()] // _MOST_FRAMES, 1)
        self._move(self._nearest_shown(min(self.position + stride, self._block.stop)))
        if self.position == self._end:
            self.play_or_pause()
        elif not self._holds(self.position) or (self._is_near_an_edge(backwards_too=False) and not self._asked):
            self._ask()

    def seek(self, goal: str, direction: int) -> None:
        """Goes to the next access that meets a goal (direction 1), or to the previous (-1), in whichever block."""
        self.bar.goal.setCurrentIndex(GOALS.index(goal))
        self._take_keys()
        if self.figure.canvas.hides_figures:
            self._show("Make your prediction first.")
        elif goal == GOALS[2] and not self._selection:
            self._show("Nothing is picked: click an access or a way first.")
        elif self._holds(self.position):
            self._stop()
            self._search = goal, direction, self.position
            self._seek_from(self.position + direction)

    def _seek_from(self, position: int) -> None:
        assert self._search and self._block
        goal, direction, origin = self._search
        if self._block.warm_up:  # the search goes on from there once the exact block has come
            self._move(position)
            self._ask()
            return
        if not (stop := self._block.seek(goal, position, direction, self._selection)):
            self.go_to(origin)
            self._show(f"There is no {'later' if direction > 0 else 'earlier'} {goal}.")
            return
        position, is_goal = stop
        if is_goal:
            self.go_to(position)
        else:  # the search goes on in the block that holds this position
            self._move(position)
            self._ask()

    def _choose_side(self, index: int) -> None:
        self.go_to(self.position)
        self._ask()
        self.edited.emit("step_side", SIDES[index])

    # Events

    def _take_keys(self) -> None:
        self.figure.setFocus()

    def _click(self, key: int) -> None:
        self._take_keys()
        self._press(key, 1)

    def _press(self, key: int, direction: int) -> bool:
        """Acts on a key, and says whether it did. A presenter's remote control sends Page Up and Page Down."""
        position = self.position
        places: dict[int, int] = {
            Qt.Key.Key_Left: position - 1, Qt.Key.Key_PageUp: position - 1, Qt.Key.Key_Home: 0,
            Qt.Key.Key_Right: position + 1, Qt.Key.Key_PageDown: position + 1, Qt.Key.Key_End: self._end,
        }  # fmt: skip
        goals: dict[int, str] = dict(zip((Qt.Key.Key_M, Qt.Key.Key_C, Qt.Key.Key_P), GOALS, strict=True))
        if key in places:
            self.go_to(places[key])
        elif key in goals:
            self.seek(goals[key], direction)
        elif key == Qt.Key.Key_Space:
            self.play_or_pause()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            faster = self.bar.speed.currentIndex() + (-1 if key == Qt.Key.Key_Minus else 1)
            self.bar.speed.setCurrentIndex(max(min(faster, len(_SPEEDS) - 1), 0))
        elif key == Qt.Key.Key_B and self._data and self._data.has_sides:
            self._choose_side(1 - SIDES.index(self._data.side))
        else:
            return False
        return True

    def _handles(self, event: QKeyEvent) -> bool:
        held, shift = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier, Qt.KeyboardModifier.ShiftModifier
        return bool(self._data and not held & ~shift and self._press(event.key(), -1 if held else 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._handles(event))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self._handles(event)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and not isinstance(QApplication.focusWidget(), QTabBar):
            self._take_keys()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop()
        if self.window().isVisible():  # a closed window has no worker to ask
            self._ask()
        self._asked, self._answered = [], -1  # answers pass a hidden page by, so the next one decides
