"""The compiler flags that a user or a project may give.

No given word ever reaches the compiler. Each flag is parsed into a value of one of the classes below, and that value is
spelt anew. This matters because clang's driver hands `-DX` to its front end as the two words `-D` and `X`, and the
front end replaces any word of the form `@FILE` by the flags in that file. Some of those load libraries or write files.

To add a kind of flag, write a subclass of `Flag` and list it in `FLAG_KINDS`. Its `parse` must accept no value that
begins with `@` or `-`, unless `for_compiler` spells it so that it does not, as `IncludeFolder` does.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from layoutviz.errors import UsageError

# A name for a processor or a language standard. It cannot be taken for a flag, a path or a file of flags.
PLAIN_NAME = r"[A-Za-z0-9][A-Za-z0-9_.+-]*"
_MACRO = re.compile(r"[ \t]*((?!\d)[\w$]+(?:\([\w$, .]*\))?)[ \t]*(?:=([^\n\r\0]*))?")


class Flag(ABC):
    """One checked flag. `str()` spells it as one word, for a project or a command line."""

    prefix: ClassVar[str]
    metavar: ClassVar[str]
    help: ClassVar[str]
    expected: ClassVar[str]  # completes the sentence "-X takes …"

    @classmethod
    @abstractmethod
    def parse(cls, value: str) -> Self | None:
        """Returns the flag with this text after its prefix, or None if that is no valid value."""

    @abstractmethod
    def __str__(self) -> str: ...

    def for_compiler(self) -> list[str]:
        """Returns the words for clang, which does not run in the user's folder."""
        return [str(self)]


@dataclass(frozen=True)
class Define(Flag):
    """A macro, as in `-DN=64`."""

    name: str  # with its parameters, if it has any
    value: str | None

    prefix = "-D"
    metavar = "NAME[=VALUE]"
    help = "define a macro"
    expected = "a macro's name, and optionally = and a value on one line"

    @classmethod
    def parse(cls, value: str) -> Self | None:
        match = _MACRO.fullmatch(value)
        return cls(match[1], match[2]) if match else None

    def __str__(self) -> str:
        return f"-D{self.name}" if self.value is None else f"-D{self.name}={self.value}"


@dataclass(frozen=True)
class IncludeFolder(Flag):
    """A folder of headers. The compiler gets its absolute path, which cannot begin with `@` or `-`."""

    folder: Path

    prefix = "-I"
    metavar = "FOLDER"
    help = "look for headers there"
    expected = "a folder"

    @classmethod
    def parse(cls, value: str) -> Self | None:
        return cls(Path(value)) if value and "\0" not in value else None

    def __str__(self) -> str:
        return f"-I{self.folder}"

    def for_compiler(self) -> list[str]:
        return [f"-I{self.folder.absolute()}"]


@dataclass(frozen=True)
class _NamedChoice(Flag):
    """A flag whose value is one word that matches `pattern`."""

    name: str

    pattern: ClassVar[str] = PLAIN_NAME

    @classmethod
    def parse(cls, value: str) -> Self | None:
        return cls(value) if re.fullmatch(cls.pattern, value) else None

    def __str__(self) -> str:
        return self.prefix + self.name


class OptimisationLevel(_NamedChoice):
    """How much clang optimises, as in `-O2`."""

    prefix = "-O"
    metavar = "LEVEL"
    help = "0 to 3, s or z (default: 1)"
    expected = "0, 1, 2, 3, s or z"
    pattern = "[0-3sz]"


class Standard(_NamedChoice):
    """The language standard, as in `-std=c++20`."""

    prefix = "-std="
    metavar = "STANDARD"
    help = "such as c++20"
    expected = "the name of a language standard, such as c++20"


class Processor(_NamedChoice):
    """The processor to compile for, as in `-march=x86-64-v3`."""

    prefix = "-march="
    metavar = "CPU"
    help = "such as x86-64-v3"
    expected = "the name of a processor, such as x86-64-v3"


# A word belongs to the first kind whose prefix it has.
FLAG_KINDS: tuple[type[Flag], ...] = (Define, IncludeFolder, OptimisationLevel, Standard, Processor)


def parse_flags(words: Iterable[str]) -> list[Flag]:
    """Parses a compiler's command line. A value may be a word of its own, as in `-I include`. Raises `UsageError`."""
    flags = []
    remaining = iter(words)
    for word in remaining:
        kind = _kind_of(word)
        value = word.removeprefix(kind.prefix) or next(remaining, "")
        flag = kind.parse(value)
        if flag is None:
            raise UsageError(f"{kind.prefix} takes {kind.expected}, not {value!r}")
        flags.append(flag)
    return flags


def _kind_of(word: str) -> type[Flag]:
    for kind in FLAG_KINDS:
        if word.startswith(kind.prefix):
            return kind
    *first, last = (kind.prefix for kind in FLAG_KINDS)
    raise UsageError(f"{word!r} is not a compiler flag that can be passed on: use {', '.join(first)} or {last}")


def spell_flags(flags: Iterable[Flag]) -> tuple[str, ...]:
    """Returns one word for each flag, as settings and projects keep them."""
    return tuple(str(flag) for flag in flags)
