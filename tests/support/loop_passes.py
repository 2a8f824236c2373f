"""What the tests of `interchange`, `tile` and `fuse` share."""

from functools import cache

import layoutviz
from layoutviz.ir.printer import print_module
from support import affine_nests
from support.studies import evaluate

SQUARES = dict.fromkeys("ABC", ("f64", [40, 40]))
SMALL_CACHE = ["1K:4:64"]
PRODUCT = """for i in range(40):
    for j in range(40):
        total = 0.0
        for k in range(40):
            total += A[i, k] * B[k, j]
        C[i, j] = total"""


def said(study, kind):
    return " ".join(remark.message for remark in study.remarks if remark.kind == kind)


def misses(study):
    report = study.report(classify=False)
    return report.before.levels[0].misses, report.after.levels[0].misses


def checked_spec_rewrites(spec, seeds, *, tiled=False, fused=False):
    """Runs each legal rewrite of some random specs natively, and returns how many there were."""
    count = 0
    for seed in seeds:
        path = spec(
            affine_nests.ARRAYS,
            affine_nests.random_spec_code(seed, in_a_row=fused),
            {"n": 9 + seed % 4, "m": 12 - seed % 7},
        )
        count += _checked(evaluate(path).before.kernel.module, "kernel", seed, tiled, fused, affine_nests.spec_results)
    return count


def checked_c_rewrites(write, seeds, level, *, tiled=False, fused=False):
    path = write("f.c", affine_nests.random_c(seeds, in_a_row=fused))
    whole, count = layoutviz.load(path, f"f{seeds[0]}", compiler_flags=[level])._evaluation.before.kernel.module, 0
    for seed in seeds:
        module = whole.copy()
        module.functions = {
            name: function for name, function in module.functions.items() if name == f"f{seed}" or not function.blocks
        }
        count += _checked(
            module, f"f{seed}", seed, tiled, fused, lambda ir, seed=seed: affine_nests.c_results(ir, seed)
        )
    return count


def _checked(module, name, seed, tiled, fused, results):
    expected, count = cache(lambda: results(print_module(module))), 0
    rewrites = affine_nests.fusions(module, name) if fused else affine_nests.rewrites(module, name, seed, tiled=tiled)
    for count, (plan, ir) in enumerate(rewrites, 1):
        assert results(ir) == expected(), (seed, plan, count)
    return count
