"""Picks the flags that shape the code out of a command line from somebody else's build, for GCC or clang."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from layoutviz.errors import InputError, UsageError
from layoutviz.files import decode, read_bytes
from layoutviz.readers.compiler_flags import FLAG_KINDS, Flag, PathFlag, parse_flags

_MOST_FILES_OF_FLAGS = 16
# The next word is the value of each of these, even if it looks like a flag.
_DROPPED_WITH_VALUE = re.compile(
    r"-X[\w-]+|-mllvm|-mmlir|-o|-x|-M[FTQJ]|-include-pch|-isystem-after|-isysroot|-imacros|-imultilib|-iprefix"
    r"|-iwithprefix(before)?|-module-dir|-target|-arch|--param|--sysroot|--config|-B|-J|-L|-l|-T|-u|-z|-wrapper"
)
_WITH_VALUE = frozenset(("-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"))
_SPELLINGS = {
    "-O": ["-O1"],
    "-Og": ["-O1"],
    "-Ofast": ["-O3", "-ffast-math"],
    "-pthread": ["-D_REENTRANT"],
    "-fopenmp=libomp": ["-fopenmp"],
    "-fopenmp=libgomp": ["-fopenmp"],
    "-fopenmp=libiomp5": ["-fopenmp"],
    "-I-": [],
}
# Every clang that has these standards knows their provisional names, but not always the final ones.
_PROVISIONAL_STANDARDS = {"++23": "++2b", "++26": "++2c", "23": "2x"}


def shaping_flags(words: Sequence[str], folder: Path | str) -> list[Flag]:
    """Returns the flags among `words` that only shape the code, with their paths as seen from `folder`.

    All else is dropped: whatever loads, runs or writes something, warnings, and what only GCC knows.
    """
    folder = Path(folder).absolute()
    flags: list[Flag] = []
    remaining = iter(_without_wrapped_includes(with_files_of_flags(words, folder)))
    for word in remaining:
        if _DROPPED_WITH_VALUE.fullmatch(word):
            next(remaining, None)
        elif word in _WITH_VALUE:
            flags += _parsed_if_valid(word + next(remaining, ""))
        else:
            for spelling in _spellings(word):
                flags += _parsed_if_valid(spelling)
    return [flag.relative_to(folder) if isinstance(flag, PathFlag) else flag for flag in flags]


def split_command(command: str) -> list[str]:
    """Returns the words of a command line as this system's shell would, with nothing expanded. Raises `ValueError`."""
    if os.name == "nt":  # where a backslash is a part of a path, unless a quote follows
        command = re.sub(r'\\(?!")', r"\\\\", command)
    return shlex.split(command) if re.search(r"""["'\\]""", command) else command.split()


def with_files_of_flags(words: Sequence[str], folder: Path) -> list[str]:
    """Returns the words with each `@FILE` replaced by those in that file, or by nothing if it cannot be read."""
    expanded: list[str] = []
    pending = list(reversed(words))
    files_read = 0
    while pending:
        word = pending.pop()
        if not word.startswith("@") or (expanded and expanded[-1] in _WITH_VALUE):
            expanded.append(word)
        elif files_read < _MOST_FILES_OF_FLAGS:
            files_read += 1
            pending += reversed(_words_in(folder / word[1:]))
    return expanded


def _words_in(path: Path) -> list[str]:
    try:
        return split_command(decode(read_bytes(path))) if os.path.isfile(path) else []
    except (InputError, ValueError):
        return []


def _without_wrapped_includes(words: list[str]) -> list[str]:
    """Turns `-Xclang -include -Xclang FILE`, which CMake writes for a precompiled header, into `-include FILE`."""
    words = list(words)
    for index in reversed(range(len(words))):
        if words[index : index + 3] == ["-Xclang", "-include", "-Xclang"]:
            words[index : index + 3] = ["-include"]
    return words


def _spellings(word: str) -> list[str]:
    if standard := re.fullmatch(r"--?std=(c|gnu)(.*)", word):
        return [f"-std={standard[1]}{_PROVISIONAL_STANDARDS.get(standard[2], standard[2])}"]
    if level := re.fullmatch(r"-O0*(\d{1,9})", word):  # compilers take any higher level for their highest
        return [f"-O{min(int(level[1]), 3)}"]
    return _SPELLINGS.get(word, [word])


def _parsed_if_valid(word: str) -> list[Flag]:
    if not word.startswith(tuple(kind.prefix for kind in FLAG_KINDS)):
        return []
    try:
        return parse_flags([word])
    except UsageError:
        return []
