"""Allocations, and the targets of pointers in memory, lie as a common `malloc` would put them."""

import platform
import random
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

import layoutviz
from support.studies import evaluate, needs_clang

pytestmark = needs_clang
CASES = Path(__file__).parents[1] / "cases"
needs_glibc = pytest.mark.skipif(
    platform.libc_ver()[0] != "glibc" or not shutil.which("cc"), reason="needs glibc and a C compiler"
)


def addresses(study):
    return {found.name: found.address for found in study.report(classify=False).before.objects}


@needs_glibc
def test_blocks_from_a_kibibyte_up_lie_where_glibc_puts_them(write, tmp_path):
    choose = random.Random(1)
    small = [choose.choice([choose.randint(1024, 1100), choose.randint(1024, 9000), 1024, 4096]) for _ in range(30)]
    large = ["malloc(1 << 20)", "calloc(300000, 1)", "aligned_alloc(64, 1 << 19)", "valloc(1 << 19)"]
    calls = [f"malloc({size})" for size in small] + large
    source = write(
        "blocks.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n"
        + "".join(f"volatile char *p{n} = {call}; *p{n} = 1;\n" for n, call in enumerate(calls))
        + "".join(f'printf("%lu\\n", (unsigned long)p{n});\n' for n in range(len(calls)))
        + "}",
    )
    subprocess.run(["cc", source, "-o", tmp_path / "blocks"], check=True)
    real = list(map(int, subprocess.run([tmp_path / "blocks"], capture_output=True, check=True).stdout.split()))
    by_name = addresses(layoutviz.load(source))
    modelled = [by_name[f"p{n}"] for n in range(len(calls))]

    def distances_and_page_offsets(blocks):
        return [b - a for a, b in pairwise(blocks[: len(small)])], [block % 4096 for block in blocks[len(small) :]]

    assert distances_and_page_offsets(modelled) == distances_and_page_offsets(real)


def test_rows_behind_pointers_miss_as_often_as_rows_that_the_code_allocates():
    def second_level_misses(function):
        study = layoutviz.load(CASES / "row_pointers.c", function, {"rows": 2048, "cols": 16})
        return study.report(classify=False).before.levels[1].misses

    assert second_level_misses("weigh") == 2305  # a line for each row, 256 for the table and 1 for the sums
    assert second_level_misses("with_setup") == pytest.approx(2305, abs=2)


def test_ten_vectors_miss_once_a_line_and_need_no_cure():
    study = layoutviz.load(CASES / "ten_vectors.cpp", args={"n": 1000})
    before = study.report().before
    assert before.levels[0].misses == pytest.approx(1218, rel=0.05)  # Cachegrind's count, with a warm cache
    assert before.findings == []
    assert study.advise().advice == []


def test_a_pointer_is_as_aligned_as_the_code_needs(write):
    text = """typedef float wide __attribute__((vector_size(64), aligned(64)));
    void f(char **bytes, wide **rows) { for (int i = 0; i < 4; i++) { bytes[i][i] = 1; rows[i][0] += 1; } }"""
    found = addresses(layoutviz.load(write("k.c", text)))
    assert [found[f"rows[{i}]"] % 64 for i in range(4)] == [0] * 4


@pytest.mark.parametrize("block", ["malloc(3000)", "malloc(300000)", "*given"])
def test_code_that_aligns_a_pointer_itself_is_counted_as_it_is_traced(write, block):
    text = f"""#include <stdint.h>
    #include <stdlib.h>
    void f(char **given) {{
      volatile char *first = malloc(40), *p = {block};
      *first = 1;
      while ((uintptr_t)p % 128) *p++ = 0;
      for (int i = 0; i < 2000; i++) p[i] = 1;
    }}"""
    study = layoutviz.load(write("k.c", text))
    trace, before = study.trace(), study.report(classify=False).before
    assert trace.address[-2000] % 128 == 0
    assert before.loads + before.stores == len(trace.address)


def test_blocks_keep_clear_of_an_object_that_the_user_placed():
    settings = {"args": {"rows": 100, "cols": 16}, "place": {"sums": 0x1000_1400}}
    objects = evaluate(CASES / "row_pointers.c", function="weigh", **settings).before.trace.objects
    in_order = sorted(objects, key=lambda found: found.address)
    assert all(low.address + low.bytes <= high.address for low, high in pairwise(in_order))
