"""Asks each pass for settings worth trying, ranks them, and confirms the best.

A short run is simulated whole from the start. For a long one the passes search on a small sample, and only the fixes
that will be shown are simulated again: exactly if the time allows, or else on a larger sample.
"""

from __future__ import annotations

import math
import multiprocessing
import os
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from layoutviz.engine.parallel import as_finished
from layoutviz.engine.progress import begin
from layoutviz.errors import LayoutvizError, PluginError
from layoutviz.pipeline.context import Context, input_of
from layoutviz.pipeline.run import PassRun, is_left_to_compiler, suggestions
from layoutviz.pipeline.stage import Stage
from layoutviz.plugin.discovery import Failure
from layoutviz.study.advice import effort
from layoutviz.study.advice.early import BestSoFar
from layoutviz.study.advice.patching import (
    judged_by_patch,
    stage_of_patch,
    suggestion_with_patch,
    with_a_patch_first,
    without_repeated_patches,
)
from layoutviz.study.advice.suggestions import Advice, Suggestion
from layoutviz.study.advice.trials import Figures, Trial, left_to_compiler, ranked, worth_measuring
from layoutviz.study.causes import guessed_placement
from layoutviz.study.causes.idle_loops import idle_loops
from layoutviz.study.inputs.optimisation import with_plain_loops
from layoutviz.study.reports.sampling import left_out_first
from layoutviz.study.session import Evaluation, EvaluationJob, Session
from layoutviz.transform.layouts.attempt import with_calls_inlined

Answer = TypeVar("Answer")
_NICENESS = 10
_MOSTLY_CORE = 0.8
_MOST_CONFIRMED = 4
_MOST_RIVALS = 6
_FIRSTS_FOR_THE_CLOCK = 2  # passes after which others are tried
_WORTH_SHOWING_EARLY = 500_000  # accesses
_LEAST_SHARE_OF_BEST = 0.1  # a fix that gains less than this share of the best one's gain is not confirmed
_LEAST_SECONDS = 2  # of searching, whatever the budget, while nothing has been found that helps
_SECONDS_TO_ANSWER = 0.2  # and to exit
_NO_CODE = "A recorded trace has no code to rewrite. The findings still name its causes."
_NEEDS_THE_GUESS = "It helps only at the addresses that were guessed for the arrays, so it is not advised."
_NO_TIME = "The budget ran out before it had finished."
_NO_TIME_TO_PATCH = "There is no patch, since the budget ran out."
_UNFINISHED = "the budget ran out before all had been tried and confirmed, so a larger one may give better advice"


def advise(evaluation: Evaluation, started: float | None = None, *, candidates: int = 0) -> Advice:
    """Finds further passes that help the code as the evaluation's own passes leave it.

    Where that takes long, the session's `show_early` gets each suggestion that is the best so far.
    A budget counts from `started`, which is a reading of `time.monotonic`, or else from now.
    The best of what was tried in vain get patches too, until there are so many `candidates` for measuring.
    """
    settings = evaluation.settings
    plain = settings if settings.passes else with_plain_loops(settings)  # the user's passes are for the user's level
    evaluation = evaluation if plain is settings else evaluation.session.evaluate(plain)
    found = _Search(evaluation, time.monotonic() if started is None else started).run(candidates)
    return replace(found, compiler_flags=list(plain.compiler_flags[len(settings.compiler_flags) :]))


@dataclass(frozen=True)
class AdviceJob(EvaluationJob[Advice]):
    """Runs `advise` in a worker of its own, which gives way to the work that the user is waiting for."""

    work: Callable[[Evaluation], Advice] = advise

    def run(self, session: Session) -> Advice | str:
        if hasattr(os, "nice") and multiprocessing.parent_process():
            os.nice(_NICENESS)
        return super().run(session)


class _OutOfTime(BaseException):
    """Ends the wait for other processes once the budget is spent."""


@dataclass
class _PassResults:
    """What came of all that one pass suggested."""

    trials: list[Trial] = field(default_factory=list)
    declined: list[Suggestion] = field(default_factory=list)
    failure: Failure | None = None


class _Search:
    """One search for advice."""

    def __init__(self, evaluation: Evaluation, started: float) -> None:
        self._settings, self._session = evaluation.settings, evaluation.session
        self._deadline = started + (self._settings.budget or math.inf) - _SECONDS_TO_ANSWER
        self._last_deadline = max(self._deadline, time.monotonic() + _LEAST_SECONDS)
        self._ranking = effort.for_ranking(evaluation)
        self._stage = self._ranking.after
        self._best_so_far = BestSoFar(self._session.show_early)
        self._has_advice = False
        self._declined: list[Suggestion] = []
        self._failures: list[Failure] = []
        self._caveats: list[str] = []

    def run(self, candidates: int) -> Advice:
        stage = self._stage
        idle = idle_loops(stage)
        if idle or stage.kernel is None:
            nothing = Suggestion.declined("the passes", idle.message if idle else _NO_CODE)
            return Advice([], [nothing], self._ranking.assumptions, idle_loops=idle)
        begin(stage.checkpoint, "simulating the caches", 1)
        figures = Figures.of(stage)
        unchanged = Trial(figures, figures)
        singles = self._try_each_pass(unchanged)
        pairs = self._pairs(singles, for_the_clock=candidates > 0)
        trials = self._without_what_needs_the_guess([*singles, *_better_pair(pairs, singles)])
        shown = [trial for trial in ranked(trials) if trial.helps]
        if self._is_sampled:
            shown = _leaders(shown)
        others = [trial for trial in ranked(trials) if trial not in shown]
        if self._is_sampled:
            confirmed = ranked(self._confirmed(sorted(shown, key=trials.index)))
            shown = [trial for trial in confirmed if trial.helps]
            others = [trial for trial in confirmed if not trial.helps] + others
        hopefuls = []
        if candidates:
            unadvised = [*others, *pairs, *self._runners_up(unchanged, [*singles, *pairs])]
            hopefuls = worth_measuring(unadvised, shown)[: max(candidates - len(shown), 0)]
        others = [trial for trial in others if trial not in hopefuls]
        suggested = self._with_patches([*shown, *hopefuls])
        sampling = next((trial.before.assumptions or trial.after.assumptions for trial in shown), figures.assumptions)
        inputs = [text for text in self._ranking.assumed_inputs if text not in figures.assumptions]
        return Advice(
            advice=with_a_patch_first(without_repeated_patches(suggested[: len(shown)])),
            also_tried=suggested[len(shown) :] + [trial.suggestion() for trial in others] + self._declined,
            assumptions=left_out_first(dict.fromkeys([*self._caveats, *sampling, *inputs])),
            plugin_errors=list(dict.fromkeys([*self._session.plugins.failures("pass"), *self._failures])),
        )

    @property
    def _is_sampled(self) -> bool:
        return self._ranking.settings.budget is not None

    def _stage_before(self, trial: Trial) -> Stage:
        return _inlined(self._stage) if trial.is_inlined else self._stage

    def _stage_after(self, trial: Trial) -> Stage:
        if trial.patch:
            return stage_of_patch(trial.patch, self._ranking)
        return self._stage_after_passes(trial)

    def _stage_after_passes(self, trial: Trial) -> Stage:
        runs = self._ranking.run_in_turn(trial.passes, self._stage)
        return runs[-1].stage if runs else self._stage

    # Sharing the cores and the time

    def _as_finished(self, task: str, works: Sequence[Callable[[], Answer]]) -> Iterator[tuple[int, Answer]]:
        """Yields the number and the answer of each work that ends within the budget."""
        begin(self._session.checkpoint, task)
        try:
            yield from as_finished(self._check_time, works)
        except _OutOfTime:
            self._caveats.append(_UNFINISHED)

    def _check_time(self) -> None:
        self._session.checkpoint()
        if time.monotonic() > (self._deadline if self._has_advice else self._last_deadline):
            raise _OutOfTime

    # Ranking

    def _try_each_pass(self, first: Trial, only: set[str] | None = None) -> list[Trial]:
        """Tries what each pass suggests for the code as the `first` trial leaves it."""
        names = [plugin.name for plugin in self._session.plugins.working("pass") if plugin.name not in first.pass_names]
        names = [name for name in names if only is None or name in only]
        stage = self._stage_after_passes(first)
        with suppress(LayoutvizError):  # the passes that need the shapes will say what is wrong
            _ = stage.arrays  # found here, once for all the processes
        works = [partial(self._try_pass, name, first, stage) for name in names]
        results: dict[str, _PassResults] = {}
        for number, result in self._as_finished("trying the passes", works):
            results[names[number]] = result
            self._note_progress(result.trials)
        trials = []
        for name in names:
            result = results.get(name, _PassResults(declined=[Suggestion.declined(name, _NO_TIME)]))
            trials += result.trials
            if not first.passes:
                self._declined += result.declined
            if result.failure:
                self._failures.append(result.failure)
        return trials

    def _try_pass(self, name: str, first: Trial, stage: Stage) -> _PassResults:
        results, text = _PassResults(), name
        try:
            is_redundant = is_left_to_compiler(name, stage, self._session.plugins)
            if is_redundant and first.passes:
                return results
            for text in suggestions(name, stage, self._session.plugins):
                run = self._ranking.run(text, stage, on_priced=partial(self._note_price, first, stage))
                if is_redundant:
                    results.declined.append(left_to_compiler(run))
                else:
                    trial = self._as_baseline(first, run, stage).followed_by(run)
                    is_changed = run.changes and trial.needs_source
                    results.trials.append(judged_by_patch(trial, self._ranking) if is_changed else trial)
        except PluginError as error:  # one broken pass must not cost the others' advice
            results.failure = Failure.of(name, error)
        except LayoutvizError as error:
            results.declined.append(Suggestion.declined(text, str(error)))
        return results

    def _as_baseline(self, trial: Trial, run: PassRun, given: Stage) -> Trial:
        """Returns the trial that the run is to follow. Calls that the pass has inlined must not count as its gain."""
        if run.described is given or given.target.gpu or run.described is not _inlined(given):
            return trial
        return replace(trial, before=Figures.of(_inlined(self._stage)), is_inlined=True)

    @property
    def _takes_long(self) -> bool:
        return self._is_sampled or self._stage.trace.length > _WORTH_SHOWING_EARLY

    def _note_progress(self, trials: list[Trial]) -> None:
        if best := next((trial for trial in ranked(trials) if trial.helps), None):
            self._has_advice = True
            if self._takes_long:
                self._best_so_far.offer(best)

    def _note_price(self, first: Trial, stage: Stage, text: str, cycles: int) -> None:
        """Shows the first setting that helps, in the middle of a pass's search."""
        would_help = first.with_figures(first.before, replace(first.before, cost=cycles)).helps
        if would_help and self._takes_long and not self._best_so_far.has_shown_any:
            self._best_so_far.offer(self._followed_by(first, text, stage))

    def _followed_by(self, first: Trial, text: str, stage: Stage) -> Trial:
        run = self._ranking.run(text, stage)
        return self._as_baseline(first, run, stage).followed_by(run)

    def _pairs(self, singles: list[Trial], *, for_the_clock: bool) -> list[Trial]:
        """Tries further passes after the best one; for the clock, also after the best that is another pass."""
        firsts: dict[str, Trial] = {}
        for trial in ranked(singles):
            if trial.helps and _UNFINISHED not in self._caveats:
                firsts.setdefault(trial.pass_names[0], trial)
        most_firsts = _FIRSTS_FOR_THE_CLOCK if for_the_clock else 1
        pairs = []
        for first in list(firsts.values())[:most_firsts]:
            names = _worth_trying_after(first, singles)
            if names and for_the_clock:
                names.add("huge-pages")
            pairs += self._try_each_pass(first, names)
        return pairs

    def _runners_up(self, unchanged: Trial, trials: list[Trial]) -> list[Trial]:
        """Returns trials of the best settings that the passes' searches have priced."""
        works = [
            partial(self._rival, unchanged, trial, text) for trial in trials for text in trial.rivals[:_MOST_RIVALS]
        ]
        rivals = dict(self._as_finished("trying the runners-up", works))
        return [rivals[number] for number in sorted(rivals)]

    def _rival(self, unchanged: Trial, trial: Trial, text: str) -> Trial:
        """Returns the trial with other settings for its last pass, or `unchanged` if those fail."""
        rival = unchanged
        try:
            for each in (*trial.passes[:-1], text):
                rival = self._followed_by(rival, each, self._stage_after_passes(rival))
        except LayoutvizError:
            return unchanged
        return rival

    def _with_patches(self, trials: list[Trial]) -> list[Suggestion]:
        works = [partial(suggestion_with_patch, trial, self._ranking) for trial in trials]
        patched = dict(self._as_finished("writing the patches", works))
        unpatched = [replace(trial.suggestion(), no_patch=_NO_TIME_TO_PATCH) for trial in trials]
        return [patched.get(number, suggestion) for number, suggestion in enumerate(unpatched)]

    # Guessed addresses

    def _without_what_needs_the_guess(self, trials: list[Trial]) -> list[Trial]:
        """Returns the trials, less what they owe to guessed addresses. If that is much, it notes a caveat."""
        stage = self._stage
        if not (guessed_placement.may_depend_on_guess(stage) and any(trial.helps for trial in trials)):
            return trials
        begin(stage.checkpoint, "trying another placement", 1)
        other = guessed_placement.placed_otherwise(stage)
        if caveat := guessed_placement.cost_caveat(stage, other):
            self._caveats.append(caveat)
        invented_share = 1 - other.time.cycles / stage.time.cycles
        kept = []
        for trial in trials:
            is_doubtful = trial.helps and invented_share > trial.gain / 2
            if judged := self._judged_on(other, trial) if is_doubtful else trial:
                kept.append(judged)
            else:
                self._declined.append(Suggestion.declined(trial.tried, _NEEDS_THE_GUESS))
        return kept

    def _judged_on(self, other: Stage, trial: Trial) -> Trial | None:
        """Judges a trial again on `other`, the input under another placement. None: it does not help there."""
        before = guessed_placement.placed_otherwise(self._stage_before(trial)) if trial.is_inlined else other
        after = guessed_placement.placed_otherwise(self._stage_after(trial))
        there = trial.with_figures(Figures.of(before), Figures.of(after))
        if there.gain >= trial.gain / 2:
            return trial
        if there.helps and there.gain >= trial.gain * guessed_placement.LEAST_SURVIVING_SHARE:
            return replace(there, is_placed_otherwise=True)
        return None

    # Confirming

    def _confirmed(self, trials: list[Trial]) -> list[Trial]:
        """Returns the trials with closer figures, as far as the budget allows."""
        works = {}
        for trial in trials:  # most have the same "before"
            works[_before_key(trial)] = partial(self._closer_figures, trial, self._stage_before)
        for trial in trials:
            works[_after_key(trial)] = partial(self._closer_figures, trial, self._stage_after)
        keys, finished = list(works), self._as_finished("confirming the best", list(works.values()))
        closer = {keys[number]: figures for number, figures in finished}
        confirmed = []
        for trial in trials:
            before, after = closer.get(_before_key(trial)), closer.get(_after_key(trial))
            confirmed.append(trial.with_figures(before, after) if before and after else trial)
        return confirmed

    def _closer_figures(self, trial: Trial, side: Callable[[Trial], Stage]) -> Figures:
        stage = effort.for_confirming(side(trial), self._stage, self._settings)
        return Figures.of(guessed_placement.placed_otherwise(stage) if trial.is_placed_otherwise else stage)


def _inlined(stage: Stage) -> Stage:
    return input_of(with_calls_inlined(Context(stage, "")))


def _before_key(trial: Trial) -> Hashable:
    return "before", trial.is_inlined, trial.is_placed_otherwise


def _after_key(trial: Trial) -> Hashable:
    return "after", trial.passes, trial.is_placed_otherwise


def _better_pair(pairs: list[Trial], singles: list[Trial]) -> list[Trial]:
    """Returns the best trial of two passes, if it clearly beats all the single ones."""
    if not pairs:
        return []
    pair, single = ranked(pairs)[0], max(singles, key=lambda trial: trial.gain)
    return [pair] if pair.gain >= single.gain + single.least_lead else []


def _leaders(best_first: list[Trial]) -> list[Trial]:
    """Returns the trials that are worth the time of confirming them."""
    return [trial for trial in best_first[:_MOST_CONFIRMED] if trial.gain >= best_first[0].gain * _LEAST_SHARE_OF_BEST]


def _worth_trying_after(first: Trial, trials: list[Trial]) -> set[str] | None:
    """Returns the names of the passes to try after the best one, or None for all.

    On a GPU that is all of them, since pads and wide accesses interact, but after a swizzle not padding: it cures the
    same conflicts. On a CPU it is those that help by themselves, and padding if the misses still take time: new loops
    make new conflicts.
    """
    if first.before.gpu:
        tried = {name for trial in trials for name in trial.pass_names}
        return tried - {"padding"} if first.pass_names == ["swizzle"] else None
    names = {name for trial in trials if trial.helps for name in trial.pass_names}
    return names | {"padding"} if first.after.core_share < _MOSTLY_CORE else names
