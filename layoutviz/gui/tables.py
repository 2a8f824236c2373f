"""The counts, the findings, the misses by access, and the remarks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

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
