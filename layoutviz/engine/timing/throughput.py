"""The cycles that a mix of operations takes, if none waits for another."""

from __future__ import annotations

from math import ceil

from layoutviz.analysis.accesses import memory_call
from layoutviz.engine.timing.loop_body import Work, work_of
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.types import VectorType
from layoutviz.targets.speeds import Speeds

CALL_OPERATIONS = 12  # with the body, if the module lacks that
_BY_LANE = {"gather": (Work.LOAD, 2), "scatter": (Work.STORE, 2)}  # with the operations for each lane
_MASKED = {"load": Work.LOAD, "store": Work.STORE}

Mix = dict[Work, float]  # how many operations of each kind


def no_operations() -> Mix:
    return dict.fromkeys(Work, 0)


def add_to(mix: Mix, instruction: Instruction, times: float, layout: DataLayout, speeds: Speeds) -> None:
    """Adds so many runs of an instruction. One on vectors may take several operations."""
    vectors = [value.type for value in (instruction, *instruction.operands) if isinstance(value.type, VectorType)]
    kind = memory_call(instruction.callee or "")
    if vectors and kind in _BY_LANE:
        work, each = _BY_LANE[kind]
        mix[work] += times * each * vectors[0].count
    else:
        widest = max(map(layout.bits, vectors), default=1)
        mix[_MASKED.get(kind) or work_of(instruction)] += times * ceil(widest / speeds.unit_bits)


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
