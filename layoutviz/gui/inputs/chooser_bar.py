"""The toolbar, with its choices of function, target and level."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QFileDialog, QToolBar

from layoutviz.errors import LayoutvizError
from layoutviz.gui.widgets.controls import narrow_combo_box, plain_label, set_entries, tooltip
from layoutviz.study.live.snapshot import Snapshot
from layoutviz.targets.catalogue import DEFAULT_TARGET, find_target, target_names
from layoutviz.targets.model import HAND_MADE

_Entry = tuple[str, str | None]  # the text in the list, and the data that choosing it sends
_HEADING = ""  # the data of an entry that cannot be chosen


def _refill(box: QComboBox, entries: Sequence[_Entry], current: str | None) -> None:
    """Gives the box these entries, and selects the one whose data is `current`, or else the first."""
    if set_entries(box, entries) and isinstance(model := box.model(), QStandardItemModel):
        for index, (_, data) in enumerate(entries):
            model.item(index).setEnabled(data != _HEADING)
    box.setCurrentIndex(next((index for index, (_, data) in enumerate(entries) if data == current), 0))
    box.setEnabled(bool(entries))


class ChooserBar(QToolBar):
    """Shows what the worker used, and sends what the user chooses instead."""

    function_chosen = Signal(str)  # its symbol
    target_chosen = Signal(str)  # its name or its file
    level_chosen = Signal(object)  # its name

    def __init__(self) -> None:
        super().__init__("Choices", movable=False)
        self.setObjectName("choices")
        self.function = self._add_box("Function", 24)
        self._after_function = self.addSeparator()
        self.target = self._add_box("Target", 14)
        self.level = self._add_box("Level", 30)
        self.function.activated.connect(lambda: self.function_chosen.emit(self.function.currentData()))
        self.level.activated.connect(lambda: self.level_chosen.emit(self.level.currentData()))
        self.target.activated.connect(self._choose_target)
        self._shown_target = ""
        self.forget_targets()

    def _add_box(self, name: str, letters: int) -> QComboBox:
        box = narrow_combo_box(name, letters)
        box.setMaxVisibleItems(24)
        box.setEnabled(False)
        self.addWidget(plain_label(f"   {name} "))
        self.addWidget(box)
        return box

    def add_actions(self, actions: Mapping[str, QAction]) -> None:
        """Adds buttons for some of the menus' actions."""
        self.insertAction(self.actions()[0], actions["Open"])
        actions["Find a function"].setIconText("Find…")
        self.insertAction(self._after_function, actions["Find a function"])
        self.addSeparator()
        actions["Capture a run"].setIconText("Capture…")
        self.addAction(actions["Capture a run"])
        for name, text in (("Edit the caches", "Caches"), ("Edit the text", "Edit"), ("Pin this result", "Pin")):
            actions[name].setIconText(text)
            actions[name].setToolTip(name)
            self.addAction(actions[name])
        self.addAction(actions["Try this"])

    def show_choices(self, snapshot: Snapshot) -> None:
        settings = snapshot.settings or snapshot.request.settings
        if settings.caches:
            self._shown_target = HAND_MADE
        elif settings.target != DEFAULT_TARGET:
            self._shown_target = settings.target
        elif snapshot.target:  # an error may come before the default is known, and then the last one stays
            self._shown_target = snapshot.target.name
        self._list_targets()
        if snapshot.is_readable:
            functions = [(function.name, function.symbol) for function in snapshot.functions]
            if settings.function and not snapshot.function:  # it was not found, or does not compile
                functions.insert(0, (settings.function, settings.function))
            _refill(self.function, functions, snapshot.function)
            self.function.setToolTip(tooltip(self.function.currentText()))
            if snapshot.capture_note:
                self.function.setEnabled(False)
        if snapshot.target:
            levels = [(f"{level.name}: {level}", level.name) for level in snapshot.target.levels_and_tlb]
            shown = snapshot.results.scene.level.name if snapshot.results else snapshot.request.level
            _refill(self.level, levels, shown)

    def clear_choices(self) -> None:
        self._shown_target = ""
        for box in (self.function, self.target, self.level):
            _refill(box, [], None)

    def forget_targets(self) -> None:
        """Makes `read_a_target` start again, since the targets' files may have changed."""
        self._unread_targets = target_names()
        self._is_gpu: dict[str, bool] = {}  # for each target that has been read

    def read_a_target(self) -> bool:
        """Adds one target to the list, since reading all would stall the window. Returns whether one was left."""
        if not self._unread_targets:
            return False
        name = self._unread_targets.pop(0)
        with suppress(LayoutvizError):  # the plugin manager says what is wrong with a plugin's target
            self._is_gpu[name] = bool(find_target(name).gpu)
        if self._shown_target:
            self._list_targets()
        return True

    def _list_targets(self) -> None:
        cpus = [(name, name) for name, is_gpu in self._is_gpu.items() if not is_gpu]
        gpus = [(name, name) for name, is_gpu in self._is_gpu.items() if is_gpu]
        entries = [("CPUs", _HEADING), *cpus, ("host", "host"), ("GPUs", _HEADING), *gpus, ("From a file…", None)]
        if self._shown_target not in (*self._is_gpu, "host", DEFAULT_TARGET):
            entries.insert(0, (Path(self._shown_target).name, self._shown_target))
        _refill(self.target, entries, self._shown_target)

    def _choose_target(self) -> None:
        name = self.target.currentData()
        if not name:
            name, _ = QFileDialog.getOpenFileName(self, "Open a target", "", "Targets (*.toml)")
        if name and name != HAND_MADE:
            self.target_chosen.emit(name)
        else:
            self.target.setCurrentIndex(max(self.target.findData(self._shown_target), 0))
