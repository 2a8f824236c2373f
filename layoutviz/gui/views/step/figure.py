"""One access: its address taken apart, the set that it leads to, and what happens there."""

from __future__ import annotations

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF

from layoutviz.engine.machine.events import COHERENCE, MISS_CLASSES
from layoutviz.engine.machine.indexing import set_of
from layoutviz.engine.machine.observers.logs import HIT, WRITE
from layoutviz.engine.machine.policies import policy_of
from layoutviz.gui.drawing.canvas import CENTRE, RIGHT, Brushes, Canvas
from layoutviz.gui.drawing.plotting import FAINT_INK, INK, Figure
from layoutviz.gui.views.page import AFTER_PREDICTION
from layoutviz.gui.views.step.grid import OUTCOME_COLOURS, SET_INK, HoverArea, WayGrid
from layoutviz.gui.widgets.palette import tint
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views.places import hex_address
from layoutviz.study.views.step.picture import SetTable
from layoutviz.study.views.step.step_story import Story
from layoutviz.units import counted

_PLAIN_SIZE, _MOST_SCALE = (1040, 330), 1.7  # with more room than this, everything grows
_TITLE, _ADDRESS, _FOOT = 22, 52, 18  # heights
_PICKED, _ESTIMATE = "#fff1a8", "#fde3c4"


class StepCanvas(Canvas):
    """Draws, from the top: the access, its address beside its outcome, the sets and ways, and the totals so far."""

    def __init__(self) -> None:
        super().__init__()
        self.story: Story | None = None
        self.table: SetTable | None = None
        self.message = self.scope = self.notice = ""
        self.selection, self.hides_figures = NOTHING, False
        self.spots: list[HoverArea] = []
        self.shown_sets = range(0)

    @property
    def magnification(self) -> float:
        size, (width, height) = self.size(), _PLAIN_SIZE
        return float(min(max(min(size.width() / width, size.height() / height), 1), _MOST_SCALE))

    def spot_at(self, position: QPointF) -> HoverArea | None:
        point = self.mapFromScene(position) / self.magnification
        return next((spot for spot in self.spots if spot.area.contains(point)), None)

    def draw(self, brushes: Brushes) -> None:
        story, scale = self.story, self.magnification
        self.spots = []
        whole = QRectF(0, 0, self.size().width() / scale, self.size().height() / scale)
        brushes.painter.save()
        brushes.painter.scale(scale, scale)
        if story and self.table:
            left = min(whole.width() * 0.42, 440)
            self._draw_title(brushes, story, QRectF(0, 0, whole.width(), _TITLE))
            outlet = self._draw_address(brushes, story, QRectF(0, _TITLE, left, _ADDRESS - 8))
            self._draw_verdict(brushes, story, QRectF(left + 12, _TITLE, whole.width() - left - 12, _ADDRESS))
            grid = WayGrid(whole.adjusted(0, _TITLE + _ADDRESS, 0, -_FOOT), story, self.table, self.selection)
            grid.draw(brushes, hides_outcome=self.hides_figures)
            self._draw_wires(brushes, story, grid, outlet)
            if not self.hides_figures:
                self._draw_totals(brushes, story, QRectF(0, whole.bottom() - _FOOT, whole.width(), _FOOT))
            self.spots, self.shown_sets = [*self.spots, *grid.spots], grid.sets
        else:
            brushes.sentence(whole, self.message)
        brushes.painter.restore()

    def _draw_title(self, brushes: Brushes, story: Story, area: QRectF) -> None:
        is_picked = bool(story.site.selection & self.selection)
        ink = FAINT_INK if self.selection and not is_picked else INK
        if is_picked:
            brushes.fill(area.adjusted(0, 1, 0, -2), _PICKED)
        rest = area.adjusted(2, 0, 0, -1)
        for words, size, colour, bold in (
            (f"Access {story.position:,}{self.scope}", 13, FAINT_INK, False),
            (story.action, 16, ink, True),
            (story.indices, 15, ink, False),
        ):
            if words:
                rest.setLeft(
                    min(rest.left() + brushes.shrinking_text(rest, words, size, colour, bold=bold) + 14, rest.right())
                )
        if self.notice:
            brushes.shrinking_text(rest, self.notice, 13, INK, RIGHT, bold=True)
        else:
            brushes.shrinking_text(rest, story.source, 13, FAINT_INK, RIGHT)
        extent = "one line of a warp's request" if story.block.is_gpu else f"{story.size:,} B"
        text = f"{story.site.label}: {extent}, at {hex_address(story.first_byte)}. A click picks this access."
        self.spots.append(HoverArea(area, text, story.site.selection))

    def _draw_address(self, brushes: Brushes, story: Story, area: QRectF) -> QPointF:
        """Draws the address split into tag, set and offset, and returns the point where the wire to the set starts."""
        level, address = story.block.level, story.address
        tag, home, offset = story.split
        if not level.is_modular:
            values = [f"the whole {story.unit}", f"{level.set_index}({story.unit})", f"address mod {level.line:,}"]
            heading = f"address {address:#x} ÷ {level.line:,} = {story.unit} {address // level.line:#x}"
        elif level.sets.bit_count() == level.line.bit_count() == 1:
            low, middle = level.line.bit_length() - 1, level.sets.bit_length() - 1
            room = max(int(area.width() / 8) - 8 - max(low, 8) - max(middle, 7), 4)
            bits = f"{tag:b}"
            values = [bits if len(bits) <= room else "…" + bits[1 - room :]]
            values += [f"{field:0{count}b}" if count else "no bits" for field, count in ((home, middle), (offset, low))]
            heading = f"address {address:#x} in binary"
        else:
            values = [
                f"{story.unit} ÷ {level.sets:,}",
                f"{story.unit} mod {level.sets:,}",
                f"address mod {level.line:,}",
            ]
            heading = f"address {address:,} ÷ {level.line:,} = {story.unit} {address // level.line:,}"
        labels = f"tag {tag:#x}", f"set {home:,}", f"offset {offset:,}"
        weights = [max(len(value), len(label)) + 2 for value, label in zip(values, labels, strict=True)]
        brushes.shrinking_text(QRectF(area.left() + 2, area.top() - 1, area.width(), 12), heading, 11, FAINT_INK)
        left, boxes = area.left() + 1, list[QRectF]()
        for value, label, weight, ink in zip(values, labels, weights, (INK, SET_INK, FAINT_INK), strict=True):
            box = QRectF(left, area.top() + 12, area.width() * weight / sum(weights) - 3, area.height() - 12)
            brushes.fill(box, tint("#e69f00", 0.22) if ink == SET_INK else "#f1f3f5")
            brushes.frame(box, ink)
            half = box.adjusted(2, 1, -2, -box.height() / 2)
            brushes.shrinking_text(half, value, 13, ink, CENTRE)
            brushes.shrinking_text(half.translated(0, half.height()), label, 13, ink, CENTRE, bold=True)
            boxes.append(box)
            left = box.right() + 3
        sums = f"{address:,} = ({tag:,} × {level.sets:,} sets + {home:,}) × {level.line:,} B + {offset:,}"
        if not level.is_modular:
            sums = f"The set index {level.set_index} puts {story.unit} {tag:#x} in set {home:,} of {level.sets:,}."
        self.spots.append(HoverArea(area, sums))
        return QPointF(boxes[1].center().x(), boxes[1].bottom())

    def _draw_wires(self, brushes: Brushes, story: Story, grid: WayGrid, outlet: QPointF) -> None:
        y = outlet.y() + 5
        for number in {set_of(touch.line, grid.level) for touch in story.touches}.intersection(grid.sets):
            tip = QPointF(grid.row(number).left(), grid.row(number).center().y())
            corners = [outlet, QPointF(outlet.x(), y), QPointF(2, y), QPointF(2, tip.y()), tip]
            for start, end in (*pairwise(corners), (tip, tip + QPointF(-5, -4)), (tip, tip + QPointF(-5, 4))):
                brushes.line(start, end, SET_INK, 2)

    def _draw_verdict(self, brushes: Brushes, story: Story, area: QRectF) -> None:
        colour = OUTCOME_COLOURS[story.main.kind] if story.main else FAINT_INK
        spread = f"It spans {story.spread}. " if story.spread else ""
        outcome, words = story.outcome, f"{spread}{story.reason}\n{story.consequence}".strip()
        if self.hides_figures:
            colour, outcome, words = FAINT_INK, "?", f"Hit or miss? {AFTER_PREDICTION}"
        badge = QRectF(area.left(), area.top() + 2, min(max(area.width() * 0.28, 80), 150), area.height() - 10)
        brushes.fill(badge, tint(colour, 0.16))
        brushes.frame(badge, colour, 2)
        *first, last = outcome.split()
        lines = [(" ".join(first), 13), (last, 18)] if first else [(last, 18)]
        for place, (text, size) in enumerate(lines):
            tall = (badge.height() - 4) / len(lines)
            part = QRectF(badge.left() + 3, badge.top() + 2 + place * tall, badge.width() - 6, tall)
            brushes.shrinking_text(part, text, size, colour, CENTRE, bold=True)
        rest = area.adjusted(badge.width() + 10, 0, 0, -2)
        font, flags = QFont(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        for pixels in range(14, 8, -1):
            font.setPixelSize(pixels)
            if QFontMetricsF(font).boundingRect(rest, flags, words).height() <= rest.height() + 1:
                break
            words = words.replace("\n", " ") if pixels <= 11 else words
        brushes.painter.setFont(font)
        brushes.painter.setPen(QColor(INK))
        brushes.painter.drawText(rest, flags, words)
        self.spots.append(HoverArea(area, words.replace("\n", " "), story.site.selection))

    def _draw_totals(self, brushes: Brushes, story: Story, area: QRectF) -> None:
        block, level = story.block, story.block.level
        if block.warm_up:
            words = f"Estimate: the caches began empty about {block.warm_up:,} accesses ago. "
            words += "The exact state and the totals are on their way."
            brushes.fill(area, _ESTIMATE)
            brushes.shrinking_text(area.adjusted(2, 0, 0, 0), words, 12, INK, bold=True)
            return
        totals: list[int] = block.totals_after(story.position).tolist()
        misses, rest = sum(totals[:HIT]), QRectF(area)
        rate = f" ({totals[HIT] / (misses + totals[HIT]):.1%})" if misses + totals[HIT] else ""
        classes = MISS_CLASSES if level.threads > 1 else MISS_CLASSES[:COHERENCE]
        counts = [
            (f"{level.name} so far{', on all cores' if level.copies > 1 else ''}:", INK),
            (counted(totals[HIT], "hit") + rate, OUTCOME_COLOURS[HIT]),
            (counted(misses, "miss") + ":", INK),
            *((f"{totals[kind]:,} {name}", OUTCOME_COLOURS[kind]) for kind, name in enumerate(classes)),
        ]
        key = f"Thread {story.thread}'s copy. " if level.copies > 1 else ""
        key += "Each way: tag, first element"
        if not block.is_tlb:
            counts.append((counted(totals[WRITE], "write-back"), INK))
            key += ", D if dirty"
        if not policy_of(level).is_recency_order and level.ways > 1:
            key += ", age"
        is_wide = area.width() > 900
        for words, colour in counts:
            taken = brushes.shrinking_text(rest, words, 12 if is_wide else 11, colour, bold=is_wide)
            rest.setLeft(min(rest.left() + taken + 9, rest.right()))
        if rest.width() > 240:
            brushes.shrinking_text(rest, key, 11, FAINT_INK, RIGHT)


class StepFigure(Figure):
    """Holds the canvas, and tells screen readers of each access."""

    def __init__(self) -> None:
        super().__init__()
        self.canvas = StepCanvas()
        self.ci.addItem(self.canvas, 0, 0)
        self.setAccessibleName("The cache at the current access")

    def show_story(self, story: Story | None, table: SetTable | None, message: str = "") -> None:
        if story and table:
            table.go_through(story.position - story.block.start)
            message = story.action
            if not self.canvas.hides_figures:
                message += f", {story.outcome}. {story.reason} {story.consequence}"
        self.canvas.story, self.canvas.table = story, table
        self.canvas.message = message
        self.setAccessibleDescription(message)
        self.canvas.update()

    def highlight(self, selection: Selection) -> None:
        self.canvas.selection = selection
        self.canvas.update()

    def on_hover(self, position: QPointF) -> None:
        spot = self.canvas.spot_at(position)
        self.hovered.emit(spot.text if spot else "")

    def on_click(self, position: QPointF) -> None:
        if (spot := self.canvas.spot_at(position)) and spot.selection:
            self.picked.emit(spot.selection)
