"""Finds the user's own headers that a source file includes, without a compiler."""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, file_version, read_bytes
from layoutviz.readers.compiler_flags import (
    Define,
    Flag,
    ForcedHeader,
    IncludeFolder,
    LastFolder,
    PathFlag,
    QuoteFolder,
    SystemFolder,
)
from layoutviz.readers.detect import kind_of, path_of
from layoutviz.readers.languages import LANGUAGES, language_by_suffix

_MOST_HEADERS = 2000
_FILE_NAME = r'"[^"\n]+"|<[^>\n]+>'
_INCLUDE = re.compile(rf"^[ \t]*#[ \t]*(?:include_next|include|import|embed)[ \t]*({_FILE_NAME}|\w+)", re.MULTILINE)
_MACRO_FOR_FILE = re.compile(rf"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+({_FILE_NAME})", re.MULTILINE)
_FORTRAN_INCLUDE = re.compile(r"""^[ \t]*include[ \t]*["'](.+?)["']""", re.MULTILINE | re.IGNORECASE)
_RUST_MODULE = re.compile(r"\bmod[ \t]+(\w+)[ \t]*;")
_SEARCH_ORDER: tuple[type[PathFlag], ...] = (QuoteFolder, IncludeFolder, SystemFolder, LastFolder)


@dataclass(frozen=True)
class Header:
    """A header of the user's own, and how it was found."""

    path: Path  # absolute
    folder: Path | None  # the folder of `-I` or a like flag in which it was found
    is_named_absolutely: bool


@dataclass(frozen=True)
class _Directives:
    """The `#include` and `#define` lines of one file that bear on which headers it needs."""

    includes: list[str]  # names with their quotes or angle brackets, or the macros that stand for them
    macros: dict[str, str]  # those that stand for a file's name


def headers_of(name: str, text: str | None, flags: Sequence[Flag]) -> list[Header]:
    """Returns what the input includes under any `#if`, from beside it, from `-I` folders or by an absolute path.

    `text` stands in for the file's contents. An input that is not source code has no headers.
    """
    if kind_of(name, text) not in LANGUAGES.values():
        return []
    source = Path(os.path.abspath(path_of(name)))
    searched = [flag for kind in _SEARCH_ORDER for flag in flags if isinstance(flag, kind)]
    folders = [Path(os.path.abspath(flag.path)) for flag in searched]
    macros = {flag.name: flag.value for flag in flags if isinstance(flag, Define) and flag.value}
    headers: dict[Path, Header] = {}
    waiting = [(source, _directives_of(source) if text is None else _directives_in(text, source))]
    for flag in flags:
        if isinstance(flag, ForcedHeader):  # as if a file in the current folder included it
            waiting.append((Path.cwd() / flag.path.name, _Directives([f'"{flag.path}"'], {})))
    while waiting and len(headers) < _MOST_HEADERS:
        including, directives = waiting.pop()
        macros.update(directives.macros)
        for written in directives.includes:
            included = macros.get(written, written)
            header = _find(included, including.parent, folders) if re.fullmatch(_FILE_NAME, included) else None
            if header and header.path != source and header.path not in headers:
                headers[header.path] = header
                waiting.append((header.path, _directives_of(header.path)))
    return list(headers.values())


def _find(included: str, beside: Path, folders: Sequence[Path]) -> Header | None:
    name = included[1:-1]
    searched = [beside, *folders] if included.startswith('"') or os.path.isabs(name) else folders
    for folder in searched:
        path = os.path.normpath(os.path.join(folder, name))
        if os.path.isfile(path):
            return Header(Path(path), folder if folder in folders else None, os.path.isabs(name))
    return None


def _directives_in(text: str, path: Path) -> _Directives:
    includes = _INCLUDE.findall(text)
    language = language_by_suffix(path)
    if language == "fortran":
        includes += [f'"{name}"' for name in _FORTRAN_INCLUDE.findall(text)]
    elif language == "rust":
        for name in _RUST_MODULE.findall(text):
            includes += [f'"{folder}/{name}{end}"' for folder in (".", path.stem) for end in (".rs", "/mod.rs")]
    return _Directives(includes, dict(_MACRO_FOR_FILE.findall(text)))


def _directives_of(path: Path) -> _Directives:
    """Returns a file's directives. One that cannot be read has none; the compiler will say what is wrong with it."""
    try:
        return _scanned(path, file_version(path))
    except (InputError, OSError, ValueError):
        return _Directives([], {})


@lru_cache(maxsize=2 * _MOST_HEADERS)
def _scanned(path: Path, _version: Hashable) -> _Directives:
    """Reads a file's directives, once for each version of it, because the window asks at every edit."""
    return _directives_in(decode(read_bytes(path)), path)
