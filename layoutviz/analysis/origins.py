"""Where pointers come from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Literal

from layoutviz.analysis.accesses import is_marker, memory_call
from layoutviz.ir.instructions import CALLS, POINTER_CASTS, PURE, Instruction
from layoutviz.ir.module import Function, Module
from layoutviz.ir.types import IntType, PointerType
from layoutviz.ir.values import Argument, ConstantExpr, GlobalRef, Value

# An object that no other root reaches, or: whatever the caller passed; whatever memory or a call gave.
Root = Value | Literal["argument", "unknown"]
_UNCAPTURED = re.compile(r"\b(nocapture|captures\(none\))")


def derived_from(value: Value) -> list[Value]:
    """The pointers that `value` is an offset from, a cast of, or a choice between."""
    if not isinstance(value, Instruction | ConstantExpr):
        return []
    if value.opcode == "getelementptr" or value.opcode in POINTER_CASTS or value.opcode == "freeze":
        return [value.operands[0]]
    if value.opcode == "add":  # an address in integer form
        left: Value = value
        while isinstance(left, Instruction | ConstantExpr) and left.opcode == "add":
            left = left.operands[0]
        return [left] * (isinstance(left, Instruction | ConstantExpr) and left.opcode == "ptrtoint")
    return list({"phi": value.operands, "select": value.operands[1:]}.get(value.opcode, ()))


def origins(pointer: Value) -> set[Value]:
    """The arguments, globals, stack slots, loads and calls that `pointer` may be based on."""
    found, seen, pending = set(), {pointer}, [pointer]
    while pending:
        value = pending.pop()
        if not (sources := derived_from(value)):
            found.add(value)
        pending += (source for source in sources if source not in seen)
        seen.update(sources)
    return found


def is_local(root: Root) -> bool:
    """A stack slot, a fresh allocation or a `noalias` argument: only pointers made from it here can reach it."""
    return isinstance(root, Argument | Instruction)


class Provenance:
    """Follows addresses through `ptrtoint`, additions and `inttoptr` too."""

    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function = module, function
        self._roots: dict[Value, frozenset[Root]] = {}
        self._escapes: dict[Value, bool] = {}

    @cached_property
    def _users(self) -> dict[Value, list[Instruction]]:
        return self.function.users()

    def _computed_from(self, seeds: Iterable[Value], passes: Callable[[Instruction], bool]) -> set[Value]:
        found = set(seeds)
        pending = list(found)
        while pending:
            for user in self._users[pending.pop()]:
                if user not in found and user.opcode in PURE and user.opcode != "icmp" and passes(user):
                    found.add(user)
                    pending.append(user)
        return found

    @cached_property
    def _addresses(self) -> set[Value]:
        """The integers that are computed from a pointer."""
        seeds = [value for value in list(self._users) if _holds_address(value)]
        return self._computed_from(seeds, lambda user: isinstance(user.type, IntType))

    def sources(self, value: Value) -> list[Value]:
        """The pointers, or addresses held as integers, that `value` is an offset from or a choice between."""
        if isinstance(value, Instruction | ConstantExpr) and value.opcode in ("add", "sub"):
            moved = [operand for operand in value.operands if operand in self._addresses or _holds_address(operand)]
            return moved if len(moved) == 1 and (value.opcode == "add" or moved[0] == value.operands[0]) else []
        return derived_from(value)

    def roots(self, pointer: Value) -> frozenset[Root]:
        found: set[Root] = set()
        seen, pending = {pointer}, [pointer]
        while pending:
            value = pending.pop()
            if value in self._roots:
                found |= self._roots[value]
            elif sources := self.sources(value):
                pending += (source for source in sources if source not in seen)
                seen.update(sources)
            else:
                found.add(self._root(value))
        roots = self._roots[pointer] = frozenset(found or ["unknown"])
        return roots

    def _root(self, value: Value) -> Root:
        if isinstance(value, Argument):
            return value if re.search(r"\b(noalias|byval)\b", value.attributes) else "argument"
        if isinstance(value, Instruction):
            is_fresh = value.opcode in CALLS and " noalias " in (value.syntax or "").partition("{0}")[0]
            return value if is_fresh or value.opcode == "alloca" else "unknown"
        if not isinstance(value, GlobalRef) or value.name not in self.module.globals:
            return "unknown"
        # Every `extern __shared__` array of a kernel starts at the same address, which the launch provides.
        variable = self.module.globals[value.name]
        return "argument" if variable.initialiser is None and "addrspace(3)" in variable.prefix else value

    @cached_property
    def strays(self) -> set[Value]:
        """Pointers made as integers, with a term from outside, which may be the distance to another object."""
        casts = [cast for cast in self.function.instructions() if cast.opcode == "inttoptr"]
        outside = [
            value
            for value in (list(self._users) if casts else ())
            if isinstance(value, Argument) or (isinstance(value, Instruction) and value.opcode not in PURE)
            if isinstance(value.type, IntType)
        ]
        tainted = self._computed_from(outside, lambda user: isinstance(user.type, IntType))
        return self._computed_from((cast for cast in casts if cast.operands[0] in tainted), lambda _: True)

    def escapes(self, local: Value) -> bool:
        """Whether memory, a callee, or a pointer whose roots do not name it, may get its address."""
        if local not in self._escapes:
            self._escapes[local] = False
            seen, pending = {local}, [local]
            while pending and not self._escapes[local]:
                value = pending.pop()
                for user in self._users[value]:
                    if user.opcode not in PURE:
                        self._escapes[local] |= self._captures(user, value)
                    elif user.opcode != "icmp":
                        # Arithmetic that `sources` cannot follow is harmless until it is used as an address.
                        is_lost = value is not local and local not in self.roots(value)
                        self._escapes[local] |= is_lost and user.opcode == "inttoptr"
                        if value not in self.sources(user) and not isinstance(user.type, IntType):
                            self._escapes[local] |= user.opcode != "getelementptr"
                        elif user not in seen:
                            seen.add(user)
                            pending.append(user)
        return self._escapes[local]

    def _captures(self, user: Instruction, value: Value) -> bool:
        if user.opcode in ("load", "store", "atomicrmw", "cmpxchg"):
            return user.operands.count(value) > (user.pointer is value)
        if user.opcode not in CALLS or not isinstance(value.type, PointerType):
            return True
        name = user.callee or ""
        if name.startswith("llvm.") and (memory_call(name) or (is_marker(user) and "annotation" not in name)):
            return False
        callee = self.module.functions.get(name)
        declared = [argument.attributes for argument in callee.arguments] if callee else []
        return not all(
            0 < slot <= len(declared) and _UNCAPTURED.search(declared[slot - 1])
            for slot, operand in enumerate(user.operands)
            if operand is value
        )


def _holds_address(value: Value) -> bool:
    if isinstance(value, ConstantExpr) and value.opcode in ("add", "sub"):
        return any(map(_holds_address, value.operands))
    return isinstance(value, Instruction | ConstantExpr) and value.opcode == "ptrtoint"
