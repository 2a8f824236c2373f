"""Plain-text tables."""

from __future__ import annotations

import re
from collections.abc import Sequence

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Names from files must not be able to send commands to the terminal."""
    return _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def table(rows: Sequence[Sequence[object]], indent: str = "") -> list[str]:
    """Columns that hold numbers go to the right."""
    texts = [
        [f"{cell:,}" if isinstance(cell, int) else "" if cell is None else str(cell) for cell in row] for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    numeric = [any(isinstance(cell, int) for cell in column) for column in zip(*rows, strict=True)]
    return [
        (
            indent
            + "  ".join(
                cell.rjust(width) if right else cell.ljust(width)
                for cell, width, right in zip(row, widths, numeric, strict=True)
            )
        ).rstrip()
        for row in texts
    ]
