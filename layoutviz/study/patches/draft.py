"""A patch while it is being written."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from layoutviz.files import decode, is_utf16, read_bytes
from layoutviz.ir.debuginfo import is_system_file
from layoutviz.ir.instructions import Location
from layoutviz.pipeline.stage import Stage
from layoutviz.readers.compiler_flags import parse_flags
from layoutviz.readers.detect import kind_of, path_of
from layoutviz.readers.languages import GPU_LANGUAGES, language_by_suffix
from layoutviz.readers.project.units import Unit, units_of
from layoutviz.study.patches.patch import NoPatch, Patch, PatchedFile
from layoutviz.study.patches.source_file import SourceFile
from layoutviz.study.session import Evaluation

C_FAMILY = ("c", "c++", *GPU_LANGUAGES.values())
_OTHER_LANGUAGES = {"fortran": "Fortran", "rust": "Rust", "ir": "LLVM IR"}


class Draft:
    """The user's files with the replacements so far. A writer changes it, or raises `NoPatch`."""

    def __init__(self, evaluation: Evaluation) -> None:
        assert evaluation.program
        self.evaluation, self.program = evaluation, evaluation.program
        self.notes: list[str] = []
        # Each gets the stage of the patched text, and raises `NoPatch` if that is wrong. A capture has no such stage.
        self.checks: list[Callable[[Stage], None]] = []
        self.placed: set[str] = set()  # the objects whose gaps or pages it states, which a trace cannot see
        self.left_out: list[str] = []  # why some lesser edits are not in it; the gain tells whether that matters
        self._files: dict[Path, SourceFile] = {}
        self._originals: dict[Path, bytes] = {}  # of the files that now start from a patched text

    @property
    def is_spec(self) -> bool:
        return self.program.arrays is not None

    @cached_property
    def units(self) -> list[Unit]:
        """The source files that the program is compiled from, with their flags."""
        settings = self.evaluation.settings
        if self.program.captured:
            if not self.program.captured_units:
                raise NoPatch("the capture does not say how its program was compiled; capture it again")
            return [
                Unit(Path(unit.file), unit.language, tuple(parse_flags(unit.flags)))
                for unit in self.program.captured_units
            ]
        if settings.has_several_files:
            return units_of(settings.files, settings.compiler_flags)
        flags = tuple(parse_flags(settings.compiler_flags))
        language = kind_of(settings.file, settings.text) or "ir"
        return [Unit(path_of(settings.file), language, flags, flags, text=settings.text)]

    @property
    def opened_file(self) -> SourceFile:
        """The file that was opened. For a spec that is the only one."""
        return self.file(str(path_of(self.evaluation.settings.file)))

    def file(self, name: str) -> SourceFile:
        """Returns a file by the name that a `Location` has for it."""
        if self.is_spec:
            name = str(path_of(self.evaluation.settings.file))
        path = Path(os.path.realpath(name))
        if path not in self._files:
            language = self._language_of(path)
            self._files[path] = SourceFile(path, self._contents(path), language)
        return self._files[path]

    def _language_of(self, path: Path) -> str:
        if self.is_spec:
            return "spec"
        languages = [unit.language for unit in self.units if Path(os.path.realpath(unit.path)) == path]
        if not languages:  # a header is in the language of those that include it
            in_family = [unit.language for unit in self.units if unit.language in C_FAMILY]
            if not in_family or language_by_suffix(path) in _OTHER_LANGUAGES:
                languages = [unit.language for unit in self.units]
            else:
                languages = ["c++"] if "c++" in in_family else in_family
        if languages[0] not in C_FAMILY:
            input_ = _OTHER_LANGUAGES.get(languages[0], "a plugin's format")
            raise NoPatch(f"patches are written for C, C++, CUDA, OpenCL and specs, and this is {input_}")
        return languages[0]

    def _contents(self, path: Path) -> bytes:
        settings = self.evaluation.settings
        if settings.text is not None and path == Path(os.path.realpath(path_of(settings.file))):
            return settings.text.encode(errors="replace")
        if is_system_file(str(path)):
            raise NoPatch(f"{path} is a library's file")
        if not path.is_file():
            raise NoPatch(f"{path} is not there")
        data = read_bytes(path)
        if is_utf16(data):
            raise NoPatch(f"{path.name} is in UTF-16, which a diff cannot hold")
        for name, text in self.program.sources.items():
            if self.program.captured and Path(os.path.realpath(name)) == path and decode(data) != text:
                raise NoPatch(f"{path.name} has changed since the capture was made")
        return data

    def go_on_from_patched_text(self) -> dict[int, list[Location]]:
        """Makes the patched text the one that writers read and change. Returns where its marked words stand."""
        places: dict[int, list[Location]] = {}
        for path, file in self._files.items():
            self._originals.setdefault(path, file.data)
            self._files[path] = patched = SourceFile(path, file.patched, file.language)
            for number, offset in file.marked_words():
                places.setdefault(number, []).append(patched.location_of(offset))
        return places

    def with_present_text(self, unit: Unit) -> Unit:
        """Returns the unit, to be compiled from the text that writers now read."""
        drafts = {path: self._files[path].data for path in self._originals}
        if unit.text is not None and (typed := drafts.pop(Path(os.path.realpath(unit.path)), None)):
            unit = replace(unit, text=decode(typed))
        return replace(unit, drafts=tuple(drafts.items()))

    def patch(self) -> Patch:
        files = (
            PatchedFile(path, self._originals.get(path, file.data), file.patched)
            for path, file in sorted(self._files.items())
        )
        return Patch(
            tuple(file for file in files if file.new != file.old),
            tuple(dict.fromkeys(self.notes)),
            frozenset(self.placed),
            tuple(self.left_out),
        )
