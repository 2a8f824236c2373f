"""Where an array's address comes from, and everything that the module does with it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from layoutviz.analysis.accesses import Reference, references
from layoutviz.analysis.origins import origins
from layoutviz.engine.shapes.model import Array
from layoutviz.ir import values
from layoutviz.ir.inline import inline_calls
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import PointerType
from layoutviz.plugin.context import Context

_SIZE_OPERANDS = {"malloc": 1, "valloc": 1, "_Znwm": 1, "_Znam": 1, "aligned_alloc": 2, "memalign": 2, "calloc": 1}
_DERIVING = frozenset(("getelementptr", "bitcast", "addrspacecast", "phi", "select", "freeze", "icmp"))
_HARMLESS_CALLS = re.compile(r"llvm\.(lifetime|prefetch|assume).*|free|_Zd[la]Pvm?")
_DOINGS = {"store": "stored", "ret": "returned", "ptrtoint": "turned into a number"}


class Uses:
    """Who can see an array, which decides whether its layout may change. Reasons are clauses, and "" is none."""

    def __init__(self, context: Context, array: Array) -> None:
        self._context, self._array = context, array
        self.roots: set[values.Value] = {root for access in array.accesses for root in origins(access.base)}

    @staticmethod
    def size_operand(root: values.Value) -> int | None:
        """For an `alloca` or an allocating call, the place of its size among its operands; None for other roots."""
        if not isinstance(root, Instruction):
            return None
        return 0 if root.opcode == "alloca" else _SIZE_OPERANDS.get(root.callee or "")

    def visibility(self) -> str:
        """Why code outside the module may see it."""
        return self._visibility(self._array)

    def _visibility(self, member: Array) -> str:
        if member.kind in ("argument", "pointee", "absolute"):
            return "it belongs to the caller"
        variables = (self._context.module.globals[own.name] for own in self.roots if isinstance(own, values.GlobalRef))
        is_private = self._context.whole_program or all(variable.is_internal for variable in variables)
        return "" if is_private else "other modules can see it"

    def escape(self) -> str:
        """How its address reaches code that a pass does not rewrite."""
        return next((reason for reason, _ in self._escapes()), "")

    def obstacle(self, *, legal: bool) -> str:
        """Why no pass can move its elements, or those of an array that shares instructions with it."""
        members = [self._context.arrays.get(name, self._array) for name in self._array.group]
        reasons = [*map(self._visibility, members)] * legal + [member.obstacle for member in members]
        if reason := next(filter(None, reasons), "") or (self.escape() if legal else ""):
            return reason
        others = [root for root in self.roots if not isinstance(root, values.GlobalRef)]
        if any(member.kind in ("global", "stack", "heap") for member in members) and None in map(
            self.size_operand, others
        ):
            return "it is reached through a pointer that was stored, or passed to a function that cannot be inlined"
        return ""

    def references(self) -> Iterator[tuple[Function, Instruction, Reference]]:
        """Each pointer operand that may reach it, once, in any function and whether or not it runs."""
        for function in self._context.module.functions.values():
            for instruction in function.instructions():
                for slot, reference in {own.pointer: own for own in reversed(references(instruction))}.items():
                    if origins(instruction.operands[slot]) & self.roots:
                        yield function, instruction, reference

    def _escapes(self) -> Iterator[tuple[str, bool]]:
        """With whether what gets out may point to some element other than the first."""
        module = self._context.module
        for user in (each for function in module.functions.values() for each in function.instructions()):
            if user.opcode in _DERIVING or _HARMLESS_CALLS.fullmatch(user.callee or ""):
                continue
            addressed = {reference.pointer for reference in references(user)}
            for slot, operand in enumerate(user.operands):
                if slot not in addressed and self._holds(operand):
                    doing = f"passed to {user.callee}" if user.callee else _DOINGS.get(user.opcode, "used")
                    is_inner = operand not in self.roots and isinstance(operand.type, PointerType)
                    yield f"its address is {doing} at {user.where}", is_inner and user.opcode != "ptrtoint"
        for variable in module.globals.values():
            if variable.initialiser and self._holds(variable.initialiser):
                yield f"its address is in the initialiser of {variable.name}", variable.initialiser not in self.roots
        for alias, symbol in module.aliases.items():
            if any(isinstance(root, values.GlobalRef) and root.name == symbol for root in self.roots):
                yield f"it has the alias {alias}", False

    def _holds(self, value: values.Value) -> bool:
        if isinstance(value, values.ConstantAggregate | values.ConstantExpr):
            parts = value.elements if isinstance(value, values.ConstantAggregate) else value.operands
            return any(map(self._holds, parts))
        return getattr(value, "opcode", "") != "ptrtoint" and not self.roots.isdisjoint(origins(value))


def inner_escape(uses: Uses) -> str:
    """How a pointer to one element gets out. Whoever gets it would find another there."""
    return next((reason for reason, is_inner in uses._escapes() if is_inner), "")


def calls_hide_addresses(context: Context, arrays: Iterable[Array]) -> bool:
    def is_call(symbol: object) -> bool:
        return isinstance(symbol, Instruction) and bool(context.module.definition(symbol.callee))

    return any(
        own.function is not context.function
        or any(map(is_call, (own.base, *(own.offset.symbols if own.offset else ()))))
        for array in arrays
        for own in array.accesses
    )


def with_calls_inlined(context: Context) -> Context:
    """The context itself, unless calls hide how the kernel's addresses are made: then one whose input has none."""
    if not calls_hide_addresses(context, context.arrays.values()):
        return context
    trial = context.fork()
    return trial.analysed() if inline_calls(trial.module, trial.function) else context
