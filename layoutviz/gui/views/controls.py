"""The controls that several pages have."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QScrollBar, QWidget

from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.views.page import Page
from layoutviz.gui.widgets.controls import NO_MARGINS, plain_label, row_of, set_entries, timer_for, tooltip
from layoutviz.gui.widgets.palette import CLASS_COLOURS, swatches
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.accesses.site_classes import ClassKey
from layoutviz.study.views.viewpoint import AccessChoice, Scene


def fill_chooser(box: QComboBox, entries: Iterable[tuple[str, object]], chosen: object) -> None:
    """Lists each text with its value, and widens the open list to fit. An empty box is disabled."""
    box.clear()
    for text, value in entries:
        box.addItem(text, value)
    box.setCurrentIndex(box.findData(chosen))
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0))
    box.setEnabled(box.count() > 0)


def fit_scroll_bar(bar: QScrollBar, rows: int, rows_in_sight: int) -> None:
    """Sets a bar's range in rows, and hides it if all are in sight."""
    bar.setMaximum(max(rows - rows_in_sight, 0))
    bar.setPageStep(rows_in_sight)
    bar.setVisible(rows > rows_in_sight)


class AccessChooser(QObject):
    """Lists the accesses of a picture that shows one at a time, and keeps step with the selection.

    It follows each selection only once, so that neither the answer nor an undo makes it ask again.
    """

    wanted = Signal(int)  # an access's number

    def __init__(self, page: Page[Any], letters: int, tip: str) -> None:
        super().__init__(page)
        self._picked = page.picked
        self.box, self.note = page.add_chooser("access", letters), InkLabel(ink=FAINT_INK)
        self.box.setToolTip(tip)
        self.box.activated.connect(self._choose)
        self._choices: Sequence[AccessChoice] = ()
        self._selection = self._followed = NOTHING
        self._soon = timer_for(self, self._catch_up, 0, once=True)  # `follow` runs while an answer is being shown

    @property
    def _shown(self) -> Selection:
        index = self.box.currentIndex()
        return self._choices[index].selection if index >= 0 else NOTHING

    def show_choices(self, choices: Sequence[AccessChoice], chosen: int | None) -> None:
        self._choices = choices
        fill_chooser(self.box, ((f"{choice.access}: {choice.label}", choice.access) for choice in choices), chosen)

    def pick_shown(self) -> None:
        if self._shown:
            self._picked.emit(self._shown)

    def _choose(self) -> None:
        access = self.box.currentData()
        if self._shown != self._selection:  # picking it again would clear it
            self.pick_shown()
        self.wanted.emit(access)

    def follow(self, selection: Selection) -> None:
        """Says whether the shown access is picked, and asks for another if that one is."""
        self._selection, is_shown = selection, bool(selection & self._shown)
        is_offered = any(choice.selection & selection for choice in self._choices)
        if not (selection and self._choices):
            self.note.clear()
        elif is_shown:
            self.note.setText("picked")
        else:
            self.note.setText("not picked" if is_offered else "none of these accesses is picked")
        if is_shown or not is_offered:
            self._followed = selection
        elif selection != self._followed:
            self._soon.start()

    def _catch_up(self) -> None:
        choice = next((choice for choice in self._choices if choice.selection & self._selection), None)
        if choice and self._selection != self._followed:
            self._followed = self._selection
            self.wanted.emit(choice.access)


class ThreadChooser(QComboBox):
    """Keeps a picture to one thread's accesses. It is hidden unless several threads run."""

    def __init__(self, page: Page[Any]) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents, maxVisibleItems=24)
        self.setAccessibleName("thread")
        self.setToolTip(tooltip("Show one thread's accesses. The caches still see all."))
        self.activated.connect(lambda: page.edited.emit("thread", self.currentData()))

    def show_choices(self, scene: Scene) -> None:
        set_entries(self, [("all threads", None), *((f"thread {number}", number) for number in range(scene.threads))])
        self.setCurrentIndex(max(self.findData(scene.view.thread), 0))
        self.setVisible(scene.threads > 1)


def class_legend(legend: Sequence[str], shown: Iterable[int]) -> str:
    """Returns the HTML of a key to these places in the legend."""
    return " &nbsp; ".join(
        f"{swatches([CLASS_COLOURS[place]])} {html.escape(legend[place])}" for place in sorted(shown)
    )


class ClassBar(QWidget):
    """Holds the two lists that filter a heatmap by access class, and choose its colouring."""

    edited = Signal(str, object)  # a field of the viewpoint, and its new value

    def __init__(self, colouring_field: str, colourings: Sequence[str]) -> None:
        super().__init__()
        self.filter = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents, maxVisibleItems=24)
        self.colourings = QComboBox()
        self.filter.setToolTip(tooltip("Show one class, memory space or kind of access. The caches still see all."))
        self.colourings.addItems(list(colourings))
        self.filter.setAccessibleName("show")
        self.colourings.setAccessibleName("coloured by")
        parts = plain_label("show"), self.filter, plain_label("coloured by"), self.colourings
        self.setLayout(row_of(*parts, margins=NO_MARGINS))
        self.filter.activated.connect(lambda: self.edited.emit("access_class", self.filter.currentData()))
        self.colourings.textActivated.connect(lambda name: self.edited.emit(colouring_field, name))

    def show_choices(self, key: ClassKey, colouring: str) -> None:
        set_entries(self.filter, [("all accesses", None), *((choice, choice) for choice in key.choices)])
        self.filter.setCurrentIndex(key.choices.index(key.only) + 1 if key.only else 0)
        self.colourings.setCurrentText(colouring)
