"""Nothing is written over a file that the study reads, and a project takes along only what it should."""

import os
from pathlib import Path

import numpy as np
import pytest

from layoutviz.cli.main import main
from layoutviz.errors import UsageError
from layoutviz.study.live.document import Document
from layoutviz.study.live.snapshot import Request
from layoutviz.study.projects.outputs import write_output
from layoutviz.study.projects.storing import Project, read_project, write_project
from layoutviz.study.settings import Settings
from layoutviz.study.teaching.lessons import read_lesson
from support.studies import run_cli

SOURCE = '#include "table.csv"\n#include <deep>\n#include NAMED\nvoid f(int *at) { at[at[0]] = 1; }\n'
READ = ["k.c", "table.csv", "inc/deep", "inc/deeper.h", "named.h", "at.npy", "board.toml", "p.layoutviz"]


@pytest.fixture
def settings(tmp_path, write, monkeypatch):
    """Those of a project that reads each file in `READ`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inc").mkdir()
    write("k.c", SOURCE)
    write("table.csv", "1, 2.5, // two\n-0x3,\n")
    write("inc/deep", '#include "deeper.h"')
    write("inc/deeper.h", "")
    write("named.h", "")
    write("board.toml", '[[cache]]\nsize = "1K"\nways = 2')
    np.save("at.npy", np.zeros(3, np.int32))
    given = Settings("k.c", data={"at": "at.npy"}, target="board.toml", compiler_flags=("-Iinc", '-DNAMED="named.h"'))
    assert write_project(Project.of(given), Path("p.layoutviz")) == []
    return read_project(Path("p.layoutviz")).settings


@pytest.mark.parametrize("name", READ)
def test_no_spelling_of_an_input_is_written_over(settings, name):
    contents = Path(name).read_bytes()
    os.symlink(name, "soft.csv")
    os.link(name, "hard.csv")
    os.symlink(".", "here")
    for path in (name, f"inc/../{name}", f"here/{name}", "soft.csv", "hard.csv"):
        with pytest.raises(UsageError, match="would replace this study's"):
            write_output(Path(path), b"figures", settings)
    assert Path(name).read_bytes() == contents


def test_render_keeps_its_input(write, capsys):
    trace = write("t.csv", " L 1000,8\n")
    project = write("p.layoutviz", 'version = 1\n[input]\nfile = "t.csv"')
    lesson = write("a.lesson.toml", 'title = "a"\nquestion = "b"\nanswer = "c"\nfile = "t.csv"')
    for file in (trace, project, lesson):
        assert main(["render", str(file), "-o", str(trace)]) == 2
        assert "t.csv: writing here would replace this study's input file" in capsys.readouterr().err
    with trace.open() as piped:
        assert run_cli("render", "-", "-o", trace, stdin=piped).returncode == 2
    assert trace.read_text() == " L 1000,8\n"


def test_an_earlier_output_is_written_over(settings, write):
    write_output(old := write("out.csv", "old"), b"new", settings)
    assert old.read_bytes() == b"new"


def test_the_original_is_kept_when_the_projects_copy_is_in_use(settings, write):
    write("table.csv", "4, 5")
    with pytest.raises(UsageError):
        write_output(Path("table.csv"), b"figures", read_project(Path("p.layoutviz")).settings)


def test_saving_replaces_only_what_is_being_saved(settings):
    document = Document(Request(settings))
    document.write_text(Path("k.c"))
    write_project(Project.of(settings), Path("p.layoutviz"))
    with pytest.raises(UsageError, match="target file"):
        document.write_text(Path("board.toml"))
    os.symlink("k.c", "link.layoutviz")
    with pytest.raises(UsageError, match="input file"):
        write_project(Project.of(settings), Path("link.layoutviz"))
    assert Path("k.c").read_text() == SOURCE


def test_saving_never_writes_into_the_installation():
    assert not Document(Request(read_lesson("lesson:in-the-way").settings)).is_own_file


@pytest.mark.parametrize(
    "tables",
    [
        'file = "../private/key"',
        'file = "../private/.profile"',
        'file = "../private/login.toml"',
        'file = "includes.c"',
        'file = "links.c"',
        'file = "searches.c"\ncompiler_flags = ["-I../private"]',
        'file = "example:transpose"\n[data]\nA = "../private/key"',
        'file = "example:transpose"\n[target]\nname = "../private/login.toml"',
    ],
)
def test_saving_somebody_elses_project_copies_no_private_file(tmp_path, write, tables):
    for folder in ("private", "mailed"):
        (tmp_path / folder).mkdir()
    write("private/key", "-----BEGIN KEY-----\nSECRET\n")
    write("private/.profile", "greet() { echo SECRET; }\n")
    write("private/login.toml", '[registry]\ntoken = "SECRET"\n')
    (tmp_path / "mailed/size.h").symlink_to("../private/key")
    for name, included in {"includes": '"../private/key"', "links": '"size.h"', "searches": "<key>"}.items():
        write(f"mailed/{name}.c", f"#if 0\n#include {included}\n#endif\nvoid f(void) {{}}")
    path = write("mailed/p.layoutviz", f"version = 1\n[input]\n{tables}")
    assert len(write_project(read_project(path), path)) == 1
    assert "SECRET" not in path.read_text()
