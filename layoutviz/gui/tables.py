"""The counts, the findings, the misses by access, and the remarks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTableWidget, QTableWidgetItem

from layoutviz.gui.controls import tooltip
from layoutviz.gui.graph_drawing import STYLES
from layoutviz.gui.headline import levels_named
from layoutviz.gui.palette import BETTER, WORSE
from layoutviz.plugin.exhibits import Table
from layoutviz.study.report import Report

_FIGURES = ("accesses", "misses", "compulsory", "capacity", "conflict", "writebacks")
_MOST_ROWS = 200
_MOST_EXHIBIT_ROWS = 1000
_NARROWEST_TEXT = 270
Cell = str | int | tuple[int, int] | None  # a pair is a count, and the one that it is compared with


class _Table(QTableWidget):
    def __init__(self, headings: Sequence[str]) -> None:
        super().__init__(0, len(headings))
        self.setHorizontalHeaderLabels(list(headings))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)

    def fill(self, rows: Sequence[Sequence[Cell]]) -> None:
        self.setRowCount(len(rows))
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                value, earlier = cell if isinstance(cell, tuple) else (cell, cell)
                item = QTableWidgetItem(f"{value:,}" if isinstance(value, int) else value or "")
                if isinstance(value, int) and isinstance(earlier, int):
                    item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                    if value != earlier:
                        item.setForeground(QColor(BETTER if value < earlier else WORSE))
                self.setItem(row, column, item)
        self.resizeColumnsToContents()


class CountsTable(_Table):
    def __init__(self) -> None:
        super().__init__(["", *_FIGURES[:-1], "written back"])

    def show_report(self, report: Report) -> None:
        rows: list[list[Cell]] = []
        for level in report.before.levels_and_tlb:
            before, after = levels_named(report, level.name)
            rows.append([f"{level.name} before", *(getattr(before, figure) for figure in _FIGURES)])
            rows.append(
                [f"{level.name} after", *((getattr(after, figure), getattr(before, figure)) for figure in _FIGURES)]
            )
        self.fill(rows)


class AccessesTable(_Table):
    def __init__(self) -> None:
        super().__init__(["", "access", "line", "misses", "conflict", "mostly evicts"])

    def show_report(self, report: Report, level_name: str) -> None:
        self.fill(
            [
                [
                    f"{level_name} {side}",
                    f"{blame.kind} {blame.access or blame.object}",
                    blame.line,
                    blame.misses,
                    blame.conflict,
                    next(iter(blame.victims), ""),
                ]
                for side, level in zip(("before", "after"), levels_named(report, level_name), strict=True)
                for blame in (level.by_access or [])[:_MOST_ROWS]
            ]
        )


class ExhibitTable(_Table):
    def __init__(self) -> None:
        super().__init__([])
        self.widths: list[int] = []  # that the columns would like
        self.setAlternatingRowColors(False)
        self.setWordWrap(False)
        self.horizontalHeader().setMinimumSectionSize(16)

    def show_table(self, table: Table) -> None:
        """Of a very long table it shows the beginning, and every emphasised row."""
        rows = [
            row for n, row in enumerate(table.rows) if n < _MOST_EXHIBIT_ROWS or row.emphasis in ("strong", "warning")
        ]
        self.clear()
        self.setColumnCount(len(table.headings))
        self.setHorizontalHeaderLabels(list(table.headings))
        cut = [[f"{len(table.rows) - len(rows):,} rows are left out"]] * (len(rows) < len(table.rows))
        self.fill([*((*row.cells, *[None] * len(table.headings))[: len(table.headings)] for row in rows), *cut])
        bold = self.font()
        bold.setBold(True)
        for number, row in enumerate(rows):
            style = STYLES.get(row.emphasis, STYLES["plain"])
            for item in filter(None, (self.item(number, column) for column in range(self.columnCount()))):
                item.setBackground(QColor(style.fill))
                item.setForeground(QColor(style.ink))
                item.setToolTip(tooltip(item.text()) if len(item.text()) > 16 else "")
                if row.emphasis == "strong":
                    item.setFont(bold)
        columns = range(self.columnCount())
        self.widths = [max(self.columnWidth(column), self.sizeHintForColumn(column)) for column in columns]
        self._fit_columns()

    def _fit_columns(self) -> None:
        """The widest columns give way, so that the narrow ones of figures stay in sight."""
        limit = max(self.widths, default=0)
        while limit > _NARROWEST_TEXT and sum(min(width, limit) for width in self.widths) > self.viewport().width():
            limit -= 4
        for column, width in enumerate(self.widths):
            self.setColumnWidth(column, min(width, limit))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()


class _Sentences(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setSpacing(2)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, entries: Iterable[tuple[str, str]]) -> None:
        """Each text with its colour, if it has one."""
        self.clear()
        for text, colour in entries:
            item = QListWidgetItem(text, self)
            if colour:
                item.setForeground(QColor(colour))


class FindingsList(_Sentences):
    def show_report(self, report: Report) -> None:
        sides = {"Before": report.before.findings or []}
        if report.after.levels != report.before.levels or report.after.cost != report.before.cost:
            sides["After"] = report.after.findings or []
        self.fill(
            (f"{side}: {text}", "" if findings else BETTER)
            for side, findings in sides.items()
            for text in [finding.message.replace("`", "") for finding in findings] or ["no cause stands out."]
        )


class RemarksList(_Sentences):
    def show_report(self, report: Report) -> None:
        entries = [(f"Assumed: {text}.", WORSE) for text in report.assumptions]
        for remark in report.remarks[:_MOST_ROWS]:
            where = f", line {remark.line}" if remark.line else ""
            entries.append(
                (
                    f"{remark.pass_name} {remark.kind}{where}: {remark.message}",
                    BETTER if remark.kind == "applied" else "",
                )
            )
        self.fill([*entries, *((f"Model: {text}", "#6e7781") for text in report.notes)])
