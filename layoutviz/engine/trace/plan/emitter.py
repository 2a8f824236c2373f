"""Appends operations to a routine, and splits IR values into registers."""

from __future__ import annotations

import re
import zlib
from typing import Any

from layoutviz.engine.trace.plan.operations import (
    COMPARISONS,
    DIVISIONS,
    EXPRESSIONS,
    FLOAT_WIDTHS,
    float_bits,
    on_scalars,
)
from layoutviz.engine.trace.plan.plan import Op, PlanNode, PlanRoutine, Register
from layoutviz.ir import types as t
from layoutviz.ir import values as v
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.names import NAME, unquote

MAX_LEAVES = 4096
_BLOCK_ADDRESS = re.compile(rf"blockaddress\(@{NAME}, %({NAME})\)")
Registers = tuple[Register, ...]


class Untraceable(Exception):
    """The code cannot be modelled. Lowering turns this into an operation that fails if it is ever reached."""


def leaves(type_: t.Type, layout: DataLayout) -> list[tuple[int, t.Type]]:
    """Returns the scalars in a value of this type, each with its byte offset."""
    if isinstance(type_, t.VectorType) and type_.scalable:
        raise Untraceable("scalable vectors have no fixed length; compile for a fixed one, or with -fno-vectorize")
    if isinstance(type_, t.OpaqueType):
        return []
    if not isinstance(type_, t.ArrayType | t.VectorType | t.StructType):
        return [(0, type_)]
    scalars: list[tuple[int, t.Type]] = []
    for index in range(len(type_.fields) if isinstance(type_, t.StructType) else type_.count):
        start = layout.member_offset(type_, index)
        scalars += [(start + offset, leaf) for offset, leaf in leaves(t.member_type(type_, index), layout)]
        if len(scalars) > MAX_LEAVES:
            raise Untraceable(f"a value with more than {MAX_LEAVES} members")
    return scalars


def float_width(type_: t.Type) -> int:
    """Returns the bits of a floating-point type that the tracer can compute with."""
    if not isinstance(type_, t.FloatType) or type_.bits not in FLOAT_WIDTHS or type_.name == "bfloat":
        raise Untraceable(f"an address or branch depends on {type_} arithmetic, which is not modelled")
    return type_.bits


def scalar_bits(constant: v.Constant) -> int | None:
    """Returns the bit pattern of a number or a label, or None for any other constant."""
    if isinstance(constant, v.ConstantInt):
        return constant.value % (1 << constant.type.bits)
    if isinstance(constant, v.ConstantFloat):
        return float_bits(constant.value or 0.0, float_width(constant.type))
    if isinstance(constant, v.ConstantText) and (label := _BLOCK_ADDRESS.fullmatch(constant.text)):
        return label_address(unquote(label[1]))
    return None


def label_address(block_name: str) -> int:
    """Returns a stand-in for the address of a block, for computed `goto`."""
    return zlib.crc32(block_name.encode(errors="replace")) >> 1


class Emitter:
    """Appends operations to `node`, and folds constants as it goes. They are attributed to `origin`."""

    node: PlanNode
    origin: Instruction

    def __init__(self, routine: PlanRoutine, layout: DataLayout) -> None:
        self.routine, self.layout = routine, layout
        self._constants: dict[tuple[int, int], Register] = {}

    def width(self, register: Register) -> int:
        return self.routine.widths[register]

    def fresh(self, bits: int) -> Register:
        self.routine.widths.append(bits)
        return len(self.routine.widths) - 1

    def fresh_for(self, type_: t.Type) -> Registers:
        """Returns a new register for each scalar in a value of this type."""
        return tuple(self.fresh(self.layout.bits(leaf)) for _, leaf in leaves(type_, self.layout))

    def constant(self, value: int, bits: int) -> Register:
        key = value % (1 << bits), bits
        if key not in self._constants:
            self._constants[key] = self.fresh(bits)
            self.routine.constants[self._constants[key]] = key[0]
        return self._constants[key]

    def effect(self, kind: str, args: Registers, outs: Registers = (), bits: int = 0, detail: Any = None) -> None:
        """Appends an operation that is not pure."""
        self.node.ops.append(Op(kind, outs, args, self.origin, bits, detail=detail))

    def op(self, kind: str, first: Register, *others: Register, to: int = 0) -> Register:
        """Appends a pure operation, and returns the register of its result. `to` is its width, if that differs."""
        args, bits = (first, *others), self.width(first)
        to = to or (1 if kind in COMPARISONS else self.width(args[-1]))
        constants = [self.routine.constants.get(arg) for arg in args]
        divides_by_zero = kind in DIVISIONS and not constants[-1]
        if None not in constants and kind in EXPRESSIONS and not divides_by_zero:
            return self.constant(on_scalars(kind, bits, to)(*constants), to)
        if (kind, constants[-1]) in (("add", 0), ("mul", 1), ("shl", 0), ("lshr", 0)):
            return first
        out = self.fresh(to)
        self.node.ops.append(Op(kind, (out,), args, self.origin, bits, to))
        return out

    def with_number(self, kind: str, register: Register, number: int) -> Register:
        """Appends an operation whose second operand is a constant."""
        return self.op(kind, register, self.constant(number, self.width(register)))

    def resize(self, register: Register, bits: int, *, signed: bool = False) -> Register:
        if self.width(register) == bits:
            return register
        return self.op("sext" if signed and bits > self.width(register) else "resize", register, to=bits)

    def compare(self, predicate: str, left: Register, right: Register) -> Register:
        if predicate[1:] in ("gt", "ge"):
            return self.op(predicate.replace("g", "l"), right, left)
        return self.op(predicate, left, right)

    def repack(self, parts: Registers, widths: list[int]) -> Registers:
        """Returns the bits of `parts`, cut into pieces of other widths, as a `bitcast` does."""
        if [self.width(part) for part in parts] == widths:
            return parts
        order = slice(None, None, -1 if self.layout.big_endian else 1)
        results, start = [], 0
        for width in widths[order]:
            result, part_start = self.constant(0, width), 0
            for part in parts[order]:
                if part_start < start + width and start < part_start + self.width(part):
                    piece = self.resize(self.with_number("lshr", part, max(start - part_start, 0)), width)
                    result = self.op("add", self.with_number("shl", piece, max(part_start - start, 0)), result)
                part_start += self.width(part)
            results.append(result)
            start += width
        return tuple(results[order])
