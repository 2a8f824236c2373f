"""Runs a module's `main` on both sides, on the module's own data, and compares what the program leaves behind."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.ir.module import Module
from layoutviz.ir.values import ConstantAggregate, ConstantInt, GlobalRef
from layoutviz.llvm.execute import Program
from layoutviz.llvm.harness import Purpose, Wiring, harness
from layoutviz.llvm.trials import TrialOutcome
from layoutviz.study.native.arena import Arena
from layoutviz.study.native.checks import add_checks
from layoutviz.study.native.compare import Difference, file_difference, output_difference
from layoutviz.study.native.experiments import Experiment, Findings
from layoutviz.study.native.other_arguments import Arguments
from layoutviz.study.native.side import SUBJECTS, idle_in_trials

_SLOT_BYTES = 16


def reads_command_line(module: Module) -> bool:
    main = module.functions["main"]
    users = main.users()
    return any(users[argument] for argument in main.arguments)


def _constructors(module: Module) -> list[str]:
    """The functions that run before `main`, in their order."""
    table = module.globals.get("llvm.global_ctors")
    entries = table.initialiser.elements if table and isinstance(table.initialiser, ConstantAggregate) else ()
    found = []
    for entry in entries:
        match entry:
            case ConstantAggregate(elements=(ConstantInt(value=priority), GlobalRef(name=name), *_)):
                found.append((priority, name))
    return [name for _, name in sorted(found, key=lambda pair: pair[0])]


class MainTrial(Experiment):
    def __init__(self, modules: list[Module], time_limit: float) -> None:
        super().__init__(time_limit)
        self._modules = modules
        self._arena = Arena([], guarded=True)
        self._result = self._arena.extra("the return value", _SLOT_BYTES)
        self._zeros = self._arena.extra("the arguments", _SLOT_BYTES)

    def findings(self) -> Findings:
        return self.run([], 1, is_long=False, must_run_given=True)

    def program(self, side: int, *, checked: bool) -> Program:
        module = self._modules[side]
        arguments = [self._zeros.offset for _ in module.functions["main"].arguments]
        wiring = Wiring(arguments, self._result.offset, {}, {}, {}, idle_in_trials(module), {}, _constructors(module))
        code = harness(module, "main", wiring, Purpose.TRIALS, add_checks if checked else None)
        return Program(SUBJECTS[side], code, self._arena.images(), [], [])

    def _status(self, outcome: TrialOutcome) -> int:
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
            return Difference(f"the exit status is {old} before the passes and {new} after", None, [], old, new)
        return output_difference(before.output, other.output) or file_difference(before.files, other.files)

    def described(self, difference: Difference, arguments: Arguments, *, optimised: bool) -> Difference:
        difference = super().described(difference, arguments, optimised=optimised)
        return replace(difference, message=f"when main runs, {difference.message}")
