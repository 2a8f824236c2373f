"""Instructions and basic blocks."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from layoutviz.ir.types import VOID, Type
from layoutviz.ir.values import GlobalRef, Value
from layoutviz.units import place_in_words

INTEGER_OPERATIONS = frozenset(
    ("add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor")
)
BINARY_OPERATIONS = INTEGER_OPERATIONS | {"fadd", "fsub", "fmul", "fdiv", "frem"}
POINTER_CASTS = frozenset(("ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast"))
CASTS = POINTER_CASTS | {"trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"}
CALLS = frozenset(("call", "invoke", "callbr"))
# These print as the opcode, flags, and each operand with its type.
TYPED_OPERANDS = frozenset(("select", "fneg", "freeze", "extractelement", "insertelement", "shufflevector"))
PURE = frozenset(
    (*BINARY_OPERATIONS, *CASTS, *TYPED_OPERANDS, "icmp", "fcmp", "getelementptr", "phi", "extractvalue", "insertvalue")
)


def literal_syntax(text: str) -> str:
    """Returns `text` as part of an instruction's `syntax`, in which single braces mark the operands."""
    return text.replace("{", "{{").replace("}", "}}")


@dataclass(frozen=True, slots=True)
class Location:
    """A place in a source file. Lines and columns count from 1, and column 0 is unknown."""

    file: str
    line: int
    column: int = 0
    file_label: str = ""  # what messages call the file, such as `util.h`; nothing for the one file that was opened

    def __str__(self) -> str:
        return place_in_words(self.line, self.file_label)


class Handover(NamedTuple):
    """A way in which a function gives a pointer to its caller.

    Without an `argument` it is the result, or the field numbered `offset` of a struct that is returned. With one, the
    pointer is stored `offset` bytes into that argument's object; with no offset, it is the argument itself.
    """

    argument: int | None = None
    offset: int | None = None


RESULT = Handover()


@dataclass(frozen=True, slots=True)
class Holder:
    """The variable or member that holds a pointer to an object, as far as one function shows."""

    name: str  # such as `m.data`, or nothing if it is not known
    type: str = ""  # the debug metadata of the object's elements
    handover: Handover | None = None  # if the caller gets it too
    path: str = ""  # from the pointer that is handed over to this one, such as `.data`

    def name_with(self, path: str) -> str:
        """Returns the name of something that is reached through it. `*rows` and `[*]` give `rows[*]`."""
        return self.name.removeprefix("*") + path if self.name and path else self.name

    def seen_from(self, call: Instruction) -> Holder:
        """Returns the holder as the function sees it that makes this call."""
        outer = call.holders.get(self.handover) if call.holders and self.handover else None
        if outer is None:
            return Holder(self.name, self.type)
        type_ = self.type if self.path else outer.type or self.type
        return Holder(outer.name_with(self.path) or self.name, type_, outer.handover, outer.path + self.path)


@dataclass(frozen=True, slots=True)
class IndexCheck:
    """Asks the tracer to stop with a message unless `0 <= operands[operand] < extent`.

    With an extent of 0 it only records the range of the operand's values; for a pointer, of its offset in its object.
    """

    operand: int
    extent: int = 0
    subject: str = ""


@dataclass(eq=False, slots=True)
class DebugRecord:
    """A `#dbg_…` line. `syntax` has a `{n}` where operand n stands."""

    syntax: str
    operands: list[Value]


@dataclass(eq=False, slots=True, repr=False)
class Instruction(Value):
    """One instruction, with its operands in the order of LLVM's text; a call's first is the callee."""

    opcode: str
    type: Type = VOID
    operands: list[Value] = field(default_factory=list)
    name: str = ""
    flags: tuple[str, ...] = ()  # nsw, inbounds, volatile, fast, …
    predicate: str = ""  # of a comparison; the operation of an `atomicrmw`; the ordering of an atomic load or store
    element_type: Type | None = None  # what a `getelementptr` steps over, or an `alloca` holds
    align: int | None = None
    targets: list[Block] = field(default_factory=list)  # successors; for a phi, where each operand comes from
    indices: tuple[int, ...] = ()  # of `extractvalue` and `insertvalue`
    syntax: str | None = None  # for calls and rare instructions: the text, with `{n}` for operands, then targets
    metadata: dict[str, str] = field(default_factory=dict)
    debug_records: list[DebugRecord] = field(default_factory=list)  # those that stand before it
    block: Block = field(init=False)  # the one that it is in

    # What layoutviz knows besides the IR. It survives copies and passes, but is not printed.
    location: Location | None = None
    source_text: str = ""  # the access as the user wrote it, such as `B[j, i]`
    object_name: str = ""  # the source's name for what an `alloca` or an allocating call makes
    access_id: int | None = None  # tells a load or store from all others, before and after the passes
    merged_from: tuple[int, ...] = ()  # the access IDs that this access replaces, lowest address first
    index_checks: tuple[IndexCheck, ...] = ()
    object_type: str = ""  # the debug metadata of what an `alloca` holds
    holders: dict[Handover, Holder] | None = None  # of the allocations that a call hands over; never edited in place

    def __repr__(self) -> str:
        return f"<{self.opcode} %{self.name}>"

    @property
    def callee(self) -> str | None:
        """The name of the function that a direct call calls."""
        if self.opcode in CALLS and isinstance(self.operands[0], GlobalRef):
            return self.operands[0].name
        return None

    @property
    def where(self) -> str:
        """How a message names the instruction: `line 12` or `util.h:12`, or `a load` if it has no location."""
        return str(self.location) if self.location else f"a {self.opcode}"

    @property
    def pointer(self) -> Value:
        """The address operand of a load, store or atomic update."""
        return self.operands[1 if self.opcode == "store" else 0]

    @pointer.setter
    def pointer(self, value: Value) -> None:
        self.operands[1 if self.opcode == "store" else 0] = value

    @property
    def accessed_type(self) -> Type:
        """The type that a load, store or atomic update reads or writes."""
        if self.opcode == "load":
            return self.type
        return self.operands[0 if self.opcode == "store" else 1].type

    def limit_alignment(self, most: int) -> None:
        """Lowers each alignment that the instruction states to at most `most` bytes."""
        if self.syntax:
            self.syntax = re.sub(r"\balign (\d+)", lambda match: f"align {min(int(match[1]), most)}", self.syntax)
        self.align = self.align and min(self.align, most)

    def incoming(self, block: Block) -> Value:
        """Returns a phi's value when control comes from `block`."""
        return self.operands[self.targets.index(block)]

    def copy(self) -> Instruction:
        """Returns a copy that is in no block yet, and still refers to the same operands and targets."""
        return Instruction(
            self.opcode,
            self.type,
            self.operands.copy(),
            self.name,
            self.flags,
            self.predicate,
            self.element_type,
            self.align,
            self.targets.copy(),
            self.indices,
            self.syntax,
            self.metadata.copy(),
            [DebugRecord(record.syntax, record.operands.copy()) for record in self.debug_records],
            self.location,
            self.source_text,
            self.object_name,
            self.access_id,
            self.merged_from,
            self.index_checks,
            self.object_type,
            self.holders,
        )


@dataclass(eq=False, slots=True, repr=False)
class Block:
    """A basic block: its phis, then other instructions, then one terminator."""

    name: str
    instructions: list[Instruction] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<block %{self.name}>"

    @property
    def terminator(self) -> Instruction:
        """The last instruction, which branches or returns."""
        return self.instructions[-1]

    @property
    def successors(self) -> list[Block]:
        """The blocks to which the terminator may branch."""
        return self.terminator.targets

    @property
    def phis(self) -> list[Instruction]:
        """The phis at its start."""
        return list(takewhile(lambda instruction: instruction.opcode == "phi", self.instructions))

    def insert(self, position: int, instruction: Instruction) -> Instruction:
        """Puts an instruction at that place in `instructions`, and returns it."""
        instruction.block = self
        self.instructions.insert(position, instruction)
        return instruction

    def append(self, instruction: Instruction) -> Instruction:
        """Puts an instruction at the end, and returns it."""
        return self.insert(len(self.instructions), instruction)
