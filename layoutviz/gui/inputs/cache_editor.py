"""Edits the caches while the pictures follow, and saves them as a target."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFileDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from layoutviz.errors import LayoutvizError
from layoutviz.gui.widgets.controls import plain_label
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.settings import Settings
from layoutviz.targets.model import MAX_LEVELS, MAX_LINES, CacheLevel, Policy, parse_caches
from layoutviz.targets.toml_writer import target_text
from layoutviz.units import counted, exact_size


class LevelRow:
    def __init__(self, name: str) -> None:
        self.size, self.ways, self.line, self.policy, self.sets = (
            QLineEdit(),
            QSpinBox(),
            QLineEdit(),
            QComboBox(),
            plain_label(),
        )
        self.ways.setRange(1, MAX_LINES)
        self.ways.setKeyboardTracking(False)
        self.policy.addItems(list(get_args(Policy)))
        self.parts: tuple[QWidget, ...] = plain_label(name), self.size, self.ways, self.line, self.policy, self.sets

    @property
    def text(self) -> str:
        policy = self.policy.currentText()
        return f"{self.size.text().strip()}:{self.ways.value()}:{self.line.text().strip()}" + f":{policy}" * (
            policy != "lru"
        )

    def show_level(self, level: CacheLevel) -> None:
        self.size.setText(exact_size(level.size))
        self.ways.setValue(level.ways)
        self.line.setText(str(level.line))
        self.policy.setCurrentText(level.policy)
        self.sets.setText(counted(level.sets, "set"))


class CacheEditor(QDialog):
    edited = Signal(object)  # the levels, as `--cache` takes them; none for the target's own
    saved = Signal(str)

    def __init__(self, parent: QWidget, settings: Callable[[], Settings]) -> None:
        super().__init__(parent)
        self._settings = settings
        self.setWindowTitle("Caches")
        self.rows = [LevelRow(f"L{depth + 1}") for depth in range(MAX_LEVELS)]
        self._levels: Sequence[CacheLevel] = ()
        self._base, self._count, self._is_filling = "", 0, False
        grid, headings = QGridLayout(), ("", "size", "ways", "line bytes", "policy", "")
        for number, heading in enumerate(headings):
            grid.addWidget(plain_label(heading), 0, number)
            for depth, row in enumerate(self.rows, 1):
                row.parts[number].setAccessibleName(f"L{depth} {heading}")
                grid.addWidget(row.parts[number], depth, number)
        for row in self.rows:
            for signal in (
                row.size.editingFinished,
                row.line.editingFinished,
                row.ways.valueChanged,
                row.policy.activated,
            ):
                signal.connect(self._apply)
        self.message = InkLabel(ink=WORSE)
        self.message.setWordWrap(True)
        buttons, self.buttons = QHBoxLayout(), dict[str, QPushButton]()
        for title, work in (
            ("Add a level", self._add), ("Remove the last", self._remove), ("The target's own", self._reset),
            ("Save as target…", self._save), ("Close", self.close),
        ):  # fmt: skip
            button = self.buttons[title] = QPushButton(title)
            button.setAutoDefault(False)
            button.clicked.connect(work)
            buttons.addWidget(button)
        column = QVBoxLayout(self)
        column.addLayout(grid)
        column.addWidget(self.message, 1)
        column.addLayout(buttons)

    def show_caches(self, base: str, levels: Sequence[CacheLevel]) -> None:
        """What is half typed stays, unless the caches have changed."""
        self._base = base
        if levels != self._levels:
            self._levels = levels
            self._fill(levels)

    def _fill(self, levels: Sequence[CacheLevel]) -> None:
        self._count, self._is_filling = len(levels), True
        for depth, row in enumerate(self.rows):
            for part in row.parts:
                part.setVisible(depth < len(levels))
            if depth < len(levels):
                row.show_level(levels[depth])
        self._is_filling = False
        self.message.clear()
        self.buttons["Add a level"].setEnabled(len(levels) < MAX_LEVELS)
        self.buttons["Remove the last"].setEnabled(len(levels) > 1)

    def _read(self, texts: Sequence[str]) -> Sequence[CacheLevel]:
        try:
            levels = parse_caches(texts)
        except LayoutvizError as error:
            self.message.setText(str(error))
            return ()
        self.message.clear()
        return levels

    @property
    def _texts(self) -> list[str]:
        return [row.text for row in self.rows[: self._count]]

    def _send(self, texts: Sequence[str]) -> None:
        def shapes(levels: Sequence[CacheLevel]) -> list[object]:
            return [(own.size, own.ways, own.line, own.policy) for own in levels]

        if not self._is_filling and (levels := self._read(texts)) and shapes(levels) != shapes(self._levels):
            self._levels = levels
            self._fill(levels)
            self.edited.emit(tuple(texts))

    def _apply(self) -> None:
        self._send(self._texts)

    def _add(self) -> None:
        last = self._levels[-1]
        self._send([*self._texts, f"{exact_size(8 * last.size)}:{last.ways}:{last.line}"])

    def _remove(self) -> None:
        self._send(self._texts[:-1])

    def _reset(self) -> None:
        self._fill(self._levels)
        self.edited.emit(())

    def _save(self) -> None:
        if (levels := self._read(self._texts)) and (
            name := QFileDialog.getSaveFileName(self, "Save as target", "", "Targets (*.toml)")[0]
        ):
            path = Path(name if name.lower().endswith(".toml") else f"{name}.toml")
            try:
                write_output(
                    path, target_text(self._base, levels, path.stem).encode(), self._settings(), saves="target"
                )
            except LayoutvizError as error:
                self.message.setText(str(error))
            else:
                self.saved.emit(str(path))
