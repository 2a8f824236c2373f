"""The lines above the picture: the figure that matters, what it is compared with, its cause, and what it rests on."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from layoutviz.engine.estimate.sample import SAMPLED
from layoutviz.engine.trace.survey.survey import TAKING_TURNS
from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.views.pictures import Picture
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    STRETCH,
    ElidedLabel,
    column_of,
    digit_width,
    row_of,
    tool_button,
    tooltip,
)
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.term_label import TermLabel
from layoutviz.study.live.comparison import Comparison
from layoutviz.study.live.wording import for_window
from layoutviz.study.reports.report import Report
from layoutviz.study.views.viewpoint import Scene

_DIGITS_FOR_TWO_LINES = 125  # in a bar that is as wide as so many digits, a cause needs no third line
_BEFORE_A_PREDICTION = "What do you expect?", "The figures and their cause appear once you have made your prediction."
_MORE = "… (more under Findings)"
_ABOUT_PASSES = "Compare the two as their passes leave them, or else without any passes"


def _estimate_note(assumptions: list[str]) -> str:
    """Names the first assumption, briefly enough for one line."""
    brief = "from sampled windows" if assumptions[0].startswith(SAMPLED) else assumptions[0]
    if TAKING_TURNS in brief:
        brief = "the threads take turns here; in a real run their order varies"
    return f"Estimate: {brief}" if assumptions == [brief] else f"Estimate: {brief} (more under Remarks)"


class HeadlineBar(QWidget):
    """Only its width decides its height, so that no new figure or sentence moves the picture."""

    def __init__(self) -> None:
        super().__init__()
        self.headline = ElidedLabel(size=1.6, bold=True)
        self.cause, self.caveat = TermLabel(), ElidedLabel(ink=FAINT_INK, size=0.92)
        self.cause.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._whole_cause, self._names = "", list[str]()  # the names are those of the user's objects
        self.differences = ElidedLabel()
        self.with_passes = QCheckBox("passes")
        self.with_passes.setChecked(True)
        self.with_passes.setToolTip(tooltip(_ABOUT_PASSES))
        self.stop_comparing = tool_button("✕", name="Stop comparing", tip="Stop comparing", is_flat=True)
        top = row_of(self.headline, STRETCH, self.differences, self.with_passes, self.stop_comparing)
        self.setLayout(column_of(top, self.cause, self.caveat, margins=NO_MARGINS, spacing=1))
        self.show_comparison(None, is_pinned=False, has_passes=False)

    def show_scene(self, scene: Scene, picture: Picture, compared: Report, side_name: str = "") -> None:
        """Takes the figure from the two sides of `compared`, and the cause from the scene, whose side has that name."""
        headline, _ = picture.verdict(compared, scene.level.name)
        _, cause = picture.verdict(scene.report, scene.level.name)
        if side_name:
            cause = f"{side_name}: {cause}"
        if scene.hides_figures:
            headline, cause = _BEFORE_A_PREDICTION
        caveat = picture.rests_on(scene)
        if compared.assumptions:
            caveat = f"{_estimate_note(compared.assumptions)}.  {caveat}"
        self.headline.setText(headline)
        self._whole_cause, self._names = for_window(cause), [item.name for item in scene.report.before.objects]
        self._fit_cause()
        self.cause.set_ink(WORSE if scene.report.idle_loops or scene.report.left_out else "")
        self.caveat.setText(f"{for_window(caveat).removesuffix('.')}.")

    def show_comparison(self, comparison: Comparison | None, *, is_pinned: bool, has_passes: bool) -> None:
        """Says what differs between the two sides, or that a pin waits for something to differ."""
        if comparison:
            lead = "" if comparison.scene else "Only Counts can compare "
            self.differences.setText(lead + "; ".join(f"{old} → {new}" for old, new in comparison.differences))
        else:
            self.differences.setText("Pinned. Now change something." if is_pinned else "")
        self.with_passes.setVisible(comparison is not None and has_passes)
        self.stop_comparing.setVisible(comparison is not None or is_pinned)

    def _fit_cause(self) -> None:
        """Gives the cause its lines, and ends it early if it needs more."""
        lines = 2 if self.width() >= _DIGITS_FOR_TWO_LINES * digit_width(self) else 3
        self.cause.setFixedHeight(lines * self.cause.fontMetrics().lineSpacing() + 1)
        text, ending = self._whole_cause, ""
        while " " in text and not self._fits(text + ending):
            text, ending = text.rpartition(" ")[0], _MORE
        self.cause.show_text(text + ending, self._names)

    def _fits(self, text: str) -> bool:
        room = QRect(0, 0, self.width(), self.cause.height())
        return self.cause.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() <= room.height()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._fit_cause()
        return super().event(event)
