"""The window's menus and their keys."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from layoutviz import __version__
from layoutviz.gui.shell.docks import Docks
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.gui.widgets.controls import without_mnemonics
from layoutviz.gui.widgets.manual_window import show_manual
from layoutviz.gui.widgets.theme import THEMES
from layoutviz.manual.glossary import GLOSSARY
from layoutviz.readers.examples import EXAMPLE_PREFIX, examples
from layoutviz.study.live.document import Document
from layoutviz.study.live.snapshot import Results
from layoutviz.study.teaching.lessons import Lesson, lessons

_OTHER_VIEWS = {"sweep": "Sweep", "proof": "Proof"}
_BEFORE_RECENT = 2  # entries of the File menu


def _literal(text: str) -> str:
    """Escapes the text for a menu, where a tab would begin the column of keys."""
    return without_mnemonics(text).replace("\t", " ")


@dataclass(frozen=True)
class MenuEntry:
    """One command in a menu. It is enabled only while the window has what it `needs`."""

    text: str  # with `&` before its mnemonic
    command: Callable[[], object]
    keys: str | QKeySequence.StandardKey = ""
    needs: Literal["nothing", "document", "code", "results", "lesson"] = "nothing"


class Menus(QObject):
    """Builds the menus, and enables what is possible. In a list of entries, None is a separator."""

    def __init__(
        self,
        bar: QMenuBar,
        docks: Docks,
        preferences: Preferences,
        *,
        file: Sequence[MenuEntry | None],
        edit: Sequence[MenuEntry | None],
        pin: Callable[[], None],
        open_file: Callable[[str], None],
        turn_to: Callable[[str], None],
    ) -> None:
        super().__init__(bar)
        self._bar, self._open_file = bar, open_file
        self._docks, self._preferences = docks, preferences
        self.actions: dict[str, QAction] = {}  # by their text, without `&` and `…`
        self._needs: dict[QAction, str] = {}
        file_menu = bar.addMenu("&File")
        self._add(file_menu, *file[:_BEFORE_RECENT])
        self._recent = file_menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        self._add(file_menu, *file[_BEFORE_RECENT:])
        self._add(bar.addMenu("&Edit"), *edit)
        self._fill_view(bar.addMenu("&View"), turn_to, pin)
        self._learn = bar.addMenu("&Learn")
        self._learn.aboutToShow.connect(self._list_lessons)
        self._add(
            bar.addMenu("&Help"),
            MenuEntry("&Manual", partial(show_manual, bar), "F1"),
            MenuEntry("&Glossary", partial(show_manual, bar, GLOSSARY)),
            MenuEntry("&Keys", self._show_keys),
            MenuEntry("&About", self._show_about),
        )

    def _add(self, menu: QMenu, *entries: MenuEntry | None) -> None:
        for entry in entries:
            if entry:
                self._add_action(menu, entry)
            else:
                menu.addSeparator()

    def _add_action(self, menu: QMenu, entry: MenuEntry, *, is_checkable: bool = False) -> QAction:
        action = self.actions[entry.text.replace("&", "").rstrip("…")] = menu.addAction(entry.text)
        keys = entry.keys
        action.setShortcuts([QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys))
        action.setCheckable(is_checkable)
        action.triggered.connect(lambda: entry.command())
        self._needs[action] = entry.needs
        return action

    def _fill_view(self, menu: QMenu, turn_to: Callable[[str], None], pin: Callable[[], None]) -> None:
        docks = self._docks
        on_a_cpu = [name for name, picture in PICTURES.items() if picture.suits(None)] + ["sharing"]
        view_keys = {name: f"Ctrl+{number}" for number, name in enumerate(on_a_cpu[:9], 1)}
        titles = {name: picture.title for name, picture in PICTURES.items()} | _OTHER_VIEWS
        for name in dict.fromkeys([*on_a_cpu, *titles]):
            self._add(menu, MenuEntry(titles[name], partial(turn_to, name), view_keys.get(name, ""), "results"))
        self._add(menu, None, MenuEntry("&Pin this result", pin, "Ctrl+P", "results"))
        for dock, keys in ((docks.controls, "F9"), (docks.advice, "F8"), (docks.editor, ""), (docks.lesson, "")):
            entry = MenuEntry(dock.windowTitle(), partial(docks.toggle, dock), keys, "document")
            dock.toggleViewAction().toggled.connect(self._add_action(menu, entry, is_checkable=True).setChecked)
        self._add(menu, MenuEntry("&Reset the layout", docks.reset), None)
        theme_menu, theme_group = menu.addMenu("&Theme"), QActionGroup(self)
        for name in THEMES:
            entry = MenuEntry(f"&{name.capitalize()}", partial(docks.choose_theme, name))
            action = theme_group.addAction(self._add_action(theme_menu, entry, is_checkable=True))
            action.setChecked(name == self._preferences.theme)
        self._add_action(menu, MenuEntry("Pr&esentation", docks.toggle_presenting, "F11"), is_checkable=True)

    def _list_recent(self) -> None:
        files = self._preferences.recent
        self._recent.clear()
        for file in files:
            self._recent.addAction(_literal(file), partial(self._open_file, file))
        self._recent.addSeparator()
        self._recent.addAction("Clear the list", self._preferences.clear_recent).setEnabled(bool(files))

    def _list_lessons(self) -> None:
        self._learn.clear()
        self._learn.addSection("Lessons")
        for lesson in lessons():
            if isinstance(lesson, Lesson):
                self._learn.addAction(_literal(str(lesson.title)), partial(self._open_file, lesson.name))
        self._learn.addSection("Examples")
        for example in examples():
            self._learn.addAction(example.title, partial(self._open_file, EXAMPLE_PREFIX + example.name))

    def refresh(self, document: Document | None, results: Results | None, *, is_concealing: bool) -> None:
        """Enables the entries that are possible now, and names the edits that Undo and Redo would go over."""
        has = {"nothing": True, "document": document is not None, "results": results is not None}
        has["code"] = document is not None and document.is_code
        has["lesson"] = self._docks.has_lesson
        for action, needs in self._needs.items():
            action.setEnabled(has[needs])
        edits = (document.to_undo, document.to_redo) if document else (None, None)
        for name, what in zip(("Undo", "Redo"), edits, strict=True):
            self.actions[name].setEnabled(bool(what))
            self.actions[name].setText(f"&{name} {_literal(what or '')}".strip())
        for picture in PICTURES.values():
            self.actions[picture.title].setVisible(picture.suits(results.scene if results else None))
        for name in ("Save text as", "Edit the text"):
            self.actions[name].setEnabled(document is not None and document.text is not None)
        self.actions["Data and limits"].setEnabled(document is not None and not document.is_capture)
        self.actions["Lesson"].setEnabled(self._docks.has_lesson)
        self.actions["Try this"].setEnabled(document is not None and not is_concealing)

    def _tell(self, title: str, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Close, self._bar.window())
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _show_keys(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        keys = {name: action.shortcut().toString(native) for name, action in self.actions.items()}
        rows = "".join(f"<tr><td>{key}&nbsp;&nbsp;<td>{name}" for name, key in keys.items() if key)
        self._tell("Keys", f"<table>{rows}")

    def _show_about(self) -> None:
        self._tell("About", f"layoutviz {__version__}\nShows why a memory layout is slow, and what fixes it.")
