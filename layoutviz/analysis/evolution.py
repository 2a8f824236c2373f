"""Scalar evolution: integers and addresses as polynomials, and the ranges that follow from constant loop bounds.

A symbol is a value that cannot be taken apart, a `Block` (the number of iterations that the loop with that header has
completed), or a `Widened` value. In `for (i = 2; …; i += 3) a[i]`, with 4-byte elements, the address is `a + 8 + 12 ×
header`.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from layoutviz.analysis.counted_loops import ExitTest, depends_on_iteration, exit_tests, stops_before_wrapping
from layoutviz.analysis.loops import ControlFlow, Loop, control_flow
from layoutviz.analysis.polynomial import ARITHMETIC, Polynomial, linear_symbol, sole_symbol
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import CALLS, Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import IntType, PointerType
from layoutviz.ir.values import ConstantExpr, ConstantInt, Value, signed

# `wrapped` is right modulo 2^width; the other two are the number itself, read with or without a sign.
Reading = Literal["wrapped", "signed", "unsigned"]
_DEEPEST = 60
_MOST_TERMS = 32
_SMALL = 1 << 30  # below this nothing of 32 bits or more wraps


@dataclass(frozen=True)
class Widened:
    """A symbol for an integer that was computed in `bits` bits, where it may have wrapped, and was then widened."""

    reading: Reading  # how it was widened: "signed" or "unsigned"
    bits: int
    of: Polynomial  # the narrow value


@dataclass(frozen=True)
class Recurrence:
    """A value that is `start` in the loop's first iteration, and grows by `step` in each."""

    loop: Loop[Block]
    start: Polynomial
    step: Polynomial


class Evolution:
    """Reads a function's integers and pointers as polynomials.

    A symbol is a value that cannot be taken apart, a loop's header (for the number of iterations that the loop has
    completed), or a `Widened` value. In `for (i = 2; …; i += 3) a[i]`, with 4-byte elements, the address is `a + 8 + 12
    * header`. It remembers what it has read, so make a new one after changing loops or erasing code.

    Results hold for every input, unless `assume_no_wrap`: then casts of 32 bits or more are taken to keep values. With
    `through_integers`, `inttoptr(ptrtoint(p) + n)` counts as `p + n`: the same address, though maybe not the same
    object.
    """

    def __init__(
        self,
        function: Function,
        layout: DataLayout,
        *,
        assume_no_wrap: bool = False,
        through_integers: bool = True,
        flow: ControlFlow[Block] | None = None,
    ) -> None:
        self.function, self.layout = function, layout
        self.assume_no_wrap, self._through_integers = assume_no_wrap, through_integers
        self.flow = flow or control_flow(function)
        self._polynomials: dict[tuple[Value, Reading], Polynomial] = {}
        self._recurrences: dict[Hashable, Recurrence | None] = {}
        self._shared_factors: dict[Instruction, int] = {}
        self._depth = 0

    def of(self, value: Value) -> Polynomial:
        """Returns the value in terms of iteration counts, modulo 2^width."""
        return self.unrolled(self.as_written(value))

    def as_written(self, value: Value, reading: Reading = "wrapped") -> Polynomial:
        """Returns the value with the loops' phis as symbols."""
        reading = "wrapped" if self.assume_no_wrap else reading
        if (value, reading) not in self._polynomials:
            # This entry answers for the value if it turns out to be made from itself.
            self._polynomials[value, reading] = self._opaque(value, reading) if reading == "wrapped" else Polynomial()
            self._depth += 1
            polynomial = self._take_apart(value, reading) if self._depth < _DEEPEST else None
            self._depth -= 1
            if polynomial is None or len(polynomial.terms) > _MOST_TERMS:
                polynomial = self._opaque(value, reading)
            self._polynomials[value, reading] = polynomial
        return self._polynomials[value, reading]

    def unrolled(
        self, polynomial: Polynomial, *, pointers_only: bool = False, loop: Loop[Block] | None = None
    ) -> Polynomial:
        """Replaces each phi that moves by a fixed step, or only those of `loop`, with start + step × iterations."""
        for _ in range(_DEEPEST):
            moving: dict[Hashable, Polynomial] = {
                symbol: recurrence.start + recurrence.step * Polynomial.symbol(recurrence.loop.header)
                for symbol in polynomial.symbols
                if is_pointer(symbol) or not pointers_only
                if (recurrence := self._moving(symbol)) and loop in (None, recurrence.loop)
            }
            if not moving:
                break
            polynomial = polynomial.substitute(moving)
        return polynomial

    def _moving(self, symbol: Hashable) -> Recurrence | None:
        if isinstance(symbol, Widened):
            if symbol not in self._recurrences:
                self._recurrences[symbol] = None
                self._recurrences[symbol] = self._widened_recurrence(symbol)
            return self._recurrences[symbol]
        return self.recurrence(symbol) if isinstance(symbol, Instruction) else None

    def _widened_recurrence(self, widened: Widened) -> Recurrence | None:
        """Returns how the widened value moves, if it is a narrow counter that cannot wrap."""
        phi = sole_symbol(widened.of)
        if not isinstance(phi, Instruction):
            return None
        if not (narrow := self.recurrence(phi)) or self.layout.bits(phi.type) != widened.bits:
            return None
        loop, reading = narrow.loop, widened.reading
        starts, nexts = self._starts_and_nexts(phi, loop, reading)
        if len(starts) > 1 or len(nexts) > 1:
            return None
        start, step = starts.pop(), nexts.pop() - Polynomial.symbol(widened)
        if self.is_invariant(step, loop):
            return Recurrence(loop, start, step)
        if narrow.step.is_constant and stops_before_wrapping(
            self.flow, loop, phi, narrow.step.constant_term, reading[0]
        ):
            return Recurrence(loop, start, narrow.step)
        rising = self._moving(Widened("signed", widened.bits, widened.of)) if reading == "unsigned" else None
        if rising and all(part.is_constant and part.constant_term >= 0 for part in (rising.start, rising.step)):
            return rising
        return None

    def _starts_and_nexts(
        self, phi: Instruction, loop: Loop[Block], reading: Reading
    ) -> tuple[set[Polynomial], set[Polynomial]]:
        """Returns the values that a header's phi takes from outside the loop, and those from inside."""
        incoming = list(zip(phi.operands, phi.targets, strict=True))
        starts = {self.as_written(value, reading) for value, source in incoming if source not in loop.blocks}
        return starts, {self.as_written(value, reading) for value, source in incoming if source in loop.blocks}

    def recurrence(self, phi: Instruction) -> Recurrence | None:
        """Returns the start and the step of a header's phi that moves by the same amount in each iteration."""
        if phi in self._recurrences:
            return self._recurrences[phi]
        self._recurrences[phi] = None
        loop = self.flow.loop_headed_by.get(phi.block)
        if phi.opcode != "phi" or not loop or not isinstance(phi.type, IntType | PointerType):
            return None
        starts, nexts = self._starts_and_nexts(phi, loop, "wrapped")
        if len(starts) > 1 or len(nexts) > 1:
            return None
        start, following = starts.pop(), nexts.pop()
        step = following - Polynomial.symbol(phi)
        if not self.is_invariant(step, loop):  # it may trail another counter by one iteration
            step, second = self.unrolled(following).divided_by(Polynomial.symbol(loop.header))
            if second - step not in (self.unrolled(start), start):
                return None
        if self.is_invariant(step + start, loop):
            self._recurrences[phi] = Recurrence(loop, start, step)
        return self._recurrences[phi]

    def step_of(self, counter: Value, loop: Loop[Block]) -> int:
        """Returns the constant by which each iteration of a loop with one latch moves the value, or else 0."""

        def changes(symbol: Hashable) -> bool:
            if isinstance(symbol, Widened):
                return any(map(changes, symbol.of.symbols))
            return isinstance(symbol, Value) and depends_on_iteration(loop, symbol)

        now = self.as_written(counter)
        following: dict[Hashable, Polynomial] = {}
        for phi in loop.header.phis:
            next_value = phi.incoming(loop.latches[0])
            for symbol in now.symbols:
                if symbol is phi:
                    following[symbol] = self.as_written(next_value)
                elif isinstance(symbol, Widened) and sole_symbol(symbol.of) is phi and phi.type == IntType(symbol.bits):
                    following[symbol] = self.as_written(next_value, symbol.reading)
        step = now.substitute(following) - now
        if not step.is_constant or any(map(changes, now.symbols - following.keys())):
            return 0
        return signed(step.constant_term, self.layout.bits(counter.type))

    def is_invariant(self, polynomial: Polynomial, loop: Loop[Block]) -> bool:
        """Whether none of the polynomial's symbols is computed in the loop, or counts its iterations."""
        return all(
            self.is_invariant(symbol.of, loop)
            if isinstance(symbol, Widened)
            else (symbol.block if isinstance(symbol, Instruction) else symbol) not in loop.blocks
            for symbol in polynomial.symbols
        )

    def known_factor(self, polynomial: Polynomial) -> int:
        """Returns a power of two that always divides the polynomial."""
        factors = [1 << 64]
        for monomial, coefficient in self.unrolled(polynomial).terms.items():
            for symbol, _ in monomial:
                if isinstance(symbol, Widened):
                    coefficient *= min(self.known_factor(symbol.of), 1 << symbol.bits)
                elif symbol in self._assumed_factors:
                    coefficient *= self._assumed_factors[symbol]
                elif isinstance(symbol, Instruction) and symbol.opcode == "and":
                    mask = symbol.operands[1]
                    coefficient *= (mask.value or 1) if isinstance(mask, ConstantInt) else 1
                elif isinstance(symbol, Instruction) and symbol.opcode in ("or", "xor"):
                    coefficient *= self._shared_factor(symbol)
            factors.append(coefficient & -coefficient)  # its lowest set bit
        return min(factors)

    @cached_property
    def _assumed_factors(self) -> dict[Hashable, int]:
        """The powers of two that divide values, as the function's start states with `llvm.assume(n % 4 == 0)`."""
        factors: dict[Hashable, int] = {}
        for call in self.function.blocks[0].instructions:
            if call.callee == "llvm.assume":
                if stated := _multiple_stated_by(call.operands[1]):
                    factors[stated[0]] = max(stated[1], factors.get(stated[0], 1))
            elif call.opcode in CALLS and not (call.callee or "").startswith("llvm."):  # it may never return
                break
        return factors

    def _shared_factor(self, operation: Instruction) -> int:
        """Returns a power of two that divides both operands, and so their `or` and their `xor`."""
        if operation not in self._shared_factors and self._depth < _DEEPEST:
            self._shared_factors[operation] = 1  # this answers if it turns out to be made from itself
            self._depth += 1
            factors = [self.known_factor(self.as_written(operand)) for operand in operation.operands]
            self._depth -= 1
            self._shared_factors[operation] = min(factors)
        return self._shared_factors.get(operation, 1)

    def _opaque(self, value: Value, reading: Reading) -> Polynomial:
        """Returns the value as a symbol of its own."""
        if reading == "wrapped":
            return Polynomial.symbol(value)
        return Polynomial.symbol(Widened(reading, self.layout.bits(value.type), self.as_written(value)))

    def _take_apart(self, value: Value, reading: Reading) -> Polynomial | None:
        if isinstance(value, ConstantInt):
            return Polynomial.of(value.value % (1 << value.type.bits) if reading == "unsigned" else value.value)
        if not isinstance(value, Instruction | ConstantExpr) or not isinstance(value.type, IntType | PointerType):
            return None
        opcode, operands = value.opcode, value.operands
        if opcode == "getelementptr":
            return self._address(value)
        if opcode == "inttoptr" and self._through_integers:
            return self._pointer_behind(value)
        if opcode in ("sext", "zext", "trunc"):
            return self._cast(value, reading)
        if opcode == "phi" and len(set(operands)) == 1 and operands[0] is not value:
            return self.as_written(operands[0], reading)
        if opcode == "freeze" and self.assume_no_wrap:
            return self.as_written(operands[0])
        if opcode == "or" and ("disjoint" in value.flags or self._fills_low_zeros(*operands)):
            return self.as_written(operands[0], reading) + self.as_written(operands[1], reading)
        if reading != "wrapped" and ("nsw" if reading == "signed" else "nuw") not in value.flags:
            return None
        if opcode in ARITHMETIC:
            return ARITHMETIC[opcode](self.as_written(operands[0], reading), self.as_written(operands[1], reading))
        if operands and isinstance(by := operands[-1], ConstantInt):
            if opcode == "shl" and 0 <= by.value < by.type.bits:
                return self.as_written(operands[0], reading) * (1 << by.value)
            if opcode == "xor" and by.value == -1:
                return self.as_written(operands[0]) * -1 - 1
            if self.assume_no_wrap:
                return self._disguised_cast(opcode, operands[0], by.value)
        return None

    def _disguised_cast(self, opcode: str, operand: Value, by: int) -> Polynomial | None:
        """Sees through a narrowing and widening that the optimiser has written as a mask, or as two shifts."""
        if opcode == "and" and by == 0xFFFF_FFFF:
            return self.as_written(operand)
        if opcode == "ashr" and 0 < by <= 32 and self.layout.bits(operand.type) == 64:
            quotient, rest = self.as_written(operand).divided_by(Polynomial.of(1 << by))
            return None if rest else quotient
        return None

    def _fills_low_zeros(self, left: Value, right: Value) -> bool:
        return isinstance(right, ConstantInt) and 0 <= right.value < self.known_factor(self.as_written(left))

    def _cast(self, cast: Instruction | ConstantExpr, reading: Reading) -> Polynomial | None:
        source = cast.operands[0]
        if self.assume_no_wrap and min(self.layout.bits(source.type), self.layout.bits(cast.type)) < 32:
            return None
        if cast.opcode == "trunc":
            keeps = reading == "wrapped" or ("nsw" if reading == "signed" else "nuw") in cast.flags
            return self.as_written(source, reading) if keeps else None
        if cast.opcode == "zext":
            return self.as_written(source, "signed" if "nneg" in cast.flags else "unsigned")
        return None if reading == "unsigned" else self.as_written(source, "signed")

    def _pointer_behind(self, cast: Instruction | ConstantExpr) -> Polynomial | None:
        """Reads `inttoptr(ptrtoint(p) + n)` as `p + n`, where no bits are lost on the way."""
        number, layout = self.as_written(cast.operands[0]), self.layout
        bases = [
            symbol
            for symbol in number.symbols
            if isinstance(symbol, Instruction | ConstantExpr) and symbol.opcode == "ptrtoint"
            if symbol not in (number - Polynomial.symbol(symbol)).symbols and symbol.operands[0].type == cast.type
        ]
        types = (cast.operands[0].type, layout.index_type(cast.type), *(base.type for base in bases))
        if len(bases) != 1 or any(layout.bits(type_) != layout.bits(cast.type) for type_ in types):
            return None
        return number.substitute({bases[0]: self.as_written(bases[0].operands[0])})

    def _address(self, gep: Instruction | ConstantExpr) -> Polynomial:
        assert gep.element_type
        address, width = self.as_written(gep.operands[0]), self.layout.index_type(gep.type).bits
        for index, scale in self.layout.gep_terms(gep.element_type, gep.operands[1:]):
            if index is None:
                address += scale
            else:
                is_narrow = self.layout.bits(index.type) < width
                address += self.as_written(index, "signed" if is_narrow else "wrapped") * scale
        return address


def _multiple_stated_by(condition: Value) -> tuple[Value, int] | None:
    """Returns `n` and 4 for the condition `n % 4 == 0` or `(n & 3) == 0`."""
    if not (isinstance(condition, Instruction) and condition.opcode == "icmp" and condition.predicate == "eq"):
        return None
    rest, zero = condition.operands
    if not (isinstance(zero, ConstantInt) and zero.value == 0 and isinstance(rest, Instruction)):
        return None
    if rest.opcode not in ("and", "srem", "urem") or not isinstance(by := rest.operands[1], ConstantInt):
        return None
    divisor = by.value + 1 if rest.opcode == "and" else by.value
    return (rest.operands[0], divisor & -divisor) if divisor > 0 else None


def is_pointer(symbol: Hashable) -> bool:
    """Whether a polynomial's symbol is a pointer."""
    return isinstance(symbol, Value) and isinstance(symbol.type, PointerType)


def static_range(evolution: Evolution, polynomial: Polynomial, at: Block) -> tuple[int, int] | None:
    """Returns the least and the greatest value that `polynomial` can have in the block `at`, for every input.

    It is None unless the polynomial is linear in the iterations of loops whose bounds are constants.
    """
    form = evolution.unrolled(polynomial)
    low = high = form.constant_term
    for monomial, coefficient in (form - low).terms.items():
        header = linear_symbol(monomial)
        if not isinstance(header, Block):
            return None
        if (last := _last_iteration(evolution, evolution.flow.innermost_loop[header], at)) is None:
            return None
        low, high = low + min(coefficient * last, 0), high + max(coefficient * last, 0)
    return (low, high) if max(-low, high) < _SMALL else None


def constant_trips(evolution: Evolution, loop: Loop[Block]) -> int | None:
    """Returns how often the body of a loop with one exit runs, if that is a constant and its counter does not wrap."""
    tests = exit_tests(evolution.flow, loop)
    if len(tests) != 1:
        return 2 if _repeats_once(loop) else None
    condition = tests[0].condition
    rate, gap = (evolution.of(condition.left) - evolution.of(condition.right)).divided_by(
        Polynomial.symbol(loop.header)
    )
    if not (rate and rate.is_constant and gap.is_constant):
        return None
    step, start = rate.constant_term, gap.constant_term
    if step < 0:
        step, start, condition = -step, -start, condition.mirrored()
    if condition.relation == "eq":  # an optimiser's way to run a loop twice
        passes = 0 if start else 1
    elif condition.relation == "le":
        passes = max(-start // step + 1, 0)
    elif condition.relation == "lt" or (condition.relation == "ne" and start <= 0 and not start % step):
        passes = max(-(start // step), 0)
    else:
        return None
    return passes + 1 if tests[0].block in loop.latches else passes


def _repeats_once(loop: Loop[Block]) -> bool:
    """Whether the loop goes on by a flag that is true only in its first iteration."""
    latch = loop.latches[0]
    if latch.terminator.opcode != "br" or len(latch.successors) != 2 or latch.successors[0] is not loop.header:
        return False
    flag = latch.terminator.operands[0]
    if not (isinstance(flag, Instruction) and flag in loop.header.phis):
        return False
    incoming = zip(flag.operands, flag.targets, strict=True)
    return all(isinstance(value, ConstantInt) and bool(value.value) != (source is latch) for value, source in incoming)


def _last_iteration(evolution: Evolution, loop: Loop[Block], at: Block) -> int | None:
    """Returns the most iterations that the loop can have completed when control is in the block `at`."""
    flow, limits = evolution.flow, []
    for test in exit_tests(flow, loop):
        if (passes := _most_passes(evolution, test)) is not None:
            is_behind_test = at in loop.blocks and at is not test.block and flow.dominates(test.block, at)
            limits.append(passes - 1 if is_behind_test else passes)
    return max(min(limits), 0) if limits else None


def _most_passes(evolution: Evolution, test: ExitTest) -> int | None:
    """Returns how often the test can let its loop go on, if constants bound that."""
    header, condition = test.loop.header, test.condition
    left, right = evolution.of(condition.left), evolution.of(condition.right)
    rate, start = (left - right).divided_by(Polynomial.symbol(header))
    first_sides = [static_range(evolution, side.substitute({header: Polynomial()}), header) for side in (left, right)]
    first_gap = static_range(evolution, start, header)
    if not (rate and rate.is_constant and first_gap) or evolution.layout.bits(condition.left.type) < 32:
        return None
    if any(side is None or (side[0] < 0 and condition.is_unsigned) for side in first_sides):
        return None
    step = rate.constant_term
    low, high = first_gap
    if step < 0:
        if condition.is_unsigned:  # an unsigned value that falls may wrap below zero
            return None
        step, condition = -step, condition.mirrored()
        low, high = -high, -low
    if condition.relation == "ne" and high <= 0 and not start.divided_by(Polynomial.of(step))[1]:
        return -low // step
    if condition.relation == "lt":
        return max(-(low // step), 0)
    if condition.relation == "le":
        return max(-low // step + 1, 0)
    return None
