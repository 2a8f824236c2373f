"""`layoutviz cc` and `layoutviz c++`: they run clang for the user's own build, and add records to what it makes.

A build runs this for every file, so it imports nothing heavy.
"""

from __future__ import annotations

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from layoutviz.capture.records import LinkRecord, UnitRecord, encode_record, has_records
from layoutviz.errors import InputError
from layoutviz.files import decode, read_bytes
from layoutviz.ir.debuginfo import is_system_file
from layoutviz.readers.compiler import find_clang
from layoutviz.readers.compiler_flags import OptimisationLevel
from layoutviz.readers.compiler_runs import find_program, scratch_folder
from layoutviz.readers.project.build_flags import shaping_flags, with_files_of_flags
from layoutviz.readers.project.front_end import compiled, front_end_of
from layoutviz.readers.project.units import Unit, language_in_command

_WITH_VALUE = re.compile(
    r"-[oxDUILlBTuz]|-M[FTQJ]|-X\w+|-i(system|quote|dirafter|nclude|nclude-pch|macros|sysroot)|-mllvm|-target|-arch"
    r"|--param|--sysroot|-rpath|-soname"
)
_MAKES_NO_BINARY = frozenset(("-E", "-S", "-M", "-MM", "-fsyntax-only", "-emit-llvm", "-###", "-r"))
# With link-time optimisation an object is bitcode, which has no room for a record.
_DROPPED = re.compile(r"-flto(=.*)?|-f(no-)?(fat-lto-objects|use-linker-plugin)")
_AS_QUIET_AS_GCC = ("-Wno-unknown-warning-option", "-Qunused-arguments")
_UNKNOWN_ARGUMENT = re.compile(rb"error: unknown argument:? '([^']+)'")
# What a link needs again. Flags that write maps, strip the binary or link it statically are not among them.
_LINK_FLAG = re.compile(r"-l.+|-pthread|-rdynamic|-fopenmp(=\w+)?|-stdlib=.+")
_LINKER_FLAG = re.compile(r"-?-(export-dynamic|start-group|end-group|wrap=.+)|-E|-Bsymbolic(-functions)?")


def check_system() -> None:
    """Raises `InputError` unless programs can be captured here."""
    if sys.platform != "linux":
        raise InputError("capturing a run needs Linux; a capture that was made there opens on any system")


def clang_command(*, is_cxx: bool) -> list[str]:
    """Returns the command that compiles and links for this machine."""
    clang = find_clang()
    if clang is None or "ziglang" in clang:
        raise InputError("capturing a run needs clang: put one on the PATH (Debian and Ubuntu: apt install clang)")
    return [*clang, "--driver-mode=g++"] if is_cxx else clang


def stand_in(name: str, words: Sequence[str]) -> int:
    """Does what the compiler `name`, which is `cc` or `c++`, would do with these words. Returns its exit status."""
    check_system()
    clang = clang_command(is_cxx=name == "c++")
    given = [word for word in words if not _DROPPED.fullmatch(word)]
    status = _run_clang(clang, given)
    command = _Command(name, with_files_of_flags(given, Path.cwd()))
    if status or _MAKES_NO_BINARY.intersection(command.flags) or not command.inputs:
        return status
    if "-c" in command.flags:
        for unit in command.units():
            _add_records(command.output(f"{unit.path.stem}.o"), ".layoutviz", [_unit_record(unit)])
    else:
        output = command.output("a.out")
        link = LinkRecord(list(command.link_words(output)), is_library="-shared" in command.flags)
        _add_records(output, ".layoutviz.link", [*map(_unit_record, command.units()), link])
    return 0


def _run_clang(clang: list[str], words: list[str]) -> int:
    """Runs clang, and again without the flags that only GCC knows if it refuses those."""
    while True:
        done = subprocess.run([*clang, *_AS_QUIET_AS_GCC, *words], stderr=subprocess.PIPE)
        unknown = {os.fsdecode(flag) for flag in _UNKNOWN_ARGUMENT.findall(done.stderr)}
        of_gcc = {word for word in words if word in unknown and word.startswith(("-f", "-m"))}
        if not (done.returncode and of_gcc):
            sys.stderr.buffer.write(done.stderr)
            return done.returncode
        words = [word for word in words if word not in of_gcc]


class _Command:
    """A compiler's command line, taken apart. A flag and its value count as one word."""

    def __init__(self, name: str, words: list[str]) -> None:
        self._name, self._words = name, words
        self._joined: list[str] = []
        remaining = iter(words)
        for word in remaining:
            if word == "-Xlinker":
                self._joined.append(f"-Wl,{next(remaining, '')}")
            else:
                self._joined.append(word + next(remaining, "") if _WITH_VALUE.fullmatch(word) else word)
        self.flags = [word for word in self._joined if word.startswith("-")]
        self.inputs = [Path(word) for word in self._joined if not word.startswith("-") and os.path.isfile(word)]

    def output(self, default: str) -> Path:
        return Path(next((flag[2:] for flag in reversed(self.flags) if flag.startswith("-o")), default))

    def _language(self, path: Path) -> str | None:
        return language_in_command([self._name, *self._words], path)

    def units(self) -> list[Unit]:
        flags = (OptimisationLevel("0"), *shaping_flags(["-fno-openmp", *self._words], Path.cwd()))
        languages = {path.absolute(): self._language(path) for path in self.inputs}
        return [Unit(path, language, flags) for path, language in languages.items() if language in ("c", "c++")]

    def link_words(self, output: Path) -> Iterator[str]:
        """Yields what a second link needs besides the code that has records, with absolute paths."""
        if self._name == "c++":
            yield "--driver-mode=g++"
        for word in self._joined:
            if _LINK_FLAG.fullmatch(word):
                yield word
            elif word.startswith("-L"):
                yield f"-L{os.path.abspath(word[2:])}"
            elif Path(word) in self.inputs and self._language(Path(word)) not in ("c", "c++"):
                is_replaced = word.endswith((".o", ".lo", ".obj")) and has_records(Path(word))
                if not is_replaced:
                    yield os.path.abspath(word)
        for_linker = [part for flag in self.flags if flag.startswith("-Wl,") for part in flag.split(",")[1:]]
        yield from (f"-Wl,{part}" for part in for_linker if _LINKER_FLAG.fullmatch(part))
        for option, value in re.findall(r"\0-?-(rpath|soname|R)[\0=]([^\0]+)", "\0" + "\0".join(for_linker)):
            value = re.sub(r"\$\{?ORIGIN\}?", lambda _: str(output.absolute().parent), value)
            yield from ("-Xlinker", f"-{option}", "-Xlinker", value)


def _unit_record(unit: Unit) -> UnitRecord:
    result = compiled(unit, optimise=False)
    paths = [os.path.normpath(name) for name in result.files if os.path.isfile(name)]
    sources = {path: decode(read_bytes(Path(path))) for path in paths if not is_system_file(path)}
    return UnitRecord(front_end_of(unit, result), sources)


def _add_records(binary: Path, section: str, records: Sequence[UnitRecord | LinkRecord]) -> None:
    if not binary.is_file():  # a test of the compiler may write to /dev/null
        return
    objcopy = find_program("objcopy", "llvm-objcopy")
    if objcopy is None:
        raise InputError("`layoutviz cc` needs objcopy (Debian and Ubuntu: apt install binutils)")
    with scratch_folder() as scratch:
        contents = scratch / "records"
        contents.write_bytes(b"".join(map(encode_record, records)))
        command = [objcopy, "--add-section", f"{section}={contents}", str(binary.absolute())]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        binary.unlink(missing_ok=True)  # or the build would take it for finished
        raise InputError(f"cannot add the record of its build: {done.stderr.strip()}", str(binary))
