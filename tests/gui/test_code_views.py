import shutil
import subprocess
from collections import Counter
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QTextCursor

from layoutviz.gui.results.results_view import ResultsView
from layoutviz.gui.widgets.theme import scaled, theme
from layoutviz.readers.compiler import find_clang
from layoutviz.study.live.snapshot import Request
from layoutviz.study.projects.pass_rows import PassRow
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.code.assembly import AssemblyJob
from support.driving import click_view
from support.plain_cache import run_plainly

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
PAD = PassRow("padding", True, {"pad": "8"})


@pytest.fixture
def view(qapp):
    """Without a window or a worker: its edits are answered at once."""
    made, session = ResultsView(), Session()

    def ask(request):
        made.request = replace(request, picture=made.picture_source)
        snapshot = made.request.run(session)
        assert snapshot.results, snapshot.error
        made.show_results(snapshot.results)
        while made.backlog.fill_one_in_sight():  # as its timer would
            pass

    made.ask = ask
    made.view_edited.connect(lambda name, value: ask(replace(made.request, **{name: value})))
    made.below.assembly.runner.start = lambda jobs: made.below.assembly.runner.answered.emit(
        AssemblyJob.run(jobs[0], session)
    )
    made.below.turn_to("ir")
    made.resize(1050, 700)
    made.show()
    made.activateWindow()
    yield made
    made.stop()
    made.close()
    made.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def turn_to(qtbot, tabs, title):
    bar = tabs.tabBar()
    index = next(index for index in range(bar.count()) if bar.tabText(index).startswith(title))
    qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
    assert tabs.currentIndex() == index


def row_with(pane, *words):
    return next(row for row, line in enumerate(pane.lines) if all(word in line for word in words))


def click_line(qtbot, pane, row):
    pane.reveal([row])
    y = pane.cursorRect(QTextCursor(pane.document().findBlockByNumber(row))).center().y()
    qtbot.mouseClick(pane.viewport(), LEFT, pos=QPoint(30, y))


def click_row(qtbot, table, row):
    index = table.model().index(row, 0)
    table.scrollTo(index)
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())


def picked_text(pane):
    assert set(pane.picked_rows) & set(pane.rows_in_sight)
    return [pane.lines[row] for row in pane.picked_rows]


def choose(qtbot, box, text):
    assert box.isVisible()
    while box.currentText() != text:
        qtbot.keyClick(box, Key.Key_Down if box.findText(text) > box.currentIndex() else Key.Key_Up)


def plain_misses(results, side, size):
    """Of the transpose's load and store."""
    a, b = side.objects
    accesses = [
        (array.address + 8 * (row * array.shape[1] + column), 8, array is b, array.name)
        for i in range(size)
        for j in range(size)
        for array, row, column in ((a, i, j), (b, j, i))
    ]
    misses = Counter()
    for (site, _, _), count in run_plainly(accesses, results.scene.target.caches[:1])[0].by_cause.items():
        misses[site] += count
    return misses["A"], misses["B"]


def test_the_gutters_have_the_misses_of_a_plain_simulator_for_each_stage(qtbot, view):
    view.resize(520, 700)  # too narrow for two panes
    settings = Settings("example:transpose", args={"N": 64}, caches=("8K:4:64",))
    view.ask(Request(settings, (PassRow("gep-lowering", True), PAD, PassRow("lsr", True))))
    report, pane = view.results.report, view.below.diff.after
    before, after = (plain_misses(view.results, side, 64) for side in (report.before, report.after))
    assert before[1] > 4 * after[1]

    def figures(side):
        counts = pane.gutter.columns[0].sides[side]
        assert ["load" in pane.lines[row] or "store" in pane.lines[row] for row in counts] == [True, True]
        return tuple(counts[row] for row in sorted(counts))

    assert (figures(0), figures(-1)) == (before, after)
    for choice, old, new in (
        ("1. gep-lowering", before, before),
        ("2. padding", before, after),
        ("3. lsr", after, after),
    ):
        choose(qtbot, view.below.diff.stages, choice)
        assert (figures(0), figures(-1)) == (old, new)
        assert ("lsr.iv" in pane.toPlainText()) == (choice == "3. lsr")
    view.resize(2400, 700)
    qtbot.waitUntil(view.below.diff.before.isVisible)
    assert view.below.diff.before.viewport().y() == pane.viewport().y()
    assert [sorted(pane.gutter.columns[0].sides[0].values()) for pane in view.below.diff.panes] == [sorted(after)] * 2
    view.resize(520, 700)
    view.ask(replace(view.request, rows=(PAD,)))
    assert not view.below.diff.stages.isVisible() and (figures(0), figures(-1)) == (before, after)

    while view.backlog.catch_up():  # as the window does when it is idle
        pass
    turn_to(qtbot, view.below.tabs, "Source")
    row = row_with(view.below.source, "B[j, i] = A[i, j]")
    assert view.below.source.gutter.numbers[row] == 15 and row in view.below.source.rows_in_sight
    assert view.below.source.gutter.describe(row) == f"L1 misses: {sum(before):,} before, {sum(after):,} after"
    turn_to(qtbot, view.below.tabs, "Assembly")
    pane = view.below.assembly.after
    for counts, total in zip(pane.gutter.columns[0].sides, (before, after), strict=True):
        ((row, count),) = counts.items()
        assert (count, pane.gutter.numbers[row]) == (sum(total), 15) and "mov" in pane.lines[row]


def test_what_is_picked_in_one_view_shows_in_all(qtbot, view):
    view.ask(Request(Settings("example:transpose", args={"N": 128}), (PAD,)))
    told = {}
    for name, page in view.pages.items():
        page.highlight = lambda selection, name=name: told.update({name: selection})
    click_line(qtbot, view.below.diff.after, row_with(view.below.diff.after, "store"))
    store = view.selection
    assert view.picked_bar.words.text() == "Picked: store B[j, i] (line 15)" and told == {"sets": store}
    click_view(view, "graph")
    assert told["graph"] == store
    turn_to(qtbot, view.below.tabs, "Source")
    assert [line.strip() for line in picked_text(view.below.source)] == ["B[j, i] = A[i, j]"]
    turn_to(qtbot, view.below.tabs, "Accesses")
    assert [view.below.accesses.item(row, 0).text() for row in view.below.accesses.picker.picked_rows] == [
        "B[j, i]"
    ] * 2
    turn_to(qtbot, view.below.tabs, "Remarks")
    assert ["B[128]" in view.below.remarks.item(row).text() for row in view.below.remarks.picker.picked_rows] == [True]

    click_row(qtbot, view.below.remarks, 0)
    assert view.picked_bar.words.text() == "Picked: load A[i, j] (line 15)"
    turn_to(qtbot, view.below.tabs, "IR")
    assert all("load" in line for line in picked_text(view.below.diff.after))
    qtbot.keyClick(view.below.remarks, Key.Key_Down)
    qtbot.keyClick(view.below.remarks, Key.Key_Return)
    assert view.selection == store
    qtbot.keyClick(view.below.remarks, Key.Key_Escape)
    assert not view.selection and not view.below.diff.after.picked_rows and not told["graph"]

    turn_to(qtbot, view.below.tabs, "Findings")
    click_row(qtbot, view.below.findings, 0)
    assert view.selection == store
    turn_to(qtbot, view.below.tabs, "Assembly")
    assert {view.below.assembly.after.gutter.numbers[row] for row in view.below.assembly.after.picked_rows} == {15}
    click_line(qtbot, view.below.assembly.after, view.below.assembly.after.picked_rows[0])
    assert view.selection > store
    qtbot.keyClick(view.below.assembly.after, Key.Key_Return)  # once more clears it
    assert not view.selection
    view.pages["graph"].picked.emit(store)
    qtbot.mouseClick(view.picked_bar.button, LEFT)
    assert not view.selection and view.picked_bar.hint.isVisible()

    view.select(store)
    view.ask(replace(view.request, rows=()))
    assert view.selection == store
    view.ask(Request(Settings("example:gpu-transpose", args={"N": 32}), (PassRow("padding", True, {"pad.tile": "1"}),)))
    assert not view.selection
    turn_to(qtbot, view.below.tabs, "Source")
    # 32 warps each read a column of the tile, which takes 32 wavefronts for one.
    assert f"excess wavefronts: {32 * 31} before, 0 after" in view.below.source.gutter.describe(
        row_with(view.below.source, "= tile[")
    )


def test_search_counts_steps_and_closes_before_the_selection_clears(qtbot, view):
    view.ask(Request(Settings("example:transpose", args={"N": 16})))
    view.select(frozenset([0]))
    bar, pane = view.below.search, view.below.diff.after
    view.find()
    qtbot.keyClicks(bar.field, "getelementptr")
    total = pane.toPlainText().count("getelementptr")
    first = bar.count.text()
    assert total > 1 and first.endswith(f" of {total}")
    qtbot.keyClick(bar.field, Key.Key_Return)
    assert bar.count.text() != first and "getelementptr" in pane.textCursor().block().text()
    assert pane.textCursor().blockNumber() in pane.rows_in_sight
    qtbot.keyClick(bar.field, Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert bar.count.text() == first
    turn_to(qtbot, view.below.tabs, "Source")
    assert bar.count.text() == "no match"
    bar.field.clear()
    qtbot.keyClicks(bar.field, "range(n")
    assert bar.count.text().endswith(" of 2")
    qtbot.keyClick(bar.field, Key.Key_Escape)
    assert not bar.isVisible() and view.selection


def test_code_from_two_files_has_a_chooser_that_follows_the_selection(qtbot, view, write):
    header = write("get.h", "\n\n__attribute__((noinline)) float get(const float *p, long i) { return p[16 * i]; }\n")
    source = write(
        "k.c",
        '#include "get.h"\nvoid k(float *restrict a, const float *b) {\n for (long i = 0; i < 64; i++) a[i] = get(b, i);\n}\n',
    )
    clang = shutil.which("clang") or pytest.skip("needs clang itself")
    subprocess.run([clang, "-O1", "-g", "-S", "-emit-llvm", source.name], cwd=source.parent, check=True)
    view.ask(Request(Settings(str(source.with_suffix(".ll")), function="k")))
    turn_to(qtbot, view.below.tabs, "Source")
    pane = view.below.source
    assert (pane.files.currentText(), pane.gutter.columns[0].sides) == ("get.h", ({2: 64},))
    turn_to(qtbot, view.below.tabs, "Accesses")
    click_row(qtbot, view.below.accesses, 1)
    assert (pane.files.currentText(), pane.gutter.columns[0].sides) == ("k.c", ({2: 4},))
    assert "a[i] = get" in picked_text(pane)[0]
    turn_to(qtbot, view.below.tabs, "Assembly")  # both are on a line 3
    assert sorted(view.below.assembly.after.gutter.columns[0].sides[0].values()) == [4, 64]
    turn_to(qtbot, view.below.tabs, "Source")
    choose(qtbot, pane.files, "get.h")
    header.unlink()
    view.ask(view.request)
    assert "was not found" in pane.title.text() and pane.lines[0].startswith("load b")
    assert (pane.gutter.numbers, pane.gutter.columns[0].sides) == ([3], ({0: 64},))


def test_it_follows_the_theme_fits_a_narrow_window_and_presents(qtbot, qapp, view):
    view.ask(Request(Settings("example:gpu-transpose", args={"N": 32}), (PassRow("lsr", True),)))
    view.choose_view("details")
    view.ask(view.request)
    view.below.turn_to("counts")
    exhibit = view.pages["details"].panes[0].table
    heights = (
        view.below.counts.rowHeight(0),
        view.below.diff.after.fontMetrics().height(),
        view.below.counts.horizontalHeader().height(),
    )
    palette = qapp.palette()
    try:
        theme.apply("dark", is_large=True)
        view.setFont(scaled(qapp.font(), theme.zoom))
        view.resize(700, 700)
        qtbot.waitUntil(lambda: view.below.counts.horizontalHeader().height() > heights[2])
        assert view.width() == 700 > view.minimumSizeHint().width()
        assert view.below.counts.rowHeight(0) > heights[0] and view.below.diff.after.fontMetrics().height() > heights[1]
        for widget in (view.below.diff.after, view.below.counts, exhibit):
            image = widget.grab().toImage()
            spots = [(x, y) for x in range(0, image.width(), 7) for y in range(0, image.height(), 7)]
            assert sum(image.pixelColor(*spot).lightness() > 128 for spot in spots) < len(spots) / 5
    finally:
        theme.apply("light")
        qapp.setPalette(palette)

    for name in ("proof", "sweep", "banks"):
        view.choose_view(name)
        assert view.view_name == name
    state, height = view.splitter_state(), view.pictures.height()
    view.set_picture_alone(True)
    qtbot.waitUntil(lambda: view.pictures.height() > height + 100)
    assert not view.below.isVisible() and view.splitter_state() == state
    view.set_picture_alone(False)
    view.restore_splitter(b"not a state")
    assert view.below.isVisible() and view.splitter_state() == state


@pytest.mark.skipif(not find_clang(), reason="needs clang")
def test_a_picked_access_turns_the_source_to_its_file_however_many_there_are(qtbot, view, write):
    numbers = range(30)
    for number in numbers:
        write(
            f"part{number}.h",
            "\n" * number + f"__attribute__((noinline)) void f{number}(int *p) {{ p[{number}] = 1; }}",
        )
    includes = "".join(f'#include "part{number}.h"\n' for number in numbers)
    calls = "".join(f"f{number}(p);" for number in numbers)
    settings = Settings(str(write("k.c", f"{includes}void all(int *p) {{ {calls} }}")), function="all")
    view.ask(Request(settings))
    pane = view.below.source
    turn_to(qtbot, view.below.tabs, "Source")
    for site in Session().evaluate(settings).report().before.sites:
        view.select(site.selection)
        assert pane.files.currentText() == site.label.file_label
        (text,) = picked_text(pane)
        assert site.label.text in text
