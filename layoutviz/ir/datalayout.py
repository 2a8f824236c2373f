"""Sizes, alignments and field offsets under a module's `target datalayout`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from layoutviz.errors import InputError
from layoutviz.ir.types import (
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    StructType,
    Type,
    VectorType,
    lane_type,
    member_type,
)
from layoutviz.ir.values import ConstantAggregate, ConstantInt, ConstantSplat, Value


def align_up(value: int, alignment: int) -> int:
    return -(-value // alignment) * alignment


class GepStep(NamedTuple):
    """One term of a `getelementptr`'s offset: an index times so many bytes, or a field's offset."""

    by: Value | None  # the index; None for a field, whose offset is `bytes`
    bytes: int
    scalable: bool  # `bytes` is to be multiplied by `vscale`


class DataLayout:
    """The sizes and alignments that one `target datalayout` string gives to types, in bytes except for `bits`."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.big_endian = False
        self._pointers = {0: (64, 64, 64)}  # address space: size, alignment and index width in bits
        # For integers, floats and vectors: the alignment of each width, both in bits.
        self._alignments = {"i": {8: 8, 16: 16, 32: 32, 64: 32}, "f": {}, "v": {}}
        self._non_integral: set[int] = set()
        self._least_struct_alignment = 1
        self._structs: dict[StructType, tuple[tuple[int, ...], int, int]] = {}
        for part in filter(None, text.split("-")):
            head, *figures = part.split(":")
            if part == "E":
                self.big_endian = True
            elif head[0] == "p":
                size, alignment, *rest = map(int, figures)
                space = int(head.lstrip("pue") or 0)
                self._pointers[space] = size, alignment, rest[1] if len(rest) > 1 else size
                if head[1:2].isalpha():  # `pu` or `pe`: its bits may change, or are not all of its state
                    self._non_integral.add(space)
            elif head == "ni":
                self._non_integral.update(map(int, figures))
            elif head in ("a", "a0"):
                self._least_struct_alignment = max(int(figures[0]) // 8, 1)
            elif head[0] in self._alignments:
                self._alignments[head[0]][int(head[1:])] = int(figures[0])

    def _pointer(self, space: int) -> tuple[int, int, int]:
        return self._pointers.get(space, self._pointers[0])

    def index_type(self, pointer: Type) -> IntType:
        """Returns the integer type in which offsets from `pointer`, or from each of its lanes, are computed."""
        return IntType(self._pointer(_space(pointer))[2])

    def is_integral(self, pointer: Type) -> bool:
        """Tells whether a pointer may be turned into an integer and back."""
        return _space(pointer) not in self._non_integral

    def bits(self, type_: Type) -> int:
        """Returns a type's size in bits, or raises `InputError` if it has no fixed size."""
        if isinstance(type_, IntType | FloatType):
            return type_.bits
        if isinstance(type_, PointerType):
            return self._pointer(type_.space)[0]
        if isinstance(type_, VectorType) and not type_.scalable:
            return type_.count * self.bits(type_.element)
        if isinstance(type_, ArrayType):
            return 8 * type_.count * self.stride(type_.element)
        if isinstance(type_, StructType):
            return 8 * self._struct(type_)[1]
        raise InputError(f"the type {type_} has no fixed size")

    def store_size(self, type_: Type) -> int:
        """Returns the number of bytes that a load or store of this type covers."""
        return (self.bits(type_) + 7) // 8

    def stride(self, type_: Type) -> int:
        """Returns the distance in bytes between neighbours in an array of this type."""
        return align_up(self.store_size(type_), self.alignment(type_))

    def alignment(self, type_: Type) -> int:
        """Returns the alignment in bytes that the ABI gives a type."""
        if isinstance(type_, IntType):
            by_width = self._alignments["i"]
            return by_width[min((bits for bits in by_width if bits >= type_.bits), default=max(by_width))] // 8
        if isinstance(type_, PointerType):
            return self._pointer(type_.space)[1] // 8
        if isinstance(type_, ArrayType):
            return self.alignment(type_.element)
        if isinstance(type_, StructType):
            return 1 if type_.packed else max(self._struct(type_)[2], self._least_struct_alignment)
        stated = self._alignments["f" if isinstance(type_, FloatType) else "v"].get(self.bits(type_))
        return stated // 8 if stated else 1 << (self.store_size(type_) - 1).bit_length()

    def _struct(self, struct: StructType) -> tuple[tuple[int, ...], int, int]:
        """Returns a struct's field offsets, its size, and the largest alignment among its fields."""
        if struct not in self._structs:
            offsets = []
            end, widest = 0, 1
            for field in struct.fields:
                alignment = 1 if struct.packed else self.alignment(field)
                offsets.append(align_up(end, alignment))
                end, widest = offsets[-1] + self.stride(field), max(widest, alignment)
            self._structs[struct] = tuple(offsets), align_up(end, widest), widest
        return self._structs[struct]

    def member_offset(self, aggregate: Type, index: int) -> int:
        """Returns the bytes from the start of a struct or an array to its member number `index`."""
        if isinstance(aggregate, StructType):
            return self._struct(aggregate)[0][index]
        return index * self._member_stride(aggregate)

    def _member_stride(self, sequence: Type) -> int:
        element = member_type(sequence, 0)
        return self.store_size(element) if isinstance(sequence, VectorType) else self.stride(element)

    def gep_terms(self, source: Type, indices: Sequence[Value]) -> Iterator[tuple[Value | None, int]]:
        """Yields a `getelementptr`'s offset as (index, bytes per step) terms. A field gives (None, its offset)."""
        current = source
        for depth, index in enumerate(indices):
            if depth == 0:
                yield index, self.stride(source)
            elif isinstance(current, StructType):
                field = _field_number(index)
                yield None, self.member_offset(current, field)
                current = current.fields[field]
            else:
                yield index, self._member_stride(current)
                current = member_type(current, 0)

    def gep_steps(self, source: Type, indices: Sequence[Value]) -> list[GepStep] | None:
        """Returns what `gep_terms` yields, for scalable types too, or None if a type has no known size."""
        try:
            least, larger = (list(self.gep_terms(_at_vscale(source, vscale), indices)) for vscale in (1, 16))
        except InputError:
            return None
        return [GepStep(index, size, size != other) for (index, size), (_, other) in zip(least, larger, strict=True)]


def _space(pointer: Type) -> int:
    lane = lane_type(pointer)
    assert isinstance(lane, PointerType)
    return lane.space


def _at_vscale(type_: Type, vscale: int) -> Type:
    if isinstance(type_, ArrayType):
        return ArrayType(type_.count, _at_vscale(type_.element, vscale))
    if isinstance(type_, VectorType) and type_.scalable:
        return VectorType(type_.count * vscale, type_.element)
    return type_


def _field_number(index: Value) -> int:
    if isinstance(index, ConstantSplat):
        return _field_number(index.element)
    if isinstance(index, ConstantAggregate):
        return _field_number(index.elements[0])
    return index.value if isinstance(index, ConstantInt) else 0
