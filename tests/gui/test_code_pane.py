import pytest
from PySide6.QtCore import Qt

from layoutviz.gui.code.code_pane import CodePane
from layoutviz.gui.code.diff_view import DiffPanes, DiffSide
from layoutviz.gui.code.search_bar import SearchBar
from layoutviz.gui.code.syntax import ASSEMBLY, COMMENT, IR, Syntax
from layoutviz.gui.inputs.editor import Editor
from layoutviz.gui.widgets.theme import shade, theme


def coloured(pane, row):
    block = pane.document().findBlockByNumber(row)
    units = block.text().encode("utf-16-le")
    return [
        units[2 * span.start : 2 * (span.start + span.length)].decode("utf-16-le") for span in block.layout().formats()
    ]


def test_colours_follow_typing_and_scrolling_is_no_edit(qtbot):
    qtbot.addWidget(pane := CodePane())
    pane.setReadOnly(False)
    pane.set_syntax(Syntax("c", pane.lines))
    pane.show()
    qtbot.waitUntil(lambda: pane.is_coloured)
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
        qtbot.waitUntil(lambda: pane.is_coloured)
    assert coloured(pane, 150) == ["int"]
    assert [shading.cursor.blockNumber() for shading in pane.extraSelections()] == [150]
    pane.undo()
    assert pane.lines[0].startswith("for x")
    pane.setPlainText("\n" * 10_000)
    assert pane.gutter.width() > narrow


def editor_with(qtbot, text, file):
    qtbot.addWidget(editor := Editor())
    editor.show()
    editor.show_text(text, file)
    qtbot.waitUntil(lambda: editor.pane.is_coloured)
    return editor


@pytest.mark.parametrize(
    ("file", "text", "last_row"),
    [
        ("k.c", "/* a\nfor b */ int class = 1;", ["for b */", "int", "1"]),
        ("k.cpp", 'auto s = R"(a\nfor b)"; class c;', ['for b)"', "class"]),
        ("k.cu", "__global__ void k(float4 *global);", ["__global__", "void", "float4"]),
        ("k.hip", "__shared__ int t[2];", ["__shared__", "int", "2"]),
        ("k.cl", "kernel void k(__global uint *a);", ["kernel", "void", "__global", "uint"]),
        ("k.rs", "/* /* a */\nfn */ let b = 1;", ["fn */", "let", "1"]),
        ("k.f90", 's = "a&\n&do" ! if', ['&do"', "! if"]),
        ("k.f", "C do it", ["C do it"]),
        ("k.ll", "%for = add i32 %x, 1 ; ret", ["add", "i32", "1", "; ret"]),
        ("k.toml", '[kernel]\ncode = """\nfor i in range(4): # if', ["for", "in", "4", "# if"]),
        ("k.toml", "title = '''\nfor 4'''", ["for 4'''"]),
    ],
)
def test_the_editor_colours_each_language(qtbot, file, text, last_row):
    assert coloured(editor_with(qtbot, text, file).pane, text.count("\n")) == last_row


def test_a_comment_that_is_typed_colours_the_lines_far_below_in_either_theme(qtbot):
    editor = editor_with(qtbot, "\n" + "y;\n" * 1200 + "int z; */ int w;", "k.c")
    pane = editor.pane

    def last_row():
        pane.reveal([1201])
        qtbot.waitUntil(lambda: pane.is_coloured)
        return coloured(pane, 1201)

    assert last_row() == ["int", "int"]
    pane.go_to(0, 0)
    qtbot.keyClicks(pane, "/*")
    assert last_row() == ["int z; */", "int"]
    for name in ("dark", "light"):
        theme.apply(name)
        ranges = pane.document().lastBlock().layout().formats()
        assert ranges[0].format.foreground().color() == shade(COMMENT)


def test_each_back_ends_assembly_is_coloured_in_a_diff(qtbot):
    lines = {
        "  addq $-8, %rax  # a": ["addq", "$-8", "# a"],
        "  ldr d0, [x8, #8]  // b": ["ldr", "#8", "// b"],
        "  @%p1 bra $L__BB0_1;": ["bra", "$L__BB0_1"],
        "  s_nop 0  ; c": ["s_nop", "0", "; c"],
    }
    qtbot.addWidget(view := DiffPanes("Assembly", ASSEMBLY, 400))
    view.show()
    view.show_sides(DiffSide([None] * 4, [None] * 4), DiffSide(list(lines), [None] * 4), (), "")
    qtbot.waitUntil(lambda: view.after.is_coloured)
    assert [coloured(view.after, row) for row in range(4)] == list(lines.values())


def test_a_long_diff_opens_at_its_change_and_is_one_listing_or_two(qtbot):
    qtbot.addWidget(view := DiffPanes("IR", IR, 40))
    view.resize(1200, 300)
    view.show()
    numbers = range(1, 5001)
    old, new = ([f"%{n} = add i64 1, {2 + step * (n in (4000, 4001))}" for n in range(5000)] for step in (0, 1))
    view.show_sides(DiffSide(old, numbers), DiffSide(new, numbers), (), "")
    assert view.panes == [view.before, view.after]
    assert 4000 in view.after.rows_in_sight and 4000 in view.before.rows_in_sight
    qtbot.waitUntil(lambda: view.after.is_coloured, timeout=20_000)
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
