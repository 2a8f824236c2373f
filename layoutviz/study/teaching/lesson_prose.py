"""A lesson's text, in which a figure stands beside its origin: `{1,180 = before.levels.L1.misses}`."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

_DIGITS = r"\d+(?:,\d{3})*(?:\.\d+)?"
# Without an origin, as in {2.46}, a number is quoted from elsewhere.
_BRACED = re.compile(rf"\{{\s*({_DIGITS}%?)\s*(?:=([^{{}}]*))?\}}")
_CODE = re.compile(r"`([^`]+)`")
_UNBROKEN_LETTERS = 18  # code up to this long is kept on one line

# The words round a number tell whether it claims to be a result.
_BARE = re.compile(rf"(?<![\w.]){_DIGITS}")
_COUNTED = (
    "miss|misses|hits?|evictions?|sectors?|wavefronts?|requests?|accesses|loads|stores|multiplies|shifts|registers"
)
_KIND = r"L\d|TLB|cache|compulsory|capacity|conflict|coherence|more|fewer"
_COUNT_FOLLOWS = re.compile(rf"\s+(?:(?:{_KIND})\s+)*(?:{_COUNTED})\b", re.I)  # "12 conflict misses"
_BECOMES = r"are|is|become|remain|stay(?: at)?|(?:fall|drop|rise|grow|go|climb|sink)s? (?:to|by|from(?: \S+ to)?)"
_COUNT_PRECEDES = re.compile(rf"\b(?:{_COUNTED}|cost|rate) (?:{_BECOMES}) $", re.I)  # "the misses fall to 12"
_UNIT_FOLLOWS = re.compile(r"[\s-]+(?:bytes?|bits?|[KMG]i?B|B|lines?|ways?|sets?|elements?|apart|×)(?!\w)")
_ABOUT_RESULTS = re.compile(rf"\b(?:{_COUNTED}|cost|rate|reads|writes|bytes|fetch\w*|memory|cache)\b", re.I)
_LABELS = (
    "week|day|chapter|section|part|page|slide|figure|table|lab|lecture|lesson|exercise|question|problem|step|line|"
    "row|column|element|index|access|iteration|round|stride|set|way|bank|lane|warp|thread|core"
)
_LABEL_PRECEDES = re.compile(rf"\b(?:{_LABELS}) $", re.I)  # "thread 0 loads"
_YEAR = re.compile(r"\b(?:in|since|by|until|of) (?:19|20)\d\d$", re.I)
_END_OF_SENTENCE = re.compile(r"[.?!](?:\s|$)")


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
    """A number outside braces."""

    stated: str
    claims_a_result: bool  # as in "8 misses", but not in "Week 3" or "8 bytes"
    offset: int


def _claims_a_result(before: str, number: str, after: str) -> bool:
    """Judges a number by the text before and after it."""
    before = re.sub(r"\s+", " ", _END_OF_SENTENCE.split(before)[-1])
    after = _END_OF_SENTENCE.split(after)[0]
    if after.lstrip().startswith("%"):
        return bool(_ABOUT_RESULTS.search(before + after))
    if _LABEL_PRECEDES.search(before) or _YEAR.search(before + number):
        return False
    if _COUNT_PRECEDES.search(before):
        return not _UNIT_FOLLOWS.match(after)
    return bool(_COUNT_FOLLOWS.match(after))


def _blanked(match: re.Match[str]) -> str:
    return "_" * len(match[0])


def _code_markup(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) <= _UNBROKEN_LETTERS:
        code = code.replace(" ", "&nbsp;")
    return f"<code>{code}</code>"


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
    def plain(self) -> str:
        """Returns the text in one line and without backticks, as for a button."""
        return _CODE.sub(r"\1", " ".join(self.paragraphs))

    @property
    def markup(self) -> str:
        """Returns paragraphs of HTML in which text in backticks is code, and all other text is literal."""
        paragraphs = (_CODE.sub(_code_markup, html.escape(paragraph)) for paragraph in self.paragraphs)
        return "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs).replace(" × ", "&nbsp;×&nbsp;")

    @property
    def claims(self) -> list[CitedFigure]:
        matches = (match for match in _BRACED.finditer(self.written) if match[2] is not None)
        return [CitedFigure(match[1], " ".join(match[2].split()), match.start()) for match in matches]

    def bare_numbers(self) -> Iterator[BareNumber]:
        """Yields the numbers outside braces. One in code claims nothing."""
        rest = _BRACED.sub(_blanked, self.written)
        without_code = _CODE.sub(_blanked, rest)
        for match in _BARE.finditer(rest):
            start, end = match.span()
            is_code = without_code[start:end] != match[0]
            claims = not is_code and _claims_a_result(without_code[:start], match[0], without_code[end:])
            yield BareNumber(match[0], claims, start)

    def line_at(self, offset: int) -> int | None:
        return self.first_line and self.first_line + self.written.count("\n", 0, offset)
