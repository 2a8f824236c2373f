"""The window's menus and their keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QDockWidget, QMenu, QMessageBox

from layoutviz import __version__
from layoutviz.gui.views.pictures import PICTURES
from layoutviz.gui.widgets.theme import THEMES
from layoutviz.readers.examples import EXAMPLE_PREFIX, examples
from layoutviz.study.teaching.lessons import Lesson, lessons

if TYPE_CHECKING:
    from layoutviz.gui.window import MainWindow

_Key = QKeySequence.StandardKey
_OTHER_VIEWS = {"advice": "Advice", "sweep": "Sweep", "proof": "Proof"}


def _literal(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")


class Menus(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self.actions = window, dict[str, QAction]()  # by their text, without marks
        self._of_work: list[QAction] = []
        self._of_results: list[QAction] = []
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"))
        self._learning = bar.addMenu("&Learn")
        self._learning.aboutToShow.connect(self._list_lessons)
        help_menu = bar.addMenu("&Help")
        self._add(help_menu, "&Keys", "F1", self._show_keys)
        self._add(help_menu, "&About", "", self._show_about)

    def _add(
        self, menu: QMenu, text: str, keys: str | _Key, work: Callable[[], object], among: list[QAction] | None = None
    ) -> QAction:
        action = self.actions[text.replace("&", "").rstrip("…")] = menu.addAction(text)
        action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, _Key) else [QKeySequence(keys)])
        action.triggered.connect(lambda: work())
        if among is not None:
            among.append(action)
        return action

    def _fill_file(self, menu: QMenu) -> None:
        window, add, keeping, sharing = (
            self._window,
            partial(self._add, menu),
            self._window.keeping,
            self._window.sharing,
        )
        add("&Open…", _Key.Open, keeping.ask_for_file)
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        add("Re&load", "F5", keeping.reload, self._of_work)
        add("&Close", "Ctrl+W", window.go_to_start, self._of_work)
        menu.addSeparator()
        add("&Save", _Key.Save, keeping.save, self._of_work)
        add("Save project &as…", "Ctrl+Shift+S", keeping.save_project_as, self._of_work)
        add("Save &text as…", "", keeping.save_text_as, self._of_work)
        menu.addSeparator()
        add("Export &picture…", "Ctrl+E", sharing.save_picture, self._of_results)
        add("Export &figures as CSV…", "", sharing.save_table, self._of_results)
        add("Export &HTML report…", "Ctrl+Shift+E", sharing.save_report, self._of_results)
        menu.addSeparator()
        add("&Quit", "Ctrl+Q", window.close)

    def _fill_edit(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        add("&Undo", _Key.Undo, partial(window.go, -1))
        add("&Redo", _Key.Redo, partial(window.go, 1))
        menu.addSeparator()
        add("&Find in code", _Key.Find, window.find_in_code, self._of_work)
        add("Edit the &text", "Ctrl+T", window.show_editor, self._of_work)
        add("Edit the &caches…", "Ctrl+K", window.show_cache_editor, self._of_results)
        add("Plu&gins…", "Ctrl+Shift+P", window.plugins.reveal)
        reset = partial(window.edit_settings, "resetting", function=None, args={}, place={})
        add("Reset &arguments and addresses", "", reset, self._of_work)
        menu.addSeparator()
        add("Copy command for this &screen", "Ctrl+Shift+C", partial(window.sharing.copy_command, ""), self._of_results)
        add("Copy command for the re&port", "", partial(window.sharing.copy_command, "report"), self._of_results)

    def _fill_view(self, menu: QMenu) -> None:
        window, docks, add = self._window, self._window.docks, partial(self._add, menu)
        on_a_cpu = [name for name, picture in PICTURES.items() if not picture.needs_gpu]
        titles = {name: picture.title for name, picture in PICTURES.items()} | _OTHER_VIEWS
        self._views = {}
        for name in dict.fromkeys([*on_a_cpu, *titles]):
            keys = f"Ctrl+{on_a_cpu.index(name) + 1}" if name in on_a_cpu[:9] else ""
            self._views[name] = add(titles[name], keys, partial(window.turn_to, name), self._of_results)
        menu.addSeparator()
        add("&Pin this result", "Ctrl+P", window.pin, self._of_results)
        self._panels: dict[QDockWidget, QAction] = {}
        for dock, keys in ((docks.controls, "F9"), (docks.editor, ""), (docks.lesson, ""), (docks.pinned, "")):
            action = self._panels[dock] = add(dock.windowTitle(), keys, partial(self._toggle, dock), self._of_work)
            action.setCheckable(True)
            dock.toggleViewAction().toggled.connect(action.setChecked)
        add("&Reset the layout", "", docks.reset)
        menu.addSeparator()
        themes, group = menu.addMenu("&Theme"), QActionGroup(self)
        for name in THEMES:
            action = group.addAction(self._add(themes, f"&{name.capitalize()}", "", partial(docks.choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == window.preferences.theme)
        add("Pr&esentation", "F11", lambda: docks.present(not docks.is_presenting)).setCheckable(True)

    def _toggle(self, dock: QDockWidget) -> None:
        self._window.docks.reveal(dock) if dock.isHidden() else dock.hide()

    def _list_recent(self) -> None:
        self.recent.clear()
        for file in (files := self._window.preferences.recent):
            self.recent.addAction(_literal(file), partial(self._window.keeping.open, file))
        self.recent.addSeparator()
        self.recent.addAction("Clear the list", self._window.preferences.clear_recent).setEnabled(bool(files))

    def _list_lessons(self) -> None:
        menu, open_ = self._learning, self._window.keeping.open
        menu.clear()
        menu.addSection("Lessons")
        for lesson in (own for own in lessons() if isinstance(own, Lesson)):
            menu.addAction(_literal(str(lesson.title)), partial(open_, lesson.name))
        menu.addSection("Examples")
        for example in examples():
            menu.addAction(example.title, partial(open_, EXAMPLE_PREFIX + example.name))

    def refresh(self) -> None:
        window = self._window
        document, results = window.document, window.view.results if window.document else None
        for actions, is_possible in ((self._of_work, document), (self._of_results, results)):
            for action in actions:
                action.setEnabled(bool(is_possible))
        for name, what in (("Undo", document and document.to_undo), ("Redo", document and document.to_redo)):
            self.actions[name].setEnabled(bool(what))
            self.actions[name].setText(f"&{name} {_literal(what or '')}".strip())
        for name, picture in PICTURES.items():
            self._views[name].setVisible(not picture.needs_gpu or bool(results and results.scene.target.gpu))
        self.actions["Save text as"].setEnabled(bool(document and document.text is not None))
        self._panels[window.docks.lesson].setEnabled(window.has_lesson)
        self._panels[window.docks.pinned].setEnabled(bool(document and window.pinned.report))

    def _tell(self, title: str, text: str) -> None:
        box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Close, self._window)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.open()

    def _show_keys(self) -> None:
        keys = {
            name: own.shortcut().toString(QKeySequence.SequenceFormat.NativeText) for name, own in self.actions.items()
        }
        self._tell(
            "Keys", "<table>" + "".join(f"<tr><td>{key}&nbsp;&nbsp;<td>{name}" for name, key in keys.items() if key)
        )

    def _show_about(self) -> None:
        self._tell("About", f"layoutviz {__version__}\nShows why a memory layout is slow, and what fixes it.")
