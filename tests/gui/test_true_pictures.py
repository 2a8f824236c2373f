"""What the eye gets from the sets picture: alarm colour where lines are lost, and more of it for more of them."""

import base64
import csv
import re
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog

from layoutviz.cli.main import main
from layoutviz.gui.views.sets.look import Look
from layoutviz.gui.widgets.controls import ask_for_path
from layoutviz.gui.widgets.palette import OCCUPANCY_COLOURS, occupancy_index
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.teaching.lessons import read_lesson
from layoutviz.study.views.sets.picture import sets
from layoutviz.study.views.viewpoint import Viewpoint
from support.driving import answering
from support.studies import evaluate, needs_clang

CURED = Path(__file__).parents[1] / "cases" / "cured.c"


def warmth(pixels):
    """0 for blue and white, and about 200 for orange and red."""
    return np.maximum(pixels[..., 0].astype(int) - pixels[..., 2], 0)


def drawn(evaluation, rows=1, **view):
    shown = sets(evaluation, Viewpoint(**view))
    return [warmth(Look.of(shown).pixels(side, rows, 1)) for side in (shown.before, shown.after)]


def test_the_scale_runs_from_blue_to_red_with_no_grey_and_never_turns_back():
    losses = np.geomspace(1e-5, 100, 500)
    for ways_share in (0, 0.1, 1):
        assert (np.diff(occupancy_index(np.full(1, ways_share), losses).astype(int)) >= 0).all()
    assert not warmth(OCCUPANCY_COLOURS[occupancy_index(np.linspace(0, 1, 50), np.zeros(1))]).any()
    is_colourless = np.ptp(OCCUPANCY_COLOURS, axis=1) < 12
    assert OCCUPANCY_COLOURS[is_colourless].min() > 230


@needs_clang
def test_code_with_one_avoidable_miss_is_calm():
    evaluation = evaluate(str(CURED), function="blur")
    level = evaluation.report().before.levels[0]
    assert level.capacity + level.conflict == 1
    assert not drawn(evaluation)[0].any()


def test_513_is_far_less_red_than_512_at_any_size_of_picture():
    lesson = read_lesson("lesson:power-of-two")
    even, odd = (Session().evaluate(state.settings) for state in (lesson.start, lesson.tries[0].state))
    for rows in (4, 8, 16):
        worse, better = (drawn(evaluation, rows, level="L2")[0] for evaluation in (even, odd))
        assert worse.mean() > 2 * better.mean()
        assert (worse > 120).mean() > 0.03 and not (better > 120).any()


def test_a_few_misses_in_all_sets_take_less_ink_than_many_in_a_few_sets():
    evaluation = evaluate("example:matmul", passes=("padding:pad=8",))
    before, after = (side.levels[0] for side in (evaluation.report().before, evaluation.report().after))
    assert before.conflict > 5 * after.capacity > 0
    worse, better = drawn(evaluation)
    assert (worse > 120).mean() > 0.03 and better.max() < 30
    assert np.maximum(worse - 15, 0).mean() > np.maximum(better - 15, 0).mean()  # 15 is the palest tint


def test_each_further_sweep_of_too_large_an_array_looks_worse(spec):
    """The runs are equally long. In the first, every miss is a first touch."""
    inks = []
    for sweeps, stride in ((1, 1), (2, 1), (8, 1), (8, 2), (8, 8)):
        code = f"for t in range({sweeps}):\n for i in range({65_536 // sweeps}):\n  A[{stride} * i] = 0"
        inks.append(drawn(evaluate(spec({"A": ("f64", [65_536])}, code), caches=("4K:4:64",)))[0].mean())
    assert inks[0] == 0 and inks == sorted(set(inks))


def pixels_of(data):
    image = QImage.fromData(data).convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)


def test_one_hot_set_among_thousands_shows_in_every_export(qapp, spec, tmp_path):
    path = spec({"A": ("f64", [1 << 18])}, "for t in range(500):\n for i in range(4):\n  A[32768 * i + 8000] = 0")
    for ending in ("png", "svg", "csv"):
        assert main(["render", str(path), "--cache", "512K:2:64", "-o", str(tmp_path / f"sets.{ending}")]) == 0
    is_red = warmth(pixels_of((tmp_path / "sets.png").read_bytes())) > 100
    assert 2 <= (is_red.mean(axis=1) > 0.6).sum() <= 8
    svg = (tmp_path / "sets.svg").read_text()
    maps = [pixels_of(base64.b64decode(text)) for text in re.findall(r"base64,([^\"]+)", svg)]
    assert sum((warmth(image) > 100).all(axis=1).any() for image in maps) == 1
    with (tmp_path / "sets.csv").open() as file:
        cells = [cell for cell in csv.DictReader(file) if cell["side"] == "before"]
    assert {cell["first set"] for cell in cells} == {"1000"}
    assert sum(int(cell["avoidable misses"]) for cell in cells) == 1996
    assert "1,996 avoidable misses, all conflict" in svg


def test_an_ending_that_is_added_to_a_name_replaces_no_file_unasked(qapp, write, monkeypatch):
    existing = write("out.png", "mine")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(existing.with_suffix("")), "PNG (*.png)"))
    for button, expected in (("No", None), ("Yes", existing)):
        with answering(button) as asked:
            assert ask_for_path(None, "Export picture", "", "PNG (*.png)") == expected
        assert len(asked) == 1


def test_saving_a_target_replaces_no_file_unasked(window, settling, write, monkeypatch):
    with settling():
        window.open(Settings("example:transpose", args={"N": 16}))
    existing = write("board.toml", "mine")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(existing.with_suffix("")), ""))
    with answering("No") as asked:
        window.caches.buttons["Save as target…"].click()
    assert (len(asked), existing.read_text()) == (1, "mine")
