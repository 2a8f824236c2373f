"""The lines under the merge-group heatmap: its groups' widths, and why the other accesses are not merged."""

from __future__ import annotations

import html
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from layoutviz.gui.drawing.plotting import Caption
from layoutviz.gui.widgets.palette import GROUP_COLOURS, SCALAR_COLOUR, WORSE, swatches
from layoutviz.study.views.merges.merge_groups import MergeGroups
from layoutviz.units import listed

_SHOWN_REASONS = 3


class MergeKey:
    def __init__(self, layout: Any, row: int) -> None:
        self.symbols, self.reasons = Caption(), [Caption() for _ in range(_SHOWN_REASONS)]
        for offset, caption in enumerate([self.symbols, *self.reasons]):
            layout.addItem(caption, row + offset, 0, colspan=2)

    def show(self, groups: MergeGroups, chosen: int, has_blocker: bool, width: int) -> None:
        """The commonest reasons, and always the chosen one."""
        shapes = dict.fromkeys(f"{group.members} into {group.bits} bits" for group in groups.groups)
        parts = [
            f"{swatches(GROUP_COLOURS[:4])} one colour, one vector access"
            + (f": {listed(list(shapes), 2)}" if shapes else ""),
            f"{swatches([SCALAR_COLOUR])} not merged",
            "□ a store",
            *[f'<b style="color:{WORSE}">□ in the way</b>'] * has_blocker,
            f"one row: {groups.row_bytes:,} B touched",
        ]
        self.symbols.setText(" &nbsp; ".join(parts))
        numbers = list(range(min(len(groups.reasons), _SHOWN_REASONS)))
        numbers[-1:] = [chosen] if chosen >= _SHOWN_REASONS else numbers[-1:]
        for at, caption in enumerate(self.reasons):
            caption.setVisible(at < len(numbers))
            if at >= len(numbers):
                caption.setText("")
                caption.setMinimumHeight(0)
                caption.setMaximumHeight(0)
                continue
            reason, metrics = groups.reasons[numbers[at]], QFontMetrics(caption.item.font())
            lead = f"{numbers[at] + 1}  {reason.cause}"
            more = len(groups.reasons) - len(numbers) if at == len(numbers) - 1 else 0
            tail = f" (and {more} more: point at an access)" * bool(more)
            room = width - metrics.horizontalAdvance(lead) * 5 // 4 - metrics.horizontalAdvance(tail) - 40
            text = metrics.elidedText(f"{reason.subject}: {reason.text}", Qt.TextElideMode.ElideRight, room)
            style = f' style="color:{WORSE}"' * (numbers[at] == chosen and reason.blocker_line is not None)
            caption.setText(f"<b{style}>{html.escape(lead)}</b> &nbsp;{html.escape(text + tail)}")
