"""Opening a file runs nothing and writes nothing, whatever the file and its neighbours say."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import layoutviz
from layoutviz.cli.main import main
from layoutviz.errors import InputError, UsageError
from layoutviz.readers.compiler import compile_to_ir, find_clang
from layoutviz.readers.compiler_flags import FLAG_KINDS, parse_flags, spell_flags
from layoutviz.study.projects.storing import read_project
from layoutviz.study.settings import Settings
from layoutviz.targets.catalogue import find_target
from support.studies import needs_clang

CASES = Path(__file__).parents[1] / "cases"
FLAGS_THAT_WRITE = (CASES / "flags.txt").read_text()
KERNEL = "void f(int *a) { a[0] = 1; }\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, which is also where temporary files go."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for name in ("flags.layoutviz", "flags.txt", "gather.c"):
        shutil.copy(CASES / name, tmp_path)
    return tmp_path


def test_a_project_cannot_name_a_file_of_flags(folder, capsys):
    before = set(folder.iterdir())
    assert main(["report", "flags.layoutviz"]) == 1
    assert "flags.layoutviz:4: -D takes a macro's name" in capsys.readouterr().err
    assert set(folder.iterdir()) == before


@pytest.mark.parametrize(
    "words",
    [
        ["-D@flags.txt"],
        ["-D", "@flags.txt"],
        ["-D @flags.txt"],
        ["-D-load"],
        ["-DA=1\n#include <x>"],
        ["-D"],
        ["-Ia\0b"],
        ["-std=@flags.txt"],
        ["-march=@flags.txt"],
        ["-march=-load"],
        ["-O2\n"],
        ["@flags.txt"],
        ["--plugin", "mine.py"],
    ],
)
def test_a_bad_flag_is_refused_for_any_input(words):
    with pytest.raises(UsageError):
        layoutviz.load("example:transpose", compiler_flags=words)


@given(st.sampled_from(FLAG_KINDS), st.text("@-=/.aO2(), \t\n\0$", max_size=6))
def test_no_value_reaches_the_front_end_as_a_flag_or_a_file_of_flags(kind, value):
    try:
        flags = parse_flags([kind.prefix + value])
    except UsageError:
        return
    words = "".join(word for word in flags[0].for_compiler() if word != "-Xclang")
    assert words.startswith(kind.prefix)
    assert words.removeprefix(kind.prefix)[0] not in "@-"
    assert parse_flags(spell_flags(flags)) == flags


@needs_clang
def test_names_and_values_with_an_at_sign_are_only_names_and_values(folder, write):
    (folder / "@flags.txt").mkdir()
    write("@flags.txt/size.h", "#define SIZE TWICE(3)")
    write("k.c", FLAGS_THAT_WRITE)
    write("@k.c", "#include <size.h>\nvoid f(volatile int *a) { for (int i = 0; i < SIZE; i++) a[i] = sizeof TEXT; }")
    before = set(folder.iterdir())
    flags = ["-I@flags.txt", "-D", "TWICE(x)=(2 * x)", '-DTEXT="a @flags.txt"', "-DUNUSED=@flags.txt"]
    assert layoutviz.load("@k.c", compiler_flags=flags).report().before.stores == 6
    assert set(folder.iterdir()) == before


@needs_clang
@pytest.mark.parametrize(
    "text",
    [
        "#pragma clang __debug crash\n",
        "#pragma clang __debug llvm_fatal_error\n",
        "#pragma clang __debug overflow_stack\n",
    ],
)
def test_source_text_and_the_environment_make_clang_write_nothing(folder, write, monkeypatch, text):
    monkeypatch.setenv("CCC_OVERRIDE_OPTIONS", f"+-MD +-MF{folder / 'dependencies'}")
    monkeypatch.setenv("CC_PRINT_OPTIONS", "1")
    monkeypatch.setenv("CC_PRINT_OPTIONS_FILE", str(folder / "log"))
    source = write("k.c", text + KERNEL)
    before = set(folder.iterdir())
    assert b"define" in compile_to_ir(source, [])
    assert set(folder.iterdir()) == before


@needs_clang
def test_source_text_cannot_have_a_module_built(write):
    source = write("k.c", "#pragma clang module build m\nmodule m {}\n#pragma clang module endbuild\n" + KERNEL)
    with pytest.raises(InputError, match="module"):
        compile_to_ir(source, [])


def test_a_compiler_beside_the_input_is_not_run(folder, write, monkeypatch):
    write("clang", "#!/bin/sh\n").chmod(0o755)
    monkeypatch.setenv("PATH", os.curdir)
    assert "clang" not in Path((find_clang() or ["none"])[0]).name


def test_python_files_beside_the_input_are_not_imported(tmp_path, write):
    for name in ("argparse.py", "multiprocessing.py"):
        write(name, "open('imported', 'w').close()")
    worker = "multiprocessing.get_context('spawn').Process(target=print).start()"
    script = f"import multiprocessing, layoutviz.process; layoutviz.process.tune_process(); {worker}"
    (tmp_path / "bin").mkdir()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    for words in ([write("bin/start.py", script)], ["-m", "layoutviz", "--version"]):
        subprocess.run([sys.executable, *words], cwd=tmp_path, env=environment, check=True, capture_output=True)
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize("line", ['triple = "-load"', 'cpu = "@flags.txt"', 'cpu = "-load"', 'triple = "x86_64\\n"'])
def test_a_target_holds_names_and_no_flags(write, line):
    with pytest.raises(InputError, match=r"board\.toml:1: "):
        find_target(str(write("board.toml", f'{line}\n[[cache]]\nsize = "1K"\nways = 2')))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize(
    "tables",
    [
        'file = "pipe"',
        'file = "a\\u0000b"',
        'file = "k.c"\n[data]\na = "pipe"',
        'file = "k.c"\n[target]\nname = "a/../pipe"',
    ],
)
def test_a_project_names_only_ordinary_files(tmp_path, write, tables):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="is not an ordinary file"):
        read_project(write("p.layoutviz", f"version = 1\n[input]\n{tables}"))


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_copied_command_line_gives_back_the_same_words():
    names = ["a b", "it's", "$(echo x)`echo y`", "two\nlines\x03\x1b[201~", "\x85é"]
    command = Settings("-k.c", args=dict.fromkeys(names, 1), compiler_flags=("-DA=; b",)).command("report")
    assert command.isprintable()
    printed = subprocess.run(["bash", "-c", f"printf '%s\\0' {command}"], capture_output=True, check=True).stdout
    arguments = [word for name in names for word in ("--arg", f"{name}=1")]
    assert printed.decode().split("\0")[:-1] == ["layoutviz", "report", "./-k.c", *arguments, "-DA=; b"]
