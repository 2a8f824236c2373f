"""Asks each pass for settings worth trying, simulates them, and ranks them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from layoutviz.engine.progress import begin
from layoutviz.errors import LayoutvizError, PluginError
from layoutviz.pipeline.context import Change, Remark
from layoutviz.pipeline.options import parse_pass_text
from layoutviz.pipeline.run import PassRun, suggestions
from layoutviz.pipeline.stage import Stage
from layoutviz.plugin.discovery import Failure
from layoutviz.study.causes import guessed_placement
from layoutviz.study.causes.idle_loops import IdleLoops, idle_loops
from layoutviz.study.reports.gpu_report import GPU_FIGURES, gpu_report
from layoutviz.study.reports.report import SCHEMA, change
from layoutviz.study.session import Evaluation, EvaluationJob
from layoutviz.units import format_size

_LEAST_GAIN = 0.005
_CLEAR_LEAD = 0.95
_MOST_REMARKS = 3
_NO_CODE = "A recorded trace has no code to rewrite. The findings still name its causes."
_NEEDS_THE_GUESS = "It helps only where the objects were guessed to lie, so it is not advised."
_OTHER_FIGURES = "These figures are for another plausible placement, since the guessed addresses would flatter it."


@dataclass(frozen=True)
class Suggestion:
    """One or two passes that were tried, and what came of it."""

    passes: list[str]  # to append to the pipeline
    tried: str  # the settings that led to it
    summary: str
    gain: float  # the share of the cost that it saves
    extra_bytes: int
    misses: dict[str, list[int]]  # level: before, after
    changes: list[Change]
    gpu: dict[str, list[int]] = field(default_factory=dict)  # figure: before, after

    @staticmethod
    def declined(tried: str, reason: str) -> Suggestion:
        return Suggestion([], tried, reason, gain=0, extra_bytes=0, misses={}, changes=[])

    @property
    def effect(self) -> str:
        figures = {name.replace("_", " "): counts for name, counts in self.gpu.items()}
        figures |= {f"{level} misses": counts for level, counts in self.misses.items()}
        moved = [f"{name} {change(old, new)}" for name, (old, new) in figures.items() if abs(new - old) * 200 > old]
        memory = f"{format_size(self.extra_bytes)} more memory" if self.extra_bytes > 0 else "no more memory"
        return "; ".join([f"cost {'−' if self.gain >= 0 else '+'}{abs(self.gain):.1%}", *moved, memory])

    @property
    def verdict(self) -> str:
        return f"{self.effect}. {self.summary}" if self.gain else self.summary

    def code(self, most: int) -> dict[str, list[str]]:
        """Returns the lines of the first `most` changes to make, by language."""
        shown, left_out = self.changes[:most], len(self.changes) - most
        texts_by_language = {
            "C": [edit.c for edit in shown],
            "NumPy": [edit.numpy for edit in shown],
            "IR": [edit.ir for edit in shown],
        }
        ending = [f"… and {left_out} more"] if left_out > 0 else []
        return {
            language: [line for text in texts for line in text.splitlines()] + ending
            for language, texts in texts_by_language.items()
            if any(texts)
        }


@dataclass(frozen=True)
class Advice:
    """The suggestions that help, and those that were tried in vain."""

    advice: list[Suggestion]  # best first; empty when nothing helps
    also_tried: list[Suggestion]
    assumptions: list[str]
    plugin_errors: list[Failure] = field(default_factory=list)
    idle_loops: IdleLoops | None = None  # if the loops never ran, so that nothing was tried

    def to_json(self) -> dict[str, Any]:
        return {"schema": SCHEMA, "exact": not self.assumptions, **asdict(self)}


def advise(evaluation: Evaluation) -> Advice:
    """Finds further passes that help the code as the evaluation's own passes leave it."""
    stage = evaluation.after
    idle = idle_loops(stage)
    if idle or stage.kernel is None:
        nothing = Suggestion.declined("the passes", idle.message if idle else _NO_CODE)
        return Advice([], [nothing], evaluation.assumptions, idle_loops=idle)
    begin(stage.checkpoint, "simulating the caches", 1)
    _ = stage.cost
    failures: list[Failure] = []
    tried = _try_each_pass(evaluation, [], failures)
    if first := _worth_a_second_pass(evaluation, tried):
        best_alone = max(suggestion.gain for suggestion in tried)
        pairs = _ranked(_try_each_pass(evaluation, [first], failures))
        if pairs and pairs[0].gain >= best_alone + _LEAST_GAIN:
            tried.append(pairs[0])
    tried, caveats = _confirmed(evaluation, tried)
    ranked = _ranked(tried)
    return Advice(
        advice=[suggestion for suggestion in ranked if _helps(suggestion)],
        also_tried=[suggestion for suggestion in ranked if not _helps(suggestion)],
        assumptions=[*caveats, *evaluation.assumptions],
        plugin_errors=list(dict.fromkeys([*evaluation.session.plugins.failures("pass"), *failures])),
    )


@dataclass(frozen=True)
class AdviceJob(EvaluationJob[Advice]):
    """Runs `advise` in a worker."""

    work: Callable[[Evaluation], Advice] = advise


def _helps(suggestion: Suggestion) -> bool:
    return suggestion.gain >= _LEAST_GAIN


def _try_each_pass(evaluation: Evaluation, first: list[PassRun], failures: list[Failure]) -> list[Suggestion]:
    """Tries what each pass suggests for the code as the `first` passes leave it. Broken passes go into `failures`."""
    stage = first[-1].stage if first else evaluation.after
    plugins, tried = evaluation.session.plugins, []
    for plugin in plugins.working("pass"):
        if any(run.name == plugin.name for run in first):
            continue
        text = plugin.name
        try:
            for text in suggestions(plugin.name, stage, plugins):
                run = evaluation.run(text, stage)
                tried.append(_suggestion(evaluation.after, [*first, run], run.stage))
        except PluginError as error:  # one broken pass must not cost the others' advice
            failures.append(Failure.of(plugin.name, error))
        except LayoutvizError as error:
            tried.append(Suggestion.declined(text, str(error)))
    return tried


def _confirmed(evaluation: Evaluation, tried: list[Suggestion]) -> tuple[list[Suggestion], list[str]]:
    """Returns the suggestions, less what they owe to guessed addresses, and the assumption to state if that is much."""
    stage = evaluation.after
    if not (guessed_placement.may_depend_on_guess(stage) and any(map(_helps, tried))):
        return tried, []
    begin(stage.checkpoint, "trying another placement", 1)
    other = guessed_placement.placed_otherwise(stage)
    invented_share = 1 - other.cost.total / stage.cost.total
    confirmed = []
    for suggestion in tried:
        is_doubtful = _helps(suggestion) and invented_share > suggestion.gain / 2
        confirmed.append(_judged_on(other, evaluation, suggestion) if is_doubtful else suggestion)
    caveat = guessed_placement.cost_caveat(stage, other)
    return confirmed, [caveat] if caveat else []


def _judged_on(other: Stage, evaluation: Evaluation, suggestion: Suggestion) -> Suggestion:
    """Judges a suggestion again on `other`, which is the evaluation's last stage under another placement."""
    runs = evaluation.run_in_turn(suggestion.passes, evaluation.after)
    there = _suggestion(other, runs, guessed_placement.placed_otherwise(runs[-1].stage))
    if there.gain >= suggestion.gain / 2:
        return suggestion
    if there.gain >= max(_LEAST_GAIN, suggestion.gain * guessed_placement.LEAST_SURVIVING_SHARE):
        return replace(there, tried=suggestion.tried, summary=f"{suggestion.summary} {_OTHER_FIGURES}")
    return Suggestion.declined(suggestion.tried, _NEEDS_THE_GUESS)


def _worth_a_second_pass(evaluation: Evaluation, tried: list[Suggestion]) -> PassRun | None:
    """Returns the run after which to try all the passes again, if any.

    On a GPU that is the best one, since pads and wide accesses interact. On a CPU it is one that would clearly lead,
    if its loads did not wait for stores 4 KiB away: a gap may cure that.
    """
    runs = [evaluation.run(suggestion.tried, evaluation.after) for suggestion in _ranked(tried) if _helps(suggestion)]
    if not runs:
        return None
    if evaluation.after.target.gpu:
        return runs[0]

    def cost_without_waits(run: PassRun) -> int:
        return run.stage.cost.misses + run.stage.counts(classify=False)[0].accesses

    leader, hopeful = runs[0], min(runs, key=cost_without_waits)
    if hopeful is leader or cost_without_waits(hopeful) > cost_without_waits(leader) * _CLEAR_LEAD:
        return None
    return hopeful


def _ranked(tried: list[Suggestion]) -> list[Suggestion]:
    """Puts the best first. Of nearly equal gains, the pass that was asked first leads, and then the smaller memory."""

    def pass_names(suggestion: Suggestion) -> list[str]:
        return [parse_pass_text(text)[0] for text in suggestion.passes]

    order_asked = [pass_names(suggestion) for suggestion in tried]
    waiting = sorted(tried, key=lambda suggestion: (order_asked.index(pass_names(suggestion)), suggestion.extra_bytes))
    ranked = []
    while waiting:
        best_gain = max(suggestion.gain for suggestion in waiting)
        ranked.append(next(suggestion for suggestion in waiting if suggestion.gain > best_gain - _LEAST_GAIN))
        waiting.remove(ranked[-1])
    return ranked


def _bytes(stage: Stage) -> int:
    assert stage.kernel
    return sum(placed.bytes + stage.kernel.setup(placed.name).gap for placed in stage.trace.objects)


def _suggestion(before: Stage, runs: list[PassRun], after: Stage) -> Suggestion:
    levels = zip(before.counts(classify=False), after.counts(classify=False), strict=True)
    return Suggestion(
        passes=[run.settled_text for run in runs],
        tried=", then ".join(run.text for run in runs),
        summary=_summary([remark for run in runs for remark in run.remarks]),
        gain=1 - after.cost.total / before.cost.total if before.cost.total else 0,
        extra_bytes=_bytes(after) - _bytes(before),
        misses={old.name: [before.scaled(old.misses), after.scaled(new.misses)] for old, new in levels},
        changes=[edit for run in runs for edit in run.changes],
        gpu=_gpu_figures(before, after) if before.target.gpu else {},
    )


def _summary(remarks: list[Remark]) -> str:
    """Says what the passes did, or why they did nothing."""
    shown = [remark for remark in remarks if remark.kind == "applied"] or remarks
    summary = " ".join(remark.message for remark in shown[:_MOST_REMARKS])
    return f"{summary} And {len(shown) - _MOST_REMARKS} more." if len(shown) > _MOST_REMARKS else summary


def _gpu_figures(before: Stage, after: Stage) -> dict[str, list[int]]:
    reports = [gpu_report(stage, None) for stage in (before, after)]
    return {name: [getattr(report, name) for report in reports] for name in GPU_FIGURES}
