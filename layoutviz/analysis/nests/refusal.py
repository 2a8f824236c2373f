"""Why a nest must stay as it is."""

from __future__ import annotations

from layoutviz.analysis.accesses import references
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import ConstantText


class Refusal(Exception):
    """Its text names the cause, and `at` is the instruction to point to."""

    def __init__(self, cause: str, at: Instruction | None = None) -> None:
        super().__init__(cause)
        self.at = at


def on_line(instruction: Instruction) -> str:
    return f" (line {instruction.location.line})" if instruction.location and instruction.location.line else ""


def described(instruction: Instruction, subject: str = "") -> str:
    """Such as "the store to B[j, i] (line 4)"."""
    subject = instruction.source_text or subject
    if instruction.opcode in ("load", "store"):
        link = "of" if instruction.opcode == "load" else "to"
        return f"the {instruction.opcode}{f' {link} {subject}' * bool(subject)}{on_line(instruction)}"
    if instruction.opcode == "call" and isinstance(instruction.operands[0], ConstantText):
        return f"the inline assembly{on_line(instruction)}"
    if instruction.opcode == "call":
        return f"the call to {instruction.callee or 'a function pointer'}{on_line(instruction)}"
    return (
        f"the {instruction.opcode}{f' on {subject}' * bool(subject and references(instruction))}{on_line(instruction)}"
    )
