"""Checks proposed subscripts against a run of the kernel."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from layoutviz.analysis.accesses import Reference
from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.trace.shapes.model import Array, ArrayAccess
from layoutviz.engine.trace.shapes.observe import Observer, Range
from layoutviz.engine.trace.trace import Checkpoint
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.values import Value


def confirm(arrays: list[Array], kernel: Kernel, checkpoint: Checkpoint) -> list[Array]:
    """Drops the subscripts that leave their extents, and marks the accesses that span rows."""
    layout, observer = kernel.module.data_layout, Observer(kernel, checkpoint)
    in_rows = [(array, access) for array in arrays if len(array.layout.extents) > 1 for access in array.accesses]
    in_rows = [
        pair for pair in in_rows if all(isinstance(end.type, t.PointerType) for end in (pair[1].pointer, pair[1].base))
    ]
    for array, access in in_rows:
        if access.subscripts:
            _watch_subscripts(observer, array, access)
    seen = observer.run()
    ends = {access: end for array, access in in_rows if (end := _end_by_subscripts(layout, array, access, seen))}
    # A remainder keeps a loop from being run in one go, so it is watched only where nothing else tells.
    observer = Observer(kernel, checkpoint)
    for array, access in in_rows:
        if access not in ends:
            observer.watch(access, access.instruction, partial(_end_in_row, observer, layout, array, access))
    ends |= {access: high for access, (_, high) in observer.run().items() if isinstance(access, ArrayAccess)}
    return [_confirmed(array, seen, ends) if len(array.layout.extents) > 1 else array for array in arrays]


def _row_bytes(array: Array) -> int:
    return array.layout.element_bytes * array.layout.extents[-1]


def _offset(observer: Observer, access: ArrayAccess, builder: Builder) -> Value:
    ends = (builder.cast("ptrtoint", observer.twin(end), t.I64) for end in (access.pointer, access.base))
    return builder.binary("sub", next(ends), next(ends))


def _size(layout: DataLayout, reference: Reference) -> int:
    """A masked access's idle lanes may hang over the end."""
    assert reference.type
    return layout.store_size(reference.type if reference.mask is None else t.lane_type(reference.type))


def _end_in_row(observer: Observer, layout: DataLayout, array: Array, access: ArrayAccess, builder: Builder) -> Value:
    offset = builder.binary("add", _offset(observer, access, builder), _row_bytes(array) << 16)
    start = builder.binary("urem", offset, _row_bytes(array))
    if access.reference.length is None:
        return builder.binary("add", start, _size(layout, access.reference))
    length = observer.twin(access.instruction.operands[access.reference.length])
    return builder.binary("add", start, builder.resize(length, t.I64, signed=False))


def _watch_subscripts(observer: Observer, array: Array, access: ArrayAccess) -> None:
    assert access.subscripts
    total, instruction, size = access.subscripts[0], access.instruction, array.layout.element_bytes
    for subscript, extent in zip(access.subscripts[1:], (*access.extents, Polynomial.of(size)), strict=True):
        total = total * extent + subscript
    proposed = observer.expand(access.function, total)
    observer.watch(
        (access, "error"), instruction, lambda made: made.binary("sub", _offset(observer, access, made), proposed)
    )
    for axis, subscript in enumerate(access.subscripts[1:], 1):
        if not subscript.is_constant:
            observer.watch((access, axis), instruction, observer.expand(access.function, subscript))


def _range(access: ArrayAccess, axis: int, seen: dict[Hashable, Range]) -> Range:
    assert access.subscripts
    return seen.get((access, axis)) or (access.subscripts[axis].constant_term,) * 2


def _end_by_subscripts(
    layout: DataLayout, array: Array, access: ArrayAccess, seen: dict[Hashable, Range]
) -> int | None:
    """How far into its row the access reaches, if its subscripts show that it stays there."""
    if not (access.subscripts and access.reference.type and seen.get((access, "error")) == (0, 0)):
        return None
    rank, row_bytes = len(array.layout.extents), _row_bytes(array)
    parts = zip(_range(access, rank - 1, seen), _range(access, rank, seen), strict=True)
    low, high = (column * array.layout.element_bytes + byte for column, byte in parts)
    end = high - low // row_bytes * row_bytes + _size(layout, access.reference)
    return end if end <= row_bytes else None


def _confirmed(array: Array, seen: dict[Hashable, Range], ends: dict[ArrayAccess, int]) -> Array:
    accesses = []
    for access in array.accesses:
        exact = access.subscripts and seen.get((access, "error")) == (0, 0)
        subscripts = _carried(array, access, seen) if exact else None
        accesses.append(replace(access, subscripts=subscripts, spans_rows=ends.get(access, 0) > _row_bytes(array)))
    return replace(array, accesses=tuple(accesses))


def _carried(array: Array, access: ArrayAccess, seen: dict[Hashable, Range]) -> tuple[Polynomial, ...] | None:
    """The subscripts with whole rows carried into the next axis, as in `[i][j + 255]` for `[i + 1][j - 1]`."""
    assert access.subscripts
    subscripts, carry = list(access.subscripts), 0
    spelt = (*access.extents, Polynomial.of(array.layout.element_bytes))
    for axis, extent in reversed(list(enumerate((*array.layout.extents[1:], array.layout.element_bytes), 1))):
        low, high = (bound + carry for bound in _range(access, axis, seen))
        subscripts[axis] += carry
        carry = low // extent
        if high // extent != carry:
            return None
        subscripts[axis] -= spelt[axis - 1] * carry
    subscripts[0] += carry
    return tuple(subscripts)
