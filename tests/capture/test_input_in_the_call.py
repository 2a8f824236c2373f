"""Calls that read their input themselves, throw, or get neighbouring variables of their caller."""

import numpy as np

import layoutviz
from support.capturing import PROGRAMS, capture, needs_capturing
from support.studies import run_cli

pytestmark = needs_capturing
SOURCE = PROGRAMS / "readers.cpp"


def test_mapped_files_long_lines_and_streams_are_replayed(tmp_path):
    random = np.random.default_rng(0)
    lines = [bytes(random.integers(97, 123, size).tolist()) for size in (3, 6000, 5000, 9, 5500)]
    text = b"\n".join(lines) + b"\n"
    (tmp_path / "text").write_bytes(text)
    file, printed = capture(tmp_path, SOURCE, "--function", "read_all", arguments=["text"])
    study = layoutviz.load(file)
    report, addresses = study.report(), study.trace().address
    counts = next(placed for placed in report.before.objects if placed.name == "counts")
    inside = addresses[(addresses >= counts.address) & (addresses < counts.address + counts.bytes)]
    assert bytes(((inside[::2] - counts.address) // 8).tolist()) == text + text + b"".join(lines)
    assert report.exact and report.assumptions == []
    assert "what std::getline returned" in printed and "_Z" not in printed
    assert study.verify().same


def test_a_call_that_throws_is_told_so(tmp_path):
    (tmp_path / "text").write_text("a")
    done = run_cli("capture", SOURCE, "--function", "catches", "-o", "run.capture", "--", "text", cwd=tmp_path)
    assert done.returncode == 1 and "throws an exception" in done.stderr and "arguments" not in done.stderr


def test_neighbours_on_the_stack_are_two_objects_also_from_standard_input(tmp_path):
    (tmp_path / "text").write_text("a")
    file, _ = capture(tmp_path, SOURCE, "--function", "copy", arguments=["text"])
    with file.open("rb") as piped:
        done = run_cli("report", "-", "--json", stdin=piped)
    assert all(f'"{name}"' in done.stdout for name in ("from", "to", "from.cells", "to.cells")), done.stderr


def test_text_from_the_environment_is_listed_as_such(tmp_path):
    _, printed = capture(tmp_path, PROGRAMS / "ranges.c", "--function", "setting")
    assert "B of environment" in printed
