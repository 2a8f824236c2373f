"""The source, one file at a time, with each line's figures."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

from PySide6.QtCore import Qt, QTimer, Signal

from layoutviz.gui.code.code_gutter import accesses_by_line, columns, hottest, placed
from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.code.syntax import Syntax, language_of
from layoutviz.gui.widgets.controls import set_entries, tooltip
from layoutviz.gui.widgets.theme import theme
from layoutviz.study.accesses.selection import Selection
from layoutviz.study.reports.report import Report
from layoutviz.study.reports.site_figures import SiteFigures
from layoutviz.study.views.code.source import SourcePart

_MARKED = "#f7b9b0"
_WIDEST_LINE = 500
_RESIZE_MILLISECONDS = 150
_LINES_ABOVE = 3  # the line that it opens on, so that the loops round that are in sight
_NO_LINES = "This code has no source lines. Compile it with -g; until then the figures are beside the IR."


def _names(parts: list[SourcePart]) -> list[str]:
    """Names the parts for the drop-down list. A file's folder is named only where it tells two files apart."""
    file_names = [PurePath(file).name for file in dict.fromkeys(part.file for part in parts)]
    names = []
    for part in parts:
        name = PurePath(part.file).name if file_names.count(PurePath(part.file).name) == 1 else part.file
        names.append(name if part.is_whole else f"{name}, from line {part.first_line:,}")
    return names


def _part_key(part: SourcePart) -> tuple[str, int]:
    return part.file, part.first_line


def _syntax_of(part: SourcePart, lines: list[str]) -> Syntax | None:
    if not part.text:
        return None
    language = language_of(part.file, part.text)
    return Syntax(language, [*part.lead_in, *lines], is_by_line=bool(part.excerpt), lead_in=len(part.lead_in))


class SourcePane(CodePane):
    """Shows one source file, or one part of a long file, with a drop-down list of the others."""

    refilled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Source")
        self.files = self.add_chooser("Source file")
        self.files.activated.connect(lambda index: self._show_part(self._parts[index]))
        self._parts: list[SourcePart] = []
        self._part: SourcePart | None = None
        self._figures: tuple[Report, str] | None = None  # and the level's name
        self._rows: dict[int, int] = {}  # by line number
        self._marked: tuple[str | None, int | None] = None, None  # a file and a line
        self._hottest_rows: list[int] = []  # where there are no counts, all that have accesses
        theme.changed.connect(self._follow_theme)

    @property
    def panes(self) -> list[CodePane]:
        return [self]

    def show_source(self, parts: list[SourcePart], report: Report, level_name: str) -> None:
        is_same_function = self._figures and self._figures[0].function == report.function
        old = self._part = self._part if is_same_function else None
        self._figures = report, level_name
        self._parts = sorted(parts, key=_part_key)
        if set_entries(self.files, [(name, name) for name in _names(self._parts)]):
            for index, part in enumerate(self._parts):
                self.files.setItemData(index, tooltip(part.file), Qt.ItemDataRole.ToolTipRole)
            old = self._part = None
        self.files.setVisible(len(parts) > 1)
        if parts:
            self._show_part(next((part for part in parts if old and _part_key(part) == _part_key(old)), parts[0]))
            if old is None:
                self.show_picked(self.selection)
            return
        self._part, self._rows = None, {}
        self.setPlaceholderText(_NO_LINES if report.function else "A recorded trace has no code.")
        self.show_lines([""], {})
        self.set_gutter([])
        self.set_accesses({})
        self.refilled.emit()

    def _lines_of(self, part: SourcePart, report: Report) -> dict[int, str]:
        """Returns the text by line number. If the file was not found, the names of its accesses stand in for it."""
        if part.text and part.excerpt:
            return dict(zip(part.excerpt, part.text.split("\n"), strict=True))
        if part.text:
            return dict(enumerate(part.text.split("\n"), part.first_line))
        named: dict[int, dict[str, None]] = {}
        for label in (site.label for site in report.before.sites):
            if label.line and part.holds(label.file, label.line):
                named.setdefault(label.line, {})[f"{'store' if label.is_store else 'load'} {label.text}"] = None
        return {line: ", ".join(named[line]) for line in sorted(named)}

    def _show_part(self, part: SourcePart) -> None:
        assert self._figures
        report, level_name = self._figures
        old, self._part = self._part, part
        if part != old or not part.text:
            lines = self._lines_of(part, report)
            self._rows = {number: row for row, number in enumerate(lines)}
            texts = [" ".join(line.expandtabs(4).splitlines()) for line in lines.values()]
            self.show_lines([text[:_WIDEST_LINE] for text in texts], {}, _syntax_of(part, texts))
            self.refilled.emit()

        def row_of(site: SiteFigures) -> int | None:
            return self._rows.get(site.label.line or 0) if site.label.file == part.file else None

        before, after = (placed(side.sites, row_of) for side in (report.before, report.after))
        shown = columns(before, after, level_name, is_estimate=not report.exact)
        self.files.setCurrentIndex(self._parts.index(part))
        title = PurePath(part.file).name if len(self._parts) == 1 else ""
        self.set_gutter(list(self._rows), shown, title if part.text else f"{part.file} was not found. Its accesses:")
        by_line = accesses_by_line(site for _, site in before)
        self.set_accesses({self._rows[line]: accesses for (_, line), accesses in by_line.items() if line})
        marked = self._mark()
        self._hottest_rows = hottest(shown) or sorted(row for row, _ in before)
        if old != part:  # another file, or another text of the same
            self._scroll_to(self.picked_rows or marked or self._hottest_rows)

    def _scroll_to(self, rows: Sequence[int]) -> None:
        self.verticalScrollBar().setValue(min(rows, default=0) - _LINES_ABOVE)
        self.reveal(rows)

    def _follow_theme(self) -> None:
        """Larger type shows fewer lines, so the one that matters is brought back once the pane has its new size."""
        QTimer.singleShot(_RESIZE_MILLISECONDS, self, lambda: self.reveal(self.picked_rows or self._hottest_rows))

    def _mark(self) -> list[int]:
        file, line = self._marked
        is_in_this_file = self._part is not None and file in (None, self._part.file)
        rows = [self._rows[line]] if is_in_this_file and line in self._rows else []
        self.set_backgrounds(dict.fromkeys(rows, _MARKED))
        return rows

    def mark_line(self, line: int | None, file: str | None = None) -> None:
        """Picks out one line, such as that of the instruction which blocks a merge."""
        if (file, line) != self._marked:
            self._marked = file, line
            self.reveal(self._mark())

    def show_picked(self, selection: Selection) -> None:
        """Scrolls to the selected accesses, and turns to another file if this one has none of them."""
        self.highlight(selection)
        if selection and not self.picked_rows and self._figures:
            labels = (site.label for site in self._figures[0].before.sites if site.selection & selection)
            holders = (part for label in labels for part in self._parts if part.holds(label.file, label.line))
            if part := next(holders, None):
                self._show_part(part)
        self.reveal(self.picked_rows)
