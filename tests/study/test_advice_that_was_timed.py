"""Kernels whose cures were built with `-O3` and timed on a Zen 5. The advice must agree with those times."""

from pathlib import Path

import pytest

import layoutviz
from support.depth import only_when_thorough
from support.studies import needs_clang

pytestmark = needs_clang
CASES = Path(__file__).parents[1] / "cases" / "advice"


def opened(name, **args):
    return layoutviz.load(CASES / name, args=args, target="zen5")


def predicted(name, text):
    report = opened(name).add_pass(text).report(budget=0.05)
    return report.before.cycles / report.after.cycles


def pass_names(suggestion):
    return [text.partition(":")[0] for text in suggestion.passes]


def test_short_tiles_that_made_a_product_slower_are_predicted_to():
    assert predicted("matmul_ikj_500.c", "tile:size=16") < 1  # it ran at 0.69×


@pytest.mark.parametrize(
    ("name", "text", "ran"), [("z_sweep_128.c", "padding", 3.3), ("syrk_400.c", "padding:strategy=open64", 8.1)]
)
def test_the_predicted_gain_of_padding_is_near_the_measured_one(name, text, ran):
    assert ran / 2 < predicted(name, text) < ran * 2


def test_padding_sixteen_streams_promises_little():
    assert predicted("sixteen_planes.c", "padding") < 2  # it ran at 1.3×


@pytest.mark.parametrize(
    ("name", "least"),
    [("column_sums_small.c", 8), pytest.param("z_sweep_128.c", 30, marks=only_when_thorough), ("transpose_256.c", 8)],
)
def test_the_loops_are_changed_where_that_ran_fastest(name, least):
    best = opened(name).advise().advice[0]
    assert {"interchange", "tile"} & set(pass_names(best))
    assert best.predicted_speedup > least


def test_nothing_is_advised_where_nothing_helped():
    assert opened("particles_all_fields.c").advise().advice == []


def test_random_probes_are_put_down_to_the_tlb_and_get_huge_pages():
    study = opened("huge_pages.c", n=200_000)
    assert pass_names(study.advise().advice[0]) == ["huge-pages"]
    report = study.add_pass("huge-pages").report()
    assert (report.before.findings[0].kind, report.before.findings[0].message.rpartition(". ")[2]) == (
        "tlb",
        "Use huge pages, so that each entry covers more.",
    )
    of_the_table = [finding for finding in report.before.findings if finding.objects == ["slots"]]
    assert not any("tile" in finding.message.lower() for finding in of_the_table)
    assert report.after.tlb.misses < report.before.tlb.misses / 2
    assert report.after.levels == report.before.levels


def test_a_sparse_struct_is_named_as_that():
    findings = opened("hot_fields.cpp", **{"links.data.length": 8192, "rounds": 10}).report().before.findings
    assert "Only 20 of each struct's 408 bytes are used" in findings[0].message
    assert not any("tile" in finding.message.lower() for finding in findings)


def test_copying_row_after_row_is_no_jump_through_the_sets(write):
    source = """double to[256][256], from[256][256];
void f(void) {
  for (int round = 0; round < 2; round++)
    for (int i = 1; i < 255; i++) __builtin_memcpy(&to[i][1], &from[i][1], 254 * 8);
  __builtin_memcpy(from, to, sizeof to);
}"""
    findings = layoutviz.load(write("f.c", source)).report().before.findings
    assert findings and "stride" not in [finding.kind for finding in findings]


@only_when_thorough
def test_small_tiles_that_made_a_transpose_through_memory_slower_are_not_advised(write):
    """On a Zen 4 they ran at 0.4× to 0.65×, and no tiles gained more than 1.2×."""
    source = """void f(long rows, long columns, const double *in, double *out) {
        for (long r = 0; r < rows; r++) for (long c = 0; c < columns; c++) out[c * rows + r] = 2 * in[r * columns + c];
    }"""
    study = layoutviz.load(write("f.c", source), args={"rows": 2300, "columns": 1900}, target="zen4")
    assert not any("tile" in pass_names(suggestion) for suggestion in study.advise().advice)


def test_a_short_inner_loop_over_planes_does_not_hide_the_walk_down_a_column(write):
    source = """float planes[3][256][1024];
void brighten(int count, int rows) {
  for (int c = 0; c < count; c++) for (int x = 0; x < 32; x++) for (int y = 0; y < rows; y++) planes[c][y][x] += 1;
}
"""
    study = layoutviz.load(write("planes.c", source), args={"count": 3, "rows": 256}, target="zen4")
    report = study.add_pass("interchange:order=x/y/c").report()
    assert report.before.cycles / report.after.cycles < 1.15  # on a Zen 4, that order ran at 0.44× in a rotation
