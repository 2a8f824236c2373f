"""Objects, accesses and places are named as the user's source names them."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from layoutviz.cli.report_text import report_text
from layoutviz.study.accesses.source_words import expression_at, fortran_references
from layoutviz.study.views.arrays.picture import array_map
from layoutviz.study.views.bytes.picture import byte_map
from layoutviz.study.views.eviction_matrix import evictions
from layoutviz.study.views.viewpoint import Viewpoint
from support.studies import evaluate, needs_clang

CASES = Path(__file__).parents[1] / "cases"
FLANG = next(filter(None, map(shutil.which, ("flang", "flang-new", "flang-new-19"))), None)


def objects_of(evaluation):
    return {found.name: found for found in evaluation.report(classify=False).before.objects}


def accesses_of(evaluation):
    return {f"{row.kind} {row.access}" for row in evaluation.report().before.accesses}


# Objects

WRAPPERS = """
#include <stdlib.h>
#define APART __attribute__((noinline))
struct matrix { int rows; double *data; };
struct model { struct matrix weights; double *planes[2]; };
double *everywhere;
double *elsewhere(long n);
void fill_elsewhere(double **p);
APART double *plain(long n) { double *p = malloc(8 * n); if (!p) abort(); return p; }
APART double *twice_wrapped(long n) { return plain(n); }
APART double *aligned(long n) { void *block; return posix_memalign(&block, 64, 8 * n) ? 0 : block; }
static inline double *inlined(long n) { double *result = malloc(8 * n); return result; }
APART void through(double **out, long n) { *out = plain(n); }
APART void init(struct matrix *m, long n) { m->rows = n; m->data = plain(n); }
APART struct matrix by_value(long n) { struct matrix made = {n, plain(n)}; return made; }
APART struct matrix *boxed(long n) { struct matrix *box = malloc(sizeof *box); init(box, n); return box; }
APART void touch(volatile double *p, long n) { for (long i = 0; i < n; i++) p[i] = 1; }
void run(struct model *model) {
  double *a = plain(1), *b = twice_wrapped(2), *c = aligned(3), *d = inlined(4), *e, *f = elsewhere(6), *g;
  through(&e, 5);
  fill_elsewhere(&g);
  struct matrix m, v = by_value(9), *x = boxed(10);
  init(&m, 8);
  init(&model->weights, 11);
  model->planes[1] = plain(12);
  everywhere = plain(13);
  touch(a, 1), touch(b, 2), touch(c, 3), touch(d, 4), touch(e, 5), touch(f, 6), touch(g, 7), touch(m.data, 8);
  touch(v.data, 9), touch(x->data, 10), touch(model->weights.data, 11), touch(model->planes[1], 12);
  touch(everywhere, 13);
}
"""


@needs_clang
@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_an_allocation_is_named_after_what_holds_it_in_the_end(write, level):
    objects = objects_of(evaluate(write("k.c", WRAPPERS), function="run", compiler_flags=(level,)))
    by_length = [*"abcdefg", "m.data", "v.data", "x.data", "model.weights.data", "model.planes[1]", "*everywhere"]
    assert {name: objects[name].bytes // 8 for name in by_length if name in objects} == {
        name: length for length, name in enumerate(by_length, 1)
    }


@needs_clang
def test_vectors_are_named_after_their_variables(write):
    code = """
    #include <vector>
    struct Grid { std::vector<float> cells; __attribute__((noinline)) Grid(int n) : cells(n) {} };
    __attribute__((noinline)) void touch(volatile float *p, int n) { for (int i = 0; i < n; i++) p[i] = 1; }
    void run() {
      std::vector<float> x(100);
      Grid now(200), next(300);
      touch(x.data(), 100), touch(now.cells.data(), 200), touch(next.cells.data(), 300);
    }"""
    objects = objects_of(evaluate(write("k.cpp", code), function="run"))
    assert [objects[name].bytes for name in ("x.data", "now.cells.data", "next.cells.data")] == [400, 800, 1200]


@needs_clang
def test_the_result_of_an_allocator_without_a_body_is_named_after_its_variable():
    assert list(objects_of(evaluate(CASES / "own_allocator.c"))) == ["grid"]


# Accesses


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("s += ^m[r * n + c];", "m[r * n + c]"),
        ("/* é */ x = ^p->rows[at[i]][j].y;", "p->rows[at[i]][j]"),
        ("x = 2 * a[i].^next->y;", "a[i].next"),
        ("for (;;) b[j][i].x ^= 1;", "b[j][i].x"),
        ("if (ok) *out++ ^= x;", "*out++"),
        ("if (ok) (*p)[i] ^+= x;", "(*p)[i]"),
        ("y = x * ^*(p + i);", "*(p + i)"),
        ("count[key[i]]^++;", "count[key[i]]"),
        ("^++count[i];", "count[i]"),
        ("x = ^AT(a, i, j);", ""),
        ("x = v.^size();", ""),
        ("x = ^a[i +", ""),
    ],
)
def test_an_access_is_cut_out_of_its_line(marked, expected):
    column = marked.encode().index(b"^") + 1
    assert expression_at(marked.replace("^", "", 1), column) == expected


@needs_clang
def test_accesses_read_as_they_were_written(write):
    code = """
    struct image { float **rows; };
    void f(int n, struct image *in, float *flat, float (*square)[64]) {
      for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
          float *row = square[i];
          flat[j * n + i] = in->rows[i][j] + row[j];
        }
    }"""
    evaluation = evaluate(write("k.c", code), args={"n": 64}, compiler_flags=("-O0",), passes=("padding:pad=8",))
    expected = {"store flat[j * n + i]", "load in->rows", "load in->rows[i]", "load in->rows[i][j]"}
    assert accesses_of(evaluation) == {*expected, "load square[i][j]"}
    assert expected <= {f"{row.kind} {row.access}" for row in evaluation.report().after.accesses}


def test_a_fortran_statement_gives_its_references_in_order():
    lines = ["u(i, j) = V(i-1, j) + & ! v(0, 0)", "  & v(i+1, k(j)) + uv(1) + u(i, j)", "v(9, 9) = 0"]
    assert fortran_references(lines, 1, "v", is_store=False) == ["V(i-1,j)", "v(i+1,k(j))"]
    assert fortran_references(lines, 1, "u", is_store=True) == ["u(i,j)"]


@pytest.mark.skipif(not FLANG, reason="needs flang")
@pytest.mark.parametrize("has_source", [True, False])
def test_fortran_keeps_its_order_with_or_without_the_source(write, has_source):
    code = "subroutine f(a)\n real(8) :: a(64, 999)\n do i = 1, 64\n do j = 1, 999\n a(i, j) = i\n end do\n end do\nend"
    source = Path(write("k.f90", code))
    subprocess.run([FLANG, "-O1", "-g", "-S", "-emit-llvm", source.name], cwd=source.parent, check=True)
    if not has_source:
        source.unlink()
    evaluation = evaluate(source.with_suffix(".ll"))
    assert "store a(i,j)" in accesses_of(evaluation)
    assert objects_of(evaluation)["a"].written_shape == "(64,999)"
    grid = array_map(evaluation.before, evaluation.after, "a").before.grid
    assert grid.element_name("a", 2, 5) == "a(6,3)"


@pytest.mark.skipif(not FLANG, reason="needs flang")
def test_a_fortran_source_is_reported_in_its_own_notation():
    evaluation = evaluate(CASES / "fortran.f90", args={"n": 64, "lda": 32, "first": 1, "last": 32})
    assert {"load a(i,j)", "store a(i,j)"} <= accesses_of(evaluation)
    assert objects_of(evaluation)["a"].written_shape == "(32,64)"


# Places


@needs_clang
def test_a_line_in_a_header_comes_with_its_file():
    evaluation = evaluate(CASES / "line_in_header.cpp", args={"n": 256}, passes=("lsr",))
    text = report_text(evaluation.report(), "line_in_header.cpp", evaluation.before.target)
    assert "`m[r * n + c]` (line_in_header.hpp:7) jumps 2,048 bytes" in text
    assert "The loop at line_in_header.hpp:7" in text
    assert "The loop at line 2" in text
    assert "line 7" not in text


@needs_clang
def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "put.h").write_text(f"__attribute__((noinline)) void {folder}(int *p) {{ p[1] = 1; }}")
    (tmp_path / "k.c").write_text('#include "old/put.h"\n#include "new/put.h"\nvoid f(int *p) { old(p); new(p); }')
    sites = evaluate(tmp_path / "k.c", function="f").report().before.sites
    assert {str(site.label) for site in sites} == {"store p[1] (old/put.h:1)", "store p[1] (new/put.h:1)"}


# Like objects


@needs_clang
@pytest.mark.parametrize(("rows", "is_offered"), [(100, True), (600, False)])
def test_a_gap_after_each_row_is_offered_only_where_every_row_can_move(rows, is_offered):
    settings = {"function": "with_setup", "args": {"rows": rows, "cols": 16}}
    evaluation = evaluate(CASES / "row_pointers.c", **settings)
    options = {option.name for option in evaluation.run("padding", evaluation.before, apply=False).options}
    assert ("gap.table[*]" in options) == is_offered
    remarks = evaluate(CASES / "row_pointers.c", passes=("padding:pad=0",), **settings).report().remarks
    assert any("simulated as one" in remark.message for remark in remarks) != is_offered


@needs_clang
@pytest.mark.parametrize("function", ["weigh", "with_setup"])
def test_the_rows_of_a_table_are_one_object(function):
    evaluation = evaluate(CASES / "row_pointers.c", function=function, args={"rows": 1024, "cols": 16})
    names, report = {"table", "table[*]", "sums"}, evaluation.report().before
    assert objects_of(evaluation).keys() == names
    assert objects_of(evaluation)["table[*]"].written_shape == "1,024 × [16]"
    assert {blame.object for blame in report.levels[0].by_access} == names
    assert any("table[*] (1,024 objects)" in finding.message for finding in report.findings)
    assert {heading.text for heading in evictions(evaluation, Viewpoint()).rows} == names
    assert {choice.name for choice in byte_map(evaluation, Viewpoint()).choices} == names

    shown = array_map(evaluation.before, evaluation.after, "table[*]", "misses", region=(0, 1024, 0, 16))
    assert set(shown.names) == names
    missed = sum(blame.misses for blame in report.levels[0].by_access if blame.object == "table[*]")
    assert shown.before.colours.values.sum() == missed
    assert shown.before.words.all()
    traced = np.concatenate([chunk.address for chunk in evaluation.before.trace.chunks()])
    assert np.isin(shown.before.grid.address, traced).all()


@needs_clang
def test_a_few_rows_and_a_placed_one_stay_apart():
    few = evaluate(CASES / "row_pointers.c", function="weigh", args={"rows": 3, "cols": 16})
    assert objects_of(few).keys() == {"table", "sums", "table[0]", "table[1]", "table[2]"}
    many = evaluate(CASES / "row_pointers.c", function="weigh", args={"rows": 99}, place={"table[7]": 1 << 30})
    assert objects_of(many)["table[*]"].count == 98
    assert objects_of(many)["table[7]"].address == 1 << 30


@needs_clang
def test_an_estimate_blames_like_objects_as_the_exact_run_does():
    def misses(**settings):
        evaluation = evaluate(CASES / "row_pointers.c", function="weigh", args={"rows": 1024, "cols": 256}, **settings)
        level = evaluation.report().before.levels[0]
        return level.is_estimated, sum(blame.misses for blame in level.by_access if blame.object == "table[*]")

    (_, exact), (is_estimated, estimate) = misses(), misses(budget=0.02)
    assert is_estimated
    assert estimate == pytest.approx(exact, rel=0.1)


@needs_clang
def test_one_gap_follows_each_of_the_like_objects(write):
    code = """
    void *calloc(unsigned long, unsigned long);
    void f(float **rows) {
      for (int r = 0; r < 64; r++) rows[r] = calloc(1022, 4);  // 4,096 B apart
      for (int c = 0; c < 64; c++)
        for (int r = 0; r < 64; r++) rows[r][c] += 1;
    }"""
    evaluation = evaluate(write("k.c", code), passes=("padding",))
    report = evaluation.report()
    assert any("rows[*]" in finding.objects for finding in report.before.findings)
    assert report.after.levels[0].misses < report.before.levels[0].misses / 4
    (remark,) = report.remarks
    assert remark.message.count("rows[*]") == 1
    starts = [placed.address for placed in evaluation.after.trace.objects if placed.extent.like]
    assert len(set(np.diff(starts))) == 1
