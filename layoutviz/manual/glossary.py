"""The terms of docs/glossary.md, and where a sentence uses them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import cache

from layoutviz.manual.pages import Section, sections_of

GLOSSARY = "glossary.md"
_TERM_DEPTH = 3

# A term is recognised by its heading, in the singular or the plural. These have other wordings, or are everyday words
# too: "line 12" is not a cache line, and "set it under Launch" names no set.
_BEFORE_A_NOUN = (r"\d", r"\ba", r"\bone", r"\beach", r"\bsame", r"\bfew", r"\bother", r"\bdifferent")
_AS_A_NOUN = "|".join(f"(?<={word} )" for word in _BEFORE_A_NOUN)
_WORDINGS = {
    "cache-line": r"(?:cache )?(?<!source )(?<!command )lines?(?! \d| of (?:code|source))",
    "set": rf"cache sets?|(?:{_AS_A_NOUN})sets?",
    "way": r"(?<=\d[ -])ways?",
    "cache-level": r"cache levels?|L[1-4]",
    "compulsory-miss": r"compulsory miss(?:es)?|first touch(?:es)?",
    "eviction": r"evict(?:s|ed|ions?)?",
    "write-back": r"write-?backs?|written back",
    "replacement-policy": r"replacement polic(?:y|ies)|LRU",
    "prefetching": r"prefetch(?:ing|ers?)",
    "straddling": r"straddl(?:es?|ing)",
    "alignment": r"align(?:ed|ment)?",
    "padding": r"pad(?:s|ded|ding)?",
    "tiling": r"tiling|tile(?= (?:the|or)\b|,)",
    "fusion": r"fus(?:e|ing|ion)",
    "coalescing": r"(?:un)?coalesc(?:ed?|ing)",
    "work-group": r"work-groups?",
    "lane": r"lanes?|work-items?",
}
# These are too common, or have too many meanings, to be marked in a sentence.
_NEVER_MARKED = ("access", "kernel", "target", "pass", "finding", "remark", "patch", "cost", "capture", "trace")
# What stands beside a word shows that it is code, as in `set[i]`, `p->line` or `line.next`, or a file's name.
_NOT_AFTER_CODE = r"(?<![\w.>*&@%$/\\\[:])"
_NOT_BEFORE_CODE = r"(?![\w\[(\]/\\]|[.:-]\w|->|::)"


@cache
def terms() -> dict[str, Section]:
    """Returns the glossary's entries by their anchors. It is empty if the manual is not installed."""
    try:
        return {section.anchor: section for section in sections_of(GLOSSARY) if section.depth == _TERM_DEPTH}
    except OSError:
        return {}


def definition(anchor: str) -> str:
    """Returns the term with its meaning, as plain text for a tooltip."""
    term = terms().get(anchor)
    return f"{term.heading}: {term.text}" if term else ""


@cache
def _any_term() -> tuple[re.Pattern[str], list[Section]]:
    """Returns a pattern with a group for each term that is marked, and those terms."""
    marked = [term for term in terms().values() if term.anchor not in _NEVER_MARKED]
    marked.sort(key=lambda term: -len(term.heading))  # so that "bank conflict" wins over "bank"
    groups = [f"({_WORDINGS.get(term.anchor) or re.escape(term.heading) + '(?:e?s)?'})" for term in marked]
    return re.compile(f"{_NOT_AFTER_CODE}(?:{'|'.join(groups)}){_NOT_BEFORE_CODE}", re.IGNORECASE), marked


def terms_in(prose: str, names: Collection[str] = ()) -> Iterator[tuple[int, int, Section]]:
    """Yields the start, the end and the entry of each term in the prose. A word among the user's `names` is none."""
    pattern, marked = _any_term()
    for match in pattern.finditer(prose):
        if match.lastindex and match[0] not in names:
            yield match.start(), match.end(), marked[match.lastindex - 1]
