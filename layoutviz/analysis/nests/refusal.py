"""Why a nest must stay as it is."""

from __future__ import annotations

from layoutviz.analysis.accesses import references
from layoutviz.analysis.threads import openmp_construct
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.values import ConstantText

_PREPOSITIONS = {"load": "of", "store": "to"}


class Refusal(Exception):
    """Raised where a nest must stay as it is. Its text names the cause, and `at` is the instruction to point to."""

    def __init__(self, cause: str, at: Instruction | None = None) -> None:
        super().__init__(cause)
        self.at = at


def on_line(instruction: Instruction) -> str:
    """Returns " (line 4)" or the like, or "" if the instruction has no line."""
    return f" ({instruction.location})" if instruction.location and instruction.location.line else ""


def described(instruction: Instruction, subject: str = "") -> str:
    """Returns words such as "the store to B[j, i] (line 4)". `subject` serves where the source text is not known."""
    what, subject = instruction.opcode, instruction.source_text or subject
    if what == "call" and isinstance(instruction.operands[0], ConstantText):
        what = "inline assembly"
    elif what == "call":
        what = openmp_construct(instruction.callee or "") or f"call to {instruction.callee or 'a function pointer'}"
    elif subject and what in _PREPOSITIONS:
        what += f" {_PREPOSITIONS[what]} {subject}"
    elif subject and references(instruction):
        what += f" on {subject}"
    return f"the {what}{on_line(instruction)}"
