"""Which stretches of a text get which colour. Pygments reads the text a little at a time, and only as far as needed.

A line's colours can depend on any line above it, where a comment may have begun. So the text is read from its top, in
steps too short to be felt. A line that this has not reached yet is coloured as if it stood alone. After an edit the
reading starts again from the nearest line above that begins outside any comment or string.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from layoutviz.readers.detect import kind_by_content, kind_by_suffix, path_of

IR, ASSEMBLY = "ir", "assembly"
KEYWORD, STRING, NUMBER, COMMENT, DIRECTIVE = "#7a3e9d", "#0a6b4c", "#0550ae", "#6e7781", "#953800"
# By Pygments' kinds of token. A kind that is not listed has the colour of the one that it belongs to.
_INKS = {
    "Token.Keyword": KEYWORD,
    "Token.Operator.Word": KEYWORD,
    "Token.Literal.String": STRING,
    "Token.Literal.String.Doc": COMMENT,
    "Token.Literal.Number": NUMBER,
    "Token.Name.Label": STRING,
    "Token.Comment": COMMENT,
    "Token.Comment.Preproc": DIRECTIVE,
    "Token.Comment.PreprocFile": STRING,
}
_TOKENS_IN_A_STEP = 1500
_LINES_IN_A_STRETCH = 1000
_WIDEST_COLOURED = 1000  # characters of a line
_SNIFFED = 4096  # characters


class Span(NamedTuple):
    """A coloured stretch of one line."""

    start: int
    end: int
    ink: str


def language_of(file: str, text: str) -> str:
    """Returns the language in which to colour a file."""
    path = path_of(file)
    if path.suffix.lower() in (".f", ".for"):
        return "fixed-form fortran"
    by_header = {".cuh": "cuda", ".clh": "cl"}.get(path.suffix.lower())
    return kind_by_suffix(path) or by_header or kind_by_content(text[:_SNIFFED].encode(errors="replace")) or "c++"


@cache
def _ink_of(kind: Any) -> str:
    return _INKS.get(str(kind)) or (_ink_of(kind.parent) if kind.parent else "")


@cache
def _may_end_a_plain_line(kind: Any) -> bool:
    """Tells whether no comment or string goes on after a line break of this kind."""
    return str(kind) in ("Token.Text", "Token.Text.Whitespace", "Token.Comment.Single", "Token.Comment.Preproc")


class _LineEnd(NamedTuple):
    """What is known of a line once it has been read."""

    spans: list[Span]
    is_next_plain: bool  # the next line begins outside any comment or string


def _read(language: str, text: str) -> Iterator[_LineEnd | None]:
    """Yields each line's end, and None after each other token, so that the caller can pause inside a long line."""
    from layoutviz.gui.code.lexers import lexer_for  # only code that is in sight should wait for Pygments

    spans: list[Span] = []
    column, is_continued = 0, False
    for _, kind, token in lexer_for(language).get_tokens_unprocessed(text + "\n"):
        ink = _ink_of(kind)
        for index, piece in enumerate(token.split("\n")):
            if index:
                yield _LineEnd(spans, _may_end_a_plain_line(kind) and not is_continued)
                spans, column, is_continued = [], 0, False
            if piece:
                if ink and column < _WIDEST_COLOURED:
                    _add_span(spans, Span(column, column + len(piece), ink))
                column, is_continued = column + len(piece), piece.endswith("\\")
        yield None


def _add_span(spans: list[Span], new: Span) -> None:
    """Appends a span, or lengthens the last one if that touches it and has its colour."""
    if spans and (spans[-1].end, spans[-1].ink) == (new.start, new.ink):
        new = new._replace(start=spans.pop().start)
    spans.append(new)


@lru_cache(maxsize=2000)
def _spans_alone(language: str, line: str) -> list[Span]:
    return next((end.spans for end in _read(language, line) if end), [])


class Syntax:
    """The colours of one text. With `is_by_line`, each line stands alone, as those of a diff do.

    The first `lead_in` lines are not shown, and rows count from the one after them.
    """

    def __init__(self, language: str, lines: Sequence[str] = (), *, is_by_line: bool = False, lead_in: int = 0) -> None:
        self.language = language
        self._lines, self._is_by_line, self._lead_in = lines, is_by_line, lead_in
        self._spans: list[list[Span]] = []  # of each line that has been read
        self._begins_plain = [True]  # for those lines and the next
        self._reading: Iterator[_LineEnd | None] | None = None
        self._stretch = range(0)  # the lines that the lexer has been given

    def follow_edit(self, lines: Sequence[str], first_changed_row: int) -> None:
        """Takes the text after an edit, and forgets the colours that the edit may have changed."""
        self._lines, self._reading, self._stretch = lines, None, range(0)
        self._go_back_to_plain_line(min(first_changed_row, len(self._spans)))

    def _go_back_to_plain_line(self, row: int) -> None:
        while not self._begins_plain[row]:
            row -= 1
        del self._spans[row:], self._begins_plain[row + 1 :]

    def has_read(self, row: int) -> bool:
        """Tells whether the colours are final down to this row."""
        return self._is_by_line or len(self._spans) > min(self._lead_in + row, len(self._lines) - 1)

    def read_towards(self, row: int) -> None:
        """Reads on for one short step, or until this row's colours are final."""
        for _ in range(_TOKENS_IN_A_STEP):
            if self.has_read(row):
                return
            if self._reading is None or self._is_near_end_of_stretch():
                self._reading = self._next_stretch()
            if end := next(self._reading, _LineEnd([], False)):
                self._spans.append(end.spans)
                self._begins_plain.append(end.is_next_plain)

    def _is_near_end_of_stretch(self) -> bool:
        """Tells whether half of the stretch is read. A string that begins later may end beyond what the lexer sees."""
        is_last_stretch = self._stretch.stop >= len(self._lines)
        return not is_last_stretch and len(self._spans) >= self._stretch.start + len(self._stretch) // 2

    def _next_stretch(self) -> Iterator[_LineEnd | None]:
        """Starts the lexer on some lines. With all of them, it would seek the end of an open comment for seconds."""
        self._go_back_to_plain_line(len(self._spans))
        first = len(self._spans)
        is_stuck = first == self._stretch.start and len(self._stretch) > 0  # in a very long comment or string
        self._stretch = range(first, first + (2 * len(self._stretch) if is_stuck else _LINES_IN_A_STRETCH))
        return _read(self.language, "\n".join(self._lines[first : self._stretch.stop]))

    def spans_of(self, row: int) -> list[Span]:
        index = self._lead_in + row
        if index < len(self._spans):
            return self._spans[index]
        return _spans_alone(self.language, self._lines[index][:_WIDEST_COLOURED]) if index < len(self._lines) else []
