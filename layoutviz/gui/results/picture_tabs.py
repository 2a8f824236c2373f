"""The tabs of the views, a group at a time, and the tab that can set a picture beside an earlier one."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QButtonGroup, QSizePolicy, QTabWidget, QToolButton, QWidget

from layoutviz.gui.drawing.plotting import Figure
from layoutviz.gui.views.page import Page
from layoutviz.gui.views.pictures import Picture
from layoutviz.gui.widgets.controls import NO_MARGINS, column_of, plain_label, row_of, widget_with
from layoutviz.study.views.viewpoint import Scene

_SMALLEST = 420, 270  # pixels


class PagePair(QWidget):
    """A picture's page, with room on its left for that of a baseline. One row of controls serves both."""

    hovered = Signal(str)

    def __init__(self, picture: Picture) -> None:
        super().__init__()
        self._picture = picture
        self.page = picture.page()
        self.earlier: Page[Figure] | None = None  # made when it is first needed
        self.page.figure.hovered.connect(self.hovered)
        self._row = row_of((self.page, 1), spacing=0)
        self.setLayout(column_of(self.page.controls, self._row, margins=NO_MARGINS, spacing=0))

    def fill(self, scene: Scene, earlier_scene: Scene | None) -> None:
        self.page.fill(scene)
        if earlier_scene:
            earlier = self.earlier or self._add_earlier()
            earlier.fill(earlier_scene)
            earlier.controls.hide()
            self.page.share_scale(earlier)
        if self.earlier:
            self.earlier.setVisible(earlier_scene is not None)

    def _add_earlier(self) -> Page[Figure]:
        self.earlier = self._picture.page()
        self.earlier.edited.connect(self.page.edited)  # so that the two zoom and scroll together
        self.earlier.figure.hovered.connect(self.hovered)
        self._row.insertWidget(0, self.earlier, 1)
        for page in (self.earlier, self.page):  # they get equal widths, whatever they hold
            page.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        return self.earlier

    @property
    def figures(self) -> list[Figure]:
        """The figures that it shows, from left to right."""
        pages = [self.earlier, self.page] if self.earlier and not self.earlier.isHidden() else [self.page]
        return [page.figure for page in pages]


@dataclass(frozen=True)
class ViewTab:
    widget: QWidget
    title: str
    group: str


class _GroupButton(QToolButton):
    """A flat button that takes the colour of a selection while it is checked."""

    def __init__(self, title: str) -> None:
        super().__init__(autoRaise=True)
        self.setText(title)
        self.setAccessibleName(f"{title} views")
        self.setCheckable(True)
        self.toggled.connect(self._colour)

    def _colour(self, is_checked: bool) -> None:
        palette, usual, role = QPalette(), QApplication.palette(), QPalette.ColorRole
        if is_checked:
            palette.setColor(role.Button, usual.color(role.Highlight))
            for text in (role.ButtonText, role.WindowText):
                palette.setColor(text, usual.color(role.HighlightedText))
        self.setPalette(palette)


class GroupedTabs(QTabWidget):
    """Has a button for each group, and shows only the tabs of the group in front, so that all of them fit."""

    turned = Signal()  # to another tab
    clicked = Signal()  # on a tab or a group, even on the one in front

    def __init__(self, tabs: Mapping[str, ViewTab], first: str) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName("Pictures")
        self.setMinimumSize(*_SMALLEST)
        self._tabs = tabs
        self._offered: Collection[str] = tabs.keys()
        self._last_in_group: dict[str, str] = {}
        self.group_buttons: dict[str, QToolButton] = {}
        exclusive = QButtonGroup(self)
        for tab in tabs.values():
            self.addTab(tab.widget, tab.title)
            if tab.group not in self.group_buttons:
                button = self.group_buttons[tab.group] = _GroupButton(tab.group)
                button.clicked.connect(partial(self._turn_to_group, tab.group))
                exclusive.addButton(button)
        buttons = row_of(*self.group_buttons.values(), plain_label("  ▸"), margins=(0, 0, 8, 2), spacing=0)
        self.setCornerWidget(widget_with(buttons), Qt.Corner.TopLeftCorner)
        self.turn_to(first)
        self.currentChanged.connect(self.turned)
        self.tabBarClicked.connect(self.clicked)

    @property
    def front(self) -> str:
        """The name of the tab in front."""
        return list(self._tabs)[self.currentIndex()]

    def offer(self, names: Collection[str]) -> None:
        """Leaves out the tabs that are not named, and the groups that have none of them."""
        self._offered = names
        self.turn_to(self.front)

    def turn_to(self, name: str) -> None:
        old, group = self.front, self._tabs[name].group
        self._last_in_group[self._tabs[old].group] = old
        with QSignalBlocker(self):  # showing or hiding a tab can turn to another
            self.setTabVisible(self.indexOf(self._tabs[name].widget), True)
            self.setCurrentWidget(self._tabs[name].widget)
            for index, (other, tab) in enumerate(self._tabs.items()):
                self.setTabVisible(index, other == name or (tab.group == group and other in self._offered))
            self.setCurrentWidget(self._tabs[name].widget)
        for title, button in self.group_buttons.items():
            button.setVisible(bool(self._names_in(title)))
        self.group_buttons[group].setChecked(True)
        if name != old:
            self.turned.emit()

    def _names_in(self, group: str) -> list[str]:
        return [name for name, tab in self._tabs.items() if tab.group == group and name in self._offered]

    def _turn_to_group(self, group: str) -> None:
        self.clicked.emit()
        names, last = self._names_in(group), self._last_in_group.get(group, "")
        if self.front not in names:
            self.turn_to(last if last in names else names[0])
