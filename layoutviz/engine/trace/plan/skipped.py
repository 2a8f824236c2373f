"""The blocks that the plan does not run as often as the code does."""

from __future__ import annotations

from collections.abc import Iterable

from layoutviz.engine.trace.plan.liveness import Liveness, normal_successors
from layoutviz.ir.instructions import Block


def skipped_blocks(live: Liveness, planned: Iterable[Block]) -> set[Block]:
    """Those between a branch that decides nothing and the point where its arms meet.

    The header of a loop that the plan leaves out is among them, although the plan passes through it once.
    """
    skipped: set[Block] = set()
    for branch in planned:
        seen, pending = set(live.successors(branch)), list(normal_successors(branch))
        while pending:
            if (block := pending.pop()) not in seen:
                seen.add(block)
                skipped.add(block)
                pending += normal_successors(block)
    return skipped
