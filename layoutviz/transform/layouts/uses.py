"""Who uses an array, and whether its layout may therefore change."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Literal

from layoutviz.analysis.accesses import Reference
from layoutviz.engine.kernel.placement import Extent
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.types import I8, ArrayType, PointerType
from layoutviz.ir.values import GlobalRef, Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts.allocation import is_sized_release
from layoutviz.transform.layouts.pointer_flow import BELONGS_TO_CALLER, Escape, PointerFlow
from layoutviz.transform.layouts.pointer_index import PointerIndex, PointerUse, objects_behind

Scope = Literal["legal", "what-if"]  # what-if also changes objects that outside code can see


class Declined(Exception):
    """Says why an array stays as it is. It is raised before any edit. With `if_legal`, scope=what-if would go on."""

    def __init__(self, reason: str, at: Instruction | None = None, *, if_legal: bool = False) -> None:
        super().__init__(reason)
        self.at, self.if_legal = at, if_legal


def extents_of_group(context: Context, array: Array) -> list[Extent]:
    """Returns the bytes that belong to the array in this run, and to each that shares instructions with it."""
    group = set(array.group)
    return [placed.extent for placed in context.objects if placed.name in group]


def seeds_of(array: Array) -> set[Value]:
    """Returns the origins of the pointers through which this run reaches the array."""
    return {origin for access in array.accesses for origin in objects_behind(access.base)}


class Uses:
    """Says who can see an array. A reason is a clause, such as "other modules can see it", and "" stands for none."""

    def __init__(
        self, context: Context, array: Array, index: PointerIndex | None = None, *, follows_parts: bool = False
    ) -> None:
        self._context, self._array, self._follows_parts = context, array, follows_parts
        self.flow = PointerFlow(index or PointerIndex(context.module), seeds_of(array), follows_parts=follows_parts)
        self.roots: set[Value] = self.flow.roots

    @classmethod
    def of_each(cls, context: Context) -> Mapping[str, Uses]:
        """Returns the uses of each array. They describe a copy of the pass's input, so ask only for reasons."""

        def follow(copy: Context) -> dict[str, Uses]:
            index = PointerIndex(copy.module)
            return {name: cls(copy, array, index) for name, array in copy.arrays.items()}

        return context.remembered("uses", follow)

    def _escapes(self, kind: str) -> list[Escape]:
        if self._context.whole_program and kind == "outside":  # nothing lies outside a spec
            return []
        return [escape for escape in self.flow.escapes if escape.kind == kind]

    def visibility(self) -> str:
        """Returns why code outside the module may see the array, or makes it."""
        if not self.roots and self._array.kind != "global":  # one of very many objects that share their accesses
            return BELONGS_TO_CALLER
        return next((escape.reason for escape in self._escapes("outside") if escape.is_visibility), "")

    def escape(self) -> str:
        """Returns how the module hands the array's address to code that a pass does not rewrite."""
        handed = [escape for escape in self._escapes("outside") if not escape.is_visibility]
        return next((escape.reason for escape in (*handed, *self._escapes("element"))), "")

    def obstacle(self, *, legal: bool) -> str:
        """Returns why no pass can move its elements, or those of an array that shares instructions with it."""
        if legal and (reason := self.visibility() or self.escape()):
            return reason
        members = [self._context.arrays.get(name, self._array) for name in self._array.group]
        reasons = [escape.reason for escape in self._escapes("lost")]
        if not (self._follows_parts and all(member.accesses for member in members)):
            reasons += [member.obstacle for member in members if member.obstacle]
        reasons += [f"{escape.reason}, and may be that of an element" for escape in self._escapes("element")]
        return next(iter(reasons), "")

    def duty(self) -> str:
        """Returns what code outside the module must do after a change, as sentences that each begin with a space."""
        sentences = ""
        if self.visibility() and self._array.kind == "global":
            sentences += " Other code that declares it must do the same."
        elif self.visibility():
            sentences += " The code that owns it must allocate and index it that way too."
        if escape := self.escape():
            sentences += f" Since {escape}, the code that gets it must use the new layout too."
        return sentences

    def references(self) -> Iterator[tuple[Function, Instruction, Reference]]:
        """Yields each pointer operand that may reach the array, once, whether or not it runs."""
        references = dict(self.flow.accesses)
        if self.flow.period:  # these pointers must move as if they were accesses of no bytes
            for use in (*self.flow.handed_parts, *self._compared()):
                references[use] = Reference(False, use.slot, ArrayType(0, I8))
        for use in sorted(references, key=self.flow.index.order):
            yield use.function, use.instruction, references[use]

    def _compared(self) -> Iterator[PointerUse]:
        """Yields both sides of each comparison of a pointer into the array with another that is not null."""
        for function in self._context.module.functions.values():
            for test in function.instructions():
                if test.opcode == "icmp" and isinstance(test.operands[0].type, PointerType):
                    left, right = map(objects_behind, test.operands)
                    if left and right and not self.roots.isdisjoint(left | right):
                        yield from (PointerUse(function, test, slot) for slot in (0, 1))


def check_users(context: Context, array: Array, uses: Uses, *, legal: bool) -> None:
    """Declines unless all code in the module that uses the array can be found, and can change with it."""
    if any(layout and layout.moves for layout in (context.kernel.setup(name).layout for name in array.group)):
        raise Declined("a pass has already rearranged it")
    if reason := uses.obstacle(legal=False):
        raise Declined(reason)
    if array.kind == "absolute":
        raise Declined("the code does not show where it starts")
    if other := _tied_object(context, array, uses):
        raise Declined(f"its accesses or its memory may also be those of {other}, which would not change with it")
    for release in uses.flow.releases:
        if is_sized_release(release.instruction) and not objects_behind(release.value) <= uses.roots:
            raise Declined(f"the sized delete at {release.instruction.where} may also free other objects")
    if legal and (reason := uses.obstacle(legal=True)):
        raise Declined(reason, if_legal=True)


def _tied_object(context: Context, array: Array, uses: Uses) -> str:
    """Names one of the kernel's objects outside the array's group that the array cannot be told apart from."""
    kernel, seeds = context.kernel, seeds_of(array)
    arguments = enumerate(context.function.arguments)
    names: dict[str, Value] = {kernel.argument_name(position): argument for position, argument in arguments}
    for seed in seeds:
        if isinstance(seed, GlobalRef):
            names[kernel.global_names.get(seed.name, seed.name)] = seed
    tied = [name for name, value in names.items() if value in uses.roots]
    if uses.roots != seeds:
        tied += (name for name, other in context.arrays.items() if not uses.roots.isdisjoint(seeds_of(other)))
    group = set(array.group)
    return next((name for name in tied if name not in group), "")
