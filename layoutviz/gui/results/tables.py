"""The counts, the findings, the accesses, and the remarks."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from layoutviz.analysis.access_classes import OUTSIDE_THE_CLASSES
from layoutviz.gui.views.headline import levels_named
from layoutviz.gui.widgets.controls import tooltip
from layoutviz.gui.widgets.item_views import RowPicker, ShadedItems, bold
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.gui.widgets.plain_table import Cell, PlainTable
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.live.picking import RemarkSubjects
from layoutviz.study.reports.access_report import AccessReport
from layoutviz.study.reports.report import Report, StageReport, change

_LEAST_RISE, _LEAST_RISE_PER_ACCESS = 0.01, 0.001
_FIGURES = ("accesses", "misses", "compulsory", "capacity", "conflict", "writebacks")
_MOST_ROWS = 200
_NARROWEST_ACCESS = 80
Entry = tuple[str, str, Selection]  # a sentence, its colour if it has one, and its accesses


class CountsTable(PlainTable):
    def __init__(self) -> None:
        super().__init__(["", *_FIGURES[:-1], "written back"])
        self.setAccessibleName("Counts")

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
        self.setAccessibleName("Accesses")
        self.picker = RowPicker(self, self.shading)

    def show_report(self, report: Report, level_name: str) -> None:
        self.setHorizontalHeaderLabels(
            ["access", "line", "class", "runs", f"{level_name} misses", "conflict", "evicts"]
        )
        sides = {"Before": report.before, "After": report.after}
        is_same = report.before.accesses == report.after.accesses
        rows: list[list[Cell]] = []
        tips: dict[int, str] = {}
        titles: dict[int, str] = {}
        picks: dict[int, Selection] = {}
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
                tips[len(rows)], picks[len(rows)] = _about(own), own.selection
                misses, conflict = own.misses.get(level_name), own.conflict.get(level_name)
                evicted = victims.get((own.access, own.kind, own.line)) if misses else None
                rows.append(
                    [own.access or own.kind, own.line, _class_text(own), own.executions, misses, conflict, evicted]
                )

        def dress(row: int) -> None:
            if row in titles and (item := self.item(row, 0)):
                item.setText(titles[row])
                item.setFont(bold())
            for cell in filter(None, (self.item(row, 0), self.item(row, 2))) if row in tips else ():
                cell.setToolTip(tooltip(tips[row]))

        self.clearSpans()
        for row in titles:
            self.setSpan(row, 0, 1, self.columnCount())
        self.fill(rows, dress)
        self.picker.set_accesses(picks)

    def fit_columns(self) -> None:
        """A long access gives way, so that the figures stay in sight."""
        if self.widths:
            room = self.viewport().width() - sum(self.widths[1:-1])
            self.setColumnWidth(0, min(self.widths[0], max(room, _NARROWEST_ACCESS)))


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
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWordWrap(True)
        self.setSpacing(2)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)  # a sentence may be taller than the list
        self.picker = RowPicker(self, ShadedItems(self))
        self._entries: Sequence[Entry] = ()

    def fill(self, entries: Sequence[Entry]) -> None:
        if entries == self._entries:
            return
        self._entries = entries
        self.clear()
        for text, colour, _ in entries:
            item = QListWidgetItem(text, self)
            if colour:
                item.setForeground(QColor(colour))
        self.picker.set_accesses({row: selection for row, (_, _, selection) in enumerate(entries)})


def _warnings(report: Report) -> list[Entry]:
    known = [*(report.before.warnings or ()), *(report.after.warnings or ())]
    return [
        (f"Warning: {text}.", WORSE, next(own.selection for own in known if text.endswith(own.message)))
        for text in report.warnings
    ]


def _causes(side: str, stage: StageReport, *, is_good_news: bool) -> list[Entry]:
    if stage.findings:
        return [(f"{side}: {found.message.replace('`', '')}", "", found.selection) for found in stage.findings]
    if stage.placement_caveat:
        return [(f"{side}: {stage.placement_caveat}.", "", NOTHING)]
    if stage.is_estimated:  # it leaves out the findings that it is not sure of
        return [(f"{side}: the estimate shows no sure cause.", "", NOTHING)]
    return [(f"{side}: no cause stands out.", BETTER if is_good_news else "", NOTHING)]


def _rises(report: Report) -> list[Entry]:
    """The levels that the passes made worse, whichever is shown. Two estimates may differ by chance."""
    if report.before.is_estimated or report.after.is_estimated:
        return []
    least = _LEAST_RISE_PER_ACCESS * (report.before.loads + report.before.stores)
    pairs = zip(report.before.levels_and_tlb, report.after.levels_and_tlb, strict=True)
    return [
        (f"After: {old.name} misses rose, {change(old.misses, new.misses)}.", WORSE, NOTHING)
        for old, new in pairs
        if new.misses - old.misses > max(_LEAST_RISE * old.misses, least)
    ]


class FindingsList(_Sentences):
    def __init__(self) -> None:
        super().__init__("Findings")

    def show_report(self, report: Report) -> None:
        if report.idle_loops:
            self.fill([(report.idle_loops.message.replace("`", ""), WORSE, NOTHING), *_warnings(report)])
            return
        before, after = report.before, report.after
        entries = [*_warnings(report), *_causes("Before", before, is_good_news=report.exact)]
        if (after.levels_and_tlb, after.cost, after.findings) != (before.levels_and_tlb, before.cost, before.findings):
            rises = _rises(report)
            entries += [*rises, *_causes("After", after, is_good_news=report.exact and not rises)]
        self.fill(entries)


class RemarksList(_Sentences):
    def __init__(self) -> None:
        super().__init__("Remarks")

    def show_report(self, report: Report) -> None:
        entries = _warnings(report) + [(f"Assumed: {text}.", WORSE, NOTHING) for text in report.assumptions]
        subjects = RemarkSubjects(report)
        for remark in report.remarks[:_MOST_ROWS]:
            where = f", line {remark.line}" if remark.line else ""
            colour = BETTER if remark.kind == "applied" else ""
            entries.append((f"{remark.pass_name} {remark.kind}{where}: {remark.message}", colour, subjects.of(remark)))
        self.fill([*entries, *((f"Model: {text}", "#6e7781", NOTHING) for text in report.notes)])
