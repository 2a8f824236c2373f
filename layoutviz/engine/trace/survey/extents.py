"""Turns a survey into the size and alignment of each object, in the order in which they are placed."""

from __future__ import annotations

import re
from collections import defaultdict

from layoutviz.engine.kernel.kernel import PAGE_ALIGNMENT, Kernel
from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.trace.state.objects import MemoryObject
from layoutviz.engine.trace.survey.survey import Survey
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantInt

# Allocations come before the targets of pointers, so that the survey knows the low bits of their addresses.
_KIND_ORDER = {"global": 0, "argument": 1, "pointee": 3}
_OTHER_KINDS = 2
_KEEPS_LOW_BITS = ("add", "sub", "or", "xor", "trunc", "zext", "freeze", "lshr", "ashr")
_USUAL_TESTED_ALIGNMENT = 64


def extents_of(kernel: Kernel, survey: Survey) -> dict[int, Extent]:
    """Returns each object's extent, by its number in the survey."""
    objects = survey.objects.all
    numbers = [number for number, surveyed in enumerate(objects) if surveyed.kind != "copies"]
    numbers.sort(key=lambda number: _KIND_ORDER.get(objects[number].kind, _OTHER_KINDS))

    # The survey showed the code aligned pointers. If it looked at their low bits, it must see the same again.
    functions = {survey.sites[site].function for site in survey.touched} | {kernel.function}
    tested = max(map(_tested_alignment, functions))
    needed: dict[int, int] = defaultdict(lambda: tested)
    for site, touched in survey.touched.items():
        claimed = survey.sites[site].instruction.align or 1
        for number in touched:
            needed[number] = max(needed[number], claimed)
    return {
        number: _extent(kernel, objects[number], survey.reach.get(number, (0, 0)), needed[number]) for number in numbers
    }


def _extent(kernel: Kernel, surveyed: MemoryObject, reach: tuple[int, int], needed_align: int) -> Extent:
    setup, (low, high) = kernel.setup(surveyed.name), reach
    if surveyed.kind == "absolute":
        return Extent(surveyed.name, surveyed.kind, low, high, 1, surveyed.address)
    stated_bytes = 0
    if setup.layout:
        stated_bytes = setup.layout.bytes
    elif setup.data is not None:
        stated_bytes = len(setup.data)
    needed_align = max(needed_align, _stated_alignment(kernel, surveyed))
    align = max(surveyed.align, needed_align) if surveyed.kind == "pointee" else surveyed.align
    high = max(high, surveyed.size or stated_bytes)
    return Extent(surveyed.name, surveyed.kind, min(low, 0), high, align, setup.address, needed_align)


def _stated_alignment(kernel: Kernel, surveyed: MemoryObject) -> int:
    """Returns the alignment in the declaration of a global or of a pointer argument."""
    text = ""
    if surveyed.variable:
        text = re.sub(r'"[^"]*"', "", surveyed.variable.suffix)
    elif surveyed.slot and surveyed.slot[0] == "arguments":
        text = kernel.function.arguments[surveyed.slot[1]].attributes
    stated = re.search(r"\balign (\d+)", text)
    return int(stated[1]) if stated else 1


def _tested_alignment(function: Function) -> int:
    """Returns the largest alignment that the function assumes of some pointer, tests it for, or rounds it to."""
    largest = 1
    addresses = []
    for instruction in function.instructions():
        if instruction.opcode in ("ptrtoint", "ptrtoaddr"):
            addresses.append(instruction)
        elif (instruction.callee or "").startswith("llvm.ptrmask"):
            largest = max(largest, _modulus(instruction))
        elif instruction.callee == "llvm.assume" and '"align"' in (instruction.syntax or ""):
            largest = max(largest, _assumed_alignment(instruction))
    users = function.users() if addresses else {}
    seen = set(addresses)
    while addresses:
        for user in users[addresses.pop()]:
            if user.opcode in ("and", "urem", "srem"):
                largest = max(largest, _modulus(user))
            elif user.opcode in _KEEPS_LOW_BITS and user not in seen and not _is_distance(user):
                seen.add(user)
                addresses.append(user)
    return min(largest, PAGE_ALIGNMENT)


def _is_distance(instruction: Instruction) -> bool:
    return instruction.opcode == "sub" and not any(isinstance(operand, ConstantInt) for operand in instruction.operands)


def _assumed_alignment(assume: Instruction) -> int:
    numbers = [operand.value for operand in assume.operands if isinstance(operand, ConstantInt)]
    return max((number for number in numbers if number > 0 and number.bit_count() == 1), default=1)


def _modulus(instruction: Instruction) -> int:
    """Returns the power of two that a remainder or a mask works with: both 63 and ~63 give 64."""
    operand = instruction.operands[-1]
    if not isinstance(operand, ConstantInt):
        return _USUAL_TESTED_ALIGNMENT
    if instruction.opcode in ("urem", "srem"):
        return max(operand.value & -operand.value, 1)
    low_bits = operand.value % PAGE_ALIGNMENT
    if not 0 <= operand.value < PAGE_ALIGNMENT:
        low_bits = PAGE_ALIGNMENT - 1 - low_bits
    return 1 << low_bits.bit_length()
