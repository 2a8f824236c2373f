from PySide6.QtCore import Qt

from layoutviz.gui.code.code_pane import IR, SOURCE, CodePane
from layoutviz.gui.code.diff_view import DiffPanes, DiffSide
from layoutviz.gui.code.search_bar import SearchBar


def coloured(pane, row):
    block = pane.document().findBlockByNumber(row)
    units = block.text().encode("utf-16-le")
    return [
        units[2 * span.start : 2 * (span.start + span.length)].decode("utf-16-le") for span in block.layout().formats()
    ]


def test_colours_follow_typing_and_scrolling_is_no_edit(qtbot):
    qtbot.addWidget(pane := CodePane())
    pane.setReadOnly(False)
    pane.set_language(SOURCE)
    pane.show()
    pane.setPlainText('x = "😀" + 12\n' + "int y;\n" * 200)
    narrow = pane.gutter.width()
    assert coloured(pane, 0) == ['"😀"', "12"]
    qtbot.keyClicks(pane, "for ")
    assert coloured(pane, 0) == ["for", '"😀"', "12"]
    qtbot.keyClick(pane, Qt.Key.Key_Home)
    qtbot.keyClick(pane, Qt.Key.Key_Return)
    assert [coloured(pane, row) for row in range(2)] == [[], ["for", '"😀"', "12"]]
    with qtbot.assertNotEmitted(pane.textChanged):
        pane.reveal([150])
        pane.set_backgrounds({150: "#ffeeee"})
    assert coloured(pane, 150) == ["int"]
    assert [shading.cursor.blockNumber() for shading in pane.extraSelections()] == [150]
    pane.undo()
    assert pane.lines[0].startswith("for x")
    pane.setPlainText("\n" * 10_000)
    assert pane.gutter.width() > narrow


def test_a_long_diff_opens_at_its_change_and_is_one_listing_or_two(qtbot):
    qtbot.addWidget(view := DiffPanes("IR", IR, 40))
    view.resize(1200, 300)
    view.show()
    numbers = range(1, 5001)
    old, new = ([f"%{n} = add i64 1, {2 + step * (n in (4000, 4001))}" for n in range(5000)] for step in (0, 1))
    view.show_sides(DiffSide(old, numbers), DiffSide(new, numbers), (), "")
    assert view.panes == [view.before, view.after]
    assert 4000 in view.after.rows_in_sight and 4000 in view.before.rows_in_sight
    assert [bool(coloured(view.after, row)) for row in (2000, 4000)] == [False, True]

    qtbot.addWidget(bar := SearchBar(lambda: view.panes))
    view.refilled.connect(bar.refresh)
    bar.open()
    qtbot.keyClicks(bar.field, "%400 ")
    assert bar.count.text() == "1 of 2" and 400 in view.after.rows_in_sight
    view.resize(400, 300)
    assert view.panes == [view.after] and 400 in view.after.rows_in_sight
    assert bar.count.text() == "1 of 1"
    assert [line[:7] for line in view.after.lines[3999:4005]] == [
        "  %3999",
        "− %4000",
        "− %4001",
        "+ %4000",
        "+ %4001",
        "  %4002",
    ]
