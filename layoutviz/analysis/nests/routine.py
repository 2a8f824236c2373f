"""A private, tidied copy of a function, which the analysis reads and never changes."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import Any

from layoutviz.analysis.aliasing import Aliasing
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import control_flow
from layoutviz.analysis.names import value_names
from layoutviz.analysis.nests.steps import is_hint
from layoutviz.ir.instructions import PURE, Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantInt, Value


class Routine:
    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function = module, function.copy()
        self._parts = _parts(self.function)
        self.originals = self.twins_in(function)
        drop_dead_branches(self.function)
        self.flow, self.name_of = control_flow(self.function), value_names(module, self.function)

    def twins_in(self, function: Function) -> dict[Any, Any]:
        """For a function that is still as the copy was made: each value and block here, and its twin there."""
        parts = _parts(function)
        if len(parts) != len(self._parts):
            raise ValueError(f"{function.name} has changed since its nests were found")
        return dict(zip(self._parts, parts, strict=True))

    @cached_property
    def aliasing(self) -> Aliasing:
        return Aliasing(self.module, Evolution(self.function, self.module.data_layout, flow=self.flow))

    @cached_property
    def live(self) -> set[Instruction]:
        """What an effect or a branch depends on."""
        pending = [own for own in self.function.instructions() if not _is_only_a_value(own)]
        found = set(pending)
        while pending:
            new = {own for own in pending.pop().operands if isinstance(own, Instruction) and own not in found}
            found |= new
            pending += new
        return found

    @cached_property
    def users(self) -> dict[Value, list[Instruction]]:
        """The live ones."""
        found = {value: [own for own in users if own in self.live] for value, users in self.function.users().items()}
        return defaultdict(list, found)


def _is_only_a_value(instruction: Instruction) -> bool:
    is_arithmetic = (instruction.callee or "").startswith(("llvm.fmuladd.", "llvm.smin.", "llvm.smax."))
    return instruction.opcode in PURE or is_arithmetic or is_hint(instruction)


def _parts(function: Function) -> list[Value | Block]:
    return [*function.arguments, *function.blocks, *function.instructions()]


def drop_dead_branches(function: Function) -> None:
    """Folds the branches on constants, such as a spec's `if` on a parameter, and removes what nothing reaches."""
    for block in function.blocks:
        branch = block.terminator
        if branch.opcode == "br" and branch.operands and isinstance(branch.operands[0], ConstantInt):
            branch.targets, branch.operands = [branch.targets[not branch.operands[0].value]], []
            branch.metadata.pop("prof", None)
    reached = control_flow(function).rank
    function.erase([own for block in function.blocks if block not in reached for own in block.instructions])
    function.blocks = [block for block in function.blocks if block in reached]
    for block in function.blocks:
        for phi in block.phis:
            pairs = zip(phi.operands, phi.targets, strict=True)
            kept = [(value, source) for value, source in pairs if source in reached and block in source.successors]
            if len(kept) > 1 and len({source for _, source in kept}) == 1 == len(kept[0][1].successors):
                kept = kept[:1]
            phi.operands, phi.targets = [value for value, _ in kept], [source for _, source in kept]
