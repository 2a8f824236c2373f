"""The four passes compose in any order."""

import random

import pytest

import layoutviz
from support import nests
from support.counted_loops import random_counted_c
from support.depth import some
from support.native import counted_loop_results
from support.studies import needs_clang

TARGETS = ("zen4", "neoverse-n1", "sifive-u74")


def with_all_passes(study, seed, padding):
    rng = random.Random(seed)
    passes = [
        f"padding:{padding},pad={rng.randint(1, 5)}",
        f"gep-lowering:form={rng.choice(['i8', 'integer'])},shifts={rng.choice(['true', 'false'])}",
        f"load-merging:strategy={rng.choice(['chains', 'chains', 'beignet'])},unroll={rng.choice([1, 1, 2, 4])}",
        "lsr",
    ]
    for text in rng.sample(passes, len(passes)):
        study.add_pass(text)
    return study


@needs_clang
@pytest.mark.parametrize("seed", some(range(16)))
def test_compiled_code_gives_the_same_results_for_any_arguments(write, seed):
    path, flags = write("f.c", random_counted_c(seed)), [f"-O{seed % 3}"]
    study = layoutviz.load(path, "f", {"n": 9, "m": 2}, TARGETS[seed // 3 % 3], compiler_flags=flags)
    original = study.emit()
    rewritten = with_all_passes(study, seed, "scope=legal").emit()
    assert rewritten != original
    assert counted_loop_results(rewritten) == counted_loop_results(original)


@pytest.mark.parametrize("seed", some(range(8)))
def test_specs_give_the_same_results_through_their_new_layout(spec, seed):
    path = spec(nests.ARRAYS, nests.random_spec_code(seed))
    study = layoutviz.load(path, target=TARGETS[seed % 3], data={"K": nests.initial_keys(seed)})
    verification = with_all_passes(study, seed, "scope=what-if").verify()
    assert verification.same, verification.summary
    assert verification.bytes
