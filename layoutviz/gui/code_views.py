"""The IR diff and the source."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from layoutviz.gui.code_pane import IR, SOURCE, CodePane, marks_of
from layoutviz.study.diff import DiffLine
from layoutviz.study.source import SourceView

_REMOVED, _ADDED, _ABSENT, _HOT = "#ffe3d6", "#d9ecff", "#f3f4f6", "#ffe9c7"
_MARKED = "#f7b9b0"


def _source_marks(width: int, line: str) -> Iterator[tuple[int, int, str]]:
    """A line has its misses, `width` wide, then its number, then its text."""
    text = line.index(" ", len(line) - len(line[width:].lstrip()))
    yield from ((0, width, "count"), (width, text, "comment"))
    yield from marks_of(SOURCE, line, text)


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
            lines = [
                f"{sign if line.changed and text is not None else ' '} {text or ''}"
                for line, text in zip(diff, texts, strict=True)
            ]
            pane.show_lines(
                lines,
                {number: _ABSENT if texts[number] is None else colour for number in changed},
                partial(marks_of, IR),
            )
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
                [f"The source, {source.file}, was not found." if source else "There is no source to show."],
                {},
            )
            return
        if source == old:
            return
        counts = {
            line: f"{count:,}"
            + (f" → {source.after.get(line, 0):,}" if source.after != source.before else "")
            + " misses"
            for line, count in source.before.items()
        }
        width = max(map(len, counts.values()), default=0)
        lines = [
            f"{counts.get(number, ''):>{width}} {number:>4}  {' '.join(line.expandtabs(4)[:500].splitlines())}"
            for number, line in enumerate(source.lines, source.first_line)
        ]
        colours = dict.fromkeys(counts, _HOT) | ({self._marked: _MARKED} if self._marked else {})
        shown = {line - source.first_line: colour for line, colour in colours.items()}
        self.show_lines(lines, shown, partial(_source_marks, width))
        if self._marked and old is None:
            self.scroll_to(self._marked - source.first_line)
        elif source.before and (old is None or old.lines != source.lines):
            self.scroll_to(max(source.before, key=source.before.__getitem__) - source.first_line - 2)
