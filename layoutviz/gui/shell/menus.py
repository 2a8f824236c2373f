"""The window's menus and their keys."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QMessageBox

from layoutviz import __version__
from layoutviz.gui.shell.docks import Docks
from layoutviz.gui.shell.preferences import Preferences
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.gui.widgets.controls import without_mnemonics
from layoutviz.gui.widgets.theme import THEMES
from layoutviz.readers.examples import EXAMPLE_PREFIX, examples
from layoutviz.study.live.document import Document
from layoutviz.study.live.snapshot import Results
from layoutviz.study.teaching.lessons import Lesson, lessons

_Key = QKeySequence.StandardKey
_OTHER_VIEWS = {"advice": "Advice", "sweep": "Sweep", "proof": "Proof"}


def _literal(text: str) -> str:
    """Escapes the text for a menu, where a tab would begin the column of keys."""
    return without_mnemonics(text).replace("\t", " ")


class Menus(QObject):
    """Builds the menus, and enables what is possible. `connect_commands` says what most of the entries do."""

    file_chosen = Signal(str)  # a recent file, a lesson or an example
    view_chosen = Signal(str)

    def __init__(self, bar: QMenuBar, docks: Docks, preferences: Preferences) -> None:
        super().__init__(bar)
        self._bar = bar
        self._docks, self._preferences = docks, preferences
        self.actions: dict[str, QAction] = {}  # by their text, without `&` and `…`
        self._needing_document: list[QAction] = []
        self._needing_results: list[QAction] = []
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._learn = bar.addMenu("&Learn")
        self._learn.aboutToShow.connect(self._list_lessons)
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "&Keys", "F1")
        self._add(help_menu, "&About")
        self.connect_commands({"Keys": self._show_keys, "About": self._show_about})

    def connect_commands(self, commands: Mapping[str, Callable[[], object]]) -> None:
        """Makes each entry, named as in `actions`, call its command with no arguments."""
        for name, command in commands.items():
            self.actions[name].triggered.connect(lambda _checked=False, command=command: command())

    def _add(self, menu: QMenu, text: str, keys: str | _Key = "", group: list[QAction] | None = None) -> QAction:
        action = self.actions[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, _Key) else [QKeySequence(keys)])
        if group is not None:
            group.append(action)
        return action

    def _fill_file(self, menu: QMenu) -> None:
        self._add(menu, "&Open…", _Key.Open)
        self._recent = menu.addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "Re&load", "F5", self._needing_document)
        self._add(menu, "&Close", "Ctrl+W", self._needing_document)
        menu.addSeparator()
        self._add(menu, "&Save", _Key.Save, self._needing_document)
        self._add(menu, "Save project &as…", "Ctrl+Shift+S", self._needing_document)
        self._add(menu, "Save &text as…")
        menu.addSeparator()
        self._add(menu, "Export &picture…", "Ctrl+E", self._needing_results)
        self._add(menu, "Export &figures as CSV…", "", self._needing_results)
        self._add(menu, "Export &HTML report…", "Ctrl+Shift+E", self._needing_results)
        menu.addSeparator()
        self._add(menu, "&Quit", "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        self._add(menu, "&Undo", _Key.Undo)
        self._add(menu, "&Redo", _Key.Redo)
        menu.addSeparator()
        self._add(menu, "&Find in code", _Key.Find, self._needing_document)
        self._add(menu, "Edit the &text", "Ctrl+T", self._needing_document)
        self._add(menu, "Edit the &caches…", "Ctrl+K", self._needing_results)
        self._add(menu, "Plu&gins…", "Ctrl+Shift+P")
        self._add(menu, "Reset &arguments and addresses", "", self._needing_document)
        menu.addSeparator()
        self._add(menu, "Copy command for this &screen", "Ctrl+Shift+C", self._needing_results)
        self._add(menu, "Copy command for the re&port", "", self._needing_results)

    def _fill_view(self, menu: QMenu) -> None:
        docks = self._docks
        commands: dict[str, Callable[[], object]] = {
            "Reset the layout": docks.reset,
            "Presentation": docks.toggle_presenting,
        }
        on_a_cpu = [name for name, picture in PICTURES.items() if not picture.needs_gpu]
        view_keys = {name: f"Ctrl+{number}" for number, name in enumerate(on_a_cpu[:9], 1)}
        titles = {name: picture.title for name, picture in PICTURES.items()} | _OTHER_VIEWS
        for name in dict.fromkeys([*on_a_cpu, *titles]):
            self._add(menu, titles[name], view_keys.get(name, ""), self._needing_results)
            commands[titles[name]] = partial(self.view_chosen.emit, name)
        menu.addSeparator()
        self._add(menu, "&Pin this result", "Ctrl+P", self._needing_results)
        for dock, keys in ((docks.controls, "F9"), (docks.editor, ""), (docks.lesson, ""), (docks.pinned, "")):
            action = self._add(menu, dock.windowTitle(), keys, self._needing_document)
            action.setCheckable(True)
            dock.toggleViewAction().toggled.connect(action.setChecked)
            commands[dock.windowTitle()] = partial(docks.toggle, dock)
        self._add(menu, "&Reset the layout")
        menu.addSeparator()
        theme_menu, theme_group = menu.addMenu("&Theme"), QActionGroup(self)
        for name in THEMES:
            action = theme_group.addAction(self._add(theme_menu, f"&{name.capitalize()}"))
            action.setCheckable(True)
            action.setChecked(name == self._preferences.theme)
            commands[name.capitalize()] = partial(docks.choose_theme, name)
        self._add(menu, "Pr&esentation", "F11").setCheckable(True)
        self.connect_commands(commands)

    def _list_recent(self) -> None:
        files = self._preferences.recent
        self._recent.clear()
        for file in files:
            self._recent.addAction(_literal(file), partial(self._choose_file, file))
        self._recent.addSeparator()
        self._recent.addAction("Clear the list", self._preferences.clear_recent).setEnabled(bool(files))

    def _list_lessons(self) -> None:
        self._learn.clear()
        self._learn.addSection("Lessons")
        for lesson in lessons():
            if isinstance(lesson, Lesson):
                self._learn.addAction(_literal(str(lesson.title)), partial(self._choose_file, lesson.name))
        self._learn.addSection("Examples")
        for example in examples():
            self._learn.addAction(example.title, partial(self._choose_file, EXAMPLE_PREFIX + example.name))

    def _choose_file(self, name: str) -> None:
        self.file_chosen.emit(name)

    def refresh(self, document: Document | None, results: Results | None, *, has_pinned: bool) -> None:
        """Enables the entries that are possible now, and names the edits that Undo and Redo would go over."""
        for action in self._needing_document:
            action.setEnabled(document is not None)
        for action in self._needing_results:
            action.setEnabled(results is not None)
        edits = (document.to_undo, document.to_redo) if document else (None, None)
        for name, what in zip(("Undo", "Redo"), edits, strict=True):
            self.actions[name].setEnabled(bool(what))
            self.actions[name].setText(f"&{name} {_literal(what or '')}".strip())
        is_gpu = bool(results and results.scene.target.gpu)
        for picture in PICTURES.values():
            self.actions[picture.title].setVisible(is_gpu or not picture.needs_gpu)
        self.actions["Save text as"].setEnabled(document is not None and document.text is not None)
        self.actions["Lesson"].setEnabled(self._docks.has_lesson)
        self.actions["Pinned"].setEnabled(document is not None and has_pinned)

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
