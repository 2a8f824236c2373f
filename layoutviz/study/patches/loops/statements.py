"""Loops and statements as they stand in the user's text, in terms that C and specs share."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from layoutviz.analysis.nests.symbols import NestParameter
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Location
from layoutviz.ir.types import I64
from layoutviz.ir.values import ConstantWord
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.source_file import SourceFile, Span

Lines = list[str]  # of new text, without the indentation that they all share
_TAB = 8


def atom(text: str) -> Polynomial:
    """Returns a symbol for a piece of the source, such as `n` or `size(v)`. Equal texts give the same symbol."""
    return Polynomial.symbol(NestParameter(ConstantWord(I64, text), text, 0))


class Mention(NamedTuple):
    """A name in the text. `uses` counts the reads and writes that it stands for: two in `s += 1`."""

    name: str
    span: Span
    uses: int = 1
    element: Span | None = None  # the whole of `name[…]`, if it stands there


class Assignment(NamedTuple):
    """A statement `target = value`, or a declaration of one variable with its value."""

    target: Span
    value: Span
    declared_type: str = ""


@dataclass(frozen=True)
class Header:
    """The header of a counted loop. Its polynomials are made of `atom`s, and are None where it is not linear."""

    span: Span
    counter: str
    declared_type: str  # "" if the counter is declared elsewhere
    first: Polynomial | None
    first_span: Span
    tests: tuple[Polynomial, ...] | None  # the loop goes on while each is at least zero
    test_span: Span
    step: Polynomial  # without its sign
    is_rising: bool


@dataclass(eq=False)
class Statement:
    """A statement with its comments. A loop also has a `header` and a `body`."""

    span: Span
    mentions: list[Mention]
    comments: list[Span] = field(default_factory=list)  # those before it, and for a loop those round its braces
    remark: Span | None = None  # a comment at the end of its last line
    pragmas: list[Span] = field(default_factory=list)  # those that are about a loop
    declared: frozenset[str] = frozenset()
    assignment: Assignment | None = None
    obstacle: str = ""  # what keeps it from running apart from its neighbours, such as "`continue`"
    is_loop: bool = False
    has_branches: bool = False  # it is or holds an `if` or a `switch`
    header: Header | None = None
    body: list[Statement] = field(default_factory=list)
    is_alone: bool = False  # it is another statement's body, without braces

    @property
    def names(self) -> set[str]:
        return {mention.name for mention in self.mentions}

    @property
    def with_pragmas(self) -> Span:
        return Span(min(span.start_byte for span in (self.span, *self.pragmas)), self.span.end_byte)


def holds(span: Span, offset: int) -> bool:
    return span.start_byte <= offset < span.end_byte


def keyword_at(loop: Span) -> Span:
    """Returns the `for` with which a loop or its header starts."""
    return Span(loop.start_byte, loop.start_byte + len("for"))


class NewRange(NamedTuple):
    """A counter starts at the innermost of `starts`, and runs up to and including the nearest of `ends`."""

    starts: list[Polynomial]
    ends: list[Polynomial]


class Dialect(ABC):
    """Reads and writes the loops of one file."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.indent = "    "  # one level

    @abstractmethod
    def block_of(self, place: Location) -> tuple[list[Statement], Statement]:
        """Returns the loop that starts there, after the list of it and the statements beside it."""

    def start_of_loop(self, place: Location) -> Location:
        """Returns where the header starts of the loop that the compiler has put at this place."""
        return place

    @abstractmethod
    def header(self, old: Header, new: NewRange, *, keeps_start: bool, keeps_end: bool) -> str:
        """Returns the header with another range."""

    @abstractmethod
    def tile_header(self, name: str, old: Header, new: NewRange, step: Polynomial, *, is_wide: bool) -> str:
        """Returns the header of a loop over tiles. With `is_wide` its counter needs 64 bits."""

    @abstractmethod
    def loop(self, header: str, body: Lines, *, is_one_statement: bool) -> Lines:
        """Returns a loop round the body."""

    @abstractmethod
    def assignment(self, target: str, value: str, declared_type: str = "") -> str:
        """Returns a statement that assigns, or that declares a variable with its value."""

    def replace(self, old: Statement, span: Span, new: Lines, *, is_one_statement: bool) -> None:
        """Puts the lines in place of `span`, which starts with the statement `old`."""
        self.source.replace(span, self.joined(new, self.source.indentation(old.span)))

    # Text

    def joined(self, lines: Lines, indentation: str) -> str:
        """Returns the lines as text whose first line is already indented."""
        return "\n".join([lines[0], *self.indented(lines[1:], indentation)])

    def indented(self, lines: Lines, indentation: str | None = None) -> Lines:
        """Returns the lines with that indentation added, or else with one level."""
        added = self.indent if indentation is None else indentation
        return [added + line if line else line for line in lines]

    def text(self, span: Span, replacements: Mapping[Span, str] | None = None) -> str:
        """Returns a stretch of the file, with other text for some parts of it."""
        parts, reached = [], span.start_byte
        for part, text in sorted((replacements or {}).items()):
            if holds(span, part.start_byte) and part.start_byte >= reached:
                parts += [self.source.text(Span(reached, part.start_byte)), text]
                reached = part.end_byte
        return "".join([*parts, self.source.text(Span(reached, span.end_byte))])

    def lines(self, span: Span, replacements: Mapping[Span, str] | None = None, like: Span | None = None) -> Lines:
        """Returns `text` as lines, without the indentation of its first line, or of the one where `like` starts."""
        first, *others = self.text(span, replacements).split("\n")
        if any(line.endswith("\\") or 'R"' in line for line in (first, *others) if others):
            raise NoPatch(f"the text at {self.source.place(span)} runs over several lines, and cannot be indented")
        indentation = self.source.indentation(like or span)
        return [first, *(_without(indentation, line) for line in others)]

    def statement_lines(self, statement: Statement, renamed: Mapping[str, str] | None = None) -> Lines:
        """Returns the statement with its comments, and with other text for some names, or for elements as `name[]`."""
        renamed = renamed or {}
        replacements = {}
        for name, span, _, element in statement.mentions:
            if element and f"{name}[]" in renamed:
                replacements[element] = renamed[f"{name}[]"]
            elif name in renamed:
                replacements[span] = renamed[name]
        before = [span for span in statement.comments if span.start_byte < statement.with_pragmas.start_byte]
        span = Span(statement.with_pragmas.start_byte, (statement.remark or statement.span).end_byte)
        return [*self.comment_lines(before), *self.lines(span, replacements, statement.span)]

    def comment_lines(self, comments: Sequence[Span]) -> Lines:
        return [line for comment in comments for line in self.lines(comment)]

    def learn_indent(self, loop: Statement) -> None:
        """Takes one level of indentation to be what the loop's body has, or else the least in the file."""
        outer, inner = (self.source.indentation(statement.span) for statement in (loop, (loop.body or [loop])[0]))
        if inner.startswith(outer) and inner != outer:
            self.indent = inner[len(outer) :]
        elif (width := len(inner.expandtabs(_TAB)) - len(outer.expandtabs(_TAB))) > 0:
            self.indent = " " * width
        elif indents := re.findall(rb"^[ \t]+(?=\w)", self.source.data, re.MULTILINE):
            self.indent = min(indents, key=lambda blanks: len(blanks.expandtabs(_TAB))).decode()


def _without(indentation: str, line: str) -> str:
    """Takes the indentation off a line, even if that mixes tabs and blanks in another way."""
    code = line.lstrip(" \t")
    blanks = line[: len(line) - len(code)]
    if not code or (blanks.startswith(indentation) and ("\t" in indentation or not indentation or "\t" not in blanks)):
        return code and line[len(indentation) :]
    return blanks.expandtabs(_TAB)[len(indentation.expandtabs(_TAB)) :] + code
