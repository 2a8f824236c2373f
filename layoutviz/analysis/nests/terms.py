"""Reads the integers and pointers of a nest as polynomials, and notes what that reading takes for granted."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from layoutviz.analysis.counted_loops import Comparison
from layoutviz.analysis.loops import ControlFlow, Loop
from layoutviz.analysis.nests.assumptions import Assumptions
from layoutviz.analysis.nests.symbols import NestParameter, Unknown, exact_quotient, is_known
from layoutviz.analysis.polynomial import ARITHMETIC, Polynomial
from layoutviz.analysis.threads import is_first_of_a_share
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.types import I1, IntType, PointerType
from layoutviz.ir.values import ConstantExpr, ConstantInt, Value

_EXTREME_CALL = re.compile(r"llvm\.([su])(min|max)\.i\d+")
_DEEPEST = 60
_MOST_TERMS = 32
_WIDEST_UNKNOWN = 16  # bits; the range of a wider value is of no use


class SymbolicValue(NamedTuple):
    """Says that a value equals `polynomial` modulo 2^width, provided that each of `needs` is at least zero."""

    polynomial: Polynomial
    needs: tuple[Polynomial, ...] = ()
    is_exact: bool = False  # they are equal as signed numbers too, and not only modulo 2^width

    @property
    def is_known(self) -> bool:
        """Whether both the polynomial and its needs are free of `Unknown` values."""
        return all(map(is_known, (self.polynomial, *self.needs)))


def range_needs(polynomial: Polynomial, bits: int, *, signed: bool) -> tuple[Polynomial, Polynomial]:
    """Returns the two constraints under which the polynomial fits in an integer of that many bits."""
    low = -(1 << bits - 1) if signed else 0
    return polynomial - low, polynomial * -1 + (low + (1 << bits) - 1)


class ValueReader(ABC):
    """Reads the arithmetic in a nest. What depends on control flow is left to its subclass, `IterationSpace`."""

    def __init__(
        self, layout: DataLayout, flow: ControlFlow[Block], root: Loop[Block], name_of: Callable[[Value], str]
    ) -> None:
        self.layout = layout
        self.flow = flow
        self.root = root  # the nest's outermost loop
        self.name_of = name_of
        self.assumptions = Assumptions()
        self.parameters: dict[Value, NestParameter] = {}
        self._terms: dict[Value, SymbolicValue] = {}
        self._depth = 0

    @abstractmethod
    def is_invariant(self, value: Value) -> bool:
        """Whether the value stays the same throughout the nest."""

    @abstractmethod
    def term(self, value: Value, at: Block) -> SymbolicValue:
        """Returns the value as it is seen from the block `at`, modulo 2^width."""

    def _is_carried(self, phi: Instruction) -> bool:
        """Whether the phi takes something from an earlier iteration."""
        return any(self.flow.rank[source] >= self.flow.rank[phi.block] for source in phi.targets)

    @abstractmethod
    def _merged(self, phi: Instruction) -> SymbolicValue | None:
        """Returns a formula for the phi, if there is one."""

    def number(self, value: Value, at: Block, *, signed: bool) -> SymbolicValue:
        """Returns the value as a whole number, which needs it not to have wrapped."""
        bits = self.layout.bits(value.type)
        if isinstance(value, ConstantInt):
            return SymbolicValue(Polynomial.of(value.value if signed else value.value % (1 << bits)), (), True)
        term = self.term(value, at)
        if term.is_exact:
            return term if signed else term._replace(needs=(*term.needs, term.polynomial))
        return SymbolicValue(term.polynomial, term.needs + range_needs(term.polynomial, bits, signed=signed), True)

    def _where_defined(self, value: Value, at: Block) -> SymbolicValue:
        """Returns the value as it is seen from its own block, and remembers it."""
        if value not in self._terms:
            whole = self._whole(value)
            if isinstance(value, Instruction) and value.opcode == "phi" and self._is_carried(value):
                self._terms[value] = whole  # it may be made from itself
            self._depth += 1
            term = self._take_apart(value, at) if self._depth < _DEEPEST else None
            self._depth -= 1
            if not term or len(term.polynomial.terms) > _MOST_TERMS:
                term = whole
            elif _limits(value) and not is_known(term.polynomial):
                term = whole  # as one unknown it keeps its limits
            self._terms[value] = term._replace(needs=tuple(dict.fromkeys(term.needs)))
        return self._terms[value]

    def _whole(self, value: Value) -> SymbolicValue:
        """Returns the value as a symbol of its own: a parameter if it is invariant, and else an unknown."""
        if not self.is_invariant(value):
            return SymbolicValue(Polynomial.symbol(Unknown(value, _limits(value))), (), True)
        new = NestParameter(value, self.name_of(value), len(self.parameters))
        if value not in self.parameters and is_first_of_a_share(value):
            self.assumptions.facts.append(Polynomial.symbol(new))
        return SymbolicValue(Polynomial.symbol(self.parameters.setdefault(value, new)), (), True)

    def _take_apart(self, value: Value, at: Block) -> SymbolicValue | None:
        if isinstance(value, ConstantInt):
            return SymbolicValue(Polynomial.of(value.value), (), True)
        if not isinstance(value, Instruction | ConstantExpr) or not isinstance(value.type, IntType | PointerType):
            return None
        if any(isinstance(part.type, IntType) and part.type.bits > 64 for part in (value, *value.operands)):
            return None
        opcode, operands = value.opcode, value.operands
        if isinstance(value, Instruction):
            at = value.block
            if opcode in ("phi", "select", "call"):
                return self._merged(value) if opcode == "phi" else self._extreme(value)
        if opcode == "getelementptr":
            return self._address(value, at)
        if opcode in ("sext", "zext") and operands[0].type != I1:
            return self.number(operands[0], at, signed=opcode == "sext" or "nneg" in value.flags)
        if opcode == "trunc":
            source = self.term(operands[0], at)
            return source._replace(is_exact=source.is_exact and "nsw" in value.flags)
        if operation := ARITHMETIC.get("add" if "disjoint" in value.flags else opcode):
            left, right = (self.term(operand, at) for operand in operands)
            is_exact = left.is_exact and right.is_exact and "nsw" in value.flags
            return SymbolicValue(operation(left.polynomial, right.polynomial), left.needs + right.needs, is_exact)
        if opcode in ("shl", "ashr", "lshr", "and", "or", "xor") and isinstance(operands[1], ConstantInt):
            return _bitwise(opcode, self.term(operands[0], at), operands[1], "nsw" in value.flags)
        return None

    def _address(self, gep: Instruction | ConstantExpr, at: Block) -> SymbolicValue:
        assert gep.element_type
        address, needs, _ = self.term(gep.operands[0], at)
        checks = gep.index_checks if isinstance(gep, Instruction) else ()
        extents = {gep.operands[check.operand]: check.extent for check in checks if check.extent}
        for index, scale in self.layout.gep_terms(gep.element_type, gep.operands[1:]):
            if index is None:
                address += scale
                continue
            is_narrow = self.layout.bits(index.type) < self.layout.index_type(gep.type).bits
            term = self.number(index, at, signed=True) if is_narrow else self.term(index, at)
            if index in extents and not term.is_known:  # a spec's subscript is checked to stay within its extent
                term = SymbolicValue(Polynomial.symbol(Unknown(index, (0, extents[index] - 1))))
            address, needs = address + term.polynomial * scale, needs + term.needs
        return SymbolicValue(address, needs)

    def _extreme(self, choice: Instruction) -> SymbolicValue | None:
        """Reads a call or a `select` as a minimum or a maximum, if it is one."""
        if not isinstance(choice.type, IntType):
            return None
        if called := _EXTREME_CALL.fullmatch(choice.callee or ""):
            return self._better(choice, signed=called[1] == "s", is_max=called[2] == "max")
        icmp, at = choice.operands[0], choice.block
        if choice.opcode != "select" or not isinstance(icmp, Instruction) or icmp.opcode != "icmp":
            return None
        test = Comparison.of(icmp)
        if not isinstance(test.left.type, IntType) or not 1 < test.left.type.bits <= 64:
            return None
        signed = not test.is_unsigned
        left, right = (self.number(operand, at, signed=signed) for operand in icmp.operands)
        taken, other = (self.term(arm, at).polynomial for arm in choice.operands[1:])
        margin, needs = left.polynomial - right.polynomial, left.needs + right.needs
        if test.relation in ("eq", "ne"):  # such as `y == 0 ? 0 : y - 1`, if y is never negative
            needs += (margin,)
        if test.relation in ("eq", "lt", "le"):
            margin *= -1
        if test.relation in ("ne", "lt", "gt"):
            margin -= 1
        for is_max in (True, False):  # the test now holds exactly where `margin` is at least zero
            if (taken - other) * (1 if is_max else -1) - margin in (Polynomial(), Polynomial.of(1)):
                result = self._better(choice, signed=signed, is_max=is_max)
                arms = [self.number(arm, at, signed=signed).polynomial for arm in choice.operands[1:]]
                return result._replace(needs=result.needs + needs) if arms == [taken, other] else None
        return None

    def _better(self, choice: Instruction, *, signed: bool, is_max: bool) -> SymbolicValue:
        """Returns the maximum or the minimum of the choice's two options."""
        first, second = (self.number(option, choice.block, signed=signed) for option in choice.operands[1:])
        result = self.assumptions.extreme([first.polynomial, second.polynomial], is_max=is_max)
        return SymbolicValue(result, first.needs + second.needs, signed)


def _bitwise(opcode: str, left: SymbolicValue, right: ConstantInt, cannot_wrap: bool) -> SymbolicValue | None:
    """Reads the shifts and masks in which the optimiser writes products, sums and casts."""
    polynomial = left.polynomial
    by, bits = right.value, right.type.bits
    if opcode == "xor" and by == -1:
        return left._replace(polynomial=polynomial * -1 - 1)
    if opcode == "shl" and 0 <= by < bits:
        return SymbolicValue(polynomial * (1 << by), left.needs, left.is_exact and cannot_wrap)
    if opcode == "or" and by >= 0 and exact_quotient(polynomial, 1 << by.bit_length()) is not None:
        return left._replace(polynomial=polynomial + by)
    if opcode == "and" and by == 0xFFFF_FFFF:
        low = polynomial - polynomial.constant_term + ConstantInt(IntType(32), polynomial.constant_term).value
        return SymbolicValue(low, left.needs + range_needs(low, 32, signed=False), True)
    if opcode in ("ashr", "lshr") and 0 < by < bits and (whole := exact_quotient(polynomial, 1 << by)) is not None:
        return SymbolicValue(whole, left.needs + range_needs(whole, bits - by, signed=opcode == "ashr"), True)
    return None


def _limits(value: Value) -> tuple[int, int] | None:
    """Returns the range of a value that an extension, a mask or a remainder keeps small."""
    if not isinstance(value, Instruction) or not isinstance(value.type, IntType) or not value.operands:
        return None
    source, last = value.operands[0].type, value.operands[-1]
    if value.opcode in ("zext", "sext") and isinstance(source, IntType) and source.bits <= _WIDEST_UNKNOWN:
        low = -(1 << source.bits - 1) if value.opcode == "sext" else 0
        return low, low + (1 << source.bits) - 1
    if value.opcode in ("and", "urem") and isinstance(last, ConstantInt) and 0 < last.value <= 1 << _WIDEST_UNKNOWN:
        return 0, (last.value - 1 if value.opcode == "urem" else last.value)
    return None
