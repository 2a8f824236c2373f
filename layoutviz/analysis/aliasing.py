"""Whether two instructions may touch the same bytes. A "no" holds for every caller."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from layoutviz.analysis.addresses import Addresses
from layoutviz.analysis.effects import Effect, Reach, effects
from layoutviz.analysis.evolution import Evolution
from layoutviz.analysis.origins import Provenance, Root, is_local
from layoutviz.analysis.spaces import space_of
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module
from layoutviz.ir.types import I32
from layoutviz.ir.values import GlobalRef, Value
from layoutviz.targets.instruction_set import Space

_SCALAR_TYPE = re.compile(r'!\{!"[^"]*"(?:, (!\d+)(?:, i64 0)?)?\}')
_LONGEST_TRACKED = 512  # bytes; a longer access counts as touching any part of its object


class Promises(NamedTuple):
    """What the front end promises about an access: its metadata nodes `!tbaa`, `!alias.scope` and `!noalias`."""

    tbaa: str = ""
    scopes: str = ""
    noalias: str = ""

    @classmethod
    def of(cls, access: Instruction) -> Promises:
        return cls(*(access.metadata.get(kind, "") for kind in ("tbaa", "alias.scope", "noalias")))


def promised_apart(module: Module, first: Promises, second: Promises) -> bool:
    """Whether the accesses' types, or their scopes, promise that they do not overlap."""
    one, other = _ancestry(module, first.tbaa), _ancestry(module, second.tbaa)
    if one and other and one[-1] == other[-1] and one[0] not in other and other[0] not in one:
        return True
    return _excluded(module, first.scopes, second.noalias) or _excluded(module, second.scopes, first.noalias)


def is_member_access(module: Module, access: Instruction) -> bool:
    """Whether its `!tbaa` tag says that it reads or writes a member of a struct."""
    types = _listed(module, access.metadata.get("tbaa", ""))
    return len(types) > 1 and types[0] != types[1]


def _listed(module: Module, node: str) -> list[str]:
    """Returns the nodes that a metadata node refers to."""
    return re.findall(r"!\d+", re.sub(r'"[^"]*"', "", module.metadata.get(node, "")))


def _ancestry(module: Module, tag: str) -> list[str]:
    """Returns a `!tbaa` tag's scalar type and then its parents up to the root. For any other form it is empty."""
    chain = _listed(module, tag)[1:2]
    while chain and (node := _SCALAR_TYPE.fullmatch(module.metadata.get(chain[-1], ""))) and node[1] not in chain:
        if not node[1]:  # it has no parent
            return chain
        chain.append(node[1])
    return []


def _excluded(module: Module, scopes: str, noalias: str) -> bool:
    """Whether, in some domain, `noalias` lists all of `scopes`."""
    by_domain: dict[str, set[str]] = {}
    for scope in _listed(module, scopes):
        for domain in _listed(module, scope)[-1:]:
            by_domain.setdefault(domain, set()).add(scope)
    return any(domain_scopes <= set(_listed(module, noalias)) for domain_scopes in by_domain.values())


class Conflict(NamedTuple):
    """An instruction that an access cannot be moved past."""

    instruction: Instruction
    reach: Reach  # why: "pointer" if they may share bytes, "control" if it may end the function, and so on
    is_certain: bool = False  # the two touch the same bytes, whoever the caller is


class _AliasClass(NamedTuple):
    """All that is known of an effect except its address. A function has few, however many accesses it has."""

    reach: Reach
    roots: frozenset[Root] = frozenset()
    space: Space = "generic"
    strays: bool = False
    promises: Promises = Promises()


@dataclass
class _Latest:
    """When an alias class was last touched and by which family of pointers, and when last by any other family."""

    time: int = -1
    family: int | None = None
    other_time: int = -1


class Aliasing:
    """Answers whether two of a function's pointers or instructions may touch the same bytes."""

    def __init__(self, module: Module, evolution: Evolution) -> None:
        self.module, self.evolution = module, evolution
        self.layout = module.data_layout
        self.addresses, self._provenance = Addresses(module, evolution), Provenance(module, evolution.function)
        self._may_meet = cache(self._classes_may_meet)
        self._spaces: dict[Value, Space] = {}
        self._effects_of = cache(self._classified_effects)

    def distance(self, first: Value, second: Value) -> int | None:
        """Returns the bytes from one pointer up to the other, if that is constant where both are used."""
        one, other = self.addresses.place(first), self.addresses.place(second)
        return other.offset - one.offset if one.family == other.family else None

    def space(self, pointer: Value) -> Space:
        """Returns the memory space that the pointer points into."""
        base = pointer
        while base not in self._spaces and isinstance(base, Instruction) and base.opcode == "getelementptr":
            base = base.operands[0]
        space = self._spaces[pointer] = self._spaces[base] = self._spaces.get(base) or space_of(self.module, base)
        return space

    def may_be_errno(self, pointer: Value) -> bool:
        """Whether the pointer may point to the C library's `errno`."""
        return any(map(_may_be_errno, self._provenance.roots(pointer)))

    def may_overlap(self, first: Value, first_size: int | None, second: Value, second_size: int | None) -> bool:
        """Whether so many bytes from each pointer on may overlap. A size of None stands for any."""
        if (distance := self.distance(first, second)) is not None:
            size = first_size if distance >= 0 else second_size
            return size is None or abs(distance) < size
        return self._may_meet(self._alias_class(first), self._alias_class(second))

    def may_change(self, instruction: Instruction, load: Instruction) -> bool:
        """Whether the instruction may write what the load reads, in any iterations of the loops round them.

        It is also true of an instruction that may end the function, or that waits for other threads.
        """
        if instruction.opcode in ("br", "switch"):
            return False
        read = self._alias_class(load.pointer)
        for effect in effects(instruction, self.module):
            # What metadata promises of two accesses may hold only within one iteration, so it is not used.
            written = self._alias_class(effect.pointer) if effect.pointer else _AliasClass(effect.reach)
            if effect.writes and self._may_meet(read, written):
                return True
        return False

    def conflicts(self, order: Iterable[Instruction], moving: Container[Instruction]) -> dict[Instruction, Conflict]:
        """Returns, for each plain load or store in `moving`, the nearest earlier instruction that it cannot pass.

        `order` is a block, forwards or backwards, and a time is a position in it. The work is linear in its length.
        """
        conflicts, instructions = {}, list(order)
        latest: dict[tuple[_AliasClass, bool], _Latest] = {}  # by alias class, and by whether it was written
        touched: dict[tuple[int, int], int] = {}  # the last time for each family and byte
        written: dict[tuple[int, int], int] = {}
        for time, instruction in enumerate(instructions):
            touches = [(effect, group, *self._bytes(effect)) for effect, group in self._effects_of(instruction)]
            is_invariant = instruction.opcode == "load" and self._is_invariant(instruction, touches[0][1])
            if instruction in moving:
                effect, group, family, cells = touches[0]
                last_times = touched if effect.writes else written
                nearest = max((last_times.get(cell, -1) for cell in cells), default=-1)
                if nearest >= 0:
                    conflicts[instruction] = Conflict(instructions[nearest], "pointer", is_certain=True)
                for (other, writes), last in latest.items():
                    if other.reach == "errno" and instruction.accessed_type != I32:
                        continue
                    # Within a family the bytes above have given the exact answer.
                    when = last.other_time if family is not None and family == last.family else last.time
                    matters = other.reach == "control" or ((writes or effect.writes) and not is_invariant)
                    if when > nearest and matters and self._may_meet(group, other):
                        nearest, conflicts[instruction] = when, Conflict(instructions[when], other.reach)
            if is_invariant and not instruction.flags:  # it holds nothing back
                continue
            for effect, group, family, cells in touches:
                last = latest.setdefault((group, effect.writes), _Latest())
                if family != last.family:
                    last.other_time = last.time
                last.time, last.family = time, family
                touched.update(dict.fromkeys(cells, time))
                if effect.writes:
                    written.update(dict.fromkeys(cells, time))
        return conflicts

    def _bytes(self, effect: Effect) -> tuple[int | None, list[tuple[int, int]]]:
        """Returns the effect's family of pointers and each byte that it touches there, if it is short and known."""
        if effect.pointer is None or effect.size is None or effect.size > _LONGEST_TRACKED:
            return None, []
        family, offset = self.addresses.place(effect.pointer)
        return family, [(family, byte) for byte in range(offset, offset + effect.size)]

    def _classified_effects(self, instruction: Instruction) -> list[tuple[Effect, _AliasClass]]:
        return [
            (effect, self._alias_class(effect.pointer, instruction) if effect.pointer else _AliasClass(effect.reach))
            for effect in effects(instruction, self.module)
        ]

    def _alias_class(self, pointer: Value, access: Instruction | None = None) -> _AliasClass:
        promises = Promises.of(access) if access and access.opcode in ("load", "store") else Promises()
        roots, strays = self._provenance.roots(pointer), pointer in self._provenance.strays
        return _AliasClass("pointer", roots, self.space(pointer), strays, promises)

    def _is_invariant(self, load: Instruction, group: _AliasClass) -> bool:
        """Whether the load reads memory that nothing writes."""
        return "invariant.load" in load.metadata or (
            not group.strays
            and all(isinstance(root, GlobalRef) and self.module.globals[root.name].constant for root in group.roots)
        )

    def _classes_may_meet(self, access: _AliasClass, other: _AliasClass) -> bool:
        if other.reach == "control":
            return True
        if other.reach == "hidden":
            return False
        if other.reach == "errno":
            return any(map(_may_be_errno, access.roots))
        if other.reach == "visible":
            return not all(map(self._is_hidden, access.roots))
        if other.reach == "threads":  # every work-item gets the same `noalias` argument, but its own stack
            return not all(isinstance(root, Instruction) and self._is_hidden(root) for root in access.roots)
        spaces = {access.space, other.space}
        # Constant memory is a read-only view of global memory.
        if len(spaces) == 2 and "generic" not in spaces and spaces != {"global", "constant"}:
            return False
        if promised_apart(self.module, access.promises, other.promises):
            return False
        strays = access.strays or other.strays
        return not all(self._are_distinct(a, b, strays) for a in access.roots for b in other.roots)

    def _is_hidden(self, root: Root) -> bool:
        """Whether it is a local object whose address no other code can have."""
        return isinstance(root, Value) and is_local(root) and not self._provenance.escapes(root)

    def _are_distinct(self, first: Root, second: Root, strays: bool) -> bool:
        if first == second:
            return False
        if strays or "unknown" in (first, second):
            return self._is_hidden(first) or self._is_hidden(second)
        return is_local(first) or is_local(second) or "argument" not in (first, second)


def _may_be_errno(root: Root) -> bool:
    return isinstance(root, str) or (isinstance(root, GlobalRef) and root.name == "errno")
