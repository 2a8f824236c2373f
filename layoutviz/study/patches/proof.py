"""Compiles a patched text and traces it. Nothing is run, or written beside the user's files."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from layoutviz.errors import LayoutvizError
from layoutviz.files import TomlFile, decode
from layoutviz.pipeline.stage import Stage
from layoutviz.readers.compiler import run_clang, without_old_constants
from layoutviz.readers.compiler_runs import scratch_folder
from layoutviz.readers.cuda.reader import GpuFile, gpu_program
from layoutviz.readers.cuda.source import GpuSource
from layoutviz.readers.detect import Opened, path_of, read_compiled
from layoutviz.readers.languages import LANGUAGES_WITH_HOST_CODE
from layoutviz.readers.project.building import open_sources
from layoutviz.readers.project.front_end import compiled
from layoutviz.study.patches.draft import C_FAMILY, Draft
from layoutviz.study.patches.patch import NoPatch, Patch
from layoutviz.study.session import Evaluation, Session


def patched_stage(draft: Draft, patch: Patch) -> Stage | None:
    """Returns the stage of the patched text, which has passed the draft's checks. For a capture it only compiles."""
    try:
        if draft.program.captured:
            _compile_changed_units(draft, patch)
            return None
        stage = patched_evaluation(draft, patch).before
        for check in draft.checks:
            check(stage)
    except LayoutvizError as error:
        first_line = str(error).partition("\n")[0]
        raise NoPatch(f"the changed text would not compile or run ({first_line})") from None
    return stage


def patched_evaluation(draft: Draft, patch: Patch) -> Evaluation:
    """Returns the evaluation of the patched text, with the original's function and arguments, guessed ones too."""
    original = draft.evaluation
    session = Session(original.session.checkpoint)
    session.plugins = original.session.plugins
    session.in_memory[original.settings.file] = _opened(draft, patch)
    settings = replace(original.settings, passes=())
    if not draft.is_spec:
        kernel = original.before.trace.kernel
        guesses = {kernel.argument_name(position): kernel.arguments[position] for position in kernel.guessed_arguments}
        settings = replace(settings, args={**guesses, **settings.args})
    return session.evaluate(settings)


def with_placement(patched: Stage, patch: Patch, cured: Stage) -> Stage:
    """Returns the patched code with the gaps and pages of the passes' stage: the tracer cannot read those from code."""
    kernel = patched.trace.kernel
    setups = dict(kernel.setups)
    on_heap = {placed.name for placed in patched.trace.objects if placed.extent.kind == "heap"}
    for name in patch.placed:
        stated = cured.trace.kernel.setup(name)
        setups[name] = replace(kernel.setup(name), huge_pages=stated.huge_pages)
        if name not in on_heap:
            setups[name] = replace(setups[name], gap=stated.gap, shift=stated.shift)
    return patched.changed_to(replace(kernel, setups=setups))


def _opened(draft: Draft, patch: Patch) -> Opened:
    settings, original = draft.evaluation.settings, draft.evaluation.before.trace.kernel
    drafts = {file.path: file.new for file in patch.files}
    text = settings.text
    if text is not None or draft.is_spec:
        opened = drafts.pop(Path(os.path.realpath(path_of(settings.file))), None)
        text = text if opened is None else decode(opened)
    if draft.is_spec:
        return TomlFile(text or "", settings.file)
    if draft.program.file_stamps:  # it was built as a project
        _compile_changed_units(draft, patch)
        return open_sources(settings.files, settings.compiler_flags, settings.function, text, drafts=drafts)
    (unit,) = draft.units
    target = draft.evaluation.target
    if unit.language in LANGUAGES_WITH_HOST_CODE:
        source = GpuSource(unit.path, unit.language, unit.flags, target, text, drafts)
        program = gpu_program(partial(GpuFile, settings.file, source), settings.function)
    else:
        with scratch_folder() as scratch:
            ir = run_clang(unit.path, unit.language, unit.flags, scratch, target=target, text=text, drafts=drafts)
        program = read_compiled(without_old_constants(ir, unit.path), settings.file, text)
    symbol = original.function.name
    return replace(program, chosen_symbol=symbol) if program.module.definition(symbol) else program


def _compile_changed_units(draft: Draft, patch: Patch) -> None:
    """Compiles each patched source file, and for a patched header the first few that include it."""
    drafts = tuple((file.path, file.new) for file in patch.files)
    for unit in draft.units:
        if unit.language in C_FAMILY and unit.text is None and Path(os.path.realpath(unit.path)) in dict(drafts):
            compiled(replace(unit, drafts=drafts), optimise=False)
