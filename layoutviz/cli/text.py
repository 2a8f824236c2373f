"""Plain text for a terminal: tables, sections and warnings. It imports nothing heavy."""

from __future__ import annotations

import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
ERASE_LINE = "\r\x1b[K"
_NARROWEST, _WIDEST = 40, 120  # columns of prose
_SECTION_INDENT = "  "


def printable(text: str) -> str:
    """Escapes control characters, so that names from files cannot send commands to the terminal."""
    return _CONTROL.sub(lambda control: repr(control[0])[1:-1], text)


def warn(text: str) -> None:
    print(f"layoutviz: {printable(text)}", file=sys.stderr)


def section(title: str, lines: Sequence[str]) -> list[str]:
    """Returns the lines indented under a title, or nothing if there are none."""
    return [title, *(_SECTION_INDENT + line for line in lines)] if lines else []


def wrapped(text: str, lead: str = "") -> list[str]:
    """Breaks prose into lines that fit the terminal, indented as far as the `lead` that starts the first.

    Output to a pipe or a file stays in one line, so that it can be searched.
    """
    if not text:
        return []
    if not sys.stdout.isatty():
        return [lead + text]
    width = min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST) - len(_SECTION_INDENT)
    return textwrap.wrap(
        text,
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def bullets(texts: Iterable[str]) -> list[str]:
    return [line for text in texts for line in wrapped(text, "- ")]


def joined(sections: Iterable[Sequence[str]]) -> str:
    """Returns the text of the sections that are not empty, with a blank line between them."""
    return "\n\n".join("\n".join(lines) for lines in sections if lines)


def table(rows: Sequence[Sequence[object]]) -> list[str]:
    """Returns a line for each row. Columns that hold whole numbers are aligned to the right."""
    lines = ["" for _ in rows]
    for column in zip(*rows, strict=True):
        texts = [_cell_text(cell) for cell in column]
        width = max(map(len, texts))
        align = str.rjust if any(isinstance(cell, int) for cell in column) else str.ljust
        lines = [f"{line}{align(text, width)}  " for line, text in zip(lines, texts, strict=True)]
    return [line.rstrip() for line in lines]


def _cell_text(cell: object) -> str:
    if cell is None:
        return ""
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
