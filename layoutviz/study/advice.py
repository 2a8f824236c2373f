"""Asks each pass for settings worth trying, simulates them, and ranks them."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from layoutviz.engine.progress import begin
from layoutviz.errors import LayoutvizError, PluginError
from layoutviz.pipeline.context import Change
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.pipeline.run import PassRun, suggestions
from layoutviz.pipeline.stage import Stage
from layoutviz.plugin.discovery import Failure
from layoutviz.study.causes import guessed_placement
from layoutviz.study.causes.idle_loops import IdleLoops, idle_loops
from layoutviz.study.reports.gpu_report import GPU_FIGURES, gpu_report
from layoutviz.study.reports.report import SCHEMA, change
from layoutviz.study.session import Evaluation, Session
from layoutviz.study.settings import Settings
from layoutviz.units import format_size

_LEAST_GAIN = 0.005
_CLEAR_LEAD = 0.95
_NO_CODE = "A recorded trace has no code to rewrite. The findings still name its causes."
_NEEDS_THE_GUESS = "It helps only where the objects were guessed to lie, so it is not advised."
_OTHER_FIGURES = "These figures are for another plausible placement, since the guessed addresses would flatter it."


@dataclass(frozen=True)
class Suggestion:
    passes: list[str]  # to append to the pipeline
    tried: str  # the settings that led to it
    summary: str
    gain: float  # the share of the cost that it saves
    extra_bytes: int
    misses: dict[str, list[int]]  # level: before, after
    changes: list[Change]
    gpu: dict[str, list[int]] = field(default_factory=dict)  # figure: before, after

    @property
    def effect(self) -> str:
        figures = {name.replace("_", " "): counts for name, counts in self.gpu.items()}
        figures |= {f"{level} misses": counts for level, counts in self.misses.items()}
        moved = [f"{name} {change(old, new)}" for name, (old, new) in figures.items() if abs(new - old) * 200 > old]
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
        return {
            language: [*(line for text in texts for line in text.splitlines()), *more]
            for language, texts in found.items()
            if any(texts)
        }


@dataclass(frozen=True)
class Advice:
    advice: list[Suggestion]  # best first; empty when nothing helps
    also_tried: list[Suggestion]
    assumptions: list[str]
    plugin_errors: list[Failure] = field(default_factory=list)
    idle_loops: IdleLoops | None = None  # if the loops never ran, so that nothing was tried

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
    stage = evaluation.after
    idle = idle_loops(stage)
    if idle or stage.kernel is None:
        nothing = Suggestion([], "the passes", idle.message if idle else _NO_CODE, 0, 0, {}, [])
        return Advice([], [nothing], evaluation.assumptions, idle_loops=idle)
    begin(stage.checkpoint, "simulating the caches", 1)
    _ = stage.cost
    failures: list[Failure] = []
    found = _tried(evaluation, stage, [], failures)
    if first := _worth_a_second_pass(evaluation, found):
        enough = max(each.gain for each in found) + _LEAST_GAIN
        found += [pair for pair in _ranked(_tried(evaluation, stage, [first], failures))[:1] if pair.gain >= enough]
    found, caveats = _confirmed(evaluation, found)
    found = _ranked(found)
    helpful = [each for each in found if each.gain >= _LEAST_GAIN]
    errors = list(dict.fromkeys([*evaluation.session.plugins.failures("pass"), *failures]))
    return Advice(helpful, [each for each in found if each not in helpful], [*caveats, *evaluation.assumptions], errors)


def _confirmed(evaluation: Evaluation, found: list[Suggestion]) -> tuple[list[Suggestion], list[str]]:
    """The suggestions, less what they owe to guessed addresses, and the assumption to state if that is much."""
    stage = evaluation.after
    if not (guessed_placement.may_depend_on_guess(stage) and any(each.gain >= _LEAST_GAIN for each in found)):
        return found, []
    begin(stage.checkpoint, "trying another placement", 1)
    other = guessed_placement.placed_otherwise(stage)
    invented_share = 1 - other.cost.total / stage.cost.total
    confirmed = []
    for suggestion in found:
        is_doubtful = suggestion.gain >= _LEAST_GAIN and invented_share > suggestion.gain / 2
        confirmed.append(_judged_on(other, evaluation, suggestion) if is_doubtful else suggestion)
    caveat = guessed_placement.cost_caveat(stage, other)
    return confirmed, [caveat] if caveat else []


def _judged_on(other: Stage, evaluation: Evaluation, suggestion: Suggestion) -> Suggestion:
    """`other` is the evaluation's last stage under the other placement."""
    runs: list[PassRun] = []
    for text in suggestion.passes:
        runs.append(evaluation.run(text, runs[-1].stage if runs else evaluation.after))
    there = _suggestion(other, runs, guessed_placement.placed_otherwise(runs[-1].stage))
    if there.gain >= suggestion.gain / 2:
        return suggestion
    if there.gain >= max(_LEAST_GAIN, suggestion.gain * guessed_placement.LEAST_SURVIVING_SHARE):
        return replace(there, tried=suggestion.tried, summary=f"{suggestion.summary} {_OTHER_FIGURES}")
    return Suggestion([], suggestion.tried, _NEEDS_THE_GUESS, 0, 0, {}, [])


def _worth_a_second_pass(evaluation: Evaluation, found: list[Suggestion]) -> PassRun | None:
    """On a GPU the best, as pads and wide accesses interact. On a CPU one that aliased loads keep from the lead."""
    before = evaluation.after
    runs = [evaluation.run(each.tried, before) for each in _ranked(found) if each.gain >= _LEAST_GAIN]
    if before.target.gpu or not runs:
        return next(iter(runs), None)

    def without_waits(run: PassRun) -> int:
        return run.stage.cost.misses + run.stage.counts(classify=False)[0].accesses

    hopeful = min(runs, key=without_waits)
    return None if hopeful is runs[0] or without_waits(hopeful) > without_waits(runs[0]) * _CLEAR_LEAD else hopeful


def _ranked(found: list[Suggestion]) -> list[Suggestion]:
    """Of nearly equal gains, the pass that was asked first leads, and then the smaller memory."""
    names = [[parse_pass_text(text)[0] for text in each.passes] for each in found]
    left, ranked = sorted(found, key=lambda each: (names.index(names[found.index(each)]), each.extra_bytes)), []
    while left:
        best = max(each.gain for each in left)
        ranked.append(next(each for each in left if each.gain > best - _LEAST_GAIN))
        left.remove(ranked[-1])
    return ranked


def _tried(evaluation: Evaluation, before: Stage, first: list[PassRun], failures: list[Failure]) -> list[Suggestion]:
    """Each pass's suggestions for the code as `first` leaves it."""
    stage, found = first[-1].stage if first else before, []
    done = {parse_pass_text(run.text)[0] for run in first}
    plugins = evaluation.session.plugins
    for name in (plugin.name for plugin in plugins.working("pass") if plugin.name not in done):
        text = name
        try:
            for text in suggestions(name, stage, plugins):
                run = evaluation.run(text, stage)
                found.append(_suggestion(before, [*first, run], run.stage))
        except PluginError as error:  # one broken pass must not cost the others' advice
            failures.append(Failure.of(name, error))
        except LayoutvizError as error:
            found.append(Suggestion([], text, str(error), 0, 0, {}, []))
    return found


def _bytes(stage: Stage) -> int:
    assert stage.kernel
    return sum(placed.bytes + stage.kernel.setup(placed.name).gap for placed in stage.trace.objects)


def _suggestion(before: Stage, runs: list[PassRun], after: Stage) -> Suggestion:
    remarks = [remark for run in runs for remark in run.remarks]
    said = [remark.message for remark in remarks if remark.kind == "applied"] or [each.message for each in remarks]
    levels = zip(before.counts(classify=False), after.counts(classify=False), strict=True)
    return Suggestion(
        [run.settled_text for run in runs],
        ", then ".join(run.text for run in runs),
        " ".join(said[:3]) + f" And {len(said) - 3} more." * (len(said) > 3),
        1 - after.cost.total / before.cost.total if before.cost.total else 0,
        _bytes(after) - _bytes(before),
        {old.name: [before.scaled(old.misses), after.scaled(new.misses)] for old, new in levels},
        [each for run in runs for each in run.changes],
        _gpu_figures(before, after),
    )


def _gpu_figures(before: Stage, after: Stage) -> dict[str, list[int]]:
    reports = [gpu_report(stage, None) for stage in (before, after)]
    return {name: [getattr(report, name) for report in reports] for name in GPU_FIGURES if before.target.gpu}
