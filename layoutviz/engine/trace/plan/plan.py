"""The lowered form that the tracer runs.

Every register holds the bits of one scalar as an unsigned integer; vectors and aggregates are split.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from layoutviz.errors import InputError
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.printer import FunctionPrinter

Register = int


@dataclass(frozen=True, eq=False)
class Site:
    """One read or write in the code."""

    instruction: Instruction
    function: Function
    is_store: bool


@dataclass(eq=False, slots=True)
class Op:
    """`kind` is a key of `operations.EXPRESSIONS` or `FUNCTIONS`, or one of these:

    access (address, size, active)  read (address, active)  write (address, value, active)
    copy (target, source, size)     fill (target, byte, size)  check (index)
    alloca (size)  call (callee's address or none, arguments…)  external (arguments…)  fail ()
    relate (pointer, pointer): the code measures or tests the distance between the two
    """

    kind: str
    outs: tuple[Register, ...]
    args: tuple[Register, ...]
    origin: Instruction
    bits: int = 0  # of the first operand, or of what is read or written
    result_bits: int = 0
    detail: Any = None
    read_for: int | None = None  # for a lane of a merged load: the ID of the access that it replaces


@dataclass(eq=False, slots=True)
class Edge:
    target: Node
    sources: tuple[Register, ...] = ()  # for the target's phis


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """A basic block. A call to a function of the module ends one.

    With a `selector`, control takes `edges[k + 1]` if it equals `cases[k]`, else `edges[0]`.
    Without edges, the routine returns `results`.
    """

    origin: Instruction  # its terminator
    counts_for: Block | None = None  # the block that runs exactly as often as it does
    phis: list[Register] = field(default_factory=list)
    ops: list[Op] = field(default_factory=list)
    call: Op | None = None
    selector: Register | None = None
    cases: tuple[int, ...] = ()
    edges: list[Edge] = field(default_factory=list)
    results: tuple[Register, ...] = ()
    effort: int = 0  # of running it once in the interpreter
    compiled: Callable[[list[int], Any], int] | None = None


@dataclass(eq=False, repr=False)
class Routine:
    """A function, cut down to what decides its accesses and, if a caller needs it, its result."""

    function: Function
    nodes: list[Node] = field(default_factory=list)
    parameters: dict[int, tuple[Register, ...]] = field(default_factory=dict)  # the needed ones, by position
    widths: list[int] = field(default_factory=list)  # of each register
    constants: dict[Register, int] = field(default_factory=dict)
    symbols: dict[Register, str] = field(default_factory=dict)  # registers that hold a global's address
    has_effects: bool = False
    reads_memory: bool = False


class RestartNeeded(Exception):
    """The tracer has learnt that it must model more of the program, from its beginning."""


class BatchRefused(Exception):
    """These iterations cannot be run at once, or not so many of them."""


def error_at(
    instruction: Instruction, function: Function, cause: str, kind: type[InputError] = InputError
) -> InputError:
    """An error that names the instruction and its source line."""
    text = instruction.source_text or " ".join(FunctionPrinter(function).instruction(instruction).split())
    where = instruction.location or next(
        (other.location for other in reversed(instruction.block.instructions) if other.location), None
    )
    message = f"{cause} (at `{text[:160]}` in {function.name})"
    return kind(message, where.file, where.line) if where else kind(message)
