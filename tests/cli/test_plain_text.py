"""The terminal's text leads with the cause and the next step, fits a screen, and hides no caveat."""

import json
import shlex
import sys

import pytest

from layoutviz.cli.main import main
from support.studies import needs_clang

SMALL = ["example:transpose", "--arg", "N=32", "--cache", "2K:2:64"]


@pytest.fixture
def printed(capsys):
    def run(*words):
        assert main(list(words)) == 0
        return capsys.readouterr().out

    return run


def next_commands(text):
    return [shlex.split(line)[1:] for line in text.splitlines() if line.startswith("    layoutviz ")]


def test_each_next_step_runs_and_leads_from_the_cause_to_the_patch(printed, spec):
    path = spec({"A": ("f64", [32, 32])}, "for j in range(32):\n for i in range(32):\n  A[i, j] = 0")
    report = printed("report", str(path), "--cache", "2K:2:64", "--budget", "5")
    assert report.index("Why it is slow") < report.index("Next") < report.index("L1 misses 1,024")
    [advise] = next_commands(report)
    assert advise == ["advise", str(path), "--cache", "2K:2:64"]
    measure, patch = next_commands(printed(*advise))
    assert measure == [*advise, "--measure"]
    assert printed(*patch).startswith("--- ")


def test_the_tables_come_with_verbose(printed):
    words = "report", *SMALL, "--pass", "padding:pad=8"
    brief, verbose = printed(*words), printed(*words, "--verbose")
    assert next_commands(brief) == [["measure", *words[1:]]]
    for heading in ("misses by access", "Objects", "Address arithmetic", "writebacks"):
        assert (heading in brief, heading in verbose) == (False, True)


def test_the_brief_report_has_every_assumption_and_every_refusal(printed):
    words = "report", "example:transpose-c", "--cache", "1K:1:64", "--pass", "struct-layout", "--pass", "load-merging"
    text, data = printed(*words), json.loads(printed(*words, "--json"))
    refusals = [remark["message"] for remark in data["remarks"] if remark["kind"] == "missed"]
    assert refusals and data["assumptions"]
    assert [part for part in (*refusals, *data["assumptions"]) if part not in text] == []
    assert next_commands(text) == [["advise", "example:transpose-c", "--cache", "1K:1:64"]]


def test_conflicts_in_a_level_with_physical_sets_are_called_an_estimate(printed, spec):
    path = spec({"A": ("i8", [32, 1 << 17])}, "for j in range(4):\n for i in range(32):\n  A[i, j] = 0")
    assert "Its conflict misses are an estimate unless pages are huge" in printed("report", str(path))
    assert "estimate" not in printed("report", "example:transpose", "--arg", "N=8")


def test_on_a_terminal_it_fits_the_screen(printed, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    lines = printed("report", "example:transpose").splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80


@needs_clang
def test_a_harmless_default_function_points_to_another_with_loops(printed, write):
    source = """float grid[64][1024];
void fill(void) { for (int i = 0; i < 64; i++) for (int j = 0; j < 16; j++) grid[i][j] = 1; }
void walk(void) { for (int j = 0; j < 16; j++) for (int i = 0; i < 64; i++) grid[i][j] += 1; }
"""
    assert "--function walk" in printed("report", str(write("two.c", source)))
