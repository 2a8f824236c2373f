"""A baseline gives the figures that it had, whatever has happened to its files, or else says that it cannot."""

from dataclasses import replace

from layoutviz.study.live.snapshot import Request
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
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
