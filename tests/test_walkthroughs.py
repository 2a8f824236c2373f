"""The tour and the tutorial: the reader saves the page's file, and each command prints what the page shows."""

import re
import shlex
from pathlib import Path

import pytest

from support.studies import needs_clang, run_cli


def walkthrough(page, language, file):
    text = (Path(__file__).parents[1] / "docs" / page).read_text(encoding="utf-8")
    (code,) = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    sessions = re.findall(r"```console\n\$ layoutviz (\w+ .*?)\n(.*?)```", text, re.DOTALL)
    return [(file, code, shlex.split(command), output) for command, output in sessions]


TUTORIAL = walkthrough("plugin-tutorial.md", "python", "morton.py")
TOUR = walkthrough("tour.md", "c", "stats.c")


def test_the_tutorials_pass_is_short_and_both_pages_verify_their_cure():
    assert len(TUTORIAL[0][1].splitlines()) < 40
    for steps in (TUTORIAL, TOUR):
        assert {"report", "verify"} <= {words[0] for _, _, words, output in steps if output}


@pytest.mark.parametrize(
    ("file", "code", "words", "output"),
    [
        pytest.param(*case, id=f"{case[0]}-{case[2][0]}", marks=[needs_clang] * (case in TOUR))
        for case in TUTORIAL + TOUR
    ],
)
def test_each_command_prints_what_the_page_says(file, code, words, output, write):
    result = run_cli(*words, cwd=write(file, code).parent)
    assert result.returncode == 0, result.stderr
    printed = result.stdout.splitlines()
    assert [line for line in output.splitlines() if not any(actual.startswith(line) for actual in printed)] == []
