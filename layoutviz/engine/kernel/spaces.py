"""Tells in which address space an object of a kernel lies."""

from __future__ import annotations

from typing import Protocol

from layoutviz.engine.kernel.kernel import Kernel
from layoutviz.engine.kernel.placement import Extent
from layoutviz.targets.instruction_set import Space


class KernelRun(Protocol):
    """A trace, as far as it names its kernel."""

    @property
    def kernel(self) -> Kernel: ...


class LocatedObject(Protocol):
    """An object of a trace, at its address."""

    @property
    def extent(self) -> Extent: ...
    @property
    def address(self) -> int: ...
    @property
    def touched(self) -> bool: ...


def space_of_object(trace: KernelRun, placed: LocatedObject) -> Space:
    """Returns the space that the kernel states for the object, or "generic" if it states none."""
    if placed.extent.kind == "stack":
        return "private"
    return trace.kernel.object_spaces.get(placed.extent.name, "generic")
