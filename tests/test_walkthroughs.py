"""The tour and the tutorials: the reader has the page's files, and each command prints what the page shows."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.capturing import needs_capturing
from support.depth import THOROUGH
from support.studies import needs_clang, run_cli

DOCS = Path(__file__).parents[1] / "docs"


def sessions_in(page):
    """Returns each command of a page that opens no window, with its output."""
    sessions = re.findall(r"```console\n\$ layoutviz (\w+ .*?)\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    return [(shlex.split(command), output) for command, output in sessions]


def walkthrough(page, language):
    """Returns a page's code, and its commands."""
    text = (DOCS / page).read_text(encoding="utf-8")
    (code,) = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    return code, sessions_in(page)


MORTON, TUTORIAL = walkthrough("plugin-tutorial.md", "python")
CENTRE, TOUR = walkthrough("tour.md", "c")


def check(words, output, folder):
    result = run_cli(*words, cwd=folder)
    assert result.returncode == 0, result.stderr
    printed = result.stdout.splitlines()
    assert [line for line in output.splitlines() if not any(actual.startswith(line) for actual in printed)] == []
    return result.stdout


def test_the_tutorials_pass_is_short_and_both_pages_verify_their_cure():
    assert len(MORTON.splitlines()) < 40
    for steps in (TUTORIAL, TOUR):
        assert {"report", "verify"} <= {words[0] for words, output in steps if output}


@pytest.mark.parametrize(("words", "output"), TUTORIAL, ids=[words[0] for words, _ in TUTORIAL])
def test_each_command_of_the_tutorial_prints_what_the_page_says(words, output, write):
    check(words, output, write("morton.py", MORTON).parent)


@needs_clang
def test_the_second_tutorial_with_its_own_tests_and_its_mistake(write, tmp_path, monkeypatch):
    text = (DOCS / "ir-tutorial.md").read_text(encoding="utf-8")
    source, carry, shown_ir, its_tests = re.findall(r"```(?:c|python|llvm)\n(.*?)```", text, re.DOTALL)
    write("smooth.c", source)
    write("carry.py", carry)
    sessions = sessions_in("ir-tutorial.md")
    if not THOROUGH:
        del sessions[1:]  # the page's own tests check what those show
    for words, output in sessions:
        check(words, output, tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(its_tests, names)
    names["test_two_of_three_loads_go"]()
    names["test_arrays_may_overlap"]()
    assert names["carried"]("smooth").emit().count("= phi double") == len(shown_ir.splitlines())
    write("carry.py", carry.replace("if writers:", "if False:"))
    with pytest.raises(AssertionError, match="Different: out"):
        names["test_arrays_may_overlap"]()


def test_the_manuals_report_is_what_the_command_prints(tmp_path):
    [(words, output)] = sessions_in("command-line.md")
    check(words, output, tmp_path)


@needs_capturing
def test_the_tour_from_its_makefile_on(tmp_path):
    folder = shutil.copytree(DOCS / "tour", tmp_path / "tour")
    assert CENTRE in (folder / "stats.c").read_text(encoding="utf-8")
    (make,) = re.findall(r"\$ (make .*)", (DOCS / "tour.md").read_text(encoding="utf-8"))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(shlex.split(make), cwd=folder, env=os.environ | {"PATH": path}, check=True, capture_output=True)
    printed = [check(words, output, folder) for words, output in TOUR]
    assert "call 1 of centre" in printed[0]
