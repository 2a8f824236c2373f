"""Which parts of a line of code get which colour."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from PySide6.QtGui import QTextCharFormat, QTextLayout

from layoutviz.gui.widgets.theme import shade

Marks = Callable[[str], Iterator[tuple[int, int, str]]]  # of a line: start, end and kind
_INKS = {"keyword": "#7a3e9d", "number": "#0550ae", "comment": "#6e7781", "string": "#0a6b4c"}
_INKS |= {"mnemonic": _INKS["keyword"], "label": _INKS["string"]}
_LITERALS = r'|(?P<string>"[^"]*")|(?P<number>(?<![\w.%@!#])\d[\w.]*)'
_KEYWORDS = (
    "auto bool break case char class const continue default do double else end enum extern false float fn for goto if "
    "in inline int let long loop mut pub range restrict return short signed sizeof static struct switch template true "
    "typedef typename union unsigned void volatile while __global __kernel __local __global__ __shared__"
)
IR = re.compile(rf"(?P<comment>;.*){_LITERALS}|(?P<keyword>(?<![\w.%@!#])[a-z]\w*(?![\w.]*:))")
SOURCE = re.compile(
    rf"(?P<comment>//.*|/\*.*?(?:\*/|$)|#.*){_LITERALS}|(?P<keyword>\b(?:{'|'.join(_KEYWORDS.split())})\b)"
)
# One pattern serves every back end. AArch64 writes numbers as `#8`, so a comment's `#` has a space after it.
ASSEMBLY = re.compile(
    r"(?P<comment>(?:# |//|(?<=\s); ).*)|(?P<label>(?<=^. )[^\s]+:|[.$]?L(?:__)?BB\w+)"
    r"|(?P<mnemonic>(?<=^. )\s+[a-z][\w.]*)|(?P<number>(?<![\w.%])[#$]?-?\d\w*)"
)


def marks_of(language: re.Pattern[str], line: str, start: int = 0) -> Iterator[tuple[int, int, str]]:
    return ((found.start(), found.end(), found.lastgroup or "") for found in language.finditer(line, start))


def qt_column(line: str, column: int) -> int:
    """Qt counts a character beyond the basic plane twice."""
    return column if line.isascii() else column + sum(letter > "\uffff" for letter in line[:column])


def formats_of(marks: Marks, line: str) -> list[QTextLayout.FormatRange]:
    formats = []
    for start, end, kind in marks(line):
        found, look = QTextLayout.FormatRange(), QTextCharFormat()
        look.setForeground(shade(_INKS[kind]))
        found.start, found.length = qt_column(line, start), qt_column(line, end) - qt_column(line, start)
        found.format = look
        formats.append(found)
    return formats
