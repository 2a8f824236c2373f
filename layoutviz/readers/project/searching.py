"""Says which units of a project probably define a function or a symbol, without compiling any."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from layoutviz.ir.mangling import demangled
from layoutviz.readers.headers import headers_of
from layoutviz.readers.project.functions import WantedFunction, without_template_arguments
from layoutviz.readers.project.skimming import Skim, skim
from layoutviz.readers.project.units import Unit, source_text, units_of

_MOST_WILD_GUESSES = 16


@dataclass(frozen=True)
class ListedFunction:
    """A function that a project's text seems to define. One under a false `#if` is listed too."""

    name: str
    file: str
    line: int
    loop_depth: int  # a guess, by which likely kernels come first
    choice: str  # what to give as `--function` for this one and no other


def list_functions(files: Sequence[str], flags: Sequence[str] = ()) -> list[ListedFunction]:
    """Returns the functions in the sources and their headers, those with the deepest loops first. Nothing is compiled.

    `files` are as for `units_of`. Raises `InputError`.
    """
    return Search(units_of(files, flags)).functions()


class Search:
    """Looks through the text of a project's units, and reads each file once."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self.units = units
        self._text = cache(_searched_text)
        self._headers = cache(_headers_as_units)

    def _skim(self, unit: Unit) -> Skim:
        return skim(self._text(unit), unit.language)

    def _mentions(self, unit: Unit, word: str) -> bool:
        return _in_case_of(unit, word) in self._text(unit)

    def _defines(self, unit: Unit, word: str) -> bool:
        return self._mentions(unit, word) and _in_case_of(unit, word) in self._skim(unit).names

    def functions(self) -> list[ListedFunction]:
        sources = [unit for unit in self.units if unit.language != "ir"]
        files = {os.path.abspath(file.path): file for unit in sources for file in (*self._headers(unit), unit)}
        found = [(path, function) for path, file in files.items() for function in self._skim(file).functions]
        names = Counter(function.name.rpartition("::")[2] for _, function in found)
        file_names = Counter(map(os.path.basename, files))
        names_in_files = Counter((path, function.name) for path, function in found)
        listed = []
        for path, function in found:
            short_path = os.path.basename(path) if file_names[os.path.basename(path)] == 1 else path
            if names[function.name.rpartition("::")[2]] == 1:
                choice = function.name
            elif names_in_files[path, function.name] == 1:
                choice = f"{short_path}:{function.name}"
            else:
                choice = f"{short_path}:{function.line}"
            listed.append(ListedFunction(function.name, path, function.line, function.loop_depth, choice))
        return sorted(listed, key=lambda function: -function.loop_depth)

    # For the function that the user names

    def definers(self, wanted: WantedFunction) -> list[Unit]:
        """Returns the units whose own text seems to define the function, and any IR, whose text says nothing."""
        *scopes, word = _words_of(wanted.name)
        named = [unit for unit in self.units if wanted.is_in(str(unit.path))]
        if wanted.line:
            return named
        found = [unit for unit in named if self._defines(unit, word)]
        in_scope = [unit for unit in found if all(self._mentions(unit, scope) for scope in scopes)]
        return (in_scope or found) + [unit for unit in named if unit.language == "ir"]

    def includers(self, wanted: WantedFunction) -> list[Unit]:
        """Returns the units with a header that seems to define the function, those that use it themselves first."""
        word = _words_of(wanted.name)[-1]

        def has_it(unit: Unit) -> bool:
            is_named = wanted.is_in(str(unit.path)) and not wanted.line
            headers = [header for header in self._headers(unit) if is_named or wanted.is_in(str(header.path))]
            return any(wanted.line or self._defines(header, word) for header in headers)

        return sorted(filter(has_it, self.units), key=lambda unit: not self._mentions(unit, word))

    def long_shots(self, wanted: WantedFunction) -> list[Unit]:
        """Returns a few units in which a macro may define the function."""
        word = _words_of(wanted.name)[-1]
        named = [unit for unit in self.units if wanted.is_in(str(unit.path))]
        if len(named) <= _MOST_WILD_GUESSES:
            return named
        mentioning = [unit for unit in named if self._mentions(unit, word)]
        generating = [unit for unit in named if self._skim(unit).has_generated_code]
        return [*mentioning[:_MOST_WILD_GUESSES], *generating[:_MOST_WILD_GUESSES]]

    # For a symbol that compiled code needs

    def providers(self, symbol: str, user: Unit) -> list[Unit]:
        """Returns the units that seem to define an external symbol, the likeliest for its `user` first."""
        *scopes, word = _words_of(symbol)
        found = self._sharing(word)
        if not found and symbol.endswith("_"):  # Fortran's spelling
            found = self._sharing(symbol.removesuffix("_"))
        if not found and not self._mentions(user, word):  # a macro has put a prefix before it, as zlib's do
            found = self._sharing(word.partition("_")[2])
        found = _nearest_first(found, user)
        found.sort(key=lambda unit: not all(self._mentions(unit, scope) for scope in scopes))
        return found

    def possible_providers(self, user: Unit) -> list[Unit]:
        """Returns a few units near `user` that may define more than their text shows."""
        near = _nearest_first(self.units, user)[: 4 * _MOST_WILD_GUESSES]
        return [unit for unit in near if self._skim(unit).has_generated_code][:_MOST_WILD_GUESSES]

    def _sharing(self, word: str) -> list[Unit]:
        mentioning = [unit for unit in self.units if word and self._mentions(unit, word)]
        return [unit for unit in mentioning if _in_case_of(unit, word) in self._skim(unit).shared_names]


def _searched_text(unit: Unit) -> str:
    return "" if unit.language == "ir" else _in_case_of(unit, source_text(unit))


def _in_case_of(unit: Unit, text: str) -> str:
    return text.lower() if unit.language == "fortran" else text


def _headers_as_units(unit: Unit) -> list[Unit]:
    return [Unit(header.path, unit.language) for header in headers_of(str(unit.path), unit.text, unit.flags)]


def _words_of(name: str) -> list[str]:
    """Returns the identifiers in a source name or a symbol. The last is the one that its definition is known by."""
    if module := re.match(r"_QM([a-z\d_]+)E", name):  # a variable of a Fortran module
        return [module[1]]
    plain = demangled(re.sub(r"^_Z(T[VTIS]|Thn\d+_)", "_Z", name))  # a class's tables lie with its methods
    if plain.startswith("_Z"):
        return ["operator"]
    before, operator, _ = re.sub(r"\boperator\b", "\0", plain).partition("\0")
    words = re.findall(r"\w+", without_template_arguments(before))
    return [*words, "operator"] if operator else words or [""]


def _nearest_first(units: Sequence[Unit], user: Unit) -> list[Unit]:
    around_user = set(Path(os.path.abspath(user.path)).parents)

    def distance(unit: Unit) -> tuple[int, int]:
        folders = set(Path(os.path.abspath(unit.path)).parents)
        return len(around_user - folders), len(folders - around_user)

    return sorted(units, key=distance)
