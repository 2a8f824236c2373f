"""Works out what a run's values were, and what they would have been with other inputs, without running the code."""

from __future__ import annotations

import re
from collections.abc import Mapping

from layoutviz.engine.trace.plan.operations import on_scalars
from layoutviz.ir.instructions import INTEGER_OPERATIONS, Instruction
from layoutviz.ir.types import IntType, PointerType
from layoutviz.ir.values import ConstantInt, ConstantWord, Value, signed
from layoutviz.study.inputs.guessing.deciders import Deciders

_SOME_ADDRESS = 1 << 40
_DEEPEST = 100
_EXTREME = re.compile(r"llvm\.([su])(min|max)\..*")
_CHECKED = re.compile(r"llvm\.([su])(add|sub|mul)\.with\.overflow\..*")


class WhatIf:
    """The values behind one branch, if the inputs named in `changes` had those values.

    Control is taken to flow as it did. Whatever changes from one iteration to the next is unknown.
    """

    def __init__(self, deciders: Deciders, changes: Mapping[str, float]) -> None:
        self._deciders, self._changes = deciders, changes
        self._bits: dict[Value, int | None] = {}
        self._depth = 0

    def number(self, value: Value) -> int | None:
        """Returns an integer's value with its sign, or None if it is unknown."""
        bits = self.bits(value)
        return signed(bits, value.type.bits) if bits is not None and isinstance(value.type, IntType) else None

    def bits(self, value: Value) -> int | None:
        if value not in self._bits:
            self._bits[value] = None  # for a value that is made from itself
            if isinstance(value.type, IntType | PointerType) and self._depth < _DEEPEST:
                self._depth += 1
                result = self._work_out(value)
                self._depth -= 1
                self._bits[value] = None if result is None else result % (1 << _width(value))
        return self._bits[value]

    def _work_out(self, value: Value) -> int | None:
        deciders = self._deciders
        if isinstance(value, ConstantInt):
            return value.value
        if isinstance(value, ConstantWord):
            return 0 if value.word == "null" else None
        if found := deciders.inputs.get(value):
            number = self._changes.get(found.name, found.value)
            if number is None:
                return _SOME_ADDRESS * (1 + [other.name for other in deciders.inputs.values()].index(found.name))
            is_end_of_range = isinstance(value.type, PointerType) and found.value
            return None if is_end_of_range else int(number)
        if value in deciders.passed:
            return self.bits(deciders.passed[value])
        if not isinstance(value, Instruction):
            return None
        counts = deciders.record.block_counts
        if value.opcode == "phi":
            return self._common([value.incoming(block) for block in value.targets if counts[block]])
        if callee := deciders.kernel.module.definition(value.callee):
            ends = [block.terminator for block in callee.blocks if counts[block]]
            return self._common([end.operands[0] for end in ends if end.opcode == "ret"])
        if value.opcode == "select":
            condition = self.bits(value.operands[0])
            return None if condition is None else self.bits(value.operands[1 if condition else 2])
        if value.opcode == "extractvalue" and isinstance(value.operands[0], Instruction):
            return self._checked_arithmetic(value.operands[0], wants_overflow=value.indices == (1,))
        return self._operation(value)

    def _common(self, values: list[Value]) -> int | None:
        results = set(map(self.bits, values))
        return results.pop() if len(results) == 1 else None

    def _operation(self, operation: Instruction) -> int | None:
        opcode, extreme = operation.opcode, _EXTREME.fullmatch(operation.callee or "")
        operands = operation.operands[1:] if extreme else operation.operands
        values = [bits for bits in map(self.bits, operands) if bits is not None]
        if not values or len(values) < len(operands):
            return None
        width = _width(operands[0])
        if extreme:
            numbers = [signed(bits, width) for bits in values] if extreme[1] == "s" else values
            return min(numbers) if extreme[2] == "min" else max(numbers)
        if opcode in ("zext", "trunc", "freeze", "bitcast"):
            return values[0]
        if opcode == "icmp":
            opcode = operation.predicate
            if "g" in opcode:  # a > b is b < a
                opcode, values = opcode.replace("g", "l"), values[::-1]
        elif opcode not in INTEGER_OPERATIONS and opcode != "sext":
            return None
        try:
            return on_scalars(opcode, width, _width(operation))(*values)
        except ZeroDivisionError:
            return None

    def _checked_arithmetic(self, call: Instruction, *, wants_overflow: bool) -> int | None:
        match = _CHECKED.fullmatch(call.callee or "")
        if match is None:
            return None
        left, right = map(self.number if match[1] == "s" else self.bits, call.operands[1:3])
        if left is None or right is None:
            return None
        exact, width = (
            {"add": left + right, "sub": left - right, "mul": left * right}[match[2]],
            _width(call.operands[1]),
        )
        kept = signed(exact, width) if match[1] == "s" else exact % (1 << width)
        return int(kept != exact) if wants_overflow else kept


def _width(value: Value) -> int:
    return value.type.bits if isinstance(value.type, IntType) else 64
