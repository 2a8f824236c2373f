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
class Claim:
    stated: str
    origin: str
    offset: int

    def spelt_alike(self, value: float) -> str:
        """`value` as the claim would state it: with as many decimals, and as a percentage if it is one."""
        is_share = self.stated.endswith("%")
        decimals = len(self.stated.rstrip("%").partition(".")[2])
        return f"{value * (100 if is_share else 1):{',' * (',' in self.stated)}.{decimals}f}" + "%" * is_share


@dataclass(frozen=True)
class BareNumber:
    stated: str
    is_measured: bool  # the words after it make it a result, whatever else it may equal
    offset: int

    @property
    def value(self) -> float:
        return float(self.stated.replace(",", ""))


@dataclass(frozen=True)
class Prose:
    written: str
    first_line: int | None = None

    def __str__(self) -> str:
        return "\n\n".join(self.paragraphs)

    def __bool__(self) -> bool:
        return bool(self.written.strip())

    @property
    def paragraphs(self) -> list[str]:
        """As they are read: each figure without its origin."""
        parts = re.split(r"\n\s*\n", _BRACED.sub(r"\1", self.written))
        return [" ".join(part.split()) for part in parts if part.strip()]

    @property
    def claims(self) -> list[Claim]:
        found = (own for own in _BRACED.finditer(self.written) if own[2] is not None)
        return [Claim(own[1], " ".join(own[2].split()), own.start()) for own in found]

    @property
    def quoted(self) -> list[str]:
        return [own[1] for own in _BRACED.finditer(self.written) if own[2] is None]

    def bare_numbers(self) -> Iterator[BareNumber]:
        rest = _BRACED.sub(lambda found: "_" * len(found[0]), self.written)
        for found in _BARE.finditer(rest):
            yield BareNumber(found[0], bool(_MEASURED.match(rest, found.end())), found.start())

    def line_at(self, offset: int) -> int | None:
        return self.first_line and self.first_line + self.written.count("\n", 0, offset)
