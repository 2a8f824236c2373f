"""Sizes, counts and lists as people write and read them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence

_SIZE = re.compile(r"(\d{1,15}(?:\.\d{1,9})?) *(?:([kmg])i?)?b?", re.IGNORECASE)
_UNITS = {"G": 1 << 30, "M": 1 << 20, "K": 1 << 10}


def parse_size(text: str | int) -> int:
    """Returns a size in bytes, or raises `ValueError`. `32K`, `32KiB` and `32 kB` are all 32,768, as for caches."""
    if match := _SIZE.fullmatch(str(text).strip()):
        size = float(match[1]) * _UNITS.get((match[2] or "").upper(), 1)
        if size.is_integer():
            return int(size)
    raise ValueError(f"'{text}' is not a size in bytes, such as 64, 32K or 1.25M")


def format_size(size: int) -> str:
    """Returns a number of bytes for reading, rounded to four digits: `1.25 MiB`."""
    for unit, scale in _UNITS.items():
        if size >= scale:
            return f"{size / scale:.4g} {unit}iB"
    return f"{size} B"


def exact_size(size: int) -> str:
    """Returns a number of bytes, unrounded, as `parse_size` reads it: `1280K`."""
    return next((f"{size // scale}{unit}" for unit, scale in _UNITS.items() if not size % scale), str(size))


def counted(count: int, noun: str) -> str:
    """Returns a number with its noun: `1 way`, `1,024 sets` or `2 misses`."""
    plural = f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else plural}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """Joins names for a sentence: `a`, `a and b`, or `a, b, c, d and 6 more`."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def capitalised(text: str) -> str:
    """Returns the text with a capital first letter. Unlike `str.capitalize`, it leaves a name such as `L1` alone."""
    return text[:1].upper() + text[1:]


def place_in_words(line: int | None, file_label: str) -> str:
    """Returns `util.h:7`, or `line 7` for the opened file, which has no label. With no line it returns nothing."""
    if not line:
        return ""
    return f"{file_label}:{line}" if file_label else f"line {line}"


def place_in_table(line: int | None, file_label: str) -> int | str | None:
    """Returns the cell for a column of lines: `util.h:7`, or the bare number for the opened file."""
    return place_in_words(line, file_label) if line and file_label else line


def in_brackets(values: Iterable[object], is_fortran: bool = False) -> str:
    """Returns subscripts or extents as the source writes them: `[i][j]`, or in Fortran `(i,j)`."""
    texts = list(map(str, values))
    return f"({','.join(texts)})" if is_fortran and texts else "".join(f"[{text}]" for text in texts)


def format_seconds(seconds: float) -> str:
    """Returns a time with three digits and a unit, such as "12.3 ms"."""
    unit, scale = next((pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if seconds >= pair[1]), ("ns", 1e-9))
    decimals = next(decimals for decimals, limit in ((2, 10), (1, 100), (0, math.inf)) if seconds < limit * scale)
    return f"{seconds / scale:.{decimals}f} {unit}"
