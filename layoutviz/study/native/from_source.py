"""Builds the original and the patched source with the user's own clang, whose code may differ much from our LLVM's."""

from __future__ import annotations

import sys
from dataclasses import replace
from pathlib import Path

from layoutviz.errors import InputError, LayoutvizError
from layoutviz.llvm.execute import NativeProgram
from layoutviz.pipeline.stage import Stage
from layoutviz.readers.compiler import object_code
from layoutviz.study.native.inputs import AFTER, Inputs
from layoutviz.study.native.side import SUBJECTS
from layoutviz.study.native.stopwatch import Stopwatch, as_shipped
from layoutviz.study.patches.draft import Draft
from layoutviz.study.patches.patch import NoPatch, Patch
from layoutviz.study.patches.proof import patched_evaluation, with_placement
from layoutviz.study.patches.writing import proved_patch
from layoutviz.study.session import Evaluation

_PROOF_SECONDS = 0.05  # the budget on which a patch is proved, as for advice


def is_from_source(evaluation: Evaluation) -> bool:
    """Tells whether the input is C or C++ that can be compiled again. A capture's state fits only its own code."""
    program = evaluation.program
    if not program or program.captured or program.arrays is not None:
        return False
    return all(unit.language in ("c", "c++") for unit in Draft(evaluation).units)


def patch_for_passes(evaluation: Evaluation) -> Patch | None:
    """Returns the patch that does all that the evaluation's passes do, if there is one."""
    runs = [run for run in evaluation.runs if run.changes or any(remark.kind == "applied" for remark in run.remarks)]
    edits = [change.edit for run in runs for change in run.changes]
    if not (runs and all(run.changes for run in runs) and all(edits) and is_from_source(evaluation)):
        return None
    sampled = evaluation.session.evaluate(replace(evaluation.settings, budget=_PROOF_SECONDS))
    try:
        patch, _ = proved_patch(sampled, [edit for edit in edits if edit])
    except NoPatch:
        return None
    return None if patch.left_out else patch


def compiled_programs(
    evaluation: Evaluation, patch: Patch, cured: Stage, stopwatch: Stopwatch
) -> list[NativeProgram] | None:
    """Returns both sides as clang builds them, or None if they might not do the evaluation's work.

    Each is traced anew. Guessed arguments can be handed on to it, but not the guesses for numbers in memory.
    """
    kernel, settings = evaluation.before.trace.kernel, evaluation.settings
    if kernel.guessed_fields or kernel.guessed_loads or not is_from_source(evaluation):
        return None
    guesses = {kernel.argument_name(position): kernel.arguments[position] for position in kernel.guessed_arguments}
    optimised = replace(
        settings,
        function=kernel.function.name,
        args={**guesses, **settings.args},
        passes=(),
        compiler_flags=(*settings.compiler_flags, f"-O{stopwatch.build.optimiser}"),
    )
    try:
        original = evaluation.session.evaluate(optimised)
        if not _uses_the_same_memory(original.before, evaluation.before):
            return None
        patched = patched_evaluation(Draft(original), patch)
        sides = (original, original.before), (patched, with_placement(patched.before, patch, cured))
        inputs = [Inputs(side, (as_shipped(stage),) * 2) for side, stage in sides]
        programs = _with_clangs_back_end(inputs, [original, patched], stopwatch)
        programs = programs or [stopwatch.program(side, AFTER) for side in inputs]
    except (LayoutvizError, NoPatch):  # the tracer may not follow all that the optimiser makes
        return None
    named = zip(programs, SUBJECTS, strict=True)
    return [replace(program, subject=subject, is_optimised=True) for program, subject in named]


def _with_clangs_back_end(
    inputs: list[Inputs], evaluations: list[Evaluation], stopwatch: Stopwatch
) -> list[NativeProgram] | None:
    """Returns the programs with clang's own machine code, or None if that cannot be linked with our harness."""
    if sys.platform != "linux" or not stopwatch.build.cpu:
        return None
    programs = []
    for side, evaluation in zip(inputs, evaluations, strict=True):
        if side.threads or not (evaluation.program and evaluation.program.clang_ir):
            return None
        program = stopwatch.program(side, AFTER, evaluation.program.clang_ir)
        if " thread_local" in program.code.clang_ir:  # the JIT has no such storage
            return None
        try:
            made = object_code(program.code.clang_ir, stopwatch.build.back_end, Path(evaluation.settings.file))
        except InputError:  # our LLVM has had to reprint the IR, and this clang is too old to read that
            return None
        programs.append(replace(program, object_code=made))
    return programs


def _uses_the_same_memory(optimised: Stage, plain: Stage) -> bool:
    """Compares how far the two reach behind pointers. If they took different paths, that would hardly agree."""

    def reached(stage: Stage) -> int:
        return sum(placed.bytes for placed in stage.trace.objects if placed.extent.kind in ("argument", "pointee"))

    return abs(reached(optimised) - reached(plain)) * 100 <= reached(plain)
