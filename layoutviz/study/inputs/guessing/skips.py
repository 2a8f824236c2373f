"""Notices that the loops which the user came to see never ran, and finds the branch that skipped them.

The deepest access that never ran leads to that branch, and the branch's condition leads to the inputs that decided it.
"""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.engine.trace.survey.record import RunRecord
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.study.inputs.guessing.deciders import Deciders
from layoutviz.study.inputs.guessing.executions import TRIVIAL_ACCESSES, CallPath, Executions, NestedAccess


@dataclass(frozen=True)
class Skip:
    """How a run missed its main work."""

    what: str  # such as "No loop ran"
    function: Function
    branch: Instruction  # the last that ran on the way there; or an access that covers no bytes
    skips_loops: bool  # and not just accesses
    deciders: Deciders


def skip_in(record: RunRecord) -> Skip | None:
    """Returns None if the main loops ran, or if the code has none and made whatever accesses it has."""
    if record.is_cut_short:
        return None
    executions = Executions(record)
    missed = executions.deepest(record.kernel.function, ran=False)
    has_accesses = bool(record.site_counts.any())
    if missed is None or (has_accesses and not missed.depth):
        return None
    path = executions.path_to_branch(missed)
    function, branch = path[-1]
    deciders = Deciders(executions, branch.operands[:1], [call for _, call in path[:-1]])
    done = executions.deepest(record.kernel.function, ran=True)
    did_some_work = done is not None and (done.depth > 0 or record.site_counts.max() >= TRIVIAL_ACCESSES)
    if not has_accesses and not missed.depth:
        what = "No load or store ran"
    elif not did_some_work and not (has_accesses and record.kernel.launch):
        what = "No loop ran"
    elif done and _is_main_work(executions, missed, done, path, deciders):
        what = "The main loops never ran"
    else:
        return None
    return Skip(what, function, branch, missed.depth > 0, deciders)


def _is_main_work(
    executions: Executions, missed: NestedAccess, done: NestedAccess, path: CallPath, deciders: Deciders
) -> bool:
    """Tells whether the loops that ran (`done`) were only a preparation for those that did not (`missed`)."""
    record = executions.record
    if record.has_jumped or executions.loops_ran_after(path):  # a sampled run may have jumped over them
        return False
    is_deeper = missed.depth > done.depth
    is_trivial = record.length < TRIVIAL_ACCESSES
    if deciders.bodiless and (is_deeper or is_trivial or (missed.depth == done.depth and missed.is_known_store)):
        return True
    if any(executions.is_in_busy_loop(function, step.block) for function, step in path):
        return False  # a loop that ran holds the branch, as when every row of a table is empty
    if deciders.guessed:
        return is_deeper
    return is_trivial and not record.kernel.launch and (is_deeper or record.site_counts.max() <= 1)
