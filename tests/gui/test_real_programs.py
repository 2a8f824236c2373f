"""Folders, several files, compiler flags and captures, as a user works with them in the window."""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog

from layoutviz.errors import UsageError
from layoutviz.study.live.capture_form import MOST_LINES, CaptureForm, CaptureOutput
from layoutviz.study.live.typed_words import flags_from, flags_text, split_words
from layoutviz.study.projects.storing import read_project
from layoutviz.study.settings import Settings
from support.driving import LEFT, gallery_card
from support.studies import needs_clang

needs_capturing = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("clang"), reason="needs Linux and clang"
)
FILES = {
    "app/src/main.c": r"""
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
void fill(double *cells, int count);
int main(int argc, char **argv) {
    int rows = 0, columns = atoi(argv[1]);
    if (scanf("%d", &rows) != 1) return 3;
    printf("<b>%s</b>\n", argv[2]);
    FILE *note = fopen("pid", "w");
    fprintf(note, "%d", getpid());
    fflush(NULL);
    if (columns) fill(malloc(8 * rows * columns), rows * columns);
    pause();
}
""",
    "app/src/fill.c": """
#ifndef STEP
#define STEP 1
#endif
static void set_all(double *cells, int count) {
    for (int i = 0; i < count; i += STEP) cells[i] = i;
}
void fill(double *cells, int count) { set_all(cells, count); }
""",
    "app/src/deep.c": """#include <vendor/size.h>
float grid[SIZE][SIZE];
void deep(void) {
    for (int i = 0; i < SIZE; i++)
        for (int j = 0; j < SIZE; j++) grid[j][i] += 1;
}
""",
    "sdk/vendor/size.h": "#define SIZE 20\n",
}


@pytest.fixture
def app(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path / "app"


def drop(window, *paths):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(path) for path in paths])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier))


def enter(qtbot, field, text):
    field.selectAll()
    qtbot.keyClicks(field, f"{text}\r")


def stores(window):
    return window.view.results.report.before.stores


def test_from_a_folder_to_a_static_function_with_flags(qtbot, window, settling, app, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(app))
    with settling():
        window.gallery.folder_button.click()
    assert list(window.next_step.buttons) == ["Find a function…", "Capture a run…", "OK"]
    finder = window.sources.finder
    with qtbot.waitSignal(finder.runner.finished, timeout=60_000):
        window.next_step.buttons["Find a function…"].click()
    assert [entry.name for entry in finder.shown][:2] == ["deep", "set_all"]
    with settling():
        qtbot.keyClicks(finder.query, "fill.c SET\r")
    assert [(entry.name, entry.place) for entry in finder.shown] == [("set_all", "fill.c:5")]
    assert (window.view.results.report.function, stores(window)) == ("set_all", 4096)

    with settling():
        enter(qtbot, window.flags.field, "-D STEP=4 -I ../sdk")
    assert stores(window) == 1024
    enter(qtbot, window.flags.field, "-fplugin=x.so")
    assert "not a compiler flag that can be passed on" in window.banner.text()
    with settling():
        window.menus.actions["Undo"].trigger()
    assert (window.flags.field.text(), stores(window)) == ("", 4096)
    with settling():
        window.menus.actions["Redo"].trigger()

    window.menus.actions["Close"].trigger()  # it asks nothing, since the flags and the function are remembered
    with settling():
        gallery_card(window.gallery, str(app)).click()
    assert (window.view.results.report.function, stores(window)) == ("set_all", 1024)
    with settling():
        (app / "src/fill.c").write_text(FILES["app/src/fill.c"].replace("+= STEP", "+= 2 * STEP"))
    assert stores(window) == 512

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(app / "study"), ""))
    assert window.files.save()
    saved = read_project(app / "study.layoutviz").settings
    assert (saved.file, saved.compiler_flags) == (str(app), ("-DSTEP=4", f"-I{app.parent / 'sdk'}"))


def test_a_missing_header_asks_for_its_folder(window, settling, app, monkeypatch):
    files = app / "src/deep.c", app / "src/fill.c"
    with settling():
        drop(window, *files)
    assert "'vendor/size.h' file not found; add its folder under Compiler flags" in window.banner.text()
    assert list(window.banner.buttons)[:2] == ["Add sdk", "Choose its folder…"]
    answers = [str(app), str(app.parent / "sdk/vendor")]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: answers.pop(0))
    window.banner.buttons["Choose its folder…"].click()
    assert window.banner.text() == f"{app} has no vendor/size.h."
    with settling():
        window.banner.buttons["Choose its folder…"].click()
    assert (stores(window), window.banner.isVisible()) == (400, False)

    window.menus.actions["Close"].trigger()
    with settling():
        gallery_card(window.gallery, str(files[0])).click()
    assert (window.view.results.settings.files, stores(window)) == (tuple(map(str, files)), 400)


@needs_capturing
def test_capturing_a_run(qtbot, window, settling, app):
    (app / "rows.txt").write_text("30")
    with settling():
        window.files.open(str(app))
    window.menus.actions["Capture a run"].trigger()
    dialog, process = window.captures.dialog, window.captures.process
    form = replace(dialog.form, function="fill", arguments="7 '$HOME *'")
    assert not (app / "pid").exists()

    def run(**changes):
        dialog.show_form(replace(form, **changes))
        dialog.run_button.click()

    def assert_the_program_has_ended():
        with pytest.raises(ProcessLookupError):
            os.kill(int((app / "pid").read_text()), 0)

    with qtbot.waitSignal(process.ended, timeout=60_000):
        run()
    assert "ended with exit status 3, and never called fill" in dialog.error.text()
    assert not dialog.output.toPlainText()

    run(arguments="0 waiting", standard_input="rows.txt")
    qtbot.waitUntil(lambda: "waiting" in dialog.output.toPlainText(), timeout=60_000)
    with qtbot.waitSignal(process.ended, timeout=60_000):
        dialog.stop_button.click()
    assert (dialog.task.text(), list(app.glob("*.capture*"))) == ("Stopped. Nothing was saved.", [])
    assert_the_program_has_ended()

    run(standard_input="rows.txt")
    qtbot.waitUntil(window.captured.isVisible, timeout=60_000)
    assert "<b>$HOME *</b>" in dialog.output.toPlainText()
    assert "This is call 1 in a real run" in window.captured.label.text()
    assert (window.status.exactness.text(), stores(window)) == ("exact", 210)
    assert window.parameters.fields["count"].text() == "210"
    assert all(field.isReadOnly() for field in (*window.parameters.fields.values(), *window.objects.fields.values()))
    assert not (window.flags.isVisible() or window.choices.function.isEnabled())
    assert "cells[i] = i" in window.view.below.source.toPlainText()
    with qtbot.waitSignal(process.ended, timeout=60_000):
        window.run_notice.buttons["Stop it"].click()
    assert_the_program_has_ended()

    expected = replace(form, standard_input="rows.txt")
    assert window.preferences.capture_form(str(app)) == expected
    dialog.show_form(CaptureForm())
    window.menus.actions["Capture a run"].trigger()
    assert dialog.form == expected


def test_capturing_says_why_it_is_unavailable(window, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        window.menus.actions["Capture a run"].trigger()
    assert "needs Linux" in window.banner.text()
    assert not window.captures.dialog.isVisible()


@pytest.mark.parametrize(
    ("box", "text", "message"),
    [
        ("program", "", "Program: choose"),
        ("arguments", "'open", "Arguments: no closing quotation"),
        ("folder", "/no/such", "Working folder"),
        ("standard_input", "gone", "Standard input"),
        ("call", "0", "Call"),
        ("flags", "--output=x", "not a compiler flag"),
        ("libraries", "z --output=x", "Libraries"),
        ("output", "", "Save as"),
    ],
)
def test_a_mistake_in_the_form_names_its_box(tmp_path, box, text, message):
    with pytest.raises(UsageError, match=message):
        replace(CaptureForm("a.c", folder=str(tmp_path), output="a"), **{box: text}).command()


def test_the_commands_lines_are_told_from_the_programs():
    output = CaptureOutput(Path("a.capture"))
    printed = (
        "The hottest functions, by their share of the time. The first is captured; --function chooses another.\n"
        "  91%  Grid<int, 2>::sweep  1,200 calls  grid.h:7\n\n"
        "Saved the model; load it with --data\n\x1b[31mno line énd"
        "layoutviz progress: 40 building\n"
    )
    for byte in printed.encode():
        output.take(bytes([byte]))
    assert (output.task, output.done, output.is_saved) == ("building", 0.4, False)
    assert output.hottest == [("Grid<int, 2>::sweep", "grid.h:7")]
    assert "--function" not in output.text
    assert output.text.endswith("Saved the model; load it with --data\nno line énd")
    output.take(b"line\n" * 10_000 + b"x" * 1_000_000)
    output.take(b"Saved a.capture (2 KiB): call 1 of f.\n")
    assert output.is_saved
    assert output.text.count("\n") < MOST_LINES
    assert len(output.text) < 5000


def test_flags_come_back_from_their_text(tmp_path):
    flags = ("-DNAME='a b'", f"-I{tmp_path / 'my headers'}", f"-I{tmp_path.parent}", "-includestdio.h", "-O2")
    text = flags_text(tmp_path, flags)
    assert "'-Imy headers'" in text
    assert flags_from(tmp_path, split_words(text, "")) == flags


@needs_clang
def test_a_template_that_nothing_launches_opens_by_a_typed_name(qtbot, window, settling, write):
    source = "template <int STEP> __global__ void spread(float *a) { a[threadIdx.x * STEP] = 0; }"
    with settling():
        window.open(Settings(str(write("spread.cu", source)), grid=(1, 1, 1), block=(32, 1, 1)))
    assert "--function" not in window.banner.text()
    qtbot.mouseClick(window.banner.buttons["Find a function…"], LEFT)
    with settling():
        qtbot.keyClicks(window.sources.finder.query, "spread<8>\r")
    assert window.view.results.report.before.gpu.global_sectors == 32
