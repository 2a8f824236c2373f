"""Writes `advise`'s answer for people: the best fix in full, the others in brief, and the next step."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING

from layoutviz.cli.patch_output import patch_lines
from layoutviz.cli.text import bullets, joined, section, wrapped
from layoutviz.study.reports.sampling import left_out_warning
from layoutviz.units import capitalised

if TYPE_CHECKING:
    from layoutviz.study.advice import Advice, Suggestion

_MOST_CHANGES = 10
_INDENT = "   "


def advice_text(result: Advice, next_steps: Sequence[str] = (), *, verbose: bool = False) -> str:
    """Returns the ranked fixes. Unless it is `verbose`, only the first comes with its patch."""
    if result.idle_loops:
        return "\n".join(wrapped(result.idle_loops.message))
    sections = [wrapped(left_out_warning(result.assumptions))]
    sections.append([line for sentence in result.measuring for line in wrapped(sentence)])
    if not result.advice:
        sections.append(["Nothing that was tried helps."])
    for rank, cure in enumerate(result.advice, 1):
        lines = [
            *wrapped(f"{cure.title}: {cure.speedups}", f"{rank}. "),
            _INDENT + shlex.join([*cure.pass_flags, *result.compiler_flags]),
            *wrapped(f"{capitalised(cure.side_effects)}.", _INDENT),
            *wrapped(cure.summary, _INDENT),
        ]
        if verbose or rank == 1:
            lines += _how_to_make(cure)
        sections.append(lines)
    is_whole = verbose or not result.advice
    sections += [
        section("Next", next_steps),
        section("Also tried", bullets([_attempt(attempt, is_whole) for attempt in result.also_tried])),
        section("This is an estimate, because", bullets(result.assumptions)),
    ]
    if len(result.advice) > 1 and not verbose:
        sections.append(["--verbose shows how to make each fix, and not only the first."])
    return joined(sections)


def _how_to_make(cure: Suggestion) -> list[str]:
    """Returns the patch, or else what to change by hand. Code is never wrapped."""
    if cure.source_patch:
        lines = [_INDENT + line for line in patch_lines(cure)]
    else:
        lines = [line for sentence in patch_lines(cure) for line in wrapped(sentence, _INDENT)]
    for language, texts in cure.code(_MOST_CHANGES).items():
        lines += [f"{_INDENT}{language if number == 0 else '':<7}{text}" for number, text in enumerate(texts)]
    return lines


def _attempt(attempt: Suggestion, is_whole: bool) -> str:
    """Says why something is not advised. In brief, that is its small gain, or the first sentence of its reason."""
    if is_whole:
        return f"{attempt.tried}: {attempt.verdict}"
    if attempt.gain or attempt.measured:
        return f"{attempt.tried}: {attempt.speedups}"
    first_sentence, has_more, _ = attempt.summary.partition(". ")
    return f"{attempt.tried}: {first_sentence}{'.' if has_more else ''}"
