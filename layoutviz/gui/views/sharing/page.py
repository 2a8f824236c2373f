"""The page of the lines that threads share."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PySide6.QtGui import QWheelEvent

from layoutviz.gui.drawing.key import Key, key_entry
from layoutviz.gui.drawing.sides import SidesFigure
from layoutviz.gui.views.controls import fit_scroll_bar
from layoutviz.gui.views.page import Page, Rows, all_side_data
from layoutviz.gui.views.sharing.figure import SharingPanel, labels_of
from layoutviz.gui.widgets.palette import FALSE_SHARING_INK, TRUE_SHARING_INK
from layoutviz.study.views.places import hex_address
from layoutviz.study.views.viewpoint import Scene

_KEY = [
    key_entry("■&nbsp;●", "written"),
    key_entry("□&nbsp;○", "read"),
    key_entry(f'<b style="color:{FALSE_SHARING_INK}">╲</b>', "a miss: another core wrote other bytes"),
    key_entry(f'<b style="color:{TRUE_SHARING_INK}">╲</b>', "it wrote the same bytes"),
    key_entry("▬", "the core keeps the line"),
]


class _SharingFigure(SidesFigure[SharingPanel]):
    """Passes the wheel on to its page's scroll bar."""

    def __init__(self, page: SharingPage) -> None:
        super().__init__(SharingPanel, Key(one_line_from=700))
        self._page = page

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._page.position.setValue(self._page.position.value() - int(np.sign(event.angleDelta().y())))


class SharingPage(Page[SidesFigure[SharingPanel]]):
    """Shows the sides, and scrolls through their lines together."""

    def __init__(self) -> None:
        super().__init__(_SharingFigure(self))
        self.figure.key.show_entries(_KEY)
        self.position = self.add_scroll_bar("lines")
        self.position.valueChanged.connect(self._move)
        for panel in self.figure.panels:
            panel.geometryChanged.connect(self._fit)

    def show_scene(self, scene: Scene, compared: Sequence[Scene]) -> None:
        for panel in self.figure.panels:
            panel.data = None
        self.figure.show_sides(scene.side_names, hides_figures=scene.hides_figures)
        for side, panel in self.figure.shown.items():
            panel.data, panel.side, panel.compared = scene.data, scene.side_data[side], all_side_data(compared)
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
        rows: Rows = [
            ["side", "line", "false sharing", "true sharing", "thread", "use", "name", "offset", "bytes", "by", "from"]
        ]
        for name, side in scene.side_data.items():
            for line in side.lines:
                about_line = name, hex_address(line.address), line.false_sharing, line.true_sharing
                for row in line.rows:
                    for use in row.uses:
                        what = "writes" if use.is_written else "reads", use.name, use.low, use.high - use.low
                        rows.append([*about_line, row.thread, *what, "; ".join(labels_of(side, use)), side.basis])
        return rows
