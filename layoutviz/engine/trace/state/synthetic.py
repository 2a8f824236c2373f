"""Seeded stand-ins for data that feeds addresses or branches but was not given.

How a load's value is used decides what it gets, so that indices stay in range and loops end. A value depends only
on the object's name and the offset before padding, so it is the same before and after every pass.
"""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np

from layoutviz.analysis.library import model_name
from layoutviz.analysis.loops import control_flow
from layoutviz.analysis.origins import derived_from, origins
from layoutviz.engine.numpy_helpers import Words
from layoutviz.engine.trace.plan.operations import FLOAT_WIDTHS, float_bits
from layoutviz.ir import types as t
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import CASTS, Instruction
from layoutviz.ir.module import Function, reachable
from layoutviz.ir.values import Argument, Constant, ConstantInt, GlobalRef, Value

_MASK = (1 << 64) - 1
_FLOAT_CHOICES = 4096
_ROW_LENGTH = 8
_CARRYING = CASTS | {"phi", "add", "sub", "select", "freeze", "extractelement", "shufflevector", "insertelement"}
_CARRYING |= {"fadd", "fsub", "fmul", "fdiv"}

Kind = Literal["size", "offsets", "link", "index", "text", "flag", "fraction", "real"]
DESCRIPTIONS: dict[Kind, str] = {
    "offsets": "rising offsets",
    "link": "one shuffled list",
    "index": "random indices",
    "text": "text ended by a zero",
    "flag": "random values, half of them zero",
    "fraction": "random values from 0 to 1",
    "real": "random values from -1 to 1",
}


@dataclass(frozen=True)
class Role:
    """What the code uses a loaded value for, which decides the data that it gets."""

    kind: Kind
    limit: int | None = None  # the length of the shortest known array that the value indexes
    is_fixed: bool = False  # it is read from a fixed place, as a struct's member is


@dataclass(frozen=True)
class PointerUse:
    """What a loaded pointer is to a list or tree that is made up."""

    is_payload: bool  # it leads to a node's data, and so cannot end the list
    is_table_entry: bool  # it is one of an array of pointers


class Roles:
    """Finds the role of each load in one function. `length_of` gives a global's bytes, if they are known."""

    def __init__(self, function: Function, layout: DataLayout, length_of: Callable[[str], int | None]) -> None:
        self.users: defaultdict[Value, list[Instruction]] = function.users()
        self.flow = control_flow(function)
        self.layout, self.length_of = layout, length_of

    def of(self, load: Instruction, type_: t.Type, *, is_number: bool = False, is_element: bool = False) -> Role:
        """Returns the role of a scalar that is loaded, from the instructions that use its value.

        The callers' code may show that it `is_number`, at a fixed place, or that it `is_element` of an array.
        """
        is_fixed = load.opcode == "load" and not is_element and not _is_element(load.pointer)
        carriers = self._carriers(load)
        uses = [user for carrier in carriers for user in self.users[carrier]]
        if isinstance(type_, t.FloatType):
            is_rounded = any(use.opcode in ("fptosi", "fptoui") for use in uses)
            return Role("fraction" if is_rounded else "real", is_fixed=is_fixed)
        geps = [use for use in uses if use.opcode == "getelementptr"]
        limit = self._limit(geps, carriers)
        is_text = type_ == t.I8 and load.opcode == "load" and isinstance(load.pointer, Argument)
        if is_number or (is_fixed and not is_text):
            return Role("size", limit, is_fixed=True)
        if load.opcode == "load" and load.pointer in geps and self._cycles(load, carriers):
            return Role("link", limit)
        tests = [use for use in uses if use.opcode == "icmp"]
        exit_tests = [test for test in tests if self._ends_loop(test)]
        counters = [other for test in exit_tests for other in test.operands if self._counts(other)]
        if counters:
            counted = {value for counter in counters for value in self._carriers(_phi_behind(counter))}
            indexed = [user for value in counted for user in self.users[value] if user.opcode == "getelementptr"]
            return Role("offsets", self._limit(indexed, counted))
        if geps or len(tests) < sum(use not in carriers for use in uses if use.opcode != "store"):
            return Role("index", limit)
        if type_ == t.I8 and tests and not self._is_in_counted_loop(load):
            return Role("text")
        if any(isinstance(test.operands[1], ConstantInt) and not test.operands[1].value for test in tests):
            return Role("text" if exit_tests else "flag")
        return Role("index")

    def of_pointer(self, load: Instruction) -> PointerUse:
        """Returns a loaded pointer's use. It is payload if it goes to `strcmp` or the like, or is only followed."""
        users = self.users[load]
        is_text = any(model_name(user.callee or "").startswith(("str", "stp", "mem")) for user in users)
        is_only_followed = all(user.opcode in ("getelementptr", "load") for user in users)
        return PointerUse(is_text or is_only_followed, _is_table_entry(load))

    def _carriers(self, source: Value) -> set[Value]:
        """Returns `source`, and the values that carry it on through casts, sums and phis."""
        return set(reachable([source], lambda value: filter(_carries_a_number, self.users[value])))

    def _cycles(self, load: Instruction, carriers: set[Value]) -> bool:
        """Returns whether the loaded value comes round to its own address with no arithmetic, as in `i = next[i]`."""
        value: Value = load.pointer
        while isinstance(value, Instruction) and value.opcode in ("getelementptr", "sext", "zext"):
            value = next((operand for operand in value.operands if operand in carriers), value.operands[0])
        return isinstance(value, Instruction) and value.opcode == "phi" and not self._counts(value)

    def _ends_loop(self, test: Instruction) -> bool:
        for user in self.users[test]:
            loop = self.flow.innermost_loop.get(user.block)
            if loop and user.opcode == "br" and not loop.blocks.issuperset(user.targets):
                return True
        return False

    def _counts(self, value: Value) -> bool:
        """Returns whether the value is a loop counter, or a counter plus something."""
        phi = _phi_behind(value)
        if not (isinstance(phi, Instruction) and phi.opcode == "phi"):
            return False
        steps = (step for step in phi.operands if isinstance(step, Instruction) and step.opcode == "add")
        amounts = [step.operands[1] for step in steps if step.operands[0] is phi]
        return any(isinstance(amount, ConstantInt) for amount in amounts)

    def _is_in_counted_loop(self, load: Instruction) -> bool:
        loop = self.flow.innermost_loop.get(load.block)
        if not loop:
            return False
        tests = (test for block, _ in self.flow.exits(loop) for test in block.terminator.operands[:1])
        return any(self._counts(side) for test in tests if isinstance(test, Instruction) for side in test.operands)

    def _limit(self, geps: list[Instruction], carriers: set[Value]) -> int | None:
        """Returns the length of the shortest known array that `geps` index with one of `carriers`."""
        limits = [check.extent for gep in geps for check in gep.index_checks if gep.operands[check.operand] in carriers]
        for gep in geps:
            assert gep.element_type
            for index, scale in self.layout.gep_terms(gep.element_type, gep.operands[1:]):
                lengths = (self.length_of(base.name) for base in origins(gep) if isinstance(base, GlobalRef))
                limits += [length // scale for length in lengths if length and scale and index in carriers]
        return min(filter(None, limits), default=None)


def _carries_a_number(user: Instruction) -> bool:
    return user.opcode in _CARRYING and not isinstance(user.type, t.PointerType)


def _phi_behind(value: Value) -> Value:
    while isinstance(value, Instruction) and value.opcode in ("add", "sext", "zext", "trunc"):
        value = value.operands[0]
    return value


def _is_table_entry(load: Instruction) -> bool:
    """Returns whether a pointer is loaded from an array with a variable index, as in `heads[hash]`."""
    address = load.operands[0]
    if not (isinstance(address, Instruction) and address.opcode == "getelementptr"):
        return False
    is_link = load in origins(address)  # as in `node = node->child[bit]`
    return not is_link and not all(isinstance(index, Constant) for index in address.operands[1:])


def _is_element(pointer: Value) -> bool:
    """Returns whether the pointer is indexed by a variable, as opposed to being a field at a fixed place."""
    while isinstance(pointer, Instruction):
        if pointer.opcode in ("phi", "call", "invoke"):
            return True
        if pointer.opcode == "getelementptr" and not all(isinstance(i, Constant) for i in pointer.operands[1:]):
            return True
        if not (sources := derived_from(pointer)):
            break
        pointer = sources[0]
    return False


def scramble(number: Any, seed: int) -> Any:
    """Hashes an int or an array of uint64, as SplitMix64 does."""
    number = (number * 0x9E3779B97F4A7C15 + seed) & _MASK
    number = ((number ^ number >> 30) * 0xBF58476D1CE4E5B9) & _MASK
    number = ((number ^ number >> 27) * 0x94D049BB133111EB) & _MASK
    return number ^ number >> 31


@cache
def float_table(bits: int, lowest: float) -> Words:
    """Returns the bit patterns of evenly spaced floats from `lowest` up to 1."""
    values = np.linspace(lowest, 1, _FLOAT_CHOICES, endpoint=False)
    return np.array([float_bits(value, bits) if bits in FLOAT_WIDTHS else 0 for value in values], np.uint64)


@cache
def _links(count: int) -> Words:
    """Returns each node's successor on a shuffled path. It ends at node 0, then at -1: either may be the end mark."""
    path = np.append(1 + np.argsort(scramble(np.arange(1, count, dtype=np.uint64), 0)), [0, -1])
    links = np.full(count + 1, -1)
    links[path[:-1]] = path[1:]
    return links.view(np.uint64)


class Draw(NamedTuple):
    """Data whose elements are each `scramble(element, seed) % limit`, or the one of `choices` with that number."""

    limit: int
    seed: int
    choices: Words | None = None


def draw_for(role: Role, name: str, bits: int, size: int) -> Draw | None:
    """Returns how the data for a role is drawn, or None if it has some structure. Compiled code can draw it too."""
    if role.kind in ("fraction", "real"):
        return Draw(_FLOAT_CHOICES, _seed(name), float_table(bits, 0 if role.kind == "fraction" else -1))
    return Draw(role.limit or 4 * size, _seed(name)) if role.kind == "index" else None


def _seed(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))


def values(role: Role, name: str, element: Any, bits: int, size: int, length: int | None) -> Any:
    """Returns the bits of the element numbered `element`, an int or an array of uint64, in the object `name`.

    `size` is the kernel's default size, and `length` the object's number of elements, if that is known.
    """
    noise = scramble(element, _seed(name))
    limit = role.limit or 4 * size
    if draw := draw_for(role, name, bits, size):
        result = noise % draw.limit if draw.choices is None else draw.choices[noise % draw.limit]
    elif role.kind == "offsets":
        step = min(_ROW_LENGTH, role.limit // length) if role.limit and length else _ROW_LENGTH
        result = element * step + noise % max(step, 1) * (element > 0)
    elif role.kind == "link":
        count = min(limit, length or limit, 1 << 24)
        result = _links(count)[np.minimum(np.asarray(element, np.uint64), count)]
    elif role.kind == "text":
        letters_mask = element % (4 * size) != 4 * size - 1
        result = (ord("a") + noise % 26) * letters_mask
    else:
        result = noise % limit * (noise >> 40 & 1)
    return result & (1 << min(bits, 64)) - 1
