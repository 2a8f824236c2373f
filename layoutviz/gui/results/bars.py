"""The lines above and below the pictures: the headline, and what is picked."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QToolButton, QWidget

from layoutviz.engine.estimate.sample import SAMPLED
from layoutviz.gui.code.search_bar import is_escape
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.views.pictures import Picture
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    STRETCH,
    ElidedLabel,
    column_of,
    digit_width,
    row_of,
    wrapping_label,
)
from layoutviz.gui.widgets.palette import PICKED, WORSE
from layoutviz.study.views.pictures import Scene

_LETTERS_FOR_ONE_ROW = 105
_HINT = "Click a cell, a line of code or a row to pick its accesses in every view."


def _estimate_note(assumptions: list[str]) -> str:
    """Names the first assumption, briefly enough for one line, so that the pictures stay put as it is refined."""
    brief = "from sampled windows" if assumptions[0].startswith(SAMPLED) else assumptions[0]
    return f"Estimate: {brief}" if assumptions == [brief] else f"Estimate: {brief} (more under Remarks)"


class HeadlineBar(QWidget):
    """The figure that matters, its cause, and what it rests on."""

    def __init__(self) -> None:
        super().__init__()
        self.headline = ElidedLabel(size=1.6, bold=True)
        self.cause, self.caveat = wrapping_label(), wrapping_label(FAINT_INK)
        self._top = row_of(self.headline, (self.cause, 1))
        self.setLayout(column_of(self._top, self.caveat, margins=NO_MARGINS, spacing=2))

    def show_scene(self, scene: Scene, picture: Picture) -> None:
        headline, cause = picture.verdict(scene.report, scene.level.name)
        caveat = picture.model(scene.target, scene.level)
        if scene.report.assumptions:
            caveat = f"{_estimate_note(scene.report.assumptions)}.  {caveat}"
        self.headline.setText(headline)
        self.cause.setText(cause)
        self.cause.set_ink(WORSE if scene.report.idle_loops else "")
        self.caveat.setText(f"{caveat}.")
        self._arrange()

    def _arrange(self) -> None:
        """Puts the cause beside the figure or under it. Only the width decides, so a new figure moves nothing."""
        is_wide = self.width() >= _LETTERS_FOR_ONE_ROW * digit_width(self)
        self._top.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        self._top.setSpacing(14 if is_wide else 0)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()


class PickedBar(QWidget):
    """Says what is picked, and clears it. It keeps its line while nothing is, so that a click moves no picture."""

    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.hint, self.words = ElidedLabel(_HINT, FAINT_INK, size=0.9), ElidedLabel(paper=PICKED, size=0.9)
        self.words.setContentsMargins(4, 0, 4, 0)
        self.button = QToolButton()
        self.button.setText("Clear (Esc)")
        self.button.setAccessibleName("Clear the selection")
        self.button.setAutoRaise(True)
        self.button.clicked.connect(self.cleared)
        self.button.setSizePolicy(self.button.sizePolicy().horizontalPolicy(), QSizePolicy.Policy.Ignored)
        self.setLayout(row_of(self.hint, self.words, self.button, STRETCH, margins=(0, 1, 0, 1), spacing=4))
        self.say("")

    def say(self, words: str) -> None:
        self.words.setText(f"Picked: {words}" if words else "")
        self.hint.setVisible(not words)
        for part in (self.words, self.button):
            part.setVisible(bool(words))

    def set_hinting(self, is_hinting: bool) -> None:
        self.hint.setText(_HINT if is_hinting else " ")

    def showEvent(self, _: QShowEvent) -> None:
        self.window().installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """Clears the selection on an Escape that no widget of the window wanted, ahead of any shortcut."""
        if not (is_escape(event) and self.words.isVisible()):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.cleared.emit()
        event.accept()
        return True
