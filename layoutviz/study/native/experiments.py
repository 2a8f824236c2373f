"""The further runs of `verify`: with a watched heap, with other arguments, after LLVM's -O2, and from `main`.

The code before the passes runs with checks for undefined behaviour, and only the trials that it passes count. A
difference is reported only if the original repeats its results when its uninitialised memory holds other bytes.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace

from layoutviz.errors import InputError
from layoutviz.llvm.execute import Program
from layoutviz.llvm.isolated import run_isolated
from layoutviz.llvm.trials import Trial, TrialOutcome, Trials, run_trials
from layoutviz.study.native.compare import Difference
from layoutviz.study.native.other_arguments import Arguments
from layoutviz.study.native.side import SUBJECTS

BEFORE, AFTER = 0, 1
_OTHER_FILLERS = (0x00, 0x3F)
_MOST_DOUBTS = 3
_SPARE_SECONDS = 5  # a trial's own limit must run out before its job's
_SHARE_OF_TIME_LIMIT = 1 / 6  # for the original; if it needs more, the trial is left out


@dataclass
class Findings:
    difference: Difference | None = None
    compared: list[Arguments] = field(default_factory=list)  # {} stands for the given arguments
    optimised: list[Arguments] = field(default_factory=list)  # those that were compared after -O2 too
    why_not_run: str = ""  # with the given arguments
    why_not_optimised: str = ""


@dataclass(frozen=True)
class _Reference:
    """What the original did in one trial."""

    arguments: Arguments
    outcome: TrialOutcome
    is_checked: bool = True


class Experiment(ABC):
    """Runs one function on both sides."""

    def __init__(self, time_limit: float) -> None:
        self._time_limit, self._doubts = time_limit, 0
        self._findings = Findings()

    @abstractmethod
    def program(self, side: int, *, checked: bool) -> Program: ...

    @abstractmethod
    def difference(self, before: TrialOutcome, side: int, other: TrialOutcome) -> Difference | None:
        """Between two trials that ran to their end. The second is of `side`."""

    def argument_bytes(self, side: int, arguments: Arguments) -> list[tuple[int, bytes]]:
        """Where in its arena that side finds the arguments that are not as given, and their bytes."""
        return []

    def run(self, others: list[Arguments], most: int, *, is_long: bool, must_run_given: bool) -> Findings:
        """Compares up to `most` trials. A long run is never checked, and only `must_run_given` repeats it at all."""
        references = self._references(others, most, is_long=is_long, must_run_given=must_run_given)
        plain = [each for each in references if each.arguments or must_run_given]
        self._findings.compared = self._compare(plain, optimise=False)
        if not self._findings.difference:
            defined = [each for each in references if each.is_checked and not each.outcome.poisoned]
            self._findings.optimised = self._compare(defined, optimise=True)
        return self._findings

    def _trial(self, side: int, arguments: Arguments) -> Trial:
        return Trial(self.argument_bytes(side, arguments))

    def _outcomes(
        self, side: int, trials: list[Trial], *, checked: bool = False, optimise: bool = False, most: int | None = None
    ) -> list[TrialOutcome]:
        """If the code cannot be compiled, the only outcome says so."""
        seconds = self._time_limit * (_SHARE_OF_TIME_LIMIT if side == BEFORE else 1)
        try:
            job = Trials(self.program(side, checked=checked), trials, seconds, optimise, most)
            return run_isolated(run_trials, job, min(self._time_limit + _SPARE_SECONDS, 999_999))[0]
        except InputError as error:
            return [TrialOutcome(f"cannot be run: {error.cause}")]

    def _references(
        self, others: list[Arguments], most: int, *, is_long: bool, must_run_given: bool
    ) -> list[_Reference]:
        findings, wanted = self._findings, others if is_long else [{}, *others]
        trials = [replace(self._trial(BEFORE, arguments), is_tentative=bool(arguments)) for arguments in wanted]
        outcomes = self._outcomes(BEFORE, trials, checked=True, most=most) if trials else []
        given = TrialOutcome("runs too long to be checked for undefined behaviour") if is_long else outcomes[0]
        # What overflows with the given arguments is data, since the first comparison has passed in spite of it.
        references = [
            _Reference(arguments, outcome)
            for arguments, outcome in zip(wanted, outcomes, strict=False)
            if not outcome.failure and outcome.poisoned <= given.poisoned
        ]
        if given.poisoned:
            findings.why_not_optimised = "the original has undefined behaviour, such as a signed overflow"
        elif given.failure:
            findings.why_not_optimised = f"the original {given.failure}"
        if given.failure and must_run_given:
            [unchecked] = self._outcomes(BEFORE, [self._trial(BEFORE, {})])
            if unchecked.failure:
                findings.why_not_run = f"the original {unchecked.failure}"
            else:
                references.insert(0, _Reference({}, unchecked, is_checked=False))
        return references

    def _compare(self, references: list[_Reference], *, optimise: bool) -> list[Arguments]:
        """Returns the arguments for which both sides agree, up to the first difference."""
        trials = [self._trial(AFTER, reference.arguments) for reference in references]
        outcomes = self._outcomes(AFTER, trials, optimise=optimise) if trials else []
        agreeing = []
        for reference, outcome in zip(references, outcomes, strict=False):
            difference = self._difference(reference.outcome, AFTER, outcome)
            if difference is None:
                agreeing.append(reference.arguments)
            elif self._is_certain(reference, difference, optimise=optimise):
                self._findings.difference = self.described(difference, reference.arguments, optimised=optimise)
                break
            else:
                self._note_doubt(reference, optimise=optimise)
                if self._doubts >= _MOST_DOUBTS:
                    break
        return agreeing

    def _difference(self, before: TrialOutcome, side: int, other: TrialOutcome) -> Difference | None:
        if other.failure:
            return Difference(f"{SUBJECTS[side]} {other.failure}")
        return self.difference(before, side, other)

    def _is_certain(self, reference: _Reference, difference: Difference, *, optimise: bool) -> bool:
        if "nan" in (difference.before or "") and "nan" in (difference.after or ""):
            return False  # LLVM may give a NaN any sign and payload
        trial = self._trial(BEFORE, reference.arguments)
        refilled = [replace(trial, filler=filler) for filler in _OTHER_FILLERS]
        repeats = self._outcomes(BEFORE, refilled, checked=reference.is_checked)
        if optimise:
            repeats += self._outcomes(BEFORE, [trial], optimise=True)
        return not any(self._difference(reference.outcome, BEFORE, repeat) for repeat in repeats)

    def _note_doubt(self, reference: _Reference, *, optimise: bool) -> None:
        self._doubts += 1
        reason = "the original's results vary with uninitialised memory, addresses or the compiler"
        if optimise and not reference.arguments:
            self._findings.why_not_optimised = reason
        elif not reference.arguments:
            self._findings.why_not_run = reason

    def described(self, difference: Difference, arguments: Arguments, *, optimised: bool) -> Difference:
        """The difference, with the circumstances that showed it."""
        if optimised:
            return replace(difference, message=f"once LLVM's -O2 has optimised the new code, {difference.message}")
        return difference
