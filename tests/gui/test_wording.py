"""Messages in the window name its controls, and never a flag of the command line."""

import ast
import re
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFileDialog, QLabel, QListWidget

import layoutviz
from layoutviz.study.live.wording import _PHRASES, for_window
from layoutviz.study.settings import Settings

ROOT = Path(layoutviz.__file__).parents[1]
FLAG = re.compile(
    r"(?<![\w-])--[a-z][a-z-]+|with -(?!g)[A-Za-z]\b|after --|\bFILE\b|\bscope=|layoutviz capture`? [a-z]"
)
# The window never shows the first two. The others name a whole command, for what no control does.
OF_THE_COMMAND_LINE = ("goes with --view", "To print it anyway", "`layoutviz report --json`", "`layoutviz emit --asm`")


def texts_in(path):
    """Yields each string but the docstrings, with `{}` for the values in an f-string."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    skipped = {node.value for node in nodes if isinstance(node, ast.Expr)}
    skipped |= {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
    for node in nodes:
        if node in skipped:
            continue
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def test_every_message_with_a_flag_has_a_wording_for_the_window():
    paths = [*ROOT.glob("layoutviz/**/*.py"), *ROOT.glob("plugins/**/*.py")]
    paths = [path for path in paths if path.name != "wording.py" and FLAG.search(path.read_text("utf-8"))]
    texts = {path: list(texts_in(path)) for path in paths}
    unworded = [
        f"{path.relative_to(ROOT)}: {text}"
        for path in texts
        if "cli" not in path.relative_to(ROOT).parts
        for text in texts[path]
        if " " in text and FLAG.search(for_window(text)) and not any(part in text for part in OF_THE_COMMAND_LINE)
    ]
    assert not unworded, "add phrases to study/live/wording.py"
    everything = "\n".join(text for path in texts for text in texts[path]).replace("`", "")
    assert not [phrase for phrase in _PHRASES if phrase.replace("`", "") not in everything], (
        "no message has these phrases any more"
    )


def test_the_users_code_is_not_taken_for_flags():
    assert for_window("a[--data] and b[--arg], with --argc") == "a[--data] and b[--arg], with --argc"


def shown_texts(window):
    while window.view.backlog.catch_up():
        pass
    texts = [label.text() + label.toolTip() for label in window.findChildren(QLabel)]
    for rows in window.findChildren(QListWidget):
        texts += [rows.item(row).text() for row in range(rows.count())]
    return "\n".join(texts)


def test_the_controls_that_messages_name_replace_the_guesses(qtbot, window, settling, write, tmp_path, monkeypatch):
    source = (
        "void f(float *a, int *at, int n, char *mask) { for (int i = 0; i < n; i++) a[at[i]] += mask ? mask[i] : 1; }"
    )
    with settling():
        window.open(Settings(str(write("gather.c", source))))
    shown = shown_texts(window)
    assert "set it under Arguments" in shown
    assert "give it in Edit > Data and limits" in shown
    assert not FLAG.search(shown)

    for text in ("n=100\r", "mask = 0\r"):
        with settling():
            qtbot.keyClicks(window.parameters.other, text)
    np.save(tmp_path / "at.npy", np.zeros(100, np.int32))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "at.npy"), ""))
    window.menus.actions["Data and limits"].trigger()
    window.data.object.setCurrentText("at")
    with settling():
        window.data.file_button.click()
    assert (window.status.exactness.text(), window.view.results.report.before.loads) == ("exact", 200)
    with settling():
        window.data.loop_limit.selectAll()
        qtbot.keyClicks(window.data.loop_limit, "5,000\r")
    assert window.view.results.settings.loop_limit == 5000
