"""The pass itself: it chooses each GEP's form."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from layoutviz.plugin import Context, Function, Instruction, Module, Pass, control_flow, option, types, values
from layoutviz_gep_lowering.arithmetic import Arithmetic
from layoutviz_gep_lowering.constants import ConstantFolder, is_lowered
from layoutviz_gep_lowering.explain import Tally, explain
from layoutviz_gep_lowering.offsets import split


@dataclass(frozen=True)
class GepLowering(Pass):
    """Spells out each address as shifts, multiplies and additions."""

    position = 80

    form: Literal["i8", "integer"] = option(
        "i8", "One byte-offset GEP on the same base, or arithmetic between ptrtoint and inttoptr."
    )
    shifts: bool = option(True, "Scale by a power of two with a shift, not a multiply.", label="use shifts")

    @classmethod
    def suggest(cls, context: Context) -> Iterable[Mapping[str, bool | int | float | str]]:
        return ()  # it moves no access, so it cannot save a miss

    def apply(self, context: Context) -> None:
        module = context.module
        tally, folder = Tally(), ConstantFolder(module)
        folder.fold_globals()
        for function in module.reachable_from(context.function):
            folder.fold_operands(function)
            self._lower_function(module, function, tally)
        explain(context, tally, folder, shifts=self.shifts)

    def _lower_function(self, module: Module, function: Function, tally: Tally) -> None:
        reachable = control_flow(function).rank
        replacements: dict[values.Value, values.Value] = {}
        geps = [gep for gep in function.instructions() if gep.opcode == "getelementptr"]
        for gep in geps:
            if (offset := split(module, gep)) is None:
                tally.unsized.append(gep)
                continue
            arithmetic = Arithmetic(module, gep, offset, shifts=self.shifts)
            # In unreachable code a GEP can be its own base.
            if offset.is_zero and gep.type == gep.operands[0].type and gep.block in reachable:
                replacements[gep] = gep.operands[0]
                tally.removed += 1
            elif self._takes_integer_form(module, gep, tally):
                replacements[gep] = arithmetic.as_integers()
                tally.integers += 1
            elif is_lowered(module, gep):
                continue
            else:
                replacements[gep] = arithmetic.as_byte_gep()
                tally.byte_geps += 1
            tally.count(gep, offset)
        function.replace_uses(replacements)
        function.erase([gep for gep in geps if gep in replacements])

    def _takes_integer_form(self, module: Module, gep: Instruction, tally: Tally) -> bool:
        if self.form != "integer":
            return False
        layout, pointer = module.data_layout, types.lane_type(gep.type)
        size, width = layout.bits(pointer), layout.index_type(pointer).bits
        if not layout.is_integral(pointer):
            reason = f"a {pointer} is non-integral, so an integer cannot stand for it"
        elif width < size:
            reason = (
                f"only the low {width} of the {size} bits of a {pointer} may change, and a sum would carry past them"
            )
        else:
            return True
        tally.declined[reason].append(gep)
        return False
