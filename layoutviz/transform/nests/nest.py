"""Loop nests as a pass sees them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from layoutviz.analysis.accesses import references
from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.counters import loop_name
from layoutviz.analysis.nests.dependences import Dependence
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.nests.symbols import Extreme, Unknown, indices, leaves, slope
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.transform.nests.band import Band
from layoutviz.transform.nests.generate import FALLBACK
from layoutviz.transform.nests.plan import Analysis, Plan
from layoutviz.transform.nests.routine import Routine


class Nest:
    """An innermost loop with the loops round it. Two nests may share their outer loops."""

    def __init__(self, routine: Routine, loops: Sequence[Loop[Block]]) -> None:
        self._routine, self._loops = routine, loops
        self._analyses: dict[tuple[int, int], Analysis | Refusal] = {}
        names = [loop_name(routine.flow, loop, routine.name_of) for loop in loops]
        self.loops = tuple(name + f"_{n + 1}" * (name in names[:n]) for n, name in enumerate(names))
        """The names of their variables, the outermost first."""
        blocks = sorted(loops[-1].blocks, key=routine.flow.rank.__getitem__)
        self._accesses = [own for block in blocks for own in block.instructions if references(own)]
        self.accesses: tuple[Instruction, ...] = tuple(routine.originals[own] for own in self._accesses)
        """Those of the innermost loop."""

    def __str__(self) -> str:
        return f"the nest over {', '.join(self.loops)}{on_line(self._accesses[0])}"

    @cached_property
    def _space(self) -> IterationSpace:
        routine, root = self._routine, self._loops[0]
        loads = {own for block in root.blocks for own in block.instructions if own.opcode == "load"}
        return IterationSpace(routine.module.data_layout, routine.flow, root, routine.name_of, loads)

    def strides(self, access: Instruction) -> dict[str, int | None]:
        """The bytes by which each loop's variable moves one of `accesses` in a step; None where that is no constant."""
        own = self._accesses[self.accesses.index(access)]
        address = self._space.term(own.operands[references(own)[-1].pointer], own.block).polynomial
        data = [each.value for each in leaves(address) if isinstance(each, Unknown)]
        clamped = {
            index for each in address.symbols if isinstance(each, Extreme) for index in indices(Polynomial.symbol(each))
        }
        found: dict[str, int | None] = {}
        for name, loop in zip(self.loops, self._loops, strict=True):
            index = self._space.start(loop)[0]
            stride = slope(address, index)
            is_data = any(isinstance(each, Instruction) and each.block in loop.blocks for each in data)
            found[name] = stride.constant_term if stride.is_constant and not is_data and index not in clamped else None
        return found

    def most_trips(self, loop: str) -> int | None:
        """How many iterations one run of the loop has at most, if its bounds tell."""
        if not (counted := self._space.counted_or_none(self._loops[self.loops.index(loop)])):
            return None
        spans = [low + high for low in counted.lower for high in counted.upper]
        domain = self._space.domain(counted.index.header)
        found = []
        for span in (own for own in spans if counted.index not in own.symbols or len(spans) == 1):
            try:
                found.append(self._space.assumptions.highest(span, domain + counted.upper))
            except Unprovable:
                continue
        return min((max(own.constant_term + 1, 0) for own in found if own.is_constant), default=None)

    def dependences(self, loops: Sequence[str] = ()) -> list[Dependence]:
        """Those that the named loops or the ones between them carry; by default any loop. It may raise a `Refusal`.

        They are those of the code as a plan would leave it, and hold under that plan's conditions.
        """
        levels = self._levels(loops or self.loops)
        analysis = self._analysis(min(levels), max(levels))
        return [analysis.band.explained(link) for link in analysis.links]

    def plan(self, order: Sequence[str] = (), tiles: Mapping[str, int] | None = None) -> Plan:
        """The loops in `order` trade places so as to come in that order. Those in `tiles` get a loop over tiles of
        that many iterations, outside all loops that are named. It raises a `Refusal` unless that is legal.
        """
        levels, tiled = self._levels(order), self._levels(list(tiles or ()))
        if not levels + tiled or any(size < 1 for size in (tiles or {}).values()):
            raise ValueError("a plan needs an order, or tiles of at least one iteration")
        moved = dict(zip(sorted(levels), levels, strict=True))
        named = [*levels, *tiled] if tiled else [level for level in levels if moved[level] != level] or levels
        first, last = min(named), max(named)

        def starting_at(top: int) -> Plan:
            sizes = {level - top: size for level, size in zip(tiled, (tiles or {}).values(), strict=True)}
            return Plan(self, self._analysis(top, last), [moved.get(n, n) - top for n in range(top, last + 1)], sizes)

        plan = starting_at(first)
        # Tests between two loops would run many times, and keep a later pass from tiling across them.
        with suppress(Refusal):
            while plan.conditions and not tiled and first and self._only_steps_through(first - 1):
                first -= 1
                plan = starting_at(first)
        return plan

    def _only_steps_through(self, level: int) -> bool:
        """That loop holds nothing but the next one, and does not merely repeat it."""
        loop, inner = self._loops[level : level + 2]
        own = (instruction for block in loop.blocks - inner.blocks for instruction in block.instructions)
        moves = any(self.strides(access)[self.loops[level]] != 0 for access in self.accesses)
        return moves and len(loop.children) == 1 and not any(map(references, own))

    def _levels(self, names: Sequence[str]) -> list[int]:
        if len(set(names)) < len(names) or not set(names) <= set(self.loops):
            raise ValueError(f"{', '.join(names)} are not different loops of {self}")
        return [self.loops.index(name) for name in names]

    def _analysis(self, first: int, last: int) -> Analysis:
        if (first, last) not in self._analyses:
            try:
                self._analyses[first, last] = Analysis(Band(self._routine, self._loops[first : last + 1]))
            except Refusal as refusal:
                self._analyses[first, last] = refusal
        if isinstance(found := self._analyses[first, last], Refusal):
            raise found
        return found


def nests_of(module: Module, function: Function) -> list[Nest]:
    """Of two loops or more and with an access in the innermost, in the function and in those that it calls.

    The originals that an earlier rewrite keeps for when its tests fail are left out.
    """
    found = []
    for routine in (Routine(module, own) for own in module.reachable_from(function)):
        flow = routine.flow
        for innermost in (loop for loop in flow.loops if loop.parent and not loop.children):
            loops = [innermost]
            while loops[0].parent:
                loops.insert(0, loops[0].parent)
            is_spare = any(own.name.startswith(FALLBACK) for loop in loops for own in flow.graph.pred[loop.header])
            if not is_spare and (nest := Nest(routine, loops)).accesses:
                found.append(nest)
    return found
