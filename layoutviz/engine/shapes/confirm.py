"""Checks proposed subscripts against a run of the kernel."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from layoutviz.analysis.polynomial import Polynomial
from layoutviz.engine.kernel import Kernel
from layoutviz.engine.shapes.model import Array, ArrayAccess
from layoutviz.engine.shapes.observe import Observer, Range
from layoutviz.engine.trace import Checkpoint
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.values import Value


def confirm(arrays: list[Array], kernel: Kernel, checkpoint: Checkpoint) -> list[Array]:
    """Drops the subscripts that leave their extents, and marks the accesses that span rows."""
    observer = Observer(kernel, checkpoint)
    for array in arrays:
        for access in array.accesses if len(array.layout.extents) > 1 else ():
            _watch_subscripts(observer, kernel.module.data_layout, array, access)
    seen = observer.run()
    return [_confirmed(array, seen) if len(array.layout.extents) > 1 else array for array in arrays]


def _watch_subscripts(observer: Observer, layout: DataLayout, array: Array, access: ArrayAccess) -> None:
    if not isinstance(access.pointer.type, t.PointerType) or not isinstance(access.base.type, t.PointerType):
        return
    instruction, reference, row_bytes = (
        access.instruction,
        access.reference,
        array.layout.element_bytes * array.layout.extents[-1],
    )

    def offset(builder: Builder) -> Value:
        ends = (builder.cast("ptrtoint", observer.twin(end), t.I64) for end in (access.pointer, access.base))
        return builder.binary("sub", next(ends), next(ends))

    def end_in_row(builder: Builder) -> Value:
        start = builder.binary("urem", builder.binary("add", offset(builder), row_bytes << 16), row_bytes)
        if reference.type:
            masked = reference.mask is not None  # its idle lanes may hang over the end
            return builder.binary(
                "add", start, layout.store_size(t.lane_type(reference.type) if masked else reference.type)
            )
        assert reference.length
        return builder.binary(
            "add", start, builder.resize(observer.twin(instruction.operands[reference.length]), t.I64, signed=False)
        )

    observer.watch((access, "end"), instruction, end_in_row)
    if access.subscripts:
        total = access.subscripts[0]
        for subscript, extent in zip(
            access.subscripts[1:], (*access.extents, Polynomial.of(array.layout.element_bytes)), strict=True
        ):
            total = total * extent + subscript
        proposed = observer.expand(access.function, total)
        observer.watch((access, "error"), instruction, lambda builder: builder.binary("sub", offset(builder), proposed))
        for axis, subscript in enumerate(access.subscripts[1:], 1):
            observer.watch((access, axis), instruction, observer.expand(access.function, subscript))


def _confirmed(array: Array, seen: dict[Hashable, Range]) -> Array:
    accesses = []
    for access in array.accesses:
        spans = seen.get((access, "end"), (0, 0))[1] > array.layout.element_bytes * array.layout.extents[-1]
        exact = access.subscripts and seen.get((access, "error")) == (0, 0)
        subscripts = _carried(array, access, seen) if exact else None
        accesses.append(replace(access, subscripts=subscripts, spans_rows=spans))
    return replace(array, accesses=tuple(accesses))


def _carried(array: Array, access: ArrayAccess, seen: dict[Hashable, Range]) -> tuple[Polynomial, ...] | None:
    """The subscripts with whole rows carried into the next axis, as in `[i][j + 255]` for `[i + 1][j - 1]`."""
    assert access.subscripts
    subscripts, carry = list(access.subscripts), 0
    spelt = (*access.extents, Polynomial.of(array.layout.element_bytes))
    for axis, extent in reversed(list(enumerate((*array.layout.extents[1:], array.layout.element_bytes), 1))):
        low, high = (bound + carry for bound in seen[access, axis])
        subscripts[axis] += carry
        carry = low // extent
        if high // extent != carry:
            return None
        subscripts[axis] -= spelt[axis - 1] * carry
    subscripts[0] += carry
    return tuple(subscripts)
