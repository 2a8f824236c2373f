"""A run of loops, each directly inside the one before, with all that is needed to reorder them."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import NamedTuple

from layoutviz.analysis.loops import Loop
from layoutviz.analysis.nests.assumptions import Unprovable
from layoutviz.analysis.nests.constraints import constraints_on_edge
from layoutviz.analysis.nests.dependences import Conflicts, Dependence, Direction, Meeting, mirrored, runs_backwards
from layoutviz.analysis.nests.footprints import NestAccess
from layoutviz.analysis.nests.refusal import Refusal, on_line
from layoutviz.analysis.nests.space import require_count
from layoutviz.analysis.nests.steps import BandOutline, BandStep, refuse_fixed_order
from layoutviz.analysis.nests.symbols import Domain, LoopIndex, indices, is_fixed, is_known
from layoutviz.ir.instructions import PURE, Block, Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.types import VOID
from layoutviz.ir.values import Value
from layoutviz.transform.nests.accumulators import Accumulator, accumulator, carried_refusal, commuting_updates
from layoutviz.transform.nests.function_copy import FunctionCopy

_MOST_INSTRUCTIONS = 3000


class Link(NamedTuple):
    """A dependence between two accesses, before the work of finding its distances."""

    source: NestAccess
    sink: NestAccess
    directions: tuple[Direction, ...]


class KeptValue(NamedTuple):
    """An accumulator that now lives in the array element which `home` stores to."""

    variable: Accumulator
    home: Instruction
    is_held: bool  # the element has the initial value already


class Band:
    """Holds a band's steps and accesses, with its accumulators moved into memory where they must be.

    Making one raises a `Refusal` for whatever rules out every new order.
    """

    def __init__(self, analysed: FunctionCopy, loops: Sequence[Loop[Block]]) -> None:
        self._read(analysed, loops[0], [loops])
        self._place_scalars()

    def _read(self, analysed: FunctionCopy, root: Loop[Block], chains: Sequence[Sequence[Loop[Block]]]) -> None:
        """Reads the chains of loops in `root`. There are several only where they are to be fused."""
        self.analysed = analysed
        self.loops: Sequence[Loop[Block]] = [loop for chain in chains for loop in chain]
        self.stand_ins: dict[Value, Instruction] = {}  # in the body: an accumulator's phi, and the load for it
        self.results: dict[Value, Instruction] = {}  # elsewhere: an accumulator's result, and the load for it
        self.optional: set[Instruction] = set()  # loads that stay only if their value is wanted
        self.sums: list[tuple[Accumulator, set[Instruction]]] = []  # with their updates
        self.kept: list[KeptValue] = []
        self._read_loops(root, chains)
        self.conflicts = Conflicts(self.space, analysed.aliasing, self.steps)
        self.accesses = self.conflicts.accesses

    def _read_loops(self, root: Loop[Block], chains: Sequence[Sequence[Loop[Block]]]) -> None:
        """Finds the steps, the guards and the iteration space."""
        analysed = self.analysed
        instructions = analysed.flow.instructions_in(root)
        if len(instructions) > _MOST_INSTRUCTIONS or analysed.flow.irreducible & root.blocks:
            raise Refusal("the code is too large, or jumps into the middle of a loop", root.header.terminator)
        refuse_fixed_order(analysed.aliasing, instructions)
        first_reading = analysed.iteration_space(root, instructions)
        for loop in self.loops:  # the outline relies on what this checks
            first_reading.counted(loop)
        outlines = [BandOutline(analysed.module, analysed.flow, chain) for chain in chains]
        self.steps = [step for outline in outlines for step in outline.steps]
        self.guards = [guard for outline in outlines for guard in outline.guards]
        # A load inside a region may never run, so it cannot become a parameter.
        self.space = space = analysed.iteration_space(root, [step.instructions[0] for step in self.steps])
        self.indices = [space.counted(loop).index for loop in self.loops]
        for guard, taken in self.guards:
            if (constraints := constraints_on_edge(space, guard, taken, space.domain(guard))) is None:
                cause = f"the inner loop runs under a condition{on_line(guard.terminator)} that is not linear"
                raise Refusal(cause, guard.terminator)
            with suppress(Unprovable):
                for constraint in filter(is_fixed, constraints):
                    space.assumptions.require(constraint)
        for loop in space.loops:
            if space.counted_or_none(loop):
                require_count(space, loop)

    def _place_scalars(self) -> None:
        """Keeps each scalar that the loops carry in an array element or as a sum, or raises a `Refusal`."""
        analysed, seen = self.analysed, set[Instruction]()
        for level, loop in enumerate(self.loops, 1):
            for phi in loop.header.phis:
                if phi not in analysed.live or phi in seen or is_known(self.space.term(phi, phi.block).polynomial):
                    continue
                variable = accumulator(self.space, self.loops, level, phi, analysed.users)
                if not variable or not any(step.level == len(self.loops) for step in self.steps):
                    raise carried_refusal(self.space, phi)
                seen.update(variable.phis)
                if level > 1:
                    _keep_in_element(self, variable)
                elif (updates := commuting_updates(variable, self.loops[-1], analysed.users)) is not None:
                    self.sums.append((variable, updates))
                else:
                    raise carried_refusal(self.space, phi)

    def meet(self, first: NestAccess, second: NestAccess, levels: int) -> bool:
        """Whether the two may conflict within one iteration of that many of the outer loops."""
        meeting = self.conflicts.meeting(first, second)
        return meeting is not None and meeting.happens_within(self.indices[:levels])

    def _shared(self, first: NestAccess, second: NestAccess) -> list[LoopIndex]:
        """Returns the indices of the loops that are round both."""
        return self.indices[: min(first.step.level, second.step.level)]

    def links(self, accesses: Sequence[NestAccess]) -> list[Link]:
        """Returns the dependences between the accesses that one of the band's loops carries."""
        links = []
        vectors: dict[object, list[tuple[Direction, ...]]] = {}  # pairs with the same addresses share the work
        for first, second in combinations_with_replacement(accesses, 2):
            if meeting := self.conflicts.meeting(first, second):
                key = tuple((end.base, end.offset, end.size, end.domain, end.step.level) for end in (first, second))
                if key not in vectors:
                    vectors[key] = meeting.directions(self._shared(first, second))
                for vector in vectors[key]:
                    if runs_backwards(vector):
                        if first is not second:
                            links.append(Link(second, first, mirrored(vector)))
                    elif "<" in vector:
                        links.append(Link(first, second, vector))
        return links

    def explained(self, link: Link) -> Dependence:
        """Returns the link as a dependence, with its distances."""
        meeting = Meeting(link.source, link.sink, self.space.assumptions)
        return meeting.dependence(self._shared(link.source, link.sink), link.directions)

    def broken(self, link: Link, how: str) -> Refusal:
        """Returns the refusal which says that a change, named by `how`, would reverse the link."""
        unknown = next((access for access in (link.source, link.sink) if not access.base), None)
        return Refusal(self.explained(link).why_not(how, str(unknown or "")), link.sink.instruction)


def _keep_in_element(band: Band, variable: Accumulator) -> None:
    """Moves an accumulator from its register into an array element that it is stored to, its home.

    `s = 0; for (k…) s += …; C[i][j] = s;` becomes `C[i][j] = 0; for (k…) C[i][j] += …;`. This edits the band's steps
    and accesses, and leaves the IR alone.
    """
    loop, refusal = band.loops[variable.level - 1], None
    for home in band.accesses.copy():
        if _can_hold(home, variable) and home.base and is_known(home.offset):
            is_in_body = home.step.level == len(band.loops) and home.instruction.operands[0] is variable.following
            is_after = home.step.level == variable.level - 1 and _comes_after(band, home.step, loop.header)
            is_steady = all(index in band.indices[: variable.level - 1] for index in indices(home.offset))
            if is_steady and (is_in_body or (is_after and not _is_made_in(home.pointer, loop.blocks))):
                try:
                    return _move(band, variable, home)
                except Refusal as why:
                    refusal = refusal or why
    raise refusal or carried_refusal(band.space, variable.phis[0], ", and no array element can hold it instead")


def _can_hold(access: NestAccess, variable: Accumulator) -> bool:
    """Whether it is a store of the variable's type, outside any region."""
    store = access.instruction
    return store.opcode == "store" and not access.step.region and store.accessed_type == variable.phis[0].type


def _comes_after(band: Band, step: BandStep, header: Block) -> bool:
    return band.space.flow.rank[step.block] > band.space.flow.rank[header]


def _is_made_in(value: Value, blocks: set[Block]) -> bool:
    """Whether the value is computed in those blocks, or by arithmetic from something that is."""

    def sources(result: Value) -> list[Value]:
        if not isinstance(result, Instruction) or result.opcode not in PURE or result.block in blocks:
            return []
        is_carried = result.opcode == "phi" and len(result.operands) > 1 and blocks.isdisjoint(result.targets)
        return [] if is_carried else result.operands

    return any(isinstance(source, Instruction) and source.block in blocks for source in reachable([value], sources))


def _move(band: Band, variable: Accumulator, home: NestAccess) -> None:
    """Keeps the variable in the element that `home` stores to, or raises a `Refusal` before changing anything."""
    space, steps = band.space, band.steps
    outer, depth = variable.level - 1, len(band.loops)
    is_in_body = home.step.level == depth
    holder = _holder(band, variable, home)
    if is_in_body and not holder:
        raise carried_refusal(space, variable.phis[0], f", and {home} does not start with its value")
    domain = space.domain((holder if holder and is_in_body else home).step.block)
    if not (anchor := _anchor(band, variable, domain)):
        raise carried_refusal(space, variable.phis[0], f", and {home} runs under another condition")

    # These are positions among the steps. From `first` to `end`, the element must be left to the variable.
    inside = [number for number, step in enumerate(steps) if step.level > outer]
    start = sum(not _comes_after(band, step, anchor) for step in steps[: inside[0]])
    first = steps.index(holder.step) + 1 if holder else start
    end = max(inside[-1] + 1, steps.index(home.step))
    for other in band.accesses:
        if first <= steps.index(other.step) < end and other is not home and band.meet(home, other, outer):
            raise carried_refusal(space, variable.phis[0], f", and {other} is in the way of keeping it in {home.name}")
    body = [number for number, step in enumerate(steps) if step.level == depth]
    after = inside[-1] + 1
    while after < len(steps) and steps[after].level == outer and space.domain(steps[after].block) != domain:
        after += 1

    band.kept.append(KeptValue(variable, home.instruction, holder is not None))
    like, latch = home, band.loops[-1].latches[0]
    if holder and not holder.is_store:
        like = holder
        band.optional.add(holder.instruction)
    # The new steps go in from the last to the first, so that the positions stay true.
    result = _add(band, after, outer, anchor, like, None)
    if not is_in_body:
        _add(band, body[-1] + 1, depth, latch, home, variable.following)
    band.stand_ins[variable.phis[-1]] = _add(band, body[0], depth, latch, like, None)
    if not holder:
        _add(band, start, outer, anchor, home, variable.initial)
    band.results |= dict.fromkeys(variable.results, result)
    band.optional.add(result)
    if not is_in_body and home.instruction.operands[0] in variable.results:
        steps.remove(home.step)
        band.accesses.remove(home)


def _anchor(band: Band, variable: Accumulator, domain: Domain) -> Block | None:
    """Returns the last block before the variable's loop that has that domain, if the initial value is ready there."""
    flow, initial = band.space.flow, variable.initial
    outer, loop = band.loops[variable.level - 2], band.loops[variable.level - 1]
    block = flow.immediate_dominator[loop.header]
    while block in outer.blocks:
        if flow.innermost_loop[block] is outer and band.space.domain(block) == domain:
            return block if not isinstance(initial, Instruction) or flow.dominates(initial.block, block) else None
        block = flow.immediate_dominator[block]
    return None


def _holder(band: Band, variable: Accumulator, home: NestAccess) -> NestAccess | None:
    """Returns the last access before the loop which shows that the element already has the initial value."""
    header = band.loops[variable.level - 1].header
    for access in reversed(band.accesses):
        if access.step.level == variable.level - 1 and not _comes_after(band, access.step, header):
            instruction = access.instruction
            stores_value = _can_hold(access, variable) and instruction.operands[0] == variable.initial
            has_value = stores_value or instruction is variable.initial
            is_same = (access.base, access.offset, access.size) == (home.base, home.offset, home.size)
            covers = home.step.level >= variable.level or set(access.domain) <= set(home.domain)
            if has_value and is_same and covers and not access.step.region:
                return access
    return None


def _add(band: Band, position: int, level: int, block: Block, like: NestAccess, stored: Value | None) -> Instruction:
    """Inserts a step that stores `stored` to the element of `like`, or else loads it. It has the same access ID."""
    access = like.instruction.copy()
    access.opcode, access.type = ("store", VOID) if stored else ("load", like.instruction.accessed_type)
    access.operands = [stored, like.pointer] if stored else [like.pointer]
    access.name = "" if stored else "held"
    access.block = block
    access.metadata = {kind: node for kind, node in access.metadata.items() if kind in ("dbg", "tbaa")}
    step = BandStep(level, block, (access,))
    band.steps.insert(position, step)
    domain = band.space.domain(block)
    band.accesses.append(replace(like, step=step, instruction=access, is_store=bool(stored), domain=domain))
    return access
