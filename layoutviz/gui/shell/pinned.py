"""A result that stays, to compare with whatever is opened or chosen next."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QSplitter, QStackedWidget, QVBoxLayout, QWidget

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.views.page import Page
from layoutviz.gui.views.pictures import PICTURES, name_of
from layoutviz.gui.widgets.controls import plain_label
from layoutviz.gui.widgets.plain_table import Cell, PlainTable
from layoutviz.study.live.snapshot import Results
from layoutviz.study.reports.report import Report


def _figures(report: Report) -> dict[str, int]:
    """After the passes."""
    after = report.after
    figures = {"accesses": after.loads + after.stores}
    if after.gpu:
        figures |= {"sectors": after.gpu.global_sectors, "wavefronts": after.gpu.local_wavefronts}
    figures |= {f"{level.name} misses": level.misses for level in after.levels_and_tlb}
    figures |= {f"{level.name} conflict": level.conflict or 0 for level in after.levels}
    return figures | {"cost": after.cost or 0}


def _about(results: Results) -> str:
    settings, report = results.settings, results.report
    given = ", ".join(f"{name}={value}" for name, value in report.arguments.items())
    caches = f" with {' '.join(settings.caches)}" * bool(settings.caches)
    passes = f"after {' '.join(settings.passes)}" if settings.passes else "no passes"
    return "; ".join(
        filter(
            None,
            [
                f"{Path(settings.file).name} on {report.target}{caches}",
                given,
                passes,
                "an estimate" * (not report.exact),
            ],
        )
    )


class Pinned(QSplitter):
    def __init__(self) -> None:
        super().__init__()
        self.report: Report | None = None
        self.title, self.table = plain_label(wrap=True), PlainTable(["after the passes", "pinned", "now", "change"])
        self.title.setMinimumWidth(1)
        self._stack, self._pages = QStackedWidget(), dict[str, Page[Figure]]()
        left = QWidget()
        column = QVBoxLayout(left)
        column.setContentsMargins(4, 0, 0, 0)
        column.addWidget(self.title)
        column.addWidget(self.table, 1)
        for part in (left, self._stack):
            self.addWidget(part)
        self.setSizes([2700, 7300])

    def pin(self, results: Results) -> None:
        self.report, name = results.report, name_of(results.scene.source)
        if name not in self._pages:
            self._pages[name] = PICTURES[name].page()
            self._stack.addWidget(self._pages[name])
        self._stack.setCurrentWidget(page := self._pages[name])
        page.fill(results.scene)
        page.controls.hide()
        self.title.setText(_about(results))
        self.compare(results.report)

    def compare(self, now: Report | None) -> None:
        """With None, while the present state has no figures, their column is left empty."""
        if self.report:
            old, new = _figures(self.report), _figures(now) if now else {}
            heading = "now, estimate" if now and not now.exact else "now"
            self.table.setHorizontalHeaderLabels(["after the passes", "pinned", heading, "change"])
            rows: list[list[Cell]] = []
            for name in old | new:
                pinned, own = old.get(name), new.get(name)
                if pinned is None or own is None:
                    rows.append([name, pinned, own, ""])
                else:
                    change = f"{own / pinned - 1:+,.1%}".replace("-", "−") if pinned and own != pinned else ""
                    rows.append([name, pinned, (own, pinned), change])
            self.table.fill(rows)
