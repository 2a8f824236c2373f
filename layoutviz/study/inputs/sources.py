"""Opens source code in the cheapest way that leaves the chosen function whole, and keeps the result."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from layoutviz.engine.progress import Checkpoint, begin, reach
from layoutviz.pipeline.store import Key, Store
from layoutviz.readers.compiler_flags import parse_flags
from layoutviz.readers.cuda.reader import GpuFile, gpu_program
from layoutviz.readers.cuda.source import GpuSource
from layoutviz.readers.detect import checked_kind, compile_source, kind_of, path_of, read_compiled, text_for_clang
from layoutviz.readers.languages import LANGUAGES_WITH_HOST_CODE
from layoutviz.readers.program import Program
from layoutviz.readers.project.functions import surviving_function
from layoutviz.study.settings import Settings
from layoutviz.targets.model import Target

_COMPILED = Key[bytes]("IR of one source file")
_SURVIVOR = Key[str | None]("symbol of the chosen function in that IR")
_READ = Key[Program]("program of one source file")
_GPU_FILE = Key[GpuFile]("CUDA or HIP file")
_BUILT = Key[Program]("program of a project")


def source_program(
    settings: Settings, file_version: Hashable, target: Target | None, store: Store, checkpoint: Checkpoint
) -> Program:
    """Returns the program for settings that name source code, or several files. GPU code is compiled for `target`.

    One run of clang on one file serves for any function that comes through it whole. All else is built as a project.
    """
    file, function = settings.file, settings.function
    language = None if settings.has_several_files else kind_of(file, settings.text)
    if language in LANGUAGES_WITH_HOST_CODE:
        return _gpu_program(settings, file_version, target, store)
    if language in ("c", "c++", "cl"):
        compile_ = partial(compile_source, file, settings.compiler_flags, target, settings.text, dict(settings.drafts))
        ir = store.get(_COMPILED.of(file_version), compile_)
        symbol = None
        if function is not None:
            symbol = store.get(_SURVIVOR.of(file_version, function), partial(surviving_function, ir, file, function))
        if function is None or symbol or language == "cl":
            program = store.get(_READ.of(file_version), partial(read_compiled, ir, file, settings.text))
            return replace(program, chosen_symbol=symbol)
    return _built(settings, file_version, store, checkpoint)


def _gpu_program(settings: Settings, file_version: Hashable, target: Target | None, store: Store) -> Program:
    file = settings.file

    def compiled(instance: str | None) -> GpuFile:
        language, flags = checked_kind(file, settings.text), parse_flags(settings.compiler_flags)
        text = text_for_clang(file, settings.text)
        source = GpuSource(path_of(file), language, flags, target, text, dict(settings.drafts))
        return GpuFile(file, source, instance)

    def kept(instance: str | None) -> GpuFile:
        return store.get(_GPU_FILE.of(file_version, instance), partial(compiled, instance))

    return gpu_program(kept, settings.function)


def _built(settings: Settings, file_version: Hashable, store: Store, checkpoint: Checkpoint) -> Program:
    from layoutviz.readers.project.building import is_out_of_date, open_sources  # one file should not wait for this

    key = _BUILT.of(file_version, settings.function, settings.whole_files)
    program = store.peek(key)
    if program is None or is_out_of_date(program):
        begin(checkpoint, "compiling")
        program = open_sources(
            settings.files,
            settings.compiler_flags,
            settings.function,
            settings.text,
            whole_files=settings.whole_files,
            progress=partial(reach, checkpoint, step="compiled"),
            drafts=dict(settings.drafts),
        )
        store.put(key, program)
    return program
