"""The controls that several pages have."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QScrollBar

from layoutviz.gui.views.page import Page
from layoutviz.gui.widgets.controls import set_entries, timer_for, tooltip
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.accesses.site_classes import ClassKey
from layoutviz.study.views.viewpoint import AccessChoice, Scene

_LIST_MARGIN = 24  # pixels, for an open list's frame and scroll bar


def fill_chooser(box: QComboBox, entries: Iterable[tuple[str, object]], chosen: object) -> None:
    """Lists each text with its value, and widens the open list to fit. An empty box is disabled."""
    if set_entries(box, list(entries)):
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + _LIST_MARGIN)
    box.setCurrentIndex(box.findData(chosen))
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
        self.box, self.note = page.add_chooser("access", letters), page.note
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


class ClassChoosers:
    """The two lists that choose a heatmap's colouring, and filter it by class of access."""

    def __init__(self, page: Page[Any], colouring_field: str, colourings: Sequence[str]) -> None:
        self.colourings = page.add_chooser("coloured by", max(map(len, colourings)) - 4)
        self.filter = page.add_chooser("show", 9)
        self.filter.setMaxVisibleItems(24)
        self.filter.setToolTip(tooltip("Show one class, memory space or kind of access. The caches still see all."))
        fill_chooser(self.colourings, ((name, name) for name in colourings), colourings[0])
        self.filter.activated.connect(lambda: page.edited.emit("access_class", self.filter.currentData()))
        self.colourings.textActivated.connect(lambda name: page.edited.emit(colouring_field, name))

    def show_choices(self, key: ClassKey, colouring: str) -> None:
        fill_chooser(self.filter, [("all accesses", None), *((choice, choice) for choice in key.choices)], key.only)
        self.filter.setCurrentIndex(key.choices.index(key.only) + 1 if key.only else 0)
        self.colourings.setCurrentText(colouring)
