"""What can be shown of an access for every caller, not just for these arguments."""

from __future__ import annotations

from functools import cache

from layoutviz.plugin import Array, ArrayAccess, Context, Evolution, Function, Polynomial, static_range, values


class Proofs:
    def __init__(self, context: Context, array: Array) -> None:
        self.array, self.layout = array, context.module.data_layout
        self._evolution = cache(self._evolution_of)

    def _evolution_of(self, function: Function, assume_no_wrap: bool) -> Evolution:
        return Evolution(function, self.layout, assume_no_wrap=assume_no_wrap)

    def _size(self, access: ArrayAccess) -> int | None:
        if access.reference.type:
            return self.layout.store_size(access.reference.type)
        length = access.instruction.operands[access.reference.length or 0]
        return length.value if isinstance(length, values.ConstantInt) else None

    def subscripts_hold(self, access: ArrayAccess) -> bool:
        """Its subscripts stay inside their extents, and it ends inside its row."""
        size, layout = self._size(access), self.array.layout
        if not access.subscripts or size is None or not all(extent.is_constant for extent in access.extents):
            return False
        evolution, block = self._evolution(access.function, True), access.instruction.block
        *middle, column, within = access.subscripts[1:]
        in_row = column * layout.element_bytes + within
        limits = [*(extent - 1 for extent in layout.stored[1:-1]), layout.stored[-1] * layout.element_bytes - size]
        ranges = (static_range(evolution, part, block) for part in (*middle, in_row))
        return all(found and found[0] >= 0 and found[1] <= limit for found, limit in zip(ranges, limits, strict=True))

    def stays_in_one_row(self, access: ArrayAccess) -> bool:
        """Wherever it starts, it cannot cross the end of a row, because both are multiples of some larger unit."""
        size, layout = self._size(access), self.array.layout
        if size is None:
            return False
        offset = self._evolution(access.function, False).of(access.pointer) - Polynomial.symbol(access.base)
        if (
            size <= (claimed := access.instruction.align or 1)
            and layout.stored[-1] * layout.element_bytes % claimed == 0
        ):
            return claimed <= self.layout.alignment(self.array.element) or self._is_multiple(offset, claimed, size)
        return any(
            self._is_multiple(offset, unit, size)
            for unit in (layout.element_bytes, layout.stored[-1] * layout.element_bytes)
        )

    @staticmethod
    def _is_multiple(offset: Polynomial, unit: int, size: int) -> bool:
        rest = offset.constant_term
        return not (offset - rest).divided_by(Polynomial.of(unit))[1] and rest % unit + size <= unit
