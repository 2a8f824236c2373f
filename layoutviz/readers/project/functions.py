"""Lists the functions in a unit's IR by their names in the source, and finds the one that the user means."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import PurePath

from layoutviz.errors import UsageError, unknown
from layoutviz.ir.debuginfo import is_system_file
from layoutviz.ir.mangling import demangled
from layoutviz.ir.names import NAME, unescape
from layoutviz.ir.outline import Outline, Symbol
from layoutviz.readers.project.front_end import FrontEnd

_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,()]+)')
_LABEL_OR_TARGET = re.compile(rf"\n({NAME}):|label %({NAME})")
_LIBRARY_NAME = re.compile(r"(std|__gnu_cxx)::|__(cxx|clang)_|_GLOBAL__")
_DEEPEST_NESTING = 32
_MOST_LISTED = 8
_LONGEST_TYPES_SHOWN = 80
_QUALIFIERS = {"DW_TAG_const_type": "const", "DW_TAG_volatile_type": "volatile"}
_TYPE_SUFFIXES = {"DW_TAG_pointer_type": "*", "DW_TAG_reference_type": "&", "DW_TAG_rvalue_reference_type": "&&"}


@dataclass(frozen=True)
class DefinedFunction:
    """A function that has a body in some unit."""

    symbol: str
    name: str  # qualified, with template arguments, as in `Grid<float>::sweep`
    file: str  # where it is written, which may be a header
    line: int  # 0 without debug info
    has_loops: bool  # of its own; they are not looked for in library code
    is_library: bool  # it comes from a system header, or the compiler made it
    unit: str = ""  # the name of the `FrontEnd` that has it
    is_local: bool = False  # it is `static`, so another unit may have another function under the same symbol
    parameters: str = ""  # their types, as in `(const float *, int) const`

    def kept_in(self, front: FrontEnd) -> str | None:
        """Returns the `keep` to give `optimised` for a unit, so that it keeps this function and no namesake."""
        return None if self.is_local and front.name != self.unit else self.symbol


@dataclass(frozen=True)
class WantedFunction:
    """What `--function` says, in parts: `[FILE:]NAME[(TYPES)]`, or `FILE:LINE`."""

    file: str
    name: str
    parameters: str
    line: int

    @classmethod
    def parse(cls, text: str) -> WantedFunction:
        place = re.fullmatch(r"(.*?\.[\w+]+):(?!:)(.+)", text)
        file, rest = (place[1], place[2]) if place else ("", text)
        if file and rest.isdecimal() and len(rest) < 10:
            return cls(file, "", "", int(rest))
        parts = re.fullmatch(r"(.*?operator ?\(\)(?:<.*>)?|(?:[^(<]|<.*>|<)*)(\(.*)?", rest.strip().removeprefix("@"))
        return cls(file, parts[1].strip(), parts[2] or "", 0) if parts else cls(file, rest, "", 0)

    def is_in(self, path: str) -> bool:
        """Tells whether `path` is the file that was named, or none was. The end of its path is enough."""
        parts = PurePath(os.path.normpath(self.file)).parts
        is_same = os.path.abspath(self.file) == os.path.abspath(path)
        return not self.file or is_same or PurePath(os.path.abspath(path)).parts[-len(parts) :] == parts


def defined_functions(front: FrontEnd) -> list[DefinedFunction]:
    """Returns the functions that a unit defines, in the order of its IR."""
    outline = Outline(front.text)
    debug_info = _Subprograms(outline.metadata)
    symbols = [symbol for symbol in outline.symbols.values() if symbol.is_function and symbol.is_defined]
    return [_described(symbol, debug_info, front) for symbol in symbols]


def _described(symbol: Symbol, debug_info: _Subprograms, front: FrontEnd) -> DefinedFunction:
    attachment = re.search(r"!dbg (!\d+)", symbol.header)
    node = debug_info.node(attachment[1] if attachment else "")
    name = debug_info.qualified_name(node) if "name" in node else demangled(symbol.name)
    file = debug_info.file(node) or front.name
    is_generated = "DIFlagArtificial" in node.get("flags", "") or "DIFlagThunk" in node.get("flags", "")
    is_generated |= ".omp_" in symbol.name  # it holds a parallel region
    is_library = is_generated or is_system_file(file) or bool(_LIBRARY_NAME.match(name))
    return DefinedFunction(
        symbol.name,
        name,
        file,
        int(node.get("line", 0)),
        has_loops=not is_library and (_has_loops(symbol.text) or "@__kmpc_fork_call(" in symbol.text),
        is_library=is_library,
        unit=front.name,
        is_local=symbol.is_local,
        parameters=debug_info.parameters(node),
    )


def _has_loops(text: str) -> bool:
    successors: dict[str, list[str]] = {}
    targets: list[str] = []
    for label, target in _LABEL_OR_TARGET.findall(text):
        if label:
            targets = successors[label] = []
        else:
            targets.append(target)
    try:
        TopologicalSorter(successors).prepare()
    except CycleError:
        return True
    return False


class _Subprograms:
    """Reads what debug info says of functions."""

    def __init__(self, metadata: Mapping[str, str]) -> None:
        self._metadata = metadata
        self._nodes: dict[str, dict[str, str]] = {}

    def node(self, key: str) -> dict[str, str]:
        if key not in self._nodes:
            self._nodes[key] = {
                name: unescape(value[1:-1]).decode(errors="replace") if value[0] == '"' else value
                for name, value in _FIELD.findall(self._metadata.get(key, ""))
            }
        return self._nodes[key]

    def file(self, node: dict[str, str]) -> str:
        file = self.node(node.get("file", ""))
        return os.path.normpath(os.path.join(file.get("directory", ""), file["filename"])) if file else ""

    def qualified_name(self, node: dict[str, str]) -> str:
        names = []
        for _ in range(_DEEPEST_NESTING):
            if "name" in node:
                names.append(node["name"])
            node = self.node(node.get("scope", ""))
        return "::".join(reversed(names))

    def parameters(self, node: dict[str, str]) -> str:
        if "type" not in node:
            return ""
        types = re.findall(r"!\d+|null", self._metadata.get(self.node(node["type"]).get("types", ""), ""))[1:]
        suffix = ""
        if types and "DIFlagArtificial" in self.node(types[0]).get("flags", ""):  # `this`
            suffix = " const" if self._type_name(types.pop(0)).startswith("const ") else ""
        return f"({', '.join(map(self._type_name, types))}){suffix}"

    def _type_name(self, key: str, depth: int = 0) -> str:
        node = self.node(key)
        if "name" in node or not node or depth > _DEEPEST_NESTING:
            return node.get("name", "void")
        base, tag = self._type_name(node.get("baseType", ""), depth + 1), node.get("tag", "")
        if tag in _TYPE_SUFFIXES:
            return f"{base} {_TYPE_SUFFIXES[tag]}".replace("* *", "**")
        if tag == "DW_TAG_array_type":
            return f"{base}[]"
        return f"{_QUALIFIERS[tag]} {base}" if tag in _QUALIFIERS and not base.endswith("*") else base


# Choosing


def find_function(functions: Sequence[DefinedFunction], wanted: str, file: str) -> DefinedFunction:
    """Returns the one function that `wanted` names, or raises `UsageError`. `file` is for that error."""
    matches = matching_functions(functions, wanted)
    if not matches:
        names = [function.name for function in functions if not function.is_library]
        raise UsageError(unknown("function", wanted, names), file)
    if len(matches) > 1:
        choices = [_choice(function, matches) for function in matches[:_MOST_LISTED]]
        if len(matches) > _MOST_LISTED:
            choices.append("…")
        raise UsageError(f"{wanted} names several functions; choose from {', '.join(choices)}", file)
    return matches[0]


def surviving_function(ir: bytes, file: str, wanted: str) -> str | None:
    """Returns the symbol of the function if optimised IR still has it whole, and None if that is in doubt.

    The optimiser may have specialised a `static` function for its callers, or dropped the overload that is meant.
    """
    parts = WantedFunction.parse(wanted)
    matches = matching_functions(defined_functions(FrontEnd(file, ir.decode(errors="replace"), (), "clang")), wanted)
    if len(matches) != 1 or matches[0].is_local or _has_other_types(matches[0], parts):
        return None
    return matches[0].symbol


def _has_other_types(function: DefinedFunction, wanted: WantedFunction) -> bool:
    return bool(wanted.parameters) and _squeezed(wanted.parameters) != _squeezed(function.parameters)


def matching_functions(functions: Iterable[DefinedFunction], wanted: str) -> list[DefinedFunction]:
    """Returns the different functions that fit `wanted` best. The user's own come before the library's."""
    parts = WantedFunction.parse(wanted)
    fits: dict[tuple[bool, bool, int], list[DefinedFunction]] = {}
    for function in functions:
        misfit = 0 if function.symbol == wanted else _misfit(function, parts)
        if misfit is not None:
            rank = function.is_library and misfit > 0, _has_other_types(function, parts), misfit
            fits.setdefault(rank, []).append(function)
    if not fits:
        return []
    closest = fits[min(fits)]
    different: dict[object, DefinedFunction] = {}
    # A header's function is in many units, and a constructor has several symbols, of which one has the body.
    for function in sorted(closest, key=lambda function: not function.has_loops):
        different.setdefault(_identity(function), function)
    return list(different.values())


def _identity(function: DefinedFunction) -> object:
    if function.line:
        return function.name, function.parameters, function.file, function.line
    return function.symbol, function.unit if function.is_local else ""


def _misfit(function: DefinedFunction, wanted: WantedFunction) -> int | None:
    """Returns 0 for the exact name, more for each looser spelling of it, and None for another function."""
    if not (wanted.is_in(function.file) or wanted.is_in(function.unit)):
        return None
    if wanted.line:
        return 0 if function.line == wanted.line and wanted.is_in(function.file) else None
    name, sought = _squeezed(function.name), _squeezed(wanted.name)
    if function.symbol == wanted.name and not function.line:
        return 0
    spellings = [
        name,
        _without_last_arguments(name),
        without_template_arguments(name),
        _squeezed(demangled(function.symbol)),
    ]
    for looseness, spelling in enumerate(spellings):
        if spelling == sought:
            return min(looseness, 1)
    if function.symbol == wanted.name or any(spelling.endswith(f"::{sought}") for spelling in spellings):
        return 2
    is_fortran = function.symbol.startswith("_Q") or function.symbol == f"{name}_"
    if function.symbol == f"{sought}_" or (is_fortran and f"::{name}".endswith(f"::{sought.lower()}")):
        return 3
    return None


def _squeezed(name: str) -> str:
    """Returns a name without spaces, the suffixes of numbers as in `<4UL>`, and the blocks of Rust's `impl`."""
    return re.sub(r"\s|(?<=\d)[UL]+\b|\{impl#\d+\}::", "", name)


def _without_last_arguments(name: str) -> str:
    return re.sub(r"<(?!.*::\w+<.*>$).*>$", "", name)


def without_template_arguments(name: str) -> str:
    """Returns `Grid::sweep` for `Grid<float>::sweep<4>`."""
    while (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    return name


def _choice(function: DefinedFunction, rivals: Sequence[DefinedFunction]) -> str:
    """Returns the plainest text for `--function` that tells a function from its rivals, in quotes."""
    parts = PurePath(function.file).parts
    paths = ["/".join(parts[-count:]) for count in range(1, len(parts))] or [function.file]
    spellings = [function.name, *(f"{path}:{function.name}" for path in paths)]
    if len({rival.file for rival in rivals}) < len(rivals) and len(function.parameters) <= _LONGEST_TYPES_SHOWN:
        spellings.insert(1, function.name + function.parameters)
    spellings += [f"{path}:{function.line}" for path in paths]
    best = next((text for text in spellings if matching_functions(rivals, text) == [function]), function.symbol)
    return f"'{best}'"
