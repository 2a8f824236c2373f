"""A run of loops, each directly inside the one before, with all that is needed to reorder them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations_with_replacement
from typing import NamedTuple

from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.conflicts import Conflicts
from layoutviz.analysis.nests.counting import constraints_on_edge, require_count
from layoutviz.analysis.nests.dependences import Dependence, Direction, Meeting, mirrored, runs_backwards
from layoutviz.analysis.nests.footprints import Footprint
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.nests.steps import Outline, refuse_fixed_order
from layoutviz.analysis.nests.symbols import Index, is_fixed, is_known
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.values import Value
from layoutviz.transform.nests.accumulators import Accumulator, accumulator, carried, commuting_updates
from layoutviz.transform.nests.homes import move_home
from layoutviz.transform.nests.routine import Routine

_MOST_INSTRUCTIONS = 3000


class Link(NamedTuple):
    """A dependence, before the work of finding its distances."""

    source: Footprint
    sink: Footprint
    directions: tuple[Direction, ...]


class Band:
    """Making one raises a `Refusal` for whatever rules out every new order."""

    def __init__(self, routine: Routine, loops: Sequence[Loop[Block]]) -> None:
        self.routine, self.loops = routine, loops
        self.stand_ins: dict[Value, Instruction] = {}  # in the body: an accumulator's phi, and the load for it
        self.results: dict[Value, Instruction] = {}  # elsewhere: an accumulator's result, and the load for it
        self.optional: set[Instruction] = set()  # loads that stay only if their value is wanted
        self.sums: list[tuple[Accumulator, set[Instruction]]] = []  # with their updates
        self._read_loops()
        self.conflicts = Conflicts(self.space, routine.aliasing, self.steps)
        self.accesses = self.conflicts.accesses
        self._place_scalars()

    def _read_loops(self) -> None:
        routine, root = self.routine, self.loops[0]
        blocks = sorted(root.blocks, key=routine.flow.rank.__getitem__)
        instructions = [own for block in blocks for own in block.instructions]
        if len(instructions) > _MOST_INSTRUCTIONS or routine.flow.irreducible & root.blocks:
            raise Refusal("it is too large, or has a cycle with several entries", root.header.terminator)
        refuse_fixed_order(routine.aliasing, instructions)
        loads = {own for own in instructions if own.opcode == "load"}
        plain = IterationSpace(routine.module.data_layout, routine.flow, root, routine.name_of, loads)
        for loop in self.loops:  # the outline relies on what this checks
            plain.counted(loop)
        outline = Outline(routine.module, routine.flow, self.loops)
        self.steps, self.guards = outline.steps, outline.guards
        loads &= {step.instructions[0] for step in self.steps}
        self.space = space = IterationSpace(plain.layout, routine.flow, root, routine.name_of, loads)
        self.indices = [space.counted(loop).index for loop in self.loops]
        for guard, taken in self.guards:
            if (found := constraints_on_edge(space, guard, taken, space.domain(guard))) is None:
                cause = f"the inner loop runs under a condition{on_line(guard.terminator)} that is not linear"
                raise Refusal(cause, guard.terminator)
            with suppress(Unprovable):
                for constraint in filter(is_fixed, found):
                    space.assumptions.require(constraint)
        for loop in routine.flow.loops:
            if loop.header in root.blocks and space.counted_or_none(loop):
                require_count(space, loop)

    def _place_scalars(self) -> None:
        routine, seen = self.routine, set[Instruction]()
        for level, loop in enumerate(self.loops, 1):
            for phi in loop.header.phis:
                if phi not in routine.live or phi in seen or is_known(self.space.term(phi, phi.block).polynomial):
                    continue
                found = accumulator(self.space, self.loops, level, phi, routine.users)
                if not found or not any(step.level == len(self.loops) for step in self.steps):
                    raise carried(self.space, phi)
                seen.update(found.phis)
                if level > 1:
                    move_home(self, found)
                elif (updates := commuting_updates(found, self.loops[-1], routine.users)) is not None:
                    self.sums.append((found, updates))
                else:
                    raise carried(self.space, phi)

    def meet(self, first: Footprint, second: Footprint, levels: int) -> bool:
        """Whether the two may conflict within one iteration of that many of the outer loops."""
        meeting = self.conflicts.meeting(first, second)
        return meeting is not None and meeting.happens_within(self.indices[:levels])

    def _shared(self, first: Footprint, second: Footprint) -> list[Index]:
        return self.indices[: min(first.step.level, second.step.level)]

    def links(self, accesses: Sequence[Footprint]) -> list[Link]:
        """The dependences that one of the band's loops carries."""
        found, known = [], dict[object, list[tuple[Direction, ...]]]()
        for first, second in combinations_with_replacement(accesses, 2):
            if meeting := self.conflicts.meeting(first, second):
                key = tuple((own.base, own.offset, own.size, own.domain, own.step.level) for own in (first, second))
                if key not in known:
                    known[key] = list(meeting.directions(self._shared(first, second)))
                for vector in known[key]:
                    if runs_backwards(vector):
                        found += [Link(second, first, mirrored(vector))] * (first is not second)
                    elif "<" in vector:
                        found.append(Link(first, second, vector))
        return found

    def explained(self, link: Link) -> Dependence:
        meeting = Meeting(link.source, link.sink, self.space.assumptions)
        return meeting.dependence(self._shared(link.source, link.sink), link.directions)

    def broken(self, link: Link, how: str) -> Refusal:
        unknown = next((own for own in link[:2] if not own.base), None)
        doubt = f"; that is assumed, because the address of {unknown} is not linear in the indices" if unknown else ""
        return Refusal(f"{how} would reverse {self.explained(link)}{doubt}", link.sink.instruction)
