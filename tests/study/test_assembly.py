import re
import shutil
import subprocess
from dataclasses import replace

import pytest

import layoutviz
from layoutviz.cli.main import main
from layoutviz.ir.module import Module
from layoutviz.llvm.assembly import assemble
from layoutviz.study.views.code.assembly import assembly_diff
from layoutviz.targets.catalogue import find_target
from support.studies import DATA, evaluate, needs_clang

FOUR_LOADS = "define float @k(ptr addrspace(1) %a) {\n" + "".join(
    f"  %p{n} = getelementptr float, ptr addrspace(1) %a, i64 {n}\n  %x{n} = load float, ptr addrspace(1) %p{n}, align {4 if n else 16}\n"
    for n in range(4)
) + "  %s = fadd float %x0, %x1\n  %t = fadd float %x2, %x3\n  %u = fadd float %s, %t\n  ret float %u\n}"  # fmt: skip


@pytest.mark.parametrize(
    ("target", "load"),
    [
        ("zen4", "vmovsd"),
        ("neoverse-n1", "ldr"),
        ("apple-m1", "ldr"),
        ("sifive-u74", "fld"),
        ("nvidia-a100", "ld.global"),
    ],
)
def test_each_back_end_without_debug_directives(target, load):
    text = layoutviz.load("example:transpose", target=target).emit(asm=True)
    assert load in text
    assert not re.search(r"\.loc\s|\.cfi|debug_|DWARF|Ltmp", text)


@needs_clang
def test_an_assembler_takes_it(tmp_path):
    (tmp_path / "k.s").write_text(layoutviz.load(DATA / "transpose_O0.ll", target="skylake").emit(asm=True))
    command = [shutil.which("clang") or pytest.skip("needs clang itself"), "--target=x86_64-linux-gnu", "-c", "k.s"]
    assert subprocess.run(command, cwd=tmp_path).returncode == 0


def test_the_pad_shows_at_O0_with_source_lines():
    diff = assembly_diff(evaluate(DATA / "transpose_O0.ll", target="neoverse-n1", passes=("padding:pad=3",)))
    assert any(row.changed for row in diff.rows)
    stores = [row.after for row in diff.rows if row.after and row.after.text.split()[0] == "str"]
    assert len(stores) == 1  # with `optnone`, every value would be spilled
    assert "=" in (DATA / "transpose_O0.c").read_text().splitlines()[stores[0].source_line - 1]


def test_the_back_end_does_not_do_our_passes(write):
    assert layoutviz.load(write("k.ll", FOUR_LOADS), target="nvidia-a100").emit(asm=True).count("ld.global") == 4
    # Strength reduction would step a pointer by the pitch.
    assert "imul" in layoutviz.load("example:transpose", args={"N": 259}).emit(asm=True)


@pytest.mark.parametrize(
    ("ir", "target", "said"),
    [
        ('target datalayout = "e-p:32:32"\ntarget triple = "i686-linux"\ndefine ptr @k(ptr %a) {\n %p = load ptr, ptr %a\n ret ptr %p\n}', "zen4", "lay out ptr differently"),
        ('target triple = "x86_64-linux"\ndefine void @k() {\n call void @llvm.x86.sse2.pause()\n ret void\n}', "neoverse-n1", "which only x86 has"),
        ('target triple = "x86_64-linux"\ndefine i32 @k(i32 %a) {\n %r = call i32 @llvm.x86.bmi.pext.32(i32 %a, i32 %a)\n ret i32 %r\n}', "opteron-k8", "LLVM's back end for x86_64"),
    ],
    ids=["layout", "intrinsic", "abort"],
)  # fmt: skip
def test_a_refusal_is_one_message(write, capfd, ir, target, said):
    assert main(["emit", "--asm", str(write("k.ll", ir)), "--target", target]) == 1
    out, err = capfd.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert said in err


@needs_clang
def test_the_targets_vectors_are_used_unless_the_user_names_a_processor(write):
    source = write("k.c", "typedef float v __attribute__((vector_size(64)));\nvoid k(v *a) { a[0] += a[1]; }")

    def widest(file, target, *flags):
        diff = assembly_diff(evaluate(file, target=target, compiler_flags=flags))
        return max(re.findall(r"%([xyz])mm", " ".join(row.after.text for row in diff.rows))), diff.cpu

    if not evaluate(source).program.module.triple.startswith("x86_64"):
        pytest.skip("needs a compiler for x86-64")
    assert widest(source, "skylake-server") == ("z", "skylake-avx512")
    unnamed = write("board.toml", "vector_bits = 256\n[[cache]]\nsize = 1024\nways = 2")
    assert widest(source, str(unnamed)) == ("y", "x86-64-v3")
    assert widest(source, "zen4", "-march=x86-64") == ("x", "x86-64 (as you compiled it)")
    compiled = write("k.ll", evaluate(source, compiler_flags=("-march=haswell",)).emit())
    assert widest(compiled, "zen4") == ("y", "haswell (as you compiled it)")


def test_a_missing_back_end():
    with pytest.raises(layoutviz.LayoutvizError, match="no back end for spir64"):
        assemble(Module(), replace(find_target("zen4"), triple="spir64"))
