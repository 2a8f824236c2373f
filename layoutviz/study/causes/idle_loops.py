"""Warns that the loops which the user came to see never ran, and says why.

Such a run has few misses, so without this it would pass for fast code.
"""

from __future__ import annotations

from dataclasses import dataclass

from layoutviz.engine.trace.survey.record import RunRecord
from layoutviz.ir.mangling import demangled
from layoutviz.pipeline.stage import Stage
from layoutviz.pipeline.store import Key
from layoutviz.study.inputs.guessing.skips import skip_in

_NO_ACCESSES = (
    "No load or store ran, because the code has none. The compiler may have removed them, "
    "as it does when a result is unused or a static array is never written."
)


@dataclass(frozen=True)
class IdleLoops:
    """The warning that a run skipped its main loops."""

    message: str  # whole sentences: what did not run, which branch skipped it, and what decided that
    file: str | None = None  # of the branch
    line: int | None = None


_VERDICT = Key[IdleLoops | None]("idle loops")


def idle_loops(stage: Stage) -> IdleLoops | None:
    """Returns the warning, or None if the main loops ran, or if the code has none and made its accesses.

    It judges the code before any pass, since a pass may add loops that are not meant to run.
    """
    while stage.earlier:
        stage = stage.earlier
    if stage.kernel is None:
        return None
    return stage.code_results.get(_VERDICT, lambda: _verdict(stage.trace.record))


def _verdict(record: RunRecord) -> IdleLoops | None:
    skip = skip_in(record)
    if skip is None:
        return None if record.length or record.is_cut_short else IdleLoops(_NO_ACCESSES)
    function, branch = skip.function, skip.branch
    locations = (instruction.location for instruction in reversed(branch.block.instructions))
    where = branch.location or next(filter(None, locations), None)
    place = f"at {where}" if where else f"in block %{branch.block.name}"
    if function is not record.kernel.function:
        place += f" of {demangled(function.name)}"
    if len(branch.targets) > 1 and branch.opcode != "invoke":
        skipped = "the loops" if skip.skips_loops else "the accesses"
        why = f"the branch {place} skips {skipped}. {skip.deciders.sentence()}"
    elif record.exit_call:
        why = f"the program ends {place}."
    else:
        why = f"the access {place} covers no bytes."
    message = f"{skip.what}, so the counts say nothing about this code's speed: {why}"
    return IdleLoops(message, where.file, where.line) if where else IdleLoops(message)
