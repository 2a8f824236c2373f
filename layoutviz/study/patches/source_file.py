"""One of the user's files, and the replacements to be made in it. All offsets count bytes of the original."""

from __future__ import annotations

import re
from bisect import bisect_right
from codecs import BOM_UTF8
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from tree_sitter import Node

from layoutviz.ir.instructions import Location
from layoutviz.study.patches.patch import NoPatch
from layoutviz.study.patches.syntax import parse

# The grammar of C lacks OpenCL's qualifiers, so it is shown blanks in their place.
_OPENCL_QUALIFIER = re.compile(
    rb"\b(__)?(kernel|global|local|constant|private|(read|write)_only|read_write)\b(?=\s+\w)"
)
_MARK = re.compile("\0mark ([0-9]+)\0")


class Span(NamedTuple):
    """A stretch of a file. Its fields are named as those of a tree's `Node`, so that either can be given."""

    start_byte: int
    end_byte: int


def without_opencl_qualifiers(data: bytes) -> bytes:
    return _OPENCL_QUALIFIER.sub(lambda word: b" " * len(word[0]), data)


def without_marks(text: str) -> str:
    return _MARK.sub("", text)


class SourceFile:
    """A file under change. Texts go in and come out with plain newlines; the file keeps its own, and its encoding."""

    def __init__(self, path: Path, data: bytes, language: str) -> None:
        self.path, self.data, self.language = path, data, language
        self._newline = b"\r\n" if data.count(b"\r\n") * 2 > data.count(b"\n") else b"\n"
        self._replacements: list[tuple[Span, bytes]] = []

    @cached_property
    def root(self) -> Node:
        """The syntax tree of the text as it is written, with its macros unexpanded."""
        data = b"   " + self.data[3:] if self.data.startswith(BOM_UTF8) else self.data
        return parse(without_opencl_qualifiers(data) if self.language == "cl" else data, self.language)

    # Positions

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(rb"\r\n|[\r\n]", self.data))]

    def offset_of(self, line: int, column: int) -> int:
        """Returns the offset of a compiler's position. Both numbers count from 1, and the column in bytes."""
        if not 0 < line <= len(self._line_starts):
            raise NoPatch(f"{self.path.name} has no line {line}")
        return self._line_starts[line - 1] + max(column, 1) - 1

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def location_of(self, offset: int) -> Location:
        """Returns the position that a compiler gives the offset."""
        line = self.line_of(offset)
        return Location(str(self.path), line, offset - self._line_starts[line - 1] + 1)

    def node_at(self, line: int, column: int) -> Node:
        """Returns the smallest node at a compiler's position."""
        offset = self.offset_of(line, column)
        return self.root.descendant_for_byte_range(offset, offset + 1) or self.root

    def place(self, where: Node | Span) -> str:
        """Returns words such as `grid.c:12`."""
        return f"{self.path.name}:{self.line_of(where.start_byte)}"

    def line_start(self, offset: int) -> int:
        """Returns where the line that holds this offset starts, after any byte-order mark."""
        start = self._line_starts[self.line_of(offset) - 1]
        return len(BOM_UTF8) if not start and self.data.startswith(BOM_UTF8) else start

    def indentation(self, where: Node | Span) -> str:
        """Returns the blanks and tabs with which its first line starts."""
        before = self.data[self.line_start(where.start_byte) : where.start_byte]
        return before[: len(before) - len(before.lstrip(b" \t"))].decode()

    # Changing

    def text(self, where: Node | Span) -> str:
        """Returns a stretch's text with the replacements made in it so far, so that a copy of it has them too."""
        return self._rendered(where).replace(b"\r\n", b"\n").decode(errors="surrogateescape")

    def replace(self, where: Node | Span, text: str) -> None:
        """Puts `text` in a stretch's place. Earlier replacements within it go, since `text()` has passed them on."""
        span = Span(where.start_byte, where.end_byte)
        kept = [(other, data) for other, data in self._replacements if not _holds(span, other)]
        if any(other.start_byte < span.end_byte and span.start_byte < other.end_byte for other, _ in kept):
            raise NoPatch(f"two changes meet at {self.place(span)}")
        self._replacements = [*kept, (span, self._encoded(text))]

    def insert(self, offset: int, text: str) -> None:
        """Adds text, after any that was inserted there before. A stretch that only borders on it does not hold it."""
        self.replace(Span(offset, offset), text)

    def mark(self, word: Span, number: int) -> None:
        """Gives a word a mark, which goes wherever `text()` copies the word. The patched text does not show it."""
        self.replace(word, f"{self.text(word)}\0mark {number}\0")

    @property
    def _patched_with_marks(self) -> bytes:
        return self._rendered(Span(-1, len(self.data) + 1))

    @property
    def patched(self) -> bytes:
        return re.sub(_MARK.pattern.encode(), b"", self._patched_with_marks)

    def marked_words(self) -> list[tuple[int, int]]:
        """Returns each mark's number, with the offset at which its word starts in the patched text."""
        marked, found, dropped = self._patched_with_marks, [], 0
        for mark in re.finditer(_MARK.pattern.encode(), marked):
            before_the_word = marked[: mark.start()].rstrip(ascii_lowercase.encode())
            found.append((int(mark[1]), len(before_the_word) - dropped))
            dropped += len(mark[0])
        return found

    def _encoded(self, text: str) -> bytes:
        return text.encode(errors="surrogateescape").replace(b"\n", self._newline)

    def _rendered(self, where: Node | Span) -> bytes:
        parts, reached = [], max(where.start_byte, 0)
        for span, data in sorted(self._replacements, key=lambda replacement: replacement[0]):
            if _holds(where, span):
                parts += [self.data[reached : span.start_byte], data]
                reached = span.end_byte
        return b"".join([*parts, self.data[reached : where.end_byte]])


def _holds(outer: Node | Span, inner: Span) -> bool:
    if inner.start_byte == inner.end_byte:
        return outer.start_byte < inner.start_byte < outer.end_byte
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte
