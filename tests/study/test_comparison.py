"""A baseline gives the figures that it had, whatever has happened to its files, or else says that it cannot."""

from dataclasses import replace

import pytest

from layoutviz.study.advice import advise
from layoutviz.study.live.document import Document
from layoutviz.study.live.snapshot import Request
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from layoutviz.study.views.bytes.picture import byte_map
from layoutviz.study.views.requests.picture import sectors
from support.studies import needs_clang

SOURCE = """\
#include "side.h"
float grid[64][SIDE];
void walk(int rows) { for (int j = 0; j < 16; j++) for (int i = 0; i < rows; i++) grid[i][j] += 1; }
"""


def answer(session, settings, earlier=None):
    return Request(settings, baseline=earlier and earlier.results.as_baseline, level="L1").run(session)


@needs_clang
def test_the_code_with_an_earlier_header_is_kept_and_never_replaced_by_the_new(write):
    header, session = write("side.h", "#define SIDE 1024\n"), Session()
    settings = Settings(str(write("walk.c", SOURCE)), args={"rows": 64})
    first = answer(session, settings)
    header.write_text("#define SIDE 1040 // padded\n")
    session.results = type(session.results)()  # as if much else had been worked out meanwhile
    results = answer(session, settings, first).results
    # Rows of 4 KiB share one set, so each of the 16 × 64 loads misses. Padded, each row's one line is fetched once.
    assert [side.levels[0].misses for side in results.sides.values()] == [1024, 64]

    with_a_new_worker = answer(Session(), settings, first)
    assert with_a_new_worker.results.comparison is None and "no longer at hand" in with_a_new_worker.error


@needs_clang
def test_a_guess_is_not_worth_comparing_with_unless_it_is_pinned(write):
    write("side.h", "#define SIDE 1024\n")
    session, settings = Session(), Settings(str(write("walk.c", SOURCE)))
    guessed, given = answer(session, settings), replace(settings, args={"rows": 7})
    assert answer(session, given, guessed).results.comparison is None
    pinned = Request(given, baseline=replace(guessed.results.as_baseline, is_pinned=True)).run(session)
    assert [new for _, new in pinned.results.comparison.differences] == ["rows = 7"]


def test_a_trace_that_was_written_anew_is_missed_only_once(write):
    session, trace = Session(), write("run.din", "0 0\n0 1000\n")
    first = answer(session, Settings(str(trace)))
    trace.write_text("0 0\n0 40\n0 80\n")
    document = Document(Request(Settings(str(trace)), baseline=first.results.as_baseline))
    snapshot = document.request.run(session)
    document.take_over(snapshot)
    assert "no longer at hand" in snapshot.error and not document.request.run(session).error


@pytest.mark.parametrize(
    ("picture", "code", "launch", "subject"),
    [
        (byte_map, "for i in range(64):\n A[2 * i] = B[N * i]", {}, lambda data: data.name),
        (
            sectors,
            "x = local_id(0)\nA[2 * x] = B[N * x]",
            {"grid": (1, 1, 1), "block": (32, 1, 1)},
            lambda data: data.before.request.label,
        ),
    ],
)
def test_both_pictures_keep_to_what_was_worst_before_its_cure(spec, picture, code, launch, subject):
    file, session = spec({"A": ("f32", [128]), "B": ("f32", [1024])}, code, params={"N": 16}), Session()
    slow, cured = (Request(Settings(str(file), args={"N": step}, **launch), picture=picture) for step in (16, 1))
    assert "A" in subject(cured.run(session).results.scene.data)
    results = replace(cured, baseline=slow.run(session).results.as_baseline).run(session).results
    assert "B" in subject(results.scene.data) == subject(results.comparison.scene.data)


def cured(settings):
    """Returns the advice, and the window's state once the first has been applied."""
    session = Session()
    advice, document = advise(session.evaluate(settings)).advice, Document(Request(settings))
    document.apply(advice[0], document.request)
    return advice, session.evaluate(document.request.settings)


@needs_clang
def test_the_gaps_of_an_applied_patch_show_in_the_figures(write):
    source = "float a[256], b[256], c[256];\nvoid add(void) { for (int i = 0; i < 256; i++) a[i] += b[i] + c[i]; }\n"
    source += "int main(void) { add(); return a[0]; }\n"
    advice, after = cured(Settings(str(write("add.c", source)), function="add", caches=("1K:2:64",)))
    assert len({cure.patch for cure in advice}) == len(advice)
    assert after.report().before.levels[0].misses == 3 * 256 * 4 // 64


@needs_clang
def test_huge_pages_are_not_advised_again_once_the_code_asks_for_them(write):
    source = """static char table[1 << 26];
int probe(void) { unsigned x = 1, sum = 0; for (int i = 0; i < 5000; i++) sum += table[(x = x * 1664525 + 1013904223) >> 6]++; return sum; }
"""
    advice, after = cured(Settings(str(write("probe.c", source))))
    assert advice[0].passes == ["huge-pages"]
    assert [remark.kind for remark in after.with_passes(["huge-pages"]).remarks] == ["missed"]
