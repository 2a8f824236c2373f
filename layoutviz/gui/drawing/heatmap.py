"""What the heatmaps of sets and of arrays share: reducing cells to pixels, fading, and the colour bar."""

from __future__ import annotations

from typing import Any

import numpy as np

from layoutviz.engine.numpy_helpers import Array
from layoutviz.gui.drawing.plotting import Caption, add_plot, pg
from layoutviz.gui.widgets.palette import count_index

_BAR_WIDTH = 350
_VEIL, _KEPT_SHARE = 214, 0.14
_LEAST_TICK_DISTANCE = 44  # steps of the colour bar


def reduced(cells: Array, rows: int, columns: int) -> Array:
    """Blocks of cells as their maximum, so that a single cell still shows."""
    if rows > 1:  # down the rows, `reduceat` is many times slower
        whole = len(cells) // rows * rows
        blocks = cells[:whole].reshape(whole // rows, rows, cells.shape[1]).max(axis=1)
        cells = np.concatenate([blocks, cells[whole:].max(axis=0, keepdims=True)]) if whole < len(cells) else blocks
    return np.maximum.reduceat(cells, np.arange(0, cells.shape[1], columns), axis=1) if columns > 1 else cells


def averaged(cells: Array, rows: int, columns: int) -> Array:
    """Blocks of cells as their mean, so that the blocks together show no more than the cells do."""
    means: Array = cells.astype(np.float32)
    for axis, size in enumerate((rows, columns)):
        if size > 1:
            starts = np.arange(0, means.shape[axis], size)
            lengths = np.diff(starts, append=means.shape[axis]).astype(np.float32)
            means = np.add.reduceat(means, starts, axis=axis) / np.expand_dims(lengths, 1 - axis)
    return means


def faded(pixels: Array, is_picked: Array) -> Array:
    """The others go under a grey veil, against which even a pale cell stands out."""
    veiled = (np.arange(256) * _KEPT_SHARE + _VEIL * (1 - _KEPT_SHARE)).astype(np.uint8)
    return np.where(is_picked[..., None], pixels, veiled.take(pixels))


class ColourKey:
    """A colour bar with a caption, or the caption alone."""

    def __init__(self, layout: Any) -> None:
        layout.setMaximumHeight(44)
        self.bar, self.caption = add_plot(layout, 0, 0), Caption()
        layout.addItem(self.caption, 0, 1)
        layout.layout.setColumnStretchFactor(1, 1)
        self.image = pg.ImageItem(levels=(0, 255))
        self.bar.addItem(self.image)
        self.bar.hideAxis("left")
        self.bar.setFixedHeight(36)
        self.bar.setMouseEnabled(False, False)
        self.bar.setRange(xRange=(-20, 280), yRange=(0, 1))

    def show_words(self, markup: str, *, with_bar: bool = False) -> None:
        self.bar.setVisible(with_bar)
        self.bar.setFixedWidth(_BAR_WIDTH * with_bar)
        self.caption.setText(markup)

    def show_bar(self, colours: Array, ticks: list[tuple[float, str]], markup: str) -> None:
        """`colours` are 256, and the ticks' places count them."""
        self.image.setImage(colours[None], autoLevels=False)
        self.bar.getAxis("bottom").setTicks([ticks])
        self.show_words(markup, with_bar=True)

    def show_counts(self, colours: Array, most: int, markup: str) -> None:
        if most < 2:
            self.show_bar(colours[count_index(np.arange(256) // 128, 1)], [(64, "0"), (192, "1")], markup)
            return
        marks = np.array([most, 0, 1, *(1 << shift for shift in range(1, most.bit_length()))])
        ticks: list[tuple[float, str]] = []
        for at, mark in zip(count_index(marks, most).tolist(), marks.tolist(), strict=True):
            if all(abs(at - other) >= _LEAST_TICK_DISTANCE for other, _ in ticks):
                ticks.append((at, f"{mark:,}"))
        self.show_bar(colours, ticks, markup)
