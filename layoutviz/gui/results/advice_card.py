"""The card for one piece of advice, before it is applied and afterwards."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QPushButton, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.results.patch_box import PatchBox, fixed_pitch
from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    column_of,
    plain_label,
    push_button,
    row_of,
    selectable,
    tooltip,
    widget_with,
)
from layoutviz.gui.widgets.fold import Fold
from layoutviz.gui.widgets.jobs import JobRunner
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.gui.widgets.term_label import TermLabel
from layoutviz.pipeline.edits import UseHugePages
from layoutviz.study.advice import Suggestion
from layoutviz.study.advice.by_clock import measure_cure
from layoutviz.study.advice.suggestions import Measured
from layoutviz.study.live.applying import AppliedCure
from layoutviz.study.live.wording import for_window
from layoutviz.study.session import EvaluationJob
from layoutviz.units import capitalised, listed

_MOST_CHANGES = 4
_MEASURE, _STOP = "Measure", "Stop"
_ABOUT_MEASURING = (
    "Runs the code before and after the change on this machine, with your rights; checks that the results are the "
    "same; and times both. Only for code that you trust"
)


def sentences(text: str, ink: str = "", *, bold: bool = False) -> TermLabel:
    return TermLabel(for_window(text), ink, bold=bold)


class _Card(QFrame):
    """A title, a gain and a row of buttons. Those come first, so that they are in sight however long the rest is."""

    def __init__(self, title: str, cure: Suggestion) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.cure = cure
        self.title = sentences(title, bold=True)
        self.title.setToolTip(tooltip(cure.tried))
        self.gain = sentences(capitalised(cure.speedups), BETTER, bold=True)
        self.buttons: dict[str, QPushButton] = {}
        self._row = row_of(spacing=4)
        self.column = column_of(self.title, self.gain, self._row, margins=(8, 6, 8, 8), spacing=4)
        self.setLayout(self.column)

    def add_button(self, button: QPushButton) -> None:
        self.buttons[button.text()] = button
        button.setAccessibleName(f"{button.text()}: {self.cure.title}")
        self._row.addWidget(button)


class AdviceCard(_Card):
    """Shows one suggestion. Only one with a patch has the buttons Apply and Copy."""

    previewed = Signal(object)  # the passes, or none to end the preview
    applied = Signal(object)  # the suggestion

    def __init__(self, cure: Suggestion) -> None:
        super().__init__(cure.title, cure)
        self.add_button(push_button("Preview", self._preview, tip="Show its effect in the picture. No file changes"))
        self.buttons["Preview"].setCheckable(True)
        self.diff: PatchBox | None = None
        if patch := cure.source_patch:
            tip = tooltip(f"Change {listed([file.path.name for file in patch.files])}. Undo takes it back")
            self.add_button(push_button("Apply", partial(self.applied.emit, cure), tip=tip))
            self.add_button(push_button("Copy", self._copy, tip=tooltip(f"The diff, for patch -p1 in {patch.folder}")))
            self.diff = PatchBox(patch)
            parts: list[QWidget] = [self.diff, *map(sentences, patch.notes)]
        else:
            steps = [sentences(text) for text in (cure.no_patch, *cure.instructions) if text]
            by_hand = widget_with(column_of(*steps, _code_by_language(cure), margins=NO_MARGINS))
            parts = [Fold("What to change by hand", by_hand)] if steps or cure.changes else []
        for part in (*parts, sentences(f"{cure.summary} {capitalised(cure.side_effects)}.", FAINT_INK)):
            self.column.addWidget(part)

    def _preview(self) -> None:
        self.previewed.emit(self.cure.passes if self.buttons["Preview"].isChecked() else [])

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.cure.patch)


class AppliedCard(_Card):
    """Marks a suggestion whose patch is in the text. It can measure what that gained, or take it back."""

    undone = Signal(object)  # the applied cure

    def __init__(self, applied: AppliedCure, *, is_capture: bool) -> None:
        super().__init__(f"✓ Applied: {applied.cure.title}", applied.cure)
        self.applied = applied
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show_measured)
        self.runner.finished.connect(lambda: self.buttons[_MEASURE].setText(_MEASURE))
        self.add_button(push_button(_MEASURE, self._measure_or_stop, tip=tooltip(_ABOUT_MEASURING)))
        self.buttons[_MEASURE].setEnabled(not applied.cure.gpu)
        self.add_button(QPushButton("Applied"))  # where Apply was, so that a double click on that does nothing more
        self.buttons["Applied"].setEnabled(False)
        self.add_button(push_button("Undo", partial(self.undone.emit, applied)))
        names = listed([file.path.name for file in applied.patch.files])
        notes = [f"Changed {names} on the disk." if applied.is_written else f"Changed {names}, which is not saved."]
        if applied.patch.addresses:
            notes.append("Code does not say where its arrays lie, so that is now set under Base addresses.")
        if any(isinstance(change.edit, UseHugePages) for change in applied.cure.changes):
            notes.append("The picture cannot see the size of the pages, but measuring does.")
        if is_capture:
            notes.append("This capture still holds the original; capture the run again to see the new code.")
        self.note, self.measuring = sentences(" ".join([*notes, *applied.patch.notes])), sentences("", FAINT_INK)
        self.measuring.hide()
        for part in (self.note, self.measuring):
            self.column.addWidget(part)

    def _measure_or_stop(self) -> None:
        if self.runner.running:
            self.runner.stop()
            self._say("The measuring was stopped.")
        else:
            self.runner.start([EvaluationJob(self.applied.original, partial(measure_cure, self.cure))])
            self.buttons[_MEASURE].setText(_STOP)
            self._say("Running, checking and timing both versions…")

    def _show_measured(self, answer: Measured | str) -> None:
        if isinstance(answer, str):
            self._say(f"Not measured: {answer}", WORSE)
            return
        self.gain.setText(capitalised(str(answer)))
        if answer.within_noise:
            self.gain.set_ink("")
        else:
            self.gain.set_ink(BETTER if answer.is_faster else WORSE)
        predicted = f"The model predicted {self.cure.predicted_speedup:.2f}×."
        self._say(f"The results are the same. Both versions were built {answer.build}. {predicted}")

    def _say(self, text: str, ink: str = FAINT_INK) -> None:
        self.measuring.setText(for_window(text))
        self.measuring.set_ink(ink)
        self.measuring.show()


def _code_by_language(cure: Suggestion) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(*NO_MARGINS)
    grid.setVerticalSpacing(2)
    grid.setColumnStretch(1, 1)
    for row, (language, lines) in enumerate(cure.code(_MOST_CHANGES).items()):
        code = selectable(plain_label("\n".join(lines), wrap=True))
        code.setFont(fixed_pitch())
        code.setMinimumWidth(1)
        grid.addWidget(plain_label(language), row, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(code, row, 1)
    return widget_with(grid)
