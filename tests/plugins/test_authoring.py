"""`new-plugin`, and the checks in `layoutviz.testing`."""

import json
import runpy
import subprocess
import sys
import sysconfig
import tomllib
import venv

import pytest

import layoutviz
from layoutviz import testing
from layoutviz.cli.main import main
from layoutviz.plugin import Pass
from support.studies import run_cli


def test_a_new_plugin_installs_passes_its_tests_and_runs(tmp_path):
    def python(*words, **options):
        done = subprocess.run([context.env_exe, *map(str, words)], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert run_cli("new-plugin", "my-pass", cwd=tmp_path).returncode == 0
    builder = venv.EnvBuilder(symlinks=sys.platform != "win32")
    builder.create(tmp_path / "env")
    context = builder.ensure_directories(tmp_path / "env")
    # The new environment borrows layoutviz and its libraries, so that the test needs no network.
    packages = python("-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    (tmp_path / packages / "borrowed.pth").write_text(
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    )
    python("-m", "pip", "install", "--no-index", "--no-build-isolation", tmp_path / "my-pass")
    assert "3 passed" in python("-m", "pytest", "-p", "no:pytest-qt", cwd=tmp_path / "my-pass")
    (tmp_path / "my-pass").rename(tmp_path / "away")
    assert "my-pass (layoutviz-my-pass 0.1.0): Starts each array" in python("-m", "layoutviz", "plugins")
    report = json.loads(python("-m", "layoutviz", "report", "example:streams", "--pass", "my-pass:lines=2", "--json"))
    assert report["after"]["levels"][0]["conflict"] == 0 < report["before"]["levels"][0]["conflict"]


@pytest.mark.parametrize(("kind", "group"), [("policy", "policies"), ("set-index", "set_indices")])
def test_a_new_policy_or_set_index_passes_its_tests(tmp_path, monkeypatch, kind, group):
    assert main(["new-plugin", str(tmp_path / f"My-{kind}"), "--kind", kind]) == 0
    project = tomllib.loads((tmp_path / f"My-{kind}" / "pyproject.toml").read_text())["project"]
    assert list(project["entry-points"]) == [f"layoutviz.{group}"]
    monkeypatch.syspath_prepend(tmp_path / f"My-{kind}")
    (file,) = tmp_path.glob("*/tests/*.py")
    first, second = (test for name, test in runpy.run_path(file).items() if name.startswith("test_"))
    first()
    second()


@pytest.mark.parametrize("name", ["Pass", "none", "my_pass2"])
def test_any_usual_name_gives_a_pass_of_that_name(tmp_path, name):
    assert main(["new-plugin", str(tmp_path / name)]) == 0
    (file,) = (tmp_path / name).glob("*/__init__.py")
    testing.assert_remark(layoutviz.load("example:streams", plugins=file).add_pass(name), "applied")


@pytest.mark.parametrize(("name", "status"), [("9lives", 2), ("a:b", 2), ("padding", 2), ("taken", 1)])
def test_a_bad_name_writes_nothing(tmp_path, monkeypatch, capsys, name, status):
    (tmp_path / "taken").mkdir()
    monkeypatch.chdir(tmp_path)
    assert (main(["new-plugin", name]), capsys.readouterr().err.count("\n")) == (status, 1)
    assert list(tmp_path.rglob("*")) == [tmp_path / "taken"]


class NoStores(Pass):
    def apply(self, context):
        context.function.erase(
            [instruction for instruction in context.function.instructions() if instruction.opcode == "store"]
        )


class NoLoads(Pass):
    def apply(self, context):
        context.function.erase(
            [instruction for instruction in context.function.instructions() if instruction.opcode == "load"]
        )


@pytest.mark.parametrize(
    ("check", "wrong", "said"),
    [
        (testing.assert_valid_ir, "no-loads", "no-loads wrote invalid LLVM IR"),
        (testing.assert_same_results, "no-stores", "Different: B"),
        (testing.assert_same_trace, "padding:pad=1", "access 3 was a store of 8 B at 0x10001020, and is now a store"),
        (lambda study: testing.assert_remark(study, "applied", "Shifts"), "no-stores", "there are none"),
    ],
)
def test_each_check_passes_a_right_pass_and_fails_a_wrong_one(check, wrong, said):
    def study(text):
        return layoutviz.load("example:transpose", args={"N": 4}, plugins=[NoStores, NoLoads]).add_pass(text)

    check(study("gep-lowering"))
    with pytest.raises(AssertionError, match=said):
        check(study(wrong))


def test_a_shorter_trace_is_not_the_same():
    study = layoutviz.load("example:transpose", args={"N": 1}, plugins=[NoStores]).add_pass("no-stores")
    with pytest.raises(AssertionError, match="after the passes the trace ends early, at 1 access"):
        testing.assert_same_trace(study)
