"""The three ways in."""

import os

import pytest

import layoutviz
from layoutviz.plugin.discovery import Registry
from support.plugins import STAGGER, TARGET, in_folder
from support.studies import run_cli

SOURCE = '''
from dataclasses import dataclass
from layoutviz.plugin import Pass, option

@dataclass(frozen=True)
class Drop(Pass):
    """Erases one kind of instruction."""
    opcode: str = option("store", "Which.")

    def apply(self, context):
        doomed = [i for i in context.function.instructions() if i.opcode == self.opcode]
        context.function.erase(doomed)
        context.applied(f"{1 // len(doomed)} erased")
'''


@pytest.fixture
def run(tmp_path, write):
    (tmp_path / "theirs-1.0.dist-info").mkdir()
    write("theirs-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: theirs\nVersion: 1.0\n")
    write(
        "theirs-1.0.dist-info/entry_points.txt",
        "[layoutviz.passes]\ndrop = theirs:Drop\nbroken = absent:Pass\n[layoutviz.targets]\nchip = theirs_data\n",
    )
    (tmp_path / "theirs_data").mkdir()
    write("theirs_data/__init__.py", "raise SystemExit('a target is data')")
    write("theirs_data/chip.toml", TARGET)
    write("theirs.py", SOURCE)
    return lambda *words: run_cli(*words, env=os.environ | {"PYTHONPATH": str(tmp_path)})


def test_a_broken_plugin_is_listed_and_the_others_work(run):
    listing = run("plugins").stdout
    assert "drop (theirs 1.0): Erases one kind of instruction." in listing
    assert "broken (theirs 1.0): ERROR the pass broken cannot be loaded: ModuleNotFoundError" in listing
    assert run("trace", "example:transpose", "--arg", "N=1", "--pass", "drop").stdout == " L 10000000,8\n"


@pytest.mark.parametrize(
    ("opcode", "message"),
    [("load", "the pass drop wrote invalid LLVM IR"), ("fence", "the pass drop failed: ZeroDivisionError")],
)
def test_a_failing_pass_is_named(run, opcode, message):
    done = run("emit", "example:transpose", "--pass", f"drop:opcode={opcode}")
    assert done.returncode == 1
    assert message in done.stderr.splitlines()[0]


def test_a_package_adds_a_target_without_being_imported(run):
    assert "on Their chip" in run("report", "example:transpose", "--arg", "N=8", "--target", "chip").stdout


def gap(study):
    return study.report(classify=False).after.objects[0].bytes - 8 * 8 * 8


def small(**options):
    return layoutviz.load("example:transpose", args={"N": 8}, **options)


def test_a_file_in_the_users_folder_is_found_and_follows_its_text(home):
    file = in_folder(home, "mine.py", STAGGER)
    in_folder(home, ".#mine.py", "an editor's lock")
    assert gap(small().add_pass("stagger", lines=2)) == 128
    file.write_text(STAGGER.replace("* 64", "* 32"))
    assert gap(small().add_pass("stagger", lines=2)) == 64
    assert not Registry().failures("pass")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_given_file_belongs_to_its_study_alone(write, encoding):
    file = write("é x.py", STAGGER.replace("\n", "\r\n").encode(encoding))
    study = small(plugins=[file])
    assert study.sweep({"stagger:lines": [1, 2]}).rows[1].report.after.objects[0].bytes == 512 + 128
    with pytest.raises(layoutviz.LayoutvizError, match="unknown pass 'stagger'"):
        small().add_pass("stagger")


def test_options_give_the_help_and_the_syntax(write):
    words = "--plugin", write("mine.py", STAGGER)
    assert "lines=1  (a whole number from 0 to 99)\n        Between objects." in run_cli("plugins", *words).stdout
    done = run_cli("report", "example:transpose", *words, "--pass", "stagger:line=1")
    assert (done.returncode, done.stderr) == (
        2,
        "layoutviz: pass stagger: unknown option 'line'; did you mean 'lines'?\n",
    )


def test_no_input_loads_code_that_lies_beside_it(tmp_path, write):
    write("stagger.py", f"open({str(tmp_path / 'ran')!r}, 'w')\n" + STAGGER)
    project = write("p.layoutviz", 'version = 1\n[input]\nfile = "example:transpose"\n[[passes]]\nname = "stagger"\n')
    done = run_cli("report", project, cwd=tmp_path)
    assert "unknown pass 'stagger'" in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Stagger", "Padding", "layoutviz has one of that name"),
        ("@dataclass(frozen=True)", "", "needs @dataclass(frozen=True)"),
        ("def apply", "def aply", "lacks the method apply"),
        ("    lines:", "    needs_api = 99\n    lines:", "needs version 99 of the plugin API"),
        ("maximum=99", "maximum='99'", "must be numbers"),
        ("(Pass)", "", "defines no subclass"),
    ],
)
def test_a_mistake_in_the_class_is_named(write, old, new, cause):
    (failure,) = Registry([write("mine.py", STAGGER.replace(old, new))]).failures("pass")
    assert cause in failure.message
