"""A private, tidied copy of a function, which the analysis reads and never changes."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import Any

from layoutviz.analysis.aliasing import Aliasing
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import control_flow
from layoutviz.analysis.names import source_names
from layoutviz.analysis.nests.steps import has_effect
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.values import ConstantInt, Value


class FunctionCopy:
    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function = module, function.copy()
        self._parts = _parts(self.function)
        self.originals = self.twins_in(function)
        drop_dead_branches(self.function)
        _drop_idle_phis(self.function)
        self.flow = control_flow(self.function)
        self.name_of = source_names(module, self.function)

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
        pending = [own for own in self.function.instructions() if own.targets and own.opcode != "phi"]
        pending += (own for own in self.function.instructions() if has_effect(self.module, own))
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


def _drop_idle_phis(function: Function) -> None:
    """A folded branch leaves a phi of one constant, which may be a loop's bound."""
    phis = [own for block in function.blocks for own in block.phis if isinstance(own.operands[0], ConstantInt)]
    function.replace_uses({own: own.operands[0] for own in phis if len(own.operands) == 1})


def _truth(condition: Value) -> bool | None:
    match condition:
        case ConstantInt():
            return bool(condition.value)
        case Instruction(
            opcode="icmp", predicate="eq" | "ne", operands=[ConstantInt() as left, ConstantInt() as right]
        ):
            return (left == right) == (condition.predicate == "eq")
    return None


def _parts(function: Function) -> list[Value | Block]:
    return [*function.arguments, *function.blocks, *function.instructions()]


def drop_dead_branches(function: Function) -> None:
    """Folds the branches on constants, such as a spec's `if` on a parameter, and removes what nothing reaches."""
    for block in function.blocks:
        branch = block.terminator
        if branch.opcode == "br" and branch.operands and (holds := _truth(branch.operands[0])) is not None:
            branch.targets, branch.operands = [branch.targets[not holds]], []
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
