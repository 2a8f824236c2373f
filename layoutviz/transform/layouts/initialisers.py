"""Moves the parts of a global's initialiser."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from layoutviz.engine.kernel.rearrangements import NOWHERE
from layoutviz.engine.numpy_helpers import Ints
from layoutviz.ir import types as t
from layoutviz.ir import values as v
from layoutviz.ir.datalayout import DataLayout
from layoutviz.transform.layouts.attempt import Declined


def moved_initialiser(
    old: v.Constant, type_: t.Type, forward: Callable[[Ints], Ints], layout: DataLayout
) -> v.Constant:
    """A constant of `type_` in which each scalar of `old` lies where `forward` sends its offset."""
    if isinstance(old, v.ConstantWord):
        return v.ConstantWord(type_, old.word)
    found = dict(_scalars(old, 0, layout))
    scalars = dict(zip(forward(np.array(list(found), np.int64)).tolist(), found.values(), strict=True))
    scalars.pop(NOWHERE, None)
    new = _assembled(type_, 0, scalars, layout)
    if scalars:
        raise Declined("its initialiser has other types than its elements, as that of a union may")
    return new


def _scalars(constant: v.Constant, offset: int, layout: DataLayout) -> Iterator[tuple[int, v.Constant]]:
    """Zeros and undefined values are left out."""
    if isinstance(constant, v.ConstantBytes):
        yield from ((offset + at, v.ConstantInt(t.I8, byte)) for at, byte in enumerate(constant.data) if byte)
    elif isinstance(constant, v.ConstantAggregate) and not isinstance(constant.type, t.VectorType):
        for number, part in enumerate(constant.elements):
            yield from _scalars(part, offset + layout.member_offset(constant.type, number), layout)
    elif not isinstance(constant, v.ConstantWord) and not (isinstance(constant, v.ConstantInt) and not constant.value):
        yield offset, constant


def _assembled(type_: t.Type, offset: int, scalars: dict[int, v.Constant], layout: DataLayout) -> v.Constant:
    """Takes what it uses out of `scalars`."""
    zero = v.ConstantWord(type_, "zeroinitializer")
    if isinstance(type_, t.ArrayType | t.StructType):
        count = type_.count if isinstance(type_, t.ArrayType) else len(type_.fields)
        parts = tuple(
            _assembled(t.member_type(type_, number), offset + layout.member_offset(type_, number), scalars, layout)
            for number in range(count)
        )
        return zero if all(isinstance(own, v.ConstantWord) for own in parts) else v.ConstantAggregate(type_, parts)
    if offset in scalars and scalars[offset].type == type_:
        return scalars.pop(offset)
    if not isinstance(type_, t.IntType):
        return zero
    data = bytearray(layout.store_size(type_))  # clang initialises bit fields byte by byte
    for at in range(len(data)):
        if isinstance(byte := scalars.get(offset + at), v.ConstantInt) and byte.type == t.I8:
            data[at] = byte.value % 256
            del scalars[offset + at]
    return v.ConstantInt(type_, int.from_bytes(data, "big" if layout.big_endian else "little")) if any(data) else zero
