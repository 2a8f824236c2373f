"""Lays a global's initialiser out as bytes."""

from __future__ import annotations

from collections.abc import Callable

from layoutviz.engine.trace.plan.emitter import Untraceable, scalar_bits
from layoutviz.engine.trace.state.contents import Contents
from layoutviz.ir import types as t
from layoutviz.ir import values as v
from layoutviz.ir.datalayout import DataLayout


def initialise(contents: Contents, constant: v.Constant, layout: DataLayout, address_of: Callable[[str], int]) -> None:
    """`contents` must be zeroed."""

    def number(value: v.Value | None) -> int:
        if isinstance(value, v.GlobalRef):
            return address_of(value.name)
        if isinstance(value, v.ConstantInt):
            return value.value
        if not isinstance(value, v.ConstantExpr):
            return scalar_bits(value) or 0 if isinstance(value, v.Constant) else 1
        first = number(value.operands[0])
        if value.element_type:
            terms = layout.gep_terms(value.element_type, value.operands[1:])
            return first + sum(number(index) * scale for index, scale in terms)
        if len(value.operands) == 1:
            return first
        second = number(value.operands[1])
        return {"add": first + second, "sub": first - second, "xor": first ^ second}[value.opcode]

    def write(value: v.Constant, offset: int) -> None:
        if isinstance(value, v.ConstantBytes):
            contents.set(offset, value.data)
        elif isinstance(value, v.ConstantAggregate):
            for index, element in enumerate(value.elements):
                write(element, offset + layout.member_offset(value.type, index))
        elif isinstance(value, v.ConstantSplat) and isinstance(value.type, t.VectorType):
            write(v.ConstantAggregate(value.type, (value.element,) * value.type.count), offset)
        elif not isinstance(value, v.ConstantWord):
            size = layout.store_size(value.type)
            try:
                bits = number(value) % (1 << layout.bits(value.type))
            except Untraceable:  # a wide float: computing with it fails in its turn
                return
            contents.set(offset, bits.to_bytes(size, "big" if layout.big_endian else "little"))

    write(constant, 0)
