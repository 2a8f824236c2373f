"""Saves a figure as PNG or SVG, and draws views with no window."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QIODevice, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QLayout

from layoutviz.errors import InputError, LayoutvizError, UsageError, unknown
from layoutviz.gui.drawing.plotting import INK, Figure
from layoutviz.gui.views.page import Page
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.study.accesses.site_classes import check_filter
from layoutviz.study.projects.outputs import check_output, write_output
from layoutviz.study.reports.report import Report
from layoutviz.study.reports.report_files import access_rows, csv_text, html_page
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.address_graph import check_access
from layoutviz.study.views.details import chosen_title, exhibit_groups
from layoutviz.study.views.pictures import Scene, Viewpoint
from layoutviz.study.views.sets.sets_picture import SETS_COLOURINGS
from layoutviz.study.views.stretches import family

_SIZE = 1200, 480
_LINE_HEIGHT = 22
_PNG_SCALE = 1.5
NO_PICTURE = "this view has no picture here; a table can be saved as CSV"


def figure_bytes(figure: Figure, heading: list[str], *, as_svg: bool) -> bytes:
    top = _LINE_HEIGHT * len(heading) + 12
    whole = QRectF(0, 0, figure.width(), figure.height() + top)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    device: QImage | QSvgGenerator
    if as_svg:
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
            font = QApplication.font()
            font.setBold(not number)
            painter.setFont(font)
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, figure.width() - 24)
            painter.drawText(12, _LINE_HEIGHT * (number + 1), fitted)
        figure.scene().render(
            painter, whole.adjusted(0, top, 0, 0), figure.mapToScene(figure.viewport().rect()).boundingRect()
        )
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def csv_bytes(page: Page[Figure], scene: Scene) -> bytes:
    return csv_text(page.table(scene) or access_rows(scene.report)).encode()


def _check(evaluation: Evaluation, view: str, viewpoint: Viewpoint) -> None:
    """The window falls back quietly on a choice that no longer fits; a command must say so."""
    if view not in PICTURES:
        raise UsageError(unknown("view", view, PICTURES))
    check_access(evaluation.before, viewpoint.access)
    check_filter(evaluation.before, evaluation.after, viewpoint.access_class)
    names = [placed.name for placed in evaluation.before.accesses.objects]
    if viewpoint.array is not None and viewpoint.array not in (*names, *map(family, names)):
        raise UsageError(unknown("array", viewpoint.array, names))
    if view == "sets" and viewpoint.sets_colouring not in (None, *SETS_COLOURINGS):
        raise UsageError(unknown("colouring", str(viewpoint.sets_colouring), SETS_COLOURINGS))
    if view == "details":
        report = evaluation.with_views(evaluation.report())
        titles = exhibit_groups(report)
        if not (chosen_title(titles, viewpoint.exhibit) if viewpoint.exhibit else titles):
            for failure in report.plugin_errors:
                raise InputError(f"{failure.message}\n{failure.traceback}".rstrip())
            if viewpoint.exhibit:
                raise UsageError(unknown("detail", viewpoint.exhibit, titles))


def _subject(evaluation: Evaluation, report: Report) -> str:
    return f"{report.function or os.path.basename(evaluation.settings.file)} on {evaluation.target.title}"


@contextmanager
def _drawn(evaluation: Evaluation, view: str, viewpoint: Viewpoint) -> Iterator[tuple[Page[Figure], Scene, list[str]]]:
    picture, chosen = PICTURES[view], evaluation.level(viewpoint.level)
    report = evaluation.report()
    report = evaluation.with_views(report) if view == "details" else report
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
        headline, cause = picture.verdict(report, chosen.name)
        cause += f"  {chosen.name}: {chosen}." * picture.is_of_a_level
        caveats = [f"An estimate: {'; '.join(report.assumptions)}"] * (not report.exact)
        yield (
            page,
            scene,
            [f"{_subject(evaluation, report)}: {headline}", cause, *caveats, picture.model(evaluation.target, chosen)],
        )
    finally:
        page.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _telling_views(report: Report, view: str) -> list[str]:
    before, after = report.before, report.after
    wanted = {
        view: True,
        "banks": before.gpu and before.gpu.local_requests,
        "sectors": before.gpu and before.gpu.global_requests,
        "sets": True,
        "evictions": any(blame.victims for level in before.levels for blame in level.by_access or ()),
        "arrays": report.function,
        "bytes": True,
        "merge-groups": before.loads + before.stores != after.loads + after.stores,
        "graph": before.addressing != after.addressing,
    }
    return [name for name, is_wanted in wanted.items() if is_wanted or name == view]


def _html(evaluation: Evaluation, view: str, viewpoint: Viewpoint) -> bytes:
    report, pictures = evaluation.report(), []
    for name in _telling_views(report, view):
        with _drawn(evaluation, name, viewpoint) as (page, _, heading):
            pictures.append((PICTURES[name].title, " ".join(heading), figure_bytes(page.figure, heading, as_svg=False)))
    return html_page(report, _subject(evaluation, report), evaluation.settings.command("report"), pictures).encode(
        errors="replace"
    )


def render_view(evaluation: Evaluation, view: str, path: Path, viewpoint: Viewpoint) -> None:
    """In the format that the path's ending names. It needs no display."""
    check_output(path, evaluation.settings)  # before the work, which may be long
    _check(evaluation, view, viewpoint)
    if (suffix := path.suffix.lower()) == ".html":
        data = _html(evaluation, view, viewpoint)
    else:
        with _drawn(evaluation, view, viewpoint) as (page, scene, heading):
            if suffix != ".csv" and not page.figure.isVisible():
                raise UsageError(NO_PICTURE)
            data = (
                csv_bytes(page, scene)
                if suffix == ".csv"
                else figure_bytes(page.figure, heading, as_svg=suffix == ".svg")
            )
    write_output(path, data, evaluation.settings)


@dataclass(frozen=True)
class HtmlJob:
    """Its answer is an error, or empty."""

    settings: Settings
    view: str
    viewpoint: Viewpoint
    path: Path

    def run(self, session: Session) -> str:
        try:
            page = _html(session.evaluate(self.settings), self.view, self.viewpoint)
            write_output(self.path, page, self.settings)
        except LayoutvizError as error:
            return str(error)
        return ""

    def failed(self, message: str) -> str:
        return message
