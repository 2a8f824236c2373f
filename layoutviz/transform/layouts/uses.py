"""Where an array's address comes from, and everything that the module does with it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from layoutviz.analysis.accesses import Reference
from layoutviz.engine.trace.shapes.model import Array
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Function
from layoutviz.ir.values import Value
from layoutviz.pipeline.context import Context
from layoutviz.transform.layouts import allocation
from layoutviz.transform.layouts.flow import CALLERS_OWN, Escape, Flow
from layoutviz.transform.layouts.pointer_index import PointerIndex, objects_behind


def seeds_of(array: Array) -> set[Value]:
    """The origins of the pointers through which this run reaches the array."""
    return {origin for access in array.accesses for origin in objects_behind(access.base)}


class Uses:
    """Who can see an array, which decides whether its layout may change. Reasons are clauses, and "" is none."""

    def __init__(self, context: Context, array: Array, index: PointerIndex | None = None) -> None:
        self._context, self._array = context, array
        self.flow = Flow(index or PointerIndex(context.module), seeds_of(array))
        self.roots: set[Value] = self.flow.roots

    @classmethod
    def of_each(cls, context: Context) -> Mapping[str, Uses]:
        """For each array, by name. These describe a copy of the pass's input, so ask them only for reasons."""

        def follow(copy: Context) -> dict[str, Uses]:
            index = PointerIndex(copy.module)
            return {name: cls(copy, array, index) for name, array in copy.arrays.items()}

        return context.remembered("uses", follow)

    @staticmethod
    def size_operand(root: Value) -> int | None:
        """For an `alloca` or an allocating call, the place of its size among its operands; None for other roots."""
        return allocation.size_operand(root) if isinstance(root, Instruction) else None

    def _escapes(self, kind: str) -> list[Escape]:
        if self._context.whole_program and kind == "outside":  # nothing lies outside a spec
            return []
        return [escape for escape in self.flow.escapes if escape.kind == kind]

    def visibility(self) -> str:
        """Why code outside the module may see it, or makes it."""
        if not self.roots and self._array.kind != "global":  # one of very many objects that share their accesses
            return CALLERS_OWN
        return next((escape.reason for escape in self._escapes("outside") if escape.is_visibility), "")

    def escape(self) -> str:
        """How the module hands its address to code that a pass does not rewrite."""
        handed = [escape for escape in self._escapes("outside") if not escape.is_visibility]
        return next((escape.reason for escape in (*handed, *self._escapes("element"))), "")

    def obstacle(self, *, legal: bool) -> str:
        """Why no pass can move its elements, or those of an array that shares instructions with it."""
        if legal and (reason := self.visibility() or self.escape()):
            return reason
        members = [self._context.arrays.get(name, self._array) for name in self._array.group]
        reasons = [escape.reason for escape in self._escapes("lost")]
        reasons += [member.obstacle for member in members if member.obstacle]
        reasons += [f"{escape.reason}, and may be that of an element" for escape in self._escapes("element")]
        return next(iter(reasons), "")

    def duty(self) -> str:
        """What code outside the module must do if the layout changes, as sentences that each begin with a space."""
        sentences = ""
        if self.visibility():
            is_declared = self._array.kind == "global"
            sentences += (
                " Other code that declares it must do the same."
                if is_declared
                else " Its owner must allocate and index it that way."
            )
        if escape := self.escape():
            sentences += f" Since {escape}, the code that gets it must use the new layout too."
        return sentences

    def references(self) -> Iterator[tuple[Function, Instruction, Reference]]:
        """Each pointer operand that may reach it, once, in any function and whether or not it runs."""
        found = dict(self.flow.accesses)
        for use in sorted(found, key=self.flow.index.order):
            yield use.function, use.instruction, found[use]
