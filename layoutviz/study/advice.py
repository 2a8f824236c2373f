"""Asks each pass for settings worth trying, simulates them, and ranks them."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from layoutviz.errors import LayoutvizError
from layoutviz.plugin.context import Change
from layoutviz.plugin.discovery import plugins
from layoutviz.plugin.pipeline import PassRun, suggestions
from layoutviz.plugin.stage import Stage
from layoutviz.study.report import SCHEMA, change
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings
from layoutviz.units import format_size

_LEAST_GAIN = 0.005


@dataclass(frozen=True)
class Suggestion:
    passes: list[str]  # to append to the pipeline
    tried: str  # the settings that led to it
    summary: str
    gain: float  # the share of the cost that it saves
    extra_bytes: int
    misses: dict[str, list[int]]  # level: before, after
    changes: list[Change]

    @property
    def effect(self) -> str:
        moved = [
            f"{level} misses {change(*counts)}"
            for level, counts in self.misses.items()
            if abs(counts[1] - counts[0]) * 200 > counts[0]
        ]
        memory = f"{format_size(self.extra_bytes)} more memory" if self.extra_bytes > 0 else "no more memory"
        return "; ".join([f"cost {'−' if self.gain >= 0 else '+'}{abs(self.gain):.1%}", *moved, memory])

    @property
    def verdict(self) -> str:
        return f"{self.effect}. " * bool(self.gain) + self.summary

    def code(self, most: int) -> dict[str, list[str]]:
        """The changes to make, by language."""
        more = [f"… and {len(self.changes) - most} more"] * (len(self.changes) > most)
        shown = self.changes[:most]
        found = {"C": [c.c for c in shown], "NumPy": [c.numpy for c in shown], "IR": [c.ir for c in shown]}
        return {language: [*filter(None, lines), *more] for language, lines in found.items() if any(lines)}


@dataclass(frozen=True)
class Advice:
    advice: list[Suggestion]  # best first; empty when nothing helps
    also_tried: list[Suggestion]
    assumptions: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "exact": not self.assumptions, **asdict(self)}


@dataclass(frozen=True)
class AdviceJob:
    """For a worker. It answers with the advice, or with what stopped it."""

    settings: Settings

    def run(self, session: Session) -> Advice | str:
        try:
            return advise(session.evaluate(self.settings))
        except LayoutvizError as error:
            return str(error)

    def failed(self, message: str) -> str:
        return message


def advise(evaluation: Evaluation) -> Advice:
    """For the code as the evaluation's own passes leave it."""
    stage, found = evaluation.after, []
    for plugin in plugins() if stage.kernel else ():
        text = plugin.name
        try:
            for text in suggestions(plugin.name, stage):
                found.append(_suggestion(stage, evaluation.run(text, stage)))
        except LayoutvizError as error:  # one broken pass must not cost the others' advice
            found.append(Suggestion([], text, str(error), 0, 0, {}, []))
    found.sort(key=lambda each: (-round(each.gain / _LEAST_GAIN), each.extra_bytes))
    helpful = [each for each in found if each.gain >= _LEAST_GAIN]
    return Advice(helpful, [each for each in found if each not in helpful], evaluation.assumptions)


def _bytes(stage: Stage) -> int:
    assert stage.kernel
    return sum(placed.bytes + stage.kernel.setup(placed.name).gap for placed in stage.trace.objects)


def _suggestion(before: Stage, run: PassRun) -> Suggestion:
    after = run.stage
    said = [remark.message for remark in run.remarks if remark.kind == "applied"] or [r.message for r in run.remarks]
    levels = zip(before.counts(classify=False), after.counts(classify=False), strict=True)
    return Suggestion(
        [run.settled_text],
        run.text,
        " ".join(said[:3]) + f" And {len(said) - 3} more." * (len(said) > 3),
        1 - after.cost.total / before.cost.total if before.cost.total else 0,
        _bytes(after) - _bytes(before),
        {old.name: [before.scaled(old.misses), after.scaled(new.misses)] for old, new in levels},
        list(run.changes),
    )
