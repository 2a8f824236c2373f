"""`advise --patch`, from the command to the changed file."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

import layoutviz
from layoutviz.cli.main import main
from support.capturing import capture, needs_capturing
from support.layout_patches import apply, output_of
from support.studies import run_cli

pytestmark = pytest.mark.skipif(not (shutil.which("clang") and shutil.which("patch")), reason="needs clang and patch")
CASES = Path(__file__).parents[1] / "cases" / "advice"

GRID = "#define N 1024\nextern float planes[12][N], sums[N];\nvoid add(void);\n"
ADD = """#include <grid.h>
float planes[12][N], sums[N];
void add(void) {
    for (int i = 0; i < N; i++)
        sums[i] = PLANES;
}
""".replace("PLANES", " + ".join(f"planes[{plane}][i]" for plane in range(12)))
MAIN = """#include <stdio.h>
#include <grid.h>
int main(void) {
    for (int i = 0; i < 12 * N; i++) planes[i / N][i % N] = i;
    add();
    printf("%g\\n", sums[77]);
}
"""
BUILD = "src/add.c", "src/main.c", "-Iinclude"


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project(tmp_path, write):
    for folder in ("src", "include", "build"):
        (tmp_path / folder).mkdir()
    write("include/grid.h", GRID), write("src/add.c", ADD), write("src/main.c", MAIN)
    entries = [{"directory": str(tmp_path / "build"), "file": f"../{file}", "command": f"cc -I../include -c ../{file}"} for file in BUILD[:2]]  # fmt: skip
    write("build/compile_commands.json", json.dumps(entries))


@pytest.mark.parametrize(
    ("name", "declaration"),
    [("table.c", "+static const unsigned short gain[64][2080] = {{1, 2, 40000}, {3}};\n"), ("u8.toml", '+img = { type = "u8", shape = [256, 1088] }\n')],
)  # fmt: skip
def test_a_pad_is_the_users_declaration_with_one_number_changed(name, declaration, capfd):
    shutil.copy(CASES / name, name)
    assert main(["advise", name, "--json"]) == 0
    printed = capfd.readouterr().out
    (padding,) = [cure for cure in json.loads(printed)["advice"] if cure["tried"] == "padding:strategy=search"]
    assert declaration in padding["patch"] and padding["patch"].count("\n+") == 2
    assert "int8" not in printed and "int16" not in printed and "[1][" not in printed


def test_the_patch_of_a_database_suits_git_apply(project):
    before = output_of(*BUILD)
    done = run_cli("advise", "build/compile_commands.json", "--function", "add", "--patch")
    assert done.returncode == 0, done.stderr
    subprocess.run(["git", "apply"], input=done.stdout, text=True, check=True)
    assert "planes[12][N + 16], sums[N];" in Path("include/grid.h").read_text() and output_of(*BUILD) == before


@needs_capturing
def test_a_capture_has_a_patch_while_its_sources_are_unchanged(project, tmp_path, capfd):
    before = output_of(*BUILD)
    capture(tmp_path, *BUILD, "--function", "add")
    assert main(["advise", "run.capture", "--patch"]) == 0
    apply(capfd.readouterr().out)
    assert output_of(*BUILD) == before
    assert main(["advise", "run.capture", "--patch"]) == 1
    assert "add.c has changed since the capture" in capfd.readouterr().err


@needs_capturing
def test_the_loops_of_a_vectorised_build_can_still_be_changed(write, tmp_path):
    source = """float grid[64][64];
void scale(int rows, int columns) { for (int i = 0; i < rows; i++) for (int j = 0; j < columns; j++) grid[i][j] *= 2; }
int main(int count, char **words) { scale(63 + count, 63 + count); return grid[1][1]; }"""
    path, _ = capture(tmp_path, write("scale.c", source), "-O3", "--function", "scale")
    report = layoutviz.load(path).add_pass("interchange:order=j/i").report()
    assert [remark.kind for remark in report.remarks][:1] == ["applied"] and report.before.stores == 64 * 64


def test_without_a_patch_it_says_what_to_change(write, capfd):
    write("k.c", ADD.replace("#include <grid.h>\nfloat planes[12][N], sums[N];", "#define N 1024").replace("(void)", "(float planes[][N], float *restrict sums)"))  # fmt: skip
    assert main(["advise", "k.c", "--patch"]) == 1
    out, err = capfd.readouterr()
    assert not out and "the callers of add own that memory" in err and "dimensions [12][1040]" in err
