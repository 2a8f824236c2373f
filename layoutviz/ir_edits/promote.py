"""Promotes scalar stack slots to registers, and does nothing else.

LLVM's SROA would also split copies and add speculative loads, which changes the user's accesses.
"""

from __future__ import annotations

import re
from collections import defaultdict

from layoutviz.analysis.loops import ControlFlow, control_flow
from layoutviz.ir.instructions import Block, DebugRecord, Instruction
from layoutviz.ir.module import Function, reachable, substitute
from layoutviz.ir.types import ArrayType, StructType
from layoutviz.ir.values import ConstantWord, Value

_DECLARE = re.compile(r"#dbg_declare\(ptr(?: addrspace\(\d+\))? \{0\}(, .*)")


def drop_idle_casts(function: Function) -> None:
    """Removes each `bitcast` to the same type, which IR with typed pointers leaves behind."""
    casts = [cast for cast in function.instructions() if cast.opcode == "bitcast"]
    substitute(function, {cast: cast.operands[0] for cast in casts if cast.type == cast.operands[0].type})


def promote_slots(function: Function, *, aggregates: bool = False) -> None:
    """Replaces stack slots by SSA values and phis. Arrays and structs stay in memory unless `aggregates` is set."""
    slots, markers = _promotable(function, aggregates)
    if not slots:
        return
    flow = control_flow(function)
    phis = _place_phis(function, flow, slots)
    descriptions = _take_declarations(function, slots)
    replacements: dict[Value, Value] = {}
    doomed = [*slots, *markers]
    at_end: dict[Block, dict[Value, Value]] = {}  # what each slot holds at the end of each block

    def current(values: dict[Value, Value], slot: Instruction) -> Value:
        assert slot.element_type
        return values.get(slot) or ConstantWord(slot.element_type, "undef")

    def describe(slot: Value, value: Value, before: Instruction) -> None:
        if slot in descriptions:
            before.debug_records.append(DebugRecord(f"#dbg_value({value.type} {{0}}{descriptions[slot]}", [value]))

    for block in [*flow.order, *(block for block in function.blocks if block not in flow.rank)]:
        dominator = flow.immediate_dominator.get(block)
        values = at_end[block] = (at_end[dominator] if dominator else {}) | dict(phis[block].items())
        first = block.instructions[len(block.phis)]
        for slot, phi in phis[block].items():
            if not first.opcode.endswith(("pad", "catchswitch")):
                describe(slot, phi, first)
        for access in block.instructions:
            pointer = access.pointer if access.opcode in ("load", "store") else None
            if isinstance(pointer, Instruction) and pointer in slots:
                doomed.append(access)
                if access.opcode == "load":
                    replacements[access] = current(values, pointer)
                else:
                    values[pointer] = access.operands[0]
                    describe(pointer, values[pointer], access)
    for block in function.blocks:
        for successor in block.successors:
            for slot, phi in phis[successor].items():
                phi.operands.append(current(at_end[block], slot))
                phi.targets.append(block)
    function.replace_uses(replacements)
    function.erase(doomed)
    _drop_needless_phis(function, [phi for placed in phis.values() for phi in placed.values()])


def promotable_slots(function: Function) -> list[Instruction]:
    """Returns the slots that `promote_slots` would replace."""
    return list(_promotable(function, aggregates=False)[0])


def _promotable(function: Function, aggregates: bool) -> tuple[dict[Instruction, None], list[Instruction]]:
    """Returns the slots that are only ever loaded and stored whole, in order, and their lifetime markers."""
    users = function.users()
    slots: dict[Instruction, None] = {}
    markers = []
    for slot in function.instructions():
        eligible = aggregates or not isinstance(slot.element_type, ArrayType | StructType)
        if slot.opcode == "alloca" and not slot.operands and eligible:
            lifetimes = [user for user in users[slot] if (user.callee or "").startswith("llvm.lifetime.")]
            if all(user in lifetimes or _accesses_whole(user, slot) for user in users[slot]):
                slots[slot] = None
                markers += lifetimes
    return slots, markers


def _accesses_whole(user: Instruction, slot: Instruction) -> bool:
    if user.opcode not in ("load", "store") or "volatile" in user.flags:
        return False
    return user.accessed_type == slot.element_type and (user.opcode == "load" or user.operands[0] is not slot)


def _place_phis(
    function: Function, flow: ControlFlow[Block], slots: dict[Instruction, None]
) -> dict[Block, dict[Instruction, Instruction]]:
    """Inserts empty phis at the iterated dominance frontier of each slot's stores. Returns them by block and slot."""
    frontiers = flow.graph.dominance_frontiers(flow.entry)
    written_in: dict[Value, list[Block]] = defaultdict(list)
    for store in function.instructions():
        if store.opcode == "store" and store.block in flow.rank:
            written_in[store.pointer].append(store.block)
    phis: dict[Block, dict[Instruction, Instruction]] = {block: {} for block in function.blocks}
    for slot in reversed(slots):
        assert slot.element_type
        pending = written_in[slot]
        while pending:
            for block in frontiers[pending.pop()]:
                if slot not in phis[block]:
                    name = "" if slot.name.isdigit() else slot.name.removesuffix(".addr")
                    phis[block][slot] = block.insert(0, Instruction("phi", slot.element_type, name=name))
                    pending.append(block)
    return phis


def _take_declarations(function: Function, slots: dict[Instruction, None]) -> dict[Value, str]:
    """Removes each slot's `#dbg_declare`, and returns the rest of its text for the records that replace it."""
    descriptions: dict[Value, str] = {}
    for instruction in function.instructions():
        for record in list(instruction.debug_records):
            if (match := _DECLARE.match(record.syntax)) and record.operands[0] in slots:
                descriptions[record.operands[0]] = match[1]
                instruction.debug_records.remove(record)
    return descriptions


def _drop_needless_phis(function: Function, phis: list[Instruction]) -> None:
    """Removes those of `phis` that choose among equal values, or that only other such phis use."""
    same_as: dict[Value, Value] = {}

    def resolved(value: Value) -> Value:
        while value in same_as:
            value = same_as[value]
        return value

    for phi in [*phis, *reversed(phis)]:
        incoming = {resolved(value) for value in phi.operands} - {phi}
        if len(incoming) == 1 and phi not in same_as:
            same_as[phi] = incoming.pop()
    function.replace_uses(same_as)
    placed = set(phis)
    others = (user for user in function.instructions() if user not in placed)
    unused = placed - reachable(others, lambda user: placed.intersection(user.operands))
    for instruction in function.instructions():
        instruction.debug_records = [
            record for record in instruction.debug_records if unused.isdisjoint(record.operands)
        ]
    function.erase(unused)
