"""The compiler flags that a user or a project may give.

No given word ever reaches the compiler. Each flag is parsed into a value of one of the classes below, and that value is
spelt anew. This matters because clang's driver hands `-DX` to its front end as the two words `-D` and `X`, and the
front end replaces any word of the form `@FILE` by the flags in that file. Some of those load libraries or write files.

To add a kind of flag, write a subclass of `Flag` and list it in `FLAG_KINDS`. Its `parse` must accept no value that
begins with `@` or `-`, unless `for_compiler` spells it so that it does not, as `PathFlag` does.
"""

from __future__ import annotations

import os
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
class PathFlag(Flag):
    """A flag that names a file or a folder. The compiler gets its absolute path, which cannot begin with `@` or `-`."""

    path: Path

    metavar = "FOLDER"
    expected = "a folder"

    @classmethod
    def parse(cls, value: str) -> Self | None:
        return cls(Path(value)) if value and "\0" not in value else None

    def __str__(self) -> str:
        return f"{self.prefix}{self.path}"

    def for_compiler(self) -> list[str]:
        return [f"{self.prefix}{self.path.absolute()}"]

    def relative_to(self, folder: Path) -> Self:
        """Returns the flag as it is meant on a command line that runs in `folder`."""
        return type(self)(folder / self.path)


class IncludeFolder(PathFlag):
    """A folder of headers."""

    prefix = "-I"
    help = "look for headers there"


class SystemFolder(PathFlag):
    """A folder of headers that is searched after those of `-I`."""

    prefix = "-isystem"
    help = "look for a library's headers there"


class QuoteFolder(PathFlag):
    """A folder of headers for `#include "…"` alone."""

    prefix = "-iquote"
    help = "look there for headers that are named in quotes"


class LastFolder(PathFlag):
    """A folder of headers that is searched after the system's."""

    prefix = "-idirafter"
    help = "look for headers there last"


class ForcedHeader(PathFlag):
    """A header that is read before the source. If there is no such file, it is looked for among the other headers."""

    prefix = "-include"
    metavar = "FILE"
    help = "read this header first"
    expected = "a header"

    def for_compiler(self) -> list[str]:
        name = str(self.path.absolute()) if os.path.isfile(self.path) else os.path.join(os.curdir, self.path)
        # Given plain `-include`, clang's driver would load a precompiled header that lies beside this one.
        return ["-Xclang", "-include", "-Xclang", name]

    def relative_to(self, folder: Path) -> Self:
        return super().relative_to(folder) if os.path.isfile(folder / self.path) else self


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


class Undefine(_NamedChoice):
    """The removal of a macro, as in `-UNDEBUG`."""

    prefix = "-U"
    metavar = "NAME"
    help = "undefine a macro"
    expected = "a macro's name"
    pattern = r"(?!\d)[\w$]+"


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


class MachineOption(_NamedChoice):
    """An extension or a convention of the processor, as in `-mavx2`. Only listed ones pass: `-mllvm` begins alike."""

    prefix = "-m"
    metavar = "FEATURE"
    help = "such as -mavx2 or -mtune=znver3"
    expected = "a feature of the processor, as in -mavx2"
    pattern = (
        r"(no-)?(mmx|s?sse[\d.a]*|avx[a-z\d.-]*|amx-[a-z\d]+|fma4?|f16c|bmi2?|popcnt|lzcnt|adx|v?aes|sha|pclmul|gfni"
        r"|vpclmulqdq|crc32|crc|cx16|movbe|prfchw|rdrnd|rdseed|rtm|xop|xsave[a-z]*|clflushopt|clwb|fsgsbase|sahf"
        r"|altivec|vsx|thumb|simd128|ms-bitfields|red-zone|strict-align|unaligned-access|outline-atomics)"
        rf"|32|64|arm|(tune|cpu|fpu|fpmath|abi|float-abi|cmodel|prefer-vector-width)={PLAIN_NAME}"
    )


class CodeOption(_NamedChoice):
    """A choice of dialect or optimisation, as in `-fno-math-errno`. Only listed ones pass: `-fplugin=` begins alike."""

    prefix = "-f"
    metavar = "OPTION"
    help = "one that only shapes the code, such as -fno-math-errno"
    expected = "an option that only shapes the code, as in -ffast-math"
    pattern = (
        # Arithmetic
        r"(no-)?(math-errno|fast-math|finite-math-only|associative-math|reciprocal-math|signed-zeros|trapping-math"
        r"|rounding-math|unsafe-math-optimizations|honor-nans|honor-infinities|approx-func|cx-limited-range"
        r"|wrapv|trapv|strict-overflow"
        # Types and dialects
        r"|strict-aliasing|strict-enums|(un)?signed-char|short-enums|short-wchar|pack-struct|char8_t|common"
        r"|builtin(-\w+)?|freestanding|gnu89-inline|gnu-keywords|asm|ms-extensions|declspec|permissive|blocks"
        r"|dollars-in-identifiers|operator-names|access-control|lax-vector-conversions|exceptions|cxx-exceptions|rtti"
        r"|threadsafe-statics|sized-deallocation|aligned-new|aligned-allocation|elide-constructors|coroutines"
        # Optimisation
        r"|(tree-)?(slp-)?vectorize|unroll-loops|inline|inline-functions|jump-tables|finite-loops|openmp(-simd)?"
        r"|delete-null-pointer-checks|omit-frame-pointer|optimize-sibling-calls|merge-all-constants|emit-all-decls"
        r"|pic|PIC|pie|PIE|plt|semantic-interposition|visibility-inlines-hidden"
        # Fortran
        r"|default-(real|double|integer)-8|fixed-form|free-form|implicit-none|backslash|stack-arrays|underscoring)"
        r"|(fp-contract|fp-model|denormal-fp-math|visibility|pack-struct|template-depth|bracket-depth|constexpr-depth"
        rf"|constexpr-steps|fixed-line-length)={PLAIN_NAME}"
    )


# A word belongs to the first kind whose prefix it has.
FLAG_KINDS: tuple[type[Flag], ...] = (
    Define, Undefine, IncludeFolder, SystemFolder, QuoteFolder, LastFolder, ForcedHeader,
    OptimisationLevel, Standard, Processor, MachineOption, CodeOption,
)  # fmt: skip


def parse_flags(words: Iterable[str]) -> list[Flag]:
    """Parses a compiler's command line. A value may be a word of its own, as in `-I include`. Raises `UsageError`."""
    flags = []
    remaining = iter(words)
    for word in remaining:
        kind = _kind_of(word)
        value = word.removeprefix(kind.prefix) or next(remaining, "")
        flag = kind.parse(value)
        if flag is None and kind in (MachineOption, CodeOption):
            raise UsageError(
                f"{word!r} is not a compiler flag that can be passed on: {kind.prefix} takes {kind.expected}"
            )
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
