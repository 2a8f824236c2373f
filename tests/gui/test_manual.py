import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QTextCursor, QTextDocumentFragment, QTextTable
from PySide6.QtWidgets import QLabel, QWidget

from layoutviz.gui.results.tables import CountsTable
from layoutviz.gui.widgets.manual_page import ManualPage, fragments_of
from layoutviz.gui.widgets.manual_window import ManualWindow, show_manual
from layoutviz.gui.widgets.term_label import TermLabel
from layoutviz.manual.pages import manual_folder, page_names, page_text, sections_of
from support.driving import LEFT, press


def top_line(manual):
    return manual.page.document().findBlock(manual.page.top_position).text()


def click_link(qtbot, page, target):
    link = next(part for part in fragments_of(page.document()) if part.charFormat().anchorHref() == target)
    cursor = QTextCursor(page.document())
    cursor.setPosition(link.position() + 1)
    page.setTextCursor(cursor)
    qtbot.mouseClick(page.viewport(), LEFT, pos=page.cursorRect(cursor).center())


def test_each_link_and_picture_of_the_manual_leads_somewhere(qtbot):
    qtbot.addWidget(page := ManualPage())
    anchors, links, pictures = {}, [], set()
    for name in page_names():
        page.show_page(name)
        anchors[name] = list(page.headings)
        assert anchors[name] == [section.anchor for section in sections_of(name)]  # so the search finds its way too
        for style in (part.charFormat() for part in fragments_of(page.document())):
            if style.isImageFormat():
                pictures.add(style.toImageFormat().name())
            elif style.anchorHref() and not style.anchorHref().startswith("https:"):
                links.append((name, style.anchorHref()))
        tables = [frame for frame in page.document().rootFrame().childFrames() if isinstance(frame, QTextTable)]
        prose = re.sub(r"```.*?```", "", page_text(name), flags=re.DOTALL)
        assert len(tables) == len(re.findall(r"^\| ?---", prose, re.MULTILINE)), name
    broken = []
    for source, link in links:
        name, _, anchor = link.partition("#")
        if (name or source) not in anchors or (anchor and anchor not in anchors[name or source]):
            broken.append((source, link))
    assert links and broken == []
    assert pictures and [name for name in pictures if QImage(str(manual_folder() / name)).isNull()] == []


def test_f1_opens_the_manual_with_its_links_its_search_and_a_way_back(qtbot, window):
    press(window, "F1")
    manual = window.findChild(ManualWindow)
    assert manual.isVisible() and top_line(manual) == "The manual" and not manual.back.isEnabled()
    click_link(qtbot, manual.page, "time.md#huge-pages")
    assert manual.page.name == "time.md" and manual.page.textCursor().block().text() == "Huge pages"
    assert manual.page.viewport().rect().contains(manual.page.cursorRect())
    qtbot.keyClicks(manual.query, "conflict MISS")
    qtbot.keyClick(manual.query, Qt.Key.Key_Return)
    assert (manual.page.name, top_line(manual)) == ("glossary.md", "Conflict miss")
    assert {mark.cursor.selectedText().lower() for mark in manual.page.extraSelections()} == {"conflict", "miss"}
    qtbot.keyClicks(manual.query, "zzz")
    assert manual.message.text() == "Nothing was found."
    qtbot.mouseClick(manual.back, LEFT)
    assert manual.page.name == "time.md" and manual.page.verticalScrollBar().value() > 0
    qtbot.mouseClick(manual.back, LEFT)
    assert manual.page.name == "README.md" and not manual.back.isEnabled()
    assert show_manual(window, "sets-and-arrays.md") is manual
    assert manual.page.horizontalScrollBar().maximum() == 0  # its pictures are wider than the page


def test_a_term_explains_itself_and_opens_the_glossary(qtbot):
    qtbot.addWidget(holder := QWidget())
    label = TermLabel("Conflict misses are many.")
    label.setParent(holder)
    label.setAlignment(Qt.AlignmentFlag.AlignTop)
    holder.show()
    on_the_term = QPoint(20, label.fontMetrics().height() // 2)
    qtbot.mouseMove(label, on_the_term)
    qtbot.waitUntil(lambda: "pushed out of its full set" in label.toolTip())
    qtbot.mouseClick(label, LEFT, pos=on_the_term)
    assert top_line(holder.findChild(ManualWindow)) == "Conflict miss"


def test_each_heading_of_the_counts_has_its_definition(qtbot):
    qtbot.addWidget(table := CountsTable())
    headings = [table.horizontalHeaderItem(column) for column in range(1, table.columnCount())]
    assert all(heading.text()[:4] in heading.toolTip().partition(":")[0].lower() for heading in headings)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("It uses 2 of L1's 64 sets of 8 ways. They hold 16 lines, not 256 lines.", ["L1", "sets", "ways", "lines"]),
        ("A bank conflict makes lanes wait for a bank.", ["bank conflict", "lanes", "bank"]),
        ("set[i], `line`, p->stride, tile.bank, hit(x), my_page and miss.c", []),
        ("At line 12, set it on the way.", []),
        ("warp evicts hole", ["evicts"]),
        ('<b>x</b>  & <a href="set">\n<img src=x>', []),
    ],
)
def test_only_terms_are_linked_and_the_rest_stays_text(qtbot, text, terms):
    qtbot.addWidget(label := TermLabel())
    label.show_text(text, names=("warp", "hole"))
    assert list(label.linked_terms.values()) == terms
    assert QLabel.text(label).count("<a ") == len(terms)
    assert QTextDocumentFragment.fromHtml(QLabel.text(label)).toPlainText() == label.text() == text.replace("`", "")
