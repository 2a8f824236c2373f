"""Python's arithmetic, as IR on i64, double and pairs of doubles."""

from __future__ import annotations

import ast
from dataclasses import dataclass

from layoutviz.errors import InputError
from layoutviz.ir import types as t
from layoutviz.ir.builder import Builder
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module, declare
from layoutviz.ir.values import ConstantFloat, ConstantInt, Value, poison
from layoutviz.readers.spec.declarations import SpecType

COMPLEX = t.StructType((t.F64, t.F64))
_WIDENING = (t.I1, t.I64, t.F64, COMPLEX)
_MOST_MULTIPLICATIONS = 16
_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul"}
_BITWISE = {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor", ast.LShift: "shl", ast.RShift: "ashr"}
_COMPARISONS = {ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}


def number(value: float) -> Value:
    return ConstantInt(t.I64, value) if isinstance(value, int) else ConstantFloat.of(t.F64, value)


def wider(*types: t.Type) -> t.Type:
    """Returns the narrowest of i64, double and complex that holds all of `types`."""
    for type_ in types:
        if type_ not in _WIDENING:
            raise InputError("a whole struct can only be copied; name one of its fields")
    return _WIDENING[max(1, *map(_WIDENING.index, types))]


@dataclass
class Scalars:
    """Emits operations on numbers through `builder`, with Python's conversions and rounding."""

    module: Module
    builder: Builder

    def call(self, result: t.Type, name: str, *arguments: Value) -> Value:
        declare(self.module, name, result, [argument.type for argument in arguments])
        return self.builder.call(result, name, arguments)

    def parts(self, value: Value) -> list[Value]:
        """Returns the real and the imaginary part of a complex number."""
        assert isinstance(value.type, t.StructType)
        return [
            self.builder.insert(Instruction("extractvalue", part, [value], indices=(index,)))
            for index, part in enumerate(value.type.fields)
        ]

    def pair(self, real: Value, imaginary: Value) -> Value:
        """Returns the complex number with these parts."""
        result: Value = poison(t.StructType((real.type, real.type)))
        for index, part in enumerate((real, imaginary)):
            result = self.builder.insert(Instruction("insertvalue", result.type, [result, part], indices=(index,)))
        return result

    def widened(self, value: Value, type_: t.Type) -> Value:
        if value.type == type_:
            return value
        if value.type == t.I1:
            return self.widened(self.builder.cast("zext", value, t.I64), type_)
        if type_ == COMPLEX:
            return self.pair(self.widened(value, t.F64), number(0.0))
        return (
            number(float(value.value)) if isinstance(value, ConstantInt) else self.builder.cast("sitofp", value, t.F64)
        )

    def loaded(self, value: Value, element: SpecType) -> Value:
        """Returns an element that was just loaded as an i64, a double or a pair of doubles. A struct stays as it is."""
        if isinstance(value.type, t.IntType):
            return self.builder.resize(value, t.I64, signed=not element.is_unsigned)
        if isinstance(value.type, t.FloatType):
            return self.builder.cast("fpext", value, t.F64)
        if element.fields or value.type == COMPLEX:
            return value
        return self.pair(*(self.builder.cast("fpext", part, t.F64) for part in self.parts(value)))

    def for_storing(self, value: Value, element: SpecType) -> Value:
        """Returns `value` converted to the type of the element that it will be stored in."""
        type_ = element.type
        if value.type == type_:
            return value
        if element.fields:
            raise InputError("only a struct of the same type can be stored in a whole struct; name one of its fields")
        if isinstance(type_, t.StructType):
            parts = self.parts(self.widened(value, wider(value.type, COMPLEX)))
            return self.pair(*(self.builder.cast("fptrunc", part, type_.fields[0]) for part in parts))
        if isinstance(type_, t.IntType):
            return self.builder.resize(self.integer(value), type_)
        return self.builder.cast("fptrunc", self.real(value), type_)

    def real(self, value: Value) -> Value:
        if wider(value.type) == COMPLEX:
            raise InputError("a complex number cannot stand here; take its .real, .imag or abs()")
        return self.widened(value, t.F64)

    def integer(self, value: Value) -> Value:
        if wider(value.type) == t.I64:
            return self.widened(value, t.I64)
        return self.builder.cast("fptosi", self.real(value), t.I64)

    def truth(self, value: Value) -> Value:
        return value if value.type == t.I1 else self.compare(ast.NotEq(), value, number(0))

    def compare(self, operator: ast.cmpop, left: Value, right: Value) -> Value:
        if (test := _COMPARISONS.get(type(operator))) is None:
            raise InputError("`is` and `in` are not part of the kernel language")
        if wider(left.type, right.type) == t.I64:
            return self.builder.compare(
                test if test in ("eq", "ne") else "s" + test, self.integer(left), self.integer(right)
            )
        return self.builder.compare("une" if test == "ne" else "o" + test, self.real(left), self.real(right))

    def extreme(self, name: str, left: Value, right: Value) -> Value:
        """Returns the lesser or the greater of two numbers, for the `name` "min" or "max"."""
        if wider(left.type, right.type) == t.I64:
            return self.call(t.I64, f"llvm.s{name}.i64", self.integer(left), self.integer(right))
        return self.call(t.F64, f"llvm.{name}num.f64", self.real(left), self.real(right))

    def absolute(self, value: Value) -> Value:
        if value.type == COMPLEX:
            first, second = (self.builder.binary("fmul", part, part) for part in self.parts(value))
            return self.call(t.F64, "llvm.sqrt.f64", self.builder.binary("fadd", first, second))
        if value.type == t.F64:
            return self.call(t.F64, "llvm.fabs.f64", value)
        return self.call(t.I64, "llvm.abs.i64", self.integer(value), ConstantInt(t.I1, 0))

    def binary(self, operator: ast.operator, left: Value, right: Value) -> Value:
        kind, type_ = type(operator), wider(left.type, right.type)
        if kind is ast.Pow:
            return self._power(left, right)
        if kind is ast.Div:
            type_ = wider(type_, t.F64)
        left, right = self.widened(left, type_), self.widened(right, type_)
        if type_ == COMPLEX and (kind in _ARITHMETIC or kind is ast.Div):
            return self._on_complex(kind, left, right)
        if kind in _ARITHMETIC or kind is ast.Div:
            opcode = _ARITHMETIC.get(kind, "div")
            return self.builder.binary(f"f{opcode}" if type_ == t.F64 else opcode, left, right)
        if kind in (ast.FloorDiv, ast.Mod) and type_ != COMPLEX:
            return self._floored(kind is ast.Mod, left, right)
        if kind in _BITWISE and type_ == t.I64:
            return self.builder.binary(_BITWISE[kind], left, right)
        raise InputError("this operator does not work on these numbers")

    def _floored(self, remainder: bool, left: Value, right: Value) -> Value:
        """Returns `left // right`, or with `remainder` `left % right`. Python rounds down, and LLVM towards zero."""
        emit = self.builder.binary
        if left.type == t.F64:
            whole = self.call(t.F64, "llvm.floor.f64", emit("fdiv", left, right))
            return emit("fsub", left, emit("fmul", whole, right)) if remainder else whole
        if isinstance(right, ConstantInt) and right.value > 0 and right.value.bit_count() == 1:
            return emit("and", left, right.value - 1) if remainder else emit("ashr", left, right.value.bit_length() - 1)
        rest = emit("srem", left, right)
        signs_differ = self.builder.compare("slt", emit("xor", rest, right), number(0))
        rounded_up = emit("and", signs_differ, self.builder.compare("ne", rest, number(0)))
        if remainder:
            return emit("add", rest, self.builder.select(rounded_up, right, number(0)))
        return emit("sub", emit("sdiv", left, right), self.integer(rounded_up))

    def _power(self, base: Value, exponent: Value) -> Value:
        if isinstance(exponent, ConstantInt) and 0 <= exponent.value <= _MOST_MULTIPLICATIONS:
            result = base if exponent.value else number(1)
            for _ in range(exponent.value - 1):
                result = self.binary(ast.Mult(), result, base)
            return result
        if base == number(2) and exponent.type == t.I64:
            return self.builder.binary("shl", number(1), exponent)
        return self.call(t.F64, "llvm.pow.f64", self.real(base), self.real(exponent))

    def _on_complex(self, kind: type[ast.operator], left: Value, right: Value) -> Value:
        (a, b), (c, d) = self.parts(left), self.parts(right)  # a + bi and c + di
        emit = self.builder.binary
        if kind in (ast.Add, ast.Sub):
            return self.pair(emit("f" + _ARITHMETIC[kind], a, c), emit("f" + _ARITHMETIC[kind], b, d))
        if kind is ast.Div:  # multiply by the reciprocal
            norm = emit("fadd", emit("fmul", c, c), emit("fmul", d, d))
            c, d = emit("fdiv", c, norm), emit("fdiv", emit("fsub", number(0.0), d), norm)
        return self.pair(
            emit("fsub", emit("fmul", a, c), emit("fmul", b, d)), emit("fadd", emit("fmul", a, d), emit("fmul", b, c))
        )
