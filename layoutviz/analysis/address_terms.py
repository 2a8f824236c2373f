"""A function's integer arithmetic as a back end sees it: GEPs are spelt out, and pointer casts are gone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from layoutviz.analysis.loops import ControlFlow
from layoutviz.ir import values as v
from layoutviz.ir.datalayout import DataLayout
from layoutviz.ir.instructions import INTEGER_OPERATIONS, POINTER_CASTS, Block, Instruction
from layoutviz.ir.module import reachable
from layoutviz.ir.types import IntType, PointerType, Type, VectorType, lane_type
from layoutviz.targets.instruction_set import InstructionSet, Operation

_WEIGHED_AS: dict[str, Operation] = {"mul": "multiply", "shl": "shift", "lshr": "shift", "ashr": "shift"}
_WEIGHED_AS |= {"udiv": "divide", "sdiv": "divide", "urem": "divide", "srem": "divide"}
_UNCOUNTED = frozenset(("phi", "icmp", "extractelement", "insertelement", "shufflevector"))
_INTRINSIC = re.compile(r"llvm\.([su](?:min|max|add\.sat|sub\.sat)|abs|fsh[lr])\..*")


@dataclass(eq=False, repr=False, slots=True)
class AddressTerm:
    """One operation, or a leaf: a `constant`, a `symbol`, or an `input` such as an argument or a load."""

    opcode: str
    bits: int
    operands: list[AddressTerm] = field(default_factory=list)
    value: v.Value | None = None  # None for a part of a GEP
    block: Block | None = None
    number: int = 0  # a constant, or the offset from a symbol
    kind: Operation | None = None  # what it weighs as; None if it takes no instruction
    shape: Literal["scalar", "vector"] = "scalar"


def slice_of(roots: Iterable[AddressTerm], enters: Callable[[AddressTerm], bool] = lambda _: True) -> set[AddressTerm]:
    """Returns `roots` and all that they are computed from, looking only behind the terms that `enters` picks."""
    return reachable(roots, lambda term: term.operands if enters(term) else ())


def is_integral(type_: Type) -> bool:
    """Whether the type, or each of its lanes, is an integer or a pointer."""
    return isinstance(lane_type(type_), IntType | PointerType)


class AddressTerms:
    """Translates a function's integer and pointer arithmetic into terms.

    `consumers` are all the other instructions, which take the results of that arithmetic.
    """

    def __init__(self, flow: ControlFlow[Block], layout: DataLayout, machine: InstructionSet) -> None:
        self._layout, self._machine = layout, machine
        self._terms: dict[v.Value, AddressTerm] = {}
        self._uses = Counter(value for block in flow.order for user in block.instructions for value in user.operands)
        self._aliased: set[AddressTerm] = set()  # terms that also stand for a cast or a no-op, with further users
        self.consumers: list[Instruction] = []
        for block in flow.order:
            for instruction in block.instructions:
                if term := self._translate(instruction, block):
                    self._terms[instruction] = term
                    if term.value is not instruction:
                        self._aliased.add(term)
                else:
                    self.consumers.append(instruction)
        for phi in (phi for block in flow.order for phi in block.phis if is_integral(phi.type)):
            pairs = zip(phi.operands, phi.targets, strict=True)
            self._terms[phi].operands = [self.of(value) for value, source in pairs if source in flow.rank]

    def of(self, value: v.Value) -> AddressTerm:
        """Returns the term that computes the value."""
        if value not in self._terms:
            self._terms[value] = self._leaf(value)
        return self._terms[value]

    def _bits(self, type_: Type) -> int:
        lane = lane_type(type_)
        if isinstance(lane, PointerType):
            return self._layout.index_type(lane).bits
        return lane.bits if isinstance(lane, IntType) else 0

    def _leaf(self, value: v.Value) -> AddressTerm:
        bits = self._bits(value.type)
        lane = value.element if isinstance(value, v.ConstantSplat) else value
        if isinstance(lane, v.ConstantInt | v.ConstantWord):
            return AddressTerm(
                "constant", bits, value=value, number=lane.value if isinstance(lane, v.ConstantInt) else 0
            )
        if isinstance(value, v.GlobalRef):
            return AddressTerm("symbol", bits, value=value)
        if isinstance(value, v.ConstantExpr) and (value.element_type or value.opcode in POINTER_CASTS):
            base = self.of(value.operands[0])
            steps = self._layout.gep_steps(value.element_type, value.operands[1:]) if value.element_type else []
            indices = [self.of(step.by) if step.by else AddressTerm("constant", bits, number=1) for step in steps or ()]
            if steps is not None and all(index.opcode == "constant" for index in indices):
                offset = sum(index.number * step.bytes for index, step in zip(indices, steps, strict=True))
                return AddressTerm(base.opcode, bits, value=base.value, number=base.number + offset)
        return AddressTerm("input", bits, value=value, block=value.block if isinstance(value, Instruction) else None)

    def _translate(self, instruction: Instruction, block: Block) -> AddressTerm | None:
        """Returns the instruction's term, or None if it is no integer arithmetic."""
        opcode, operands = instruction.opcode, instruction.operands
        bits = self._bits(instruction.type)
        if intrinsic := _INTRINSIC.fullmatch(instruction.callee or ""):
            opcode, operands = intrinsic[1], operands[1:]
        if not bits or not all(is_integral(operand.type) for operand in operands):
            return None
        if opcode in POINTER_CASTS or opcode == "freeze":
            return self.of(operands[0])
        if opcode == "getelementptr":
            term = self._gep(instruction, block, bits)
        elif opcode in ("sext", "zext", "trunc"):
            term = self._cast(opcode, self.of(operands[0]), bits, block)
            if "nneg" in instruction.flags and self._is_free("sext", term.operands[0], bits):
                term.kind = None
        elif opcode in _UNCOUNTED:
            term = AddressTerm(opcode, bits, [] if opcode == "phi" else list(map(self.of, operands)), block=block)
        elif opcode in INTEGER_OPERATIONS or opcode == "select" or intrinsic:
            term = self._operation(self._plain_opcode(instruction, opcode), list(map(self.of, operands)), bits, block)
        else:
            return None
        if term and term.value is None:
            term.value, term.shape = instruction, "vector" if isinstance(instruction.type, VectorType) else "scalar"
        return term

    def _plain_opcode(self, instruction: Instruction, opcode: str) -> str:
        """Returns `add` for an `or` that only fills low zero bits, which older compilers do not mark `disjoint`."""
        if opcode != "or":
            return opcode
        if "disjoint" in instruction.flags:
            return "add"
        left, right = instruction.operands
        return "add" if isinstance(right, v.ConstantInt) and 0 <= right.value < _known_factor(left) else "or"

    def _operation(self, opcode: str, operands: list[AddressTerm], bits: int, block: Block) -> AddressTerm:
        if opcode in ("add", "mul") and operands[0].opcode == "constant":
            operands.reverse()
        by = operands[-1].number if operands[-1].opcode == "constant" else None
        if (opcode, by) in (("add", 0), ("sub", 0), ("shl", 0), ("mul", 1)):
            return operands[0]
        kind = _WEIGHED_AS.get(opcode, "add")
        if kind == "divide" and by:  # no back end divides by a constant
            kind = "shift" if abs(by).bit_count() == 1 else "multiply"
        return AddressTerm(opcode, bits, operands, block=block, kind=kind if bits > 1 else None)

    def _cast(self, opcode: str, source: AddressTerm, bits: int, block: Block) -> AddressTerm:
        return AddressTerm(
            opcode, bits, [source], block=block, kind=None if self._is_free(opcode, source, bits) else "add"
        )

    def _is_free(self, opcode: str, source: AddressTerm, bits: int) -> bool:
        """Whether the cast takes no instruction.

        Where truncation is free, a 32-bit result clears the top of its register; elsewhere it is kept sign-extended.
        """
        machine = self._machine
        if opcode == "trunc":
            return machine.free_truncation or bits >= machine.register_bits
        if isinstance(source.value, Instruction) and source.value.opcode == "load" and bits <= machine.register_bits:
            return True  # the load extends
        return source.bits == 32 and machine.free_truncation == (opcode == "zext")

    def _gep(self, gep: Instruction, block: Block, bits: int) -> AddressTerm | None:
        """Spells a GEP out as additions, shifts and multiplications. All its constant parts are added last."""
        assert gep.element_type
        if (steps := self._layout.gep_steps(gep.element_type, gep.operands[1:])) is None:
            return None
        address, constant = self.of(gep.operands[0]), 0
        for index, size, scalable in steps:
            term, stride = self.of(index) if index else AddressTerm("constant", bits, number=1), size % (1 << bits)
            if term.opcode == "constant" and not (scalable and term.number):
                constant += v.signed(term.number, bits) * stride
            elif stride == 1 and not scalable and term.bits == bits:
                for addend in self._addends(term, block):
                    address = self._operation("add", [address, addend], bits, block)
            elif stride:
                if term.bits != bits:
                    term = self._cast("sext" if term.bits < bits else "trunc", term, bits, block)
                is_shift = stride.bit_count() == 1 and not scalable
                by = AddressTerm(
                    "input" if scalable else "constant", bits, number=stride.bit_length() - 1 if is_shift else stride
                )
                scaled = self._operation("shl" if is_shift else "mul", [term, by], bits, block)
                address = self._operation("add", [address, scaled], bits, block)
        return self._operation(
            "add", [address, AddressTerm("constant", bits, number=v.signed(constant, bits))], bits, block
        )

    def _addends(self, offset: AddressTerm, block: Block) -> list[AddressTerm]:
        """Splits a sum that is made for one GEP alone, so that byte offsets compare fairly with typed ones."""
        addends: list[AddressTerm] = []
        while offset.opcode == "add" and offset.block is block and offset.value and self._uses[offset.value] == 1:
            if offset in self._aliased:
                break
            offset, last = offset.operands
            addends.insert(0, last)
        return [offset, *addends]


def _known_factor(value: v.Value, depth: int = 4, assumed: v.Value | None = None) -> int:
    """Returns a power of two that always divides the value. `assumed` is the phi whose step is being looked at."""
    if isinstance(value, v.ConstantInt) or value is assumed:
        number = value.value if isinstance(value, v.ConstantInt) else 0
        return number & -number or 1 << 64
    if not depth or not isinstance(value, Instruction):
        return 1
    if value.opcode == "shl" and isinstance(by := value.operands[1], v.ConstantInt):
        return _known_factor(value.operands[0], depth - 1, assumed) << by.value % 64
    if value.opcode not in ("phi", "add", "sub", "mul", "and", "sext", "zext", "trunc"):
        return 1
    factors = [_known_factor(part, depth - 1, value if value.opcode == "phi" else assumed) for part in value.operands]
    return max(factors) if value.opcode in ("mul", "and") else min(factors, default=1)
