"""Shows a patch in a narrow box."""

from __future__ import annotations

import re
from textwrap import dedent

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QSyntaxHighlighter, QTextCharFormat
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from layoutviz.gui.widgets.palette import ADDED_PAPER, REMOVED_PAPER
from layoutviz.gui.widgets.theme import shade, theme
from layoutviz.study.patches.patch import Patch

_MOST_LINES = 14  # a longer patch scrolls
_PAPERS = {"-": REMOVED_PAPER, "+": ADDED_PAPER}
_HUNK = re.compile(r"@@ -(\d+)")


def fixed_pitch() -> QFont:
    """Returns the font for code. It sets no size, so that it takes the window's."""
    font = QFont()
    font.setFamilies([QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()])
    font.setStyleHint(QFont.StyleHint.Monospace)
    return font


def changed_lines(patch: Patch) -> list[str]:
    """Returns each stretch of changed lines under its file and line, and without the indentation that they share."""
    shown = []
    for file in patch.files:
        stretches: dict[int, list[str]] = {}  # by the number of their first line in the old file
        number, stretch = 0, list[str]()
        for line in Patch((file,)).readable_lines[2:]:
            if hunk := _HUNK.match(line):
                number, stretch = max(int(hunk[1]), 1), []
            elif line.startswith(" "):
                number, stretch = number + 1, []
            elif line[0] in _PAPERS:
                if not stretch:
                    stretch = stretches.setdefault(number, [])
                stretch.append(line)
                if line.startswith("-"):  # an added line has no number in the old file
                    number += 1
        for first, lines in stretches.items():
            texts = dedent("\n".join(line[1:] for line in lines)).split("\n")
            shown += [
                f"@ {file.path.name}, line {first}",
                *(line[0] + text for line, text in zip(lines, texts, strict=True)),
            ]
    return shown


class _PatchColours(QSyntaxHighlighter):
    """Colours the lines that go and those that come."""

    def highlightBlock(self, text: str) -> None:
        style = QTextCharFormat()
        if paper := _PAPERS.get(text[:1]):
            style.setBackground(shade(paper))
        else:
            style.setFontWeight(QFont.Weight.Bold)
        self.setFormat(0, self.currentBlock().length(), style)


class PatchBox(QPlainTextEdit):
    """The lines that a patch changes, in a box that is as high as they are once they are wrapped."""

    def __init__(self, patch: Patch) -> None:
        super().__init__("\n".join(changed_lines(patch)), readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("The patch")
        self.setFont(fixed_pitch())
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._colours = _PatchColours(self.document())
        theme.changed.connect(self._colours.rehighlight)

    def heightForWidth(self, width: int) -> int:
        metrics, edges = self.fontMetrics(), 2 * (self.frameWidth() + round(self.document().documentMargin()))
        room = width - edges - self.verticalScrollBar().sizeHint().width()  # or a bar could make itself needed
        wrapped = metrics.boundingRect(QRect(0, 0, room, 0), Qt.TextFlag.TextWordWrap, self.toPlainText())
        return min(wrapped.height() // metrics.lineSpacing(), _MOST_LINES) * (metrics.lineSpacing() + 1) + edges

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 1)
