"""The target's assembly, before and after the passes, side by side."""

from __future__ import annotations

import re
from collections.abc import Iterator

from PySide6.QtWidgets import QGridLayout, QWidget

from layoutviz.gui.code_pane import CodePane, marks_of
from layoutviz.gui.controls import plain_label, tooltip
from layoutviz.gui.jobs import JobRunner
from layoutviz.llvm.assembly import AssemblyLine
from layoutviz.study.assembly import AssemblyDiff, AssemblyJob
from layoutviz.study.settings import Settings
from layoutviz.units import counted

_REMOVED, _ADDED, _ABSENT = "#ffe3d6", "#d9ecff", "#f3f4f6"
# One pattern serves every back end. AArch64 writes numbers as `#8`, so a comment's `#` has a space after it.
_TOKEN = re.compile(
    r"(?P<comment>(?:# |//|(?<=\s); ).*)|(?P<mnemonic>^\s+[a-z][\w.]*)|(?P<label>^[^\s]+:|[.$]?L(?:__)?BB\w+)"
    r"|(?P<number>(?<![\w.%])[#$]?-?\d\w*)"
)
_WIDEST_LINE, _GUTTER = 300, 8


def _text(line: AssemblyLine | None, sign: str) -> str:
    if line is None:
        return ""
    text = re.sub(r"^\t", "  ", line.text).expandtabs(12)[:_WIDEST_LINE]
    return f"{line.source_line or '':>{_GUTTER - 3}} {sign} " + re.sub(r" {3,}(?=# |//|; )", "  ", text)


def _marks(line: str) -> Iterator[tuple[int, int, str]]:
    yield 0, _GUTTER - 3, "comment"
    yield from ((start + _GUTTER, end + _GUTTER, kind) for start, end, kind in marks_of(_TOKEN, line[_GUTTER:]))


class AssemblyView(QWidget):
    """It compiles only while it is shown."""

    def __init__(self) -> None:
        super().__init__()
        self.runner = JobRunner(self)
        self.runner.answered.connect(self._show)
        self.runner.finished.connect(self._catch_up)
        self.before, self.after = CodePane(), CodePane()
        self.titles, self.message = (plain_label(), plain_label()), plain_label(wrap=True)
        self._settings: Settings | None = None
        self._asked: Settings | None = None
        self._answered = False
        self._changed: list[int] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 0)
        grid.setSpacing(2)
        grid.setRowStretch(2, 1)
        grid.addWidget(self.message, 0, 0, 1, 2)
        for column, (pane, other) in enumerate(((self.before, self.after), (self.after, self.before))):
            self.titles[column].setMinimumWidth(1)
            self.titles[column].setToolTip(tooltip("LLVM's own loop strength reduction and load merging are off."))
            grid.setColumnStretch(column, 1)
            grid.addWidget(self.titles[column], 1, column)
            grid.addWidget(pane, 2, column)
            pane.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
            pane.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)

    def follow(self, settings: Settings) -> None:
        self._settings = settings
        if self.isVisible():
            self._ask()

    def forget(self) -> None:
        """The file may have changed."""
        self._asked = None

    def showEvent(self, _: object) -> None:
        self._ask()

    def _ask(self) -> None:
        """A dragged slider must not start a process at each step, so work on the same file is left to finish."""
        if not self._settings or self._settings == self._asked:
            return
        if self.runner.running and self._asked and self._asked.file == self._settings.file:
            return
        self._asked, self._answered = self._settings, False
        self.titles[1].setText(" after: compiling…")
        self.runner.start([AssemblyJob(self._settings)])

    def _catch_up(self) -> None:
        if self._answered and self.isVisible():
            self._ask()

    def _show(self, answer: AssemblyDiff | str) -> None:
        self._answered = True
        self.message.setVisible(isinstance(answer, str))
        if isinstance(answer, str):
            self.message.setText(answer)
            for title, pane in zip(self.titles, (self.before, self.after), strict=True):
                title.clear()
                pane.show_lines([], {})
            return
        machine, rows = answer.cpu or answer.triple, answer.rows
        before, after = (counted(count, "instruction") for count in answer.instructions)
        self.titles[0].setText(f" before: {before} for {machine}")
        self.titles[1].setText(f" after: {after}")
        changed = [number for number, row in enumerate(rows) if row.changed]
        sides = (
            (self.before, [row.before for row in rows], "−", _REMOVED),
            (self.after, [row.after for row in rows], "+", _ADDED),
        )
        for pane, lines, sign, colour in sides:
            texts = [_text(line, sign if row.changed else " ") for row, line in zip(rows, lines, strict=True)]
            pane.show_lines(texts, {number: colour if lines[number] else _ABSENT for number in changed}, _marks)
        if changed and changed != self._changed:
            self.after.scroll_to(changed[0])
        self._changed = changed
