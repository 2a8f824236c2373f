"""Guesses what a source file defines, from its text alone.

That says which few files of a project are worth compiling, and fills a search box at once. Macros and `#if` can mislead
it, so only a compiler's output is ever taken as the answer.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

_C_NOISE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'""", re.DOTALL
)
_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w*)(?:\\\n|.)*", re.MULTILINE)
# Conditionals become one character each, which no source holds.
_IF, _ELSE, _END_IF = "\x01", "\x02", "\x03"
_CONDITIONALS = {"if": _IF, "ifdef": _IF, "ifndef": _IF, "else": _ELSE, "elif": _ELSE, "endif": _END_IF}
_PUNCTUATION = re.compile(f"[{{}};{_IF}{_ELSE}{_END_IF}]")
_INCLUDED_CODE = re.compile(r'#[ \t]*include[ \t]*"[^"\n]*\.(?!h\w*")\w+"')
_SCOPE = re.compile(r'\b(namespace|class|struct|union|impl|mod|trait)\b([^()=]*)$|\bextern\s*""\s*$')
_CALL = re.compile(r"((?:\w+\s*(?:<[^<>()]*>)?\s*::\s*)*(?:operator\s*(?:\(\)|[^\s(]+)|~?\w+))\s*(?:<[^()]*>\s*)?\(")
_NO_FUNCTION = re.compile(r"__attribute__|__declspec|alignas|decltype|noexcept|throw|requires|_Pragma|void|int")
_NAMED_IN_HEADER = re.compile(r"(\w+)\s*(?:[(<]|::)|\(\s*(\w+)\s*\)|\b(operator)\b")
_VARIABLE = re.compile(r"(\w+)\s*(?:\[[^\]]*\]\s*)*(?:[=,]|$)|\(\s*\*\s*(?:const\s+)?(\w+)")
_DEFINES_NOTHING_SHARED = re.compile(r"\b(extern(?!\s*\"\")|typedef|static|using)\b")
_MACRO_CALL = re.compile(r"[\s\x01-\x03]*[A-Z][A-Z\d_]+\s*\(")
_LOOP = re.compile(r"\b(?:for|while|loop)\b(?![^\n{]*\);)|\bdo\b")
_FORTRAN_START = re.compile(
    r"^(?![c*!]\s)(?![ \t]*end)[^!\n'\"]*?\b(subroutine|function|program|module(?![ \t]+procedure))[ \t]+(\w+)",
    re.MULTILINE,
)
_FORTRAN_LOOP = re.compile(r"^[ \t\d]*(?:\w+:[ \t]*)?do\b")
_FORTRAN_INTERFACE = re.compile(r"^[ \t]*(?:abstract )?interface\b.*?^[ \t]*end ?interface", re.MULTILINE | re.DOTALL)
_LONGEST_HEADER = 2000


@dataclass(frozen=True)
class SkimmedFunction:
    """What looks like a function's definition."""

    name: str  # with the classes and namespaces around it
    line: int
    loop_depth: int


@dataclass
class Skim:
    """What a file seems to define."""

    functions: list[SkimmedFunction] = field(default_factory=list)
    names: set[str] = field(default_factory=set)  # identifiers that stand where a definition has its name
    shared_names: set[str] = field(default_factory=set)  # the same without `static` ones, and with variables
    has_generated_code: bool = False  # macros or included files may define more


@lru_cache(maxsize=4096)
def skim(text: str, language: str) -> Skim:
    return _skim_fortran(text.lower()) if language == "fortran" else _BraceSkimmer(text, language).skim()


def _loop_depth(body: str, loop: re.Pattern[str]) -> int:
    """Returns how deeply loops nest, going by their indentation, since they need no braces."""
    around: list[int] = []
    deepest = 0
    for line in body.expandtabs().split("\n"):
        if loops := loop.findall(line):
            indent = len(line) - len(line.lstrip())
            around = [outer for outer in around if outer < indent] + [indent for _ in loops]
            deepest = max(deepest, len(around))
    return deepest


def _newlines_of(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _skim_fortran(text: str) -> Skim:
    found = Skim()
    text = _FORTRAN_INTERFACE.sub(_newlines_of, text)
    starts = list(_FORTRAN_START.finditer(text))
    ends = [*(start.start() for start in starts[1:]), len(text)]
    for start, end in zip(starts, ends, strict=False):
        found.names.add(start[2])
        if start[1] in ("subroutine", "function"):
            depth = _loop_depth(text[start.end() : end], _FORTRAN_LOOP)
            found.functions.append(SkimmedFunction(start[2], text.count("\n", 0, start.start()) + 1, depth))
    found.shared_names = found.names | set(re.findall(r"\bname *= *[\"'](\w+)", text))
    return found


def _without_noise(text: str) -> str:
    """Returns the text without comments and directives, and with empty strings. Every line keeps its number."""
    text = _C_NOISE.sub(lambda match: (" " if match[0][0] == "/" else '""') + _newlines_of(match), text)
    return _DIRECTIVE.sub(lambda match: _CONDITIONALS.get(match[1], "") + _newlines_of(match), text)


@dataclass(frozen=True)
class _Brace:
    """An opening brace, and what stands before it."""

    position: int
    scope: str | None = None  # the name of a class or namespace, in which more may be defined; "" if it has none
    is_class: bool = False
    function: tuple[str, int] | None = None  # the name and line of the function whose body it opens


class _BraceSkimmer:
    """Walks through the braces and semicolons of C, C++ or Rust."""

    def __init__(self, text: str, language: str) -> None:
        self._text, self._is_rust = _without_noise(text), language == "rust"
        self._found = Skim(has_generated_code=bool(_INCLUDED_CODE.search(text)))
        self._open: list[_Brace] = []
        self._header_start = 0
        self._last_prototype = 0  # where it starts; in old C, declarations stand between that and the body

    def skim(self) -> Skim:
        at_conditionals: list[list[_Brace]] = []
        for match in _PUNCTUATION.finditer(self._text):
            mark, position = match[0], match.start()
            if mark == _IF:
                at_conditionals.append(list(self._open))
            elif mark == _ELSE and at_conditionals:  # both arms may open the same brace
                self._open = list(at_conditionals[-1])
            elif mark == _END_IF and at_conditionals:
                at_conditionals.pop()
            elif mark in "{};":
                self._take(mark, position)
        self._note_declaration(self._header(len(self._text)))  # a macro needs no semicolon
        return self._found

    def _take(self, mark: str, position: int) -> None:
        is_outside_bodies = not self._open or self._open[-1].scope is not None
        if mark == "{":
            self._open.append(self._brace(position) if is_outside_bodies else _Brace(position))
        elif mark == "}" and self._open:
            brace = self._open.pop()
            if brace.function:
                depth = _loop_depth(self._text[brace.position : position], _LOOP)
                self._found.functions.append(SkimmedFunction(*brace.function, depth))
        elif is_outside_bodies:
            if self._is_rust and self._header(position).count("[") > self._header(position).count("]"):
                return  # in a type such as `[f32; 4]`
            self._note_declaration(self._header(position))
        self._header_start = position + 1

    def _header(self, end: int) -> str:
        self._header_start = max(self._header_start, end - _LONGEST_HEADER)
        return self._text[self._header_start : end]

    def _note_declaration(self, text: str) -> None:
        if "(" in text:
            self._last_prototype = self._header_start
        if _MACRO_CALL.match(text):
            self._found.has_generated_code = True
        is_member = bool(self._open) and self._open[-1].is_class
        if not (is_member or _DEFINES_NOTHING_SHARED.search(text)):
            declarators = re.sub(r"\((?!\s*\*)[^()]*\)", "()", text)
            self._found.shared_names.update(name or pointer for name, pointer in _VARIABLE.findall(declarators))

    def _brace(self, position: int) -> _Brace:
        header = self._header(position)
        if not header.strip(f" \t\n{_IF}{_ELSE}{_END_IF}") and self._text[self._header_start - 1] == ";":
            self._header_start = self._last_prototype
            header = self._header(position)
        name = re.search(r"\bfn\s+(\w+)", header) if self._is_rust else _function_name(header)
        scope = _SCOPE.search(header)
        if scope and not (self._is_rust and name):
            return _Brace(position, _scope_name(scope[2] or ""), is_class=scope[1] in ("class", "struct", "union"))
        if name is None:
            self._note_declaration(header)
            return _Brace(position)
        names = {word for words in _NAMED_IN_HEADER.findall(header) for word in words if word}
        self._found.names |= names
        if not re.search(r"\bstatic\b", header):
            self._found.shared_names |= names
        if _MACRO_CALL.match(header) or name[1].isupper():
            self._found.has_generated_code = True
        parts = [*(brace.scope for brace in self._open if brace.scope), re.sub(r"\s|<[^<>]*>(?=\s*::)", "", name[1])]
        line = self._text.count("\n", 0, self._header_start + name.end(1)) + 1
        return _Brace(position, function=("::".join(parts), line))


def _function_name(header: str) -> re.Match[str] | None:
    """Finds the name in what stands before a brace, if that is a function's header. Macros may stand around it."""
    header = re.split(r"\)\s*(?:noexcept\s*)?:(?!:)", header)[0]  # a constructor's initialisers look like calls
    if header.rstrip().endswith("=") or "(" not in header:
        return None
    calls = [
        call
        for call in _CALL.finditer(header)
        if header.count("(", 0, call.start()) == header.count(")", 0, call.start())
        and not _NO_FUNCTION.fullmatch(call[1])
    ]
    plain = [call for call in calls if not call[1].isupper()]
    return (plain or calls)[-1] if calls else None


def _scope_name(text: str) -> str:
    """Returns `Grid` for what follows the keyword in `class EXPORTED Grid<T> final : public Base`."""
    before_bases = re.split(r"(?<!:):(?!:)", re.sub(r"<.*>(?=\s*(?::|$))|\bfinal\b", "", text))[0]
    words = re.findall(r"[\w:]*\w", before_bases)
    return words[-1] if words else ""
