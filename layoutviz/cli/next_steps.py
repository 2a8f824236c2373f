"""Says which command to run next. Each step is a line on what it does, and a line to copy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from layoutviz.study.inputs.functions import FunctionInfo
from layoutviz.study.reports.report import Report
from layoutviz.study.settings import Settings

if TYPE_CHECKING:
    from layoutviz.study.advice import Advice


def after_report(report: Report, given: Settings, functions: Sequence[FunctionInfo]) -> list[str]:
    given = replace(given, budget=None)  # it means something else to the other commands, or nothing
    if report.idle_loops:  # its own message says what to do
        return []
    if report.before.findings is None:
        return _step("To see the causes, leave out --misses-only", given.command("report"))
    if report.function is None:  # a recorded trace has no code to change
        return _step("To see the accesses in the window", given.command(""))
    others = [function for function in functions[1:] if function.depth and function.symbol != "main"]
    if others and not (given.function or given.passes or report.before.findings):  # the default may be the wrong one
        other = replace(given, function=others[0].symbol, args={}, place={}, data={})
        return _step(f"To look at {others[0].name}, which has loops too", other.command("report"))
    if not any(remark.kind == "applied" for remark in report.remarks):
        purpose = "To rank the fixes by their gain" if report.before.findings else "To see whether any change helps"
        return _step(purpose, replace(given, passes=()).command("advise"))
    if report.before.gpu:  # a GPU's code cannot be timed here
        return _step("To see whether a further change helps", given.command("advise"))
    return _step("To time the change on this machine, which runs the code", given.command("measure"))


def after_advice(advice: Advice, given: Settings) -> list[str]:
    if not advice.advice:
        return []
    best, steps = advice.advice[0], []
    measuring = ["--measure"] if advice.measuring else []
    if not (measuring or best.gpu):
        steps += _step("To time the fixes on this machine, which runs the code", given.command("advise", "--measure"))
    if best.patch:
        steps += _step("To get the first fix as a patch for git apply", given.command("advise", *measuring, "--patch"))
    else:
        with_fix = replace(
            given,
            passes=(*given.passes, *best.passes),
            compiler_flags=(*given.compiler_flags, *advice.compiler_flags),
            budget=None,
        )
        steps += _step("To see the first fix in the window", with_fix.command(""))
    return steps


def _step(purpose: str, command: str) -> list[str]:
    return [f"{purpose}:", f"  {command}"]
