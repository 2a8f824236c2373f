"""Patches of loops, and what the patched text computes once clang has built it."""

import itertools
import random
import subprocess

import layoutviz
from layoutviz.analysis.loops import control_flow
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.printer import print_module
from layoutviz.pipeline.edits import FuseLoops, ReorderLoops
from layoutviz.readers.compiler import find_clang
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.loops.rounds import write_loops
from layoutviz.study.patches.loops.writer import LoopWriter
from layoutviz.study.patches.patch import NoPatch
from support import affine_nests
from support.native import Native
from support.studies import evaluate


def patched_text(study):
    """The opened file with the changes of the study's passes."""
    draft = Draft(study._evaluation)
    edits = [change.edit for run in study._evaluation.runs for change in run.changes]
    assert edits, study.remarks
    write_loops(draft, edits)
    return draft.opened_file.patched.decode()


def compiled(path, level="-O0"):
    command = [*find_clang(), level, "-w", "-S", "-emit-llvm", "-o", str(path.with_suffix(".ll")), str(path)]
    subprocess.run(command, check=True)
    return path.with_suffix(".ll").read_text()


def _wishes(module, function, seed):
    """Edits for the function's loops in a random order, whether they are legal or not."""
    rng, flow, edits = random.Random(seed), control_flow(function), []
    start = {loop: DebugInfo(module).loop_start(loop.latches[0].terminator) for loop in flow.loops}
    outermost = sorted((start[loop] for loop in flow.loops if not loop.parent), key=lambda place: place.line)
    if len(outermost) > 1:
        runs = [tuple(outermost[a : b + 1]) for a, b in itertools.combinations(range(len(outermost)), 2)]
        edits = [FuseLoops(run, depth) for run in runs for depth in (1, 2)]
    for first, last in itertools.combinations(range(len(flow.loops) if len(outermost) == 1 else 0), 2):
        places = tuple(start[loop] for loop in flow.loops[first : last + 1])
        for order in itertools.permutations(range(len(places))):
            edits.append(ReorderLoops(places, order, tuple(rng.choice([0, 2, 3, 5]) for _ in places)))
            edits.append(ReorderLoops(places, order, (0,) * len(places)))
    return rng.sample([edit for edit in edits if edit.loops], len(edits))


def _write_one(writer, edits, most=4):
    """Writes the first of the edits that gets a patch, and returns whether there was one."""
    for edit in edits[:most]:
        if isinstance(edit, ReorderLoops) and not any(edit.tiles) and list(edit.order) == sorted(edit.order):
            continue
        try:
            writer.write(edit)
        except NoPatch:
            continue
        return True
    return False


def checked_c_patches(write, seeds, *, in_a_row):
    """Patches random functions, compares what they compute natively, and returns how many got a patch."""
    path = write("f.c", affine_nests.random_c(seeds, in_a_row=in_a_row))
    evaluation = layoutviz.load(path, f"f{seeds[0]}", compiler_flags=["-O0"])._evaluation
    module, draft = evaluation.program.module, Draft(evaluation)
    writer = LoopWriter(draft)
    patched = [seed for seed in seeds if _write_one(writer, _wishes(module, module.functions[f"f{seed}"], seed))]
    old, new = (Native(compiled(file)) for file in (path, write("new.c", draft.opened_file.patched)))
    for seed in patched:
        assert affine_nests.c_results(new, seed) == affine_nests.c_results(old, seed), seed
    return len(patched)


def checked_spec_patches(spec, write, seeds, *, in_a_row):
    count = 0
    for seed in seeds:
        code = affine_nests.random_spec_code(seed, in_a_row=in_a_row)
        evaluation = evaluate(spec(affine_nests.ARRAYS, code, {"n": 9 + seed % 4, "m": 12 - seed % 7}))
        kernel, draft = evaluation.before.kernel, Draft(evaluation)
        if _write_one(LoopWriter(draft), _wishes(kernel.module, kernel.function, seed)):
            new = evaluate(write("kernel.toml", draft.opened_file.patched)).before.kernel
            results = [affine_nests.spec_results(print_module(version.module)) for version in (kernel, new)]
            assert results[0] == results[1], seed
            count += 1
    return count
