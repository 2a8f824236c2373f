"""Runs what `verify` tries after its first comparison, and says what that covered."""

from __future__ import annotations

from dataclasses import dataclass, field

from layoutviz.llvm import isolated
from layoutviz.study.native.compare import Difference
from layoutviz.study.native.experiments import Findings
from layoutviz.study.native.inputs import Inputs
from layoutviz.study.native.kernel_trials import KernelTrials
from layoutviz.study.native.main_trial import MainTrial, reads_command_line
from layoutviz.units import counted, listed


@dataclass
class FurtherRuns:
    difference: Difference | None = None
    tried: list[str] = field(default_factory=list)
    not_tried: list[str] = field(default_factory=list)


def further_runs(inputs: Inputs, time_limit: float) -> FurtherRuns:
    result = FurtherRuns()
    if inputs.is_gpu_kernel:
        result.not_tried.append("other arguments and LLVM's -O2: a GPU kernel runs only as it was launched")
        return result
    if not isolated.CAN_FORK:
        result.not_tried.append("other arguments, sized frees, LLVM's -O2 and main: this system cannot fork")
        return result
    _try_kernel(inputs, time_limit, result)
    if not result.difference:
        _try_main(inputs, time_limit, result)
    return result


def _try_kernel(inputs: Inputs, time_limit: float, result: FurtherRuns) -> None:
    trials = KernelTrials(inputs, time_limit)
    findings = trials.findings()
    result.difference = findings.difference
    if findings.difference:
        return
    if trials.uses_heap and {} in findings.compared:
        result.tried.append("which allocated pointers are equal, and the sizes with which blocks are freed")
    elif trials.uses_heap:
        result.not_tried.append(f"allocations and sized frees with the given arguments: {findings.why_not_run}")
    _describe_arguments(inputs, trials, findings, result)
    if findings.optimised:
        result.tried.append(f"after LLVM's -O2: {counted(len(findings.optimised), 'run')}")
    if findings.why_not_optimised:
        result.not_tried.append(f"LLVM's -O2 with the given arguments: {findings.why_not_optimised}")


def _describe_arguments(inputs: Inputs, trials: KernelTrials, findings: Findings, result: FurtherRuns) -> None:
    name_of, others = inputs.kernel.argument_name, [arguments for arguments in findings.compared if arguments]
    varied = sorted({position for arguments in others for position in arguments})
    ranges = []
    for position in varied:
        values = [arguments[position] for arguments in others if position in arguments]
        low, high = min(values), max(values)
        ranges.append(f"{name_of(position)} from {low} to {high}" if low < high else f"{name_of(position)} at {low}")
    if others:
        result.tried.append(f"other arguments: {counted(len(others), 'run')}, with {listed(ranges, 8)}")
    reasons = {position: "the original ran cleanly with none" for arguments in trials.others for position in arguments}
    reasons = {position: reason for position, reason in reasons.items() if position not in varied}
    reasons |= trials.freedom.fixed
    for reason in dict.fromkeys(reasons.values()):
        names = [name_of(position) for position in sorted(reasons) if reasons[position] == reason]
        result.not_tried.append(f"other values of {listed(names, 8)}: {reason}")
    if trials.others and trials.freedom.limited:
        arrays = listed(trials.freedom.limited)
        result.not_tried.append(f"more elements in {arrays} than were traced: the new layout has no place for them")


def _try_main(inputs: Inputs, time_limit: float, result: FurtherRuns) -> None:
    modules = [stage.trace.kernel.module for stage in inputs.stages]
    if inputs.kernel.function.name == "main" or not modules[0].definition("main"):
        return
    if reads_command_line(modules[0]):
        result.not_tried.append("main: it reads its command line, which is not known")
        return
    if not modules[1].definition("main"):
        result.difference = Difference("the code after the passes has no main")
        return
    findings = MainTrial(modules, time_limit).findings()
    result.difference = findings.difference
    if findings.difference:
        return
    if not findings.compared:
        result.not_tried.append(f"main: {findings.why_not_run}")
    elif findings.optimised:
        result.tried.append("main: its output, files and exit status, also after LLVM's -O2")
    else:
        result.tried.append("main: its output, files and exit status")
        result.not_tried.append(f"main after LLVM's -O2: {findings.why_not_optimised}")
