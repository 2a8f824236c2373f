import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from layoutviz.cli.main import main
from layoutviz.llvm.binding import verify
from layoutviz.readers.examples import examples
from support.studies import DATA, run_cli

SMALL = ["example:transpose", "--arg", "N=2"]


@pytest.fixture
def run(capfd):
    def run_here(*words):
        status = main(list(map(str, words)))
        return status, *capfd.readouterr()

    return run_here


def test_the_json_report(run):
    status, out, err = run(
        "report", "example:transpose", "--json", "--cache", "32K:8:64", "--pass", "padding:pad.B=8,gap.A=64"
    )
    report = json.loads(out)
    assert (status, err) == (0, "")
    assert {key: report[key] for key in ("schema", "function", "target", "exact", "assumptions")} == {
        "schema": 1, "function": "transpose", "target": "hand-made", "exact": True, "assumptions": [],
    }  # fmt: skip
    assert report["after"]["objects"] == [
        {"name": "A", "address": 0x10000000, "bytes": 524_288 + 64, "shape": [256, 256]},
        {"name": "B", "address": 0x10080040, "bytes": 540_672, "shape": [256, 264]},
    ]
    (level,) = report["before"]["levels"]
    assert [level[key] for key in ("name", "accesses", "misses", "compulsory", "capacity", "conflict")] == [
        "L1",
        131_072,
        73_728,
        16_384,
        0,
        57_344,
    ]
    assert [level["by_access"][0][key] for key in ("access", "line", "object", "conflict")] == [
        "B[j, i]",
        15,
        "B",
        57_344,
    ]
    assert {(remark["pass"], remark["kind"]) for remark in report["remarks"]} == {("padding", "applied")}


def test_misses_only_leaves_out_the_classes(run):
    report = json.loads(run("report", "example:transpose", "--json", "--misses-only")[1])
    assert report["after"] == report["before"]
    assert report["before"]["levels"][0] == {"name": "L1", "accesses": 131_072, "misses": 73_728}


def test_fail_above_looks_at_the_after_figure(run):
    status, _, err = run("report", "example:transpose", "--fail-above", "l1.conflict=0")
    assert (status, err) == (3, "layoutviz: l1.conflict is 57,344, above 0\n")
    assert run("report", "example:transpose", "--fail-above", "l1.conflict=0", "--pass", "padding:pad=8")[0] == 0


def test_the_trace_is_lackey_text_that_reads_back(run, write):
    out = run("trace", *SMALL, "--place", "B=0x0")[1]
    assert out.splitlines()[:4] == [" L 10000000,8", " S 0,8", " L 10000008,8", " S 10,8"]
    assert run("trace", write("again.trace", out))[1] == out


def test_a_launch_is_traced_group_by_group_and_lane_by_lane(run, spec):
    path = spec({"G": ("i8", [4, 6])}, "G[global_id(1), 3 * group_id(0) + local_id(0)] = 0")
    status, out, err = run("trace", path, "--place", "G=0", "--grid", "2,2", "--block", "3,2")
    expected = [6 * (2 * gy + y) + 3 * gx + x for gy in (0, 1) for gx in (0, 1) for y in (0, 1) for x in range(3)]
    assert (status, out.splitlines()) == (0, [f" S {offset:x},1" for offset in expected])
    assert not err


def test_emit_keeps_the_signature_and_bakes_in_no_argument(run):
    padding = "padding:pad=8,scope=what-if"
    outs = {run("emit", "example:transpose-c", "--pass", padding, "--arg", f"n={n}")[1] for n in (64, 100)}
    (out,) = outs
    verify(out)
    assert "@transpose(i32 noundef %0, ptr" in out


@pytest.mark.parametrize(
    "example", [example for example in examples() if example.passes], ids=lambda example: example.name
)
def test_each_example_is_improved_by_its_passes(run, example):
    passes = [word for text in example.passes for word in ("--pass", text)]
    report = json.loads(run("report", f"example:{example.name}", "--json", *passes)[1])
    figure = "loads" if example.view == "merge-groups" else "cost"
    assert report["after"][figure] < report["before"][figure]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["targets"], "sifive-u74"),
        (["targets", "zen5"], "unverified"),
        (["plugins"], "strategy=search"),
        (["examples"], "example:transpose"),
        (["report", *SMALL], "L1 misses 2"),
    ],
)
def test_listings(run, words, expected):
    status, out, _ = run(*words)
    assert status == 0
    assert expected in out


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.ll", None, "gone.ll: no such file"),
        ("empty.ll", " \n", "empty.ll: the file is empty"),
        ("bad.ll", "define void @f() {\n  ret i32 %x\n}", "bad.ll:2: invalid LLVM IR"),
        ("bad.ll", "define i32 @f() {\n %a = add i32 %a, 1\n ret i32 %a\n}", "bad.ll: invalid LLVM IR: Only PHI nodes"),
        ("none.ll", "declare void @f()", "none.ll: it defines no function"),
        ("cut.bc", b"BC\xc0\xde\x35\x14\x00\x00\x05", "cut.bc: "),
        ("bad.toml", "[arrays\n", "bad.toml:1: invalid TOML"),
        ("picture.ll", b"\x89PNG\x00\x00", "binary file"),
        ("notes.txt", "hello\x1b[31m", "notes.txt: this is not LLVM IR"),
    ],
)
def test_a_bad_file_gives_one_line(run, write, tmp_path, name, content, message):
    status, out, err = run("report", tmp_path / name if content is None else write(name, content))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--pass", "pading"], "did you mean 'padding'?"),
        (["--pass", "padding:strategie=manual"], "did you mean 'strategy'?"),
        (["--pass", "padding:pad=-1"], "pad must be a whole number"),
        (["--pass", "padding:pad.C=1"], "unknown option 'pad.C'"),
        (["--target", "zen-4"], "did you mean 'zen4'?"),
        (["--arg", "n=4"], "did you mean 'N'?"),
        (["--arg", "N=big"], "N must be a number"),
        (["--place", "C=0"], "unknown object 'C'"),
        (["--function", "transpos"], "did you mean 'transpose'?"),
        (["--fail-above", "l9.misses=1"], "unknown figure"),
        (["--bogus"], "unknown option '--bogus'"),
    ],
)
def test_wrong_usage_gives_one_line(run, words, message):
    status, _, err = run("report", *SMALL, *words)
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


def without_display():
    return {
        key: value for key, value in os.environ.items() if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_report_is_printed():
    done = run_cli(*SMALL, env=without_display())
    assert (done.returncode, "L1 misses" in done.stdout) == (0, True)
    assert "no window: there is no display" in done.stderr


@pytest.mark.parametrize("view", ["sets", "merge-groups"])
def test_render_needs_no_display_and_keeps_names_as_text(write, tmp_path, view):
    source = write("odd.ll", (DATA / "transpose_O0.ll").read_text().replace('name: "out"', 'name: "<b>&out"'))
    for name in ("out.png", "out.svg"):
        done = run_cli("render", source, "--arg", "n=64", "--view", view, "-o", tmp_path / name, env=without_display())
        assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    texts = " ".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    assert ("L1 misses 1,528" if view == "sets" else "Accesses 8,192") in texts and "Before" not in texts
    assert view == "sets" or "<b>&out[0][0]" in texts


def test_a_closed_pipe_ends_quietly():
    command = [sys.executable, "-m", "layoutviz", "trace", "example:transpose"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def test_the_python_interface_imports_no_qt():
    code = "import sys, layoutviz; layoutviz.load('example:transpose').report(); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
