"""Where pointers come from, which objects they can reach, and whose addresses leave the function."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Literal

from layoutviz.analysis.accesses import is_marker, memory_call
from layoutviz.analysis.threads import is_made_for_openmp, region_parameters, thread_call_of
from layoutviz.ir.instructions import CALLS, POINTER_CASTS, PURE, Instruction
from layoutviz.ir.module import Function, Module, reachable
from layoutviz.ir.types import PTR, IntType, PointerType
from layoutviz.ir.values import Argument, ConstantExpr, GlobalRef, Value

# An object that no other root reaches, or: whatever the caller passed; whatever memory or a call gave.
Root = Value | Literal["argument", "unknown"]
_GIVING_ITERATIONS = ("share_statically", "next_chunk")  # OpenMP's runtime keeps none of their pointers
_UNCAPTURED = re.compile(r"\b(nocapture|captures\(none\))")


def derived_from(value: Value) -> list[Value]:
    """Returns the pointers that `value` is an offset from, a cast of, or a choice between."""
    if not isinstance(value, Instruction | ConstantExpr):
        return []
    if value.opcode == "getelementptr" or value.opcode in POINTER_CASTS or value.opcode == "freeze":
        return [value.operands[0]]
    if value.opcode == "add":  # an address in integer form
        left: Value = value
        while isinstance(left, Instruction | ConstantExpr) and left.opcode == "add":
            left = left.operands[0]
        return [left] if isinstance(left, Instruction | ConstantExpr) and left.opcode == "ptrtoint" else []
    return list({"phi": value.operands, "select": value.operands[1:]}.get(value.opcode, ()))


def origins(pointer: Value, stop_at: Callable[[Value], bool] = lambda _: False) -> set[Value]:
    """Returns the arguments, globals, stack slots, loads and calls that `pointer` may be based on.

    A value for which `stop_at` is true counts as an origin too, and the search goes no further behind it.
    """

    def sources(value: Value) -> list[Value]:
        return [] if stop_at(value) else derived_from(value)

    return {value for value in reachable([pointer], sources) if not sources(value)}


def is_local(root: Root) -> bool:
    """Whether it is a stack slot, a fresh allocation or a `noalias` argument: only pointers made from it reach it."""
    return isinstance(root, Argument | Instruction)


class Provenance:
    """Finds the objects that a function's pointers can reach, also through `ptrtoint`, additions and `inttoptr`."""

    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function = module, function
        self._roots: dict[Value, frozenset[Root]] = {}
        self.escapes = cache(self._escapes)

    @cached_property
    def _users(self) -> dict[Value, list[Instruction]]:
        return self.function.users()

    def _computed_from(self, seeds: Iterable[Value], *, integers_only: bool) -> set[Value]:
        """Returns `seeds` and all that arithmetic makes of them, comparisons aside."""

        def results(value: Value) -> list[Instruction]:
            arithmetic = (user for user in self._users[value] if user.opcode in PURE and user.opcode != "icmp")
            return [user for user in arithmetic if isinstance(user.type, IntType) or not integers_only]

        return reachable(seeds, results)

    @cached_property
    def _addresses(self) -> set[Value]:
        """The integers that are computed from a pointer."""
        return self._computed_from(filter(_holds_address, self._users), integers_only=True)

    def sources(self, value: Value) -> list[Value]:
        """Returns the pointers, or addresses held as integers, that `value` is an offset from or a choice between."""
        if isinstance(value, Instruction | ConstantExpr) and value.opcode in ("add", "sub"):
            moved = [operand for operand in value.operands if operand in self._addresses or _holds_address(operand)]
            return moved if len(moved) == 1 and (value.opcode == "add" or moved[0] == value.operands[0]) else []
        return derived_from(value)

    def roots(self, pointer: Value) -> frozenset[Root]:
        """Returns the objects into which the pointer may point."""

        def sources_to_follow(value: Value) -> Iterable[Value]:
            return () if value in self._roots else self.sources(value)  # known roots end the walk

        roots: set[Root] = set()
        for value in reachable([pointer], sources_to_follow):
            if value in self._roots:
                roots |= self._roots[value]
            elif not self.sources(value):
                roots.add(self._root(value))
        self._roots[pointer] = frozenset(roots or ["unknown"])
        return self._roots[pointer]

    def _root(self, value: Value) -> Root:
        if isinstance(value, Argument):
            is_promised = re.search(r"\b(noalias|byval)\b", value.attributes)
            return value if is_promised or self._is_only_way_to_its_variable(value) else "argument"
        if isinstance(value, Instruction):
            is_fresh = value.opcode in CALLS and " noalias " in (value.syntax or "").partition("{0}")[0]
            return value if is_fresh or value.opcode == "alloca" else "unknown"
        if not isinstance(value, GlobalRef) or value.name not in self.module.globals:
            return "unknown"
        # Every `extern __shared__` array of a kernel starts at the same address, which the launch provides.
        variable = self.module.globals[value.name]
        return "argument" if variable.initialiser is None and "addrspace(3)" in variable.prefix else value

    def _is_only_way_to_its_variable(self, parameter: Argument) -> bool:
        """Whether it is how a parallel region shares a local variable, whose address goes nowhere but to regions."""
        if not (is_made_for_openmp(self.function) and isinstance(parameter.type, PointerType)):
            return False
        own_name, is_called = GlobalRef(PTR, self.function.name), False
        position = self.function.arguments.index(parameter)  # the function may be a copy of the module's
        for caller in self.module.functions.values():
            outside = Provenance(self.module, caller)
            for call in (user for user in caller.instructions() if own_name in user.operands):
                handed = region_parameters(self.module, call)
                passed = {region.arguments.index(argument): value for region, argument, value in handed}
                if (slot := passed.pop(position, None)) is None or outside.roots(slot) != {slot}:
                    return False
                others = (other for other in passed.values() if isinstance(other.type, PointerType))
                if not is_local(slot) or outside.escapes(slot) or any(slot in outside.roots(other) for other in others):
                    return False
                is_called = True
        return is_called and self.function.prefix.startswith("internal")

    @cached_property
    def strays(self) -> set[Value]:
        """The pointers that are made as integers with a term from outside, which may lead to another object."""
        casts = [cast for cast in self.function.instructions() if cast.opcode == "inttoptr"]
        if not casts:
            return set()
        outside = [
            value
            for value in self._users
            if isinstance(value, Argument) or (isinstance(value, Instruction) and value.opcode not in PURE)
            if isinstance(value.type, IntType)
        ]
        tainted = self._computed_from(outside, integers_only=True)
        return self._computed_from((cast for cast in casts if cast.operands[0] in tainted), integers_only=False)

    def _escapes(self, local: Value) -> bool:
        """Whether memory, a callee, or a pointer whose roots do not name the object, may get its address."""
        holders = reachable([local], lambda value: [user for user in self._users[value] if self._hands_on(user, value)])
        return any(self._leaks(local, user, value) for value in holders for user in self._users[value])

    def _hands_on(self, user: Instruction, value: Value) -> bool:
        """Whether the result of `user` holds the address in `value`, as a pointer or as an integer."""
        if user.opcode not in PURE or user.opcode == "icmp":
            return False
        return value in self.sources(user) or isinstance(user.type, IntType)

    def _leaks(self, local: Value, user: Instruction, value: Value) -> bool:
        """Whether `user` takes the address of `local`, which `value` holds, where it cannot be followed."""
        if user.opcode not in PURE:
            return self._captures(user, value)
        # Arithmetic that `sources` cannot follow is harmless until it is used as an address.
        if user.opcode == "inttoptr" and value is not local and local not in self.roots(value):
            return True
        return user.opcode not in ("icmp", "getelementptr") and not self._hands_on(user, value)

    def _captures(self, user: Instruction, value: Value) -> bool:
        if user.opcode in ("load", "store", "atomicrmw", "cmpxchg"):
            return user.pointer is not value or user.operands.count(value) > 1  # the address itself is stored
        if user.opcode not in CALLS or not isinstance(value.type, PointerType):
            return True
        name = user.callee or ""
        if name.startswith("llvm.") and (memory_call(name) or (is_marker(user) and "annotation" not in name)):
            return False
        if (call := thread_call_of(self.module, user)) and call.action in _GIVING_ITERATIONS:
            return False
        if handed := [
            (region, argument) for region, argument, own in region_parameters(self.module, user) if own is value
        ]:
            return any(Provenance(self.module, region).escapes(argument) for region, argument in handed)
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
