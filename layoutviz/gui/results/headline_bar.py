"""The figure that matters, its cause, and what it rests on."""

from __future__ import annotations

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QVBoxLayout, QWidget

from layoutviz.engine.estimate.sample import SAMPLED
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.views.pictures import Picture
from layoutviz.gui.widgets.elided_label import ElidedLabel
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.study.views.pictures import Scene

_LETTERS_FOR_BOTH = 105


def _brief(assumption: str) -> str:
    """Short enough to keep to its line, so that the pictures stay put when an estimate is refined."""
    return "from sampled windows" if assumption.startswith(SAMPLED) else assumption


class HeadlineBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.headline, self.cause = ElidedLabel(size=1.6, bold=True), InkLabel()
        self.caveat = InkLabel(ink=FAINT_INK)
        for label in (self.cause, self.caveat):
            label.setWordWrap(True)
            label.setMinimumWidth(1)  # a long name must not widen the window
        self._top = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._top.addWidget(self.headline)
        self._top.addWidget(self.cause, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addLayout(self._top)
        column.addWidget(self.caveat)

    def show_scene(self, scene: Scene, picture: Picture) -> None:
        headline, cause = picture.verdict(scene.report, scene.level.name)
        assumed = scene.report.assumptions
        caveats = (
            [f"Estimate: {_brief(assumed[0])}" + " (more under Remarks)" * (assumed != [_brief(assumed[0])])]
            if assumed
            else []
        )
        self.headline.setText(headline)
        self.cause.setText(cause)
        self.cause.set_ink(WORSE if scene.report.idle_loops else "")
        self.caveat.setText(".  ".join([*caveats, picture.model(scene.target, scene.level)]) + ".")
        self._arrange()

    def _arrange(self) -> None:
        """By the width alone, so that a changing figure does not make the cause jump."""
        is_wide = self.width() >= _LETTERS_FOR_BOTH * self.fontMetrics().horizontalAdvance("0")
        self._top.setDirection(QBoxLayout.Direction.LeftToRight if is_wide else QBoxLayout.Direction.TopToBottom)
        self._top.setSpacing(14 if is_wide else 0)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._arrange()
