"""A private, tidied copy of a function, which the analysis reads and never changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from layoutviz.analysis.aliasing import Aliasing
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.loops import ControlFlow, Loop, control_flow
from layoutviz.analysis.names import source_names
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.nests.steps import has_effect
from layoutviz.analysis.origins import Provenance
from layoutviz.analysis.threads import is_made_for_openmp
from layoutviz.ir.debuginfo import DebugInfo
from layoutviz.ir.instructions import Block, Instruction, Location
from layoutviz.ir.module import Function, Module, reachable
from layoutviz.ir.values import ConstantInt, Value


class FunctionCopy:
    """Holds a copy of a function without its dead branches, and the analyses that all its nests share.

    `originals` leads from each of the copy's values and blocks back to the function's.
    """

    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function = module, function.copy()
        self._parts = _parts(self.function)
        self.originals = self.twins_in(function)
        drop_dead_branches(self.function)
        _drop_idle_phis(self.function)
        self.flow = control_flow(self.function)
        if is_made_for_openmp(function):
            _read_shared_variables_once(module, self.function, self.flow)
        self.name_of = source_names(module, self.function)

    def twins_in(self, function: Function) -> dict[Any, Any]:
        """Maps each value and block here to its twin in a function that is still as it was when this was copied."""
        parts = _parts(function)
        if len(parts) != len(self._parts):
            raise ValueError(f"{function.name} has changed since its nests were found")
        return dict(zip(self._parts, parts, strict=True))

    def iteration_space(self, root: Loop[Block], instructions: Iterable[Instruction]) -> IterationSpace:
        """Reads the nest at `root`. Loads among `instructions` count as parameters if their address is invariant."""
        loads = {instruction for instruction in instructions if instruction.opcode == "load"}
        return IterationSpace(self.module.data_layout, self.flow, root, self.name_of, loads)

    def starts_of(self, loops: Iterable[Loop[Block]]) -> tuple[Location, ...]:
        """Returns where each loop starts in the source, or nothing unless that is known of all."""
        debug_info = DebugInfo(self.module)
        starts = [debug_info.loop_start(loop.latches[0].terminator) for loop in loops]
        return tuple(filter(None, starts)) if all(starts) else ()

    @cached_property
    def aliasing(self) -> Aliasing:
        return Aliasing(self.module, Evolution(self.function, self.module.data_layout, flow=self.flow))

    @cached_property
    def live(self) -> set[Value]:
        """The effects and the branches, and all that they depend on."""
        roots: list[Value] = [
            instruction
            for instruction in self.function.instructions()
            if (instruction.targets and instruction.opcode != "phi") or has_effect(self.module, instruction)
        ]
        return reachable(roots, lambda value: value.operands if isinstance(value, Instruction) else ())

    @cached_property
    def users(self) -> dict[Value, list[Instruction]]:
        """The live users of each value."""
        live_users = {
            value: [user for user in users if user in self.live] for value, users in self.function.users().items()
        }
        return defaultdict(list, live_users)


def _drop_idle_phis(function: Function) -> None:
    """Replaces each phi of one constant, which a folded branch leaves behind and which may be a loop's bound."""
    phis = [phi for block in function.blocks for phi in block.phis if isinstance(phi.operands[0], ConstantInt)]
    function.replace_uses({phi: phi.operands[0] for phi in phis if len(phi.operands) == 1})


def _read_shared_variables_once(module: Module, region: Function, flow: ControlFlow[Block]) -> None:
    """Lets the first load of each variable that a parallel region only reads stand for the later ones.

    clang's optimiser fears that stores to arrays change those, so it hands a fresh copy from iteration to iteration.
    """
    users, provenance, same = region.users(), Provenance(module, region), dict[Value, Value]()
    for variable in region.arguments:
        loads = sorted(users[variable], key=lambda load: flow.rank[load.block])
        is_only_read = all(load.opcode == "load" and not (load.flags or load.predicate) for load in loads)
        if not (loads and is_only_read and provenance.roots(variable) == {variable}):
            continue
        for load in loads:
            alike = (earlier for earlier in loads if earlier.type == load.type)
            first = next(earlier for earlier in alike if flow.dominates(earlier.block, load.block))
            if first is not load:
                same[load] = first
    region.replace_uses(same)
    for value in dict.fromkeys(same.values()):
        region.replace_uses(dict.fromkeys(_phis_of_only(region, value), value))


def _phis_of_only(function: Function, value: Value) -> set[Instruction]:
    """Returns the phis that choose only between that value and each other."""
    phis = {phi for block in function.blocks for phi in block.phis}
    while others := {phi for phi in phis if any(part is not value and part not in phis for part in phi.operands)}:
        phis -= others
    return phis


def _truth(condition: Value) -> bool | None:
    """Returns the value of a condition that constants decide."""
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
            branch.targets, branch.operands = [branch.targets[0 if holds else 1]], []
            branch.metadata.pop("prof", None)
    reached = control_flow(function).rank
    function.erase(
        [instruction for block in function.blocks if block not in reached for instruction in block.instructions]
    )
    function.blocks = [block for block in function.blocks if block in reached]
    for block in function.blocks:
        for phi in block.phis:
            pairs = zip(phi.operands, phi.targets, strict=True)
            kept = [(value, source) for value, source in pairs if source in reached and block in source.successors]
            if len(kept) > 1 and len({source for _, source in kept}) == 1 == len(kept[0][1].successors):
                kept = kept[:1]  # both arms of a folded branch led here
            phi.operands, phi.targets = [value for value, _ in kept], [source for _, source in kept]
