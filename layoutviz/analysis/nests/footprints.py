"""The bytes that an access touches in each iteration, and the subscripts behind a flat address."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import gcd

from layoutviz.analysis.accesses import references
from layoutviz.analysis.nests.assumptions import Assumptions, Unprovable
from layoutviz.analysis.nests.refusal import described
from layoutviz.analysis.nests.space import IterationSpace
from layoutviz.analysis.nests.steps import BandStep
from layoutviz.analysis.nests.symbols import (
    Domain,
    NestParameter,
    degree,
    in_order,
    is_address,
    is_fixed,
    leaves,
    slope,
    terms_in_order,
    varies,
)
from layoutviz.analysis.nests.terms import range_needs
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.types import PointerType
from layoutviz.ir.values import Value

_SHORTEST_ROW = 8  # elements; a smaller constant stride is not taken for a row that a variable bound stays within


@dataclass(frozen=True, eq=False)
class NestAccess:
    """Two with the same base overlap only where all their `rows` are equal and their `column`s overlap."""

    step: BandStep
    instruction: Instruction
    pointer: Value
    is_store: bool
    domain: Domain
    base: NestParameter | None = None  # None if its address is beyond the analysis
    offset: Polynomial = Polynomial()  # noqa: RUF009 (immutable)
    size: Polynomial = Polynomial()  # noqa: RUF009
    rows: tuple[Polynomial, ...] = ()
    column: Polynomial = Polynomial()  # noqa: RUF009
    name: str = ""  # of its object
    declared_pitches: tuple[int, ...] = ()

    def moved(self, step: BandStep, domain: Domain) -> NestAccess:
        return replace(self, step=step, domain=domain)

    def __str__(self) -> str:
        return described(self.instruction, self.name)


def footprints(space: IterationSpace, step: BandStep) -> Iterator[NestAccess]:
    """With no base yet: `located` finds that, and is only worth its conditions for an access that may conflict."""
    for instruction in step.instructions:
        for reference in references(instruction):
            pointer = instruction.operands[reference.pointer]
            yield NestAccess(step, instruction, pointer, reference.is_store, space.domain(instruction.block))


def located(space: IterationSpace, access: NestAccess) -> NestAccess:
    instruction, block = access.instruction, access.instruction.block
    reference = next(own for own in references(instruction) if own.is_store == access.is_store)
    if not isinstance(access.pointer.type, PointerType) or "vscale" in str(reference.type):
        return access
    address, needs, _ = space.term(access.pointer, block)
    bases = [symbol for symbol in leaves(address) if is_address(symbol)]
    if len(bases) != 1 or not isinstance(base := bases[0], NestParameter):
        return access
    if reference.length is not None:
        size, more, _ = space.number(instruction.operands[reference.length], block, signed=False)
    else:
        assert reference.type
        size, more = Polynomial.of(space.layout.store_size(reference.type)), ()
    offset, bits = address - Polynomial.symbol(base), space.layout.index_type(access.pointer.type).bits
    fits = (*range_needs(offset, bits, signed=True), *range_needs(offset + size, bits, signed=True))
    with suppress(Unprovable), space.assumptions.all_or_nothing():
        for need in (*needs, *more, *fits):
            space.assumptions.require(need, access.domain)
            if not space.is_bounded(need):
                raise Unprovable
        access = replace(access, base=base, offset=offset, size=size, column=offset)
    return replace(access, name=base.name, declared_pitches=tuple(_scales(space, access.pointer)))


def _scales(space: IterationSpace, pointer: Value) -> Iterator[int]:
    while isinstance(pointer, Instruction) and pointer.opcode == "getelementptr" and pointer.element_type:
        yield from (
            scale for index, scale in space.layout.gep_terms(pointer.element_type, pointer.operands[1:]) if index
        )
        pointer = pointer.operands[0]


def delinearised(accesses: Sequence[NestAccess], assumptions: Assumptions) -> list[NestAccess]:
    """Splits the offsets of one object's accesses by each pitch that their columns stay within, the longest first."""
    found, tried = list(accesses), set[Polynomial]()
    while pitch := next((own for own in _pitches(found) if own not in tried), None):
        tried.add(pitch)
        for from_zero in (True, False):
            with suppress(Unprovable), assumptions.all_or_nothing():
                found = _split(found, pitch, assumptions, from_zero=from_zero)
                break
    return found


def _strides(access: NestAccess) -> list[Polynomial]:
    strides = (slope(access.column, symbol) for symbol in in_order(filter(varies, access.column.symbols)))
    return [own * (1 if _leading(own)[1] > 0 else -1) for own in strides if own and is_fixed(own)]


def _leading(polynomial: Polynomial) -> tuple[int, int]:
    """The degree and the coefficient of its highest term."""
    factors, coefficient = max(terms_in_order(polynomial), key=lambda term: len(term[0]))
    return len(factors), coefficient


def _pitches(accesses: Sequence[NestAccess]) -> list[Polynomial]:
    strides = dict.fromkeys(stride for access in accesses for stride in _strides(access))
    shortest = _SHORTEST_ROW * max(access.size.constant_term for access in accesses)
    constants = [own for own in strides if own.is_constant and own.constant_term >= shortest]
    constants += [Polynomial.of(gcd(*(own.constant_term for own in constants)))] if constants else []
    variables = [own for own in strides if not own.is_constant]
    variables.sort(key=lambda own: (-_leading(own)[0], _leading(own)[1], len(own.terms)))
    longest = max((own.constant_term for own in constants), default=0)
    declared = {own for access in accesses for own in access.declared_pitches if shortest <= own <= longest}
    constants.sort(key=lambda own: -own.constant_term)
    return [*variables, *map(Polynomial.of, sorted(declared, reverse=True)), *constants]


def _row_and_column(offset: Polynomial, pitch: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A stride just short of a row, as along an anti-diagonal, is one row on and a little way back."""
    row, column = offset.divided_by(pitch)
    nearly = [term for term in column.terms.items() if term[0] and abs(term[1]) * 8 > pitch.constant_term * 7]
    carried = Polynomial((monomial, 1 if stride > 0 else -1) for monomial, stride in nearly if pitch.is_constant)
    return row + carried, column - carried * pitch


def _split(
    accesses: Sequence[NestAccess], pitch: Polynomial, assumptions: Assumptions, *, from_zero: bool
) -> list[NestAccess]:
    """`from_zero` moves whole rows so that columns start at zero, which makes `n - 1 - j` comparable with `j`."""
    found = []
    for access in accesses:
        row, column = _row_and_column(access.column, pitch)
        shifts = (by for by in (-1, 0, 1) if from_zero and assumptions.proves(column + pitch * by, access.domain))
        shift = next(shifts, 0)
        found.append(replace(access, rows=(*access.rows, row - shift), column=column + pitch * shift))
        if not pitch.is_constant and any(
            max(map(degree, own.terms)) >= _leading(pitch)[0] for own in _strides(found[-1])
        ):
            raise Unprovable
    starts = dict.fromkeys(assumptions.lowest(own.column, own.domain) for own in found)
    first = assumptions.extreme(starts, is_max=False)
    for access in found:
        assumptions.require(pitch + first - access.column - access.size, access.domain)
    return found
