"""A captured pointer keeps its distance from its object's start, whatever a pass does to the object."""

import pytest

import layoutviz
from support.capturing import PROGRAMS, capture, needs_capturing

pytestmark = needs_capturing


@pytest.mark.parametrize(("function", "text"), [("columns", "padding:pad=8"), ("total", "struct-layout:scope=what-if")])
def test_a_loop_up_to_an_end_pointer_is_as_long_as_before(tmp_path, function, text):
    file, _ = capture(tmp_path, PROGRAMS / "ranges.c", "--function", function)
    study = layoutviz.load(file).add_pass(text)
    report = study.report()
    assert report.exact and report.after.loads == report.before.loads
    assert report.after.levels[0].misses < report.before.levels[0].misses / 2
    assert study.verify().same
