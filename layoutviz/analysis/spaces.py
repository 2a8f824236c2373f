"""Which memory a pointer points into."""

from __future__ import annotations

from layoutviz.analysis.origins import origins
from layoutviz.ir.instructions import Instruction
from layoutviz.ir.module import Module
from layoutviz.ir.types import PointerType, Type, VectorType, lane_type
from layoutviz.ir.values import Value
from layoutviz.targets.instruction_set import AccessKind, Space, instruction_set_of


def stated_space(module: Module, pointer: Type) -> Space:
    """Returns what a pointer type's address-space number means under the module's triple."""
    lane = lane_type(pointer)
    assert isinstance(lane, PointerType)
    return instruction_set_of(module.triple).space(lane.space)


def space_of(module: Module, pointer: Value) -> Space:
    """Returns the space that it points into. A generic pointer stays generic unless its origins agree on one."""

    def evident_space(value: Value) -> Space | None:
        if not isinstance(lane_type(value.type), PointerType):
            return "generic"  # an integer may be any address
        if isinstance(value, Instruction) and value.opcode == "alloca":
            return "private"
        stated = stated_space(module, value.type)
        return None if stated == "generic" else stated

    sources = origins(pointer, stop_at=lambda value: evident_space(value) is not None)
    spaces = {evident_space(source) or "generic" for source in sources}
    return spaces.pop() if len(spaces) == 1 else "generic"


def access_kind(module: Module, pointer: Value, accessed: Type | None) -> AccessKind:
    """Returns what the choice of an addressing mode depends on. A bulk operation has no accessed type."""
    is_vector = isinstance(accessed, VectorType)
    size = module.data_layout.store_size(accessed) if accessed and not getattr(accessed, "scalable", False) else 1
    flags = module.metadata.get("!llvm.module.flags", "").removeprefix("!{").removesuffix("}").split(", ")
    position_independent = any('"PIC Level"' in module.metadata.get(flag, "") for flag in flags)
    return AccessKind(size, space_of(module, pointer), is_vector, position_independent)
