"""Ranks advice by running it on this machine. Nothing else about advice runs the user's code."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median

from layoutviz.engine.progress import begin
from layoutviz.errors import InputError
from layoutviz.llvm.isolated import DEFAULT_TIME_LIMIT
from layoutviz.study.advice.search import advise
from layoutviz.study.advice.suggestions import Advice, Measured, Suggestion
from layoutviz.study.inputs.optimisation import with_plain_loops
from layoutviz.study.native.contest import Contest, ResultsDiffer
from layoutviz.study.native.measure import Speedup
from layoutviz.study.native.stopwatch import TOOK_TURNS
from layoutviz.study.session import Evaluation, EvaluationJob

# The model may have misjudged a cure, so the best of those that it did not advise fill up this number.
_CANDIDATES = 12


def advise_by_clock(
    evaluation: Evaluation, started: float | None = None, time_limit: float = DEFAULT_TIME_LIMIT
) -> Advice:
    """Returns the cures that keep the results and run faster here, the fastest first.

    Advice that cannot be run stays, after the rest, and says why.
    """
    modelled = advise(evaluation, started, candidates=_CANDIDATES)
    hopefuls = [attempt for attempt in modelled.also_tried if attempt.patch or attempt.no_patch]
    if not (modelled.advice or hopefuls):
        return modelled
    try:
        contest = _contest(evaluation, time_limit)
    except InputError as error:
        return replace(modelled, measuring=[f"Nothing was measured: {error.cause}."])
    faster, unmeasured, rejected = list[Suggestion](), list[Suggestion](), list[Suggestion]()
    for candidate in [*modelled.advice, *hopefuls]:
        begin(evaluation.session.checkpoint, f"measuring {candidate.tried}")
        try:
            judged = replace(candidate, measured=_measured(candidate, contest))
        except ResultsDiffer as difference:
            rejected.append(Suggestion.declined(candidate.tried, f"It changes the results: {difference}."))
        except InputError as error:
            judged = replace(candidate, summary=f"{candidate.summary} It was not measured: {error.cause}.")
            (unmeasured if candidate in modelled.advice else rejected).append(judged)
        else:
            (faster if judged.measured and judged.measured.is_faster else rejected).append(judged)
    faster.sort(key=lambda cure: cure.measured_speedup or 0, reverse=True)
    notes = [f"Note: {text}." for text in dict.fromkeys(contest.stopwatch.notes)]
    return replace(
        modelled,
        advice=faster + unmeasured,
        also_tried=rejected + [attempt for attempt in modelled.also_tried if attempt not in hopefuls],
        measuring=[_how_ranked([*faster, *rejected]), *notes],
    )


def measure_cure(cure: Suggestion, evaluation: Evaluation) -> Measured:
    """Checks and times one piece of an evaluation's advice. Raises `InputError` if it cannot, or if that is wrong."""
    try:
        return _measured(cure, _contest(evaluation, DEFAULT_TIME_LIMIT))
    except ResultsDiffer as difference:
        raise InputError(f"it changes the results: {difference}") from None


def _contest(evaluation: Evaluation, time_limit: float) -> Contest:
    """Returns a contest for the code that the advice was found for."""
    typed = evaluation.settings
    advised = typed if typed.passes else with_plain_loops(typed)
    return Contest(evaluation.session.evaluate(replace(advised, budget=None)), typed, time_limit)


def _how_ranked(cures: list[Suggestion]) -> str:
    builds = list(dict.fromkeys(cure.measured.build for cure in cures if cure.measured))
    if not builds:
        return "Nothing was measured."
    ways = builds[0]
    if len(builds) > 1:
        tools = [build.partition(" at -O")[0] for build in builds]
        ways = f"{' or '.join(tools)},{builds[0].removeprefix(tools[0])}"
    return f"Ranked by the clock. Both sides were built {ways}."


def _measured(cure: Suggestion, contest: Contest) -> Measured:
    if any(change.is_for_source_only for change in cure.changes):
        raise InputError("no pass states its new layout, so its results cannot be compared with the old ones")
    timed = contest.run(cure.passes, cure.source_patch)
    before, after = timed.times
    speedup = Speedup.of(before, after)
    if contest.stopwatch.threads_took_turns and speedup.is_within_noise:
        raise InputError(TOOK_TURNS)
    return Measured(
        speedup=speedup.median,
        speedup_low=speedup.low,
        speedup_high=speedup.high,
        within_noise=speedup.is_within_noise,
        before_seconds=median(before),
        after_seconds=median(after),
        build=timed.build,
        timed="patch" if timed.timed_patch else "passes",
        checked="patch" if timed.checked_patch else "passes",
    )


@dataclass(frozen=True)
class AdviceByClockJob(EvaluationJob[Advice]):
    """Runs `advise_by_clock` in a worker."""

    work: Callable[[Evaluation], Advice] = advise_by_clock
