"""A result that stays, to compare with whatever is opened or chosen next."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QSplitter, QStackedWidget

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.views.page import Page
from layoutviz.gui.views.pictures import PICTURES, name_of
from layoutviz.gui.widgets.controls import column_of, plain_label, widget_with
from layoutviz.gui.widgets.item_views import PlainTable, TableCell
from layoutviz.study.live.snapshot import Results
from layoutviz.study.reports.report import Report, StageReport
from layoutviz.units import counted


def _figures(after: StageReport) -> dict[str, int]:
    """Returns one side's figures, by the name of their row."""
    figures = {"accesses": after.loads + after.stores}
    if after.gpu:
        figures |= {"sectors": after.gpu.global_sectors, "wavefronts": after.gpu.local_wavefronts}
    figures |= {f"{level.name} misses": level.misses for level in after.levels_and_tlb}
    figures |= {f"{level.name} conflict": level.conflict or 0 for level in after.levels}
    figures |= {f"{level.name} coherence": level.coherence for level in after.levels if level.coherence}
    figures["cost"] = after.cost or 0
    if after.cycles:
        figures["modelled cycles"] = after.cycles
    return figures


def _describe(results: Results, as_original: bool) -> str:
    settings, report = results.settings, results.report
    parts = [f"{Path(settings.file).name} on {report.target}"]
    if settings.caches:
        parts[0] += f" with {' '.join(settings.caches)}"
    if report.arguments:
        parts.append(", ".join(f"{name}={value}" for name, value in report.arguments.items()))
    if results.scene.threads:
        parts.append(counted(results.scene.threads, "thread"))
    if as_original:
        parts.append("before the patch")
    else:
        parts.append(f"after {' '.join(settings.passes)}" if settings.passes else "no passes")
    if not report.exact:
        parts.append("an estimate")
    return "; ".join(parts)


def _compared(name: str, pinned: int | None, now: int | None) -> list[TableCell]:
    if pinned is None or now is None:
        return [name, pinned, now, ""]
    change = f"{now / pinned - 1:+,.1%}".replace("-", "−") if pinned and now != pinned else ""
    return [name, pinned, (now, pinned), change]


class PinnedResult(QSplitter):
    """The pinned picture, beside a table that compares its figures with the present ones."""

    def __init__(self) -> None:
        super().__init__()
        self.report: Report | None = None
        self._is_original = False
        self.title = plain_label(wrap=True)
        self.title.setMinimumWidth(1)
        self.table = PlainTable(["after the passes", "pinned", "now", "change"])
        self._stack = QStackedWidget()
        self._pages: dict[str, Page[Figure]] = {}  # each is made when its picture is first pinned
        self.addWidget(widget_with(column_of(self.title, (self.table, 1), margins=(4, 0, 0, 0))))
        self.addWidget(self._stack)
        self.setSizes([2700, 7300])

    def pin(self, results: Results, *, as_original: bool = False) -> None:
        """With `as_original`, the table takes the figures from before the passes, to set beside a patched text."""
        self._is_original = as_original
        self.report, name = results.report, name_of(results.scene.source)
        if name not in self._pages:
            self._pages[name] = PICTURES[name].page()
            self._stack.addWidget(self._pages[name])
        self._stack.setCurrentWidget(page := self._pages[name])
        page.fill(results.scene)
        page.controls.hide()
        self.title.setText(_describe(results, as_original))
        self.compare(results.report)

    def compare(self, now: Report | None) -> None:
        """Fills the table. While the present state has no report, its column is left empty."""
        if self.report:
            old = _figures(self.report.before if self._is_original else self.report.after)
            new = _figures(now.after) if now else {}
            heading = "now, estimate" if now and not now.exact else "now"
            first = ["", "before"] if self._is_original else ["after the passes", "pinned"]
            self.table.setHorizontalHeaderLabels([*first, heading, "change"])
            self.table.fill([_compared(name, old.get(name), new.get(name)) for name in old | new])
