"""One fix: its speed-up, its diff, and the buttons that act on it."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFont, QFontDatabase, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QPlainTextEdit, QWidget

from layoutviz.gui.widgets.controls import (
    NO_MARGINS,
    bold,
    column_of,
    plain_label,
    push_button,
    row_of,
    selectable,
    tooltip,
    widget_with,
    wrapping_label,
)
from layoutviz.gui.widgets.palette import ADDED_PAPER, REMOVED_PAPER
from layoutviz.gui.widgets.theme import shade, theme
from layoutviz.study.advice import Suggestion
from layoutviz.study.live.wording import for_window
from layoutviz.units import listed

_MOST_CHANGES = 4
_MOST_DIFF_LINES = 18  # a longer diff scrolls
_PAPERS = {"-": REMOVED_PAPER, "+": ADDED_PAPER}


def _fixed_pitch() -> QFont:
    """Returns the font for code. It sets no size, so that it takes the window's."""
    font = QFont()
    font.setFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
    font.setStyleHint(QFont.StyleHint.Monospace)
    return font


class _DiffColours(QSyntaxHighlighter):
    """Colours the lines that go and those that come."""

    def highlightBlock(self, text: str) -> None:
        style = QTextCharFormat()
        if text.startswith(("--- ", "+++ ", "@@ ")):
            style.setFontWeight(QFont.Weight.Bold)
        elif paper := _PAPERS.get(text[:1]):
            style.setBackground(shade(paper))
        self.setFormat(0, self.currentBlock().length(), style)


class DiffBox(QPlainTextEdit):
    """A unified diff, in a box that is as high as its lines."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__("\n".join(lines), readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("The patch")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(_fixed_pitch())
        self._colours = _DiffColours(self.document())
        theme.changed.connect(self._colours.rehighlight)
        self._fit_height()

    def _fit_height(self) -> None:
        lines = min(self.blockCount(), _MOST_DIFF_LINES)
        edges = 2 * (self.frameWidth() + round(self.document().documentMargin()))
        scroll_bar = self.horizontalScrollBar().sizeHint().height()
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + edges + scroll_bar)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_height()


class AdviceCard(QFrame):
    """Shows one suggestion. Only one with a patch has the buttons Copy and Apply."""

    previewed = Signal(object)  # the passes
    applied = Signal(object)  # the patch

    def __init__(self, rank: int, cure: Suggestion) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.cure = cure
        self.title = plain_label(f"{rank}. {cure.tried}: {cure.speedups}", wrap=True)
        self.title.setFont(bold())
        tip = "Tick these passes alone, to see their effect. No file changes"
        self.buttons = {"Preview": push_button("Preview", lambda: self.previewed.emit(cure.passes), tip=tip)}
        self.diff: DiffBox | None = None
        parts = [_sentences(cure.summary), _sentences(f"{cure.side_effects[:1].upper()}{cure.side_effects[1:]}.")]
        if patch := cure.source_patch:
            self.diff = DiffBox(patch.readable_lines)
            parts += [self.diff, *map(_sentences, patch.notes)]
            self.buttons["Copy"] = push_button("Copy", self._copy, tip=tooltip(f"For patch -p1 in {patch.folder}"))
            tip = tooltip(f"Change {listed([file.path.name for file in patch.files])}. Undo takes it back")
            self.buttons["Apply"] = push_button("Apply", lambda: self.applied.emit(patch), tip=tip)
        else:
            parts += [_sentences(text) for text in (cure.no_patch, *cure.instructions) if text]
            parts.append(_code_by_language(cure))
        for title, button in self.buttons.items():
            button.setAccessibleName(f"{title} {cure.tried}")
        self.setLayout(column_of(row_of((self.title, 1), *self.buttons.values()), *parts, spacing=3))

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.cure.patch)


def _sentences(text: str) -> QWidget:
    label = selectable(wrapping_label())
    label.setText(for_window(text))
    return label


def _code_by_language(cure: Suggestion) -> QWidget:
    grid = QGridLayout()
    grid.setContentsMargins(*NO_MARGINS)
    grid.setVerticalSpacing(2)
    grid.setColumnStretch(1, 1)
    for row, (language, lines) in enumerate(cure.code(_MOST_CHANGES).items()):
        code = selectable(plain_label("\n".join(lines), wrap=True))
        code.setFont(_fixed_pitch())
        code.setMinimumWidth(1)
        grid.addWidget(plain_label(language), row, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(code, row, 1)
    return widget_with(grid)
