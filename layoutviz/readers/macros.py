"""Finds the macros of a source that `-D` could set, and those that it cannot, without a compiler."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, file_version, read_bytes
from layoutviz.readers.compiler_flags import Define, Flag

_COMMENT_OR_STRING = re.compile(r'//.*|/\*[\s\S]*?(?:\*/|\Z)|("(?:[^"\\\n]|\\.)*")')
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif|define)\b((?:.*\\\n)*.*)", re.MULTILINE)
_PLAIN_DEFINITION = re.compile(r"\s+(\w+)(?:\s+(.*))?", re.DOTALL)  # not one with parameters
_WHOLE_NUMBER = r"(0x[\da-f]+|[1-9]\d*|0)[ul]*"


@dataclass(frozen=True)
class Macro:
    """A macro that has a value."""

    name: str
    values: tuple[str, ...]  # several if `#if` chooses among them
    is_settable: bool  # it is given with `-D`, or defined only under a test of its name, such as `#ifndef N`
    place: str = ""  # of a definition that wins over `-D`, such as `k.c:3`
    is_always_defined: bool = False  # that definition is under no `#if`, so `-D` surely has no effect


def whole_number(value: str) -> int | None:
    """Returns the number that a macro's value such as `512`, `0x200UL` or `(1 << 9)` stands for, or else None."""
    match = re.fullmatch(rf"\(?{_WHOLE_NUMBER}(?:<<(\d\d?))?\)?", value.replace(" ", "").lower())
    return int(match[1], 0) << int(match[2] or 0) if match else None


def macros_of(source: Path, text: str | None, others: Iterable[Path], flags: Sequence[Flag]) -> dict[str, Macro]:
    """Returns the macros of the flags, of the source and of the `others`, such as its headers, in that order.

    `text` stands in for the source's contents.
    """
    defined = list(_macros_of_file(source) if text is None else _macros_in(text, source.name))
    for path in others:
        defined += _macros_of_file(path)
    in_files: dict[str, Macro] = {}
    for macro in defined:
        in_files[macro.name] = _joined(in_files.get(macro.name, macro), macro)
    given = {}
    for flag in flags:
        if isinstance(flag, Define) and "(" not in flag.name:
            known = in_files.get(flag.name)
            if known and known.is_always_defined:
                given[flag.name] = known
            else:
                given[flag.name] = Macro(flag.name, (flag.value or "1",), True, known.place if known else "")
    return given | {name: macro for name, macro in in_files.items() if name not in given}


def _joined(first: Macro, second: Macro) -> Macro:
    """Returns what two definitions of one name come to."""
    deciding = max(first, second, key=lambda macro: (macro.is_always_defined, macro.is_settable))
    return replace(deciding, values=tuple(dict.fromkeys(first.values + second.values)))


def _macros_of_file(path: Path) -> tuple[Macro, ...]:
    """A file that cannot be read has none; the compiler will say what is wrong with it."""
    try:
        return _scanned(path, file_version(path))
    except (InputError, OSError, ValueError):
        return ()


@lru_cache(maxsize=1000)
def _scanned(path: Path, _version: Hashable) -> tuple[Macro, ...]:
    return _macros_in(decode(read_bytes(path)), path.name)


@lru_cache(maxsize=2)
def _macros_in(text: str, file_name: str) -> tuple[Macro, ...]:
    """Returns a macro for each `#define` that has a value."""
    code = _COMMENT_OR_STRING.sub(lambda part: part[1] or " " + "\n" * part[0].count("\n"), text)
    macros = []
    open_tests: list[set[str]] = []  # for each `#if` that has not ended, the names that it and its `#elif`s test
    line, counted_to = 1, 0
    for directive in _DIRECTIVE.finditer(code):
        keyword, rest = directive[1], directive[2].replace("\\\n", " ").rstrip()
        if keyword.startswith("if"):
            open_tests.append(set(re.findall(r"\w+", rest)))
        elif keyword == "elif" and open_tests:
            open_tests[-1].update(re.findall(r"\w+", rest))
        elif keyword == "endif" and open_tests:
            open_tests.pop()
        elif keyword == "define" and (definition := _PLAIN_DEFINITION.fullmatch(rest)) and definition[2]:
            name, values = definition[1], (definition[2],)
            line += code.count("\n", counted_to, directive.start())
            counted_to = directive.start()
            if any(name in names for names in open_tests):
                macros.append(Macro(name, values, is_settable=True))
            else:
                macros.append(Macro(name, values, False, f"{file_name}:{line}", is_always_defined=not open_tests))
    return tuple(macros)
