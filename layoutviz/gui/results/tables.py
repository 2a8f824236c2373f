"""The tables and lists under the picture: counts, findings, accesses, remarks, and the target's figures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QListWidget, QListWidgetItem, QTreeWidget, QTreeWidgetItem

from layoutviz.analysis.access_classes import OUTSIDE_THE_CLASSES
from layoutviz.gui.widgets.controls import ElidedLabel, bold, digit_width, show_or_hide, tooltip
from layoutviz.gui.widgets.item_views import PlainTable, RowPicker, ShadedItems, TableCell
from layoutviz.gui.widgets.palette import BETTER, WORSE
from layoutviz.gui.widgets.theme import scaled
from layoutviz.manual.glossary import definition
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.live.picking import RemarkSubjects
from layoutviz.study.live.wording import for_window
from layoutviz.study.reports.access_report import AccessReport
from layoutviz.study.reports.report import Blame, Report, StageReport, change
from layoutviz.targets.model import Target
from layoutviz.units import capitalised, place_in_table

# A level counts as made worse if its misses rise by this share of themselves, and by this share of all accesses.
_LEAST_RISE, _LEAST_RISE_PER_ACCESS = 0.01, 0.001
_FIGURES = ("accesses", "misses", "compulsory", "capacity", "conflict", "coherence", "writebacks")
_TERMS = ("access", "miss", "compulsory-miss", "capacity-miss", "conflict-miss", "coherence-miss", "write-back")
_MOST_ROWS = 200
_COHERENCE_COLUMN = 6  # of the accesses
_NARROWEST_ACCESS = 80  # pixels
_AccessKey = tuple[str, str, str | None, int | None]  # its text, its kind, its file and its line
_Sentence = tuple[str, str, Selection]  # a sentence, its colour if it has one, and its accesses


class CountsTable(PlainTable):
    """Each level's counts, for each side that there is. They are green or red against the first side's."""

    def __init__(self) -> None:
        super().__init__(["", *_FIGURES[:-1], "written back"])
        self.setAccessibleName("Counts")
        for column, anchor in enumerate(_TERMS, 1):
            if heading := self.horizontalHeaderItem(column):
                heading.setToolTip(tooltip(definition(anchor)))

    def show_sides(self, sides: Mapping[str, StageReport]) -> None:
        by_level: dict[str, dict[str, list[int | None]]] = {}  # and then by side
        for side, figures in sides.items():
            for level in figures.levels_and_tlb:
                by_level.setdefault(level.name, {})[side] = [getattr(level, figure) for figure in _FIGURES]
        rows: list[list[TableCell]] = []
        for level_name, counts_by_side in by_level.items():
            first_counts = next(iter(counts_by_side.values()))
            for side, counts in counts_by_side.items():
                cells = map(_compared, counts, first_counts)
                rows.append([f"{level_name} {side}".rstrip(), *cells])
        has_threads = any(figures.threads > 1 for figures in sides.values())
        self.setColumnHidden(1 + _FIGURES.index("coherence"), not has_threads)
        self.fill(rows)


def _compared(count: int | None, first: int | None) -> TableCell:
    return count if count is None or first is None else (count, first)


class AccessesTable(PlainTable):
    """Every access that runs, those with the most misses first."""

    def __init__(self) -> None:
        super().__init__([""] * 8)
        self.setWordWrap(False)
        self.horizontalHeader().setMinimumSectionSize(16)
        self.setAccessibleName("Accesses")
        self.picker = RowPicker(self, self.shading)

    def show_report(self, report: Report, level_name: str) -> None:
        self.setHorizontalHeaderLabels(
            ["access", "line", "class", "runs", f"{level_name} misses", "conflict", "coherence", "evicts"]
        )
        self.setColumnHidden(_COHERENCE_COLUMN, not report.has_threads)
        is_same = report.before.accesses == report.after.accesses
        sides = {"Before": report.before} if is_same else {"Before": report.before, "After": report.after}
        rows: list[list[TableCell]] = []
        titles: dict[int, str] = {}  # by row, as are the accesses
        shown: dict[int, AccessReport] = {}
        for title, side in sides.items():
            accesses = sorted(side.accesses or (), key=lambda access: -access.misses.get(level_name, 0))
            victims, coherence = dict[_AccessKey, str](), Counter[_AccessKey]()
            for blame in side.level(level_name).by_access or ():
                victims.setdefault(_key_of(blame), next(iter(blame.victims), ""))
                coherence[_key_of(blame)] += blame.coherence
            if len(accesses) > _MOST_ROWS:
                title += f": {_MOST_ROWS} of {len(accesses):,} accesses; `layoutviz report --json` lists all"
            if not is_same or len(accesses) > _MOST_ROWS:
                titles[len(rows)] = title
                rows.append([None] * self.columnCount())
            for access in accesses[:_MOST_ROWS]:
                shown[len(rows)] = access
                misses, conflict = access.misses.get(level_name), access.conflict.get(level_name)
                evicted = victims.get(_key_of(access)) if misses else None
                label = access.access or access.kind
                line = place_in_table(access.line, access.file_label)
                figures = access.executions, misses, conflict, coherence[_key_of(access)]
                rows.append([label, line, report.words.memory(_class_text(access)), *figures, evicted])

        def decorate(row: int) -> None:
            if row in shown:
                for cell in filter(None, (self.item(row, 0), self.item(row, 2))):
                    cell.setToolTip(tooltip(_describe(shown[row])))
            elif item := self.item(row, 0):
                item.setText(titles[row])
                item.setFont(bold())

        self.clearSpans()
        for row in titles:
            self.setSpan(row, 0, 1, self.columnCount())
        self.fill(rows, decorate)
        self.picker.set_accesses({row: access.selection for row, access in shown.items()})

    def fit_columns(self) -> None:
        """Narrows the column of the accesses' names, so that the figures stay in sight."""
        if self.widths:
            others = (column for column in range(1, len(self.widths) - 1) if not self.isColumnHidden(column))
            room = self.viewport().width() - sum(self.widths[column] for column in others)
            self.setColumnWidth(0, min(self.widths[0], max(room, _NARROWEST_ACCESS)))


def _key_of(access: Blame | AccessReport) -> _AccessKey:
    return access.access, access.kind, access.file, access.line


def _class_text(access: AccessReport) -> str:
    operation = access.operation.removeprefix("plain ").replace("truncating", "trunc")
    text = f"{access.space} {operation} {access.memory_type or ''}".strip()
    return f"{text}*" if access.by_register_width else text


def _describe(access: AccessReport) -> str:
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


class _SentenceList(QListWidget):
    """A list of wrapped sentences. A click on one picks its accesses."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWordWrap(True)
        self.setSpacing(2)
        self.setAlternatingRowColors(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)  # a sentence may be taller than the list
        self.picker = RowPicker(self, ShadedItems(self))
        self._entries: Sequence[_Sentence] = ()

    def fill(self, entries: Sequence[_Sentence]) -> None:
        if entries == self._entries:
            return
        self._entries = entries
        self.clear()
        for text, colour, _ in entries:
            item = QListWidgetItem(for_window(text), self)
            if colour:
                item.setForeground(QColor(colour))
        self.picker.set_accesses({row: selection for row, (_, _, selection) in enumerate(entries)})


def _warnings(report: Report) -> list[_Sentence]:
    hazards = [*(report.before.warnings or ()), *(report.after.warnings or ())]
    return [
        (f"Warning: {text}.", WORSE, next(hazard.selection for hazard in hazards if text.endswith(hazard.message)))
        for text in report.warnings
    ]


def _causes(lead: str, stage: StageReport, *, is_good_news: bool) -> list[_Sentence]:
    if stage.findings:
        return [(lead + finding.signed_message.replace("`", ""), "", finding.selection) for finding in stage.findings]
    if caveat := stage.placement_caveat:
        return [(f"{lead}{capitalised(caveat)}.", "", NOTHING)]
    if stage.is_estimated:  # it leaves out the findings that it is not sure of
        return [(f"{lead}The estimate shows no sure cause.", "", NOTHING)]
    return [(f"{lead}No cause stands out.", BETTER if is_good_news else "", NOTHING)]


def _rises(report: Report) -> list[_Sentence]:
    """Returns a sentence for each level that the passes made worse; none for estimates, which differ by chance."""
    if report.before.is_estimated or report.after.is_estimated:
        return []
    least = _LEAST_RISE_PER_ACCESS * (report.before.loads + report.before.stores)
    pairs = zip(report.before.levels_and_tlb, report.after.levels_and_tlb, strict=True)
    return [
        (f"After: {old.name} misses rose, {change(old.misses, new.misses)}.", WORSE, NOTHING)
        for old, new in pairs
        if new.misses - old.misses > max(_LEAST_RISE * old.misses, least)
    ]


class FindingsList(_SentenceList):
    """The causes of the misses, before the passes and after them if they changed anything."""

    def show_report(self, report: Report) -> None:
        if report.idle_loops:
            self.fill([(report.idle_loops.message.replace("`", ""), WORSE, NOTHING), *_warnings(report)])
            return
        before, after = report.before, report.after
        old, new = ((side.levels_and_tlb, side.cost, side.findings) for side in (before, after))
        entries = [*_warnings(report), *_causes("Before: " if new != old else "", before, is_good_news=report.exact)]
        if report.left_out:
            entries.insert(0, (report.left_out.replace("`", ""), WORSE, NOTHING))
        if new != old:
            rises = _rises(report)
            entries += [*rises, *_causes("After: ", after, is_good_news=report.exact and not rises)]
        self.fill(entries)


class RemarksList(_SentenceList):
    """Warnings, assumptions, the passes' remarks, and notes on the model."""

    def show_report(self, report: Report) -> None:
        entries = _warnings(report) + [(f"Assumed: {text}.", WORSE, NOTHING) for text in report.assumptions]
        subjects = RemarkSubjects(report)
        for remark in report.remarks[:_MOST_ROWS]:
            where = f", {remark.place}" if remark.line else ""
            colour = BETTER if remark.kind == "applied" else ""
            entries.append((f"{remark.pass_name} {remark.kind}{where}: {remark.message}", colour, subjects.of(remark)))
        self.fill([*entries, *((f"Model: {text}", "#6e7781", NOTHING) for text in report.notes)])


class Totals(ElidedLabel):
    """The time that the model predicts; for a GPU, a line for each of its memories that the kernel uses."""

    def __init__(self) -> None:
        super().__init__()
        self.setContentsMargins(4, 2, 4, 2)
        self.hide()

    def show_report(self, report: Report) -> None:
        before, after = report.before.gpu, report.after.gpu
        cycles = report.before.cycles, report.after.cycles
        if not (before and after):
            show_or_hide(
                self, f"Predicted time, in cycles: {change(cycles[0], cycles[1])}" if cycles[0] and cycles[1] else ""
            )
            return

        def figure(name: str) -> str:
            return change(getattr(before, name), getattr(after, name))

        details = {
            "global": f"; sectors {figure('global_sectors')}, ideally {after.ideal_sectors:,}",
            "local": f"; wavefronts {figure('local_wavefronts')}, ideally {after.ideal_wavefronts:,}",
            "private": "",
        }
        lines = [
            f"{report.words.memory(memory).capitalize()} requests {figure(f'{memory}_requests')}{detail}"
            for memory, detail in details.items()
            if getattr(before, f"{memory}_requests") or getattr(after, f"{memory}_requests")
        ]
        show_or_hide(self, "\n".join(lines))


class TargetFigures(QTreeWidget):
    """The target's figures, each with its source. Those that are unverified are red."""

    def __init__(self) -> None:
        super().__init__()
        self._target: Target | None = None
        self.setHeaderLabels(["figure", "value", "source"])
        self.setAccessibleName("Target")
        self.setRootIsDecorated(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        ShadedItems(self)
        self.setAlternatingRowColors(True)

    def show_target(self, target: Target) -> None:
        if target == self._target:
            return
        self._target = target
        self.clear()
        for figure in target.figures:
            caveat = "unverified" if figure.unverified else ""
            source = "; ".join(filter(None, [caveat, figure.source])) or "none given"
            item = QTreeWidgetItem(self, [figure.key, figure.value, source])
            for column in range(self.columnCount()):
                item.setToolTip(column, tooltip(item.text(column)))
                if figure.unverified:
                    item.setForeground(column, QColor(WORSE))
        if not target.figures:
            QTreeWidgetItem(self, [target.title, "", "This target names no sources."])
        self._fit()

    def _fit(self) -> None:
        self.header().setFont(scaled(self.font(), 1))
        self.setColumnWidth(1, 13 * digit_width(self))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()
