"""Which pointers lie a constant distance apart, and how well each is aligned."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import NamedTuple

from layoutviz.analysis.evolution import Evolution, Widened, is_pointer
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import BINARY_OPERATIONS, CASTS, Instruction
from layoutviz.ir.module import Module
from layoutviz.ir.types import PointerType
from layoutviz.ir.values import Argument, GlobalRef, Value, signed

_DEEPEST = 6
_REPEATABLE = BINARY_OPERATIONS | CASTS | {"icmp"}  # the same operands give the same result
_MOST_ALIGNMENT = 1 << 12


class Place(NamedTuple):
    """In any one run of a block, the pointers of one family lie as far apart as their offsets say."""

    family: int
    offset: int


class Addresses:
    def __init__(self, module: Module, evolution: Evolution) -> None:
        self.module, self.evolution = module, evolution
        self._places: dict[Value, Place] = {}
        self._families: dict[Hashable, Place] = {}  # with the constant term of the first pointer met
        self._symbols: dict[Hashable, Polynomial] = {}
        for block in evolution.flow.order:  # in order, so that a long chain of steps is never a deep one
            for instruction in block.instructions:
                if instruction.opcode in ("getelementptr", "add"):
                    evolution.as_written(instruction)

    def place(self, pointer: Value) -> Place:
        if pointer not in self._places:
            address = self._normal(self.evolution.of(pointer), _DEEPEST)
            constant = address.constant_term
            key = pointer.type, address - constant
            family, first = self._families.setdefault(key, Place(len(self._families), constant))
            bits = self.module.data_layout.index_type(pointer.type).bits
            self._places[pointer] = Place(family, signed(constant - first, bits))
        return self._places[pointer]

    def _normal(self, polynomial: Polynomial, depth: int) -> Polynomial:
        """Moves constants out of extensions and selects, and gives repeated computations one symbol."""
        changed = {}
        for symbol in polynomial.symbols if depth else ():
            if isinstance(symbol, Widened | Instruction):
                if symbol not in self._symbols:
                    self._symbols[symbol] = self._normal_symbol(symbol, depth - 1)
                changed[symbol] = self._symbols[symbol]
        return polynomial.substitute(dict(changed.items())) if changed else polynomial

    def _normal_symbol(self, symbol: Widened | Instruction, depth: int) -> Polynomial:
        evolution = self.evolution
        if isinstance(symbol, Widened):
            # What is added to low bits that are known to be zero cannot carry, so it cannot wrap.
            inner = evolution.unrolled(symbol.of)
            low = inner.constant_term % min(evolution.known_factor(inner - inner.constant_term), 1 << symbol.bits - 1)
            return Polynomial.symbol((symbol.reading, symbol.bits, self._normal(inner - low, depth))) + low
        if symbol.opcode != "select" and symbol.opcode not in _REPEATABLE:
            return Polynomial.symbol(symbol)
        operands = [self._normal(evolution.of(operand), depth) for operand in symbol.operands]
        shared = operands[1].constant_term if symbol.opcode == "select" else 0
        parts = operands[0], *(operand - shared for operand in operands[1:])
        return (
            Polynomial.symbol((symbol.opcode, symbol.predicate, symbol.type, symbol.operands[0].type, parts)) + shared
        )

    def base(self, pointer: Value) -> tuple[Value, int] | None:
        """The pointer that `pointer` is an offset from, and a power of two that always divides that offset."""
        address = self.evolution.of(pointer)
        bases = [symbol for symbol in address.symbols if is_pointer(symbol)]
        if len(bases) != 1 or not isinstance(bases[0], Value):
            return None
        return bases[0], self.evolution.known_factor(address - Polynomial.symbol(bases[0]))

    def alignment(self, pointer: Value) -> int:
        """What follows from the alignment of its base and from its offset."""
        found = self.base(pointer)
        return min(self._stated_alignment(found[0]), found[1], _MOST_ALIGNMENT) if found else 1

    def _stated_alignment(self, base: Value) -> int:
        text = ""
        if isinstance(base, Argument):
            text = base.attributes
        elif isinstance(base, GlobalRef) and base.name in self.module.globals:
            text = re.sub(r'"[^"]*"', "", self.module.globals[base.name].suffix)
        elif isinstance(base, Instruction) and base.opcode == "alloca":
            return base.align or 1
        elif isinstance(base, Instruction) and base.callee and isinstance(base.type, PointerType):
            text = (base.syntax or "").partition("{0}")[0]
        stated = re.search(r"\balign (\d+)", text)
        return int(stated[1]) if stated else 1
