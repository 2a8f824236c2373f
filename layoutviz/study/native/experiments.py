"""The further runs of `verify`: with a watched heap, with other arguments, after LLVM's -O2, and from `main`.

A trial is one run with one set of arguments. The code before the passes runs with checks for undefined behaviour, and
only the trials that it passes count. A difference is reported only if the original repeats its results when its
uninitialised memory holds other bytes, and when its threads start in other orders.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace

from layoutviz.analysis.threads import symbols_reached, uses_threads
from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.module import Module
from layoutviz.ir.values import ConstantAggregate, ConstantInt, GlobalRef
from layoutviz.llvm.execute import NativeProgram, RunOutcome
from layoutviz.llvm.harness import Purpose, Wiring, harness
from layoutviz.llvm.isolated import run_isolated
from layoutviz.llvm.thread_runtime import Threads
from layoutviz.llvm.trials import NativeTrial, TrialOutcome, Trials, run_trials
from layoutviz.llvm.watched_heap import parameters_of
from layoutviz.study.native.arena import ObjectArena
from layoutviz.study.native.compare import Difference, FinishedRun, file_difference, first_difference, output_difference
from layoutviz.study.native.inputs import AFTER, BEFORE, Inputs
from layoutviz.study.native.other_arguments import Arguments, Freedom, other_arguments
from layoutviz.study.native.side import SUBJECTS, TrialSide, idle_in_trials
from layoutviz.study.native.threads import thread_wiring, threads_for
from layoutviz.study.native.undefined_behaviour import add_checks

_OTHER_FILLERS = (0x00, 0x3F)
_OTHER_ORDERS = range(1, 25)
_MOST_DOUBTS = 3
_SPARE_SECONDS = 5  # a trial's own limit must run out before its job's
_SHARE_OF_TIME_LIMIT = 1 / 6  # for the original; if it needs more, the trial is left out

_MOST_TRIALS = 40
_CANDIDATES_FOR_A_TRIAL = 10  # most are out of bounds, which shows at once
_MOST_CANDIDATES_WITH_THREADS = 120  # each needs a new process
_BYTES_FOR_ALL = 1 << 27
_BYTES_FOR_A_POINTER = 4096  # comparing an invented pointer takes about as long as comparing these
_LONGEST_CHECKED = 10_000_000  # accesses
_MORE_ROOM = 68 * 4096  # for 65,537 floats, so that 16-bit indices can wrap, or for 257 by 257
_MOST_GROWING = 16
_ORDINARY_FLOATS = (t.F32, t.F64)

_SLOT_BYTES = 16


@dataclass
class TrialResults:
    """What an experiment found, and what it could not try."""

    difference: Difference | None = None
    compared: list[Arguments] = field(default_factory=list)  # {} stands for the given arguments
    optimised: list[Arguments] = field(default_factory=list)  # those that were compared after -O2 too
    why_not_run: str = ""  # with the given arguments
    why_not_optimised: str = ""


@dataclass(frozen=True)
class _Baseline:
    """What the original did in one trial."""

    arguments: Arguments
    outcome: TrialOutcome
    is_checked: bool = True


class Experiment(ABC):
    """Runs one function on both sides, in several trials. A subclass says how to build and to compare them."""

    def __init__(self, time_limit: float, threads: Threads | None) -> None:
        self._time_limit, self._threads, self._doubts = time_limit, threads, 0
        self._results = TrialResults()

    @abstractmethod
    def program(self, side: int, *, checked: bool) -> NativeProgram:
        """Returns one side's program, which with `checked` has checks for undefined behaviour."""

    @abstractmethod
    def difference(self, before: TrialOutcome, side: int, other: TrialOutcome) -> Difference | None:
        """Compares two trials that ran to their end. The second is of `side`."""

    def _trial(self, side: int, arguments: Arguments) -> NativeTrial:
        """Returns the trial that runs one side with these arguments changed. Only a subclass can change any."""
        return NativeTrial([])

    def run(self, others: list[Arguments], most: int, *, is_long: bool, must_run_given: bool) -> TrialResults:
        """Compares up to `most` trials. A long run is never checked, and only `must_run_given` repeats it at all."""
        baselines = self._baselines(others, most, is_long=is_long, must_run_given=must_run_given)
        plain = [baseline for baseline in baselines if baseline.arguments or must_run_given]
        self._results.compared = self._compare(plain, optimise=False)
        if not self._results.difference:
            defined = [baseline for baseline in baselines if baseline.is_checked and not baseline.outcome.poisoned]
            self._results.optimised = self._compare(defined, optimise=True)
        return self._results

    def _outcomes(
        self,
        side: int,
        trials: list[NativeTrial],
        *,
        checked: bool = False,
        optimise: bool = False,
        most: int | None = None,
    ) -> list[TrialOutcome]:
        """Runs trials in a child process. If the code cannot be compiled, the only outcome says so."""
        seconds = self._time_limit * (_SHARE_OF_TIME_LIMIT if side == BEFORE else 1)
        try:
            program = replace(self.program(side, checked=checked), threads=self._threads)
            job = Trials(program, trials, seconds, optimise, most)
            return run_isolated(run_trials, job, min(self._time_limit + _SPARE_SECONDS, 999_999))[0]
        except InputError as error:
            return [TrialOutcome(f"cannot be run: {error.cause}")]

    def _baselines(self, others: list[Arguments], most: int, *, is_long: bool, must_run_given: bool) -> list[_Baseline]:
        """Runs the original, and returns the trials in which its behaviour is defined."""
        results, wanted = self._results, others if is_long else [{}, *others]
        trials = [replace(self._trial(BEFORE, arguments), is_tentative=bool(arguments)) for arguments in wanted]
        outcomes = self._outcomes(BEFORE, trials, checked=True, most=most) if trials else []
        given = TrialOutcome("runs too long to be checked for undefined behaviour") if is_long else outcomes[0]
        # What overflows with the given arguments is data, since the first comparison has passed in spite of it.
        baselines = [
            _Baseline(arguments, outcome)
            for arguments, outcome in zip(wanted, outcomes, strict=False)
            if not outcome.failure and outcome.poisoned <= given.poisoned
        ]
        if given.poisoned:
            results.why_not_optimised = "the original has undefined behaviour, such as a signed overflow"
        elif given.failure:
            results.why_not_optimised = f"the original {given.failure}"
        if given.failure and must_run_given:
            [unchecked] = self._outcomes(BEFORE, [self._trial(BEFORE, {})])
            if unchecked.failure:
                results.why_not_run = f"the original {unchecked.failure}"
            else:
                baselines.insert(0, _Baseline({}, unchecked, is_checked=False))
        return baselines

    def _compare(self, baselines: list[_Baseline], *, optimise: bool) -> list[Arguments]:
        """Returns the arguments for which both sides agree, up to the first difference."""
        trials = [self._trial(AFTER, baseline.arguments) for baseline in baselines]
        outcomes = self._outcomes(AFTER, trials, optimise=optimise) if trials else []
        agreeing = []
        for baseline, outcome in zip(baselines, outcomes, strict=False):
            difference = self._difference(baseline.outcome, AFTER, outcome)
            if difference is None:
                agreeing.append(baseline.arguments)
            elif self._is_certain(baseline, difference, optimise=optimise):
                self._results.difference = self.described(difference, baseline.arguments, optimised=optimise)
                break
            else:
                self._note_doubt(baseline, optimise=optimise)
                if self._doubts >= _MOST_DOUBTS:
                    break
        return agreeing

    def _difference(self, before: TrialOutcome, side: int, other: TrialOutcome) -> Difference | None:
        if other.failure:
            return Difference(f"{SUBJECTS[side]} {other.failure}")
        return self.difference(before, side, other)

    def _is_certain(self, baseline: _Baseline, difference: Difference, *, optimise: bool) -> bool:
        """Tells whether the original gives the same results again, so that the passes are to blame."""
        if "nan" in (difference.before or "") and "nan" in (difference.after or ""):
            return False  # LLVM may give a NaN any sign and payload
        trial = self._trial(BEFORE, baseline.arguments)
        refilled = [replace(trial, filler=filler) for filler in _OTHER_FILLERS]
        repeats = self._outcomes(BEFORE, refilled, checked=baseline.is_checked)
        if optimise:
            repeats += self._outcomes(BEFORE, [trial], optimise=True)
        if self._threads and not self._threads.is_limited:
            [again] = self._outcomes(AFTER, [self._trial(AFTER, baseline.arguments)], optimise=optimise)
            if not self._difference(baseline.outcome, AFTER, again):
                return False
            repeats += self._outcomes(BEFORE, [replace(trial, order=order) for order in _OTHER_ORDERS])
        return not any(self._difference(baseline.outcome, BEFORE, repeat) for repeat in repeats)

    def _note_doubt(self, baseline: _Baseline, *, optimise: bool) -> None:
        self._doubts += 1
        order = "the order of the threads, " if self._threads else ""
        reason = f"the original's results vary with {order}uninitialised memory, addresses or the compiler"
        if optimise and not baseline.arguments:
            self._results.why_not_optimised = reason
        elif not baseline.arguments:
            self._results.why_not_run = reason

    def described(self, difference: Difference, arguments: Arguments, *, optimised: bool) -> Difference:
        """Returns the difference with the circumstances that showed it."""
        if optimised:
            return replace(difference, message=f"once LLVM's -O2 has optimised the new code, {difference.message}")
        return difference


class KernelTrials(Experiment):
    """Runs the kernel again: with a watched heap, with other arguments, and after LLVM's -O2."""

    def __init__(self, inputs: Inputs, time_limit: float, threads: Threads | None) -> None:
        super().__init__(time_limit, threads)
        self.freedom, self._kernel = Freedom(inputs), inputs.kernel
        self.others = self._other_arguments(inputs)
        growing = self.freedom.growing[:_MOST_GROWING] if self.others else []
        self._inputs = inputs.for_trials(dict.fromkeys(growing, _MORE_ROOM))
        self._sides = TrialSide(self._inputs, BEFORE), TrialSide(self._inputs, AFTER)
        self.uses_heap = any(
            parameters_of(name)
            for side in self._sides
            for name in symbols_reached(side.kernel.module, side.kernel.function)
        )

    def _other_arguments(self, inputs: Inputs) -> list[Arguments]:
        if self._kernel.function.name == "main":  # `argc` must agree with `argv`
            return []
        types = {position: argument.type for position, argument in enumerate(self._kernel.function.arguments)}
        given = {
            position: value
            for position, value in self._kernel.arguments.items()
            if position not in self.freedom.fixed
            if isinstance(types[position], t.IntType) or types[position] in _ORDINARY_FLOATS
        }
        candidates = other_arguments(given, types, inputs.trace.needed_arguments)
        return [changes for changes in candidates if all(self.freedom.allows(*pair) for pair in changes.items())]

    def results(self) -> TrialResults:
        """Runs the trials: the more memory each takes, the fewer."""
        inputs = self._inputs
        size = sum(len(data) for _, data in self._sides[BEFORE].segments)
        size += _BYTES_FOR_A_POINTER * len(inputs.inventions.pointers)
        most = min(max(_BYTES_FOR_ALL // size, 3), _MOST_TRIALS)
        is_long = inputs.trace.length > _LONGEST_CHECKED
        others = self.others[: most * _CANDIDATES_FOR_A_TRIAL]
        if self._threads:
            del others[_MOST_CANDIDATES_WITH_THREADS:]
        return self.run(others, most, is_long=is_long, must_run_given=self.uses_heap)

    def program(self, side: int, *, checked: bool) -> NativeProgram:
        return self._sides[side].trial_program(checked=checked)

    def _trial(self, side: int, arguments: Arguments) -> NativeTrial:
        return NativeTrial([self._sides[side].argument_bytes(position, value) for position, value in arguments.items()])

    def difference(self, before: TrialOutcome, side: int, other: TrialOutcome) -> Difference | None:
        if before.exit_status != other.exit_status:
            statuses = before.exit_status, other.exit_status
            old, new = ("a return" if status is None else f"exit({status})" for status in statuses)
            return Difference.of("the code ends with", old, new)
        return first_difference((self._run_of(BEFORE, before), self._run_of(side, other)), compares_output=True)

    def _run_of(self, side: int, trial: TrialOutcome) -> FinishedRun:
        """Rebuilds the memory after a trial, which reports only the bytes that it changed."""
        segments = [bytearray(data) for _, data in self._sides[side].segments]
        for number, offset, data in trial.changes:
            segments[number][offset : offset + len(data)] = data
        outcome = RunOutcome(segments, bool(trial.changes), trial.base, trial.landmarks, trial.files, trial.heap)
        return FinishedRun(self._sides[side], outcome, trial.output)

    def described(self, difference: Difference, arguments: Arguments, *, optimised: bool) -> Difference:
        difference = super().described(difference, arguments, optimised=optimised)
        if not arguments:
            return difference
        named = {self._kernel.argument_name(position): value for position, value in arguments.items()}
        spelt = " and ".join(f"{name}={value}" for name, value in named.items())
        return replace(difference, message=f"with {spelt}, {difference.message}", arguments=named)


def reads_command_line(module: Module) -> bool:
    main = module.functions["main"]
    users = main.users()
    return any(users[argument] for argument in main.arguments)


def _constructors(module: Module) -> list[str]:
    """Returns the functions that run before `main`, in their order."""
    table = module.globals.get("llvm.global_ctors")
    entries = table.initialiser.elements if table and isinstance(table.initialiser, ConstantAggregate) else ()
    constructors = []
    for entry in entries:
        match entry:
            case ConstantAggregate(elements=(ConstantInt(value=priority), GlobalRef(name=name), *_)):
                constructors.append((priority, name))
    return [name for _, name in sorted(constructors, key=lambda pair: pair[0])]


class MainTrial(Experiment):
    """Runs a module's `main` on its own data, and compares the exit status, the output and the files."""

    def __init__(self, modules: list[Module], time_limit: float, cores: int, *, is_limited: bool) -> None:
        """`cores` and `is_limited` are as in `Threads`. Raises `InputError` if OpenMP's runtime is missing."""
        module, main = modules[BEFORE], modules[BEFORE].functions["main"]
        threads = threads_for(module, [main], cores) if uses_threads(module, main) else None
        super().__init__(time_limit, threads and replace(threads, is_limited=is_limited))
        self._modules = modules
        self._arena = ObjectArena([], guarded=True)
        self._result = self._arena.extra("the return value", _SLOT_BYTES)
        self._zeros = self._arena.extra("the arguments", _SLOT_BYTES)

    def results(self) -> TrialResults:
        return self.run([], 1, is_long=False, must_run_given=True)

    def program(self, side: int, *, checked: bool) -> NativeProgram:
        module = self._modules[side]
        arguments = [self._zeros.offset for _ in module.functions["main"].arguments]
        wiring = Wiring(arguments, self._result.offset, {}, {}, {}, idle_in_trials(module), {}, _constructors(module))
        if self._threads:
            wiring = replace(wiring, threads=thread_wiring(module, [module.functions["main"]], self._threads.cores))
        code = harness(module, "main", wiring, Purpose.TRIALS, add_checks if checked else None)
        return NativeProgram(SUBJECTS[side], code, self._arena.images(), [], [])

    def _status(self, outcome: TrialOutcome) -> int:
        """Returns the exit status, from `exit` or from the low byte of what `main` returned."""
        if outcome.exit_status is not None:
            return outcome.exit_status % 256
        number = self._arena.segments.index(self._result.segment)
        for segment, offset, data in outcome.changes:
            if segment == number and offset <= self._result.origin < offset + len(data):
                return data[self._result.origin - offset]
        return 0

    def difference(self, before: TrialOutcome, side: int, other: TrialOutcome) -> Difference | None:
        old, new = str(self._status(before)), str(self._status(other))
        if old != new:
            return Difference.of("the exit status is", old, new)
        return output_difference(before.output, other.output) or file_difference(before.files, other.files)

    def described(self, difference: Difference, arguments: Arguments, *, optimised: bool) -> Difference:
        difference = super().described(difference, arguments, optimised=optimised)
        return replace(difference, message=f"when main runs, {difference.message}")
