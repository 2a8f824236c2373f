"""Files as people save and paste them give what the clean file gives."""

import os
import re
import subprocess
import sys

import pytest

import layoutviz
from layoutviz.files import EditableText
from layoutviz.readers.compiler import compile_to_ir
from support.studies import DATA, needs_clang, rows, run_cli

SPEC = '''[params]
N = 4
[arrays]  # café
A = { type = "f64", shape = ["N", "N"] }
[kernel]
code = """
for i in range(N):
    for j in range(N):
        A[j, i] = 1
"""
'''
C = "// café\nvoid f(double *a) {\n  for (int i = 0; i < 4; i++)\n    for (int j = 0; j < 4; j++) a[j * 4 + i] = 1;\n}\n"
COLUMNS = [(True, 0x10000000 + 8 * (4 * j + i), 8) for i in range(4) for j in range(4)]
TRACE = "".join(f" S {address:x},8\n" for _, address, _ in COLUMNS)
SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
    "indented": lambda text: re.sub("(?m)^", "    ", text).encode(),
}
INPUTS = [(SPEC, ".toml"), (TRACE, ".trace"), pytest.param(C, ".c", marks=needs_clang)]


def trace_of(path, **options):
    return rows(layoutviz.load(path, **options).trace())


@pytest.mark.parametrize(("text", "suffix"), INPUTS, ids=["spec", "trace", "c"])
def test_each_way_of_saving(write, text, suffix):
    for way, saved in SAVED.items():
        assert trace_of(write(f"mon été {way}{suffix}", saved(text))) == COLUMNS, way
    for name in (f"UPPER{suffix.upper()}", "bare", "notes.txt"):
        assert trace_of(write(name, text)) == COLUMNS, name


@pytest.mark.parametrize(("text", "suffix"), INPUTS, ids=["spec", "trace", "c"])
def test_standard_input(text, suffix):
    assert run_cli("trace", "-", input=text).stdout == TRACE


def test_standard_input_is_named_in_errors_and_reaches_a_supervised_command(write):
    assert run_cli("trace", "-", input=SPEC.replace("j, i", "j")).stderr.startswith("layoutviz: <stdin>:9: ")
    plugin = write("bad.py", "import os\nos._exit(3)")
    assert run_cli("trace", "-", "--plugin", plugin, input=SPEC).stdout == TRACE


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with subprocess.Popen(
        [sys.executable, "-m", "layoutviz", "trace", pipe], stdout=subprocess.PIPE, text=True
    ) as child:
        pipe.write_text(SPEC, "utf-8")
        assert child.stdout.read() == TRACE


@needs_clang
@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("__kernel void k(__global int *a) { a[get_global_id(0)] = 1; }", "nvidia-a100"),
        ("template <int N> void g(int *a) { a[N] = 1; }\nvoid k(int *a) { g<0>(a); }", "zen4"),
    ],
)
def test_the_language_is_told_from_the_code(write, code, target):
    report = layoutviz.load(write("kernel", code), function="k").report()
    assert report.target == target and report.before.stores


@pytest.mark.parametrize(
    ("spellings", "size"),
    [
        ("double|Float64|np.float64|<f8|real*8|REAL(8)|double precision|long long|size_t|complex*8|torch.int64", 8),
        ("float|unsigned  int|std::uint32_t|const int|<i4|integer|real(kind=4)", 4),
        ("complex(8)|<c16|std::complex<double>|double _Complex", 16),
        ("|u1", 1),
    ],
)
def test_type_names(write, spellings, size):
    for spelling in re.split(r"(?<!^)\|", spellings):
        assert trace_of(write("a.toml", SPEC.replace("f64", spelling)))[0][2] == size, spelling


@pytest.mark.parametrize("cache", ["32KiB:8:64", "32 kB:8:64 B", "32768:8:64:LRU"])
def test_sizes(cache):
    assert layoutviz.simulate([n * 4096 for n in range(9)] * 2, [cache]).levels[0].misses == 18
    assert layoutviz.simulate([n * 4096 for n in range(9)] * 2, [cache.replace(":8:", ":full:")]).levels[0].misses == 9


def filtered(ir, lines):
    return re.sub(rf"(?m)^({lines}).*\n", "", ir)


@needs_clang
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("lines", ["!", "!|attributes|;|target |source_", r"!\d+ = (distinct )?!DI|declare"])
def test_ir_from_compiler_explorer(write, level, lines):
    code = """#include <stdlib.h>
    struct p { int a; long b; };
    void f(struct p *restrict s, int n) { char *t = malloc(64); for (int i = 0; i < n; i++) s[i].b = (long)t; }"""
    ir = compile_to_ir(write("a.c", code), [level]).decode()
    clean, pasted = (
        layoutviz.load(write(name, text), args={"arg1": 9}) for name, text in (("a.ll", ir), ("b", filtered(ir, lines)))
    )
    assert rows(pasted.trace()) == rows(clean.trace())
    assert pasted.report().exact
    assert any("names no target" in note for note in pasted.report().notes) == ("target" in lines)


def test_demangled_and_quoted_names(write):
    text = """$void ns::fill<2>(int*) = comdat any
@ns::table = linkonce_odr global [4 x i32] zeroinitializer, comdat, align 4
@"a <b>\\22" = global i32 0
define linkonce_odr void @void ns::fill<2>(int*)(ptr %p) #0 comdat {
  store i32 1, ptr %p
  ret void
}
define void @S::run(void (*)(int)) const(ptr %"the this") {
  call void @void ns::fill<2>(int*)(ptr @ns::table)
  call void @void ns::fill<2>(int*)(ptr @"a <b>\\22")
  ret void
}
"""
    report = layoutviz.load(write("a.ll", text), function="S::run").report()
    assert [item.name for item in report.before.objects][:2] == ["ns::table", 'a <b>"']
    assert report.before.stores == 2


def test_a_fault_in_pasted_ir_keeps_its_line(write):
    text = filtered((DATA / "transpose_O0.ll").read_text(), "!|target ").replace("ret void", "rte void")
    line = text[: text.index("rte")].count("\n") + 1
    with pytest.raises(layoutviz.LayoutvizError, match=rf"a\.ll:{line}: "):
        layoutviz.load(write("a.ll", text))


@pytest.mark.parametrize(
    ("words", "nearest"),
    [
        ("--targt zen4", "--target"),
        ("--target skylak", "skylake"),
        ("--pass pading", "padding"),
        ("--pass padding:stratgy=search", "strategy"),
        ("--arg n=4", "N"),
        ("--view set", "sets"),
    ],
)
def test_a_mistyped_name_suggests_the_nearest(words, nearest, tmp_path):
    done = run_cli("render", "example:transpose", "-o", tmp_path / "a.png", *words.split())
    assert done.returncode == 2 and f"did you mean '{nearest}'?" in done.stderr


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_edited_text_is_saved_as_the_file_was_written(encoding, newline):
    def saved(text):
        return text.replace("\n", newline).encode(encoding)

    text = "# \N{NO-BREAK SPACE}×\x81\n"
    file = EditableText(saved(text))
    assert file.text == text
    assert file.encode(text + "é\n") == saved(text + "é\n")
