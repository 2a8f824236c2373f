"""Finds the user's own headers that a source file includes, without a compiler."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from layoutviz.errors import InputError
from layoutviz.files import decode, read_bytes
from layoutviz.readers.compiler_flags import Define, Flag, IncludeFolder
from layoutviz.readers.detect import kind_of, path_of
from layoutviz.readers.sniffing import LANGUAGES

_MOST_HEADERS = 2000
_FILE_NAME = r'"[^"\n]+"|<[^>\n]+>'
_INCLUDE = re.compile(rf"^[ \t]*#[ \t]*(?:include_next|include|import|embed)[ \t]*({_FILE_NAME}|\w+)", re.MULTILINE)
_MACRO_FOR_FILE = re.compile(rf"^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+({_FILE_NAME})", re.MULTILINE)


@dataclass(frozen=True)
class Header:
    path: Path  # absolute
    folder: Path | None  # the `-I` folder in which it was found
    is_named_absolutely: bool


def headers_of(name: str, text: str | None, flags: Sequence[Flag]) -> list[Header]:
    """Returns what the input includes under any `#if`, from beside it, from `-I` folders or by an absolute path.

    `text` stands in for the file's contents. An input that is not source code has no headers.
    """
    if kind_of(name, text) not in LANGUAGES.values():
        return []
    source = Path(os.path.abspath(path_of(name)))
    folders = [Path(os.path.abspath(flag.folder)) for flag in flags if isinstance(flag, IncludeFolder)]
    macros = {flag.name: flag.value for flag in flags if isinstance(flag, Define) and flag.value}
    found: dict[Path, Header] = {}
    waiting = [(source, _text_of(source) if text is None else text)]
    while waiting and len(found) < _MOST_HEADERS:
        including, including_text = waiting.pop()
        for included in _included_names(including_text, macros):
            header = _find(included, including.parent, folders)
            if header and header.path != source and header.path not in found:
                found[header.path] = header
                waiting.append((header.path, _text_of(header.path)))
    return list(found.values())


def _included_names(text: str, macros: dict[str, str]) -> Iterator[str]:
    """Yields names with their quotes or angle brackets, and adds the text's macros for file names to `macros`."""
    macros.update(_MACRO_FOR_FILE.findall(text))
    for written in _INCLUDE.findall(text):
        name = macros.get(written, written)
        if re.fullmatch(_FILE_NAME, name):
            yield name


def _find(included: str, beside: Path, folders: Sequence[Path]) -> Header | None:
    name = included[1:-1]
    searched = [beside, *folders] if included.startswith('"') or os.path.isabs(name) else folders
    for folder in searched:
        path = Path(os.path.normpath(folder / name))
        if os.path.isfile(path):
            return Header(path, folder if folder in folders else None, os.path.isabs(name))
    return None


def _text_of(path: Path) -> str:
    """A file that cannot be read includes nothing; the compiler will say what is wrong with it."""
    try:
        return decode(read_bytes(path))
    except InputError:
        return ""
