"""The box of a picture that shows one access at a time. It keeps step with the selection."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from layoutviz.gui.drawing.plotting import FAINT_INK
from layoutviz.gui.views.page import Page
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.study.accesses.selection import NOTHING, Selection
from layoutviz.study.views import address_graph
from layoutviz.study.views.requests import request_views

Choice = address_graph.AccessChoice | request_views.AccessChoice


class AccessChooser(QObject):
    """It follows each selection once, so that neither the answer nor an undo makes it ask again."""

    wanted = Signal(int)  # an access's number

    def __init__(self, page: Page[Any], letters: int, tip: str) -> None:
        super().__init__(page)
        self._picked = page.picked
        self.box, self.note = page.add_chooser("access", letters), InkLabel(ink=FAINT_INK)
        self.box.setToolTip(tip)
        self.box.activated.connect(self._choose)
        self._choices: Sequence[Choice] = ()
        self._selection = self._followed = NOTHING
        self._soon = QTimer(self, singleShot=True, interval=0)  # `follow` runs while an answer is being shown
        self._soon.timeout.connect(self._catch_up)

    @property
    def _shown(self) -> Selection:
        at = self.box.currentIndex()
        return self._choices[at].selection if at >= 0 else NOTHING

    def show_choices(self, choices: Sequence[Choice], chosen: int | None) -> None:
        self._choices = choices
        self.box.clear()
        for choice in choices:
            self.box.addItem(f"{choice.access}: {choice.label}", choice.access)
        self.box.setCurrentIndex(self.box.findData(chosen))
        self.box.view().setMinimumWidth(self.box.view().sizeHintForColumn(0))
        self.box.setEnabled(bool(choices))

    def pick_shown(self) -> None:
        if self._shown:
            self._picked.emit(self._shown)

    def _choose(self) -> None:
        access = self.box.currentData()
        if self._shown != self._selection:  # picking it again would clear it
            self.pick_shown()
        self.wanted.emit(access)

    def follow(self, selection: Selection) -> None:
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
