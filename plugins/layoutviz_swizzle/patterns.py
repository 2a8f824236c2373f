"""Which bits of an element's row are XORed into which bits of its column."""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd, prod

from layoutviz.plugin import Array, Context
from layoutviz.plugin.layouts import Index

_MOST_SHIFTS = 8


def is_banked(context: Context, array: Array) -> bool:
    return bool(context.target.gpu) and array.space in ("local", "region")


def _log2(number: int) -> int:
    return max(number.bit_length() - 1, 0)


@dataclass(frozen=True)
class Pattern:
    """The column becomes `column ^ (row >> shift) % 2**bits * granule`."""

    granule: int  # elements that stay side by side
    bits: int
    shift: int

    def column(self, row: Index, column: Index) -> Index:
        return column ^ ((row >> self.shift) & ((1 << self.bits) - 1)) * self.granule

    def text(self) -> str:
        row = f"(row >> {self.shift})" if self.shift else "row"
        mask = f"({row} & {(1 << self.bits) - 1})"
        return f"column ^ {mask}" + f" * {self.granule}" * (self.granule > 1)


@dataclass(frozen=True)
class Tile:
    """An array as rows, and the banks or cache sets that they should spread over."""

    array: Array
    unit: int  # bytes: a bank's word, or a line
    turn: int  # bytes after which the banks or sets repeat

    @staticmethod
    def of(context: Context, array: Array) -> Tile:
        gpu, cache = context.target.gpu, context.target.caches[0]
        if gpu and is_banked(context, array):
            return Tile(array, gpu.banks.word, gpu.banks.word * gpu.banks.count)
        return Tile(array, cache.line, cache.line * cache.sets)

    @property
    def columns(self) -> int:
        """An array with one axis is taken as rows that go once round the banks."""
        layout = self.array.layout
        if len(layout.extents) > 1:
            return layout.extents[-1]
        return min(1 << _log2(self.turn // layout.element_bytes), layout.extents[0] & -layout.extents[0])

    @property
    def rows(self) -> int:
        return prod(self.array.layout.extents) // self.columns

    def granule_for(self, width: int) -> int:
        """The fewest elements that hold `width` bytes and fill a word or a line."""
        return 1 << (-(-max(width, self.unit) // self.array.layout.element_bytes) - 1).bit_length()

    def most_bits(self, granule: int) -> int:
        """More would carry a column out of its row."""
        return _log2((self.columns & -self.columns) // granule)

    def patterns(self, granule: int, bits: int | None, shift: int | None) -> list[Pattern]:
        """Those worth trying, the likeliest first. What is given stays as given."""
        size = self.array.layout.element_bytes
        useful = min(self.most_bits(granule), _log2(self.turn // (granule * (size & -size))))
        # Short rows already start in different banks, until they have been once round.
        usual = _log2(self.turn // gcd(self.columns * size, self.turn))
        shifts = sorted(range(_log2(self.rows - 1) + 1), key=lambda own: abs(own - usual))[:_MOST_SHIFTS]
        return [
            Pattern(granule, bits or useful, own) for own in (shifts if shift is None else [shift]) if bits or useful
        ]

    def mapping(self, pattern: Pattern, subscripts: tuple[Index, ...]) -> list[Index]:
        layout, order = self.array.layout, -1 if self.array.layout.column_major else 1
        *outer, column = subscripts[::order]
        row = outer[0] if outer else column // self.columns
        for index, extent in zip(outer[1:], layout.extents[1:], strict=False):
            row = row * extent + index
        return [*outer, pattern.column(row, column)][::order]
