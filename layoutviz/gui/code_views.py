"""The IR diff and the source."""

from __future__ import annotations

import html
from functools import lru_cache

from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Token, is_token_subtype
from pygments.util import ClassNotFound
from PySide6.QtGui import QColor, QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QTextEdit, QWidget

from layoutviz.study.diff import DiffLine
from layoutviz.study.source import SourceView

_REMOVED, _ADDED, _ABSENT, _HOT = "#ffe3d6", "#d9ecff", "#f3f4f6", "#ffe9c7"
_MARKED = "#f7b9b0"
_INKS = {Token.Keyword: "#7a3e9d", Token.Number: "#0550ae", Token.Comment: "#6e7781", Token.String: "#0a6b4c"}
_LINES_OF_CONTEXT = 2


@lru_cache(maxsize=20000)
def _highlighted(line: str, language: str) -> str:
    pieces = []
    for kind, text in _lexer(language).get_tokens(line):
        ink = next((ink for family, ink in _INKS.items() if is_token_subtype(kind, family)), None)
        text = html.escape(text.rstrip("\n"))
        pieces.append(f'<span style="color:{ink}">{text}</span>' if ink else text)
    return "".join(pieces)


_lexer = lru_cache(get_lexer_by_name)


class CodePane(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setReadOnly(True)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.setStyleSheet("QPlainTextEdit { background: white; color: #1c2128 }")

    def show_lines(self, markup: list[str], backgrounds: dict[int, str]) -> None:
        scrolled = self.verticalScrollBar().value()
        self.document().setHtml("".join(f'<p style="white-space:pre; margin:0">{line or " "}</p>' for line in markup))
        selections = []
        for number, colour in backgrounds.items():
            selection = QTextEdit.ExtraSelection()
            selection.format.setBackground(QColor(colour))
            selection.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            selection.cursor = QTextCursor(self.document().findBlockByNumber(number))
            selections.append(selection)
        self.setExtraSelections(selections)
        self.verticalScrollBar().setValue(scrolled)

    def scroll_to(self, number: int) -> None:
        self.verticalScrollBar().setValue(max(number - _LINES_OF_CONTEXT, 0))


class DiffView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.before, self.after = CodePane(), CodePane()
        self._shown: list[DiffLine] | None = None
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for pane, other in ((self.before, self.after), (self.after, self.before)):
            row.addWidget(pane)
            pane.setPlaceholderText("A recorded trace has no code.")
            pane.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
            pane.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)

    def show_diff(self, diff: list[DiffLine]) -> None:
        if diff == self._shown:
            return
        changed = [number for number, line in enumerate(diff) if line.changed]
        moved = changed != [number for number, line in enumerate(self._shown or ()) if line.changed]
        self._shown = diff
        sides = (
            (self.before, [line.before for line in diff], "−", _REMOVED),
            (self.after, [line.after for line in diff], "+", _ADDED),
        )
        for pane, texts, sign, colour in sides:
            markup = [
                f"{sign if line.changed and text is not None else ' '} {_highlighted(text or '', 'llvm')}"
                for line, text in zip(diff, texts, strict=True)
            ]
            pane.show_lines(markup, {number: _ABSENT if texts[number] is None else colour for number in changed})
        if moved and changed:
            self.after.scroll_to(changed[0])


class SourcePane(CodePane):
    def __init__(self) -> None:
        super().__init__()
        self._shown: SourceView | None = None
        self._marked: int | None = None

    def mark_line(self, line: int | None) -> None:
        """Picks out one line, such as that of the instruction which blocks a merge."""
        if line != self._marked:
            self._marked, source, self._shown = line, self._shown, None
            self.show_source(source)

    def show_source(self, source: SourceView | None) -> None:
        old, self._shown = self._shown, source
        if source is None or not source.lines:
            self.show_lines(
                [
                    f"The source, {html.escape(source.file)}, was not found."
                    if source
                    else "There is no source to show."
                ],
                {},
            )
            return
        if source == old:
            return
        try:
            language = get_lexer_for_filename(source.file).aliases[0]
        except ClassNotFound:
            language = "text"
        counts = {
            line: f"{count:,}"
            + (f" → {source.after.get(line, 0):,}" if source.after != source.before else "")
            + " misses"
            for line, count in source.before.items()
        }
        width = max(map(len, counts.values()), default=0)
        markup = [
            f'<b>{counts.get(number, ""):>{width}}</b> <span style="color:#6e7781">{number:>4}</span>  '
            + _highlighted(line.expandtabs(4)[:500], language)
            for number, line in enumerate(source.lines, source.first_line)
        ]
        colours = dict.fromkeys(counts, _HOT) | ({self._marked: _MARKED} if self._marked else {})
        shown = {line - source.first_line: colour for line, colour in colours.items()}
        self.show_lines(markup, {number: colour for number, colour in shown.items() if 0 <= number < len(markup)})
        if self._marked and old is None:
            self.scroll_to(self._marked - source.first_line)
        elif source.before and (old is None or old.lines != source.lines):
            self.scroll_to(max(source.before, key=source.before.__getitem__) - source.first_line - 2)
