"""The step view's table of sets and ways, and the overview of all sets beside it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt

from layoutviz.engine.machine.indexing import set_of, tag_of
from layoutviz.engine.machine.policies import policy_of
from layoutviz.gui.drawing.canvas import CENTRE, EXCESS, LEFT, NEEDED, RIGHT, SHARED, UNUSED, Brushes
from layoutviz.gui.drawing.plotting import FAINT_INK, INK
from layoutviz.gui.widgets.palette import GROUP_COLOURS, WORSE, tint
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views.step.picture import PAGE, SetTable, Way, overview_sets
from layoutviz.study.views.step.step_names import NamedObject
from layoutviz.study.views.step.step_story import Story

OUTCOME_COLOURS = (NEEDED, "#9a5ba6", EXCESS, WORSE, SHARED)  # by the kind of event
SET_INK, _FADED_INK, _OWN_ROW = "#8a5a00", "#a9afb6", "#fdf0c8"
_WIRE, _GUTTER, _OVERVIEW, _HEADING = 14, 52, 50, 15
_NARROWEST, _WIDEST, _LOWEST, _TALLEST = 58, 200, 26, 56  # a cell
_WIDE_ENOUGH, _ONE_LINE = 130, 14
_OVERVIEW_WAYS = 64


@dataclass(frozen=True)
class HoverArea:
    """An area that was painted, with its words for the status bar and the accesses that a click there picks."""

    area: QRectF
    text: str
    selection: Selection = NOTHING


class WayGrid:
    """Draws the sets round the accessed one, with a cell for each way. A new one is laid out for each painting."""

    def __init__(self, area: QRectF, story: Story, table: SetTable, selection: Selection) -> None:
        self.area, self.selection = area, selection
        self.story, self.table = story, table
        self.spots: list[HoverArea] = []
        self.level = level = story.block.level
        self.home, height = story.split[1], area.height() - _HEADING
        room = area.width() - _WIRE - _GUTTER - _OVERVIEW - 10
        self.folds = -(-level.ways // max(int(room // _NARROWEST) - 1, 1))  # the rows of cells that a set takes
        self.columns = -(-level.ways // self.folds)
        self.width = min(room / (self.columns + 1), _WIDEST)
        # Wide cells can do with one line of text, so that a small cache is shown whole.
        fitting = max(int(height // (_ONE_LINE if self.width >= _WIDE_ENOUGH else _LOWEST)), 1)
        self.folds = min(self.folds, fitting)
        count = min(fitting // self.folds, level.sets, PAGE)
        page = self.home // PAGE * PAGE
        first = min(page + (self.home - page) // count * count, min(page + PAGE, level.sets) - count)
        self.sets = range(max(first, page), first + count)
        self.height = min(height / count / self.folds, _TALLEST)
        self.left, self.top = area.left() + _WIRE + _GUTTER, area.top() + _HEADING

    def row(self, number: int) -> QRectF:
        tall = self.folds * self.height
        top = self.top + (number - self.sets.start) * tall
        return QRectF(self.left - _GUTTER, top, _GUTTER + self.columns * self.width, tall)

    def _cell(self, number: int, way: int) -> QRectF:
        fold, column = divmod(way, self.columns)
        corner = QPointF(self.left + column * self.width, self.row(number).top() + fold * self.height)
        return QRectF(corner.x() + 1, corner.y() + 1, self.width - 2, self.height - 2)

    def _owner(self, line: int) -> NamedObject | None:
        names = self.story.block.names
        return names.owner(names.first_in(line, self.level.line))

    def _is_faded(self, owner: NamedObject | None) -> bool:
        return bool(self.selection) and not (owner and owner.selection & self.selection)

    def _colour(self, owner: NamedObject | None) -> str:
        return UNUSED if not owner or self._is_faded(owner) else GROUP_COLOURS[owner.rank % len(GROUP_COLOURS)]

    def draw(self, brushes: Brushes, *, hides_outcome: bool) -> None:
        story, room = self.story, self.columns * self.folds
        touched = {touch.line: touch.kind for touch in reversed(story.touches)}
        self._draw_headings(brushes)
        for number in self.sets:
            row, is_home = self.row(number), number == self.home and bool(story.main)
            if is_home:
                brushes.fill(row, _OWN_ROW)
            label = QRectF(row.left(), row.top(), _GUTTER - 6, row.height())
            brushes.shrinking_text(label, f"{number:,}", 13, SET_INK if is_home else FAINT_INK, RIGHT, bold=is_home)
            ways = self.table.ways(number, room if self.level.ways <= room else room - 1, story.thread)
            for place, way in enumerate(ways):
                self._draw_way(brushes, self._cell(number, place), way)
                if way and way.line in touched:
                    colour = INK if hides_outcome else OUTCOME_COLOURS[touched[way.line]]
                    brushes.frame(self._cell(number, place), colour, 3)
            if hidden := self.level.ways - len(ways):
                brushes.shrinking_text(self._cell(number, room - 1), f"{hidden:,} more", 12, FAINT_INK, CENTRE)
        victims = {set_of(touch.line, self.level): touch for touch in (*story.touches, story.main) if touch}
        for number, touch in victims.items():
            if touch.victim is not None and number in self.sets:
                cell = self._cell(number, 0).translated(self.columns * self.width + 8, 0)
                self._draw_way(brushes, cell, Way(touch.victim, touch.is_written_back, -1))
                brushes.frame(cell, INK, 1.5, dashed=True)
        if len(self.sets) < self.level.sets:
            self._draw_overview(brushes)

    def _draw_headings(self, brushes: Brushes) -> None:
        def heading(left: float, width: float, words: str, side: Qt.AlignmentFlag = CENTRE) -> None:
            brushes.shrinking_text(QRectF(left, self.area.top(), width, _HEADING), words, 11, FAINT_INK, side)

        level, whole = self.level, self.columns * self.width
        heading(self.left - _GUTTER, _GUTTER - 6, "set", RIGHT)
        heading(self.left + whole + 8, self.width, "evicted")
        if self.columns < level.ways:
            order = ", the most recently used first" if policy_of(level).is_recency_order else " in order"
            heading(self.left, whole, f"{level.ways:,} ways{order}", LEFT)
        elif policy_of(level).is_recency_order and level.ways > 1:
            heading(self.left + 3, whole / 2, "most recently used", LEFT)
            heading(self.left + whole / 2, whole / 2 - 3, "least recently used", RIGHT)
        else:
            for way in range(level.ways):
                heading(self.left + way * self.width, self.width, f"way {way}")

    def _draw_way(self, brushes: Brushes, cell: QRectF, way: Way | None) -> None:
        if not way:
            brushes.frame(cell, UNUSED)
            return
        level, names = self.level, self.story.block.names
        owner = self._owner(way.line)
        is_faded = self._is_faded(owner)
        tag, home = tag_of(way.line, level), set_of(way.line, level)
        name, size = names.held(way.line, level.line), max(int(min(cell.height() * 0.46, cell.width() / 6, 18)), 11)
        brushes.fill(cell, tint(self._colour(owner), 0.3))
        upper = QRectF(cell.left() + 3, cell.top() + 1, cell.width() - 6, cell.height() / 2 - 1)
        lower = upper.translated(0, upper.height())
        if self.height < _LOWEST:
            upper, lower = cell.adjusted(cell.width() * 0.48, 0, -3, 0), cell.adjusted(3, 0, -cell.width() * 0.52, 0)
        marks = ["D"] if way.is_dirty else []
        if not policy_of(level).is_recency_order and level.ways > 1 and way.age >= 0:
            marks.append(f"age {way.age}" if self.width >= _WIDEST else str(way.age))
        ink, faint_ink = (_FADED_INK, _FADED_INK) if is_faded else (INK, FAINT_INK)
        taken = brushes.shrinking_text(upper, " ".join(marks), size - 1, ink, RIGHT, bold=True) if marks else 0
        if taken:
            upper.adjust(0, 0, -taken - 2, 0)
        brushes.shrinking_text(upper, f"{tag:#x}", size - 1, faint_ink, cut=Qt.TextElideMode.ElideLeft)
        cut = Qt.TextElideMode.ElideLeft if names.is_recorded else Qt.TextElideMode.ElideRight
        brushes.shrinking_text(lower, name, size, ink, cut=cut)
        state = [f"Set {home:,}, tag {tag:#x}: the {self.story.unit} at {way.line * level.line:#x}, from {name}"]
        if not self.story.block.is_tlb:
            state.append("dirty" if way.is_dirty else "clean")
        state.append("just evicted" if way.age < 0 else f"age {way.age:,} in its set")
        self.spots.append(HoverArea(cell, "; ".join(state), owner.selection if owner else NOTHING))

    def _draw_overview(self, brushes: Brushes) -> None:
        """Draws a thin bar for each set, with the arrays that fill it, and frames the sets that the table has."""
        level, shown = self.level, overview_sets(self.level).tolist()
        strip = QRectF(self.area.right() - _OVERVIEW + 12, self.top, _OVERVIEW - 14, self.area.bottom() - self.top - 2)
        title = QRectF(strip.left() - 10, self.area.top(), _OVERVIEW, _HEADING)
        brushes.shrinking_text(title, "all sets", 11, FAINT_INK, RIGHT)
        tall, wide = strip.height() / len(shown), strip.width() / min(level.ways, _OVERVIEW_WAYS)
        for place, number in enumerate(shown):
            ways, left = self.table.ways(number, _OVERVIEW_WAYS, self.story.thread), strip.left()
            for colour, count in sorted(Counter(self._colour(self._owner(way.line)) for way in ways if way).items()):
                brushes.fill(QRectF(left, strip.top() + place * tall, count * wide, tall), tint(colour, 0.6))
                left += count * wide
        brushes.frame(strip)
        per_set = strip.height() / level.sets
        top, height = strip.top() + self.sets.start * per_set, max(len(self.sets) * per_set, 2)
        brushes.frame(QRectF(strip.left() - 2, top, strip.width() + 4, height), SET_INK, 2)
        sample = f"{len(shown)} of the " if len(shown) < level.sets else ""
        where = f"The table has sets {self.sets.start:,} to {self.sets.stop - 1:,}."
        self.spots.append(HoverArea(strip, f"How full {sample}{level.sets:,} sets are, and with which arrays. {where}"))
