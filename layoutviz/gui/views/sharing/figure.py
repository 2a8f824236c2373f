"""Draws one side of the sharing picture.

Each cache line is a box with a row for each thread, in which the thread's bytes are coloured. Beside it, the same rows
show the line's accesses over time, with an arrow wherever one has to fetch the line back from another core.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product
from typing import Any, NamedTuple

from PySide6.QtCore import QPointF, QRectF

from layoutviz.gui.drawing.canvas import CENTRE, LEFT, RIGHT, TEXT_HEIGHT, UNUSED, VEIL, Brushes, text_width
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.drawing.sides import TITLE_HEIGHT, Heading, SidePanel, Spot
from layoutviz.gui.views.bytes.figure import percent
from layoutviz.gui.widgets.palette import BETTER, FALSE_SHARING_INK, THREAD_COLOURS, TRUE_SHARING_INK, tint
from layoutviz.study.views.places import hex_address
from layoutviz.study.views.sharing.lines import ByteUse, SharedLine, ShownTouch, ThreadRow
from layoutviz.study.views.sharing.picture import SharingPicture, SharingSide
from layoutviz.study.views.sharing.touches import FALSE_SHARING, HIT, TRUE_SHARING
from layoutviz.units import counted, listed

OUTCOMES = "a hit", "a miss of another kind", "a miss by false sharing", "a miss by true sharing"
_INKS = {FALSE_SHARING: FALSE_SHARING_INK, TRUE_SHARING: TRUE_SHARING_INK}
_PAPER = "#f3f5f7"
_MIXED = 0.1  # of the coherence misses; with so many of the rarer kind, a title names both
_BYTES_SHARE = 0.52  # of the width, the rest of which shows time
# In pixels:
_GUTTER, _BETWEEN, _BAR = 62, 12, 7
_TOP = TITLE_HEIGHT + _BAR + TEXT_HEIGHT + 10
_CAPTION, _GAP = 17, 7  # above a contested line, and under every line
_LOWEST_ROW, _USUAL_ROW, _TALLEST_ROW = 13, 24, 100
_LEAST_USED, _LEAST_GAP, _NEAR = 3, 18, 10


class LineBox(NamedTuple):
    """Where one line is drawn."""

    line: SharedLine
    bytes: QRectF
    history: QRectF

    def row(self, area: QRectF, thread: int) -> QRectF:
        """Returns the part of `bytes` or of `history` that belongs to a thread."""
        place, height = [row.thread for row in self.line.rows].index(thread), area.height() / len(self.line.rows)
        return QRectF(area.left(), area.top() + place * height, area.width(), height)

    @property
    def caption(self) -> QRectF:
        return QRectF(
            self.bytes.left(), self.bytes.top() - _CAPTION, self.history.right() - self.bytes.left(), _CAPTION
        )


def thread_colour(thread: int) -> str:
    return THREAD_COLOURS[thread % len(THREAD_COLOURS)]


def verdict(false_sharing: int, true_sharing: int) -> tuple[str, str]:
    """Returns the words for so many misses of each kind, and their colour."""
    ink = FALSE_SHARING_INK if false_sharing >= true_sharing else TRUE_SHARING_INK
    if min(false_sharing, true_sharing) > _MIXED * (false_sharing + true_sharing):
        return "false and true sharing", ink
    return "false sharing" if false_sharing >= true_sharing else "true sharing", ink


def _has_caption(line: SharedLine) -> bool:
    return line.misses > 0 and len(line.rows) > 1


def _height_of(line: SharedLine, row_height: float) -> float:
    return len(line.rows) * row_height + _GAP + (_CAPTION if _has_caption(line) else 0)


def _fitting(lines: list[SharedLine], row_height: float, room: float) -> int:
    """Returns how many of the first lines fit the room, but at least 1."""
    bottoms = accumulate(_height_of(line, row_height) for line in lines)
    return max(sum(bottom - _GAP <= room for bottom in bottoms), 1)


def _row_height_for(lines: list[SharedLine], room: float) -> float:
    """Returns the height of a row at which these lines just fill the room."""
    return (room - sum(_height_of(line, 0) for line in lines)) / max(sum(len(line.rows) for line in lines), 1)


class SharingPanel(SidePanel):
    """Draws one side. The page scrolls it through `first_line`."""

    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.data: SharingPicture | None = None
        self.side: SharingSide
        self.compared: Sequence[SharingSide] = ()  # all the sides on the screen, which are drawn to one scale
        self.first_line = 0

    # Where things are

    @property
    def _row_height(self) -> float:
        """The height of a row on all sides. The first line, or its threads apart, must fit; spare room is used up."""
        assert self.data
        room, sides = self.rect().height() - _TOP, self.compared
        rows = max([min(self.data.threads, 4), *(len(side.lines[0].rows) for side in sides if side.lines)])
        least = min(max((room - max(rows * _GAP, _CAPTION + _GAP)) / rows, _LOWEST_ROW), _USUAL_ROW)
        filling = min(_row_height_for(side.lines[: _fitting(side.lines, least, room)], room) for side in sides)
        return min(max(least, filling), _TALLEST_ROW)

    @property
    def lines_on_last_page(self) -> int:
        return _fitting(self.side.lines[::-1], self._row_height, self.rect().height() - _TOP)

    def boxes(self) -> Iterator[LineBox]:
        """Yields the lines that are in sight. The first may be cut off; any other is there whole."""
        width, top, row_height = self.rect().width() - _GUTTER - _BETWEEN - 4, float(_TOP), self._row_height
        for line in self.side.lines[min(self.first_line, len(self.side.lines) - self.lines_on_last_page) :]:
            bottom = top + _height_of(line, row_height)
            if top > _TOP and bottom - _GAP > self.rect().height():
                return
            first_row = top + (_CAPTION if _has_caption(line) else 0)
            height = min(len(line.rows) * row_height, max(self.rect().height() - first_row - 2, 1))
            area = QRectF(_GUTTER, first_row, width * _BYTES_SHARE, height)
            yield LineBox(line, area, QRectF(area.right() + _BETWEEN, first_row, width - area.width(), height))
            top = bottom

    def bytes_area(self, row: QRectF, low: int, high: int) -> QRectF:
        assert self.data
        scale = row.width() / self.data.line_bytes
        return QRectF(row.left() + low * scale, row.top(), max((high - low) * scale, _LEAST_USED), row.height())

    def point_of(self, box: LineBox, touch: ShownTouch) -> QPointF:
        assert self.data
        inside = box.row(box.history, touch.thread).adjusted(6, 0, -6, 0)
        return QPointF(inside.left() + (touch.time + 0.5) / self.data.span * inside.width(), inside.center().y())

    # Drawing

    def heading(self) -> Heading:
        if not (data := self.data):
            return Heading()
        if self.hides_figures:
            return Heading((f"The cache lines of {counted(data.threads, 'thread')}",))
        side = self.side
        about = "about " if side.is_estimate else ""
        amounts = about + counted(side.misses, "coherence miss"), about + counted(side.misses, "miss")
        words, ink = verdict(side.false_sharing, side.true_sharing)
        if data.threads == 1:
            return Heading(("one thread shares nothing",), _details(side))
        if not side.misses:
            title = "the estimate shows no sharing" if side.is_estimate else "no line passes between cores"
            return Heading((title,), _details(side), BETTER)
        if side.is_slight:
            words, ink = "little sharing", BETTER
        return Heading(tuple(f"{words}: {amount}" for amount in amounts), _details(side), ink)

    def draw_body(self, brushes: Brushes) -> None:
        if not (data := self.data):
            return
        if not self.hides_figures:
            self._draw_total(brushes)
        boxes = list(self.boxes())
        if not boxes:
            brushes.sentence(self.body, "The threads write nothing.")
            return
        about_boxes = f"one box is one cache line of {data.line_bytes} B", f"a box is a line of {data.line_bytes} B"
        about_time = f"time: {counted(data.span, 'access')} →", "time →"
        for area, wordings in ((boxes[0].bytes, about_boxes), (boxes[0].history, about_time)):
            above = QRectF(area.left(), _TOP - TEXT_HEIGHT - 2, area.width(), TEXT_HEIGHT)
            brushes.fitting_text(above, wordings, colour=FAINT_INK)
        for box in boxes:
            self._draw_line(brushes, box)
            self._draw_history(brushes, box)

    def _draw_total(self, brushes: Brushes) -> None:
        """Draws the side's coherence misses as a bar, on the scale of the side with the most."""
        side, bar = self.side, QRectF(4, TITLE_HEIGHT, self.rect().width() - 8, _BAR)
        if all(other.is_slight for other in self.compared):
            return
        brushes.fill(bar, _PAPER)
        scale, left = bar.width() / max(1, *(other.misses for other in self.compared)), bar.left()
        for count, colour in ((side.false_sharing, FALSE_SHARING_INK), (side.true_sharing, TRUE_SHARING_INK)):
            brushes.fill(QRectF(left, bar.top(), count * scale, _BAR), colour)
            left += count * scale

    def _draw_line(self, brushes: Brushes, box: LineBox) -> None:
        line, is_contested = box.line, _has_caption(box.line) and not self.hides_figures
        brushes.fill(box.bytes, _PAPER)
        for row in line.rows:
            area = box.row(box.bytes, row.thread)
            if area.height() >= _LOWEST_ROW - 2:
                brushes.left_of(area, area.center().y(), f"thread {row.thread}", INK)
            if area.top() > box.bytes.top():
                brushes.across(area, area.top(), "white")
            self._draw_uses(brushes, area, row)
        words, ink = verdict(line.false_sharing, line.true_sharing)
        if is_contested and not self.side.is_slight:
            brushes.frame(box.bytes, ink, 2)
        else:
            ink = FAINT_INK
            brushes.frame(box.bytes, ink)
        for low, high in line.common_bytes:
            brushes.frame(self.bytes_area(box.bytes, low, high), TRUE_SHARING_INK, 3)
        if is_contested:
            why = {"false sharing": "different bytes, one line", "true sharing": "the same bytes"}.get(words, words)
            rest = box.caption.adjusted(brushes.text(box.caption, why, colour=ink, bold=12) + 8, 0, 0, 0)
            brushes.text(rest, self._about_misses(line), colour=FAINT_INK)

    def _about_misses(self, line: SharedLine) -> str:
        words = counted(line.misses, "miss")
        if self.side.basis:  # a sample's count would not compare with the whole run's
            words = f"{percent(line.misses / self.side.followed_misses)} of the sampled misses"
        return f"{words}; {counted(line.hidden_threads, 'more thread')}" if line.hidden_threads else words

    def _draw_uses(self, brushes: Brushes, area: QRectF, row: ThreadRow) -> None:
        colour, inset = thread_colour(row.thread), min(area.height() / 8, 3)
        cells = [self.bytes_area(area, use.low, use.high).adjusted(0, inset, 0, -inset) for use in row.uses]
        for use, cell in sorted(zip(row.uses, cells, strict=True), key=lambda pair: pair[0].is_written):
            brushes.fill(cell, colour if use.is_written else tint(colour, 0.2))
            if use.is_written:
                brushes.down(cell, cell.right(), "white")
            else:
                brushes.frame(cell, colour)
            if self.selection and not self.selection & use.selection:
                brushes.fill(cell, VEIL)
        if area.height() >= _LOWEST_ROW - 2:
            _name_uses(brushes, area, cells, row.uses)

    def _draw_history(self, brushes: Brushes, box: LineBox) -> None:
        touches, latest = box.line.touches, dict[int, QPointF]()
        for row in box.line.rows:
            area = box.row(box.history, row.thread)
            brushes.across(area, area.center().y(), UNUSED)
        brushes.smooth(True)
        points = [self.point_of(box, touch) for touch in touches]
        for touch, point in zip(touches, points, strict=True):
            if touch.outcome == HIT:
                since = latest.get(touch.thread, QPointF(box.history.left(), point.y()))
                brushes.line(since, point, tint(thread_colour(touch.thread), 0.55), 5)
            latest[touch.thread] = point
        for (_, start), (touch, end) in pairwise(zip(touches, points, strict=True)):
            if touch.outcome in _INKS:
                brushes.line(start, end, _INKS[touch.outcome], 2)
        radius = min(box.history.height() / len(box.line.rows) / 4, 3.5)
        for touch, point in zip(touches, points, strict=True):
            is_faded = self.selection and not self.selection & self.side.selections[touch.site]
            colour = UNUSED if is_faded else thread_colour(touch.thread)
            brushes.dot(point, radius, colour, is_filled=touch.is_store)
        brushes.smooth(False)

    # What lies under the pointer

    def spot(self, point: QPointF) -> Spot | None:
        if not self.data:
            return None
        for box in self.boxes():
            if box.bytes.contains(point):
                return self._byte_spot(box, point)
            distances = {touch: (self.point_of(box, touch) - point).manhattanLength() for touch in box.line.touches}
            if distances and distances[touch := min(distances, key=distances.__getitem__)] <= _NEAR:
                text = f"thread {touch.thread}: {self.side.labels.get(touch.site, 'access')}"
                if not self.hides_figures:
                    text += f" is {OUTCOMES[touch.outcome]}"
                return Spot(text, self.side.selections[touch.site])
        return None

    def _byte_spot(self, box: LineBox, point: QPointF) -> Spot:
        line = box.line
        for row in line.rows:
            for use in row.uses:
                if self.bytes_area(box.row(box.bytes, row.thread), use.low, use.high).contains(point):
                    what = f"thread {row.thread} {'writes' if use.is_written else 'reads'} {use.name}"
                    where = f"bytes {use.low} to {use.high - 1} of the line at {hex_address(line.address)}"
                    return Spot(f"{what}, {where}, by {listed(labels_of(self.side, use), 3)}", use.selection)
        if self.hides_figures:
            return Spot(f"the line at {hex_address(line.address)}")
        counts = f"{counted(line.false_sharing, 'miss')} by false sharing and {line.true_sharing:,} by true sharing"
        within = f" in {self.side.basis}" if self.side.basis else ""
        return Spot(f"the line at {hex_address(line.address)} has {counts}{within}")


def labels_of(side: SharingSide, use: ByteUse) -> list[str]:
    """Returns the accesses in the code that use these bytes."""
    return list(dict.fromkeys(side.labels.get(site, "access") for site in use.sites))


def _details(side: SharingSide) -> tuple[str, ...]:
    """Returns wordings of the heading's second line, the longest first."""
    facts = []
    if side.false_sharing and side.true_sharing:
        facts.append(f"{side.false_sharing:,} false, {side.true_sharing:,} true")
    if side.contested:
        facts.append(f"{counted(side.contested, 'line')} {'passes' if side.contested == 1 else 'pass'} between cores")
    elif side.misses:
        facts.append("no line passes between cores")
    else:
        facts.append("each core keeps the lines that it writes")
    within = f" in {side.basis}" if side.basis else ""
    return "; ".join(facts) + within, facts[-1] + within, facts[-1] + (" in a sample" if within else "")


def _name_uses(brushes: Brushes, row: QRectF, cells: list[QRectF], uses: tuple[ByteUse, ...]) -> None:
    """Writes the names beside the bytes, in the widest gap. Only a row with no gap gets them over its bytes."""
    names = list(dict.fromkeys(use.name for use in sorted(uses, key=lambda use: not use.is_written)))
    others = ", …" if len(names) > 1 else ""
    last_part = re.search(r"[.[]?[^.[]*$", names[0])  # `.hits`, or `[2]`
    choices = ", ".join(names), names[0] + others, names[0], last_part[0] if last_part else ""
    gaps, reached = [], row.left()
    for left, right in (*((cell.left(), cell.right()) for cell in cells), (row.right(), row.right())):
        gaps.append(QRectF(reached + 4, row.top(), left - reached - 7, row.height()))
        reached = max(reached, right)
    widest = max(gaps, key=QRectF.width)
    for words, gap in product(choices, (gaps[-1], widest)):
        if text_width(words) + 1 <= gap.width():
            brushes.text(gap, words, RIGHT if gap is gaps[0] else LEFT)
            return
    if widest.width() >= _LEAST_GAP:
        brushes.text(widest, choices[-1])
        return
    width = min(text_width(choices[1]) + 8, row.width() - 8)
    label = QRectF(row.center().x() - width / 2, row.center().y() - 7, width, 14)
    brushes.fill(label, _PAPER)
    brushes.text(label, choices[1], CENTRE)
