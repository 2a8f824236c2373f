import json
import re
from pathlib import Path

import pytest

from layoutviz.pipeline.context import Remark
from layoutviz.study.live.picking import RemarkSubjects, in_words
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.code.diff import ir_diff
from layoutviz.study.views.code.source import PART_LINES, source_parts

DATA = Path(__file__).parents[1] / "data"
ODD_NAMES = """version = 1
[arrays]
a = { type = "f32", shape = [64] }
A = { type = "f32", shape = [64] }
B = { type = "f32", shape = [64] }
[kernel]
code = '''
for i in range(64):
    a[i] = A[i]
    B[i] = 1
'''
"""
LONG_INSTRUCTIONS = """
declare void @g()
declare i32 @personality(...)
define void @k(ptr %p, i32 %n) personality ptr @personality {
entry:
  %a = load i32, ptr %p
  switch i32 %n, label %call [ i32 0, label %done  i32 1, label %done ]
call:
  invoke void @g() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i32 1, ptr %p
  resume { ptr, i32 } %e
done:
  store i32 2, ptr %p
  ret void
}
"""


def evaluate(file, **settings):
    return Session().evaluate(Settings(str(file), **settings))


def test_findings_know_their_accesses_and_the_json_does_not():
    for name, wanted in (
        ("transpose", "store B[j, i] (line 15)"),
        ("gpu-transpose", "load tile[x, row] (line 24)"),
    ):
        report = evaluate(f"example:{name}", passes=("padding:pad=1",)).report()
        assert in_words(report, report.before.findings[0].selection) == wanted
        assert not re.search(r'"(selection|sites)"', json.dumps(report.to_json()))
    streams = evaluate("example:streams").report()
    evictions = next(finding for finding in streams.before.findings if finding.kind == "evictions")
    picked = [site for site in streams.before.sites if site.selection & evictions.selection]
    assert {name for site in picked for name in site.objects} == set(evictions.objects)


@pytest.mark.parametrize(
    ("message", "line", "wanted"),
    [
        ("A gap of 64 B follows a.", None, "store a[i] (line 9)"),
        ("The rows of A stay as they are: a pointer escapes.", None, "load A[i] (line 9)"),
        ("B[64] becomes B[72].", None, "store B[i] (line 10)"),
        ("B is not what this is about.", 9, "load A[i] (line 9) and store a[i] (line 9)"),
        ("The loop at line 8 steps through B.", 8, "store B[i] (line 10)"),
        ("There is no loop to unroll.", None, None),
    ],
)
def test_a_remark_falls_back_on_its_line_and_then_on_its_objects(write, message, line, wanted):
    file = str(write("k.toml", ODD_NAMES))
    report = evaluate(file).report()
    picked = RemarkSubjects(report).of(Remark("p", "note", message, line, file=file))
    assert (in_words(report, picked) if picked else None) == wanted


def test_a_remark_about_a_merge_picks_all_its_members():
    report = evaluate("example:unrolled", passes=("load-merging",)).report()
    remark = next(remark for remark in report.remarks if "stores" in remark.message and remark.kind == "applied")
    picked = RemarkSubjects(report).of(remark)
    assert len(picked) == 4
    assert picked == {one for site in report.before.sites if site.label.is_store for one in site.selection}


def test_the_diff_finds_each_access_after_instructions_of_several_lines(write):
    kernel = evaluate(write("k.ll", LONG_INSTRUCTIONS), function="k").binding.untraced.kernel
    lines, (listed, _) = ir_diff(kernel, kernel)
    accesses = [(lines[row].before.split(",")[0].strip(), *ids) for row, ids in listed.values()]
    assert accesses == [("%a = load i32", 0), ("store i32 1", 1), ("store i32 2", 2)]


def test_a_long_file_gives_the_stretches_that_have_accesses(write):
    file = write("k.toml", ODD_NAMES.replace("    B[i]", "\n" * 2 * PART_LINES + "    B[i]"))
    evaluation = evaluate(file)
    first, last = source_parts(evaluation.program, evaluation.report(), "L1")
    assert (first.first_line, last.first_line, last.is_whole) == (1, 2 * PART_LINES + 1, False)
    assert last.text.split("\n")[9].strip() == "B[i] = 1"
