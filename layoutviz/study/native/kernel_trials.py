"""Runs the kernel again: with a watched heap, with other arguments, and after LLVM's -O2."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.ir import types as t
from layoutviz.llvm.execute import Outcome, Program
from layoutviz.llvm.trials import TrialOutcome
from layoutviz.llvm.watched_heap import parameters_of
from layoutviz.study.native.compare import Difference, Run, first_difference
from layoutviz.study.native.experiments import BEFORE, Experiment, Findings
from layoutviz.study.native.freedom import Freedom
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.other_arguments import Arguments, other_arguments
from layoutviz.study.native.side import TrialSide

_MOST_TRIALS = 40
_CANDIDATES_FOR_A_TRIAL = 10  # most are out of bounds, which shows at once
_BYTES_FOR_ALL = 1 << 27
_BYTES_FOR_A_POINTER = 4096  # comparing an invented pointer takes about as long as comparing these
_LONGEST_CHECKED = 10_000_000  # accesses
_MORE_ROOM = 68 * 4096  # for 65,537 floats, so that 16-bit indices can wrap, or for 257 by 257
_MOST_GROWING = 16
_ORDINARY_FLOATS = (t.F32, t.F64)


class KernelTrials(Experiment):
    def __init__(self, inputs: Inputs, time_limit: float) -> None:
        super().__init__(time_limit)
        self.freedom, self._kernel = Freedom(inputs), inputs.kernel
        self.others = self._other_arguments(inputs)
        growing = self.freedom.growing[:_MOST_GROWING] if self.others else []
        self._inputs = inputs.for_trials(dict.fromkeys(growing, _MORE_ROOM))
        self._sides = TrialSide(self._inputs, 0), TrialSide(self._inputs, 1)
        modules = [stage.trace.kernel.module for stage in inputs.stages]
        called = [each for module in modules for each in module.reachable_from(module.functions[self._name])]
        self.uses_heap = any(parameters_of(i.callee or "") for function in called for i in function.instructions())

    @property
    def _name(self) -> str:
        return self._kernel.function.name

    def _other_arguments(self, inputs: Inputs) -> list[Arguments]:
        if self._name == "main":  # `argc` must agree with `argv`
            return []
        types = {position: argument.type for position, argument in enumerate(self._kernel.function.arguments)}
        given = {
            position: value
            for position, value in self._kernel.arguments.items()
            if position not in self.freedom.fixed
            if isinstance(types[position], t.IntType) or types[position] in _ORDINARY_FLOATS
        }
        candidates = other_arguments(given, types, inputs.trace.needed_arguments)
        return [each for each in candidates if all(self.freedom.allows(*pair) for pair in each.items())]

    def findings(self) -> Findings:
        inputs = self._inputs
        size = sum(len(data) for _, data in self._sides[BEFORE].segments)
        size += _BYTES_FOR_A_POINTER * len(inputs.inventions.pointers)
        most = min(max(_BYTES_FOR_ALL // size, 3), _MOST_TRIALS)
        is_long = inputs.trace.length > _LONGEST_CHECKED
        others = self.others[: most * _CANDIDATES_FOR_A_TRIAL]
        return self.run(others, most, is_long=is_long, must_run_given=self.uses_heap)

    def program(self, side: int, *, checked: bool) -> Program:
        return self._sides[side].trial_program(checked=checked)

    def argument_bytes(self, side: int, arguments: Arguments) -> list[tuple[int, bytes]]:
        return [self._sides[side].argument_bytes(position, value) for position, value in arguments.items()]

    def difference(self, before: TrialOutcome, side: int, other: TrialOutcome) -> Difference | None:
        if before.exit_status != other.exit_status:
            return ending_difference(before.exit_status, other.exit_status)
        return first_difference((self._run_of(BEFORE, before), self._run_of(side, other)), compares_output=True)

    def _run_of(self, side: int, trial: TrialOutcome) -> Run:
        segments = [bytearray(data) for _, data in self._sides[side].segments]
        for number, offset, data in trial.changes:
            segments[number][offset : offset + len(data)] = data
        outcome = Outcome(segments, bool(trial.changes), trial.base, trial.landmarks, trial.files)
        return Run(self._sides[side], outcome, trial.output, trial.heap)

    def described(self, difference: Difference, arguments: Arguments, *, optimised: bool) -> Difference:
        difference = super().described(difference, arguments, optimised=optimised)
        if not arguments:
            return difference
        named = {self._kernel.argument_name(position): value for position, value in arguments.items()}
        spelt = " and ".join(f"{name}={value}" for name, value in named.items())
        return replace(difference, message=f"with {spelt}, {difference.message}", arguments=named)


def ending_difference(old_status: int | None, new_status: int | None) -> Difference:
    before, after = ("a return" if status is None else f"exit({status})" for status in (old_status, new_status))
    return Difference(f"the code ends with {before} before the passes and {after} after", None, [], before, after)
