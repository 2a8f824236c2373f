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
from layoutviz.analysis.nests.space import IterationSpace, require_count
from layoutviz.analysis.nests.steps import BandOutline, BandStep, refuse_fixed_order
from layoutviz.analysis.nests.symbols import LoopIndex, indices, is_fixed, is_known
from layoutviz.ir.instructions import PURE, Block, Instruction
from layoutviz.ir.types import VOID
from layoutviz.ir.values import Value
from layoutviz.transform.nests.accumulators import Accumulator, accumulator, carried, commuting_updates
from layoutviz.transform.nests.function_copy import FunctionCopy

_MOST_INSTRUCTIONS = 3000


class Link(NamedTuple):
    """A dependence, before the work of finding its distances."""

    source: NestAccess
    sink: NestAccess
    directions: tuple[Direction, ...]


class Band:
    """Making one raises a `Refusal` for whatever rules out every new order."""

    def __init__(self, routine: FunctionCopy, loops: Sequence[Loop[Block]]) -> None:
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
        outline = BandOutline(routine.module, routine.flow, self.loops)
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
                    _keep_in_element(self, found)
                elif (updates := commuting_updates(found, self.loops[-1], routine.users)) is not None:
                    self.sums.append((found, updates))
                else:
                    raise carried(self.space, phi)

    def meet(self, first: NestAccess, second: NestAccess, levels: int) -> bool:
        """Whether the two may conflict within one iteration of that many of the outer loops."""
        meeting = self.conflicts.meeting(first, second)
        return meeting is not None and meeting.happens_within(self.indices[:levels])

    def _shared(self, first: NestAccess, second: NestAccess) -> list[LoopIndex]:
        return self.indices[: min(first.step.level, second.step.level)]

    def links(self, accesses: Sequence[NestAccess]) -> list[Link]:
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


def _keep_in_element(band: Band, found: Accumulator) -> None:
    """Edits the band's steps: the element gets the initial value, the body updates it, and later code reads it."""
    loop, refusal = band.loops[found.level - 1], None
    for home in band.accesses.copy():
        if _is_plain(home, "store", found) and home.base and is_known(home.offset):
            is_in_body = home.step.level == len(band.loops) and home.instruction.operands[0] is found.following
            is_after = home.step.level == found.level - 1 and _comes_after(band, home.step, loop.header)
            is_steady = all(index in band.indices[: found.level - 1] for index in indices(home.offset))
            if is_steady and (is_in_body or (is_after and not _is_made_in(home.pointer, loop.blocks))):
                try:
                    return _move(band, found, home)
                except Refusal as why:
                    refusal = refusal or why
    raise refusal or carried(band.space, found.phis[0], ", and no array element can hold it instead")


def _is_plain(access: NestAccess, opcode: str, found: Accumulator) -> bool:
    own = access.instruction
    return own.opcode == opcode and not access.step.region and own.accessed_type == found.phis[0].type


def _comes_after(band: Band, step: BandStep, header: Block) -> bool:
    return band.space.flow.rank[step.block] > band.space.flow.rank[header]


def _is_made_in(value: Value, blocks: set[Block]) -> bool:
    seen = [value]
    for own in seen:
        if isinstance(own, Instruction) and own.opcode in PURE and own.block not in blocks:
            is_carried = own.opcode == "phi" and len(own.operands) > 1 and not blocks & set(own.targets)
            seen += (operand for operand in own.operands if operand not in seen and not is_carried)
    return any(isinstance(own, Instruction) and own.block in blocks for own in seen)


def _move(band: Band, found: Accumulator, home: NestAccess) -> None:
    space, steps, outer = band.space, band.steps, found.level - 1
    loop, depth, is_in_body = band.loops[outer], len(band.loops), home.step.level == len(band.loops)
    holder = _holder(band, found, home)
    if is_in_body and not holder:
        raise carried(space, found.phis[0], f", and {home} does not start with its value")
    domain = space.domain((holder if holder and is_in_body else home).step.block)
    anchor = space.flow.immediate_dominator[loop.header]
    while anchor in band.loops[outer - 1].blocks and not _is_like(band, anchor, outer, domain):
        anchor = space.flow.immediate_dominator[anchor]
    is_ready = not isinstance(found.initial, Instruction) or space.flow.dominates(found.initial.block, anchor)
    if not is_ready or anchor not in band.loops[outer - 1].blocks:
        raise carried(space, found.phis[0], f", and {home} runs under another condition")
    inside = [number for number, step in enumerate(steps) if step.level > outer]
    start = sum(
        space.flow.rank[step.block] <= space.flow.rank[anchor] and number < inside[0]
        for number, step in enumerate(steps)
    )
    first, end = (steps.index(holder.step) + 1 if holder else start), max(inside[-1] + 1, steps.index(home.step))
    for other in band.accesses:
        if first <= steps.index(other.step) < end and other is not home and band.meet(home, other, outer):
            raise carried(space, found.phis[0], f", and {other} is in the way of keeping it in {home.name}")

    like = holder if holder and not holder.is_store else home
    body = [number for number, step in enumerate(steps) if step.level == depth]
    block = band.loops[-1].latches[0]
    after = inside[-1] + 1
    while after < len(steps) and steps[after].level == outer and space.domain(steps[after].block) != domain:
        after += 1
    result = _add(band, after, outer, anchor, like, None)
    if not is_in_body:
        _add(band, body[-1] + 1, depth, block, home, found.following)
    band.stand_ins[found.phis[-1]] = _add(band, body[0], depth, block, like, None)
    if not holder:
        _add(band, start, outer, anchor, home, found.initial)
    band.results |= dict.fromkeys(found.results, result)
    band.optional |= {result} | ({holder.instruction} if holder and not holder.is_store else set())
    if not is_in_body and home.instruction.operands[0] in found.results:
        steps.remove(home.step)
        band.accesses.remove(home)


def _is_like(band: Band, block: Block, level: int, domain: object) -> bool:
    return band.space.flow.innermost_loop[block] is band.loops[level - 1] and band.space.domain(block) == domain


def _holder(band: Band, found: Accumulator, home: NestAccess) -> NestAccess | None:
    """The last access before the loop which shows that the element already has the initial value."""
    header = band.loops[found.level - 1].header
    for access in reversed(band.accesses):
        if access.step.level == found.level - 1 and not _comes_after(band, access.step, header):
            own = access.instruction
            has_value = own is found.initial or (_is_plain(access, "store", found) and own.operands[0] == found.initial)
            is_same = (access.base, access.offset, access.size) == (home.base, home.offset, home.size)
            covers = home.step.level >= found.level or set(access.domain) <= set(home.domain)
            if has_value and is_same and covers and not access.step.region:
                return access
    return None


def _add(band: Band, position: int, level: int, block: Block, like: NestAccess, stored: Value | None) -> Instruction:
    """A load or a store of the same element, with the same access ID."""
    access = like.instruction.copy()
    access.opcode, access.type = ("store", VOID) if stored else ("load", like.instruction.accessed_type)
    access.operands, access.block, access.name = (
        [*filter(None, [stored]), like.pointer],
        block,
        "" if stored else "held",
    )
    access.metadata = {kind: node for kind, node in access.metadata.items() if kind in ("dbg", "tbaa")}
    step = BandStep(level, block, (access,))
    band.steps.insert(position, step)
    domain = band.space.domain(block)
    band.accesses.append(replace(like, step=step, instruction=access, is_store=bool(stored), domain=domain))
    return access
