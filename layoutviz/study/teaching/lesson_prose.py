"""A lesson's text, in which a figure stands beside its origin: `{1,180 = before.levels.L1.misses}`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?"
# Without an origin, as in {2.46}, a number is quoted from elsewhere.
_BRACED = re.compile(rf"\{{\s*({_DIGITS}%?)\s*(?:=([^{{}}]*))?\}}")
_BARE = re.compile(rf"(?<![\w.]){_DIGITS}")
_COUNTED = r"miss|misses|hits?|sectors?|wavefronts?|requests?|accesses|loads|stores|multiplies|shifts|registers"
_MEASURED = re.compile(rf"\s*%|\s+(?:(?:L\d|compulsory|capacity|conflict)\s+)*(?:{_COUNTED})\b")


@dataclass(frozen=True)
class CitedFigure:
    """A figure in the text, with the expression over reports that should give it."""

    stated: str
    origin: str
    offset: int

    def spelt_alike(self, value: float) -> str:
        """Returns `value` as the text would state it: with as many decimals, and as a percentage if it is one."""
        decimals = len(self.stated.rstrip("%").partition(".")[2])
        grouping = "," if "," in self.stated else ""
        notation = "%" if self.stated.endswith("%") else "f"
        return f"{value:{grouping}.{decimals}{notation}}"


@dataclass(frozen=True)
class BareNumber:
    """A number outside braces, which must be part of the lesson's set-up and no result."""

    stated: str
    is_measured: bool  # the words after it make it a result, whatever else it may equal
    offset: int

    @property
    def value(self) -> float:
        return float(self.stated.replace(",", ""))


@dataclass(frozen=True)
class Prose:
    """A text as its author wrote it, and the line of the file where it begins."""

    written: str
    first_line: int | None = None

    def __str__(self) -> str:
        return "\n\n".join(self.paragraphs)

    def __bool__(self) -> bool:
        return bool(self.written.strip())

    @property
    def paragraphs(self) -> list[str]:
        """Returns the paragraphs as they are read: each figure without its origin."""
        parts = re.split(r"\n\s*\n", _BRACED.sub(r"\1", self.written))
        return [" ".join(part.split()) for part in parts if part.strip()]

    @property
    def claims(self) -> list[CitedFigure]:
        matches = (match for match in _BRACED.finditer(self.written) if match[2] is not None)
        return [CitedFigure(match[1], " ".join(match[2].split()), match.start()) for match in matches]

    def bare_numbers(self) -> Iterator[BareNumber]:
        rest = _BRACED.sub(lambda match: "_" * len(match[0]), self.written)
        for match in _BARE.finditer(rest):
            yield BareNumber(match[0], bool(_MEASURED.match(rest, match.end())), match.start())

    def line_at(self, offset: int) -> int | None:
        return self.first_line and self.first_line + self.written.count("\n", 0, offset)
