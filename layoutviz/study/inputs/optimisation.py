"""Tells how the user's build optimises the function, and reads the code as it was before that."""

from __future__ import annotations

import os
from dataclasses import replace

from layoutviz.ir.module import Function
from layoutviz.readers.compiler_flags import Flag, parse_flags
from layoutviz.readers.detect import kind_of
from layoutviz.readers.languages import GPU_LANGUAGES, LANGUAGES
from layoutviz.readers.project.compilers import optimisation_level
from layoutviz.readers.project.units import units_of
from layoutviz.study.settings import Settings

PLAIN_LOOPS_FLAG = "-O1"
_LEVELS_THAT_VECTORISE = "2", "3", "s"


def flags_of(settings: Settings, function: Function) -> list[Flag]:
    """Returns the flags for the file that defines a function: a database's, and then the user's own."""
    if not settings.has_several_files:
        return parse_flags(settings.compiler_flags)
    units = units_of(settings.files, settings.compiler_flags)
    files = {instruction.location.file for instruction in function.instructions() if instruction.location}
    paths = set(map(os.path.realpath, files))
    return list(next((unit for unit in units if os.path.realpath(unit.path) in paths), units[0]).flags)


def with_plain_loops(settings: Settings) -> Settings:
    """Returns the settings at -O1, if the compiler would vectorise and unroll the loops so that no pass knows them."""
    if settings.has_several_files:
        levels = {optimisation_level(unit.flags) for unit in units_of(settings.files, settings.compiler_flags)}
    else:
        language = kind_of(settings.file, settings.text)
        is_for_cpu = language in LANGUAGES.values() and language not in GPU_LANGUAGES.values()
        levels = {optimisation_level(parse_flags(settings.compiler_flags))} if is_for_cpu else set()
    if levels.isdisjoint(_LEVELS_THAT_VECTORISE):
        return settings
    return replace(settings, compiler_flags=(*settings.compiler_flags, PLAIN_LOOPS_FLAG))
