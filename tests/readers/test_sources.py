"""Real programs' sources: several files, databases, flags, and functions by their names in the source."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.errors import InputError, UsageError
from layoutviz.readers.compiler import find_clang
from layoutviz.readers.compiler_flags import spell_flags
from layoutviz.readers.compiler_runs import MissingHeaderError
from layoutviz.readers.project import building, cache, front_end
from layoutviz.readers.project.build_flags import shaping_flags
from layoutviz.readers.project.searching import list_functions
from layoutviz.readers.project.units import units_of
from layoutviz.study.projects.storing import Project, read_project, write_project
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings
from support.studies import evaluate, needs_clang

pytestmark = needs_clang
needs_rustc = pytest.mark.skipif(not shutil.which("rustc"), reason="needs rustc")
needs_flang = pytest.mark.skipif(
    not any(shutil.which(f"flang{new}{version}") for new in ("", "-new") for version in ("", "-19", "-20", "-21")),
    reason="needs flang",
)
CASES = Path(__file__).parents[1] / "cases"


def storing(count, name="f", prefix=""):
    return f"{prefix} void {name}(volatile int *a) {{ for (int i = 0; i < {count}; i++) a[i] = 1; }}\n"


def stores(file, function=None, **settings):
    return int(layoutviz.load(file, function, **settings).trace().is_store.sum())


@pytest.fixture
def tree(tmp_path, monkeypatch):
    """Writes files under a new current folder."""
    monkeypatch.chdir(tmp_path)

    def write_files(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)

    return write_files


@pytest.fixture
def compiled(monkeypatch):
    """The names of the files for which a compiler was started."""
    names, compile_unit = [], front_end.compile_unit

    def counting(unit, **options):
        names.append(unit.path.name)
        return compile_unit(unit, **options)

    monkeypatch.setattr(front_end, "compile_unit", counting)
    return names


def report_json(capsys, *words):
    assert main(["report", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


# Choosing a function


def test_a_static_function_that_is_inlined_opens(capsys):
    report = report_json(capsys, CASES / "static_inlined.c", "--function", "column_totals", "--arg", "n=512")
    assert (report["function"], report["before"]["stores"]) == ("column_totals", 512 * 512)


def test_a_static_function_is_not_specialised_for_its_caller_and_needs_none(tree):
    body = "(int n, int unused, volatile int *a) { for (int i = 0; i < n; i++) a[i] = 1; }\n"
    tree(
        {
            "k.c": f"__attribute__((noinline)) static void f{body} static void lone{body} void g(int *a) {{ f(3, 4, a); }}"
        }
    )
    assert [stores("k.c", name, args={"n": 7}) for name in ("f", "lone")] == [7, 7]


def test_methods_instances_and_overloads_by_their_source_names(tree):
    source = "template <class T>" + storing("sizeof(T)", "fill")
    source += f"namespace geo {{ struct Grid {{ {storing(5, 'sweep')} }}; }}\n"
    source += storing(6, "both", "static") + "static void both(volatile float *a) { *a = 1; }\n"
    source += "void use(int *a, float *b) { fill<short>(a); fill<double>(a); geo::Grid().sweep(a); both(a); both(b); }"
    tree({"k.cpp": source})
    session = Session()

    def count(name):
        return session.evaluate(Settings("k.cpp", name)).report(classify=False).before.stores

    expected = {"fill<short>": 2, "fill<double>": 8, "Grid::sweep": 5, "both(volatile int *)": 6, "k.cpp:5": 1}
    assert {name: count(name) for name in expected} == expected
    with pytest.raises(UsageError, match=r"choose from 'fill<short>', 'fill<double>'"):
        count("fill")
    with pytest.raises(UsageError, match=r"choose from 'both\(volatile int \*\)', 'both\(volatile float \*\)'"):
        count("both")
    with pytest.raises(UsageError, match="did you mean 'geo::Grid::sweep'"):
        count("Grid::swep")


def test_namesakes_in_several_files_can_each_be_chosen(tree):
    files = {"a.c": storing(2, prefix="static") + "void a(int *p) { f(p); }", "b.c": storing(3, prefix="static")}
    files["b.c"] += "void b(int *p) { f(p); }"
    tree(files | {"c.c": storing(4), "d.c": "void f(int *); void d(int *p) { f(p); }"})
    names = ["c.c", "a.c", "b.c", "d.c"]
    assert [stores(names, name) for name in ("a.c:f", "b.c:f", "c.c:f")] == [2, 3, 4]
    assert stores(".", "d") == 4
    with pytest.raises(UsageError, match=r"'c\.c:f', 'a\.c:f', 'b\.c:f'"):
        stores(names, "f")


# Several files


@pytest.mark.parametrize(
    "words",
    [
        [CASES / "other_file.c", "-O2", CASES / "other_file_helper.c"],
        [CASES / "compile_commands.json", "--function", "sweep"],
    ],
)
def test_files_are_compiled_and_linked(capsys, words):
    assert report_json(capsys, *words, "--arg", "n=32")["before"]["stores"] == 32 * 32


def test_c_cpp_and_ir_link_together_and_two_definitions_do_not(tree):
    tree({
        "a.cpp": 'extern "C" { void f(int *); void g(int *); } void k(int *a) { f(a); g(a); }',
        "b.c": storing(3),
        "again.c": storing(4),
        "c.ll": "define void @g(ptr %a) {\n store i32 1, ptr %a\n ret void\n}",
    })  # fmt: skip
    assert stores(["a.cpp", "b.c", "c.ll"], "k") == 4
    with pytest.raises(InputError, match=r"again\.c: f is defined both here and in b\.c"):
        stores(["a.cpp", "b.c", "again.c"], "k")


PROJECT = {
    "src/kernel.c": "#include <api.h>\nint main(void) { return 0; }\n"
    + storing("limit() + table[1] + EXTRA", "kernel"),
    "src/limit.c": "#include <api.h>\nint main(void) { return 1; }\nint limit(void) { return LIMIT; }",
    "src/table.c": "const int table[] = {1, 10};",
    "src/broken.c": "#include <no_such_header.h>\nint other(void) { return limit(); }",
    "src/unrelated.c": storing(1, "unrelated"),
    "include/api.h": "int limit(void); extern const int table[];\n#define LIMIT 3\n",
}


def database(flags):
    commands = [
        {"directory": ".", "file": f"../{name}", "command": f"gcc -I ../include {flags} -c ../{name}"}
        for name in PROJECT
        if name.endswith(".c")
    ]
    return {"build/compile_commands.json": json.dumps(commands)}


def test_a_database_compiles_what_is_needed_once_and_again_after_an_edit(tree, compiled):
    foreign = "-Wall -Werror -fconserve-stack -march=future-9 -fplugin=x.so -MD -MF deps -o out.o -save-temps"
    tree(PROJECT | database(f"-DEXTRA=100 {foreign}"))
    before = set(Path().rglob("*"))
    assert stores(".", "kernel") == 113
    assert sorted(compiled) == ["kernel.c", "limit.c", "table.c"]
    assert set(Path().rglob("*")) == before

    compiled.clear()
    session, settings = Session(), Settings("build/compile_commands.json", "kernel")
    assert session.evaluate(settings).report(classify=False).before.stores == 113
    assert compiled == []
    tree({"include/api.h": PROJECT["include/api.h"].replace("3", "4")})
    assert session.evaluate(settings).report(classify=False).before.stores == 114
    assert sorted(compiled) == ["kernel.c", "limit.c"]


def test_a_folder_needs_no_database_and_no_function(tree):
    tree(PROJECT)
    study = layoutviz.load(".", compiler_flags=["-DEXTRA=0"])
    assert (study.report().function, study.report().before.stores) == ("kernel", 13)
    with pytest.raises(MissingHeaderError) as missing:
        layoutviz.load(".", "other")
    assert (missing.value.header, Path(missing.value.file).name) == ("no_such_header.h", "broken.c")


def test_a_needed_file_that_does_not_compile_is_named(tree):
    tree(
        {"a.c": "int size(void);" + storing("size() + 1"), "b.c": "#include <mpi_like.h>\nint size(void) { return 1; }"}
    )
    assert any("size is left out" in note and "b.c:1" in note for note in layoutviz.load(".", "f").report().notes)


def test_a_callee_that_a_macro_defines_is_found(tree):
    tree({
        "a.c": "int size_float(void);" + storing("size_float()"),
        "b.c": "#define SIZE(type) int size_##type(void) { return sizeof(type); }\nSIZE(float)\nint other;",
    })  # fmt: skip
    assert stores(".", "f") == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[\n{]", r"json:2: invalid JSON"),
        ("{}", "no list"),
        ("[]", "lists no C"),
        ('[{"file": 3}]', 'entry 1: it needs a "file"'),
        ('[{"file": "a.c", "command": "cc \'a.c"}]', "entry 1: no closing quotation"),
    ],
)
def test_a_bad_database_gets_one_message(tree, text, message):
    tree({"compile_commands.json": text})
    with pytest.raises(InputError, match=message):
        units_of(["compile_commands.json"])


def test_functions_are_listed_without_compiling(tree, compiled):
    tree({
        "a.cpp": """#include "a.h"
            // void commented() {}
            namespace geo {
            Grid::Grid(int n) : n_(n), name_("}") {}
            #if FAST
            API(int) walk(int n) { if (n) {
            #else
            API(int) walk(long n) { if (!n) {
            #endif
              for (;;)
                while (n) n--;
            } }
            }
            int table[] = {f(1)};""",
        "a.h": "class Grid : public Base<int> { int at(int i) const { return i; } void declared(); };",
        "b.c": "int at(i)\nint i;\n{ return i; }",
    })  # fmt: skip
    found = [(one.name, Path(one.file).name, one.line, one.loop_depth, one.choice) for one in list_functions(["."])]
    assert found == [
        ("geo::walk", "a.cpp", 8, 2, "geo::walk"),
        ("Grid::at", "a.h", 1, 0, "a.h:Grid::at"),
        ("geo::Grid::Grid", "a.cpp", 4, 0, "geo::Grid::Grid"),
        ("at", "b.c", 1, 0, "b.c:at"),
    ]
    assert compiled == []


# What a module that was cut down hides

SHARED_GRID = """
    static int grid[64][256];
    void kernel(int n) { for (int j = 0; j < n; j++) for (int i = 0; i < 64; i++) grid[i][j] += i + j; }
    int peek(int i, int j) { return grid[i][j]; }
"""
PEEKING_MAIN = "void kernel(int); int peek(int, int); int main(void) { kernel(256); return peek(5, 7); }"


def test_an_object_that_left_out_code_uses_is_not_private(tree, monkeypatch):
    tree({"a.c": SHARED_GRID, "b.c": "int other;"})
    passes = ("padding:pad=16,scope=legal",)
    settings = {"more_files": ("b.c",), "function": "kernel", "args": {"n": 256}, "passes": passes}
    assert evaluate("a.c", **settings).runs[0].rearranged
    monkeypatch.setattr(building, "MOST_LINES_READ_WHOLE", 0)
    cut = evaluate("a.c", **settings)
    assert "peek" not in cut.program.module.functions
    assert not cut.runs[0].rearranged
    assert any("does not reach uses it too" in remark.message for remark in cut.remarks)


def test_emit_prints_the_needed_files_whole(tree):
    tree({"a.c": SHARED_GRID, "main.c": PEEKING_MAIN})
    study = layoutviz.load(".", "kernel", {"n": 256}).add_pass("padding:pad=16")
    assert "[64 x [272 x i32]]" in study.emit()
    Path("a.s").write_text(study.emit(asm=True))
    if not (shutil.which("cc") and "x86_64" in subprocess.check_output(["cc", "-dumpmachine"], text=True)):
        pytest.skip("needs to run x86-64 code")
    subprocess.run([*find_clang(), "-no-pie", "a.s", "main.c", "-o", "program"], check=True)
    assert subprocess.run(["./program"]).returncode == 5 + 7


# Flags


def test_the_flag_that_a_refusal_recommends_is_passed_on(capsys):
    words = [CASES / "errno_nest.c", "-fno-math-errno", "--pass", "interchange"]
    assert report_json(capsys, *words)["after"]["levels"][0]["misses"] == 256 * 256 * 8 // 64


def test_flags_that_shape_the_code_reach_the_compiler(tree, capsys):
    tree({
        "system/s.h": "#define S 1\n", "quoted/q.h": "#define Q 2\n", "first.h": "#define F 4\n",
        "k.c": '#include <s.h>\n#include "q.h"\n#ifdef GONE\n#error\n#endif\n' + storing("S + Q + F + (char)-1"),
    })  # fmt: skip
    flags = ["-isystemsystem", "-iquote", "quoted", "-include", "first.h", "-DGONE", "-UGONE", "-funsigned-char"]
    assert report_json(capsys, "k.c", *flags)["before"]["stores"] == 7 + 255


@pytest.mark.parametrize(
    "flag", ["-fplugin=x.so", "-fpass-plugin=x", "-ftime-trace", "-mllvm", "-fprofile-use", "-U@x"]
)
def test_a_typed_flag_that_does_more_is_refused(flag):
    with pytest.raises(UsageError):
        Settings("k.c", compiler_flags=(flag,))


def test_only_flags_that_shape_the_code_are_taken_from_a_build(tree):
    tree({"more.rsp": "-DFROM_FILE '-DTEXT=a b' -fplugin=x.so @more.rsp", "config.h": ""})
    line = """-Xclang -load -Xclang -DNO -mllvm -O3 -o -DNO -MF -Ino -include-pch x.pch -Wl,-z -flto -fsanitize=address
        -I inc -isystem /abs -include config.h -D A=1 -UB -Ofast -std=gnu++23 -mavx2 -mindirect-branch=thunk -fPIC
        -D @more.rsp x.c @more.rsp"""
    here = Path.cwd()
    assert tuple(dict.fromkeys(spell_flags(shaping_flags(line.split(), ".")))) == (
        f"-I{here / 'inc'}", "-isystem/abs", f"-include{here / 'config.h'}", "-DA=1", "-UB", "-O3", "-ffast-math",
        "-std=gnu++2b", "-mavx2", "-fPIC", "-DFROM_FILE", "-DTEXT=a b",
    )  # fmt: skip


@pytest.mark.parametrize(("written", "meant"), [("-O0", "-O0"), ("-O02", "-O2"), ("-O5", "-O3"), ("-O99", "-O3")])
def test_a_build_may_spell_its_level_in_any_way_that_compilers_take(written, meant):
    assert list(spell_flags(shaping_flags([written], "."))) == [meant]


def test_a_missing_header_or_compiler_says_what_to_do(tree, monkeypatch):
    tree({"app/src/k.c": "#include <near.h>", "app/utilities/near.h": "", "gsl.c": "#include <gsl/no_such.h>"})
    with pytest.raises(MissingHeaderError, match=r"-I, which may be .*utilities"):
        layoutviz.load("app/src/k.c")
    with pytest.raises(MissingHeaderError, match="apt install libgsl-dev"):
        layoutviz.load("gsl.c")
    monkeypatch.setenv("PATH", "")
    for name, package in (("rust_slices.rs", "rustc"), ("fortran.f90", "flang")):
        with pytest.raises(InputError, match=f"apt install {package}"):
            layoutviz.load(CASES / name)


# The cache


def test_the_cache_notices_a_header_that_comes_before_the_old_one(tree):
    tree({"k.c": "#include <n.h>\n" + storing("N"), "late/n.h": "#define N 11\n", "early/other.h": ""})
    (unit,) = units_of(["k.c"], ["-Iearly", "-Ilate"])
    assert ", 11" in front_end.front_end(unit).text
    tree({"early/n.h": "#define N 22\n"})
    assert ", 22" in front_end.front_end(unit).text


def test_a_damaged_or_unwritable_cache_costs_only_time(tree, home, monkeypatch):
    tree({"k.c": storing(3), "a_file": ""})
    (unit,) = units_of(["k.c"])
    expected = front_end.front_end(unit)
    for entry in (home / "compiled").iterdir():
        entry.write_bytes(entry.read_bytes()[:-9])
    assert front_end.front_end(unit) == expected
    monkeypatch.setenv("LAYOUTVIZ_HOME", "a_file")
    assert front_end.front_end(unit) == expected


def test_the_cache_keeps_to_its_size(home, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 100)
    for number in range(20):
        (home / "compiled/trimmed").unlink(missing_ok=True)
        cache.cached([number], lambda: cache.Compiled("text"))
    assert 0 < sum(entry.stat().st_size for entry in (home / "compiled").iterdir()) <= 100


# Saved projects


def test_a_saved_project_holds_all_its_files(tree):
    tree({
        "code/a.c": "#include <s.h>\nint size(void);" + storing("size() + S + F"),
        "code/lib/b.c": '#include "b.h"\nint size(void) { return B; }',
        "code/lib/b.h": "#define B 1\n", "code/system/s.h": "#define S 2\n", "code/first.h": "#define F 4\n",
    })  # fmt: skip
    flags = ("-isystemcode/system", "-includecode/first.h")
    settings = Settings("code/a.c", "f", more_files=("code/lib/b.c",), compiler_flags=flags)
    assert write_project(Project.of(settings), Path("files.layoutviz")) == []
    assert write_project(Project.of(Settings("code", "f")), Path("folder.layoutviz")) == ["code"]
    assert read_project(Path("folder.layoutviz")).settings.file == str(Path("code").absolute())
    assert "code/a.c code/lib/b.c" in settings.command("report")
    shutil.rmtree("code")
    assert stores("files.layoutviz") == 7


# Rust and Fortran


@needs_rustc
def test_rust_opens():
    assert evaluate(CASES / "rust_slices.rs", function="flip").binding.chosen.symbol == "flip"


@needs_rustc
def test_a_private_rust_method_in_a_module_opens(tree):
    method = "#[inline(always)] fn fill(&mut self) { for i in 0..9 { self.0[i * 2] = i as i32; } }"
    tree({"my-crate.rs": "mod grid;", "grid.rs": f"struct Grid([i32; 64]); impl Grid {{ {method} }}"})
    assert stores("my-crate.rs", "Grid::fill") == 9


@needs_flang
def test_fortran_opens():
    report = layoutviz.load(CASES / "fortran.f90").report(classify=False)
    assert report.function == "row_walk"
    assert "a" in [found.name for found in report.before.objects]


@needs_flang
def test_fortran_modules_are_compiled_first_and_leave_nothing_behind(tree):
    tree({
        "a.f90": "subroutine Fill(a)\nuse sizes\nreal :: a(99)\ndo i = 1, count_of()\na(2 * i) = i\nend do\nend",
        "z.f90": "module sizes\ncontains\ninteger function count_of()\ncount_of = 9\nend function\nend module",
    })  # fmt: skip
    assert layoutviz.load(".", "FILL").report(classify=False).before.stores == 9
    assert sorted(path.name for path in Path().iterdir()) == ["a.f90", "z.f90"]


@pytest.mark.parametrize("more_files", [(), ("empty.c",)])
def test_a_choice_between_the_addresses_of_globals_opens(write, more_files):
    source = """int low[64], high[64];
void f(int n) { int *first = (unsigned long)low < (unsigned long)high ? low : high; while (n--) first[n] += 1; }"""
    others = tuple(str(write(name, "int unused;")) for name in more_files)
    study = evaluate(write("f.c", source), args={"n": 64}, function="f", more_files=others)
    assert [placed.name for placed in study.before.trace.objects if placed.touched] == ["low"]
