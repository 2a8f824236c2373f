"""Finds the inputs that made a run fail, and words the message that names them."""

from __future__ import annotations

import re
from dataclasses import dataclass

from layoutviz.analysis.accesses import references
from layoutviz.engine.trace.survey.record import RunRecord
from layoutviz.errors import InputError
from layoutviz.ir.instructions import CALLS, Instruction
from layoutviz.study.inputs.guessing.deciders import CAPTURE_ADVICE, Deciders
from layoutviz.study.inputs.guessing.executions import Executions
from layoutviz.units import listed

_DIVISIONS = ("sdiv", "udiv", "srem", "urem")
_QUESTION = re.compile(r"; are (its|the) arguments( and data)? right\?")
_MOST_LISTED = 6


@dataclass(frozen=True)
class Stop:
    """Where a run failed."""

    instruction: Instruction  # the check that failed, or else the access, division or loop itself
    is_check: bool
    deciders: Deciders


def stop_in(error: InputError) -> Stop | None:
    """Returns None if the error has no place in the code, or is not one that other inputs might avoid."""
    record: RunRecord | None = error.record
    failed: Instruction | None = error.instruction
    if record is None or failed is None:
        return None
    executions = Executions(record)
    if accesses := references(failed):
        slots = (slot for access in accesses for slot in (access.length, access.pointer) if slot is not None)
        return Stop(failed, False, Deciders(executions, [failed.operands[slot] for slot in slots]))
    if failed.opcode in _DIVISIONS:
        return Stop(failed, False, Deciders(executions, failed.operands[1:]))
    if failed.opcode in ("br", "switch"):
        return Stop(failed, False, Deciders(executions, failed.operands[:1]))
    is_fatal = failed.opcode in (*CALLS, "unreachable")
    if is_fatal and (check := executions.branch_before_failure(failed)):
        return Stop(check, True, Deciders(executions, check.operands[:1]))
    return None


def explained(error: InputError, file: str) -> InputError:
    """Returns the error with the inputs that caused it."""
    cause = error.cause
    if reason := _reason(error):
        cause = f"{_QUESTION.sub('', cause)}. {reason}"
    return type(error)(cause, error.file or file, error.line)


def _reason(error: InputError) -> str:
    """Returns the sentences that name the inputs at fault. They are left out if no input can be."""
    stop = stop_in(error)
    if stop:
        deciders = stop.deciders
        has_numbers = any(found.value is not None for found in deciders.inputs.values())
        if deciders.bodiless or has_numbers or deciders.reads_made_up_data or (stop.is_check and deciders.guessed):
            return deciders.sentence()
    is_lack_of_support = error.cause.startswith("cannot trace")
    if error.record is None or is_lack_of_support or not error.record.guessed_numbers:
        return ""
    guesses = [f"{name} = {value:,}" for name, value in error.record.guessed_numbers.items()]
    return f"The run rests on guesses, which --arg can replace: {listed(guesses, _MOST_LISTED)}. {CAPTURE_ADVICE}"
