from collections import Counter

import pytest
from PySide6.QtCore import QPointF

from layoutviz.cli.main import main
from layoutviz.gui.widgets.palette import CLASS_TABLE
from layoutviz.study.settings import Settings
from layoutviz.study.views.sets.picture import sets
from layoutviz.study.views.viewpoint import Viewpoint
from tests.support.plain_cache import run_plainly
from tests.support.studies import evaluate

# Widens bytes from a table, and writes them a column apart; the store to the table is an error.
KERNEL = """target triple = "x86_64-unknown-linux-gnu"
@table = constant [4096 x i8] zeroinitializer
@out = global [4096 x i32] zeroinitializer
define void @k() {
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %from = getelementptr i8, ptr @table, i64 %i
  %byte = load i8, ptr %from
  %wide = sext i8 %byte to i32
  %far = mul i64 %i, 65
  %at = and i64 %far, 4095
  %to = getelementptr i32, ptr @out, i64 %at
  store i32 %wide, ptr %to
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 2048
  br i1 %more, label %loop, label %end
end:
  store i8 0, ptr getelementptr (i8, ptr @table, i64 2047)
  ret void
}
"""


@pytest.fixture
def kernel(tmp_path):
    path = tmp_path / "k.ll"
    path.write_text(KERNEL)
    return str(path)


def choose(settling, box, text):
    with settling():
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
        if box.accessibleName() == "coloured by":
            box.textActivated.emit(text)


@pytest.mark.parametrize("depth", [0, 1])
def test_filtered_cells_agree_with_the_plain_simulator(kernel, monkeypatch, depth):
    evaluation = evaluate(kernel, caches=("1K:2:64", "8K:4:64"))
    stage, level = evaluation.before, evaluation.target.caches[depth]
    (chunk,) = stage.accesses.chunks()
    pieces = [chunk[start : start + 333] for start in range(0, len(chunk), 333)]
    monkeypatch.setattr(stage, "cache_traffic", lambda: iter(pieces))
    rows = zip(*(column.tolist() for column in (chunk.address, chunk.size, chunk.is_store, chunk.site)), strict=True)
    levels, asked = run_plainly([], evaluation.target.caches), []
    for now, access in enumerate(rows):
        levels[0].access(*access)
        asked += [(line, now) for line, _ in levels[depth].log[len(asked) :]]
    out = next(placed for placed in stage.accesses.objects if placed.name == "out")
    for only, is_out in (("global", True), ("constant", False)):
        cells = Counter((line % level.sets, now // 50) for line, now in asked if (line * 64 >= out.address) == is_out)
        view = Viewpoint(level=level.name, window=50, access_class=only, sets_colouring="class")
        shown = sets(evaluation, view).before
        columns = range(shown.grid.columns)
        assert shown.cells.tolist() == [[cells[s, at] for at in columns] for s in range(level.sets)]
        assert (sum(shown.parts.values()) == shown.cells).all()


def test_the_window_lists_filters_and_colours_by_class(window, settling, kernel):
    with settling():
        window.open(Settings(kernel))
    view = window.view
    table, page = view.below.accesses, view.pages["sets"]
    listed = [[table.item(row, column).text() for column in (2, 3, 4)] for row in range(table.rowCount())]
    assert listed == [
        ["global store i32", "2,048", str(len({i * 65 % 4096 // 16 for i in range(2048)}))],
        ["constant sext load i8", "2,048", "32"],
        ["constant store i8", "1", "0"],
    ]
    assert "read-only" in view.below.findings.item(0).text()
    assert "read-only" in view.below.remarks.item(0).text()

    panel = page.figure.panels[0]
    choose(settling, page.classes.colourings, "class")
    whole = panel.data
    colours = {tuple(pixel) for pixel in panel.image.image.reshape(-1, 3).tolist()}
    legend = view.results.scene.data.key.legend
    load, store = (tuple(CLASS_TABLE[legend.index(name)]) for name in ("constant sext load", "global plain store"))
    assert {load, store} <= colours
    assert "global plain store" in page.figure.key.whole_text
    row = int(panel.data.cells[:, 0].argmax())
    assert "by global plain store" in panel.describe(QPointF(0, row))

    choose(settling, page.classes.filter, "sext load")
    assert {tuple(pixel) for pixel in panel.image.image.reshape(-1, 3).tolist()} == {load, (255, 255, 255)}
    assert panel.data.grid == whole.grid and 0 < panel.data.cells.sum() < whole.cells.sum()
    choose(settling, page.classes.colourings, "occupancy")
    assert load not in {tuple(pixel) for pixel in panel.image.image.reshape(-1, 3).tolist()}

    arrays = view.pages["arrays"]
    with settling():
        view.turn_to("arrays")
    picture = arrays.figure.panels[0].image
    assert (arrays.arrays.currentText(), arrays.classes.filter.currentText()) == ("out", "sext load")
    assert (picture.image == 255).all()
    choose(settling, arrays.classes.filter, "all accesses")
    choose(settling, arrays.classes.colourings, "class")
    assert tuple(picture.image[0, 0]) == store


def test_render_takes_a_class_and_a_colouring(qapp, kernel, tmp_path, capsys):
    picture = tmp_path / "p.svg"
    command = ["render", kernel, "-o", str(picture)]
    assert main([*command, "--view", "arrays", "--array", "table", "--colour-by", "class", "--class", "sext-load"]) == 0
    assert "sext" in picture.read_text()
    for option, value in (("--class", "local"), ("--colour-by", "cache-set"), ("--array", "nothing")):
        assert main([*command, "--view", "arrays" if option == "--array" else "sets", option, value]) == 2
        assert value.replace("-", " ") in capsys.readouterr().err
