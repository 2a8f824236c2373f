"""The models of library functions: their results against the real libraries', and what becomes of their accesses."""

import ctypes
import os
import platform
import runpy
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import layoutviz
from layoutviz.analysis.library import model_name
from layoutviz.engine.trace.plan.library_calls import is_modelled
from layoutviz.engine.trace.state.library_tables import BUCKET_COUNTS
from layoutviz.engine.trace.trace import Trace
from layoutviz.study.accesses.labels import site_labels
from support.studies import DATA, TUNINGS, by_object, evaluate, needs_clang

CASES = Path(__file__).parents[1] / "cases"
COMPILER = runpy.run_path(str(Path(__file__).parents[2] / "resources" / "compile_c_parts.py"))
LIBC, LIBC_VERSION = platform.libc_ver()
needs_glibc = pytest.mark.skipif(
    LIBC != "glibc" or platform.machine() != "x86_64" or not shutil.which("clang++"), reason="needs glibc on x86-64"
)
HEADERS = "#include <stdlib.h>\n#include <string.h>\n#include <time.h>\n#include <sys/time.h>\n"


def test_the_compiled_models_are_up_to_date_and_all_in_use():
    for output in COMPILER["LEVELS"]:
        assert output.read_text().startswith(COMPILER["heading"](output)), "run `make c-parts`"
    lines = COMPILER["MODELS"].read_text().splitlines()
    names = [line.partition("@")[2].partition("(")[0] for line in lines if line.startswith("define ")]
    assert [name for name in names if model_name(name) != name and not name.startswith("layoutviz_")] == []


def test_only_functions_that_need_nothing_but_memory_count_as_modelled():
    assert all(map(is_modelled, ["strcmp", "__strcpy_chk", "strtoull", "qsort", "_ZSt11_Hash_bytesPKvmm"]))
    assert not any(map(is_modelled, ["strdup", "time", "llvm.x86.rdtsc", "__ctype_b_loc", "rand", "malloc", "puts"]))


@needs_glibc
@pytest.mark.parametrize(
    ("file", "tuning"),
    [
        ("text.c", "scalar"),
        ("sorting.c", "eager"),
        ("trees.cpp", "scalar"),
        ("lists_and_tables.cpp", "scalar"),
        ("intrinsics.c", "scalar"),
    ],
)
def test_results_are_those_of_the_real_library(file, tuning, tmp_path):
    if file == "sorting.c" and LIBC_VERSION == "2.37":
        pytest.skip("this glibc may sort in another way")
    source = DATA / "library" / file
    if file == "intrinsics.c" and "avx2" not in Path("/proc/cpuinfo").read_text():
        pytest.skip("needs AVX2")
    is_cpp = source.suffix == ".cpp"
    compiler = ["clang++", "-std=c++17"] if is_cpp else ["clang", "-fno-builtin"]
    command = [*compiler, "-O1", "-w", f"-DSEED={os.environ.get('SEED', 1)}", source]
    subprocess.run([*command, "-DNATIVE", "-lm", "-o", tmp_path / "native"], check=True)
    subprocess.run([*command, "-S", "-emit-llvm", "-o", tmp_path / "traced.ll"], check=True)
    expected = list(map(int, subprocess.check_output([tmp_path / "native"]).split()))

    start = 0x5000_0000
    kernel = evaluate(tmp_path / "traced.ll", function="main", place={"shown": start}).before.kernel
    trace = Trace(kernel, tuning=TUNINGS[tuning])
    addresses = [address for chunk in trace.chunks() for address in chunk.address.tolist()]
    assert [address - start for address in addresses if start <= address < start + (1 << 16)] == expected
    assert trace.assumptions == []


@needs_glibc
def test_the_bucket_counts_are_those_of_the_real_library():
    table = (ctypes.c_ulong * len(BUCKET_COUNTS)).in_dll(ctypes.CDLL("libstdc++.so.6"), "_ZNSt8__detail12__prime_listE")
    assert tuple(table) == BUCKET_COUNTS


def text(letters):
    return np.frombuffer(letters + b"\0", np.uint8)


@needs_clang
def test_a_stretch_of_text_is_one_access_of_the_calling_line(write):
    source = "void f(char *a, char *b, char *out) {\n if (strcmp(a, b))\n strcat(out, a); }"
    data = {"a": text(b"abcdef"), "b": text(b"abXdef"), "out": text(b"12")}
    study = layoutviz.load(write("k.c", HEADERS + source), data=data)
    accesses = [("L", "a", 0, 3), ("L", "b", 0, 3), ("L", "out", 0, 3), ("L", "a", 0, 7), ("S", "out", 2, 7)]
    assert by_object(study) == accesses
    assert {str(site.label) for site in study.report().before.sites} == {
        "load strcmp(a, …) (line 6)",
        "load strcmp(…, b) (line 6)",
        "load strcat(out, …) (line 7)",
        "load strcat(…, a) (line 7)",
        "store strcat(out, …) (line 7)",
    }
    assert study.report().exact
    assert "define" not in study.emit().replace("define dso_local void @f", "")


@needs_clang
def test_the_chains_of_a_hash_table_are_walked_and_its_strings_end():
    stage = evaluate(CASES / "hash_chains.c", args={"n": 8}).before
    assert {"strcmp(e->name, …)", "strcmp(…, wanted[q])"} < {label.text for label in site_labels(stage).values()}
    trace = stage.trace
    compared = [count for site, count in zip(trace.sites, trace.site_counts, strict=True) if site.is_in_library]
    assert compared[0] == compared[1] == 8 * 4  # no key is found, in chains of four
    keys = [placed.bytes for placed in trace.objects if placed.name.startswith("wanted[")]
    assert keys == [8] * 8
    assert not any("no body" in sentence for sentence in trace.assumptions)


@needs_clang
def test_a_list_ends_at_a_link_and_not_at_an_entry(write):
    source = """struct node { void *entry; struct node *next; }; struct entry { int used; char *key; };
    void *find(struct node *node, char *key) {
      while (node && strcmp(((struct entry *)node->entry)->key, key)) node = node->next;
      return node; }"""
    trace = evaluate(write("k.c", HEADERS + source)).before.trace
    assert trace.site_counts.max() == trace.kernel.default_size + 1


@needs_clang
@pytest.mark.parametrize("name", ["gep-lowering", "lsr"])
def test_a_pass_changes_no_made_up_chain_or_text(write, name):
    source = """struct entry { int used; char *key; }; struct node { struct entry *entry; struct node *next; };
    int count(struct node **heads, char *key, int n) {
      int found = 0;
      for (int i = 0; i < n; i++)
        for (struct node *node = heads[i]; node; node = node->next) found += !strcmp(node->entry->key, key);
      return found; }"""
    study = layoutviz.load(write("k.c", HEADERS + source), args={"n": 6}).add_pass(name)
    assert by_object(study) == by_object(study, "before")
    assert study.verify().same


@needs_clang
def test_a_loop_that_waits_for_the_clock_ends():
    trace = evaluate(CASES / "clock_poll.c").before.trace
    assert trace.site_counts.max() == 4096
    assert trace.guessed_inputs == ["the result of clock_gettime"]


@needs_clang
@pytest.mark.parametrize(
    "now",
    [
        "time(0) * 1e9",
        "clock() * 1e3",
        "({ struct timeval t; gettimeofday(&t, 0); t.tv_sec * 1e9 + t.tv_usec * 1e3; })",
        "({ double omp_get_wtime(void); omp_get_wtime() * 1e9; })",
        "__builtin_readcyclecounter()",
        pytest.param(
            '({ unsigned low, high; __asm__ volatile("rdtsc" : "=a"(low), "=d"(high)); high * 0x1p32 + low; })',
            marks=needs_glibc,
        ),
    ],
)
def test_every_clock_passes_ten_seconds_in_the_same_few_readings(write, now):
    source = f"volatile int x; void f(void) {{ for (double start = {now}; {now} - start < 1e10;) x = 1; }}"
    accesses = by_object(layoutviz.load(write("k.c", HEADERS + source)))
    assert accesses.count(("S", "x", 0, 4)) == 12  # 2 + 4 + … + 4,096 ms


@needs_clang
def test_a_clock_that_decides_nothing_is_no_assumption(write):
    source = "void f(long *out) { struct timespec t; clock_gettime(0, &t); *out = t.tv_nsec + clock(); }"
    assert layoutviz.load(write("k.c", HEADERS + source)).report().exact


@needs_clang
@pytest.mark.parametrize("size", ["atoi(v[1])", "strlen(v[1])", 'strcmp(v[1], "-h") ? strtol(v[1], 0, 0) : 0'])
def test_made_up_text_gives_the_default_size_and_runs_natively(write, size):
    source = f"volatile char a[1 << 16]; void f(char **v) {{ for (int i = 0, n = {size}; i < n; i++) a[i] = i; }}"
    file = write("k.c", HEADERS + source)
    trace = evaluate(file).before.trace
    assert trace.stores == trace.kernel.default_size
    assert trace.guessed_inputs == ["v[1]"]
    assert layoutviz.load(file).add_pass("lsr").verify().same


@needs_clang
def test_made_up_data_keeps_its_values_through_a_sort(write):
    source = """static int order(const void *x, const void *y) { return *(int *)x - *(int *)y; }
    void f(int *keys, int n, volatile char *seen) {
      qsort(keys, n, sizeof *keys, order);
      for (int i = 0; i < n; i++) seen[keys[i]] = 1; }"""
    study = layoutviz.load(write("k.c", HEADERS + source), function="f", args={"n": 100})
    offsets = [offset for _, name, offset, _ in by_object(study) if name == "seen"]
    assert offsets == sorted(offsets)
    assert len(set(offsets)) > 80


@needs_clang
@pytest.mark.parametrize("also", ["", "+ rows[i][1]"])
@pytest.mark.parametrize(("name", "options"), [("padding", {"pad": 8}), ("swizzle", {}), ("struct-layout", {})])
def test_no_pass_rearranges_what_a_library_function_reads(write, name, options, also):
    source = f"""char rows[32][4096];
    int f(void) {{ int sum = 0; for (int i = 0; i < 32; i++) sum += strlen(rows[i]) {also}; return sum; }}"""
    study = layoutviz.load(write("k.c", HEADERS + source)).add_pass(name, **options)
    assert [remark.message for remark in study.remarks if remark.kind == "applied"] == []
    assert by_object(study) == by_object(study, "before")


@needs_glibc
def test_a_map_that_was_not_given_can_be_walked_and_added_to(write):
    source = """#include <map>
    long sum(const std::map<int, long> &m) { long sum = 0; for (auto &entry : m) sum += entry.second; return sum; }
    void add(std::map<int, long> &m, int n) { for (int i = 0; i < n; i++) m[i * 37 % 101] += i; }"""
    file = write("k.cpp", source)
    walk = evaluate(file, function="sum").before.trace
    assert sum(placed.touched for placed in walk.objects) > walk.kernel.default_size
    assert evaluate(file, function="add", args={"n": 8}).before.trace.stores >= 8


@needs_clang
def test_a_function_of_the_users_with_a_librarys_name_has_no_model(write):
    source = "int strcmp(int); volatile int x; void f(void) { x = strcmp(3); }"
    assert evaluate(write("k.c", source)).before.trace.record.assumed_results == {"strcmp": ""}
