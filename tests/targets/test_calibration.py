"""`targets calibrate` saves a target that the host then uses. No figure is checked, since that would take a clock."""

import sys

import pytest

from layoutviz.cli.main import main
from layoutviz.study.calibration import calibrate, probes
from layoutviz.targets.catalogue import calibrated_file, find_target, reported_host

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems may not report their caches")


def test_the_saved_target_has_the_hosts_caches_and_becomes_the_host(home, monkeypatch, capsys):
    monkeypatch.setattr(probes, "_TRIES", 1)
    monkeypatch.setattr(calibrate, "_ROUNDS", 2)
    monkeypatch.setattr(probes, "_STEPS", 1 << 15)
    monkeypatch.setattr(calibrate, "_MOST_MEMORY", 2 * reported_host().caches[-1].size)
    assert main(["targets", "calibrate"]) == 0
    assert str(calibrated_file()) in capsys.readouterr().out
    host = find_target("host")
    assert [level.short for level in host.caches] == [level.short for level in reported_host().caches]
    assert host.speeds == find_target("calibrated").speeds != reported_host().speeds
    assert {figure.source for figure in host.figures if figure.key.startswith("speeds.")} == {
        "layoutviz targets calibrate"
    }
    assert len(host.speeds.streamed) == len(host.caches)


def test_a_calibration_of_another_machine_is_not_the_host(home):
    calibrated_file().parent.mkdir(parents=True, exist_ok=True)
    calibrated_file().write_text('cache = [{ size = "3K", ways = 3 }]\n[speeds]\ndivide = 99')
    assert (find_target("calibrated").speeds.divide, find_target("host")) == (99, reported_host())
