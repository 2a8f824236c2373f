"""The manual, in a window of its own: a list of its pages, a search, and a way back."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QSplitter, QWidget

from layoutviz.gui.widgets.controls import NO_MARGINS, column_of, row_of, show_or_hide, tool_button, widget_with
from layoutviz.gui.widgets.manual_page import ManualPage
from layoutviz.gui.widgets.palette import WORSE
from layoutviz.gui.widgets.theme import InkLabel, theme
from layoutviz.manual.pages import FIRST_PAGE, page_names, search, title_of

_SIZE = QSize(1040, 700)
_LIST_WIDTH = 240
_SHORTEST_QUERY = 2  # letters
_PLACE = Qt.ItemDataRole.UserRole
_Visit = tuple[str, int]  # a page, and the position in its text that was at the top


def show_manual(widget: QWidget, place: str = "") -> ManualWindow:
    """Opens the manual of the widget's window at a place such as `glossary.md#set`, or else where it was left."""
    window = widget.window()
    manual = window.findChild(ManualWindow) or ManualWindow(window)
    manual.show()
    manual.raise_()
    manual.activateWindow()
    if place or not manual.page.name:
        manual.go_to(place or FIRST_PAGE)
    return manual


class ManualWindow(QDialog):
    """The list on the left holds the pages, or during a search the sections that were found."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("layoutviz manual")
        self._earlier: list[_Visit] = []
        self._later: list[_Visit] = []
        self.page, self.places = ManualPage(), QListWidget()
        self.places.setWordWrap(True)
        self.places.setAccessibleName("Pages")
        self.places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.places.setSpacing(1)
        self.query = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.query.setAccessibleName("Search the manual")
        self.back = tool_button("←", name="Back", tip="Back (Alt+Left)")
        self.forward = tool_button("→", name="Forward", tip="Forward (Alt+Right)")
        self.message = InkLabel(ink=WORSE, wrap=True)
        self._lay_out()
        self._connect()
        self._list_places()

    def _lay_out(self) -> None:
        controls = row_of(self.back, self.forward, (self.query, 1), spacing=2)
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(widget_with(column_of(controls, self.message, (self.places, 1), margins=NO_MARGINS)))
        halves.addWidget(self.page)
        halves.setStretchFactor(1, 1)
        halves.setSizes([_LIST_WIDTH, _SIZE.width() - _LIST_WIDTH])
        self.setLayout(column_of(halves, margins=(6, 6, 6, 6)))
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))

    def _connect(self) -> None:
        self.page.anchorClicked.connect(self._follow_link)
        self.places.itemClicked.connect(self._open_item)
        self.places.itemActivated.connect(self._open_item)
        self.query.textChanged.connect(self._list_places)
        self.query.returnPressed.connect(self._open_next_item)
        self.back.clicked.connect(self._go_back)
        self.forward.clicked.connect(self._go_forward)
        keys = QKeySequence.StandardKey
        QShortcut(keys.Back, self, self._go_back)
        QShortcut(keys.Forward, self, self._go_forward)
        QShortcut(keys.Find, self, self._begin_search)
        theme.changed.connect(self._restyle)

    # Moving about

    @property
    def _here(self) -> _Visit:
        return self.page.name, self.page.top_position

    def go_to(self, place: str) -> None:
        """Goes to a place as a link names it: a page, an anchor after `#`, or both."""
        name, _, anchor = place.partition("#")
        left = self._here
        try:
            self._turn_to(name or self.page.name)
        except (OSError, UnicodeError):
            show_or_hide(self.message, f"{name} is not a page of the manual.")
            return
        position = self.page.headings.get(anchor, 0)
        self.page.scroll_to(position)
        if left[0] and left != self._here:
            self._earlier.append(left)
            self._later.clear()
        self._show_state()

    def _turn_to(self, name: str) -> None:
        if name != self.page.name:
            self.page.show_page(name)

    def _follow_link(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
        else:
            self.go_to(link.toString())

    def _go_back(self) -> None:
        self._revisit(self._earlier, self._later)

    def _go_forward(self) -> None:
        self._revisit(self._later, self._earlier)

    def _revisit(self, ahead: list[_Visit], behind: list[_Visit]) -> None:
        if ahead:
            behind.append(self._here)
            name, position = ahead.pop()
            self._turn_to(name)
            self.page.scroll_to(position)
            self._show_state()

    def _restyle(self) -> None:
        name, position = self._here
        if name:
            self.page.show_page(name)
            self.page.scroll_to(position)
            self._show_state()

    def _show_state(self) -> None:
        self.back.setEnabled(bool(self._earlier))
        self.forward.setEnabled(bool(self._later))
        self.page.mark(self._words)
        show_or_hide(self.message, "" if self.places.count() else "Nothing was found.")
        if not self._words and self.page.name in (names := page_names()):
            self.places.setCurrentRow(names.index(self.page.name))

    # The list

    @property
    def _words(self) -> list[str]:
        """The words that are searched for."""
        query = self.query.text().strip()
        return query.split() if len(query) >= _SHORTEST_QUERY else []

    def _begin_search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _list_places(self) -> None:
        self.places.clear()
        if self._words:
            for section in search(self.query.text()):
                title = section.heading if section.depth == 1 else f"{title_of(section.page)}: {section.heading}"
                QListWidgetItem(title, self.places).setData(_PLACE, section.place)
        else:
            for name in page_names():
                QListWidgetItem(title_of(name), self.places).setData(_PLACE, name)
        self._show_state()

    def _open_item(self, item: QListWidgetItem) -> None:
        self.go_to(item.data(_PLACE))

    def _open_next_item(self) -> None:
        if self._words and self.places.count():
            self.places.setCurrentRow((self.places.currentRow() + 1) % self.places.count())
            self._open_item(self.places.currentItem())
