"""The plan: the lowered form of a module that the tracer runs.

A routine is a graph of nodes, and a node is a list of operations on registers. Every register holds the bits of one
scalar as an unsigned integer; vectors and aggregates are split.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from layoutviz.analysis.accesses import Reference
from layoutviz.errors import InputError
from layoutviz.ir.instructions import Block, Instruction
from layoutviz.ir.mangling import demangled, without_symbols
from layoutviz.ir.module import Function
from layoutviz.ir.printer import FunctionPrinter

Register = int


@dataclass(frozen=True, eq=False)
class AccessSite:
    """One read or write in the code. An instruction that does both, such as `memcpy`, has two sites.

    A call to a library function that has a model has a site for the loads through each argument, and one for the
    stores. Such a site `is_in_library`, and its `reference` states neither a type nor a length.
    """

    instruction: Instruction
    function: Function
    reference: Reference
    is_in_library: bool = False

    @property
    def is_store(self) -> bool:
        return self.reference.is_store


@dataclass(eq=False, slots=True)
class Op:
    """One operation. `kind` is one of `operations.PURE_KINDS`, or one of these, which are listed with their `args`:

    access (address, size, active)   adds an access of the site numbered `detail` to the trace
    read (address, active)           reads a value of the type `detail` from modelled memory
    write (address, value, active)   writes to modelled memory, as `copy` and `fill` do
    copy (target, source, size)
    fill (target, byte, size)
    check (index)                    reports an index to the survey; `detail` is its `IndexCheck`
    alloca (size)                    gives the address of a stack slot
    call ([address,] arguments…)     `detail` is the callee, or None, and the registers of each argument
    external (arguments…)            calls the function named `detail`, which has no body
    thread (arguments…)              lets other threads catch up, and does the action `detail`; it ends its node
    relate (pointer, pointer)        notes that the code compares or subtracts the two
    fail ()                          raises an error with the message `detail`
    """

    kind: str
    outs: tuple[Register, ...]
    args: tuple[Register, ...]
    origin: Instruction
    bits: int = 0  # of the first operand, or of what is read or written
    result_bits: int = 0
    detail: Any = None
    read_for: int | None = None  # for a lane of a merged load: the ID of the access that it replaces

    @property
    def fits_a_word(self) -> bool:
        """Whether it can be done on arrays, whose values have at most 64 bits."""
        return self.bits <= 64 and self.result_bits <= 64


@dataclass(eq=False, slots=True)
class Edge:
    """A way from one node to another."""

    target: PlanNode
    sources: tuple[Register, ...] = ()  # for the target's phis

    @property
    def moves(self) -> Iterator[tuple[Register, Register]]:
        """Each phi of the target, with the register whose value it takes."""
        return zip(self.target.phis, self.sources, strict=True)


@dataclass(eq=False, slots=True, repr=False)
class PlanNode:
    """A basic block. A call to a function of the module ends one.

    With a `selector`, control takes `edges[k + 1]` if it equals `cases[k]`, else `edges[0]`.
    Without edges, the routine returns `results`.
    """

    origin: Instruction  # its terminator
    counts_for: Block | None = None  # the block that runs exactly as often as it does
    phis: list[Register] = field(default_factory=list)
    ops: list[Op] = field(default_factory=list)
    call: Op | None = None
    thread_op: Op | None = None  # the last of its `ops`, if that is of the kind `thread`
    hands_over: bool = False  # other threads may run during it or its call
    selector: Register | None = None
    cases: tuple[int, ...] = ()
    edges: list[Edge] = field(default_factory=list)
    results: tuple[Register, ...] = ()
    effort: int = 0  # of running it once in the interpreter
    compiled: Callable[[list[int], Any], int] | None = None  # the interpreter's function for it

    @property
    def ops_and_call(self) -> list[Op]:
        return [*self.ops, self.call] if self.call else self.ops


@dataclass(eq=False, repr=False)
class PlanRoutine:
    """A function, cut down to what decides its accesses and, if a caller needs it, its result."""

    function: Function
    nodes: list[PlanNode] = field(default_factory=list)
    parameters: dict[int, tuple[Register, ...]] = field(default_factory=dict)  # the needed ones, by position
    widths: list[int] = field(default_factory=list)  # of each register
    constants: dict[Register, int] = field(default_factory=dict)
    symbols: dict[Register, str] = field(default_factory=dict)  # registers that hold a global's address
    has_effects: bool = False  # a caller must run it even if its result is not needed
    reads_memory: bool = False  # it, or a callee, reads modelled memory or allocates
    hands_over: bool = False  # as some of its nodes do
    inspects_addresses: bool = False  # it compares or masks pointers, or converts between them and integers

    def passed_by(self, call: Op) -> Iterator[tuple[Register, Register]]:
        """Yields each register of a needed parameter, with the caller's register that `call` passes for it."""
        _, arguments = call.detail
        for position, parameters in self.parameters.items():
            if position < len(arguments):
                yield from zip(parameters, arguments[position], strict=False)


class RestartNeeded(Exception):
    """The tracer has learnt that it must model more of the program, from its beginning."""


class BatchRefused(Exception):
    """These iterations cannot be run at once, or not so many of them."""


def error_at(
    instruction: Instruction, function: Function, cause: str, kind: type[InputError] = InputError
) -> InputError:
    """Returns an error that names the instruction and its source line."""
    text = instruction.source_text or " ".join(FunctionPrinter(function).instruction(instruction).split())
    where = instruction.location or next(
        (other.location for other in reversed(instruction.block.instructions) if other.location), None
    )
    if instruction.callee and demangled(instruction.callee) != instruction.callee:
        text = f"call {instruction.callee}"
    message = without_symbols(f"{cause} (at `{without_symbols(text)[:160]}` in {function.name})")
    error = kind(message, where.file, where.line) if where else kind(message)
    error.instruction = instruction
    return error
