import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage

from layoutviz.study.settings import Settings
from support.driving import LEFT, add_pass, choose, drag, gallery_card, tick
from support.studies import DATA


def overfull_pixels(figure, panel):
    """The orange and red pixels that one map really paints."""
    area = figure.mapFromScene(panel.plot.vb.sceneBoundingRect()).boundingRect()
    image = figure.grab(area).toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4).astype(int)
    return int((pixels[:, 0] > pixels[:, 2] + 60).sum())


@pytest.mark.parametrize("file", ["example:transpose", "example:transpose-c", str(DATA / "transpose_O0.ll")])
def test_dragging_the_pad_slider_cures_a_transpose(qtbot, window, settling, file):
    with settling():
        window.open(Settings(file, passes=("padding:pad=0",)))
    figure, (before, after) = window.view.pages["sets"].figure, window.view.pages["sets"].figure.panels
    assert "layoutviz" in window.windowTitle()
    assert window.view.headline.text() == "L1 misses 73,728"
    assert overfull_pixels(figure, after) > 1000

    with settling():
        drag(qtbot, window.pipeline.card("padding").controls["pad"], 8)
    assert window.view.headline.text() == "L1 misses 73,728 → 16,384 (−78%)"
    assert (before.data.cells.sum(), after.data.cells.sum()) == (57_344, 0)
    assert overfull_pixels(figure, before) > 1000
    assert overfull_pixels(figure, after) == 0
    assert [window.view.below.counts.item(row, 5).text() for row in (0, 1)] == ["57,344", "0"]
    assert "+ " in window.view.below.diff.after.toPlainText()


def test_an_unrolled_loop_shows_its_merge_groups(qtbot, window, settling):
    with settling():
        qtbot.mouseClick(gallery_card(window.gallery, "example:unrolled"), LEFT)
    before, after = (panel.side for panel in window.view.pages["merge-groups"].figure.panels)
    assert window.view.figure is window.view.pages["merge-groups"].figure
    assert before.group[:13].tolist() == [-1, *[0, 1, 2] * 4]
    assert (after.group[:4].tolist(), after.size[:4].tolist()) == ([-1, 0, 1, 2], [4, 16, 16, 16])
    assert "load <4 x float>" in window.view.below.diff.after.toPlainText()

    with settling():
        window.view.pages["merge-groups"].position.setValue(1300)
    assert window.view.pages["merge-groups"].figure.panels[1].side.first == 400
    with settling():
        tick(qtbot, window.pipeline.card("load-merging"))
    assert window.view.headline.text() == "Accesses 13,312"
    assert (window.view.pages["merge-groups"].figure.panels[0].side.group == -1).all()


def test_passes_can_be_added_reordered_and_removed(qtbot, window, settling):
    def shown():
        return [card.name for card in window.pipeline.cards if card.isVisible()]

    with settling():
        window.open(Settings("example:transpose", args={"N": 32}, passes=("padding:pad=8",)))
    assert shown() == ["padding"]
    with settling():
        add_pass(window, "load-merging")
        qtbot.mouseClick(window.pipeline.card("load-merging").up, LEFT)
    assert shown() == ["load-merging", "padding"]
    assert window.view.results.settings.passes == ("load-merging", "padding:pad=8")
    with settling():
        tick(qtbot, window.pipeline.card("padding"))
        qtbot.mouseClick(window.pipeline.card("load-merging").remove, LEFT)
    assert (shown(), window.view.results.settings.passes) == (["padding"], ())


def test_a_slider_takes_over_from_what_the_search_found(qtbot, window, settling):
    with settling():
        window.open(Settings("example:transpose", passes=("padding",)))
    controls = window.pipeline.card("padding").controls
    assert controls["pad.B"].box.value() == 8
    with settling():
        drag(qtbot, controls["pad.A"], 3)
    assert controls["strategy"].currentText() == "manual"
    assert [placed.shape for placed in window.view.results.report.after.objects] == [[256, 259], [256, 264]]


def test_choosing_function_argument_target_and_level(qtbot, window, settling):
    with settling():
        window.open(str(DATA / "transpose_O0.ll"))
    assert window.status.exactness.text() == "estimate"
    field = window.parameters.fields["n"]
    with settling():
        field.selectAll()
        qtbot.keyClicks(field, "512\r")
    assert window.status.exactness.text() == "exact"
    assert window.choices.level.currentData() == "L2"  # where the conflicts now are
    assert "out[j * n + i]" in window.view.below.source.toPlainText()
    with settling():
        choose(window.choices.target, "apple-m1")
    with settling():
        choose(window.choices.level, "TLB")
    assert window.view.pages["sets"].figure.panels[1].data.grid.level.line == 16384
    assert window.view.headline.text().startswith("TLB misses")
    with settling():
        choose(window.choices.target, "zen4")  # whose TLB has one set, so the map shows pages instead
    tlb = window.view.pages["sets"].figure.panels[0].data
    assert [name for name, _ in tlb.objects] == ["in", "out"]
    assert tlb.cells.sum() == window.view.results.report.before.tlb.capacity > 0
    with settling():
        choose(window.choices.function, "clear")
    assert window.view.results.report.before.loads == 0


def test_hovering_reads_a_cell_and_a_bar(qtbot, window, settling):
    with settling():
        window.open(Settings("example:transpose", passes=("padding:pad=8",)))
    figure = window.view.pages["sets"].figure
    before, after = figure.panels
    qtbot.waitUntil(lambda: before.plot.vb.height() > 128)

    def said(box, x, y):
        figure.scene().sigMouseMoved.emit(box.mapViewToScene(QPointF(x, y)))
        return window.statusBar().currentMessage()

    # Two columns of B, each with 128 lines in this set.
    assert said(before.plot.vb, 1500, 0.5) == (
        "Before, accesses 1,024 to 2,047: 256 avoidable misses in set 0 (1,600.0% of an average set's accesses)"
    )
    assert said(after.plot.vb, 1500, 0.5).endswith("of 8 ways in use")
    assert said(before.bars.plot.vb, 0.5, 10.5) == "Before, in the whole map: 896 avoidable misses in set 10"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.ll", None, "gone.ll: no such file"),
        ("empty.toml", "", "empty.toml: the file is empty"),
        ("<b>bad.ll", "define void @f() {\n  bogus\n}", "<b>bad.ll:2: invalid LLVM IR"),
    ],
)
def test_a_bad_file_gives_a_message_and_loses_nothing(qtbot, window, settling, write, tmp_path, name, content, message):
    with settling():
        window.open("example:transpose")
    with settling():
        window.open(str(tmp_path / name if content is None else write(name, content)))
    assert window.banner.isVisible()
    assert message in window.banner.text()
    assert window.banner.label.textFormat() == Qt.TextFormat.PlainText
    with settling():
        drag(qtbot, window.pipeline.card("padding").controls["pad"], 0)
    assert not window.banner.isVisible()
    assert window.view.headline.text() == "L1 misses 73,728"


def test_a_bad_argument_can_be_corrected(qtbot, window, settling):
    with settling():
        window.open("example:transpose")
    for text, is_wrong in (("-4\r", True), ("64\r", False)):
        with settling():
            window.parameters.fields["N"].selectAll()
            qtbot.keyClicks(window.parameters.fields["N"], text)
        assert (window.banner.isVisible(), window.view.isEnabled()) == (is_wrong, not is_wrong)
    assert window.view.results.report.before.loads == 64 * 64


def test_a_kernel_with_no_accesses_shows_empty_pictures(window, settling, spec):
    with settling():
        window.open(str(spec({"A": ("f64", [4])}, "pass")))
    assert not window.banner.isVisible()
    assert window.view.cause.text().startswith("No load or store ran, because the code has none.")
