"""Plugins that are no passes: readers, targets, finders and views."""

import csv
import json

import numpy as np
import pytest

import layoutviz
from layoutviz.cli.main import main
from support.plugins import EXTENSIONS, TARGET, in_folder
from support.studies import run_cli


@pytest.fixture
def extended(home):
    return in_folder(home, "extensions.py", EXTENSIONS)


def transposed():
    return layoutviz.load("example:transpose", args={"N": 64}, caches=["2K:2:64"]).add_pass("padding", pad=8)


def test_a_reader_gives_a_trace_or_a_spec(extended, write):
    assert layoutviz.load(write("a.HEX", "0x40 0x44 0x1000")).report().before.levels[0].misses == 2
    assert layoutviz.load(write("a.size", "100")).report().before.objects[0].bytes == 800


def test_a_readers_complaint_names_file_and_line(extended, write):
    with pytest.raises(layoutviz.LayoutvizError, match=r"a\.hex:2: no address$"):
        layoutviz.load(write("a.hex", "0x40\nnothing")).report()
    with pytest.raises(layoutviz.LayoutvizError, match=r"extensions\.py:13: the reader hex failed: ValueError"):
        layoutviz.load(write("b.hex", "0xZ")).report()
    extended.write_text("import absent")
    with pytest.raises(layoutviz.LayoutvizError, match=r"this is not LLVM IR.* extensions cannot be loaded"):
        layoutviz.load(write("c.hex", "0x40"))


def test_a_target_in_the_folder_has_a_name(home):
    in_folder(home, "Chip.toml", TARGET)
    in_folder(home, "torn.toml", "title = ")
    assert layoutviz.load("example:transpose", args={"N": 4}, target="chip").report().target == "chip"
    listing = run_cli("plugins").stdout
    assert "Chip.toml): Their chip" in listing and "torn.toml:1: invalid TOML" in listing


def test_a_finders_cause_stands_among_the_findings(extended):
    report = transposed().report()
    for stage in (report.before, report.after):
        (blame,) = (row for row in stage.levels[0].by_access if row.kind == "store")
        first = stage.findings[0]
        assert (first.kind, first.message) == ("store-misses", f"B[j, i] misses {blame.misses} times.")
        assert first.line == blame.line and first.selection
    assert [finding.get("plugin") for finding in report.to_json()["findings"]][:2] == ["store-misses", None]


def test_the_terminal_names_the_finder(extended, capsys, monkeypatch):
    monkeypatch.setattr("layoutviz.hosting.places.has_foreign_code", lambda: False)  # so that it runs in this process
    assert main(["report", "example:transpose", "--arg", "N=8"]) == 0
    assert "misses 8 times. (Found by the plugin store-misses.)" in capsys.readouterr().out


def test_a_view_shows_both_sides(extended):
    study = transposed()
    shown = json.loads(json.dumps(study.report().to_json()))["exhibits"]
    for side in ("before", "after"):
        heatmap, table = (exhibit for exhibit in shown if exhibit.get("side") == side)
        trace = study.trace(side)
        assert heatmap["values"][1] == np.bincount(trace.address[trace.is_store] // 64 % 64, minlength=64).tolist()
        assert table["rows"][0]["cells"] == ["A", 64 * (64 if side == "before" else 72) * 8]


@pytest.mark.parametrize(
    ("old", "new", "plugin", "said"),
    [
        ("10**9", "'many'", "store-misses", "ValueError"),
        ('counts, "is', 'counts[0], "is', "pages", "a heatmap needs two axes"),
        ("return Table", "Table", "sizes", "not NoneType"),
    ],
)
def test_one_that_fails_is_left_out(extended, old, new, plugin, said):
    extended.write_text(EXTENSIONS.replace(old, new))
    report = transposed().report()
    (error,) = report.plugin_errors
    assert error.plugin == plugin and said in error.message
    assert report.exhibits and report.before.findings


def test_render_saves_a_view(extended, tmp_path):
    def render(name, out):
        return run_cli("render", "example:transpose", "--view", "details", "--show", name, "-o", tmp_path / out)

    assert render("pages", "a.svg").returncode == 0
    assert all(words in (tmp_path / "a.svg").read_text() for words in ("is a store", "accesses", "1,024"))
    assert render("sizes", "a.csv").returncode == 0
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file)) == [["name", "bytes"], ["A", "524288"], ["B", "524288"]]
    assert "CSV" in render("sizes", "b.png").stderr and not (tmp_path / "b.png").exists()
