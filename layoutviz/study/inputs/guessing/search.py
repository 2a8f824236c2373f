"""Tries guesses until the code passes its own checks and does a fair amount of work.

Each try is a short, sampled run, which is the same whatever the user's budget. Only the winner is traced in full.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.survey.record import RunRecord
from layoutviz.engine.trace.survey.surveyor import GuessNeeded
from layoutviz.errors import EndlessError, InputError
from layoutviz.ir.instructions import Instruction
from layoutviz.pipeline.stage import Stage
from layoutviz.study.inputs.guessing.deciders import Deciders
from layoutviz.study.inputs.guessing.defaults import Defaults
from layoutviz.study.inputs.guessing.executions import TRIVIAL_ACCESSES
from layoutviz.study.inputs.guessing.repairs import Repairs
from layoutviz.study.inputs.guessing.skips import skip_in
from layoutviz.study.inputs.guessing.stops import stop_in
from layoutviz.study.inputs.launches import sampled

_TRIAL_SAMPLE = 60_000  # that of the window's preview, which thus needs no second run
_MOST_ATTEMPTS = 40
_MOST_REPAIRS = 80  # tries in all
# Each try prepares the code anew, so large code gets fewer: this many divided by its instructions, but at least 8.
_INSTRUCTIONS_TRIED, _FEWEST_TRIES = 150_000, 8
_MOST_REPAIRS_IN_A_ROW = 16
_MOST_ACCESSES = 80_000_000
# Deep loops start at a small size. It is raised if the run is short, as when the loops walk tiles of two dimensions.
_SMALL_SIZE, _FEWEST_AT_A_SMALL_SIZE, _FEWEST_ACCESSES = 64, 50_000, 1_000


@dataclass(eq=False)
class _Trial:
    """One run with one set of guesses."""

    kernel: Kernel
    stage: Stage | None = None  # if it came to its end
    error: InputError | None = None

    @property
    def record(self) -> RunRecord | None:
        if self.stage:
            return self.stage.trace.record
        return self.error.record if self.error else None

    @property
    def length(self) -> int:
        return self.record.length if self.record else 0

    @cached_property
    def obstacle(self) -> tuple[Instruction, Deciders] | None:
        """The instruction that failed or the branch that skipped the work, with the inputs that decided it."""
        if self.stage:
            skip = skip_in(self.stage.trace.record)
            return (skip.branch, skip.deciders) if skip else None
        stop = stop_in(self.error) if self.error else None
        return (stop.instruction, stop.deciders) if stop else None

    @property
    def works(self) -> bool:
        return self.stage is not None and self.obstacle is None

    @property
    def rests_on_guesses(self) -> bool:
        """Whether other defaults might end differently. Made-up data follows the size too."""
        record = self.record
        if record is None:
            return False
        is_launch_guessed = bool(self.kernel.launch and self.kernel.launch.is_guessed)
        may_fail_otherwise = is_launch_guessed or bool(record.invented_data or record.assumed_results)
        return bool(record.guessed_numbers) or (self.error is not None and may_fail_otherwise)

    @property
    def is_skipped_by_data(self) -> bool:
        """Whether it skipped its work for a reason that no number has a part in, such as a file's signature."""
        if not (self.stage and self.obstacle) or self.kernel.launch:
            return False
        deciders = self.obstacle[1]
        return deciders.reads_made_up_data and not any(found.value for found in deciders.inputs.values())

    def has_passed(self, earlier: _Trial) -> bool:
        """Tells whether this run reached the obstacle of an earlier one, and was not stopped by it."""
        if not (self.record and self.obstacle and earlier.obstacle):
            return self.works
        place = earlier.obstacle[0]
        return self.obstacle[0] is not place and self.record.block_counts[place.block] > 0


class Search:
    """The search for one kernel's guesses. `attempts` gives its kernels before any repair, with ever smaller sizes."""

    def __init__(
        self, untraced: Stage, defaults: Defaults | None, attempts: Callable[[], Iterator[Kernel]], *, all_groups: bool
    ) -> None:
        assert untraced.kernel
        self._untraced, self._given = untraced, untraced.kernel
        self._defaults, self._attempts = defaults, attempts
        self._all_groups = all_groups
        self._is_sampling = bool(defaults and defaults.has_guesses and not self._given.launch)
        functions = self._given.module.reachable_from(self._given.function)
        instructions = sum(len(block.instructions) for function in functions for block in function.blocks)
        self._affordable = max(_INSTRUCTIONS_TRIED // instructions, _FEWEST_TRIES)
        self._repairs_left = min(_MOST_REPAIRS, self._affordable)

    def run(self) -> Stage:
        """Returns the best stage, traced, or raises the error of the run that got furthest with the first size."""
        if self._is_sampling and self._given.function.name == "main" and (stage := self._without_guesses()):
            return stage
        best = self._best()
        if self._is_sampling and self._given.sample != _TRIAL_SAMPLE:
            self._is_sampling = False
            seemed_to_end, best = best.stage is not None, self._try(best.kernel)
            if best.error and seemed_to_end and not isinstance(best.error, EndlessError):
                self._repairs_left = min(_MOST_REPAIRS, self._affordable)
                best = self._best()  # it failed in an iteration that the samples jumped over
        if best.error:
            raise best.error
        assert best.stage
        return best.stage

    def _without_guesses(self) -> Stage | None:
        """Returns the stage of a program that makes all its own data, which needs no trials; None for any other."""
        hints = self._given.hints
        self._is_sampling, hints.must_not_guess = False, True
        try:
            return self._try(next(self._attempts())).stage
        except GuessNeeded:
            return None
        finally:
            self._is_sampling, hints.must_not_guess = True, False

    def _best(self) -> _Trial:
        trials: list[_Trial] = []
        for kernel in islice(self._attempts(), min(_MOST_ATTEMPTS, self._affordable)):
            trial = self._repaired(self._try(kernel))
            if trial.works and not trials:
                trial = self._grown(trial)
            if trial.stage and (trial.length >= TRIVIAL_ACCESSES or not trial.rests_on_guesses):
                return self._shrunk(trial)
            trials.append(trial)
            is_hopeless = isinstance(trial.error, EndlessError) and (len(trials) > 2 or not self._is_sampling)
            if is_hopeless or trial.is_skipped_by_data or not trial.rests_on_guesses:
                break
        ended = [trial for trial in trials if trial.stage]
        return max(ended, key=lambda trial: (trial.works, trial.length)) if ended else trials[0]

    def _try(self, kernel: Kernel) -> _Trial:
        run = replace(kernel, sample=_TRIAL_SAMPLE) if self._is_sampling else kernel
        untraced = self._untraced
        try:
            if not self._all_groups:
                run = sampled(run, untraced.checkpoint)
            stage = untraced
            if run is not self._given:
                stage = Stage(run, untraced.given_target, untraced.checkpoint, untraced.whole_program)
            stage.trace  # noqa: B018 (this runs the code)
        except InputError as error:
            return _Trial(kernel, error=error)
        return _Trial(kernel, stage)

    def _repaired(self, trial: _Trial, earlier: tuple[_Trial, ...] = ()) -> _Trial:
        """Returns a trial that works, if changing guesses gets past each obstacle in turn; else the furthest failure.

        A program's command line is not guessed at, so `main` is left as it is.
        """
        is_program = trial.kernel.function.name == "main"
        if not (trial.obstacle and self._defaults) or is_program or len(earlier) >= _MOST_REPAIRS_IN_A_ROW:
            return trial
        best, tried = trial, [_guesses(other.kernel) for other in earlier]
        repairs = Repairs(*trial.obstacle, self._defaults)
        for kernel in repairs.kernels(trial.kernel, has_failed=trial.error is not None):
            if self._repairs_left <= 0:
                break
            if _guesses(kernel) in tried:
                continue
            self._repairs_left -= 1
            changed = self._try(kernel)
            if changed.has_passed(trial):
                changed = self._repaired(changed, (*earlier, trial))
                if changed.works and changed.length >= TRIVIAL_ACCESSES:
                    return changed
                is_first_progress = best is trial and bool(trial.error) == bool(changed.error)
                if not best.works and (changed.works or is_first_progress):
                    best = changed
        return best

    def _at_size(self, size: int) -> _Trial:
        assert self._defaults
        self._repairs_left = min(_MOST_REPAIRS, self._affordable)
        return self._repaired(self._try(self._defaults.kernel_at(size, {})))

    def _may_resize(self, trial: _Trial) -> bool:
        return bool(self._defaults) and not trial.kernel.launch and trial.works and trial.rests_on_guesses

    def _grown(self, trial: _Trial) -> _Trial:
        """Returns a trial with a larger size, if this one is short and no size was given."""
        if not self._may_resize(trial) or self._defaults is None or self._defaults.has_given_sizes:
            return trial
        fewest = _FEWEST_AT_A_SMALL_SIZE if trial.kernel.default_size < _SMALL_SIZE else _FEWEST_ACCESSES
        while trial.length < fewest and trial.kernel.default_size < self._defaults.largest_size:
            factor = 4 if trial.length < fewest // 16 else 2
            larger = self._at_size(min(factor * trial.kernel.default_size, self._defaults.largest_size))
            if not (larger.works and 1.5 * trial.length < larger.length <= _MOST_ACCESSES):
                break
            trial = larger
        return trial

    def _shrunk(self, trial: _Trial) -> _Trial:
        """Returns a trial with a smaller size, if this one would take long and that helps."""
        while self._may_resize(trial) and trial.length > _MOST_ACCESSES and trial.kernel.default_size > 4:
            smaller = self._at_size(trial.kernel.default_size // 2)
            if not (smaller.works and TRIVIAL_ACCESSES <= smaller.length < trial.length / 1.5):
                break
            trial = smaller
        return trial


def _guesses(kernel: Kernel) -> object:
    return kernel.arguments, kernel.guessed_fields
