"""Values that are not instructions. Constants are immutable, so copies of a module share them."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from layoutviz.ir.names import escape, quote
from layoutviz.ir.types import I1, ArrayType, FloatType, IntType, StructType, Type, VectorType


class Value:
    """Anything that can be an operand: a constant, an argument or an instruction."""

    __slots__ = ()
    type: Type


class Constant(Value):
    """The base of all constants. `str()` gives the IR spelling, without the type."""

    __slots__ = ()


@dataclass(eq=False, slots=True)
class Argument(Value):
    """A function's parameter. `attributes` is text, such as `noalias noundef`."""

    type: Type
    name: str
    attributes: str = ""


def signed(value: int, bits: int) -> int:
    """Returns `value` wrapped into the range of a signed integer of so many bits."""
    half = 1 << (bits - 1)
    return ((value + half) & (2 * half - 1)) - half


@dataclass(frozen=True, slots=True)
class ConstantInt(Constant):
    """An integer. Its value is kept signed, so `i8 255` is −1, and so is `true`."""

    type: IntType
    value: int  # signed

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", signed(self.value, self.type.bits))

    def __str__(self) -> str:
        if self.type == I1:
            return "true" if self.value else "false"
        return str(self.value)


@dataclass(frozen=True, slots=True)
class ConstantFloat(Constant):
    """A floating-point number, kept as LLVM spells it."""

    type: FloatType
    text: str

    @classmethod
    def of(cls, type_: FloatType, value: float) -> ConstantFloat:
        """Returns the constant for `value`, which must be representable in `type_`."""
        short = f"{value:e}"
        exact = float(short) == value and short[-1].isdigit()
        return cls(type_, short if exact else "0x" + struct.pack(">d", value).hex().upper())

    @property
    def value(self) -> float | None:
        """The number, or None for the formats that are wider than double."""
        if not self.text.startswith("0x"):
            return float(self.text)
        if self.text[2] in "KLM":
            return None
        if self.text[2] == "H":  # half
            code, digits = ">e", self.text[3:]
        elif self.text[2] == "R":  # bfloat, which is the upper half of a float
            code, digits = ">f", self.text[3:] + "0000"
        else:
            code, digits = ">d", self.text[2:].zfill(16)
        return float(struct.unpack(code, bytes.fromhex(digits))[0])

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class ConstantWord(Constant):
    """A constant that is one word: `null`, `zeroinitializer`, `undef`, `poison` or `none`."""

    type: Type
    word: str

    def __str__(self) -> str:
        return self.word


@dataclass(frozen=True, slots=True)
class ConstantBytes(Constant):
    """An array of bytes that is written as a string, `c"…"`."""

    type: Type
    data: bytes

    def __str__(self) -> str:
        return f'c"{escape(self.data)}"'


@dataclass(frozen=True, slots=True)
class ConstantAggregate(Constant):
    """An array, a vector or a struct, with each of its elements."""

    type: Type
    elements: tuple[Constant, ...]

    def __str__(self) -> str:
        inner = ", ".join(f"{element.type} {element}" for element in self.elements)
        if isinstance(self.type, ArrayType):
            return f"[{inner}]"
        if isinstance(self.type, VectorType):
            return f"<{inner}>"
        assert isinstance(self.type, StructType)
        return f"<{{ {inner} }}>" if self.type.packed else f"{{ {inner} }}"


@dataclass(frozen=True, slots=True)
class ConstantSplat(Constant):
    """A vector with the same element in every lane."""

    type: Type
    element: Constant

    def __str__(self) -> str:
        return f"splat ({self.element.type} {self.element})"


@dataclass(frozen=True, slots=True)
class GlobalRef(Constant):
    """The address of a global variable or function, by name."""

    type: Type
    name: str

    def __str__(self) -> str:
        return f"@{quote(self.name)}"


@dataclass(frozen=True, slots=True)
class ConstantExpr(Constant):
    """A constant `getelementptr`, cast or binary operation. Its fields are named like those of an `Instruction`."""

    type: Type
    opcode: str
    operands: tuple[Constant, ...]
    flags: tuple[str, ...] = ()
    element_type: Type | None = None

    def __str__(self) -> str:
        parts = [f"{operand.type} {operand}" for operand in self.operands]
        if self.element_type is not None:
            parts.insert(0, str(self.element_type))
        elif len(parts) == 1:
            parts[0] += f" to {self.type}"
        return f"{' '.join((self.opcode, *self.flags))} ({', '.join(parts)})"


@dataclass(frozen=True, slots=True)
class ConstantText(Constant):
    """A constant that is not modelled: inline assembly, a block address, a signed pointer."""

    type: Type
    text: str

    def __str__(self) -> str:
        return self.text


def poison(type_: Type) -> Constant:
    """Returns LLVM's `poison` of that type: a value that nothing may depend on."""
    return ConstantWord(type_, "poison")


def symbols_in(constant: Value) -> Iterator[GlobalRef]:
    """Yields the globals and functions whose addresses a constant holds."""
    if isinstance(constant, GlobalRef):
        yield constant
    elif isinstance(constant, ConstantAggregate | ConstantExpr):
        parts = constant.elements if isinstance(constant, ConstantAggregate) else constant.operands
        for part in parts:
            yield from symbols_in(part)
