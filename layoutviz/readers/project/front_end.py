"""The first half of compiling: from a source file to IR in which every function is still whole.

`layoutviz cc` runs this once for each file of a build, so it imports nothing heavy.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from layoutviz.files import read_bytes
from layoutviz.readers.compiler_flags import Define, PathFlag, Standard, Undefine, parse_flags, spell_flags
from layoutviz.readers.project.cache import Compiled, cached
from layoutviz.readers.project.compilers import compile_unit, compiler_identity, compiler_name
from layoutviz.readers.project.units import Unit


@dataclass(frozen=True)
class FrontEnd:
    """A unit's IR before the optimiser. It is plain data, and needs the sources no more."""

    name: str  # of the source file
    text: str  # with debug info, as the compiler printed it
    flags: tuple[str, ...]  # those that the optimiser still needs, such as -O2 and -march=
    compiler: str  # clang, rustc or flang; "" for a file that was IR already
    language: str = ""
    all_flags: tuple[str, ...] = ()  # with which it can be compiled again, from any folder
    absolute_path: str = ""


def front_end(unit: Unit) -> FrontEnd:
    """Returns a unit's unoptimised IR, from the cache if its compiler, flags, source and headers are unchanged."""
    return front_end_of(unit, compiled(unit, optimise=False))


def front_end_of(unit: Unit, result: Compiled) -> FrontEnd:
    """Returns what `compiled` gave for a unit, if that was not optimised, as a `FrontEnd`."""
    flags = [
        flag for flag in parse_flags(result.flags) if not isinstance(flag, Define | Undefine | PathFlag | Standard)
    ]
    anywhere = [
        flag.relative_to(Path.cwd()) if isinstance(flag, PathFlag) else flag for flag in parse_flags(result.flags)
    ]
    compiler = compiler_name(unit.language)
    return FrontEnd(
        str(unit.path),
        result.text,
        spell_flags(flags),
        compiler,
        unit.language,
        spell_flags(anywhere),
        os.path.abspath(unit.path),
    )


def compiled(unit: Unit, *, optimise: bool) -> Compiled:
    """Returns the compiler's output through the cache. Only clang can `optimise` in the same run."""
    if unit.language == "ir":
        return cached(["ir", unit.path.absolute(), unit.text], lambda: _reprinted(unit))
    key = [
        compiler_identity(unit.path, unit.language),
        unit.path.absolute(),
        unit.language,
        [flag.for_compiler() for flag in unit.flags],
        spell_flags(unit.typed_flags),
        [path.absolute() for path in unit.modules],
        unit.text,
        unit.drafts,
        optimise,
    ]
    return cached(key, lambda: compile_unit(unit, optimise=optimise))


def _reprinted(unit: Unit) -> Compiled:
    from layoutviz.readers.llvm_ir import printed_ir

    data = read_bytes(unit.path) if unit.text is None else unit.text.encode(errors="replace")
    return Compiled(printed_ir(data, str(unit.path))[0], files=(str(unit.path.absolute()),))
