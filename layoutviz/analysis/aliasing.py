"""Whether two instructions may touch the same bytes. A "no" holds for every caller."""

from __future__ import annotations

from functools import cache

from layoutviz.analysis.accesses import is_marker, leaves_memory_alone, references
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import origins
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module
from layoutviz.ir.values import Argument, GlobalRef, Value, signed


class Aliasing:
    def __init__(self, module: Module, evolution: Evolution) -> None:
        self.module, self.evolution, self.layout = module, evolution, module.data_layout
        self._origins = cache(origins)
        self.address = cache(evolution.of)

    def distance(self, first: Value, second: Value) -> int | None:
        """The bytes from one pointer up to the other, if that is constant where both are used."""
        difference = self.address(second) - self.address(first)
        if first.type != second.type or not difference.is_constant:
            return None
        return signed(difference.constant_term, self.layout.index_type(first.type).bits)

    def may_overlap(self, first: Value, first_size: int | None, second: Value, second_size: int | None) -> bool:
        if (distance := self.distance(first, second)) is not None:
            size = first_size if distance >= 0 else second_size
            return size is None or abs(distance) < size
        return not all(self._are_distinct(a, b) for a in self._origins(first) for b in self._origins(second))

    def must_keep_order(self, access: Instruction, other: Instruction) -> bool:
        """Whether moving a plain load or store past `other` could change what the program does."""
        if is_marker(other) and not (other.callee or "").startswith(("llvm.lifetime", "llvm.stack")):
            return False
        made = references(other)
        if not made or self.module.definition(other.callee):
            return not (other.opcode == "alloca" or leaves_memory_alone(other, self.module))
        if other.predicate or other.opcode == "cmpxchg" or "volatile" in other.flags:
            return True
        size = self.layout.store_size(access.accessed_type)
        for reference in made:
            pointer, type_ = other.operands[reference.pointer], reference.type
            if not (reference.is_store or access.opcode == "store"):
                continue
            scalable = getattr(type_, "scalable", False)
            if self.may_overlap(
                access.pointer, size, pointer, self.layout.store_size(type_) if type_ and not scalable else None
            ):
                return True
        return False

    def _are_distinct(self, first: Value, second: Value) -> bool:
        if first == second:
            return False
        if self._is_identified(first) and self._is_identified(second):
            return True
        return any(
            isinstance(argument, Argument) and self._is_identified(other) and not isinstance(other, GlobalRef)
            for argument, other in ((first, second), (second, first))
        )

    def _is_identified(self, origin: Value) -> bool:
        """No other identified origin reaches its memory."""
        if isinstance(origin, Argument):
            return "noalias" in origin.attributes.split()
        if isinstance(origin, Instruction):
            return origin.opcode == "alloca" or " noalias " in (origin.syntax or "").partition("{0}")[0]
        return isinstance(origin, GlobalRef) and origin.name in self.module.globals
