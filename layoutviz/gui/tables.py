"""The counts, the misses by access, and the remarks."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTableWidget, QTableWidgetItem

from layoutviz.gui.headline import levels_named
from layoutviz.gui.palette import BETTER, WORSE
from layoutviz.study.report import Report

_FIGURES = ("accesses", "misses", "compulsory", "capacity", "conflict", "writebacks")
_MOST_ROWS = 200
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
        for level in (*report.before.levels, *filter(None, [report.before.tlb])):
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


class RemarksList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def show_report(self, report: Report) -> None:
        self.clear()
        entries = [(f"Assumed: {text}.", WORSE) for text in report.assumptions]
        for remark in report.remarks[:_MOST_ROWS]:
            where = f", line {remark.line}" if remark.line else ""
            entries.append(
                (
                    f"{remark.pass_name} {remark.kind}{where}: {remark.message}",
                    BETTER if remark.kind == "applied" else "",
                )
            )
        for text, colour in (*entries, *((f"Model: {text}", "#6e7781") for text in report.notes)):
            item = QListWidgetItem(text, self)
            if colour:
                item.setForeground(QColor(colour))
