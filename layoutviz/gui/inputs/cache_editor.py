"""Edits the caches while the pictures follow, and saves them as a target."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDialog, QGridLayout, QLineEdit, QSpinBox, QWidget

from layoutviz.errors import LayoutvizError
from layoutviz.gui.widgets.controls import ask_for_path, column_of, plain_label, push_button, row_of
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.hosting.places import Kind
from layoutviz.plugin.cache_levels import BUILT_IN
from layoutviz.plugin.discovery import PluginInfo
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.settings import Settings
from layoutviz.targets.catalogue import target_text
from layoutviz.targets.model import MAX_LEVELS, MAX_LINES, CacheLevel, cache_description, parse_caches
from layoutviz.units import counted, exact_size

_HEADINGS = ("", "size", "ways", "line bytes", "policy", "set index", "")


class _LevelRow:
    """The controls for one level of cache."""

    def __init__(self, name: str, on_edit: Callable[[], None]) -> None:
        self.size, self.line = QLineEdit(), QLineEdit()
        self.ways = QSpinBox(minimum=1, maximum=MAX_LINES)
        self.ways.setKeyboardTracking(False)
        self.policy, self.set_index = QComboBox(), QComboBox()
        for box in (self.policy, self.set_index):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(on_edit)
        self.offer([])
        self.sets = plain_label()
        self.parts: tuple[QWidget, ...] = (
            plain_label(name),
            self.size,
            self.ways,
            self.line,
            self.policy,
            self.set_index,
            self.sets,
        )
        for field in (self.size, self.line):
            field.editingFinished.connect(on_edit)
        self.ways.valueChanged.connect(on_edit)

    @property
    def text(self) -> str:
        """What is typed, as `--cache` takes it."""
        size, line = self.size.text().strip(), self.line.text().strip()
        return cache_description(size, self.ways.value(), line, self.policy.currentText(), self.set_index.currentText())

    def offer(self, plugins: Sequence[PluginInfo]) -> None:
        """Lists the built-in policies and set indices, and those of the plugins. What is chosen stays."""
        boxes: dict[Kind, QComboBox] = {"policy": self.policy, "set index": self.set_index}
        for kind, box in boxes.items():
            added = [plugin.name.lower() for plugin in plugins if plugin.kind == kind]
            names = list(dict.fromkeys([*BUILT_IN[kind], *added]))
            if names != [box.itemText(row) for row in range(box.count())]:
                chosen = box.currentText() or names[0]
                box.clear()
                box.addItems(names)
                _choose(box, chosen)

    def show_level(self, level: CacheLevel) -> None:
        self.size.setText(exact_size(level.size))
        self.ways.setValue(level.ways)
        self.line.setText(str(level.line))
        _choose(self.policy, level.policy)
        _choose(self.set_index, level.set_index)
        self.sets.setText(counted(level.sets, "set"))


def _choose(box: QComboBox, name: str) -> None:
    """Shows a name, even that of a plugin which is gone: another must not take its place unasked."""
    if box.findText(name) < 0:
        box.addItem(name)
    box.setCurrentText(name)


def _shapes(levels: Sequence[CacheLevel]) -> list[str]:
    """Returns just what the editor can change."""
    return [level.description for level in levels]


class CacheEditor(QDialog):
    """A dialog with a row for each level. It sends an edit only once all rows make valid caches."""

    edited = Signal(object)  # the levels, as `--cache` takes them; none for those of the target
    saved = Signal(str)  # the new target's file

    def __init__(self, parent: QWidget, settings: Callable[[], Settings]) -> None:
        """`settings` returns the present ones, whose files a saved target must not overwrite."""
        super().__init__(parent)
        self.setWindowTitle("Caches")
        self._settings = settings
        self._base_target = ""  # a saved target takes its other figures from this one
        self._levels: Sequence[CacheLevel] = ()
        self._is_filling = False
        self.rows = [_LevelRow(f"L{depth + 1}", self._apply) for depth in range(MAX_LEVELS)]
        grid = QGridLayout()
        for column, heading in enumerate(_HEADINGS):
            grid.addWidget(plain_label(heading), 0, column)
            for depth, row in enumerate(self.rows, 1):
                row.parts[column].setAccessibleName(f"L{depth} {heading}")
                grid.addWidget(row.parts[column], depth, column)
        self.message = InkLabel(ink=WORSE, wrap=True)
        actions = {
            "Add a level": self._add_level,
            "Remove the last": self._remove_level,
            "The target's own": self._reset,
            "Save as target…": self._save,
            "Close": self.close,
        }
        self.buttons = {title: push_button(title, action) for title, action in actions.items()}
        self.setLayout(column_of(grid, (self.message, 1), row_of(*self.buttons.values())))

    def reveal(self) -> None:
        self.show()
        self.activateWindow()

    def show_plugins(self, plugins: Sequence[PluginInfo]) -> None:
        """Offers the policies and the set indices among these plugins. An answer that lists none changes nothing."""
        if plugins:
            for row in self.rows:
                row.offer(plugins)

    def show_caches(self, base_target: str, levels: Sequence[CacheLevel]) -> None:
        """Shows the levels. What is half typed stays, unless they have changed."""
        self._base_target = base_target
        if levels != self._levels:
            self._fill(levels)

    def _fill(self, levels: Sequence[CacheLevel]) -> None:
        self._levels, self._is_filling = levels, True
        for depth, row in enumerate(self.rows):
            for part in row.parts:
                part.setVisible(depth < len(levels))
            if depth < len(levels):
                row.show_level(levels[depth])
        self._is_filling = False
        self.message.clear()
        self.buttons["Add a level"].setEnabled(len(levels) < MAX_LEVELS)
        self.buttons["Remove the last"].setEnabled(len(levels) > 1)

    @property
    def _texts(self) -> list[str]:
        return [row.text for row in self.rows[: len(self._levels)]]

    def _parse(self, texts: Sequence[str]) -> Sequence[CacheLevel]:
        """Returns the levels. If the texts are wrong, it says why and returns none."""
        try:
            levels = parse_caches(texts)
        except LayoutvizError as error:
            self.message.setText(str(error))
            return ()
        self.message.clear()
        return levels

    def _send(self, texts: Sequence[str]) -> None:
        levels = self._parse(texts)
        if levels and _shapes(levels) != _shapes(self._levels):
            self._fill(levels)
            self.edited.emit(tuple(texts))

    def _apply(self) -> None:
        if not self._is_filling:
            self._send(self._texts)

    def _add_level(self) -> None:
        last = self._levels[-1]
        self._send([*self._texts, f"{exact_size(8 * last.size)}:{last.ways}:{last.line}"])

    def _remove_level(self) -> None:
        self._send(self._texts[:-1])

    def _reset(self) -> None:
        self._fill(self._levels)
        self.edited.emit(())

    def _save(self) -> None:
        levels = self._parse(self._texts)
        path = ask_for_path(self, "Save as target", "", "Targets (*.toml)") if levels else None
        if path is None:
            return
        try:
            text = target_text(self._base_target, levels, path.stem)
            write_output(path, text.encode(), self._settings(), saves="target")
        except LayoutvizError as error:
            self.message.setText(str(error))
        else:
            self.saved.emit(str(path))
