"""The counts, the findings, the accesses, and the remarks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTableWidget, QTableWidgetItem

from layoutviz.analysis.access_classes import OUTSIDE_THE_CLASSES
from layoutviz.gui.controls import tooltip
from layoutviz.gui.graph_drawing import STYLES
from layoutviz.gui.headline import levels_named
from layoutviz.gui.palette import BETTER, WORSE
from layoutviz.plugin.exhibits import Table
from layoutviz.study.access_report import AccessReport
from layoutviz.study.report import Report

_FIGURES = ("accesses", "misses", "compulsory", "capacity", "conflict", "writebacks")
_MOST_ROWS = 200
_MOST_EXHIBIT_ROWS = 1000
_NARROWEST_TEXT = 270
_NARROWEST_ACCESS = 80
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
    """Every access that runs, those with the most misses first."""

    def __init__(self) -> None:
        super().__init__([""] * 7)
        self.setWordWrap(False)
        self.horizontalHeader().setMinimumSectionSize(16)
        self._widths: list[int] = []  # that the columns would like

    def show_report(self, report: Report, level_name: str) -> None:
        self.setHorizontalHeaderLabels(
            ["access", "line", "class", "runs", f"{level_name} misses", "conflict", "evicts"]
        )
        sides = {"Before": report.before, "After": report.after}
        is_same = report.before.accesses == report.after.accesses
        rows: list[list[Cell]] = []
        tips: dict[int, str] = {}
        titles: dict[int, str] = {}
        for title, side in list(sides.items())[: 2 - is_same]:
            accesses = sorted(side.accesses or (), key=lambda access: -access.misses.get(level_name, 0))
            victims = {
                (blame.access, blame.kind, blame.line): next(iter(blame.victims), "")
                for blame in reversed(side.level(level_name).by_access or ())
            }
            if len(accesses) > _MOST_ROWS:
                title += f": {_MOST_ROWS} of {len(accesses):,} accesses; report --json lists all"
            if not is_same or len(accesses) > _MOST_ROWS:
                titles[len(rows)] = title
                rows.append([None] * self.columnCount())
            for own in accesses[:_MOST_ROWS]:
                tips[len(rows)] = _about(own)
                misses, conflict = own.misses.get(level_name), own.conflict.get(level_name)
                evicted = victims.get((own.access, own.kind, own.line)) if misses else None
                rows.append(
                    [own.access or own.kind, own.line, _class_text(own), own.executions, misses, conflict, evicted]
                )
        self.clearSpans()
        self.fill(rows)
        self._widths = [self.columnWidth(column) for column in range(self.columnCount())]
        self._fit_columns()
        bold = self.font()
        bold.setBold(True)
        for row, title in titles.items():
            item = QTableWidgetItem(title)
            item.setFont(bold)
            self.setItem(row, 0, item)
            self.setSpan(row, 0, 1, self.columnCount())
        for row, tip in tips.items():
            for cell in filter(None, (self.item(row, 0), self.item(row, 2))):
                cell.setToolTip(tooltip(tip))

    def _fit_columns(self) -> None:
        """A long access gives way, so that the figures stay in sight."""
        if self._widths:
            room = self.viewport().width() - sum(self._widths[1:-1])
            self.setColumnWidth(0, min(self._widths[0], max(room, _NARROWEST_ACCESS)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()


def _class_text(access: AccessReport) -> str:
    operation = access.operation.removeprefix("plain ").replace("truncating", "trunc")
    return f"{access.space} {operation} {access.memory_type or ''}".strip() + "*" * access.by_register_width


def _about(access: AccessReport) -> str:
    facts = (
        (True, f"{access.kind} {access.access}: {access.access_class}"),
        (access.operation in OUTSIDE_THE_CLASSES, "This fits none of the load and store classes."),
        (access.memory_type, f"type in memory: {access.memory_type}"),
        (access.address_bits, f"{access.address_bits}-bit address: {access.address_pattern}"),
        (access.volatile, "volatile"),
        (access.atomic, "atomic"),
        (access.by_register_width, "* The IR has no cast; the type is narrower than the target's registers."),
    )
    return "\n".join(text for holds, text in facts if holds)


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


def _warnings(report: Report) -> list[tuple[str, str]]:
    return [(f"Warning: {text}.", WORSE) for text in report.warnings]


class FindingsList(_Sentences):
    def show_report(self, report: Report) -> None:
        sides = {"Before": report.before.findings or []}
        if report.after.levels != report.before.levels or report.after.cost != report.before.cost:
            sides["After"] = report.after.findings or []
        causes = [
            (f"{side}: {text}", "" if findings else BETTER)
            for side, findings in sides.items()
            for text in [finding.message.replace("`", "") for finding in findings] or ["no cause stands out."]
        ]
        self.fill([*_warnings(report), *causes])


class RemarksList(_Sentences):
    def show_report(self, report: Report) -> None:
        entries = _warnings(report) + [(f"Assumed: {text}.", WORSE) for text in report.assumptions]
        for remark in report.remarks[:_MOST_ROWS]:
            where = f", line {remark.line}" if remark.line else ""
            entries.append(
                (
                    f"{remark.pass_name} {remark.kind}{where}: {remark.message}",
                    BETTER if remark.kind == "applied" else "",
                )
            )
        self.fill([*entries, *((f"Model: {text}", "#6e7781") for text in report.notes)])
