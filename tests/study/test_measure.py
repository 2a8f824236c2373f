import json

import numpy as np
import pytest

from layoutviz.cli.main import main
from layoutviz.errors import InputError
from layoutviz.llvm.execute import ARENA_ALIGNMENT
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.measure import measure, median_interval
from layoutviz.study.native.side import NativeSide
from support.studies import evaluate


def test_the_interval_has_the_published_ranks_and_covers_the_median():
    assert [median_interval(list(range(1, n + 1))) for n in (7, 10, 20, 100)] == [(1, 7), (2, 9), (6, 15), (40, 61)]
    intervals = [median_interval(list(row)) for row in np.random.default_rng(0).lognormal(size=(400, 15))]
    assert sum(low <= 1 <= high for low, high in intervals) >= 0.94 * 400


def test_objects_lie_where_the_model_has_them():
    evaluation = evaluate("example:matmul", args={"N": 16}, place={"C": 0x7000_0123_4568}, passes=("padding:pad=3",))
    for number in (0, 1):
        blocks = NativeSide(Inputs(evaluation), number, checked=False).arena.blocks
        modelled = {
            placed.name: placed.address % ARENA_ALIGNMENT
            for placed in (evaluation.before, evaluation.after)[number].trace.objects
        }
        assert {name: block.offset % ARENA_ALIGNMENT for name, block in blocks.items()} == modelled


def test_json_and_the_verdict_on_unchanged_code(capsys):
    assert main(["measure", "example:transpose", "--arg", "N=8", "--target", "sifive-u74", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["within_noise"], result["predicted_speedup"]) == (True, 1)
    assert len(result["before"]["samples"]) == len(result["after"]["samples"]) >= 7
    assert result["speedup_low"] <= result["speedup"] <= result["speedup_high"]
    assert result["target"] == "host" and "at -O2 for this machine's" in result["build"]


def test_a_gpu_kernel_is_refused(spec):
    with pytest.raises(InputError, match="GPU kernel"):
        measure(evaluate(spec({"A": ("f32", [8])}, "A[global_id(0)] = 1"), block=(8, 1, 1)))
