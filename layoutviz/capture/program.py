"""Gathers the code of the program to capture: from sources, a database, or a binary that `layoutviz cc` built."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from layoutviz.capture.records import LinkRecord, UnitRecord, read_records
from layoutviz.errors import InputError, UsageError
from layoutviz.files import decode, describe_os_error, read_bytes
from layoutviz.ir.debuginfo import is_system_file
from layoutviz.ir.module import reachable
from layoutviz.ir.outline import Outline
from layoutviz.readers.compiler_flags import Define, PathFlag, Standard, Undefine, parse_flags
from layoutviz.readers.project.front_end import FrontEnd, front_end
from layoutviz.readers.project.functions import DefinedFunction, defined_functions, find_function
from layoutviz.readers.project.parallel import Progress, in_parallel
from layoutviz.readers.project.units import Unit, is_collection, units_of
from layoutviz.units import listed

_ELF_MAGIC = b"\x7fELF"


@dataclass(frozen=True)
class ProgramCode:
    """All the code of one executable or shared library, and how to link it."""

    name: str  # as the user gave it
    fronts: list[FrontEnd]
    link_words: list[str]
    binary: Path | None = None  # the user's own build, which ours stands in for
    is_library: bool = False
    sources: dict[str, str] = field(default_factory=dict)  # the texts as they were compiled, where they were recorded
    skipped: InputError | None = None  # why a file of a database or a folder did not compile

    @cached_property
    def functions(self) -> list[DefinedFunction]:
        return [function for front in self.fronts for function in defined_functions(front)]

    def source_text(self, file: str) -> str | None:
        """Returns the text of one of the user's files; None for a system header, or a file that is gone."""
        path = os.path.normpath(file)
        if path in self.sources or is_system_file(path) or not os.path.isfile(path):
            return self.sources.get(path)
        return decode(read_bytes(Path(path)))


def gather_code(
    files: Sequence[str], flags: Sequence[str], libraries: Sequence[str], wanted: str | None, progress: Progress
) -> ProgramCode:
    """Returns the program that `files` make. If they make several, `wanted` is the function that tells which."""
    if binary := next((name for name in files if _is_binary(name)), None):
        if len(files) > 1:
            raise UsageError("a binary brings its own files, so give no others", binary)
        return _from_binary(binary, flags, libraries)
    units = units_of(files, flags)
    named = {os.path.abspath(name) for name in files if not is_collection(name)}

    def compile_(unit: Unit) -> FrontEnd | InputError:
        try:
            return front_end(unit)
        except InputError as error:  # in a database or a folder, it may belong to another program
            if os.path.abspath(unit.path) in named:
                raise
            return error

    results = in_parallel(compile_, units, progress)
    fronts = [result for result in results if isinstance(result, FrontEnd)]
    skipped = next((result for result in results if isinstance(result, InputError)), None)
    is_cxx = any(unit.language == "c++" for unit in units)
    link_words = [*libraries, "-lm", "-pthread", "-ldl"]
    code = ProgramCode(files[0], fronts, ["--driver-mode=g++", *link_words] if is_cxx else link_words, skipped=skipped)
    return _one_program(code, named, wanted)


def _is_binary(name: str) -> bool:
    if os.path.isdir(name):
        return False
    try:
        with open(name, "rb") as file:
            return file.read(len(_ELF_MAGIC)) == _ELF_MAGIC
    except OSError as error:
        raise describe_os_error(error, name) from None


def _from_binary(name: str, flags: Sequence[str], libraries: Sequence[str]) -> ProgramCode:
    """Returns the program in a binary's records. `flags` go to the optimiser, after those of its build."""
    for flag in parse_flags(flags):
        if isinstance(flag, Define | Undefine | PathFlag | Standard):
            raise UsageError(f"{flag} comes too late for a binary; build it again with that flag", name)
    records = list(read_records(Path(name)))
    units = [record for record in records if isinstance(record, UnitRecord)]
    link = next((record for record in records if isinstance(record, LinkRecord)), None)
    if not (units and link):
        step = "linked" if units else "built"
        advice = 'build it again from clean, as with: make CC="layoutviz cc" CXX="layoutviz c++"'
        raise InputError(f"it was not {step} by `layoutviz cc`; {advice}, or name its source files", name)
    # An archive from a temporary folder may be gone, but the members that have records are not needed again.
    words = [word for word in link.words if not word.endswith(".a") or word[0] == "-" or os.path.exists(word)]
    sources = {path: text for unit in units for path, text in unit.sources.items()}
    fronts = [replace(unit.front, flags=(*unit.front.flags, *flags)) for unit in units]
    return ProgramCode(name, fronts, [*words, *libraries], Path(name).absolute(), link.is_library, sources)


def _one_program(code: ProgramCode, named: set[str], wanted: str | None) -> ProgramCode:
    """Keeps the units of one program. Of several, it is the one whose `main` was named, or that has the function."""
    outlines = {front: Outline(front.text) for front in code.fronts}
    mains = [front for front, outline in outlines.items() if "main" in _exported(outline)]
    if not mains:
        advice = "add the file that has it, or build the program with `layoutviz cc`"
        raise code.skipped or InputError(f"there is no `main` to run; {advice}", code.name)
    if len(mains) == 1:
        return code
    homes = {
        name: front for front in reversed(code.fronts) if front not in mains for name in _exported(outlines[front])
    }

    def needed_by(front: FrontEnd) -> list[FrontEnd]:
        symbols = outlines[front].symbols.values()
        return [homes[symbol.name] for symbol in symbols if not symbol.is_defined and symbol.name in homes]

    programs = {main: reachable([main], needed_by) for main in mains}
    choices = [main for main in mains if os.path.abspath(main.name) in named] or mains
    if wanted and len(choices) > 1:
        unit = find_function(code.functions, wanted, code.name).unit
        choices = [main for main in choices if any(front.name == unit for front in programs[main])] or choices
    if len(choices) > 1:
        choices.sort(key=lambda main: -len(programs[main]))  # a project's own program uses more of it than its demos
        names = listed([os.path.relpath(main.name) for main in choices], 8)
        raise UsageError(f"several files have a `main`: {names}; add the one to run as a further FILE", code.name)
    return replace(code, fronts=[front for front in code.fronts if front in programs[choices[0]]])


def _exported(outline: Outline) -> list[str]:
    symbols = outline.symbols.values()
    return [
        symbol.name
        for symbol in symbols
        if symbol.is_defined and not symbol.is_local and symbol.linkage != "available_externally"
    ]
