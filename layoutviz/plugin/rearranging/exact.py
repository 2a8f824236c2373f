"""Offsets that hold for every input, and the instructions that compute them."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from math import gcd, lcm

from layoutviz.analysis.bounds import static_range
from layoutviz.analysis.evolution import Evolution, Widened, base_of, is_pointer
from layoutviz.analysis.expander import Expander
from layoutviz.analysis.origins import derived_from
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.formula import OPERATIONS, Formula, folded
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import ConstantExpr, ConstantInt, Value

_OPCODES = {"+": "add", "-": "sub", "*": "mul", "//": "udiv", "%": "urem"}
_OPCODES |= {"^": "xor", "&": "and", "|": "or", "<<": "shl", ">>": "ashr"}
_NARROW_BITS = 16
Congruence = tuple[int, int]  # (m, r): always r plus a multiple of m; a constant if m is 0


@dataclass(frozen=True)
class Distance:
    """A symbol: the bytes from `start` to `pointer`."""

    pointer: Value
    start: Value


@dataclass(frozen=True)
class Quotient:
    """A symbol: a division that leaves no remainder."""

    dividend: Polynomial
    divisor: int


def based(evolution: Evolution, pointer: Value) -> tuple[Value, Polynomial]:
    """The pointer that it is an offset from, and that offset."""
    address = evolution.unrolled(evolution.as_written(pointer), pointers_only=True)
    base = base_of(address)
    offset = address - Polynomial.symbol(base)
    if isinstance(base, Instruction | ConstantExpr) and base.opcode in ("addrspacecast", "bitcast", "freeze"):
        base, earlier = based(evolution, base.operands[0])
        offset += earlier
    return base, offset


def congruence(evolution: Evolution, polynomial: Polynomial) -> Congruence:
    """A pointer among its symbols counts as how far into its object it points."""
    choices: dict[Hashable, list[Polynomial]] = {}  # what each phi and select may be
    pending = list(polynomial.symbols)
    while pending:
        symbol = pending.pop()
        if isinstance(symbol, Instruction) and symbol.opcode in ("phi", "select") and symbol not in choices:
            choices[symbol] = [_form(evolution, own) for own in derived_from(symbol)]
            pending += (each for form in choices[symbol] for each in form.symbols)
    # Loops make the choices depend on each other, so start from nothing known and widen until nothing changes.
    known: dict[Hashable, Congruence] = {}

    def of(form: Polynomial) -> Congruence | None:
        step, rest = 0, form.constant_term
        for monomial, factor in (form - rest).terms.items():
            symbol = next(iter(monomial))[0] if [power for _, power in monomial] == [1] else None
            if symbol in choices:
                if symbol not in known:
                    return None
                step, rest = gcd(step, factor * known[symbol][0]), rest + factor * known[symbol][1]
            elif isinstance(symbol, Value) and is_pointer(symbol):
                step = 1 if derived_from(symbol) else step  # what could not be taken apart may point anywhere
            else:
                step = gcd(step, lcm(factor, evolution.known_factor(Polynomial([(monomial, factor)]))))
        return step, rest

    has_changed = True
    while has_changed:
        has_changed = False
        for symbol, form in ((own, form) for own, forms in choices.items() for form in forms):
            if found := of(form):
                step, rest = known.get(symbol, found)
                new = gcd(step, found[0], rest - found[1]), rest
                has_changed, known[symbol] = has_changed or new != known.get(symbol), new
    return of(polynomial) or (1, 0)


def _form(evolution: Evolution, value: Value) -> Polynomial:
    if not is_pointer(value):
        return evolution.as_written(value)
    base, offset = based(evolution, value)
    return Polynomial.symbol(base) + offset


def bounds(evolution: Evolution, polynomial: Polynomial, at: Block) -> tuple[int, int] | None:
    """As `static_range`, which knows loop counters, and for masks, remainders and narrow numbers too."""
    low = high = 0
    for monomial, coefficient in polynomial.terms.items():
        if [power for _, power in monomial] == [1] and (most := _greatest(next(iter(monomial))[0])) is not None:
            polynomial -= Polynomial([(monomial, coefficient)])
            low, high = low + min(coefficient * most, 0), high + max(coefficient * most, 0)
    found = static_range(evolution, polynomial, at)
    return found and (found[0] + low, found[1] + high)


def _greatest(symbol: Hashable) -> int | None:
    """Of a symbol that is never negative."""
    if isinstance(symbol, Widened):
        inner = next(iter(symbol.of.symbols), None)
        if symbol.of == Polynomial.symbol(inner) and (most := _greatest(inner)) is not None:
            return most if most < 1 << symbol.bits - 1 else None
        return (1 << symbol.bits) - 1 if symbol.reading == "unsigned" and symbol.bits <= _NARROW_BITS else None
    if isinstance(symbol, Instruction) and symbol.opcode in ("and", "urem"):
        by = symbol.operands[1]
        return by.value - (symbol.opcode == "urem") if isinstance(by, ConstantInt) and by.value > 0 else None
    return None


class ExactExpander(Expander):
    """Also takes the symbols that stand for numbers which may have wrapped, and formulae."""

    def __init__(self, function: Function, layout: DataLayout, type_: t.IntType) -> None:
        super().__init__(function, layout, type_)
        self._evolution = Evolution(function, layout)

    def compute(self, formula: Formula, variables: dict[str, Value]) -> Value:
        def combine(operation: str, left: Value, right: Value) -> Value:
            if isinstance(right, ConstantInt) and isinstance(left, ConstantInt):
                return self.number(OPERATIONS[operation](left.value, right.value))
            if isinstance(right, ConstantInt) and operation in ("//", "%") and right.value.bit_count() == 1:
                by = right.value.bit_length() - 1 if operation == "//" else right.value - 1
                return self.binary("lshr" if operation == "//" else "and", left, self.number(by))
            return self.binary(_OPCODES[operation], left, right)

        return folded(formula, lambda leaf: variables[leaf] if isinstance(leaf, str) else self.number(leaf), combine)

    def number(self, value: int) -> ConstantInt:
        return ConstantInt(self.type, value)

    def cast(self, opcode: str, value: Value, type_: t.Type) -> Value:
        if (opcode, value, type_) not in self._made:
            self._made[opcode, value, type_] = self._builder_after(value).cast(opcode, value, type_)
        return self._made[opcode, value, type_]

    def _widened(self, symbol: Hashable) -> Value:
        if isinstance(symbol, Distance):
            here, start = (self.cast("ptrtoint", end, self.type) for end in (symbol.pointer, symbol.start))
            return self.binary("sub", here, start)
        if isinstance(symbol, Quotient):
            is_shift, dividend = symbol.divisor.bit_count() == 1, self.expand(symbol.dividend)
            by = symbol.divisor.bit_length() - 1 if is_shift else symbol.divisor
            return self.binary("ashr" if is_shift else "sdiv", dividend, self.number(by))
        if not isinstance(symbol, Widened):
            return super()._widened(symbol)
        if symbol.bits >= self.type.bits:
            return self.expand(symbol.of)
        narrow = next(iter(symbol.of.symbols), None)
        if not (
            isinstance(narrow, Value)
            and narrow.type == t.IntType(symbol.bits)
            and symbol.of == Polynomial.symbol(narrow)
        ):
            narrow = self.cast("trunc", self.expand(symbol.of), t.IntType(symbol.bits))
        return self.cast("sext" if symbol.reading == "signed" else "zext", narrow, self.type)

    def _iterations(self, header: Block) -> Polynomial:
        """A counter narrower than an address may wrap, so it cannot stand in."""
        for phi in header.phis:
            found = self._evolution.recurrence(phi)
            if found and phi.type == self.type and found.step in map(Polynomial.of, (1, -1)):
                return (Polynomial.symbol(phi) - found.start) * found.step
        inside = self._evolution.flow.innermost_loop[header].blocks
        sources = [block for block in self.function.blocks for successor in block.successors if successor is header]
        counter = Builder(header).phi(self.type, [(self.number(0), source) for source in sources], "count")
        following = self.binary("add", counter, self.number(1), "count.next")
        counter.operands = [following if source in inside else self.number(0) for source in sources]
        return Polynomial.symbol(counter)
