"""Makes the start page's thumbnails from the real pictures. Give names, such as lesson:banks, to make only those."""

import sys
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QMargins, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QLayout

from layoutviz.gui.export import scene_for
from layoutviz.gui.shell.gallery import THUMBNAIL_SIZE, thumbnail_path
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.readers.examples import EXAMPLE_PREFIX, examples
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.teaching.lessons import State, bundled_lessons
from layoutviz.study.views.viewpoint import Viewpoint

MARGINS = QMargins(12, 10, 12, 6)
COLOURS = 40


def states():
    """Yields each name and its state. A lesson shows its opening state, which gives no answer away."""
    for example in examples():
        name = EXAMPLE_PREFIX + example.name
        yield name, State(Settings(name, passes=example.passes), example.view)
    for lesson in bundled_lessons():
        yield lesson.name, lesson.start


def drawn(application, state, hides_figures):
    page = PICTURES[state.view].page()
    page.column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
    page.resize(THUMBNAIL_SIZE * (1.5 if state.view == "step" else 1.9))
    if state.view == "sets":
        for panel in page.figure.panels:
            panel.least_row_pixels = 3  # a hot row must outlast the shrinking
    page.show()
    scene = scene_for(Session().evaluate(state.settings), state.view, Viewpoint(**state.viewpoint))
    page.fill(replace(scene, hides_figures=hides_figures))
    page.controls.hide()
    for _ in range(5):  # each round of layout can ask for another
        application.processEvents()
    shown = page if state.view == "details" else page.figure
    image = shown.grab().toImage()
    page.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    thumbnail = QImage(THUMBNAIL_SIZE, QImage.Format.Format_RGB32)
    thumbnail.fill(Qt.GlobalColor.white)
    inside = thumbnail.rect() - MARGINS
    with QPainter(thumbnail) as painter:
        painter.drawImage(inside, image.scaled(inside.size(), mode=Qt.TransformationMode.SmoothTransformation))
    return thumbnail


def with_few_colours(image):
    """Returns the image with a small palette. Each next colour is the one that is furthest from those so far."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    words, counts = np.unique(np.frombuffer(image.constBits(), np.uint32), return_counts=True)
    channels = words.view(np.uint8).reshape(-1, 4).astype(int)
    distance, table = np.full(len(words), 1 << 20), []
    for _ in range(COLOURS):
        worst = np.argmax(distance * np.sqrt(counts))
        table.append(int(words[worst]))
        distance = np.minimum(distance, ((channels - channels[worst]) ** 2).sum(axis=1))
    return image.convertToFormat(QImage.Format.Format_Indexed8, table)


def main():
    application = QApplication([])
    application.setStyle("Fusion")
    for name, state in states():
        if name in (sys.argv[1:] or [name]):
            thumbnail_path(name).parent.mkdir(exist_ok=True)
            image = drawn(application, state, hides_figures=not name.startswith(EXAMPLE_PREFIX))
            with_few_colours(image).save(str(thumbnail_path(name)), quality=0)


if __name__ == "__main__":
    main()
