"""The page of the lines that threads share."""

from __future__ import annotations

import numpy as np
from PySide6.QtGui import QWheelEvent

from layoutviz.gui.drawing.canvas import PairFigure
from layoutviz.gui.views.controls import fit_scroll_bar
from layoutviz.gui.views.page import Page, Rows
from layoutviz.gui.views.sharing.figure import SharingPanel, labels_of
from layoutviz.gui.widgets.palette import FALSE_SHARING_INK, TRUE_SHARING_INK
from layoutviz.study.views.places import hex_address
from layoutviz.study.views.sharing.picture import SharingPicture
from layoutviz.study.views.viewpoint import Scene

_KEY = " &nbsp;&nbsp; ".join([
    "■ ● written", "□ ○ read", "▬ the core keeps the line",
    f'<b style="color:{FALSE_SHARING_INK}">\\ a miss: another core wrote other bytes</b>',
    f'<b style="color:{TRUE_SHARING_INK}">\\ it wrote the same bytes</b>',
])  # fmt: skip


class _SharingFigure(PairFigure[SharingPanel]):
    """Passes the wheel on to its page's scroll bar."""

    def __init__(self, page: SharingPage) -> None:
        super().__init__(SharingPanel, spacing=20)
        self._page = page

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._page.position.setValue(self._page.position.value() - int(np.sign(event.angleDelta().y())))


class SharingPage(Page[PairFigure[SharingPanel]]):
    """Shows both sides, and scrolls through their lines together."""

    def __init__(self) -> None:
        super().__init__(_SharingFigure(self))
        self.figure.key.setText(_KEY)
        self.position = self.add_scroll_bar("lines")
        self.position.valueChanged.connect(self._move)
        self.figure.panels[0].geometryChanged.connect(self._fit)

    def fill(self, scene: Scene) -> None:
        data: SharingPicture = scene.data
        for panel, side in zip(self.figure.panels, (data.before, data.after), strict=True):
            panel.data, panel.side = data, side
        self._fit()
        self._move()

    def _fit(self) -> None:
        panels = [panel for panel in self.figure.panels if panel.data]
        beyond = max((len(panel.side.lines) - panel.lines_on_last_page for panel in panels), default=0)
        fit_scroll_bar(self.position, beyond + 1, 1)

    def _move(self) -> None:
        for panel in self.figure.panels:
            panel.first_line = self.position.value()
            panel.update()

    def table(self, scene: Scene) -> Rows:
        """Returns a row for each use of some bytes by a thread. The misses are those of its whole line."""
        data: SharingPicture = scene.data
        rows: Rows = [
            ["side", "line", "false sharing", "true sharing", "thread", "use", "name", "offset", "bytes", "by", "from"]
        ]
        for name, side in (("before", data.before), ("after", data.after)):
            for line in side.lines:
                about_line = name, hex_address(line.address), line.false_sharing, line.true_sharing
                for row in line.rows:
                    for use in row.uses:
                        what = "writes" if use.is_written else "reads", use.name, use.low, use.high - use.low
                        rows.append([*about_line, row.thread, *what, "; ".join(labels_of(side, use)), side.basis])
        return rows
