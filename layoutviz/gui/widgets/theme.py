"""Light and dark, and large type.

Every colour in the code is for a white page. The dark theme inverts each one's lightness and keeps its hue, so a
colour means the same in both themes, and exports are always fit to print.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPalette, QTransform
from PySide6.QtWidgets import QApplication, QGraphicsEffect, QLabel, QWidget

THEMES = ("system", "light", "dark")
_DARK_PAGE = QColor("#1b1f24")
_Role = QPalette.ColorRole
_LIGHT = {
    _Role.Window: "#efefef", _Role.WindowText: "#1c2128", _Role.Base: "#ffffff", _Role.AlternateBase: "#f6f7f8",
    _Role.Text: "#1c2128", _Role.Button: "#ebebeb", _Role.ButtonText: "#1c2128", _Role.ToolTipBase: "#ffffdc",
    _Role.ToolTipText: "#1c2128", _Role.PlaceholderText: "#6e7781", _Role.Link: "#0550ae",
}  # fmt: skip
USUAL_INK = _LIGHT[_Role.WindowText]
_TEXTS = (_Role.WindowText, _Role.Text, _Role.ButtonText)
_LARGE_TYPE = 1.45


class _Theme(QObject):
    """The application's theme. There is one, `theme`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.is_dark = False
        self.zoom = 1.0  # the window's font grows by this, and the figures' scenes; the application's font stays

    def apply(self, name: str, *, is_large: bool = False) -> None:
        """Switches to one of `THEMES`, with large type for presenting or with the usual type."""
        scheme = QApplication.styleHints().colorScheme()
        self.is_dark = name == "dark" or (name == "system" and scheme == Qt.ColorScheme.Dark)
        palette = QPalette(shade(_LIGHT[_Role.Button]), shade(_LIGHT[_Role.Window]))
        for role, colour in _LIGHT.items():
            palette.setColor(role, shade(colour))
        for role in _TEXTS:
            palette.setColor(QPalette.ColorGroup.Disabled, role, shade("#9aa0a6"))
        palette.setColor(_Role.Highlight, QColor("#1f6fb2"))
        palette.setColor(_Role.HighlightedText, QColor("white"))
        QApplication.setPalette(palette)
        palette.setColor(_Role.Window, QColor(_LIGHT[_Role.Window]))  # a box's outline is a darker shade of this
        QApplication.setPalette(palette, "QCheckBox")  # type: ignore[arg-type]
        self.zoom = _LARGE_TYPE if is_large else 1.0
        self.changed.emit()


theme = _Theme()


def scaled(font: QFont, factor: float, *, bold: bool = False) -> QFont:
    """Returns a copy of the font with its size multiplied by the factor."""
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * factor)
    result.setBold(bold or font.bold())
    return result


def shade(colour: str | QColor) -> QColor:
    """Returns the theme's version of a colour for a white page. Figures do not use it: see `TurnedOver`."""
    light = QColor(colour)
    if not theme.is_dark:
        return light
    channels = light.red(), light.green(), light.blue()
    inverted = (channel + 255 - max(channels) - min(channels) for channel in channels)
    page = _DARK_PAGE.red(), _DARK_PAGE.green(), _DARK_PAGE.blue()
    # A "screen" blend, which makes black the page's colour and leaves white as it is.
    return QColor(*(channel + floor - channel * floor // 255 for channel, floor in zip(inverted, page, strict=True)))


class InkLabel(QLabel):
    """Plain text whose colours and size follow the theme."""

    def __init__(
        self, text: str = "", ink: str = "", *, paper: str = "", size: float = 1, bold: bool = False, wrap: bool = False
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        self._ink, self._paper = ink, paper
        self._size, self._bold = size, bold
        self.setText(text)
        self.setAutoFillBackground(bool(paper))
        theme.changed.connect(self._restyle)
        self._restyle()

    def set_ink(self, ink: str) -> None:
        self._ink = ink
        self._restyle()

    def _restyle(self) -> None:
        palette = QPalette()
        for role, colour in ((_Role.WindowText, self._ink), (_Role.Window, self._paper)):
            if colour:
                palette.setColor(role, shade(colour))
        self.setPalette(palette)
        self.setFont(scaled(QApplication.font(), self._size * theme.zoom, bold=self._bold))


class TurnedOver(QGraphicsEffect):
    """In the dark theme, inverts the lightness of every pixel that a widget paints, as `shade` does for a colour."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        widget.setGraphicsEffect(self)
        theme.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setEnabled(theme.is_dark)

    def draw(self, painter: QPainter) -> None:
        offset = QPoint()
        source = self.sourcePixmap(Qt.CoordinateSystem.DeviceCoordinates, offset, self.PixmapPadMode.NoPad)
        image = source.toImage().convertToFormat(QImage.Format.Format_RGB32)
        if not image.isNull():
            painter.setWorldTransform(QTransform())
            painter.drawImage(offset, turned_over(image))


def turned_over(image: QImage) -> QImage:
    """Inverts the lightness of an image of 32 bits a pixel in place, and returns the image."""
    bits: Any = image.bits()
    words = np.frombuffer(bits, np.uint32)
    red, green, blue = ((words >> shift).astype(np.uint8) for shift in (16, 8, 0))
    lift = ~np.maximum(np.maximum(red, green), blue)
    least = np.minimum(np.minimum(red, green), blue)
    words += (lift.astype(np.uint32) - least) * np.uint32(0x010101)
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
        painter.fillRect(image.rect(), _DARK_PAGE)
    return image
