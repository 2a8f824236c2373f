"""The toolbar's choices: function, target and level."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QFileDialog, QToolBar

from layoutviz.errors import LayoutvizError
from layoutviz.gui.widgets.controls import plain_label
from layoutviz.study.live.snapshot import Snapshot
from layoutviz.targets.catalogue import DEFAULT_TARGET, find_target, target_names

_OWN_FILE = "From a file…"
_HEADING = ""  # the data of an entry that cannot be chosen


def _targets(is_gpu: dict[str, bool]) -> list[tuple[str, str]]:
    gpus = [name for name in is_gpu if is_gpu[name]]
    groups = {"CPUs": [*(name for name in is_gpu if not is_gpu[name]), "host"], "GPUs": gpus}
    return [entry for kind, names in groups.items() for entry in ((kind, _HEADING), *zip(names, names, strict=True))]


def _refill(box: QComboBox, items: Sequence[tuple[str, str | None]], current: str | None) -> None:
    if list(items) != [(box.itemText(index), box.itemData(index)) for index in range(box.count())]:
        box.clear()
        for text, data in items:
            box.addItem(text, data)
            if data == _HEADING and isinstance(model := box.model(), QStandardItemModel):
                model.item(box.count() - 1).setEnabled(False)
    box.setCurrentIndex(next((index for index, (_, data) in enumerate(items) if data == current), 0))
    box.setEnabled(bool(items))


class ChooserBar(QToolBar):
    function_chosen = Signal(str)
    target_chosen = Signal(str)
    level_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__("Choices")
        self.setObjectName("choices")
        self.setMovable(False)
        self.function, self.target, self.level = QComboBox(), QComboBox(), QComboBox()
        for text, box, characters in (
            ("Function", self.function, 18),
            ("Target", self.target, 14),
            ("Level", self.level, 34),
        ):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(characters)
            box.setMaxVisibleItems(24)
            box.setAccessibleName(text)
            box.setEnabled(False)
            self.addWidget(plain_label(f"   {text} "))
            self.addWidget(box)
        self.function.activated.connect(lambda: self.function_chosen.emit(self.function.currentData()))
        self.level.activated.connect(lambda: self.level_chosen.emit(self.level.currentData()))
        self.target.activated.connect(self._choose_target)
        self._target, self._unread, self._is_gpu = "", target_names(), dict[str, bool]()

    def add_actions(self, actions: Mapping[str, QAction]) -> None:
        self.insertAction(self.actions()[0], actions["Open"])
        self.addSeparator()
        for name, text in (("Edit the caches", "Caches"), ("Edit the text", "Edit"), ("Pin this result", "Pin")):
            actions[name].setIconText(text)
            actions[name].setToolTip(name)
            self.addAction(actions[name])

    def clear_choices(self) -> None:
        self._target = ""
        for box in (self.function, self.target, self.level):
            _refill(box, [], None)

    def forget_targets(self) -> None:
        self._unread, self._is_gpu = target_names(), {}

    def read_a_target(self) -> bool:
        """One at a time, since reading all would stall the window. Returns whether one was left."""
        if not self._unread:
            return False
        name = self._unread.pop(0)
        with suppress(LayoutvizError):  # the plugin manager says what is wrong with a plugin's target
            self._is_gpu[name] = bool(find_target(name).gpu)
        if self._target:
            self._list_targets()
        return True

    def _list_targets(self) -> None:
        own = [(Path(self._target).name, self._target)] * (self._target not in (*self._is_gpu, "host", DEFAULT_TARGET))
        _refill(self.target, [*own, *_targets(self._is_gpu), (_OWN_FILE, None)], self._target)

    def _choose_target(self) -> None:
        chosen = (
            self.target.currentData() or QFileDialog.getOpenFileName(self, "Open a target", "", "Targets (*.toml)")[0]
        )
        if chosen:
            self.target_chosen.emit(chosen)
        else:
            self.target.setCurrentIndex(max(self.target.findData(self._target), 0))

    def show_choices(self, snapshot: Snapshot) -> None:
        request = snapshot.request
        if request.settings.target != DEFAULT_TARGET:
            self._target = request.settings.target
        elif snapshot.target:  # an error may come before the default is known, and then the last one stays
            self._target = snapshot.target.name
        self._list_targets()
        if snapshot.is_readable:
            _refill(self.function, [(found.name, found.symbol) for found in snapshot.functions], snapshot.function)
        if target := snapshot.target:
            levels = [(f"{level.name}: {level}", level.name) for level in target.levels_and_tlb]
            shown = snapshot.results.scene.level.name if snapshot.results else request.level
            _refill(self.level, levels, shown)
