"""The cycles that a mix of operations takes, if none waits for another."""

from __future__ import annotations

from layoutviz.engine.timing.loop_body import Work
from layoutviz.targets.speeds import Speeds

CALL_OPERATIONS = 12  # with the body, if the module lacks that

Mix = dict[Work, float]  # how many operations of each kind


def no_operations() -> Mix:
    return dict.fromkeys(Work, 0)


def operations_in(mix: Mix) -> float:
    return sum(mix.values()) - mix[Work.NONE] + (CALL_OPERATIONS - 1) * mix[Work.CALL]


def cycles_for(mix: Mix, speeds: Speeds) -> float:
    """Returns the cycles of the part of the core that has most to do."""
    return max(
        operations_in(mix) / speeds.operations,
        mix[Work.LOAD] / speeds.loads,
        mix[Work.STORE] / speeds.stores,
        mix[Work.FLOAT] / speeds.float_operations,
        mix[Work.DIVIDE] * speeds.divide,
    )
