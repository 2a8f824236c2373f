import json
import re
import sys
from functools import partial

import pytest

from layoutviz.cli import commands, progress
from layoutviz.cli.main import main

HUGE = ["example:transpose", "--arg", "N=100000", "--budget", "0.01"]


def test_an_estimate_is_marked_in_json_text_and_sweeps(capsys):
    assert main(["report", *HUGE, "--json", "--misses-only"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["exact"] is False and all(level["misses_error"] > 0 for level in found["after"]["levels"])
    assert main(["report", *HUGE]) == 0
    assert re.search(r"L1 misses 11,2[\d,]+ ±\d%", capsys.readouterr().out)
    assert main(["sweep", *HUGE, "--vary", "N=100000,100001"]) == 0
    assert "sampled windows" in capsys.readouterr().err
    assert main(["report", "example:transpose", "--budget", "0"]) == 2


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal_and_is_erased(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr(commands, "ProgressLine", partial(progress.ProgressLine, 0))
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN", 0)
    assert main(["report", "example:transpose", "--pass", "padding:pad=8"]) == 0
    said = capsys.readouterr().err
    shares = [int(share) for share in re.findall(r"(\d+)%", said)]
    assert (said.endswith("\r\x1b[K") and shares == sorted(shares) and shares[-1] > 80) if is_terminal else not said
