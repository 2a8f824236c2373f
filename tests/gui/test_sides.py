"""Which sides a picture draws, on which scale, in how little room, and what it keeps back from a student."""

import html
import re
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from layoutviz.gui.drawing.sides import SidesFigure
from layoutviz.gui.export import figure_bytes, scene_for
from layoutviz.gui.views.legends import Legend
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.study.views.viewpoint import Viewpoint
from support.depth import some
from support.studies import evaluate

TRANSPOSE = "example:transpose", {"args": {"N": 64}, "caches": ("4K:4:64",), "passes": ("padding:pad=8",)}
MATMUL = "example:matmul", {"args": {"N": 16}, "caches": ("2K:1:64",), "passes": ("padding:pad=8",)}
TILES = "example:gpu-transpose", {"args": {"N": 32}, "passes": ("padding:pad=1",)}
# By picture: its input, its viewpoint, and the words that give its result away.
CASES = {
    "sets": (TRANSPOSE, {}, r"avoidable|[Cc]onflict"),
    "arrays": (MATMUL, {"colouring": "misses", "array": "B"}, r"misses: \d"),
    "bytes": (TRANSPOSE, {}, r"%|\d lines fetched|uses \d"),
    "evictions": (TRANSPOSE, {}, r"\d evictions|\d lines|%|\d,\d"),
    "step": (TRANSPOSE, {"step": 3}, r"compulsory|\d hit|\d miss"),
    "graph": (TRANSPOSE, {}, r"costs|\d runs|\d times|\d,\d"),
    "banks": (TILES, {}, r"-way|\d wavefront|wavefront \d|no conflict|\d words? to"),
    "sectors": (TILES, {}, r"\d sectors?|of the bytes|are used"),
    "requests": (TILES, {}, r"-way|\d{3}"),
    "sharing": (("example:counters", {"args": {"N": 400}, "passes": ("padding",)}), {}, r"sharing|\d misses|a hit"),
    "merge-groups": (("example:unrolled", {"passes": ("load-merging",)}), {}, r"bits|of these|\d accesses"),
    "details": (("example:matmul", {"args": {"N": 8}, "passes": ("lsr",)}), {}, r"registers"),
}
PAIRED = [name for name in CASES if PICTURES[name].stands_in_pairs]


@cache
def scene_of(name):
    (file, settings), viewpoint, _ = CASES[name]
    return scene_for(evaluate(file, **settings), name, Viewpoint(**viewpoint))


@pytest.fixture
def shown(qapp):
    """`shown(name, size, **fields)` returns a laid-out page of that picture, for its scene with those fields."""
    pages = []

    def show(name, size=(740, 330), **fields):
        pages.append(page := PICTURES[name].page())
        page.resize(*size)
        page.show()
        page.fill(replace(scene_of(name), **fields))
        settle(qapp)
        return page

    yield show
    for page in pages:
        page.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def settle(qapp):
    for _ in range(3):
        qapp.processEvents()


def written(page):
    """Returns each piece of text that the figure paints."""
    svg = figure_bytes(page.figure, [], as_svg=True).decode() if page.figure.isVisible() else ""
    return [html.unescape(text) for text in re.findall(r">([^<>]+)</text>", svg)]


def said_all_over(page):
    """Moves the pointer over the whole figure, and returns what the status bar is told."""
    figure, said = page.figure, []
    figure.hovered.connect(said.append)
    for across, down in product(np.linspace(0.02, 0.98, 9), np.linspace(0.02, 0.98, 15)):
        point = QPointF(across * figure.width(), down * figure.height()).toPoint()
        if hasattr(figure, "node_clicked"):  # graphs follow the mouse themselves
            QTest.mouseMove(figure.viewport(), point)
        else:
            figure.on_hover(figure.mapToScene(point))
    return said


def places(page):
    """Returns where the figure, the parts of its layout and the controls are."""
    widgets = [page.figure, *(child for child in page.controls.children() if child.isWidgetType())]
    return [part.geometry() for part in (*widgets, *page.figure.ci.items) if part.isVisible()]


def pixels_of(*pages):
    """Returns the pixels of each side that the pages draw."""
    sides = []
    for page in pages:
        for panel in page.figure.shown.values():
            area = page.figure.mapFromScene(panel.sceneBoundingRect()).boundingRect()
            image = page.figure.grab(area).toImage().convertToFormat(QImage.Format.Format_RGB32)
            sides.append(np.frombuffer(image.constBits(), np.uint32).copy())
    return sides


@pytest.mark.parametrize("name", PAIRED)
def test_a_picture_draws_and_lists_the_sides_that_its_scene_names(qapp, shown, name):
    page = shown(name, (660, 300))
    for fields, words, sides in (
        ({}, ["before", "after"], {"before", "after"}),
        ({"has_passes": False}, [], {"before"}),
        ({"side": "after", "title": "<b>Now"}, ["<b>now"], {"after"}),
    ):
        scene = replace(scene_of(name), **fields)
        page.fill(scene)
        settle(qapp)
        names = (text.lower() for text in written(page) if text.lower() in ("before", "after", "<b>now"))
        assert list(dict.fromkeys(names)) == words
        assert {cell for row in page.table(scene) for cell in row} & {"before", "after"} == sides
        if isinstance(page.figure, SidesFigure):
            drawn = sum(panel.sceneBoundingRect().width() for panel in page.figure.panels if panel.isVisible())
            assert drawn > 0.9 * page.figure.ci.rect().width()


@pytest.mark.parametrize("name", CASES)
def test_a_picture_keeps_its_result_back_while_a_lesson_waits_and_stays_put(qapp, shown, name):
    page, giveaway = shown(name, side="before"), re.compile(CASES[name][2])
    at_first = places(page)
    assert any(map(giveaway.search, [*written(page), *said_all_over(page)]))
    page.highlight(frozenset({0}))
    settle(qapp)
    assert places(page) == at_first

    page.fill(replace(scene_of(name), side="before", hides_figures=True))
    settle(qapp)
    lists = [page.chooser.currentText()] if name == "bytes" else []
    assert not list(filter(giveaway.search, [*written(page), *said_all_over(page), *lists]))
    assert name == "details" or places(page) == at_first

    assert page.controls.layout().minimumSize().width() <= 660
    page.resize(1, 1)
    assert page.width() <= 320 and (name == "details" or (page.figure.width(), page.figure.height()) == (300, 200))


@pytest.mark.parametrize("name", some(["sets", "arrays", "evictions", "banks", "sharing", "merge-groups"]))
def test_two_pages_on_one_scale_look_like_the_two_sides_of_one(qapp, shown, name):
    both, left, right = (
        shown(name),
        shown(name, side="before", title="Before"),
        shown(name, side="after", title="After"),
    )
    for page, width in ((both, 2400), (left, 1200), (right, 1200)):
        page.figure.setFixedSize(width, 260)
    settle(qapp)
    expected, alone = pixels_of(both), pixels_of(left, right)
    left.share_scale(right)
    settle(qapp)
    assert np.array_equal(pixels_of(left, right), expected)
    assert name == "sets" or not np.array_equal(alone, expected)  # the sets' own scale is nearly always the same


def test_a_name_has_one_colour_in_maps_that_list_different_names():
    first, second = ("A", "B", "others"), ("B", "C", "others")
    left, right = (Legend.of(names, [first, second]).pixels(np.arange(3)).tolist() for names in (first, second))
    assert (left[1], left[2]) == (right[0], right[2]) and right[1] not in left


def test_two_pages_of_bytes_scroll_together(shown):
    left, right = (shown("bytes", (360, 290), side=side) for side in ("before", "after"))
    left.share_scale(right)
    right.position.setValue(3)
    assert left.figure.first_panel.first_row == 3
