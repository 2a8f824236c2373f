import json
import shutil
from dataclasses import fields, replace

import numpy as np
import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.errors import InputError
from layoutviz.readers.detect import path_of
from layoutviz.study.projects import enclosing
from layoutviz.study.projects.format import VIEW_FIELDS
from layoutviz.study.projects.pass_rows import PassRow
from layoutviz.study.projects.storing import Project, read_project, write_project
from layoutviz.study.reports.report_files import csv_text
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.viewpoint import Viewpoint
from layoutviz.targets.catalogue import target_text
from layoutviz.targets.model import parse_caches
from support.studies import needs_clang


def figures(settings):
    report = Session().evaluate(settings).report()
    return (
        report.arguments,
        [(level.name, level.misses, level.conflict) for level in report.after.levels],
        report.after.objects,
    )


@needs_clang
def test_a_project_opens_whole_wherever_it_goes(tmp_path):
    for name, text in {
        "src/k.c": '#include "../common/size.h"\n#include <step.h>\nvoid f(int n, int *at, float *a) { for (int i = 0; i < n; i++) a[at[i] * STEP] = SIZE + MORE; }',
        "common/size.h": "#define SIZE 3 // café\r\n",
        "inc/step.h": "#define STEP 128\n",
        "board.toml": target_text("zen4", parse_caches(["1K:2:32"]), "board"),
    }.items():
        (path := tmp_path / "work" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode("latin-1"))
    work = tmp_path / "work"
    np.save(work / "at.npy", np.arange(200, dtype=np.int32) % 7)
    settings = Settings(
        str(work / "src/k.c"), "f", {"n": 200}, {"a": 1 << 40}, {"at": str(work / "at.npy")}, str(work / "board.toml"),
        passes=("gep-lowering",), compiler_flags=(f"-I{work / 'inc'}", "-DMORE=1"),
    )  # fmt: skip
    project = Project.of(settings, "arrays", {"level": "L1", "array_region": (0, 8, 0, 8)})
    project = replace(project, rows=(*project.rows, PassRow("missing", False, {"size": "3"})))
    assert write_project(project, work / "p.layoutviz") == []
    expected = figures(settings)
    assert str(tmp_path) not in (work / "p.layoutviz").read_text()
    assert read_project(work / "p.layoutviz").settings == settings

    shutil.move(work, moved := tmp_path / "moved")
    assert read_project(moved / "p.layoutviz").settings.file == str(moved / "src/k.c")
    (moved / "inc/step.h").write_text("#define STEP 1\n")
    shutil.copy(moved / "p.layoutviz", mailed := tmp_path / "mailed.LAYOUTVIZ")
    for path in (moved / "p.layoutviz", mailed):
        found = read_project(path)
        assert figures(found.settings) == expected
        assert (found.rows, found.view, found.viewpoint["array_region"]) == (project.rows, "arrays", (0, 8, 0, 8))
    write_project(found, again := tmp_path / "again.layoutviz")
    assert figures(read_project(again).settings) == expected


@needs_clang
def test_an_edited_header_is_read_again_or_the_copy_is_owned_up_to(write, tmp_path):
    write("size.h", "#define N 3")
    source = write("k.c", '#include "size.h"\nvoid f(volatile int *a) { for (int i = 0; i < N; i++) a[i] = 0; }')
    session, settings = Session(), Settings(str(source))
    write_project(Project.of(settings), tmp_path / "p.layoutviz")
    assert session.evaluate(settings).report().before.stores == 3
    write("size.h", "#define N 12")
    assert session.evaluate(settings).report().before.stores == 12
    stored = layoutviz.load(tmp_path / "p.layoutviz").report()
    assert stored.before.stores == 3
    assert any("own copies of k.c" in note for note in stored.notes)


def test_commands_and_python_open_projects_and_override_them(tmp_path, capsys):
    text = path_of("example:transpose").read_text().replace("256", "128")
    write_project(
        Project.of(Settings("example:transpose", passes=("padding:pad=8",), text=text)),
        path := tmp_path / "p.layoutviz",
    )
    assert layoutviz.load(path).report().after.objects[0].shape == [128, 136]
    assert main(["report", str(path), "--json", "--arg", "N=64", "--target", "skylake", "--pass", "lsr"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["target"], found["after"]["objects"][0]["shape"], found["remarks"][-1]["pass"]) == (
        "skylake",
        [64, 72],
        "lsr",
    )


def test_a_file_too_large_to_enclose_is_named(write, tmp_path, monkeypatch):
    monkeypatch.setattr(enclosing, "LARGEST_ENCLOSURE", 10)
    trace = write("big.trace", " L 1000,8\n" * 9)
    assert write_project(Project.of(Settings(str(trace))), tmp_path / "p.layoutviz") == ["big.trace"]
    assert layoutviz.load(tmp_path / "p.layoutviz").report().before.loads == 9


@pytest.mark.parametrize(
    ("tail", "message"),
    [
        ('[[files]]\nname = "../../out"\ntext = "x"', r":4: '../../out' is not a plain name"),
        ('[[files]]\nname = "/out"\ntext = "x"', "not a plain name"),
        ('[[files]]\nname = "a"\nbase64 = "x"', "the copy of a is damaged"),
        ("[view]\nlevle = 1", r":5: view: unknown key 'levle'; did you mean 'level'"),
        ("[view]\nstep = -1", ":5: view.step: expected"),
        ('[addresses]\nA = "low"', ":5: the address of A must be a number"),
        ("[arguments]\nN = inf", ":5: N must be a finite number"),
    ],
)
def test_a_damaged_project_gets_one_message(write, tail, message):
    with pytest.raises(InputError, match=message):
        read_project(write("p.layoutviz", f'version = 1\n[input]\nfile = "example:transpose"\n{tail}'))


def test_a_project_stores_every_field_of_the_viewpoint():
    assert set(VIEW_FIELDS) == {field.name for field in fields(Viewpoint)}


def test_a_name_never_becomes_a_formula():
    assert csv_text([["=1+1", "@x", "-a", "a,b", -3, ""]]) == "'=1+1,'@x,'-a,\"a,b\",-3,\n"
