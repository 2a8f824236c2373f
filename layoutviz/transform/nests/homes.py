"""Moves an accumulator from its register into the array element in which it ends."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from layoutviz.analysis.nests.footprints import Footprint
from layoutviz.analysis.nests.refusal import Refusal
from layoutviz.analysis.nests.steps import Step
from layoutviz.analysis.nests.symbols import indices, is_known
from layoutviz.ir.instructions import PURE, Block, Instruction
from layoutviz.ir.types import VOID
from layoutviz.ir.values import Value
from layoutviz.transform.nests.accumulators import Accumulator, carried

if TYPE_CHECKING:
    from layoutviz.transform.nests.band import Band


def move_home(band: Band, found: Accumulator) -> None:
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


def _is_plain(access: Footprint, opcode: str, found: Accumulator) -> bool:
    own = access.instruction
    return own.opcode == opcode and not access.step.region and own.accessed_type == found.phis[0].type


def _comes_after(band: Band, step: Step, header: Block) -> bool:
    return band.space.flow.rank[step.block] > band.space.flow.rank[header]


def _is_made_in(value: Value, blocks: set[Block]) -> bool:
    seen = [value]
    for own in seen:
        if isinstance(own, Instruction) and own.opcode in PURE and own.block not in blocks:
            is_carried = own.opcode == "phi" and len(own.operands) > 1 and not blocks & set(own.targets)
            seen += (operand for operand in own.operands if operand not in seen and not is_carried)
    return any(isinstance(own, Instruction) and own.block in blocks for own in seen)


def _move(band: Band, found: Accumulator, home: Footprint) -> None:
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


def _holder(band: Band, found: Accumulator, home: Footprint) -> Footprint | None:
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


def _add(band: Band, position: int, level: int, block: Block, like: Footprint, stored: Value | None) -> Instruction:
    """A load or a store of the same element, with the same access ID."""
    access = like.instruction.copy()
    access.opcode, access.type = ("store", VOID) if stored else ("load", like.instruction.accessed_type)
    access.operands, access.block, access.name = (
        [*filter(None, [stored]), like.pointer],
        block,
        "" if stored else "held",
    )
    access.metadata = {kind: node for kind, node in access.metadata.items() if kind in ("dbg", "tbaa")}
    step = Step(level, block, (access,))
    band.steps.insert(position, step)
    domain = band.space.domain(block)
    band.accesses.append(replace(like, step=step, instruction=access, is_store=bool(stored), domain=domain))
    return access
