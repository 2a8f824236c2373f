import re
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from layoutviz.study.projects.copies import differences, with_originals
from layoutviz.study.projects.storing import Project, read_project, write_project, write_recovery
from layoutviz.study.settings import Settings
from support.driving import LEFT


def spec_of(stores):
    return f'[arrays]\nA = {{ type = "i32", shape = [99] }}\n[kernel]\ncode = "for i in range({stores}): A[i] = 0"\n'


def kept_text(window, name):
    return Path(re.search(r"kept in (.*)\.$", window.copy_notice.text())[1], name).read_text()


def test_the_window_owns_up_to_a_copy_and_loses_neither_side(qtbot, window, settling, write, tmp_path, monkeypatch):
    source, project, notice = write("k.toml", spec_of(3)), tmp_path / "p.layoutviz", window.copy_notice
    write_project(Project.of(Settings(str(source))), project)
    source.write_text(spec_of(5))

    def stores_after(action):
        with settling():
            action()
        return window.view.results.report.before.stores

    def press(title):
        return stores_after(lambda: qtbot.mouseClick(notice.buttons[title], LEFT))

    assert stores_after(lambda: window.open(str(project))) == 3
    assert notice.isVisible() and f"own copy; {source} differs" in notice.text()
    assert press("Use the file") == 5 and kept_text(window, "k.toml") == spec_of(3)
    assert window.controller.document.is_own_file and window.isWindowModified()

    assert stores_after(lambda: window.open(str(project))) == 3
    assert stores_after(lambda: window.controller.set_text(spec_of(4))) == 4
    assert window.files.save() and source.read_text() == spec_of(5)
    assert stores_after(lambda: window.open(str(project))) == 4  # and it still knows its original
    assert press("Write to the file") == 4
    assert (source.read_text(), kept_text(window, "k.toml")) == (spec_of(4), spec_of(5))
    assert window.controller.document.is_own_file and not window.isWindowModified()

    assert stores_after(lambda: window.controller.set_text(spec_of(6))) == 6
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(project), ""))
    assert window.files.save_project_as() and "differs from k.toml" in notice.text()
    assert press("Write to the file") == 6
    assert (source.read_text(), kept_text(window, "k.toml")) == (spec_of(6), spec_of(4))


def test_headers_and_their_folders_go_back_to_the_originals_even_after_a_crash(tmp_path):
    source, header = tmp_path / "src/k.c", tmp_path / "inc/n.h"
    for path, text in ((source, "#include <n.h>\nvoid f(void) {}"), (header, "#define N 1")):
        path.parent.mkdir()
        path.write_text(text)
    settings = Settings(str(source), compiler_flags=(f"-I{header.parent}", "-O2"))
    write_project(Project.of(settings), tmp_path / "p.layoutviz")
    header.write_text("#define N 2")
    write_recovery(read_project(tmp_path / "p.layoutviz"), tmp_path / "r.layoutviz")
    copied = read_project(tmp_path / "r.layoutviz", is_recovery=True).settings
    assert [(found.original, found.in_project) for found in differences(copied)] == [(header, b"#define N 1")]
    assert copied != settings and with_originals(copied) == settings


@pytest.mark.parametrize(("name", "original"), [("notes", "notes"), ("k.toml", "other.toml"), ("k.toml", "k.toml")])
def test_only_a_file_of_the_copys_name_and_of_a_known_kind_counts_as_its_original(write, name, original):
    write("notes", "not code")
    write("other.toml", spec_of(2))
    files = f'[[files]]\nname = "input/{name}"\npath = "{original}"\ntext = "new"'
    project = write("p.layoutviz", f'version = 1\n[input]\nfile = "input/{name}"\n{files}')
    assert [found.on_disk for found in differences(read_project(project).settings)] == [None]
