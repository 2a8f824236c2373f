"""Lists the functions that can be chosen in an input, and searches that list."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from layoutviz.errors import LayoutvizError
from layoutviz.readers.detect import path_of
from layoutviz.readers.languages import GPU_LANGUAGES, language_by_suffix
from layoutviz.readers.project.searching import Search
from layoutviz.readers.project.units import units_of
from layoutviz.study.session import Session
from layoutviz.study.settings import Settings


class FunctionEntry(NamedTuple):
    """One function in the list."""

    name: str
    place: str  # such as `src/gemm.c:74`; empty in IR
    loop_depth: int
    choice: str  # the value of `Settings.function` for this one and no other


@dataclass(frozen=True)
class FunctionsJob:
    """A job for a worker. It answers with the functions, those with the deepest loops first, or with an error."""

    settings: Settings

    def run(self, session: Session) -> list[FunctionEntry] | str:
        try:
            return _in_sources(self.settings) or _in_module(self.settings, session)
        except LayoutvizError as error:
            return str(error)

    def failed(self, message: str) -> str:
        return message


def _in_sources(settings: Settings) -> list[FunctionEntry]:
    """Returns what the text defines, with the functions that a compiler would inline. GPU code cannot have those."""
    path = path_of(settings.file)
    if not settings.has_several_files and language_by_suffix(path) in (None, *GPU_LANGUAGES.values()):
        return []
    first, *others = units_of([str(path), *settings.more_files], settings.compiler_flags)
    functions = Search([replace(first, text=settings.text), *others]).functions()
    if not functions:
        return []
    root = os.path.commonpath({os.path.dirname(function.file) for function in functions})
    short_paths = {file: os.path.relpath(file, root) for file in {function.file for function in functions}}
    return [
        FunctionEntry(found.name, f"{short_paths[found.file]}:{found.line}", found.loop_depth, found.choice)
        for found in functions
    ]


def _in_module(settings: Settings, session: Session) -> list[FunctionEntry]:
    functions = session.evaluate(settings).functions
    return [FunctionEntry(function.name, "", function.depth, function.symbol) for function in functions]


def matching(entries: Sequence[FunctionEntry], query: str) -> list[FunctionEntry]:
    """Returns the entries that have each of the query's words in their name or place, in any case.

    A name that is one of the words comes first, and then those that hold one. Otherwise the order stays.
    """
    found = list(entries)
    words = query.lower().split()
    for word in words:
        found = [entry for entry in found if word in entry.name.lower() or word in entry.place.lower()]
    for word in words:
        found.sort(key=partial(_distance, word))
    return found


def _distance(word: str, entry: FunctionEntry) -> int:
    name = entry.name.lower()
    if word not in name:
        return 2
    return 0 if name == word or name.endswith(f"::{word}") else 1
