"""The counts, the findings, the accesses, and the remarks."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from layoutviz.analysis.access_classes import OUTSIDE_THE_CLASSES
from layoutviz.gui.controls import tooltip
from layoutviz.gui.headline import levels_named
from layoutviz.gui.palette import BETTER, WORSE
from layoutviz.gui.plain_table import Cell, PlainTable
from layoutviz.study.access_report import AccessReport
from layoutviz.study.report import Report

_FIGURES = ("accesses", "misses", "compulsory", "capacity", "conflict", "writebacks")
_MOST_ROWS = 200
_NARROWEST_ACCESS = 80


class CountsTable(PlainTable):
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


class AccessesTable(PlainTable):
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
        bold = self.font()
        bold.setBold(True)

        def dress(row: int) -> None:
            if row in titles and (item := self.item(row, 0)):
                item.setText(titles[row])
                item.setFont(bold)
            for cell in filter(None, (self.item(row, 0), self.item(row, 2))) if row in tips else ():
                cell.setToolTip(tooltip(tips[row]))

        self.clearSpans()
        for row in titles:
            self.setSpan(row, 0, 1, self.columnCount())
        self._widths = self.fill(rows, dress)
        self._fit_columns()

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
