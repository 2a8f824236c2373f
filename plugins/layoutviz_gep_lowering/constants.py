"""GEPs that are constant expressions. LLVM has no constant `mul` or `shl`, so they fold or become instructions."""

from __future__ import annotations

from dataclasses import replace

from layoutviz.plugin import Block, Builder, Function, Instruction, Module, types, values
from layoutviz_gep_lowering.offsets import added, constant_of, lanes_of, split, with_lanes_of


def is_lowered(module: Module, gep: Instruction | values.ConstantExpr) -> bool:
    """Returns whether the GEP is already one step in bytes, of the offset's own width."""
    if gep.element_type != types.I8 or len(gep.operands) != 2:
        return False
    return types.lane_type(gep.operands[1].type) == module.data_layout.index_type(gep.type)


def _parts(constant: values.Value) -> tuple[values.Constant, ...]:
    if isinstance(constant, values.ConstantExpr):
        return constant.operands
    if isinstance(constant, values.ConstantSplat):
        return (constant.element,)
    return constant.elements if isinstance(constant, values.ConstantAggregate) else ()


class ConstantFolder:
    """Lowers the constant GEPs in a module, and counts what became of them."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self.folded = self.expanded = 0
        self.left: list[str] = []  # where a typed GEP had to stay

    def fold_globals(self) -> None:
        for name, variable in self._module.globals.items():
            if variable.initialiser is not None:
                folded = self._fold(variable.initialiser)
                self._module.globals[name] = replace(variable, initialiser=folded)
                if self._has_typed_gep(folded):
                    self.left.append(f"the initialiser of {name}")
        for line in self._module.other_lines:
            if line.startswith("@") and "getelementptr" in line and "(i8, " not in line:
                self.left.append(f"the alias {line[1:].partition(' = ')[0]}")

    def fold_operands(self, function: Function) -> None:
        for user in list(function.instructions()):
            on_edges: dict[Block, values.Value] = {}  # a phi's entries for one block must agree
            for slot, operand in enumerate(user.operands):
                if not (isinstance(operand, values.Constant) and _parts(operand)):
                    continue
                user.operands[slot] = folded = self._fold(operand)
                if not self._has_typed_gep(folded):
                    continue
                before = user.targets[slot].terminator if user.opcode == "phi" else user
                if before.opcode.endswith(("pad", "catchswitch")):
                    self.left.append(user.where)
                elif user.opcode == "phi" and before.block in on_edges:
                    user.operands[slot] = on_edges[before.block]
                else:
                    user.operands[slot] = on_edges[before.block] = self._expand(folded, Builder.before(before))

    def _has_typed_gep(self, constant: values.Constant) -> bool:
        if isinstance(constant, values.ConstantExpr) and constant.element_type not in (None, types.I8):
            return True
        return any(map(self._has_typed_gep, _parts(constant)))

    def _fold(self, constant: values.Constant) -> values.Constant:
        if not (parts := tuple(map(self._fold, _parts(constant)))):
            return constant
        if isinstance(constant, values.ConstantAggregate):
            return replace(constant, elements=parts)
        if isinstance(constant, values.ConstantSplat):
            return replace(constant, element=parts[0])
        assert isinstance(constant, values.ConstantExpr)
        expression = replace(constant, operands=parts)
        folded = self._fold_gep(expression) if expression.opcode == "getelementptr" else expression
        self.folded += folded != expression
        return folded

    def _fold_gep(self, gep: values.ConstantExpr) -> values.Constant:
        offset = split(self._module, gep)
        if offset is None or offset.terms:
            return gep
        base, flags = gep.operands[0], gep.flags
        lanes = offset.constant
        # `inrange` counts from the result, so the outer GEP's still holds after joining, and the inner one's would not.
        if (
            isinstance(base, values.ConstantExpr)
            and is_lowered(self._module, base)
            and (inner := lanes_of(base.operands[1])) is not None
            and not any(map(_is_range, base.flags))
        ):
            flags = tuple(flag for flag in flags if _is_range(flag) or (flag in base.flags and flag != "nusw"))
            base, lanes = base.operands[0], added(inner, lanes)
        if not any(lanes) and base.type == gep.type and not any(map(_is_range, flags)):
            return base
        index = constant_of(with_lanes_of(gep.type, offset.type), lanes)
        return values.ConstantExpr(gep.type, "getelementptr", (base, index), flags, types.I8)

    def _expand(self, constant: values.Constant, builder: Builder) -> values.Value:
        """Turns a constant into instructions, for an offset that only the linker or the processor knows."""
        if not self._has_typed_gep(constant):
            return constant
        if not isinstance(constant, values.ConstantExpr):
            self.left.append(f"a constant {constant.type}")
            return constant
        self.expanded += constant.opcode == "getelementptr"
        operands = [self._expand(operand, builder) for operand in constant.operands]
        flags = tuple(flag for flag in constant.flags if not _is_range(flag))
        return builder.insert(
            Instruction(constant.opcode, constant.type, operands, flags=flags, element_type=constant.element_type)
        )


def _is_range(flag: str) -> bool:
    return flag.startswith("inrange")
