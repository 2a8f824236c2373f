"""Saves a figure as PNG or SVG."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QIODevice, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QLayout

from layoutviz.errors import UsageError, unknown
from layoutviz.files import write_atomically
from layoutviz.gui.pictures import PICTURES
from layoutviz.gui.plotting import INK, Figure
from layoutviz.study.address_graph import check_access
from layoutviz.study.pictures import Scene, Viewpoint
from layoutviz.study.session import Evaluation
from layoutviz.study.set_occupancy import SETS_COLOURINGS
from layoutviz.study.site_classes import check_filter

_SIZE = 1200, 480
_LINE_HEIGHT = 22
_PNG_SCALE = 1.5


def save_figure(figure: Figure, heading: list[str], path: Path) -> None:
    top = _LINE_HEIGHT * len(heading) + 12
    whole = QRectF(0, 0, figure.width(), figure.height() + top)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    device: QImage | QSvgGenerator
    if path.suffix.lower() == ".svg":
        device = QSvgGenerator()
        device.setOutputDevice(buffer)
        device.setSize(whole.size().toSize())
        device.setViewBox(whole)
        device.setResolution(figure.logicalDpiX())
        device.setTitle("layoutviz")
    else:
        device = QImage((whole.size() * _PNG_SCALE).toSize(), QImage.Format.Format_RGB32)
        device.setDevicePixelRatio(_PNG_SCALE)
    with QPainter(device) as painter:
        painter.fillRect(whole, Qt.GlobalColor.white)
        painter.setPen(INK)
        for number, text in enumerate(heading):
            font = figure.font()
            font.setBold(not number)
            painter.setFont(font)
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, figure.width() - 24)
            painter.drawText(12, _LINE_HEIGHT * (number + 1), fitted)
        figure.scene().render(
            painter, whole.adjusted(0, top, 0, 0), figure.mapToScene(figure.viewport().rect()).boundingRect()
        )
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    write_atomically(path, bytes(buffer.data().data()))


def render_view(evaluation: Evaluation, view: str, path: Path, viewpoint: Viewpoint) -> None:
    """For the command line: it needs no display."""
    if view not in PICTURES:
        raise UsageError(unknown("view", view, PICTURES))
    check_access(evaluation.before, viewpoint.access)
    check_filter(evaluation.before, evaluation.after, viewpoint.access_class)
    if viewpoint.array is not None and viewpoint.array not in evaluation.before.arrays:
        raise UsageError(unknown("array", viewpoint.array, evaluation.before.arrays))
    if view == "sets" and viewpoint.sets_colouring not in (None, *SETS_COLOURINGS):
        raise UsageError(unknown("colouring", str(viewpoint.sets_colouring), SETS_COLOURINGS))
    picture, chosen = PICTURES[view], evaluation.level(viewpoint.level)
    report = evaluation.report(with_tlb=chosen is evaluation.target.tlb)
    viewpoint = replace(viewpoint, level=chosen.name)
    scene = Scene(report, evaluation.target, chosen, viewpoint, picture.source, picture.source(evaluation, viewpoint))
    on_linux = sys.platform not in ("win32", "darwin")  # elsewhere only the native platform has fonts
    application = QApplication.instance() or QApplication(["layoutviz", *["-platform", "offscreen"] * on_linux])
    page = picture.page()
    page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    page.column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # off screen, Qt warns of size hints
    page.resize(*_SIZE)
    page.show()
    try:
        page.fill(scene)
        for _ in range(3):  # each round of layout can ask for another
            application.processEvents()
        headline, cause = picture.headline(report, chosen.name)
        subject = f"{report.function or os.path.basename(evaluation.settings.file)} on {evaluation.target.title}"
        cause += f"  {chosen.name}: {chosen}." * picture.is_of_a_level
        caveats = [f"An estimate: {'; '.join(report.assumptions)}"] * (not report.exact)
        caveats.append(picture.model(evaluation.target, chosen))
        save_figure(page.figure, [f"{subject}: {headline}", cause, *caveats], path)
    finally:
        page.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
