"""Where in its object a pointer points, for every input."""

from __future__ import annotations

from collections.abc import Hashable
from math import gcd, lcm

from layoutviz.analysis.evolution import Evolution, base_of, is_pointer
from layoutviz.analysis.origins import derived_from
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.types import PointerType
from layoutviz.ir.values import ConstantExpr, Value

Congruence = tuple[int, int]  # (m, r): always r plus a multiple of m; a constant if m is 0


def position_in_object(evolution: Evolution, pointer: Value) -> Congruence:
    """The bytes from the pointer's origin to where it points. For a vector of pointers that may be anything."""
    return congruence(evolution, _form(evolution, pointer)) if isinstance(pointer.type, PointerType) else (1, 0)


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
            choices[symbol] = [_form(evolution, choice) for choice in derived_from(symbol)]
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
        for symbol, form in ((choice, form) for choice, forms in choices.items() for form in forms):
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
