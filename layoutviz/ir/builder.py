"""Creates instructions at an insertion point."""

from __future__ import annotations

import operator
from collections.abc import Sequence

from layoutviz.ir import types as t
from layoutviz.ir.instructions import Block, Instruction, Location, literal_syntax
from layoutviz.ir.values import ConstantAggregate, ConstantInt, GlobalRef, Value, poison

_FOLDS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


class Builder:
    """Writes instructions at one place, and returns each so that the next can use it.

    `Builder.before(instruction)` inserts before that instruction, whose source location it takes. `Builder(block)`
    appends, and so suits a block that has no terminator yet. A `name` is only a hint, and need not be unique.
    """

    def __init__(self, block: Block, before: Instruction | None = None) -> None:
        self.block, self._before = block, before
        self.location: Location | None = before.location if before else None

    @classmethod
    def before(cls, instruction: Instruction) -> Builder:
        """Returns a builder that inserts just before this instruction."""
        return cls(instruction.block, instruction)

    def insert(self, instruction: Instruction) -> Instruction:
        """Puts an instruction that you have made at the builder's place, and returns it."""
        instruction.location = self.location
        if self._before is None:
            return self.block.append(instruction)
        if "dbg" in self._before.metadata and instruction.opcode != "phi":
            instruction.metadata["dbg"] = self._before.metadata["dbg"]
        return self.block.insert(self.block.instructions.index(self._before), instruction)

    def binary(self, opcode: str, left: Value, right: Value | int, name: str = "", flags: Sequence[str] = ()) -> Value:
        """Returns the result of an operation such as `add` or `fmul`. It folds constants, and omits `+ 0` and `* 1`."""
        if isinstance(right, int):
            assert isinstance(left.type, t.IntType)
            right = ConstantInt(left.type, right)
        if opcode in _FOLDS:
            neutral = 1 if opcode == "mul" else 0
            if isinstance(left, ConstantInt) and isinstance(right, ConstantInt):
                return ConstantInt(left.type, _FOLDS[opcode](left.value, right.value))
            if isinstance(right, ConstantInt) and right.value == neutral:
                return left
            if isinstance(left, ConstantInt) and left.value == neutral and opcode != "sub":
                return right
        return self.insert(Instruction(opcode, left.type, [left, right], name, tuple(flags)))

    def compare(self, predicate: str, left: Value, right: Value, name: str = "") -> Instruction:
        """Compares two numbers. The predicate is LLVM's, such as `slt` for integers or `olt` for floats."""
        opcode = "fcmp" if isinstance(left.type, t.FloatType) else "icmp"
        return self.insert(Instruction(opcode, t.I1, [left, right], name, predicate=predicate))

    def cast(self, opcode: str, value: Value, type_: t.Type, name: str = "") -> Value:
        """Returns `value` cast by an opcode such as `zext` or `sitofp`, or unchanged if it has that type."""
        return value if value.type == type_ else self.insert(Instruction(opcode, type_, [value], name))

    def resize(self, value: Value, type_: t.IntType, *, signed: bool = True) -> Value:
        """Extends or truncates an integer."""
        assert isinstance(value.type, t.IntType)
        if isinstance(value, ConstantInt):
            return ConstantInt(type_, value.value if signed else value.value % (1 << value.type.bits))
        extension = "sext" if signed else "zext"
        return self.cast("trunc" if value.type.bits > type_.bits else extension, value, type_)

    def select(self, condition: Value, if_true: Value, if_false: Value, name: str = "") -> Instruction:
        """Returns one of two values, by a condition of type `i1`."""
        return self.insert(Instruction("select", if_true.type, [condition, if_true, if_false], name))

    def gep(
        self, element: t.Type, base: Value, indices: Sequence[Value], name: str = "", flags: Sequence[str] = ()
    ) -> Instruction:
        """Inserts a `getelementptr`. The first index steps over whole `element`s, and later ones go into it."""
        operands = [base, *indices]
        return self.insert(Instruction("getelementptr", base.type, operands, name, tuple(flags), element_type=element))

    def alloca(self, type_: t.Type, name: str = "") -> Instruction:
        """Reserves room on the stack, and returns its address. It belongs in the entry block."""
        return self.insert(Instruction("alloca", t.PTR, name=name, element_type=type_))

    def load(self, type_: t.Type, pointer: Value, align: int, name: str = "") -> Instruction:
        """Loads a value of that type. `align` is a number of bytes that must divide the address."""
        return self.insert(Instruction("load", type_, [pointer], name, align=align))

    def store(self, value: Value, pointer: Value, align: int) -> Instruction:
        """Stores the value. `align` is a number of bytes that must divide the address."""
        return self.insert(Instruction("store", t.VOID, [value, pointer], align=align))

    def atomic_update(
        self, kind: str, pointer: Value, value: Value, align: int, ordering: str = "monotonic"
    ) -> Instruction:
        """Inserts an `atomicrmw`, which gives the old value."""
        syntax = f"atomicrmw {kind} {pointer.type} {{0}}, {value.type} {{1}} {ordering}, align {align}"
        return self.insert(Instruction("atomicrmw", value.type, [pointer, value], predicate=kind, syntax=syntax))

    def compare_and_swap(self, pointer: Value, expected: Value, new: Value, align: int) -> Instruction:
        """Inserts a `cmpxchg`, and returns the old value."""
        syntax = f"cmpxchg {pointer.type} {{0}}, {new.type} {{1}}, {new.type} {{2}} monotonic monotonic, align {align}"
        pair = Instruction("cmpxchg", t.StructType((new.type, t.I1)), [pointer, expected, new], syntax=syntax)
        return self.insert(Instruction("extractvalue", new.type, [self.insert(pair)], indices=(0,)))

    def extract_element(self, vector: Value, lane: int, name: str = "") -> Instruction:
        """Returns one lane of a vector."""
        operands = [vector, ConstantInt(t.I32, lane)]
        return self.insert(Instruction("extractelement", t.lane_type(vector.type), operands, name))

    def insert_element(self, vector: Value, element: Value, lane: int, name: str = "") -> Instruction:
        """Returns the vector with one lane replaced."""
        return self.insert(Instruction("insertelement", vector.type, [vector, element, ConstantInt(t.I32, lane)], name))

    def shuffle(self, vector: Value, lanes: Sequence[int], name: str = "") -> Instruction:
        """Returns a vector of the given `lanes` of `vector`."""
        mask = ConstantAggregate(t.VectorType(len(lanes), t.I32), tuple(ConstantInt(t.I32, lane) for lane in lanes))
        type_ = t.VectorType(len(lanes), t.lane_type(vector.type))
        return self.insert(Instruction("shufflevector", type_, [vector, poison(vector.type), mask], name))

    def call(self, result: t.Type, callee: str, arguments: Sequence[Value], name: str = "") -> Instruction:
        """Calls a function by name. `declare` adds a function that the module lacks."""
        slots = (f"{literal_syntax(str(argument.type))} {{{slot}}}" for slot, argument in enumerate(arguments, 1))
        syntax = f"call {literal_syntax(str(result))} {{0}}({', '.join(slots)})"
        return self.insert(Instruction("call", result, [GlobalRef(t.PTR, callee), *arguments], name, syntax=syntax))

    def phi(self, type_: t.Type, incoming: Sequence[tuple[Value, Block]], name: str = "") -> Instruction:
        """Inserts a phi at the start of the block, wherever the insertion point is."""
        values, blocks = [value for value, _ in incoming], [block for _, block in incoming]
        return self.block.insert(0, Instruction("phi", type_, values, name, targets=blocks, location=self.location))

    def jump(self, target: Block) -> Instruction:
        """Ends the block with a branch that is always taken."""
        return self.insert(Instruction("br", targets=[target]))

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> Instruction:
        """Ends the block with a branch on a condition of type `i1`."""
        return self.insert(Instruction("br", operands=[condition], targets=[if_true, if_false]))

    def ret(self, value: Value | None = None) -> Instruction:
        """Ends the block with a return."""
        return self.insert(Instruction("ret", operands=[] if value is None else [value]))
