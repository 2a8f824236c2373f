"""Advice, for people."""

from __future__ import annotations

import shlex

from layoutviz.study.advice import Advice

_MOST_CHANGES = 10


def advice_text(result: Advice) -> str:
    if result.idle_loops:
        return result.idle_loops.message
    sections = [] if result.advice else [["Nothing that was tried helps."]]
    for rank, each in enumerate(result.advice, 1):
        lines = [f"{rank}. {each.tried}: {each.effect}", f"   {each.summary}"]
        lines.append("   " + shlex.join(word for text in each.passes for word in ("--pass", text)))
        for title, texts in each.code(_MOST_CHANGES).items():
            lines += [f"   {title * (not number):<7}{text}" for number, text in enumerate(texts)]
        sections.append(lines)
    tried = [f"  {each.tried}: {each.verdict}" for each in result.also_tried]
    sections += [["Also tried", *tried]] * bool(tried)
    sections += [["Assumptions", *(f"  {text}" for text in result.assumptions)]] * bool(result.assumptions)
    return "\n\n".join("\n".join(section) for section in sections)
