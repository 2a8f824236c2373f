"""Misbehaving plugins on the command line."""

import json

import pytest

from layoutviz.errors import PluginError
from layoutviz.hosting import faults
from layoutviz.pipeline import run
from layoutviz.plugin import loading
from support.depth import only_when_thorough
from support.plugins import MISBEHAVIOURS, STAGGER, in_folder, misbehaving
from support.studies import run_cli

SMALL = "example:transpose", "--arg", "N=8"


@pytest.mark.parametrize("kind", MISBEHAVIOURS)
def test_a_pass_that_was_asked_for_fails_the_command(kind, write, monkeypatch):
    source, said, frame = misbehaving(kind, monkeypatch)
    done = run_cli("emit", *SMALL, "--plugin", write("bad.py", source), "--pass", "bad")
    first, _, rest = done.stderr.partition("\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert f" bad {said}" in first and frame in rest


@pytest.mark.parametrize(
    "kind", ["fails to import", "raises", pytest.param("hangs in C", marks=only_when_thorough), "crashes"]
)
def test_the_others_still_advise(kind, home, monkeypatch):
    source, said, frame = misbehaving(kind, monkeypatch)
    in_folder(home, "bad.py", source)
    done = run_cli("advise", "example:transpose", "--arg", "N=64", "--cache", "2K:2:64", "--json")
    result = json.loads(done.stdout)
    (error,) = result["plugin_errors"]
    assert done.returncode == 0 and any("padding" in " ".join(advice["passes"]) for advice in result["advice"])
    assert error["plugin"] == "bad" and said in error["message"] and frame in error["traceback"]
    assert said in done.stderr


def test_a_crash_in_a_sweeps_process_is_laid_at_the_plugins_door(write, monkeypatch):
    source, said, _ = misbehaving("crashes", monkeypatch)
    done = run_cli(
        "sweep", "example:transpose", "--vary", "N=4:5", "--plugin", write("bad.py", source), "--pass", "bad"
    )
    assert done.returncode == 1 and said in done.stderr.splitlines()[0]
    assert "bad.py:6: " in done.stderr


def test_what_a_plugin_prints_stays_out_of_the_results(write):
    noisy = write("noisy.py", "print('loading')\n" + STAGGER + "        print('running')\n")
    done = run_cli("report", *SMALL, "--plugin", noisy, "--pass", "stagger", "--json")
    assert json.loads(done.stdout)["remarks"][0]["message"] == "Staggered."
    assert done.stderr.split() == ["loading", "running"]


def test_the_time_of_a_simulation_is_not_the_plugins(write, monkeypatch):
    monkeypatch.setenv("LAYOUTVIZ_PLUGIN_SECONDS", "1")
    slow = "import time\nfrom layoutviz.pipeline.stage import Stage\n"
    slow += "cost = Stage.cost.fget\nStage.cost = property(lambda stage: time.sleep(1.2) or cost(stage))\n"
    file = write("slow.py", slow + STAGGER.replace("context.add_gap(", "context.cost(); print("))
    done = run_cli("emit", *SMALL, "--plugin", file, "--pass", "stagger")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("caller", [run, loading])
def test_a_crash_in_a_spawned_worker_is_placed_in_the_plugin(caller, monkeypatch):
    supervision = faults.Supervision()
    stack = ["/plugins/bad.py", caller.__file__, "/python/multiprocessing/spawn.py", "<string>"]
    dump = "Fatal Python error: Aborted\n\n" + "".join(f'  File "{file}", line 6 in f\n' for file in stack)
    (supervision.folder / "1.note").write_text(f'["bad", "the pass bad"]\n{dump}')
    assert supervision.blames_a_plugin(1, -6)
    monkeypatch.setenv(faults.FOLDER_VARIABLE, str(supervision.folder))
    with pytest.raises(PluginError, match=r"^/plugins/bad\.py:6: the pass bad crashed"), faults.guarded("bad", ""):
        pass
