"""A capture's trace is the real run's, and everything works on it."""

import re
import shutil
import struct
import zlib

import numpy as np
import pytest

import layoutviz
from layoutviz.cli.arguments import VIEWS
from layoutviz.cli.main import main
from layoutviz.errors import UsageError
from layoutviz.readers.capture_file import decode_capture
from layoutviz.study.projects.storing import Project, write_project
from layoutviz.study.settings import Settings
from support.capturing import PROGRAMS, cachegrind_misses, capture, needs_capturing
from support.depth import only_when_thorough
from support.studies import DATA

pytestmark = needs_capturing
needs_valgrind = pytest.mark.skipif(not shutil.which("valgrind"), reason="needs Valgrind")
L1 = ["32K:8:64"]


def test_a_program_that_needs_its_argument(tmp_path):
    file, printed = capture(tmp_path, DATA.parent / "cases/argv.c", arguments=["512"])
    report = layoutviz.load(file).report()
    blamed = {row.object for row in report.before.levels[0].by_access if row.line == 8}
    assert report.exact and report.assumptions == [] and blamed == {"field"}
    assert report.before.stores == 512 * 512 and report.before.loads == 512 * 512 + 2  # and argv[1], with its text
    assert re.search(r"100% +main +1 call +argv.c:3", printed)


@needs_valgrind
def test_a_c_program_agrees_with_cachegrind_and_keeps_only_what_decides_addresses(tmp_path):
    targets = np.random.default_rng(1).integers(0, 12_000, 12_000 * 4)
    (tmp_path / "edges").write_text(f"12000 4\n{' '.join(map(str, targets))}\n")
    source = shutil.copy(PROGRAMS / "ranks.c", tmp_path)
    file, printed = capture(tmp_path, "ranks.c", "--function", "spread", arguments=["edges", "1"])
    expected = cachegrind_misses(tmp_path, PROGRAMS / "ranks.c", "spread", "edges", 1)

    (tmp_path / "edges").unlink(), (tmp_path / source).unlink()
    report = layoutviz.load(file, caches=L1).report()
    assert report.exact and report.before.levels[0].misses == pytest.approx(expected, rel=0.05)
    sizes = {placed.name: placed.bytes for placed in report.before.objects}
    assert sizes == {"g": 24, "g.first": 4 * 12_001, "g.target": 4 * 48_000, "rank": 96_000, "next": 96_000}

    stored = decode_capture(file.read_bytes(), "")
    assert {made.name for made in stored.state.objects if made.held.data} == {"g", "g.first", "g.target"}
    assert "187.5 KiB of g.target" in printed and "of rank" not in printed
    assert struct.pack("d", 1234.5678) not in zlib.decompress(file.read_bytes().partition(b"\n")[2])
    assert list(stored.sources.values()) == [(PROGRAMS / "ranks.c").read_text()]


@needs_valgrind
def test_a_cpp_program_with_virtual_calls_agrees_with_cachegrind(tmp_path):
    (tmp_path / "keys").write_text(" ".join(map(str, np.random.default_rng(2).integers(0, 3000, 6000))))
    file, _ = capture(tmp_path, PROGRAMS / "lookups.cpp", "--function", "Catalogue::total", arguments=["keys", "4000"])
    expected = cachegrind_misses(tmp_path, PROGRAMS / "lookups.cpp", "Catalogue::total|::area", "keys", 4000)
    study = layoutviz.load(file, caches=L1)
    report = study.report()
    assert report.exact and report.before.levels[0].misses == pytest.approx(expected, rel=0.05)
    assert len(report.before.objects) < 12  # thousands of nodes and shapes are a few objects
    assert study.verify().same  # which calls through the captured tables of virtual functions


def test_what_libraries_return_and_write_is_replayed(tmp_path):
    text = "3 14 15 92 65 35 89 79\n" + "".join(chr(33 + number % 90) for number in range(700))
    file, printed = capture(tmp_path, PROGRAMS / "libraries.c", "--function", "visit", input=text)
    study = layoutviz.load(file)
    report, trace = study.report(), study.trace()
    table = next(placed for placed in report.before.objects if placed.name == "table")
    traced = trace.address[(trace.address >= table.address) & (trace.address < table.address + table.bytes)]
    real = [int(address, 16) for address in re.findall(r"at (0x\w+)", printed)]
    assert len(real) == 14 and traced.tolist() == real
    assert report.exact and report.assumptions == []
    assert study.verify().compared[0]  # a native run has no input, and is given the same answers


@pytest.fixture(scope="module")
def grids(tmp_path_factory):
    """The second call of an inlined function, and the addresses that the program printed for it."""
    words = PROGRAMS / "grids.c", "--function", "columns", "--call", "2", "-O1"
    file, printed = capture(tmp_path_factory.mktemp("grids"), *words, arguments=["256"])
    addresses = [int(address, 16) for address in re.findall(r"0x\w+", printed)[5:]]
    return file, dict(zip(["m.cells", "copy", "scratch", "list", "totals"], addresses, strict=True))


def test_objects_have_their_true_addresses_and_the_names_of_their_variables(grids):
    file, addresses = grids
    evaluation = layoutviz.load(file)._evaluation
    objects = {placed.name: placed for placed in evaluation.before.trace.objects}
    assert {name: objects[name].address for name in addresses} == addresses
    assert [objects[name].bytes for name in ("m.cells", "copy", "totals", "list")] == [1 << 18, 1 << 18, 4096, 16]
    assert evaluation.report().arguments == {"scale": 1.0}
    assert sum(placed.extent.like == "list[*]" for placed in objects.values()) == 100


@pytest.mark.parametrize("text", ["padding:pad=16", "padding:strategy=manual,gap.m.cells=192", "tile:size=16"])
def test_a_pass_changes_the_misses_and_keeps_the_results(grids, text):
    study = layoutviz.load(grids[0]).add_pass(text)
    report = study.report()
    assert report.exact and report.after.loads + report.after.stores >= 4 * 256 * 256
    if "gap" in text:
        before, after = (
            {placed.name: placed.address for placed in side.objects} for side in (report.before, report.after)
        )
        assert (after["m.cells"] - before["m.cells"], after["copy"] - before["copy"]) == (0, 192)
    else:
        assert report.after.levels[0].misses < report.before.levels[0].misses / 2
    assert study.verify().same


@only_when_thorough
def test_advice_timing_pictures_and_projects(grids, tmp_path, qapp):
    file = grids[0]
    study = layoutviz.load(file)
    for text in study.advise(budget=0.1).advice[0].passes:
        study.add_pass(text)
    assert study.measure().speedup > 0
    for view in VIEWS[:7]:
        assert main(["render", str(file), "--view", view, "-o", str(tmp_path / f"{view}.png")]) == 0
    write_project(Project.of(Settings(str(file), passes=study.passes)), tmp_path / "kept.layoutviz")
    assert layoutviz.load(tmp_path / "kept.layoutviz").report().after == study.report().after


@pytest.mark.parametrize("given", [{"args": {"scale": 2}}, {"place": {"copy": 0}}, {"compiler_flags": ["-O2"]}])
def test_what_the_run_decided_cannot_be_set(grids, given):
    with pytest.raises(UsageError, match="capture"):
        layoutviz.load(grids[0], **given)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-20], "cut short"),
        (lambda data: data[:200] + bytes(20) + data[220:], "damaged"),
        (lambda data: data.replace(b"capture 1\n", b"capture 2\n"), "version 2 is unknown"),
        (lambda data: b"layoutviz capture 1\n" + zlib.compress(b"\x80"), "damaged"),
        (lambda data: b"int main() {}", "not a capture"),
    ],
)
def test_a_damaged_capture_gets_one_message(grids, write, capsys, damage, message):
    assert main(["report", str(write("bad.capture", damage(grids[0].read_bytes())))]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "bad.capture: " in line and message in line
