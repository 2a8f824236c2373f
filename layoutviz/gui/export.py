"""Saves a figure as PNG or SVG, and draws views with no window."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QIODevice, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QLayout

from layoutviz.engine.trace.trace import as_shown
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
from layoutviz.study.views.addresses import check_access
from layoutviz.study.views.details import chosen_title, exhibit_groups
from layoutviz.study.views.sets.picture import SETS_COLOURINGS
from layoutviz.study.views.viewpoint import Scene, Viewpoint
from layoutviz.units import counted

_SIZE = 1200, 480
_LINE_HEIGHT = 22
_PNG_SCALE = 1.5
NO_PICTURE = "this view has no picture here; a table can be saved as CSV"


def figure_bytes(figure: Figure, heading: list[str], *, as_svg: bool, to_its_left: Sequence[Figure] = ()) -> bytes:
    """Returns a PNG or an SVG of the figure on white, under the lines of the heading."""
    figures = [*to_its_left, figure]
    top, width = _LINE_HEIGHT * len(heading) + 12, sum(part.width() for part in figures)
    whole = QRectF(0, 0, width, figure.height() + top)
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
            font.setBold(number == 0)
            painter.setFont(font)
            fitted = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width - 24)
            painter.drawText(12, _LINE_HEIGHT * (number + 1), fitted)
        left = 0
        for part in figures:
            shown = part.mapToScene(part.viewport().rect()).boundingRect()
            part.scene().render(painter, QRectF(left, top, part.width(), part.height()), shown)
            left += part.width()
    if isinstance(device, QImage):
        device.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def csv_bytes(page: Page[Figure], scene: Scene) -> bytes:
    """Returns the page's figures as CSV. A page with none of its own gives the table of accesses."""
    scene = replace(scene, has_passes=True)  # a program that reads it finds both sides, even if they are equal
    return csv_text(page.table(scene) or access_rows(scene.report)).encode()


def _check(evaluation: Evaluation, view: str, viewpoint: Viewpoint) -> None:
    """Raises if the viewpoint names something that is not there. The window, by contrast, falls back quietly."""
    if view not in PICTURES:
        raise UsageError(unknown("view", view, PICTURES))
    check_access(evaluation.before, viewpoint.access)
    check_filter(evaluation.before, evaluation.after, viewpoint.access_class)
    if viewpoint.thread is not None and viewpoint.thread >= (threads := max(evaluation.threads, 1)):
        raise UsageError(f"there is no thread {viewpoint.thread}: the run has {counted(threads, 'thread')}, from 0")
    objects = evaluation.before.accesses.objects
    names = list(as_shown(objects))
    if viewpoint.array not in (None, *names, *(placed.name for placed in objects)):
        raise UsageError(unknown("array", str(viewpoint.array), names))
    if view == "sets" and viewpoint.sets_colouring not in (None, *SETS_COLOURINGS):
        raise UsageError(unknown("colouring", str(viewpoint.sets_colouring), SETS_COLOURINGS))
    if view == "details":
        report = evaluation.with_views(evaluation.report())
        titles = exhibit_groups(report)
        is_missing = not (chosen_title(titles, viewpoint.exhibit) if viewpoint.exhibit else titles)
        if is_missing and report.plugin_errors:
            failure = report.plugin_errors[0]
            raise InputError(f"{failure.message}\n{failure.traceback}".rstrip())
        if is_missing and viewpoint.exhibit:
            raise UsageError(unknown("detail", viewpoint.exhibit, titles))


def _subject(evaluation: Evaluation, report: Report) -> str:
    return f"{report.function or os.path.basename(evaluation.settings.file)} on {evaluation.target.title}"


def _heading(evaluation: Evaluation, view: str, scene: Scene) -> list[str]:
    """Returns the lines above an exported picture: the headline, its cause, and what the figures rest on."""
    picture = PICTURES[view]
    report, level = scene.report, scene.level
    headline, cause = picture.verdict(report, level.name)
    if picture.is_of_a_level:
        cause += f"  {level.name}: {level}."
    lines = [f"{_subject(evaluation, report)}: {headline}", cause]
    if not report.exact:
        lines.append(f"An estimate: {'; '.join(report.assumptions)}")
    return [*lines, picture.rests_on(scene)]


def scene_for(evaluation: Evaluation, view: str, viewpoint: Viewpoint) -> Scene:
    """Works out all that the view's page is filled from."""
    source, level = PICTURES[view].source, evaluation.level(viewpoint.level)
    report = evaluation.report()
    if view == "details":
        report = evaluation.with_views(report)
    viewpoint = replace(viewpoint, level=level.name)
    data, has_passes = source(evaluation, viewpoint), bool(evaluation.settings.passes)
    return Scene(report, evaluation.target, level, viewpoint, source, data, evaluation.threads, has_passes)


@contextmanager
def drawn(view: str, scene: Scene, size: tuple[int, int] = _SIZE) -> Iterator[Page[Figure]]:
    """Yields the view's page, filled and laid out but on no screen, and deletes it afterwards."""
    arguments = ["layoutviz"]
    if sys.platform not in ("win32", "darwin"):  # there only the native platform has fonts
        arguments += ["-platform", "offscreen"]
    application = QApplication.instance() or QApplication(arguments)
    page = PICTURES[view].page()
    page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    page.column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # off screen, Qt warns of size hints
    page.resize(*size)
    page.show()
    try:
        page.fill(scene)
        for _ in range(3):  # each round of layout can ask for another
            application.processEvents()
        yield page
    finally:
        page.deleteLater()
        application.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _views_for_html(report: Report, view: str) -> list[str]:
    """Returns this view, and then those that have something to say about the report."""
    before, after = report.before, report.after
    wanted = {
        view: True,
        "banks": before.gpu and before.gpu.local_requests,
        "sectors": before.gpu and before.gpu.global_requests,
        "sharing": any(level.coherence for side in (before, after) for level in side.levels),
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
    for name in _views_for_html(report, view):
        scene = scene_for(evaluation, name, viewpoint)
        heading = _heading(evaluation, name, scene)
        with drawn(name, scene) as page:
            pictures.append((PICTURES[name].title, " ".join(heading), figure_bytes(page.figure, heading, as_svg=False)))
    text = html_page(report, _subject(evaluation, report), evaluation.settings.command("report"), pictures)
    return text.encode(errors="replace")


def render_view(evaluation: Evaluation, view: str, path: Path, viewpoint: Viewpoint) -> None:
    """Writes the view in the format that the path's ending names. It needs no display."""
    check_output(path, evaluation.settings)  # before the work, which may be long
    _check(evaluation, view, viewpoint)
    suffix = path.suffix.lower()
    if suffix == ".html":
        data = _html(evaluation, view, viewpoint)
    else:
        scene = scene_for(evaluation, view, viewpoint)
        with drawn(view, scene) as page:
            if suffix == ".csv":
                data = csv_bytes(page, scene)
            elif page.figure.isVisible():
                data = figure_bytes(page.figure, _heading(evaluation, view, scene), as_svg=suffix == ".svg")
            else:
                raise UsageError(NO_PICTURE)
    write_output(path, data, evaluation.settings)


@dataclass(frozen=True)
class HtmlJob:
    """Writes the HTML report in a worker. Its answer is the error, which is empty if there was none."""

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
