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
    """One read or write in a band, of `size` bytes at `base` + `offset` in each iteration of its domain.

    Delinearisation splits the offset into `rows` and a `column`: `4*n*i + 4*j` is row `i`, column `4*j`. Two accesses
    with the same base overlap only where all their rows are equal and their columns overlap.
    """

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

    def __str__(self) -> str:
        return described(self.instruction, self.name)


def footprints(space: IterationSpace, step: BandStep) -> Iterator[NestAccess]:
    """Yields the step's accesses, with no base yet.

    `located` finds that, but may add run-time conditions, which only an access that may conflict is worth.
    """
    for instruction in step.instructions:
        for reference in references(instruction):
            pointer = instruction.operands[reference.pointer]
            yield NestAccess(step, instruction, pointer, reference.is_store, space.domain(instruction.block))


def located(space: IterationSpace, access: NestAccess) -> NestAccess:
    """Returns the access with its base, offset and size, if they can be shown or tested not to wrap."""
    instruction, block = access.instruction, access.instruction.block
    reference = next(reference for reference in references(instruction) if reference.is_store == access.is_store)
    if not isinstance(access.pointer.type, PointerType) or "vscale" in str(reference.type):
        return access
    address, needs, _ = space.term(access.pointer, block)
    bases = [symbol for symbol in leaves(address) if is_address(symbol)]
    if len(bases) != 1 or not isinstance(base := bases[0], NestParameter):
        return access
    if reference.length is not None:
        size, size_needs, _ = space.number(instruction.operands[reference.length], block, signed=False)
    else:
        assert reference.type
        size, size_needs = Polynomial.of(space.layout.store_size(reference.type)), ()
    offset, bits = address - Polynomial.symbol(base), space.layout.index_type(access.pointer.type).bits
    fits = (*range_needs(offset, bits, signed=True), *range_needs(offset + size, bits, signed=True))
    with suppress(Unprovable), space.assumptions.all_or_nothing():
        for need in (*needs, *size_needs, *fits):
            space.assumptions.require(need, access.domain)
            if not space.is_bounded(need):
                raise Unprovable
        access = replace(access, base=base, offset=offset, size=size, column=offset)
    return replace(access, name=base.name, declared_pitches=tuple(_scales(space, access.pointer)))


def _scales(space: IterationSpace, pointer: Value) -> Iterator[int]:
    """Yields the bytes that each index steps over, in the `getelementptr`s that lead to the pointer."""
    while isinstance(pointer, Instruction) and pointer.opcode == "getelementptr" and pointer.element_type:
        yield from (
            scale for index, scale in space.layout.gep_terms(pointer.element_type, pointer.operands[1:]) if index
        )
        pointer = pointer.operands[0]


def delinearised(accesses: Sequence[NestAccess], assumptions: Assumptions) -> list[NestAccess]:
    """Splits the offsets of one object's accesses by each pitch that their columns stay within, the longest first."""
    split, tried = list(accesses), set[Polynomial]()
    while pitch := next((candidate for candidate in _pitches(split) if candidate not in tried), None):
        tried.add(pitch)
        for from_zero in (True, False):
            with suppress(Unprovable), assumptions.all_or_nothing():
                split = _split(split, pitch, assumptions, from_zero=from_zero)
                break
    return split


def _strides(access: NestAccess) -> list[Polynomial]:
    """Returns how far the column moves with each symbol that varies, made positive."""
    strides = (slope(access.column, symbol) for symbol in in_order(filter(varies, access.column.symbols)))
    return [stride * (1 if _leading(stride)[1] > 0 else -1) for stride in strides if stride and is_fixed(stride)]


def _leading(polynomial: Polynomial) -> tuple[int, int]:
    """Returns the degree and the coefficient of the polynomial's highest term."""
    factors, coefficient = max(terms_in_order(polynomial), key=lambda term: len(term[0]))
    return len(factors), coefficient


def _pitches(accesses: Sequence[NestAccess]) -> list[Polynomial]:
    """Returns the row lengths that are worth trying: variable strides, then declared ones, then other constants."""
    strides = dict.fromkeys(stride for access in accesses for stride in _strides(access))
    variables = [stride for stride in strides if not stride.is_constant]
    variables.sort(key=lambda stride: (-_leading(stride)[0], _leading(stride)[1], len(stride.terms)))
    shortest = _SHORTEST_ROW * max(access.size.constant_term for access in accesses)
    constants = [stride.constant_term for stride in strides if stride.is_constant and stride.constant_term >= shortest]
    if constants:
        constants.append(gcd(*constants))
    longest = max(constants, default=0)
    declared = {pitch for access in accesses for pitch in access.declared_pitches if shortest <= pitch <= longest}
    return [*variables, *map(Polynomial.of, sorted(declared, reverse=True) + sorted(constants, reverse=True))]


def _row_and_column(offset: Polynomial, pitch: Polynomial) -> tuple[Polynomial, Polynomial]:
    """Divides by the pitch. A stride just short of it, as along an anti-diagonal, is a row on and a little way back."""
    row, column = offset.divided_by(pitch)
    if not pitch.is_constant:
        return row, column
    carried = Polynomial(
        (monomial, 1 if stride > 0 else -1)
        for monomial, stride in column.terms.items()
        if monomial and abs(stride) * 8 > pitch.constant_term * 7
    )
    return row + carried, column - carried * pitch


def _split(
    accesses: Sequence[NestAccess], pitch: Polynomial, assumptions: Assumptions, *, from_zero: bool
) -> list[NestAccess]:
    """Splits one more row off each access's column, and requires that all the columns lie within one pitch.

    `from_zero` moves whole rows so that columns start at zero, which makes `n - 1 - j` comparable with `j`.
    """
    split = []
    for access in accesses:
        row, column = _row_and_column(access.column, pitch)
        shift = 0
        if from_zero:
            shift = next((by for by in (-1, 0, 1) if assumptions.proves(column + pitch * by, access.domain)), 0)
        split.append(replace(access, rows=(*access.rows, row - shift), column=column + pitch * shift))
        if not pitch.is_constant and any(_leading(stride)[0] >= _leading(pitch)[0] for stride in _strides(split[-1])):
            raise Unprovable
    starts = dict.fromkeys(assumptions.lowest(access.column, access.domain) for access in split)
    first = assumptions.extreme(starts, is_max=False)
    for access in split:
        assumptions.require(pitch + first - access.column - access.size, access.domain)
    return split
